/* Splits each workload's cost in a session of `explain` into the mitigations' shares and a remainder. */
#include "mitibench/explanation.h"

#include "forecast.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool explanation_applies(const struct comparison *comparison)
{
    if (comparison->sessions.count != 1)
        return false;
    const struct session *session = comparison->sessions.items[0];
    EACH (pair, comparison->pairs)
        if (comparison->columns.items[pair->baseline].configuration != &session->configurations.items[0])
            return false;
    return session->plan.explain && session->configurations.count &&
           comparison->columns.count == session->configurations.count;
}

/* The first toggle that differs from the baseline's. */
static const struct setting *switched_in(const struct configuration *baseline,
                                         const struct configuration *other)
{
    EACH (setting, other->toggles) {
        const struct setting *base = configuration_setting(baseline, setting->name);
        if (base && toggle_find(setting->name) && !text_equal(base->requested, setting->requested))
            return setting;
    }
    return NULL;
}

/* The largest first. fmax() turns an unknown cost into the least. */
static int by_cost(const void *first, const void *second)
{
    const double a = fmax(((const struct share *)first)->estimate->cost, -INFINITY);
    const double b = fmax(((const struct share *)second)->estimate->cost, -INFINITY);
    if (a == b)
        return 0;
    return a > b ? -1 : 1;
}

static bool is_left_out_of_all_on(const struct session *session, const struct setting *setting)
{
    EACH (configuration, session->configurations) {
        const struct setting *together = configuration_setting(configuration, setting->name);
        if (together && text_equal(configuration->label, ALL_ON_LABEL))
            return !text_equal(together->requested, setting->requested);
    }
    return false;
}

static struct share share_of(struct arena *arena, const struct column *column, const struct setting *setting,
                             const struct estimate *estimate)
{
    const char *label = column->configuration->label;
    const struct toggle *toggle = toggle_find(setting->name);
    return (struct share){.name = arena_copy_bytes(arena, label, strcspn(label, "=")),
                          .toggle = toggle,
                          .mechanism = setting->mechanism,
                          .setting =
                              toggle_setting(toggle, column->session->machine.facts[FACT_ARCHITECTURE]),
                          .estimate = estimate,
                          .is_apart = is_left_out_of_all_on(column->session, setting)};
}

static void add_shares(struct arena *arena, const struct comparison *comparison, struct breakdown *breakdown)
{
    EACH (pair, comparison->pairs) {
        const struct configuration *other = comparison->columns.items[pair->other].configuration;
        const struct setting *setting =
            switched_in(comparison->columns.items[pair->baseline].configuration, other);
        const struct estimate *estimate = row_estimate(breakdown->row, INDEX_OF(pair, comparison->pairs));
        if (text_equal(other->label, ALL_ON_LABEL))
            breakdown->together = estimate;
        else if (setting)
            *VECTOR_ADD(arena, breakdown->shares) =
                share_of(arena, &comparison->columns.items[pair->other], setting, estimate);
    }
    if (!breakdown->shares.count)
        return;
    qsort(breakdown->shares.items, (size_t)breakdown->shares.count, sizeof(struct share), by_cost);
    if (estimate_verdict(breakdown->shares.items[0].estimate) == VERDICT_COSTS)
        breakdown->largest = &breakdown->shares.items[0];
}

/* Extra times add up, so percents of one baseline do. The intervals hold all at once, so their ends may be
 * combined. */
static void find_remainder(struct breakdown *breakdown)
{
    const struct estimate *together = breakdown->together;
    breakdown->remainder_pct = together ? cost_percent(together->cost) : NAN;
    breakdown->remainder_low_pct = together ? cost_percent(together->low) : NAN;
    breakdown->remainder_high_pct = together ? cost_percent(together->high) : NAN;
    EACH (share, breakdown->shares) {
        if (share->is_apart)
            continue;
        breakdown->remainder_pct -= cost_percent(share->estimate->cost);
        breakdown->remainder_low_pct -= cost_percent(share->estimate->high);
        breakdown->remainder_high_pct -= cost_percent(share->estimate->low);
    }
}

/* The baseline has the toggles of a process off, as most programs do. Over boots it has the kernel's
 * mitigations off, so there the last configuration, which has them on, shows what is in force. */
static const struct configuration *configuration_in_force(const struct session *session)
{
    const struct configuration *first = &session->configurations.items[0];
    const struct configuration *last = &session->configurations.items[session->configurations.count - 1];
    if (!session_kind_of(session)->boots_kernels || machines_mitigate_alike(first->machine, last->machine))
        return first;
    return last;
}

static bool is_switched_on(const struct configuration *configuration, const char *toggle)
{
    const struct setting *setting = configuration_setting(configuration, toggle);
    return setting && !setting->inherited && text_equal(setting->requested, "on");
}

/* The session's plan, for one of its workloads. */
static struct plan plan_of(struct arena *arena, const struct session *session, const struct workload_run *run)
{
    struct plan plan = session->plan;
    plan.workloads = (struct strings){0};
    if (run->command.count)
        return plan;
    strings_add(arena, &plan.workloads, run->workload);
    plan.command = plan.commands = plan.labels = (struct strings){0};
    const struct strings options = text_words(arena, COMMAND_OPTIONS);
    struct error impossible;
    EACH (option, options)
        plan_set(arena, &plan, plan_field_find(*option), NULL, &impossible);
    return plan;
}

static struct in_force in_force_of(struct arena *arena, const struct session *session,
                                   const struct workload_run *run, const struct calibrations *calibrations)
{
    const struct configuration *configuration = configuration_in_force(session);
    const struct plan plan = run ? plan_of(arena, session, run) : session->plan;
    struct in_force_subject subject = {.machine = configuration->machine,
                                       .has_our_filter = is_switched_on(configuration, "seccomp"),
                                       .flushes_l1d = is_switched_on(configuration, "l1d-flush"),
                                       .has_core_cookie = is_switched_on(configuration, "core-sched"),
                                       .plan = &plan};
    if (run)
        subject.activity =
            configuration == session->configurations.items ? run->activity : run->all_on_activity;
    return in_force_make(arena, &subject, calibrations);
}

static const struct workload_run *run_of(const struct session *session, const struct row *row)
{
    EACH (run, session->workload_runs)
        if (text_equal(run->workload, heading_run(&row->heading)))
            return run;
    return NULL;
}

struct explanation explanation_make(struct arena *arena, const struct comparison *comparison,
                                    const struct history *history)
{
    const struct session *session = comparison->sessions.items[0];
    struct explanation explanation = {.in_force_in = configuration_in_force(session)};
    const bool is_emulated = comparison->rows.count && comparison->rows.items[0].heading.is_emulated;
    const struct calibrations calibrations =
        calibrations_load(arena, history, explanation.in_force_in->machine, is_emulated);
    EACH (row, comparison->rows) {
        if (row->heading.secondary)
            continue;
        const struct workload_run *run = run_of(session, row);
        struct breakdown *breakdown = VECTOR_ADD(arena, explanation.breakdowns);
        breakdown->row = row;
        breakdown->activity = run ? run->activity : NULL;
        add_shares(arena, comparison, breakdown);
        find_remainder(breakdown);
        forecasts_add(arena, &calibrations, &session->configurations.items[0], breakdown);
        breakdown->in_force = in_force_of(arena, session, run, &calibrations);
    }
    return explanation;
}
