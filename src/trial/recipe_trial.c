/* The steps around one trial of a recipe. */
#include "mitibench/command_line.h"
#include "mitibench/executor.h"

#include <math.h>

static double progress_total(const struct step_context *context)
{
    const char *text = context->recipe->output.progress_total;
    double total = NAN;
    if (text)
        number_parse(text_or(recipe_parameter(context->recipe, context->parameters, text), text), &total);
    return total;
}

/* A new one for each trial where that can be, since a server may be unable to take its last one again. */
static bool renew_port(struct arena *arena, struct step_context *context, struct error *err)
{
    const struct strings names = recipe_placeholders(arena, context->recipe);
    const bool needs_port = context->recipe->server.start || strings_find(&names, PORT_PLACEHOLDER) >= 0;
    return !needs_port || recipe_sets_up_port(context->recipe) || server_choose_port(&context->port, err);
}

static enum outcome start_server(struct executor *executor, int arm, struct error *err)
{
    const struct step_context *context = &executor->contexts[arm];
    const struct recipe *recipe = context->recipe;
    struct launch base = executor->launches[arm];
    if (recipe->toggled == TOGGLED_CLIENT)
        base = launch_without_controls(base);
    const double limit =
        recipe->has_command_steps ? executor_timeout(executor, SERVER_READY_SECONDS) : SERVER_READY_SECONDS;
    return server_start(context, &base, limit, &executor->server, err);
}

/* A command may exist in some configurations only, or only once it is prepared, so a trial reports its
 * absence. */
static bool describe_trial(const struct step_context *context, struct timed_process *process,
                           struct error *err)
{
    const struct recipe *recipe = context->recipe;
    if (!step_launch(&process->arena, context, recipe->trial, &process->launch, err))
        return false;
    process->launch.input = recipe->input ? step_path(&process->arena, context, recipe->input) : NULL;
    process->launch.ok_statuses = recipe->ok_statuses;
    process->progress_total = progress_total(context);
    process->is_toggled_elsewhere = recipe->server.start && recipe->toggled == TOGGLED_SERVER;
    if (!recipe->has_command_steps || recipe->seconds > 0)
        process->timeout = step_timeout(recipe->seconds);
    process->always_verifies = process->keeps_leftovers = !recipe->has_command_steps;
    return true;
}

static bool place_build(const struct executor *executor, const struct timed_process *process,
                        struct error *err)
{
    const struct arm_build *own = executor->builds.arms ? &executor->builds.arms[process->arm] : NULL;
    if (own && !own->build) {
        *err = own->failure;
        return false;
    }
    return !own || build_use_layout(own->build, int_max(process->layout - 1, 0), err);
}

enum outcome recipe_launch(struct executor *executor, struct timed_process *process, struct error *err)
{
    struct step_context *context = &executor->contexts[process->arm];
    const struct recipe *recipe = context->recipe;
    if (!place_build(executor, process, err) || !renew_port(&process->arena, context, err))
        return OUTCOME_FAILED;
    enum outcome outcome =
        step_run(context, "getting a trial ready", recipe->before, step_timeout(recipe->seconds), err);
    if (supervisor_end_leftovers(executor->supervisor))
        executor->has_ended_a_helper = true;
    if (outcome == OUTCOME_DONE && !arm_builds_watch(&executor->builds, process->arm, err))
        return OUTCOME_FAILED;
    if (outcome == OUTCOME_DONE && recipe->server.start)
        outcome = start_server(executor, process->arm, err);
    if (outcome == OUTCOME_DONE && !describe_trial(context, process, err))
        return OUTCOME_FAILED;
    EACH (figure, executor->workload->figures)
        if (figure->source == FIGURE_MEMORY && !recipe->server.start)
            process->launch.measures_memory = true;
    return outcome;
}

/* A client's error is often only the echo of another. */
static void explain_failure(struct executor *executor, const struct step_context *context, struct error *err)
{
    const char *own_output = executor_last_output(executor);
    if (context->recipe->server.start && server_explain(context, &executor->server, err))
        executor->failure_output =
            text_trim(arena_printf(&executor->arena, "%s\n%s", own_output, executor_last_output(executor)));
    else if (executor->has_ended_a_helper && context->recipe->has_command_steps)
        error_prefix(err, "what --setup or --prepare left running was ended before the trial (a server "
                          "belongs in --server)");
}

static enum outcome check_trial(struct executor *executor, const struct step_context *context,
                                struct error *err)
{
    const struct recipe *recipe = context->recipe;
    if (recipe->server.start && !server_verify(context, &executor->server, err))
        return OUTCOME_FAILED;
    const enum outcome outcome =
        step_run(context, "checking the trial", recipe->after, step_timeout(recipe->seconds), err);
    if (outcome == OUTCOME_FAILED)
        executor_explain(executor, err);
    return outcome;
}

static void end_leftovers(const struct executor *executor)
{
    supervisor_end_leftovers(executor->supervisor);
    capture_drain(&executor->supervisor->capture);
}

enum outcome recipe_finish(struct executor *executor, const struct timed_process *process,
                           enum outcome outcome, struct error *err)
{
    const struct step_context *context = &executor->contexts[process->arm];
    struct error cleanup_failure;
    if (context->recipe->build.step && !context->build) /* nothing has run */
        return outcome;
    if (outcome == OUTCOME_DONE && !arm_builds_verify(&executor->arena, &executor->builds, process->arm, err))
        outcome = OUTCOME_FAILED;
    arm_builds_unwatch(&executor->builds);
    if (outcome == OUTCOME_DONE)
        outcome = check_trial(executor, context, err);
    else if (outcome == OUTCOME_FAILED && process->launch.path)
        explain_failure(executor, context, err);
    server_stop(context, &executor->server);
    if (process->keeps_leftovers || outcome != OUTCOME_DONE)
        end_leftovers(executor);
    if (!context->recipe->cleanup)
        return outcome;
    if (outcome == OUTCOME_FAILED)
        executor->failure_output = executor_last_output(executor);
    if (step_clean_up(context, &cleanup_failure) == OUTCOME_FAILED && outcome == OUTCOME_DONE) {
        *err = cleanup_failure;
        outcome = OUTCOME_FAILED;
    }
    end_leftovers(executor);
    return outcome;
}
