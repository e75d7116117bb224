/* Applies the ceiling to the subjects of `top`, and turns their figures into results. */
#include "mitibench/top_session.h"

#include "mitibench/note_phrases.h"

#include <math.h>

struct in_force subject_in_force(struct arena *arena, const struct subject *subject,
                                 const struct machine *machine, const struct calibrations *calibrations)
{
    struct in_force in_force = in_force_make(
        arena, &(struct in_force_subject){.machine = machine, .activity = &subject->activity}, calibrations);
    /* The subject knows better why it was not sampled. */
    if (isnan(in_force.saving_at_most_pct) && subject->why_unknown[GAP_KERNEL_SHARE])
        in_force.ceiling_basis = subject->why_unknown[GAP_KERNEL_SHARE];
    return in_force;
}

const char *subject_distinct_name(struct arena *arena, const struct subjects *subjects, int index)
{
    const char *name = subjects->items[index].name;
    int number = 1;
    for (int i = 0; i < index; i++)
        if (text_equal(subjects->items[i].name, name))
            number++;
    return number > 1 ? arena_printf(arena, "%s (%d)", name, number) : name;
}

static void add_figure(struct session *session, const char *name, const char *what, const char *unit,
                       double value)
{
    if (!isfinite(value))
        return;
    struct result *result =
        session_add_result(session, (struct heading){.title = name, .description = what, .unit = unit});
    session_add_entry(session, result, 0)->stated = round(value * 100) / 100;
}

void top_session_add_results(struct session *session, const struct calibrations *calibrations)
{
    struct arena *arena = &session->arena;
    EACH (subject, session->subjects) {
        const char *name =
            subject_distinct_name(arena, &session->subjects, INDEX_OF(subject, session->subjects));
        const struct in_force in_force = subject_in_force(arena, subject, &session->machine, calibrations);
        add_figure(session, name, "CPU", "% of one CPU", 100 * subject_cpu_share(subject));
        add_figure(session, name, "Kernel share", "% of its CPU time", 100 * subject->activity.kernel_share);
        add_figure(session, name, "System calls", "a second", subject_rate(subject, ACTIVITY_CALLS));
        add_figure(session, name, "Context switches", "a second", subject_rate(subject, ACTIVITY_SWITCHES));
        add_figure(session, name, "Page faults", "a second", subject_rate(subject, ACTIVITY_FAULTS));
        add_figure(session, name, "Ceiling: mitigations take at most", "% of its CPU time",
                   ceil(in_force.saving_at_most_pct * 100) / 100);
        add_figure(session, name, "Estimated saving, low end", "% of its CPU time", in_force.all.low_pct);
        add_figure(session, name, "Estimated saving, high end", "% of its CPU time", in_force.all.high_pct);
        if (isfinite(in_force.saving_at_most_pct) && in_force.outside.count)
            session_note(session, OUTSIDE_CEILING_PHRASE "%s.", strings_join(arena, &in_force.outside, ", "));
    }
}
