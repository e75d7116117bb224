/* The names by which a session's workloads can be asked for. */
#include "mitibench/history.h"

#include <string.h>

static void add_name(struct arena *arena, struct strings *names, const char *name)
{
    if (!text_empty(name))
        strings_add_once(arena, names, text_safe(arena, name));
}

static void add_words(struct arena *arena, struct strings *names, const struct strings *words)
{
    const bool is_shell_line =
        words->count == 3 && text_equal(words->items[0], "sh") && text_equal(words->items[1], "-c");
    add_name(arena, names, is_shell_line ? words->items[2] : strings_join(arena, words, " "));
    add_name(arena, names, text_shell_join(arena, words));
}

struct strings workload_run_names(struct arena *arena, const struct session *session,
                                  const struct workload_run *run)
{
    struct strings names = {0};
    if (run->command.count && run->result_count) {
        add_name(arena, &names, session->results.items[run->first_result].heading.title);
        add_words(arena, &names, &run->command);
    }
    add_name(arena, &names, run->workload);
    if (!run->command.count)
        add_name(arena, &names, arena_copy_bytes(arena, run->workload, strcspn(run->workload, "/")));
    return names;
}

struct strings configuration_command_names(struct arena *arena, const struct session *session,
                                           const struct configuration *configuration)
{
    struct strings names = {0};
    if (plan_compares_commands(&session->plan)) {
        add_name(arena, &names, configuration->label);
        add_name(arena, &names, named_get(&configuration->parameters, COMMAND_PARAMETER));
    }
    return names;
}

const char *session_workload_names(struct arena *arena, const struct session *session)
{
    struct arena scratch = {0};
    struct strings all = {0};
    EACH (run, session->workload_runs) {
        const struct strings names = workload_run_names(&scratch, session, run);
        EACH (name, names)
            strings_add(&scratch, &all, *name);
    }
    EACH (configuration, session->configurations) {
        const struct strings names = configuration_command_names(&scratch, session, configuration);
        EACH (name, names)
            strings_add(&scratch, &all, *name);
    }
    strings_drop_repeats(&all);
    const char *lines = strings_join(arena, &all, "\n");
    arena_free(&scratch);
    return lines;
}

bool summary_has_workload(const struct summary *summary, const char *name)
{
    const size_t length = strlen(name);
    for (const char *line = summary->workloads; *line;) {
        const size_t line_length = strcspn(line, "\n");
        if (line_length == length && memcmp(line, name, length) == 0)
            return true;
        line += line_length + strspn(line + line_length, "\n");
    }
    return false;
}

struct strings summaries_workloads(struct arena *arena, const struct summaries *summaries)
{
    struct strings all = {0};
    EACH (summary, *summaries) {
        const struct strings names = text_split(arena, summary->workloads, "\n");
        EACH (name, names)
            if (**name)
                strings_add(arena, &all, *name);
    }
    strings_drop_repeats(&all);
    return all;
}
