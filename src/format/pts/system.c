/* Reads PTS's description of a system into a machine, and gives its mitigation string back. */
#include "pts.h"

#include "mitibench/regex.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_COMPONENTS = 200 };

static void add_facts(struct arena *arena, struct machine *machine, const char *name, const char *text)
{
    static struct {
        const char *component;
        enum fact fact;
        const char *pattern; /* its group is the fact */
        struct regex *compiled;
    } rules[] = {
        {"Processor", FACT_CPU, "^(.+?)(?: @ .*| \\((?:\\d+ (?:Core|Thread)|Total Cores).*)?$", NULL},
        {"Processor", FACT_CPUS, "\\b([1-9]\\d{0,5}) (?:Core|Thread)s?\\)", NULL},
        {"Kernel", FACT_KERNEL, "^(\\S+)", NULL},
        {"Kernel", FACT_ARCHITECTURE, " \\((\\w+)\\)", NULL},
        {"Compiler", FACT_COMPILER, "^(.+)", NULL},
        {"File-System", FACT_FILE_SYSTEM, "^(.+)", NULL},
        {"Memory", FACT_MEMORY_MIB, "^([1-9]\\d{0,8}) ?MB$", NULL},
    };
    for (int i = 0; i < COUNT_OF(rules); i++)
        if (strcasecmp(name, rules[i].component) == 0 &&
            regex_matches(regex_fixed(&rules[i].compiled, rules[i].pattern), text))
            machine->facts[rules[i].fact] = regex_group(arena, rules[i].compiled, 1);
}

void pts_add_component(struct arena *arena, struct machine *machine, const char *name, const char *text)
{
    if (text_empty(text) || machine->components.count > MAX_COMPONENTS)
        return;
    named_set(arena, &machine->components, arena_copy(arena, name), arena_copy(arena, text));
    add_facts(arena, machine, name, text);
}

/* Nothing is escaped, so a key that was seen before is taken as part of the value before it. */
void pts_add_components(struct arena *arena, struct machine *machine, const char *kind, const char *text)
{
    static struct regex *key;
    regex_fixed(&key, "(?:\\A|, )([a-z][\\w./ -]{0,30}): ");
    text = text_or(text, "");
    const size_t length = strlen(text);
    const char *name = kind;
    size_t start = 0, from = 0;
    for (int i = machine->components.count;
         i < MAX_COMPONENTS && regex_search(key, text, length, from) == REGEX_HIT; i++) {
        const char *next = regex_group(arena, key, 1);
        from = regex_end(key);
        if (regex_start(key) && (text_equal(next, name) || named_get(&machine->components, next)))
            continue;
        pts_add_component(arena, machine, name,
                          arena_copy_bytes(arena, text + start, regex_start(key) - start));
        name = next;
        start = from;
    }
    pts_add_component(arena, machine, name, text + start);
}

/* PTS also drops commas, which cannot be put back. */
static const char *kernel_wording(struct arena *arena, const char *text)
{
    text = text_replace(arena, text, "Mitigation of ", "Mitigation: ");
    text = text_replace(arena, text, "SSB disabled", "Speculative Store Bypass disabled");
    return text_replace(arena, text, " plus ", " + ");
}

static void add_security(struct arena *arena, struct machine *machine, const char *security)
{
    const struct strings clauses = text_split(arena, security, " + ");
    struct named_texts *list = &machine->vulnerabilities;
    for (int i = 0; i < int_min(clauses.count, MAX_COMPONENTS); i++) {
        const char *clause = clauses.items[i];
        const size_t length = strspn(clause, "abcdefghijklmnopqrstuvwxyz0123456789_");
        if (length && text_starts(clause + length, ": ")) {
            named_set(arena, list, arena_copy_bytes(arena, clause, length),
                      kernel_wording(arena, clause + length + 2));
        } else if (list->count) { /* older releases leave the kernel's own " + " as it is */
            struct named_text *last = &list->items[list->count - 1];
            if (strlen(last->text) <= IMPORT_MAX_TEXT_BYTES) /* else the file will be refused */
                last->text = arena_printf(arena, "%s + %s", last->text, clause);
        }
    }
    if (list->count)
        return;
    pts_add_component(arena, machine, PTS_SECURITY, security);
    if (strings_find(&clauses, "KPTI") >= 0)
        named_set(arena, list, "meltdown", "Mitigation: PTI");
}

void pts_add_details(struct arena *arena, struct machine *machine, const json_t *details)
{
    machine->facts[FACT_MICROCODE] = text_or(json_copy_text(arena, details, "cpu-microcode"), NULL);
    /* "intel_pstate powersave (EPP: balance_performance)": the driver comes first. */
    static struct regex *governor;
    if (regex_matches(regex_fixed(&governor, "^(?:\\S+ )?([\\w-]+)(?: \\(|$)"),
                      text_or(json_text(details, "cpu-scaling-governor"), "")))
        machine->facts[FACT_GOVERNOR] = regex_group(arena, governor, 1);
    if (json_text(details, "security"))
        add_security(arena, machine, json_text(details, "security"));
}

const char *pts_security(struct arena *arena, const struct machine *machine)
{
    const char *old = named_get(&machine->components, PTS_SECURITY);
    if (old || !machine->vulnerabilities.count)
        return old;
    struct strings clauses = {0};
    EACH (item, machine->vulnerabilities) {
        const char *text = text_replace(arena, text_or(item->text, ""), "Mitigation: ", "Mitigation of ");
        text = text_replace(arena, text_replace(arena, text, "Speculative Store Bypass", "SSB"), " + ",
                            " plus ");
        strings_add(arena, &clauses, arena_printf(arena, "%s: %s", item->name, text));
    }
    return strings_join(arena, &clauses, " + ");
}
