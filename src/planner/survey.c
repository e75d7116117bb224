/* Finds out what this machine is, and what can be switched on it. */
#include "steps.h"

#include "mitibench/builder.h"
#include "mitibench/host.h"
#include "mitibench/scratch.h"
#include "mitibench/smt.h"

struct survey survey_machine(struct arena *arena, const struct plan *plan, struct registry registry)
{
    smt_recover();
    struct survey survey = {.machine = host_snapshot(arena, "", scratch_parent(plan)), .registry = registry};
    host_noise_warnings(arena, "", &survey.machine, &survey.warnings);
    survey.probe = toggle_probe();
    builder_probe(&survey.probe);
    reactions_probe(&survey, plan);
    return survey;
}

struct strings survey_switchable(struct arena *arena, const struct survey *survey)
{
    struct strings names = {0};
    for (const struct toggle *toggle = toggles; toggle < toggles + toggle_count; toggle++)
        if (toggle->kind == TOGGLE_PROCESS && toggle->control != CONTROL_SECCOMP &&
            toggle_support_of(arena, toggle->name, &survey->machine, &survey->probe).available)
            strings_add(arena, &names, toggle->name);
    return names;
}
