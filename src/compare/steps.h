/* The steps of comparison_build() in their order, and what they share. */
#ifndef MITIBENCH_COMPARISON_STEPS_H
#define MITIBENCH_COMPARISON_STEPS_H

#include "mitibench/boot_interval.h"
#include "mitibench/comparison.h"

/* Lists the sessions, and writes the picks to `pooled`, fewer where some became one. Returns how many. */
int comparison_pool(struct comparison *comparison, const struct pick *picks, int count, struct pick *pooled);
bool comparison_add_columns(struct comparison *comparison, const struct pick *picks, int count,
                            struct error *err);
bool comparison_merge(struct comparison *comparison, const struct pick *picks, int count, struct error *err);
bool comparison_choose_pairs(struct comparison *comparison, struct error *err);
void comparison_order_columns(struct comparison *comparison);
/* The options that change what a cost rests on. */
void comparison_prepare_readings(struct comparison *comparison);
void comparison_estimate_rows(struct comparison *comparison);
void comparison_estimate_changes(struct comparison *comparison);
void comparison_derive_shown(struct comparison *comparison);
void comparison_mark_unfinished(struct comparison *comparison);
bool comparison_filter(struct comparison *comparison, struct error *err);
bool comparison_aggregate(struct comparison *comparison, struct error *err);
void comparison_find_curves(struct comparison *comparison);
void comparison_find_kernels(struct comparison *comparison);
void comparison_find_odd(struct comparison *comparison);
void comparison_find_differences(struct comparison *comparison);
void comparison_annotate(struct comparison *comparison);
/* Parts of the above. */
void comparison_note_next_step(struct comparison *comparison);
/* Whether `resume --more N` can add boots to it. */
bool session_takes_more_boots(const struct session *session);
void comparison_note_layouts(struct comparison *comparison);
void comparison_note_modes(struct comparison *comparison);
/* The options that only change how values are shown. */
bool comparison_rescale(struct comparison *comparison, struct error *err);
void comparison_condense(struct comparison *comparison);

/* Each adds a note: a warning, which weakens a figure, or information, which does not. */
void comparison_note(struct comparison *comparison, const char *format, ...) PRINTF_LIKE(2, 3);
void comparison_inform(struct comparison *comparison, const char *format, ...) PRINTF_LIKE(2, 3);
/* Fills in what a pair's overall cost covers and omits. */
void comparison_find_coverage(struct comparison *comparison, struct pair *pair);
/* A pair's geometric mean over the rows that `included` marks, or over all when that is NULL. */
struct estimate comparison_estimate_overall(const struct comparison *comparison, int index,
                                            const bool *included, int *results);

/* A reading's boots, for estimate_boots(). */
struct boot_side reading_boot_side(struct arena *arena, const struct reading *reading,
                                   enum direction direction, int sign);

/* commands.c */
bool heading_is_timed_command(const struct heading *heading);
/* The elapsed time in a file of hyperfine or `time`, whose title does not say what was timed. */
bool heading_is_imported_time(const struct heading *heading);
/* For two with one key: whether they are commands that differ after all, as `ls -l` and `ls -L` do. */
bool headings_name_other_commands(const struct heading *a, const struct heading *b);
/* The shell line behind an entry of an imported time; NULL when the file does not show it. */
const char *imported_time_command(const struct heading *heading, const struct entry *entry,
                                  const struct configuration *configuration);

/* One of the user's commands, as a session ran it. */
struct own_command {
    const struct plan *plan;
    int position;          /* among the plan's commands */
    bool is_configuration; /* of a workload that has the other commands too */
    const char *title;     /* of that workload */
    const char *name;      /* its label, or else its line, numbered where that is repeated */
    const char *label;     /* or NULL */
    const char *line;      /* as it was typed */
    const char *executed;  /* its words, quoted in one way; its line where they are not recorded */
};

/* own_commands.c */
/* For a run of a pool, changes the session to the one that recorded it, and returns that one's run. */
const struct workload_run *run_as_recorded(const struct session **session, const struct workload_run *run);
/* The run must be a command's. */
struct own_command own_command_of(struct arena *arena, const struct session *session,
                                  const struct workload_run *run, int configuration);
bool own_command_is_line(struct arena *arena, const struct own_command *command, const char *line);
bool own_commands_run_alike(struct arena *arena, const struct own_command *a, const struct own_command *b);
/* Whether their results belong in one row: they have one name, or are one line that is spelled in two ways.
 */
bool own_commands_meet(struct arena *arena, const struct own_command *a, const struct own_command *b);

/* conditions.c */
#define KERNEL_IMAGE_CONDITION "kernel image"
/* Adds one that is new to the list, and whose two sides are known and unequal. */
void differences_add(struct arena *arena, struct differences *list, struct difference difference);
/* The run, in the configuration `in`, of the workload or command that is `wanted` in `of`; or NULL. */
const struct workload_run *session_run_like(struct arena *arena, struct pick in, struct pick of,
                                            const struct workload_run *wanted);
/* Adds what else than machine and toggles can change a figure. Each pick is of one configuration. */
void conditions_compare(struct arena *arena, struct pick from, struct pick to, struct differences *list);

/* cost_changes.c. As boots_to_reach(), for a row's change. */
int cost_change_boots_to_reach(const struct comparison *comparison, const struct row *row,
                               const struct cost_change *change, double reach);

/* kernels.c. Its label or release, with its session where there are several; NULL when it has neither. */
const char *column_kernel_name(struct comparison *comparison, const struct column *column);

/* differences.c */
struct pick column_pick(const struct column *column);
/* Adds who ran under the toggles of a process, where that differs between two sessions' results of one
 * workload. */
void toggled_sides_compare(struct arena *arena, const struct session *a, const struct heading *from,
                           const struct session *b, const struct heading *to, struct differences *list);
/* By the recorded states: above 0 when `a` lacks more mitigations that `b` has than the other way round. */
int configurations_compare_exposure(const struct configuration *a, const struct configuration *b);

/* side_words.c */
enum { WEIGHT_UNPROTECTED = 10 }; /* of one mitigation that is off; "before" and "stock" weigh less */
/* Above 0 for "nopti" or "before", below 0 for "after" or "nosmt", and 0 for a text that takes no side. */
int side_words_weight(const char *text);

/* A JSON object serves as a hash table of counts. tally() adds to a key's count, and returns the sum. */
int tally(json_t *counts, const char *key, int more);
int tally_of(const json_t *counts, const char *key);

/* For the steps that change a row. Each gives NULL where the row has none. */
struct reading *row_find_reading(const struct row *row, int column);
struct estimate *row_find_estimate(const struct row *row, int pair);
void row_add_reading(struct arena *arena, struct row *row, struct reading reading);
/* `places` has each column's new index. */
void row_move_columns(struct row *row, const int *places);

#endif
