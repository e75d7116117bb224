/* Runs a plan on other hosts, a wave of them at a time. clush starts mitibench on each, and puts the host's
 * name before every line that it prints. A host numbers its events and always sends them all, so that none
 * counts twice. */
#include "feed.h"

#include "mitibench/boots.h"
#include "mitibench/clock.h"
#include "mitibench/file.h"
#include "mitibench/part.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_PARALLEL = 128, DEFAULT_PARALLEL_REBOOTS = 1 };
/* A host that is there speaks every second. */
static const double SILENCE_SECONDS = 20, RECONNECT_SECONDS = 5, STOP_SECONDS = 6;

struct link {
    int part;
    double heard;
    bool is_over;   /* nothing more is expected on this connection */
    char said[300]; /* its first line that was no event: ssh's or a shell's complaint */
};

struct wave {
    struct arena arena;
    struct runner *runner;
    VECTOR(struct link) links;
    json_t *by_host;
    double connected; /* the clock's reading when clush last started */
};

static struct part *part_of(const struct wave *wave, const struct link *link)
{
    return &wave->runner->session->parts.items[link->part];
}

static bool is_open(const struct wave *wave, const struct link *link)
{
    return part_of(wave, link)->state == PART_RUNNING;
}

static void set_state(const struct wave *wave, const struct link *link, enum part_state state,
                      const char *cause)
{
    runner_emit(wave->runner, event_part(link->part, state, cause, NULL, runner_seconds(wave->runner)));
}

static void show_progress(const struct wave *wave)
{
    const struct session *session = wave->runner->session;
    struct progress *progress = &wave->runner->progress;
    double done = 0;
    EACH (part, session->parts)
        done += part_fraction(part);
    progress->warming_up = false;
    progress->fraction = done / session->parts.count;
    progress->seconds_left =
        progress->fraction > 0.05 ? runner_seconds(wave->runner) * (1 / progress->fraction - 1) : NAN;
}

static void take_line(const struct wave *wave, struct link *link, const char *line)
{
    const struct part *part = part_of(wave, link);
    char *rest;
    const long number = strtol(line, &rest, 10);
    const bool is_numbered = number > 0 && text_starts(rest, " {");
    struct error err;
    if (is_numbered && number != (part->session ? part->events : 0) + 1)
        return;
    const bool may_count = is_numbered || text_starts(line, "{\"event\":\"progress\"") ||
                           text_starts(line, "{\"event\":\"refusal\"");
    const enum heard heard =
        may_count ? feed_take(wave->runner, link->part, is_numbered ? rest + 1 : line, &err) : HEARD_TEXT;
    if (heard == HEARD_TEXT && !link->said[0])
        snprintf(link->said, sizeof link->said, "%s", line);
    else if (heard == HEARD_NONSENSE)
        error_prefix(&err, "what it sent makes no sense");
    if (heard >= HEARD_REFUSAL)
        set_state(wave, link, PART_FAILED, err.message);
    else if (part->session &&
             (part->session->status == STATUS_COMPLETE || part->session->status == STATUS_FAILED))
        set_state(wave, link, PART_DONE, NULL);
}

static bool on_line(void *context, char *line)
{
    const struct wave *wave = context;
    /* clush's own lines, such as "clush: web1: exited with exit code 255", say only that a connection has
     * ended. */
    const bool is_from_clush = text_starts(line, "clush: ");
    char *host = line + (is_from_clush ? strlen("clush: ") : 0), *separator = strstr(host, ": ");
    if (!separator)
        return true;
    *separator = '\0';
    const int index = json_index(wave->by_host, host, wave->links.count);
    struct link *link = index < 0 ? NULL : &wave->links.items[index];
    if (link && is_from_clush)
        link->is_over = true;
    else if (link && is_open(wave, link))
        take_line(wave, link, separator + 2);
    if (link && !is_from_clush && strchr(separator + 2, '{'))
        link->heard = clock_now();
    return true;
}

/* A dead link may never end by itself, and must not hold up the others. */
static bool is_worth_waiting(void *context)
{
    const struct wave *wave = context;
    bool any = false;
    EACH (link, wave->links)
        any = any || (is_open(wave, link) && !link->is_over &&
                      clock_now() - fmax(link->heard, wave->connected) < SILENCE_SECONDS);
    show_progress(wave);
    return any;
}

static const char *remote_command(struct wave *wave, const char *deed)
{
    const struct session *session = wave->runner->session;
    json_t *order = order_make(session, &session->parts.items[0]);
    const char *identity =
        arena_printf(&wave->arena, "%s %s %.0f", text_or(session->machine.facts[FACT_HOSTNAME], ""),
                     session->started, session->plan.seed);
    json_put_text(
        order, "key",
        phrase_of("%016" PRIx64, fingerprint_add(FINGERPRINT_START, identity, strlen(identity))).text);
    json_put_text(order, "deed", deed);
    char *text = json_dumps(order, JSON_COMPACT | JSON_ENSURE_ASCII);
    /* clush reads %h and %n in a command, and an escape in a JSON string means the same as its character. */
    const char *command =
        arena_printf(&wave->arena, "%s " HOST_COMMAND " %s", text_or(session->plan.host_command, "mitibench"),
                     text_shell_quote(&wave->arena, text_replace(&wave->arena, text, "%", "\\u0025")));
    free(text);
    json_decref(order);
    return command;
}

static enum feed_end connect_to(struct wave *wave, const char *deed, struct feed feed, struct error *err)
{
    struct arena *arena = &wave->arena;
    struct strings hosts = {0},
                   words = text_words(arena, "env PYTHONUNBUFFERED=1 clush --nostdin --color=never --fanout");
    EACH (link, wave->links) {
        link->is_over = false;
        link->said[0] = '\0';
        if (is_open(wave, link))
            strings_add(arena, &hosts, part_of(wave, link)->host);
    }
    if (!hosts.count)
        return FEED_ENDED;
    strings_add(arena, &words, arena_printf(arena, "%d", hosts.count));
    strings_add(arena, &words, "-w");
    strings_add(arena, &words, strings_join(arena, &hosts, ","));
    strings_add(arena, &words, remote_command(wave, deed));
    feed.launch = &(struct launch){
        .path = "/usr/bin/env", .argv = strings_argv(arena, &words), .environment = environ, .cpu = ANY_CPU};
    wave->connected = clock_now();
    return feed_read(wave->runner, &feed, err);
}

/* Settles the links that will not come back. Returns whether any is worth another try: a host that reboots.
 */
static bool settle_links(struct wave *wave)
{
    const struct plan *plan = &wave->runner->session->plan;
    bool any = false;
    EACH (link, wave->links) {
        if (!is_open(wave, link))
            continue;
        const char *said = text_valid(&wave->arena, link->said, strlen(link->said));
        if (!part_of(wave, link)->session)
            set_state(
                wave, link, PART_FAILED,
                arena_printf(&wave->arena,
                             strstr(said, "not found") || strstr(said, "no command")
                                 ? "it lacks this mitibench (%s); install it there, or give --host-command"
                                 : "it could not be reached (%s); try `ssh %s true`",
                             text_or(said, "no answer"), part_of(wave, link)->host));
        else if (text_equal(plan->via, "reboot") && clock_now() - link->heard < boot_patience(plan))
            any = true;
        else
            set_state(wave, link, PART_LOST,
                      "the link ended or fell silent. The host goes on alone, and `mitibench resume` "
                      "collects the rest");
    }
    return any;
}

static bool ignore_line(void *context, char *line)
{
    return context && line;
}

static void run_wave(struct wave *wave)
{
    struct runner *runner = wave->runner;
    struct error err;
    for (bool again = true; again;) {
        const enum feed_end end = connect_to(
            wave, "follow",
            (struct feed){
                .patience = INFINITY, .on_line = on_line, .on_turn = is_worth_waiting, .context = wave},
            &err);
        if (end == FEED_FAILED)
            runner_give_up(runner, err.message);
        again = !runner->stopping && settle_links(wave);
        if (again)
            supervisor_pause(&runner->supervisor, RECONNECT_SECONDS);
    }
    if (runner->stopping)
        connect_to(
            wave, "stop",
            (struct feed){
                .patience = STOP_SECONDS, .on_line = ignore_line, .context = wave, .outlasts_stop = true},
            &err);
    EACH (link, wave->links)
        if (is_open(wave, link))
            set_state(wave, link, PART_WAITING, NULL);
}

void hosts_run(struct runner *runner)
{
    const struct session *session = runner->session;
    const int most = !isnan(session->plan.parallel)            ? (int)session->plan.parallel
                     : text_equal(session->plan.via, "reboot") ? DEFAULT_PARALLEL_REBOOTS
                                                               : DEFAULT_PARALLEL;
    for (int next = 0; next < session->parts.count && runner_between_trials(runner, NAN);) {
        struct wave wave = {.runner = runner, .by_host = json_object()};
        for (; next < session->parts.count && wave.links.count < most; next++) {
            const struct part *part = &session->parts.items[next];
            if (part->state == PART_DONE || (part->state == PART_FAILED && part->session))
                continue;
            json_put_number(wave.by_host, part->host, wave.links.count);
            struct link *link = VECTOR_ADD(&wave.arena, wave.links);
            *link = (struct link){.part = next, .heard = clock_now()};
            set_state(&wave, link, PART_RUNNING, NULL);
        }
        run_wave(&wave);
        json_decref(wave.by_host);
        arena_free(&wave.arena);
    }
}
