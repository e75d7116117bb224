/* Lists a command's options as rows, one value in each, and changes them. */
#include "command_rows.h"

#define STEP_OPTIONS "setup prepare cleanup"

/* Those that follow the commands, in the form's order. */
static const struct option_row {
    const char *heading, *name, *blank, *help;
} option_rows[] = {
    {"Server", "server", "none",
     "Starts before each trial and ends after it. {port} is a free loopback port and {scratch} a private "
     "folder, here and in every other line."},
    {NULL, "ready", "when it listens on {port}",
     "What shows that the server is up: port:N, socket:PATH or output:REGEX."},
    {NULL, "toggle-on", "server",
     "Who runs under a process toggle where there is a server: the server, the client (the command), or "
     "both."},
    {"Untimed steps", "setup", "none", "Runs once for each configuration, before its first trial."},
    {NULL, "prepare", "none", "Runs before each trial and its server, as `make clean` would."},
    {NULL, "cleanup", "none", "Runs after each trial, even a failed or interrupted one."},
    {"Build", "build", "none",
     "Builds the program for each side, in a private copy, such as: make -j2. Setup then offers the "
     "compiler's mitigations."},
    {NULL, "source", "this folder", "The tree that is copied and built. The command runs in the copy."},
    {NULL, "cc", "$CC, or cc", "The compiler, such as clang."},
    {NULL, "cflags", "none",
     "Further flags for every call of the compiler. {name} takes a parameter's value."},
    {"Input and exit", "input", "none", "A file that the command reads as its standard input in each trial."},
    {NULL, "env", "as inherited", "NAME=VALUE: a variable for the command, its server and its steps."},
    {NULL, "ok-exit", "0", "Exit statuses that count as success beside 0, such as: 1,2"},
    {"Figures", "pattern", "none: the command is timed",
     "A regular expression whose first group takes the figure from the output, such as: Requests/sec: "
     "+([\\d.]+)"},
    {NULL, "unit", "none", "The unit of the figure that the pattern takes, such as ms or req/s."},
    {NULL, "higher-is-better", "as the unit says", "That figure is a rate, or the like."},
    {NULL, "lower-is-better", "as the unit says", "That figure is a time, or the like."},
    {NULL, "figure", "no further ones",
     "A further figure of the same trials: cpu, server-cpu, memory, or NAME[:UNIT[:higher]]=REGEX."},
};

static void add_commands(struct arena *arena, const struct plan *command, struct command_rows *rows)
{
    const int count = command->commands.count;
    const struct field *line = plan_field_find("command"), *label = plan_field_find("label");
    const char *help = "The command line to measure. It runs through sh -c only if it has shell syntax. "
                       "{name} takes a parameter from vary or set in the options.";
    for (int i = 0; i < count; i++) {
        const char *name = count > 1 ? arena_printf(arena, "command %d", i + 1) : "command";
        *VECTOR_ADD(arena, *rows) = (struct command_row){
            .field = line, .item = i, .label = name, .help = help, .value = command->commands.items[i]};
        *VECTOR_ADD(arena, *rows) = (struct command_row){.field = label,
                                                         .item = i,
                                                         .label = "label",
                                                         .help = "A short name for that command in reports.",
                                                         .value = plan_label(command, i),
                                                         .blank = "none"};
    }
    struct command_row adding = {
        .field = line, .item = count, .label = "command", .help = help, .blank = "none yet"};
    if (count) {
        adding.label = "+ command";
        adding.blank = "";
        adding.help =
            "With a toggle at \"both\", each command gets its own cost. With none, the commands are "
            "compared with the first.";
    }
    *VECTOR_ADD(arena, *rows) = adding;
}

static void add_option(struct arena *arena, const struct plan *command, const struct option_row *option,
                       struct command_rows *rows)
{
    const struct field *field = plan_field_find(option->name);
    const struct strings values = plan_get(arena, command, field);
    const bool is_step = text_has_word(STEP_OPTIONS, option->name);
    struct command_row row = {.field = field,
                              .heading = option->heading,
                              .label = option->name,
                              .help = option->help,
                              .blank = option->blank};
    if (is_step && command->commands.count > 1)
        row.help = arena_printf(arena, "%s Give one for all the commands, or one for each.", row.help);
    for (; row.item < values.count; row.item++) {
        row.value = values.items[row.item];
        if (is_step && values.count > 1)
            row.label = arena_printf(arena, "%s %d", option->name, row.item + 1);
        *VECTOR_ADD(arena, *rows) = row;
        row.heading = NULL;
    }
    row.value = NULL;
    if (values.count) {
        row.label = arena_printf(arena, "+ %s", option->name);
        row.blank = "";
    }
    const bool takes_more = field->type == FIELD_LIST && (!is_step || values.count < command->commands.count);
    if (!values.count || takes_more)
        *VECTOR_ADD(arena, *rows) = row;
}

struct command_rows command_rows_list(struct arena *arena, const struct plan *command)
{
    struct command_rows rows = {0};
    add_commands(arena, command, &rows);
    for (int i = 0; i < COUNT_OF(option_rows); i++)
        add_option(arena, command, &option_rows[i], &rows);
    return rows;
}

/* A NULL text removes the item. A list that is too short for it is filled up with empty texts. */
static void set_item(struct arena *arena, struct plan *command, const struct field *field, int item,
                     const char *text)
{
    const struct strings earlier = plan_get(arena, command, field);
    const int count = text ? int_max(earlier.count, item + 1) : earlier.count;
    struct error lists_take_any_text;
    field_set(arena, command, field, NULL, &lists_take_any_text);
    for (int i = 0; i < count; i++) {
        const char *kept = i < earlier.count ? earlier.items[i] : "";
        if (i != item || text)
            field_set(arena, command, field, i == item ? text : kept, &lists_take_any_text);
    }
}

static void remove_command(struct arena *arena, struct plan *command, int item)
{
    const struct strings steps = text_words(arena, STEP_OPTIONS);
    set_item(arena, command, plan_field_find("command"), item, NULL);
    set_item(arena, command, plan_field_find("label"), item, NULL);
    EACH (step, steps)
        if (plan_get(arena, command, plan_field_find(*step)).count > 1)
            set_item(arena, command, plan_field_find(*step), item, NULL);
}

bool command_set_value(struct arena *arena, struct plan *command, const struct field *field, int item,
                       const char *text, struct error *err)
{
    if (*text && field->type == FIELD_FLAG) /* the two directions exclude each other */
        command->higher_is_better = command->lower_is_better = false;
    if (field->type != FIELD_LIST)
        return field_set(arena, command, field, text_or(text, NULL), err);
    if (!*text && text_equal(field->name, "command"))
        remove_command(arena, command, item);
    else
        set_item(arena, command, field, item, text_equal(field->name, "label") ? text : text_or(text, NULL));
    return true;
}
