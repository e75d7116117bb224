/* Turns a configuration's toggles, parameters and machine into named cells, and back. */
#include "csv_properties.h"

#include "csv_columns.h"

#include <string.h>

static const char *const prefixes[CSV_PROPERTY_KINDS] = {
    [CSV_TOGGLE] = "toggle.",
    [CSV_READ_BACK] = "read_back.",
    [CSV_INHERITED] = "inherited.",
    [CSV_PARAMETER] = "parameter.",
    [CSV_MACHINE] = "machine.",
    [CSV_MECHANISM] = "mechanism.",
    [CSV_VULNERABILITY] = "vulnerability.",
    [CSV_COMPONENT] = "component.",
};

static void add_known(struct arena *arena, struct csv_properties *list, enum csv_property_kind kind,
                      const char *name, const char *text)
{
    if (text)
        *VECTOR_ADD(arena, *list) = (struct csv_property){kind, name, text};
}

struct csv_properties csv_properties_of(struct arena *arena, const struct configuration *configuration)
{
    const struct machine *machine = configuration->machine;
    struct csv_properties list = {0};
    EACH (setting, configuration->toggles) {
        add_known(arena, &list, CSV_TOGGLE, setting->name, setting->requested);
        add_known(arena, &list, CSV_READ_BACK, setting->name, setting->read_back);
        add_known(arena, &list, CSV_INHERITED, setting->name, setting->inherited ? "yes" : NULL);
        add_known(arena, &list, CSV_MECHANISM, setting->name, setting->mechanism);
    }
    EACH (item, configuration->parameters)
        add_known(arena, &list, CSV_PARAMETER, item->name, item->text);
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        add_known(arena, &list, CSV_MACHINE, fact_infos[fact].key, machine->facts[fact]);
    EACH (item, machine->vulnerabilities)
        add_known(arena, &list, CSV_VULNERABILITY, item->name, item->text);
    EACH (item, machine->components)
        add_known(arena, &list, CSV_COMPONENT, item->name, item->text);
    return list;
}

const char *csv_property_header(struct arena *arena, const struct csv_property *property)
{
    return csv_guard(arena, arena_printf(arena, "%s%s", prefixes[property->kind], property->name));
}

/* FACT_COUNT for none. */
static enum fact fact_named(const char *key)
{
    enum fact fact = 0;
    while (fact < FACT_COUNT && !text_equal(fact_infos[fact].key, key))
        fact++;
    return fact;
}

bool csv_property_from_header(struct arena *arena, const char *header, struct csv_property *property)
{
    const char *plain = text_replace(arena, text_lower(arena, header), " ", "_");
    for (enum csv_property_kind kind = 0; kind < CSV_PROPERTY_KINDS; kind++) {
        if (!text_starts(plain, prefixes[kind]))
            continue;
        /* Only the names that a user or another tool chose keep their case. */
        const char *spelled = kind == CSV_PARAMETER || kind == CSV_COMPONENT ? header : plain;
        const char *name = csv_unguard(arena, spelled) + strlen(prefixes[kind]);
        *property = (struct csv_property){.kind = kind, .name = name};
        return kind != CSV_MACHINE || fact_named(name) < FACT_COUNT;
    }
    return false;
}

bool csv_property_is_count(const struct csv_property *property)
{
    return property->kind == CSV_MACHINE && fact_infos[fact_named(property->name)].type == FACT_NUMBER;
}

static struct setting *setting_named(struct arena *arena, struct configuration *configuration,
                                     const char *name)
{
    struct setting *setting = configuration_setting(configuration, name);
    if (!setting) {
        setting = VECTOR_ADD(arena, configuration->toggles);
        *setting = (struct setting){.name = name};
    }
    return setting;
}

void csv_property_apply(struct arena *arena, const struct csv_property *property,
                        struct configuration *configuration, struct machine *machine)
{
    const char *name = property->name, *text = property->text;
    switch (property->kind) {
    case CSV_TOGGLE:
        setting_named(arena, configuration, name)->requested = text_lower(arena, text);
        break;
    case CSV_READ_BACK:
        setting_named(arena, configuration, name)->read_back = text;
        break;
    case CSV_INHERITED:
        setting_named(arena, configuration, name)->inherited = csv_is_yes(text);
        break;
    case CSV_MECHANISM:
        setting_named(arena, configuration, name)->mechanism = text;
        break;
    case CSV_PARAMETER:
        named_set(arena, &configuration->parameters, name, text);
        break;
    case CSV_MACHINE:
        machine->facts[fact_named(name)] = text;
        break;
    case CSV_VULNERABILITY:
        named_set(arena, &machine->vulnerabilities, name, text);
        break;
    case CSV_COMPONENT:
        named_set(arena, &machine->components, name, text);
        break;
    case CSV_PROPERTY_KINDS:
        break;
    }
}
