/* Sessions side by side: configurations are columns, results are rows, and costs belong to pairs of columns.
 * Every view and export is drawn from this. It points into its sessions, which must outlive it unchanged. */
#ifndef MITIBENCH_COMPARISON_H
#define MITIBENCH_COMPARISON_H

#include "mitibench/session.h"

struct regex;

enum { WHOLE_SESSION = -1 };

/* What to compare: a session, or one of its configurations. */
struct pick {
    const struct session *session; /* borrowed */
    int configuration;             /* its index in the session, or WHOLE_SESSION */
};

/* Zeroed options show everything as it is. The texts are borrowed. comparison_fields describes each flag. */
struct comparison_options {
    const char *baseline;  /* a label, the setting in `setting: machine`, or a session's number or name */
    const char *direction; /* "lower" or "higher", for results that do not say */
    const char *include, *exclude;         /* patterns over titles, descriptions and arguments */
    struct regex *filter;                  /* the console's, which works as a second `include` */
    struct strings hide, highlight, order; /* labels, settings or machines */
    struct strings prices;                 /* LABEL=DOLLARS */
    bool hide_noisy, hide_incomplete, hide_unchanged, notable;
    bool remove_outliers, scalar, normalize, per_dollar, condense_options, condense_versions;
    bool across;   /* sessions that each hold their own baseline are compared with each other too */
    bool separate; /* sessions of equal state are not pooled */
    bool geomean, categories, harmonic, wins, systems, runs; /* further sections */
    bool without_costs; /* leaves every estimate unknown, for a caller that shows values only */
    const char *graph;  /* "horizontal", "vertical" or "line" */
    struct named_texts category_patterns; /* from categories_load() */
    /* For redacted sessions: what each text was before, since `include` and `exclude` speak of that. */
    const json_t *original_texts;
    const char *history_folder; /* whose calibrations price the subjects of `top`; may be NULL */
};

extern const struct field comparison_fields[];
extern const int comparison_field_count;

struct column {
    const char *label;   /* unique in the comparison */
    const char *setting; /* the label without its machine */
    const char *group;   /* the machine in `setting: machine`, or NULL */
    const struct configuration *configuration;
    const struct session *session; /* a picked one, or one of comparison.pools */
    int pick;                      /* the index of its pick, after pooling */
    bool highlighted;
    double price;     /* dollars, or NAN */
    int wins, losses; /* results in which it is the best, and the worst */
};

/* One result in one column. */
struct reading {
    int column;
    const struct result *result; /* NULL when the column lacks this result */
    const struct entry *entry;
    double value;           /* in the row's unit; NAN when there is no figure */
    struct samples samples; /* the entry's, or those that an option left of them */
    bool reshaped;          /* an option changed the value, so the entry's own spelling no longer applies */
    bool is_unfinished;     /* its workload was skipped, failed or has not ended, so no mean counts it */
    double shown;           /* what people read: a baseline's value, or what follows from that and the cost */
};

/* One result in one pair. */
struct row_cost {
    int pair;
    struct estimate estimate;
};

/* One result across all columns. Read it with row_reading() and row_estimate(). */
struct row {
    struct heading heading;
    const char *figure;             /* of a further figure: what sets it apart from its main one; else NULL */
    VECTOR(struct reading) present; /* of the columns that have it, in their order */
    VECTOR(struct row_cost) costs;  /* of the pairs whose sides both have it, in their order */
    struct estimate
        *changes;     /* one for each of comparison.cost_changes; its cost is NAN where there is none */
    bool is_rescaled; /* its values are relative or per dollar, and no longer give the costs */
    /* Condensed rows are neighbours that differ in one option, and are drawn as one graph. */
    struct condensed {
        const char *description; /* what they share; NULL for a row on its own */
        const char *option;      /* this row's own */
        bool continues;          /* it is not the first of them */
        double largest;          /* the largest value among them all */
    } condensed;
};

struct rows {
    struct row *items;
    int count, capacity;
};

enum aggregate_kind { AGGREGATE_GEOMETRIC, AGGREGATE_CATEGORY, AGGREGATE_HARMONIC };

/* A mean over several results. Higher is always better. */
struct aggregate {
    enum aggregate_kind kind;
    const char *name; /* "all results", the category, or the unit */
    int results;      /* how many are behind the values: those that every column has */
    double *values;   /* one for each column; NAN when no result is complete */
    double *shown;    /* the same mean of the values that are shown */
    /* One for each pair, over the results that both its sides have. NULL for a harmonic mean. */
    struct estimate *estimates;
    int *pair_results; /* how many results each of those covers */
};

/* Two columns, and what the other costs against the baseline. */
struct pair {
    int baseline, other;            /* column indexes */
    struct method method;           /* for unpaired data */
    struct estimate overall;        /* the geometric mean of the rows' costs */
    int results;                    /* how many the overall figure covers */
    int loops;                      /* how many of those are built-in loops */
    struct strings left_out;        /* the results that it omits as skipped, unfinished or failed */
    bool emulated;                  /* some of its costs come from an emulator */
    bool is_odd;                    /* its cost in some result stands out among machines of its kind */
    struct differences differences; /* between the settings, machines and tests of its sides */
};

struct curve_point {
    const char *value; /* of the parameter */
    int pair;
};

/* What one switch of toggles costs at each value of a parameter. */
struct curve {
    const char *name; /* "ssbd=on", and in brackets whatever else tells it from the other curves */
    const char *parameter;
    VECTOR(struct curve_point) points; /* two or more; rising where the values are numbers */
};

/* A kernel that some columns booted. */
struct booted_kernel {
    const char *name;
    const struct kernel_identity *identity;
    const char *qemu;           /* or NULL */
    struct differences options; /* from the comparison's first kernel to this one */
};

/* Two pairs that measure the same cost, each in a kernel of its own. */
struct cost_change {
    const char *name; /* "pti=on" */
    const char *from_kernel, *to_kernel;
    int from_pair, to_pair;
    struct method method;
};

struct comparison {
    struct arena arena; /* owns all of it but the sessions */
    struct comparison_options options;
    VECTOR(const struct session *) sessions; /* each picked one once; borrowed */
    VECTOR(struct session *) pools;          /* sessions that were made of several; owned */
    VECTOR(struct column) columns;
    struct rows rows;
    VECTOR(struct pair) pairs;
    bool omits_pairs_across; /* which the option `across` would add */
    VECTOR(int) by_machine;  /* the pairs within one named machine, sorted by setting and CPU */
    VECTOR(struct curve) curves;
    VECTOR(struct booted_kernel) kernels;
    VECTOR(struct cost_change) cost_changes;
    VECTOR(struct aggregate) aggregates;  /* as the options ask */
    struct strings notes;                 /* what a reader should know before trusting the figures */
    struct strings warnings, information; /* the same notes: those that weaken a figure, and the others */
    int more_seconds; /* roughly what `resume --more` needs to settle its one session; else 0 */
    int more_boots;   /* likewise a side, for a session of boots */
};

/* Returns a comparison to release with comparison_free(), or NULL with the reason in err. */
struct comparison *comparison_build(const struct pick *picks, int count,
                                    const struct comparison_options *options, struct error *err);
/* One whole session, as it is. */
struct comparison *comparison_of(const struct session *session) __attribute__((returns_nonnull));
void comparison_free(struct comparison *comparison);

/* Never NULL: a column that lacks the result gives a reading without one, and its pairs give no cost. */
const struct reading *row_reading(const struct row *row, int column);
const struct estimate *row_estimate(const struct row *row, int pair);

/* A result's title without its version, and that version or NULL. */
const char *heading_test(struct arena *arena, const struct heading *heading);
const char *heading_version(const struct heading *heading);
bool heading_is_built_in_loop(const struct heading *heading);
/* Equal for results that differ at most in their version. */
const char *heading_key(struct arena *arena, const struct heading *heading);
/* The key that it would have on hardware, and without a stand-in. */
const char *heading_original_key(struct arena *arena, const struct heading *heading);

/* Its more_seconds or more_boots as one would type them, such as "2m" or "4"; empty for none. */
struct phrase comparison_more_text(const struct comparison *comparison);
/* Its name. A session is told from its namesakes by its number, and a file by its place among them. */
const char *comparison_session_name(struct arena *arena, const struct comparison *comparison,
                                    const struct session *session);
/* The part of more_seconds that one key adds, and the text of that or of more_boots. */
int comparison_step_seconds(const struct comparison *comparison);
struct phrase comparison_step_text(const struct comparison *comparison);
/* Whether an option may have taken results out. */
bool comparison_is_filtered(const struct comparison *comparison);
/* Whether all its sessions are of `top`. */
bool comparison_is_of_top(const struct comparison *comparison);
/* The first pair in which the column is not the baseline, or -1. */
int comparison_pair_of(const struct comparison *comparison, int column);
/* The CPU model of the side that is not the baseline. */
const char *comparison_pair_cpu(const struct comparison *comparison, int pair);
bool comparison_is_baseline(const struct comparison *comparison, int column);
/* Whether any row has a cost for it, even one that no mean counts. */
bool comparison_has_costs(const struct comparison *comparison, const struct pair *pair);
/* Whether a pair's overall cost takes this row in. */
bool comparison_counts_overall(const struct comparison *comparison, const struct row *row,
                               const struct pair *pair);
/* Whether both its sides are of one session. */
bool comparison_is_own_cost(const struct comparison *comparison, const struct pair *pair);
/* Why a row has no cost for a pair; NULL when it has one. */
const char *comparison_why_unavailable(const struct row *row, const struct pair *pair);
/* Its workload, and for a further figure which one it is: "redis-get (p99)". */
const char *row_short_name(struct arena *arena, const struct row *row);
/* Whether the shown values of a pair give its cost, to rounding. They may not where a column has two
 * baselines, or another tool's file states its value. */
bool comparison_shows_cost(const struct comparison *comparison, const struct row *row,
                           const struct pair *pair);
/* The value of a pair's other side that gives the cost beside the baseline's shown value. */
double comparison_other_value(const struct comparison *comparison, const struct row *row,
                              const struct pair *pair);
/* Whether their samples were taken side by side, so that each round gives a ratio. */
bool readings_share_rounds(const struct reading *a, const struct reading *b);
/* The most rounds that were planned for it; 0 when that is unknown. */
int reading_round_limit(const struct reading *reading);
/* Half the distance between the quartiles, as a share of the median; NAN below three samples. */
double reading_spread(const struct reading *reading);

#endif
