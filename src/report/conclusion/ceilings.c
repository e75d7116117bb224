/* The sentences of a conclusion that bound what the mitigations in force cost, for `explain` and `top`. */
#include "parts.h"

#include "mitibench/note_phrases.h"
#include "mitibench/subject_table.h"

#include <math.h>
#include <string.h>

enum { MOST_NAMED = 3 };

/* Rounded up, as befits a bound. */
static const char *ceiling_text(struct arena *arena, double percent, const char *name)
{
    return arena_printf(arena, "%.1f%% of the CPU time of %s", ceil(percent * 10) / 10, name);
}

static void add_breakdown(struct conclusion *conclusion, const struct breakdown *breakdown)
{
    struct arena *arena = conclusion->arena;
    const struct in_force *in_force = &breakdown->in_force;
    const char *name = conclusion_name(conclusion, breakdown->row);
    if (isnan(in_force->saving_at_most_pct)) {
        conclusion_say(conclusion, "What the kernel's mitigations cost %s has no bound, because %s.", name,
                       in_force->ceiling_basis);
        return;
    }
    const struct saving *all = &in_force->all;
    const struct phrase estimate =
        phrase_of(", and by an estimate %s to %s", conclusion_percent(all->low_pct).text,
                  conclusion_percent(all->high_pct).text);
    conclusion_say(conclusion, "The kernel's mitigations directly take at most %s%s.",
                   ceiling_text(arena, in_force->saving_at_most_pct, name),
                   all->low_pct >= 0 ? estimate.text : "");
}

void conclusion_add_explanation(struct conclusion *conclusion, const struct history *history)
{
    struct arena *arena = conclusion->arena;
    const struct explanation explanation = explanation_make(arena, conclusion->comparison, history);
    struct strings outside = {0};
    int described = 0;
    bool has_ceiling = false;
    EACH (breakdown, explanation.breakdowns) {
        if (!breakdown->activity || described > MOST_NAMED)
            continue;
        described++;
        add_breakdown(conclusion, breakdown);
        has_ceiling = has_ceiling || !isnan(breakdown->in_force.saving_at_most_pct);
        EACH (name, breakdown->in_force.outside)
            strings_add_once(arena, &outside, *name);
    }
    if (has_ceiling)
        conclusion_say(
            conclusion, "Such a ceiling is the time spent in the kernel, and no measured cost%s%s.",
            outside.count ? "; it does not cover " : "", conclusion_list(arena, outside, outside.count));
}

/* Returns whether it gave a ceiling. */
static bool add_busiest(struct conclusion *conclusion, const struct session *session)
{
    struct arena *arena = conclusion->arena;
    const struct calibrations none = calibrations_load(arena, NULL, &session->machine, false);
    struct subject_rows rows = subject_rows_make(arena, &session->subjects, &session->machine, &none);
    subject_rows_sort(&rows, COLUMN_CPU);
    struct strings ceilings = {0}, unbounded = {0};
    EACH (row, rows) {
        if (ceilings.count == MOST_NAMED)
            break;
        if (!isnan(row->ceiling_pct))
            strings_add(arena, &ceilings, ceiling_text(arena, row->ceiling_pct, row->subject->name));
        else if (INDEX_OF(row, rows) < MOST_NAMED)
            strings_add(arena, &unbounded, row->subject->name);
    }
    const char *opening = conclusion->comparison->sessions.count > 1
                              ? arena_printf(arena, "In \"%s\", the", session->name)
                              : "The";
    if (ceilings.count) {
        conclusion_say(conclusion, "%s kernel's mitigations directly take at most %s.", opening,
                       conclusion_list(arena, ceilings, MOST_NAMED));
        if (unbounded.count)
            conclusion_say(conclusion,
                           "For %s there is no bound, because the share of kernel time is unknown.",
                           conclusion_list(arena, unbounded, MOST_NAMED));
        return true;
    }
    const char *why = rows.count ? rows.items[0].subject->why_unknown[GAP_KERNEL_SHARE] : NULL;
    conclusion_say(conclusion,
                   "%s share of kernel time is known for no program, so no cost can be bounded.%s", opening,
                   why ? arena_printf(arena, " For the busiest, %s.", why) : "");
    return false;
}

void conclusion_add_subjects(struct conclusion *conclusion)
{
    const struct comparison *comparison = conclusion->comparison;
    bool has_ceiling = false;
    for (int i = 0; i < int_min(comparison->sessions.count, MOST_NAMED); i++)
        if (add_busiest(conclusion, comparison->sessions.items[i]))
            has_ceiling = true;
    if (!has_ceiling)
        return;
    conclusion_say(conclusion, "These ceilings are the time that the busiest programs spent in the kernel. "
                               "Nothing was switched, so no cost was measured.");
    EACH (warning, comparison->warnings)
        if (strstr(*warning, OUTSIDE_CEILING_PHRASE))
            conclusion_say(conclusion, "%s", *warning);
}
