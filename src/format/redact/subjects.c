/* Copies the subjects of `top`. Their command lines are other people's, and may hold a secret in any form, so
 * only the program's name stays. Of a cgroup only its last part stays, without the names and ids in it. */
#include "redact.h"

#include "mitibench/regex.h"

/* The instance in wg-quick@office.service, the user in user-1000.slice, and the id of a container or pod. */
static const char *without_ids(struct arena *arena, const char *name)
{
    static struct regex *ids;
    regex_fixed(
        &ids,
        "@\\K(?!\\*).+?(?=(?:\\.service|\\.scope)?(?: \\(\\d+\\))?\\z)|user-\\K\\d+|[0-9a-f][0-9a-f_-]{11,}");
    while (name && regex_matches(ids, name))
        name = arena_printf(arena, "%.*s*%s", (int)regex_start(ids), name, name + regex_end(ids));
    return name;
}

const char *redact_subject_name(struct redactor *redactor, const char *name)
{
    return redact_text(redactor, without_ids(&redactor->arena, name));
}

struct subject redact_subject(struct redactor *redactor, const struct subject *from)
{
    const char *name = redact_subject_name(redactor, from->name);
    struct subject subject = {.pid = from->pid,
                              .cgroup = from->cgroup ? name : NULL,
                              .unit = redact_subject_name(redactor, from->unit),
                              .name = name,
                              .command = from->cgroup ? "" : name,
                              .processes = from->processes,
                              .threads = from->threads,
                              .speculation = from->speculation,
                              .activity = from->activity};
    for (enum subject_gap gap = 0; gap < SUBJECT_GAPS; gap++)
        subject.why_unknown[gap] = from->why_unknown[gap];
    return subject;
}
