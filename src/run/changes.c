/* What a run would change outside its own processes, in the words that the user is asked to agree to. */
#include "mitibench/run.h"

#include "mitibench/campaign.h"

#include <math.h>

#define SMT_EXPOSURE                                                                                         \
    "While it is on, any program or virtual machine here may read the secrets of another on the same core, " \
    "on a CPU with MDS, L1TF or a like flaw."

static bool asks_for_smt(const struct session *planned_session)
{
    EACH (configuration, planned_session->configurations) {
        const struct setting *smt = configuration_setting(configuration, "smt");
        if (smt && text_equal(smt->requested, "on"))
            return true;
    }
    return false;
}

static void describe_smt(struct arena *arena, const struct session *planned_session, struct strings *changes)
{
    strings_add(arena, changes,
                "Switch SMT off and on for the whole machine, which slows all else on it, and put it back at "
                "the end. A program that is pinned to a sibling thread loses its pinning.");
    if (!asks_for_smt(planned_session))
        return;
    if (planned_session->plan.hosts)
        strings_add(arena, changes, "Turn SMT on also on a host where it is off for safety. " SMT_EXPOSURE);
    else if (!text_equal(planned_session->machine.facts[FACT_SMT], "on"))
        strings_add(arena, changes, "Turn SMT on, though it is off here, perhaps for safety. " SMT_EXPOSURE);
}

bool run_changes(struct arena *arena, const struct history *history, const struct session *planned_session,
                 struct strings *changes, struct error *err)
{
    const struct plan *plan = &planned_session->plan;
    const struct setting *smt = planned_session->configurations.count
                                    ? configuration_setting(&planned_session->configurations.items[0], "smt")
                                    : NULL;
    if (smt && !smt->inherited && !text_equal(plan->via, "guest"))
        describe_smt(arena, planned_session, changes);
    if (plan->hosts && text_equal(plan->via, "reboot"))
        strings_add(arena, changes,
                    arena_printf(arena,
                                 "Reboot each of %s several times, %.0f at a time, partly without "
                                 "protection. `run --dry-run --via reboot` on a host shows its steps.",
                                 plan->hosts, isnan(plan->parallel) ? 1 : plan->parallel));
    return plan->hosts || !text_equal(plan->via, "reboot") ||
           campaign_describe(&(struct system){arena, ""}, history, planned_session, changes, err);
}
