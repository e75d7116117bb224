/* Turns one description into a workload with its recipe and figures. */
#include "description.h"

#include "mitibench/command_line.h"
#include "mitibench/file.h"

#include <math.h>
#include <signal.h>

static struct need read_need(struct arena *arena, const json_t *object)
{
    return (struct need){json_copy_text(arena, object, "program"), json_copy_text(arena, object, "file"),
                         json_copy_text(arena, object, "apt"), json_copy_text(arena, object, "dnf"),
                         json_copy_text(arena, object, "why")};
}

struct needs description_needs(struct arena *arena, const json_t *object)
{
    struct needs needs = {0};
    const json_t *list = json_object_get(object, "needs");
    for (size_t i = 0; i < json_array_size(list); i++)
        *VECTOR_ADD(arena, needs) = read_need(arena, json_array_get(list, i));
    return needs;
}

static double amount(const json_t *object, const char *key, double otherwise)
{
    return isnan(json_number(object, key)) ? otherwise : json_number(object, key);
}

static void read_checks(struct arena *arena, const json_t *list, bool rejects, struct recipe *recipe)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        *VECTOR_ADD(arena, recipe->output.checks) =
            (struct check){json_copy_text(arena, json_array_get(list, i), "pattern"),
                           json_copy_text(arena, json_array_get(list, i), "cause"), rejects};
}

static int stop_signal(const char *name)
{
    if (text_equal(name, "int"))
        return SIGINT;
    if (text_equal(name, "quit"))
        return SIGQUIT;
    return SIGTERM;
}

static struct recipe read_recipe(struct arena *arena, const json_t *object)
{
    const json_t *server = json_object_get(object, "server"), *source = json_object_get(object, "source");
    const json_t *progress = json_object_get(object, "progress");
    const bool has_command_steps = text_equal(json_text(object, "steps"), "commands");
    struct recipe recipe = {
        .needs = description_needs(arena, object),
        .source = read_need(arena, source),
        .fetch = json_copy_text(arena, source, "fetch"),
        .parameters = named_from_json(arena, json_object_get(object, "parameters")),
        .suites = text_words(arena, text_or(json_text(object, "suites"), "")),
        .version = json_copy_text(arena, object, "version"),
        .prepare = json_copy_text(arena, object, "prepare"),
        .setup = json_copy_text(arena, object, "setup"),
        .setup_each = json_copy_text(arena, object, "setup_each"),
        .cleanup = json_copy_text(arena, object, "cleanup"),
        .build = {json_copy_text(arena, object, "build"), json_copy_text(arena, object, "cc"),
                  json_copy_text(arena, object, "cflags")},
        .has_command_steps = has_command_steps,
        .toggled = toggled_side_from_name(json_text(object, "toggle_on")),
        .directory = json_copy_text(arena, object, "directory"),
        .input = json_copy_text(arena, object, "input"),
        .inherits_environment = json_flag(object, "inherit_env"),
        .environment = named_from_json(arena, json_object_get(object, "env")),
        .before = json_copy_text(arena, object, "before"),
        .trial = json_copy_text(arena, object, "trial"),
        .after = json_copy_text(arena, object, "after"),
        .server = {json_copy_text(arena, server, "start"), json_copy_text(arena, server, "ready"),
                   json_copy_text(arena, server, "warm"), json_copy_text(arena, server, "ready_when"),
                   stop_signal(json_text(server, "stop"))},
        .output.progress_pattern = json_copy_text(arena, progress, "pattern"),
        .output.progress_total = json_copy_text(arena, progress, "total"),
        .unprivileged = json_flag(object, "unprivileged"),
        .private_network = json_flag(object, "private_network"),
        .once_per_boot = json_flag(object, "once_per_boot"),
        .seconds = amount(object, "seconds", has_command_steps ? 0 : 1),
        .setup_seconds = amount(object, "setup_seconds", 0),
        .prepare_seconds = amount(object, "prepare_seconds", 0),
        .space_mib = amount(object, "space_mib", 0),
        .cache_mib = amount(object, "cache_mib", 0),
    };
    read_checks(arena, json_object_get(object, "reject"), true, &recipe);
    read_checks(arena, json_object_get(object, "require"), false, &recipe);
    return recipe;
}

static enum figure_source clock_source(const char *clock)
{
    static const char *const names[] = {[FIGURE_CPU] = "cpu",
                                        [FIGURE_USER] = "user",
                                        [FIGURE_SYSTEM] = "system",
                                        [FIGURE_SERVER_CPU] = "server-cpu",
                                        [FIGURE_MEMORY] = "memory"};
    for (int source = 0; clock && source < COUNT_OF(names); source++)
        if (text_equal(clock, names[source]))
            return (enum figure_source)source;
    return FIGURE_ELAPSED;
}

static bool has_group(const char *pattern)
{
    struct error reported_when_compiled;
    struct regex *regex = regex_compile(pattern, REGEX_EXACT_CASE, &reported_when_compiled);
    const bool has = !regex || regex_group_count(regex) > 0;
    regex_free(regex);
    return has;
}

/* As the description says, or else as the unit does. That may have to wait for the unit that the first trial
 * captures. */
static enum direction direction_of_figure(struct arena *arena, const json_t *object)
{
    const char *pattern = json_text(object, "pattern");
    if (json_text(object, "direction") || !pattern)
        return direction_from_name(text_or(json_text(object, "direction"), "lower"));
    const enum direction direction = direction_of_unit(text_or(json_text(object, "unit"), ""));
    return direction ? direction : direction_of_unit(pattern_unit(arena, pattern));
}

static const char *default_unit(enum figure_source source)
{
    if (source == FIGURE_PATTERN)
        return "";
    return source == FIGURE_MEMORY ? "MiB" : "Seconds";
}

static bool add_figure(struct arena *arena, struct workload *workload, struct heading heading,
                       const json_t *object, struct error *err)
{
    const char *clock = json_text(object, "clock"), *title = json_copy_text(arena, object, "title");
    struct figure figure = {.pattern = json_copy_text(arena, object, "pattern"),
                            .per = json_copy_text(arena, object, "per"),
                            .scale = amount(object, "scale", 1)};
    figure.source = figure.pattern ? FIGURE_PATTERN : clock_source(clock);
    heading.clock = figure.pattern ? NULL : arena_copy(arena, text_or(clock, "elapsed"));
    if (title) { /* the workload's own then tells it from another workload's figure of that name */
        heading.description = workload->recipe->variant
                                  ? arena_printf(arena, "%s - %s", heading.title, heading.description)
                                  : heading.title;
        heading.title = heading.stand_in ? arena_printf(arena, STAND_IN_MARK "%s", title) : title;
    }
    heading.description = text_or(json_copy_text(arena, object, "description"), heading.description);
    heading.unit = text_or(json_copy_text(arena, object, "unit"), default_unit(figure.source));
    heading.direction = direction_of_figure(arena, object);
    heading.secondary = workload->figures.count > 0;
    if (figure.pattern && clock)
        return error_refuse(err, "key \"figures\": a figure has a pattern or a clock, not both");
    bool captures_unit = false;
    if (!heading.direction && !*heading.unit && !pattern_captures_unit(figure.pattern, &captures_unit, err))
        return error_prefix(err, "key \"figures\"");
    if (!heading.direction && !captures_unit)
        return error_refuse(err, "key \"figures\": a figure with a pattern needs its direction, lower or "
                                 "higher, unless its unit tells");
    if (!(figure.scale > 0))
        return error_refuse(err, "key \"figures\": a scale must be above zero");
    if (figure.per && !has_group(figure.per))
        return error_refuse(err, "key \"figures\": per is a pattern with a group around the count that the "
                                 "trial prints, as in \"^(\\\\d+) requests\"");
    if (figure.source == FIGURE_SERVER_CPU && !workload->recipe->server.start)
        return error_refuse(err, "key \"figures\": server-cpu needs a server");
    figure.heading = heading;
    *VECTOR_ADD(arena, workload->figures) = figure;
    return true;
}

static bool check_server(const struct recipe *recipe, struct error *err)
{
    struct server_condition condition;
    if (!recipe->server.start || !recipe->server.ready == !recipe->server.ready_when)
        return error_refuse(err, "key \"server\": it needs both start and ready, or start and ready_when");
    return recipe->server.ready || server_condition_parse(recipe->server.ready_when, &condition, err) ||
           error_prefix(err, "key \"server.ready_when\"");
}

static bool check_command_steps(const struct recipe *recipe, struct error *err)
{
    struct arena scratch = {0};
    const struct strings steps = recipe_steps(&scratch, recipe);
    struct strings words;
    bool are_right = (!recipe->prepare && !recipe_has_source(recipe)) ||
                     error_refuse(err, "keys \"prepare\" and \"source\": they need steps that are scripts; "
                                       "for what --prepare does, use \"before\"");
    EACH (step, steps)
        are_right = are_right && command_line_parse(&scratch, *step, &(struct named_texts){0}, &words, err);
    arena_free(&scratch);
    return are_right;
}

static bool check_whole(const struct recipe *recipe, const json_t *object, struct error *err)
{
    double total;
    EACH (need, recipe->needs)
        if ((need->program && need->file) || (!need->program && !need->file))
            return error_refuse(err, "key \"needs\": each need has either a program or a file");
    if (text_empty(recipe->trial))
        return error_refuse(err, "key \"trial\": it is missing; give the command to measure");
    if (json_is_object(json_object_get(object, "server")) && !check_server(recipe, err))
        return false;
    if (recipe->build.step && !recipe->directory && !recipe->prepare)
        return error_refuse(
            err, "key \"build\": it needs sources; give their directory, or a prepare step that makes them");
    if (recipe->build.step && recipe->unprivileged)
        return error_refuse(err, "key \"build\": a build is private to you, so it cannot run as another "
                                 "user; remove \"unprivileged\"");
    if (recipe->has_command_steps && !check_command_steps(recipe, err))
        return false;
    if (recipe->output.progress_pattern &&
        !(recipe->output.progress_total && (number_parse(recipe->output.progress_total, &total) ||
                                            named_get(&recipe->parameters, recipe->output.progress_total))))
        return error_refuse(err, "key \"progress.total\": expected a number, or the name of a parameter");
    if (json_array_size(json_object_get(object, "figures")) > MAX_FIGURES)
        return error_refuse(err, "key \"figures\": more than the limit of %d", MAX_FIGURES);
    return recipe->output.checks.count <= MAX_CHECKS ||
           error_refuse(err, "keys \"require\" and \"reject\": more than the limit of %d together",
                        MAX_CHECKS);
}

static const double LONG_TRIAL_SECONDS = 60;

static const struct check NOTHING_TO_BUILD = {
    .pattern = "\\A(?:(?:g?make|ninja): (?:(?:Enter|Leav)ing directory .*\\n|(Nothing to be done for .*|.* "
               "is up to date\\.|no work to do\\.)\\n))++(?(1)\\z|(*FAIL))",
    .cause = "it had nothing to build, so its figure would be that of no work; make each run do it all, as "
             "with `make -B` or --prepare 'make clean'",
    .rejects = true};

/* A path in a file is taken from the file's folder. */
static const char *anchored(struct arena *arena, const char *path, struct origin origin)
{
    if (!path || !origin.path || *path == '/' || *path == '{')
        return path;
    return arena_printf(arena, "%s/%s", path_parent(arena, origin.path), path);
}

static bool complete_recipe(struct arena *arena, const json_t *object, struct origin origin,
                            struct recipe *recipe, struct error *err)
{
    const bool is_timed = !json_text(json_array_get(json_object_get(object, "figures"), 0), "pattern");
    recipe->path = origin.path;
    recipe->family = origin.family;
    recipe->variant = origin.variant;
    recipe->directory = anchored(arena, recipe->directory, origin);
    recipe->input = anchored(arena, recipe->input, origin);
    if (recipe->has_command_steps && is_timed)
        *VECTOR_ADD(arena, recipe->output.checks) = NOTHING_TO_BUILD;
    if (json_text(object, "ok_exit")) {
        recipe->ok_statuses = exit_statuses_parse(arena, json_text(object, "ok_exit"), err);
        if (!recipe->ok_statuses)
            return error_prefix(err, "key \"ok_exit\"");
    }
    return check_whole(recipe, object, err);
}

static const char *shell_of(const struct recipe *recipe)
{
    if (!recipe->has_command_steps || !recipe->trial)
        return NULL;
    return command_line_needs_shell(recipe->trial) ? "sh" : "none";
}

bool description_read(struct arena *arena, const json_t *object, struct origin origin,
                      struct workloads *workloads, struct error *err)
{
    struct recipe *recipe = ARENA_ARRAY(arena, struct recipe, 1);
    *recipe = read_recipe(arena, object);
    bool added = complete_recipe(arena, object, origin, recipe, err);
    struct workload *workload = VECTOR_ADD(arena, *workloads);
    *workload = (struct workload){
        .name = origin.variant ? arena_printf(arena, "%s/%s", origin.family, origin.variant) : origin.family,
        .group = text_or(json_copy_text(arena, object, "group"), "Your own"),
        .family = origin.family,
        .suites = recipe->suites,
        .output = recipe->output,
        .trial_seconds = recipe->seconds,
        .skips_warm_up = recipe->once_per_boot || recipe->seconds >= LONG_TRIAL_SECONDS,
        .once_per_boot = recipe->once_per_boot,
        .is_users_own = recipe->has_command_steps || recipe->inherits_environment,
        .recipe = recipe};
    EACH (parameter, recipe->parameters)
        strings_add(arena, &workload->parameters, parameter->name);
    struct heading heading = {
        .workload = workload->name,
        .title = text_or(json_copy_text(arena, object, "title"), origin.family),
        .description = text_or(json_copy_text(arena, object, "description"), text_or(origin.variant, "")),
        .size = arena_printf(arena, "%s%s", origin.size, json_flag(object, "own_input") ? ", own input" : ""),
        .shell = shell_of(recipe),
        .stand_in = json_copy_text(arena, object, "stand_in")};
    workload->summary = text_or(json_copy_text(arena, object, "summary"), heading.title);
    /* In the title, the mark reaches every view and file, and keeps the figure out of the original's row. */
    if (heading.stand_in) {
        heading.title = arena_printf(arena, STAND_IN_MARK "%s", heading.title);
        workload->summary = arena_printf(arena, STAND_IN_MARK "%s", workload->summary);
    }
    const json_t *figures = json_object_get(object, "figures");
    /* Without figures, it has one with every default: the elapsed time. */
    const size_t count = json_array_size(figures) ? json_array_size(figures) : 1;
    for (size_t i = 0; added && i < count; i++)
        added = add_figure(arena, workload, heading, json_array_get(figures, i), err);
    if (!added && origin.variant)
        error_prefix(err, "variant %s", origin.variant);
    return added;
}
