/* The read-back shows what the kernel believes; a hypervisor or an emulator may still ignore the request.
 * So before a toggle looks free, a loop that is known to react to it has to react. */
#include "mitibench/runner.h"

#include "mitibench/note_phrases.h"

#include <math.h>

enum { CANARY_TRIAL_MS = 1, LEAST_PAIRS = 3, MOST_PAIRS = 25 };
static const double REACTION = 1.05;

static bool pair_switches(const struct session *session, struct arm_pair pair, const char *toggle)
{
    const struct setting *base = configuration_setting(&session->configurations.items[pair.baseline], toggle);
    const struct setting *other = configuration_setting(&session->configurations.items[pair.other], toggle);
    return base && other && base->read_back && other->read_back &&
           !text_equal(base->read_back, other->read_back);
}

static bool needs_canary(const struct session *session, const char *toggle)
{
    bool varied = false;
    EACH (pair, session->pairs) {
        if (!pair_switches(session, *pair, toggle))
            continue;
        varied = true;
        EACH (workload_run, session->workload_runs) {
            const struct estimate estimate = workload_run_estimate(session, workload_run, *pair);
            if (estimate.low > estimate.margin)
                return false;
        }
    }
    return varied;
}

/* Compares the fastest trial of each side, which load cannot move. Returns true only for a canary that ran
 * and stayed flat. */
static bool stays_flat(struct runner *runner, struct executor *executor)
{
    struct error err;
    double fastest[2] = {INFINITY, INFINITY};
    if (executor_open(executor, &err) != OUTCOME_DONE)
        return false;
    for (int pair = 1; pair <= MOST_PAIRS; pair++) {
        for (int side = 0; side < 2; side++) {
            struct trial trial = {.configuration = side, .round = pair};
            if (!runner_between_trials(runner, 0) || executor_trial(executor, &trial, &err) != OUTCOME_DONE ||
                isnan(trial.values[0]))
                return false;
            fastest[side] = fmin(fastest[side], trial.values[0]);
        }
        if (pair >= LEAST_PAIRS && fastest[1] > fastest[0] * REACTION)
            return false;
    }
    return true;
}

static void check_toggle(struct runner *runner, const char *name, const char *canary)
{
    struct setting sides[] = {{.name = name, .requested = "off"}, {.name = name, .requested = "on"}};
    struct configuration pair[] = {{.toggles = {&sides[0], 1, 1}}, {.toggles = {&sides[1], 1, 1}}};
    struct executor executor = {.supervisor = &runner->supervisor,
                                .plan = &runner->session->plan,
                                .workload = registry_find(&runner->registry, canary),
                                .configurations = &(struct configurations){pair, 2, 2},
                                .iterations = NAN,
                                .trial_ms = CANARY_TRIAL_MS};
    if (executor.workload && stays_flat(runner, &executor))
        runner_emit(runner, event_note(arena_printf(
                                &runner->arena,
                                "%s" NO_EFFECT_PHRASE ", not even on %s, which is known to "
                                "react. A hypervisor may ignore or force it; do not read this as free.",
                                name, canary)));
    executor_close(&executor);
}

void canary_check(struct runner *runner)
{
    struct strings names = {0};
    EACH (configuration, runner->session->configurations)
        EACH (setting, configuration->toggles)
            strings_add_once(&runner->arena, &names, setting->name);
    runner->skipping = false;
    EACH (name, names) {
        const struct toggle *toggle = toggle_find(*name);
        if (!runner->stopping && toggle && toggle->canary && needs_canary(runner->session, *name))
            check_toggle(runner, *name, toggle->canary);
    }
}
