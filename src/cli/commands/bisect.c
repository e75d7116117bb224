/* `bisect`: the commit that changed a cost. */
#include "../output.h"
#include "../plan_options.h"
#include "../watch.h"
#include "commands.h"

#include "mitibench/bisect.h"
#include "mitibench/report.h"

#include <math.h>
#include <unistd.h>

struct follower {
    struct invocation *invocation;
    int signals;
};

static bool follow(void *context, struct run *run, struct error *err)
{
    const struct follower *follower = context;
    return watch_run(follower->invocation, run, follower->signals, err);
}

static void show_build(void *context, const struct commit *commit, double seconds)
{
    const struct follower *follower = context;
    struct arena scratch = {0};
    struct line line = {.arena = &scratch};
    if (commit)
        line_printf(&line, ROLE_TEXT, " %s building %s %s", number_stopwatch(seconds).text,
                    commit_short(commit).text, commit->subject);
    output_status(follower->invocation, commit ? &line : NULL);
    arena_free(&scratch);
}

/* Also where standard error is a log, since a bisection may take hours. */
static void show_step(void *context, const struct bisection *bisection, const struct bisect_step *step)
{
    const struct follower *follower = context;
    struct canvas canvas = output_canvas(follower->invocation, &follower->invocation->arena);
    report_bisect_step(&canvas, bisection, step);
    output_print(follower->invocation, &canvas, stderr);
}

static void say(void *context, const char *sentence)
{
    (void)context;
    output_message("%s", sentence);
}

static enum exit_status print_dry_run(struct invocation *invocation, const struct bisect_request *request)
{
    struct error err;
    struct bisection bisection;
    if (!bisect_preview(&invocation->arena, &invocation->history, request, &bisection, &err))
        return output_error(&err);
    if (invocation->options.json) {
        output_json(plan_to_json(&request->plan));
        return EXIT_DONE;
    }
    struct canvas canvas = output_canvas(invocation, &invocation->arena);
    const struct commit *bad = &bisection.bad.commit;
    const int steps = (int)ceil(log2(bad->position));
    canvas_wrap(&canvas, ROLE_TITLE, " ",
                arena_printf(&invocation->arena, "%s: %d commit%s; about %d step%s, and %d builds",
                             bisection.workload, bad->position, text_plural(bad->position), steps,
                             text_plural(steps), steps + 2));
    canvas_wrap(&canvas, ROLE_TEXT, phrase_of(" good %s ", commit_short(&bisection.good).text).text,
                bisection.good.subject);
    canvas_wrap(&canvas, ROLE_TEXT, phrase_of(" bad  %s ", commit_short(bad).text).text, bad->subject);
    output_print(invocation, &canvas, stdout);
    return EXIT_DONE;
}

static enum exit_status print_outcome(struct invocation *invocation, const struct bisection *bisection)
{
    if (invocation->options.json) {
        output_json(bisection_to_json(bisection));
    } else if (bisection->outcome != BISECT_UNFINISHED) {
        struct canvas canvas = output_canvas(invocation, &invocation->arena);
        report_bisection(&canvas, bisection);
        output_print(invocation, &canvas, stdout);
    }
    if (bisection->outcome != BISECT_UNFINISHED)
        return bisection->outcome == BISECT_FOUND ? EXIT_DONE : EXIT_CANNOT_TELL;
    output_message("interrupted; the same command goes on from there");
    return EXIT_INTERRUPTED;
}

enum exit_status command_bisect(struct invocation *invocation)
{
    const struct cli_options *options = &invocation->options;
    struct error err;
    struct bisect_request request = {
        .good = options->good, .bad = options->bad, .skips = options->skips, .afresh = options->afresh};
    if (!plan_options_read(invocation, &request.plan, &err))
        return output_error(&err);
    if (options->dry_run)
        return print_dry_run(invocation, &request);
    struct follower follower = {invocation, watch_catch_signals(&err)};
    if (follower.signals < 0)
        return output_error(&err);
    const struct bisect_port port = {.context = &follower,
                                     .signals = follower.signals,
                                     .follow = follow,
                                     .building = show_build,
                                     .decided = show_step,
                                     .say = say};
    struct bisection bisection;
    const bool has_run =
        bisect_run(&invocation->arena, &invocation->history, &request, &port, &bisection, &err);
    close(follower.signals);
    return has_run ? print_outcome(invocation, &bisection) : output_error(&err);
}
