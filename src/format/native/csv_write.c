/* Our own CSV: one row a sample. */
#include "../baselines.h"
#include "../column_host.h"
#include "../format.h"
#include "csv_columns.h"
#include "csv_properties.h"

#include "mitibench/subrun_state.h"

#include <csv.h>
#include <math.h>
#include <string.h>

/* Longer warnings are written once, and not with every entry. */
enum { MOST_REPEATED_BYTES = 4096 };

/* What is the same in all rows of a configuration. Here and below, cells are as written, and NULL is empty.
 */
struct context {
    int baseline;
    const char *left_out;
    const char **properties; /* one for each of the sheet's */
};

struct sheet {
    struct arena arena;
    FILE *stream;
    const struct comparison *comparison;
    struct strings properties; /* the names of their columns */
    int short_properties;      /* how many of them, from the first on, stand in every row */
    struct context *contexts;  /* one for each of the comparison's columns */
    const char *warnings;
};

struct record {
    struct arena *arena;
    const char *cells[CSV_COLUMN_COUNT];
    const char *const *properties;
};

static void set_text(struct record *record, enum csv_column column, const char *text)
{
    record->cells[column] = text ? csv_guard(record->arena, text) : NULL;
}

static void set_number(struct record *record, enum csv_column column, double value)
{
    record->cells[column] = isfinite(value) ? arena_copy(record->arena, number_exact(value).text) : NULL;
}

static void set_count(struct record *record, enum csv_column column, int count)
{
    record->cells[column] = count ? arena_printf(record->arena, "%d", count) : NULL;
}

static void write_cell(FILE *stream, const char *cell)
{
    if (cell && strpbrk(cell, ",;\""))
        csv_fwrite(stream, cell, strlen(cell));
    else if (cell)
        fputs(cell, stream);
}

/* The properties from number `filled` on stay empty. */
static void write_cells(const struct sheet *sheet, const char *const *cells, const char *const *properties,
                        int filled)
{
    for (int i = 0; i < CSV_COLUMN_COUNT; i++) {
        if (i)
            fputc(',', sheet->stream);
        write_cell(sheet->stream, cells[i]);
    }
    for (int i = 0; i < sheet->properties.count; i++) {
        fputc(',', sheet->stream);
        write_cell(sheet->stream, i < filled ? properties[i] : NULL);
    }
    fputc('\n', sheet->stream);
}

/* With the long texts, so that they survive when only some results or configurations are kept. */
static void write_first_record(struct sheet *sheet, struct record record)
{
    record.cells[CSV_WARNINGS] = sheet->warnings;
    write_cells(sheet, record.cells, record.properties, sheet->properties.count);
    if (sheet->warnings && strlen(sheet->warnings) > MOST_REPEATED_BYTES)
        sheet->warnings = NULL;
}

/* A negative number is no formula, and stays a number for pandas and R. */
static const char *property_cell(struct arena *arena, const char *text)
{
    double number;
    if (*text == '-' && number_parse(text, &number))
        return text;
    return *text ? csv_guard(arena, text) : "'"; /* an empty cell would be unknown */
}

static void gather_properties(struct sheet *sheet)
{
    struct arena *arena = &sheet->arena;
    const struct comparison *comparison = sheet->comparison;
    const int count = comparison->columns.count;
    struct csv_properties *lists = ARENA_ARRAY(arena, struct csv_properties, count);
    for (int i = 0; i < count; i++)
        lists[i] = csv_properties_of(arena, comparison->columns.items[i].configuration);
    json_t *places = json_object();
    for (enum csv_property_kind kind = 0; kind < CSV_PROPERTY_KINDS; kind++) {
        for (int i = 0; i < count; i++)
            EACH (property, lists[i]) {
                const char *name = property->kind == kind ? csv_property_header(arena, property) : NULL;
                if (!name || json_object_get(places, name))
                    continue;
                json_object_set_new_nocheck(places, name, json_integer(sheet->properties.count));
                strings_add(arena, &sheet->properties, name);
            }
        if (kind < CSV_MECHANISM)
            sheet->short_properties = sheet->properties.count;
    }
    for (int i = 0; i < count; i++) {
        const char **cells = ARENA_ARRAY(arena, const char *, sheet->properties.count);
        EACH (property, lists[i])
            cells[json_integer_value(json_object_get(places, csv_property_header(arena, property)))] =
                property_cell(arena, property->text);
        sheet->contexts[i].properties = cells;
    }
    json_decref(places);
}

static bool is_marked_unfinished(const struct comparison *comparison, const struct session *session,
                                 const char *workload)
{
    EACH (row, comparison->rows)
        EACH (reading, row->present)
            if (reading->is_unfinished && comparison->columns.items[reading->column].session == session &&
                text_equal(heading_run(&reading->result->heading), workload))
                return true;
    return false;
}

/* What a session lacks and no row's `unfinished` tells, so that the gate does not take the file for whole. */
static const char *left_out_cell(struct arena *arena, const struct comparison *comparison,
                                 const struct session *session)
{
    const struct strings unmeasured = session_unmeasured(arena, session);
    struct strings names = {0};
    EACH (name, unmeasured)
        if (!is_marked_unfinished(comparison, session, *name))
            strings_add(arena, &names, *name);
    if (!unmeasured.count &&
        (session->status == STATUS_RUNNING || session->status == STATUS_INTERRUPTED || session->damage))
        strings_add(arena, &names, "the end");
    if (subruns_count(session, SUBRUN_FAILED))
        strings_add(arena, &names, FAILED_PART_NAME);
    return csv_guard_list(arena, &names);
}

static void gather_contexts(struct sheet *sheet)
{
    const struct comparison *comparison = sheet->comparison;
    const struct column *columns = comparison->columns.items;
    const int *baselines = baselines_of_columns(&sheet->arena, comparison);
    sheet->contexts = ARENA_ARRAY(&sheet->arena, struct context, comparison->columns.count);
    for (int i = 0; i < comparison->columns.count; i++) {
        sheet->contexts[i].baseline = baselines[i];
        if (i && columns[i].session == columns[i - 1].session)
            sheet->contexts[i].left_out = sheet->contexts[i - 1].left_out;
        else
            sheet->contexts[i].left_out = left_out_cell(&sheet->arena, comparison, columns[i].session);
    }
    gather_properties(sheet);
}

static struct record record_of_column(struct arena *arena, const struct sheet *sheet, int index)
{
    const struct comparison *comparison = sheet->comparison;
    const struct context *context = &sheet->contexts[index];
    const struct column *column = &comparison->columns.items[index];
    struct record record = {
        .arena = arena, .cells[CSV_LEFT_OUT] = context->left_out, .properties = context->properties};
    set_text(&record, CSV_SESSION, column->session->name);
    set_text(&record, CSV_CONFIGURATION, column->label);
    set_text(&record, CSV_HOST, column_host(column));
    set_count(&record, CSV_COMPARISONS, column->session->method.comparisons);
    set_number(&record, CSV_MARGIN, column->session->method.margin_pct);
    set_count(&record, CSV_CONFIGURATION_NUMBER, index + 1);
    set_text(&record, CSV_BOOTS_UNFINISHED, column->configuration->unfinished ? "yes" : "no");
    if (context->baseline != NO_BASELINE)
        set_count(&record, CSV_BASELINE_NUMBER, context->baseline + 1);
    /* A pool is no listed session, and has the id of its first. */
    EACH (session, comparison->sessions)
        if (*session == column->session || ((*session)->id && (*session)->id == column->session->id))
            set_count(&record, CSV_SESSION_NUMBER, INDEX_OF(session, comparison->sessions) + 1);
    return record;
}

static void set_heading(struct record *record, const struct heading *heading)
{
    set_text(record, CSV_WORKLOAD, heading->workload);
    set_text(record, CSV_TITLE, heading->title);
    set_text(record, CSV_DESCRIPTION, heading->description);
    set_text(record, CSV_VERSION, heading->version);
    set_text(record, CSV_ARGUMENTS, heading->arguments);
    set_text(record, CSV_UNIT, heading->unit);
    set_text(record, CSV_DIRECTION, direction_name(heading->direction));
    set_text(record, CSV_SHAPE, csv_shape_names[heading->shape]);
    set_text(record, CSV_CLOCK, heading->clock);
    set_text(record, CSV_SIZE, heading->size);
    set_text(record, CSV_STAND_IN, heading->stand_in);
    set_text(record, CSV_SHELL, heading->shell);
    set_text(record, CSV_TOGGLE_ON, heading->toggle_on);
    set_text(record, CSV_SECONDARY, heading->secondary ? "yes" : "no");
}

static void set_sample(struct record *record, const struct sample *sample)
{
    set_number(record, CSV_SAMPLE, sample->value);
    set_count(record, CSV_ROUND, sample->round);
    set_text(record, CSV_BOOT_ID, sample->boot);
    set_count(record, CSV_LAYOUT, sample->layout);
    set_text(record, CSV_BUILD, sample->build);
    set_text(record, CSV_SCHEDULE, sample->schedule);
    if (!sample->usage)
        return;
    struct usage usage = *sample->usage;
    for (enum csv_column column = CSV_ELAPSED; column <= CSV_PEAK_MEMORY; column++)
        set_number(record, column, *csv_usage_member(&usage, column));
    set_text(record, CSV_PEAK_IS_BOUND, usage.peak_is_bound ? "yes" : "no");
}

static void write_reading(struct sheet *sheet, struct record shared, const struct reading *reading)
{
    const struct entry *entry = reading->entry;
    set_number(&shared, CSV_VALUE, reading->value);
    set_count(&shared, CSV_ROUND_LIMIT, reading_round_limit(reading));
    set_count(&shared, CSV_PLANNED_BOOTS, entry->planned_boots);
    set_text(&shared, CSV_ERROR, entry->error ? text_or(entry->error, "failed") : NULL);
    set_text(&shared, CSV_UNFINISHED, reading->is_unfinished ? "yes" : "no");
    set_count(&shared, CSV_MISSING, entry->missing);
    set_text(&shared, CSV_WHY_MISSING, entry->why_missing);
    if (!reading->reshaped)
        set_text(&shared, CSV_TEXT, entry->text);
    const int count = int_max(1, int_max(reading->samples.count, entry->series.count));
    for (int i = 0; i < count; i++) {
        struct record record = shared;
        set_count(&record, CSV_SAMPLE_NUMBER, i + 1);
        if (i == 0)
            set_text(&record, CSV_OUTPUT, entry->output);
        if (i < reading->samples.count)
            set_sample(&record, &reading->samples.items[i]);
        if (i < entry->series.count)
            set_number(&record, CSV_SERIES, entry->series.items[i]);
        if (i == 0)
            write_first_record(sheet, record);
        else
            write_cells(sheet, record.cells, record.properties, sheet->short_properties);
    }
}

bool export_csv(const struct comparison *comparison, int width, FILE *stream, struct error *err)
{
    (void)width, (void)err;
    struct arena scratch = {0};
    struct sheet sheet = {.stream = stream, .comparison = comparison};
    bool *written = ARENA_ARRAY(&sheet.arena, bool, comparison->columns.count);
    sheet.warnings = csv_guard_list(&sheet.arena, &comparison->notes);
    gather_contexts(&sheet);
    write_cells(&sheet, csv_column_names, sheet.properties.items, sheet.properties.count);
    EACH (row, comparison->rows) {
        EACH (reading, row->present) {
            struct record record = record_of_column(&scratch, &sheet, reading->column);
            set_heading(&record, &row->heading);
            set_text(&record, CSV_VERSION, reading->result->heading.version); /* merged ones may differ */
            set_count(&record, CSV_RESULT_NUMBER, INDEX_OF(row, comparison->rows) + 1);
            write_reading(&sheet, record, reading);
            written[reading->column] = true;
        }
        arena_free(&scratch);
    }
    for (int i = 0; i < comparison->columns.count; i++)
        if (!written[i])
            write_first_record(&sheet, record_of_column(&sheet.arena, &sheet, i));
    arena_free(&sheet.arena);
    return true;
}
