/* The rules for results and entries, which are the same in every PTS format. */
#include "pts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct pts_import pts_begin(const struct source *source, struct session *session)
{
    return (struct pts_import){.builder = import_builder_open(session), .decimal = source->decimal};
}

/* PTS leaves the identifier of a derived graph empty. */
static void mark_derived(struct session *session)
{
    bool any_identified = false;
    EACH (result, session->results)
        any_identified = any_identified || result->heading.workload;
    EACH (result, session->results) {
        struct heading *heading = &result->heading;
        if (!heading->workload)
            heading->secondary = heading->secondary || any_identified;
        else if (text_starts(heading->workload, PTS_UNNAMED))
            heading->workload = NULL;
    }
}

static void note_count(struct session *session, int count, const char *what)
{
    if (count)
        strings_add_once(&session->arena, &session->notes,
                         arena_printf(&session->arena, "%s: %d.", what, count));
}

bool pts_finish(struct pts_import *pts, bool read, struct error *err)
{
    struct session *session = pts->builder.session;
    import_builder_close(&pts->builder);
    if (!read || !import_check_count(pts->samples, IMPORT_MAX_SAMPLES, "samples", err))
        return false;
    int failed = 0, empty = 0;
    EACH (result, session->results) {
        if (!result->entries.count)
            empty++;
        EACH (entry, result->entries)
            if (entry->error)
                failed++;
    }
    if (empty == session->results.count)
        return error_fail(
            err, "line 1: this Phoronix Test Suite file holds no results; use one saved after a test ran");
    mark_derived(session);
    note_count(session, failed, "Entries that failed or are zero, kept but never compared");
    note_count(session, pts->passed_lines, "Lines passed over because they belong to no system or result");
    note_count(session, empty, "Results with a heading but no entries");
    note_count(session, pts->repeats, "Repeated entries, each kept in a further row");
    note_count(session, pts->bad_samples, "Samples left out because they are not plain numbers");
    return true;
}

struct configuration *pts_configuration(struct pts_import *pts, const char *label, struct error *err)
{
    struct configuration *configuration = import_configuration(&pts->builder, text_or(label, "unnamed"));
    if (pts->tallies.count < pts->builder.session->configurations.count)
        VECTOR_ADD(&pts->builder.scratch, pts->tallies);
    return import_check_limits(pts->builder.session, err) ? configuration : NULL;
}

bool pts_open_result(struct pts_import *pts, struct heading heading, struct error *err)
{
    pts->result = pts->builder.session->results.count;
    import_add_result(&pts->builder, heading);
    return import_check_limits(pts->builder.session, err);
}

struct entry *pts_add_entry(struct pts_import *pts, const char *label, struct error *err)
{
    struct session *session = pts->builder.session;
    if (!session->results.count) {
        error_fail(err, "a value before the title of any result; put that title back above it");
        return NULL;
    }
    const struct configuration *configuration = pts_configuration(pts, label, err);
    if (!configuration)
        return NULL;
    const int index = INDEX_OF(configuration, session->configurations);
    struct pts_tally *tally = &pts->tallies.items[index];
    if (tally->result != pts->result)
        tally->entries = 0;
    tally->result = pts->result;
    /* Second entries stand beside each other, and so do third ones. */
    if (tally->entries)
        pts->repeats++;
    const int result = pts->result + tally->entries;
    tally->entries++;
    if (result == session->results.count) {
        struct heading repeated = session->results.items[pts->result].heading;
        repeated.secondary = true; /* a test that ran in a loop counts once in overall figures */
        session_add_result(session, repeated);
        if (!import_check_limits(session, err))
            return NULL;
    }
    return session_add_entry(session, &session->results.items[result], index);
}

/* Past the limit, no sample is kept, and pts_finish() refuses the file. */
static bool has_too_many_samples(const struct pts_import *pts)
{
    return pts->samples > IMPORT_MAX_SAMPLES;
}

static bool read_series(struct pts_import *pts, struct entry *entry, const char *text)
{
    while (*text && !has_too_many_samples(pts)) {
        char *end;
        const double reading = strtod(text, &end);
        end += strspn(end, " \t\n");
        if ((*end && *end != ',') || !isfinite(reading)) {
            entry->series.count = 0;
            return false;
        }
        const bool is_blank = end <= text + strspn(text, " \t\n");
        if (!is_blank)
            pts->samples++;
        if (!is_blank && !has_too_many_samples(pts))
            *VECTOR_ADD(&pts->builder.session->arena, entry->series) = reading;
        text = *end == ',' ? end + 1 : end;
    }
    return entry->series.count > 0;
}

bool pts_set_value(struct pts_import *pts, struct entry *entry, const char *text, struct error *err)
{
    struct session *session = pts->builder.session;
    const enum shape shape = session->results.items[pts->result].heading.shape;
    if (text_empty(text)) {
        entry->error = "the file gives no value";
        return true;
    }
    const enum decimal_outcome outcome =
        shape == SHAPE_SCALAR ? decimal_parse(text, pts->decimal, &entry->stated) : DECIMAL_NOT_A_NUMBER;
    if (outcome == DECIMAL_AMBIGUOUS)
        return error_fail(
            err, "the comma in '%s' may mark decimals or thousands; give --decimal comma or --decimal point",
            text);
    if (outcome == DECIMAL_NOT_A_NUMBER && shape != SHAPE_TEXT && read_series(pts, entry, text)) {
        for (int i = pts->result; shape != SHAPE_SERIES && i < session->results.count; i++)
            session->results.items[i].heading.shape = SHAPE_SERIES;
        return true;
    }
    entry->text = arena_copy(&session->arena, text);
    if (outcome == DECIMAL_NOT_A_NUMBER && shape != SHAPE_TEXT)
        entry->error = "the value is not a number";
    else if (entry->stated == 0)
        entry->error = "the value is zero";
    return true;
}

void pts_add_sample(struct pts_import *pts, struct entry *entry, const char *text)
{
    double value;
    if (text_empty(text))
        return;
    pts->samples++;
    if (has_too_many_samples(pts))
        return;
    if (decimal_parse(text, pts->decimal, &value) == DECIMAL_READ)
        *VECTOR_ADD(&pts->builder.session->arena, entry->samples) = (struct sample){.value = value};
    else if (pts->builder.session->results.items[pts->result].heading.shape != SHAPE_TEXT)
        pts->bad_samples++;
}

void pts_add_samples(struct pts_import *pts, struct entry *entry, char *text)
{
    while (text)
        pts_add_sample(pts, entry, text_trim(strsep(&text, ":")));
}

void pts_add_run_times(struct pts_import *pts, const struct entry *entry, char *times)
{
    double sum = 0, seconds;
    while (times) {
        const char *time = strsep(&times, ":");
        if (number_parse(time, &seconds) && seconds > 0 && seconds < 1e9)
            sum += seconds;
    }
    /* Every figure of one run repeats that run's times. */
    const char *title = pts->builder.session->results.items[pts->result].heading.title;
    struct pts_tally *tally = &pts->tallies.items[entry->configuration];
    if (sum == 0 || (sum == tally->run_seconds && text_equal(title, tally->run_title)))
        return;
    tally->run_seconds = sum;
    tally->run_title = title;
    double *total = &pts->builder.session->configurations.items[entry->configuration].seconds;
    *total = (isnan(*total) ? 0 : *total) + sum;
}

enum direction pts_direction(const char *proportion)
{
    proportion = text_or(proportion, "");
    if (strcasecmp(proportion, "HIB") == 0)
        return DIRECTION_HIGHER;
    return strcasecmp(proportion, "LIB") == 0 ? DIRECTION_LOWER : DIRECTION_UNKNOWN;
}

enum shape pts_shape(const char *display_format)
{
    const char *format = text_or(display_format, "");
    if (strcasestr(format, "PASS_FAIL") || strcasestr(format, "IMAGE") || strcasestr(format, "NO_RESULT"))
        return SHAPE_TEXT;
    return strcasestr(format, "LINE_GRAPH") || strcasestr(format, "_PLOT") ? SHAPE_SERIES : SHAPE_SCALAR;
}
