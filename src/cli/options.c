/* The command line's own options, and the parser of all options. */
#include "options.h"

#include "mitibench/export.h"

#include <string.h>

/* The options of a plan and of a comparison come from their own tables of fields. */
static const struct option_info own_options[] = {
    {"plan", "FILE", GROUP_PLAN, "start from a plan file; other options add to it", 0},
    {"dry-run", NULL, GROUP_PLAN, "check and show the plan; with --json, print it as a plan file", 0},
    {"detach", NULL, GROUP_DETACH, "return at once; the run goes on alone", 0},
    {"size", "quick|full", GROUP_SETUP, "prepare the inputs of this size (default quick)", 0},
    {"source", "TARBALL", GROUP_SETUP, "build this source tree, not the distribution's", 0},
    {"arch", "i686", GROUP_SETUP, "with `guest`: prepare the 32-bit guest", 0},
    {"yes", NULL, GROUP_ASKS, "do not ask first", 'y'},
    {"from", "FILE", GROUP_STATUS, "read a saved lscpu or `grep .` dump instead of this machine", 0},
    {"filter", "REGEX", GROUP_HISTORY, "only sessions whose name, kernel, CPU or labels match", 0},
    {"trash", NULL, GROUP_HISTORY, "list the deleted sessions", 0},
    {"forever", NULL, GROUP_DELETE, "erase them; do not keep them in the trash", 0},
    {"baseline", "LABEL", GROUP_DETACH, "compare everything with this configuration", 0},
    {"format", EXPORT_FORMAT_NAMES, GROUP_EXPORT, "what to write (default: by the file's extension)", 0},
    {"output", "FILE", GROUP_EXPORT, "write to a file, not to standard output", 'o'},
    {"force", NULL, GROUP_EXPORT, "replace the file even if it is no earlier export", 0},
    {"identify", NULL, GROUP_EXPORT, "keep host names, boot lines, paths, secrets and trials' output", 0},
    {"stay", NULL, GROUP_STOP, "stay in a campaign's boot; do not reboot into the protected one", 0},
    {"direction", "lower|higher", GROUP_IMPORT, "which is better, where a file does not say", 0},
    {"decimal", "point|comma", GROUP_READ, "the decimal mark, where a file leaves it ambiguous", 0},
    {"fail-above", "PERCENT", GROUP_COMPARE,
     "exit with 3 when a cost is confirmed above this, and with 4 when that cannot be told", 0},
    {"view", "bars|costs|samples|grid", GROUP_COMPARE,
     "bars, the table of costs, bars with every sample, or a line for each host", 0},
    {"ascii", NULL, GROUP_CONSOLE, "draw with ASCII only", 0},
    {"no-mouse", NULL, GROUP_CONSOLE, "leave the mouse to the terminal, for selecting text", 0},
    {"json", NULL, GROUP_COMMON, "print JSON", 0},
    {"width", "N", GROUP_COMMON, "lay text out for N columns", 0},
    {"theme", "NAME", GROUP_COMMON, "default, light, mono, high-contrast, or one of your own", 0},
    {"help", NULL, GROUP_COMMON, "show this help", 'h'},
    {"version", NULL, GROUP_COMMON, "show the version", 0},
};

const struct command *command_find(const struct command_table *commands, const char *name)
{
    EACH (command, *commands)
        if (text_equal(command->name, name))
            return command;
    return NULL;
}

struct option_table options_of(struct arena *arena, const struct command *command)
{
    struct option_table table = {0};
    for (int i = 0; (command->groups & GROUP_PLAN) && i < plan_field_count; i++)
        *VECTOR_ADD(arena, table) = (struct option_info){plan_fields[i].name, plan_fields[i].argument,
                                                         GROUP_PLAN, plan_fields[i].help, 0};
    for (int i = 0; (command->groups & GROUP_VIEW) && i < comparison_field_count; i++) {
        const struct field *field = &comparison_fields[i];
        *VECTOR_ADD(arena, table) =
            (struct option_info){field->name, field->argument, GROUP_VIEW, field->help, 0};
    }
    for (int i = 0; i < COUNT_OF(own_options); i++)
        if (own_options[i].group & (command->groups | GROUP_COMMON))
            *VECTOR_ADD(arena, table) = own_options[i];
    return table;
}

struct phrase option_spelling(const struct option_info *option)
{
    return option->letter ? phrase_of("-%c, --%s", option->letter, option->name)
                          : phrase_of("--%s", option->name);
}

int options_command_word(int argc, char **argv)
{
    for (int i = 1; i < argc && !text_equal(argv[i], "--"); i++) {
        if (argv[i][0] != '-')
            return i;
        for (int k = 0; k < COUNT_OF(own_options); k++)
            if (own_options[k].argument && text_starts(argv[i], "--") &&
                text_equal(argv[i] + 2, own_options[k].name)) {
                i++;
                break;
            }
    }
    return 0;
}

const struct option_info *option_find(const struct option_table *table, const char *word)
{
    const size_t length = strcspn(word, "=");
    EACH (option, *table)
        if (word[1] == '-'
                ? length == strlen(option->name) + 2 && strncmp(word + 2, option->name, length - 2) == 0
                : word[1] == option->letter && !word[2])
            return option;
    return NULL;
}

/* Takes the option at argv[*at], and steps past its value. There are no abbreviations: a script that used one
 * would break when a later release adds a similar option. */
static bool take_option(struct invocation *invocation, const struct option_table *table, int argc,
                        char **argv, int *at, struct error *err)
{
    const char *word = argv[*at], *name = invocation->command->name;
    const struct option_info *option = option_find(table, word);
    const char *equals = strchr(word, '=');
    if (!option)
        return error_refuse(err, "unknown option '%s'; see `mitibench %s%s--help`", word, name,
                            *name ? " " : "");
    if (!option->argument && equals)
        return error_refuse(err, "--%s takes no value", option->name);
    if (option->argument && !equals && (*at + 1 == argc || text_equal(argv[*at + 1], "--")))
        return error_refuse(err, "--%s needs a value: %s", option->name, option->argument);
    const char *text = "yes";
    if (option->argument)
        text = equals ? equals + 1 : argv[++*at];
    *VECTOR_ADD(&invocation->arena, invocation->options) = (struct named_text){option->name, text};
    return true;
}

static bool check_operands(const struct invocation *invocation, struct error *err)
{
    const struct command *command = invocation->command;
    const int count = invocation->operands.count;
    if (option_given(invocation, "help") || option_given(invocation, "version") ||
        (count >= command->least && (command->most < 0 || count <= command->most)))
        return true;
    return error_refuse(err, "too %s arguments; usage: mitibench %s %s",
                        count < command->least ? "few" : "many", command->name, command->operands);
}

bool options_parse(struct invocation *invocation, int argc, char **argv, struct error *err)
{
    const int command_word = options_command_word(argc, argv);
    invocation->command = command_find(&invocation->commands, command_word ? argv[command_word] : "");
    if (!invocation->command)
        return error_refuse(err, "there is no command '%s'; `mitibench --help` lists them",
                            argv[command_word]);

    const struct option_table table = options_of(&invocation->arena, invocation->command);
    struct strings *rest = NULL;
    for (int i = 1; i < argc; i++) {
        if (i == command_word)
            continue;
        if (!rest && text_equal(argv[i], "--"))
            rest = invocation->command->groups & GROUP_PLAN ? &invocation->trailing : &invocation->operands;
        else if (rest || argv[i][0] != '-' || !argv[i][1])
            strings_add(&invocation->arena, rest ? rest : &invocation->operands, argv[i]);
        else if (!take_option(invocation, &table, argc, argv, &i, err))
            return false;
    }
    if (rest == &invocation->trailing && !invocation->trailing.count)
        return error_refuse(err, "a command must follow --");
    return check_operands(invocation, err);
}

const char *option_text(const struct invocation *invocation, const char *name)
{
    const char *text = NULL;
    EACH (option, invocation->options)
        if (text_equal(option->name, name))
            text = option->text;
    return text;
}

bool option_given(const struct invocation *invocation, const char *name)
{
    return option_text(invocation, name) != NULL;
}

bool option_number(const struct invocation *invocation, const char *name, double least, double most,
                   double *value, struct error *err)
{
    const char *text = option_text(invocation, name);
    if (!text)
        return true;
    const struct phrase digits = phrase_of("%.*s", (int)strlen(text) - text_ends(text, "%"), text);
    return (number_parse(digits.text, value) && *value >= least && *value <= most) ||
           error_refuse(err, "--%s takes a number from %g to %g, not '%s'", name, least, most, text);
}
