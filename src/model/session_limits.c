/* The limits that keep the time and memory of a comparison in proportion to its input. */
#include "mitibench/session.h"

bool result_check_entries(const struct result *result, struct error *err)
{
    bool seen[MAX_CONFIGURATIONS] = {0};
    EACH (entry, result->entries) {
        if (seen[entry->configuration])
            return error_fail(err, "a result has two entries for configuration %d; remove one",
                              entry->configuration + 1);
        seen[entry->configuration] = true;
    }
    return true;
}

static void add_names(json_t *names, const struct named_texts *list)
{
    EACH (item, *list)
        json_object_set_new_nocheck(names, item->name, json_true());
}

static void add_machine(json_t *names, const struct machine *machine)
{
    add_names(names, &machine->components);
    add_names(names, &machine->vulnerabilities);
}

bool session_check_properties(const struct session *session, struct error *err)
{
    json_t *names = json_object();
    add_machine(names, &session->machine);
    EACH (configuration, session->configurations) {
        if (json_object_size(names) > MAX_PROPERTIES)
            break;
        add_machine(names, configuration->machine);
        add_names(names, &configuration->parameters);
        EACH (setting, configuration->toggles)
            json_object_set_new_nocheck(names, setting->name, json_true());
    }
    const bool within = json_object_size(names) <= MAX_PROPERTIES;
    json_decref(names);
    return within || error_fail(err,
                                "more than the limit of %d different parameters, toggles, components and "
                                "vulnerabilities; remove some, or split the file",
                                MAX_PROPERTIES);
}
