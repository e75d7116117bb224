/* Follows one host's connection: checks the lines that it sends, and decides what its silence or end means.
 */
#include "host_link.h"

#include "feed.h"
#include "mitibench/boots.h"
#include "mitibench/clock.h"
#include "mitibench/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A host that is there speaks every second. This is longer than clush's usual connect_timeout. */
static const double SILENCE_SECONDS = 30;
/* Several times what an honest host needs, in bytes. A line is charged for its upkeep too. */
enum {
    FOR_A_BOOT = 256 * KIB,
    FOR_AN_ENTRY = 32 * KIB,
    FOR_A_SAMPLE = 2 * KIB,
    FOR_A_SECOND = 128,
    UPKEEP = 32
};

struct subrun *host_link_subrun(const struct host_link *link)
{
    return &link->runner->session->subruns.items[link->subrun];
}

bool host_link_is_open(const struct host_link *link)
{
    return host_link_subrun(link)->state == SUBRUN_RUNNING;
}

void host_link_set_state(const struct host_link *link, enum subrun_state state, const char *cause)
{
    runner_emit(link->runner, event_subrun(link->subrun, state, cause, NULL, runner_seconds(link->runner)));
}

void host_link_reset(struct host_link *link)
{
    memset(&link->connection, 0, sizeof link->connection);
    link->connection.opened = clock_now();
}

/* It grows with the samples that the host has delivered, up to the most that a plan can have. */
static double allowance(const struct host_link *link)
{
    const struct session *whole = link->runner->session;
    const struct subrun *subrun = host_link_subrun(link);
    const double boots = subrun->session ? 1 + subrun->session->subruns.count : 1;
    double samples = 0;
    EACH (result, whole->results)
        EACH (index, subrun->configurations)
            samples += fmin(result->entries.items[*index].samples.count, boots * MAX_ROUNDS);
    return boots * (FOR_A_BOOT +
                    (double)FOR_AN_ENTRY * whole->workload_runs.count * subrun->configurations.count) +
           FOR_A_SAMPLE * samples + FOR_A_SECOND * (clock_now() - link->connection.opened);
}

static bool charge(struct host_link *link, const char *line, struct error *err)
{
    link->connection.bytes += (double)strlen(line) + UPKEEP;
    if (link->connection.bytes > link->connection.allowance)
        link->connection.allowance = allowance(link);
    return link->connection.bytes <= link->connection.allowance ||
           error_fail(err, "far more output than this plan can cause");
}

/* A host that has lost its history starts afresh, and those events must not be joined to the old ones. */
static bool check_same_run(const struct session *known, const char *line, struct error *err)
{
    json_t *begin = json_loads(line, 0, NULL);
    const bool same = text_equal(json_text(begin, "started"), known->started);
    json_decref(begin);
    return same || error_fail(err, "another run than before, as if its history had been deleted");
}

static enum heard take_event(struct host_link *link, long number, const char *line, struct error *err)
{
    const struct subrun *subrun = host_link_subrun(link);
    link->connection.events++;
    if (number != link->connection.events) {
        error_fail(err, "event %ld where %d was due", number, link->connection.events);
        return HEARD_NONSENSE;
    }
    if (subrun->session && number <= subrun->events) { /* it is in the journal already */
        if (number == 1 && !check_same_run(subrun->session, line, err))
            return HEARD_NONSENSE;
        return HEARD_EVENT;
    }
    const enum heard heard = feed_take(link->runner, link->subrun, line, err);
    if (heard >= HEARD_EVENT)
        return heard;
    error_fail(err, "line %ld is no event", number);
    return HEARD_NONSENSE;
}

static enum heard take(struct host_link *link, const char *line, struct error *err)
{
    char *rest;
    const long number = strtol(line, &rest, 10);
    if (!charge(link, line, err))
        return HEARD_NONSENSE;
    if (number > 0 && text_starts(rest, " {"))
        return take_event(link, number, rest + 1, err);
    if (text_equal(line, HOST_ALIVE))
        link->connection.has_greeted = true;
    if (text_equal(line, HOST_HALTED))
        link->connection.is_halted = true;
    if (text_equal(line, HOST_HALTED) || text_equal(line, HOST_ALIVE))
        return link->connection.events ? HEARD_PROGRESS : HEARD_TEXT;
    json_t *object = *line == '{' ? json_loads(line, 0, NULL) : NULL;
    const bool refuses = text_equal(json_text(object, "event"), "refusal");
    json_decref(object);
    return refuses ? feed_take(link->runner, link->subrun, line, err) : HEARD_TEXT;
}

/* A workload's failure is in its entries, but that of a host's boot would be seen nowhere. */
static void finish(const struct host_link *link, const struct session *own)
{
    EACH (boot, own->subruns)
        if (boot->state == SUBRUN_FAILED) {
            struct error err;
            error_fail(&err, "its boot with %.80s failed: %s", boot->label,
                       text_or(boot->cause, "no cause is known"));
            host_link_set_state(link, SUBRUN_FAILED, err.message);
            return;
        }
    host_link_set_state(link, SUBRUN_DONE, NULL);
}

void host_link_take(struct host_link *link, const char *line)
{
    struct error err;
    const enum heard heard = take(link, line, &err);
    const struct session *own = host_link_subrun(link)->session;
    if (heard == HEARD_TEXT) {
        if (*line && !text_equal(line, HOST_ALIVE))
            snprintf(link->connection.said, sizeof link->connection.said, "%s", line);
        return;
    }
    link->heard = clock_now();
    link->has_answered = true;
    if (heard == HEARD_NONSENSE) {
        error_prefix(&err, "what it sent makes no sense");
        link->connection.is_unwanted = true;
        host_link_set_state(link, SUBRUN_FAILED, err.message);
    } else if (heard == HEARD_REFUSAL) {
        host_link_set_state(link, SUBRUN_FAILED, err.message);
    } else if (own && (session_ran_to_end(own) || own->status == STATUS_FAILED)) {
        finish(link, own);
    }
}

bool host_link_is_silent(const struct host_link *link)
{
    const struct plan *plan = &link->runner->session->plan;
    /* Checking a plan, like logging in during a boot, can be slow. */
    const bool is_starting = !link->connection.events && (link->connection.has_greeted || plan_reboots(plan));
    return clock_now() - fmax(link->heard, link->connection.opened) >
           (is_starting ? boot_patience(plan) : SILENCE_SECONDS);
}

static const char *why_unanswered(struct arena *arena, const char *host, const char *said)
{
    if (strstr(said, "there is no command"))
        return "its mitibench is too old for --hosts; upgrade it";
    if (strstr(said, "not found") || strstr(said, "No such file"))
        return arena_printf(arena, "it lacks mitibench (%s); install it there, or give --host-command", said);
    return arena_printf(arena, "no mitibench answered (%s); try `ssh %s mitibench --version`", said, host);
}

void host_link_settle(struct host_link *link, const char *fallback)
{
    const struct plan *plan = &link->runner->session->plan;
    const struct subrun *subrun = host_link_subrun(link);
    struct arena scratch = {0};
    const char *said = text_or(link->connection.said, text_or(fallback, "without a word"));
    if (!subrun->session && !link->connection.has_greeted)
        host_link_set_state(link, SUBRUN_FAILED, why_unanswered(&scratch, subrun->host, said));
    else if (link->connection.is_halted)
        host_link_set_state(link, SUBRUN_LOST,
                            "its run was stopped there; `mitibench resume` goes on with it");
    else if (!plan_reboots(plan) || clock_now() - link->heard > boot_patience(plan))
        host_link_set_state(link, SUBRUN_LOST,
                            arena_printf(&scratch,
                                         "the link ended (%s). If the host is up it goes on alone, and "
                                         "`mitibench resume` collects the rest",
                                         said));
    arena_free(&scratch);
}
