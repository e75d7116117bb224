/* Reads PTS's composite.xml. */
#include "../baselines.h"
#include "pts.h"
#include "xml_records.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { MOST_NOTES = 200 }; /* the rest become one */

struct xml_import {
    struct pts_import pts;
    int bad_json, repeated_systems; /* counted for the notes */
    json_t *own_systems;            /* label to what our own export adds */
};

static bool recognises(const struct source *source)
{
    const char *start = source->text + strspn(source->text, " \t\r\n");
    return *start == '<' && strcasestr(start, "<PhoronixTestSuite");
}

static json_t *parse_details(struct xml_import *import, const char *text)
{
    struct error ignored; /* a note counts them */
    json_t *details = text && import_check_json(text, &ignored) ? json_loads(text, 0, NULL) : NULL;
    if (text && !details)
        import->bad_json++;
    return details;
}

static void take_about(struct session *session, struct xml_record *record)
{
    struct arena *arena = &session->arena;
    session->name = arena_copy(arena, record->fields[XML_FIELD_TITLE]);
    session->description = arena_copy(arena, record->fields[XML_FIELD_DESCRIPTION]);
    char *rest = record->fields[XML_FIELD_NOTES];
    while (!text_empty(rest) && session->notes.count < MOST_NOTES) {
        const char *note = text_trim(text_next_line(&rest));
        if (*note)
            strings_add(arena, &session->notes, arena_copy(arena, note));
    }
    if (!text_empty(rest) && session->notes.count == MOST_NOTES)
        strings_add(arena, &session->notes, arena_copy(arena, rest));
}

static bool describe_system(struct xml_import *import, const struct xml_record *record, const char *label,
                            const json_t *details, struct error *err)
{
    struct session *session = import->pts.builder.session;
    struct configuration *configuration = pts_configuration(&import->pts, label, err);
    if (!configuration)
        return false;
    if (configuration->machine != &session->machine) {
        import->repeated_systems++;
        return true;
    }
    struct machine *machine = import_add_machine(&import->pts.builder, configuration);
    pts_add_components(&session->arena, machine, "Hardware", record->fields[XML_FIELD_HARDWARE]);
    pts_add_components(&session->arena, machine, "Software", record->fields[XML_FIELD_SOFTWARE]);
    pts_add_details(&session->arena, machine, details);
    configuration->date = arena_copy(&session->arena, record->fields[XML_FIELD_DATE]);
    double price;
    if (decimal_parse(text_or(record->fields[XML_FIELD_PRICE], ""), import->pts.decimal, &price) ==
            DECIMAL_READ &&
        price > 0)
        configuration->price = price;
    json_t *own = json_object_get(details, PTS_OWN_KEY); /* JSON in a string; an object up to release 0.1.0 */
    json_object_set_new(import->own_systems, configuration->label,
                        json_is_string(own) ? parse_details(import, json_string_value(own))
                                            : json_incref(own));
    return true;
}

/* The oldest files describe one system for several labels. */
static bool share_system(struct xml_import *import, const struct xml_record *record, char *labels,
                         struct error *err)
{
    struct configuration first = {0};
    while (labels) {
        const char *label = text_trim(strsep(&labels, ","));
        if (!*label)
            continue;
        if (!first.machine && !describe_system(import, record, label, NULL, err))
            return false;
        struct configuration *configuration = pts_configuration(&import->pts, label, err);
        if (!configuration)
            return false;
        if (!first.machine)
            first = *configuration;
        configuration->machine = first.machine;
        configuration->date = first.date;
    }
    return true;
}

static bool take_system(struct xml_import *import, struct xml_record *record, struct error *err)
{
    json_t *details = parse_details(import, record->fields[XML_FIELD_JSON]);
    const char *label = record->fields[XML_FIELD_IDENTIFIER];
    const bool read = label ? describe_system(import, record, label, details, err)
                            : share_system(import, record, record->fields[XML_FIELD_LABELS], err);
    json_decref(details);
    return read || error_prefix(err, "line %lu", record->line);
}

/* Our fuller figure no longer applies once the `Value` was changed, by hand or by PTS. */
static bool was_edited(const struct entry *entry, double exact)
{
    return !entry->error && isfinite(entry->stated) && entry->stated != pts_rounded(exact);
}

static void restore_entry(struct pts_import *pts, struct entry *entry, const json_t *own)
{
    struct arena *arena = &pts->builder.session->arena;
    if (json_object_get(own, "value") && !was_edited(entry, json_number(own, "value"))) {
        entry->stated = json_number(own, "value");
        entry->text = json_copy_text(arena, own, "text");
        entry->error = NULL;
    }
    EACH (sample, entry->samples) {
        const json_t *trial =
            json_array_get(json_object_get(own, "trials"), (size_t)INDEX_OF(sample, entry->samples));
        sample->round = int_max(json_index(trial, "round", INT_MAX), 0);
        sample->boot = json_copy_text(arena, trial, "boot_id");
    }
    struct result *result = &pts->builder.session->results.items[pts->result];
    if (json_object_get(own, "secondary")) {
        result->heading.secondary = json_flag(own, "secondary");
        result->heading.workload = text_or(json_copy_text(arena, own, "workload"), result->heading.workload);
        result->heading.clock = json_copy_text(arena, own, "clock");
        import_round_limit(result, entry, int_max(json_index(own, "round_limit", MAX_ROUNDS + 1), 0));
    }
}

/* Most entries hold only run times and compiler options, and parsing those would double the time of an
 * import. A quoted key cannot occur inside a JSON string, so a search for one is safe. */
static void take_entry_details(struct xml_import *import, struct entry *entry, const char *text)
{
    if (!entry->error && !strstr(text, "\"" PTS_OWN_KEY "\""))
        return;
    json_t *details = parse_details(import, text);
    const json_t *own = json_object_get(details, PTS_OWN_KEY);
    const bool failed = entry->error || json_object_get(own, "value");
    if (own)
        restore_entry(&import->pts, entry, own);
    if (failed)
        entry->error =
            text_or(json_copy_text(&import->pts.builder.session->arena, details, "error"), entry->error);
    json_decref(details);
}

static void take_run_times(struct pts_import *pts, const struct entry *entry, char *text)
{
    static const char key[] = "\"test-run-times\"";
    char *times = strstr(text, key);
    if (!times)
        return;
    times += strlen(key);
    times += strspn(times, ": \"");
    times[strcspn(times, "\",}")] = '\0';
    pts_add_run_times(pts, entry, times);
}

static bool take_result(struct xml_import *import, struct xml_record *record, struct error *err)
{
    struct pts_import *pts = &import->pts;
    const struct heading heading = {
        .workload = record->fields[XML_FIELD_IDENTIFIER],
        .title = text_or(record->fields[XML_FIELD_TITLE], record->fields[XML_FIELD_IDENTIFIER]),
        .description = record->fields[XML_FIELD_DESCRIPTION],
        .unit = record->fields[XML_FIELD_SCALE],
        .version = record->fields[XML_FIELD_VERSION],
        .arguments = record->fields[XML_FIELD_ARGUMENTS],
        .direction = pts_direction(record->fields[XML_FIELD_PROPORTION]),
        .shape = pts_shape(record->fields[XML_FIELD_FORMAT]),
    };
    if (!pts_open_result(pts, heading, err))
        return error_prefix(err, "line %lu", record->line);
    EACH (item, record->entries) {
        struct entry *entry = pts_add_entry(pts, item->fields[XML_FIELD_IDENTIFIER], err);
        if (!entry || !pts_set_value(pts, entry, item->fields[XML_FIELD_VALUE], err))
            return error_prefix(err, "line %lu", item->line);
        pts_add_samples(pts, entry, item->fields[XML_FIELD_SAMPLES]);
        if (!item->fields[XML_FIELD_JSON])
            continue;
        take_entry_details(import, entry, item->fields[XML_FIELD_JSON]);
        take_run_times(pts, entry, item->fields[XML_FIELD_JSON]);
    }
    return true;
}

static bool take_record(void *context, struct xml_record *record, struct error *err)
{
    struct xml_import *import = context;
    if (record->kind == XML_KIND_ABOUT)
        take_about(import->pts.builder.session, record);
    if (record->kind == XML_KIND_SYSTEM)
        return take_system(import, record, err);
    return record->kind != XML_KIND_RESULT || take_result(import, record, err);
}

static void index_exported_label(const struct session *session, const json_t *own_systems, int index,
                                 json_t *indexes)
{
    const char *label =
        json_text(json_object_get(own_systems, session->configurations.items[index].label), "label");
    if (label)
        json_put_number(indexes, label, index);
}

/* A baseline is named by its identifier at the time of the export, which PTS may have changed since. Where
 * exports were merged, the nearest system before with that name is the one from the same export. */
static void restore_pairs(struct session *session, const json_t *own_systems)
{
    const int count = session->configurations.count;
    int *baselines = baselines_new(&session->arena, count);
    json_t *indexes = json_object();
    for (int i = count - 1; i >= 0; i--)
        index_exported_label(session, own_systems, i, indexes);
    for (int i = 0; i < count; i++) {
        index_exported_label(session, own_systems, i, indexes);
        const char *name =
            json_text(json_object_get(own_systems, session->configurations.items[i].label), "baseline");
        if (name && json_object_get(indexes, name))
            baselines[i] = json_index(indexes, name, count);
    }
    json_decref(indexes);
    baselines_pair(session, baselines);
}

/* Our own record of a configuration is fuller than PTS's, but the label and price may have been edited there.
 */
static void restore_configurations(struct session *session, const json_t *own_systems)
{
    EACH (configuration, session->configurations) {
        const json_t *own = json_object_get(own_systems, configuration->label);
        struct session holder = {.arena = session->arena};
        struct error ignored;
        if (json_is_object(json_object_get(own, "machine")) &&
            configuration_from_json(&holder, own, &ignored)) {
            holder.configurations.items->label = configuration->label;
            holder.configurations.items->price = configuration->price;
            *configuration = *holder.configurations.items;
            session->method.comparisons = int_max(json_index(own, "comparisons", MAX_READINGS), 1);
            if (json_number(own, "margin_pct") > 0)
                session->method.margin_pct = json_number(own, "margin_pct");
        }
        session->arena = holder.arena;
    }
}

/* PTS may have merged our systems with others, whose labels are all that names their machines. */
static bool states_every_host(const struct session *session, const json_t *own_systems)
{
    EACH (configuration, session->configurations)
        if (!json_object_get(json_object_get(own_systems, configuration->label), "host"))
            return false;
    return true;
}

static bool read_composite(const struct source *source, struct session *session, struct error *err)
{
    struct xml_import import = {.pts = pts_begin(source, session), .own_systems = json_object()};
    const bool read = xml_records_read(source, take_record, &import, err);
    restore_configurations(session, import.own_systems);
    restore_pairs(session, import.own_systems);
    session->labels_name_machines = !states_every_host(session, import.own_systems);
    json_decref(import.own_systems);
    if (import.bad_json)
        session_note(session, "JSON elements passed over because they are broken: %d.", import.bad_json);
    if (import.repeated_systems)
        session_note(session, "Descriptions passed over because their system was described before: %d.",
                     import.repeated_systems);
    return pts_finish(&import.pts, read, err);
}

const struct reader pts_xml_reader = {"PTS XML", recognises, read_composite};
