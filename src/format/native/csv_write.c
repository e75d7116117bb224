/* Our own CSV: one row a sample. */
#include "../baselines.h"
#include "../column_host.h"
#include "../format.h"
#include "csv_columns.h"

#include <csv.h>
#include <math.h>
#include <string.h>

/* Cells as they are written; NULL is an empty one. */
struct record {
    struct arena *arena;
    const char *cells[CSV_COLUMN_COUNT];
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

static void write_cells(FILE *stream, const char *const *cells)
{
    for (int i = 0; i < CSV_COLUMN_COUNT; i++) {
        const char *cell = text_or(cells[i], "");
        if (strpbrk(cell, ",;\""))
            csv_fwrite(stream, cell, strlen(cell));
        else
            fputs(cell, stream);
        fputc(i + 1 < CSV_COLUMN_COUNT ? ',' : '\n', stream);
    }
}

static struct record record_of_column(struct arena *arena, const struct comparison *comparison, int index,
                                      int baseline)
{
    const struct column *column = &comparison->columns.items[index];
    struct record record = {.arena = arena};
    set_text(&record, CSV_SESSION, column->session->name);
    set_text(&record, CSV_CONFIGURATION, column->label);
    set_text(&record, CSV_HOST, column_host(column));
    set_count(&record, CSV_COMPARISONS, column->session->method.comparisons);
    set_number(&record, CSV_MARGIN, column->session->method.margin_pct);
    set_count(&record, CSV_CONFIGURATION_NUMBER, index + 1);
    if (baseline != NO_BASELINE)
        set_count(&record, CSV_BASELINE_NUMBER, baseline + 1);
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
    set_text(record, CSV_SECONDARY, heading->secondary ? "yes" : "no");
}

static void set_sample(struct record *record, const struct sample *sample)
{
    set_number(record, CSV_SAMPLE, sample->value);
    set_count(record, CSV_ROUND, sample->round);
    set_text(record, CSV_BOOT_ID, sample->boot);
    set_count(record, CSV_LAYOUT, sample->layout);
    set_text(record, CSV_BUILD, sample->build);
    if (!sample->usage)
        return;
    struct usage usage = *sample->usage;
    for (enum csv_column column = CSV_ELAPSED; column <= CSV_PEAK_MEMORY; column++)
        set_number(record, column, *csv_usage_member(&usage, column));
    set_text(record, CSV_PEAK_IS_BOUND, usage.peak_is_bound ? "yes" : "no");
}

static void write_reading(FILE *stream, struct record shared, const struct reading *reading)
{
    const struct entry *entry = reading->entry;
    set_number(&shared, CSV_VALUE, reading->value);
    set_count(&shared, CSV_ROUND_LIMIT, reading_round_limit(reading));
    set_text(&shared, CSV_ERROR, entry->error ? text_or(entry->error, "failed") : NULL);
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
        write_cells(stream, record.cells);
    }
}

bool export_csv(const struct comparison *comparison, int width, FILE *stream, struct error *err)
{
    (void)width, (void)err;
    struct arena arena = {0}, scratch = {0};
    bool *written = ARENA_ARRAY(&arena, bool, comparison->columns.count);
    const int *baselines = baselines_of_columns(&arena, comparison);
    write_cells(stream, csv_column_names);
    EACH (row, comparison->rows) {
        for (int i = 0; i < comparison->columns.count; i++) {
            const struct reading *reading = &row->readings[i];
            if (!reading->result)
                continue;
            struct record record = record_of_column(&scratch, comparison, i, baselines[i]);
            set_heading(&record, &row->heading);
            set_text(&record, CSV_VERSION, reading->result->heading.version); /* merged ones may differ */
            set_count(&record, CSV_RESULT_NUMBER, INDEX_OF(row, comparison->rows) + 1);
            write_reading(stream, record, reading);
            written[i] = true;
        }
        arena_free(&scratch);
    }
    for (int i = 0; i < comparison->columns.count; i++)
        if (!written[i]) {
            const struct record record = record_of_column(&arena, comparison, i, baselines[i]);
            write_cells(stream, record.cells);
        }
    arena_free(&arena);
    return true;
}
