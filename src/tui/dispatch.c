/* Dispatches input, and holds the table of screens and the actions that every screen has. */
#include "dispatch.h"

#include "dialog.h"
#include "help.h"
#include "options.h"
#include "picker.h"
#include "screens/screens.h"
#include "screens/setup_install.h"

#include <stdio.h>
#include <string.h>

enum { WHEEL_STEP = 3 /* rows */ };

const struct screen_ops *const screen_table[SCREEN_COUNT] = {[SCREEN_SETUP] = &setup_screen,
                                                             [SCREEN_RUN] = &run_screen,
                                                             [SCREEN_HISTORY] = &history_screen,
                                                             [SCREEN_COMPARE] = &compare_screen,
                                                             [SCREEN_TOP] = &top_screen};

static bool accept_filter(struct app *app, const char *text, struct error *err)
{
    struct filter *filter = &app->filters[app->screen];
    if (strlen(text) >= sizeof filter->text)
        return error_refuse(err, "a filter has at most %zu bytes", sizeof filter->text - 1);
    struct regex *regex = *text ? regex_compile(text, REGEX_ANY_CASE, err) : NULL;
    if (*text && !regex)
        return false;
    const struct filter spare = *filter;
    filter->regex = regex;
    snprintf(filter->text, sizeof filter->text, "%s", text);
    app_screen(app)->refilter(app);
    const bool accepted = regex_check(regex, err);
    regex_free(accepted ? spare.regex : regex);
    if (!accepted) {
        *filter = spare;
        app_screen(app)->refilter(app);
    }
    return accepted;
}

/* Half-typed patterns are often invalid; the last valid one stays in force meanwhile. */
static void change_filter(struct app *app, const char *text)
{
    struct error ignored;
    accept_filter(app, text, &ignored);
}

static void search(struct app *app)
{
    dialog_ask(app, "Filter (regular expression):", app->filters[app->screen].text, accept_filter);
    app->prompt.change = change_filter;
}

static const char *why_no_search(const struct app *app)
{
    const struct screen_ops *screen = app_screen(app);
    return screen->why_empty && !app->filters[app->screen].regex ? screen->why_empty(app) : NULL;
}

static void go_back(struct app *app)
{
    if (app->filters[app->screen].regex)
        change_filter(app, "");
    else
        app_show(app, app->previous_screen);
}

static void leave(struct app *app)
{
    app->quitting = true;
}

static void quit(struct app *app)
{
    if (app->run.runner)
        dialog_confirm(app, "Stop the run and quit? Its results are kept.", leave);
    else
        leave(app);
}

static struct cursor *active_cursor(struct app *app)
{
    return app->panel.title ? &app->panel.cursor : app_screen(app)->cursor(app);
}

#define MOVE(function, steps)                                                                                \
    static void function(struct app *app)                                                                    \
    {                                                                                                        \
        struct cursor *cursor = active_cursor(app);                                                          \
        cursor_move(cursor, steps);                                                                          \
    }
MOVE(move_up, -1)
MOVE(move_down, 1)
MOVE(page_up, -cursor->page)
MOVE(page_down, cursor->page)
MOVE(move_home, -cursor->count)
MOVE(move_end, cursor->count)

static const struct binding moving_bindings[] = {
    {{INPUT_UP, 'k'}, NULL, "Up", .act = move_up},
    {{INPUT_DOWN, 'j'}, NULL, "Down", .act = move_down},
    {{INPUT_PAGE_UP, INPUT_CONTROL('B')}, NULL, "A page up", .act = page_up},
    {{INPUT_PAGE_DOWN, INPUT_CONTROL('F')}, NULL, "A page down", .act = page_down},
    {{INPUT_HOME, 'g'}, NULL, "To the top", .act = move_home},
    {{INPUT_END, 'G'}, NULL, "To the end", .act = move_end},
};

static const struct keymap moving_keymap = KEYMAP(moving_bindings);

static void fill_help(const struct app *app, struct canvas *canvas)
{
    help_draw(app, canvas, &common_keymap, &moving_keymap);
}

static void show_help(struct app *app)
{
    dialog_page(app, "Help", fill_help);
}

static void show_options(struct app *app)
{
    dialog_menu(app, "Options", options_fill);
}

static void show_details(struct app *app)
{
    dialog_page(app, "Details", app_screen(app)->details);
}

#define SHOW(function, screen)                                                                               \
    static void function(struct app *app)                                                                    \
    {                                                                                                        \
        app_show(app, screen);                                                                               \
    }
SHOW(show_setup, SCREEN_SETUP)
SHOW(show_run, SCREEN_RUN)
SHOW(show_history, SCREEN_HISTORY)
SHOW(show_compare, SCREEN_COMPARE)
SHOW(show_top, SCREEN_TOP)

static const struct binding common_bindings[] = {
    {{INPUT_F(1), '?'}, "Help", "Show this help", .act = show_help},
    {{INPUT_F(2), 'o'}, "Options", "Change the options", .act = show_options},
    {{INPUT_F(3), '/'},
     "Search",
     "Filter the list by a regular expression",
     .act = search,
     .why_not = why_no_search},
    {{'i', INPUT_CONTROL('O')}, NULL, "Open a file of results", .act = picker_open},
    {{'1'}, NULL, "Setup screen", .act = show_setup},
    {{'2'}, NULL, "Run screen", .act = show_run},
    {{'3'}, NULL, "History screen", .act = show_history},
    {{'4'}, NULL, "Compare screen", .act = show_compare},
    {{'5'}, NULL, "Top screen", .act = show_top},
    {{INPUT_ENTER}, NULL, "Details of the selected row", .act = show_details},
    {{INPUT_ESCAPE}, NULL, "Close, clear the filter, or go back", .act = go_back},
    {{INPUT_F(10), 'q'}, "Quit", "Quit", .act = quit},
};

const struct keymap common_keymap = KEYMAP(common_bindings);

/* Returns the binding of a form's key, or of a key that closes the panel and then acts too; or NULL. */
static const struct binding *handle_panel_key(struct app *app, int key)
{
    if (app->panel.fill_menu && (key == INPUT_ENTER || key == ' ')) {
        panel_choose(app);
        return NULL;
    }
    const struct binding *own = keymap_find(app, &app->panel.form_keys, key);
    if (own)
        return own;
    if (app->panel.why_it_stays) {
        app_say(app, "%s", app->panel.why_it_stays);
        return NULL;
    }
    const bool only_closes = key == INPUT_ESCAPE || key == INPUT_ENTER || key == 'q';
    const struct binding *binding = only_closes ? NULL : keymap_find(app, &common_keymap, key);
    if (only_closes || binding)
        app->panel = (struct panel){0};
    return binding;
}

static const struct binding *find_screen_binding(const struct app *app, int key)
{
    const struct binding *own = keymap_find(app, &app_screen(app)->keymap, key);
    const struct binding *common = keymap_find(app, &common_keymap, key);
    if (own && common && binding_why_not(app, own))
        return common;
    return own ? own : common;
}

static void handle_key(struct app *app, int key)
{
    const struct binding *binding = keymap_find(app, &moving_keymap, key);
    if (!binding)
        binding = app->panel.title ? handle_panel_key(app, key) : find_screen_binding(app, key);
    if (!binding)
        return;
    const char *why_not = binding_why_not(app, binding);
    if (why_not)
        app_say(app, "%s", why_not);
    else
        binding->act(app);
}

/* A click selects a row or a cell; a click on the selected row acts as Space does. */
static void handle_click(struct app *app, struct input click)
{
    EACH (target, app->frame.targets) {
        if (target->y != click.y || click.x < target->left || click.x >= target->right)
            continue;
        if (target->key && app->prompt.label[0]) {
            prompt_handle(app, target->key);
        } else if (target->key) {
            handle_key(app, target->key);
        } else if (!app->prompt.label[0]) {
            const bool elsewhere = target->cursor != active_cursor(app);
            if (target->selected_column)
                *target->selected_column = target->column;
            if (elsewhere)
                handle_key(app, INPUT_TAB);
            if (!elsewhere && target->cursor->at == target->item)
                handle_key(app, ' ');
            else
                target->cursor->at = target->item;
        }
        return;
    }
}

void dispatch_input(struct app *app, struct input input)
{
    app->message.message[0] = '\0';
    if (input.key == INPUT_CLICK)
        handle_click(app, input);
    else if (app->prompt.label[0])
        prompt_handle(app, input.key);
    else if (input.key == INPUT_WHEEL_UP || input.key == INPUT_WHEEL_DOWN)
        cursor_move(active_cursor(app),
                    int_min(WHEEL_STEP, active_cursor(app)->page) * (input.key == INPUT_WHEEL_UP ? -1 : 1));
    else
        handle_key(app, input.key);
}

void dispatch_interrupt(struct app *app)
{
    if (app->prompt.label[0])
        prompt_handle(app, INPUT_ESCAPE);
    if (app->run.runner)
        run_command(&app->run, RUNNER_STOP);
    else if (setup_install_is_running(app))
        setup_install_cancel(app);
    else
        app->quitting = true;
}
