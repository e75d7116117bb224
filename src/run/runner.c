/* The runner process: takes a locked journal, and runs what that session still lacks. */
#include "kinds.h"
#include "reaper.h"

#include "mitibench/clock.h"
#include "mitibench/host.h"
#include "mitibench/run.h"

#include <sys/prctl.h>

static enum session_status final_status(const struct session *session)
{
    bool any_figure = false;
    EACH (workload_run, session->workload_runs) {
        if (workload_run->state == WORKLOAD_RUN_WAITING || workload_run->state == WORKLOAD_RUN_RUNNING)
            return STATUS_INTERRUPTED;
        any_figure = any_figure || workload_run->state != WORKLOAD_RUN_FAILED;
    }
    return any_figure ? STATUS_COMPLETE : STATUS_FAILED;
}

/* The session's machine was read while the other run was at work, and that one may have been switching SMT.
 */
static void check_machine_after_waiting(struct runner *runner)
{
    const struct session *session = runner->session;
    const struct machine now = host_snapshot(&runner->arena, "", scratch_parent(&session->plan));
    struct differences differences = {0};
    machine_compare(&runner->arena, &session->machine, &now, &differences);
    struct strings warnings = {0};
    host_noise_warnings(&runner->arena, "", &now, &warnings);
    EACH (warning, warnings)
        runner_emit(runner, event_note(*warning));
    if (differences.count && !session_kind_of(session)->subrun)
        runner_refuse(
            runner,
            arena_printf(&runner->arena, "%s changed from '%s' to '%s' while this run waited; start it again",
                         differences.items[0].what, differences.items[0].from, differences.items[0].to));
}

static void run_session(struct runner *runner)
{
    struct session *session = runner->session;
    struct workloads workloads;
    struct error err;
    runner->registry = registry_load_for(&runner->arena, &session->plan);
    if (!registry_recreate(&runner->arena, &runner->registry, session, &workloads, &err)) {
        runner_give_up(runner, arena_printf(&runner->arena, "%s; start the run again", err.message));
        return;
    }
    const bool has_waited = runner_await_turn(runner);
    if (has_waited && !runner->stopping)
        check_machine_after_waiting(runner);
    if (!runner->stopping)
        kind_runners[session->kind].run(runner, &workloads);
    journal_mark_ending(RUNNER_JOURNAL_FD);
    runner_emit(runner, event_end(final_status(session), runner_seconds(runner)));
    runner_sync(runner);
}

bool runner_main(void)
{
    struct runner runner = {.link = RUNNER_LINK_FD};
    struct error err;
    prctl(PR_SET_NAME, "mitibench-run", 0, 0, 0);
    if (!reaper_start(&err) || !runner_connect(&runner, &err)) {
        runner_give_up(&runner, err.message);
        return false;
    }
    struct journal_reader reader = journal_reader_open(RUNNER_JOURNAL_FD, journal_id(RUNNER_JOURNAL_FD));
    journal_reader_catch_up(&reader);
    runner.session = reader.session;
    runner.origin = clock_now() - runner.session->seconds;
    if (runner.session->damage)
        runner_give_up(&runner, runner.session->damage);
    else
        run_session(&runner);
    supervisor_close(&runner.supervisor);
    journal_reader_close(&reader);
    arena_free(&runner.arena);
    return !runner.broken;
}
