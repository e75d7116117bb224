/* The marks that say how far a cost in a table can be trusted, and their legend. */
#ifndef MITIBENCH_MARKS_H
#define MITIBENCH_MARKS_H

#include "mitibench/comparison.h"

/* A confirmed cost or saving has no mark. */
enum cost_mark {
    MARK_NONE,
    MARK_SAME,
    MARK_UNCLEAR,
    MARK_UNCONFIRMED,
    MARK_STALLS,
    MARK_EMULATED,
    MARK_COUNT
};

enum cost_mark mark_of_verdict(enum verdict verdict);
/* "=", and "same". MARK_NONE has an empty sign, and NULL for its meaning. */
const char *mark_sign(enum cost_mark mark);
const char *mark_meaning(enum cost_mark mark);

/* "+7.3%" when it is confirmed, "=+0.1%" for no difference beyond the margin, "~+0.2%" when unclear, "?+4.6%"
 * when nothing confirms it, "mean +5.2%" with stalls, or "-". */
struct phrase report_short_cost(const struct estimate *estimate);
/* The same, and "*+7.3%" for an emulator's. */
struct phrase report_marked_cost(const struct estimate *estimate, bool is_emulated);

/* The marks that a table shows. Zeroed, it has none. */
struct marks {
    bool is_shown[MARK_COUNT];
};

/* Adds those that report_marked_cost() gives. */
void marks_add(struct marks *marks, const struct estimate *estimate, bool is_emulated);
/* "= same   ~ unclear"; empty without any. */
const char *marks_legend(struct arena *arena, const struct marks *marks);
/* The legend for a table of every row and pair. */
const char *report_legend(struct arena *arena, const struct comparison *comparison);

#endif
