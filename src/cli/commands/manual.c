/* `internal-manual`: the man page's sections on commands and options, from the tables that parse them. */
#include "../options.h"
#include "commands.h"

static const char *roff(struct arena *arena, const char *text)
{
    static const char *const escapes[][2] = {{"\\", "\\e"}, {"-", "\\-"}, {"`", "\\(ga"}, {"'", "\\(aq"}};
    for (int i = 0; i < COUNT_OF(escapes); i++)
        text = text_replace(arena, text, escapes[i][0], escapes[i][1]);
    return text;
}

static void print_entry(struct arena *arena, const char *term, const char *argument, const char *help)
{
    printf(".TP\n\\fB%s\\fR%s%s\n\\&%s\n", roff(arena, term), text_empty(argument) ? "" : " ",
           roff(arena, text_or(argument, "")), roff(arena, help));
}

static void print_group(struct arena *arena, const struct command_table *commands, enum option_group group)
{
    struct strings takers = {0};
    EACH (command, *commands)
        if (command->help && (command->groups & group))
            strings_add(arena, &takers, text_or(command->name, "the console"));
    if (!takers.count && group != GROUP_COMMON)
        return;
    printf(".SS For %s\n", takers.count ? roff(arena, strings_join(arena, &takers, ", ")) : "every command");
    const struct option_table table = options_of(arena, &(struct command){.groups = group});
    EACH (option, table)
        if (option->group == group)
            print_entry(arena, option_spelling(option).text, option->field.argument, option->field.help);
}

enum exit_status command_manual(struct invocation *invocation)
{
    struct arena *arena = &invocation->arena;
    unsigned groups = GROUP_COMMON;
    puts(".SH COMMANDS");
    EACH (command, invocation->commands) {
        groups |= command->groups;
        if (*command->name && command->help)
            print_entry(arena, command->name, command->operands, command->help);
    }
    puts(".SH OPTIONS");
    for (unsigned group = 1; group <= groups; group *= 2)
        print_group(arena, &invocation->commands, group);
    return EXIT_DONE;
}
