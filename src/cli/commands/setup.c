/* `setup`: installs what workloads need, and fills the cache. */
#include "../output.h"
#include "chore.h"
#include "commands.h"
#include "install.h"

#include "mitibench/registry.h"
#include "mitibench/steps.h"

static bool name_source(const struct workloads *workloads, const char *tarball, struct error *err)
{
    const struct recipe *chosen = NULL;
    EACH (workload, *workloads) {
        if (!workload->recipe || !recipe_has_source(workload->recipe))
            continue;
        if (chosen && !text_equal(chosen->family, workload->recipe->family))
            return error_refuse(err, "--source is one family's tarball; name only that family");
        chosen = workload->recipe;
    }
    return chosen ? inputs_name_source(chosen, tarball, err)
                  : error_refuse(err,
                                 "--source is for a workload that builds a source tree, such as build-linux");
}

static struct strings missing_packages(struct arena *arena, const struct workloads *workloads)
{
    struct strings packages = {0};
    EACH (workload, *workloads)
        if (workload->kind->add_packages)
            workload->kind->add_packages(arena, workload, &packages);
    return packages;
}

static enum outcome make_ready(struct chore *chore, const struct workload *workload, struct error *err)
{
    chore->subject = workload->name;
    enum outcome outcome =
        workload->kind->fetch ? workload->kind->fetch(&chore->supervisor, workload, err) : OUTCOME_DONE;
    const char *why_unavailable =
        outcome == OUTCOME_DONE ? workload_why_unavailable(&chore->invocation->arena, workload) : NULL;
    if (why_unavailable) {
        error_fail(err, "%s", why_unavailable);
        outcome = OUTCOME_FAILED;
    }
    if (outcome == OUTCOME_DONE && workload->kind->make_inputs)
        outcome = workload->kind->make_inputs(&chore->supervisor, workload, &(struct named_texts){0}, err);
    return outcome;
}

static bool select_and_install(struct invocation *invocation, struct workloads *workloads, struct error *err)
{
    struct arena *arena = &invocation->arena;
    struct plan plan = plan_default();
    const struct registry registry = registry_load(arena);
    const char *tarball = invocation->options.source;
    plan.workloads = invocation->operands;
    if (invocation->options.architecture)
        return error_refuse(err, "--arch is for `mitibench setup guest`");
    if (!plan_set(arena, &plan, plan_field_find("size"), invocation->options.size, err) ||
        !registry_select(arena, &registry, &plan, workloads, NULL, err) ||
        (tarball && !name_source(workloads, tarball, err)))
        return false;
    const struct strings packages = missing_packages(arena, workloads);
    return install_packages(invocation, &packages, err);
}

enum exit_status command_setup(struct invocation *invocation)
{
    struct error err;
    struct workloads workloads = {0};
    struct chore chore;
    if (strings_find(&invocation->operands, "guest") >= 0)
        return command_setup_guest(invocation);
    if (!select_and_install(invocation, &workloads, &err) || !chore_open(&chore, invocation, &err))
        return output_error(&err);
    for (int i = 0; i < workloads.count && chore.status != EXIT_INTERRUPTED; i++)
        chore_report(&chore, make_ready(&chore, &workloads.items[i], &err), &err);
    return chore_close(&chore);
}
