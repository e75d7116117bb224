/* The gate passes only on evidence: whatever is unfinished, missing or unclear keeps it from passing. */
#include "mitibench/gate.h"

#include "steps.h"

#include <math.h>
#include <stdlib.h>

struct judgement {
    struct arena *arena; /* the caller's, which holds the findings */
    double limit_pct;
    struct strings above;    /* costs that are confirmed above the limit */
    struct strings failures; /* sessions in which a workload failed */
    struct strings doubts;   /* whatever else keeps the gate from passing */
    int costs;               /* how many were judged */
};

static void add_finding(struct judgement *judgement, struct strings *list, const char *format, ...)
    PRINTF_LIKE(3, 4);

static void add_finding(struct judgement *judgement, struct strings *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    strings_add(judgement->arena, list, arena_vprintf(judgement->arena, format, arguments));
    va_end(arguments);
}

static bool has_unfinished_entry(const struct result *result)
{
    EACH (entry, result->entries)
        if (entry->unfinished)
            return true;
    return false;
}

static void judge_session(struct judgement *judgement, const struct session *session)
{
    struct strings *doubts = &judgement->doubts;
    if (session_has_failure(session))
        add_finding(judgement, &judgement->failures, "--fail-above cannot pass: a workload of '%s' failed",
                    session->name);
    if (session->status == STATUS_RUNNING)
        add_finding(judgement, doubts, "session %d is still running; ask again when it has ended",
                    session->id);
    else if (session->status == STATUS_INTERRUPTED)
        add_finding(judgement, doubts, "session %d was interrupted; `mitibench resume %d` finishes it",
                    session->id, session->id);
    EACH (workload_run, session->workload_runs)
        if (workload_run->state == WORKLOAD_RUN_SKIPPED)
            add_finding(judgement, doubts, "%s was skipped; `mitibench resume %d --more %s` finishes it",
                        workload_run->workload, session->id,
                        session_kind_of(session)->boots_kernels ? "4" : "1m");
    EACH (result, session->results)
        if (!result->heading.secondary && has_unfinished_entry(result))
            add_finding(judgement, doubts,
                        "%s was not finished in '%s'; finish it, and export the session again",
                        text_or(result->heading.workload, result->heading.title), session->name);
    EACH (name, session->left_out)
        add_finding(
            judgement, doubts,
            "%s was left out of '%s'; set it up and run again, or name only the workloads that can run",
            *name, session->name);
}

/* An imported mean is all that there will ever be, and a figure that never varies leaves nothing to bound. */
static bool can_have_interval(const struct comparison *comparison, const struct row *row,
                              const struct pair *pair, const struct estimate *estimate)
{
    if (estimate->never_varies)
        return false;
    const int sides[] = {pair->baseline, pair->other};
    for (int i = 0; i < COUNT_OF(sides); i++) {
        const struct samples *samples = &row_reading(row, sides[i])->samples;
        const bool ran_in_rounds = samples->count && samples->items[0].round;
        if (comparison->columns.items[sides[i]].session->status == STATUS_IMPORTED && samples->count < 2 &&
            !ran_in_rounds)
            return false;
    }
    return true;
}

static const char *remedy_for(struct arena *arena, const struct comparison *comparison,
                              const struct estimate *estimate, double limit_pct, bool interval_is_possible)
{
    if (!interval_is_possible)
        return "such figures confirm nothing; measure both sides in one run, with a figure fine enough to "
               "vary";
    if (estimate->placement > 0)
        return "code placement could put it on either side; measure both builds in one run, with --layouts "
               "above 1";
    if (estimate->needs_more_layouts)
        return "more layouts would settle it: run again with a larger --layouts";
    const struct session *session = comparison->sessions.items[0];
    const bool is_of_rounds = estimate->design == DESIGN_ROUNDS || estimate->design == DESIGN_LAYOUTS;
    if (is_of_rounds && comparison->sessions.count == 1 && session->kind == SESSION_LOCAL && session->id)
        return arena_printf(
            arena,
            "%smore rounds would settle it: a larger --budget, or `mitibench resume %d --more %s "
            "--fail-above %g`",
            cost_percent(estimate->high) < limit_pct ? "rare stalls could put it above the limit, and " : "",
            session->id, text_or(comparison_more_text(comparison).text, "1m"), limit_pct);
    if (comparison->sessions.count == 1 && session_takes_more_boots(session))
        return arena_printf(
            arena, "more boots a side would settle it: `mitibench resume %d --more %s --fail-above %g`",
            session->id, text_or(comparison_more_text(comparison).text, "4"), limit_pct);
    if (is_of_rounds)
        return "more rounds would settle it: run again with a larger --budget and without --rounds, or on a "
               "quieter machine";
    if (estimate->design == DESIGN_BOOTS)
        return "more boots a side would settle it";
    return "the sides did not run together; measure both in one run with --vary, or each in at least two "
           "boots";
}

/* Such a figure gets no verdict, however long it is measured. */
static bool is_beyond_judging(const struct comparison *comparison, const struct row *row,
                              const struct pair *pair, const struct estimate *estimate)
{
    const struct reading *a = row_reading(row, pair->baseline), *b = row_reading(row, pair->other);
    if (!a->result || !b->result || !row->heading.direction || a->value <= 0 || b->value <= 0)
        return true;
    return !estimate->never_varies && !can_have_interval(comparison, row, pair, estimate);
}

static double missing_share(const struct entry *entry)
{
    return (double)entry->missing / int_max(entry->missing + entry->samples.count, 1);
}

/* The trials that one side lost may have been its slowest. */
static void judge_losses(struct judgement *judgement, const struct row *row, const struct pair *pair,
                         const char *name, const char *label)
{
    static const double MOST_UNEVEN_SHARE = 0.1;
    const struct entry *a = row_reading(row, pair->baseline)->entry,
                       *b = row_reading(row, pair->other)->entry;
    if (abs(a->missing - b->missing) > 1 && fabs(missing_share(a) - missing_share(b)) > MOST_UNEVEN_SHARE)
        add_finding(judgement, &judgement->doubts,
                    "%s, %s: the figure is missing from %d trials, against %d of the baseline, which may "
                    "hide a cost; "
                    "make every trial give it",
                    name, label, b->missing, a->missing);
}

static void judge_cost(struct judgement *judgement, const struct comparison *comparison,
                       const struct row *row, int pair_index)
{
    const struct pair *pair = &comparison->pairs.items[pair_index];
    const struct estimate *estimate = row_estimate(row, pair_index);
    const char *name = row_short_name(judgement->arena, row);
    const char *label = comparison->columns.items[pair->other].label;
    if (!row_reading(row, pair->baseline)->result && !row_reading(row, pair->other)->result)
        return; /* another machine's row */
    const bool is_further = row->heading.secondary;
    if (is_further && is_beyond_judging(comparison, row, pair, estimate))
        return;
    if (isnan(estimate->cost)) {
        add_finding(judgement, &judgement->doubts,
                    "%s, %s has no cost (%s); measure both sides, or leave it out with --exclude", name,
                    label, text_or(comparison_why_unavailable(row, pair), "no round in common"));
        return;
    }
    judgement->costs++;
    judge_losses(judgement, row, pair, name, label);
    const enum limit_side side = is_further ? estimate_further_against_limit(estimate, judgement->limit_pct)
                                            : estimate_against_limit(estimate, judgement->limit_pct);
    const bool interval_is_possible = can_have_interval(comparison, row, pair, estimate);
    const bool stalls_are_above = estimate->stalls.of_other != STALLS_UNCHECKED &&
                                  cost_percent(estimate->stalls.mean) >= judgement->limit_pct;
    if (side == LIMIT_UNDER ||
        (!interval_is_possible && cost_percent(estimate->cost) < judgement->limit_pct && !stalls_are_above))
        return;
    if (side == LIMIT_ABOVE)
        add_finding(judgement, &judgement->above, "above %g%%: %s, %s: %s", judgement->limit_pct, name, label,
                    estimate_wording(estimate).text);
    else
        add_finding(
            judgement, &judgement->doubts, "%s, %s: %s; %s", name, label, estimate_wording(estimate).text,
            remedy_for(judgement->arena, comparison, estimate, judgement->limit_pct, interval_is_possible));
}

static void judge_comparison(struct judgement *judgement, const struct comparison *comparison)
{
    EACH (session, comparison->sessions)
        judge_session(judgement, *session);
    EACH (row, comparison->rows)
        if (row->heading.shape == SHAPE_SCALAR)
            for (int pair = 0; pair < comparison->pairs.count; pair++)
                judge_cost(judgement, comparison, row, pair);
    for (int column = 0; column < comparison->columns.count && comparison->pairs.count; column++)
        if (comparison_pair_of(comparison, column) < 0 && !comparison_is_baseline(comparison, column))
            add_finding(judgement, &judgement->doubts,
                        "%s is compared with nothing; leave it out with --hide",
                        comparison->columns.items[column].label);
    if (!judgement->costs)
        add_finding(
            judgement, &judgement->doubts,
            "there is nothing to judge, because no result has a cost; a cost needs two configurations");
}

static struct gate_report conclude(const struct judgement *judgement)
{
    if (judgement->above.count)
        return (struct gate_report){GATE_EXCEEDED, judgement->above};
    if (judgement->failures.count)
        return (struct gate_report){GATE_FAILED, judgement->failures};
    struct gate_report report = {.outcome = judgement->doubts.count ? GATE_CANNOT_TELL : GATE_PASSED};
    EACH (doubt, judgement->doubts)
        strings_add(judgement->arena, &report.findings,
                    arena_printf(judgement->arena, "cannot tell whether every cost is under %g%%: %s",
                                 judgement->limit_pct, *doubt));
    return report;
}

bool gate_judge(struct arena *arena, const struct pick *picks, int count, struct comparison_options options,
                double limit_pct, struct gate_report *report, struct error *err)
{
    options.hide_noisy = options.hide_unchanged = options.notable = options.remove_outliers = false;
    options.across = true; /* a script that gates on two sessions asks whether the later one got slower */
    struct comparison *comparison = comparison_build(picks, count, &options, err);
    if (!comparison)
        return false;
    struct judgement judgement = {.arena = arena, .limit_pct = limit_pct};
    judge_comparison(&judgement, comparison);
    comparison_free(comparison);
    *report = conclude(&judgement);
    return true;
}
