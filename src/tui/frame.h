/* One screenful: its lines, what can be clicked in it, and scrolling lists. */
#ifndef MITIBENCH_FRAME_H
#define MITIBENCH_FRAME_H

#include "mitibench/canvas.h"

struct app;

/* A list's position, in items. */
struct cursor {
    int at;    /* the selected one */
    int top;   /* the first one shown */
    int count; /* as last drawn */
    int page;  /* how far a page moves, as last drawn */
};

void cursor_move(struct cursor *cursor, int steps);

/* A clickable stretch: a key, or an item of a list. */
struct target {
    int y, left, right;    /* in cells; `right` is just past it */
    int key;               /* 0 for an item */
    struct cursor *cursor; /* of the item's list */
    int item;
    int *selected_column; /* for a cell of a table, where a click puts `column`; otherwise NULL */
    int column;
};

struct frame {
    struct arena arena; /* emptied before each drawing */
    struct canvas screen;
    int body_end; /* the line at which the message and the key bar begin */
    VECTOR(struct target) targets;
    int caret_x, caret_y; /* caret_x is -1 without a prompt */
};

/* Appends an item's lines, and returns which of them shows the selection, or -1. */
typedef int item_drawer(const struct app *app, struct canvas *canvas, int item);

struct list {
    struct cursor *cursor;
    int count;
    item_drawer *draw;
    bool unfocused;
    int left, width, height; /* in cells; it starts at the frame's next line */
    int details_limit;       /* lines, for frame_list_and_details(); 0 for two fifths of the room */
};

/* Returns exactly `height` lines with the cursor in view. It draws only the items near those. */
struct canvas frame_list(struct frame *frame, const struct app *app, struct list list);
/* Fills the rest of the body: a list across the whole width, and under it as much of `details` as leaves it
 * room. */
void frame_list_and_details(struct frame *frame, const struct app *app, struct list list,
                            const struct canvas *details);
/* Appends exactly `height` lines of the canvas; a cut is shown. */
void frame_put(struct frame *frame, const struct canvas *canvas, int height);
struct canvas frame_canvas(struct frame *frame);
/* Body lines not yet used. */
int frame_room(const struct frame *frame);
/* Adds text to the frame's last line, as a button for `key`. */
void frame_button(struct frame *frame, enum role role, const char *text, int key);

#endif
