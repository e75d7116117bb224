/* Workload files as workloads. */
#include "../kinds.h"
#include "../recipes.h"

#include "mitibench/catalog.h"
#include "mitibench/command_line.h"
#include "mitibench/file.h"
#include "mitibench/registry.h"
#include "mitibench/steps.h"

#include <strings.h>

/* A file with a mistake is listed with it, and hides no other. */
static void add_file(struct arena *arena, const struct strings *taken, const char *path, bool is_users,
                     struct workloads *workloads)
{
    const char *family = catalog_family(arena, path);
    struct error err;
    bool is_taken = false;
    EACH (name, *taken)
        is_taken = is_taken || (is_users && strcasecmp(*name, family) == 0);
    if (is_taken)
        error_refuse(&err, "%s: the name %s is taken; rename the file", path, family);
    else if ((!is_users || catalog_read(arena, path, "full", &(struct workloads){0}, &err)) &&
             catalog_read(arena, path, "quick", workloads, &err))
        return;
    *VECTOR_ADD(arena, *workloads) = (struct workload){.name = is_taken ? path_name(path) : family,
                                                       .group = "Your own",
                                                       .summary = "A file with a mistake",
                                                       .mistake = arena_copy(arena, err.message)};
}

/* A user's file replaces the one of that name that ships. */
static void list(struct arena *arena, const struct strings *taken, struct workloads *workloads)
{
    struct error homeless;
    struct named_texts paths = {0};
    const char *config = path_config(arena, &homeless);
    const char *const folders[] = {path_data(arena, "catalog"),
                                   config ? arena_printf(arena, "%s/workloads", config) : NULL};
    for (int i = 0; i < COUNT_OF(folders) && folders[i]; i++) {
        const struct strings names = file_list(arena, folders[i]);
        EACH (name, names)
            if (text_ends(text_lower(arena, *name), ".json"))
                named_set(arena, &paths, catalog_family(arena, *name),
                          arena_printf(arena, "%s/%s", folders[i], *name));
    }
    EACH (path, paths)
        add_file(arena, taken, path->text, !text_starts(path->text, folders[0]), workloads);
}

/* The registry holds only the quick size, as it would run on this machine. */
static bool resize(struct arena *arena, const struct plan *plan, struct workload *workload, struct error *err)
{
    struct workloads variants = {0};
    if (!text_equal(plan->size, "full") && plan_kind(plan) == SESSION_LOCAL)
        return true;
    if (!catalog_read_for(arena, workload->recipe->path, plan, &variants, err))
        return false;
    EACH (variant, variants)
        if (text_equal(variant->name, workload->name)) {
            variant->kind = workload->kind;
            *workload = *variant;
            return true;
        }
    return error_fail(err, "%s no longer has %s; start again", workload->recipe->path, workload->name);
}

static bool shape(struct arena *arena, const struct plan *plan, struct workload *workload, struct error *err)
{
    if (!resize(arena, plan, workload, err))
        return false;
    struct recipe *recipe = ARENA_ARRAY(arena, struct recipe, 1);
    *recipe = *workload->recipe;
    if (plan->toggle_on)
        recipe->toggled = toggled_side_from_name(plan->toggle_on);
    if (recipe->build.step) {
        recipe->build.cc = text_or(plan->cc, recipe->build.cc);
        recipe->build.cflags = text_or(plan->cflags, recipe->build.cflags);
        workload->parameters.capacity = workload->parameters.count; /* so that the listed one keeps its own */
        placeholders_list(arena, plan->cc, &workload->parameters);
        placeholders_list(arena, plan->cflags, &workload->parameters);
    }
    workload->recipe = recipe;
    return true;
}

static const char *why_unavailable(struct arena *arena, const struct workload *workload)
{
    return recipe_why_unavailable(arena, workload->recipe, workload->family);
}

static bool differs_between(const struct configurations *configurations, const char *parameter)
{
    EACH (configuration, *configurations)
        if (!text_equal(named_get(&configuration->parameters, parameter),
                        named_get(&configurations->items[0].parameters, parameter)))
            return true;
    return false;
}

static bool is_used_once(const struct recipe *recipe, const char *parameter)
{
    if (recipe->has_command_steps)
        return placeholders_include(recipe->setup, parameter);
    return step_mentions(recipe->prepare, parameter) || step_mentions(recipe->setup, parameter);
}

static bool check(struct session *session, const struct workload *workload, bool runs_here, struct error *err)
{
    const struct recipe *recipe = workload->recipe;
    const struct plan *plan = &session->plan;
    if (!recipes_check(session, workload, runs_here, err))
        return false;
    EACH (parameter, recipe->parameters)
        if (differs_between(&session->configurations, parameter->name) &&
            is_used_once(recipe, parameter->name))
            return error_refuse(err,
                                "%s prepares its data once, by %s, so that cannot vary within a run; --set "
                                "it in two runs, and compare them",
                                workload->name, parameter->name);
    if (recipe->once_per_boot && session->configurations.count > 1 &&
        !session_kinds[plan_kind_on_each_machine(plan)].boots_kernels)
        session_note(session, "%s has one value a boot, which only a boot toggle can change.",
                     recipe->family);
    if (!runs_here)
        return true;
    const char *reason =
        text_or(recipes_why_misplaced(plan, workload), why_unavailable(&session->arena, workload));
    if (reason)
        return error_fail(err, "%s cannot run here. %s", workload->name, reason);
    return step_check_space(scratch_parent(plan), recipe->space_mib, "free some, or choose another --scratch",
                            err) ||
           error_prefix(err, "%s", workload->name);
}

static struct named_texts defaults(const struct workload *workload)
{
    return workload->recipe->parameters;
}

static double setup_seconds(const struct workload *workload, const struct named_texts *parameters)
{
    const struct recipe *recipe = workload->recipe;
    return recipe->setup_seconds + (recipe_is_prepared(recipe, parameters) ? 0 : recipe->prepare_seconds);
}

static const char *fingerprint(struct arena *arena, const struct workload *workload,
                               const struct configurations *configurations)
{
    const struct recipe *recipe = workload->recipe;
    struct strings files = {0};
    strings_add(arena, &files, recipe->path);
    EACH (need, recipe->needs)
        if (need->program)
            strings_add(arena, &files, need_find(arena, need));
    recipes_add_fixed_files(arena, workload, configurations, &files);
    /* The stand-in for a private network runs the same programs. */
    return arena_printf(arena, "%s%s", recipes_fingerprint(arena, workload, &files),
                        recipe->private_network ? PRIVATE_NETWORK_MARK : "");
}

static bool dependencies(struct arena *arena, const struct workload *workload,
                         const struct configurations *configurations, struct dependencies *found,
                         struct error *err)
{
    const struct recipe *recipe = workload->recipe;
    const char *source = recipe_source(arena, recipe);
    recipes_add_dependencies(arena, workload, configurations, found);
    EACH (need, recipe->needs) {
        const char *path = need_find(arena, need);
        if (path)
            *VECTOR_ADD(arena, *found) =
                (struct dependency){.path = path, .remedy = "leave that workload out"};
    }
    if (source)
        *VECTOR_ADD(arena, *found) =
            (struct dependency){.path = source, .remedy = "use a copy in a folder of root's"};
    if (!recipe->prepare)
        return true;
    const char *inputs = recipe_inputs(arena, recipe, &configurations->items[0].parameters, err);
    if (inputs)
        *VECTOR_ADD(arena, *found) = (struct dependency){.path = inputs, .with_contents = true};
    return inputs != NULL;
}

static void add_packages(struct arena *arena, const struct workload *workload, struct strings *packages)
{
    EACH (need, workload->recipe->needs)
        need_add_packages(arena, need, packages);
    if (!recipe_source(arena, workload->recipe))
        need_add_packages(arena, &workload->recipe->source, packages);
}

static enum outcome fetch(struct supervisor *supervisor, const struct workload *workload, struct error *err)
{
    return inputs_fetch(supervisor, workload->recipe, err);
}

static enum outcome make_inputs(struct supervisor *supervisor, const struct workload *workload,
                                const struct named_texts *parameters, struct error *err)
{
    return inputs_prepare(supervisor, workload->recipe, parameters, err);
}

static enum outcome prepare(struct executor *executor, struct error *err)
{
    const char *reason = why_unavailable(&executor->arena, executor->workload);
    if (!reason)
        return recipe_prepare(executor, err);
    error_fail(err, "%s", reason);
    return OUTCOME_FAILED;
}

const struct workload_kind file_workloads = {
    .name = "file",
    .is_slow_to_list = true,
    .list = list,
    .shape = shape,
    .why_unavailable = why_unavailable,
    .check = check,
    .defaults = defaults,
    .setup_seconds = setup_seconds,
    .fingerprint = fingerprint,
    .dependencies = dependencies,
    .add_packages = add_packages,
    .fetch = fetch,
    .make_inputs = make_inputs,
    .prepare = prepare,
    .launch = recipe_launch,
    .finish = recipe_finish,
};
