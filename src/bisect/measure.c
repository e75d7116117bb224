/* Measures built commits side by side, in one session of the history: in the same rounds, or turns of boots.
 */
#include "search.h"

#include "mitibench/comparison.h"
#include "mitibench/file.h"

#include <math.h>

/* A side. With fewer than three, the interval over boots is too wide to be worth a look. */
enum { FIRST_BOOTS = 3, DEFAULT_MOST_BOOTS = 8 };

static bool is_step(const struct measurement *measurement)
{
    return measurement->count == MOST_SIDES;
}

static int most_boots(const struct search *search)
{
    const double boots = search->request->plan.boots;
    return isnan(boots) ? DEFAULT_MOST_BOOTS : (int)boots;
}

bool measure_shows_change(const struct estimate *cost)
{
    const enum verdict verdict = estimate_verdict(cost);
    return (verdict == VERDICT_COSTS || verdict == VERDICT_SAVES) && fabs(cost->cost) >= cost->margin;
}

struct plan measure_plan(const struct search *search)
{
    struct plan plan = search->request->plan;
    if (plan.kernels.count) {
        plan.via = "guest";
        plan.boots = int_min(FIRST_BOOTS, most_boots(search));
    }
    plan.build = plan.source = NULL;
    plan.kernels = (struct strings){0};
    return plan;
}

static const char *short_hashes(struct arena *arena, const struct measurement *measurement)
{
    struct strings names = {0};
    for (int i = 0; i < measurement->count; i++)
        strings_add(arena, &names, arena_copy(arena, commit_short(&measurement->commits[i]).text));
    return strings_join(arena, &names, ",");
}

static struct plan plan_of(const struct search *search, const struct measurement *measurement)
{
    struct arena *arena = search->arena;
    struct plan plan = measure_plan(search);
    plan.name = measurement->name;
    if (!search->bisection->boots_kernels) {
        strings_add(arena, &plan.vary,
                    arena_printf(arena, COMMIT_PARAMETER "=%s", short_hashes(arena, measurement)));
        plan.directory = arena_printf(arena, "%s/%s", build_tree_of(search, "{" COMMIT_PARAMETER "}"),
                                      search->repository.prefix);
        return plan;
    }
    for (const struct commit *commit = measurement->commits;
         commit < measurement->commits + measurement->count; commit++)
        strings_add(arena, &plan.kernels,
                    arena_printf(arena, "%s=%s", commit_short(commit).text, build_kernel_of(search, commit)));
    return plan;
}

static bool start_session(struct search *search, const struct measurement *measurement, struct run *run,
                          struct error *err)
{
    struct arena scratch = {0};
    const struct plan plan = plan_of(search, measurement);
    const struct survey survey = survey_machine(&scratch, &plan, registry_load_for(&scratch, &plan));
    struct session *planned = planner_plan(&survey, &plan, err);
    if (planned)
        planned->seeks_nearer_end = is_step(measurement);
    const bool has_started = planned && run_start(search->history, &survey, planned, false, run, err);
    session_free(planned);
    arena_free(&scratch);
    if (!has_started)
        return false;
    search->session.commits = short_hashes(search->arena, measurement);
    search->session.id = run->reader.session->id;
    if (record_save(search, err))
        return true;
    run_close(run);
    return false;
}

/* Why a side has nothing to compare; NULL if it has, or if another side's failure kept it from running. */
static const char *why_side_failed(const struct session *session, int side)
{
    bool has_samples = false;
    EACH (result, session->results) { /* boots may give their figure a result of its own */
        const struct entry *entry = &result->entries.items[side];
        if (result->heading.secondary)
            continue;
        if (entry->error && !text_equal(entry->error, OTHER_SIDE_FAILED))
            return entry->error;
        has_samples = has_samples || entry->samples.count;
    }
    if (has_samples)
        return NULL;
    EACH (subrun, session->subruns)
        if (subrun->configurations.items[0] == side && subrun->state == SUBRUN_FAILED)
            return text_or(subrun->cause, "its boot failed");
    return NULL;
}

/* An interval from within one boot leaves out how boots differ, so it is dropped. */
static struct estimate over_boots_or_rounds(struct estimate estimate)
{
    if (estimate.design == DESIGN_RUNS) {
        estimate.low = estimate.high = NAN;
        estimate.units = 1;
    }
    return estimate;
}

static struct estimate main_cost(const struct comparison *comparison, int side, struct method method)
{
    const int pair = comparison_pair_of(comparison, side);
    EACH (row, comparison->rows)
        if (pair >= 0 && !row->heading.secondary && !isnan(row_estimate(row, pair)->cost))
            return over_boots_or_rounds(*row_estimate(row, pair));
    return estimate_none(method);
}

static void read_session(const struct search *search, const struct session *session,
                         struct measurement *measurement)
{
    struct comparison *comparison = comparison_of(session);
    measurement->session = session->id;
    measurement->failed = -1;
    for (int side = measurement->count - 1; side >= 0; side--) {
        measurement->costs[side] = main_cost(comparison, side, session->method);
        const char *cause = why_side_failed(session, side);
        if (cause) {
            measurement->failed = side;
            measurement->cause = arena_copy(search->arena, cause);
        }
    }
    comparison_free(comparison);
}

/* Closes the run. */
static bool follow(struct search *search, struct run *run, struct measurement *measurement, struct error *err)
{
    bool is_over = search->port->follow(search->port->context, run, err);
    const struct session *session = run->reader.session;
    const struct progress *progress = &run->progress;
    if (is_over)
        read_session(search, session, measurement);
    const bool side_was_refused = progress->failure_kind == FAILURE_REFUSED && measurement->failed >= 0;
    if (is_over && progress->failure_kind == FAILURE_REFUSED && !side_was_refused) {
        is_over = error_refuse(err, "session %d: %s", session->id, progress->failure);
    } else if (is_over && progress->failure_kind != FAILURE_NONE && !side_was_refused) {
        is_over = error_fail(err, "session %d: %s; the same command goes on from there", session->id,
                             progress->failure);
    } else if (is_over && session->status == STATUS_INTERRUPTED && !side_was_refused) {
        search->is_interrupted = true;
        is_over = false;
    }
    run_close(run);
    return is_over;
}

/* Finishes the session that was cut short. One that is gone, or would no longer be comparable, is replaced.
 */
static bool take_up_session(struct search *search, struct measurement *measurement, struct error *err)
{
    struct run run;
    struct error why_not;
    const bool is_recorded = text_equal(search->session.commits, short_hashes(search->arena, measurement));
    struct session *session =
        is_recorded ? history_load(search->history, search->session.id, &why_not) : NULL;
    const bool is_ours = session && !session->damage && session->configurations.count == measurement->count &&
                         text_equal(session->plan.name, measurement->name);
    const bool is_over =
        is_ours && session->status != STATUS_INTERRUPTED && session->status != STATUS_RUNNING;
    if (is_over)
        read_session(search, session, measurement);
    session_free(session);
    if (is_over)
        return true;
    const bool is_resumed = is_ours && run_resume(search->history, search->session.id, false, &run, &why_not);
    return (is_resumed || start_session(search, measurement, &run, err)) &&
           follow(search, &run, measurement, err);
}

static bool is_answered(const struct measurement *measurement)
{
    const struct estimate *costs = measurement->costs;
    if (measurement->failed >= 0)
        return true;
    if (is_step(measurement))
        return nearer_end(&costs[1], &costs[2]) != NEARER_UNCLEAR;
    const enum verdict verdict = estimate_verdict(&costs[1]);
    return verdict == VERDICT_COSTS || verdict == VERDICT_SAVES || verdict == VERDICT_NO_DIFFERENCE;
}

/* A side, whether or not they worked. */
static int boots_taken(const struct search *search, const struct measurement *measurement)
{
    struct error gone;
    struct session *session = history_load(search->history, measurement->session, &gone);
    const int boots = session ? session->subruns.count / measurement->count : most_boots(search);
    session_free(session);
    return boots;
}

/* A session that can no longer be continued, as after a new build of its kernels, is replaced once. */
static bool add_boots(struct search *search, struct measurement *measurement, struct error *err)
{
    const struct more more = {.boots = 1, .gate.limit_pct = NAN};
    bool may_replace = true;
    while (!is_answered(measurement) && boots_taken(search, measurement) < most_boots(search)) {
        struct run run;
        bool has_started = run_continue(search->history, measurement->session, more, false, &run, err);
        if (!has_started && may_replace) {
            may_replace = false;
            has_started = start_session(search, measurement, &run, err);
        }
        if (!has_started || !follow(search, &run, measurement, err))
            return false;
    }
    return true;
}

bool measure_commits(struct search *search, struct measurement *measurement, struct error *err)
{
    measurement->failed = -1;
    if (!take_up_session(search, measurement, err) ||
        (search->bisection->boots_kernels && !add_boots(search, measurement, err)))
        return false;
    search->session.commits = NULL;
    return true;
}
