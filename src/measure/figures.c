/* Follows each figure through a workload's trials: its unit, and the trials that lack it. */
#include "schedule.h"

#include <math.h>
#include <string.h>

/* Trials in a row without a figure, after which it fails in that arm. */
enum { MISSES_AT_FIRST = 3, MISSES_LATER = 10 };

static int figure_count(const struct measurement *measurement)
{
    return measurement->scheduler.run->result_count;
}

static const struct result *result_of(const struct measurement *measurement, int figure)
{
    return &measurement->runner->session->results.items[measurement->scheduler.run->first_result + figure];
}

void figures_recall_units(struct measurement *measurement)
{
    for (int i = 0; i < figure_count(measurement); i++)
        extractor_recall_unit(&measurement->executor.extractor, i, result_of(measurement, i));
}

static bool has_new_unit(const struct measurement *measurement, int figure)
{
    return measurement->executor.extractor.units[figure].is_known &&
           !result_of(measurement, figure)->first_unit;
}

static json_t *unit_to_json(struct arena *arena, const struct extractor *extractor, int figure)
{
    const struct figure_unit *unit = &extractor->units[figure];
    const bool is_captured = extractor_captures_unit(extractor, figure);
    json_t *object = json_object();
    json_put_text(object, "printed", text_valid(arena, unit->first, strlen(unit->first)));
    json_put(object, "captured", json_boolean(is_captured));
    if (is_captured)
        json_put_text(object, "unit", text_valid(arena, unit->common, strlen(unit->common)));
    const enum direction direction = direction_of_unit(is_captured ? unit->common : unit->first);
    const bool is_further = figure > 0;
    json_put_text(object, "direction",
                  direction_name(!direction && is_further ? DIRECTION_LOWER : direction));
    return object;
}

static void record_units(struct measurement *measurement)
{
    struct runner *runner = measurement->runner;
    bool has_news = false;
    for (int i = 0; i < figure_count(measurement); i++)
        has_news = has_news || has_new_unit(measurement, i);
    if (!has_news)
        return;
    json_t *figures = json_array();
    for (int i = 0; i < figure_count(measurement); i++)
        json_array_append_new(figures, has_new_unit(measurement, i)
                                           ? unit_to_json(&runner->arena, &measurement->executor.extractor, i)
                                           : json_null());
    runner_emit(runner, event_units(measurement->index, figures));
}

/* Returns false when the figure fails in this arm. */
static bool record_figure(struct measurement *measurement, const struct trial *trial, int figure,
                          struct error *err)
{
    const int arm = trial->configuration;
    const struct entry *entry = &result_of(measurement, figure)->entries.items[arm];
    const struct figure_match *match = &measurement->executor.extractor.matches[figure];
    struct figure_streak *streak = &measurement->streaks[arm][figure];
    if (entry->error || !isnan(trial->values[figure])) {
        *streak = (struct figure_streak){.was_given = true};
        return true;
    }
    const char *cause = match->cause ? match->cause->message : "it could not be read";
    const bool was_given = streak->was_given || entry->samples.count;
    streak->misses++;
    if (match->is_mistake || (!was_given && streak->misses >= MISSES_AT_FIRST))
        return error_fail(err, "%s", cause);
    if (streak->misses >= MISSES_LATER)
        return error_fail(err, "in %d trials in a row, %s", streak->misses, cause);
    if (trial->round && !entry->why_missing)
        runner_emit(measurement->runner, event_missing(measurement->index, arm, figure, cause));
    return true;
}

static void fail_figure(struct measurement *measurement, int arm, int figure, const char *cause)
{
    /* The latest output may be another arm's. */
    const bool has_output = measurement->runner->progress.configuration == arm;
    const char *output = has_output ? executor_last_output(&measurement->executor) : NULL;
    runner_emit(measurement->runner,
                figure ? event_figure_failure(measurement->index, arm, figure, cause, output)
                       : event_failure(measurement->index, arm, cause, output));
}

bool figures_record(struct measurement *measurement, const struct trial *trial, struct error *err)
{
    record_units(measurement);
    if (!record_figure(measurement, trial, 0, err))
        return false;
    for (int i = 1; i < figure_count(measurement); i++) {
        struct error cause;
        if (!record_figure(measurement, trial, i, &cause))
            fail_figure(measurement, trial->configuration, i, cause.message);
    }
    return true;
}

void figures_conclude(struct measurement *measurement)
{
    struct runner *runner = measurement->runner;
    for (int i = 0; i < figure_count(measurement); i++) {
        EACH (entry, result_of(measurement, i)->entries)
            if (!entry->error && !entry->samples.count && entry->why_missing)
                fail_figure(measurement, entry->configuration, i, entry->why_missing);
        if (measurement->executor.extractor.units[i].has_unclear_step)
            runner_emit(runner, event_note(arena_printf(
                                    &runner->arena,
                                    "%s printed sizes with different prefixes, which were read as powers of "
                                    "1,000. If it means powers of "
                                    "1,024, as wrk does, give the figure a unit such as MiB and run again.",
                                    measurement->scheduler.run->workload)));
    }
}
