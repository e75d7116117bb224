/* The user's own commands as workloads. */
#include "../kinds.h"
#include "../recipes.h"

#include "mitibench/catalog.h"
#include "mitibench/command_line.h"
#include "mitibench/file.h"

static void note_mixed_shells(struct session *session, const struct workload *workload)
{
    struct strings labels = {0};
    EACH (alternative, workload->alternatives)
        if (command_line_needs_shell(alternative->recipe->trial))
            strings_add(&session->arena, &labels, arena_printf(&session->arena, "`%s`", alternative->label));
    if (labels.count && labels.count < workload->alternatives.count)
        session_note(session, "Only %s runs through sh -c, so only its time holds the start of a shell.",
                     strings_join(&session->arena, &labels, " and "));
}

static bool check(struct session *session, const struct workload *workload, bool runs_here, struct error *err)
{
    note_mixed_shells(session, workload);
    return recipes_check(session, workload, runs_here, err);
}

static const char *fingerprint(struct arena *arena, const struct workload *workload,
                               const struct configurations *configurations)
{
    struct strings files = {0};
    recipes_add_fixed_files(arena, workload, configurations, &files);
    return recipes_fingerprint(arena, workload, &files);
}

static bool dependencies(struct arena *arena, const struct workload *workload,
                         const struct configurations *configurations, struct dependencies *found,
                         struct error *err)
{
    (void)err;
    recipes_add_dependencies(arena, workload, configurations, found);
    return true;
}

const struct workload_kind command_workloads = {
    .name = "command",
    .list_own = catalog_read_commands,
    .check = check,
    .fingerprint = fingerprint,
    .dependencies = dependencies,
    .prepare = recipe_prepare,
    .launch = recipe_launch,
    .finish = recipe_finish,
};
