/* Workload files as workloads: shell steps around the timed one, perhaps with a server. */
#include "../kinds.h"

#include "mitibench/catalog.h"
#include "mitibench/file.h"
#include "mitibench/steps.h"

#include <math.h>
#include <pwd.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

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
static bool shape(struct arena *arena, const struct plan *plan, struct workload *workload, struct error *err)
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

static bool check(struct session *session, const struct workload *workload, bool runs_here, struct error *err)
{
    const struct recipe *recipe = workload->recipe;
    const struct plan *plan = &session->plan;
    EACH (parameter, recipe->parameters)
        if (differs_between(&session->configurations, parameter->name) &&
            (step_mentions(recipe->prepare, parameter->name) ||
             step_mentions(recipe->setup, parameter->name)))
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
    const char *reason = why_unavailable(&session->arena, workload);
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
    (void)configurations;
    const struct recipe *recipe = workload->recipe;
    struct strings files = {0};
    strings_add(arena, &files, recipe->path);
    EACH (need, recipe->needs)
        if (need->program)
            strings_add(arena, &files, need_find(arena, need));
    /* The stand-in for a private network runs the same programs. */
    return arena_printf(arena, "%s%s", file_fingerprints(arena, &files),
                        recipe->private_network ? " private-network" : "");
}

static bool dependencies(struct arena *arena, const struct workload *workload,
                         const struct configurations *configurations, struct dependencies *found,
                         struct error *err)
{
    const struct recipe *recipe = workload->recipe;
    const char *source = recipe_source(arena, recipe);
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

static struct step_context step_context_of(const struct executor *executor, int configuration)
{
    return (struct step_context){executor->supervisor, executor->workload->recipe,
                                 &executor->configurations->items[configuration].parameters, executor->folder,
                                 .base = executor->launches[configuration]};
}

/* The locked folder stays root's, so that a sweep knows it; the one within becomes the user's. */
static bool hand_to_nobody(struct executor *executor, struct error *err)
{
    const struct passwd *user = getpwnam("nobody");
    struct stat status;
    if (!user)
        return error_fail(
            err, "it does not run as root, and there is no user 'nobody'; run it as an ordinary user");
    for (const char *above = path_parent(&executor->arena, executor->scratch.path); above[1];
         above = path_parent(&executor->arena, above))
        if (stat(above, &status) == 0 && !(status.st_mode & S_IXOTH) && status.st_uid != user->pw_uid)
            return error_fail(
                err, "under root it runs as the user 'nobody', who cannot enter %s; choose another --scratch",
                above);
    for (int i = 0; i < executor->configurations->count; i++) {
        executor->launches[i].user = user->pw_uid;
        executor->launches[i].group = user->pw_gid;
    }
    return (chown(executor->folder, user->pw_uid, user->pw_gid) == 0 &&
            chmod(executor->scratch.path, 0711) == 0) ||
           error_system(err, "cannot give %s to the user 'nobody'", executor->folder);
}

static bool make_folder(struct executor *executor, struct error *err)
{
    const struct recipe *recipe = executor->workload->recipe;
    const char *parent = scratch_parent(executor->plan);
    if (!scratch_make(&executor->arena, parent, &executor->scratch, err) ||
        !step_check_space(parent, recipe->space_mib, "free some, or choose another --scratch", err))
        return false;
    executor->folder = arena_printf(&executor->arena, "%s/work", executor->scratch.path);
    if (mkdir(executor->folder, 0700) != 0)
        return error_system(err, "cannot make %s", executor->folder);
    return !recipe->unprivileged || geteuid() != 0 || hand_to_nobody(executor, err);
}

static bool use_private_network(struct executor *executor, struct error *err)
{
    const struct network *network = network_private(err);
    for (int i = 0; i < executor->configurations->count; i++)
        executor->launches[i].network = network;
    return network != NULL;
}

/* The first dotted number that the step prints, whatever its exit status. */
static enum outcome find_version(struct executor *executor, const struct step_context *context,
                                 struct error *err)
{
    static struct regex *slot;
    struct regex *number = regex_fixed(&slot, "\\d+(?:\\.\\d+)+");
    const struct capture *capture = &executor->supervisor->capture;
    if (step_run(context, "finding its version", context->recipe->version, step_timeout(0), err) ==
        OUTCOME_ABANDONED)
        return OUTCOME_ABANDONED;
    if (context->recipe->version && regex_search(number, capture->text, capture->length, 0) == REGEX_HIT)
        executor->version = regex_group(&executor->arena, number, 0);
    return OUTCOME_DONE;
}

static enum outcome prepare(struct executor *executor, struct error *err)
{
    const struct recipe *recipe = executor->workload->recipe;
    const char *reason = why_unavailable(&executor->arena, executor->workload);
    if (reason) {
        error_fail(err, "%s", reason);
        return OUTCOME_FAILED;
    }
    if (!make_folder(executor, err) || (recipe->private_network && !use_private_network(executor, err)))
        return OUTCOME_FAILED;
    struct step_context context = step_context_of(executor, 0);
    context.base.controls = context.base.expected = (struct controls){0};
    enum outcome outcome = inputs_prepare(executor->supervisor, recipe, context.parameters, err);
    if (outcome == OUTCOME_DONE)
        outcome = step_run(&context, "setting up", recipe->setup, step_timeout(recipe->setup_seconds), err);
    if (outcome == OUTCOME_DONE)
        outcome = find_version(executor, &context, err);
    supervisor_end_leftovers(executor->supervisor);
    return outcome;
}

static double progress_total(const struct step_context *context)
{
    const char *text = context->recipe->output.progress_total;
    double total = NAN;
    if (text)
        number_parse(text_or(recipe_parameter(context->recipe, context->parameters, text), text), &total);
    return total;
}

static enum outcome launch(struct executor *executor, struct timed_process *process, struct error *err)
{
    struct step_context context = step_context_of(executor, process->arm);
    const struct recipe *recipe = context.recipe;
    enum outcome outcome =
        step_run(&context, "getting a trial ready", recipe->before, step_timeout(recipe->seconds), err);
    supervisor_end_leftovers(executor->supervisor);
    if (outcome == OUTCOME_DONE && recipe->server.start)
        outcome = server_start(&context, &executor->server, err);
    process->port = context.port;
    process->launch = step_launch(&process->arena, &context, recipe->trial);
    process->timeout = step_timeout(recipe->seconds);
    process->progress_total = progress_total(&context);
    process->always_verifies = true;
    process->keeps_leftovers = true;
    return outcome;
}

static enum outcome finish(struct executor *executor, const struct timed_process *process,
                           enum outcome outcome, struct error *err)
{
    struct step_context context = step_context_of(executor, process->arm);
    const struct recipe *recipe = context.recipe;
    context.port = process->port;
    if (outcome == OUTCOME_DONE && recipe->server.start && !server_verify(&context, &executor->server, err))
        outcome = OUTCOME_FAILED;
    if (outcome == OUTCOME_DONE) {
        outcome = step_run(&context, "checking the trial", recipe->after, step_timeout(recipe->seconds), err);
        if (outcome == OUTCOME_FAILED)
            executor_explain(executor, err);
    }
    server_stop(&context, &executor->server);
    supervisor_end_leftovers(executor->supervisor);
    capture_drain(&executor->supervisor->capture);
    return outcome;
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
    .launch = launch,
    .finish = finish,
};
