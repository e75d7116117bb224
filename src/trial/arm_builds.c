/* Makes one build for each set of arms that ask for the same. */
#include "mitibench/arm_builds.h"

#include "mitibench/clock.h"
#include "mitibench/command_line.h"
#include "mitibench/file.h"

#include <string.h>

bool arm_builds_compiler(struct arena *arena, const struct step_context *context, struct compiler *compiler,
                         struct error *err)
{
    return compiler_find(arena, text_or(step_fill(arena, context, context->recipe->build.cc), NULL), compiler,
                         err);
}

const char *arm_builds_source(struct arena *arena, const struct step_context *context, struct error *err)
{
    const struct recipe *recipe = context->recipe;
    return recipe->directory ? recipe->directory : recipe_inputs(arena, recipe, context->parameters, err);
}

/* The user's own flags come first, so that a toggle's have the last word. A value may hold several. */
static struct strings flags_of(struct arena *arena, const struct step_context *context,
                               const struct hardening_flags *hardening)
{
    const char *own = step_fill(arena, context, context->recipe->build.cflags);
    struct strings flags = command_line_flags(arena, own);
    EACH (word, hardening->words)
        strings_add(arena, &flags, *word);
    return flags;
}

/* The values that may reach the build through its environment. */
static const char *build_variables(struct arena *arena, const struct step_context *context)
{
    const struct recipe *recipe = context->recipe;
    struct strings values = {0};
    EACH (variable, recipe->environment)
        strings_add(arena, &values, step_fill(arena, context, variable->text));
    EACH (parameter, recipe->parameters)
        if (!recipe->has_command_steps && step_mentions(recipe->build.step, parameter->name))
            strings_add(arena, &values, recipe_parameter(recipe, context->parameters, parameter->name));
    return text_shell_join(arena, &values);
}

/* Without the arm's folder and port, which would make every build another. */
static bool describe_request(struct arena *arena, const struct arm_builds *builds, int arm,
                             struct step_context context, struct build_request *request, struct error *err)
{
    struct arm_build *own = &builds->arms[arm];
    const struct configuration *configuration = &builds->configurations->items[arm];
    const char *source = arm_builds_source(arena, &context, err);
    struct strings words, variables;
    context.folder = NULL;
    context.port = 0;
    if (!source || !arm_builds_compiler(arena, &context, &own->compiler, err) ||
        !step_describe(arena, &context, context.recipe->build.step, &words, &variables, err))
        return false;
    const struct hardening_flags hardening =
        hardening_flags(arena, &own->compiler, configuration, builds->configurations);
    const struct strings flags = flags_of(arena, &context, &hardening);
    own->flags = arena_printf(arena, "%s %s", own->compiler.identity, text_shell_join(arena, &flags));
    own->request = arena_printf(arena, "%s\n%s\n%s", own->flags, text_shell_join(arena, &words),
                                build_variables(arena, &context));
    *request =
        (struct build_request){.supervisor = context.supervisor,
                               .source = source,
                               .words = words,
                               .environment = strings_argv(arena, &variables),
                               .c_compiler = own->compiler.c_path,
                               .cxx_compiler = own->compiler.cxx_path,
                               .is_clang = own->compiler.family == COMPILER_CLANG,
                               .compiler_identity = own->compiler.identity,
                               .flags = flags,
                               .link_assembly = hardening.link_assembly,
                               .seed = fingerprint_add(FINGERPRINT_START, own->request, strlen(own->request)),
                               .doing = arena_printf(arena, "building for %s", configuration->label)};
    return true;
}

static const struct arm_build *earlier_twin(const struct arm_builds *builds, int arm)
{
    for (int earlier = 0; earlier < arm; earlier++)
        if (text_equal(builds->arms[earlier].request, builds->arms[arm].request))
            return &builds->arms[earlier];
    return NULL;
}

static void note_limits(struct arena *arena, struct arm_builds *builds, const struct build *build)
{
    if (build->why_one_layout)
        strings_add_once(
            arena, &builds->notes,
            arena_printf(arena, "Its code was measured in one layout only: %s.", build->why_one_layout));
    if (build->prebuilt.count)
        strings_add_once(
            arena, &builds->notes,
            arena_printf(
                arena,
                "The build linked files that were already compiled, and so have none of the flags: %s.",
                strings_join(arena, &build->prebuilt, ", ")));
}

static bool check_same_source(const struct arm_builds *builds, int arm, const struct build *build,
                              struct error *err)
{
    for (int earlier = 0; earlier < arm; earlier++) {
        const struct build *other = builds->arms[earlier].build;
        if (other && !text_equal(other->source_fingerprint, build->source_fingerprint))
            return error_fail(err,
                              "%s changed between two builds, so they would differ in more than their flags; "
                              "leave it alone, and run again",
                              build->source);
    }
    return true;
}

static enum outcome make_for_arm(struct arena *arena, struct arm_builds *builds, int arm,
                                 const struct step_context *context, int layouts)
{
    struct arm_build *own = &builds->arms[arm];
    struct build_request request;
    if (!describe_request(arena, builds, arm, *context, &request, &own->failure))
        return OUTCOME_FAILED;
    const struct arm_build *twin = earlier_twin(builds, arm);
    if (twin) {
        *own = *twin;
        return own->build ? OUTCOME_DONE : OUTCOME_FAILED;
    }
    request.layouts = layouts;
    struct build *build = ARENA_ARRAY(arena, struct build, 1);
    const enum outcome outcome = build_make(arena, &request, build, &own->failure);
    if (outcome != OUTCOME_DONE)
        return outcome;
    if (!check_same_source(builds, arm, build, &own->failure)) {
        build_close(build);
        return OUTCOME_FAILED;
    }
    own->build = build;
    note_limits(arena, builds, build);
    return OUTCOME_DONE;
}

enum outcome arm_builds_make(struct arena *arena, struct arm_builds *builds, struct step_context *contexts,
                             int layouts)
{
    const double began = clock_now();
    enum outcome outcome = OUTCOME_DONE;
    builds->arms = ARENA_ARRAY(arena, struct arm_build, builds->configurations->count);
    for (int arm = 0; arm < builds->configurations->count && outcome == OUTCOME_DONE; arm++) {
        if (make_for_arm(arena, builds, arm, &contexts[arm], layouts) == OUTCOME_ABANDONED)
            outcome = OUTCOME_ABANDONED;
        contexts[arm].build = builds->arms[arm].build;
    }
    builds->seconds = clock_now() - began;
    return outcome;
}

void arm_builds_close(struct arm_builds *builds)
{
    arm_builds_unwatch(builds);
    for (int arm = 0; builds->arms && arm < builds->configurations->count; arm++)
        if (builds->arms[arm].build)
            build_close(builds->arms[arm].build);
    *builds = (struct arm_builds){0};
}
