/* Parses the command line. One table of options feeds parsing, --help, the man page and the completions. */
#ifndef MITIBENCH_CLI_OPTIONS_H
#define MITIBENCH_CLI_OPTIONS_H

#include "invocation.h"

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

/* NULL when there is none. */
const struct command *command_find(const struct command_table *commands, const char *name);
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

#endif
