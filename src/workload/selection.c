/* Resolves the names in a plan, and shapes each workload by the plan's options. */
#include "catalog.h"

#include <string.h>
#include <strings.h>

struct selection {
    struct arena *arena;
    const struct registry *registry;
    const struct plan *plan;
    struct workloads *selected;
    struct strings *skipped;
    struct error *err;
};

/* The registry holds only the quick size, as it would run on this machine. */
static bool select_afresh(const struct selection *selection, const struct workload *quick)
{
    struct workloads variants = {0};
    if (!catalog_read_for(selection->arena, quick->recipe->path, selection->plan, &variants, selection->err))
        return false;
    EACH (variant, variants)
        if (text_equal(variant->name, quick->name))
            *VECTOR_ADD(selection->arena, *selection->selected) = *variant;
    return true;
}

static bool select_workload(const struct selection *selection, const struct workload *workload)
{
    EACH (earlier, *selection->selected)
        if (text_equal(earlier->name, workload->name))
            return true;
    if (workload->mistake)
        return error_fail(selection->err, "%s", workload->mistake);
    if (workload->recipe &&
        (text_equal(selection->plan->size, "full") || selection->plan->hosts || selection->plan->via))
        return select_afresh(selection, workload);
    struct workload *copy = VECTOR_ADD(selection->arena, *selection->selected);
    *copy = *workload;
    if (workload->kind == WORKLOAD_BUILT_IN && selection->plan->metric) {
        copy->figures.items = ARENA_ARRAY(selection->arena, struct figure, 1);
        copy->figures.capacity = 1;
        copy->figures.items[0] = workload->figures.items[0];
        copy->figures.items[0].heading.clock = selection->plan->metric;
    }
    return true;
}

static bool select_suite(const struct selection *selection, const struct suite *suite)
{
    EACH (member, suite->members) {
        const struct workload *workload = registry_find(selection->registry, *member);
        const char *why_unavailable = selection->skipped && workload->recipe
                                          ? workload_why_unavailable(selection->arena, workload)
                                          : NULL;
        if (why_unavailable)
            strings_add_once(selection->arena, selection->skipped,
                             arena_printf(selection->arena, "%s is left out. %s", workload->recipe->family,
                                          why_unavailable));
        else if (!select_workload(selection, workload))
            return false;
    }
    return true;
}

/* A file with a mistake answers for any variant, since it does not say which it has. */
static bool answers_to(const struct workload *workload, const char *name)
{
    const size_t length = strlen(workload->name);
    return (strncasecmp(workload->name, name, length) == 0 &&
            (!name[length] || (workload->mistake && name[length] == '/'))) ||
           (workload->recipe && strcasecmp(workload->recipe->family, name) == 0);
}

static bool select_name(const struct selection *selection, const char *name)
{
    bool found = false;
    EACH (workload, selection->registry->workloads)
        if (answers_to(workload, name)) {
            found = true;
            if (!select_workload(selection, workload))
                return false;
        }
    const struct suite *suite = found ? NULL : registry_find_suite(selection->registry, name);
    if (suite)
        return select_suite(selection, suite);
    return found ||
           error_refuse(selection->err,
                        "there is no workload or suite '%s'; `mitibench list` names them, and a command of "
                        "your own goes after --",
                        name);
}

static struct workload command_workload(struct arena *arena, const struct plan *plan)
{
    const char *title = text_shell_join(arena, &plan->command);
    struct workload workload = {.name = "command",
                                .group = "Your own",
                                .summary = title,
                                .kind = WORKLOAD_COMMAND,
                                .command = plan->command,
                                .directory = plan->directory};
    struct figure figure = {
        .heading = {.workload = workload.name, .title = title, .direction = DIRECTION_LOWER}, .scale = 1};
    if (plan->pattern) {
        figure.source = FIGURE_PATTERN;
        figure.pattern = plan->pattern;
        figure.heading.unit = plan->unit;
        figure.heading.direction = plan->higher_is_better ? DIRECTION_HIGHER : DIRECTION_LOWER;
    } else {
        figure.heading.clock = text_or(plan->metric, "elapsed");
        figure.source = text_equal(plan->metric, "cpu") ? FIGURE_CPU : FIGURE_ELAPSED;
        figure.heading.description = figure.source == FIGURE_CPU ? "CPU time" : "Elapsed time";
        figure.heading.unit = "seconds";
    }
    *VECTOR_ADD(arena, workload.figures) = figure;
    return workload;
}

bool registry_select(struct arena *arena, const struct registry *registry, const struct plan *plan,
                     struct workloads *selected, struct strings *skipped, struct error *err)
{
    const struct selection selection = {arena, registry, plan, selected, skipped, err};
    *selected = (struct workloads){0};
    if (plan->pattern && !plan->command.count)
        return error_refuse(err, "--pattern reads the output of a command; give one after --");
    if (!plan->pattern && (plan->unit || plan->higher_is_better))
        return error_refuse(
            err, "--unit and --higher-is-better describe the figure that --pattern takes; give that too");
    if (plan->pattern && plan->metric && !plan->workloads.count)
        return error_refuse(err,
                            "--pattern and --metric both say what the command's figure is; give one of them");
    if (!plan->workloads.count && !plan->command.count)
        return select_name(&selection, "quick");
    EACH (name, plan->workloads)
        if (!select_name(&selection, text_trim(arena_copy(arena, *name))))
            return false;
    if (plan->command.count)
        *VECTOR_ADD(arena, *selected) = command_workload(arena, plan);
    return selected->count || error_fail(err, "no workload of that suite can run here. %s",
                                         skipped && skipped->count ? skipped->items[0] : "It has none.");
}
