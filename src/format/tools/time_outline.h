/* The headings, machines and commands above the runs in a log of `time`. */
#ifndef MITIBENCH_TIME_OUTLINE_H
#define MITIBENCH_TIME_OUTLINE_H

#include "mitibench/json.h"

/* From the outermost. Markdown's six levels start at LEVEL_MARKDOWN. */
enum level {
    LEVEL_MACHINE,
    LEVEL_MARKDOWN,
    LEVEL_DECORATED = LEVEL_MARKDOWN + 6,
    LEVEL_ABOVE_SETTING,
    LEVEL_SETTING,
    LEVEL_PLAIN,
    LEVELS
};

/* Where in the log a run stands. Each text is the arena's, or NULL. */
struct place {
    const char *headings[LEVELS], *host, *cpu, *command;
};

struct outline {
    struct place place;
    json_t *output;       /* a set of the lines that were taken for a program's output */
    int fresh_level;      /* of the latest heading since the last run, or -1 */
    bool in_paragraph;    /* the line before was text */
    bool after_prompt;    /* so what follows is a command's output */
    bool new_machine;     /* one has started since the last run */
    int unread, averages; /* lines that were passed over */
};

/* Takes a trimmed line that `time` did not print. */
void outline_take(struct arena *arena, struct outline *outline, char *line);
/* Returns the place of a run that ends here. */
struct place outline_end_run(struct outline *outline);

#endif
