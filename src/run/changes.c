/* What a run would change outside its own processes, in the words that the user is asked to agree to. */
#include "mitibench/run.h"

#include "mitibench/campaign.h"

#include <math.h>

bool run_changes(struct arena *arena, const struct history *history, const struct session *draft,
                 struct strings *changes, struct error *err)
{
    const struct plan *plan = &draft->plan;
    const struct setting *smt =
        draft->configurations.count ? configuration_setting(&draft->configurations.items[0], "smt") : NULL;
    if (smt && !smt->inherited && !text_equal(plan->via, "guest"))
        strings_add(arena, changes,
                    "Switch SMT off and on for the whole machine, which slows all else on it, and put it "
                    "back at the end.");
    if (plan->hosts && text_equal(plan->via, "reboot"))
        strings_add(arena, changes,
                    arena_printf(arena,
                                 "Reboot each of %s several times, %.0f at a time, partly without "
                                 "protection. `run --dry-run --via reboot` on a host shows its steps.",
                                 plan->hosts, isnan(plan->parallel) ? 1 : plan->parallel));
    return plan->hosts || !text_equal(plan->via, "reboot") ||
           campaign_describe(&(struct system){arena, ""}, history, draft, changes, err);
}
