/* A log of `time` is read in three steps: its runs, the headings above them, and what those headings mean. */
#ifndef MITIBENCH_TIME_LOG_H
#define MITIBENCH_TIME_LOG_H

#include "../import_builder.h"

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

/* Where in the log a run stands. */
struct place {
    const char *headings[LEVELS], *host, *cpu, *command;
};

struct outline {
    struct place place;
    json_t *output;  /* a set of the lines that were taken for a program's output */
    int fresh_level; /* of the latest heading since the last run, or -1 */
    bool in_paragraph, after_prompt, new_machine;
    int unread, averages; /* lines */
};

struct timed_run {
    int line;
    struct usage usage;
    const char *failure;
    struct place place;
};

struct time_log {
    struct arena *arena;
    VECTOR(struct timed_run) runs;
    struct outline outline;
    struct timed_run next; /* what is said of a run ahead of its elapsed time */
    int strays;            /* CPU times that belong to no run */
};

bool time_lines_found(const char *text);
bool time_lines_read(struct time_log *log, const char *text, struct error *err);

/* Takes a trimmed line that `time` did not print. */
void outline_take(struct arena *arena, struct outline *outline, char *line);
/* Returns the place of a run that ends here. */
struct place outline_end_run(struct outline *outline);

#endif
