/* `help` and --help, from the tables that parse the command line. */
#include "../options.h"
#include "../output.h"
#include "commands.h"

enum { TERM_WIDTH = 28 };

static void add_term(struct canvas *canvas, const char *term, const char *help)
{
    const bool fits = text_width(term) < TERM_WIDTH - 1;
    if (!fits)
        line_printf(canvas_line(canvas), ROLE_TEXT, "  %s", term);
    canvas_wrap(canvas, ROLE_TEXT, phrase_of("  %-*s", TERM_WIDTH, fits ? term : "").text, help);
}

static void add_title(struct canvas *canvas, const char *title)
{
    canvas_line(canvas);
    line_add(canvas_line(canvas), ROLE_TITLE, title);
}

void help_print(struct invocation *invocation)
{
    struct arena *arena = &invocation->arena;
    struct canvas canvas = output_canvas(invocation, arena);
    const struct command *command = invocation->command;
    if (*command->name) {
        line_printf(canvas_line(&canvas), ROLE_TEXT, "Usage: mitibench %s [OPTIONS] %s", command->name,
                    command->operands);
        canvas_wrap(&canvas, ROLE_TEXT, "       ", command->help);
    } else {
        line_add(canvas_line(&canvas), ROLE_TEXT, "Usage: mitibench [COMMAND] [OPTIONS]");
        canvas_wrap(&canvas, ROLE_TEXT, "",
                    "Measures what CPU vulnerability mitigations cost on this machine and your workload. "
                    "Without a command, it opens the console.");
        add_title(&canvas, "Commands");
        EACH (listed, invocation->commands)
            if (*listed->name && listed->help)
                add_term(&canvas, arena_printf(arena, "%s %s", listed->name, listed->operands), listed->help);
    }
    add_title(&canvas, "Options");
    const struct option_table table = options_of(arena, command);
    EACH (option, table)
        add_term(
            &canvas,
            arena_printf(arena, "%s %s", option_spelling(option).text, text_or(option->field.argument, "")),
            option->field.help);
    canvas_line(&canvas);
    canvas_wrap(&canvas, ROLE_TEXT, "",
                "SESSION is a number, a name, `last`, or a file that can be imported. Exit status: 0 done; 1 "
                "a workload or file failed; 2 wrong usage, or a toggle that cannot be switched here; 3 "
                "--fail-above was exceeded; 4 --fail-above or bisect cannot tell; 130 interrupted.");
    canvas_wrap(&canvas, ROLE_TEXT, "Example: ", "mitibench run --vary ssbd -- gzip -kf big.log");
    output_print(invocation, &canvas, stdout);
}

enum exit_status command_help(struct invocation *invocation)
{
    const char *name = invocation->operands.count ? invocation->operands.items[0] : "";
    const struct command *named = command_find(&invocation->commands, name);
    invocation->command = named ? named : &invocation->commands.items[0];
    help_print(invocation);
    return EXIT_DONE;
}
