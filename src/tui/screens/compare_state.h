/* What the Compare screen shows: its sessions, their comparison, and the rows of the present view. */
#ifndef MITIBENCH_COMPARE_H
#define MITIBENCH_COMPARE_H

#include "../app.h"
#include "mitibench/matrix_layout.h"

/* The overview is the first struct report_view that applies, where one does. */
enum compare_mode {
    MODE_OVERVIEW,
    MODE_TABLE,
    MODE_COSTS,
    MODE_BARS,
    MODE_SUMMARY,
    MODE_TREND,
    COMPARE_MODE_COUNT
};

/* In the cost view an item is a row of one pair's table, or that pair's geometric mean. */
enum { OVERALL_ROW = -1 };

struct compare_item {
    int pair; /* -1 in MODE_BARS */
    int row;  /* of the comparison, or OVERALL_ROW */
};

struct compare_state {
    struct mark marks[MAX_MARKS];
    struct pick picks[MAX_MARKS];
    struct session *sessions[MAX_MARKS]; /* owned; NULL where an earlier pick has the same one */
    int pick_count;
    struct comparison_options options; /* its texts are in the app's arena */
    struct comparison *comparison;     /* owned; NULL when there is nothing to show */

    enum compare_mode mode; /* as chosen; see compare_mode() */
    enum cost_order order;
    struct arena arena;        /* of the items and tables */
    struct cost_table *tables; /* for each pair */
    VECTOR(struct compare_item) items;
    struct cost_matrix matrix; /* of MODE_TABLE, as are the next four lines */
    struct matrix_layout layout;
    int layout_width; /* of the terminal that it was made for; 0 before */
    struct matrix_window window;
    const char *legend;
    const struct export_format *export_format; /* while its file is being named */
    bool export_identifies;
    struct canvas summary; /* the lines of MODE_SUMMARY, MODE_OVERVIEW or MODE_TREND */
    struct cursor cursor;
};

void compare_open(struct app *app);
void compare_close(struct app *app);
/* Reads the marked sessions; without marks, the one last opened, else the newest. */
void compare_load(struct app *app);
/* Builds the comparison under new options. On failure the old ones stay. */
bool compare_rebuild(struct app *app, struct comparison_options options, struct error *err);
/* The same for the user's choice: it turns to the view in which the change shows. */
bool compare_change(struct app *app, struct comparison_options options, struct error *err);
/* Builds the comparison anew, so that every view, mean and export holds what the filter shows. */
void compare_refilter(struct app *app);
/* Lists the items of the present view. */
void compare_list(struct app *app);
/* The view that is really shown: a table takes two pairs, and without any there are only bars. */
enum compare_mode compare_mode(const struct compare_state *state);

#endif
