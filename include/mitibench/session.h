/* One execution of a plan, or one imported file. Everything in a session lives in its arena.
 * What is unknown is NULL or NAN. */
#ifndef MITIBENCH_SESSION_H
#define MITIBENCH_SESSION_H

#include "mitibench/machine.h"
#include "mitibench/plan.h"
#include "mitibench/statistics.h"

enum {
    MAX_CONFIGURATIONS = 4096,
    MAX_PLAN_CONFIGURATIONS = 64,
    MAX_RESULTS = 100000,
    MAX_READINGS = 4000000, /* results times configurations */
    MAX_PROPERTIES = 512,   /* different names of parameters, toggles, components and vulnerabilities */
    MAX_NOTES = 1000,
    MAX_FIGURES = 8, /* of one workload */
};

enum session_status {
    STATUS_RUNNING,
    STATUS_COMPLETE,
    STATUS_INTERRUPTED,
    STATUS_FAILED,
    STATUS_IMPORTED,
    STATUS_DAMAGED
};
enum direction { DIRECTION_UNKNOWN, DIRECTION_LOWER, DIRECTION_HIGHER };

/* What one trial used, its waited-for descendants included. Times are seconds. */
struct usage {
    double elapsed, user, system;
    double minor_faults, major_faults;
    double voluntary_switches, involuntary_switches;
    double peak_memory_kib;
    bool peak_is_bound; /* the kernel counts the launcher's memory too, and the trial stayed below that */
};

/* Its numbers, with their keys in JSON. */
enum { USAGE_FIELDS = 8 };
extern const struct usage_field {
    const char *key;
    size_t offset;
} usage_fields[USAGE_FIELDS];
double usage_number(const struct usage *usage, int field);

struct sample {
    double value;
    int round;        /* from 1; samples of one session with the same round are paired. 0: unpaired */
    const char *boot; /* the boot id */
    const struct usage *usage;
};

struct samples {
    struct sample *items;
    int count, capacity;
};

struct setting {
    const char *name, *requested, *read_back, *mechanism;
    bool inherited; /* the machine is fixed in this state, so it is read back but not set */
};

struct configuration {
    const char *label;
    const struct machine *machine; /* never NULL */
    VECTOR(struct setting) toggles;
    struct named_texts parameters;
    const char *date;
    double seconds; /* how long its tests ran */
    double price;
    int subruns;     /* that run it */
    bool unfinished; /* some of its boots are still to come */
};

struct configurations {
    struct configuration *items;
    int count, capacity;
};

/* One result in one configuration. */
struct entry {
    int configuration;
    double stated;    /* the value that an imported file gives; NAN when measured here */
    const char *text; /* that value as the file spells it, or a word such as "PASS" */
    struct samples samples;
    VECTOR(double) series; /* readings over time, such as a sensor's */
    const char *error;     /* why it has no figure; such an entry is never compared */
    const char *output;    /* the last output of a failed trial */
    int round_limit;       /* where a part has its own; else 0 */
};

enum shape { SHAPE_SCALAR, SHAPE_SERIES, SHAPE_TEXT };

/* A title starts with the marks that apply to it. */
#define EMULATED_MARK "[emulated] "
#define STAND_IN_MARK "[stand-in] "

/* What a figure is. */
struct heading {
    const char *workload; /* the name to run it by; for an import, the other tool's identifier */
    const char *title, *description, *unit; /* never NULL */
    const char *version, *arguments;
    const char *clock;    /* "elapsed" or "cpu", where we did the timing */
    const char *size;     /* of a workload file's trial: "quick", "full, own input" */
    const char *stand_in; /* what ran in place of the program that the title names */
    enum direction direction;
    enum shape shape;
    bool secondary; /* a further figure of the same trials, which no overall figure counts again */
};

struct result {
    struct heading heading;
    int round_limit;              /* N, once it is fixed */
    VECTOR(struct entry) entries; /* when measured here, one for each configuration, in order */
};

enum workload_run_state {
    WORKLOAD_RUN_WAITING,
    WORKLOAD_RUN_RUNNING,
    WORKLOAD_RUN_DONE,
    WORKLOAD_RUN_SKIPPED,
    WORKLOAD_RUN_FAILED
};

struct trial {
    int configuration, round;
    double values[MAX_FIGURES];
    struct usage usage;
};

enum activity_kind {
    ACTIVITY_CALLS,
    ACTIVITY_SWITCHES,
    ACTIVITY_PROCESS_SWITCHES,
    ACTIVITY_FAULTS,
    ACTIVITY_KINDS
};

extern const struct activity_name {
    const char *key, *label;
} activity_kinds[ACTIVITY_KINDS];

/* What one untimed trial did, with its whole process tree and its server. */
struct activity {
    double counts[ACTIVITY_KINDS];
    double seconds, cpu_seconds, kernel_share;
};

/* The progress of one planned workload. Its figures are consecutive results. */
struct workload_run {
    const char *workload;
    const char *program; /* a fingerprint of what it runs */
    int first_result, result_count;
    enum workload_run_state state;
    const struct activity *activity; /* NULL unless it was counted */
    double least_seconds;   /* a workload file's estimate for the fewest rounds that it will run; else 0 */
    double iterations;      /* of a built-in loop, the same in every trial */
    int rounds, last_round; /* rounds finished; the highest number used, abandoned rounds included */
    VECTOR(struct trial) pending; /* the trials of the unfinished round */
};

/* A lost part may still be running on its host. */
enum subrun_state { SUBRUN_WAITING, SUBRUN_RUNNING, SUBRUN_LOST, SUBRUN_DONE, SUBRUN_FAILED };

/* One boot, or one host: see part.h. */
struct subrun {
    const char *label;
    const char *host;           /* NULL for a boot */
    VECTOR(int) configurations; /* of the whole, in the order of its own */
    enum subrun_state state;
    const char *cause, *output; /* of a failure or loss */
    struct session *session;    /* its latest attempt; NULL before the first */
    int events, notes_copied;   /* of that attempt */
    struct subrun_row *rows;
    double fraction; /* of a boot, as it last reported; only the runner knows it */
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
    enum session_status status;
    const char *damage; /* the line and cause, when the journal could not be read to its end */
    const char *source; /* a fingerprint of the imported file, or of the order from another machine */
    const char *started;
    const char *added; /* when it came into its first history, which decides its place in the list */
    double seconds;    /* spent running, without pauses */
    struct plan plan;
    struct method method;
    struct gate gate;
    struct machine machine;
    const char *boot; /* of the trials now arriving: it changes when a session is resumed after a reboot */
    int trials;
    struct configurations configurations;
    VECTOR(struct result) results;
    VECTOR(struct workload_run) workload_runs; /* none in an import */
    VECTOR(struct subrun) subruns;
    VECTOR(struct session *) attempts; /* of its parts; owned */
    struct strings left_out;           /* families of its suites that could not run here */
    struct strings notes;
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
bool session_has_failure(const struct session *session);
/* For readers. Each fails on what no comparison could hold: too many names, or two entries of one
 * configuration. */
bool session_check_properties(const struct session *session, struct error *err);
bool result_check_entries(const struct result *result, struct error *err);

const char *session_status_name(enum session_status status);
const char *workload_run_state_name(enum workload_run_state state);
/* "lower", "higher", or NULL. */
const char *direction_name(enum direction direction);
enum direction direction_from_name(const char *name);
struct setting *configuration_setting(const struct configuration *configuration, const char *name);

/* The stated value, else the median of the samples; NAN for a failed entry. */
double entry_value(const struct entry *entry);
bool heading_is_emulated(const struct heading *heading);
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
/* Pairs two sides' samples by round. */
struct estimate samples_estimate_rounds(const struct samples *baseline, const struct samples *other,
                                        enum direction direction, int limit, struct method method);
/* The first figure of a workload run, in one configuration against another. */
struct estimate workload_run_estimate_against(const struct session *session,
                                              const struct workload_run *workload_run, int baseline,
                                              int configuration);
/* The same against the first configuration. */
struct estimate workload_run_estimate(const struct session *session, const struct workload_run *workload_run,
                                      int configuration);

/* The JSON forms that the journal and the report share. */
json_t *configuration_to_json(const struct configuration *configuration);
/* Appends to the session; without a machine of its own, it has the session's. */
bool configuration_from_json(struct session *session, const json_t *object, struct error *err);
json_t *gate_to_json(const struct gate *gate);
struct gate gate_from_json(struct arena *arena, const json_t *object);
json_t *heading_to_json(const struct heading *heading);
struct heading heading_from_json(struct arena *arena, const json_t *object);
/* All of an entry but its configuration. `value` and `samples` stand in for its own, which an option may have
 * changed. */
json_t *entry_to_json(const struct entry *entry, double value, const struct samples *samples);
bool entry_from_json(struct arena *arena, const json_t *object, struct entry *entry, struct error *err);
struct usage usage_from_json(const json_t *object);
json_t *activity_to_json(const struct activity *activity);
struct activity activity_from_json(const json_t *object);

#endif
