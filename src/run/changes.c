/* What a run would change outside its own processes, in the words that the user is asked to agree to. */
#include "mitibench/run.h"

#include "kinds.h"

#define SMT_EXPOSURE                                                                                         \
    "While it is on, any program or virtual machine here may read the secrets of another on the same core, " \
    "on a CPU with MDS, L1TF or a like flaw."

static bool asks_for_smt(const struct session *session)
{
    EACH (configuration, session->configurations) {
        const struct setting *smt = configuration_setting(configuration, SMT_TOGGLE);
        if (smt && text_equal(smt->requested, "on"))
            return true;
    }
    return false;
}

static void describe_smt(struct arena *arena, const struct session *session, struct strings *changes)
{
    strings_add(arena, changes,
                "Switch SMT off and on for the whole machine, which slows all else on it, and put it back at "
                "the end. A program that is pinned to a sibling thread loses its pinning.");
    if (!asks_for_smt(session))
        return;
    if (session_kind_of(session)->is_remote)
        strings_add(arena, changes, "Turn SMT on also on a host where it is off for safety. " SMT_EXPOSURE);
    else if (!text_equal(session->machine.facts[FACT_SMT], "on"))
        strings_add(arena, changes, "Turn SMT on, though it is off here, perhaps for safety. " SMT_EXPOSURE);
}

bool run_changes(struct arena *arena, const struct history *history, const struct session *session,
                 struct strings *changes, struct error *err)
{
    const struct kind_runner *kind = &kind_runners[session->kind];
    bool switches_smt = false;
    EACH (configuration, session->configurations)
        switches_smt = switches_smt || configuration_switches_smt(configuration);
    if (switches_smt && !session_kinds[plan_kind_on_each_machine(&session->plan)].is_elsewhere)
        describe_smt(arena, session, changes);
    return !kind->changes || kind->changes(arena, history, session, changes, err);
}

bool run_more_changes(struct arena *arena, const struct history *history, int id, struct more more,
                      struct strings *changes, struct error *err)
{
    struct session *session = history_load(history, id, err);
    json_t *event = session ? more_reopen(session, more, err) : NULL;
    const bool described = event && run_changes(arena, history, session, changes, err);
    json_decref(event);
    session_free(session);
    return described;
}
