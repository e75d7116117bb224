/* The table of how each kind of toggle is switched and read back. */
#include "mitibench/switches.h"
#include "mitibench/boot_mode.h"
#include "mitibench/builder.h"
#include "mitibench/host.h"
#include "mitibench/smt.h"

struct switching {
    /* The first two may be NULL. An inherited toggle is expected and read back, but never set. */
    void (*request)(const struct toggle *toggle, const struct setting *setting, struct launch *launch);
    bool (*apply)(enum switch_state state, struct error *err);
    enum switch_state (*verify)(const struct toggle *toggle, const struct trial_state *trial);
};

static void request_control(const struct toggle *toggle, const struct setting *setting, struct launch *launch)
{
    launch->expected.state[toggle->control] = switch_parse(setting->requested);
    if (!setting->inherited)
        launch->controls.state[toggle->control] = switch_parse(setting->requested);
}

static enum switch_state verify_control(const struct toggle *toggle, const struct trial_state *trial)
{
    return trial->controls.state[toggle->control];
}

static enum switch_state verify_build(const struct toggle *toggle, const struct trial_state *trial)
{
    (void)toggle;
    return builder_read_back(trial->program);
}

static enum switch_state verify_machine(const struct toggle *toggle, const struct trial_state *trial)
{
    (void)trial;
    struct arena scratch = {0};
    const struct machine machine = host_snapshot(&scratch, "", NULL);
    const enum switch_state state = toggle_state(toggle, &machine);
    arena_free(&scratch);
    return state;
}

static const struct switching switchings[TOGGLE_KIND_COUNT] = {
    [TOGGLE_PROCESS] = {.request = request_control, .verify = verify_control},
    [TOGGLE_BUILD] = {.verify = verify_build},
    [TOGGLE_MACHINE] = {.apply = smt_set, .verify = verify_machine},
    [TOGGLE_BOOT] = {.verify = verify_machine},
};

void switches_request(const struct configuration *configuration, struct launch *launch)
{
    EACH (setting, configuration->toggles) {
        const struct toggle *toggle = toggle_find(setting->name);
        if (toggle && switchings[toggle->kind].request)
            switchings[toggle->kind].request(toggle, setting, launch);
    }
}

bool switches_apply(const struct configuration *configuration, struct error *err)
{
    EACH (setting, configuration->toggles) {
        const struct toggle *toggle = setting->inherited ? NULL : toggle_find(setting->name);
        if (toggle && switchings[toggle->kind].apply &&
            !switchings[toggle->kind].apply(switch_parse(setting->requested), err))
            return false;
    }
    return true;
}

static const char *verify_mode(const struct toggle *toggle, const struct setting *setting, struct error *err)
{
    struct arena scratch = {0};
    const struct machine machine = host_snapshot(&scratch, "", NULL);
    const struct mode_reading reading = boot_mode_read(&scratch, toggle, setting->requested, &machine);
    if (!reading.is_in_force)
        error_fail(err,
                   "%s=%s was requested, but the kernel now reports %s; find what changed it during the run",
                   setting->name, setting->requested, reading.reported);
    arena_free(&scratch);
    return reading.is_in_force ? setting->requested : NULL;
}

const char *switches_verify(const struct setting *setting, const struct trial_state *trial, struct error *err)
{
    const struct toggle *toggle = toggle_find(setting->name);
    if (trial->findings && named_get(trial->findings, setting->name))
        return setting->requested;
    if (toggle && setting_is_mode(setting))
        return verify_mode(toggle, setting, err);
    const char *found = toggle ? switch_name(switchings[toggle->kind].verify(toggle, trial)) : NULL;
    if (text_equal(found, setting->requested))
        return found;
    error_fail(err,
               "%s=%s was requested, but %s was read back; `mitibench status` says what can be switched here",
               setting->name, setting->requested, text_or(found, "nothing"));
    return NULL;
}

int switches_lasting_cpu(const struct configuration *configuration, int cpu)
{
    return configuration_switches_smt(configuration) ? smt_lasting_cpu(cpu) : cpu;
}
