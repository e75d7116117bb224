/* The runner process: takes a locked journal, and runs what that session still lacks. */
#include "mitibench/run.h"
#include "mitibench/subrun.h"
#include "reaper.h"

#include "mitibench/clock.h"
#include "mitibench/host.h"
#include "mitibench/smt.h"
#include "mitibench/subrun_state.h"

#include <math.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

/* Others' load is judged from the kernel's tick counts, which need this long to mean something. */
static const double LOAD_WINDOW_SECONDS = 0.3;

struct load_mark {
    double clock, others_seconds;
};

static struct load_mark mark_load(void)
{
    struct load_mark mark = {clock_now(), host_busy_seconds("")};
    for (int i = 0; i < 2; i++) {
        struct rusage used;
        getrusage(i ? RUSAGE_CHILDREN : RUSAGE_SELF, &used);
        mark.others_seconds -= (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                               (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
    }
    return mark;
}

static void note_load(struct runner *runner, struct load_mark start)
{
    const struct load_mark end = mark_load();
    const double others = (end.others_seconds - start.others_seconds) / (end.clock - start.clock);
    if (end.clock - start.clock >= LOAD_WINDOW_SECONDS &&
        others > fmax(0.5, 0.1 * (double)sysconf(_SC_NPROCESSORS_ONLN)))
        runner_emit(runner,
                    event_note(arena_printf(
                        &runner->arena,
                        "Other programs kept %.1f CPUs busy during the run. That load widens the intervals; "
                        "stop them, or run on an idle machine.",
                        others)));
}

static void note_confinement(struct runner *runner, int cpus_at_start)
{
    const int cpus = host_usable_cpus();
    int adopts = 0;
    if (cpus != cpus_at_start && !planner_switches_smt(runner->session))
        runner_emit(runner,
                    event_note(arena_printf(
                        &runner->arena,
                        "The usable CPUs changed from %d to %d during the run, so its trials are not alike; "
                        "run it again within one CPU set.",
                        cpus_at_start, cpus)));
    prctl(PR_GET_CHILD_SUBREAPER, &adopts, 0, 0, 0);
    if (!adopts)
        runner_emit(runner,
                    event_note("This sandbox does not let mitibench adopt orphans, so a process that a "
                               "trial left behind may still run; look for one with ps."));
}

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

static void run_subruns(struct runner *runner, const struct workloads *workloads)
{
    const struct session *session = runner->session;
    if (!session->plan.hosts)
        boot_prepare_inputs(runner, workloads);
    if (session->plan.hosts)
        hosts_run(runner);
    else if (text_equal(session->plan.via, "guest"))
        boot_run_guests(runner);
    else
        campaign_run(runner);
    const int done = subruns_count(session, SUBRUN_DONE);
    if (!runner->progress.refused && done + subruns_count(session, SUBRUN_FAILED) < session->subruns.count)
        return;
    for (int workload_run = 0; workload_run < session->workload_runs.count; workload_run++) {
        bool has_figure = false;
        EACH (result, session->results)
            for (int i = 0;
                 text_equal(result->heading.workload, session->workload_runs.items[workload_run].workload) &&
                 i < result->entries.count;
                 i++)
                has_figure = has_figure || result->entries.items[i].samples.count;
        runner_emit(runner, event_finish(workload_run,
                                         has_figure && !runner->progress.refused ? WORKLOAD_RUN_DONE
                                                                                 : WORKLOAD_RUN_FAILED,
                                         runner_seconds(runner)));
    }
}

static void run_open_workloads(struct runner *runner, const struct workloads *workloads, bool may_postpone)
{
    const struct session *session = runner->session;
    runner->may_postpone = may_postpone;
    for (int workload_run = 0; workload_run < session->workload_runs.count && !runner->stopping;
         workload_run++)
        if (session->workload_runs.items[workload_run].state == WORKLOAD_RUN_WAITING ||
            session->workload_runs.items[workload_run].state == WORKLOAD_RUN_RUNNING)
            rounds_run_workload(runner, workload_run, &workloads->items[workload_run]);
}

static void run_workloads(struct runner *runner, const struct workloads *workloads)
{
    const struct session *session = runner->session;
    const struct load_mark start = mark_load();
    const enum switch_state smt = toggle_state(toggle_find("smt"), &session->machine);
    const int cpus = host_usable_cpus();
    struct error left_to_the_guard;
    run_open_workloads(runner, workloads, true);
    run_open_workloads(runner, workloads, false);
    if (planner_switches_smt(session) && smt)
        smt_set(smt, &left_to_the_guard);
    else
        note_load(runner, start); /* switching CPUs is itself such load */
    note_confinement(runner, cpus);
    canary_check(runner);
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
    if (differences.count && !session->subruns.count)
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
    if (!registry_select(&runner->arena, &runner->registry, &session->plan, &workloads,
                         session->plan.hosts ? NULL : &(struct strings){0}, &err) ||
        workloads.count != session->workload_runs.count) {
        runner_give_up(runner, "the workloads changed as the run began; start it again");
        return;
    }
    const bool has_waited = runner_await_turn(runner);
    if (has_waited && !runner->stopping)
        check_machine_after_waiting(runner);
    if (!runner->stopping && session->subruns.count)
        run_subruns(runner, &workloads);
    else if (!runner->stopping)
        run_workloads(runner, &workloads);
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
