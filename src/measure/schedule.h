/* How the trials of one round share the machine. Each schedule is one file in schedules/, and one line of the
 * table here. */
#ifndef MITIBENCH_SCHEDULE_H
#define MITIBENCH_SCHEDULE_H

#include "mitibench/runner.h"
#include "mitibench/scheduler.h"

/* Over an arm's serial trials, in seconds; 0 before the first. */
struct serial_bounds {
    double most_cpu, least_elapsed;
};

/* What the sliced schedule has learned since the runner started. */
struct slicing {
    bool is_audited;
    bool is_parallel; /* some arm uses several CPUs at once */
    struct serial_bounds alone[MAX_PLAN_CONFIGURATIONS];
    int rounds;
    int doubts; /* rounds in a row that were far from those bounds */
    double round_seconds;
};

/* One workload while it is measured. */
struct measurement {
    struct runner *runner;
    int index; /* of its workload run */
    struct executor executor;
    struct scheduler scheduler;
    const struct schedule *schedule;
    double warm_up_cpu[MAX_PLAN_CONFIGURATIONS]; /* seconds, until the arm's next trial; then 0 */
    struct figure_streak {
        bool was_given; /* by any trial since the runner started */
        int misses;     /* in a row, up to the latest trial */
    } streaks[MAX_PLAN_CONFIGURATIONS][MAX_FIGURES];
    bool has_checked_bystanders;
    struct named_texts watched_files;                   /* by path, as each was before the setup */
    double trial_seconds;                               /* of the latest trial; NAN before the first */
    struct usage latest_usage[MAX_PLAN_CONFIGURATIONS]; /* of each arm's latest recorded trial */
    struct slicing slicing;
    bool starts_over; /* its rounds were discarded, and its scheduler has yet to be replaced */
};

struct schedule {
    const char *name;    /* in the journal and the report */
    bool gives_cpu_time; /* in place of an elapsed time */
    /* Whether it is worth trying; NULL for a schedule that always gives true figures. */
    bool (*suits)(const struct session *session, const struct workload *workload);
    /* Runs a trial in each arm, and records it. The arms are in shuffled order. Returns false when the round
     * was left unfinished. */
    bool (*run_round)(struct measurement *measurement, const int *arms, int count, int round);
    /* After each whole round, and when the workload's turn ends. Either may be NULL. */
    void (*review)(struct measurement *measurement);
    void (*conclude)(struct measurement *measurement);
};

/* The first that suits is taken, so the last suits all. */
/* clang-format off */
#define SCHEDULES(X) \
    X(sliced_schedule) \
    X(serial_schedule)
/* clang-format on */

#define DECLARE_SCHEDULE(name) extern const struct schedule name;
SCHEDULES(DECLARE_SCHEDULE)

/* layouts.c: the layout of an arm's trial in the round that is to run; 0 without a build. */
int measurement_layout(const struct measurement *measurement, int arm);

/* work_checks.c: executor_trial(), which also fails a trial whose timed processes did not do the work. */
enum outcome measurement_trial(struct measurement *measurement, struct trial *trial, struct error *err);

/* record.c: writes a trial that ended, or its failure, to the journal; before an arm's first, its read-back.
 */
void measurement_record(struct measurement *measurement, const struct trial *trial, enum outcome outcome,
                        struct error *err);

/* figures.c: after the executor is opened, takes up the units that the journal has. */
void figures_recall_units(struct measurement *measurement);
/* Before a trial is recorded: records new units, and why a figure is missing. Returns false when the arm
 * fails for lack of its main figure. */
bool figures_record(struct measurement *measurement, const struct trial *trial, struct error *err);
/* At the end: fails each figure that an arm never gave, and notes a doubt about units. */
void figures_conclude(struct measurement *measurement);

/* steady_files.c. The first comes before the setup, and the second before each round is recorded as whole. */
void steady_files_watch(struct measurement *measurement);
void steady_files_record(struct measurement *measurement);

#endif
