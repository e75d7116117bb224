/* Pools the sessions of equal state and conditions into one, whose samples keep their boot ids: someone who
 * reboots by hand has a session for each boot, and a plan of boots may be run again. Where pooling would
 * leave only one state, the sessions are compared as they are. */
#include "steps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool can_pool(const struct pick *pick)
{
    return pick->configuration == WHOLE_SESSION && session_kind_of(pick->session)->is_measured &&
           !session_kind_of(pick->session)->is_remote;
}

static bool has_boots(const struct session *session)
{
    return session_kind_of(session)->boots_kernels;
}

static bool have_same_settings(const struct configuration *a, const struct configuration *b)
{
    bool same = a->toggles.count == b->toggles.count && a->parameters.count == b->parameters.count;
    EACH (setting, a->toggles)
        same = same && configuration_setting(b, setting->name) &&
               text_equal(configuration_setting(b, setting->name)->requested, setting->requested);
    EACH (parameter, a->parameters)
        same = same && text_equal(named_get(&b->parameters, parameter->name), parameter->text);
    return same;
}

static bool machines_differ(const struct machine *a, const struct machine *b)
{
    struct arena scratch = {0};
    struct differences differences = {0};
    machine_compare(&scratch, a, b, &differences);
    arena_free(&scratch);
    return differences.count > 0;
}

/* The configurations of a session of boots each have a machine of their own. */
static bool have_same_state(const struct session *a, const struct session *b)
{
    bool same = a->kind == b->kind && a->configurations.count == b->configurations.count &&
                !machines_differ(&a->machine, &b->machine) &&
                text_equal(a->machine.facts[FACT_HOSTNAME], b->machine.facts[FACT_HOSTNAME]);
    for (int i = 0; same && i < a->configurations.count; i++) {
        const struct configuration *from = &a->configurations.items[i], *to = &b->configurations.items[i];
        same = have_same_settings(from, to) && !machines_differ(from->machine, to->machine);
    }
    return same;
}

/* What differs in how two sessions of one state were run, as a list; "" when nothing does. */
static const char *other_conditions(struct arena *arena, const struct session *a, const struct session *b)
{
    struct differences differences = {0};
    struct strings names = {0};
    for (int i = 0; i < a->configurations.count; i++) {
        conditions_compare(arena, (struct pick){a, i}, (struct pick){b, i}, &differences);
        const bool knows_kernels = a->configurations.items[i].kernel && b->configurations.items[i].kernel;
        if (has_boots(a) && a->id != b->id && !knows_kernels)
            strings_add_once(arena, &names, KERNEL_IMAGE_CONDITION " (perhaps: its hash is not recorded)");
    }
    EACH (from, a->results)
        EACH (to, b->results)
            if (text_equal(from->heading.workload, to->heading.workload))
                toggled_sides_compare(arena, a, &from->heading, b, &to->heading, &differences);
    EACH (difference, differences)
        strings_add(arena, &names, difference->what);
    return strings_join(arena, &names, ", ");
}

static struct result *pooled_result(struct session *pooled, const struct heading *heading)
{
    EACH (result, pooled->results) {
        const struct heading *known = &result->heading;
        if (text_equal(known->title, heading->title) &&
            text_equal(known->description, heading->description) && text_equal(known->unit, heading->unit) &&
            text_equal(known->version, heading->version) && text_equal(known->size, heading->size) &&
            text_equal(known->clock, heading->clock))
            return result;
    }
    struct result *result = session_add_result(pooled, *heading);
    for (int i = 0; i < pooled->configurations.count; i++)
        session_add_entry(pooled, result, i);
    return result;
}

/* A pool records how each workload was run, and whether every session finished it. */
static void absorb_conditions(struct session *pooled, const struct session *session)
{
    EACH (run, session->workload_runs) {
        const struct workload_run *known =
            session_run_like(&pooled->arena, (struct pick){pooled, 0}, (struct pick){session, 0}, run);
        if (known && run->state != WORKLOAD_RUN_DONE)
            pooled->workload_runs.items[INDEX_OF(known, pooled->workload_runs)].state = run->state;
        if (known)
            continue;
        *VECTOR_ADD(&pooled->arena, pooled->workload_runs) =
            (struct workload_run){.workload = run->workload,
                                  .kind = run->kind,
                                  .command = run->command,
                                  .directory = run->directory,
                                  .defaults = run->defaults,
                                  .steps = run->steps,
                                  .environment = run->environment,
                                  .schedule = run->schedule,
                                  .program = run->program,
                                  .pooled_from = {session, run},
                                  .state = run->state,
                                  .iterations = NAN};
    }
}

/* A later session of boots may have been run for what the first one showed, so its boots count as added. */
static void keep_first_plan(struct entry *into, const struct entry *entry)
{
    if (into->samples.count)
        return;
    struct arena scratch = {0};
    const int boots = samples_boots(&scratch, &entry->samples).count;
    arena_free(&scratch);
    into->planned_boots = entry->planned_boots ? int_min(entry->planned_boots, boots) : boots;
    into->round_limit = entry->round_limit;
}

static void absorb_results(struct session *pooled, const struct session *session)
{
    EACH (from, session->results) {
        struct result *to = pooled_result(pooled, &from->heading);
        int first_round = 0;
        EACH (entry, to->entries)
            first_round = int_max(first_round, samples_last_round(&entry->samples));
        to->round_limit = int_min(to->round_limit + from->round_limit, MAX_ROUNDS);
        EACH (entry, from->entries) {
            struct entry *into = &to->entries.items[entry->configuration];
            if (has_boots(session))
                keep_first_plan(into, entry);
            samples_append(&pooled->arena, &into->samples, &entry->samples, 0, first_round);
            into->error = text_or(into->error, entry->error);
            into->output = text_or(into->output, entry->output);
            into->missing += entry->missing;
            into->why_missing = text_or(into->why_missing, entry->why_missing);
        }
    }
}

/* A side that never came up in one session takes its state from another. */
static void absorb_boots(struct session *pooled, const struct session *session)
{
    EACH (from, session->configurations) {
        struct configuration *to = &pooled->configurations.items[INDEX_OF(from, session->configurations)];
        to->unfinished = to->unfinished || from->unfinished;
        if (!to->machine->facts[FACT_BOOT_ID]) {
            to->machine = from->machine;
            to->toggles = from->toggles;
        }
    }
}

static void absorb(struct session *pooled, const struct session *session)
{
    absorb_conditions(pooled, session);
    absorb_results(pooled, session);
    if (has_boots(session))
        absorb_boots(pooled, session);
}

static struct session *open_pool(struct comparison *comparison, const struct session *first)
{
    struct session *pooled = session_new();
    *VECTOR_ADD(&comparison->arena, comparison->pools) = pooled;
    pooled->id = first->id;
    pooled->name = first->name;
    pooled->kind = first->kind;
    pooled->plan = first->plan;
    pooled->pairs = first->pairs;
    pooled->status = first->status;
    pooled->started = first->started;
    pooled->method = first->method;
    pooled->machine = first->machine;
    EACH (configuration, first->configurations)
        *VECTOR_ADD(&pooled->arena, pooled->configurations) = *configuration;
    return pooled;
}

static void add_boot_ids(struct arena *arena, struct strings *boots, const struct session *session)
{
    EACH (result, session->results)
        EACH (entry, result->entries) {
            const struct strings own = samples_boots(arena, &entry->samples);
            EACH (boot, own)
                strings_add(arena, boots, *boot);
        }
}

/* A pick, and its place among the picks. */
struct candidate {
    const struct session *session;
    int place;
};

static int by_start(const void *a, const void *b)
{
    const struct session *x = ((const struct candidate *)a)->session,
                         *y = ((const struct candidate *)b)->session;
    const int order = strcmp(text_or(x->started, ""), text_or(y->started, ""));
    return order ? order : x->id - y->id;
}

static bool are_alike(struct arena *arena, const struct session *a, const struct session *b)
{
    return have_same_state(a, b) && !*other_conditions(arena, a, b);
}

static void note_other_conditions(struct comparison *comparison, const struct session *a,
                                  const struct session *b, const char *conditions)
{
    comparison_note(comparison,
                    "Sessions %d and %d ran in the same state, but are not pooled: they differ in %s.", a->id,
                    b->id, conditions);
}

/* The free picks from `first` on that have its state. Sessions of boots come in the order in which they
 * began, so that the order of the operands moves no interval. */
static int find_candidates(struct comparison *comparison, const struct pick *picks, int first, int count,
                           const bool *taken, struct candidate *candidates)
{
    const struct session *session = picks[first].session;
    int found = 0;
    for (int i = first; i < count; i++) {
        if (taken[i] || !can_pool(&picks[i]) || !have_same_state(session, picks[i].session))
            continue;
        const char *conditions = other_conditions(&comparison->arena, session, picks[i].session);
        if (*conditions)
            note_other_conditions(comparison, session, picks[i].session, conditions);
        else
            candidates[found++] = (struct candidate){picks[i].session, i};
    }
    if (has_boots(session))
        qsort(candidates, (size_t)found, sizeof *candidates, by_start);
    return found;
}

/* Pools picks[first] with the later ones of its state, which it marks as taken. */
static const struct session *pool_from(struct comparison *comparison, const struct pick *picks, int first,
                                       int count, bool *taken)
{
    struct arena *arena = &comparison->arena;
    struct candidate *candidates = ARENA_ARRAY(arena, struct candidate, count);
    const int found = find_candidates(comparison, picks, first, count, taken, candidates);
    const struct session *session = picks[first].session;
    if (found < 2)
        return session;
    struct session *pooled = open_pool(comparison, session);
    absorb_conditions(pooled, session);
    struct strings ids = {0}, boots = {0};
    for (const struct candidate *next = candidates; next < candidates + found; next++) {
        /* Two may each be like the first, and differ in what that one lacks. */
        if (!have_same_state(pooled, next->session))
            continue;
        const char *conditions = other_conditions(arena, pooled, next->session);
        if (*conditions) {
            note_other_conditions(comparison, session, next->session, conditions);
            continue;
        }
        taken[next->place] = true;
        const char *id = arena_printf(arena, "%d", next->session->id);
        if (strings_find(&ids, id) >= 0)
            continue;
        strings_add(arena, &ids, id);
        add_boot_ids(arena, &boots, next->session);
        absorb(pooled, next->session);
    }
    if (ids.count < 2) {
        session_free(comparison->pools.items[--comparison->pools.count]);
        return session;
    }
    strings_drop_repeats(&boots);
    comparison_inform(comparison,
                      "Sessions %s ran in the same state, and are pooled as %d: %d boot%s. --separate "
                      "keeps them apart.",
                      strings_join(arena, &ids, ", "), session->id, boots.count, text_plural(boots.count));
    return pooled;
}

static bool has_several_sides(const struct session *session)
{
    EACH (subrun, session->subruns)
        if (!text_equal(subrun->label, session->subruns.items[0].label))
            return true;
    return false;
}

/* Whether a pool with this session would still have something to be compared with. */
static bool leaves_a_contrast(struct comparison *comparison, const struct pick *picks, int count,
                              const struct session *session)
{
    if (has_several_sides(session))
        return true;
    for (const struct pick *other = picks; other < picks + count; other++) {
        if (!can_pool(other) || other->session->kind != session->kind)
            continue;
        if (has_boots(session) ? !are_alike(&comparison->arena, session, other->session)
                               : machines_differ(&session->machine, &other->session->machine))
            return true;
    }
    return false;
}

int comparison_pool(struct comparison *comparison, const struct pick *picks, int count, struct pick *pooled)
{
    bool *taken = ARENA_ARRAY(&comparison->arena, bool, count);
    for (int i = 0; i < count; i++) {
        bool known = false;
        EACH (session, comparison->sessions)
            known = known || *session == picks[i].session;
        if (!known)
            *VECTOR_ADD(&comparison->arena, comparison->sessions) = picks[i].session;
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
        if (taken[i])
            continue;
        pooled[kept] = picks[i];
        if (count > 1 && !comparison->options.separate && can_pool(&picks[i]) &&
            leaves_a_contrast(comparison, picks, count, picks[i].session))
            pooled[kept].session = pool_from(comparison, picks, i, count, taken);
        kept++;
    }
    return kept;
}
