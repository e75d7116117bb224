/* Asks systemd for a reboot, and whether one can come, or is coming. */
#include "mitibench/reboot.h"

#include "mitibench/number.h"

#define LOGIND "org.freedesktop.login1"

/* Each is a transient timer with its service, so neither outlives the boot. */
static const char *const units[] = {
    [REBOOT_ONWARD] = "mitibench-reboot", [REBOOT_RETURN] = "mitibench-return"};

static const char *field(const json_t *lock, size_t index)
{
    return text_or(json_string_value(json_array_get(lock, index)), "");
}

/* Before systemd 257, root's reboot ignores such a lock, and so would break what the lock protects. */
bool reboot_check_inhibitors(const struct system *system, struct error *err)
{
    enum { WHAT, WHO, WHY, MODE, USER, PROCESS };
    struct error no_logind; /* and then no locks */
    const char *text = system_run(system, &no_logind, "busctl", "--json=short", "call", LOGIND,
                                  "/org/freedesktop/login1", LOGIND ".Manager", "ListInhibitors", NULL);
    if (!text)
        return true;
    json_t *reply = json_parse(text, err);
    if (!reply)
        return error_prefix(err, "cannot read logind's list of inhibitors");
    const json_t *locks = json_array_get(json_object_get(reply, "data"), 0);
    bool is_free = true;
    for (size_t i = 0; is_free && i < json_array_size(locks); i++) {
        const json_t *lock = json_array_get(locks, i);
        const struct strings blocked = text_split(system->arena, field(lock, WHAT), ":");
        if (text_equal(field(lock, MODE), "block") && strings_find(&blocked, "shutdown") >= 0)
            is_free = error_refuse(
                err,
                "'%.100s' (process %.0f) blocks reboots, because of '%.200s'; let it finish, "
                "or end it. `systemd-inhibit --list` shows such locks",
                field(lock, WHO), json_number_value(json_array_get(lock, PROCESS)), field(lock, WHY));
    }
    json_decref(reply);
    return is_free;
}

/* Through env, because SELinux lets systemd itself execute nothing in /var/lib. */
bool reboot_schedule_onward(const struct system *system, const char *program, const char *command,
                            const char *argument, int seconds, struct error *err)
{
    return system_run(system, err, "systemd-run", "--quiet", "--collect", "--unit", units[REBOOT_ONWARD],
                      phrase_of("--on-active=%d", seconds).text, "--timer-property=AccuracySec=100ms",
                      "/usr/bin/env", program, command, argument, NULL) != NULL;
}

/* It needs nothing of mitibench's, which may be what has failed. The shutdown ends the repetition. */
bool reboot_schedule_return(const struct system *system, int seconds, struct error *err)
{
    return reboot_is_due(system, REBOOT_RETURN) ||
           system_run(system, err, "systemd-run", "--quiet", "--collect", "--unit", units[REBOOT_RETURN],
                      phrase_of("--on-active=%d", seconds).text, "--timer-property=AccuracySec=100ms",
                      "--property=Restart=always", "--property=RestartSec=10",
                      "--property=StartLimitIntervalSec=0", "--setenv=" REBOOT_NOT_SOFTLY,
                      "--setenv=" REBOOT_NOT_BY_KEXEC, "systemctl", "reboot", NULL) ||
           reboot_has_begun(system);
}

bool reboot_is_due(const struct system *system, enum reboot_goal goal)
{
    struct error unknown;
    const char *said =
        system_run(system, &unknown, "systemctl", "show", "--property=ActiveState", "--value",
                   phrase_of("%s.timer", units[goal]).text, phrase_of("%s.service", units[goal]).text, NULL);
    const struct strings states = text_split(system->arena, text_or(said, ""), "\n");
    return strings_find(&states, "active") >= 0 || strings_find(&states, "activating") >= 0;
}

bool reboot_call_off(const struct system *system, enum reboot_goal goal, struct error *err)
{
    /* This also fails for a unit that is not there, so the outcome is read back. */
    struct error complaint = {0};
    system_run(system, &complaint, "systemctl", "stop", phrase_of("%s.timer", units[goal]).text,
               phrase_of("%s.service", units[goal]).text, NULL);
    return !reboot_is_due(system, goal) ||
           error_fail(err, "cannot call the reboot off: %s", complaint.message);
}

bool reboot_has_begun(const struct system *system)
{
    struct error unknown;
    return text_equal(
        system_run(system, &unknown, "systemctl", "show", "--property=SystemState", "--value", NULL),
        "stopping");
}
