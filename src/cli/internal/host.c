/* The hidden command that --hosts runs on each host. The run is detached and has its own journal, so it
 * outlives the link; this only starts it if need be, and prints that journal, a numbered event a line. */
#include "internal.h"

#include "mitibench/boots.h"
#include "mitibench/file.h"
#include "mitibench/host.h"
#include "mitibench/run.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

/* Once a second, because a trial may be in flight. */
static void print_journal(struct journal_reader *reader)
{
    FILE *stream = fdopen(dup(reader->fd), "r");
    if (!stream)
        return;
    char *line = NULL;
    size_t capacity = 0;
    off_t printed = 0;
    int number = 0;
    for (;;) {
        journal_reader_catch_up(reader);
        /* After a power cut, a number that we have printed must not come to mean another event. */
        if (printed < reader->offset)
            fdatasync(reader->fd);
        fseeko(stream, printed, SEEK_SET);
        while (printed < reader->offset) {
            const ssize_t length = getline(&line, &capacity, stream);
            if (length <= 0)
                break;
            if (*line == '{')
                printf("%d %s", ++number, line);
            printed += length;
        }
        const bool is_running = reader->session->status == STATUS_RUNNING;
        if (!session_ran_to_end(reader->session) && reader->session->status != STATUS_FAILED)
            puts(is_running ? HOST_ALIVE : HOST_HALTED);
        if (fflush(stdout) != 0 || !is_running)
            break;
        sleep(1);
    }
    free(line);
    fclose(stream);
}

static bool start(struct invocation *invocation, const json_t *request, const char *source, struct run *run,
                  struct error *err)
{
    struct survey survey;
    struct strings agreed = {0}; /* by whoever sent the request */
    struct session *planned_session =
        invocation_keep(invocation, subrun_request_plan(&invocation->arena, request, &survey, err));
    if (planned_session)
        planned_session->source = source;
    return planned_session &&
           run_changes(&invocation->arena, &invocation->history, planned_session, &agreed, err) &&
           run_start(&invocation->history, &survey, planned_session, true, run, err);
}

static bool rejoin(const struct history *history, int id, const char *deed, struct run *run,
                   struct error *err)
{
    if ((text_equal(deed, HOST_STOP) && !run_stop_detached(history, id, err)) ||
        !history_follow(history, id, &run->reader, err))
        return false;
    if (run->reader.session->status != STATUS_INTERRUPTED || !text_equal(deed, HOST_RUN))
        return true;
    journal_reader_close(&run->reader);
    return run_resume(history, id, true, run, err);
}

/* Leaves the run without a session when there is nothing to stop or watch. */
static bool obey(struct invocation *invocation, const json_t *request, struct run *run, struct error *err)
{
    /* With the host's name, because hosts may share a home folder. */
    const char *source =
        arena_printf(&invocation->arena, "%s %s", text_or(json_text(request, "key"), ""),
                     text_or(host_snapshot(&invocation->arena, "", NULL).facts[FACT_HOSTNAME], ""));
    const char *deed = json_text(request, "deed");
    if (!file_make_folder(invocation->history.folder, err))
        return false;
    /* A dropped connection's command may still be starting the very same run. */
    const int lock = open(invocation->history.folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    TEMP_FAILURE_RETRY(flock(lock, LOCK_EX));
    const int id = history_find_source(&invocation->history, source);
    bool done = true;
    if (id)
        done = rejoin(&invocation->history, id, deed, run, err);
    else if (text_equal(deed, HOST_RUN))
        done = start(invocation, request, source, run, err);
    flock(lock, LOCK_UN); /* a child that outlives us may share the descriptor */
    if (lock >= 0)
        close(lock);
    return done;
}

enum exit_status command_host(struct invocation *invocation)
{
    struct error err;
    struct run run = {.link = -1};
    puts(HOST_ALIVE);
    fflush(stdout);
    json_t *request = json_parse(invocation->operands.items[0], &err);
    const bool done = request && obey(invocation, request, &run, &err);
    json_decref(request);
    if (done && run.reader.session)
        print_journal(&run.reader);
    else if (done)
        puts(HOST_HALTED);
    run_close(&run);
    return done ? EXIT_DONE : subrun_refuse(&err);
}
