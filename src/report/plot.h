/* A graph of character cells, with a labelled axis on its left. */
#ifndef MITIBENCH_REPORT_PLOT_H
#define MITIBENCH_REPORT_PLOT_H

#include "mitibench/canvas.h"

enum { PLOT_HEIGHT = 8, PLOT_AXIS_WIDTH = 11 };

struct plot {
    struct line *lines[PLOT_HEIGHT]; /* the lowest first */
    int width;                       /* columns right of the axis */
    double low, high;                /* the values at the bottom and the top */
};

struct plot plot_open(struct canvas *canvas, double low, double high, const char *low_label,
                      const char *high_label);
struct glyph *plot_cell(const struct plot *plot, int x, int y);
/* A symbol replaces a dot. Where two symbols meet, neither hides the other. */
void plot_point(const struct plot *plot, int x, double value, wchar_t symbol, enum role role);

#endif
