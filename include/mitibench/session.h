/* One execution of a plan, or one imported file. Everything in a session lives in its arena.
 * What is unknown is NULL or NAN. */
#ifndef MITIBENCH_SESSION_H
#define MITIBENCH_SESSION_H

#include "mitibench/configuration.h"
#include "mitibench/plan.h"
#include "mitibench/result.h"
#include "mitibench/session_kind.h"
#include "mitibench/subject.h"

enum {
    MAX_RESULTS = 100000,
    MAX_READINGS = 4000000, /* results times configurations */
    MAX_PROPERTIES = 512,   /* different names of parameters, toggles, components and vulnerabilities */
    MAX_NOTES = 1000,
    MAX_SUBJECTS = 1000,
    MAX_FIGURES = 8, /* of one workload */
    MAX_MORE_SECONDS = 30 * 24 * 3600,
};

enum session_status {
    STATUS_RUNNING,
    STATUS_COMPLETE,
    STATUS_INTERRUPTED,
    STATUS_FAILED,
    STATUS_IMPORTED,
    STATUS_INCOMPLETE, /* it ran to its end, but some of its boots failed */
    STATUS_DAMAGED,
    STATUS_NEWER /* a later release wrote it; `damage` says so */
};

enum workload_run_state {
    WORKLOAD_RUN_WAITING,
    WORKLOAD_RUN_RUNNING,
    WORKLOAD_RUN_DONE,
    WORKLOAD_RUN_SKIPPED,
    WORKLOAD_RUN_FAILED
};

/* The schedule that runs one trial at a time, and that any session without a word on it had. */
#define SERIAL_SCHEDULE "serial"
/* The one whose trials are alive together, take turns, and are charged their CPU time. */
#define SLICED_SCHEDULE "sliced"

/* How a note begins that more rounds make untrue. */
#define ONE_ROUND_NOTE "The budget held one round of "

/* One workload, run once in one configuration. */
struct trial {
    int configuration;          /* its index in the session */
    int round;                  /* 0 for a warm-up */
    int layout;                 /* as in a sample */
    double values[MAX_FIGURES]; /* NAN for a figure that it did not give */
    struct usage usage;
};

/* The progress of one planned workload. Its figures are consecutive results. */
struct workload_run {
    const char *workload;        /* its name, which no other of the session has */
    const char *kind;            /* of workload; NULL in format 1, but for a command */
    struct strings command;      /* of a workload that no name selects: its words */
    const char *directory;       /* and where they run */
    struct named_texts defaults; /* the values of its parameters, where a configuration gives none */
    struct named_texts steps;    /* of a workload file: those of build, server and trial that it has */
    struct environment_marks environment; /* of a workload that runs in the user's */
    const char *schedule;                 /* of its rounds; NULL before they start */
    const char *elapsed_description;      /* of its main figure, while CPU time takes the place of that */
    const char *program;                  /* a fingerprint of what it runs */
    const char **builds; /* each configuration's fingerprint, equal for equal builds; NULL without a build */
    struct named_texts files; /* the fingerprints of those that it names and does not write, by path */
    struct {
        const struct session *session;
        const struct workload_run *run;
    } pooled_from; /* in a pool of sessions: the first that ran it */
    int first_result, result_count;
    enum workload_run_state state;
    const struct activity *activity; /* in the baseline; NULL unless it was counted */
    /* In a boot of the last configuration, which has every boot mitigation on, and whose `machine` describes
     * that boot. NULL where the baseline shares that boot, or until it has been counted. */
    const struct activity *all_on_activity;
    double least_seconds;         /* expected for the fewest rounds that it will run; 0 when unknown */
    double iterations;            /* of a built-in loop, the same in every trial; otherwise NAN */
    double seconds;               /* that its rounds took, with their warm-ups */
    int rounds;                   /* that are finished */
    int last_round;               /* the highest number used, abandoned rounds included */
    VECTOR(struct trial) pending; /* the trials of the unfinished round */
};

/* A lost subrun may still be running on its host. */
enum subrun_state { SUBRUN_WAITING, SUBRUN_RUNNING, SUBRUN_LOST, SUBRUN_DONE, SUBRUN_FAILED };

/* One boot, or one host: see subrun_state.h. JSON and the manual call it a part. */
struct subrun {
    const char *label;
    const char *host;           /* NULL for a boot */
    VECTOR(int) configurations; /* indexes into the whole's, in the order of its own */
    bool is_added;              /* by `resume --more` */
    enum subrun_state state;
    const char *cause, *output; /* of a failure or loss */
    struct session *session;    /* its latest attempt, which the whole owns; NULL before the first */
    struct strings logs;        /* the kernel's, of each attempt to boot; no export has them */
    int events, notes_copied;   /* counts, of that attempt */
    struct subrun_row *rows;    /* how much of each of its results the whole has */
    double fraction;            /* of a boot, as it last reported; only the runner knows it */
};

/* A host's warning, which is number `note` of the whole's, and how many other hosts gave it too. */
struct host_note {
    const char *text, *host;
    int note, others;
};

/* The question of --fail-above, which a run goes on until it can answer. */
struct gate {
    double limit_pct;     /* NAN without a gate */
    const char *baseline; /* a label, or NULL for the usual one */
};

struct session {
    struct arena arena;
    int id; /* 0 outside the history */
    const char *name, *description;
    bool is_renamed;
    enum session_kind kind;
    enum session_status status;
    const char *damage;  /* the line and cause, when the journal could not be read to its end */
    const char *source;  /* a fingerprint of the imported file, or of the request from another machine */
    const char *started; /* UTC, as clock_stamp() writes it */
    const char *added;   /* when it came into its first history, which decides its place in the list */
    double seconds;      /* spent running, without pauses */
    double seconds_at_last_round;
    double continued_until; /* in those seconds: when the time of the latest `resume --more` ends; else 0 */

    struct plan plan;
    bool is_redacted;           /* it is the copy that a default export is written from */
    bool is_plan_masked;        /* in such a copy: its command line is not the one that ran */
    const char *unknown_option; /* in its plan, from a later release; it can then be shown but not resumed */
    struct method method;
    struct gate gate;
    bool seeks_nearer_end;  /* a step of `bisect`: its rounds end when nearer_end() has an answer */
    struct machine machine; /* on which it was started */
    const char *boot; /* of the trials now arriving: it changes when a session is resumed after a reboot */

    struct configurations configurations;
    struct arm_pairs pairs;    /* which are compared with which; in an import, only if our export said */
    bool labels_name_machines; /* an import whose only way to say so is `setting: machine` */
    VECTOR(struct result) results;
    VECTOR(struct workload_run) workload_runs; /* none in an import */
    struct subjects subjects;                  /* of `top` */
    struct strings left_out;                   /* workloads that it was asked for, and does not hold */
    int trials;                                /* so far, without warm-ups */

    VECTOR(struct subrun) subruns;
    VECTOR(struct session *) attempts; /* of its subruns; owned */
    struct strings notes;              /* warnings for the reader */
    VECTOR(struct host_note) host_notes;
};

struct session *session_new(void) __attribute__((returns_nonnull));
void session_free(struct session *session);
/* Each appends an empty item, and copies no text. The pointer lasts until the next one is added. */
struct configuration *session_add_configuration(struct session *session, const char *label);
struct result *session_add_result(struct session *session, struct heading heading);
struct entry *session_add_entry(struct session *session, struct result *result, int configuration);
/* Adds a workload's results, each with an entry for every configuration. */
struct workload_run *session_add_workload_run(struct session *session, const char *workload,
                                              const struct heading *headings, int count);
/* A repeated note is kept once. Past MAX_NOTES, one note says that there are more. */
void session_note(struct session *session, const char *format, ...) PRINTF_LIKE(2, 3);
const struct session_kind_info *session_kind_of(const struct session *session);
/* Decides which configurations are compared with which, on each machine by itself. */
void session_pair_arms(struct session *session);
/* By --rounds, until `resume --more` gives it a time instead. */
bool session_has_fixed_rounds(const struct session *session);
/* The rounds that a workload runs even when its time is up. */
int session_least_rounds(const struct session *session);
/* The workloads that were left out, skipped or not finished. */
struct strings session_unmeasured(struct arena *arena, const struct session *session);
/* Whether it is complete or incomplete: it has figures, and nothing is left for a plain `resume`. */
bool session_ran_to_end(const struct session *session);
bool session_has_failure(const struct session *session);
/* For readers. Each fails on what no comparison could hold: too many names, or two entries of one
 * configuration. */
bool session_check_properties(const struct session *session, struct error *err);
bool result_check_entries(const struct result *result, struct error *err);

const char *session_status_name(enum session_status status);
/* What stands between "session 3" and its `damage`: "is damaged", or "needs an upgrade". */
const char *session_status_complaint(enum session_status status);
const char *workload_run_state_name(enum workload_run_state state);

/* The schedule of its rounds, also where they ran on other hosts. */
const char *workload_run_schedule(const struct session *session, const struct workload_run *run);
/* Labels its main figure as CPU time, if that was its elapsed time. */
void workload_run_use_cpu_clock(struct session *session, struct workload_run *run);
/* Forgets its samples, and takes that label back. */
void workload_run_discard_rounds(struct session *session, struct workload_run *run);

/* Roughly what one of its rounds has taken. */
double workload_run_round_seconds(const struct workload_run *workload_run);
/* The cost so far in a workload's main figure. */
struct estimate workload_run_estimate(const struct session *session, const struct workload_run *workload_run,
                                      struct arm_pair pair);

/* The JSON forms that the journal and the report share. */
/* Appends to the session; without a machine of its own, it has the session's. */
bool configuration_from_json(struct session *session, const json_t *object, struct error *err);
json_t *gate_to_json(const struct gate *gate);
struct gate gate_from_json(struct arena *arena, const json_t *object);

#endif
