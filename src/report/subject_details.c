/* One subject of `top` in full, and the view of the sessions that keep them. */
#include "mitibench/subject_table.h"

#include "mitibench/report.h"
#include "mitibench/top_session.h"

#include <math.h>

enum { MOST_IN_FULL = 3 };

static const char *const gap_labels[SUBJECT_GAPS] = {[GAP_KERNEL_SHARE] = "kernel share",
                                                     [GAP_CALLS] = "count of calls",
                                                     [GAP_SWITCHES] = "count of switches"};

const char *subject_title(struct arena *arena, const struct subject *subject)
{
    return subject->pid ? arena_printf(arena, "%s, pid %d", subject->name, subject->pid) : subject->name;
}

static const char *extent_text(struct arena *arena, const struct subject *subject)
{
    if (!subject->processes)
        return "has ended";
    const struct phrase threads = phrase_of("%d thread%s", subject->threads, text_plural(subject->threads));
    return subject->processes > 1 ? arena_printf(arena, "%d processes, %s", subject->processes, threads.text)
                                  : arena_copy(arena, threads.text);
}

static const char *controls_text(struct arena *arena, const struct speculation *speculation)
{
    static const char *const states[CAUSE_COUNT] = {[CAUSE_UNKNOWN] = "not reported",
                                                    [CAUSE_OFF] = "off",
                                                    [CAUSE_ASKED] = "on (asked for)",
                                                    [CAUSE_SECCOMP] = "on (forced by seccomp)",
                                                    [CAUSE_MACHINE] = "on (for every process)"};
    return arena_printf(arena, "SSBD %s, indirect-branch control %s%s.", states[speculation->ssbd],
                        states[speculation->indirect_branch],
                        speculation->has_seccomp ? ", under seccomp" : "");
}

static void put_line(struct canvas *canvas, enum role role, const char *text)
{
    line_left(canvas_line(canvas), role, arena_printf(canvas->arena, " %s", text), canvas->width - 1);
}

void subject_draw_brief(struct canvas *canvas, const struct subject *subject, const struct in_force *in_force)
{
    struct arena *arena = canvas->arena;
    const double most = ceil(in_force->saving_at_most_pct * 10) / 10;
    canvas_rule(canvas, subject_title(arena, subject), extent_text(arena, subject));
    put_line(canvas, ROLE_QUIET, text_or(subject->cgroup, subject->command));
    if (!(subject->activity.cpu_seconds > 0))
        put_line(canvas, ROLE_TEXT, "It is idle.");
    else if (isnan(most))
        put_line(canvas, ROLE_TEXT, arena_printf(arena, "No ceiling: %s.", in_force->ceiling_basis));
    else
        put_line(canvas, ROLE_TITLE,
                 arena_printf(arena, "Mitigations take at most %.1f%% of its CPU time.", most));
    if (!isnan(most) && in_force->outside.count)
        put_line(canvas, ROLE_TEXT,
                 arena_printf(arena, "That leaves out %s.", strings_join(arena, &in_force->outside, ", ")));
    else
        put_line(canvas, ROLE_TEXT, controls_text(arena, &subject->speculation));
}

static const char *activity_text(struct arena *arena, const struct subject *subject)
{
    struct strings rates = {0};
    const double share = subject->activity.kernel_share;
    for (enum activity_kind kind = 0; kind < ACTIVITY_KINDS; kind++)
        if (isfinite(subject_rate(subject, kind)))
            strings_add(arena, &rates,
                        arena_printf(arena, "%s %s", report_amount(subject_rate(subject, kind)).text,
                                     activity_kinds[kind].label));
    return arena_printf(arena, "%.1f%% of a CPU%s; %s a second.", 100 * subject_cpu_share(subject),
                        isnan(share) ? "" : phrase_of(", %.0f%% of that in the kernel", 100 * share).text,
                        strings_join(arena, &rates, ", "));
}

void subject_draw(struct canvas *canvas, const struct subject *subject, const struct in_force *in_force)
{
    struct arena *arena = canvas->arena;
    canvas_wrap(canvas, ROLE_TITLE, " ",
                arena_printf(arena, "%s (%s)", subject_title(arena, subject), extent_text(arena, subject)));
    if (subject->cgroup)
        canvas_wrap(canvas, ROLE_TEXT, "   Cgroup:   ", subject->cgroup);
    else if (subject->unit)
        canvas_wrap(canvas, ROLE_TEXT, "   Unit:     ", subject->unit);
    canvas_wrap(canvas, ROLE_TEXT, subject->cgroup ? "   Busiest:  " : "   Command:  ", subject->command);
    canvas_wrap(canvas, ROLE_TEXT, "   Used:     ", activity_text(arena, subject));
    for (enum subject_gap gap = 0; gap < SUBJECT_GAPS; gap++)
        if (subject->why_unknown[gap] && subject->why_unknown[gap] != in_force->ceiling_basis)
            canvas_wrap(
                canvas, ROLE_QUIET, "   Unknown:  ",
                arena_printf(arena, "the %s, because %s.", gap_labels[gap], subject->why_unknown[gap]));
    canvas_wrap(canvas, ROLE_TEXT, "   Controls: ", controls_text(arena, &subject->speculation));
    in_force_draw(canvas, in_force);
}

/* Each reason once, from subject number `first` on. */
static void draw_gaps(struct canvas *canvas, const struct subjects *subjects, int first, struct strings *said)
{
    for (enum subject_gap gap = 0; gap < SUBJECT_GAPS; gap++)
        for (int i = first; i < subjects->count; i++) {
            const char *why = subjects->items[i].why_unknown[gap];
            const char *text = arena_printf(canvas->arena, "No %s: %s.", gap_labels[gap], text_or(why, ""));
            if (!why || strings_find(said, text) >= 0)
                continue;
            strings_add(canvas->arena, said, text);
            canvas_wrap(canvas, ROLE_QUIET, "   - ", text);
        }
}

static void draw_one(struct canvas *canvas, const struct session *session, const struct history *history)
{
    struct arena *arena = canvas->arena;
    const struct calibrations calibrations = calibrations_load(arena, history, &session->machine, false);
    const struct subject_rows rows =
        subject_rows_make(arena, &session->subjects, &session->machine, &calibrations);
    const struct subject_layout layout = subject_layout_make(&rows, canvas->width);
    const int in_full = rows.count <= MOST_IN_FULL ? rows.count : 1;
    if (!rows.count) {
        canvas_wrap(canvas, ROLE_TEXT, " ", "No process used any CPU time.");
        return;
    }
    subject_table_heading(canvas, &layout, SUBJECT_COLUMNS);
    EACH (row, rows)
        subject_table_row(canvas, &layout, row, NULL);
    draw_gaps(canvas, &session->subjects, in_full, &(struct strings){0});
    for (int i = 0; i < in_full; i++) {
        const struct in_force in_force =
            subject_in_force(arena, rows.items[i].subject, &session->machine, &calibrations);
        canvas_line(canvas);
        subject_draw(canvas, rows.items[i].subject, &in_force);
    }
}

static const char *session_label(struct arena *arena, const struct session *session)
{
    return session->id ? arena_printf(arena, "%d %s", session->id, session->name) : session->name;
}

static void draw_side_by_side(struct canvas *canvas, const struct comparison *comparison,
                              const struct history *history)
{
    struct arena *arena = canvas->arena;
    struct subject_rows all = {0};
    struct strings names = {0}, labels = {0}, said = {0};
    EACH (item, comparison->sessions) {
        const struct session *session = *item;
        const struct calibrations calibrations = calibrations_load(arena, history, &session->machine, false);
        const struct subject_rows rows =
            subject_rows_make(arena, &session->subjects, &session->machine, &calibrations);
        EACH (row, rows) {
            *VECTOR_ADD(arena, all) = *row;
            strings_add(arena, &names, subject_distinct_name(arena, &session->subjects, INDEX_OF(row, rows)));
            strings_add(arena, &labels, session_label(arena, session));
        }
    }
    struct subject_layout layout = subject_layout_make(&all, canvas->width);
    layout.names_sessions = true;
    subject_table_heading(canvas, &layout, SUBJECT_COLUMNS);
    for (int first = 0; first < all.count; first++) {
        if (strings_find(&names, names.items[first]) < first)
            continue;
        put_line(canvas, ROLE_TITLE, names.items[first]);
        for (int i = first; i < all.count; i++)
            if (text_equal(names.items[i], names.items[first]))
                subject_table_row(canvas, &layout, &all.items[i], labels.items[i]);
    }
    EACH (session, comparison->sessions)
        draw_gaps(canvas, &(*session)->subjects, 0, &said);
    canvas_line(canvas);
    canvas_wrap(canvas, ROLE_TEXT, " ",
                "These sessions need not have seen the same work, so a difference is no cost.");
    EACH (pair, comparison->pairs)
        canvas_wrap(canvas, ROLE_QUIET, " ", report_differences(arena, comparison, pair));
}

void subjects_draw(struct canvas *canvas, const struct comparison *comparison, const struct history *history)
{
    if (comparison->sessions.count == 1)
        draw_one(canvas, comparison->sessions.items[0], history);
    else
        draw_side_by_side(canvas, comparison, history);
}
