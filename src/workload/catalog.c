/* Turns a workload file into workloads. `otherwise`, a variant and a size each lay their keys over the
 * file's. */
#include "mitibench/catalog.h"

#include "mitibench/file.h"
#include "mitibench/network.h"

#include <math.h>
#include <signal.h>
#include <string.h>

/* A new object. Objects within are merged likewise; anything else is replaced. */
static json_t *overlaid(const json_t *base, const json_t *overlay)
{
    json_t *merged = json_copy((json_t *)base), *value;
    const char *key;
    json_object_foreach ((json_t *)overlay, key, value) {
        const json_t *under = json_object_get(base, key);
        json_object_set_new(merged, key,
                            json_is_object(under) && json_is_object(value) ? overlaid(under, value)
                                                                           : json_incref(value));
    }
    return merged;
}

static struct need read_need(struct arena *arena, const json_t *object)
{
    return (struct need){json_copy_text(arena, object, "program"), json_copy_text(arena, object, "file"),
                         json_copy_text(arena, object, "apt"), json_copy_text(arena, object, "dnf"),
                         json_copy_text(arena, object, "why")};
}

static struct needs read_needs(struct arena *arena, const json_t *object)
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
    struct recipe recipe = {
        .needs = read_needs(arena, object),
        .source = read_need(arena, source),
        .fetch = json_copy_text(arena, source, "fetch"),
        .parameters = named_from_json(arena, json_object_get(object, "parameters")),
        .suites = text_words(arena, text_or(json_text(object, "suites"), "")),
        .version = json_copy_text(arena, object, "version"),
        .prepare = json_copy_text(arena, object, "prepare"),
        .setup = json_copy_text(arena, object, "setup"),
        .before = json_copy_text(arena, object, "before"),
        .trial = json_copy_text(arena, object, "trial"),
        .after = json_copy_text(arena, object, "after"),
        .server = {json_copy_text(arena, server, "start"), json_copy_text(arena, server, "ready"),
                   json_copy_text(arena, server, "warm"), stop_signal(json_text(server, "stop"))},
        .output.progress_pattern = json_copy_text(arena, progress, "pattern"),
        .output.progress_total = json_copy_text(arena, progress, "total"),
        .unprivileged = json_flag(object, "unprivileged"),
        .private_network = json_flag(object, "private_network"),
        .once_per_boot = json_flag(object, "once_per_boot"),
        .seconds = amount(object, "seconds", 1),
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
    if (text_equal(clock, "cpu"))
        return FIGURE_CPU;
    if (text_equal(clock, "user"))
        return FIGURE_USER;
    if (text_equal(clock, "system"))
        return FIGURE_SYSTEM;
    return FIGURE_ELAPSED;
}

static bool add_figure(struct arena *arena, struct workload *workload, struct heading heading,
                       const json_t *object, struct error *err)
{
    const char *clock = json_text(object, "clock");
    struct figure figure = {.pattern = json_copy_text(arena, object, "pattern"),
                            .scale = amount(object, "scale", 1)};
    if (figure.pattern && (clock || !json_text(object, "direction")))
        return error_refuse(
            err,
            "key \"figures\": a figure with a pattern needs its direction, lower or higher, and no clock");
    if (!(figure.scale > 0))
        return error_refuse(err, "key \"figures\": a scale must be above zero");
    figure.source = figure.pattern ? FIGURE_PATTERN : clock_source(clock);
    heading.clock = figure.pattern ? NULL : arena_copy(arena, text_or(clock, "elapsed"));
    heading.description = text_or(json_copy_text(arena, object, "description"), heading.description);
    heading.unit = text_or(json_copy_text(arena, object, "unit"), figure.pattern ? "" : "Seconds");
    heading.direction = direction_from_name(text_or(json_text(object, "direction"), "lower"));
    heading.secondary = workload->figures.count > 0;
    figure.heading = heading;
    *VECTOR_ADD(arena, workload->figures) = figure;
    return true;
}

static bool check_whole(const struct recipe *recipe, const json_t *object, struct error *err)
{
    double total;
    EACH (need, recipe->needs)
        if ((need->program && need->file) || (!need->program && !need->file))
            return error_refuse(err, "key \"needs\": each need has either a program or a file");
    if (text_empty(recipe->trial))
        return error_refuse(err, "key \"trial\": it is missing; give the command to measure");
    if (json_is_object(json_object_get(object, "server")) && (!recipe->server.start || !recipe->server.ready))
        return error_refuse(err, "key \"server\": it needs both start and ready");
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

struct origin {
    const char *path, *family, *variant, *size;
    bool runs_elsewhere;
};

static bool add_workload(struct arena *arena, const json_t *object, struct origin origin,
                         struct workloads *workloads, struct error *err)
{
    struct recipe *recipe = ARENA_ARRAY(arena, struct recipe, 1);
    *recipe = read_recipe(arena, object);
    recipe->path = origin.path;
    recipe->family = origin.family;
    recipe->variant = origin.variant;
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
        .recipe = recipe};
    EACH (parameter, recipe->parameters)
        strings_add(arena, &workload->parameters, parameter->name);
    struct heading heading = {
        .workload = workload->name,
        .title = text_or(json_copy_text(arena, object, "title"), origin.family),
        .description = text_or(json_copy_text(arena, object, "description"), text_or(origin.variant, "")),
        .size = arena_printf(arena, "%s%s", origin.size, json_flag(object, "own_input") ? ", own input" : ""),
        .stand_in = json_copy_text(arena, object, "stand_in")};
    workload->summary = text_or(json_copy_text(arena, object, "summary"), heading.title);
    /* In the title, the mark reaches every view and file, and keeps the figure out of the original's row. */
    if (heading.stand_in) {
        heading.title = arena_printf(arena, STAND_IN_MARK "%s", heading.title);
        workload->summary = arena_printf(arena, STAND_IN_MARK "%s", workload->summary);
    }
    const json_t *figures = json_object_get(object, "figures");
    bool added = check_whole(recipe, object, err);
    /* Without figures, it has one with every default: the elapsed time. */
    const size_t count = json_array_size(figures) ? json_array_size(figures) : 1;
    for (size_t i = 0; added && i < count; i++)
        added = add_figure(arena, workload, heading, json_array_get(figures, i), err);
    if (!added && origin.variant)
        error_prefix(err, "variant %s", origin.variant);
    return added;
}

static bool add_variant(struct arena *arena, const json_t *family, const json_t *variant,
                        struct origin origin, struct workloads *workloads, struct error *err)
{
    json_t *unsized = overlaid(family, variant);
    json_t *sized = overlaid(unsized, json_object_get(json_object_get(unsized, "sizes"), origin.size));
    const bool added = add_workload(arena, sized, origin, workloads, err);
    json_decref(unsized);
    json_decref(sized);
    return added;
}

/* Whether the file's `otherwise` applies. */
static bool falls_back(struct arena *arena, const json_t *file, bool runs_elsewhere)
{
    struct error refusal;
    if (json_flag(file, "private_network"))
        return !runs_elsewhere && !network_private(&refusal);
    const struct needs needs = read_needs(arena, file);
    EACH (need, needs)
        if (!need_find(arena, need))
            return true;
    return false;
}

static bool add_family(struct arena *arena, const json_t *file, struct origin origin,
                       struct workloads *workloads, struct error *err)
{
    const json_t *otherwise = json_object_get(file, "otherwise");
    const bool uses_otherwise = otherwise && falls_back(arena, file, origin.runs_elsewhere);
    json_t *family = overlaid(file, uses_otherwise ? otherwise : NULL), *variant;
    bool added = true;
    const char *name;
    json_object_foreach (json_object_get(family, "variants"), name, variant) {
        origin.variant = arena_copy(arena, name);
        added = added && add_variant(arena, family, variant, origin, workloads, err);
    }
    if (!origin.variant)
        added = add_variant(arena, family, NULL, origin, workloads, err);
    json_decref(family);
    return added;
}

const char *catalog_family(struct arena *arena, const char *path)
{
    char *name = text_lower(arena, text_valid(arena, path_name(path), strlen(path_name(path))));
    name[strlen(name) - strlen(".json")] = '\0';
    return name;
}

static bool read_file(struct arena *arena, const char *path, const char *size, bool runs_elsewhere,
                      struct workloads *workloads, struct error *err)
{
    json_t *file = json_read_object(path, err);
    if (!file)
        return false;
    /* The patterns that ship are compiled by the tests, which keeps every start quick. */
    const bool ships = text_starts(path, path_data(arena, "catalog"));
    json_t *checked = catalog_check(file, !ships, err);
    const int before = workloads->count;
    const bool read =
        checked && add_family(arena, checked,
                              (struct origin){path, catalog_family(arena, path), NULL, size, runs_elsewhere},
                              workloads, err);
    if (!read)
        workloads->count = before;
    json_decref(checked);
    json_decref(file);
    return read || error_prefix(err, "%s", path);
}

bool catalog_read(struct arena *arena, const char *path, const char *size, struct workloads *workloads,
                  struct error *err)
{
    return read_file(arena, path, size, false, workloads, err);
}

bool catalog_read_for(struct arena *arena, const char *path, const struct plan *plan,
                      struct workloads *workloads, struct error *err)
{
    return read_file(arena, path, text_or(plan->size, "quick"), session_kinds[plan_kind(plan)].is_elsewhere,
                     workloads, err);
}
