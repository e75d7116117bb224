/* A session whose trials all run here, in this boot. */
#include "steps.h"

#include "mitibench/pts_test.h"

#include <math.h>

static const char *describe(struct arena *arena, const struct session *session)
{
    const bool compares = session->pairs.count > 0;
    const double rounds = session->plan.rounds;
    if (!isnan(rounds))
        return arena_printf(arena, "in %.0f %sround%s", rounds, compares ? "shuffled " : "",
                            text_plural((int)rounds));
    return compares ? "in shuffled rounds until each is clear" : "for a later comparison";
}

/* Nothing tells how long one of their trials takes. */
static bool has_pts_tests(const struct session *session)
{
    EACH (run, session->workload_runs)
        if (text_starts(run->workload, PTS_PREFIX))
            return true;
    return false;
}

struct phrase local_duration(const struct session *session, double least)
{
    const struct plan *plan = &session->plan;
    if (!isnan(plan->rounds) && least > 0)
        return phrase_of("about %s", number_duration(ceil(least)).text);
    if (!isnan(plan->rounds))
        return phrase_of("%.0f trials",
                         plan->rounds * session->workload_runs.count * arms_on_a_machine(session));
    if (least > plan_budget(plan))
        return phrase_of("about %s%s", number_duration(ceil(least)).text,
                         isnan(plan->budget) ? "" : ", past the budget");
    if (isnan(plan->budget) && plan_command_count(plan))
        return phrase_of("%d s, or %d rounds of a slower command", DEFAULT_BUDGET_SECONDS,
                         statistics_fewest_rounds(session->method.comparisons));
    if (has_pts_tests(session))
        return phrase_of("%s, or %d round%s of a slower test", number_duration(plan_budget(plan)).text,
                         session_least_rounds(session), text_plural(session_least_rounds(session)));
    return phrase_of("at most %s", number_duration(plan_budget(plan)).text);
}

const struct kind_planner local_planner = {.describe = describe, .duration = local_duration};
