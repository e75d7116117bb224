/* The output of `redis-benchmark --csv`, in which a row is a test and not a configuration. */
#include "tool_log.h"

#include <math.h>

/* Under the headings of the redis workload, so that its results stand beside these. */
static bool read_row(struct tool_log *log, const struct strings *header, const struct strings *cells,
                     struct error *err)
{
    const char *test = arena_printf(&log->arena, "Test: %s", cells->items[0]);
    if (cells->count != header->count)
        return error_fail(err, "line %d: the row has %d cells, and its header %d; save the output again",
                          log->line, cells->count, header->count);
    struct tool_figure *rate = tool_add(log,
                                        (struct heading){.title = "Redis",
                                                         .description = test,
                                                         .unit = "Requests Per Second",
                                                         .direction = DIRECTION_HIGHER},
                                        tool_number(cells->items[1]));
    if (text_equal(cells->items[1], "inf")) {
        rate->error = "it ended too soon for redis-benchmark to time";
        return true;
    }
    for (int i = 2; i < header->count; i++) {
        if (!text_has_word("avg_latency_ms p50_latency_ms p95_latency_ms p99_latency_ms", header->items[i]))
            continue;
        const struct heading heading = {
            .title = text_replace(&log->arena, header->items[i], "_latency_ms", " latency"),
            .description = arena_printf(&log->arena, "Redis - %s", test),
            .unit = "Milliseconds",
            .direction = DIRECTION_LOWER,
            .secondary = true};
        tool_add(log, heading, tool_number(cells->items[i]));
    }
    return true;
}

static bool collect(struct tool_log *log, struct error *err)
{
    struct csv_rows rows = {0};
    if (!tool_csv_rows(log, "rps", &rows, err))
        return false;
    const struct strings *header = NULL;
    EACH (row, rows) {
        const struct strings *cells = &row->cells;
        log->line = row->line;
        if (cells->count > 1 && text_equal(cells->items[1], "rps"))
            header = cells;
        else if (!header || cells->count < 2 || !*cells->items[1])
            tool_take_other(log, cells->items[0]);
        else if (!read_row(log, header, cells, err))
            return false;
    }
    session_note(log->session,
                 "Passed over the least and greatest latencies, which are those of single requests.");
    return true;
}

static bool recognises(const struct source *source)
{
    static struct regex *header;
    return tool_has_line(source, "avg_latency_ms",
                         regex_fixed(&header, "\\A[\" ]*test[\",;\\h]+rps[\",;\\h]+avg_latency_ms"));
}

static bool read_output(const struct source *source, struct session *session, struct error *err)
{
    return tool_read(source, session, collect, "result of `redis-benchmark --csv`", err);
}

const struct reader redis_benchmark_reader = {"redis-benchmark", recognises, read_output};
