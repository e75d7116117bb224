/* Which build toggles a plan's workloads can have, with their compilers. */
#include "steps.h"

#include "mitibench/arm_builds.h"

#include <math.h>

static bool compiler_in(struct arena *arena, const struct workload *workload,
                        const struct configuration *configuration, struct compiler *compiler,
                        struct error *err)
{
    const struct step_context context = {.recipe = workload->recipe,
                                         .parameters = &configuration->parameters};
    return arm_builds_compiler(arena, &context, compiler, err);
}

const char *builds_why_unavailable(struct arena *arena, const struct survey *survey,
                                   const struct workload *workload, const struct configuration *configuration,
                                   const struct toggle *toggle)
{
    struct compiler compiler;
    struct error err;
    if (workload_is_built(workload))
        return compiler_in(arena, workload, configuration, &compiler, &err)
                   ? hardening_why_unavailable(arena, &compiler, toggle)
                   : arena_copy(arena, err.message);
    if (!workload->kind->is_built_by_us)
        return "mitibench does not build that program. Give its build with --build, as in --build 'make "
               "-j2', or leave the toggle out.";
    if (!toggle->is_in_loops)
        return "The built-in loops are not built with it. Measure a program of yours, with --build.";
    return toggle_support_of(arena, toggle->name, &survey->machine, &survey->probe).reason;
}

static const struct toggle *build_toggle_if_on(const struct setting *setting)
{
    const struct toggle *toggle = toggle_find(setting->name);
    return toggle && toggle_kind_of(toggle)->needs_our_build && text_equal(setting->requested, "on") ? toggle
                                                                                                     : NULL;
}

/* Why a setting cannot stand beside an earlier one of its configuration, or NULL. */
static const char *conflict_of(struct arena *arena, const struct workloads *workloads,
                               const struct configuration *configuration, const struct setting *setting)
{
    const struct toggle *toggle = build_toggle_if_on(setting);
    for (const struct setting *earlier = configuration->toggles.items; toggle && earlier < setting; earlier++)
        EACH (workload, *workloads) {
            struct compiler compiler;
            struct error reported_with_the_toggle;
            const struct toggle *other = build_toggle_if_on(earlier);
            if (!other || !workload_is_built(workload) ||
                !compiler_in(arena, workload, configuration, &compiler, &reported_with_the_toggle))
                continue;
            const char *conflict = hardening_conflict(arena, &compiler, other, toggle);
            if (conflict)
                return arena_printf(arena, "%s cannot be on together with %s: %s", setting->name,
                                    earlier->name, conflict);
        }
    return NULL;
}

void builds_narrow_all_on(struct session *session, const struct workloads *workloads)
{
    EACH (configuration, session->configurations) {
        if (!text_equal(configuration->label, ALL_ON_LABEL))
            continue;
        EACH (setting, configuration->toggles) {
            const char *conflict = conflict_of(&session->arena, workloads, configuration, setting);
            if (!conflict)
                continue;
            setting->requested = "off";
            session_note(session, "%s is left out of " ALL_ON_LABEL ". %s.", setting->name, conflict);
        }
    }
}

bool builds_check(struct session *session, const struct workloads *workloads, struct error *err)
{
    struct arena *arena = &session->arena;
    const struct plan *plan = &session->plan;
    const bool is_remote = session_kind_of(session)->is_remote;
    bool has_build = false;
    EACH (workload, *workloads) {
        if (!workload_is_built(workload))
            continue;
        struct compiler compiler;
        has_build = true;
        if (plan_kind_on_each_machine(plan) == SESSION_GUEST)
            return error_refuse(
                err,
                "a guest cannot build %s; build it yourself and leave the build out, or use --via reboot",
                workload->name);
        if (!is_remote && !compiler_in(arena, workload, &session->configurations.items[0], &compiler, err))
            return false;
    }
    if (!has_build)
        return (!plan->cc && !plan->cflags && isnan(plan->layouts)) ||
               error_refuse(err, "--cc, --cflags and --layouts go with a build; give one with --build");
    for (int arm = 0; !is_remote && arm < session->configurations.count; arm++) {
        const struct configuration *configuration = &session->configurations.items[arm];
        EACH (setting, configuration->toggles) {
            const char *conflict = conflict_of(arena, workloads, configuration, setting);
            if (conflict)
                return error_refuse(err, "%s. Compare each alone, with --each", conflict);
        }
    }
    return true;
}
