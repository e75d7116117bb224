/* `completions SHELL` prints a script, and the script asks `internal-complete -- PROGRAM WORD...` about the
 * last word. The answer's first line says what the shell should add by itself: "files", "programs" or
 * "nothing". Each further line is a whole word, unquoted, then a tab and its description. */
#include "../options.h"
#include "../output.h"
#include "commands.h"

#include "mitibench/boot_mode.h"
#include "mitibench/cgroup.h"
#include "mitibench/file.h"
#include "mitibench/number.h"
#include "mitibench/proc.h"
#include "mitibench/registry.h"
#include "mitibench/workload.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_OFFERED_FOR_SESSIONS = 100 };

struct completion {
    struct arena *arena;
    const struct command_table *commands;
    const struct history *history;
    const char *kept;       /* the start of the word that is settled, such as "--each=ssbd," */
    const char *typed;      /* the rest of it */
    const char *shell_adds; /* the answer's first line */
    struct strings words, descriptions;
};

/* A word that a terminal would not simply display is never offered. */
static void offer(struct completion *completion, const char *word, const char *description)
{
    struct arena *arena = completion->arena;
    if (!*word || !text_starts(word, completion->typed))
        return;
    const char *whole = arena_printf(arena, "%s%s", completion->kept, word);
    if (!text_equal(text_safe(arena, whole), whole) || strings_find(&completion->words, whole) >= 0)
        return;
    strings_add(arena, &completion->words, whole);
    strings_add(arena, &completion->descriptions, text_safe(arena, text_or(description, "")));
}

static void keep_through(struct completion *completion, const char *last)
{
    if (!last)
        return;
    completion->kept = arena_printf(completion->arena, "%s%.*s", completion->kept,
                                    (int)(last + 1 - completion->typed), completion->typed);
    completion->typed = last + 1;
}

static void offer_commands(struct completion *completion)
{
    EACH (command, *completion->commands)
        if (command->help)
            offer(completion, command->name, command->help);
}

static void offer_workloads(struct completion *completion)
{
    const struct registry registry = registry_load(completion->arena);
    EACH (suite, registry.suites)
        offer(completion, suite->name, suite->summary);
    EACH (workload, registry.workloads)
        offer(completion, workload->name, workload->summary);
    EACH (workload, registry.workloads)
        if (workload->family)
            offer(completion, workload->family, "the whole family");
}

static void offer_sessions(struct completion *completion, const struct history *history)
{
    struct summaries summaries;
    struct error err;
    if (!history_list(completion->arena, history, &summaries, &err) || !summaries.count)
        return;
    offer(completion, "last", summaries.items[0].name);
    EACH (summary, summaries) {
        if (completion->words.count >= MAX_OFFERED_FOR_SESSIONS)
            break;
        offer(completion, phrase_of("%d", summary->id).text, summary->name);
        /* A name that reads as an option or a number would not select its session. */
        const char *name = summary->name;
        if (name[0] != '-' && history_check_name(name, &err))
            offer(completion, name, phrase_of("session %d", summary->id).text);
    }
}

static void offer_measured(struct completion *completion)
{
    struct summaries summaries;
    struct error err;
    if (!history_list(completion->arena, completion->history, &summaries, &err))
        return;
    const struct strings names = summaries_workloads(completion->arena, &summaries);
    EACH (name, names)
        offer(completion, *name, NULL);
}

static void offer_toggles(struct completion *completion)
{
    for (int i = 0; i < toggle_count; i++) {
        offer(completion, toggles[i].name, toggles[i].title);
        offer(completion, text_or(toggles[i].alias, ""), toggles[i].title);
    }
}

/* After "TOGGLE=", or after the last comma of a list. A mode's own comma is then written '+'. */
static void offer_modes(struct completion *completion, bool is_list)
{
    struct arena *arena = completion->arena;
    const char *equals = strchr(completion->typed, '=');
    const struct toggle *toggle =
        toggle_find(arena_copy_bytes(arena, completion->typed, strcspn(completion->typed, "+=")));
    if (!toggle)
        return;
    keep_through(completion, equals);
    if (is_list)
        keep_through(completion, strrchr(completion->typed, ','));
    const struct strings values = toggle_values(arena, toggle, NULL);
    EACH (value, values)
        offer(completion, is_list ? text_replace(arena, *value, ",", "+") : *value, toggle->title);
}

static void offer_settings(struct completion *completion)
{
    for (int i = 0; i < toggle_count; i++)
        for (enum switch_state state = SWITCH_OFF; state <= SWITCH_ON; state++)
            offer(completion, phrase_of("%s=%s", toggles[i].name, switch_name(state)).text, toggles[i].title);
}

static void offer_deleted(struct completion *completion)
{
    const struct history trash = history_trash(completion->arena, completion->history);
    offer_sessions(completion, &trash);
}

static void offer_processes(struct completion *completion)
{
    const struct pids pids = proc_list(completion->arena);
    EACH (pid, pids) {
        struct proc_status status;
        if (proc_read_status(*pid, &status) && !status.is_kernel_thread)
            offer(completion, phrase_of("%d", *pid).text, status.name);
    }
}

static void offer_cgroups(struct completion *completion, bool as_units)
{
    const struct strings paths = cgroups_occupied(completion->arena);
    EACH (path, paths)
        offer(completion, as_units ? text_or(cgroup_unit(completion->arena, *path), "") : *path, NULL);
}

static void offer_revisions(struct completion *completion)
{
    struct arena *arena = completion->arena;
    struct error no_repository;
    const char *const words[] = {path_find_program(arena, "git", text_or(getenv("PATH"), "/usr/bin:/bin")),
                                 "for-each-ref",
                                 "--format=%(refname:lstrip=2)",
                                 "refs/heads",
                                 "refs/tags",
                                 "refs/remotes",
                                 NULL};
    const char *listed = words[0] ? program_output(arena, words, &no_repository) : NULL;
    const struct strings names = text_split(arena, text_or(listed, ""), "\n");
    if (listed)
        offer(completion, "HEAD", NULL);
    EACH (name, names)
        if (!strchr(*name, ' ')) /* a warning of git's */
            offer(completion, *name, NULL);
}

/* `usage` is as the tables write it: alternatives in which a word in capitals stands for a kind of value. */
static void offer_usage(struct completion *completion, const char *usage)
{
    const struct strings alternatives = text_split(completion->arena, usage, "|");
    EACH (alternative, alternatives) {
        const char *start = *alternative + strspn(*alternative, "[");
        const char *word = arena_copy_bytes(completion->arena, start, strcspn(start, ".]"));
        if (text_equal(word, "WORKLOAD"))
            offer_workloads(completion);
        else if (text_equal(word, "SESSION"))
            offer_sessions(completion, completion->history);
        else if (text_equal(word, "DELETED"))
            offer_deleted(completion);
        else if (text_equal(word, "REV"))
            offer_revisions(completion);
        else if (text_equal(word, "PID"))
            offer_processes(completion);
        else if (text_equal(word, "CGROUP"))
            offer_cgroups(completion, false);
        else if (text_has_word("FILE FOLDER TARBALL", word))
            completion->shell_adds = "files";
        else if (text_equal(word, text_lower(completion->arena, word)))
            offer(completion, word, NULL);
    }
}

static void offer_values(struct completion *completion, const struct option_info *option)
{
    if (text_has_word("vary set", option->field.name) && strchr(completion->typed, '=')) {
        offer_modes(completion, text_equal(option->field.name, "vary"));
        return;
    }
    if (text_equal(option->field.name, "vary") || text_equal(option->field.name, "each")) {
        const char *joint = strrchr(completion->typed, text_equal(option->field.name, "vary") ? '+' : ',');
        keep_through(completion, joint);
        offer_toggles(completion);
        if (joint)
            return;
    } else if (text_equal(option->field.name, "set")) {
        offer_settings(completion);
    } else if (text_equal(option->field.name, "service")) {
        offer_cgroups(completion, true);
    } else if (option->group == GROUP_READ_FORMAT) {
        const struct strings names = import_format_names(completion->arena);
        EACH (name, names)
            offer(completion, *name, NULL);
    } else if (text_equal(option->field.name, "theme")) {
        const struct strings names = theme_names(completion->arena);
        EACH (name, names)
            offer(completion, *name, NULL);
    }
    offer_usage(completion, option->field.argument);
}

static void offer_options(struct completion *completion, const struct option_table *table)
{
    const char *equals = strchr(completion->typed, '=');
    const struct option_info *named = option_find(table, completion->typed);
    if (equals && named && named->field.argument) {
        keep_through(completion, equals);
        offer_values(completion, named);
        return;
    }
    EACH (option, *table)
        offer(completion, phrase_of("--%s", option->field.name).text, option->field.help);
}

static void offer_operand(struct completion *completion, const struct command *command, int position)
{
    if (command->most >= 0 && position >= command->most)
        return;
    const struct strings usages = text_words(completion->arena, command->operands);
    const char *usage = usages.items[command->most < 0 ? 0 : position];
    if (text_equal(usage, "[COMMAND]"))
        offer_commands(completion);
    else if (command->run == command_trend)
        offer_measured(completion);
    else
        offer_usage(completion, usage);
    if (command->groups & GROUP_READ)
        completion->shell_adds = "files";
}

/* The words are those before the one being completed. */
static void offer_next(struct completion *completion, int argc, char **argv)
{
    const int command_word = options_command_word(argc, argv);
    const struct command *command =
        command_find(completion->commands, command_word ? argv[command_word] : "");
    if (!command || !command->help)
        return;
    const struct option_table table = options_of(completion->arena, command);
    const struct option_info *waiting = NULL;
    int operands = 0;
    int dashes = 0; /* the index of "--", or 0 */
    for (int i = 1; i < argc; i++) {
        const bool is_value = waiting != NULL;
        waiting = NULL;
        if (is_value || i == command_word)
            continue;
        if (dashes || argv[i][0] != '-') {
            operands++;
        } else if (text_equal(argv[i], "--")) {
            dashes = i;
        } else if (argv[i][1] && !strchr(argv[i], '=')) {
            const struct option_info *option = option_find(&table, argv[i]);
            waiting = option && option->field.argument ? option : NULL;
        }
    }
    if (dashes && (command->groups & GROUP_PLAN))
        completion->shell_adds = dashes == argc - 1 && !strchr(completion->typed, '/') ? "programs" : "files";
    else if (waiting)
        offer_values(completion, waiting);
    else if (!dashes && completion->typed[0] == '-')
        offer_options(completion, &table);
    else if (!command_word)
        offer_commands(completion);
    else
        offer_operand(completion, command, operands);
}

enum exit_status command_complete(struct invocation *invocation)
{
    const int before = invocation->operands.count - 1;
    struct completion completion = {.arena = &invocation->arena,
                                    .commands = &invocation->commands,
                                    .history = &invocation->history,
                                    .kept = "",
                                    .typed = invocation->operands.items[before],
                                    .shell_adds = "nothing"};
    offer_next(&completion, before, strings_argv(&invocation->arena, &invocation->operands));
    puts(completion.shell_adds);
    for (int i = 0; i < completion.words.count; i++)
        printf("%s\t%s\n", completion.words.items[i], completion.descriptions.items[i]);
    return EXIT_DONE;
}

enum exit_status command_completions(struct invocation *invocation)
{
    struct arena *arena = &invocation->arena;
    struct error err;
    const char *shell = invocation->operands.items[0];
    const struct strings shells = text_split(arena, invocation->command->operands, "|");
    if (strings_find(&shells, shell) < 0) {
        error_refuse(&err, "there are no completions for '%s'; choose one of %s", shell,
                     strings_join(arena, &shells, ", "));
        return output_error(&err);
    }
    const char *path = arena_printf(arena, "%s/mitibench.%s", path_data(arena, "completions"), shell);
    const char *script = file_read(arena, path, MIB, NULL, &err);
    if (!script)
        return output_error(&err);
    fputs(script, stdout);
    return EXIT_DONE;
}
