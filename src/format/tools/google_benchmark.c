/* Google Benchmark's JSON, CSV and console output. */
#include "tool_log.h"

#include "mitibench/unit.h"

#include <math.h>
#include <string.h>

/* The figures of a row, by their keys in JSON and CSV. */
enum { REAL_TIME, CPU_TIME, BYTES, ITEMS, MEASURES };
static const struct measure {
    const char *key, *description, *unit; /* a time's unit is the row's */
} measures[MEASURES] = {{"real_time", NULL, NULL},
                        {"cpu_time", "CPU time", NULL},
                        {"bytes_per_second", "Bytes processed", "B/s"},
                        {"items_per_second", "Items processed", "items/s"}};

/* One repetition of a benchmark, or one statistic of them all. */
struct report_row {
    int line;
    const char *setting, *name, *unit, *error;
    const char *statistic; /* such as "mean"; NULL for a repetition */
    double iterations, values[MEASURES];
};

struct report_rows {
    struct report_row *items;
    int count, capacity;
};

static struct report_row *add_row(struct tool_log *log, struct report_rows *rows, const char *name)
{
    struct report_row *row = VECTOR_ADD(&log->arena, *rows);
    *row = (struct report_row){.line = log->line,
                               .setting = log->setting,
                               .name = name,
                               .iterations = NAN,
                               .values = {NAN, NAN, NAN, NAN}};
    return row;
}

static bool read_json_rows(struct tool_log *log, const json_t *file, struct report_rows *rows,
                           struct error *err)
{
    const json_t *context = json_object_get(file, "context"), *list = json_object_get(file, "benchmarks");
    struct arena *arena = &log->arena;
    log->line = 1;
    log->host = json_copy_text(arena, context, "host_name");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *object = json_array_get(list, i);
        if (text_empty(json_text(object, "name")))
            return error_fail(err, "line 1: benchmark %zu has no name; save the output again", i + 1);
        struct report_row *row = add_row(log, rows, json_copy_text(arena, object, "name"));
        row->unit = json_copy_text(arena, object, "time_unit");
        row->iterations = json_number(object, "iterations");
        row->statistic = json_copy_text(arena, object, "aggregate_name");
        if (row->statistic)
            row->name = text_or(json_copy_text(arena, object, "run_name"), row->name);
        if (json_flag(object, "error_occurred"))
            row->error = text_or(json_copy_text(arena, object, "error_message"), "it failed");
        if (json_flag(object, "skipped"))
            row->error = text_or(json_copy_text(arena, object, "skip_message"), "it was skipped");
        for (int measure = 0; measure < MEASURES; measure++)
            row->values[measure] = json_number(object, measures[measure].key);
    }
    return true;
}

/* The library writes NaN and Infinity, which JSON lacks. */
static bool read_json(struct tool_log *log, struct report_rows *rows, struct error *err)
{
    static const char *const unknowns[] = {"\": NaN", "\": -NaN", "\": Infinity", "\": -Infinity"};
    const char *text = log->text;
    for (int i = 0; i < COUNT_OF(unknowns); i++)
        if (strstr(text, unknowns[i]))
            text = text_replace(&log->arena, text, unknowns[i], "\": null");
    json_t *file = import_check_json(text, err) ? json_parse(text, err) : NULL;
    const bool read = file && read_json_rows(log, file, rows, err);
    json_decref(file);
    return read;
}

static struct regex *csv_header(void)
{
    static struct regex *slot;
    return regex_fixed(
        &slot, "\\A(?=.*\\bname\\b)(?=.*\\biterations\\b)(?=.*\\bcpu_time\\b).*\\breal_time[\" ]*+[,;\\t]");
}

static struct regex *console_header(void)
{
    static struct regex *slot;
    return regex_fixed(&slot, "\\ABenchmark\\h+Time\\h+CPU\\h+Iterations");
}

static void take_other(struct tool_log *log, const char *line)
{
    static struct regex *own;
    if (!regex_matches(
            regex_fixed(&own, "\\A(?:-{20}|\\d{4}-\\d\\d-\\d\\d[T ]|Running |Run on \\(|CPU Caches:|L\\d |"
                              "Load Average:|\\*\\*\\*WARNING)|_(?:BigO|RMS|cv)\\b"),
            line))
        tool_take_other(log, line);
}

static const char *cell_of(const struct strings *header, const struct strings *cells, const char *name)
{
    const int column = strings_find(header, name);
    return column >= 0 && column < cells->count ? cells->items[column] : "";
}

static bool read_csv(struct tool_log *log, struct report_rows *rows, struct error *err)
{
    struct csv_rows table = {0};
    if (!tool_csv_rows(log, "real_time", &table, err))
        return false;
    const struct strings *header = NULL;
    EACH (record, table) {
        const struct strings *cells = &record->cells;
        log->line = record->line;
        if (strings_find(cells, "real_time") >= 0) {
            header = cells;
            continue;
        }
        const bool has_failed =
            header && text_equal(text_lower(&log->arena, cell_of(header, cells, "error_occurred")), "true");
        if (!header || (!has_failed && !*cell_of(header, cells, "time_unit"))) {
            take_other(log, cells->items[0]);
            continue;
        }
        struct report_row *row = add_row(log, rows, cell_of(header, cells, "name"));
        if (!*row->name)
            return error_fail(err, "line %d: the benchmark has no name; save the output again", log->line);
        row->unit = cell_of(header, cells, "time_unit");
        row->iterations = tool_number(cell_of(header, cells, "iterations"));
        if (has_failed)
            row->error = text_or(cell_of(header, cells, "error_message"), "it failed");
        for (int measure = 0; measure < MEASURES; measure++)
            row->values[measure] = tool_number(cell_of(header, cells, measures[measure].key));
    }
    return true;
}

static void read_console(struct tool_log *log, struct report_rows *rows)
{
    static struct regex *timed, *failed;
    regex_fixed(&timed, "\\A(.*?\\S)\\h++(" TOOL_NUMBER ") ([num]?s)\\h++(" TOOL_NUMBER
                        ") \\3\\h++(\\d++)(?:\\h|\\z)");
    regex_fixed(&failed, "\\A(.*?\\S)\\h++(?:ERROR OCCURRED|SKIPPED): '(.*)'");
    for (const char *line = tool_next_line(log); line; line = tool_next_line(log)) {
        if (regex_matches(timed, line)) {
            struct report_row *row = add_row(log, rows, tool_group(log, timed, 1));
            row->values[REAL_TIME] = tool_number(tool_group(log, timed, 2));
            row->unit = tool_group(log, timed, 3);
            row->values[CPU_TIME] = tool_number(tool_group(log, timed, 4));
            row->iterations = tool_number(tool_group(log, timed, 5));
        } else if (regex_matches(failed, line)) {
            add_row(log, rows, tool_group(log, failed, 1))->error =
                text_or(tool_group(log, failed, 2), "it failed");
        } else if (!regex_matches(console_header(), line)) {
            take_other(log, line);
        }
    }
}

static const char *key_of(struct tool_log *log, const struct report_row *row, const char *name)
{
    return arena_printf(&log->arena, "%s\n%s", row->setting, name);
}

/* Outside JSON, only its name marks a statistic. A benchmark may be called BM_mean too, but it then has no
 * BM_stddev with as many iterations. */
static void find_statistics(struct tool_log *log, struct report_rows *rows)
{
    json_t *iterations = json_object();
    EACH (row, *rows)
        if (text_ends(row->name, "_stddev"))
            json_object_set_new_nocheck(
                iterations, arena_printf(&log->arena, "%s %.0f", row->name, row->iterations), json_null());
    EACH (row, *rows) {
        const char *last = strrchr(row->name, '_');
        if (row->statistic || !last)
            continue;
        const char *base = arena_copy_bytes(&log->arena, row->name, (size_t)(last - row->name));
        if (text_has_word("_BigO _RMS", last) ||
            json_object_get(iterations, arena_printf(&log->arena, "%s_stddev %.0f", base, row->iterations))) {
            row->statistic = last + 1;
            row->name = base;
        }
    }
    json_decref(iterations);
}

/* `unit` is that of the benchmark's first row that has one, since a failed row has none. */
static void add_figures(struct tool_log *log, const struct report_row *row, const char *unit)
{
    log->line = row->line;
    log->setting = row->setting;
    for (int i = 0; i < MEASURES; i++) {
        const bool is_time = !measures[i].unit;
        if (i != REAL_TIME && (row->error || isnan(row->values[i])))
            continue;
        const struct heading heading = {.title = row->name,
                                        .description = measures[i].description,
                                        .unit = is_time ? unit : measures[i].unit,
                                        .direction = is_time ? DIRECTION_LOWER : DIRECTION_HIGHER,
                                        .secondary = i != REAL_TIME};
        const double factor =
            is_time ? unit_in_a_second(unit) / unit_in_a_second(text_or(row->unit, "ns")) : 1;
        tool_add(log, heading, row->values[i] * factor)->error = row->error;
    }
}

static void add_rows(struct tool_log *log, const struct report_rows *rows)
{
    json_t *repeated = json_object(), *units = json_object();
    EACH (row, *rows) {
        if (!row->statistic)
            json_object_set_new_nocheck(repeated, key_of(log, row, row->name), json_null());
        if (!text_empty(row->unit) && !row->error && !json_text(units, row->name))
            json_object_set_new_nocheck(units, row->name, json_string_nocheck(row->unit));
    }
    int statistics = 0;
    EACH (row, *rows) {
        const bool stands_for_runs =
            text_equal(row->statistic, "mean") && !json_object_get(repeated, key_of(log, row, row->name));
        if (stands_for_runs)
            log->means++;
        if (!row->statistic || stands_for_runs)
            add_figures(log, row, text_or(json_copy_text(&log->arena, units, row->name), "ns"));
        else
            statistics++;
    }
    if (statistics)
        session_note(log->session, "Passed over %d row%s of statistics, such as medians and deviations.",
                     statistics, text_plural(statistics));
    json_decref(repeated);
    json_decref(units);
}

static bool is_json(const struct source *source)
{
    static struct regex *start;
    if (source->json)
        return json_object_get(json_array_get(json_object_get(source->json, "benchmarks"), 0), "real_time") !=
               NULL;
    return regex_matches(regex_fixed(&start, "\\A\\s*\\{\\s*\"context\""), source->text);
}

static bool collect(struct tool_log *log, struct error *err)
{
    struct report_rows rows = {0};
    bool read = true;
    if (strstr(log->text, "Library was built as DEBUG") ||
        strstr(log->text, "\"library_build_type\": \"debug\""))
        session_note(log->session,
                     "Google Benchmark's library was a debug build, which may affect the timings.");
    if (is_json(log->source))
        read = read_json(log, &rows, err);
    else if (tool_has_line(log->source, "real_time", csv_header()))
        read = read_csv(log, &rows, err);
    else
        read_console(log, &rows);
    find_statistics(log, &rows);
    add_rows(log, &rows);
    return read;
}

static bool recognises(const struct source *source)
{
    return is_json(source) || tool_has_line(source, "real_time", csv_header()) ||
           tool_has_line(source, "Iterations", console_header());
}

static bool read_output(const struct source *source, struct session *session, struct error *err)
{
    return tool_read(source, session, collect, "result of Google Benchmark", err);
}

const struct reader google_benchmark_reader = {"Google Benchmark", recognises, read_output};
