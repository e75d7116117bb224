/* A parsed command line, and what the subcommands share. */
#ifndef MITIBENCH_INVOCATION_H
#define MITIBENCH_INVOCATION_H

#include "mitibench/canvas.h"
#include "mitibench/comparison.h"
#include "mitibench/history.h"
#include "mitibench/theme.h"

#include <stdio.h>

enum exit_status {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_ABOVE_LIMIT = 3,
    EXIT_CANNOT_TELL = 4,
    EXIT_INTERRUPTED = 130
};

/* A command takes the options of the groups that it names. */
enum option_group {
    GROUP_COMMON = 1 << 0,
    GROUP_CONSOLE = 1 << 1,
    GROUP_PLAN = 1 << 2,
    GROUP_DETACH = 1 << 3,
    GROUP_STATUS = 1 << 4,
    GROUP_COMPARE = 1 << 5,
    GROUP_HISTORY = 1 << 6,
    GROUP_VIEW = 1 << 7,
    GROUP_READ = 1 << 8,
    GROUP_EXPORT = 1 << 9,
    GROUP_IMPORT = 1 << 10,
    GROUP_SETUP = 1 << 11,
    GROUP_ASKS = 1 << 12,
    GROUP_STOP = 1 << 13,
    GROUP_DELETE = 1 << 14,
};

struct option_info {
    const char *name;
    const char *argument; /* NULL for a flag; "a|b" for a choice */
    enum option_group group;
    const char *help;
    char letter;
};

struct option_table {
    struct option_info *items;
    int count, capacity;
};

struct invocation;

struct command {
    const char *name; /* empty for the console */
    const char *operands;
    int least, most; /* operands; -1: any number */
    unsigned groups;
    const char *help; /* NULL hides the command */
    enum exit_status (*run)(struct invocation *invocation);
};

struct invocation {
    struct arena arena;
    const struct command *command;
    struct named_texts options; /* in the order given; a flag's text is "yes" */
    struct strings operands;
    struct strings trailing; /* after -- */
    struct history history;
    struct theme theme;
    struct comparison_options view; /* set by results_check_options() */
    struct gate gate;               /* likewise */
    bool utf8_locale;
    VECTOR(struct session *) sessions; /* released at the end */
};

/* commands.c */
extern const struct command commands[];
extern const int command_count;
/* NULL when there is none. */
const struct command *command_find(const char *name);

/* options.c: one table feeds parsing, --help, the man page and the completions. */
struct option_table options_of(struct arena *arena, const struct command *command);
/* "-o, --output" */
struct phrase option_spelling(const struct option_info *option);
/* The index of the first word that is neither an option nor an option's value, or 0. */
int options_command_word(int argc, char **argv);
/* `word` is "--name", "--name=value" or "-n". NULL when there is no such option. */
const struct option_info *option_find(const struct option_table *table, const char *word);
bool options_parse(struct invocation *invocation, int argc, char **argv, struct error *err);
/* The last value given, or NULL. */
const char *option_text(const struct invocation *invocation, const char *name);
bool option_given(const struct invocation *invocation, const char *name);
/* Leaves *value alone when the option is absent. */
bool option_number(const struct invocation *invocation, const char *name, double least, double most,
                   double *value, struct error *err);

/* help.c */
void help_print(struct invocation *invocation);

/* output.c */
/* A canvas as wide as the terminal, or as --width says. */
struct canvas output_canvas(const struct invocation *invocation, struct arena *arena);
int output_terminal_width(FILE *stream);
void output_line(const struct invocation *invocation, const struct line *line, FILE *stream);
void output_print(const struct invocation *invocation, const struct canvas *canvas, FILE *stream);
/* Redraws the one line of progress, where standard error is a terminal; NULL erases it. */
void output_status(const struct invocation *invocation, struct line *line);
/* Prints and releases the value. */
void output_json(json_t *value);
/* "mitibench: MESSAGE" on standard error. */
void output_message(const char *format, ...) PRINTF_LIKE(1, 2);
/* Prints "Session 3 is CHANGE." for each, or {"CHANGE": [3]} as JSON. */
enum exit_status output_sessions_changed(const struct invocation *invocation, const char *change,
                                         const int *ids, int count);
/* Prints the error, and returns the exit status of its kind. */
enum exit_status output_error(const struct error *err);

/* results.c */
/* Each returns a session that the invocation owns, or NULL. A reference is a number, a name, "last" or a
 * path. */
struct session *results_read_file(struct invocation *invocation, const char *path, struct error *err);
const struct session *results_open(struct invocation *invocation, const char *reference, struct error *err);
/* Checks the options, and opens every operand. Returns a pick for each, or NULL. */
const struct pick *results_pick(struct invocation *invocation, struct error *err);
/* Names each damaged session on standard error, and tells whether there was one. */
bool results_report_damage(const struct pick *picks, int count);
/* Prints sessions as text or JSON, under the options of GROUP_COMPARE, and applies --fail-above. */
enum exit_status results_print(struct invocation *invocation, const struct pick *picks, int count);
/* Checks those options before any work is done. */
bool results_check_options(struct invocation *invocation, struct error *err);

/* command_subrun.c: one line of a subrun's stream, which it releases; and the line that says why the subrun
 * cannot run. */
void subrun_print(json_t *line);
enum exit_status subrun_refuse(const struct error *err);

enum exit_status command_status(struct invocation *invocation);
enum exit_status command_list(struct invocation *invocation);
enum exit_status command_setup(struct invocation *invocation);
enum exit_status command_run(struct invocation *invocation);
enum exit_status command_campaign(struct invocation *invocation);
enum exit_status command_subrun(struct invocation *invocation);
enum exit_status command_host(struct invocation *invocation);
enum exit_status command_resume(struct invocation *invocation);
enum exit_status command_stop(struct invocation *invocation);
enum exit_status command_compare(struct invocation *invocation);
enum exit_status command_import(struct invocation *invocation);
enum exit_status command_export(struct invocation *invocation);
enum exit_status command_history(struct invocation *invocation);
enum exit_status command_rename(struct invocation *invocation);
enum exit_status command_delete(struct invocation *invocation);
enum exit_status command_restore(struct invocation *invocation);
enum exit_status command_completions(struct invocation *invocation);
enum exit_status command_complete(struct invocation *invocation);
enum exit_status command_manual(struct invocation *invocation);

#endif
