/* What a recipe needs once, before its trials: its folders, its network and its steps of setting up. */
#include "mitibench/command_line.h"
#include "mitibench/executor.h"
#include "mitibench/file.h"

#include <inttypes.h>
#include <math.h>
#include <pwd.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int count_arms(const struct executor *executor)
{
    return executor->configurations->count;
}

/* The locked folder stays root's, so that a sweep knows it; those within become the user's. */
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
    for (int arm = 0; arm < count_arms(executor); arm++) {
        executor->launches[arm].user = user->pw_uid;
        executor->launches[arm].group = user->pw_gid;
        if (chown(executor->contexts[arm].folder, user->pw_uid, user->pw_gid) != 0)
            return error_system(err, "cannot give %s to the user 'nobody'", executor->contexts[arm].folder);
    }
    return chmod(executor->scratch.path, 0711) == 0 ||
           error_system(err, "cannot open %s to the user 'nobody'", executor->scratch.path);
}

/* A plain command runs even where no folder can be made. */
static bool needs_folder(struct executor *executor)
{
    const struct recipe *recipe = executor->workload->recipe;
    bool is_needed = !recipe->has_command_steps || !recipe->directory || !recipe->inherits_environment ||
                     recipe->unprivileged || recipe->server.start;
    for (int arm = 0; arm < count_arms(executor); arm++) {
        const struct strings names = recipe_placeholders(&executor->arena, executor->contexts[arm].recipe);
        is_needed = is_needed || strings_find(&names, SCRATCH_PLACEHOLDER) >= 0;
    }
    return is_needed;
}

/* What `setup` makes is for all arms, so they then share a folder. Otherwise their paths are equally long. */
static bool make_folders(struct executor *executor, struct error *err)
{
    const struct recipe *recipe = executor->workload->recipe;
    const char *parent = scratch_parent(executor->plan);
    const bool is_shared = recipe->setup || (!recipe->has_command_steps && !recipe->setup_each);
    if (!scratch_make(&executor->arena, parent, &executor->scratch, err) ||
        !step_check_space(parent, recipe->space_mib, "free some, or choose another --scratch", err))
        return false;
    for (int arm = 0; arm < count_arms(executor); arm++) {
        const char *folder = arena_printf(&executor->arena, "%s/%s", executor->scratch.path,
                                          is_shared ? "work" : phrase_of("%02d", arm + 1).text);
        if (!file_exists(folder) && mkdir(folder, 0700) != 0)
            return error_system(err, "cannot make %s", folder);
        executor->contexts[arm].folder = folder;
    }
    return !recipe->unprivileged || geteuid() != 0 || hand_to_nobody(executor, err);
}

static bool use_private_network(struct executor *executor, struct error *err)
{
    const struct network *network = network_private(err);
    for (int arm = 0; arm < count_arms(executor); arm++)
        executor->launches[arm].network = network;
    return network != NULL;
}

static bool make_contexts(struct executor *executor, struct error *err)
{
    const struct recipe *recipe = executor->workload->recipe;
    executor->contexts = ARENA_ARRAY(&executor->arena, struct step_context, count_arms(executor));
    EACH (configuration, *executor->configurations)
        executor->contexts[INDEX_OF(configuration, *executor->configurations)] =
            (struct step_context){.supervisor = executor->supervisor,
                                  .recipe = workload_recipe_in(executor->workload, configuration),
                                  .parameters = &configuration->parameters};
    if ((needs_folder(executor) && !make_folders(executor, err)) ||
        (recipe->private_network && !use_private_network(executor, err)))
        return false;
    const bool spares_client = recipe->server.start && recipe->toggled == TOGGLED_SERVER;
    for (int arm = 0; arm < count_arms(executor); arm++) {
        struct step_context *context = &executor->contexts[arm];
        context->base =
            spares_client ? launch_without_controls(executor->launches[arm]) : executor->launches[arm];
        if (recipe_sets_up_port(context->recipe) && !server_choose_port(&context->port, err))
            return false;
    }
    return true;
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

static struct step_context untoggled_context(const struct executor *executor, int arm)
{
    struct step_context context = executor->contexts[arm];
    context.base = launch_without_controls(context.base);
    return context;
}

/* Its steps would otherwise start in the user's own tree. */
static bool has_failed_to_build(const struct executor *executor, int arm)
{
    return executor->builds.arms && !executor->builds.arms[arm].build;
}

static enum outcome set_up_once(struct executor *executor, struct error *err)
{
    const struct step_context context = untoggled_context(executor, 0);
    const struct recipe *recipe = context.recipe;
    enum outcome outcome =
        step_run(&context, "setting up", recipe->setup, step_timeout(recipe->setup_seconds), err);
    if (outcome == OUTCOME_DONE)
        outcome = find_version(executor, &context, err);
    supervisor_end_leftovers(executor->supervisor);
    return outcome;
}

/* A file that an arm's trial names, as that arm's setup left it. */
struct set_up_file {
    int arm;
    const char *path, *fingerprint;
};

struct set_up_files {
    struct set_up_file *items;
    int count, capacity;
};

static const char *filled_setup(struct arena *arena, const struct step_context *context)
{
    return step_fill(arena, context, context->recipe->setup_each);
}

static bool setups_differ(struct executor *executor)
{
    bool differ = false;
    for (int arm = 1; arm < count_arms(executor); arm++)
        differ = differ || !text_equal(filled_setup(&executor->arena, &executor->contexts[arm]),
                                       filled_setup(&executor->arena, &executor->contexts[0]));
    return differ;
}

static void note_files(struct executor *executor, int arm, struct set_up_files *files)
{
    struct arena *arena = &executor->arena;
    const struct step_context *context = &executor->contexts[arm];
    const struct recipe *recipe = context->recipe;
    struct strings paths = step_named_paths(arena, context, recipe->trial);
    const struct strings servers = step_named_paths(arena, context, text_or(recipe->server.start, ""));
    struct stat status;
    EACH (path, servers)
        strings_add_once(arena, &paths, *path);
    if (recipe->input)
        strings_add_once(arena, &paths, step_path(arena, context, recipe->input));
    EACH (path, paths)
        if (stat(*path, &status) == 0 && S_ISREG(status.st_mode))
            *VECTOR_ADD(arena, *files) = (struct set_up_file){arm, *path, file_fingerprint(arena, *path)};
}

/* The arms take turns, so each would be measured on what the last setup left. */
static bool check_files_kept(struct executor *executor, const struct set_up_files *files, struct error *err)
{
    EACH (file, *files)
        if (!text_equal(file->fingerprint, file_fingerprint(&executor->arena, file->path)))
            return error_fail(err,
                              "another configuration's setup changed %s, which %s uses. Configurations take "
                              "turns, so keep each one's files in {scratch}, or use --prepare",
                              file->path, executor->configurations->items[file->arm].label);
    return true;
}

static void clean_up_after_setup(struct executor *executor, int arm)
{
    const struct step_context context = untoggled_context(executor, arm);
    struct error the_first_matters;
    executor->failure_output = executor_last_output(executor);
    step_clean_up(&context, &the_first_matters);
    supervisor_end_leftovers(executor->supervisor);
}

static enum outcome set_up_each_arm(struct executor *executor, struct error *err)
{
    const bool watches_files = executor->workload->recipe->has_command_steps && setups_differ(executor);
    struct set_up_files files = {0};
    for (int arm = 0; arm < count_arms(executor); arm++) {
        if (has_failed_to_build(executor, arm))
            continue;
        const struct step_context context = untoggled_context(executor, arm);
        const struct recipe *recipe = context.recipe;
        enum outcome outcome =
            step_run(&context, "setting up", recipe->setup_each, step_timeout(recipe->setup_seconds), err);
        if (supervisor_end_leftovers(executor->supervisor))
            executor->has_ended_a_helper = true;
        if (outcome == OUTCOME_DONE && arm == count_arms(executor) - 1 &&
            !check_files_kept(executor, &files, err))
            outcome = OUTCOME_FAILED;
        if (outcome != OUTCOME_DONE) {
            clean_up_after_setup(executor, arm);
            return outcome;
        }
        if (watches_files)
            note_files(executor, arm, &files);
    }
    return OUTCOME_DONE;
}

static enum outcome build_arms(struct executor *executor)
{
    struct arena *arena = &executor->arena;
    const int layouts = isnan(executor->plan->layouts) ? DEFAULT_LAYOUTS : (int)executor->plan->layouts;
    executor->builds.configurations = executor->configurations;
    const enum outcome outcome = arm_builds_make(arena, &executor->builds, executor->contexts, layouts);
    executor->layouts = ARENA_ARRAY(arena, int, count_arms(executor));
    executor->build_keys = ARENA_ARRAY(arena, const char *, count_arms(executor));
    for (int arm = 0; arm < count_arms(executor); arm++) {
        const struct arm_build *own = &executor->builds.arms[arm];
        const char *key =
            own->build ? arena_printf(arena, "%s %s", own->build->source_fingerprint, own->request) : "";
        executor->layouts[arm] = own->build ? own->build->layouts : 1;
        executor->build_keys[arm] =
            arena_printf(arena, "%016" PRIx64, fingerprint_add(FINGERPRINT_START, key, strlen(key)));
    }
    return outcome;
}

enum outcome recipe_prepare(struct executor *executor, struct error *err)
{
    if (!make_contexts(executor, err))
        return OUTCOME_FAILED;
    const struct step_context *first = &executor->contexts[0];
    enum outcome outcome = inputs_prepare(executor->supervisor, first->recipe, first->parameters, err);
    if (outcome == OUTCOME_DONE && first->recipe->build.step)
        outcome = build_arms(executor);
    if (outcome == OUTCOME_DONE && !has_failed_to_build(executor, 0))
        outcome = set_up_once(executor, err);
    return outcome == OUTCOME_DONE ? set_up_each_arm(executor, err) : outcome;
}
