/* The labels of a comparison's columns, made to fit beside their bars and figures. */
#include "mitibench/report.h"

#include "mitibench/shorten.h"

/* In `setting: machine` labels, so that neither part crowds out the other. */
static bool shorten_parts(struct arena *arena, const struct comparison *comparison, struct labels *labels)
{
    static const char SEPARATOR[] = ": ";
    enum { LEAST_ROOM = 16 };
    const int room = labels->width - text_width(SEPARATOR);
    struct strings settings = {0}, machines = {0};
    EACH (column, comparison->columns) {
        if (!column->group || room < LEAST_ROOM ||
            !text_equal(column->label,
                        arena_printf(arena, "%s%s%s", column->setting, SEPARATOR, column->group)))
            return false;
        strings_add(arena, &settings, column->setting);
        strings_add(arena, &machines, column->group);
    }
    machines = shorten_distinct(arena, &machines, int_max(room * 2 / 5, room - strings_widest(&settings)));
    settings = shorten_distinct(arena, &settings, room - strings_widest(&machines));
    labels->texts = (struct strings){0};
    for (int i = 0; settings.items && machines.items && i < settings.count; i++)
        strings_add(arena, &labels->texts,
                    arena_printf(arena, "%s%s%s", settings.items[i], SEPARATOR, machines.items[i]));
    return true;
}

struct labels report_labels(struct arena *arena, const struct comparison *comparison, int most)
{
    struct labels labels = {.comparison = comparison};
    EACH (column, comparison->columns)
        strings_add(arena, &labels.texts, column->label);
    labels.width = strings_widest(&labels.texts);
    if (labels.width <= most)
        return labels;
    labels.width = most;
    if (!shorten_parts(arena, comparison, &labels))
        labels.texts = shorten_distinct(arena, &labels.texts, most);
    return labels;
}

struct line *report_label(struct canvas *canvas, const struct labels *labels, int column)
{
    const bool is_highlighted = labels->comparison->columns.items[column].highlighted;
    const char *text = labels->texts.items[column];
    struct line *line = canvas_line(canvas);
    line_add(line, ROLE_MARK, is_highlighted ? "  *" : "   ");
    line_printf(line, is_highlighted ? ROLE_MARK : ROLE_TEXT, "%s ", text);
    line_repeat(line, ROLE_QUIET, '.', labels->width - text_width(text) + 1);
    return line;
}
