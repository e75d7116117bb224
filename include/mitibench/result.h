/* A result: what one figure is, and its samples in each configuration. Its texts belong to its session. */
#ifndef MITIBENCH_RESULT_H
#define MITIBENCH_RESULT_H

#include "mitibench/statistics.h"
#include "mitibench/usage.h"

enum direction { DIRECTION_UNKNOWN, DIRECTION_LOWER, DIRECTION_HIGHER };

/* One figure of one trial. */
struct sample {
    double value;         /* in its result's unit */
    int round;            /* from 1; samples of one session with the same round are paired. 0: unpaired */
    int layout;           /* from 1: which placement of the program's code ran. 0: it was not built here */
    const char *build;    /* a fingerprint of the build that ran, or NULL */
    const char *boot;     /* the boot id, or NULL */
    const char *schedule; /* by which its round ran; NULL in another tool's file */
    const struct usage *usage; /* NULL where it is unknown */
};

struct samples {
    struct sample *items;
    int count, capacity;
};

/* The error of an entry that is not itself at fault. */
#define OTHER_SIDE_FAILED "not measured, because the other side failed"

/* One result in one configuration. */
struct entry {
    int configuration; /* its index in the session */
    double stated;     /* the value that an imported file gives; NAN when measured here */
    const char *text;  /* that value as the file spells it, or a word such as "PASS" */
    struct samples samples;
    VECTOR(double) series;   /* readings over time, such as a sensor's */
    const char *error;       /* why it has no figure; such an entry is never compared */
    const char *output;      /* the last output of a failed trial */
    int missing;             /* trials that counted, and did not give this figure */
    const char *why_missing; /* from the first such trial, or NULL */
    int round_limit;         /* where a part has its own; else 0 */
    int planned_boots;       /* those before the first that `resume --more` added; 0 if it added none */
    bool unfinished;         /* an imported file says that its workload was cut short */
};

enum shape { SHAPE_SCALAR, SHAPE_SERIES, SHAPE_TEXT };

/* A title starts with the marks that apply to it. */
#define EMULATED_MARK "[emulated] "
#define STAND_IN_MARK "[stand-in] "

/* What a figure is. */
struct heading {
    const char *workload; /* the name to run it by; for an import, the other tool's identifier */
    const char *run; /* the name of its workload run, which for a command may be another; NULL in an import */
    const char *title, *description, *unit; /* never NULL */
    const char *version, *arguments;
    const char *clock;    /* "elapsed" or "cpu", where we did the timing */
    const char *size;     /* of a workload file's trial: "quick", "full, own input" */
    const char *stand_in; /* what ran in place of the program that the title names */
    const char *shell;    /* of a command: "none", "sh", or "mixed" where it differs between configurations */
    const char *toggle_on; /* who ran under the toggles of a process, where there is a server */
    enum direction direction;
    enum shape shape;
    bool is_emulated; /* its timings are an emulator's; the title then starts with the mark */
    bool secondary;   /* a further figure of the same trials, which no overall figure counts again */
};

struct result {
    struct heading heading;
    int round_limit; /* the rounds planned at its start, which more may follow; 0 until then */
    const char
        *first_unit;     /* what the first trial printed as its unit, which may be empty; NULL before that */
    bool converts_units; /* its pattern captures them, so they may change */
    VECTOR(struct entry) entries; /* when measured here, one for each configuration, in order */
};

/* The name of its workload run, else its workload; NULL without either. */
const char *heading_run(const struct heading *heading);
/* The stated value, else the median of the samples; NAN for a failed entry. */
double entry_value(const struct entry *entry);
/* 0 without any. */
int samples_last_round(const struct samples *samples);
/* Appends the samples from number `first` on, with `rounds_before` added to their rounds. */
void samples_append(struct arena *arena, struct samples *to, const struct samples *from, int first,
                    int rounds_before);
/* The distinct boot ids. */
struct strings samples_boots(struct arena *arena, const struct samples *samples);
/* The values of the samples, in the arena. */
struct values samples_values(struct arena *arena, const struct samples *samples);
/* y = ln(time), or -ln(rate). */
double log_time(double value, enum direction direction);
/* Whether the sides ran two different builds, which then also differ in code placement. */
bool samples_differ_in_build(const struct samples *a, const struct samples *b);

struct round_cost {
    int round;
    double cost; /* ln(time / the baseline's time) */
};

struct round_costs {
    struct round_cost *items;
    int count, capacity;
};

/* Of the rounds in which both sides have a positive value, in their order. */
struct round_costs samples_round_costs(struct arena *arena, const struct samples *baseline,
                                       const struct samples *other, enum direction direction);
/* Pairs two sides' samples by round. Between two builds, the unit is the layout. */
struct estimate samples_estimate_rounds(const struct samples *baseline, const struct samples *other,
                                        enum direction direction, int planned, struct method method);
/* The same for a further figure, which may be coarse, and now and then zero. */
struct estimate samples_estimate_further(const struct samples *baseline, const struct samples *other,
                                         enum direction direction, int planned, struct method method);
/* The last decimal place that any of the samples uses, at most 1, as a logarithmic cost at their size. */
double samples_step(const struct samples *baseline, const struct samples *other);
/* Fails where the word after a figure's number has become another unit. */
bool result_check_unit_word(const char *first, const char *now, struct error *err);
/* "lower", "higher", or NULL. */
const char *direction_name(enum direction direction);
/* A rate is better higher, and a time lower. Of anything else it is unknown. */
enum direction direction_of_unit(const char *unit);
enum direction direction_from_name(const char *name);
json_t *heading_to_json(const struct heading *heading);
struct heading heading_from_json(struct arena *arena, const json_t *object);
/* All of an entry but its configuration. `value` and `samples` stand in for its own, which an option may have
 * changed. */
json_t *entry_to_json(const struct entry *entry, double value, const struct samples *samples);
bool entry_from_json(struct arena *arena, const json_t *object, struct entry *entry, struct error *err);
/* Appends the object's samples and series. */
bool entry_figures_from_json(struct arena *arena, const json_t *object, struct entry *entry,
                             struct error *err);

#endif
