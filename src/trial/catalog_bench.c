#include "catalog_bench.h"

#include "mitibench/file.h"
#include "mitibench/steps.h"

#include <math.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

static struct kitchen kitchen_of(const struct bench *bench, int configuration)
{
    return (struct kitchen){bench->supervisor, bench->workload->recipe,
                            &bench->configurations->items[configuration].parameters, bench->folder,
                            .base = bench->launches[configuration]};
}

/* The locked folder stays root's, so that a sweep knows it; the one within becomes the user's. */
static bool hand_to_nobody(struct bench *bench, struct error *err)
{
    const struct passwd *user = getpwnam("nobody");
    struct stat status;
    if (!user)
        return error_fail(
            err, "it does not run as root, and there is no user 'nobody'; run it as an ordinary user");
    for (const char *above = path_parent(&bench->arena, bench->scratch.path); above[1];
         above = path_parent(&bench->arena, above))
        if (stat(above, &status) == 0 && !(status.st_mode & S_IXOTH) && status.st_uid != user->pw_uid)
            return error_fail(
                err, "under root it runs as the user 'nobody', who cannot enter %s; choose another --scratch",
                above);
    for (int i = 0; i < bench->configurations->count; i++) {
        bench->launches[i].user = user->pw_uid;
        bench->launches[i].group = user->pw_gid;
    }
    return (chown(bench->folder, user->pw_uid, user->pw_gid) == 0 && chmod(bench->scratch.path, 0711) == 0) ||
           error_system(err, "cannot give %s to the user 'nobody'", bench->folder);
}

static bool make_folder(struct bench *bench, struct error *err)
{
    const struct recipe *recipe = bench->workload->recipe;
    const char *parent = scratch_parent(bench->plan);
    if (!scratch_make(&bench->arena, parent, &bench->scratch, err) ||
        !step_check_space(parent, recipe->space_mib, "free some, or choose another --scratch", err))
        return false;
    bench->folder = arena_printf(&bench->arena, "%s/work", bench->scratch.path);
    if (mkdir(bench->folder, 0700) != 0)
        return error_system(err, "cannot make %s", bench->folder);
    return !recipe->unprivileged || geteuid() != 0 || hand_to_nobody(bench, err);
}

static bool use_private_network(struct bench *bench, struct error *err)
{
    const struct network *network = network_private(err);
    for (int i = 0; i < bench->configurations->count; i++)
        bench->launches[i].network = network;
    return network != NULL;
}

/* The first dotted number that the step prints, whatever its exit status. */
static enum outcome find_version(struct bench *bench, const struct kitchen *kitchen, struct error *err)
{
    static struct regex *slot;
    struct regex *number = regex_fixed(&slot, "\\d+(?:\\.\\d+)+");
    const struct capture *capture = &bench->supervisor->capture;
    if (step_run(kitchen, "finding its version", kitchen->recipe->version, step_timeout(0), err) ==
        OUTCOME_ABANDONED)
        return OUTCOME_ABANDONED;
    if (kitchen->recipe->version && regex_search(number, capture->text, capture->length, 0) == REGEX_HIT)
        bench->version = regex_group(&bench->arena, number, 0);
    return OUTCOME_DONE;
}

enum outcome catalog_bench_open(struct bench *bench, struct error *err)
{
    const struct recipe *recipe = bench->workload->recipe;
    if (!make_folder(bench, err) || (recipe->private_network && !use_private_network(bench, err)))
        return OUTCOME_FAILED;
    struct kitchen kitchen = kitchen_of(bench, 0);
    kitchen.base.controls = kitchen.base.expected = (struct controls){0};
    enum outcome outcome = inputs_prepare(bench->supervisor, recipe, kitchen.parameters, err);
    if (outcome == OUTCOME_DONE)
        outcome = step_run(&kitchen, "setting up", recipe->setup, step_timeout(recipe->setup_seconds), err);
    if (outcome == OUTCOME_DONE)
        outcome = find_version(bench, &kitchen, err);
    descendants_end();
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
static enum outcome explain(const struct bench *bench, enum outcome outcome, struct error *err)
{
    const struct capture *capture = &bench->supervisor->capture;
    if (outcome == OUTCOME_FAILED)
        extractor_explain(&bench->extractor, capture->text, capture->length, err);
    return outcome;
}

static enum outcome measure(struct bench *bench, const struct kitchen *kitchen, struct trial *trial,
                            struct error *err)
{
    const struct recipe *recipe = kitchen->recipe;
    const struct capture *capture = &bench->supervisor->capture;
    struct arena scratch = {0};
    const struct launch launch = step_launch(&scratch, kitchen, recipe->trial);
    struct gauge gauge = {&bench->extractor, NAN};
    if (recipe->progress_total)
        number_parse(text_or(recipe_parameter(recipe, kitchen->parameters, recipe->progress_total),
                             recipe->progress_total),
                     &gauge.total);
    struct execution execution = {
        .launch = &launch,
        .timeout = isnan(bench->plan->timeout) ? step_timeout(recipe->seconds) : bench->plan->timeout,
        .drains = trial->round == 0 || bench->floods || !recipe_needs_warm_up(recipe),
        .verifies = true,
        .gauge = recipe->progress_pattern ? gauge_progress : NULL,
        .gauge_context = &gauge};
    meter_start(bench->meter);
    enum outcome outcome = supervisor_run(bench->supervisor, &execution, err);
    meter_stop(bench->meter);
    bench->floods = bench->floods || execution.may_have_blocked || capture->length >= capture->pipe_bytes / 8;
    trial->usage = execution.usage;
    if (outcome != OUTCOME_ABANDONED && execution.may_have_blocked)
        outcome = OUTCOME_ABANDONED; /* not a true timing; it is run again, from its first step */
    else if (outcome == OUTCOME_FAILED)
        explain(bench, outcome, err);
    else if (outcome == OUTCOME_DONE && !extractor_read(&bench->extractor, capture->text, capture->length,
                                                        &trial->usage, trial->values, err))
        outcome = OUTCOME_FAILED;
    arena_free(&scratch);
    return outcome;
}

enum outcome catalog_bench_trial(struct bench *bench, struct trial *trial, struct error *err)
{
    struct kitchen kitchen = kitchen_of(bench, trial->configuration);
    const struct recipe *recipe = kitchen.recipe;
    const double timeout = step_timeout(recipe->seconds);
    struct server server = {0};
    enum outcome outcome = step_run(&kitchen, "getting a trial ready", recipe->before, timeout, err);
    descendants_end();
    if (outcome == OUTCOME_DONE && recipe->server.start)
        outcome = server_start(&kitchen, &server, err);
    explain(bench, outcome, err);
    if (outcome == OUTCOME_DONE)
        outcome = measure(bench, &kitchen, trial, err);
    if (outcome == OUTCOME_DONE && recipe->server.start && !server_verify(&kitchen, err))
        outcome = OUTCOME_FAILED;
    if (outcome == OUTCOME_DONE)
        outcome = explain(bench, step_run(&kitchen, "checking the trial", recipe->after, timeout, err), err);
    server_stop(&kitchen, &server);
    capture_drain(&bench->supervisor->capture);
    return outcome;
}
