/* Runs a plan's boots: each as a guest, or one in the boot that we are in. */
#include "boot_log.h"
#include "feed.h"

#include "mitibench/boots.h"
#include "mitibench/clock.h"
#include "mitibench/file.h"
#include "mitibench/guest.h"
#include "mitibench/registry.h"
#include "mitibench/steps.h"
#include "mitibench/subrun_state.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KEPT_LINES = 8, CONSOLE_LINES = 40 };

/* In the boot's folder. */
#define KERNEL_COPY "image"

struct boot {
    struct arena arena;
    struct runner *runner;
    int index;                     /* of its subrun */
    const struct session *earlier; /* the subrun's attempt before this one */
    struct strings said;           /* the first lines that were no events */
    enum heard trouble;            /* HEARD_TEXT when there was none */
    struct error err;
    double began;   /* a clock reading */
    int skips;      /* the pipe SUBRUN_SKIPS, or -1 */
    bool *was_told; /* for each workload: that it is skipped */
};

static struct subrun *subrun_of(const struct boot *boot)
{
    return &boot->runner->session->subruns.items[boot->index];
}

static bool has_begun(const struct boot *boot)
{
    return subrun_of(boot)->session && subrun_of(boot)->session != boot->earlier;
}

/* -1 when all are skipped. */
static int first_wanted_workload(const struct session *session)
{
    EACH (run, session->workload_runs)
        if (run->state != WORKLOAD_RUN_SKIPPED)
            return INDEX_OF(run, session->workload_runs);
    return -1;
}

bool boot_has_workloads(const struct session *session)
{
    return first_wanted_workload(session) >= 0;
}

/* Opened for reading too, so that a write neither waits for the boot nor fails after its end. */
static bool open_skips(struct boot *boot, const char *folder)
{
    const char *path = path_join(&boot->arena, folder, SUBRUN_SKIPS);
    if (mkfifo(path, S_IRUSR | S_IWUSR) == 0)
        boot->skips = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    return boot->skips >= 0 || error_system(&boot->err, "cannot make the pipe %s", path);
}

static bool tell_of_skips(void *context)
{
    struct boot *boot = context;
    const struct session *session = boot->runner->session;
    for (int32_t i = 0; i < session->workload_runs.count; i++)
        if (session->workload_runs.items[i].state == WORKLOAD_RUN_SKIPPED && !boot->was_told[i])
            boot->was_told[i] = file_write_all(boot->skips, &i, sizeof i);
    if (!has_begun(boot))
        boot->runner->progress.workload_run = int_max(first_wanted_workload(session), 0);
    return true;
}

static void show_progress(const struct boot *boot)
{
    struct runner *runner = boot->runner;
    const struct session *session = runner->session;
    const int over = subruns_count(session, SUBRUN_DONE) + subruns_count(session, SUBRUN_FAILED);
    const double before = runner_seconds(runner) - (clock_now() - boot->began);
    runner->progress.subrun = boot->index;
    runner->progress.fraction =
        (over + (has_begun(boot) ? subrun_of(boot)->fraction : 0)) / session->subruns.count;
    runner->progress.seconds_left =
        over ? fmax(before / over * session->subruns.count - runner_seconds(runner), 0) : NAN;
    snprintf(runner->progress.doing, sizeof runner->progress.doing, "%s", has_begun(boot) ? "" : "booting");
}

/* The boots of one arm must agree, or they would not be replications. */
static bool check_like_earlier_boots(struct boot *boot)
{
    const struct subrun *subrun = subrun_of(boot);
    struct differences differences = {0};
    machine_compare(&boot->arena,
                    boot->runner->session->configurations.items[subrun->configurations.items[0]].machine,
                    &subrun->session->machine, &differences);
    if (!differences.count)
        return true;
    const struct difference *first = &differences.items[0];
    return error_fail(&boot->err, "%s was '%s' in an earlier boot, and is now '%s'", first->what, first->from,
                      first->to);
}

/* A boot loader's entry may lead to another kernel than the file that was checked. */
static bool check_release(struct boot *boot)
{
    const struct session *session = boot->runner->session;
    const struct subrun *subrun = subrun_of(boot);
    const struct kernel_identity *kernel =
        session->configurations.items[subrun->configurations.items[0]].kernel;
    const char *running = subrun->session->machine.facts[FACT_KERNEL];
    if (session_kind_of(session)->is_elsewhere || !kernel || !kernel->release ||
        text_equal(kernel->release, running))
        return true;
    return error_fail(&boot->err, "it booted Linux %s, not %s; check the boot loader's entry",
                      text_or(running, "?"), kernel->release);
}

static bool on_line(void *context, char *line)
{
    struct boot *boot = context;
    const bool had_begun = has_begun(boot);
    const enum heard heard = feed_take(boot->runner, boot->index, line, &boot->err);
    if (heard == HEARD_TEXT && *line && boot->said.count < KEPT_LINES)
        strings_add(&boot->arena, &boot->said, text_valid(&boot->arena, line, strnlen(line, 300)));
    if (heard >= HEARD_REFUSAL)
        boot->trouble = heard;
    else if (!had_begun && has_begun(boot) && !(check_release(boot) && check_like_earlier_boots(boot)))
        boot->trouble = HEARD_NONSENSE;
    show_progress(boot);
    return boot->trouble == HEARD_TEXT;
}

static const char *last_words(struct boot *boot, const char *log)
{
    const struct strings lines = text_split(&boot->arena, text_or(log, ""), "\n");
    for (int i = int_max(lines.count - CONSOLE_LINES, 0); i < lines.count; i++)
        if (*lines.items[i])
            strings_add(&boot->arena, &boot->said, arena_printf(&boot->arena, "%.200s", lines.items[i]));
    const char *joined = strings_join(&boot->arena, &boot->said, "\n");
    return text_valid(&boot->arena, joined, strlen(joined));
}

static void conclude(struct boot *boot, enum feed_end end, double patience, const char *log)
{
    struct runner *runner = boot->runner;
    const struct subrun *subrun = subrun_of(boot);
    const bool finished = has_begun(boot) && (subrun->session->status == STATUS_COMPLETE ||
                                              subrun->session->status == STATUS_FAILED);
    if (finished || end == FEED_STOPPED) {
        runner_emit(runner, event_subrun(boot->index, finished ? SUBRUN_DONE : SUBRUN_WAITING, NULL, NULL,
                                         runner_seconds(runner)));
        return;
    }
    if (end == FEED_SILENT)
        error_fail(&boot->err, "it hung: nothing was heard for %s; if it is only slow, raise --boot-timeout",
                   number_duration(patience).text);
    else if (end == FEED_ENDED)
        error_fail(&boot->err, has_begun(boot) ? "it ended in the middle of its trials"
                                               : "it ended before mitibench could start");
    runner_emit(runner, event_subrun(boot->index, SUBRUN_FAILED, boot->err.message, last_words(boot, log),
                                     runner_seconds(runner)));
    if (boot->trouble == HEARD_REFUSAL)
        runner_refuse(runner, boot->err.message);
}

static const char *write_request(struct boot *boot, const char *folder)
{
    json_t *request = subrun_request_make(boot->runner->session, subrun_of(boot));
    char *text = json_dumps(request, JSON_COMPACT);
    const char *path = arena_printf(&boot->arena, "%s/order.json", folder);
    const bool written = text && file_replace(path, text, strlen(text), &boot->err);
    free(text);
    json_decref(request);
    return written ? path : NULL;
}

static bool prepare_guest(struct boot *boot, const char *folder, struct launch *launch)
{
    struct arena *arena = &boot->arena;
    const struct session *session = boot->runner->session;
    const struct registry registry = registry_load_for(arena, &session->plan);
    struct guest_boot guest = {.plan = &session->plan,
                               .kernel = boot_kernel(session, subrun_of(boot)),
                               .image = path_join(arena, folder, KERNEL_COPY),
                               .parameters = boot_parameters(arena, session, subrun_of(boot)),
                               .emulated = session->results.items[0].heading.is_emulated,
                               .configuration = &session->configurations.items[0],
                               .folder = folder,
                               .configurations = &session->configurations};
    return registry_recreate(arena, &registry, session, &guest.workloads, &boot->err) &&
           guest_launch(arena, &guest, launch, &boot->err);
}

static bool prepare_launch(struct boot *boot, const char *folder, struct launch *launch)
{
    struct arena *arena = &boot->arena;
    const struct session *session = boot->runner->session;
    const char *request = write_request(boot, folder);
    if (request && session_kind_of(session)->is_elsewhere)
        return prepare_guest(boot, folder, launch);
    struct strings words = text_words(arena, "mitibench " SUBRUN_COMMAND);
    strings_add(arena, &words, request);
    *launch = (struct launch){.path = path_self(arena),
                              .argv = strings_argv(arena, &words),
                              .environment = environ,
                              .cpu = ANY_CPU};
    return request != NULL;
}

/* Another kernel is no failure of this boot: the session stops, and can go on once the first one is back. */
static bool take_kernel(struct boot *boot, const char *folder)
{
    const struct session *session = boot->runner->session;
    if (!session_kind_of(session)->is_elsewhere ||
        boot_check_kernel(&boot->arena, session, subrun_of(boot),
                          path_join(&boot->arena, folder, KERNEL_COPY), &boot->err))
        return true;
    runner_emit(boot->runner,
                event_subrun(boot->index, SUBRUN_WAITING, NULL, NULL, runner_seconds(boot->runner)));
    runner_give_up(boot->runner, boot->err.message);
    return false;
}

void boot_run(struct runner *runner, int index)
{
    const struct plan *plan = &runner->session->plan;
    struct boot boot = {.runner = runner,
                        .index = index,
                        .earlier = runner->session->subruns.items[index].session,
                        .began = clock_now(),
                        .skips = -1};
    boot.was_told = ARENA_ARRAY(&boot.arena, bool, runner->session->workload_runs.count);
    struct scratch scratch = {0};
    struct launch launch;
    const struct feed feed = {.launch = &launch,
                              .patience = boot_patience(plan),
                              .on_line = on_line,
                              .on_turn = tell_of_skips,
                              .context = &boot};
    runner_emit(runner, event_subrun(index, SUBRUN_RUNNING, NULL, NULL, runner_seconds(runner)));
    runner->progress.workload_run = int_max(first_wanted_workload(runner->session), 0);
    show_progress(&boot);
    const bool ready = scratch_make(&boot.arena, scratch_parent(plan), &scratch, &boot.err) &&
                       take_kernel(&boot, scratch.path) && open_skips(&boot, scratch.path) &&
                       prepare_launch(&boot, scratch.path, &launch);
    const enum feed_end end = ready ? feed_read(runner, &feed, &boot.err) : FEED_FAILED;
    conclude(&boot, end, feed.patience,
             ready ? boot_log_keep(&boot.arena, runner, index, scratch.path) : NULL);
    if (boot.skips >= 0)
        close(boot.skips);
    runner->progress.doing[0] = '\0';
    scratch_remove(&scratch);
    arena_free(&boot.arena);
}

bool boot_is_hopeless(struct runner *runner, int index)
{
    const struct subrun *subrun = &runner->session->subruns.items[index];
    bool has_failed = false;
    EACH (other, runner->session->subruns) {
        if (!text_equal(other->label, subrun->label))
            continue;
        if (other->session)
            return false;
        if (other->state == SUBRUN_FAILED)
            has_failed = true;
    }
    if (has_failed)
        runner_emit(runner,
                    event_subrun(index, SUBRUN_FAILED, "not tried, because the first such boot failed", NULL,
                                 runner_seconds(runner)));
    return has_failed;
}

void boot_prepare_inputs(struct runner *runner, const struct workloads *workloads)
{
    struct error err;
    EACH (workload, *workloads) {
        runner->progress.workload_run = INDEX_OF(workload, *workloads);
        if (!workload->kind->make_inputs ||
            runner->session->workload_runs.items[runner->progress.workload_run].state ==
                WORKLOAD_RUN_SKIPPED ||
            workload_why_unavailable(&runner->arena, workload) || !runner_between_trials(runner, NAN))
            continue;
        const enum outcome outcome = workload->kind->make_inputs(
            &runner->supervisor, workload, &runner->session->configurations.items[0].parameters, &err);
        if (outcome == OUTCOME_FAILED)
            runner_give_up(runner, arena_printf(&runner->arena, "%s: %s; `mitibench setup %s` shows more",
                                                workload->name, err.message, workload->name));
    }
}

void boot_run_guests(struct runner *runner)
{
    for (int i = 0; i < runner->session->subruns.count && !runner->stopping; i++) {
        if (runner->session->subruns.items[i].state < SUBRUN_DONE && runner_between_trials(runner, NAN) &&
            boot_has_workloads(runner->session) && !boot_is_hopeless(runner, i))
            boot_run(runner, i);
    }
}
