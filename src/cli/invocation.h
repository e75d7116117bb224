/* A parsed command line: what every subcommand is given. */
#ifndef MITIBENCH_INVOCATION_H
#define MITIBENCH_INVOCATION_H

#include "mitibench/comparison.h"
#include "mitibench/history.h"
#include "mitibench/import.h"
#include "mitibench/theme.h"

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
    GROUP_FILTER = 1 << 15,
    GROUP_TOP = 1 << 16,
    GROUP_RESUME = 1 << 17,
    GROUP_READ_FORMAT = 1 << 18, /* apart from GROUP_READ, since the --format of `export` is what it writes */
    GROUP_BISECT = 1 << 19,
};

struct invocation;

struct command {
    const char *name;     /* empty for the console */
    const char *operands; /* as the usage line writes them */
    int least, most;      /* operands; -1: any number */
    unsigned groups;      /* bits of enum option_group */
    const char *help;     /* NULL hides the command */
    enum exit_status (*run)(struct invocation *invocation);
};

/* The first is the console. */
struct command_table {
    const struct command *items;
    int count;
};

/* The command line's own options. One that is absent is NULL, false or NAN. */
struct cli_options {
    const char *plan_file;
    bool dry_run, detach, yes;
    const char *size, *source, *architecture; /* of `setup`; a run's are in its plan */
    const char *dump;                         /* a file that describes another machine */
    const char *filter;
    const char *more;       /* a time, as it was typed */
    const char *good, *bad; /* of `bisect`, as are the next two lines */
    struct strings skips;
    bool afresh;
    bool trash, forever, stay;
    const char *format, *output;
    bool force, identify;
    const char *read_as;
    const char *decimal, *read_format;
    struct column_choice columns;
    double fail_above_pct;
    const char *view;
    struct strings pids, services, cgroups; /* of `top`, as are the next two lines */
    double for_seconds;
    const char *by, *sort, *name;
    bool ascii, no_mouse, json;
    double width; /* columns */
    const char *theme;
    bool help, version;
};

struct invocation {
    struct arena arena;
    struct command_table commands; /* all of them, for help and completion */
    const struct command *command;
    struct cli_options options;
    struct named_texts
        plan_options; /* in the order given, to apply over a plan file; a flag's text is "yes" */
    struct strings operands;
    struct strings trailing; /* after -- */
    struct history history;
    struct theme theme;
    struct comparison_options view;
    struct gate gate; /* set by operands_check_options() */
    bool utf8_locale;
    VECTOR(struct session *) sessions; /* released at the end */
};

/* Takes over a session, which may be NULL, and returns it. */
static inline struct session *invocation_keep(struct invocation *invocation, struct session *session)
{
    *VECTOR_ADD(&invocation->arena, invocation->sessions) = session;
    return session;
}

#endif
