/* Lays out, orders and draws the table of `top`. */
#include "mitibench/subject_table.h"

#include "mitibench/report.h"
#include "mitibench/top_session.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum { MARGIN = 1, LEAST_NAME_WIDTH = 11, ROOMY_NAME_WIDTH = 32, CEILING_TEXT_WIDTH = 7, LONGEST_BAR = 30 };

static const struct {
    const char *heading, *order_name;
    int width;
} columns[SUBJECT_COLUMNS] = {
    [COLUMN_ID] = {"PID", "pid", 8},
    [COLUMN_CPU] = {"CPU%", "cpu", 6},
    [COLUMN_KERNEL] = {"Kern%", "kernel", 6},
    [COLUMN_CALLS] = {"Call/s", "calls", 7},
    [COLUMN_SWITCHES] = {"Sw/s", "switches", 6},
    [COLUMN_FAULTS] = {"Flt/s", "faults", 6},
    [COLUMN_CEILING] = {"Ceiling", "ceiling", CEILING_TEXT_WIDTH + 5},
    [COLUMN_ESTIMATE] = {"Estimate", "estimate", 10},
    [COLUMN_SSBD] = {"SSBD", NULL, 5},
    [COLUMN_BRANCH] = {"IBr", NULL, 5},
    [COLUMN_USER] = {"User", NULL, 10},
    [COLUMN_NAME] = {"Command", "name", LEAST_NAME_WIDTH},
};

const char *subject_column_order_name(enum subject_column column)
{
    return columns[column].order_name;
}

enum subject_column subject_column_named(const char *name)
{
    for (enum subject_column column = 0; name && column < SUBJECT_COLUMNS; column++)
        if (text_equal(columns[column].order_name, name))
            return column;
    return COLUMN_CPU;
}

/* Most processes of a machine have nothing from which a ceiling could follow. */
static bool can_have_ceiling(const struct activity *activity)
{
    return activity->cpu_seconds > 0 &&
           (!isnan(activity->kernel_share) || !isnan(activity->counts[ACTIVITY_CALLS]));
}

struct subject_rows subject_rows_make(struct arena *arena, const struct subjects *subjects,
                                      const struct machine *machine, const struct calibrations *calibrations)
{
    struct subject_rows rows = {0};
    EACH (subject, *subjects) {
        struct subject_row row = {subject, NAN, NAN, NAN};
        if (can_have_ceiling(&subject->activity)) {
            const struct in_force in_force = subject_in_force(arena, subject, machine, calibrations);
            row = (struct subject_row){subject, in_force.saving_at_most_pct, in_force.all.low_pct,
                                       in_force.all.high_pct};
        }
        *VECTOR_ADD(arena, rows) = row;
    }
    return rows;
}

static double figure_of(const struct subject_row *row, enum subject_column column)
{
    switch (column) {
    case COLUMN_ID:
        return row->subject->pid ? row->subject->pid : row->subject->processes;
    case COLUMN_KERNEL:
        return 100 * row->subject->activity.kernel_share;
    case COLUMN_CALLS:
        return subject_rate(row->subject, ACTIVITY_CALLS);
    case COLUMN_SWITCHES:
        return subject_rate(row->subject, ACTIVITY_SWITCHES);
    case COLUMN_FAULTS:
        return subject_rate(row->subject, ACTIVITY_FAULTS);
    case COLUMN_CEILING:
        return row->ceiling_pct;
    case COLUMN_ESTIMATE:
        return row->high_pct;
    default:
        return 100 * subject_cpu_share(row->subject);
    }
}

static int compare_falling(double a, double b)
{
    a = isnan(a) ? -1 : a;
    b = isnan(b) ? -1 : b;
    if (a == b)
        return 0;
    return a > b ? -1 : 1;
}

static int compare_rows(const void *first, const void *second, void *context)
{
    const struct subject_row *a = first, *b = second;
    const enum subject_column column = *(const enum subject_column *)context;
    int order = compare_falling(figure_of(a, column), figure_of(b, column));
    if (column == COLUMN_NAME)
        order = strcasecmp(a->subject->name, b->subject->name);
    else if (column == COLUMN_ID && a->subject->pid)
        order = -order;
    /* Equal ones stay in the order in which they were given. */
    return order ? order : (int)(a->subject - b->subject);
}

void subject_rows_sort(struct subject_rows *rows, enum subject_column column)
{
    if (rows->count)
        qsort_r(rows->items, (size_t)rows->count, sizeof *rows->items, compare_rows, &column);
}

int subject_layout_left(const struct subject_layout *layout, enum subject_column column)
{
    int left = MARGIN;
    for (enum subject_column before = 0; before < column; before++)
        left += layout->widths[before];
    return left;
}

struct subject_layout subject_layout_make(const struct subject_rows *rows, int width)
{
    static const enum subject_column dropped_first[] = {
        COLUMN_FAULTS, COLUMN_SWITCHES, COLUMN_CALLS, COLUMN_BRANCH, COLUMN_SSBD, COLUMN_ID, COLUMN_ESTIMATE};
    struct subject_layout layout = {0};
    bool has_estimates = false;
    EACH (row, *rows) {
        has_estimates = has_estimates || !isnan(row->high_pct);
        layout.has_pids = layout.has_pids || row->subject->pid;
    }
    for (enum subject_column column = 0; column < SUBJECT_COLUMNS; column++)
        if (column != COLUMN_USER && (column != COLUMN_ESTIMATE || has_estimates))
            layout.widths[column] = columns[column].width;
    int spare = width - 1 - subject_layout_left(&layout, SUBJECT_COLUMNS);
    for (int i = 0; spare < -1 && i < COUNT_OF(dropped_first); i++) {
        spare += layout.widths[dropped_first[i]];
        layout.widths[dropped_first[i]] = 0;
    }
    if (spare >= ROOMY_NAME_WIDTH + columns[COLUMN_USER].width) {
        layout.widths[COLUMN_USER] = columns[COLUMN_USER].width;
        spare -= columns[COLUMN_USER].width;
    }
    const int longer_bar = int_clamp(spare / 4, 0, LONGEST_BAR);
    layout.widths[COLUMN_CEILING] += longer_bar;
    layout.widths[COLUMN_NAME] += int_max(spare - longer_bar, 0);
    return layout;
}

/* Figures end at their column's right edge, and words start one cell inside its left. */
static void put_cell(struct line *line, enum role role, const char *text, enum subject_column column,
                     int width)
{
    if (!width)
        return;
    if (column < COLUMN_CEILING || column == COLUMN_ESTIMATE) {
        line_right(line, role, text, int_max(width, text_width(text)));
        return;
    }
    line_add(line, role, " ");
    line_left(line, role, text, width - 1);
}

void subject_table_heading(struct canvas *canvas, const struct subject_layout *layout,
                           enum subject_column sorted)
{
    struct line *line = canvas_line(canvas);
    line_fit(line, MARGIN);
    for (enum subject_column column = 0; column < SUBJECT_COLUMNS; column++) {
        const char *heading = columns[column].heading;
        if (!layout->has_pids && column == COLUMN_ID)
            heading = "Procs";
        if (!layout->has_pids && column == COLUMN_NAME)
            heading = "Cgroup";
        if (layout->names_sessions && column == COLUMN_NAME)
            heading = "Session";
        put_cell(line, column == sorted ? ROLE_TAB : ROLE_QUIET, heading, column, layout->widths[column]);
    }
}

/* Rounded up, as befits a bound. */
static void put_ceiling(struct line *line, double pct, int width)
{
    const int end = line->count + width, room = width - CEILING_TEXT_WIDTH;
    if (isnan(pct)) {
        line_right(line, ROLE_QUIET, "-", CEILING_TEXT_WIDTH - 2);
    } else {
        const struct phrase text =
            pct <= 9.9 ? phrase_of("%.1f%%", ceil(pct * 10) / 10) : phrase_of("%.0f%%", ceil(pct));
        line_right(line, ROLE_TEXT, text.text, CEILING_TEXT_WIDTH - 2);
        line_add(line, ROLE_RULE, " |");
        line_repeat(line, ROLE_BAR, '=', (int)round(fmin(pct, 100) / 100 * room));
    }
    line_fit(line, end);
}

static struct phrase figure_text(const struct subject_row *row, enum subject_column column)
{
    const double value = figure_of(row, column);
    if (!isfinite(value) || (column == COLUMN_ID && value == 0))
        return phrase_of("-");
    if (column == COLUMN_ESTIMATE) {
        const int digits = row->high_pct < 9.95 ? 1 : 0;
        return phrase_of("%.*f-%.*f%%", digits, row->low_pct, digits, row->high_pct);
    }
    if (column == COLUMN_CPU && value < 999)
        return phrase_of("%.1f", value);
    return column <= COLUMN_KERNEL ? phrase_of("%.0f", value) : report_amount(value);
}

static void put_control(struct line *line, enum control_cause cause, enum subject_column column, int width)
{
    static const char *const words[CAUSE_COUNT] = {[CAUSE_UNKNOWN] = "?",
                                                   [CAUSE_OFF] = "off",
                                                   [CAUSE_ASKED] = "ask",
                                                   [CAUSE_SECCOMP] = "secc",
                                                   [CAUSE_MACHINE] = "all"};
    put_cell(line, cause > CAUSE_OFF ? ROLE_WARNING : ROLE_QUIET, words[cause], column, width);
}

static const char *name_for(const struct subject *subject, int width)
{
    if (subject->cgroup)
        return text_width(subject->cgroup) < width ? subject->cgroup : subject->name;
    return width < ROOMY_NAME_WIDTH ? subject->name : subject->command;
}

void subject_table_row(struct canvas *canvas, const struct subject_layout *layout,
                       const struct subject_row *row, const char *label)
{
    const struct subject *subject = row->subject;
    const int *widths = layout->widths;
    const enum role role = subject->activity.cpu_seconds > 0 ? ROLE_TEXT : ROLE_QUIET;
    struct line *line = canvas_line(canvas);
    line_fit(line, MARGIN);
    for (enum subject_column column = COLUMN_ID; column < COLUMN_CEILING; column++) {
        const bool is_count_among_pids = column == COLUMN_ID && layout->has_pids && !subject->pid;
        put_cell(line, role, is_count_among_pids ? "-" : figure_text(row, column).text, column,
                 widths[column]);
    }
    put_ceiling(line, row->ceiling_pct, widths[COLUMN_CEILING]);
    put_cell(line, role, figure_text(row, COLUMN_ESTIMATE).text, COLUMN_ESTIMATE, widths[COLUMN_ESTIMATE]);
    put_control(line, subject->speculation.ssbd, COLUMN_SSBD, widths[COLUMN_SSBD]);
    put_control(line, subject->speculation.indirect_branch, COLUMN_BRANCH, widths[COLUMN_BRANCH]);
    put_cell(line, role, text_or(subject->user, "-"), COLUMN_USER, widths[COLUMN_USER]);
    put_cell(line, role, text_or(label, name_for(subject, widths[COLUMN_NAME])), COLUMN_NAME,
             widths[COLUMN_NAME]);
}
