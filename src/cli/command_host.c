/* The hidden command that --hosts runs on each host. The run is detached and has its own journal, so it
 * outlives the link; this only starts it if need be, and prints that journal, a numbered event a line. */
#include "invocation.h"

#include "mitibench/boots.h"
#include "mitibench/host.h"
#include "mitibench/run.h"

#include <stdlib.h>
#include <unistd.h>

/* Once a second, because a trial may be in flight. */
static void print_journal(struct journal_reader *reader)
{
    FILE *stream = fdopen(dup(reader->fd), "r");
    char *line = NULL;
    size_t capacity = 0;
    off_t printed = 0;
    for (int number = 0; stream; sleep(1)) {
        journal_reader_catch_up(reader);
        fseeko(stream, printed, SEEK_SET);
        for (ssize_t length; printed < reader->offset && (length = getline(&line, &capacity, stream)) > 0;
             printed += length)
            if (*line == '{')
                printf("%d %s", ++number, line);
        part_print(json_pack("{ss}", "event", "progress"));
        if (fflush(stdout) != 0 || reader->session->status != STATUS_RUNNING)
            break;
    }
    free(line);
    if (stream)
        fclose(stream);
}

static bool start(struct invocation *invocation, const json_t *order, const char *source, struct run *run,
                  struct error *err)
{
    struct site site;
    struct strings agreed = {0}; /* by whoever gave the order */
    struct session *draft = *VECTOR_ADD(&invocation->arena, invocation->sessions) =
        order_draft(&invocation->arena, order, &site, err);
    if (draft)
        draft->source = source;
    return draft && run_changes(&invocation->arena, &invocation->history, draft, &agreed, err) &&
           run_start(&invocation->history, &site, draft, true, run, err);
}

static bool rejoin(const struct history *history, int id, struct run *run, struct error *err)
{
    if (!history_follow(history, id, &run->reader, err))
        return false;
    if (run->reader.session->status != STATUS_INTERRUPTED)
        return true;
    journal_reader_close(&run->reader);
    return run_resume(history, id, true, run, err);
}

enum exit_status command_host(struct invocation *invocation)
{
    struct error err;
    struct run run = {.link = -1};
    json_t *order = json_parse(invocation->operands.items[0], &err);
    if (!order)
        return part_refuse(&err);
    /* With the host's name, because hosts may share a home folder. */
    const char *source =
        arena_printf(&invocation->arena, "%s %s", text_or(json_text(order, "key"), ""),
                     text_or(host_snapshot(&invocation->arena, "", NULL).facts[FACT_HOSTNAME], ""));
    const int id = history_find_source(&invocation->history, source);
    const bool stops = text_equal(json_text(order, "deed"), "stop");
    const bool done = stops ? !id || run_stop_detached(&invocation->history, id, &err)
                      : id  ? rejoin(&invocation->history, id, &run, &err)
                            : start(invocation, order, source, &run, &err);
    json_decref(order);
    if (done && !stops)
        print_journal(&run.reader);
    run_close(&run);
    return done ? EXIT_DONE : part_refuse(&err);
}
