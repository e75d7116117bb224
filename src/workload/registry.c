/* Lists the workloads and suites, and resolves the names in a plan. */
#include "mitibench/workload.h"

#include "mitibench/micro.h"

#include <strings.h>

static const char QUICK_SUITE[] = "syscall ctx-switch store-load indirect-call alu";

static const struct built_in {
    const char *name, *group, *title, *iteration, *clock;
} built_ins[] = {
#define DESCRIBE(identifier, name, group, title, iteration, clock) {name, group, title, iteration, clock},
    MICRO_LOOPS(DESCRIBE)
#undef DESCRIBE
};

static void add_built_in(struct arena *arena, struct registry *registry, const struct built_in *loop)
{
    struct workload *workload = VECTOR_ADD(arena, registry->workloads);
    *workload = (struct workload){
        .name = loop->name, .group = loop->group, .summary = loop->title, .kind = WORKLOAD_BUILT_IN};
    *VECTOR_ADD(arena, workload->figures) = (struct figure){
        .heading = {.workload = loop->name,
                    .title = loop->title,
                    .description = arena_printf(arena, "Time per %s", loop->iteration),
                    .unit = "ns",
                    .direction = DIRECTION_LOWER,
                    .clock = loop->clock},
        .source = FIGURE_PATTERN,
        .pattern = "^(\\S+) ns$",
    };
}

struct registry registry_load(struct arena *arena)
{
    struct registry registry = {0};
    struct strings loops = {0};
    for (int i = 0; i < COUNT_OF(built_ins); i++) {
        add_built_in(arena, &registry, &built_ins[i]);
        strings_add(arena, &loops, built_ins[i].name);
    }
    *VECTOR_ADD(arena, registry.suites) = (struct suite){
        "quick", "One loop for each kind of cost, and a control", text_words(arena, QUICK_SUITE)};
    *VECTOR_ADD(arena, registry.suites) = (struct suite){"micro", "Every built-in loop", loops};
    return registry;
}

const struct workload *registry_find(const struct registry *registry, const char *name)
{
    EACH (workload, registry->workloads)
        if (strcasecmp(workload->name, name) == 0)
            return workload;
    return NULL;
}

static void select_workload(struct arena *arena, const struct workload *workload, const struct plan *plan,
                            struct workloads *selected)
{
    EACH (earlier, *selected)
        if (text_equal(earlier->name, workload->name))
            return;
    struct workload *copy = VECTOR_ADD(arena, *selected);
    *copy = *workload;
    copy->figures.items = NULL;
    copy->figures.count = copy->figures.capacity = 0;
    EACH (figure, workload->figures) {
        struct figure *own = VECTOR_ADD(arena, copy->figures);
        *own = *figure;
        if (workload->kind == WORKLOAD_BUILT_IN && plan->metric)
            own->heading.clock = plan->metric;
    }
}

static bool select_name(struct arena *arena, const struct registry *registry, const char *name,
                        const struct plan *plan, struct workloads *selected, struct error *err)
{
    const struct workload *workload = registry_find(registry, name);
    if (workload) {
        select_workload(arena, workload, plan, selected);
        return true;
    }
    EACH (suite, registry->suites) {
        if (strcasecmp(suite->name, name) != 0)
            continue;
        EACH (member, suite->members)
            select_workload(arena, registry_find(registry, *member), plan, selected);
        return true;
    }
    return error_refuse(err,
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
        .heading = {.workload = workload.name, .title = title, .direction = DIRECTION_LOWER}};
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
                     struct workloads *selected, struct error *err)
{
    *selected = (struct workloads){0};
    if (plan->pattern && !plan->command.count)
        return error_refuse(err, "--pattern reads the output of a command; give one after --");
    if (!plan->pattern && (plan->unit || plan->higher_is_better))
        return error_refuse(
            err, "--unit and --higher-is-better describe the figure that --pattern takes; give that too");
    if (plan->pattern && plan->metric && !plan->workloads.count)
        return error_refuse(err,
                            "--pattern and --metric both say what the command's figure is; give one of them");
    EACH (name, plan->workloads)
        if (!select_name(arena, registry, text_trim(arena_copy(arena, *name)), plan, selected, err))
            return false;
    if (plan->command.count)
        *VECTOR_ADD(arena, *selected) = command_workload(arena, plan);
    return selected->count || select_name(arena, registry, "quick", plan, selected, err);
}
