/* Writes the notes of a comparison: warnings of whatever weakens a figure, and information. */
#include "steps.h"

#include "mitibench/note_phrases.h"
#include "mitibench/subrun_state.h"

#include <math.h>
#include <string.h>

static bool is_boot_pair(const struct comparison *comparison, const struct pair *pair)
{
    const struct machine *a = comparison->columns.items[pair->baseline].configuration->machine;
    const struct machine *b = comparison->columns.items[pair->other].configuration->machine;
    return a->facts[FACT_BOOT_ID] && b->facts[FACT_BOOT_ID] &&
           !text_equal(a->facts[FACT_BOOT_ID], b->facts[FACT_BOOT_ID]);
}

/* One boot parameter often moves several mitigations. */
static void note_moved(struct comparison *comparison, const struct pair *pair)
{
    const struct column *a = &comparison->columns.items[pair->baseline],
                        *b = &comparison->columns.items[pair->other];
    struct strings moved = {0};
    EACH (difference, pair->differences)
        if (!configuration_setting(b->configuration, difference->what) &&
            !named_get(&b->configuration->parameters, difference->what))
            strings_add(&comparison->arena, &moved,
                        arena_printf(&comparison->arena, "%s (%s, then %s)", difference->what,
                                     difference->from, difference->to));
    if (moved.count)
        comparison_inform(comparison, "From %s to %s, the kernel reports these changes: %s.", a->setting,
                          b->setting, strings_join(&comparison->arena, &moved, "; "));
}

static int most_boots(struct comparison *comparison, int column)
{
    struct arena scratch = {0};
    int most = 0;
    EACH (row, comparison->rows)
        most = int_max(most, samples_boots(&scratch, &row_reading(row, column)->samples).count);
    arena_free(&scratch);
    return most;
}

/* The boots that `resume --more` must add, beyond the failed ones that it tries again. */
static int boots_to_add(const struct column *column, int lacking)
{
    const int configuration = INDEX_OF(column->configuration, column->session->configurations);
    return int_max(lacking - subruns_count_of(column->session, configuration, SUBRUN_FAILED), 0);
}

static void note_missing_boots(struct comparison *comparison, const struct pair *pair)
{
    const struct column *a = &comparison->columns.items[pair->baseline],
                        *b = &comparison->columns.items[pair->other];
    const int a_lacks = int_max(LEAST_BOOTS - most_boots(comparison, pair->baseline), 0);
    const int b_lacks = int_max(LEAST_BOOTS - most_boots(comparison, pair->other), 0);
    const int lacking = a_lacks + b_lacks;
    if (a->configuration->unfinished || b->configuration->unfinished) {
        comparison_inform(comparison, "Costs between boots get their intervals after the last boot.");
        return;
    }
    if (!comparison_has_costs(comparison, pair) || !lacking)
        return;
    const char *remedy = "Decide on the number first; 4 a side is usual.";
    if (a->session == b->session && session_takes_more_boots(a->session)) {
        const int more = int_max(boots_to_add(a, a_lacks), boots_to_add(b, b_lacks));
        comparison->more_boots = int_max(comparison->more_boots, more);
        remedy = arena_printf(
            &comparison->arena,
            "`mitibench resume %d --more %d` gives the first interval, and more boots narrow it.",
            a->session->id, more);
    }
    if (a->session == b->session && comparison->pairs.count > 1) /* one note then serves every pair */
        comparison_note(comparison, "A verdict needs %d boots a side. %s", LEAST_BOOTS, remedy);
    else
        comparison_note(comparison, "A verdict needs %d more boot%s: %d as in %s, and %d as in %s. %s",
                        lacking, text_plural(lacking), a_lacks, a->label, b_lacks, b->label, remedy);
}

static void note_confounders(struct comparison *comparison, const struct pair *pair)
{
    const struct column *a = &comparison->columns.items[pair->baseline],
                        *b = &comparison->columns.items[pair->other];
    if (is_boot_pair(comparison, pair) &&
        (pair->differences.count || (a->session == b->session && session_kind_of(a->session)->boots_kernels)))
        note_missing_boots(comparison, pair);
    if (is_boot_pair(comparison, pair) && a->session == b->session && session_kind_of(a->session)->subrun)
        note_moved(comparison, pair);
    if (a->session == b->session && a->session->status != STATUS_IMPORTED)
        return; /* whatever differs there was planned */
    struct strings others = {0};
    EACH (difference, pair->differences)
        if (!difference->is_mitigation)
            strings_add(&comparison->arena, &others,
                        arena_printf(&comparison->arena, "%s (%s, then %s)", difference->what,
                                     difference->from, difference->to));
    if (others.count)
        comparison_note(comparison, "%s differs from %s in more than mitigations: %s.", b->label, a->label,
                        strings_join(&comparison->arena, &others, "; "));
    if (!comparison_has_costs(comparison, pair) && a->session != b->session &&
        !comparison_is_of_top(comparison))
        comparison_note(comparison, "%s and %s have no result in common that can be compared.", a->label,
                        b->label);
}

static void note_missing(struct comparison *comparison, const struct row *row)
{
    struct arena *arena = &comparison->arena;
    struct strings counts = {0};
    const char *cause = NULL;
    EACH (column, comparison->columns) {
        const struct entry *entry = row_reading(row, INDEX_OF(column, comparison->columns))->entry;
        if (!entry || !entry->missing || entry->error)
            continue;
        strings_add(arena, &counts,
                    arena_printf(arena, "%d of %d trials in %s", entry->missing,
                                 entry->missing + entry->samples.count, column->label));
        cause = text_or(cause, entry->why_missing);
    }
    if (counts.count)
        comparison_note(comparison,
                        "The figure of %s is missing from %s: %s. Its cost leaves those trials out, and is "
                        "biased if they were not like the rest.",
                        row_short_name(arena, row), strings_join(arena, &counts, ", and "),
                        text_or(cause, "the cause is not recorded"));
}

static void note_coarse_figures(struct comparison *comparison)
{
    struct arena *arena = &comparison->arena;
    struct strings coarse = {0};
    EACH (row, comparison->rows) {
        double step = 0;
        for (int i = 0; i < comparison->pairs.count; i++)
            if (row_estimate(row, i)->step > row_estimate(row, i)->margin)
                step = fmax(step, row_estimate(row, i)->step);
        if (step > 0)
            strings_add(arena, &coarse,
                        arena_printf(arena, "%s by %.0f%%", row_short_name(arena, row), cost_percent(step)));
    }
    if (coarse.count)
        comparison_note(comparison,
                        "One step of the last digit moves %s. Intervals and --fail-above allow for that "
                        "much, so a smaller cost cannot show there.",
                        strings_join(arena, &coarse, ", "));
}

static bool is_information(const char *note)
{
    return strstr(note, OTHER_CODE_PHRASE) || strstr(note, SLICES_PHRASE) ||
           strstr(note, DEFAULT_DEFENCE_PHRASE);
}

static void note_session(struct comparison *comparison, const struct session *session)
{
    const char *prefix =
        comparison->sessions.count > 1
            ? arena_printf(&comparison->arena,
                           "%s: ", comparison_session_name(&comparison->arena, comparison, session))
            : "";
    if (session->damage)
        comparison_note(comparison, "Session %d %s: %s", session->id,
                        session_status_complaint(session->status), session->damage);
    if (session->status == STATUS_INTERRUPTED && session->id)
        comparison_note(comparison, "Session %d was interrupted; `mitibench resume %d` finishes it.",
                        session->id, session->id);
    EACH (note, session->notes)
        if (is_information(*note))
            comparison_inform(comparison, "%s%s", prefix, *note);
        else
            comparison_note(comparison, "%s%s", prefix, *note);
}

/* An exported file does not say which of its notes only inform, but those are made again from its figures. */
static void drop_warnings_that_inform(struct comparison *comparison)
{
    struct strings warnings = {0};
    EACH (warning, comparison->warnings)
        if (strings_find(&comparison->information, *warning) < 0)
            strings_add(&comparison->arena, &warnings, *warning);
    comparison->warnings = warnings;
}

void comparison_annotate(struct comparison *comparison)
{
    EACH (row, comparison->rows)
        if (row->heading.is_emulated)
            comparison_note(comparison, "Emulated: the mitigations' states are real, but these timings are "
                                        "the emulator's, and no hardware cost.");
    EACH (session, comparison->sessions)
        note_session(comparison, *session);
    EACH (pair, comparison->pairs)
        note_confounders(comparison, pair);
    EACH (row, comparison->rows)
        if (row->heading.stand_in)
            comparison_note(comparison,
                            "%s is measured with %s, and is not comparable with the original's figures.",
                            row->heading.title, row->heading.stand_in);
    EACH (row, comparison->rows)
        note_missing(comparison, row);
    comparison_note_modes(comparison);
    note_coarse_figures(comparison);
    comparison_note_layouts(comparison);
    comparison_note_next_step(comparison);
    drop_warnings_that_inform(comparison);
}
