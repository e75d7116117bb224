/* The `explanations` of the JSON report. Its keys are public: add to them, and keep these. */
#include "../format.h"

#include "mitibench/explanation.h"

#include <math.h>

static json_t *range_json(double cost, double low, double high)
{
    return json_pack("{so so so}", "cost_pct", json_of_number(cost), "low_pct", json_of_number(low),
                     "high_pct", json_of_number(high));
}

static json_t *cost_json(const struct estimate *estimate)
{
    if (!estimate)
        return json_null();
    json_t *object =
        range_json(cost_percent(estimate->cost), cost_percent(estimate->low), cost_percent(estimate->high));
    json_put_text(object, "verdict", verdict_name(estimate_verdict(estimate)));
    if (estimate->stalls.state == STALLS_FOUND)
        json_put_number(object, "mean_cost_pct", cost_percent(estimate->stalls.mean));
    return object;
}

static json_t *share_json(const struct share *share)
{
    json_t *object = cost_json(share->estimate);
    json_put_text(object, "toggle", share->name);
    json_put(object, "in_together", json_boolean(!share->is_apart));
    json_put_text(object, "mechanism", share->mechanism);
    json_put_text(object, "protects", share->toggle->protects);
    json_put_text(object, "setting", share->setting);
    return object;
}

static json_t *forecast_json(const struct forecast *forecast)
{
    json_t *object = json_pack("{ss sb ss}", "toggle", forecast->toggle->name, "estimate", true, "event",
                               activity_kinds[forecast->event].key);
    json_put_number(object, "low_pct", forecast->low_pct);
    json_put_number(object, "high_pct", forecast->high_pct);
    json_put_number(object, "light_ns", forecast->light_ns);
    json_put_number(object, "heavy_ns", forecast->heavy_ns);
    json_put_number(object, "session", forecast->session ? (double)forecast->session : NAN);
    json_put_text(object, "reason", forecast->why_unavailable);
    json_put(object, "measured", cost_json(forecast->measured));
    return object;
}

static json_t *activity_json(const struct activity *activity)
{
    json_t *object = activity ? activity_to_json(activity) : json_null();
    for (enum activity_kind kind = 0; activity && kind < ACTIVITY_KINDS; kind++)
        json_put_number(object, phrase_of("%s_per_second", activity_kinds[kind].key).text,
                        activity->counts[kind] / activity->seconds);
    return object;
}

json_t *export_explanation(const struct explanation *explanation)
{
    json_t *list = json_array();
    EACH (breakdown, explanation->breakdowns) {
        json_t *object = json_object(), *shares = json_array(), *forecasts = json_array();
        EACH (share, breakdown->shares)
            json_array_append_new(shares, share_json(share));
        EACH (forecast, breakdown->forecasts)
            json_array_append_new(forecasts, forecast_json(forecast));
        json_put_text(object, "workload", heading_run(&breakdown->row->heading));
        json_put(object, "emulated", json_boolean(breakdown->row->heading.is_emulated));
        json_put_text(object, "largest", breakdown->largest ? breakdown->largest->name : NULL);
        json_put(object, "parts", shares);
        json_put(object, "together", cost_json(breakdown->together));
        json_put(object, "remainder",
                 breakdown->together ? range_json(breakdown->remainder_pct, breakdown->remainder_low_pct,
                                                  breakdown->remainder_high_pct)
                                     : json_null());
        json_put(object, "activity", activity_json(breakdown->activity));
        json_put(object, "forecasts", forecasts);
        json_put(object, "in_force", export_in_force(&breakdown->in_force));
        json_array_append_new(list, object);
    }
    return list;
}
