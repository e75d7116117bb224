/* pyperf's and pyperformance's JSON, the means that they print, and the table of `pyperf compare_to`. */
#include "tool_log.h"

#include "mitibench/unit.h"

#include <math.h>
#include <string.h>

/* Its groups are the number and its unit. */
#define QUANTITY "(" TOOL_NUMBER ") (ns|us|ms|sec|bytes?|[kKM]i?B)\\b"
#define MEAN "Mean \\+- std dev: "

/* pyperf prints each figure in a unit of its own, so all are kept in the units of its JSON. */
static struct heading heading_of(const char *name, const char *unit)
{
    if (text_equal(unit, "second"))
        return (struct heading){.title = name, .unit = "seconds", .direction = DIRECTION_LOWER};
    if (text_equal(unit, "byte"))
        return (struct heading){.title = name, .unit = "bytes", .direction = DIRECTION_LOWER};
    return (struct heading){.title = name, .unit = unit};
}

/* What all benchmarks share is stated once, for the file. */
static const char *metadata_of(struct tool_log *log, const json_t *benchmark, const char *key)
{
    return text_or(json_copy_text(&log->arena, json_object_get(benchmark, "metadata"), key),
                   json_copy_text(&log->arena, json_object_get(log->source->json, "metadata"), key));
}

/* Warm-ups, and the runs that calibrate the loops, are under another key than the values. */
static bool collect_json(struct tool_log *log, struct error *err)
{
    static struct regex *release;
    const json_t *file = log->source->json, *benchmarks = json_object_get(file, "benchmarks");
    if (!text_starts(text_or(json_text(file, "version"), ""), "1."))
        return error_fail(err, "line 1: this release reads version 1 of pyperf's JSON; rewrite the file with "
                               "`pyperf convert`, or update mitibench");
    log->line = 1;
    log->shows_means = true;
    log->host = metadata_of(log, NULL, "hostname");
    log->cpu = metadata_of(log, NULL, "cpu_model_name");
    const char *platform = text_or(metadata_of(log, NULL, "platform"), "");
    if (regex_matches(regex_fixed(&release, "\\ALinux-(.+)-\\w+-with-"), platform))
        log->kernel = tool_group(log, release, 1);
    for (size_t i = 0; i < json_array_size(benchmarks); i++) {
        const json_t *benchmark = json_array_get(benchmarks, i), *runs = json_object_get(benchmark, "runs");
        const struct heading heading = heading_of(text_or(metadata_of(log, benchmark, "name"), "benchmark"),
                                                  text_or(metadata_of(log, benchmark, "unit"), "second"));
        const int before = log->figures.count;
        for (size_t run = 0; run < json_array_size(runs); run++) {
            const json_t *values = json_object_get(json_array_get(runs, run), "values");
            for (size_t value = 0; value < json_array_size(values); value++)
                tool_add(log, heading, json_as_number(json_array_get(values, value)));
        }
        if (log->figures.count == before)
            tool_add(log, heading, NAN)->error = "it has only warm-ups";
    }
    return true;
}

/* From a QUANTITY whose number is that group. pyperf's sizes go in steps of 1,024, however it spells them. */
static struct tool_figure *add_quantity(struct tool_log *log, const char *name, const struct regex *regex,
                                        int group)
{
    const double number = tool_number(tool_group(log, regex, group));
    const char *unit = text_lower(&log->arena, tool_group(log, regex, group + 1));
    log->means++;
    if (!strchr(unit, 'b'))
        return tool_add(log, heading_of(name, "second"), number / unit_in_a_second(unit));
    double step = 1;
    if (*unit == 'k')
        step = 1024;
    else if (*unit == 'm')
        step = 1024 * 1024;
    return tool_add(log, heading_of(name, "byte"), number * step);
}

/* `labels` are the header's cells. A row's first cell is the empty one before its first bar. */
static bool read_table_row(struct tool_log *log, const struct strings *labels, const struct strings *cells,
                           struct error *err)
{
    static struct regex *slot;
    struct regex *quantity = regex_fixed(&slot, "\\A" QUANTITY "(?::|\\z)");
    if (cells->count < 2 || text_equal(cells->items[1], "Geometric mean") ||
        strspn(cells->items[1], ":-") == strlen(cells->items[1]))
        return true;
    if (cells->count != labels->count)
        return error_fail(err, "line %d: the row has other cells than its header; import pyperf's JSON files",
                          log->line);
    for (int i = 2; i < cells->count; i++) {
        if (regex_matches(quantity, cells->items[i]))
            add_quantity(log, cells->items[1], quantity, 1)->setting = labels->items[i];
        else if (text_equal(cells->items[i], "not significant"))
            session_note(
                log->session,
                "pyperf left out the figures that it found not significant; its JSON files have them.");
        else if (*cells->items[i])
            return error_fail(err, "line %d: '%s' is not a time or a size; import pyperf's JSON files",
                              log->line, cells->items[i]);
    }
    return true;
}

static bool take_mean(struct tool_log *log, const char *line, const char *titled)
{
    static struct regex *single, *compared;
    if (regex_matches(regex_fixed(&single, "\\A(?:(.+): )?" MEAN QUANTITY " \\+- [\\d.]+ \\w+\\z"), line)) {
        add_quantity(log, text_or(tool_group(log, single, 1), titled), single, 2);
        return true;
    }
    if (!regex_matches(regex_fixed(&compared, "\\A(?:(.+): )?" MEAN "\\[(.+?)\\] " QUANTITY
                                              ".* -> \\[(.+?)\\] " QUANTITY),
                       line))
        return false;
    const char *name = text_or(tool_group(log, compared, 1), titled);
    const char *reference = tool_group(log, compared, 2);
    /* Against several files, each line repeats the reference's mean. */
    const struct tool_figure *earlier =
        log->figures.count ? &log->figures.items[log->figures.count - 1] : NULL;
    if (!earlier || !text_equal(earlier->heading.title, name))
        add_quantity(log, name, compared, 3)->setting = reference;
    add_quantity(log, name, compared, 6)->setting = tool_group(log, compared, 5);
    return true;
}

static bool collect_text(struct tool_log *log, struct error *err)
{
    static struct regex *title, *own;
    struct strings labels = {0};
    const char *titled = "benchmark", *previous = "";
    for (const char *line = tool_next_line(log); line; previous = line, line = tool_next_line(log)) {
        if (*line == '|') {
            const struct strings cells = text_split(&log->arena, line, "|");
            if (cells.count > 2 && text_equal(cells.items[1], "Benchmark"))
                labels = cells;
            else if (labels.count && !read_table_row(log, &labels, &cells, err))
                return false;
        } else if (regex_matches(regex_fixed(&title, "\\A### (\\S+) ###\\z"), line)) {
            titled = tool_group(log, title, 1);
        } else if (*previous && strlen(line) == strlen(previous) && !line[strspn(line, "-=")]) {
            titled = previous;
        } else if (take_mean(log, line, titled)) {
            continue;
        } else if (strstr(line, MEAN)) {
            return error_fail(
                err,
                "line %d: this mean is in a form that mitibench does not read; import pyperf's JSON files",
                log->line);
        } else if (!regex_matches(
                       regex_fixed(&own,
                                   "\\A(?:[.+=-]+\\z|\\* |WARNING: the|Try to rerun|Run '|Use "
                                   "(?:pyperf|--quiet)|Benchmarks with tag|All benchmarks|Geometric mean)"),
                       line)) {
            tool_take_other(log, line);
        }
    }
    return true;
}

static bool collect(struct tool_log *log, struct error *err)
{
    return log->source->json ? collect_json(log, err) : collect_text(log, err);
}

static bool recognises(const struct source *source)
{
    static struct regex *mean, *row;
    return json_object_get(json_array_get(json_object_get(source->json, "benchmarks"), 0), "runs") ||
           tool_has_line(source, "Mean +- std dev: ", regex_fixed(&mean, MEAN)) ||
           tool_has_line(
               source, "x ",
               regex_fixed(&row, "\\A\\|.*\\| " QUANTITY ": [\\d.]+x (?:slower|faster|larger|smaller)"));
}

static bool read_output(const struct source *source, struct session *session, struct error *err)
{
    return tool_read(source, session, collect, "result of pyperf", err);
}

const struct reader pyperf_reader = {"pyperf", recognises, read_output};
