/* Refuses the modes of a plan that cannot exist, or that would not differ, before anything is booted. */
#include "steps.h"

#include "mitibench/boot_mode.h"

static bool check_architecture(struct arena *arena, const struct setting *setting, const char *architecture,
                               struct error *err)
{
    const struct toggle *toggle = toggle_find(setting->name);
    if (toggle_value_parameter(arena, toggle, setting->requested, architecture))
        return true;
    const struct strings values = toggle_values(arena, toggle, architecture);
    return error_refuse(err, "%s has no mode %s on %s; it takes one of: %s", setting->name,
                        setting->requested, architecture, strings_join(arena, &values, " "));
}

static bool check_distinct(struct arena *arena, const struct session *session, const struct setting *setting,
                           const char *architecture, struct error *err)
{
    const struct toggle *toggle = toggle_find(setting->name);
    const char *parameter = toggle_value_parameter(arena, toggle, setting->requested, architecture);
    EACH (configuration, session->configurations) {
        const struct setting *other = configuration_setting(configuration, setting->name);
        if (other && !text_equal(other->requested, setting->requested) &&
            text_equal(toggle_value_parameter(arena, toggle, other->requested, architecture), parameter))
            return error_refuse(err, "%s=%s and %s=%s both boot with %s; give one of them", other->name,
                                other->requested, setting->name, setting->requested,
                                text_or(parameter, "the kernel's default"));
    }
    return true;
}

static bool check_neighbours(const struct configuration *configuration, const struct setting *setting,
                             const char *architecture, struct error *err)
{
    const struct toggle *toggle = toggle_find(setting->name);
    const struct setting *smt = configuration_setting(configuration, SMT_TOGGLE);
    if (smt && boot_mode_traits(toggle, setting->requested, architecture).may_switch_smt_off)
        return error_refuse(err, "%s=%s and the toggle smt both set SMT; give one of them", setting->name,
                            setting->requested);
    return true;
}

bool modes_check(const struct survey *survey, struct session *session, struct error *err)
{
    struct arena *arena = &session->arena;
    const char *architecture = text_or(session->plan.architecture, survey->machine.facts[FACT_ARCHITECTURE]);
    if (session_kind_of(session)->is_remote) /* each host checks for its own architecture */
        return true;
    EACH (configuration, session->configurations)
        EACH (setting, configuration->toggles)
            if (setting_is_mode(setting) && (!check_architecture(arena, setting, architecture, err) ||
                                             !check_distinct(arena, session, setting, architecture, err) ||
                                             !check_neighbours(configuration, setting, architecture, err)))
                return false;
    return true;
}
