/* The folder of sessions. Any number of programs may use one history at once. */
#ifndef MITIBENCH_HISTORY_H
#define MITIBENCH_HISTORY_H

#include "mitibench/journal.h"
#include "mitibench/regex.h"

struct history {
    const char *folder;
    const char *sessions; /* the folder of journals within it */
    bool is_trash;
};

/* Finds the user's history. It creates nothing. */
bool history_locate(struct arena *arena, struct history *history, struct error *err);
struct history history_at(struct arena *arena, const char *folder);
/* Where its deleted sessions are. List and resolve them there as in any history. */
struct history history_trash(struct arena *arena, const struct history *history);
/* Takes all access from other users, where we may. Whatever stores a session does this too. */
void history_make_private(const struct history *history);
const char *history_journal_path(struct arena *arena, const struct history *history, int id);

/* Stores a new session under the next number, whole or not at all. Takes over `events`, a JSON array.
 * Returns its journal, locked and open for appending, or -1. */
int history_create(const struct history *history, json_t *events, int *id, struct error *err);
/* Returns a session's journal, locked and mended for appending, or -1. */
int history_reopen(const struct history *history, int id, struct error *err);
/* Starts reading a session, and applies what is there. */
bool history_follow(const struct history *history, int id, struct journal_reader *reader, struct error *err);
/* Returns a session to release with session_free(), or NULL. A damaged one is returned, marked. */
struct session *history_load(const struct history *history, int id, struct error *err);
/* The session as it began, without its trials; NULL when that cannot be read. */
struct session *history_peek(const struct history *history, int id);
bool history_rename(const struct history *history, int id, const char *name, struct error *err);
/* For a session that is about to be resumed. */
bool history_set_gate(const struct history *history, int id, const struct gate *gate, struct error *err);
/* The oldest session with that source, or 0. */
int history_find_source(const struct history *history, const char *source);
/* Stores a finished session that has no trials, and sets its id. */
bool history_store(const struct history *history, struct session *session, struct error *err);
/* Stores an imported session, and sets its id. If that file is there already with the same figures, it takes
 * that session's id, adds nothing but a newly given direction, and sets *known. */
bool history_import(const struct history *history, struct session *session, enum direction direction,
                    bool *known, struct error *err);
/* Moves a session to the trash, and back. Each returns its number there, or 0. It keeps its number unless a
 * journal that was copied in has taken that. */
int history_delete(const struct history *history, int id, struct error *err);
int history_restore(const struct history *history, int trash_id, struct error *err);
/* Deletes a session for good. */
bool history_erase(const struct history *history, int id, struct error *err);

/* One run at a time measures on a machine. Returns the descriptor by which to take the turn, or -1. */
int history_turn_open(const struct history *history, struct error *err);
/* Never waits. The turn lasts until every copy of the descriptor is closed. */
bool history_turn_take(int turn, int id);
/* The other session whose turn it is, or 0. */
int history_turn_holder(int turn);

/* The numbers of the stored sessions, highest first. */
struct session_ids {
    int *items;
    int count, capacity;
};

bool history_ids(struct arena *arena, const struct history *history, struct session_ids *ids,
                 struct error *err);

/* One configuration in the list of sessions. An unknown state is "?". */
struct summary_line {
    const char *label, *pti, *ssbd, *outcome;
};

/* What the list shows of a session. No text is NULL; what is unknown is empty. */
struct summary {
    int id;
    enum session_status status;
    double seconds;
    const char *name, *started, *cpu, *kernel, *boot_id, *outcome, *damage, *source;
    const char *added;     /* when it was started or imported, in UTC */
    const char *workloads; /* from session_workload_names() */
    struct summary_line *lines;
    int line_count;
};

struct summaries {
    struct summary *items;
    int count, capacity;
};

/* What a workload goes by, the name that people see first: its own and its family's, or a command's label and
 * words. Each is one line of safe text. */
struct strings workload_run_names(struct arena *arena, const struct session *session,
                                  const struct workload_run *run);
/* The same for a configuration that is one of several compared commands; empty for any other. */
struct strings configuration_command_names(struct arena *arena, const struct session *session,
                                           const struct configuration *configuration);
/* All of those names in a session, one a line. */
const char *session_workload_names(struct arena *arena, const struct session *session);
bool summary_has_workload(const struct summary *summary, const char *name);
/* Each name once, in the order of the sessions. */
struct strings summaries_workloads(struct arena *arena, const struct summaries *summaries);

struct summary summary_of(struct arena *arena, const struct session *session);
/* Above zero when `a` is the newer. */
int summary_compare_age(const struct summary *a, const struct summary *b);
/* Tries the name, kernel, CPU, date, outcome and labels, each by itself. */
bool summary_matches(const struct summary *summary, struct regex *filter);
/* Every session, newest first, damaged ones included. It keeps a cache, and reads only journals that changed.
 */
bool history_list(struct arena *arena, const struct history *history, struct summaries *summaries,
                  struct error *err);
/* Takes a number, "last", or a name, of which the newest bearer wins. Returns the number, or 0. */
int history_resolve(const struct history *history, const char *reference, struct error *err);
/* The same for a command that changes the session: a name that several bear is refused. */
int history_resolve_exactly(const struct history *history, const char *reference, struct error *err);
/* Refuses a name that would not select its session. */
bool history_check_name(const char *name, struct error *err);

#endif
