/* A subject's rates and its JSON form. The keys are public: add to them, and keep these. */
#include "mitibench/subject.h"

#include "mitibench/number.h"

#include <limits.h>
#include <math.h>

static const char *const gap_keys[SUBJECT_GAPS] = {
    [GAP_KERNEL_SHARE] = "kernel_share", [GAP_CALLS] = "system_calls", [GAP_SWITCHES] = "context_switches"};

const char *control_cause_name(enum control_cause cause)
{
    static const char *const names[CAUSE_COUNT] = {
        [CAUSE_ASKED] = "asked", [CAUSE_SECCOMP] = "seccomp", [CAUSE_MACHINE] = "machine"};
    return names[cause];
}

double subject_cpu_share(const struct subject *subject)
{
    return subject->activity.cpu_seconds / subject->activity.seconds;
}

double subject_rate(const struct subject *subject, enum activity_kind kind)
{
    return subject->activity.counts[kind] / subject->activity.seconds;
}

static json_t *control_to_json(enum control_cause cause)
{
    json_t *object = json_object();
    json_put(object, "on", cause == CAUSE_UNKNOWN ? json_null() : json_boolean(cause != CAUSE_OFF));
    json_put_text(object, "why", control_cause_name(cause));
    return object;
}

static enum control_cause control_from_json(const json_t *object)
{
    for (enum control_cause cause = CAUSE_ASKED; cause < CAUSE_COUNT; cause++)
        if (text_equal(json_text(object, "why"), control_cause_name(cause)))
            return cause;
    return json_is_false(json_object_get(object, "on")) ? CAUSE_OFF : CAUSE_UNKNOWN;
}

json_t *subject_to_json(const struct subject *subject)
{
    json_t *object = json_object(), *activity = activity_to_json(&subject->activity),
           *reasons = json_object();
    json_put(object, "pid", subject->pid ? json_integer(subject->pid) : json_null());
    json_put_text(object, "cgroup", subject->cgroup);
    json_put_text(object, "unit", subject->unit);
    json_put_text(object, "name", subject->name);
    json_put_text(object, "command", subject->command);
    json_put_text(object, "user", subject->user);
    json_put_number(object, "processes", subject->processes);
    json_put_number(object, "threads", subject->threads);
    json_put_number(object, "cpu_share", subject_cpu_share(subject));
    json_put(object, "speculation",
             json_pack("{so so sb}", "ssbd", control_to_json(subject->speculation.ssbd), "indirect_branch",
                       control_to_json(subject->speculation.indirect_branch), "seccomp",
                       subject->speculation.has_seccomp));
    for (enum activity_kind kind = 0; kind < ACTIVITY_KINDS; kind++)
        json_put_number(activity, phrase_of("%s_per_second", activity_kinds[kind].key).text,
                        subject_rate(subject, kind));
    json_put(object, "activity", activity);
    for (enum subject_gap gap = 0; gap < SUBJECT_GAPS; gap++)
        json_put_text(reasons, gap_keys[gap], subject->why_unknown[gap]);
    json_put(object, "why_unknown", reasons);
    return object;
}

struct subject subject_from_json(struct arena *arena, const json_t *object)
{
    const json_t *speculation = json_object_get(object, "speculation");
    struct subject subject = {
        .pid = int_max(json_index(object, "pid", INT_MAX), 0),
        .cgroup = json_copy_text(arena, object, "cgroup"),
        .unit = json_copy_text(arena, object, "unit"),
        .name = text_or(json_copy_text(arena, object, "name"), ""),
        .command = text_or(json_copy_text(arena, object, "command"), ""),
        .user = json_copy_text(arena, object, "user"),
        .processes = int_max(json_index(object, "processes", INT_MAX), 0),
        .threads = int_max(json_index(object, "threads", INT_MAX), 0),
        .speculation = {.ssbd = control_from_json(json_object_get(speculation, "ssbd")),
                        .indirect_branch = control_from_json(json_object_get(speculation, "indirect_branch")),
                        .has_seccomp = json_flag(speculation, "seccomp")},
        .activity = activity_from_json(json_object_get(object, "activity"))};
    for (enum subject_gap gap = 0; gap < SUBJECT_GAPS; gap++)
        subject.why_unknown[gap] =
            json_copy_text(arena, json_object_get(object, "why_unknown"), gap_keys[gap]);
    return subject;
}
