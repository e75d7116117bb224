/* Describes a command: how it is started, who runs under a toggle, and what is measured. */
#include "command_text.h"

#include "setup_state.h"

#include "mitibench/catalog.h"
#include "mitibench/command_line.h"

#include <string.h>

const char *command_summary(struct arena *arena, const struct plan *command)
{
    if (command->commands.count > 1)
        return arena_printf(arena, "%d commands", command->commands.count);
    return command->commands.count ? command->commands.items[0] : "Yours: press c";
}

static const char *server_sentence(const struct recipe *recipe, const char *toggle_on)
{
    static const char *const sentences[] = {
        [TOGGLED_SERVER] = " A server starts for each trial, and it alone runs under a process toggle.",
        [TOGGLED_CLIENT] = " A server starts for each trial; only the command runs under a process toggle.",
        [TOGGLED_BOTH] = " A server starts for each trial, and both run under a process toggle."};
    if (!recipe->server.start)
        return "";
    return sentences[toggle_on ? toggled_side_from_name(toggle_on) : recipe->toggled];
}

static const char *figures_text(struct arena *arena, const struct workload *workload)
{
    struct strings names = {0};
    EACH (figure, workload->figures) {
        const struct heading *heading = &figure->heading;
        if (heading->secondary)
            strings_add(arena, &names, heading->title);
        else if (figure->source == FIGURE_PATTERN)
            strings_add(arena, &names,
                        arena_printf(arena, "%s from its output", text_or(heading->unit, "a number")));
        else
            strings_add(arena, &names, text_or(heading->description, heading->title));
    }
    return strings_join(arena, &names, ", ");
}

/* `toggle_on` is the plan's, which overrides the recipe's; or NULL. */
static void describe(struct canvas *canvas, const struct workload *workload, const char *toggle_on)
{
    const struct recipe *recipe = workload->recipe;
    canvas_wrap(canvas, ROLE_TEXT, " ",
                arena_printf(canvas->arena, "Runs %s.%s Measured: %s.",
                             command_line_needs_shell(recipe->trial) ? "through sh -c" : "without a shell",
                             server_sentence(recipe, toggle_on), figures_text(canvas->arena, workload)));
    const struct named_text lines[] = {{"command", recipe->trial},    {"server", recipe->server.start},
                                       {"setup", recipe->setup_each}, {"prepare", recipe->before},
                                       {"cleanup", recipe->cleanup},  {"input", recipe->input},
                                       {"folder", recipe->directory}, {"file", recipe->path}};
    for (int i = 0; i < COUNT_OF(lines); i++)
        if (lines[i].text)
            canvas_wrap(canvas, ROLE_QUIET, phrase_of(" %-8s ", lines[i].name).text, lines[i].text);
    if (workload->parameters.count)
        canvas_wrap(canvas, ROLE_QUIET,
                    " To vary or set (o): ", strings_join(canvas->arena, &workload->parameters, ", "));
}

void command_describe_saved(const struct app *app, struct canvas *canvas, const struct workload *workload)
{
    describe(canvas, workload, app->setup->plan.toggle_on);
}

void command_describe_typed(const struct app *app, struct canvas *canvas)
{
    struct plan plan = setup_command_plan(app, canvas->arena, &app->setup->command);
    struct workloads workloads = {0};
    struct error err;
    if (!plan.commands.count) {
        canvas_wrap(
            canvas, ROLE_TEXT, " ",
            "Any command, timed from exec to exit. Its form adds a server, steps before and after each "
            "trial, and figures from its output, and saves it all as a workload.");
        return;
    }
    if (plan.commands.count > 1)
        canvas_wrap(canvas, ROLE_TEXT, " ",
                    plan_compares_commands(&app->setup->plan)
                        ? "No toggle is varied, so the commands are compared with the first."
                        : "Each is a workload. To compare them with each other, vary no toggle and tick "
                          "nothing else.");
    plan.explain = true; /* which makes a workload of each command */
    if (!catalog_read_commands(canvas->arena, &plan, &workloads, &err)) {
        canvas_wrap(canvas, ROLE_WARNING, " ", err.message);
        return;
    }
    EACH (workload, workloads)
        describe(canvas, workload, NULL);
}

/* The end of the word at `text`, whose quotes may hold spaces. */
static const char *word_end(const char *text)
{
    for (bool is_quoted = false; *text && (is_quoted || *text != ' '); text++) {
        if (*text == '\'')
            is_quoted = !is_quoted;
        else if (*text == '\\' && !is_quoted && text[1])
            text++;
    }
    return text;
}

/* A word that is longer than a line goes on in the first column, since an indent would split it. */
static struct line *add_word(struct canvas *canvas, struct line *line, const char *word, int last_column)
{
    bool is_quoted = false;
    while (*word) {
        const char *start = word;
        if (line->count >= last_column) {
            line_add(line, ROLE_TEXT, is_quoted ? "'\\" : "\\");
            line = canvas_line(canvas);
            line_add(line, ROLE_TEXT, is_quoted ? "'" : "");
        }
        const wchar_t character = text_next(&word);
        if (character == '\'')
            is_quoted = !is_quoted;
        else if (character == '\\' && !is_quoted)
            text_next(&word);
        line_add(line, ROLE_TEXT, arena_copy_bytes(canvas->arena, start, (size_t)(word - start)));
    }
    return line;
}

void command_wrap_for_shell(struct canvas *canvas, const char *text)
{
    enum { INDENT = 2, MARGIN = 4 /* for a wide character, a quote and the backslash */ };
    const int last_column = canvas->width - MARGIN;
    struct line *line = canvas_line(canvas);
    bool follows_option = false;
    line_add(line, ROLE_TEXT, " $");
    while (*text) {
        const char *end = word_end(text);
        const char *word = arena_copy_bytes(canvas->arena, text, (size_t)(end - text));
        const bool has_value = word[0] == '-' && *end && end[1] != '-';
        const char *unit_end = has_value ? word_end(end + 1) : end; /* an option stays with its value */
        const int width = text_width(arena_copy_bytes(canvas->arena, text, (size_t)(unit_end - text)));
        if (line->count + 1 + width > last_column && !follows_option) {
            line_add(line, ROLE_TEXT, " \\");
            line = canvas_line(canvas);
            line_fit(line, INDENT);
        }
        line_add(line, ROLE_TEXT, " ");
        line = add_word(canvas, line, word, last_column);
        follows_option = has_value;
        text = end + strspn(end, " ");
    }
}
