/* Parses the command line. One table of options feeds parsing, --help, the man page and the completions. */
#ifndef MITIBENCH_CLI_OPTIONS_H
#define MITIBENCH_CLI_OPTIONS_H

#include "invocation.h"
#include "mitibench/field.h"

/* The member of the invocation that takes an option's value. */
enum option_owner { OWNER_CLI, OWNER_PLAN, OWNER_COMPARISON };

struct option_info {
    struct field field;
    enum option_group group;
    enum option_owner owner;
    char letter; /* of the short form, or 0 */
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
/* Finds the command, and fills in its options and operands. */
bool options_parse(struct invocation *invocation, int argc, char **argv, struct error *err);

#endif
