/* The event by which a session of boots goes on: it adds boots, and reopens those that failed. */
#include "events.h"

#include "mitibench/boot_interval.h"
#include "mitibench/subrun_state.h"

/* The boots that the entry would have had without this event. A side without any figure has shown nothing to
 * decide by, so the boots that it tries again count as planned. */
static int boots_as_planned(const struct session *session, const struct entry *entry)
{
    struct arena scratch = {0};
    const int measured = samples_boots(&scratch, &entry->samples).count;
    arena_free(&scratch);
    const int to_come = subruns_count_of(session, entry->configuration, SUBRUN_WAITING) +
                        subruns_count_of(session, entry->configuration, SUBRUN_RUNNING);
    const int retried = measured ? 0 : subruns_count_of(session, entry->configuration, SUBRUN_FAILED);
    return int_max(measured + to_come + retried, LEAST_BOOTS);
}

static bool has_samples(const struct result *result)
{
    EACH (entry, result->entries)
        if (entry->samples.count)
            return true;
    return false;
}

/* Until a result has a figure, all its boots count as planned. A later event can only lower the number, where
 * planned boots failed and their look was taken without them. */
static void fix_planned_boots(struct session *session)
{
    EACH (result, session->results) {
        if (!has_samples(result))
            continue;
        EACH (entry, result->entries) {
            const int boots = boots_as_planned(session, entry);
            entry->planned_boots = entry->planned_boots ? int_min(entry->planned_boots, boots) : boots;
        }
    }
}

static void reopen_failed_boots(struct session *session)
{
    EACH (subrun, session->subruns) {
        if (subrun->state != SUBRUN_FAILED)
            continue;
        /* The boots that went well may not be like those that did not. */
        if (subrun->session || subrun->output)
            session_note(session, "A boot of %s failed, and was tried again: %s.", subrun->label,
                         text_or(subrun->cause, "the cause is not recorded"));
        subrun->state = SUBRUN_WAITING;
        subrun->cause = subrun->output = NULL;
        subrun_settle(session, subrun);
    }
}

static bool add_boots(struct session *session, const json_t *parts, struct error *err)
{
    size_t index;
    const json_t *part;
    json_array_foreach (parts, index, part) {
        if (!json_flag(part, "added") || json_text(part, "host"))
            return error_fail(err, "a part is added that is no added boot");
        if (!subrun_from_json(session, part, err))
            return false;
    }
    return true;
}

bool event_apply_more_boots(struct session *session, const json_t *event, struct error *err)
{
    if (!session_kind_of(session)->boots_kernels || !session->subruns.count)
        return error_fail(err, "boots are added to a session that has none");
    fix_planned_boots(session);
    reopen_failed_boots(session);
    EACH (run, session->workload_runs)
        run->state = WORKLOAD_RUN_WAITING;
    session->gate = gate_from_json(&session->arena, json_object_get(event, "gate"));
    session->status = STATUS_INTERRUPTED; /* until a runner takes it up */
    return add_boots(session, json_object_get(event, "parts"), err);
}
