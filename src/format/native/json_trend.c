/* A trend as JSON. */
#include "mitibench/export.h"
#include "mitibench/trend.h"

static json_t *changes_to_json(const struct differences *changes)
{
    json_t *array = json_array();
    EACH (change, *changes)
        json_array_append_new(array, json_pack("{so so so sb}", "what", json_of_text(change->what), "from",
                                               json_of_text(change->from), "to", json_of_text(change->to),
                                               "mitigation", change->is_mitigation));
    return array;
}

static json_t *line_to_json(const struct trend_line *line)
{
    json_t *object = json_object();
    json_put_text(object, "workload", line->workload);
    json_put_text(object, "toggle", line->toggle);
    json_put(object, "emulated", json_boolean(line->is_emulated));
    json_put_text(object, "stand_in", line->stand_in);
    return object;
}

static json_t *point_to_json(const struct trend_line *line, int line_index, const struct trend_point *point)
{
    struct arena scratch = {0};
    const struct strings changed = trend_point_changed(&scratch, point);
    json_t *object = line_to_json(line);
    json_put_number(object, "line", line_index);
    json_put_number(object, "session", point->session);
    json_put_text(object, "started", point->started);
    json_put_text(object, "state", trend_state_name(point->state));
    json_put_number(object, "cost_pct", cost_percent(point->estimate.cost));
    json_put_number(object, "low_pct", cost_percent(point->estimate.low));
    json_put_number(object, "high_pct", cost_percent(point->estimate.high));
    json_put_text(object, "verdict", verdict_name(estimate_verdict(&point->estimate)));
    if (point->estimate.stalls.state == STALLS_FOUND)
        json_put_number(object, "mean_cost_pct", cost_percent(point->estimate.stalls.mean));
    json_put(object, "changed", json_of_strings(&changed));
    json_put(object, "changes", changes_to_json(&point->changes));
    arena_free(&scratch);
    return object;
}

json_t *export_trend(const struct trend *trend)
{
    json_t *lines = json_array(), *points = json_array();
    EACH (line, trend->lines) {
        json_t *object = line_to_json(line);
        json_put(object, "conditions", named_to_json(&line->conditions));
        json_array_append_new(lines, object);
        EACH (point, line->points)
            json_array_append_new(points, point_to_json(line, INDEX_OF(line, trend->lines), point));
    }
    return json_pack("{si so so so}", "format", 1, "lines", lines, "points", points, "warnings",
                     json_of_strings(&trend->notes));
}
