/* Says which configuration a machine is in daily use, and so whether a cost is being paid or would be. */
#include "mitibench/report.h"

#include "mitibench/boot_mode.h"

enum { MOST_NAMED_MACHINES = 3 };

/* As the run found it. NULL for an import, a guest and a rebooted host, whose own state is not recorded. */
static const struct machine *daily_machine(const struct session *session,
                                           const struct configuration *configuration)
{
    const struct session_kind_info *kind = session_kind_of(session);
    if (kind->is_remote)
        return session->plan.via || configuration_switches_smt(configuration) ? NULL : configuration->machine;
    return kind->is_measured && !kind->is_elsewhere ? &session->machine : NULL;
}

static enum switch_state daily_state(const struct machine *machine, const char *name)
{
    const struct toggle *toggle = toggle_find(name);
    if (!toggle || !machine)
        return SWITCH_UNKNOWN;
    /* Some distributions build every program with it, and others none. */
    if (text_equal(name, "cf-protection"))
        return SWITCH_UNKNOWN;
    /* No machine puts these on a program that does not ask for them. */
    if (toggle->kind == TOGGLE_BUILD || toggle->control == CONTROL_L1D_FLUSH ||
        toggle->control == CONTROL_CORE_SCHED)
        return SWITCH_OFF;
    return toggle_state(toggle, machine);
}

/* Beside a mode such as prctl, which protects no process unasked, "off" means no more than it says. */
static bool has_value_today(const struct session *session, const struct machine *machine,
                            const struct setting *setting)
{
    const struct toggle *toggle = toggle_find(setting->name);
    if (setting_is_mode(setting))
        return toggle_has_value(toggle, setting->requested, machine);
    if (!toggle_kind_of(toggle)->needs_boot)
        return daily_state(machine, setting->name) == switch_parse(setting->requested);
    EACH (arm, session->configurations) {
        const struct setting *rival = configuration_setting(arm, setting->name);
        if (rival && setting_is_mode(rival) && toggle_has_value(toggle, rival->requested, machine))
            return false;
    }
    return toggle_has_value(toggle, setting->requested, machine);
}

/* One of the plan's modes, else "on" or "off". */
static const char *value_today(const struct configurations *arms, const struct machine *machine,
                               const char *name)
{
    EACH (arm, *arms) {
        const struct setting *setting = configuration_setting(arm, name);
        if (setting && setting_is_mode(setting) &&
            toggle_has_value(toggle_find(name), setting->requested, machine))
            return setting->requested;
    }
    return switch_name(daily_state(machine, name));
}

enum today report_is_today(const struct session *session, const struct configuration *configuration)
{
    const struct machine *machine = daily_machine(session, configuration);
    enum today today = machine ? TODAY_YES : TODAY_UNKNOWN;
    EACH (setting, configuration->toggles) {
        const enum switch_state state = daily_state(machine, setting->name);
        if (state == SWITCH_UNKNOWN)
            today = TODAY_UNKNOWN;
        else if (!has_value_today(session, machine, setting))
            return TODAY_NO;
    }
    return today;
}

static bool is_varied(const struct configurations *arms, const struct setting *setting)
{
    EACH (arm, *arms) {
        const struct setting *same = configuration_setting(arm, setting->name);
        if (same && !text_equal(same->requested, setting->requested))
            return true;
    }
    return false;
}

static const char *name_daily_arm(struct arena *arena, const struct session *session,
                                  const struct configurations *arms, const struct strings *states)
{
    const struct configuration *found = NULL;
    EACH (arm, *arms) {
        if (report_is_today(session, arm) != TODAY_YES)
            continue;
        if (found)
            return arena_printf(arena, "each configuration with %s", strings_join(arena, states, ", "));
        found = arm;
    }
    if (!found)
        return "none of these configurations";
    return found->host ? text_replace(arena, found->label, arena_printf(arena, ": %s", found->host), "")
                       : found->label;
}

static const char *list_sentence(struct arena *arena, const char *opening, const struct strings *names)
{
    return names->count ? arena_printf(arena, " %s: %s.", opening, strings_join(arena, names, ", ")) : "";
}

/* Of the arms on one machine. Empty where the state of a toggle is unknown. */
static struct daily_use daily_use_of(struct arena *arena, const struct session *session,
                                     const struct configurations *arms)
{
    const struct machine *machine = daily_machine(session, &arms->items[0]);
    struct daily_use use = {0};
    EACH (setting, arms->items[0].toggles) {
        const enum switch_state state = daily_state(machine, setting->name);
        if (state == SWITCH_UNKNOWN)
            return (struct daily_use){0};
        if (is_varied(arms, setting))
            strings_add(arena, state == toggle_find(setting->name)->unprotected ? &use.unpaid : &use.paid,
                        setting->name);
    }
    use.kernel_stays_on = (use.paid.count || use.unpaid.count) && !session_kind_of(session)->boots_kernels &&
                          daily_state(machine, "mitigations") == SWITCH_ON;
    return use;
}

struct daily_use report_daily_use(struct arena *arena, const struct comparison *comparison)
{
    const struct session *session = comparison->sessions.count == 1 ? comparison->sessions.items[0] : NULL;
    if (!session || !session->configurations.count || session_kind_of(session)->is_remote)
        return (struct daily_use){0};
    return daily_use_of(arena, session, &session->configurations);
}

/* Of the arms on one machine. NULL when no toggle varies, or the state of one is unknown. */
static const char *describe(struct arena *arena, const struct session *session,
                            const struct configurations *arms)
{
    const struct machine *machine = daily_machine(session, &arms->items[0]);
    const struct daily_use use = daily_use_of(arena, session, arms);
    if (!use.paid.count && !use.unpaid.count)
        return NULL;
    struct strings states = {0};
    EACH (setting, arms->items[0].toggles)
        if (is_varied(arms, setting))
            strings_add(
                arena, &states,
                arena_printf(arena, "%s=%s", setting->name, value_today(arms, machine, setting->name)));
    return arena_printf(
        arena, "%s.%s%s%s", name_daily_arm(arena, session, arms, &states),
        list_sentence(arena, "Being paid", &use.paid), list_sentence(arena, "Not being paid", &use.unpaid),
        use.kernel_stays_on ? " The kernel's own mitigations stay on in every configuration." : "");
}

static const char *name_machine(struct arena *arena, const struct comparison *comparison,
                                const struct session *session, const char *host, bool is_first)
{
    if (comparison->sessions.count == 1)
        return text_or(host, "This machine");
    return arena_printf(arena, "%s of '%s'", text_or(host, is_first ? "The machine" : "the machine"),
                        comparison_session_name(arena, comparison, session));
}

static const char *list_machines(struct arena *arena, struct strings machines)
{
    const int more = machines.count - MOST_NAMED_MACHINES;
    const char *last = more > 0 ? arena_printf(arena, "%d more", more) : machines.items[machines.count - 1];
    machines.count = int_min(machines.count - 1, MOST_NAMED_MACHINES);
    return machines.count ? arena_printf(arena, "%s and %s", strings_join(arena, &machines, ", "), last)
                          : last;
}

/* Machines of which the same is true share a sentence. */
struct strings report_today(struct arena *arena, const struct comparison *comparison)
{
    struct strings descriptions = {0}, sentences = {0};
    VECTOR(struct strings) machines = {0}; /* for each description */
    EACH (session, comparison->sessions) {
        const struct configurations *all = &(*session)->configurations;
        for (int first = 0, end = 0; first < all->count; first = end) {
            const char *host = all->items[first].host;
            while (end < all->count && text_equal(all->items[end].host, host))
                end++;
            const struct configurations arms = {.items = all->items + first, .count = end - first};
            const char *description = describe(arena, *session, &arms);
            if (!description)
                continue;
            strings_add_once(arena, &descriptions, description);
            const int index = strings_find(&descriptions, description);
            struct strings *alike = machines.items && index < machines.count ? &machines.items[index]
                                                                             : VECTOR_ADD(arena, machines);
            strings_add(arena, alike, name_machine(arena, comparison, *session, host, !alike->count));
        }
    }
    for (int i = 0; i < machines.count; i++)
        strings_add(arena, &sentences,
                    arena_printf(arena, "%s today, as the run found it: %s",
                                 list_machines(arena, machines.items[i]), descriptions.items[i]));
    return sentences;
}
