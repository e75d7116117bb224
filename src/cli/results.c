/* Prints the report of sessions, for `show` and `compare` and at the end of a run, and applies --fail-above.
 */
#include "results.h"

#include "operands.h"
#include "output.h"

#include "mitibench/clock.h"
#include "mitibench/explanation.h"
#include "mitibench/export.h"
#include "mitibench/gate.h"
#include "mitibench/matrix_layout.h"
#include "mitibench/report.h"

#include <math.h>

/* That of its first boot, if it has boots; without a kernel where they ran several. */
static struct machine heading_machine(const struct session *session)
{
    if (!session_kind_of(session)->boots_kernels || !session->configurations.count)
        return session->machine;
    struct machine machine = *session->configurations.items[0].machine;
    if (session->plan.kernels.count > 1)
        machine.facts[FACT_KERNEL] = NULL;
    return machine;
}

static void draw_session_heading(struct canvas *canvas, const struct session *session)
{
    const struct phrase number = session->id ? phrase_of("Session %d: ", session->id) : (struct phrase){""};
    const char *state = session_status_name(session->status);
    if (session->kind != SESSION_IMPORT)
        state = arena_printf(canvas->arena, "%s, %s, %s", state, clock_local(session->started).text,
                             number_duration(session->seconds).text);
    canvas_wrap(canvas, ROLE_TITLE, " ", arena_printf(canvas->arena, "%s%s", number.text, session->name));
    struct line *line = canvas->items[canvas->count - 1];
    if (line->count + 3 + text_width(state) > canvas->width)
        line = canvas_line(canvas);
    line_printf(line, ROLE_TEXT, "   %s", state);
    const struct machine shown = heading_machine(session);
    const char *machine = machine_headline(canvas->arena, &shown);
    if (*machine && !session_kind_of(session)->is_remote)
        canvas_wrap(canvas, ROLE_QUIET, " ", machine);
}

static const char *row_status(struct arena *arena, const struct comparison *comparison, const struct row *row)
{
    const struct phrase extent = report_row_extent(comparison, row);
    EACH (session, comparison->sessions)
        EACH (workload_run, (*session)->workload_runs)
            if (comparison->sessions.count == 1 &&
                text_equal(workload_run->workload, heading_run(&row->heading)) &&
                workload_run->state != WORKLOAD_RUN_DONE)
                return arena_printf(arena, "%s%s%s",
                                    workload_run->state == WORKLOAD_RUN_RUNNING
                                        ? "unfinished"
                                        : workload_run_state_name(workload_run->state),
                                    *extent.text ? ", " : "", extent.text);
    return arena_copy(arena, extent.text);
}

static void print_bars(struct invocation *invocation, const struct comparison *comparison, bool with_samples)
{
    EACH (row, comparison->rows) {
        struct arena scratch = {0};
        struct canvas canvas = output_canvas(invocation, &scratch);
        if (!row->condensed.continues)
            canvas_line(&canvas);
        report_graph(&canvas, comparison, row, row_status(&scratch, comparison, row));
        report_failures(&canvas, comparison, row);
        if (with_samples)
            report_evidence(&canvas, comparison, row, NULL);
        output_print(invocation, &canvas, stdout);
        arena_free(&scratch);
    }
}

static void print_cost_table(struct invocation *invocation, const struct comparison *comparison, int index)
{
    struct arena scratch = {0};
    struct canvas canvas = output_canvas(invocation, &scratch);
    const struct pair *pair = &comparison->pairs.items[index];
    const struct cost_table table = cost_table_make(&scratch, comparison, index, ORDER_BY_COST);
    canvas_line(&canvas);
    canvas_wrap(&canvas, ROLE_TITLE, " ",
                arena_printf(&scratch, "Cost of B (%s) against A (%s)",
                             comparison->columns.items[pair->other].label,
                             comparison->columns.items[pair->baseline].label));
    canvas_wrap(&canvas, ROLE_QUIET, " ", report_differences(&scratch, comparison, pair));
    cost_table_heading(&canvas, &table);
    for (int i = 0; i < table.row_count; i++)
        cost_table_row(&canvas, &table, table.rows[i]);
    cost_table_overall(&canvas, &table);
    if (comparison->pairs.count == 1 && comparison->rows.count > 1)
        canvas_wrap(&canvas, ROLE_QUIET, "  ", report_overall_limits(&scratch, comparison, pair));
    canvas_wrap(&canvas, ROLE_TEXT, "  ", cost_table_summary(&scratch, &table));
    output_print(invocation, &canvas, stdout);
    arena_free(&scratch);
}

static void print_overview(struct invocation *invocation, const struct comparison *comparison,
                           const struct report_view *overview)
{
    struct canvas canvas = output_canvas(invocation, &invocation->arena);
    overview->draw(&canvas, comparison, &invocation->history);
    EACH (row, comparison->rows)
        report_failures(&canvas, comparison, row);
    putchar('\n');
    output_print(invocation, &canvas, stdout);
}

/* These options change only what the bars show. */
static bool asks_for_bars(const struct comparison_options *options)
{
    return options->graph || options->normalize || options->per_dollar || options->highlight.count ||
           options->order.count || options->condense_options;
}

static bool shows_table(const struct invocation *invocation, const struct comparison *comparison)
{
    if (invocation->options.view)
        return text_equal(invocation->options.view, "table") && comparison->pairs.count;
    if (comparison->sessions.count < 2 || comparison->options.across || asks_for_bars(&comparison->options))
        return false;
    EACH (pair, comparison->pairs)
        if (!comparison_is_own_cost(comparison, pair))
            return false;
    return report_table_is_default(comparison);
}

static void print_table(struct invocation *invocation, const struct comparison *comparison)
{
    struct canvas canvas = output_canvas(invocation, &invocation->arena);
    canvas_line(&canvas);
    matrix_draw(&canvas, comparison);
    if (comparison->omits_pairs_across)
        canvas_wrap(&canvas, ROLE_QUIET, "  ", "--across adds the raw differences between the sessions.");
    EACH (row, comparison->rows)
        report_failures(&canvas, comparison, row);
    output_print(invocation, &canvas, stdout);
}

static void print_json(struct invocation *invocation, const struct comparison *comparison)
{
    json_t *report = export_report(comparison);
    if (explanation_applies(comparison)) {
        const struct explanation explanation =
            explanation_make(&invocation->arena, comparison, &invocation->history);
        json_put(report, "explanations", export_explanation(&explanation));
    }
    output_json(report);
}

/* Bars, tables of costs, or both. Appends to `summary` the means that those leave out. */
static void print_results(struct invocation *invocation, const struct comparison *comparison,
                          struct canvas *summary)
{
    const char *view = invocation->options.view;
    const bool costs = view ? text_equal(view, "costs") : text_equal(invocation->command->name, "compare");
    if (!text_equal(view, "costs") || !comparison->pairs.count)
        print_bars(invocation, comparison, text_equal(view, "samples"));
    if (costs)
        for (int i = 0; i < comparison->pairs.count; i++)
            print_cost_table(invocation, comparison, i);
    if (!costs || comparison->pairs.count > 1)
        report_overall(summary, comparison);
}

static void print_paragraph(const struct invocation *invocation, const struct canvas *canvas)
{
    if (canvas->count)
        putchar('\n');
    output_print(invocation, canvas, stdout);
}

static void print_conclusion(struct invocation *invocation, const struct comparison *comparison)
{
    struct canvas canvas = output_canvas(invocation, &invocation->arena);
    line_add(canvas_line(&canvas), ROLE_TITLE, " Conclusion");
    report_draw_conclusion(&canvas, comparison, &invocation->history);
    print_paragraph(invocation, &canvas);
}

static void print_text(struct invocation *invocation, const struct comparison *comparison)
{
    const char *view = invocation->options.view;
    const struct report_view *overview =
        view ? report_view_find(comparison, view) : report_view_default(comparison);
    struct canvas top = output_canvas(invocation, &invocation->arena), summary = top, bottom = top;
    EACH (session, comparison->sessions)
        draw_session_heading(&top, *session);
    output_print(invocation, &top, stdout);
    if (shows_table(invocation, comparison))
        print_table(invocation, comparison);
    else if (overview)
        print_overview(invocation, comparison, overview);
    else
        print_results(invocation, comparison, &summary);
    report_sections(&summary, comparison);
    report_read_back(&bottom, comparison);
    EACH (session, comparison->sessions)
        report_subrun_failures(&bottom, *session);
    report_comparison_notes(&bottom, comparison);
    print_paragraph(invocation, &summary);
    print_paragraph(invocation, &bottom);
    print_conclusion(invocation, comparison);
}

static enum exit_status apply_gate(struct invocation *invocation, const struct pick *picks, int count)
{
    enum { MOST_SHOWN = 10 };
    static const enum exit_status statuses[] = {[GATE_PASSED] = EXIT_DONE,
                                                [GATE_EXCEEDED] = EXIT_ABOVE_LIMIT,
                                                [GATE_FAILED] = EXIT_FAILED,
                                                [GATE_CANNOT_TELL] = EXIT_CANNOT_TELL};
    struct error err;
    struct gate_report report;
    if (isnan(invocation->gate.limit_pct))
        return EXIT_DONE;
    if (!gate_judge(&invocation->arena, picks, count, invocation->view, invocation->gate.limit_pct, &report,
                    &err))
        return output_error(&err);
    for (int i = 0; i < int_min(report.findings.count, MOST_SHOWN); i++)
        output_message("%s", report.findings.items[i]);
    if (report.findings.count > MOST_SHOWN)
        output_message("and %d more", report.findings.count - MOST_SHOWN);
    return statuses[report.outcome];
}

enum exit_status results_print(struct invocation *invocation, const struct pick *picks, int count)
{
    struct error err;
    invocation->view.history_folder = invocation->history.folder;
    /* A program gets every pair, and a reader sees all that the gate judges. */
    if (invocation->options.json || !isnan(invocation->gate.limit_pct))
        invocation->view.across = true;
    struct comparison *comparison = comparison_build(picks, count, &invocation->view, &err);
    if (!comparison)
        return output_error(&err);
    if (invocation->options.json)
        print_json(invocation, comparison);
    else
        print_text(invocation, comparison);
    fflush(stdout);
    enum exit_status status = apply_gate(invocation, picks, count);
    if (operands_report_damage(picks, count))
        status = EXIT_FAILED;
    comparison_free(comparison);
    return status;
}
