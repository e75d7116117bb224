/* A server that lasts one trial, in a process tree of its own. */
#include "mitibench/steps.h"

#include "mitibench/clock.h"
#include "mitibench/file.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

static const double READY_SECONDS = 120, ASK_EVERY_SECONDS = 0.005, STOP_SECONDS = 5, STRAGGLER_SECONDS = 0.5;
#define SERVER_LOG "server.log"

static bool choose_port(int *port, struct error *err)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t length = sizeof address;
    const int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const bool chosen = (fd >= 0 && bind(fd, (struct sockaddr *)&address, length) == 0 &&
                         getsockname(fd, (struct sockaddr *)&address, &length) == 0) ||
                        error_system(err, "cannot find a free port on the loopback interface");
    *port = ntohs(address.sin_port);
    if (fd >= 0)
        close(fd);
    return chosen;
}

/* Its log becomes the failure's last output. */
static bool fail_with_log(const struct step_context *context, const char *cause, struct error *err)
{
    struct arena scratch = {0};
    capture_load(&context->supervisor->capture, arena_printf(&scratch, "%s/" SERVER_LOG, context->folder));
    arena_free(&scratch);
    return error_fail(err, "%s", cause);
}

static bool launch_server(const struct step_context *context, struct process_tree *server, struct error *err)
{
    struct arena scratch = {0};
    struct launch launch = step_launch(&scratch, context, context->recipe->server.start);
    const char *path = arena_printf(&scratch, "%s/" SERVER_LOG, context->folder);
    /* Should all of mitibench be killed, the server still takes its own workers with it. */
    launch.death_signal = context->recipe->server.stop_signal;
    unlink(path);
    const int log = open(path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0644);
    const bool started = log >= 0 ? process_tree_start(server, &launch, log, TREE_OWN_REAPER, err)
                                  : error_system(err, "cannot write %s", path);
    if (log >= 0)
        close(log);
    arena_free(&scratch);
    return started;
}

static int count_processes(const struct process_tree *server)
{
    struct arena scratch = {0};
    const int count = process_tree_list(&scratch, server).count;
    arena_free(&scratch);
    return count;
}

static enum outcome await_ready(const struct step_context *context, const struct process_tree *server,
                                struct error *err)
{
    const double start = clock_now();
    for (;;) {
        enum outcome outcome =
            step_run(context, "starting its server", context->recipe->server.ready, READY_SECONDS, err);
        if (outcome != OUTCOME_FAILED)
            return outcome;
        const bool is_late = clock_now() - start > READY_SECONDS;
        if (is_late || !count_processes(server)) {
            fail_with_log(context,
                          is_late ? "its server never became ready" : "its server ended before it was ready",
                          err);
            return OUTCOME_FAILED;
        }
        outcome = supervisor_pause(context->supervisor, ASK_EVERY_SECONDS + (clock_now() - start) / 10);
        if (outcome != OUTCOME_DONE)
            return outcome;
    }
}

enum outcome server_start(struct step_context *context, struct process_tree *server, struct error *err)
{
    if (!choose_port(&context->port, err) || !launch_server(context, server, err))
        return OUTCOME_FAILED;
    enum outcome outcome = await_ready(context, server, err);
    if (outcome == OUTCOME_DONE)
        outcome = step_run(context, "warming its server up", context->recipe->server.warm,
                           step_timeout(context->recipe->seconds), err);
    return outcome == OUTCOME_DONE && !server_verify(context, server, err) ? OUTCOME_FAILED : outcome;
}

bool server_verify(const struct step_context *context, const struct process_tree *server, struct error *err)
{
    if (!count_processes(server))
        return fail_with_log(context, "its server ended too early", err);
    return process_tree_verify(server, err) || error_prefix(err, "its server");
}

static bool leader_lives(struct process_tree *server)
{
    struct tree_ending unused;
    process_tree_wait(server, &unused);
    return server->leader.pid && !server->has_ended;
}

/* Asked first, so that it can give back what outlives a process, such as shared memory. */
void server_stop(const struct step_context *context, struct process_tree *server)
{
    if (leader_lives(server))
        kill(-server->leader.pid, context->recipe->server.stop_signal);
    const double start = clock_now();
    while (count_processes(server) &&
           clock_now() - start < (leader_lives(server) ? STOP_SECONDS : STRAGGLER_SECONDS))
        poll(NULL, 0, 2);
    process_tree_end(server);
}
