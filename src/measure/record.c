/* Puts a trial's outcome in the journal. */
#include "schedule.h"

#include <string.h>

/* What the code of this workload showed, after what that of earlier ones did. NULL when that is no news. */
static const char *new_mechanism(struct measurement *measurement, const struct setting *setting)
{
    const struct named_texts *findings = measurement->executor.latest.findings;
    const char *finding = findings ? named_get(findings, setting->name) : NULL;
    if (!finding || strstr(text_or(setting->mechanism, ""), finding))
        return NULL;
    if (!setting->read_back)
        return finding;
    return arena_printf(&measurement->runner->arena, "%s. In %s, %s", setting->mechanism,
                        measurement->executor.workload->name, finding);
}

static bool record_read_back(struct measurement *measurement, int arm, struct error *err)
{
    struct runner *runner = measurement->runner;
    EACH (setting, runner->session->configurations.items[arm].toggles) {
        const char *mechanism = new_mechanism(measurement, setting);
        if (setting->read_back && !mechanism)
            continue;
        const char *found = switches_verify(setting, &measurement->executor.latest, err);
        if (!found)
            return false;
        runner_emit(runner, event_state(arm, setting->name, found, mechanism));
    }
    return true;
}

/* Where builds do not differ and the session compares nothing else, the whole of it is refused. */
static void record_failure(struct measurement *measurement, int arm, const struct error *err)
{
    struct runner *runner = measurement->runner;
    const struct arm_builds *builds = &measurement->executor.builds;
    const bool is_only_comparison =
        runner->session->workload_runs.count == 1 && runner->session->pairs.count == 1;
    runner_emit(runner, event_failure(measurement->index, arm, err->message,
                                      executor_last_output(&measurement->executor)));
    if (err->kind == ERROR_REFUSED && builds->arms && builds->arms[arm].build && is_only_comparison)
        runner_refuse(runner, err->message);
}

void measurement_record(struct measurement *measurement, const struct trial *trial, enum outcome outcome,
                        struct error *err)
{
    struct runner *runner = measurement->runner;
    const int index = measurement->index;
    measurement->latest_usage[trial->configuration] = trial->usage;
    if (outcome == OUTCOME_DONE && record_read_back(measurement, trial->configuration, err) &&
        figures_record(measurement, trial, err))
        runner_emit_line(runner,
                         event_trial(index, trial, runner->session->workload_runs.items[index].result_count));
    else
        record_failure(measurement, trial->configuration, err);
}
