/* The user's own command as a workload. */
#include "../kinds.h"

#include "mitibench/file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char NAME_CHARACTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";

static const struct check NOTHING_TO_BUILD = {
    .pattern = "\\A(?:(?:g?make|ninja): (?:(?:Enter|Leav)ing directory .*\\n|(Nothing to be done for .*|.* "
               "is up to date\\.|no work to do\\.)\\n))++(?(1)\\z|(*FAIL))",
    .cause = "it had nothing to build, so its figure would be that of no work; make each run do it all, as "
             "with `make -B`",
    .rejects = true};

/* The name in a "{name}" at the start of the text, or NULL. */
static const char *placeholder_at(struct arena *arena, const char *text)
{
    if (*text != '{')
        return NULL;
    const size_t length = strspn(text + 1, NAME_CHARACTERS);
    return length && text[1 + length] == '}' ? arena_copy_bytes(arena, text + 1, length) : NULL;
}

/* In one pass, so that braces in a value stay as they are. */
static const char *fill_parameters(struct arena *arena, const char *word,
                                   const struct named_texts *parameters)
{
    struct strings pieces = {0};
    for (const char *brace = strchr(word, '{'); brace; brace = strchr(brace, '{')) {
        const char *name = placeholder_at(arena, brace);
        const char *value = name ? named_get(parameters, name) : NULL;
        if (!value) {
            brace++;
            continue;
        }
        strings_add(arena, &pieces, arena_copy_bytes(arena, word, (size_t)(brace - word)));
        strings_add(arena, &pieces, value);
        brace += strlen(name) + strlen("{}");
        word = brace;
    }
    strings_add(arena, &pieces, word);
    return strings_join(arena, &pieces, "");
}

static struct strings words_in(struct arena *arena, const struct workload *workload,
                               const struct configuration *configuration)
{
    const struct strings *command =
        configuration->command.count ? &configuration->command : &workload->command;
    struct strings words = {0};
    EACH (word, *command)
        strings_add(arena, &words, fill_parameters(arena, *word, &configuration->parameters));
    return words;
}

static const char *directory_in(const struct workload *workload, const struct configuration *configuration)
{
    return text_or(configuration->directory, workload->directory);
}

/* The file that a trial executes, or NULL when it cannot be found. */
static const char *program_in(struct arena *arena, const struct workload *workload,
                              const struct configuration *configuration)
{
    const struct strings words = words_in(arena, workload, configuration);
    const char *name = words.count ? words.items[0] : "";
    const char *directory = directory_in(workload, configuration);
    if (name[0] != '/' && strchr(name, '/') && directory)
        name = arena_printf(arena, "%s/%s", directory, name);
    return path_find_program(arena, name,
                             text_or(named_get(&configuration->environment, "PATH"), getenv("PATH")));
}

/* As the user says, or else as the unit does. That may have to wait for the unit that the first trial
 * captures. */
static enum direction direction_of_pattern(const struct plan *plan)
{
    if (plan->higher_is_better || plan->lower_is_better)
        return plan->higher_is_better ? DIRECTION_HIGHER : DIRECTION_LOWER;
    struct arena scratch = {0};
    enum direction direction = direction_of_unit(text_or(plan->unit, ""));
    if (!direction)
        direction = direction_of_unit(pattern_unit(&scratch, plan->pattern));
    arena_free(&scratch);
    return direction;
}

static bool check_direction(const struct plan *plan, struct error *err)
{
    if (plan->higher_is_better && plan->lower_is_better)
        return error_refuse(err, "--higher-is-better and --lower-is-better contradict each other; give one");
    struct regex *regex = regex_compile(plan->pattern, REGEX_EXACT_CASE, err);
    if (!regex)
        return false;
    const bool captures_unit = regex_group_named(regex, UNIT_GROUP) && !plan->unit;
    regex_free(regex);
    return direction_of_pattern(plan) || captures_unit ||
           error_refuse(err, "nothing says whether more of that figure is better or worse; give "
                             "--higher-is-better, --lower-is-better, or a --unit such as ms or ops/s");
}

static struct figure figure_of(const struct plan *plan, const struct workload *workload)
{
    struct figure figure = {
        .heading = {.workload = workload->name, .title = workload->summary, .direction = DIRECTION_LOWER},
        .scale = 1};
    if (plan->pattern) {
        figure.source = FIGURE_PATTERN;
        figure.pattern = plan->pattern;
        figure.heading.unit = plan->unit;
        figure.heading.direction = direction_of_pattern(plan);
    } else {
        figure.heading.clock = text_or(plan->metric, "elapsed");
        figure.source = text_equal(plan->metric, "cpu") ? FIGURE_CPU : FIGURE_ELAPSED;
        figure.heading.description = figure.source == FIGURE_CPU ? "CPU time" : "Elapsed time";
        figure.heading.unit = "seconds";
    }
    return figure;
}

static struct workload recreate(struct arena *arena, const struct plan *plan,
                                const struct workload_run *recorded)
{
    struct workload workload = {.name = recorded->workload,
                                .group = "Your own",
                                .summary = text_shell_join(arena, &recorded->command),
                                .command = recorded->command,
                                .directory = recorded->directory,
                                .input = plan->input};
    *VECTOR_ADD(arena, workload.figures) = figure_of(plan, &workload);
    if (!plan->pattern)
        *VECTOR_ADD(arena, workload.output.checks) = NOTHING_TO_BUILD;
    EACH (word, workload.command)
        for (const char *rest = *word; *rest; rest++) {
            const char *name = placeholder_at(arena, rest);
            if (name)
                strings_add_once(arena, &workload.parameters, name);
        }
    return workload;
}

static bool list_own(struct arena *arena, const struct plan *plan, struct workloads *workloads,
                     struct error *err)
{
    if (plan->pattern && !plan->command.count)
        return error_refuse(err, "--pattern reads the output of a command; give one after --");
    if (!plan->pattern && (plan->unit || plan->higher_is_better || plan->lower_is_better))
        return error_refuse(err, "--unit, --higher-is-better and --lower-is-better describe the figure that "
                                 "--pattern takes; give that too");
    if (plan->pattern && plan->metric && !plan->workloads.count)
        return error_refuse(err,
                            "--pattern and --metric both say what the command's figure is; give one of them");
    if (plan->pattern && !check_direction(plan, err))
        return false;
    if (plan->input && !plan->command.count)
        return error_refuse(err, "--input is what a command reads; give one after --");
    const struct workload_run only = {
        .workload = "command", .command = plan->command, .directory = plan->directory};
    if (plan->command.count)
        *VECTOR_ADD(arena, *workloads) = recreate(arena, plan, &only);
    return true;
}

static bool check(struct session *session, const struct workload *workload, bool runs_here, struct error *err)
{
    (void)session;
    struct stat status;
    if (!workload->input || !runs_here)
        return true;
    if (access(workload->input, R_OK) != 0 || stat(workload->input, &status) != 0)
        return error_system(err, "cannot read %s", workload->input);
    return S_ISREG(status.st_mode) ||
           error_refuse(err, "--input takes a plain file, which each trial reads from its start; %s is none",
                        workload->input);
}

static const char *fingerprint(struct arena *arena, const struct workload *workload,
                               const struct configurations *configurations)
{
    struct strings programs = {0};
    EACH (configuration, *configurations)
        strings_add_once(arena, &programs, program_in(arena, workload, configuration));
    if (workload->input)
        strings_add(arena, &programs, workload->input);
    return file_fingerprints(arena, &programs);
}

/* With its arguments that are files, since one of them may be a script. */
static bool dependencies(struct arena *arena, const struct workload *workload,
                         const struct configurations *configurations, struct dependencies *found,
                         struct error *err)
{
    static const char remedy[] =
        "copy the command and its files to a folder of root's, and run it from there";
    (void)err;
    const struct strings search = text_split(arena, text_or(getenv("PATH"), STEP_PATH), ":");
    if (workload->input)
        *VECTOR_ADD(arena, *found) = (struct dependency){.path = workload->input, .remedy = remedy};
    EACH (folder, search)
        *VECTOR_ADD(arena, *found) = (struct dependency){.path = *folder, .remedy = "take it off the PATH"};
    EACH (configuration, *configurations) {
        const char *directory = directory_in(workload, configuration);
        const struct strings words = words_in(arena, workload, configuration);
        *VECTOR_ADD(arena, *found) = (struct dependency){.path = directory, .remedy = remedy};
        for (int i = 0; i < words.count; i++) {
            const char *word =
                text_or(i == 0 ? program_in(arena, workload, configuration) : NULL, words.items[i]);
            const char *path = *word == '/' ? word : arena_printf(arena, "%s/%s", directory, word);
            *VECTOR_ADD(arena, *found) =
                (struct dependency){.path = path, .if_present = true, .remedy = remedy};
        }
    }
    return true;
}

static char *const *environment_in(struct arena *arena, const struct configuration *configuration)
{
    if (!configuration->environment.count)
        return environ;
    struct strings variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (!named_get(&configuration->environment,
                       arena_copy_bytes(arena, *variable, strcspn(*variable, "="))))
            strings_add(arena, &variables, *variable);
    EACH (variable, configuration->environment)
        strings_add(arena, &variables, arena_printf(arena, "%s=%s", variable->name, variable->text));
    return strings_argv(arena, &variables);
}

static enum outcome prepare(struct executor *executor, struct error *err)
{
    (void)err;
    struct arena *arena = &executor->arena;
    EACH (configuration, *executor->configurations) {
        const struct strings words = words_in(arena, executor->workload, configuration);
        struct launch *launch = &executor->launches[INDEX_OF(configuration, *executor->configurations)];
        launch->path = program_in(arena, executor->workload, configuration);
        launch->argv = strings_argv(arena, &words);
        launch->environment = environment_in(arena, configuration);
        launch->input = executor->workload->input;
        launch->directory = directory_in(executor->workload, configuration);
    }
    return OUTCOME_DONE;
}

/* A command may exist in some configurations only, so it is a trial that reports its absence. */
static enum outcome launch(struct executor *executor, struct timed_process *process, struct error *err)
{
    process->launch = executor->launches[process->arm];
    if (process->launch.path)
        return OUTCOME_DONE;
    error_fail(err, "cannot find an executable program '%s'; check its name, its mode and PATH",
               text_or(process->launch.argv[0], ""));
    return OUTCOME_FAILED;
}

const struct workload_kind command_workloads = {
    .name = "command",
    .is_users_own = true,
    .list_own = list_own,
    .recreate = recreate,
    .check = check,
    .fingerprint = fingerprint,
    .dependencies = dependencies,
    .prepare = prepare,
    .launch = launch,
};
