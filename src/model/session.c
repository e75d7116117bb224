/* Makes and frees sessions, and adds to them. */
#include "mitibench/session.h"

#include <math.h>
#include <stdlib.h>

struct session *session_new(void)
{
    struct session *session = memory_resize(NULL, sizeof *session);
    *session = (struct session){.name = "",
                                .plan = plan_default(),
                                .method = {.comparisons = 1, .margin_pct = 1},
                                .gate.limit_pct = NAN};
    return session;
}

void session_free(struct session *session)
{
    if (!session)
        return;
    EACH (attempt, session->attempts)
        session_free(*attempt);
    arena_free(&session->arena);
    free(session);
}

struct configuration *session_add_configuration(struct session *session, const char *label)
{
    struct configuration *configuration = VECTOR_ADD(&session->arena, session->configurations);
    *configuration =
        (struct configuration){.label = label, .machine = &session->machine, .seconds = NAN, .price = NAN};
    return configuration;
}

struct result *session_add_result(struct session *session, struct heading heading)
{
    heading.title = text_or(heading.title, "");
    heading.description = text_or(heading.description, "");
    heading.unit = text_or(heading.unit, "");
    /* A file without a field for it has only the mark. */
    heading.is_emulated = heading.is_emulated || text_starts(heading.title, EMULATED_MARK);
    struct result *result = VECTOR_ADD(&session->arena, session->results);
    *result = (struct result){.heading = heading};
    return result;
}

struct entry *session_add_entry(struct session *session, struct result *result, int configuration)
{
    struct entry *entry = VECTOR_ADD(&session->arena, result->entries);
    *entry = (struct entry){.configuration = configuration, .stated = NAN};
    return entry;
}

struct workload_run *session_add_workload_run(struct session *session, const char *workload,
                                              const struct heading *headings, int count)
{
    struct workload_run *workload_run = VECTOR_ADD(&session->arena, session->workload_runs);
    *workload_run = (struct workload_run){.workload = workload,
                                          .first_result = session->results.count,
                                          .result_count = count,
                                          .iterations = NAN};
    for (int i = 0; i < count; i++) {
        struct result *result = session_add_result(session, headings[i]);
        result->heading.run = workload;
        for (int configuration = 0; configuration < session->configurations.count; configuration++)
            session_add_entry(session, result, configuration);
    }
    return workload_run;
}

void session_note(struct session *session, const char *format, ...)
{
    if (session->notes.count == MAX_NOTES)
        strings_add(&session->arena, &session->notes, "Further notes are left out.");
    if (session->notes.count > MAX_NOTES)
        return;
    va_list arguments;
    va_start(arguments, format);
    strings_add_once(&session->arena, &session->notes, arena_vprintf(&session->arena, format, arguments));
    va_end(arguments);
}

bool session_has_fixed_rounds(const struct session *session)
{
    return !isnan(session->plan.rounds) && !(session->continued_until > 0);
}

int session_least_rounds(const struct session *session)
{
    enum { LEAST_SOLO_ROUNDS = 3 };
    if (session_has_fixed_rounds(session))
        return (int)session->plan.rounds;
    if (!isnan(session->plan.budget))
        return 1;
    return session->pairs.count ? statistics_fewest_rounds(session->method.comparisons) : LEAST_SOLO_ROUNDS;
}

struct strings session_unmeasured(struct arena *arena, const struct session *session)
{
    struct strings names = {0};
    EACH (name, session->left_out)
        strings_add(arena, &names, *name);
    EACH (run, session->workload_runs)
        if (run->state != WORKLOAD_RUN_DONE)
            strings_add(arena, &names, run->workload);
    return names;
}

bool session_ran_to_end(const struct session *session)
{
    return session->status == STATUS_COMPLETE || session->status == STATUS_INCOMPLETE;
}

bool session_has_failure(const struct session *session)
{
    for (int i = 0; session_kind_of(session)->is_measured && i < session->results.count; i++)
        EACH (entry, session->results.items[i].entries)
            if (entry->error)
                return true;
    EACH (subrun, session->subruns)
        if (subrun->state == SUBRUN_FAILED)
            return true;
    return session->status == STATUS_FAILED || session->status == STATUS_DAMAGED ||
           session->status == STATUS_NEWER;
}

const char *session_status_name(enum session_status status)
{
    static const char *const names[] = {
        [STATUS_RUNNING] = "running",
        [STATUS_COMPLETE] = "complete",
        [STATUS_INTERRUPTED] = "interrupted",
        [STATUS_FAILED] = "failed",
        [STATUS_IMPORTED] = "imported",
        [STATUS_DAMAGED] = "damaged",
        [STATUS_NEWER] = "newer",
        [STATUS_INCOMPLETE] = "incomplete",
    };
    return names[status];
}

const char *session_status_complaint(enum session_status status)
{
    return status == STATUS_NEWER ? "needs an upgrade" : "is damaged";
}

const char *workload_run_state_name(enum workload_run_state state)
{
    static const char *const names[] = {
        [WORKLOAD_RUN_WAITING] = "waiting", [WORKLOAD_RUN_RUNNING] = "running", [WORKLOAD_RUN_DONE] = "done",
        [WORKLOAD_RUN_SKIPPED] = "skipped", [WORKLOAD_RUN_FAILED] = "failed",
    };
    return names[state];
}

double workload_run_round_seconds(const struct workload_run *workload_run)
{
    return workload_run->seconds / (workload_run->rounds + 1); /* one more for the warm-up */
}

struct estimate workload_run_estimate(const struct session *session, const struct workload_run *workload_run,
                                      struct arm_pair pair)
{
    const struct result *result = &session->results.items[workload_run->first_result];
    return samples_estimate_rounds(&result->entries.items[pair.baseline].samples,
                                   &result->entries.items[pair.other].samples, result->heading.direction,
                                   result->round_limit, session->method);
}

const char *workload_run_schedule(const struct session *session, const struct workload_run *run)
{
    const bool is_demanded = text_equal(session->plan.schedule, SLICED_SCHEDULE);
    return text_or(run->schedule, is_demanded ? SLICED_SCHEDULE : SERIAL_SCHEDULE);
}

void workload_run_use_cpu_clock(struct session *session, struct workload_run *run)
{
    struct heading *heading = &session->results.items[run->first_result].heading;
    if (!text_equal(heading->clock, "elapsed"))
        return;
    const bool says_more = *heading->description && !text_equal(heading->description, "Elapsed time");
    run->elapsed_description = heading->description;
    heading->clock = "cpu";
    heading->description =
        says_more ? arena_printf(&session->arena, "%s (CPU time)", heading->description) : "CPU time";
}

void workload_run_discard_rounds(struct session *session, struct workload_run *run)
{
    struct result *results = &session->results.items[run->first_result];
    for (int i = 0; i < run->result_count; i++)
        EACH (entry, results[i].entries) {
            entry->samples.count = 0;
            entry->missing = 0;
        }
    run->rounds = run->pending.count = 0;
    run->seconds = 0;
    if (!run->elapsed_description)
        return;
    results[0].heading.clock = "elapsed";
    results[0].heading.description = run->elapsed_description;
    run->elapsed_description = NULL;
}
