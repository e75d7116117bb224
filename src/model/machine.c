/* A machine's facts: their names, their JSON form, and how two machines differ. */
#include "mitibench/machine.h"

#include "mitibench/number.h"

#include <math.h>
#include <stdlib.h>

const struct fact_info fact_infos[FACT_COUNT] = {
    [FACT_HOSTNAME] = {"hostname", "Host", FACT_TEXT, BEARS_NOT},
    [FACT_CPU] = {"cpu", "CPU", FACT_TEXT, BEARS_ON_SPEED},
    [FACT_ARCHITECTURE] = {"architecture", "Architecture", FACT_TEXT, BEARS_ON_SPEED},
    [FACT_CPUS] = {"cpus", "Usable CPUs", FACT_NUMBER, BEARS_ON_SPEED},
    [FACT_MICROCODE] = {"microcode", "Microcode", FACT_TEXT, BEARS_ON_SPEED},
    [FACT_KERNEL] = {"kernel", "Kernel", FACT_TEXT, BEARS_ON_SPEED},
    [FACT_BOOT_LINE] = {"boot_line", "Boot line", FACT_TEXT, BEARS_NOT},
    [FACT_BOOT_ID] = {"boot_id", "Boot id", FACT_TEXT, BEARS_NOT},
    [FACT_SMT] = {"smt", "SMT", FACT_SWITCH, BEARS_AS_MITIGATION},
    [FACT_SMT_CONTROL] = {"smt_control", "SMT control", FACT_TEXT, BEARS_NOT},
    [FACT_GOVERNOR] = {"governor", "Governor", FACT_TEXT, BEARS_ON_SPEED},
    [FACT_HYPERVISOR] = {"hypervisor", "Hypervisor", FACT_TEXT, BEARS_ON_SPEED},
    [FACT_MEMORY_MIB] = {"memory_mib", "Memory (MiB)", FACT_NUMBER, BEARS_ON_SPEED},
    [FACT_FILE_SYSTEM] = {"file_system", "File system", FACT_TEXT, BEARS_ON_SPEED},
    [FACT_COMPILER] = {"compiler", "Compiler", FACT_TEXT, BEARS_ON_SPEED},
    [FACT_PTI] = {"pti", "pti", FACT_SWITCH, BEARS_AS_MITIGATION},
    [FACT_CPU_FLAGS] = {"cpu_flags", "CPU flags", FACT_TEXT, BEARS_NOT},
    [FACT_SSBD] = {"ssbd", "ssbd", FACT_SWITCH, BEARS_AS_MITIGATION},
    [FACT_INDIRECT_BRANCH] = {"indirect_branch", "indirect-branch", FACT_SWITCH, BEARS_AS_MITIGATION},
    [FACT_SECCOMP] = {"seccomp", "seccomp", FACT_SWITCH, BEARS_AS_MITIGATION},
};

void named_set(struct arena *arena, struct named_texts *list, const char *name, const char *text)
{
    EACH (item, *list)
        if (text_equal(item->name, name)) {
            item->text = text;
            return;
        }
    *VECTOR_ADD(arena, *list) = (struct named_text){name, text};
}

const char *named_get(const struct named_texts *list, const char *name)
{
    EACH (item, *list)
        if (text_equal(item->name, name))
            return item->text;
    return NULL;
}

json_t *named_to_json(const struct named_texts *list)
{
    json_t *object = json_object();
    EACH (item, *list)
        json_put_text(object, item->name, item->text);
    return object;
}

struct named_texts named_from_json(struct arena *arena, const json_t *object)
{
    struct named_texts list = {0};
    const char *name;
    const json_t *value;
    json_object_foreach ((json_t *)object, name, value) {
        const char *text = json_is_object(value) ? json_text(value, "text") : json_string_value(value);
        if (text)
            *VECTOR_ADD(arena, list) = (struct named_text){arena_copy(arena, name), arena_copy(arena, text)};
    }
    return list;
}

static json_t *fact_to_json(enum fact fact, const char *text)
{
    double number;
    if (text && fact_infos[fact].type == FACT_SWITCH)
        return json_boolean(text_equal(text, "on"));
    if (text && fact_infos[fact].type == FACT_NUMBER && number_parse(text, &number))
        return json_of_number(number);
    return json_of_text(text);
}

json_t *machine_to_json(const struct machine *machine)
{
    json_t *object = json_object();
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        json_put(object, fact_infos[fact].key, fact_to_json(fact, machine->facts[fact]));
    json_t *vulnerabilities = json_object();
    EACH (item, machine->vulnerabilities)
        json_put(vulnerabilities, item->name,
                 json_pack("{so ss}", "text", json_of_text(item->text), "class",
                           vulnerability_class_name(vulnerability_classify(item->text))));
    json_put(object, "vulnerabilities", vulnerabilities);
    if (machine->components.count)
        json_put(object, "components", named_to_json(&machine->components));
    return object;
}

struct machine machine_from_json(struct arena *arena, const json_t *object)
{
    struct machine machine = {
        .vulnerabilities = named_from_json(arena, json_object_get(object, "vulnerabilities")),
        .components = named_from_json(arena, json_object_get(object, "components")),
    };
    for (enum fact fact = 0; fact < FACT_COUNT; fact++) {
        const json_t *value = json_object_get(object, fact_infos[fact].key);
        if (json_is_boolean(value))
            machine.facts[fact] = json_is_true(value) ? "on" : "off";
        else if (json_is_number(value))
            machine.facts[fact] = arena_printf(arena, "%.0f", json_number_value(value));
        else
            machine.facts[fact] = arena_copy(arena, json_string_value(value));
    }
    return machine;
}

const char *machine_headline(struct arena *arena, const struct machine *machine)
{
    const char *const *facts = machine->facts;
    struct strings pieces = {0};
    if (facts[FACT_CPU] && facts[FACT_CPUS])
        strings_add(arena, &pieces,
                    arena_printf(arena, "%s, %s CPU%s", facts[FACT_CPU], facts[FACT_CPUS],
                                 text_equal(facts[FACT_CPUS], "1") ? "" : "s"));
    else if (facts[FACT_CPU])
        strings_add(arena, &pieces, facts[FACT_CPU]);
    if (facts[FACT_KERNEL])
        strings_add(arena, &pieces, arena_printf(arena, "Linux %s", facts[FACT_KERNEL]));
    if (facts[FACT_MICROCODE])
        strings_add(arena, &pieces, arena_printf(arena, "microcode %s", facts[FACT_MICROCODE]));
    if (facts[FACT_FILE_SYSTEM])
        strings_add(arena, &pieces, facts[FACT_FILE_SYSTEM]);
    return strings_join(arena, &pieces, "   ");
}

static bool facts_agree(enum fact fact, const char *a, const char *b)
{
    /* The kernel reserves a little more or less on each boot. */
    if (fact == FACT_MEMORY_MIB && fabs(strtod(a, NULL) / strtod(b, NULL) - 1) < 0.05)
        return true;
    return text_equal(a, b);
}

void machine_compare(struct arena *arena, const struct machine *a, const struct machine *b,
                     struct differences *out)
{
    for (enum fact fact = 0; fact < FACT_COUNT; fact++) {
        const struct fact_info *info = &fact_infos[fact];
        const char *from = a->facts[fact], *to = b->facts[fact];
        if (info->bearing != BEARS_NOT && from && to && !facts_agree(fact, from, to))
            *VECTOR_ADD(arena, *out) =
                (struct difference){info->label, from, to, info->bearing == BEARS_AS_MITIGATION};
    }
    static const char *const weighty[] = {"Motherboard", "Memory", "Disk", "OS"};
    for (int i = 0; i < COUNT_OF(weighty); i++) {
        const char *from = named_get(&a->components, weighty[i]), *to = named_get(&b->components, weighty[i]);
        if (from && to && !text_equal(from, to))
            *VECTOR_ADD(arena, *out) = (struct difference){weighty[i], from, to, false};
    }
    EACH (item, a->vulnerabilities) {
        const char *to = named_get(&b->vulnerabilities, item->name);
        if (to && !text_equal(item->text, to))
            *VECTOR_ADD(arena, *out) = (struct difference){item->name, item->text, to, true};
    }
}

const char *environment_marks_compare(struct arena *arena, const struct environment_marks *a,
                                      const struct environment_marks *b)
{
    enum { MOST_NAMED = 6 };
    if (!a->whole || !b->whole || text_equal(a->whole, b->whole))
        return NULL;
    struct strings names = {0};
    EACH (variable, a->variables)
        if (names.count <= MOST_NAMED &&
            !text_equal(named_get(&b->variables, variable->name), variable->text))
            strings_add(arena, &names, variable->name);
    EACH (variable, b->variables)
        if (names.count <= MOST_NAMED && !named_get(&a->variables, variable->name))
            strings_add(arena, &names, variable->name);
    if (names.count > MOST_NAMED)
        names.items[MOST_NAMED] = "and more";
    return text_or(strings_join(arena, &names, ", "), "a variable");
}
