/* Finds what differs in how two sessions ran the workloads that they share. */
#include "steps.h"

#include <math.h>

/* One of the two columns. */
struct side {
    const struct session *session;
    const struct configuration *configuration;
    const struct workload_run *run; /* of the shared workload that is being looked at */
};

void differences_add(struct arena *arena, struct differences *list, struct difference difference)
{
    EACH (known, *list)
        if (text_equal(known->what, difference.what))
            return;
    if (difference.from && difference.to && !text_equal(difference.from, difference.to))
        *VECTOR_ADD(arena, *list) = difference;
}

static void add(struct arena *arena, struct differences *list, const char *what, const char *from,
                const char *to)
{
    differences_add(arena, list, (struct difference){what, from, to, false});
}

static bool have_same_words(const struct strings *a, const struct strings *b)
{
    bool same = a->count == b->count;
    for (int i = 0; same && i < a->count; i++)
        same = text_equal(a->items[i], b->items[i]);
    return same;
}

const struct workload_run *session_run_like(const struct session *session, const struct workload_run *wanted)
{
    EACH (run, session->workload_runs)
        if (text_equal(run->workload, wanted->workload) && have_same_words(&run->command, &wanted->command))
            return run;
    return NULL;
}

/* NULL when it is unknown, or the workload has no such parameter. */
static const char *parameter_of(const struct side *side, const char *name)
{
    const char *given = named_get(&side->configuration->parameters, name);
    return given ? given : named_get(&side->run->defaults, name);
}

/* A journal of format 1 names neither the kind of a workload nor its defaults. */
static const char *unset_parameter(const struct side *side)
{
    return side->run->kind ? NULL : "default";
}

static void compare_parameters(struct arena *arena, const struct side *a, const struct side *b,
                               struct differences *list)
{
    const struct side *const sides[] = {a, b};
    for (int i = 0; i < COUNT_OF(sides); i++) {
        EACH (given, sides[i]->configuration->parameters)
            add(arena, list, given->name, text_or(parameter_of(a, given->name), unset_parameter(a)),
                text_or(parameter_of(b, given->name), unset_parameter(b)));
        EACH (preset, sides[i]->run->defaults)
            add(arena, list, preset->name, parameter_of(a, preset->name), parameter_of(b, preset->name));
    }
}

/* For what only a fingerprint records, which would tell a reader nothing. */
static void add_unshown(struct arena *arena, const struct side *a, const struct side *b, const char *what,
                        struct differences *list)
{
    add(arena, list, what, arena_printf(arena, "session %d's", a->session->id),
        arena_printf(arena, "session %d's", b->session->id));
}

static void compare_commands(struct arena *arena, const struct side *a, const struct side *b,
                             struct differences *list)
{
    const struct plan *from = &a->session->plan, *to = &b->session->plan;
    add(arena, list, "--pattern", text_or(from->pattern, "none"), text_or(to->pattern, "none"));
    add(arena, list, "--input", text_or(from->input, "none"), text_or(to->input, "none"));
    add(arena, list, "directory", a->run->directory, b->run->directory);
}

static const char *pinned_cpu(struct arena *arena, const struct plan *plan)
{
    return isnan(plan->cpu) ? "none" : arena_printf(arena, "%.0f", plan->cpu);
}

static void compare_plans(struct arena *arena, const struct plan *from, const struct plan *to,
                          struct differences *list)
{
    add(arena, list, "--cpu", pinned_cpu(arena, from), pinned_cpu(arena, to));
    add(arena, list, "--scratch", text_or(from->scratch, "default"), text_or(to->scratch, "default"));
}

static void compare_runs(struct arena *arena, const struct side *a, const struct side *b,
                         struct differences *list)
{
    compare_parameters(arena, a, b, list);
    if (a->run->command.count)
        compare_commands(arena, a, b, list);
    const char *variables = environment_marks_compare(arena, &a->run->environment, &b->run->environment);
    if (variables)
        add_unshown(arena, a, b, arena_printf(arena, "environment (%s)", variables), list);
}

void conditions_compare(struct arena *arena, struct pick from, struct pick to, struct differences *list)
{
    enum { MOST_NAMED = 6 };
    struct side a = {from.session, &from.session->configurations.items[from.configuration], NULL};
    struct side b = {to.session, &to.session->configurations.items[to.configuration], NULL};
    struct strings changed = {0};
    if (a.session == b.session || !a.session->workload_runs.count || !b.session->workload_runs.count)
        return;
    compare_plans(arena, &a.session->plan, &b.session->plan, list);
    EACH (run, a.session->workload_runs) {
        a.run = run;
        b.run = session_run_like(b.session, run);
        if (!b.run)
            continue;
        compare_runs(arena, &a, &b, list);
        if (run->program && b.run->program && !text_equal(run->program, b.run->program) &&
            changed.count <= MOST_NAMED)
            strings_add(arena, &changed, changed.count < MOST_NAMED ? run->workload : "and more");
    }
    if (changed.count)
        add_unshown(arena, &a, &b,
                    arena_printf(arena, "program or its files (%s)", strings_join(arena, &changed, ", ")),
                    list);
}
