/* Prints the report of sessions, for `show` and `compare` and at the end of a run, and applies --fail-above.
 */
#include "results.h"

#include "operands.h"
#include "output.h"

#include "mitibench/clock.h"
#include "mitibench/explanation.h"
#include "mitibench/export.h"
#include "mitibench/gate.h"
#include "mitibench/report.h"

#include <math.h>

static void draw_session_heading(struct canvas *canvas, const struct session *session)
{
    struct line *line = canvas_line(canvas);
    if (session->id)
        line_printf(line, ROLE_TITLE, " Session %d:", session->id);
    line_printf(line, ROLE_TITLE, " %s", session->name);
    line_printf(line, ROLE_TEXT, "   %s", session_status_name(session->status));
    if (session_kind_of(session)->is_measured)
        line_printf(line, ROLE_TEXT, ", %s, %s", clock_local(session->started).text,
                    number_duration(session->seconds).text);
    const char *machine = machine_headline(canvas->arena, session_kind_of(session)->boots_kernels &&
                                                                  session->configurations.count
                                                              ? session->configurations.items[0].machine
                                                              : &session->machine);
    if (*machine && !session_kind_of(session)->is_remote)
        canvas_wrap(canvas, ROLE_QUIET, " ", machine);
}

static const char *row_status(struct arena *arena, const struct comparison *comparison, const struct row *row)
{
    const struct phrase extent = report_row_extent(comparison, row);
    EACH (session, comparison->sessions)
        EACH (workload_run, (*session)->workload_runs)
            if (comparison->sessions.count == 1 &&
                text_equal(workload_run->workload, row->heading.workload) &&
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
        if (with_samples) {
            report_samples(&canvas, comparison, row, NULL);
            report_usage(&canvas, comparison, row);
        }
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
    canvas_wrap(&canvas, ROLE_TEXT, "  ", cost_table_summary(&scratch, &table));
    output_print(invocation, &canvas, stdout);
    arena_free(&scratch);
}

/* What a session of `explain` or of many hosts shows in place of its bars. Returns false for any other. */
static bool print_overview(struct invocation *invocation, const struct comparison *comparison,
                           const char *view)
{
    struct arena *arena = &invocation->arena;
    struct canvas canvas = output_canvas(invocation, arena);
    if (!view && explanation_applies(comparison)) {
        const struct explanation explanation = explanation_make(arena, comparison, &invocation->history);
        explanation_draw(&canvas, &explanation);
    } else if (comparison->by_machine.count &&
               (view ? text_equal(view, "grid")
                     : session_kind_of(comparison->sessions.items[0])->is_remote)) {
        report_host_grid(&canvas, comparison);
    } else {
        return false;
    }
    EACH (row, comparison->rows)
        report_failures(&canvas, comparison, row);
    putchar('\n');
    output_print(invocation, &canvas, stdout);
    return true;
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

static void print_text(struct invocation *invocation, const struct comparison *comparison)
{
    const char *view = invocation->options.view;
    const bool costs = view ? text_equal(view, "costs") : text_equal(invocation->command->name, "compare");
    struct canvas top = output_canvas(invocation, &invocation->arena), summary = top, bottom = top;
    EACH (session, comparison->sessions)
        draw_session_heading(&top, *session);
    output_print(invocation, &top, stdout);
    const bool has_overview = print_overview(invocation, comparison, view);
    if (!has_overview && (!text_equal(view, "costs") || !comparison->pairs.count))
        print_bars(invocation, comparison, text_equal(view, "samples"));
    for (int i = 0; costs && !has_overview && i < comparison->pairs.count; i++)
        print_cost_table(invocation, comparison, i);
    if (!has_overview && (!costs || comparison->pairs.count > 1))
        report_overall(&summary, comparison);
    report_sections(&summary, comparison);
    report_read_back(&bottom, comparison);
    EACH (session, comparison->sessions)
        report_subrun_failures(&bottom, *session);
    report_notes(&bottom, &comparison->notes);
    for (const struct canvas *canvas = &summary; canvas; canvas = canvas == &summary ? &bottom : NULL) {
        if (canvas->count)
            putchar('\n');
        output_print(invocation, canvas, stdout);
    }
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
