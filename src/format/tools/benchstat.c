/* benchstat's summaries of Go benchmarks: its present text and CSV, and its earlier text with old and new. */
#include "go_bench.h"

#include <math.h>
#include <string.h>

#define BAR "\xE2\x94\x82"
#define PLUS_MINUS "\xC2\xB1"

struct benchstat {
    struct tool_log *log;
    const char *package;
    struct strings labels; /* of the present table's columns */
    const char *unit;      /* of its figures; NULL outside a table */
    bool awaits_units;     /* the line before gave the labels */
    VECTOR(int) ends;      /* in the present text: the terminal column at which each label's cells end */
};

static void start_table(struct benchstat *stat, const char *unit)
{
    stat->unit = text_equal(unit, "time/op") ? "sec/op" : unit;
    if (text_equal(unit, "alloc/op"))
        stat->unit = "B/op";
    if (text_equal(unit, "speed"))
        stat->unit = "B/s";
}

/* Of what follows a figure, as "µ" in "2.5µ", "ms" or "MiB/s". NAN for an unknown one. */
static double suffix_factor(const char *suffix)
{
    static const struct {
        const char *prefix;
        double factor;
    } prefixes[] = {{"Ki", 0x1p10}, {"Mi", 0x1p20},     {"Gi", 0x1p30},     {"Ti", 0x1p40}, {"p", 1e-12},
                    {"n", 1e-9},    {"\xC2\xB5", 1e-6}, {"\xCE\xBC", 1e-6}, {"u", 1e-6},    {"m", 1e-3},
                    {"k", 1e3},     {"M", 1e6},         {"G", 1e9},         {"T", 1e12},    {"", 1}};
    for (int i = 0; i < COUNT_OF(prefixes); i++) {
        if (!text_starts(suffix, prefixes[i].prefix))
            continue;
        const char *rest = suffix + strlen(prefixes[i].prefix);
        if (!*rest || text_has_word("s B B/s", rest))
            return prefixes[i].factor;
    }
    return NAN;
}

/* In the units of `go test`, so that a summary stands beside raw results. */
static void add_figure(struct benchstat *stat, const char *name, int column, double value)
{
    struct heading heading = {
        .title = name, .description = stat->package, .unit = stat->unit, .secondary = true};
    if (text_equal(stat->unit, "sec/op")) {
        heading.unit = "ns/op";
        heading.secondary = false;
        value *= 1e9;
    } else if (text_equal(stat->unit, "B/s")) {
        heading.unit = "MB/s";
        value /= 1e6;
    }
    heading.direction = go_unit_direction(heading.unit);
    tool_add(stat->log, heading, value)->setting = stat->labels.items[column];
}

static struct regex *old_header(void)
{
    static struct regex *slot;
    return regex_fixed(&slot, "\\Aname\\h+old (\\S+)\\h+new \\1\\h+delta\\z");
}

static struct regex *units_header(void)
{
    static struct regex *slot;
    return regex_fixed(&slot, "\\A" BAR "\\h+(\\S+/\\S+)\\h+" BAR);
}

static struct regex *csv_header(void)
{
    static struct regex *slot;
    return regex_fixed(&slot, "\\A[\",;\\h]*+[\\w-]+/(?:op|s)[\" ]*+[,;\\t][\" ]*+CI[\" ]*+(?:[,;\\t]|\\z)");
}

static void take_labels(struct benchstat *stat, const char *line)
{
    struct arena *arena = &stat->log->arena;
    stat->labels = (struct strings){0};
    stat->ends.count = 0;
    for (const char *bar = strstr(line, BAR), *next; (next = strstr(bar + strlen(BAR), BAR)); bar = next) {
        const char *start = bar + strlen(BAR);
        strings_add(arena, &stat->labels, text_trim(arena_copy_bytes(arena, start, (size_t)(next - start))));
        *VECTOR_ADD(arena, stat->ends) = text_width(arena_copy_bytes(arena, line, (size_t)(next - line)));
    }
}

/* A row with a figure for each column needs no positions, which pasting may have spoilt. */
static bool read_text_row(struct benchstat *stat, const char *line, struct error *err)
{
    static struct regex *slot;
    struct tool_log *log = stat->log;
    struct regex *cell = regex_fixed(&slot, "(?<=\\h)(\\d++(?:\\.\\d++)?)(\\S*?)\\h*" PLUS_MINUS);
    const size_t length = strlen(line);
    const char *name = text_words(&log->arena, line).items[0];
    int count = 0;
    for (size_t at = 0; regex_search(cell, line, length, at) == REGEX_HIT; at = regex_end(cell))
        count++;
    if (count != stat->labels.count && (!stat->ends.count || count > stat->labels.count))
        return error_fail(err,
                          "line %d: it is unclear which columns these figures are in; import the output of "
                          "`go test` itself",
                          log->line);
    int column = 0;
    for (size_t at = 0; regex_search(cell, line, length, at) == REGEX_HIT; at = regex_end(cell), column++) {
        const int position = text_width(arena_copy_bytes(&log->arena, line, regex_start(cell)));
        while (count < stat->labels.count && column < stat->ends.count && position > stat->ends.items[column])
            column++;
        if (column >= stat->labels.count)
            return error_fail(err, "line %d: a figure stands outside the columns; save the output again",
                              log->line);
        add_figure(stat, name, column,
                   tool_number(tool_group(log, cell, 1)) * suffix_factor(tool_group(log, cell, 2)));
    }
    return true;
}

static bool has_repeats(const struct strings *labels)
{
    EACH (label, *labels)
        if (strings_find(labels, *label) != INDEX_OF(label, *labels))
            return true;
    return false;
}

static bool collect_text(struct benchstat *stat, struct error *err)
{
    struct tool_log *log = stat->log;
    for (char *line = text_next_line(&log->text); line; line = text_next_line(&log->text)) {
        log->line++;
        const char *start = text_trim(arena_copy(&log->arena, line));
        if (!import_check_text(line, err))
            return error_prefix(err, "line %d", log->line);
        if (text_starts(start, "pkg:")) {
            const struct strings words = text_words(&log->arena, start + strlen("pkg:"));
            stat->package = words.count ? words.items[0] : NULL;
        } else if (regex_matches(old_header(), start)) {
            start_table(stat, tool_group(log, old_header(), 1));
            stat->labels = text_words(&log->arena, "old new");
            stat->ends.count = 0;
        } else if (stat->awaits_units && regex_matches(units_header(), start)) {
            if (text_split(&log->arena, start, BAR).count != stat->labels.count + 2 ||
                has_repeats(&stat->labels))
                return error_fail(err,
                                  "line %d: the line above does not give each column a name of its own; "
                                  "import the output of `go test` itself",
                                  log->line);
            start_table(stat, tool_group(log, units_header(), 1));
            stat->awaits_units = false;
        } else if (text_starts(start, BAR)) {
            take_labels(stat, line);
            stat->unit = NULL;
            stat->awaits_units = true;
        } else if (stat->unit && strstr(start, PLUS_MINUS) && !read_text_row(stat, line, err)) {
            return false;
        }
    }
    return true;
}

static bool check_csv_labels(const struct benchstat *stat, const struct strings *header, struct error *err)
{
    const struct strings *labels = &stat->labels;
    for (int i = 1; i + 1 < header->count; i++)
        if (text_equal(header->items[i + 1], "CI") &&
            (i >= labels->count || strings_find(labels, labels->items[i]) != i || !*labels->items[i]))
            return error_fail(err,
                              "line %d: the row above does not give each column of figures a name of its "
                              "own; save benchstat's output again",
                              stat->log->line);
    return true;
}

/* A column of figures is one that a column of intervals follows. Its label is in the row above. */
static bool collect_csv(struct benchstat *stat, struct error *err)
{
    struct tool_log *log = stat->log;
    struct csv_rows rows = {0};
    if (!tool_csv_rows(log, "CI", &rows, err))
        return false;
    const struct strings *header = NULL;
    EACH (row, rows) {
        const struct strings *cells = &row->cells;
        log->line = row->line;
        if (cells->count > 2 && text_equal(cells->items[2], "CI") && row > rows.items) {
            header = cells;
            stat->labels = row[-1].cells;
            if (!check_csv_labels(stat, header, err))
                return false;
            start_table(stat, cells->items[1]);
        } else if (text_starts(cells->items[0], "pkg: ")) {
            stat->package = cells->items[0] + strlen("pkg: ");
        } else if (header && *cells->items[0] && !text_equal(cells->items[0], "geomean")) {
            for (int i = 1; i + 1 < header->count && i < cells->count && i < stat->labels.count; i++)
                if (text_equal(header->items[i + 1], "CI") && *cells->items[i])
                    add_figure(stat, cells->items[0], i, tool_number(cells->items[i]));
        }
    }
    return true;
}

static bool collect(struct tool_log *log, struct error *err)
{
    struct benchstat stat = {.log = log};
    const bool read =
        tool_has_line(log->source, "CI", csv_header()) ? collect_csv(&stat, err) : collect_text(&stat, err);
    go_take_processors(log);
    session_note(log->session, "benchstat gives summaries without their runs; for intervals, import the "
                               "output of `go test` itself.");
    return read;
}

static bool recognises(const struct source *source)
{
    return tool_has_line(source, "delta", old_header()) || tool_has_line(source, BAR, units_header()) ||
           tool_has_line(source, "CI", csv_header());
}

static bool read_summary(const struct source *source, struct session *session, struct error *err)
{
    return tool_read(source, session, collect, "figure from benchstat; import the output of `go test` itself",
                     err);
}

const struct reader benchstat_reader = {"benchstat", recognises, read_summary};
