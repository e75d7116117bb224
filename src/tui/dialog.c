/* Pages, menus, and the prompt in the message line. */
#include "dialog.h"

#include "completion.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void dialog_page(struct app *app, const char *title,
                 void (*fill)(const struct app *app, struct canvas *canvas))
{
    app->panel = (struct panel){.title = title, .fill_page = fill};
}

void dialog_menu(struct app *app, const char *title, void (*fill)(const struct app *app, struct menu *menu))
{
    app->panel = (struct panel){.title = title, .fill_menu = fill};
}

void dialog_close(struct app *app)
{
    app->panel = (struct panel){0};
}

void menu_add(struct menu *menu, struct menu_item item)
{
    *VECTOR_ADD(menu->arena, *menu) = item;
}

void panel_choose(struct app *app)
{
    if (app->panel.cursor.at >= app->panel.menu.count)
        return;
    const struct menu_item item = app->panel.menu.items[app->panel.cursor.at];
    item.choose(app, &item);
}

static int draw_menu_item(const struct app *app, struct canvas *canvas, int index)
{
    enum { LABEL_WIDTH = 26 };
    const struct menu_item *item = &app->panel.menu.items[index];
    struct line *line = canvas_line(canvas);
    line_fit(line, 2);
    line_left(line, ROLE_TEXT, item->label,
              item->value ? int_max(LABEL_WIDTH, int_min(text_width(item->label) + 1, canvas->width / 2))
                          : canvas->width - 3);
    line_left(line, ROLE_MARK, item->value ? text_or(item->value, "-") : "", canvas->width - line->count - 1);
    return 0;
}

static void draw_menu(struct app *app)
{
    struct panel *panel = &app->panel;
    struct canvas details = frame_canvas(&app->frame);
    panel->fill_menu(app, &panel->menu);
    panel->cursor.count = panel->menu.count;
    cursor_move(&panel->cursor, 0);
    canvas_rule(&app->frame.screen, panel->title, NULL);
    if (panel->menu.notice) {
        struct canvas notice = frame_canvas(&app->frame);
        canvas_wrap(&notice, ROLE_ERROR, " ", panel->menu.notice);
        notice.count = int_min(notice.count, frame_room(&app->frame) / 2);
        canvas_append(&app->frame.screen, &notice);
    }
    canvas_rule(&details, NULL, NULL);
    canvas_wrap(&details, ROLE_TEXT, " ",
                panel->menu.count ? text_or(panel->menu.items[panel->cursor.at].help, "")
                                  : "Nothing to choose from.");
    if (details.count < 3)
        canvas_line(&details);
    frame_list_and_details(
        &app->frame, app,
        (struct list){.cursor = &panel->cursor, .count = panel->menu.count, .draw = draw_menu_item},
        &details);
}

/* On a page the cursor is the first line shown. */
static void draw_page(struct app *app)
{
    struct panel *panel = &app->panel;
    struct canvas page = frame_canvas(&app->frame);
    panel->fill_page(app, &page);
    const int height = frame_room(&app->frame) - 1;
    panel->cursor.count = int_max(page.count - height + 1, 1);
    panel->cursor.page = height - 1;
    cursor_move(&panel->cursor, 0);
    const int first = panel->cursor.at, end = int_min(first + height, page.count);
    canvas_rule(&app->frame.screen, panel->title,
                page.count > height ? phrase_of("lines %d-%d of %d", first + 1, end, page.count).text : NULL);
    for (int i = first; i < end; i++)
        line_join(canvas_line(&app->frame.screen), page.items[i]);
}

void panel_draw(struct app *app)
{
    if (app->panel.draw_form)
        app->panel.draw_form(app);
    else if (app->panel.fill_menu)
        draw_menu(app);
    else
        draw_page(app);
}

void dialog_ask(struct app *app, const char *label, const char *initial,
                bool (*accept)(struct app *app, const char *text, struct error *err))
{
    struct prompt *prompt = &app->prompt;
    *prompt = (struct prompt){.accept = accept};
    snprintf(prompt->label, sizeof prompt->label, "%s", label);
    while (*initial && prompt->length < COUNT_OF(prompt->text) - 1)
        prompt->text[prompt->length++] = text_next(&initial);
    prompt->caret = prompt->length;
}

void dialog_ask_path(struct app *app, const char *label, const char *initial,
                     bool (*accept)(struct app *app, const char *text, struct error *err))
{
    dialog_ask(app, label, initial, accept);
    app->prompt.folder = ".";
}

static bool takes_path(const struct field *field)
{
    return text_equal(field->argument, "FILE") || text_equal(field->argument, "FOLDER");
}

void dialog_ask_field(struct app *app, const char *label, const char *initial, const struct field *field,
                      bool (*accept)(struct app *app, const char *text, struct error *err))
{
    const bool takes_command =
        text_equal(field->argument, "COMMAND") || text_has_word("command cc", field->name);
    const bool is_remote = text_equal(field->name, "host-command");
    dialog_ask(app, label, initial, accept);
    app->prompt.data = field;
    app->prompt.has_words = takes_command || field->type == FIELD_LIST;
    if (takes_path(field) || (takes_command && !is_remote))
        app->prompt.folder = ".";
}

const char *dialog_next_choice(struct app *app, const struct field *field, const char *present)
{
    const struct strings choices = text_split(&app->frame.arena, text_or(field->argument, "yes"), "|");
    const int next = strings_find(&choices, text_or(present, "")) + 1;
    return next < choices.count ? choices.items[next] : "";
}

/* A kernel's path may follow its label. */
const char *dialog_field_value(struct app *app, const struct field *field, const char *typed)
{
    const char *labelled = field->type == FIELD_LIST ? strstr(typed, "=~/") : NULL;
    if (!takes_path(field))
        return typed;
    if (labelled)
        return arena_printf(&app->arena, "%.*s=%s", (int)(labelled - typed), typed,
                            dialog_path(app, labelled + 1));
    return *typed == '~' ? dialog_path(app, typed) : typed;
}

void dialog_confirm(struct app *app, const char *question, void (*confirm)(struct app *app))
{
    app->prompt = (struct prompt){.confirm = confirm};
    snprintf(app->prompt.label, sizeof app->prompt.label, "%s (y/n)", question);
}

void dialog_confirm_page(struct app *app, const char *question, void (*confirm)(struct app *app))
{
    dialog_confirm(app, question, confirm);
    app->prompt.has_page = true;
}

/* No shell reads what is typed here, so ~ is ours to expand. */
const char *dialog_path(struct app *app, const char *typed)
{
    return (text_starts(typed, "~/") || text_equal(typed, "~")) && getenv("HOME")
               ? arena_printf(&app->arena, "%s%s", getenv("HOME"), typed + 1)
               : arena_copy(&app->arena, typed);
}

static const char *typed_text(struct arena *arena, const struct prompt *prompt, int from, int to)
{
    const wchar_t *source = prompt->text + from;
    const size_t bytes = (size_t)(to - from) * MB_LEN_MAX;
    char *text = arena_alloc(arena, bytes + 1);
    wcsnrtombs(text, &source, (size_t)(to - from), bytes, &(mbstate_t){0});
    return text;
}

static void erase(struct prompt *prompt, int from, int to)
{
    if (from < 0 || to > prompt->length)
        return;
    wmemmove(prompt->text + from, prompt->text + to, (size_t)(prompt->length - to));
    prompt->length -= to - from;
    prompt->caret = from;
}

static int word_start(const struct prompt *prompt)
{
    int start = prompt->caret;
    while (start > 0 && prompt->text[start - 1] == ' ')
        start--;
    while (start > 0 && prompt->text[start - 1] != ' ')
        start--;
    return start;
}

/* The columns of a prompt's line: all but a margin on each side. */
static int prompt_width(const struct app *app)
{
    return app->width - 2;
}

static void insert(struct app *app, wchar_t character)
{
    struct prompt *prompt = &app->prompt;
    if (prompt->length == COUNT_OF(prompt->text) - 1) {
        app_say(app, "This line holds %d characters at most.", prompt->length);
        return;
    }
    wmemmove(prompt->text + prompt->caret + 1, prompt->text + prompt->caret,
             (size_t)(prompt->length - prompt->caret));
    prompt->length++;
    prompt->text[prompt->caret++] = character;
}

static void complete_path(struct app *app)
{
    struct arena *arena = &app->frame.arena;
    const struct prompt *prompt = &app->prompt;
    const char *typed = typed_text(arena, prompt, 0, prompt->caret);
    const struct completion completion = prompt->has_words ? completion_of_word(arena, prompt->folder, typed)
                                                           : completion_of_path(arena, prompt->folder, typed);
    for (const char *rest = completion.addition; *rest;)
        insert(app, text_next(&rest));
    if (!completion.names.count)
        app_say(app, "No file or folder starts like that.");
    else if (completion.names.count > 1)
        app_say(app, "%d match: %s", completion.names.count, strings_join(arena, &completion.names, "  "));
}

static void edit(struct app *app, int key)
{
    struct prompt *prompt = &app->prompt;
    if (key == INPUT_TAB && prompt->folder) {
        complete_path(app);
    } else if (key == INPUT_BACKSPACE) {
        erase(prompt, prompt->caret - 1, prompt->caret);
    } else if (key == INPUT_DELETE) {
        erase(prompt, prompt->caret, prompt->caret + 1);
    } else if (key == INPUT_CONTROL('U')) {
        erase(prompt, 0, prompt->length);
    } else if (key == INPUT_CONTROL('K')) {
        erase(prompt, prompt->caret, prompt->length);
    } else if (key == INPUT_CONTROL('W')) {
        erase(prompt, word_start(prompt), prompt->caret);
    } else if (key == INPUT_UP || key == INPUT_DOWN) {
        const int step = key == INPUT_UP ? -prompt_width(app) : prompt_width(app);
        prompt->caret = int_clamp(prompt->caret + step, 0, prompt->length);
    } else if (key == INPUT_LEFT || key == INPUT_RIGHT) {
        prompt->caret = int_clamp(prompt->caret + (key == INPUT_LEFT ? -1 : 1), 0, prompt->length);
    } else if (key == INPUT_HOME || key == INPUT_CONTROL('A')) {
        prompt->caret = 0;
    } else if (key == INPUT_END || key == INPUT_CONTROL('E')) {
        prompt->caret = prompt->length;
    } else if (key >= ' ' && key < INPUT_UP) {
        insert(app, (wchar_t)key);
    }
}

const char *prompt_text(struct app *app)
{
    return text_trim((char *)typed_text(&app->frame.arena, &app->prompt, 0, app->prompt.length));
}

/* A secret keeps its spaces, and leaves no copy behind. */
static void close_secret(struct app *app, bool is_accepted)
{
    struct prompt *prompt = &app->prompt;
    char *text = (char *)typed_text(&app->frame.arena, prompt, 0, prompt->length);
    struct error err;
    if (is_accepted && !prompt->accept(app, text, &err))
        app_fail(app, &err);
    explicit_bzero(text, strlen(text));
    explicit_bzero(prompt, sizeof *prompt);
}

void prompt_handle(struct app *app, int key)
{
    if (app->prompt.is_secret) {
        if (key == INPUT_ENTER || key == INPUT_ESCAPE)
            close_secret(app, key == INPUT_ENTER);
        else
            edit(app, key);
        return;
    }
    /* A copy, because an answer may open the next prompt. */
    const struct prompt prompt = app->prompt;
    struct error err;
    if (prompt.confirm || key == INPUT_ESCAPE || key == INPUT_ENTER)
        app->prompt.label[0] = '\0';
    if (prompt.confirm) {
        if (key == 'y' || key == 'Y')
            prompt.confirm(app);
        else if (prompt.has_page)
            dialog_close(app);
    } else if (key == INPUT_ENTER) {
        if (!prompt.accept(app, prompt_text(app), &err)) {
            app->prompt = prompt; /* what was typed stays, to be corrected */
            app_fail(app, &err);
        }
    } else {
        edit(app, key);
        if (prompt.change)
            prompt.change(app, key == INPUT_ESCAPE
                                   ? ""
                                   : typed_text(&app->frame.arena, &app->prompt, 0, app->prompt.length));
    }
}

/* Returns the last line, or a new one if a character of that many columns does not fit there. */
static struct line *line_with_room(const struct app *app, struct canvas *lines, int columns)
{
    if (lines->items[lines->count - 1]->count + columns > 1 + prompt_width(app))
        line_fit(canvas_line(lines), 1);
    return lines->items[lines->count - 1];
}

/* A long text wraps, and scrolls once it fills a third of the screen. */
void prompt_draw(struct app *app, struct canvas *canvas)
{
    const struct prompt *prompt = &app->prompt;
    struct canvas lines = canvas_new(canvas->arena, canvas->width);
    canvas_wrap(&lines, prompt->confirm ? ROLE_WARNING : ROLE_TITLE, " ", prompt->label);
    line_add(lines.items[lines.count - 1], ROLE_TEXT, " ");
    int caret_line = 0;
    const int length = prompt->is_secret ? 0 : prompt->length;
    for (int at = 0; at <= length; at++) {
        const bool is_end = at == length;
        struct line *line = line_with_room(app, &lines, is_end ? 1 : wcwidth(prompt->text[at]));
        if (at == int_min(prompt->caret, length)) {
            app->frame.caret_x = int_min(line->count, app->width - 1);
            caret_line = lines.count - 1;
        }
        if (!is_end)
            line_add(line, ROLE_TEXT, typed_text(lines.arena, prompt, at, at + 1));
    }
    const int height = int_min(lines.count, app->height / 3), first = int_max(caret_line - height + 1, 0);
    app->frame.caret_y = canvas->count + caret_line - first;
    for (int i = first; i < first + height; i++)
        line_join(canvas_line(canvas), lines.items[i]);
}
