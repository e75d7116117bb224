/* Forecasts what switching a toggle on adds to a workload's time, whether or not it is in force today. */
#include "forecast.h"

#include <math.h>

/* Only where a toggle charges by the event. SSBD slows the instructions themselves, so it has no model. */
static const struct model {
    const char *toggle;
    enum charge charge;
    enum activity_kind event;
} models[] = {
    {"indirect-branch", CHARGE_PROCESS_SWITCHES, ACTIVITY_PROCESS_SWITCHES},
    {"pti", CHARGE_ENTRIES, ACTIVITY_CALLS},
};

static double extra_pct(double seconds, const struct activity *activity, bool was_on)
{
    static const double MOST_SHARE = 0.9;
    /* Several busy CPUs share the extra work. */
    const double share = seconds / fmax(activity->seconds, activity->cpu_seconds);
    /* A time that was counted with the toggle on already includes its cost. */
    return 100 * (was_on ? fmin(share, MOST_SHARE) / (1 - fmin(share, MOST_SHARE)) : share);
}

static struct forecast forecast_of(struct arena *arena, const struct model *model,
                                   const struct calibrations *calibrations, const struct breakdown *breakdown,
                                   const struct configuration *counted_in)
{
    const struct calibration *calibration = calibrations_find(calibrations, model->toggle);
    const enum calibration_loop light = charge_light_loop(model->charge);
    const struct priced_time time =
        calibrations_price(arena, calibrations, model->toggle, model->charge, breakdown->activity);
    struct forecast forecast = {.toggle = toggle_find(model->toggle),
                                .event = model->event,
                                .light_ns = calibration ? calibration->prices[light].cost : NAN,
                                .heavy_ns = calibration ? calibration->prices[light + 1].cost : NAN,
                                .session = calibration ? calibration->session : 0,
                                .low_pct = NAN,
                                .high_pct = NAN,
                                .why_unavailable = time.why_unavailable};
    EACH (share, breakdown->shares)
        if (share->toggle == forecast.toggle)
            forecast.measured = share->estimate;
    if (forecast.why_unavailable)
        return forecast;
    const struct setting *setting = configuration_setting(counted_in, model->toggle);
    const bool was_on = setting ? text_equal(setting->requested, "on")
                                : toggle_state(forecast.toggle, counted_in->machine) == SWITCH_ON;
    forecast.low_pct = extra_pct(time.low_seconds, breakdown->activity, was_on);
    forecast.high_pct = extra_pct(time.high_seconds, breakdown->activity, was_on);
    return forecast;
}

void forecasts_add(struct arena *arena, const struct calibrations *calibrations,
                   const struct configuration *counted_in, struct breakdown *breakdown)
{
    for (const struct model *model = models; model < models + COUNT_OF(models); model++)
        *VECTOR_ADD(arena, breakdown->forecasts) =
            forecast_of(arena, model, calibrations, breakdown, counted_in);
}
