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
