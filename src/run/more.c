/* What `resume --more` accepts, and which workloads or boots it reopens. */
#include "mitibench/run.h"

#include "mitibench/boot_interval.h"
#include "mitibench/boots.h"
#include "mitibench/scheduler.h"
#include "mitibench/subrun_state.h"

#include <math.h>

static bool parse_time(const char *text, double *seconds, struct error *err)
{
    double number;
    if (number_parse(text, &number))
        return error_refuse(
            err, "--more takes a time with its unit, such as 30s or 2m, not the bare number '%s'", text);
    if (!number_parse_duration(text, seconds) || *seconds < 0.001 || *seconds > MAX_MORE_SECONDS)
        return error_refuse(err, "--more takes a time from 1ms to %dh, such as 30s or 2m, not '%s'",
                            MAX_MORE_SECONDS / 3600, text);
    return true;
}

static bool parse_boots(const struct session *session, const char *text, int *boots, struct error *err)
{
    double number;
    if (!number_parse(text, &number) || number < 0 || number > MAX_MORE_BOOTS || number != floor(number))
        return error_refuse(err,
                            "session %d compares boots, so --more takes the boots to add to each side, from "
                            "0 to %d, not '%s'",
                            session->id, MAX_MORE_BOOTS, text);
    *boots = (int)number;
    return *boots <= boots_room(session) ||
           error_refuse(err, "a session holds %d boots at most, so session %d has room for %d more a side",
                        MAX_SUBRUNS, session->id, boots_room(session));
}

bool more_parse(const struct session *session, const char *text, struct more *more, struct error *err)
{
    if (session_kind_of(session)->boots_kernels)
        return parse_boots(session, text, &more->boots, err);
    return parse_time(text, &more->seconds, err);
}

bool more_check_session(const struct session *session, struct error *err)
{
    const struct session_kind_info *kind = session_kind_of(session);
    if (session->damage)
        return error_fail(err, "session %d %s: %s", session->id, session_status_complaint(session->status),
                          session->damage);
    if (!kind->is_measured || !session->workload_runs.count)
        return error_refuse(
            err, "session %d holds no workloads that were run here, so it cannot be continued", session->id);
    if (kind->is_remote)
        return error_refuse(
            err,
            "session %d ran on other hosts, whose finished runs cannot be reopened from here; "
            "run it again with %s",
            session->id, session->plan.via ? "more --boots" : "a larger --budget");
    if (session->source)
        return error_refuse(err,
                            "session %d is a part of another machine's session, which would not get the "
                            "new rounds; run that one again with a larger --budget",
                            session->id);
    if (session->status == STATUS_RUNNING)
        return error_refuse(err,
                            "session %d is still running; wait for it, or end it with `mitibench stop %d`",
                            session->id, session->id);
    return session->status != STATUS_FAILED || subruns_count(session, SUBRUN_FAILED) ||
           error_refuse(err, "every workload of session %d failed; mend the cause, and run it again",
                        session->id);
}

static json_t *open_workloads(const struct session *session, struct gate gate)
{
    struct session under_gate = *session;
    under_gate.gate = gate;
    json_t *indexes = json_array();
    EACH (run, session->workload_runs) {
        const int index = INDEX_OF(run, session->workload_runs);
        if (run->state != WORKLOAD_RUN_FAILED &&
            (run->state != WORKLOAD_RUN_DONE || scheduler_is_unsettled(&under_gate, index)))
            json_array_append_new(indexes, json_integer(index));
    }
    return indexes;
}

static json_t *more_time_event(const struct session *session, struct more more)
{
    const bool has_new_gate = !isnan(more.gate.limit_pct);
    struct gate gate = has_new_gate ? more.gate : session->gate;
    json_t *workloads = open_workloads(session, gate);
    if (!json_array_size(workloads) &&
        !has_new_gate) { /* its gate has the answer, so the verdicts are meant */
        json_decref(workloads);
        gate = more.gate;
        workloads = open_workloads(session, gate);
    }
    if (json_array_size(workloads) || session->status == STATUS_INTERRUPTED)
        return event_more(more.seconds, workloads, &gate);
    json_decref(workloads);
    return NULL;
}

static json_t *more_boots_event(const struct session *session, struct more more)
{
    const bool all_ran = subruns_count(session, SUBRUN_DONE) == session->subruns.count;
    if (!more.boots && all_ran && session->status != STATUS_INTERRUPTED)
        return NULL;
    return event_more_boots(boots_more(session, more.boots),
                            isnan(more.gate.limit_pct) ? &session->gate : &more.gate);
}

/* NULL without any work. */
static json_t *more_event(const struct session *session, struct more more, struct error *err)
{
    const bool has_boots = session_kind_of(session)->boots_kernels;
    json_t *event = has_boots ? more_boots_event(session, more) : more_time_event(session, more);
    if (!event)
        error_refuse(err, "session %d has %s", session->id,
                     has_boots ? "no failed boot to try again" : "nothing left that more time would settle");
    return event;
}

bool more_has_work(const struct session *session, struct more more, struct error *err)
{
    json_t *event = more_event(session, more, err);
    const bool has_work = event != NULL;
    json_decref(event);
    return has_work;
}

json_t *more_reopen(struct session *session, struct more more, struct error *err)
{
    json_t *event = more_check_session(session, err) ? more_event(session, more, err) : NULL;
    if (event && event_apply(session, event, err))
        return event;
    json_decref(event);
    return NULL;
}
