/* The table of costs in character cells, for the console and the command line. */
#ifndef MITIBENCH_MATRIX_LAYOUT_H
#define MITIBENCH_MATRIX_LAYOUT_H

#include "mitibench/canvas.h"
#include "mitibench/cost_matrix.h"

enum { NO_COLUMN = -1 };

/* Widths are in terminal columns. */
struct matrix_layout {
    const struct cost_matrix *matrix; /* borrowed */
    struct strings names;             /* of its lines, shortened */
    VECTOR(struct strings) headings;  /* from the top; each has a text for every column */
    int name_width, cell_width;
    int interval_width; /* within a cell; 0 where they do not fit */
    int across;         /* how many columns fit */
    bool is_abridged;   /* the title and headings do not say all of a column */
    bool has_mean;      /* every column's geometric mean covers the same lines, and two or more */
};

/* The columns that are drawn: `across` of them from `first` on. */
struct matrix_window {
    int first;
    int selected; /* or NO_COLUMN */
};

/* This and matrix_draw() need a comparison with at least one pair. */
struct matrix_layout matrix_lay_out(struct arena *arena, const struct cost_matrix *matrix, int width);
void matrix_draw_headings(struct canvas *canvas, const struct matrix_layout *layout,
                          struct matrix_window window);
void matrix_draw_line(struct canvas *canvas, const struct matrix_layout *layout, int index,
                      struct matrix_window window);
void matrix_draw_mean(struct canvas *canvas, const struct matrix_layout *layout, struct matrix_window window);
/* "Mac Pro: pti=on against pti=off" */
const char *matrix_describe_column(struct arena *arena, const struct matrix_column *column);
/* All of it: the title, the columns in as many blocks as they need, and the legend. */
void matrix_draw(struct canvas *canvas, const struct comparison *comparison);

#endif
