/* What `explain` switches when the user names nothing. */
#include "steps.h"

#include "mitibench/guest.h"

#include <string.h>

#include <math.h>

/* These share one clearing of CPU buffers, which stops only when all of them are off. */
static const char BUFFER_CLEARING[] = "mds tsx_async_abort mmio_stale_data reg_file_data_sampling";
/* Another toggle of the list covers these, or they cost a virtual machine's host and not a process. */
static const char COVERED[] =
    "mitigations retpoline spectre_bhi indirect_target_selection spectre_v2_user l1tf vmscape";
/* What the emulated CPU needs. Like any toggle, each is read back in its boot. */
static const char EMULATED_IN_FORCE[] = "pti spectre_v1 spectre_v2 mds";

static bool is_switchable_at_boot(const struct survey *survey, const struct plan *plan,
                                  const struct toggle *toggle)
{
    if (!toggle_kind_of(toggle)->needs_boot || text_has_word(COVERED, toggle->name))
        return false;
    if (plan_kind(plan) == SESSION_GUEST && guest_is_emulated())
        return text_has_word(EMULATED_IN_FORCE, toggle->name);
    /* One that follows spectre_v2 has no side of its own, and its cost is part of that one's. */
    const struct boot_limit limit = toggle_boot_limit(toggle, &survey->machine);
    return !limit.reason && !limit.follows_spectre_v2 && toggle_state(toggle, &survey->machine) == SWITCH_ON;
}

static bool is_switchable_here(struct arena *arena, const struct survey *survey,
                               const struct workloads *workloads, const struct configuration *set,
                               const struct toggle *toggle)
{
    if (toggle_kind_of(toggle)->needs_our_build) {
        EACH (workload, *workloads)
            if (builds_why_unavailable(arena, survey, workload, set, toggle))
                return false;
        return true;
    }
    return toggle_kind_of(toggle)->is_harmless &&
           toggle_support_of(arena, toggle->name, &survey->machine, &survey->probe).available;
}

static bool is_set(struct arena *arena, const struct plan *plan, const struct toggle *toggle)
{
    EACH (text, plan->set) {
        const struct strings names = text_split(arena, text_split(arena, *text, "=").items[0], "+");
        EACH (name, names)
            if (toggle_find(*name) == toggle)
                return true;
    }
    return false;
}

/* The arms do not exist yet, and a parameter may name the compiler. */
static struct configuration parameters_set(struct arena *arena, const struct plan *plan)
{
    struct configuration configuration = {0};
    EACH (text, plan->set) {
        const char *equals = strchr(*text, '=');
        if (equals)
            named_set(arena, &configuration.parameters,
                      arena_copy_bytes(arena, *text, (size_t)(equals - *text)), equals + 1);
    }
    return configuration;
}

bool explain_plan_complete(const struct survey *survey, struct session *session,
                           const struct workloads *workloads, struct error *err)
{
    struct arena *arena = &session->arena;
    struct plan *plan = &session->plan;
    const bool boots = session_kind_of(session)->boots_kernels;
    struct strings names = {0}, clearing = {0};
    if (plan->vary.count || session_kind_of(session)->is_remote || plan->kernels.count > 1)
        return error_refuse(
            err, "explain switches each mitigation alone and all together, on one machine and kernel; "
                 "name them with --each, and leave out --vary and --hosts");
    if (plan->each.count)
        return true;
    const struct configuration set = parameters_set(arena, plan);
    for (const struct toggle *toggle = toggles; toggle < toggles + toggle_count; toggle++)
        if (!is_set(arena, plan, toggle) &&
            (boots ? is_switchable_at_boot(survey, plan, toggle)
                   : is_switchable_here(arena, survey, workloads, &set, toggle)))
            strings_add(arena, text_has_word(BUFFER_CLEARING, toggle->name) ? &clearing : &names,
                        toggle->name);
    if (clearing.count)
        strings_add(arena, &names, strings_join(arena, &clearing, "+"));
    if (names.count) {
        strings_add(arena, &plan->each, strings_join(arena, &names, ","));
        return true;
    }
    session_note(session,
                 "No %smitigation can be switched %s, so there is no breakdown; `mitibench status` says why.",
                 plan->set.count ? "other " : "", boots ? "at boot" : "here without --via");
    /* Further rounds would compare nothing; the answer comes from the counts. */
    if (isnan(plan->rounds)) {
        plan->rounds = 1;
        plan->budget = NAN;
    }
    return true;
}
