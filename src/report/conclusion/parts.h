/* The parts of a conclusion, and what they share. */
#ifndef MITIBENCH_REPORT_CONCLUSION_PARTS_H
#define MITIBENCH_REPORT_CONCLUSION_PARTS_H

#include "mitibench/report.h"

/* The title in an imported log, which does not say what was timed. */
#define UNNAMED_TIME "Elapsed time"

/* What a pair compares, in words. */
struct pair_words {
    const char *change;                 /* follows "with": "ssbd", or "jobs=4 in place of jobs=2" */
    const char *replacement, *replaced; /* the two halves of a change with "in place of"; else NULL */
    const char *place;                  /* "on web1", "at jobs=4"; empty where there is only one */
    int change_number;                  /* equal for pairs with the same change; it rises in their order */
    int toggles;                        /* how many it switches; 0 where it compares something else */
};

enum outcome {
    OUTCOME_COSTS,
    OUTCOME_SAVES,
    OUTCOME_SAME,
    OUTCOME_UNCLEAR,
    OUTCOME_UNCONFIRMED,
    OUTCOME_STALLS
};

/* One workload's main figure in one pair. */
struct finding {
    const struct row *row;
    const struct pair_words *words;
    const struct estimate *estimate;
    enum outcome outcome;
};

struct findings {
    struct finding *items;
    int count, capacity;
};

/* A conclusion that is being written. */
struct conclusion {
    struct arena *arena;
    const struct comparison *comparison;
    const struct pair_words *words; /* by pair */
    struct strings names;           /* by row */
    struct findings findings;       /* by row, then by pair */
    int workloads;                  /* the rows that have findings */
    struct strings sentences;
};

/* wording.c */
void conclusion_say(struct conclusion *conclusion, const char *format, ...) PRINTF_LIKE(2, 3);
/* For every row: its name, with a command of the user's in backticks and cut to a length that can be read. */
struct strings conclusion_row_names(struct arena *arena, const struct comparison *comparison);
const char *conclusion_name(const struct conclusion *conclusion, const struct row *row);
/* "a, b and c"; past `most`, "a, b and 4 more". */
const char *conclusion_list(struct arena *arena, struct strings items, int most);
/* "7.3%", "625%": without its sign. */
struct phrase conclusion_percent(double percent);
/* "with ssbd on web1" */
const char *conclusion_with(struct arena *arena, const struct pair_words *words);

/* pair_words.c */
/* "ssbd", or "SMT off" for the toggle whose protection is its absence. */
const char *conclusion_protection(const char *toggle);
/* One for each pair. */
struct pair_words *conclusion_pair_words(struct arena *arena, const struct comparison *comparison);

/* costs.c: the figures. */
void conclusion_add_costs(struct conclusion *conclusion);
void conclusion_add_unconfirmed(struct conclusion *conclusion);

/* changes.c */
void conclusion_add_changes(struct conclusion *conclusion);

/* lists.c: what has no figure to give. */
void conclusion_add_same(struct conclusion *conclusion);
void conclusion_add_unclear(struct conclusion *conclusion);

/* ceilings.c. `history` may be NULL. */
void conclusion_add_explanation(struct conclusion *conclusion, const struct history *history);
void conclusion_add_subjects(struct conclusion *conclusion);

/* limits.c: what must be known before the figures, and after them. */
void conclusion_add_preface(struct conclusion *conclusion);
void conclusion_add_limits(struct conclusion *conclusion);

#endif
