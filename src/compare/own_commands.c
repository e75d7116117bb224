/* Lists the user's commands that a session ran, and tells which of two sessions' are meant to be the same. */
#include "steps.h"

const struct workload_run *run_as_recorded(const struct session **session, const struct workload_run *run)
{
    if (!run->pooled_from.session)
        return run;
    *session = run->pooled_from.session;
    return run->pooled_from.run;
}

/* The runs of commands are in the order of the plan's. */
static int position_of(const struct session *session, const struct workload_run *run)
{
    int position = 0;
    for (const struct workload_run *earlier = session->workload_runs.items; earlier < run; earlier++)
        if (earlier->command.count)
            position++;
    return position;
}

struct own_command own_command_of(struct arena *arena, const struct session *session,
                                  const struct workload_run *run, int configuration)
{
    const struct configuration *chosen = &session->configurations.items[configuration];
    run = run_as_recorded(&session, run);
    const struct plan *plan = &session->plan;
    struct own_command command = {.plan = plan,
                                  .title = session->results.items[run->first_result].heading.title,
                                  .is_configuration = plan_compares_commands(plan)};
    /* Each host has all of the configurations, in one order. */
    command.position =
        command.is_configuration ? configuration % plan_command_count(plan) : position_of(session, run);
    const bool is_line = command.position < plan->commands.count;
    command.line = is_line ? plan->commands.items[command.position]
                           : text_shell_join(arena, plan->command.count ? &plan->command : &run->command);
    command.label = plan_label(plan, command.position);
    if (command.is_configuration) {
        const char *value = named_get(&chosen->parameters, COMMAND_PARAMETER);
        command.name = text_or(command.label, text_or(value, command.line));
        command.executed = command.line;
    } else {
        command.name = command.title;
        command.executed = text_shell_join(arena, &run->command);
    }
    return command;
}

bool own_command_is_line(struct arena *arena, const struct own_command *command, const char *line)
{
    const char *in_shell = arena_printf(arena, "sh -c %s", text_shell_quote(arena, line));
    return text_equal(command->line, line) || text_equal(command->executed, line) ||
           text_equal(command->executed, in_shell);
}

bool own_commands_run_alike(struct arena *arena, const struct own_command *a, const struct own_command *b)
{
    return text_equal(a->executed, b->executed) || own_command_is_line(arena, a, b->line) ||
           own_command_is_line(arena, b, a->line);
}

bool own_commands_meet(struct arena *arena, const struct own_command *a, const struct own_command *b)
{
    const bool go_by_their_lines = text_equal(a->name, a->line) && text_equal(b->name, b->line);
    return text_equal(a->name, b->name) || (go_by_their_lines && own_commands_run_alike(arena, a, b));
}
