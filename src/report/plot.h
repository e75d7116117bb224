/* A graph of character cells, with a labelled axis on its left. */
#ifndef MITIBENCH_REPORT_PLOT_H
#define MITIBENCH_REPORT_PLOT_H

#include "mitibench/canvas.h"
#include "mitibench/statistics.h"

enum { PLOT_HEIGHT = 8, PLOT_AXIS_WIDTH = 11 };

struct plot {
    struct line *lines[PLOT_HEIGHT]; /* the lowest first */
    struct glyph *axis;              /* the `width` cells of the line below them */
    int width;                       /* columns right of the axis */
    double low, high;                /* the values at the bottom and the top */
};

struct plot plot_open(struct canvas *canvas, double low, double high, const char *low_label,
                      const char *high_label);
struct glyph *plot_cell(const struct plot *plot, int x, int y);
/* A symbol replaces a dot. Where two symbols meet, neither hides the other. */
void plot_point(const struct plot *plot, int x, double value, wchar_t symbol, enum role role);
/* Adds a column's label to a line below the plot, unless it would touch the one before it. */
void plot_label(const struct canvas *canvas, struct line *labels, int x, const char *text);

/* What a plot of costs has to hold, in percent. Start from zeroes. */
struct cost_range {
    double low, high, lowest_end, highest_end;
};

void cost_range_add(struct cost_range *range, const struct estimate *estimate);
/* The axis holds zero, the margin and every cost. An interval may at most double it, and is cut there. */
struct plot plot_open_costs(struct canvas *canvas, struct cost_range range);
struct glyph *plot_cost_cell(const struct plot *plot, int x, double cost);
void plot_interval(const struct plot *plot, int x, const struct estimate *estimate);

#endif
