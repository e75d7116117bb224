/* Makes workloads of a plan's commands. Each is first described as a workload file would, so that both run
 * alike. */
#include "commands.h"
#include "description.h"

#include "mitibench/catalog.h"
#include "mitibench/command_line.h"

#include <string.h>
#include <strings.h>

/* As the user typed it. */
static const char *typed_line(struct arena *arena, const struct plan *plan, int command)
{
    return command < plan->commands.count ? plan->commands.items[command]
                                          : text_shell_join(arena, &plan->command);
}

static const char *trial_line(struct arena *arena, const struct plan *plan, int command)
{
    return command < plan->commands.count ? plan->commands.items[command]
                                          : command_line_of_words(arena, &plan->command);
}

static json_t *main_figure(const struct plan *plan)
{
    if (!plan->pattern) {
        const bool is_cpu = text_equal(plan->metric, "cpu");
        return json_pack("{ss ss ss}", "clock", is_cpu ? "cpu" : "elapsed", "description",
                         is_cpu ? "CPU time" : "Elapsed time", "unit", "seconds");
    }
    json_t *figure = json_pack("{ss ss*}", "pattern", plan->pattern, "unit", plan->unit);
    if (plan->higher_is_better || plan->lower_is_better)
        json_put_text(figure, "direction", plan->higher_is_better ? "higher" : "lower");
    return figure;
}

static json_t *refuse_figure(const char *spec, struct error *err)
{
    error_refuse(err, "--figure takes cpu, server-cpu, memory or NAME[:UNIT[:higher]]=REGEX, not '%s'", spec);
    return NULL;
}

static json_t *pattern_figure(struct arena *arena, const char *spec, struct error *err)
{
    const char *pattern = strchr(spec, '=') + 1;
    const struct strings parts =
        text_split(arena, arena_copy_bytes(arena, spec, (size_t)(pattern - 1 - spec)), ":");
    const char *name = parts.items[0], *unit = parts.count > 1 ? text_or(parts.items[1], NULL) : NULL;
    enum direction direction =
        parts.count > 2 ? direction_from_name(text_lower(arena, parts.items[2])) : DIRECTION_UNKNOWN;
    bool captures;
    if (!*name || !*pattern || parts.count > 3 || (parts.count == 3 && !direction) ||
        (unit && direction_from_name(unit)))
        return refuse_figure(spec, err);
    if (!pattern_captures_unit(pattern, &captures, err))
        return NULL;
    const char *spelled = captures ? "" : pattern_unit(arena, pattern);
    if (!unit && direction_of_unit(spelled))
        unit = spelled;
    const char *const hints[] = {text_or(unit, ""), spelled, name};
    for (int i = 0; !direction && i < COUNT_OF(hints); i++)
        direction = direction_of_unit(hints[i]);
    if (!direction && (unit || !captures)) /* else the unit that it captures may yet tell */
        direction = DIRECTION_LOWER;
    return json_pack("{ss ss ss* ss*}", "title", name, "pattern", pattern, "unit", unit, "direction",
                     direction_name(direction));
}

static json_t *further_figure(struct arena *arena, const struct plan *plan, const char *spec,
                              struct error *err)
{
    const char *clock = text_lower(arena, spec);
    if (strchr(spec, '='))
        return pattern_figure(arena, spec, err);
    if (text_equal(clock, "server-cpu") && !plan->server) {
        error_refuse(err, "--figure server-cpu needs a --server");
        return NULL;
    }
    if (text_equal(clock, "memory"))
        return json_pack("{ss ss}", "title", clock, "clock", clock);
    if (text_equal(clock, "cpu") || text_equal(clock, "server-cpu"))
        return json_pack("{ss ss ss}", "title", clock, "clock", clock, "unit", "seconds");
    return refuse_figure(spec, err);
}

static bool add_figures(struct arena *arena, const struct plan *plan, json_t *description, struct error *err)
{
    struct strings titles = {0};
    json_t *figures = json_pack("[o]", main_figure(plan));
    json_put(description, "figures", figures);
    if (plan->figures.count >= MAX_FIGURES)
        return error_refuse(err, "--figure is given more often than the limit of %d", MAX_FIGURES - 1);
    EACH (spec, plan->figures) {
        json_t *figure = further_figure(arena, plan, *spec, err);
        if (!figure)
            return false;
        json_array_append_new(figures, figure);
        const char *title = json_text(figure, "title");
        if (strings_find(&titles, title) >= 0)
            return error_refuse(err, "two figures are named %s; give each a name of its own", title);
        strings_add(arena, &titles, title);
    }
    return true;
}

static bool add_environment(struct arena *arena, const struct plan *plan, json_t *description,
                            struct error *err)
{
    json_t *variables = json_object();
    json_put(description, "inherit_env", json_true());
    json_put(description, "env", variables);
    EACH (variable, plan->environment) {
        const size_t length = strcspn(*variable, "=");
        if (!length || !(*variable)[length])
            return error_refuse(err, "--env takes NAME=VALUE, not '%s'", *variable);
        json_put_text(variables, arena_copy_bytes(arena, *variable, length), *variable + length + 1);
    }
    return true;
}

/* As in hyperfine, an option that is given once serves every command. */
static bool add_step(const struct plan *plan, int command, const char *option, const char *key,
                     json_t *description, struct error *err)
{
    const struct strings lines = plan_get(NULL, plan, plan_field_find(option));
    if (lines.count > 1 && lines.count != plan_command_count(plan))
        return error_refuse(err,
                            "--%s is given %d times for %d command%s; give it once, or once for each, and "
                            "join two steps with &&",
                            option, lines.count, plan_command_count(plan),
                            text_plural(plan_command_count(plan)));
    const char *line = lines.count ? lines.items[lines.count > 1 ? command : 0] : NULL;
    if (!text_empty(line))
        json_put_text(description, key, line);
    return true;
}

static bool add_server(const struct plan *plan, json_t *description, struct error *err)
{
    struct server_condition condition;
    if (!plan->server)
        return !plan->ready || error_refuse(err, "--ready says when a server is up; give --server too");
    const bool takes_port = placeholders_include(plan->server, PORT_PLACEHOLDER);
    const char *when = text_or(plan->ready, takes_port ? "port:{" PORT_PLACEHOLDER "}" : NULL);
    if (!when)
        return error_refuse(
            err, "--server needs --ready port:N, socket:PATH or output:REGEX, to tell when it is up");
    json_put(description, "server", json_pack("{ss ss}", "start", plan->server, "ready_when", when));
    if (plan->toggle_on)
        json_put_text(description, "toggle_on", plan->toggle_on);
    return server_condition_parse(when, &condition, err) || error_prefix(err, "--ready");
}

static void add_build(const struct plan *plan, json_t *description)
{
    const struct named_text keys[] = {{"build", plan->build}, {"cc", plan->cc}, {"cflags", plan->cflags}};
    for (int i = 0; plan->build && i < COUNT_OF(keys); i++)
        if (keys[i].text)
            json_put_text(description, keys[i].name, keys[i].text);
}

json_t *command_describe(const struct plan *plan, int command, struct error *err)
{
    struct arena scratch = {0};
    json_t *description = json_pack("{ss ss ss*}", "title",
                                    text_or(plan_label(plan, command), typed_line(&scratch, plan, command)),
                                    "steps", "commands", "directory", text_or(plan->source, plan->directory));
    bool described = add_environment(&scratch, plan, description, err) &&
                     add_step(plan, command, "setup", "setup_each", description, err) &&
                     add_step(plan, command, "prepare", "before", description, err) &&
                     add_server(plan, description, err);
    add_build(plan, description);
    json_put_text(description, "trial", trial_line(&scratch, plan, command));
    if (plan->input)
        json_put_text(description, "input", plan->input);
    if (plan->ok_exit) {
        json_put_text(description, "ok_exit", plan->ok_exit);
        described = described &&
                    (exit_statuses_parse(&scratch, plan->ok_exit, err) || error_prefix(err, "--ok-exit"));
    }
    described = described && add_step(plan, command, "cleanup", "cleanup", description, err) &&
                add_figures(&scratch, plan, description, err);
    arena_free(&scratch);
    if (described)
        return description;
    json_decref(description);
    return NULL;
}

static bool check_direction(const struct plan *plan, struct error *err)
{
    bool captures;
    if (plan->higher_is_better && plan->lower_is_better)
        return error_refuse(err, "--higher-is-better and --lower-is-better contradict each other; give one");
    if (!pattern_captures_unit(plan->pattern, &captures, err))
        return false;
    struct arena scratch = {0};
    const bool is_known =
        plan->higher_is_better || plan->lower_is_better || direction_of_unit(text_or(plan->unit, "")) ||
        direction_of_unit(pattern_unit(&scratch, plan->pattern)) || (captures && !plan->unit);
    arena_free(&scratch);
    return is_known ||
           error_refuse(err, "nothing says whether more of that figure is better or worse; give "
                             "--higher-is-better, --lower-is-better, or a --unit such as ms or ops/s");
}

static bool check_options(struct arena *arena, const struct plan *plan, struct error *err)
{
    const struct strings options = text_words(arena, COMMAND_OPTIONS " save-as");
    EACH (option, options)
        if (!plan_command_count(plan) && plan_get(arena, plan, plan_field_find(*option)).count)
            return error_refuse(err, "--%s goes with a command of your own; give one with -c, or after --",
                                *option);
    if (plan->source && !plan->build)
        return error_refuse(err, "--source names the tree that --build builds; give that too");
    if (plan_command_count(plan) > MAX_PLAN_CONFIGURATIONS)
        return error_refuse(err, "the plan has more than the limit of %d commands", MAX_PLAN_CONFIGURATIONS);
    EACH (line, plan->commands)
        if (!*text_trim(arena_copy(arena, *line)))
            return error_refuse(err, "-c needs a command, and one is empty");
    if (!plan->pattern && (plan->unit || plan->higher_is_better || plan->lower_is_better))
        return error_refuse(err, "--unit, --higher-is-better and --lower-is-better describe the figure that "
                                 "--pattern takes; give that too");
    if (plan->pattern && plan->metric && !plan->workloads.count)
        return error_refuse(err,
                            "--pattern and --metric both say what the command's figure is; give one of them");
    return !plan->pattern || check_direction(plan, err);
}

/* Those that are executed, with their placeholders. */
static struct strings identifying_words(struct arena *arena, const struct plan *plan, int command)
{
    struct strings words = plan->command;
    struct error already_checked;
    if (command < plan->commands.count)
        command_line_parse(arena, plan->commands.items[command], &(struct named_texts){0}, &words,
                           &already_checked);
    return words;
}

static bool add_command(struct arena *arena, const struct plan *plan, int command, struct workloads *own,
                        struct error *err)
{
    json_t *description = command_describe(plan, command, err);
    const bool read =
        description &&
        description_read(arena, description, (struct origin){.family = "command", .size = "quick"}, own, err);
    json_decref(description);
    if (!read)
        return false;
    struct workload *workload = &own->items[own->count - 1];
    const bool is_named_by_title = plan_label(plan, command) || plan_command_count(plan) > 1;
    workload->name = is_named_by_title ? workload->summary : "command";
    workload->family = NULL;
    workload->command = identifying_words(arena, plan, command);
    workload->parameters = recipe_placeholders(arena, workload->recipe);
    EACH (figure, workload->figures)
        figure->heading.size = NULL;
    return true;
}

/* `text`, with a number where it is among those taken already. */
static const char *distinct(struct arena *arena, struct strings *taken, const char *text)
{
    const char *numbered = text;
    for (int number = 2; strings_find(taken, numbered) >= 0; number++)
        numbered = arena_printf(arena, "%s (%d)", text, number);
    strings_add(arena, taken, numbered);
    return numbered;
}

static void retitle(struct workload *workload, const char *title)
{
    workload->summary = title;
    EACH (figure, workload->figures) {
        if (figure->heading.secondary)
            figure->heading.description = title;
        else
            figure->heading.title = title;
    }
}

static bool name_apart(struct arena *arena, const struct plan *plan, struct workloads *own, struct error *err)
{
    struct strings names = {0};
    EACH (workload, *own) {
        const char *name = distinct(arena, &names, workload->name);
        if (text_equal(name, workload->name))
            continue;
        if (plan_label(plan, INDEX_OF(workload, *own)))
            return error_refuse(err, "two commands are labelled '%s'; give each a label of its own",
                                workload->name);
        workload->name = name;
        retitle(workload, name);
    }
    return true;
}

/* One workload, which runs another of the commands in each configuration. */
static struct workload as_alternatives(struct arena *arena, const struct plan *plan,
                                       const struct workloads *own)
{
    struct workload whole = own->items[0];
    struct strings labels = {0}, values = {0};
    const char *shell = whole.figures.items[0].heading.shell;
    whole.parameters = text_words(arena, COMMAND_PARAMETER);
    EACH (workload, *own) {
        const char *value = distinct(arena, &values, typed_line(arena, plan, INDEX_OF(workload, *own)));
        *VECTOR_ADD(arena, whole.alternatives) =
            (struct alternative){value, workload->name, workload->recipe};
        strings_add(arena, &labels, workload->name);
        EACH (name, workload->parameters)
            strings_add_once(arena, &whole.parameters, *name);
        if (!text_equal(shell, workload->figures.items[0].heading.shell))
            shell = "mixed";
    }
    whole.name = "command";
    retitle(&whole, strings_join(arena, &labels, " vs "));
    EACH (figure, whole.figures)
        figure->heading.shell = shell;
    return whole;
}

bool catalog_read_commands(struct arena *arena, const struct plan *plan, struct workloads *workloads,
                           struct error *err)
{
    struct workloads own = {0};
    if (!check_options(arena, plan, err))
        return false;
    for (int command = 0; command < plan_command_count(plan); command++)
        if (!add_command(arena, plan, command, &own, err))
            return false;
    if (!name_apart(arena, plan, &own, err))
        return false;
    if (own.count && plan_compares_commands(plan)) {
        *VECTOR_ADD(arena, *workloads) = as_alternatives(arena, plan, &own);
        return true;
    }
    EACH (workload, own)
        *VECTOR_ADD(arena, *workloads) = *workload;
    return true;
}
