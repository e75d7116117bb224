/* The console's state and behaviour, without a terminal: input goes in, and a frame comes out. */
#ifndef MITIBENCH_APP_H
#define MITIBENCH_APP_H

#include "frame.h"
#include "input.h"
#include "mitibench/report.h"
#include "mitibench/run.h"
#include "mitibench/theme.h"

enum { LEAST_WIDTH = 60, LEAST_HEIGHT = 16 };

/* One table feeds dispatch, the key bar and the help, so they cannot disagree. */
struct binding {
    int keys[3];       /* the key bar shows the first */
    const char *label; /* NULL: not in the key bar */
    const char *help;
    void (*act)(struct app *app);
};

struct keymap {
    const struct binding *items;
    int count;
};

#define KEYMAP(bindings)                                                                                     \
    {                                                                                                        \
        bindings, COUNT_OF(bindings)                                                                         \
    }

enum screen { SCREEN_SETUP, SCREEN_RUN, SCREEN_HISTORY, SCREEN_COMPARE, SCREEN_COUNT };

/* Only `close` and `enter` may be NULL. */
struct view {
    const char *name;
    struct keymap keymap;
    void (*open)(struct app *app);
    void (*close)(struct app *app);
    void (*enter)(struct app *app);
    void (*refilter)(struct app *app);
    void (*draw)(struct app *app); /* the body, from the context line on */
    struct cursor *(*cursor)(struct app *app);
    void (*details)(const struct app *app, struct canvas *canvas); /* all about the selected item */
    const char *(*hint)(struct app *app);                          /* for the message line */
};

extern const struct view setup_view, run_view, history_view, compare_view;

struct menu_item {
    const char *label, *value, *help;
    void (*choose)(struct app *app, const struct menu_item *item);
    const void *data;
};

struct menu {
    struct arena *arena;
    struct menu_item *items;
    int count, capacity;
};

/* Covers the body: a page to read, or a menu. It is filled anew for each frame. */
struct panel {
    const char *title; /* NULL when closed */
    void (*fill_page)(const struct app *app, struct canvas *canvas);
    void (*fill_menu)(const struct app *app, struct menu *menu);
    struct cursor cursor;
    struct menu menu; /* in the frame's arena */
};

/* Takes the message line: a text to type, or a question to answer with y or n. */
struct prompt {
    char label[200]; /* empty when closed */
    wchar_t text[1024];
    int length, caret;
    bool (*accept)(struct app *app, const char *text, struct error *err);
    void (*change)(struct app *app, const char *text); /* at each key; with "" on Esc */
    void (*confirm)(struct app *app);
    const void *data;
};

struct filter {
    char text[256];
    struct regex *regex; /* NULL lets everything through */
};

/* A session or one of its configurations, chosen for comparison. The first is the baseline. */
struct mark {
    int session, configuration;
};

enum { MAX_MARKS = 26 };

struct app {
    struct arena arena;
    struct survey survey;
    struct history history;
    const char *exposure; /* shown on every screen in a campaign's boot; otherwise NULL */
    struct theme theme;
    bool theme_changed, quitting;
    int width, height;
    enum screen screen, previous_screen;
    struct frame frame;
    struct panel panel;
    struct prompt prompt;
    struct filter filters[SCREEN_COUNT];
    struct error message; /* shown until the next key */
    enum role message_role;

    struct plan options; /* the plan, less what the Setup lists decide */
    struct run run;
    /* A run that waits for consent: a plan to start, or a session to resume. */
    struct {
        json_t *plan;
        int session;
        struct strings changes;
    } pending;
    struct comparison *live; /* of the run's session */
    struct mark marks[MAX_MARKS];
    int mark_count;
    int opened_session; /* what Compare shows without marks; 0 for the newest */

    const char *folder; /* that the file picker shows */
    struct strings folder_names;

    /* Each view's own. */
    struct setup_state *setup;
    struct run_state *running;
    struct history_state *listing;
    struct compare_state *comparing;
};

/* app.c. The site and the history must outlive the app. */
void app_open(struct app *app, struct survey survey, struct history history);
void app_close(struct app *app);
const struct view *app_view(const struct app *app);
void app_show(struct app *app, enum screen screen);
void app_handle(struct app *app, struct input input);
/* Ctrl-C: closes a prompt, stops the run, or quits. */
void app_interrupt(struct app *app);
void app_say(struct app *app, const char *format, ...) PRINTF_LIKE(2, 3);
void app_fail(struct app *app, const struct error *err);
/* Whether any of the texts passes the screen's filter. */
bool app_filter_passes(const struct app *app, enum screen screen, const char *a, const char *b);
extern const struct keymap common_keymap, moving_keymap;
extern const struct view *const views[SCREEN_COUNT];

/* chrome.c: what every screen has around its body. */
void app_draw(struct app *app);

/* keymap.c */
const struct binding *keymap_find(const struct keymap *keymap, int key);
struct phrase key_name(int key);
void keymap_help(const struct app *app, struct canvas *canvas);

/* dialog.c */
void dialog_page(struct app *app, const char *title,
                 void (*fill)(const struct app *app, struct canvas *canvas));
void dialog_menu(struct app *app, const char *title, void (*fill)(const struct app *app, struct menu *menu));
void menu_add(struct menu *menu, struct menu_item item);
void dialog_ask(struct app *app, const char *label, const char *initial,
                bool (*accept)(struct app *app, const char *text, struct error *err));
void dialog_confirm(struct app *app, const char *question, void (*confirm)(struct app *app));
void prompt_handle(struct app *app, int key);
void prompt_draw(struct app *app, struct line *line);
void panel_choose(struct app *app);
void panel_draw(struct app *app);

/* files.c */
void files_open(struct app *app);
void files_export(struct app *app);

/* options.c */
void options_fill(const struct app *app, struct menu *menu);

/* launch.c: the console's one run. */
void app_start(struct app *app, const struct plan *plan);
void app_resume(struct app *app, int id);
/* Takes over a run, and shows it. */
void app_adopt_run(struct app *app, struct run run);
/* Compares the run's session anew. */
void app_refresh_live(struct app *app);
/* Call when the run's link has input. */
void app_receive(struct app *app);

/* view_run.c: a new run, or a change in the present one. */
void run_view_reset(struct app *app);
void run_view_follow(struct app *app);
/* setup.c: the options have changed. */
void setup_replan(struct app *app);
void setup_fill_options(const struct app *app, struct menu *menu);

/* result_page.c: everything about one result. */
void result_page(struct canvas *canvas, const struct comparison *comparison, const struct row *row);

#endif
