/* Our own JSON report. Its costs are computed again from the samples, never believed. */
#include "../baselines.h"
#include "../format.h"

#include <math.h>

static bool recognises(const struct source *source)
{
    return json_object_get(source->json, "format") &&
           json_is_array(json_object_get(source->json, "configurations")) &&
           json_is_array(json_object_get(source->json, "results"));
}

static bool read_result(struct session *session, const json_t *object, const json_t *columns,
                        bool keeps_rounds, struct error *err)
{
    struct result *result = session_add_result(session, heading_from_json(&session->arena, object));
    result->round_limit = int_max(json_index(object, "round_limit", MAX_ROUNDS + 1), 0);
    size_t index;
    const json_t *item;
    json_array_foreach (json_object_get(object, "entries"), index, item) {
        const char *label = text_or(json_text(item, "configuration"), "");
        const int configuration = json_index(columns, label, session->configurations.count);
        if (configuration < 0)
            return error_fail(err, "an entry names the configuration '%s', which is not listed", label);
        struct entry *entry = session_add_entry(session, result, configuration);
        if (!entry_from_json(&session->arena, item, entry, err))
            return false;
        for (int i = 0; !keeps_rounds && i < entry->samples.count; i++)
            entry->samples.items[i].round = 0;
    }
    return result_check_entries(result, err) && import_check_limits(session, err);
}

static int column_named(const struct session *session, const json_t *columns, const char *label)
{
    return label ? json_index(columns, label, session->configurations.count) : -1;
}

/* A pair is dropped when one of its configurations was edited out. */
static void read_pairs(struct session *session, const json_t *overall, const json_t *columns)
{
    int *baselines = baselines_new(&session->arena, session->configurations.count);
    size_t index;
    const json_t *pair;
    json_array_foreach (overall, index, pair) {
        const int baseline = column_named(session, columns, json_text(pair, "baseline"));
        const int other = column_named(session, columns, json_text(pair, "configuration"));
        if (baseline >= 0 && other >= 0)
            baselines[other] = baseline;
    }
    baselines_pair(session, baselines);
}

static bool read_body(const json_t *report, struct session *session, json_t *columns, struct error *err)
{
    /* Round 3 of one session was not run beside round 3 of another. */
    const bool keeps_rounds = json_array_size(json_object_get(report, "sessions")) <= 1;
    size_t index;
    const json_t *item;
    json_array_foreach (json_object_get(report, "configurations"), index, item) {
        if (!configuration_from_json(session, item, err))
            return error_prefix(err, "configuration %zu", index + 1);
        if (json_object_get(item, "host"))
            session->labels_name_machines = false;
        json_put_number(columns, json_text(item, "label"), (double)index);
    }
    read_pairs(session, json_object_get(report, "overall"), columns);
    json_array_foreach (json_object_get(report, "results"), index, item)
        if (!read_result(session, item, columns, keeps_rounds, err))
            return error_prefix(err, "result %zu", index + 1);
    return true;
}

static bool has_failed_part(const json_t *about)
{
    size_t index;
    const json_t *part;
    json_array_foreach (json_object_get(about, "parts"), index, part)
        if (text_equal(json_text(part, "state"), "failed"))
            return true;
    return false;
}

/* So that the gate does not take the export of an unfinished session for a whole one. */
static void read_left_out(struct session *session, const json_t *sessions)
{
    size_t index;
    const json_t *about;
    json_array_foreach (sessions, index, about) {
        const struct strings names = json_copy_strings(&session->arena, json_object_get(about, "left_out"));
        EACH (name, names)
            strings_add(&session->arena, &session->left_out, *name);
        if (!names.count &&
            text_has_word("running interrupted damaged newer", text_or(json_text(about, "status"), "?")))
            strings_add(&session->arena, &session->left_out, "the end");
        if (has_failed_part(about))
            strings_add(&session->arena, &session->left_out, FAILED_PART_NAME);
    }
}

/* Release 0.1.0, whose configurations have no key "today", set every arm of a session against the first. */
static bool predates_twins(const json_t *report)
{
    return json_array_size(json_object_get(report, "sessions")) == 1 &&
           json_is_object(json_object_get(json_object_get(report, "session"), "plan")) &&
           !json_object_get(json_array_get(json_object_get(report, "configurations"), 0), "today");
}

static bool read_report(const struct source *source, struct session *session, struct error *err)
{
    const json_t *about = json_object_get(source->json, "session");
    if (!json_check_format(json_object_get(source->json, "format"), REPORT_FORMAT, err))
        return error_prefix(err, "key \"format\"");
    session->name = json_copy_text(&session->arena, about, "name");
    session->description = json_copy_text(&session->arena, about, "description");
    session->started = json_copy_text(&session->arena, about, "started");
    session->method.comparisons = int_max(json_index(about, "comparisons", MAX_READINGS), 1);
    if (json_number(about, "margin_pct") > 0)
        session->method.margin_pct = json_number(about, "margin_pct");
    session->notes = json_copy_strings(&session->arena, json_object_get(about, "notes"));
    read_left_out(session, json_object_get(source->json, "sessions"));
    json_t *columns = json_object();
    const bool read = read_body(source->json, session, columns, err);
    json_decref(columns);
    if (read && predates_twins(source->json))
        session_pair_arms(session);
    return read;
}

const struct reader own_json_reader = {"mitibench JSON", recognises, read_report};
