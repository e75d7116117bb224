/* Measures a session's workloads on this machine, and notes what disturbed them. */
#include "mitibench/clock.h"
#include "mitibench/host.h"
#include "mitibench/runner.h"
#include "mitibench/smt.h"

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
    static const int ours[] = {RUSAGE_SELF, RUSAGE_CHILDREN};
    for (int i = 0; i < COUNT_OF(ours); i++) {
        struct rusage used;
        getrusage(ours[i], &used);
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

static void measure_open_workloads(struct runner *runner, const struct workloads *workloads,
                                   enum measure_pass pass)
{
    for (int i = 0; i < workloads->count && !runner->stopping; i++)
        if (runner->session->workload_runs.items[i].state <= WORKLOAD_RUN_RUNNING)
            measure_workload(runner, i, &workloads->items[i], pass);
}

void measure_session(struct runner *runner, const struct workloads *workloads)
{
    const struct session *session = runner->session;
    const struct load_mark start = mark_load();
    const enum switch_state smt = toggle_state(toggle_find(SMT_TOGGLE), &session->machine);
    const int cpus = host_usable_cpus();
    struct error left_to_the_guard;
    measure_open_workloads(runner, workloads, PASS_FIRST);
    measure_open_workloads(runner, workloads, PASS_SECOND);
    if (planner_switches_smt(session) && smt)
        smt_set(smt, &left_to_the_guard);
    else
        note_load(runner, start); /* switching CPUs is itself such load */
    note_confinement(runner, cpus);
    canary_check(runner);
}
