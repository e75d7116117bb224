/* The JSON report. Its keys are public: add to them, and keep these. */
#include "../column_host.h"
#include "../format.h"

#include "mitibench/report.h"
#include "mitibench/subrun_state.h"

#include <math.h>

json_t *export_summary(const struct summary *summary)
{
    json_t *object = json_object(), *labels = json_array();
    for (int i = 0; i < summary->line_count; i++)
        json_array_append_new(labels, json_of_text(summary->lines[i].label));
    json_put(object, "id", summary->id ? json_integer(summary->id) : json_null());
    json_put_text(object, "name", summary->name);
    json_put_text(object, "status", session_status_name(summary->status));
    json_put_text(object, "started", text_or(summary->started, NULL));
    json_put_number(object, "seconds", summary->seconds > 0 ? summary->seconds : NAN);
    json_put(object, "configurations", labels);
    json_put_text(object, "error", text_or(summary->damage, NULL));
    return object;
}

static json_t *subrun_json(const struct subrun *subrun)
{
    json_t *object = json_object();
    json_put_text(object, "label", subrun->label);
    json_put_text(object, "host", subrun->host);
    json_put_text(object, "state", subrun_state_name(subrun->state));
    if (subrun->is_added)
        json_put(object, "added", json_true());
    json_put_text(object, "boot_id", subrun->session ? subrun->session->boot : NULL);
    json_put_number(object, "trials", subrun->session ? subrun->session->trials : 0);
    json_put_text(object, "error", subrun->cause);
    json_put_text(object, "output", subrun->output);
    return object;
}

static json_t *session_json(const struct session *session)
{
    struct summary_line lines[MAX_PLAN_CONFIGURATIONS];
    struct summary summary = {.id = session->id,
                              .status = session->status,
                              .seconds = session->seconds,
                              .name = session->name,
                              .started = session->started,
                              .damage = session->damage,
                              .lines = lines,
                              .line_count = int_min(session->configurations.count, COUNT_OF(lines))};
    for (int i = 0; i < summary.line_count; i++)
        lines[i].label = session->configurations.items[i].label;
    json_t *object = export_summary(&summary);
    json_put_text(object, "description", session->description);
    struct arena scratch = {0};
    const struct strings left_out = session_unmeasured(&scratch, session);
    json_put(object, "left_out", json_of_strings(&left_out));
    arena_free(&scratch);
    json_put(object, "plan",
             session_kind_of(session)->is_measured ? plan_to_json(&session->plan) : json_null());
    json_put(object, "notes", json_of_strings(&session->notes));
    json_put_number(object, "comparisons", session->method.comparisons);
    json_put_number(object, "margin_pct", session->method.margin_pct);
    json_t *subruns = json_array();
    EACH (subrun, session->subruns)
        json_array_append_new(subruns, subrun_json(subrun));
    json_put(object, "parts", subruns);
    return object;
}

static json_t *entry_json(const struct reading *reading, const char *label)
{
    json_t *object = json_pack("{so}", "configuration", json_of_text(label));
    json_t *rest = entry_to_json(reading->entry, reading->value, &reading->samples);
    json_object_update(object, rest);
    json_decref(rest);
    return object;
}

static json_t *estimate_json(const struct comparison *comparison, const struct pair *pair,
                             const struct estimate *estimate)
{
    static const char *const designs[] = {[DESIGN_ROUNDS] = "rounds",
                                          [DESIGN_BOOTS] = "boots",
                                          [DESIGN_RUNS] = "runs",
                                          [DESIGN_LAYOUTS] = "layouts"};
    json_t *object = json_object();
    json_put_text(object, "baseline", comparison->columns.items[pair->baseline].label);
    json_put_text(object, "configuration", comparison->columns.items[pair->other].label);
    json_put_number(object, "cost_pct", cost_percent(estimate->cost));
    json_put_number(object, "low_pct", cost_percent(estimate->low));
    json_put_number(object, "high_pct", cost_percent(estimate->high));
    json_put_text(object, "verdict", verdict_name(estimate_verdict(estimate)));
    if (estimate->stalls.state == STALLS_FOUND)
        json_put_number(object, "mean_cost_pct", cost_percent(estimate->stalls.mean));
    json_put_text(object, "text", estimate_wording(estimate).text);
    const bool is_odd = estimate == &pair->overall ? pair->is_odd : estimate->is_odd;
    json_put(object, "odd", json_boolean(is_odd));
    json_put_text(object, "design", designs[estimate->design]);
    json_put_number(object, "units", estimate->units ? (double)estimate->units : NAN);
    if (estimate->placement > 0)
        json_put_number(object, "placement_pct", cost_percent(estimate->placement));
    return object;
}

static json_t *result_json(const struct comparison *comparison, const struct row *row)
{
    json_t *object = heading_to_json(&row->heading), *entries = json_array(), *comparisons = json_array();
    int round_limit = 0;
    for (int i = 0; i < comparison->columns.count; i++)
        if (row_reading(row, i)->result) {
            json_array_append_new(entries,
                                  entry_json(row_reading(row, i), comparison->columns.items[i].label));
            round_limit = int_max(round_limit, row_reading(row, i)->result->round_limit);
        }
    EACH (pair, comparison->pairs)
        if (!comparison_why_unavailable(row, pair))
            json_array_append_new(
                comparisons,
                estimate_json(comparison, pair, row_estimate(row, INDEX_OF(pair, comparison->pairs))));
    json_put_number(object, "round_limit", round_limit ? (double)round_limit : NAN);
    json_put(object, "entries", entries);
    json_put(object, "comparisons", comparisons);
    if (comparison->cost_changes.count)
        json_put(object, "cost_changes", export_cost_changes(comparison, row));
    return object;
}

static json_t *overall_json(const struct comparison *comparison, const struct pair *pair)
{
    json_t *object = estimate_json(comparison, pair, &pair->overall), *differences = json_array();
    EACH (difference, pair->differences)
        json_array_append_new(differences,
                              json_pack("{so so so sb}", "what", json_of_text(difference->what), "from",
                                        json_of_text(difference->from), "to", json_of_text(difference->to),
                                        "mitigation", difference->is_mitigation));
    json_put_number(object, "results", pair->results);
    json_put(object, "left_out", json_of_strings(&pair->left_out));
    json_put(object, "emulated", json_boolean(pair->emulated));
    json_put(object, "differences", differences);
    return object;
}

static json_t *aggregate_json(const struct comparison *comparison, const struct aggregate *aggregate)
{
    static const char *const kinds[] = {[AGGREGATE_GEOMETRIC] = "geometric",
                                        [AGGREGATE_CATEGORY] = "category",
                                        [AGGREGATE_HARMONIC] = "harmonic"};
    json_t *values = json_object(), *costs = json_array();
    EACH (column, comparison->columns)
        json_put_number(values, column->label, aggregate->values[INDEX_OF(column, comparison->columns)]);
    for (int i = 0; aggregate->estimates && i < comparison->pairs.count; i++) {
        json_t *cost = estimate_json(comparison, &comparison->pairs.items[i], &aggregate->estimates[i]);
        json_put_number(cost, "results", aggregate->pair_results[i]);
        json_array_append_new(costs, cost);
    }
    return json_pack("{ss so si so so}", "kind", kinds[aggregate->kind], "name",
                     json_of_text(aggregate->name), "results", aggregate->results, "values", values,
                     "comparisons", costs);
}

bool export_json(const struct comparison *comparison, int width, FILE *stream, struct error *err)
{
    (void)width, (void)err;
    json_t *report = export_report(comparison);
    json_dumpf(report, stream, JSON_ENSURE_ASCII | JSON_INDENT(1));
    fputc('\n', stream);
    json_decref(report);
    return true;
}

json_t *export_report(const struct comparison *comparison)
{
    json_t *sessions = json_array(), *configurations = json_array(), *results = json_array(),
           *overall = json_array();
    EACH (session, comparison->sessions)
        json_array_append_new(sessions, session_json(*session));
    EACH (column, comparison->columns) {
        json_t *object = configuration_to_json(column->configuration);
        json_put_text(object, "label", column->label);
        json_put_text(object, "host", column_host(column));
        json_put(object, "session", column->session->id ? json_integer(column->session->id) : json_null());
        const enum today today = report_is_today(column->session, column->configuration);
        json_t *is_today = json_boolean(today == TODAY_YES); /* a constant, which needs no release */
        json_put(object, "today", today == TODAY_UNKNOWN ? json_null() : is_today);
        json_put_number(object, "price", column->price);
        json_put(object, "highlighted", json_boolean(column->highlighted));
        json_put_number(object, "wins", column->wins);
        json_put_number(object, "losses", column->losses);
        json_array_append_new(configurations, object);
    }
    json_t *means = json_array();
    EACH (aggregate, comparison->aggregates)
        json_array_append_new(means, aggregate_json(comparison, aggregate));
    EACH (row, comparison->rows)
        json_array_append_new(results, result_json(comparison, row));
    EACH (pair, comparison->pairs)
        json_array_append_new(overall, overall_json(comparison, pair));
    return json_pack("{si sO? so so so so so so so* so*}", "format", REPORT_FORMAT, "session",
                     json_array_get(sessions, 0), "sessions", sessions, "configurations", configurations,
                     "results", results, "overall", overall, "means", means, "warnings",
                     json_of_strings(&comparison->notes), "subjects", export_subjects(comparison), "kernels",
                     export_kernels(comparison));
}
