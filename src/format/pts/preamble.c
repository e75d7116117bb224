/* The title and the systems of a comparison, in PTS's words. */
#include "pts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *one_line(struct arena *arena, const char *text)
{
    return text_trim(text_safe(arena, text_or(text, "")));
}

static void add_component(struct arena *arena, struct strings *components, const char *name, const char *text)
{
    if (text_empty(text))
        return;
    const bool is_bare = text_equal(name, "Hardware") || text_equal(name, "Software");
    strings_add(arena, components, is_bare ? text : arena_printf(arena, "%s: %s", name, text));
}

static bool starts_software(const char *name)
{
    static const char *const names[] = {"OS", "Kernel", "Compiler", "File-System", "Software"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (strcasecmp(name, names[i]) == 0)
            return true;
    return false;
}

static const char *with_detail(struct arena *arena, const char *text, const char *detail, const char *suffix)
{
    return text && detail ? arena_printf(arena, "%s (%s%s)", text, detail, suffix) : text;
}

static void describe_facts(struct arena *arena, const char *const *facts, struct strings *hardware,
                           struct strings *software)
{
    add_component(arena, hardware, "Processor",
                  with_detail(arena, facts[FACT_CPU], facts[FACT_CPUS], " Threads"));
    if (facts[FACT_MEMORY_MIB])
        add_component(arena, hardware, "Memory", arena_printf(arena, "%sMB", facts[FACT_MEMORY_MIB]));
    add_component(arena, software, "Kernel",
                  with_detail(arena, facts[FACT_KERNEL], facts[FACT_ARCHITECTURE], ""));
    add_component(arena, software, "Compiler", facts[FACT_COMPILER]);
    add_component(arena, software, "File-System", facts[FACT_FILE_SYSTEM]);
    if (!text_equal(facts[FACT_HYPERVISOR], "none"))
        add_component(arena, software, "System Layer", facts[FACT_HYPERVISOR]);
}

static void describe(struct arena *arena, const struct configuration *configuration,
                     struct pts_system *system)
{
    const struct machine *machine = configuration->machine;
    struct strings hardware = {0}, software = {0}, toggles = {0};
    if (!named_get(&machine->components, "Processor") && !named_get(&machine->components, "Kernel"))
        describe_facts(arena, machine->facts, &hardware, &software);
    bool in_software = false;
    EACH (component, machine->components) {
        in_software = in_software || starts_software(component->name);
        if (!text_equal(component->name, PTS_SECURITY))
            add_component(arena, in_software ? &software : &hardware, component->name, component->text);
    }
    /* Without these, two settings of one machine would look alike. */
    EACH (toggle, configuration->toggles)
        strings_add(arena, &toggles,
                    arena_printf(arena, "%s=%s", toggle->name, text_or(toggle->read_back, "unverified")));
    add_component(arena, &software, "Toggles", strings_join(arena, &toggles, " + "));
    system->hardware = one_line(arena, strings_join(arena, &hardware, ", "));
    system->software = one_line(arena, strings_join(arena, &software, ", "));
}

/* Labels that differ only in control characters or outer spaces would otherwise become one system. */
static const char *unique_identifier(struct arena *arena, json_t *taken, const char *label)
{
    const char *plain = text_or(one_line(arena, label), "unnamed"), *identifier = plain;
    for (int repeat = 2; json_object_get(taken, identifier); repeat++)
        identifier = arena_printf(arena, "%s (%d)", plain, repeat);
    json_object_set_new_nocheck(taken, identifier, json_true());
    return identifier;
}

struct pts_preamble pts_preamble(struct arena *arena, const struct comparison *comparison)
{
    struct pts_preamble preamble = {.systems =
                                        ARENA_ARRAY(arena, struct pts_system, comparison->columns.count)};
    struct strings names = {0}, descriptions = {0};
    bool any_measured = false;
    EACH (item, comparison->sessions) {
        const struct session *session = *item;
        strings_add_once(arena, &names, one_line(arena, session->name));
        if (!text_empty(session->description))
            strings_add_once(arena, &descriptions, one_line(arena, session->description));
        EACH (note, session->notes)
            strings_add(arena, &preamble.notes, one_line(arena, *note));
        any_measured = any_measured || session->status != STATUS_IMPORTED;
    }
    for (int i = 0; any_measured && i < comparison->notes.count; i++)
        strings_add(arena, &preamble.notes, one_line(arena, comparison->notes.items[i]));
    strings_drop_repeats(&preamble.notes);
    preamble.title = strings_join(arena, &names, " + ");
    preamble.description = strings_join(arena, &descriptions, " ");
    json_t *taken = json_object();
    for (int i = 0; i < comparison->columns.count; i++) {
        preamble.systems[i].identifier = unique_identifier(arena, taken, comparison->columns.items[i].label);
        describe(arena, comparison->columns.items[i].configuration, &preamble.systems[i]);
    }
    json_decref(taken);
    return preamble;
}

double pts_rounded(double value)
{
    const bool is_rounded_to_whole = fabs(value) >= 1e5 && fabs(value) < 1e15;
    return is_rounded_to_whole ? round(value) : strtod(phrase_of("%.6g", value).text, NULL);
}

const char *pts_spelling(const struct reading *reading)
{
    const char *text = reading->entry->text;
    double value;
    return text && !reading->reshaped && strlen(text) < sizeof(struct phrase) &&
                   !text[strspn(text, "0123456789.-")] && number_parse(text, &value) &&
                   value == reading->value
               ? text
               : NULL;
}
