/* `top`: opens the console on its Top screen, or watches for a while and prints once. */
#include "../output.h"
#include "../results.h"
#include "commands.h"

#include "mitibench/clock.h"
#include "mitibench/console.h"
#include "mitibench/host.h"
#include "mitibench/signals.h"
#include "mitibench/top_session.h"

#include <math.h>
#include <signal.h>
#include <unistd.h>

enum { MOST_LISTED = 20 };
static const double GLANCE_SECONDS = 2, LEAST_SECONDS = 0.5;

static enum grouping grouping_of(const struct cli_options *options, const struct top_choices *choices)
{
    if (text_equal(options->by, "cgroup") || text_equal(options->by, "unit"))
        return GROUP_BY_CGROUP;
    return choices->count && !options->by ? GROUP_BY_CHOICE : GROUP_BY_PROCESS;
}

static void show_progress(const struct invocation *invocation, double seconds, double limit)
{
    struct arena scratch = {0};
    struct line line = {.arena = &scratch};
    line_printf(&line, ROLE_QUIET, "Watching: %s of %s. Ctrl-C ends it early.",
                number_stopwatch(seconds).text, number_stopwatch(limit).text);
    output_status(invocation, &line);
    arena_free(&scratch);
}

/* Notes why it ended early. Returns whether a signal ended it. */
static bool watch(const struct invocation *invocation, struct monitor *monitor, int signals, int turn,
                  double seconds, struct session *session)
{
    struct error ignored; /* a poll that fails ends the watching, as a signal does */
    bool is_interrupted = false;
    int timed = 0;
    while (isfinite(monitor_due(monitor)) && !is_interrupted && !timed) {
        show_progress(invocation, monitor_seconds(monitor), seconds);
        struct pollfd fd = {signals, POLLIN, 0};
        is_interrupted = !signals_poll_until(&fd, 1, monitor_due(monitor), &ignored) || fd.revents;
        timed = history_turn_holder(turn);
        if (!is_interrupted && !timed)
            monitor_step(monitor);
    }
    monitor_finish(monitor);
    output_status(invocation, NULL);
    if (timed)
        session_note(session, "The watching ended early, so as not to disturb the run of session %d.", timed);
    else if (is_interrupted)
        session_note(session, "The watching was interrupted.");
    else if (monitor_seconds(monitor) < seconds)
        session_note(session, "The watching ended early, with the last of the chosen processes.");
    return is_interrupted;
}

static void keep_subjects(const struct cli_options *options, struct subjects subjects, enum grouping grouping,
                          const struct calibrations *calibrations, struct session *session)
{
    struct subject_rows rows = subject_rows_make(&session->arena, &subjects, &session->machine, calibrations);
    int left_out = 0;
    if (options->sort)
        subject_rows_sort(&rows, subject_column_named(options->sort));
    EACH (row, rows) {
        if (grouping != GROUP_BY_CHOICE && !(row->subject->activity.cpu_seconds > 0))
            continue;
        if (grouping == GROUP_BY_CHOICE || session->subjects.count < MOST_LISTED)
            *VECTOR_ADD(&session->arena, session->subjects) = *row->subject;
        else
            left_out++;
    }
    if (left_out)
        session_note(session, "Only the first %d are listed, and not %d more that used CPU time.",
                     MOST_LISTED, left_out);
}

static struct session *new_session(struct invocation *invocation)
{
    struct session *session = invocation_keep(invocation, session_new());
    session->kind = SESSION_TOP;
    session->status = STATUS_COMPLETE;
    session->name = text_or(invocation->options.name, "top");
    session->started = arena_copy(&session->arena, clock_stamp().text);
    session->machine = host_snapshot(&session->arena, "", NULL);
    session_add_configuration(session, session->name);
    return session;
}

static enum exit_status print_once(struct invocation *invocation, struct top_choices choices, int signals,
                                   int turn)
{
    const struct cli_options *options = &invocation->options;
    const bool is_kept = !isnan(options->for_seconds);
    const double seconds = is_kept ? options->for_seconds : GLANCE_SECONDS;
    const enum grouping grouping = grouping_of(options, &choices);
    struct session *session = new_session(invocation);
    const struct calibrations calibrations =
        calibrations_load(&invocation->arena, &invocation->history, &session->machine, false);

    struct monitor *monitor = monitor_open(&session->machine, choices, seconds);
    const bool is_interrupted = watch(invocation, monitor, signals, turn, seconds, session);
    keep_subjects(options, monitor_subjects(&session->arena, monitor, grouping), grouping, &calibrations,
                  session);
    session->seconds = monitor_seconds(monitor);
    monitor_close(monitor);
    if (!(session->seconds > 0)) {
        output_message("the watching ended before it had any figure");
        return is_interrupted ? EXIT_INTERRUPTED : EXIT_FAILED;
    }
    session->description =
        arena_printf(&session->arena, "Running programs, watched for %s by `mitibench top`.",
                     number_duration(session->seconds).text);
    top_session_add_results(session, &calibrations);

    struct error err;
    const bool is_lost = is_kept && !history_store(&invocation->history, session, &err);
    invocation->gate.limit_pct = NAN;
    const enum exit_status status = results_print(invocation, &(struct pick){session, WHOLE_SESSION}, 1);
    if (is_lost)
        return output_error(&err);
    return is_interrupted ? EXIT_INTERRUPTED : status;
}

static enum exit_status command_once(struct invocation *invocation, struct top_choices choices)
{
    static const int caught[] = {SIGINT, SIGTERM, SIGHUP};
    struct error err, ignored; /* without a history that can be written, no run of this user's is under way */
    const int signals = signals_catch(caught, COUNT_OF(caught), &err);
    if (signals < 0)
        return output_error(&err);
    const int turn = history_turn_open(&invocation->history, &ignored), timed = history_turn_holder(turn);
    if (timed)
        error_refuse(&err,
                     "session %d is being timed, and watching would disturb it; wait for it, or run "
                     "`mitibench stop %d`",
                     timed, timed);
    const enum exit_status status =
        timed ? output_error(&err) : print_once(invocation, choices, signals, turn);
    if (turn >= 0)
        close(turn);
    close(signals);
    return status;
}

static bool check_options(const struct cli_options *options, struct error *err)
{
    if (options->for_seconds < LEAST_SECONDS)
        return error_refuse(err, "--for needs at least 500ms, since a shorter time gives too few samples");
    if (options->name && isnan(options->for_seconds))
        return error_refuse(err, "--name names the session that --for keeps; add --for 10s");
    return !options->name || history_check_name(options->name, err);
}

enum exit_status command_top(struct invocation *invocation)
{
    const struct cli_options *options = &invocation->options;
    struct error err;
    struct top_choices choices;
    if (!check_options(options, &err) ||
        !choices_resolve(&invocation->arena, &options->pids, &options->services, &options->cgroups, &choices,
                         &err))
        return output_error(&err);
    if (!isnan(options->for_seconds) || options->json || !isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return command_once(invocation, choices);
    const struct top_request top = {choices, grouping_of(options, &choices),
                                    subject_column_named(options->sort)};
    const struct console_options console = {options->theme, options->ascii || !invocation->utf8_locale,
                                            options->no_mouse, &top};
    return console_main(&console, &err) ? EXIT_DONE : output_error(&err);
}
