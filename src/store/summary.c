/* A session in the few words of the history list. */
#include "mitibench/comparison.h"
#include "mitibench/history.h"
#include "mitibench/subrun_state.h"

#include <math.h>
#include <string.h>

enum { MAX_SUMMARY_LINES = MAX_PLAN_CONFIGURATIONS };

static const char *copy_or_empty(struct arena *arena, const char *text)
{
    return arena_copy(arena, text_or(text, ""));
}

/* What the kernel reported, never what was requested. */
static const char *reported(struct arena *arena, const struct configuration *configuration, enum fact fact)
{
    const struct setting *setting = configuration_setting(configuration, fact_infos[fact].label);
    const char *state = setting ? setting->read_back : configuration->machine->facts[fact];
    if (state && setting && setting_is_mode(setting)) /* what the kernel made of pti=auto */
        state = configuration->machine->facts[fact];
    return arena_copy(arena, text_or(state, "?"));
}

/* Of one result, that result's own: a mean has an interval only from rounds or layouts. */
static const struct estimate *estimate_of_pair(const struct comparison *comparison, int index)
{
    const struct pair *pair = &comparison->pairs.items[index];
    EACH (row, comparison->rows)
        if (pair->results == 1 && !row->heading.secondary &&
            row_estimate(row, index)->cost == pair->overall.cost)
            return row_estimate(row, index);
    return &pair->overall;
}

static const char *column_outcome(struct arena *arena, const struct comparison *comparison, int column)
{
    const int index = comparison_pair_of(comparison, column);
    if (index < 0)
        return comparison_is_baseline(comparison, column) ? "baseline" : "";
    const struct pair *pair = &comparison->pairs.items[index];
    const struct estimate *estimate = estimate_of_pair(comparison, index);
    const enum verdict verdict = estimate_verdict(estimate);
    const struct phrase cost = estimate_cost_text(estimate);
    const bool is_mean = pair->results > 1;
    if (!pair->results)
        return comparison_has_costs(comparison, pair) && pair->left_out.count ? "unfinished" : "not compared";
    if (pair->emulated)
        return is_mean ? "emulated" : arena_printf(arena, "emulated %s", cost.text);
    if (pair->overall.stalls.state == STALLS_FOUND)
        return arena_printf(arena, "%s, %s", cost.text, estimate_mean_text(&pair->overall).text);
    if (verdict == VERDICT_NO_DIFFERENCE)
        return "no difference";
    if (verdict != VERDICT_COSTS && verdict != VERDICT_SAVES) {
        const char *doubt = verdict == VERDICT_NO_INTERVAL ? "no interval" : "unclear";
        return is_mean ? doubt : arena_printf(arena, "%s, %s", cost.text, doubt);
    }
    if (!is_mean)
        return arena_printf(arena, "%s %s", verdict_name(verdict), cost.text + 1);
    return arena_printf(arena, pair->loops == pair->results ? "%s %s, %d loops" : "%s %s over %d",
                        verdict_name(verdict), cost.text + 1, pair->results);
}

static const char *session_outcome(struct arena *arena, const struct session *session)
{
    int done = 0;
    EACH (workload_run, session->workload_runs)
        if (workload_run->state == WORKLOAD_RUN_DONE)
            done++;
    if (session->status == STATUS_DAMAGED)
        return "damaged";
    if (session->status == STATUS_NEWER)
        return "needs an upgrade";
    if (session->status == STATUS_IMPORTED)
        return arena_printf(arena, "imported, %d result%s", session->results.count,
                            text_plural(session->results.count));
    if (session->kind == SESSION_TOP)
        return arena_printf(arena, "watched %d for %s", session->subjects.count,
                            number_duration(session->seconds).text);
    if (session->status == STATUS_INCOMPLETE)
        return arena_printf(arena, "%d of %d %ss failed", subruns_count(session, SUBRUN_FAILED),
                            session->subruns.count, session_kind_of(session)->subrun);
    if (session->status == STATUS_COMPLETE)
        return arena_printf(arena, "%d of %d done%s", done, session->workload_runs.count,
                            session_has_failure(session) ? ", failures" : "");
    return arena_printf(arena, "%s, %d of %d", session_status_name(session->status), done,
                        session->workload_runs.count);
}

struct summary summary_of(struct arena *arena, const struct session *session)
{
    struct comparison *comparison = comparison_of(session);
    const struct machine *machine =
        comparison->columns.count ? comparison->columns.items[0].configuration->machine : &session->machine;
    struct summary summary = {
        .id = session->id,
        .status = session->status,
        .seconds = session->seconds,
        .name = copy_or_empty(arena, session->name),
        .started = copy_or_empty(arena, session->started),
        .added = copy_or_empty(arena, session->added),
        .cpu = copy_or_empty(arena, machine->facts[FACT_CPU]),
        .kernel = copy_or_empty(arena, machine->facts[FACT_KERNEL]),
        .boot_id = copy_or_empty(arena, machine->facts[FACT_BOOT_ID]),
        .outcome = session_outcome(arena, session),
        .damage = copy_or_empty(arena, session->damage),
        .source = copy_or_empty(arena, session->source),
        .workloads = session_workload_names(arena, session),
        .line_count = int_min(comparison->columns.count, MAX_SUMMARY_LINES),
    };
    summary.lines = ARENA_ARRAY(arena, struct summary_line, summary.line_count);
    for (int i = 0; i < summary.line_count; i++) {
        const struct column *column = &comparison->columns.items[i];
        summary.lines[i] = (struct summary_line){
            arena_copy(arena, column->label), reported(arena, column->configuration, FACT_PTI),
            reported(arena, column->configuration, FACT_SSBD), column_outcome(arena, comparison, i)};
    }
    comparison_free(comparison);
    return summary;
}

int summary_compare_age(const struct summary *a, const struct summary *b)
{
    const int by_time = strcmp(a->added, b->added);
    return by_time ? by_time : a->id - b->id;
}

bool summary_matches(const struct summary *summary, struct regex *filter)
{
    const char *const texts[] = {summary->name, summary->kernel, summary->cpu, summary->started,
                                 summary->outcome};
    for (int i = 0; i < COUNT_OF(texts); i++)
        if (regex_matches(filter, texts[i]))
            return true;
    for (int i = 0; i < summary->line_count; i++)
        if (regex_matches(filter, summary->lines[i].label))
            return true;
    return false;
}
