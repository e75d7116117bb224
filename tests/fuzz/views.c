/* Compares, draws and exports a fuzzed session. */
#include "views.h"

#include "../../src/format/redact/redact.h"

#include "mitibench/explanation.h"
#include "mitibench/export.h"
#include "mitibench/matrix_layout.h"
#include "mitibench/report.h"

#include <stdlib.h>

static int choose(uint64_t *choices, int count)
{
    const int chosen = (int)(*choices % (uint64_t)count);
    *choices /= (uint64_t)count;
    return chosen;
}

/* Each switch is mostly off, or the filters together would leave nothing to draw. */
static struct comparison_options choose_options(uint64_t *choices)
{
    static const char *const graphs[] = {NULL, "vertical", "line"};
    struct comparison_options options = {.graph = graphs[choose(choices, COUNT_OF(graphs))],
                                         .direction = choose(choices, 2) ? "lower" : NULL};
    bool *const switches[] = {&options.hide_noisy, &options.hide_incomplete,  &options.hide_unchanged,
                              &options.notable,    &options.remove_outliers,  &options.scalar,
                              &options.normalize,  &options.condense_options, &options.condense_versions,
                              &options.per_dollar, &options.separate};
    for (int i = 0; i < COUNT_OF(switches); i++)
        *switches[i] = choose(choices, 8) == 0;
    options.geomean = options.harmonic = options.wins = options.systems = options.runs = choose(choices, 2);
    return options;
}

static void draw_costs(struct canvas *canvas, const struct comparison *comparison, int pair)
{
    const struct cost_table table =
        cost_table_make(canvas->arena, comparison, pair, (enum cost_order)(pair % COST_ORDER_COUNT));
    report_differences(canvas->arena, comparison, &comparison->pairs.items[pair]);
    cost_table_heading(canvas, &table);
    for (int i = 0; i < table.row_count; i++)
        cost_table_row(canvas, &table, table.rows[i]);
    cost_table_overall(canvas, &table);
    cost_table_summary(canvas->arena, &table);
}

static void draw(struct canvas *canvas, const struct comparison *comparison)
{
    EACH (row, comparison->rows) {
        report_graph(canvas, comparison, row, report_row_extent(comparison, row).text);
        report_failures(canvas, comparison, row);
        report_samples(canvas, comparison, row, NULL);
        report_evidence(canvas, comparison, row, NULL);
    }
    for (int pair = 0; pair < comparison->pairs.count; pair++)
        draw_costs(canvas, comparison, pair);
    if (comparison->pairs.count) {
        report_cost_grid(canvas, comparison);
        matrix_draw(canvas, comparison);
    }
    if (comparison->by_machine.count)
        report_host_grid(canvas, comparison);
    if (explanation_applies(comparison)) {
        const struct explanation explanation =
            explanation_make(canvas->arena, comparison, &(struct history){"/nonexistent", "/nonexistent"});
        explanation_draw(canvas, &explanation);
        json_decref(export_explanation(&explanation));
    }
    report_overall(canvas, comparison);
    report_sections(canvas, comparison);
    report_read_back(canvas, comparison);
    report_comparison_notes(canvas, comparison);
    report_draw_conclusion(canvas, comparison, NULL);
}

static void export_to_memory(const struct export_format *format, const struct comparison *comparison,
                             int width)
{
    struct error err;
    char *bytes;
    size_t length;
    FILE *stream = open_memstream(&bytes, &length);
    if (!stream)
        abort();
    format->write(comparison, width, stream, &err);
    fclose(stream);
    free(bytes);
}

void views_exercise(const struct session *session, uint64_t choices)
{
    struct arena arena = {0};
    struct error err;
    struct canvas canvas = canvas_new(&arena, 40 + 40 * choose(&choices, 4));
    struct summary summary = summary_of(&arena, session);
    report_history_session(&canvas, &(struct summaries){&summary, 1, 1}, &summary, 0);
    report_machine(&canvas, &session->machine);
    report_subrun_failures(&canvas, session);

    /* A session beside itself is merged or pooled. */
    const struct pick picks[] = {{session, WHOLE_SESSION}, {session, WHOLE_SESSION}};
    const struct comparison_options options = choose_options(&choices);
    const int count = choose(&choices, 4) ? 1 : 2;
    struct redactor *redactor = choose(&choices, 2) ? redactor_new(NULL) : NULL;
    struct comparison *comparison =
        comparison_build(redactor ? redact_picks(redactor, picks, count) : picks, count, &options, &err);
    if (comparison) {
        draw(&canvas, comparison);
        export_to_memory(&export_formats[choose(&choices, export_format_count)], comparison, canvas.width);
    }
    comparison_free(comparison);
    redactor_free(redactor);
    arena_free(&arena);
}
