/* Runs a plan on other hosts, a wave of them at a time. clush starts mitibench on each, and puts the host's
 * name before every line that it prints. A host numbers its events and always sends them all, so a connection
 * can be dropped and made again at any time. That is the only way to be rid of one of clush's hosts. */
#include "feed.h"
#include "host_link.h"

#include "mitibench/boots.h"
#include "mitibench/clock.h"
#include "mitibench/file.h"
#include "mitibench/subrun_state.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_PARALLEL = 128, DEFAULT_PARALLEL_REBOOTS = 1 };
static const double RECONNECT_SECONDS = 5, STOP_SECONDS = 12, REVIEW_SECONDS = 0.25;
/* An unwanted host often ends by itself, which spares the others a new connection. */
static const double GRACE_SECONDS = 3;

/* clush keeps a line in memory until it ends, hence the limit, in KiB. Of clush.conf, only the fan-out and
 * the form of the output are overridden. */
static const char CLUSH[] = "ulimit -d 1048576 2>/dev/null; PYTHONUNBUFFERED=1 exec clush --nostdin --quiet "
                            "--color=never -O maxrc=no \"$@\"";

struct wave {
    struct arena arena;
    struct runner *runner;
    VECTOR(struct host_link) links;
    json_t *by_host;            /* from a host's name to its index in `links` */
    double connected, reviewed; /* clock readings */
    double wanted;              /* the last review at which no host was unwanted */
    char said[300];             /* clush's last line that was about no host */
};

static void show_progress(struct runner *runner)
{
    const struct session *session = runner->session;
    struct progress *progress = &runner->progress;
    double done = 0;
    EACH (subrun, session->subruns)
        done +=
            fmax(subrun_fraction(subrun), subrun->fraction); /* its own report also moves within a round */
    progress->warming_up = false;
    progress->fraction = done / session->subruns.count;
    progress->seconds_left =
        progress->fraction > 0.05 ? runner_seconds(runner) * (1 / progress->fraction - 1) : NAN;
}

/* The link whose "HOST: " starts the line, which is then advanced past that. */
static struct host_link *link_named(const struct wave *wave, char **line)
{
    char *separator = strstr(*line, ": ");
    if (!separator)
        return NULL;
    *separator = '\0';
    const int index = json_index(wave->by_host, *line, wave->links.count);
    *separator = ':';
    if (index < 0)
        return NULL;
    *line = separator + 2;
    return &wave->links.items[index];
}

static bool on_line(void *context, char *line)
{
    struct wave *wave = context;
    /* As in "clush: web1: exited with exit code 255". */
    const bool is_from_clush = text_starts(line, "clush: ");
    char *rest = line + (is_from_clush ? strlen("clush: ") : 0);
    struct host_link *link = link_named(wave, &rest);
    if (!link)
        snprintf(wave->said, sizeof wave->said, "%s", line);
    else if (is_from_clush)
        link->connection.is_over = true;
    else if (host_link_is_open(link))
        host_link_take(link, rest);
    else /* it has had its say */
        link->connection.is_unwanted = true;
    return true;
}

/* Returns whether the connection is worth keeping. */
static bool review(void *context)
{
    struct wave *wave = context;
    if (clock_now() - wave->reviewed < REVIEW_SECONDS)
        return true;
    wave->reviewed = clock_now();
    bool any_alive = false, any_unwanted = false;
    EACH (link, wave->links) {
        const bool is_gone = link->connection.is_over || host_link_is_silent(link);
        if (host_link_is_open(link) && is_gone) {
            host_link_settle(link, NULL);
            link->connection.is_unwanted = true;
        }
        any_alive = any_alive || (host_link_is_open(link) && !is_gone);
        any_unwanted = any_unwanted || (link->connection.is_unwanted && !link->connection.is_over);
        /* A rebooting host is not kept waiting by one that goes on measuring. */
        any_unwanted = any_unwanted || (host_link_is_open(link) && host_link_is_silent(link));
    }
    show_progress(wave->runner);
    if (!any_unwanted)
        wave->wanted = wave->reviewed;
    return any_alive && wave->reviewed - wave->wanted < GRACE_SECONDS;
}

static const char *remote_command(struct arena *arena, const struct session *session, const char *action)
{
    /* What some login shell or clush worker would read even between single quotes. */
    static const struct named_text escapes[] = {
        {"\\\\", "\\u005c"}, {"'", "\\u0027"}, {"!", "\\u0021"}, {"%", "\\u0025"}};
    json_t *request = subrun_request_make(session, &session->subruns.items[0]);
    const char *identity =
        arena_printf(arena, "%s %s %.0f", text_or(session->machine.facts[FACT_HOSTNAME], ""),
                     session->started, session->plan.seed);
    json_put_text(
        request, "key",
        phrase_of("%016" PRIx64, fingerprint_add(FINGERPRINT_START, identity, strlen(identity))).text);
    json_put_text(request, "deed", action);
    char *dumped = json_dumps(request, JSON_COMPACT | JSON_ENSURE_ASCII);
    const char *text = dumped;
    for (int i = 0; i < COUNT_OF(escapes); i++)
        text = text_replace(arena, text, escapes[i].name, escapes[i].text);
    const char *command = arena_printf(arena, "%s " HOST_COMMAND " '%s'",
                                       text_or(session->plan.host_command, "mitibench"), text);
    free(dumped);
    json_decref(request);
    return command;
}

static int count_open(const struct wave *wave)
{
    int count = 0;
    EACH (link, wave->links)
        if (host_link_is_open(link))
            count++;
    return count;
}

static enum feed_end connect_to(struct wave *wave, const char *action, struct feed feed)
{
    struct arena arena = {0};
    struct error err;
    struct strings words = text_words(&arena, "sh -c");
    strings_add(&arena, &words, CLUSH);
    strings_add(&arena, &words, "sh");
    strings_add(&arena, &words, arena_printf(&arena, "--fanout=%d", count_open(wave)));
    EACH (link, wave->links) {
        host_link_reset(link);
        if (host_link_is_open(link)) /* one word each, because a word's length is limited */
            strings_add(&arena, &words, arena_printf(&arena, "-w%s", host_link_subrun(link)->host));
    }
    strings_add(&arena, &words, "--");
    strings_add(&arena, &words, remote_command(&arena, wave->runner->session, action));
    feed.launch = &(struct launch){
        .path = "/bin/sh", .argv = strings_argv(&arena, &words), .environment = environ, .cpu = ANY_CPU};
    feed.patience = INFINITY;
    feed.on_line = on_line;
    feed.context = wave;
    wave->connected = wave->reviewed = wave->wanted = clock_now();
    wave->said[0] = '\0';
    const enum feed_end end = feed_read(wave->runner, &feed, &err);
    if (end == FEED_FAILED)
        runner_give_up(wave->runner, err.message);
    arena_free(&arena);
    return end;
}

static bool has_time_to_stop(void *context)
{
    const struct wave *wave = context;
    return clock_now() - wave->connected < STOP_SECONDS;
}

static void stop_wave(struct wave *wave)
{
    connect_to(wave, HOST_STOP, (struct feed){.on_turn = has_time_to_stop, .outlasts_stop = true});
    EACH (link, wave->links)
        if (host_link_is_open(link) && link->connection.is_halted)
            host_link_set_state(link, SUBRUN_WAITING, NULL);
        else if (host_link_is_open(link))
            host_link_set_state(
                link, SUBRUN_LOST,
                "it did not confirm the stop, and may go on alone; `mitibench resume` collects it");
}

/* A run that is stopped on its host stays so until the user resumes the whole. */
static const char *next_action(const struct wave *wave)
{
    EACH (link, wave->links)
        if (host_link_is_open(link) && !link->has_answered)
            return HOST_RUN;
    return HOST_WATCH;
}

static void run_wave(struct wave *wave)
{
    struct runner *runner = wave->runner;
    while (count_open(wave) && !runner->stopping) {
        const enum feed_end end = connect_to(wave, next_action(wave), (struct feed){.on_turn = review});
        bool any_rebooting = false;
        EACH (link, wave->links)
            if (!runner->stopping && host_link_is_open(link) &&
                (end == FEED_ENDED || link->connection.is_over)) {
                host_link_settle(link, wave->said);
                any_rebooting = any_rebooting || host_link_is_open(link);
            }
        if (any_rebooting)
            supervisor_pause(&runner->supervisor, RECONNECT_SECONDS);
    }
    if (count_open(wave))
        stop_wave(wave);
    show_progress(runner);
}

static int wave_size(const struct plan *plan)
{
    if (!isnan(plan->parallel))
        return (int)plan->parallel;
    return plan_reboots(plan) ? DEFAULT_PARALLEL_REBOOTS : DEFAULT_PARALLEL;
}

void hosts_run(struct runner *runner)
{
    const struct session *session = runner->session;
    const int most = wave_size(&session->plan);
    for (int next = 0; next < session->subruns.count && runner_between_trials(runner, NAN);) {
        struct wave wave = {.runner = runner, .by_host = json_object()};
        for (; next < session->subruns.count && wave.links.count < most; next++) {
            const struct subrun *subrun = &session->subruns.items[next];
            if (subrun->state == SUBRUN_DONE || (subrun->state == SUBRUN_FAILED && subrun->session))
                continue;
            json_put_number(wave.by_host, subrun->host, wave.links.count);
            struct host_link *link = VECTOR_ADD(&wave.arena, wave.links);
            *link = (struct host_link){.runner = runner, .subrun = next, .heard = clock_now()};
            host_link_set_state(link, SUBRUN_RUNNING, NULL);
        }
        run_wave(&wave);
        json_decref(wave.by_host);
        arena_free(&wave.arena);
    }
}
