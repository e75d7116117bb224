#include "catalog_executor.h"

#include "mitibench/file.h"
#include "mitibench/steps.h"

#include <math.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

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
static enum outcome find_version(struct executor *executor, const struct step_context *step_context,
                                 struct error *err)
{
    static struct regex *slot;
    struct regex *number = regex_fixed(&slot, "\\d+(?:\\.\\d+)+");
    const struct capture *capture = &executor->supervisor->capture;
    if (step_run(step_context, "finding its version", step_context->recipe->version, step_timeout(0), err) ==
        OUTCOME_ABANDONED)
        return OUTCOME_ABANDONED;
    if (step_context->recipe->version && regex_search(number, capture->text, capture->length, 0) == REGEX_HIT)
        executor->version = regex_group(&executor->arena, number, 0);
    return OUTCOME_DONE;
}

enum outcome catalog_executor_open(struct executor *executor, struct error *err)
{
    const struct recipe *recipe = executor->workload->recipe;
    if (!make_folder(executor, err) || (recipe->private_network && !use_private_network(executor, err)))
        return OUTCOME_FAILED;
    struct step_context step_context = step_context_of(executor, 0);
    step_context.base.controls = step_context.base.expected = (struct controls){0};
    enum outcome outcome = inputs_prepare(executor->supervisor, recipe, step_context.parameters, err);
    if (outcome == OUTCOME_DONE)
        outcome =
            step_run(&step_context, "setting up", recipe->setup, step_timeout(recipe->setup_seconds), err);
    if (outcome == OUTCOME_DONE)
        outcome = find_version(executor, &step_context, err);
    supervisor_end_leftovers(executor->supervisor);
    return outcome;
}

struct gauge {
    const struct extractor *extractor;
    double total;
};

static double gauge_progress(const void *context, const struct capture *capture)
{
    const struct gauge *gauge = context;
    return fmin(extractor_progress(gauge->extractor, capture->text, capture->length) / gauge->total, 1);
}

/* A `reject` pattern names the cause of a failure in any step of a trial, and in its server's log. */
static enum outcome explain(const struct executor *executor, enum outcome outcome, struct error *err)
{
    const struct capture *capture = &executor->supervisor->capture;
    if (outcome == OUTCOME_FAILED)
        extractor_explain(&executor->extractor, capture->text, capture->length, err);
    return outcome;
}

static enum outcome measure(struct executor *executor, const struct step_context *step_context,
                            struct trial *trial, struct error *err)
{
    const struct recipe *recipe = step_context->recipe;
    const struct capture *capture = &executor->supervisor->capture;
    struct arena scratch = {0};
    const struct launch launch = step_launch(&scratch, step_context, recipe->trial);
    struct gauge gauge = {&executor->extractor, NAN};
    if (recipe->progress_total)
        number_parse(text_or(recipe_parameter(recipe, step_context->parameters, recipe->progress_total),
                             recipe->progress_total),
                     &gauge.total);
    struct execution execution = {
        .launch = &launch,
        .timeout = isnan(executor->plan->timeout) ? step_timeout(recipe->seconds) : executor->plan->timeout,
        .drains = trial->round == 0 || executor->floods || !recipe_needs_warm_up(recipe),
        .verifies = true,
        .gauge = recipe->progress_pattern ? gauge_progress : NULL,
        .gauge_context = &gauge};
    executor_observe(executor, OBSERVE_START);
    enum outcome outcome = supervisor_run(executor->supervisor, &execution, err);
    executor_observe(executor, OBSERVE_STOP);
    executor->floods =
        executor->floods || execution.may_have_blocked || capture->length >= capture->pipe_bytes / 8;
    trial->usage = execution.usage;
    if (outcome != OUTCOME_ABANDONED && execution.may_have_blocked)
        outcome = OUTCOME_ABANDONED; /* not a true timing; it is run again, from its first step */
    else if (outcome == OUTCOME_FAILED)
        explain(executor, outcome, err);
    else if (outcome == OUTCOME_DONE && !extractor_read(&executor->extractor, capture->text, capture->length,
                                                        &trial->usage, trial->values, err))
        outcome = OUTCOME_FAILED;
    arena_free(&scratch);
    return outcome;
}

enum outcome catalog_executor_trial(struct executor *executor, struct trial *trial, struct error *err)
{
    struct step_context step_context = step_context_of(executor, trial->configuration);
    const struct recipe *recipe = step_context.recipe;
    const double timeout = step_timeout(recipe->seconds);
    enum outcome outcome = step_run(&step_context, "getting a trial ready", recipe->before, timeout, err);
    supervisor_end_leftovers(executor->supervisor);
    if (outcome == OUTCOME_DONE && recipe->server.start)
        outcome = server_start(&step_context, &executor->server, err);
    explain(executor, outcome, err);
    if (outcome == OUTCOME_DONE)
        outcome = measure(executor, &step_context, trial, err);
    if (outcome == OUTCOME_DONE && recipe->server.start &&
        !server_verify(&step_context, &executor->server, err))
        outcome = OUTCOME_FAILED;
    if (outcome == OUTCOME_DONE)
        outcome = explain(executor,
                          step_run(&step_context, "checking the trial", recipe->after, timeout, err), err);
    server_stop(&step_context, &executor->server);
    supervisor_end_leftovers(executor->supervisor);
    capture_drain(&executor->supervisor->capture);
    return outcome;
}
