/* Notes what the unsettled results rule out, and how much more time or how many more boots would settle them.
 */
#include "steps.h"

#include "mitibench/stalls.h"
#include "mitibench/subrun_state.h"

#include <math.h>

enum { MOST_LISTED = 6, HOUR = 3600 };
/* An interval narrows a little more slowly than with the root of its rounds, and the cost moves meanwhile. */
static const double ALLOWANCE = 1.5;

static bool is_open(const struct estimate *estimate, double limit_pct)
{
    if (isnan(estimate->cost) || estimate->never_varies)
        return false;
    if (!isnan(limit_pct))
        return estimate_against_limit(estimate, limit_pct) == LIMIT_UNCLEAR;
    const enum verdict verdict = estimate_verdict(estimate);
    return verdict == VERDICT_INCONCLUSIVE || verdict == VERDICT_NO_INTERVAL;
}

static bool rounds_would_help(const struct estimate *estimate, double limit_pct)
{
    if (!is_open(estimate, limit_pct))
        return false;
    if (!isnan(limit_pct))
        return !estimate_placement_hides_limit(estimate, limit_pct);
    return !estimate_is_settled(estimate) && !estimate->needs_more_layouts && !(estimate->placement > 0);
}

/* The half-width that would settle it, if the cost stays where it is. */
static double reach_needed(const struct estimate *estimate, double limit_pct)
{
    const double size = fabs(estimate->cost);
    if (isnan(limit_pct))
        return fmax(size, estimate->margin - size);
    return fmax(fabs(log1p(limit_pct / 100) - estimate->cost), estimate->margin / 2);
}

/* In all, if the cost stays where it is. */
static double rounds_needed(const struct pair *pair, const struct estimate *estimate, int rounds,
                            double limit_pct)
{
    if (!estimate_has_interval(estimate))
        return 2 * fmax(statistics_fewest_rounds(pair->method.comparisons), rounds);
    const double growth = pow((estimate->high - estimate->low) / 2 / reach_needed(estimate, limit_pct), 2);
    if (growth >= 1)
        return ALLOWANCE * growth * rounds;
    return fmax(ALLOWANCE * STALL_LEAST_ROUNDS, 2 * rounds);
}

static double seconds_for_row(const struct comparison *comparison, const struct row *row,
                              const struct workload_run *run, double limit_pct)
{
    double seconds = 0;
    EACH (pair, comparison->pairs) {
        const struct estimate *estimate = row_estimate(row, INDEX_OF(pair, comparison->pairs));
        const int rounds = row_reading(row, pair->other)->samples.count;
        if (run->rounds && rounds_would_help(estimate, limit_pct))
            seconds = fmax(seconds, (rounds_needed(pair, estimate, rounds, limit_pct) - rounds) *
                                        workload_run_round_seconds(run));
    }
    return seconds;
}

static double seconds_needed(const struct comparison *comparison, const struct session *session,
                             double limit_pct)
{
    double seconds = 0;
    EACH (run, session->workload_runs) {
        double own = run->state == WORKLOAD_RUN_SKIPPED ? fmax(run->least_seconds, 1) : 0;
        EACH (row, comparison->rows)
            if (!row->heading.secondary && run->state != WORKLOAD_RUN_FAILED &&
                text_equal(heading_run(&row->heading), run->workload))
                own = fmax(own, seconds_for_row(comparison, row, run, limit_pct));
        seconds += own;
    }
    return seconds;
}

static int round_up(double seconds)
{
    static const int steps[] = {10, 20, 30, 60, 120, 180, 300, 600, 900, 1200, 1800, 2700};
    for (int i = 0; i < COUNT_OF(steps); i++)
        if (seconds <= steps[i])
            return steps[i];
    return HOUR * (int)ceil(fmin(seconds, MAX_MORE_SECONDS) / HOUR);
}

static struct phrase time_text(int seconds)
{
    if (!seconds)
        return (struct phrase){""};
    if (seconds >= HOUR)
        return phrase_of("%dh", seconds / HOUR);
    return seconds >= 60 ? phrase_of("%dm", seconds / 60) : phrase_of("%ds", seconds);
}

struct phrase comparison_more_text(const struct comparison *comparison)
{
    return comparison->more_boots ? phrase_of("%d", comparison->more_boots)
                                  : time_text(comparison->more_seconds);
}

/* The forecast for a small cost may be hours, and mostly shrinks as rounds come in. So one step at most about
 * doubles the session, or gives what was skipped the time that it needs. */
int comparison_step_seconds(const struct comparison *comparison)
{
    enum { LEAST_STEP_SECONDS = 30 };
    if (!comparison->more_seconds)
        return 0;
    const struct session *session = comparison->sessions.items[0];
    double skipped = 0;
    EACH (run, session->workload_runs)
        if (run->state == WORKLOAD_RUN_SKIPPED)
            skipped += run->least_seconds;
    return int_min(comparison->more_seconds,
                   round_up(fmax(fmax(session->seconds, skipped), LEAST_STEP_SECONDS)));
}

struct phrase comparison_step_text(const struct comparison *comparison)
{
    return comparison->more_boots ? comparison_more_text(comparison)
                                  : time_text(comparison_step_seconds(comparison));
}

static const char *subject_of(struct comparison *comparison, const struct row *row, const struct pair *pair)
{
    const char *name = row_short_name(&comparison->arena, row);
    if (comparison->pairs.count == 1)
        return name;
    return arena_printf(&comparison->arena, "%s with %s", name, comparison->columns.items[pair->other].label);
}

static const char *list_of(struct arena *arena, struct strings items)
{
    const int omitted = items.count - MOST_LISTED;
    items.count = int_min(items.count, MOST_LISTED);
    return arena_printf(arena, "%s%s", strings_join(arena, &items, "; "),
                        omitted > 0 ? phrase_of("; and %d more", omitted).text : "");
}

static const double MOST_USEFUL_BOUND_PCT = 1000;

static void note_findings(struct comparison *comparison)
{
    struct arena *arena = &comparison->arena;
    struct strings stalled = {0}, bounded = {0};
    EACH (row, comparison->rows)
        EACH (pair, comparison->pairs) {
            const struct estimate *estimate = row_estimate(row, INDEX_OF(pair, comparison->pairs));
            if (estimate->stalls.state == STALLS_FOUND)
                strings_add(arena, &stalled,
                            arena_printf(arena, "%s, %s against %s", subject_of(comparison, row, pair),
                                         estimate_mean_text(estimate).text,
                                         estimate_cost_text(estimate).text));
            else if (!row->heading.secondary && cost_percent(estimate->high) < MOST_USEFUL_BOUND_PCT &&
                     *estimate_bound_text(estimate).text)
                strings_add(arena, &bounded,
                            arena_printf(arena, "%s for %s", estimate_bound_text(estimate).text,
                                         subject_of(comparison, row, pair)));
        }
    if (stalled.count)
        comparison_note(comparison,
                        "One side stalls now and then, so the totals differ from the typical trial: %s. The "
                        "mean is what many runs add up to.",
                        list_of(arena, stalled));
    if (bounded.count)
        comparison_inform(comparison, "Inconclusive, but the typical trial's cost is %s.",
                          list_of(arena, bounded));
}

static bool has_open_result(const struct comparison *comparison)
{
    EACH (row, comparison->rows)
        for (int i = 0; i < comparison->pairs.count; i++)
            if (!row->heading.secondary && is_open(row_estimate(row, i), NAN) &&
                row_estimate(row, i)->stalls.state != STALLS_FOUND)
                return true;
    return false;
}

static void note_more_time(struct comparison *comparison, const struct session *session)
{
    enum { LONG_SECONDS = 600 };
    const double limit_pct = session->gate.limit_pct;
    const double for_gate = isnan(limit_pct) ? 0 : seconds_needed(comparison, session, limit_pct);
    const double seconds = for_gate > 0 ? for_gate : seconds_needed(comparison, session, NAN);
    if (!(seconds > 0))
        return;
    comparison->more_seconds = round_up(seconds);
    comparison_inform(
        comparison, "%sRoughly %s more should settle what is open: `mitibench resume %d --more %s%s`",
        comparison->more_seconds > LONG_SECONDS
            ? "A quieter machine, or a new run with a wider --margin, would be quicker than going on. "
            : "",
        comparison_more_text(comparison).text, session->id, comparison_more_text(comparison).text,
        for_gate > 0 ? phrase_of(" --fail-above %g", limit_pct).text : "");
}

/* To add to each side; 0 when one `resume --more` would not do. */
static int boots_needed(const struct row *row, const struct pair *pair, const struct estimate *estimate,
                        double limit_pct)
{
    struct arena scratch = {0};
    const struct reading *a = row_reading(row, pair->baseline), *b = row_reading(row, pair->other);
    const struct boot_side sides[] = {reading_boot_side(&scratch, a, row->heading.direction, -1),
                                      reading_boot_side(&scratch, b, row->heading.direction, 1)};
    double boots;
    if (estimate->design == DESIGN_BOOTS) {
        boots = boots_to_reach(sides, COUNT_OF(sides), reach_needed(estimate, limit_pct) / sqrt(ALLOWANCE),
                               pair->method);
    } else { /* the sides share their boots, and each of those brings more rounds */
        const int rounds = b->samples.count;
        boots = ceil((rounds_needed(pair, estimate, rounds, limit_pct) / rounds - 1) * sides[1].units.count);
    }
    arena_free(&scratch);
    return boots <= MAX_MORE_BOOTS ? (int)boots : 0;
}

struct boot_forecast {
    int open, in_reach; /* costs, and changes of costs between kernels */
    int boots;          /* a side, for all that are in reach */
};

static void forecast_add(struct boot_forecast *forecast, int boots)
{
    forecast->open++;
    if (boots)
        forecast->in_reach++;
    forecast->boots = int_max(forecast->boots, boots);
}

static void forecast_changes(const struct comparison *comparison, struct boot_forecast *forecast)
{
    EACH (row, comparison->rows)
        EACH (change, comparison->cost_changes) {
            const struct estimate *estimate = &row->changes[INDEX_OF(change, comparison->cost_changes)];
            if (estimate_verdict(estimate) == VERDICT_INCONCLUSIVE)
                forecast_add(forecast,
                             cost_change_boots_to_reach(comparison, row, change,
                                                        reach_needed(estimate, NAN) / sqrt(ALLOWANCE)));
        }
}

/* A cost that lacks the boots for any interval has a note of its own. */
static struct boot_forecast forecast_boots(const struct comparison *comparison, double limit_pct)
{
    struct boot_forecast forecast = {0};
    EACH (row, comparison->rows)
        EACH (pair, comparison->pairs) {
            const struct estimate *estimate = row_estimate(row, INDEX_OF(pair, comparison->pairs));
            if (row->heading.secondary || estimate->design == DESIGN_NONE ||
                estimate->design == DESIGN_RUNS || !rounds_would_help(estimate, limit_pct))
                continue;
            forecast_add(&forecast, boots_needed(row, pair, estimate, limit_pct));
        }
    if (isnan(limit_pct))
        forecast_changes(comparison, &forecast);
    return forecast;
}

static void note_more_boots(struct comparison *comparison, const struct session *session)
{
    const double limit_pct = session->gate.limit_pct;
    const struct boot_forecast for_gate =
        isnan(limit_pct) ? (struct boot_forecast){0} : forecast_boots(comparison, limit_pct);
    const struct boot_forecast forecast = for_gate.open ? for_gate : forecast_boots(comparison, NAN);
    const int out_of_reach = forecast.open - forecast.in_reach;
    comparison->more_boots = int_max(comparison->more_boots, forecast.boots);
    if (forecast.in_reach)
        comparison_inform(
            comparison, "Roughly %d more boot%s a side should settle %s: `mitibench resume %d --more %d%s`",
            forecast.boots, text_plural(forecast.boots),
            out_of_reach ? phrase_of("%d of the %d open costs", forecast.in_reach, forecast.open).text
                         : "what is open",
            session->id, forecast.boots, for_gate.open ? phrase_of(" --fail-above %g", limit_pct).text : "");
    else if (out_of_reach)
        comparison_inform(
            comparison,
            "At this noise, even %d more boots a side would not settle what is open. `mitibench "
            "resume %d --more N` still narrows the intervals; a quieter machine, or a new run "
            "with a wider --margin, would be quicker.",
            MAX_MORE_BOOTS, session->id);
}

static void note_failed_boots(struct comparison *comparison, const struct session *session)
{
    const int failed = subruns_count(session, SUBRUN_FAILED);
    if (failed)
        comparison_inform(
            comparison, "Once the cause is mended, `mitibench resume %d --more 0` tries the %s again.",
            session->id, failed == 1 ? "failed boot" : phrase_of("%d failed boots", failed).text);
}

bool session_takes_more_boots(const struct session *session)
{
    return session_kind_of(session)->boots_kernels && session->id && !session->source && !session->damage;
}

static const char *larger_plan(const struct session *session)
{
    if (session_kinds[plan_kind_on_each_machine(&session->plan)].boots_kernels)
        return "more --boots";
    return session_has_fixed_rounds(session) ? "more --rounds" : "a larger --budget";
}

/* The pool, where all sessions became one. */
static const struct session *only_pool(const struct comparison *comparison)
{
    EACH (column, comparison->columns)
        if (!comparison->pools.count || column->session != comparison->pools.items[0])
            return NULL;
    return comparison->pools.count ? comparison->pools.items[0] : NULL;
}

void comparison_note_next_step(struct comparison *comparison)
{
    const bool is_alone = comparison->sessions.count == 1;
    if (is_alone && comparison->sessions.items[0]->status == STATUS_RUNNING)
        return;
    note_findings(comparison);
    EACH (picked, comparison->sessions)
        if (session_takes_more_boots(*picked) && (*picked)->status != STATUS_RUNNING)
            note_failed_boots(comparison, *picked);
    const struct session *pool = only_pool(comparison);
    if (pool && session_takes_more_boots(pool) && session_ran_to_end(pool))
        note_more_boots(comparison, pool);
    const struct session *session = is_alone ? comparison->sessions.items[0] : NULL;
    if (!session || !session->id || !session_ran_to_end(session))
        return;
    if (session->kind == SESSION_LOCAL)
        note_more_time(comparison, session);
    else if (session_takes_more_boots(session))
        note_more_boots(comparison, session);
    else if (session_kind_of(session)->subrun && has_open_result(comparison))
        comparison_inform(comparison, "To settle what is open, run it again with %s.", larger_plan(session));
}
