/* Forecasts a cost without switching: events a second, times what one event costs on this machine. */
#include "forecast.h"

#include <math.h>

enum { MOST_SESSIONS_SEARCHED = 1000, MOST_SESSIONS_USED = 24 };

/* Only where a toggle charges by the event. SSBD slows the instructions themselves, so it has no model. */
static const struct {
    const char *toggle;
    enum activity_kind event;
    const char *loops[CALIBRATION_LOOPS];
} models[] = {
    {"indirect-branch", ACTIVITY_PROCESS_SWITCHES, {"ctx-switch", "ctx-switch-heavy"}},
    {"pti", ACTIVITY_CALLS, {"syscall", "syscall-heavy"}},
};

static bool can_calibrate(const struct session *session, const struct machine *machine)
{
    static const enum fact same[] = {FACT_HOSTNAME, FACT_CPU, FACT_MICROCODE, FACT_KERNEL};
    for (int i = 0; i < COUNT_OF(same); i++)
        if (!text_equal(session->machine.facts[same[i]], machine->facts[same[i]]))
            return false;
    EACH (workload_run, session->workload_runs)
        for (int i = 0; !session_kind_of(session)->is_remote && i < COUNT_OF(models); i++)
            if (text_equal(workload_run->workload, models[i].loops[LOOP_LIGHT]) ||
                text_equal(workload_run->workload, models[i].loops[LOOP_HEAVY]))
                return true;
    return false;
}

/* 1 when the pair switches just this toggle on, -1 when off, and otherwise 0. */
static int direction_of(const struct pair *pair, const struct toggle *toggle)
{
    int direction = 0;
    EACH (difference, pair->differences) {
        if (toggle_find(difference->what) == toggle &&
            (text_equal(difference->to, "on") || text_equal(difference->to, "off")))
            direction = text_equal(difference->to, "on") ? 1 : -1;
        else if (!text_equal(difference->what, toggle->vulnerability))
            return 0;
    }
    return direction;
}

/* Takes only confirmed costs, and keeps what a newer session gave. */
static void learn_from(const struct comparison *comparison, struct calibration *calibration)
{
    EACH (pair, comparison->pairs) {
        const int direction = direction_of(pair, calibration->toggle);
        EACH (row, comparison->rows) {
            const struct estimate *estimate = &row->estimates[INDEX_OF(pair, comparison->pairs)];
            const enum calibration_loop loop =
                text_equal(row->heading.workload, calibration->loops[LOOP_HEAVY]) ? LOOP_HEAVY : LOOP_LIGHT;
            if (!direction || !text_equal(row->heading.workload, calibration->loops[loop]) ||
                !isnan(calibration->nanoseconds[loop]) || row->heading.is_emulated ||
                estimate_verdict(estimate) != (direction > 0 ? VERDICT_COSTS : VERDICT_SAVES))
                continue;
            calibration->nanoseconds[loop] =
                row->readings[pair->baseline].shown * fabs(expm1(estimate->cost));
            calibration->session =
                int_max(calibration->session, comparison->columns.items[pair->other].session->id);
        }
    }
}

static void learn(const struct pick *picks, int count, const struct explanation *explanation)
{
    struct error too_large;
    struct comparison *comparison =
        count ? comparison_build(picks, count, &(struct comparison_options){0}, &too_large) : NULL;
    for (int i = 0; comparison && i < explanation->calibrations.count; i++)
        learn_from(comparison, &explanation->calibrations.items[i]);
    comparison_free(comparison);
}

void forecast_calibrate(struct arena *arena, const struct history *history, const struct machine *machine,
                        struct explanation *explanation)
{
    struct session *sessions[MOST_SESSIONS_USED];
    struct pick by_hand[MOST_SESSIONS_USED]; /* sessions of one configuration, compared across boots */
    struct session_ids ids = {0};
    struct error unreadable; /* then there is no forecast */
    int used = 0, by_hand_count = 0;
    for (int i = 0; i < COUNT_OF(models); i++)
        *VECTOR_ADD(arena, explanation->calibrations) =
            (struct calibration){toggle_find(models[i].toggle),
                                 models[i].event,
                                 {models[i].loops[LOOP_LIGHT], models[i].loops[LOOP_HEAVY]},
                                 {NAN, NAN},
                                 0};
    history_ids(arena, history, &ids, &unreadable);
    for (int i = 0; i < int_min(ids.count, MOST_SESSIONS_SEARCHED) && used < MOST_SESSIONS_USED; i++) {
        struct session *start = history_peek(history, ids.items[i]);
        struct session *session =
            start && can_calibrate(start, machine) ? history_load(history, ids.items[i], &unreadable) : NULL;
        session_free(start);
        if (!session)
            continue;
        sessions[used++] = session;
        if (session->configurations.count == 1)
            by_hand[by_hand_count++] = (struct pick){session, WHOLE_SESSION};
        else
            learn(&(struct pick){session, WHOLE_SESSION}, 1, explanation);
    }
    learn(by_hand, by_hand_count, explanation);
    for (int i = 0; i < used; i++)
        session_free(sessions[i]);
}

static const char *why_unavailable(struct arena *arena, const struct calibration *calibration,
                                   const struct breakdown *breakdown)
{
    if (breakdown->row->heading.is_emulated)
        return "emulated rates say nothing of real hardware";
    if (!breakdown->activity || isnan(breakdown->activity->counts[calibration->event]))
        return arena_printf(arena, "its %s could not be counted%s", activity_kinds[calibration->event].label,
                            breakdown->activity ? "; root can count them" : "");
    for (enum calibration_loop loop = 0; loop < CALIBRATION_LOOPS; loop++)
        if (isnan(calibration->nanoseconds[loop]))
            return arena_printf(
                arena,
                "the history has no confirmed cost for %s; run `mitibench run calibration --vary %s%s`",
                calibration->loops[loop], calibration->toggle->name,
                toggle_kind_of(calibration->toggle)->needs_boot ? " --via reboot" : "");
    return NULL;
}

/* The kernel issues its barrier at a switch when either of the two processes asked for it. */
static double charged_events(const struct calibration *calibration, const struct activity *activity)
{
    const double events = activity->counts[calibration->event];
    const bool charges_all = calibration->toggle->kind != TOGGLE_PROCESS || isnan(activity->toggled_share);
    return charges_all ? events : events * activity->toggled_share;
}

struct forecast forecast_make(struct arena *arena, const struct calibration *calibration,
                              const struct breakdown *breakdown, const struct configuration *counted_in)
{
    static const double MOST_SHARE = 0.9;
    struct forecast forecast = {calibration, NAN, NAN, why_unavailable(arena, calibration, breakdown), NULL};
    EACH (share, breakdown->shares)
        if (share->toggle == calibration->toggle)
            forecast.measured = share->estimate;
    if (forecast.why_unavailable)
        return forecast;
    const struct activity *activity = breakdown->activity;
    const struct setting *setting = configuration_setting(counted_in, calibration->toggle->name);
    const bool was_on = setting ? text_equal(setting->requested, "on")
                                : toggle_state(calibration->toggle, counted_in->machine) == SWITCH_ON;
    double ends[CALIBRATION_LOOPS];
    for (int i = 0; i < CALIBRATION_LOOPS; i++) {
        /* Several busy CPUs share the extra work. */
        const double share = charged_events(calibration, activity) * calibration->nanoseconds[i] / 1e9 /
                             fmax(activity->seconds, activity->cpu_seconds);
        /* A time that was counted with the toggle on already includes its cost. */
        ends[i] = 100 * (was_on ? fmin(share, MOST_SHARE) / (1 - fmin(share, MOST_SHARE)) : share);
    }
    forecast.low_pct = fmin(ends[LOOP_LIGHT], ends[LOOP_HEAVY]);
    forecast.high_pct = fmax(ends[LOOP_LIGHT], ends[LOOP_HEAVY]);
    return forecast;
}
