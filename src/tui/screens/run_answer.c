/* The answer with which the Run screen ends, and its export as a page. */
#include "run_answer.h"

#include "../export_prompt.h"
#include "run_state.h"

#include "mitibench/export.h"
#include "mitibench/file.h"

static void add_paragraph(struct canvas *canvas, const struct canvas *paragraph)
{
    if (canvas->count && paragraph->count)
        canvas_line(canvas);
    canvas_append(canvas, paragraph);
}

/* Returns whether they hold the means too. */
static bool draw_costs(const struct app *app, struct canvas *canvas)
{
    const struct report_view *view = report_view_find(app->live, NULL);
    if (view)
        view->draw(canvas, app->live, &app->history);
    else if (app->live->pairs.count)
        report_cost_grid(canvas, app->live);
    return view != NULL;
}

static void draw_failures(const struct app *app, struct canvas *canvas)
{
    EACH (row, app->live->rows) {
        struct canvas failures = canvas_new(canvas->arena, canvas->width);
        if (!row->heading.secondary)
            report_failures(&failures, app->live, row);
        if (failures.count)
            canvas_wrap(canvas, ROLE_TITLE, " ", report_row_name(canvas->arena, row));
        canvas_append(canvas, &failures);
    }
    report_subrun_failures(canvas, app->run.reader.session);
}

static void draw(const struct app *app, struct canvas *canvas, bool with_all)
{
    struct canvas costs = canvas_new(canvas->arena, canvas->width);
    struct canvas failures = costs, means = costs, notes = costs;
    line_add(canvas_line(canvas), ROLE_TITLE, " Conclusion");
    report_draw_conclusion(canvas, app->live, &app->history);
    draw_failures(app, &failures);
    const bool has_means = draw_costs(app, &costs);
    if (with_all && !has_means)
        report_overall(&means, app->live);
    if (with_all) {
        report_cost_changes(&means, app->live, NULL);
        report_kernels(&means, app->live);
        report_read_back(&notes, app->live);
    }
    report_comparison_notes(&notes, app->live);
    add_paragraph(canvas, &failures);
    add_paragraph(canvas, &costs);
    add_paragraph(canvas, &means);
    add_paragraph(canvas, &notes);
}

void run_answer_draw(const struct app *app, struct canvas *canvas)
{
    draw(app, canvas, false);
}

void run_answer_draw_all(const struct app *app, struct canvas *canvas)
{
    draw(app, canvas, true);
}

/* The file's extension chooses the format. */
static bool write_page(struct app *app, const char *path, bool force, struct error *err)
{
    const struct export_format *format = export_format_for_path(path);
    const struct export_request request = {.format = format ? format : export_format_find("html"),
                                           .width = EXPORT_TEXT_WIDTH,
                                           .path = path,
                                           .history_folder = app->history.folder,
                                           .force = force};
    if (!export_write(&request, &(struct pick){app->run.reader.session, WHOLE_SESSION}, 1,
                      (struct comparison_options){0}, err))
        return false;
    app_say(app, "Wrote %s.", text_or(path_real(&app->frame.arena, path), path));
    return true;
}

void run_answer_export(struct app *app)
{
    struct error err;
    const char *path = arena_printf(&app->arena, "mitibench-%d.html", app->run.reader.session->id);
    const bool is_taken = file_exists(path);
    if (!is_taken && write_page(app, path, false, &err))
        return;
    export_prompt_open(app, path, write_page);
    if (!is_taken)
        app_fail(app, &err);
}
