/* The form for the user's own command: its rows, the help of the selected one, and what the planner says. */
#include "command_form.h"

#include "../dialog.h"
#include "../launch.h"
#include "command_rows.h"
#include "command_save.h"
#include "command_text.h"
#include "setup_state.h"

enum { LABEL_WIDTH = 19, VALUE_LINES = 3, HELP_LINES = 3, VERDICT_LINES = 4, LEAST_LIST_LINES = 4 };

static struct command_row row_at(const struct app *app, struct arena *arena, int index)
{
    const struct command_rows rows = command_rows_list(arena, &app->setup->command);
    return rows.items[int_clamp(index, 0, rows.count - 1)];
}

static struct command_row selected_row(struct app *app)
{
    return row_at(app, &app->frame.arena, app->panel.cursor.at);
}

/* Makes the command as it would be with that text in the selected row. */
static bool changed_command(struct app *app, struct arena *arena, const char *text, struct plan *command,
                            struct error *err)
{
    const struct command_row row = selected_row(app);
    *command = app->setup->command;
    return command_set_value(arena, command, row.field, row.item, dialog_field_value(app, row.field, text),
                             err);
}

static bool accept_value(struct app *app, const char *text, struct error *err)
{
    struct plan command;
    if (!changed_command(app, &app->arena, text, &command, err))
        return false;
    setup_set_command(app, &command);
    return true;
}

static void cut(struct canvas *canvas, int height)
{
    if (canvas->count <= height)
        return;
    canvas->count = height;
    if (height)
        line_end_with(canvas->items[height - 1], ROLE_QUIET, "..", canvas->width - 1);
}

static int draw_row(const struct app *app, struct canvas *canvas, int index)
{
    const struct command_row row = row_at(app, canvas->arena, index);
    const char *blank =
        text_equal(row.field->name, "toggle-on") ? text_or(app->options.toggle_on, row.blank) : row.blank;
    struct canvas value = canvas_new(canvas->arena, canvas->width - LABEL_WIDTH - 1);
    canvas_wrap(&value, row.value ? ROLE_MARK : ROLE_QUIET, "",
                row.value ? row.value : phrase_of(*blank ? "(%s)" : "%s", blank).text);
    cut(&value, VALUE_LINES);
    if (row.heading)
        line_printf(canvas_line(canvas), ROLE_TITLE, " %s", row.heading);
    for (int i = 0; i < value.count; i++) {
        struct line *line = canvas_line(canvas);
        line_left(line, ROLE_TEXT, i ? "" : phrase_of("  %s", row.label).text, LABEL_WIDTH);
        line_join(line, value.items[i]);
    }
    return row.heading ? 1 : 0;
}

static void draw_verdict(struct canvas *canvas, const struct session *session, const struct error *refusal)
{
    canvas_rule(canvas, session ? "Plan" : "It cannot run yet",
                session ? planner_duration(session).text : NULL);
    if (!session)
        canvas_wrap(canvas, ROLE_ERROR, " ", refusal->message);
    else if (plan_compares_commands(&session->plan))
        canvas_wrap(canvas, ROLE_TEXT, " ",
                    "No toggle is varied, so the commands are compared with the first.");
    else
        canvas_wrap(canvas, ROLE_TEXT, " ", planner_describe(canvas->arena, session));
}

/* While a value is being typed, this is about the command as Enter would make it. */
static struct canvas verdict_lines(struct app *app)
{
    const struct setup_state *setup = app->setup;
    const bool is_typing = app->prompt.label[0] && app->prompt.accept == accept_value;
    struct canvas canvas = frame_canvas(&app->frame);
    struct plan command = setup->command;
    struct error err;
    if (is_typing && !changed_command(app, canvas.arena, prompt_text(app), &command, &err)) {
        draw_verdict(&canvas, NULL, &err);
    } else if (!command.commands.count) {
        error_refuse(&err, "There is no command; type one in the first row.");
        draw_verdict(&canvas, NULL, &err);
    } else if (!is_typing && setup->ticked[setup_command_index(app)]) {
        draw_verdict(&canvas, setup->planned_session, &setup->refusal);
    } else {
        struct session *session = setup_try_command(app, &command, &err);
        draw_verdict(&canvas, session, &err);
        session_free(session);
    }
    return canvas;
}

/* Where room is short, the help gives way first. */
static void draw(struct app *app)
{
    struct frame *frame = &app->frame;
    const struct setup_state *setup = app->setup;
    const struct command_row row = selected_row(app);
    const bool is_left_out = setup->command.commands.count && !setup->ticked[setup_command_index(app)];
    canvas_rule(&frame->screen, app->panel.title, is_left_out ? "not ticked; a change or r ticks it" : NULL);

    struct canvas help = frame_canvas(frame), verdict = verdict_lines(app);
    const int spare = int_max(frame_room(frame) - LEAST_LIST_LINES, 0);
    cut(&verdict, int_min(1 + VERDICT_LINES, spare));
    canvas_rule(&help, phrase_of("--%s", row.field->name).text, NULL);
    canvas_wrap(&help, ROLE_TEXT, " ", row.help);
    while (help.count < HELP_LINES)
        canvas_line(&help);
    cut(&help, spare - verdict.count > 1 ? int_min(1 + HELP_LINES, spare - verdict.count) : 0);

    const struct canvas rows =
        frame_list(frame, app,
                   (struct list){.cursor = &app->panel.cursor,
                                 .count = command_rows_list(&frame->arena, &setup->command).count,
                                 .draw = draw_row,
                                 .width = app->width,
                                 .height = frame_room(frame) - help.count - verdict.count});
    canvas_append(&frame->screen, &rows);
    canvas_append(&frame->screen, &help);
    canvas_append(&frame->screen, &verdict);
}

static void store(struct app *app, const char *text)
{
    struct error err;
    if (!accept_value(app, text, &err))
        app_fail(app, &err);
}

static void edit(struct app *app)
{
    const struct command_row row = selected_row(app);
    if (row.field->type == FIELD_FLAG || row.field->type == FIELD_CHOICE)
        store(app, dialog_next_choice(app, row.field, row.value));
    else
        dialog_ask_field(app, phrase_of("%s:", row.field->name).text, text_or(row.value, ""), row.field,
                         accept_value);
}

static void remove_confirmed(struct app *app)
{
    store(app, "");
}

static void remove_value(struct app *app)
{
    dialog_confirm(app, phrase_of("Remove %s?", selected_row(app).label).text, remove_confirmed);
}

static const char *why_no_removal(const struct app *app)
{
    struct arena scratch = {0};
    const bool has_value = row_at(app, &scratch, app->panel.cursor.at).value != NULL;
    arena_free(&scratch);
    return has_value ? NULL : "This row holds nothing to remove.";
}

static const char *why_no_command(const struct app *app)
{
    return app->setup->command.commands.count ? NULL : "There is no command yet; type one in the first row.";
}

static const char *why_no_run(const struct app *app)
{
    return app->run.runner ? "A run is in progress, and a second would disturb it." : why_no_command(app);
}

static void clear_confirmed(struct app *app)
{
    const struct plan empty = plan_default();
    app->setup->saved_name = NULL;
    setup_set_command(app, &empty);
    command_form_open(app);
}

static void clear(struct app *app)
{
    dialog_confirm(app, "Clear the whole form? Saved workloads stay.", clear_confirmed);
}

static void run(struct app *app)
{
    struct setup_state *setup = app->setup;
    setup_set_command(app, &setup->command);
    if (setup->planned_session)
        launch_start(app, &setup->plan);
    else
        app_say(app, "It cannot run yet; the reason stands above.");
}

static const struct binding bindings[] = {
    {{INPUT_ENTER, ' '}, "Edit", NULL, .act = edit},
    {{'d', INPUT_DELETE, INPUT_F(8)}, "Remove", NULL, .act = remove_value, .why_not = why_no_removal},
    {{'n'}, "New", NULL, .act = clear},
    {{'s'}, "Save", NULL, .act = command_save_ask, .why_not = why_no_command},
    {{'r', INPUT_F(5)}, "Run", NULL, .act = run, .why_not = why_no_run},
    {{INPUT_ESCAPE}, "Close", NULL, .act = dialog_close},
};

void command_form_open(struct app *app)
{
    app_show(app, SCREEN_SETUP);
    app->panel = (struct panel){.title = "Your command", .draw_form = draw, .form_keys = KEYMAP(bindings)};
    if (!app->setup->command.commands.count)
        edit(app);
}

/* Setup has no room to show what an earlier command has left in the form. */
static void mention_options(struct app *app)
{
    const struct command_rows rows = command_rows_list(&app->frame.arena, &app->setup->command);
    struct strings names = {0};
    for (int i = 1; i < rows.count; i++)
        if (rows.items[i].value)
            strings_add_once(&app->frame.arena, &names, rows.items[i].label);
    if (names.count)
        app_say(app, "It keeps the rest of its form (e): %s.", strings_join(&app->frame.arena, &names, ", "));
}

static bool accept_line(struct app *app, const char *text, struct error *err)
{
    struct plan command = app->setup->command;
    if (!command_set_value(&app->arena, &command, plan_field_find("command"), 0, text, err))
        return false;
    setup_set_command(app, &command);
    if (*text)
        mention_options(app);
    return true;
}

void command_ask(struct app *app)
{
    const struct strings *lines = &app->setup->command.commands;
    dialog_ask_field(app, "Command:", lines->count ? lines->items[0] : "", plan_field_find("command"),
                     accept_line);
}

static void choose_form(struct app *app, const struct menu_item *item)
{
    (void)item;
    command_form_open(app);
}

void command_form_add_option(const struct app *app, struct menu *menu)
{
    menu_add(menu, (struct menu_item){"command", command_summary(menu->arena, &app->setup->command),
                                      "Your own command, with its server, steps, input, pattern and further "
                                      "figures. On Setup, e opens the same form.",
                                      choose_form, NULL});
}
