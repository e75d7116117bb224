/* The hidden command by which a guest, or a boot of this machine, runs its subrun of a plan. It prints the
 * journal as it grows, between trials, with lines of progress among the events. */
#include "../watch.h"
#include "internal.h"

#include "mitibench/boots.h"
#include "mitibench/file.h"
#include "mitibench/guest.h"
#include "mitibench/scratch.h"
#include "mitibench/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

/* Releases the line. */
static void subrun_print(json_t *line)
{
    json_dumpf(line, stdout, JSON_COMPACT | JSON_ENSURE_ASCII);
    putchar('\n');
    json_decref(line);
}

enum exit_status subrun_refuse(const struct error *err)
{
    subrun_print(json_pack("{ss so}", "event", "refusal", "cause", json_of_text(err->message)));
    return EXIT_USAGE;
}

static void print_news(const struct run *run, off_t *printed)
{
    char block[16 * KIB];
    while (*printed < run->reader.offset) {
        const off_t left = run->reader.offset - *printed;
        const ssize_t got =
            pread(run->reader.fd, block, left < (off_t)sizeof block ? (size_t)left : sizeof block, *printed);
        if (got <= 0)
            break;
        fwrite(block, 1, (size_t)got, stdout);
        *printed += got;
    }
    subrun_print(json_pack("{ss si si sb so}", "event", "progress", "workload", run->progress.workload_run,
                           "configuration", run->progress.configuration, "warming_up",
                           run->progress.warming_up, "fraction", json_of_number(run->progress.fraction)));
    fflush(stdout);
}

/* The workloads that the starter has asked to skip. */
struct skips {
    int fd; /* -1 when no more can come */
    struct arena arena;
    VECTOR(int32_t) indexes;
};

static void read_skip(struct skips *skips, int workloads)
{
    int32_t index;
    const ssize_t got = read(skips->fd, &index, sizeof index);
    if (got == sizeof index && index >= 0 && index < workloads) {
        *VECTOR_ADD(&skips->arena, skips->indexes) = index;
    } else if (got >= 0 || errno != EAGAIN) {
        close(skips->fd);
        skips->fd = -1;
    }
}

static void pass_on_skips(const struct run *run, const struct skips *skips)
{
    EACH (index, skips->indexes)
        if (run->reader.session->workload_runs.items[*index].state <= WORKLOAD_RUN_RUNNING)
            run_ask_to_skip(&run->reader, *index);
}

/* A failure is printed as a plain line, which the starter keeps as the last output. */
static enum exit_status relay(struct run *run, int signals, struct skips *skips)
{
    struct error err;
    off_t printed = 0;
    while (run->runner) {
        struct pollfd fds[] = {{run->link, POLLIN, 0}, {signals, POLLIN, 0}, {skips->fd, POLLIN, 0}};
        if (!signals_poll(fds, COUNT_OF(fds), &err)) {
            puts(err.message);
            return EXIT_FAILED;
        }
        if (signals_next(signals) || ferror(stdout))
            run_command(run, RUNNER_STOP);
        if (fds[2].revents)
            read_skip(skips, run->reader.session->workload_runs.count);
        pass_on_skips(run, skips);
        if (!fds[0].revents)
            continue;
        run_receive(run);
        print_news(run, &printed);
        run_proceed(run);
    }
    if (run->progress.failure[0])
        puts(run->progress.failure);
    return EXIT_DONE;
}

enum exit_status command_subrun(struct invocation *invocation)
{
    struct error err;
    struct survey survey;
    struct scratch scratch = {0};
    struct run run;
    json_t *request = json_read_object(invocation->operands.items[0], &err);
    struct session *planned_session =
        request ? subrun_request_plan(&invocation->arena, request, &survey, &err) : NULL;
    json_decref(request);
    invocation_keep(invocation, planned_session);
    if (!planned_session ||
        !scratch_make(&invocation->arena, scratch_parent(&planned_session->plan), &scratch, &err))
        return subrun_refuse(&err);
    const struct history history = history_at(&invocation->arena, scratch.path);
    const int signals = watch_catch_signals(&err);
    enum exit_status status;
    if (signals >= 0 && run_start(&history, &survey, planned_session, false, &run, &err)) {
        const char *folder = path_parent(&invocation->arena, invocation->operands.items[0]);
        struct skips skips = {.fd = open(path_join(&invocation->arena, folder, SUBRUN_SKIPS),
                                         O_RDONLY | O_NONBLOCK | O_CLOEXEC)};
        status = relay(&run, signals, &skips);
        if (skips.fd >= 0)
            close(skips.fd);
        arena_free(&skips.arena);
        run_close(&run);
    } else {
        status = subrun_refuse(&err);
    }
    if (signals >= 0)
        close(signals);
    scratch_remove(&scratch);
    return status;
}
