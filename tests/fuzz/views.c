#include "views.h"

#include "../../src/format/redact/redact.h"

#include "mitibench/explanation.h"
#include "mitibench/export.h"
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

static void draw_costs(struct sheet *sheet, const struct comparison *comparison, int pair)
{
    const struct cost_table table =
        cost_table_make(sheet->arena, comparison, pair, (enum cost_order)(pair % COST_ORDER_COUNT));
    report_differences(sheet->arena, comparison, &comparison->pairs.items[pair]);
    cost_table_heading(sheet, &table);
    for (int i = 0; i < table.row_count; i++)
        cost_table_row(sheet, &table, table.rows[i]);
    cost_table_overall(sheet, &table);
    cost_table_summary(sheet->arena, &table);
}

static void draw(struct sheet *sheet, const struct comparison *comparison)
{
    EACH (row, comparison->rows) {
        report_graph(sheet, comparison, row, report_row_extent(comparison, row).text);
        report_failures(sheet, comparison, row);
        report_samples(sheet, comparison, row, NULL);
        report_usage(sheet, comparison, row);
    }
    for (int pair = 0; pair < comparison->pairs.count; pair++)
        draw_costs(sheet, comparison, pair);
    if (comparison->pairs.count)
        report_cost_grid(sheet, comparison);
    if (comparison->by_machine.count)
        report_host_grid(sheet, comparison);
    if (explanation_applies(comparison)) {
        const struct explanation explanation =
            explanation_make(sheet->arena, comparison, &(struct history){"/nonexistent", "/nonexistent"});
        explanation_draw(sheet, &explanation);
        json_decref(export_explanation(&explanation));
    }
    report_overall(sheet, comparison);
    report_sections(sheet, comparison);
    report_read_back(sheet, comparison);
    report_notes(sheet, &comparison->notes);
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
    struct sheet sheet = sheet_new(&arena, 40 + 40 * choose(&choices, 4));
    const struct summary summary = summary_of(&arena, session);
    report_history_session(&sheet, &summary, 0);
    report_machine(&sheet, &session->machine);
    report_part_failures(&sheet, session);

    /* A session beside itself is merged or pooled. */
    const struct pick picks[] = {{session, WHOLE_SESSION}, {session, WHOLE_SESSION}};
    const struct comparison_options options = choose_options(&choices);
    const int count = choose(&choices, 4) ? 1 : 2;
    struct redactor *redactor = choose(&choices, 2) ? redactor_new(NULL) : NULL;
    struct comparison *comparison =
        comparison_build(redactor ? redact_picks(redactor, picks, count) : picks, count, &options, &err);
    if (comparison) {
        draw(&sheet, comparison);
        export_to_memory(&export_formats[choose(&choices, export_format_count)], comparison, sheet.width);
    }
    comparison_free(comparison);
    redactor_free(redactor);
    arena_free(&arena);
}
