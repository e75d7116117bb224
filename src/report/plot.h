/* A graph of character cells, with a labelled axis on its left. */
#ifndef MITIBENCH_REPORT_PLOT_H
#define MITIBENCH_REPORT_PLOT_H

#include "mitibench/canvas.h"
#include "mitibench/statistics.h"

enum { PLOT_HEIGHT = 8, PLOT_AXIS_WIDTH = 11 };

/* A range of values. Both ends are NAN when there are none. */
struct extent {
    double low, high;
};

struct extent extent_of(struct values values);
/* Without the values that lie far beyond the quartiles, as a stall does. */
struct extent extent_of_bulk(struct values values);
struct extent extent_join(struct extent a, struct extent b);
/* The whole, unless that would squeeze the bulk into a small part of an axis. */
struct extent extent_to_show(struct extent whole, struct extent bulk);
bool extent_holds(struct extent extent, double value);
/* From 0 at the low end to 1 at the high one. A value beyond an end counts as that end. */
double extent_share(struct extent extent, double value);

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
/* "+40.1%", "0%" */
struct phrase plot_percent_label(double percent);
struct plot plot_open_percent(struct canvas *canvas, struct extent percents);
/* A line across the plot at a cost. Its label goes on the axis, unless that height has one. */
void plot_level(const struct plot *plot, double cost, wchar_t stroke, enum role role, const char *label);
struct glyph *plot_cost_cell(const struct plot *plot, int x, double cost);
void plot_interval(const struct plot *plot, int x, const struct estimate *estimate);

#endif
