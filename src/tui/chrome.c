/* The frame around every screen: tabs and run state above; the message and the key bar below. */
#include "chrome.h"

#include "dialog.h"
#include "dispatch.h"

#include <math.h>

enum { MAX_MESSAGE_LINES = 4 };

static struct phrase run_state(const struct app *app)
{
    if (!app->run.runner)
        return phrase_of("idle");
    return phrase_of("%s %.0f%%", app->run.progress.paused ? "paused" : "running",
                     floor(app->run.progress.fraction * 100));
}

static void draw_tabs(struct app *app)
{
    struct line *line = canvas_line(&app->frame.screen);
    const bool is_roomy = app->width >= 76;
    line_add(line, ROLE_TITLE, is_roomy ? " mitibench  " : " ");
    for (enum screen screen = 0; screen < SCREEN_COUNT; screen++) {
        const bool shown = screen == app->screen;
        frame_button(&app->frame, shown ? ROLE_TAB : ROLE_TEXT,
                     phrase_of(shown ? "[%d %s]" : " %d %s ", screen + 1, app->screens[screen]->name).text,
                     '1' + (int)screen);
        if (is_roomy)
            line_add(line, ROLE_TEXT, " ");
    }
    line_end_with(line, app->run.runner ? ROLE_MARK : ROLE_QUIET, run_state(app).text, app->width - 1);
}

/* 0 for a key that the key bar does not show now. */
static int button_width(const struct app *app, const struct binding *binding)
{
    const char *label = binding_label(app, binding);
    return label ? text_width(key_name(binding->keys[0]).text) + text_width(label) + 3 : 0;
}

static void draw_button(struct app *app, const struct binding *binding)
{
    const char *label = binding_label(app, binding);
    if (!label)
        return;
    frame_button(&app->frame, ROLE_KEY, phrase_of(" %s ", key_name(binding->keys[0]).text).text,
                 binding->keys[0]);
    frame_button(&app->frame, ROLE_KEY_LABEL, label, binding->keys[0]);
    line_add(app->frame.screen.items[app->frame.screen.count - 1], ROLE_TEXT, " ");
}

static const char *why_no_more(const struct app *app)
{
    return app->panel.cursor.at < app->panel.cursor.count - 1 ? NULL : "This is the end.";
}

static const char *why_no_choice(const struct app *app)
{
    return app->panel.menu.count ? NULL : "There is nothing to choose from.";
}

static struct keymap dialog_keys(const struct app *app)
{
    static const struct binding question[] = {{{'y'}, "Yes", NULL, .act = NULL},
                                              {{'n'}, "No", NULL, .act = NULL}};
    static const struct binding typing[] = {{{INPUT_ENTER}, "Accept", NULL, .act = NULL},
                                            {{INPUT_ESCAPE}, "Cancel", NULL, .act = NULL},
                                            {{INPUT_CONTROL('U')}, "Clear", NULL, .act = NULL}};
    static const struct binding path[] = {{{INPUT_ENTER}, "Accept", NULL, .act = NULL},
                                          {{INPUT_TAB}, "Complete", NULL, .act = NULL},
                                          {{INPUT_ESCAPE}, "Cancel", NULL, .act = NULL},
                                          {{INPUT_CONTROL('U')}, "Clear", NULL, .act = NULL}};
    static const struct binding menu[] = {{{INPUT_ENTER}, "Choose", NULL, .why_not = why_no_choice},
                                          {{INPUT_ESCAPE}, "Close", NULL, .act = NULL}};
    static const struct binding page[] = {{{INPUT_PAGE_DOWN}, "More", NULL, .why_not = why_no_more},
                                          {{INPUT_ESCAPE}, "Close", NULL, .act = NULL}};
    if (app->prompt.label[0] && app->prompt.folder)
        return (struct keymap)KEYMAP(path);
    if (app->prompt.label[0])
        return app->prompt.confirm ? (struct keymap)KEYMAP(question) : (struct keymap)KEYMAP(typing);
    if (app->panel.form_keys.count)
        return app->panel.form_keys;
    if (app->panel.title)
        return app->panel.fill_menu ? (struct keymap)KEYMAP(menu) : (struct keymap)KEYMAP(page);
    return (struct keymap){0};
}

/* Help comes first and Quit last. The screen's own keys get the room before Search, and Search before
 * Options. */
static void draw_key_bar(struct app *app)
{
    struct line *line = canvas_line(&app->frame.screen);
    const struct keymap dialog = dialog_keys(app), *own = &app_screen(app)->keymap;
    EACH (binding, dialog)
        draw_button(app, binding);
    if (dialog.count)
        return;
    const struct binding *help = &common_keymap.items[0],
                         *quit = &common_keymap.items[common_keymap.count - 1];
    const int end = app->width - button_width(app, quit);
    int spare = end - button_width(app, help);
    EACH (binding, *own)
        spare -= button_width(app, binding);
    const struct binding *options = keymap_find(app, &common_keymap, 'o'),
                         *search = keymap_find(app, &common_keymap, '/');
    draw_button(app, help);
    if (button_width(app, options) + button_width(app, search) <= spare)
        draw_button(app, options);
    if (button_width(app, search) <= spare)
        draw_button(app, search);
    EACH (binding, *own)
        if (line->count + button_width(app, binding) <= end)
            draw_button(app, binding);
    line_fit(line, end);
    draw_button(app, quit);
}

/* As many whole sentences as fit; a relative clause may go too. With room for none, the text as it is. */
static const char *fit_hint(struct arena *arena, const char *hint, int width)
{
    const char *fitting = hint;
    for (const char *at = hint; *at && text_width(hint) > width; at++) {
        if (!text_starts(at, ". ") && !text_starts(at, ", which "))
            continue;
        const char *start = arena_printf(arena, "%.*s.", (int)(at - hint), hint);
        if (text_width(start) <= width)
            fitting = start;
    }
    return fitting;
}

/* An error may take a few lines, so that its remedy is not cut off. */
static struct canvas message_lines(struct app *app)
{
    struct canvas canvas = frame_canvas(&app->frame);
    if (app->message.message[0])
        canvas_wrap(&canvas, app->message_role, " ", app->message.message);
    canvas.count = int_min(canvas.count, MAX_MESSAGE_LINES);
    if (app->prompt.label[0])
        prompt_draw(app, &canvas);
    if (canvas.count)
        return canvas;
    struct line *line = canvas_line(&canvas);
    const char *filter = app->filters[app->screen].text;
    const char *hint = app->panel.title ? NULL : app_screen(app)->hint(app);
    if (*filter && !app->panel.title)
        line_printf(line, ROLE_MARK, " Filter: %s (Esc clears it) ", filter);
    if (!hint)
        return canvas;
    line_add(line, ROLE_TEXT, " ");
    const int room = app->width - line->count;
    line_left(line, hint[0] == '!' ? ROLE_WARNING : ROLE_TEXT, fit_hint(canvas.arena, hint, room), room);
    return canvas;
}

static void draw_whole(struct app *app)
{
    struct frame *frame = &app->frame;
    const struct canvas message = message_lines(app);
    frame->body_end = app->height - 1 - message.count;
    draw_tabs(app);
    if (app->exposure)
        line_printf(canvas_line(&frame->screen), ROLE_ERROR, " ! %s; see `mitibench status`", app->exposure);
    if (app->panel.title)
        panel_draw(app);
    else
        app_screen(app)->draw(app);
    while (frame_room(frame))
        canvas_line(&frame->screen);
    frame->screen.count = frame->body_end;
    canvas_append(&frame->screen, &message);
    frame->caret_y += frame->body_end; /* the prompt counted from the first line of the message */
    draw_key_bar(app);
}

/* Padding takes the role of its text. A theme that gives that role a background or an underline would show
 * the padding too, as stray blocks. The selection is a bar, and keeps its own. */
static void unstyle_padding(struct line *line)
{
    for (int start = 0, end = 0; start < line->count; start = end) {
        const enum role role = line->items[start].role;
        while (end < line->count && line->items[end].role == role)
            end++;
        if (role == ROLE_SELECTED)
            continue;
        for (int x = start; x < end && line->items[x].character == ' '; x++)
            line->items[x].role = ROLE_TEXT;
        for (int x = end - 1; x >= start && line->items[x].character == ' '; x--)
            line->items[x].role = ROLE_TEXT;
    }
}

void chrome_draw(struct app *app)
{
    struct frame *frame = &app->frame;
    arena_free(&frame->arena);
    *frame = (struct frame){.caret_x = -1};
    frame->screen = canvas_new(&frame->arena, app->width);
    app->panel.menu = (struct menu){.arena = &frame->arena};
    if (app->width >= LEAST_WIDTH && app->height >= LEAST_HEIGHT)
        draw_whole(app);
    else
        canvas_wrap(&frame->screen, ROLE_WARNING, "",
                    phrase_of("Needs %dx%d; this is %dx%d. Enlarge the terminal, or press q.", LEAST_WIDTH,
                              LEAST_HEIGHT, app->width, app->height)
                        .text);
    frame->screen.count = int_min(frame->screen.count, app->height);
    EACH (line, frame->screen) {
        line_clip(*line, int_min((*line)->count, app->width));
        unstyle_padding(*line);
    }
}
