/* Draws the frame of a graph, and puts points in it. */
#include "plot.h"

#include <math.h>

struct plot plot_open(struct canvas *canvas, double low, double high, const char *low_label,
                      const char *high_label)
{
    struct plot plot = {.width = int_max(canvas->width - PLOT_AXIS_WIDTH - 3, 1), .low = low, .high = high};
    for (int y = PLOT_HEIGHT - 1; y >= 0; y--) {
        plot.lines[y] = canvas_line(canvas);
        const char *label = "";
        if (y == PLOT_HEIGHT - 1)
            label = high_label;
        else if (y == 0)
            label = low_label;
        line_right(plot.lines[y], ROLE_QUIET, label, PLOT_AXIS_WIDTH);
        line_add(plot.lines[y], ROLE_RULE, " |");
        line_repeat(plot.lines[y], ROLE_TEXT, ' ', plot.width);
    }
    struct line *axis = canvas_line(canvas);
    line_fit(axis, PLOT_AXIS_WIDTH + 1);
    line_add(axis, ROLE_RULE, "+");
    line_repeat(axis, ROLE_RULE, '-', plot.width);
    return plot;
}

struct glyph *plot_cell(const struct plot *plot, int x, int y)
{
    return &plot->lines[int_clamp(y, 0, PLOT_HEIGHT - 1)]
                ->items[PLOT_AXIS_WIDTH + 2 + int_clamp(x, 0, plot->width - 1)];
}

void plot_point(const struct plot *plot, int x, double value, wchar_t symbol, enum role role)
{
    const double share = plot->high > plot->low ? (value - plot->low) / (plot->high - plot->low) : 0.5;
    struct glyph *cell = plot_cell(plot, x, (int)lround(fmin(fmax(share, 0), 1) * (PLOT_HEIGHT - 1)));
    const bool is_free = cell->character == ' ' || cell->character == '.' || cell->character == symbol;
    *cell = (struct glyph){is_free ? symbol : L'*', 0, role};
}
