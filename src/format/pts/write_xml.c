/* Writes PTS's composite.xml. What PTS has no place for goes under PTS_OWN_KEY in its JSON elements. */
#include "../baselines.h"
#include "../column_host.h"
#include "pts.h"

#include "mitibench/clock.h"
#include "mitibench/regex.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RECORD_INDENT = 4, ENTRY_INDENT = 8 };

struct xml_export {
    FILE *stream;
    const struct comparison *comparison;
    struct arena scratch; /* emptied after each record */
};

static const char *entity_of(char sign)
{
    if (sign == '&')
        return "&amp;";
    return sign == '<' ? "&lt;" : "&gt;";
}

/* text_safe() also removes every character that XML 1.0 cannot hold. */
static void put_text(struct xml_export *out, const char *text)
{
    for (text = text_safe(&out->scratch, text_or(text, "")); *text;) {
        const size_t plain = strcspn(text, "<>&");
        fwrite(text, 1, plain, out->stream);
        text += plain;
        if (!*text)
            break;
        fputs(entity_of(*text), out->stream);
        text++;
    }
}

static void put_element(struct xml_export *out, int indent, const char *name, const char *text)
{
    fprintf(out->stream, "%*s<%s>", indent, "", name);
    put_text(out, text);
    fprintf(out->stream, "</%s>\n", name);
}

/* Takes over the object. Returns NULL for an empty one. */
static const char *dumped(struct arena *arena, json_t *object)
{
    char *text = json_object_size(object) ? json_dumps(object, JSON_COMPACT | JSON_ENSURE_ASCII) : NULL;
    const char *copy = arena_copy(arena, text);
    free(text);
    json_decref(object);
    return copy;
}

/* Takes over the object, and writes nothing for an empty one. */
static void put_json(struct xml_export *out, int indent, json_t *object)
{
    const char *text = dumped(&out->scratch, object);
    if (text)
        put_element(out, indent, "JSON", text);
}

static void put_known(json_t *object, const char *key, const char *text)
{
    if (text)
        json_put_text(object, key, text);
}

/* PTS has no zones: "2026-01-02T03:04:05Z" becomes "2026-01-02 03:04:05". Its schema allows no other form, so
 * any other date gives NULL. */
static const char *time_stamp(struct arena *arena, const char *date)
{
    static struct regex *moment;
    if (!date ||
        !regex_matches(regex_fixed(&moment, "\\A(\\d{4}-\\d\\d-\\d\\d)[T ](\\d\\d:\\d\\d:\\d\\d)"), date))
        return NULL;
    return arena_printf(arena, "%s %s", regex_group(arena, moment, 1), regex_group(arena, moment, 2));
}

static void put_about(struct xml_export *out, const struct pts_preamble *preamble)
{
    fputs("  <Generated>\n", out->stream);
    put_element(out, RECORD_INDENT, "Title", preamble->title);
    put_element(out, RECORD_INDENT, "LastModified", time_stamp(&out->scratch, clock_stamp().text));
    put_element(out, RECORD_INDENT, "TestClient", "mitibench");
    put_element(out, RECORD_INDENT, "Description", preamble->description);
    fputs("    <Notes>", out->stream);
    EACH (note, preamble->notes) {
        fputs(note == preamble->notes.items ? "" : "\n", out->stream);
        put_text(out, *note);
    }
    fputs("</Notes>\n  </Generated>\n", out->stream);
}

/* `baseline` is the identifier of the system that it is compared with, or NULL. */
static void put_system(struct xml_export *out, const struct column *column, const struct pts_system *system,
                       const char *baseline)
{
    const struct configuration *configuration = column->configuration;
    const struct session *session = column->session;
    const char *date =
        text_or(configuration->date, session->status == STATUS_IMPORTED ? NULL : session->started);
    const char *stamp = time_stamp(&out->scratch, date), *note = "";
    if (!stamp) {
        stamp = time_stamp(&out->scratch, clock_stamp().text);
        note = arena_printf(&out->scratch, "Date of the run: %s. The time stamp is the export's.",
                            text_or(date, "unknown"));
    }
    fputs("  <System>\n", out->stream);
    put_element(out, RECORD_INDENT, "Identifier", system->identifier);
    put_element(out, RECORD_INDENT, "Hardware", system->hardware);
    put_element(out, RECORD_INDENT, "Software", system->software);
    put_element(out, RECORD_INDENT, "User", "");
    put_element(out, RECORD_INDENT, "TimeStamp", stamp);
    put_element(out, RECORD_INDENT, "TestClientVersion", "");
    put_element(out, RECORD_INDENT, "Notes", note);
    if (!isnan(column->price))
        put_element(out, RECORD_INDENT, "CostValueForComparison", number_exact(column->price).text);
    json_t *details = json_object(), *own = configuration_to_json(configuration);
    put_known(details, "security", pts_security(&out->scratch, configuration->machine));
    put_known(details, "cpu-microcode", configuration->machine->facts[FACT_MICROCODE]);
    put_known(details, "cpu-scaling-governor", configuration->machine->facts[FACT_GOVERNOR]);
    json_put_text(own, "label", system->identifier);
    put_known(own, "baseline", baseline);
    json_put_text(own, "host", column_host(column));
    json_put_number(own, "comparisons", session->method.comparisons);
    json_put_number(own, "margin_pct", session->method.margin_pct);
    /* PTS prints each member of a system's JSON as a string. */
    json_put_text(details, PTS_OWN_KEY, dumped(&out->scratch, own));
    put_json(out, RECORD_INDENT, details);
    fputs("  </System>\n", out->stream);
}

/* Another tool's own spelling stays, unless it has a double's worth of digits. */
static const char *short_spelling(const struct reading *reading)
{
    enum { LONGEST = 12 };
    const char *spelling = pts_spelling(reading);
    return spelling && strlen(spelling) <= LONGEST ? spelling : NULL;
}

/* Returns whether the element says all there is to say of the value. A failed entry's stays empty, so that
 * PTS never compares it. */
static bool put_value(struct xml_export *out, enum shape shape, const struct reading *reading)
{
    const struct entry *entry = reading->entry;
    const bool has_number = isfinite(reading->value);
    fputs("        <Value>", out->stream);
    if (shape == SHAPE_SERIES) {
        EACH (item, entry->series)
            fprintf(out->stream, "%s%s", item == entry->series.items ? "" : ",", number_exact(*item).text);
    } else if (!entry->error && shape == SHAPE_TEXT) {
        put_text(out, entry->text);
    } else if (!entry->error && has_number) {
        fputs(text_or(short_spelling(reading), number_exact(pts_rounded(reading->value)).text), out->stream);
    }
    fputs("</Value>\n", out->stream);
    if (entry->error)
        return false;
    if (shape == SHAPE_SCALAR)
        return has_number && reading->value != 0 &&
               (short_spelling(reading) || pts_rounded(reading->value) == reading->value);
    return !has_number && (shape == SHAPE_SERIES ? entry->series.count > 0 : !text_empty(entry->text));
}

/* Round 3 of one session was not run beside round 3 of another. */
static void add_trials(json_t *own, const struct samples *samples, bool keeps_rounds)
{
    if (!samples->count || (!samples->items->round && !samples->items->boot))
        return;
    json_t *trials = json_array();
    EACH (sample, *samples) {
        json_t *trial = json_object();
        if (keeps_rounds && sample->round)
            json_put_number(trial, "round", sample->round);
        put_known(trial, "boot_id", sample->boot);
        json_array_append_new(trials, trial);
    }
    json_put(own, "trials", trials);
}

static void add_heading(json_t *own, const struct heading *heading, const char *identifier, int round_limit)
{
    const bool is_renamed = heading->workload && !text_equal(heading->workload, identifier);
    if (!heading->secondary && !heading->clock && !round_limit && !is_renamed)
        return;
    json_put(own, "secondary", json_boolean(heading->secondary));
    put_known(own, "workload", heading->workload);
    put_known(own, "clock", heading->clock);
    if (round_limit)
        json_put_number(own, "round_limit", round_limit);
}

static void put_entry(struct xml_export *out, const struct row *row, const struct reading *reading,
                      const char *result, const char *system)
{
    json_t *details = json_object(), *own = json_object();
    fputs("      <Entry>\n", out->stream);
    put_element(out, ENTRY_INDENT, "Identifier", system);
    if (!put_value(out, row->heading.shape, reading)) {
        put_known(details, "error", reading->entry->error);
        json_put_number(own, "value", reading->value);
        put_known(own, "text", reading->reshaped ? NULL : reading->entry->text);
    }
    fputs("        <RawString>", out->stream);
    EACH (sample, reading->samples)
        fprintf(out->stream, "%s%s", sample == reading->samples.items ? "" : ":",
                number_exact(sample->value).text);
    fputs("</RawString>\n", out->stream);
    add_trials(own, &reading->samples, out->comparison->sessions.count == 1);
    add_heading(own, &row->heading, result, reading_round_limit(reading));
    if (json_object_size(own))
        json_object_set(details, PTS_OWN_KEY, own);
    json_decref(own);
    put_json(out, ENTRY_INDENT, details);
    fputs("      </Entry>\n", out->stream);
}

/* PTS tells results apart by their identifiers and never by their titles, so it needs the title where the
 * workload's name does not imply it. */
static bool needs_title(const struct heading *heading)
{
    return !heading->workload || text_equal(heading->workload, "command") ||
           text_starts(heading->title, EMULATED_MARK) || text_starts(heading->title, STAND_IN_MARK);
}

/* An empty identifier keeps a result out of PTS's statistics, as a secondary one is out of ours. PTS compares
 * identifiers up to their last dot, which it takes for the last part of a test profile's version. */
static const char *identifier_of(struct arena *arena, const struct heading *heading)
{
    static struct regex *versioned;
    if (heading->secondary)
        return "";
    const char *name = heading->workload;
    if (needs_title(heading))
        name = arena_printf(arena, "%s%s", name ? arena_printf(arena, "%s/", name) : PTS_UNNAMED,
                            heading->title);
    else if (regex_matches(regex_fixed(&versioned, "-\\d+\\.\\d+\\.\\d+\\z"), name))
        return name;
    return strchr(name, '.') ? arena_printf(arena, "%s-1.0.0", name) : name;
}

static void put_result(struct xml_export *out, const struct row *row, const struct pts_system *systems)
{
    static const char *const proportions[] = {
        [DIRECTION_UNKNOWN] = "", [DIRECTION_LOWER] = "LIB", [DIRECTION_HIGHER] = "HIB"};
    static const char *const formats[] = {
        [SHAPE_SCALAR] = "BAR_GRAPH", [SHAPE_SERIES] = "LINE_GRAPH", [SHAPE_TEXT] = "PASS_FAIL"};
    const struct heading *heading = &row->heading;
    const char *identifier = identifier_of(&out->scratch, heading);
    fputs("  <Result>\n", out->stream);
    put_element(out, RECORD_INDENT, "Identifier", identifier);
    put_element(out, RECORD_INDENT, "Title", heading->title);
    put_element(out, RECORD_INDENT, "AppVersion", heading->version);
    put_element(out, RECORD_INDENT, "Arguments", heading->arguments);
    put_element(out, RECORD_INDENT, "Description", heading->description);
    put_element(out, RECORD_INDENT, "Scale", heading->unit);
    put_element(out, RECORD_INDENT, "Proportion", proportions[heading->direction]);
    put_element(out, RECORD_INDENT, "DisplayFormat", formats[heading->shape]);
    fputs("    <Data>\n", out->stream);
    for (int i = 0; i < out->comparison->columns.count; i++)
        if (row_reading(row, i)->result)
            put_entry(out, row, row_reading(row, i), identifier, systems[i].identifier);
    fputs("    </Data>\n  </Result>\n", out->stream);
}

bool export_pts_xml(const struct comparison *comparison, int width, FILE *stream, struct error *err)
{
    (void)width, (void)err;
    struct arena arena = {0};
    struct xml_export out = {.stream = stream, .comparison = comparison};
    const struct pts_preamble preamble = pts_preamble(&arena, comparison);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<PhoronixTestSuite>\n", stream);
    put_about(&out, &preamble);
    const int *baselines = baselines_of_columns(&arena, comparison);
    for (int i = 0; i < comparison->columns.count; i++)
        put_system(&out, &comparison->columns.items[i], &preamble.systems[i],
                   baselines[i] == NO_BASELINE ? NULL : preamble.systems[baselines[i]].identifier);
    EACH (row, comparison->rows) {
        put_result(&out, row, preamble.systems);
        arena_free(&out.scratch);
    }
    fputs("</PhoronixTestSuite>\n", stream);
    arena_free(&out.scratch);
    arena_free(&arena);
    return true;
}
