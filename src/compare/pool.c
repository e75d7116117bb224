/* Pools the sessions of equal state and conditions into one, whose samples keep their boot ids: someone who
 * reboots by hand has a session for each boot. Where all sessions have one state, they are compared as they
 * are. */
#include "steps.h"

#include <math.h>

static bool can_pool(const struct pick *pick)
{
    return pick->configuration == WHOLE_SESSION && session_kind_of(pick->session)->is_measured &&
           !session_kind_of(pick->session)->subrun;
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

static int count_differences(const struct session *a, const struct session *b)
{
    struct arena scratch = {0};
    struct differences differences = {0};
    machine_compare(&scratch, &a->machine, &b->machine, &differences);
    arena_free(&scratch);
    return differences.count;
}

static bool have_same_state(const struct session *a, const struct session *b)
{
    bool same = a->configurations.count == b->configurations.count && !count_differences(a, b) &&
                text_equal(a->machine.facts[FACT_HOSTNAME], b->machine.facts[FACT_HOSTNAME]);
    for (int i = 0; same && i < a->configurations.count; i++)
        same = have_same_settings(&a->configurations.items[i], &b->configurations.items[i]);
    return same;
}

/* What differs in how two sessions of one state were run, as a list; "" when nothing does. */
static const char *other_conditions(struct arena *arena, const struct session *a, const struct session *b)
{
    struct differences differences = {0};
    struct strings names = {0};
    for (int i = 0; i < a->configurations.count; i++)
        conditions_compare(arena, (struct pick){a, i}, (struct pick){b, i}, &differences);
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
                                  .environment = run->environment,
                                  .schedule = run->schedule,
                                  .program = run->program,
                                  .pooled_from = {session, run},
                                  .state = run->state,
                                  .iterations = NAN};
    }
}

static void absorb(struct session *pooled, const struct session *session)
{
    absorb_conditions(pooled, session);
    EACH (from, session->results) {
        struct result *to = pooled_result(pooled, &from->heading);
        int first_round = 0;
        EACH (entry, to->entries)
            first_round = int_max(first_round, samples_last_round(&entry->samples));
        to->round_limit = int_min(to->round_limit + from->round_limit, MAX_ROUNDS);
        EACH (entry, from->entries) {
            struct entry *into = &to->entries.items[entry->configuration];
            samples_append(&pooled->arena, &into->samples, &entry->samples, 0, first_round);
            into->error = text_or(into->error, entry->error);
            into->output = text_or(into->output, entry->output);
            into->missing += entry->missing;
            into->why_missing = text_or(into->why_missing, entry->why_missing);
        }
    }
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
    pooled->configurations = first->configurations;
    return pooled;
}

/* Pools picks[first] with the later ones of its state, which it marks as taken. */
static const struct session *pool_from(struct comparison *comparison, const struct pick *picks, int first,
                                       int count, bool *taken)
{
    const struct session *session = picks[first].session;
    struct session *pooled = NULL;
    struct strings ids = {0}, boots = {0};
    if (!can_pool(&picks[first]))
        return session;
    for (int i = first; i < count; i++) {
        if (taken[i] || !can_pool(&picks[i]) || !have_same_state(session, picks[i].session))
            continue;
        const char *conditions =
            other_conditions(&comparison->arena, pooled ? pooled : session, picks[i].session);
        if (*conditions) {
            comparison_note(
                comparison,
                "Sessions %d and %d ran in the same state, but are not pooled: they differ in %s.",
                session->id, picks[i].session->id, conditions);
            continue;
        }
        taken[i] = true;
        const char *id = arena_printf(&comparison->arena, "%d", picks[i].session->id);
        if (strings_find(&ids, id) >= 0)
            continue;
        strings_add(&comparison->arena, &ids, id);
        strings_add_once(&comparison->arena, &boots, picks[i].session->boot);
        if (i == first)
            continue;
        if (!pooled) {
            pooled = open_pool(comparison, session);
            absorb(pooled, session);
        }
        absorb(pooled, picks[i].session);
    }
    if (pooled)
        comparison_note(comparison,
                        "Sessions %s ran in the same state, and are pooled as %d: %d boot%s. --separate "
                        "keeps them apart.",
                        strings_join(&comparison->arena, &ids, ", "), session->id, boots.count,
                        text_plural(boots.count));
    return pooled ? pooled : session;
}

int comparison_pool(struct comparison *comparison, const struct pick *picks, int count, struct pick *pooled)
{
    bool states_differ = false, *taken = ARENA_ARRAY(&comparison->arena, bool, count);
    const struct session *first = NULL;
    for (int i = 0; i < count; i++) {
        bool known = false;
        EACH (session, comparison->sessions)
            known = known || *session == picks[i].session;
        if (!known)
            *VECTOR_ADD(&comparison->arena, comparison->sessions) = picks[i].session;
        if (can_pool(&picks[i]) && !first)
            first = picks[i].session;
        states_differ = states_differ || (can_pool(&picks[i]) && count_differences(first, picks[i].session));
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
        if (taken[i])
            continue;
        pooled[kept] = picks[i];
        if (states_differ && !comparison->options.separate)
            pooled[kept].session = pool_from(comparison, picks, i, count, taken);
        kept++;
    }
    return kept;
}
