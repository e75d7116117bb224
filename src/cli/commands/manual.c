/* `internal-manual`: the man page's sections on commands and options, from the tables that parse them. */
#include "../invocation.h"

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

static void print_group(struct arena *arena, enum option_group group)
{
    struct strings takers = {0};
    for (int i = 0; i < command_count; i++)
        if (commands[i].help && (commands[i].groups & group))
            strings_add(arena, &takers, text_or(commands[i].name, "the console"));
    if (!takers.count && group != GROUP_COMMON)
        return;
    printf(".SS For %s\n", takers.count ? roff(arena, strings_join(arena, &takers, ", ")) : "every command");
    const struct option_table table = options_of(arena, &(struct command){.groups = group});
    EACH (option, table)
        if (option->group == group)
            print_entry(arena, option_spelling(option).text, option->argument, option->help);
}

enum exit_status command_manual(struct invocation *invocation)
{
    struct arena *arena = &invocation->arena;
    unsigned groups = GROUP_COMMON;
    puts(".SH COMMANDS");
    for (int i = 0; i < command_count; i++) {
        groups |= commands[i].groups;
        if (*commands[i].name && commands[i].help)
            print_entry(arena, commands[i].name, commands[i].operands, commands[i].help);
    }
    puts(".SH OPTIONS");
    for (unsigned group = 1; group <= groups; group *= 2)
        print_group(arena, group);
    return EXIT_DONE;
}
