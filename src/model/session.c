#include "mitibench/session.h"

#include <limits.h>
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

bool session_has_failure(const struct session *session)
{
    for (int i = 0; session->workload_runs.count && i < session->results.count; i++)
        EACH (entry, session->results.items[i].entries)
            if (entry->error)
                return true;
    EACH (subrun, session->subruns)
        if (subrun->state == SUBRUN_FAILED)
            return true;
    return session->status == STATUS_FAILED || session->status == STATUS_DAMAGED;
}

const char *session_status_name(enum session_status status)
{
    static const char *const names[] = {
        [STATUS_RUNNING] = "running", [STATUS_COMPLETE] = "complete", [STATUS_INTERRUPTED] = "interrupted",
        [STATUS_FAILED] = "failed",   [STATUS_IMPORTED] = "imported", [STATUS_DAMAGED] = "damaged",
    };
    return names[status];
}

const char *workload_run_state_name(enum workload_run_state state)
{
    static const char *const names[] = {
        [WORKLOAD_RUN_WAITING] = "waiting", [WORKLOAD_RUN_RUNNING] = "running", [WORKLOAD_RUN_DONE] = "done",
        [WORKLOAD_RUN_SKIPPED] = "skipped", [WORKLOAD_RUN_FAILED] = "failed",
    };
    return names[state];
}

const char *direction_name(enum direction direction)
{
    static const char *const names[] = {[DIRECTION_LOWER] = "lower", [DIRECTION_HIGHER] = "higher"};
    return names[direction];
}

enum direction direction_from_name(const char *name)
{
    if (text_equal(name, "lower"))
        return DIRECTION_LOWER;
    return text_equal(name, "higher") ? DIRECTION_HIGHER : DIRECTION_UNKNOWN;
}

struct setting *configuration_setting(const struct configuration *configuration, const char *name)
{
    EACH (setting, configuration->toggles)
        if (text_equal(setting->name, name))
            return setting;
    return NULL;
}

bool heading_is_emulated(const struct heading *heading)
{
    return text_starts(heading->title, EMULATED_MARK);
}

int samples_last_round(const struct samples *samples)
{
    return samples->count ? samples->items[samples->count - 1].round : 0;
}

void samples_append(struct arena *arena, struct samples *to, const struct samples *from, int first,
                    int rounds_before)
{
    for (int i = first; i < from->count; i++) {
        struct sample *sample = VECTOR_ADD(arena, *to);
        *sample = from->items[i];
        sample->round = (int)fmin((double)sample->round + rounds_before, INT_MAX - 1);
    }
}

struct strings samples_boots(struct arena *arena, const struct samples *samples)
{
    struct strings boots = {0};
    EACH (sample, *samples)
        if (sample->boot && !(boots.count && text_equal(sample->boot, boots.items[boots.count - 1])))
            strings_add(arena, &boots, sample->boot);
    strings_drop_repeats(&boots);
    return boots;
}

struct values samples_values(struct arena *arena, const struct samples *samples)
{
    double *items = ARENA_ARRAY(arena, double, samples->count);
    for (int i = 0; i < samples->count; i++)
        items[i] = samples->items[i].value;
    return (struct values){items, samples->count};
}

double entry_value(const struct entry *entry)
{
    if (!isnan(entry->stated) || entry->error)
        return entry->stated;
    struct arena scratch = {0};
    const double median = statistics_median(samples_values(&scratch, &entry->samples));
    arena_free(&scratch);
    return median;
}

double log_time(double value, enum direction direction)
{
    return direction == DIRECTION_HIGHER ? -log(value) : log(value);
}

struct estimate samples_estimate_rounds(const struct samples *baseline, const struct samples *other,
                                        enum direction direction, int limit, struct method method)
{
    struct arena scratch = {0};
    double *baseline_times = ARENA_ARRAY(&scratch, double, baseline->count);
    double *other_times = ARENA_ARRAY(&scratch, double, baseline->count);
    int rounds = 0, next = 0;
    bool positive = true;
    EACH (sample, *baseline) {
        while (next < other->count && other->items[next].round < sample->round)
            next++;
        if (next == other->count || other->items[next].round != sample->round)
            continue;
        positive = positive && sample->value > 0 && other->items[next].value > 0;
        baseline_times[rounds] = log_time(sample->value, direction);
        other_times[rounds++] = log_time(other->items[next++].value, direction);
    }
    const struct estimate estimate =
        positive ? estimate_rounds((struct values){baseline_times, rounds},
                                   (struct values){other_times, rounds}, limit, method)
                 : estimate_none(method);
    arena_free(&scratch);
    return estimate;
}

struct estimate workload_run_estimate_against(const struct session *session,
                                              const struct workload_run *workload_run, int baseline,
                                              int configuration)
{
    const struct result *result = &session->results.items[workload_run->first_result];
    return samples_estimate_rounds(&result->entries.items[baseline].samples,
                                   &result->entries.items[configuration].samples, result->heading.direction,
                                   result->round_limit, session->method);
}

struct estimate workload_run_estimate(const struct session *session, const struct workload_run *workload_run,
                                      int configuration)
{
    return workload_run_estimate_against(session, workload_run, 0, configuration);
}
