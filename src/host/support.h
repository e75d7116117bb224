/* What each kind of toggle answers when it is asked whether it can be switched here. */
#ifndef MITIBENCH_HOST_SUPPORT_H
#define MITIBENCH_HOST_SUPPORT_H

#include "mitibench/toggle.h"

struct support_query {
    const struct toggle *toggle;
    const char *name; /* as typed, which may be the alias */
    const struct machine *machine;
    const struct probe *probe; /* NULL for a saved dump */
};

/* Both members are NULL when there is no refusal. */
struct refusal {
    const char *state, *reason; /* as in struct toggle_support */
};

/* One for each kind. They fill `now` and `mechanism`, `reason` if they refuse, and `state` where "on", "off"
 * or "unknown" does not say it all. */
struct toggle_support support_process(struct arena *arena, const struct support_query *query);
struct toggle_support support_build(struct arena *arena, const struct support_query *query);
struct toggle_support support_machine(struct arena *arena, const struct support_query *query);
struct toggle_support support_boot(struct arena *arena, const struct support_query *query);

#endif
