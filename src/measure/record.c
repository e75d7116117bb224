/* Puts a trial's outcome in the journal. */
#include "schedule.h"

static bool record_read_back(struct measurement *measurement, int arm, struct error *err)
{
    struct runner *runner = measurement->runner;
    EACH (setting, runner->session->configurations.items[arm].toggles) {
        if (setting->read_back)
            continue;
        const char *found = switches_verify(setting, &measurement->executor.latest, err);
        if (!found)
            return false;
        runner_emit(runner, event_state(arm, setting->name, found));
    }
    return true;
}

void measurement_record(struct measurement *measurement, const struct trial *trial, enum outcome outcome,
                        struct error *err)
{
    struct runner *runner = measurement->runner;
    const int index = measurement->index;
    if (outcome == OUTCOME_DONE && record_read_back(measurement, trial->configuration, err) &&
        figures_record(measurement, trial, err))
        runner_emit_line(runner,
                         event_trial(index, trial, runner->session->workload_runs.items[index].result_count));
    else
        runner_emit(runner, event_failure(index, trial->configuration, err->message,
                                          executor_last_output(&measurement->executor)));
}
