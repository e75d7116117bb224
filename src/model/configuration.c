/* Questions about a configuration's toggles, and its JSON form. */
#include "mitibench/configuration.h"

struct setting *configuration_setting(const struct configuration *configuration, const char *name)
{
    EACH (setting, configuration->toggles)
        if (text_equal(setting->name, name))
            return setting;
    return NULL;
}

bool configuration_switches_smt(const struct configuration *configuration)
{
    const struct setting *smt = configuration_setting(configuration, SMT_TOGGLE);
    return smt && !smt->inherited;
}

bool configurations_have_same_parameters(const struct configuration *a, const struct configuration *b)
{
    EACH (parameter, a->parameters)
        if (!text_equal(named_get(&b->parameters, parameter->name), parameter->text))
            return false;
    return a->parameters.count == b->parameters.count;
}

bool setting_is_mode(const struct setting *setting)
{
    return setting->requested && !text_has_word("on off", setting->requested);
}

bool setting_is_unprotected(const struct setting *setting)
{
    return text_equal(setting->requested, text_equal(setting->name, SMT_TOGGLE) ? "on" : "off");
}

json_t *configuration_to_json(const struct configuration *configuration)
{
    json_t *object = json_object(), *settings = json_object();
    EACH (setting, configuration->toggles) {
        json_t *item = json_object();
        json_put_text(item, "requested", setting->requested);
        json_put_text(item, "read_back", setting->read_back);
        json_put_text(item, "mechanism", setting->mechanism);
        if (setting->inherited)
            json_put(item, "inherited", json_true());
        json_put(settings, setting->name, item);
    }
    json_put_text(object, "label", configuration->label);
    json_put(object, "machine", machine_to_json(configuration->machine));
    json_put(object, "toggles", settings);
    json_put(object, "parameters", named_to_json(&configuration->parameters));
    json_put_text(object, "date", configuration->date);
    json_put_number(object, "seconds", configuration->seconds);
    json_put_number(object, "price", configuration->price);
    json_put_text(object, "host", configuration->host);
    if (configuration->kernel)
        json_put(object, "kernel", kernel_identity_to_json(configuration->kernel));
    if (configuration->qemu)
        json_put_text(object, "qemu", configuration->qemu);
    if (configuration->unfinished)
        json_put(object, "unfinished", json_true());
    return object;
}
