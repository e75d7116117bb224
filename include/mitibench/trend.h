/* A workload's costs over the sessions of the history. It keeps no session, so it lasts as long as its arena.
 */
#ifndef MITIBENCH_TREND_H
#define MITIBENCH_TREND_H

#include "mitibench/history.h"

enum trend_state { TREND_DONE, TREND_UNFINISHED, TREND_FAILED };

/* One cost in one session. */
struct trend_point {
    int session;
    const char *started;
    enum trend_state state;
    struct estimate estimate;
    struct differences changes; /* since the point before it on its line */
};

/* Costs that can be compared: of one workload and one switch, under equal conditions. */
struct trend_line {
    const char *workload;          /* its name; of a command, its label or words */
    const char *toggle;            /* "ssbd=on"; where no toggle varies, the labels of both sides */
    struct named_texts conditions; /* the host, size, parameters and so on */
    struct strings distinctions;   /* those that tell it from other lines, as "host: web1" */
    const char *stand_in;          /* or NULL */
    bool is_emulated;
    VECTOR(struct trend_point) points; /* oldest first; never empty */
};

struct trend {
    VECTOR(struct trend_line) lines;
    struct strings notes; /* what was left out, and why */
    int sessions;         /* that hold the workload, with or without a cost */
};

/* Follows whatever goes by one of `names` (see workload_run_names()) through those sessions of the history.
 */
struct trend trend_make(struct arena *arena, const struct history *history, const struct summaries *sessions,
                        const struct strings *names);
/* "kernel", "microcode", "mitigations", "program" and so on: the kinds of a point's changes, each once. */
struct strings trend_point_changed(struct arena *arena, const struct trend_point *point);
const char *trend_state_name(enum trend_state state);

#endif
