/* Runs a workload file's shell steps in a clean environment. */
#include "mitibench/steps.h"

#include "mitibench/file.h"
#include "mitibench/host.h"

#include <math.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

static void add_variable(struct arena *arena, struct strings *variables, const char *name, const char *value)
{
    if (value)
        strings_add(arena, variables, arena_printf(arena, "%s=%s", name, value));
}

static struct strings environment_of(struct arena *arena, const struct step_context *context)
{
    const struct recipe *recipe = context->recipe;
    struct strings variables = text_words(arena, "LC_ALL=C PATH=" STEP_PATH);
    struct error homeless;
    const double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / MIB;
    add_variable(arena, &variables, "HOME", context->folder);
    add_variable(arena, &variables, "TMPDIR", context->folder);
    add_variable(arena, &variables, "FILES", path_parent(arena, recipe->path));
    add_variable(arena, &variables, "HELPERS", path_parent(arena, path_helper(arena, MICRO_PLAIN)));
    add_variable(arena, &variables, "SOURCE", recipe_source(arena, recipe));
    add_variable(arena, &variables, "INPUTS",
                 recipe->prepare ? recipe_inputs(arena, recipe, context->parameters, &homeless) : NULL);
    add_variable(arena, &variables, "CPUS",
                 phrase_of("%d", context->base.cpu == ANY_CPU ? host_usable_cpus() : 1).text);
    add_variable(arena, &variables, "MEMORY_MIB", phrase_of("%.0f", memory).text);
    add_variable(arena, &variables, "PORT", context->port ? phrase_of("%d", context->port).text : NULL);
    EACH (parameter, recipe->parameters)
        add_variable(arena, &variables, parameter->name,
                     recipe_parameter(recipe, context->parameters, parameter->name));
    static const char *const proxies[] = {"http_proxy", "https_proxy", "no_proxy"};
    for (int i = 0; context->downloads && i < COUNT_OF(proxies); i++)
        add_variable(arena, &variables, proxies[i], getenv(proxies[i]));
    return variables;
}

struct launch step_launch(struct arena *arena, const struct step_context *context, const char *script)
{
    struct strings words = text_words(arena, "sh -euc");
    const struct strings variables = environment_of(arena, context);
    struct launch launch = context->base;
    strings_add(arena, &words, script);
    launch.path = "/bin/sh";
    launch.argv = strings_argv(arena, &words);
    launch.environment = strings_argv(arena, &variables);
    launch.directory = context->folder;
    return launch;
}

double step_timeout(double seconds)
{
    return fmax(600, 30 * seconds);
}

enum outcome step_run(const struct step_context *context, const char *doing, const char *script,
                      double timeout, struct error *err)
{
    if (!script)
        return OUTCOME_DONE;
    struct arena scratch = {0};
    const struct launch launch = step_launch(&scratch, context, script);
    struct execution execution = {.launch = &launch, .timeout = timeout, .drains = true, .doing = doing};
    const enum outcome outcome = supervisor_run(context->supervisor, &execution, err);
    if (outcome == OUTCOME_FAILED)
        error_prefix(err, "while %s", doing);
    arena_free(&scratch);
    return outcome;
}

bool step_check_space(const char *folder, double needed_mib, const char *remedy, struct error *err)
{
    struct arena scratch = {0};
    struct statvfs status;
    const char *existing = folder;
    while (!file_exists(existing) && existing[1])
        existing = path_parent(&scratch, existing);
    const double free_mib =
        statvfs(existing, &status) == 0 ? (double)status.f_bavail * (double)status.f_frsize / MIB : NAN;
    arena_free(&scratch);
    return !(free_mib < needed_mib) || error_fail(err, "it needs %.0f MiB in %s, which has %.0f MiB free; %s",
                                                  needed_mib, folder, floor(free_mib), remedy);
}
