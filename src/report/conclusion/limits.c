/* The sentences of a conclusion that say what its figures are not, and what is missing from them. */
#include "parts.h"

#include "mitibench/note_phrases.h"
#include "mitibench/subrun_state.h"

#include <string.h>

enum { MOST_NAMED = 4 };

void conclusion_add_preface(struct conclusion *conclusion)
{
    const struct comparison *comparison = conclusion->comparison;
    struct strings unfinished = {0};
    EACH (session, comparison->sessions)
        if (session_kind_of(*session)->is_measured && !session_ran_to_end(*session) &&
            (*session)->status != STATUS_FAILED && (*session)->status != STATUS_IMPORTED)
            strings_add(conclusion->arena, &unfinished,
                        arena_printf(conclusion->arena, "\"%s\"", (*session)->name));
    if (comparison->sessions.count == 1 && comparison->sessions.items[0]->damage)
        conclusion_say(conclusion,
                       "The run's record cannot be read whole, so this covers only a part of it.");
    else if (unfinished.count && comparison->sessions.count == 1)
        conclusion_say(conclusion, "The run has not reached its end, so this is what it shows so far.");
    else if (unfinished.count)
        conclusion_say(conclusion, "%s did not reach the end of the plan.",
                       conclusion_list(conclusion->arena, unfinished, MOST_NAMED));
    EACH (finding, conclusion->findings)
        if (finding->row->heading.is_emulated) {
            conclusion_say(conclusion, "The figures marked " EMULATED_MARK
                                       "are an emulator's timings, and say nothing of what hardware pays.");
            return;
        }
}

static bool has_failed(const struct row *row)
{
    EACH (reading, row->present)
        if (reading->entry && reading->entry->error)
            return true;
    return false;
}

static void add_clause(struct arena *arena, struct strings *clauses, const struct strings *names,
                       const char *one, const char *several)
{
    if (names->count)
        strings_add(arena, clauses,
                    arena_printf(arena, "%s %s", conclusion_list(arena, *names, MOST_NAMED),
                                 names->count == 1 ? one : several));
}

static void add_missing(struct conclusion *conclusion)
{
    struct arena *arena = conclusion->arena;
    struct strings failed = {0}, skipped = {0}, left_out = {0}, unfinished = {0}, clauses = {0};
    EACH (row, conclusion->comparison->rows) {
        if (row->heading.secondary)
            continue;
        bool is_unfinished = false, is_skipped = false;
        EACH (reading, row->present) {
            if (!reading->is_unfinished)
                continue;
            is_unfinished = true;
            EACH (run, conclusion->comparison->columns.items[reading->column].session->workload_runs)
                if (run->state == WORKLOAD_RUN_SKIPPED &&
                    text_equal(run->workload, heading_run(&row->heading)))
                    is_skipped = true;
        }
        if (has_failed(row))
            strings_add(arena, &failed, conclusion_name(conclusion, row));
        else if (is_unfinished)
            strings_add(arena, is_skipped ? &skipped : &unfinished, conclusion_name(conclusion, row));
    }
    EACH (session, conclusion->comparison->sessions) {
        const int lost = subruns_count(*session, SUBRUN_FAILED);
        if (lost)
            strings_add(arena, &clauses,
                        arena_printf(arena, "%d of %d %ss failed", lost, (*session)->subruns.count,
                                     session_kind_of(*session)->subrun));
        EACH (name, (*session)->left_out)
            strings_add_once(arena, &left_out, *name);
    }
    add_clause(arena, &clauses, &failed, "failed", "failed");
    add_clause(arena, &clauses, &skipped, "was skipped", "were skipped");
    add_clause(arena, &clauses, &unfinished, "is unfinished", "are unfinished");
    add_clause(arena, &clauses, &left_out, "was left out", "were left out");
    if (clauses.count)
        conclusion_say(conclusion, "Not everything was measured: %s.", strings_join(arena, &clauses, "; "));
}

static void add_confounders(struct conclusion *conclusion)
{
    const struct comparison *comparison = conclusion->comparison;
    struct strings others = {0};
    EACH (pair, comparison->pairs) {
        const struct session *session = comparison->columns.items[pair->other].session;
        const bool is_planned = session == comparison->columns.items[pair->baseline].session &&
                                session->status != STATUS_IMPORTED;
        if (is_planned || conclusion->words[INDEX_OF(pair, comparison->pairs)].toggles ||
            !comparison_has_costs(comparison, pair))
            continue;
        EACH (difference, pair->differences)
            if (!difference->is_mitigation)
                strings_add_once(conclusion->arena, &others, difference->what);
    }
    if (others.count)
        conclusion_say(conclusion,
                       "Some sides also differ in %s, so a difference need not be a mitigation's cost.",
                       conclusion_list(conclusion->arena, others, MOST_NAMED));
}

static void add_kinds_of_workload(struct conclusion *conclusion)
{
    struct arena *arena = conclusion->arena;
    struct strings loops = {0}, stand_ins = {0};
    const struct row *previous = NULL;
    EACH (finding, conclusion->findings) {
        const struct row *row = finding->row;
        if (row != previous && heading_is_built_in_loop(&row->heading))
            strings_add(arena, &loops, row_short_name(arena, row));
        if (row != previous && row->heading.stand_in)
            strings_add(arena, &stand_ins, row_short_name(arena, row));
        previous = row;
    }
    if (stand_ins.count)
        conclusion_say(conclusion, "A stand-in ran for %s, so the original may pay more or less.",
                       conclusion_list(arena, stand_ins, MOST_NAMED));
    if (loops.count == 1)
        conclusion_say(conclusion, "%s is a built-in loop, not a program: loops magnify costs.",
                       loops.items[0]);
    else if (loops.count)
        conclusion_say(conclusion, "%s are built-in loops, not programs: they magnify costs.",
                       loops.count == conclusion->workloads ? "These"
                                                            : conclusion_list(arena, loops, MOST_NAMED));
}

static bool switches_seccomp(const struct comparison *comparison)
{
    EACH (pair, comparison->pairs) {
        const struct setting *from =
            configuration_setting(comparison->columns.items[pair->baseline].configuration, "seccomp");
        const struct setting *to =
            configuration_setting(comparison->columns.items[pair->other].configuration, "seccomp");
        if (from && to && !text_equal(from->requested, to->requested))
            return true;
    }
    return false;
}

static const char *list_protections(struct arena *arena, const struct strings *switched)
{
    struct strings names = {0};
    EACH (toggle, *switched)
        strings_add(arena, &names, conclusion_protection(*toggle));
    return conclusion_list(arena, names, names.count);
}

void conclusion_add_limits(struct conclusion *conclusion)
{
    add_missing(conclusion);
    if (comparison_is_filtered(conclusion->comparison))
        conclusion_say(conclusion, "This covers only the results that a filter chose.");
    if (!conclusion->findings.count)
        return;
    EACH (warning, conclusion->comparison->warnings)
        if (strstr(*warning, NO_EFFECT_PHRASE))
            conclusion_say(conclusion, "%s", *warning);
    add_confounders(conclusion);
    add_kinds_of_workload(conclusion);
    if (switches_seccomp(conclusion->comparison))
        conclusion_say(conclusion, "seccomp filters system calls, and is no CPU mitigation.");
    const struct daily_use use = report_daily_use(conclusion->arena, conclusion->comparison);
    const char *paid = list_protections(conclusion->arena, &use.paid);
    const char *unpaid = list_protections(conclusion->arena, &use.unpaid);
    if (*paid && *unpaid)
        conclusion_say(conclusion, "By default this machine pays for %s, but not for %s.", paid, unpaid);
    else if (*paid || *unpaid)
        conclusion_say(conclusion, "By default this machine %s for %s.", *paid ? "pays" : "does not pay",
                       text_or(paid, text_replace(conclusion->arena, unpaid, " and ", " or ")));
    if (use.kernel_stays_on)
        conclusion_say(conclusion, "The kernel's own mitigations stayed on, so their cost was not measured.");
}
