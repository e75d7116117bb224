/* `skip`. */
#include "../output.h"
#include "commands.h"

#include "mitibench/run.h"

static bool check_session(const struct session *session, struct error *err)
{
    if (session->status != STATUS_RUNNING && session->status != STATUS_INTERRUPTED)
        return error_refuse(err, "session %d is %s, so it has nothing left to skip", session->id,
                            session_status_name(session->status));
    return !session_kind_of(session)->is_remote ||
           error_refuse(err, "every host has to run the same workloads, so none can be skipped");
}

/* A family's name takes all of its variants that are not over. */
static bool skip(struct invocation *invocation, const struct session *session, struct strings *skipped,
                 struct error *err)
{
    struct arena *arena = &invocation->arena;
    const char *name = invocation->operands.items[1];
    struct strings open = {0};
    EACH (run, session->workload_runs) {
        if (run->state > WORKLOAD_RUN_RUNNING)
            continue;
        const struct strings names = workload_run_names(arena, session, run);
        strings_add(arena, &open, run->workload);
        if (!text_equal(run->workload, name) && strings_find(&names, name) < 0)
            continue;
        if (!run_skip_detached(&invocation->history, session->id, INDEX_OF(run, session->workload_runs), err))
            return false;
        strings_add(arena, skipped, run->workload);
    }
    return skipped->count || error_refuse(err, "session %d has no workload '%s' left; it has %s", session->id,
                                          name, text_or(strings_join(arena, &open, ", "), "none"));
}

enum exit_status command_skip(struct invocation *invocation)
{
    struct error err;
    struct strings skipped = {0};
    const int id = history_resolve(&invocation->history, invocation->operands.items[0], &err);
    const struct session *session =
        id ? invocation_keep(invocation, history_load(&invocation->history, id, &err)) : NULL;
    if (!session || !check_session(session, &err) || !skip(invocation, session, &skipped, &err))
        return output_error(&err);
    if (invocation->options.json)
        output_json(json_pack("{si so}", "session", id, "skipped", json_of_strings(&skipped)));
    else
        printf("Session %d skips %s.\n", id,
               text_safe(&invocation->arena, strings_join(&invocation->arena, &skipped, ", ")));
    return EXIT_DONE;
}
