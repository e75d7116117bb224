/* The console's state, without a terminal: dispatch.c takes input to it, and chrome.c draws it as a frame. */
#ifndef MITIBENCH_APP_H
#define MITIBENCH_APP_H

#include "frame.h"
#include "keymap.h"
#include "mitibench/console.h"
#include "mitibench/report.h"
#include "mitibench/run.h"
#include "mitibench/theme.h"

enum { LEAST_WIDTH = 60, LEAST_HEIGHT = 16 };

enum screen { SCREEN_SETUP, SCREEN_RUN, SCREEN_HISTORY, SCREEN_COMPARE, SCREEN_TOP, SCREEN_COUNT };

/* Only `close`, `enter` and `why_empty` may be NULL. */
struct screen_ops {
    const char *name;
    struct keymap keymap;
    void (*open)(struct app *app);
    void (*close)(struct app *app);
    void (*enter)(struct app *app);
    void (*refilter)(struct app *app);
    const char *(*why_empty)(const struct app *app); /* NULL while it has something to filter */
    void (*draw)(struct app *app);                   /* the body, from the context line on */
    struct cursor *(*cursor)(struct app *app);
    void (*details)(const struct app *app, struct canvas *canvas); /* all about the selected item */
    const char *(*hint)(struct app *app);                          /* for the message line */
};

struct menu_item {
    const char *label, *value, *help;
    void (*choose)(struct app *app, const struct menu_item *item);
    const void *data; /* for `choose` */
};

struct menu {
    struct arena *arena;
    struct menu_item *items;
    int count, capacity;
    const char *notice; /* a refusal to show above the items, or NULL */
};

/* Covers the body: a page to read, a menu, or a form. It is filled anew for each frame. */
struct panel {
    const char *title; /* NULL when closed */
    void (*fill_page)(const struct app *app, struct canvas *canvas);
    void (*fill_menu)(const struct app *app, struct menu *menu);
    void (*draw_form)(struct app *app);
    struct keymap form_keys;  /* a menu may have them too */
    const char *why_it_stays; /* set while only its own keys work, and answers the others */
    struct cursor cursor;
    struct menu menu; /* in the frame's arena */
};

/* Takes the message line: a text to type, or a question to answer with y or n. */
struct prompt {
    char label[200]; /* empty when closed */
    wchar_t text[4096];
    int length, caret; /* in characters */
    bool (*accept)(struct app *app, const char *text, struct error *err);
    void (*change)(struct app *app, const char *text); /* at each key; with "" on Esc */
    void (*confirm)(struct app *app);                  /* on y; set only for a question */
    const void *data;                                  /* for `accept` */
    bool is_secret;                                    /* the text is not shown, and is wiped afterwards */
    bool has_page;      /* the question is about the panel, which a no closes */
    const char *folder; /* in which Tab completes a relative path; NULL unless the prompt takes paths */
    bool has_words;     /* the path is the word before the caret, and not the whole line */
};

struct filter {
    char text[256];
    struct regex *regex; /* owned; NULL lets everything through */
};

/* A session or one of its configurations, chosen for comparison. The first is the baseline. */
struct mark {
    int session;       /* its id */
    int configuration; /* an index, or WHOLE_SESSION */
};

enum { MAX_MARKS = 26 };

/* With `force`, it replaces any file. */
typedef bool (*export_writer)(struct app *app, const char *path, bool force, struct error *err);

struct app {
    struct arena arena;                      /* lasts as long as the console */
    const struct screen_ops *const *screens; /* for each enum screen */
    struct survey survey;                    /* replaced only by setup_take_survey() */
    struct history history;
    const char *exposure; /* shown on every screen in a campaign's boot; otherwise NULL */
    struct theme theme;
    bool theme_changed, quitting;
    int width, height; /* of the terminal, in cells */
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
        json_t *plan;           /* owned */
        int session;            /* its id */
        struct more more;       /* with which that session is to go on */
        struct strings changes; /* that need the consent */
    } pending;
    /* An export whose file is being named. */
    struct {
        export_writer write;
        const char *path;
    } exporting;
    struct comparison *live; /* of the run's session; owned, and NULL before the first run */
    struct mark marks[MAX_MARKS];
    int mark_count;
    int opened_session; /* what Compare shows without marks; 0 for the newest */

    const char *folder; /* that the file picker shows */
    struct strings folder_names;
    struct file_options *file_options; /* of the file that was picked last */

    /* Each screen's own. */
    struct setup_state *setup;
    struct run_state *running;
    struct history_state *listing;
    struct compare_state *comparing;
    struct top_state *watching;
    struct study_state *study; /* NULL until a study is to be run again */
};

/* The screens, the survey and the history must outlive the app. */
void app_open(struct app *app, const struct screen_ops *const *screens, struct survey survey,
              struct history history);
void app_close(struct app *app);
const struct screen_ops *app_screen(const struct app *app);
void app_show(struct app *app, enum screen screen);
void app_say(struct app *app, const char *format, ...) PRINTF_LIKE(2, 3);
void app_fail(struct app *app, const struct error *err);
/* Whether any of the texts passes the screen's filter. */
bool app_filter_passes(const struct app *app, enum screen screen, const char *a, const char *b);
#endif
