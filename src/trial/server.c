/* A server that lasts one trial, in a process tree of its own. */
#include "mitibench/server.h"

#include "mitibench/clock.h"
#include "mitibench/command_line.h"
#include "mitibench/file.h"
#include "mitibench/listeners.h"
#include "mitibench/regex.h"

#include <fcntl.h>
#include <math.h>
#include <netinet/in.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

static const double ASK_EVERY_SECONDS = 0.005, STOP_SECONDS = 5, STRAGGLER_SECONDS = 0.5;
enum { MOST_SEARCHED_LOG_MIB = 16, NOTICE_END_MS = 100 };
#define STARTING "starting its server"

bool server_choose_port(int *port, struct error *err)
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

static const char *log_path(struct arena *arena, const struct step_context *context)
{
    /* A script may read it in its folder. A command's folder is the user's alone, so it goes beside that. */
    return arena_printf(arena, "%s%sserver.log", context->folder,
                        context->recipe->has_command_steps ? "-" : "/");
}

/* Its log becomes the failure's last output. Returns false. */
static bool show_log(const struct step_context *context)
{
    struct arena scratch = {0};
    capture_load(&context->supervisor->capture, log_path(&scratch, context));
    arena_free(&scratch);
    return false;
}

static int count_processes(const struct server *server)
{
    struct arena scratch = {0};
    const int count = process_tree_list(&scratch, &server->tree).count;
    arena_free(&scratch);
    return count;
}

static bool leader_lives(struct server *server)
{
    process_tree_wait(&server->tree, &server->ending);
    return server->tree.leader.pid && !server->tree.has_ended;
}

/* Its children may live on, and even answer, but they are no longer the server that was to be measured. */
static bool check_lives(const struct step_context *context, struct server *server, const char *when,
                        struct error *err)
{
    if (leader_lives(server))
        return true;
    if (server->ending.succeeded && count_processes(server))
        error_fail(err, "its server went into the background, where its end could not be noticed; keep it in "
                        "the foreground, as with nginx's `daemon off`");
    else
        error_fail(err,
                   "its server ended %s: it %s; its last output may say why, or else start it by hand to see",
                   when, server->ending.succeeded ? "exited with status 0" : server->ending.failure.message);
    return show_log(context);
}

/* The recipe's condition, filled in. A server with a step to ask it is taken to listen on the port that it
 * was given. */
static bool condition_of(struct arena *arena, const struct step_context *context,
                         struct server_condition *condition, struct error *err)
{
    const struct named_texts values = step_values(arena, context);
    const char *when = text_or(context->recipe->server.ready_when, "port:{" PORT_PLACEHOLDER "}");
    if (!server_condition_parse(placeholders_fill(arena, when, &values), condition, err))
        return false;
    if (condition->kind == CONDITION_SOCKET)
        condition->text = step_path(arena, context, condition->text);
    return true;
}

static int port_of(const struct server_condition *condition)
{
    return (int)strtol(condition->text, NULL, 10);
}

static bool refuse_taken(const char *what, const char *which, struct error *err)
{
    return error_fail(err,
                      "another program listens on its server's %s %s, and would be measured in its place; "
                      "stop that one (`ss -lp` names it), or use {port} or a socket in {scratch}",
                      what, which);
}

/* Before the server starts, any listener is another's. */
static bool check_is_free(const struct step_context *context, const struct server_condition *condition,
                          struct error *err)
{
    const struct pids none = {0};
    if (condition->kind == CONDITION_SOCKET)
        return listener_of_socket(condition->text, &none) == LISTENER_NONE ||
               refuse_taken("socket", condition->text, err);
    const bool is_fresh = port_of(condition) == context->port;
    if (condition->kind != CONDITION_PORT || is_fresh || context->base.network)
        return true;
    return listener_of_port(getpid(), port_of(condition), &none) == LISTENER_NONE ||
           refuse_taken("port", condition->text, err);
}

static enum listener find_listener(const struct server *server, const struct server_condition *condition)
{
    struct arena scratch = {0};
    enum listener found = LISTENER_OTHER;
    /* Twice, since a process may have started, and taken the socket over, between two looks. */
    for (int look = 0; look < 2 && found == LISTENER_OTHER; look++) {
        const struct pids ours = process_tree_list(&scratch, &server->tree);
        found = condition->kind == CONDITION_SOCKET
                    ? listener_of_socket(condition->text, &ours)
                    : listener_of_port(server->tree.leader.pid, port_of(condition), &ours);
    }
    arena_free(&scratch);
    return found;
}

static bool check_owns_port(const struct step_context *context, const struct server *server, int port,
                            struct error *err)
{
    const struct phrase number = phrase_of("%d", port);
    return find_listener(server, &(struct server_condition){CONDITION_PORT, number.text}) != LISTENER_OTHER ||
           refuse_taken("port", number.text, err) || show_log(context);
}

static bool log_matches(const struct step_context *context, const char *pattern)
{
    struct arena scratch = {0};
    struct error unread;
    size_t length;
    struct regex *regex = regex_compile(pattern, REGEX_EXACT_CASE, &unread);
    const char *log = file_read(&scratch, log_path(&scratch, context), (size_t)MOST_SEARCHED_LOG_MIB * MIB,
                                &length, &unread);
    const bool matches = regex && log && regex_search(regex, log, length, 0) == REGEX_HIT;
    regex_free(regex);
    arena_free(&scratch);
    return matches;
}

/* One start of a server. */
struct start {
    struct arena arena;
    struct step_context context; /* whose steps end when the server does */
    struct server *server;
    struct server_condition condition;
    double limit; /* seconds */
    bool is_ready;
};

static enum outcome look_whether_ready(struct start *start, double seconds_left, struct error *err)
{
    const struct step_context *context = &start->context;
    if (context->recipe->server.ready) {
        const enum outcome outcome =
            step_run(context, STARTING, context->recipe->server.ready, seconds_left, err);
        start->is_ready = outcome == OUTCOME_DONE;
        if (!start->is_ready)
            supervisor_end_leftovers(context->supervisor);
        return outcome == OUTCOME_ABANDONED ? outcome : OUTCOME_DONE;
    }
    if (start->condition.kind == CONDITION_OUTPUT) {
        start->is_ready = log_matches(context, start->condition.text);
        return OUTCOME_DONE;
    }
    const enum listener listener = find_listener(start->server, &start->condition);
    start->is_ready = listener == LISTENER_OURS;
    if (listener != LISTENER_OTHER)
        return OUTCOME_DONE;
    refuse_taken(start->condition.kind == CONDITION_PORT ? "port" : "socket", start->condition.text, err);
    show_log(context);
    return OUTCOME_FAILED;
}

static const char *why_not_ready(struct start *start)
{
    struct arena *arena = &start->arena;
    if (start->context.recipe->server.ready)
        return "its ready step never succeeded";
    if (start->condition.kind == CONDITION_OUTPUT)
        return "its output has no match for that pattern; a program that buffers its output needs `stdbuf "
               "-oL`, or port:N";
    const struct pids ours = process_tree_list(arena, &start->server->tree);
    const struct strings ports = listeners_ports(arena, start->server->tree.leader.pid, &ours);
    if (!ports.count)
        return arena_printf(arena, "it does not listen on %s; check its settings and --ready",
                            start->condition.text);
    return arena_printf(arena, "it listens on port %s, not on %s; correct --ready",
                        strings_join(arena, &ports, " and "), start->condition.text);
}

static enum outcome await_ready(struct start *start, struct error *err)
{
    const struct step_context *context = &start->context;
    const struct watcher *watcher = &context->supervisor->watcher;
    const double began = clock_now();
    for (double next_second = 1;;) {
        enum outcome outcome = look_whether_ready(start, began + start->limit - clock_now(), err);
        if (outcome != OUTCOME_DONE)
            return outcome;
        if (!check_lives(context, start->server, "before it was ready", err))
            return OUTCOME_FAILED;
        if (start->is_ready)
            return OUTCOME_DONE;
        const double waited = clock_now() - began;
        if (waited >= start->limit) {
            error_fail(err, "its server was not ready within %s: %s", number_duration(start->limit).text,
                       why_not_ready(start));
            show_log(context);
            return OUTCOME_FAILED;
        }
        if (waited >= next_second) {
            watcher->on_second(watcher->context, STARTING, NAN);
            next_second = waited + 1;
        }
        outcome = supervisor_pause(context->supervisor, fmin(ASK_EVERY_SECONDS + waited / 10, 1));
        if (outcome != OUTCOME_DONE)
            return outcome;
    }
}

static bool launch_server(struct start *start, const struct launch *base, struct error *err)
{
    struct step_context own = start->context;
    struct launch launch;
    own.base = *base;
    if (!step_launch(&start->arena, &own, own.recipe->server.start, &launch, err))
        return error_prefix(err, "its server");
    const char *path = log_path(&start->arena, &own);
    /* Should all of mitibench be killed, the server still takes its own workers with it. */
    launch.death_signal = own.recipe->server.stop_signal;
    unlink(path);
    const int log = open(path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0644);
    if (log < 0)
        return error_system(err, "cannot write %s", path);
    const bool started = process_tree_start(&start->server->tree, &launch, log, TREE_OWN_REAPER, err);
    close(log);
    return started || error_prefix(err, "its server");
}

static enum outcome start_and_warm(struct start *start, const struct launch *base, struct error *err)
{
    const struct step_context *context = &start->context;
    const struct recipe *recipe = context->recipe;
    if (!condition_of(&start->arena, context, &start->condition, err) ||
        !check_is_free(context, &start->condition, err) || !launch_server(start, base, err))
        return OUTCOME_FAILED;
    enum outcome outcome = await_ready(start, err);
    if (outcome != OUTCOME_DONE)
        return outcome;
    if (!check_owns_port(context, start->server, context->port, err))
        return OUTCOME_FAILED;
    outcome =
        step_run(context, "warming its server up", recipe->server.warm, step_timeout(recipe->seconds), err);
    if (outcome == OUTCOME_FAILED)
        server_explain(context, start->server, err);
    if (outcome == OUTCOME_DONE && !process_tree_verify(&start->server->tree, err)) {
        error_prefix(err, "its server");
        return OUTCOME_FAILED;
    }
    return outcome;
}

enum outcome server_start(const struct step_context *context, const struct launch *base, double ready_seconds,
                          struct server *server, struct error *err)
{
    struct start start = {.context = *context, .server = server, .limit = ready_seconds};
    start.context.server = &server->tree;
    const enum outcome outcome = start_and_warm(&start, base, err);
    arena_free(&start.arena);
    return outcome;
}

bool server_verify(const struct step_context *context, struct server *server, struct error *err)
{
    return check_lives(context, server, "too early", err) &&
           check_owns_port(context, server, context->port, err) &&
           (process_tree_verify(&server->tree, err) || error_prefix(err, "its server"));
}

bool server_explain(const struct step_context *context, struct server *server, struct error *err)
{
    struct error ending;
    /* Its client sees the connection close a moment before its end is reported. */
    if (leader_lives(server))
        poll(&(struct pollfd){server->tree.event_fd, POLLIN, 0}, 1, NOTICE_END_MS);
    if (check_lives(context, server, "too early", &ending))
        return false;
    error_prefix(err, "%s. Its client", ending.message);
    return true;
}

/* Asked first, so that it can give back what outlives a process, such as shared memory. */
void server_stop(const struct step_context *context, struct server *server)
{
    if (!server->tree.leader.pid)
        return;
    if (leader_lives(server))
        kill(-server->tree.leader.pid, context->recipe->server.stop_signal);
    else
        process_tree_signal(&server->tree, context->recipe->server.stop_signal);
    const double start = clock_now();
    while (count_processes(server) &&
           clock_now() - start < (leader_lives(server) ? STOP_SECONDS : STRAGGLER_SECONDS))
        poll(NULL, 0, 2);
    process_tree_end(&server->tree);
}
