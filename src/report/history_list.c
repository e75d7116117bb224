/* The lines of the list of sessions. Narrow canvases drop the kernel first, then the states. */
#include "mitibench/report.h"

#include "mitibench/clock.h"
#include "mitibench/shorten.h"

#include <string.h>

enum { NUMBER_WIDTH = 5, DATE_WIDTH = 17, OUTCOME_WIDTH = 21, STATE_WIDTH = 4, LABEL_INDENT = 13 };
enum { VERSION_WIDTH = 7, RELEASE_WIDTH = 24 }; /* of the kernel */

/* One line. A NULL text leaves its field empty, and a line without a date is a configuration's. */
struct fields {
    char mark; /* a letter, or 0 */
    const char *number, *date, *name, *kernel, *pti, *ssbd, *outcome;
    enum role name_role, outcome_role;
};

static int kernel_width_for(const struct canvas *canvas)
{
    if (canvas->width >= 110)
        return RELEASE_WIDTH;
    return canvas->width >= 78 ? VERSION_WIDTH : 0;
}

static enum role status_role(const struct summary *summary)
{
    if (summary->status == STATUS_DAMAGED || summary->status == STATUS_FAILED)
        return ROLE_ERROR;
    return summary->status == STATUS_INTERRUPTED || summary->status == STATUS_INCOMPLETE ||
                   summary->status == STATUS_NEWER
               ? ROLE_WARNING
               : ROLE_TEXT;
}

static enum role outcome_role(const char *outcome)
{
    if (text_starts(outcome, "costs"))
        return ROLE_COSTS;
    return text_starts(outcome, "saves") ? ROLE_SAVES : ROLE_TEXT;
}

static int state_width_for(const struct canvas *canvas)
{
    return canvas->width >= 70 ? STATE_WIDTH : 0;
}

static int name_width_for(const struct canvas *canvas)
{
    return int_clamp(canvas->width - NUMBER_WIDTH - DATE_WIDTH - kernel_width_for(canvas) -
                         2 * state_width_for(canvas) - OUTCOME_WIDTH - 4,
                     10, 50) -
           1;
}

/* A configuration has no date or kernel of its own, so its label may use their room. */
static int label_width_for(const struct canvas *canvas)
{
    return name_width_for(canvas) + kernel_width_for(canvas) + DATE_WIDTH - LABEL_INDENT;
}

static void draw(struct canvas *canvas, struct fields fields)
{
    const int kernel_width = kernel_width_for(canvas), state_width = state_width_for(canvas);
    /* Only the version of the kernel, unless there is room for its build too. */
    const char *kernel = text_or(fields.kernel, "");
    if (kernel_width < RELEASE_WIDTH)
        kernel = arena_copy_bytes(canvas->arena, kernel, strcspn(kernel, "-+ "));
    struct line *line = canvas_line(canvas);
    line_printf(line, ROLE_MARK, " %c", fields.mark ? fields.mark : ' ');
    line_right(line, ROLE_TEXT, text_or(fields.number, ""),
               int_max(NUMBER_WIDTH - 1, text_width(text_or(fields.number, ""))));
    line_add(line, ROLE_TEXT, " ");
    line_left(line, ROLE_TEXT, text_or(fields.date, ""), fields.date ? DATE_WIDTH : LABEL_INDENT);
    line_left(line, fields.name_role, fields.name,
              fields.date ? name_width_for(canvas) : label_width_for(canvas));
    line_add(line, ROLE_TEXT, " ");
    line_left(line, ROLE_TEXT, kernel, fields.date ? kernel_width : 0);
    line_left(line, ROLE_TEXT, text_or(fields.pti, ""), state_width);
    line_left(line, ROLE_TEXT, text_or(fields.ssbd, ""), state_width ? state_width + 1 : 0);
    line_add(line, fields.outcome_role, fields.outcome);
}

void report_history_heading(struct canvas *canvas)
{
    draw(canvas,
         (struct fields){0, "#", "started", "name", "kernel", "pti", "ssbd", "result", ROLE_TEXT, ROLE_TEXT});
    line_paint(canvas->items[canvas->count - 1], ROLE_QUIET);
}

/* Told apart from the names that can be on a screen with it. All of a long history would take too long. */
static const char *short_name(const struct canvas *canvas, const struct summaries *list,
                              const struct summary *summary)
{
    enum { NEIGHBOURS = 30 };
    const int width = name_width_for(canvas), at = INDEX_OF(summary, *list);
    if (text_width(summary->name) <= width)
        return summary->name;
    struct strings names = {0};
    strings_add(canvas->arena, &names, summary->name);
    for (int i = int_max(at - NEIGHBOURS, 0); i < int_min(at + NEIGHBOURS + 1, list->count); i++)
        if (strncmp(list->items[i].name, summary->name, (size_t)width / 3) == 0)
            strings_add_once(canvas->arena, &names, list->items[i].name);
    return shorten_distinct(canvas->arena, &names, width).items[0];
}

void report_history_session(struct canvas *canvas, const struct summaries *list,
                            const struct summary *summary, char mark)
{
    const struct summary_line *only =
        summary->line_count == 1 ? &summary->lines[0] : &(struct summary_line){0};
    draw(canvas, (struct fields){mark, phrase_of("%d", summary->id).text, clock_local(summary->started).text,
                                 short_name(canvas, list, summary), summary->kernel, only->pti, only->ssbd,
                                 summary->outcome, ROLE_TITLE, status_role(summary)});
}

static const char *short_label(const struct canvas *canvas, const struct summary *summary, int index)
{
    if (text_width(summary->lines[index].label) <= label_width_for(canvas))
        return summary->lines[index].label;
    struct strings labels = {0};
    for (int i = 0; i < summary->line_count; i++)
        strings_add(canvas->arena, &labels, summary->lines[i].label);
    return shorten_distinct(canvas->arena, &labels, label_width_for(canvas)).items[index];
}

void report_history_configuration(struct canvas *canvas, const struct summary *summary, int index, char mark)
{
    const struct summary_line *configuration = &summary->lines[index];
    const char *outcome = configuration->outcome;
    draw(canvas, (struct fields){.mark = mark,
                                 .name = short_label(canvas, summary, index),
                                 .pti = configuration->pti,
                                 .ssbd = configuration->ssbd,
                                 .outcome = outcome,
                                 .outcome_role = outcome_role(outcome)});
}
