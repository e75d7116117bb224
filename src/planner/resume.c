/* Whether an interrupted session can go on, and still measure what it began to. */
#include "steps.h"

#include "mitibench/campaign_state.h"
#include "mitibench/file.h"
#include "mitibench/subrun_state.h"

#include <string.h>

static bool check_same_machine(struct arena *arena, const struct survey *survey,
                               const struct session *session, struct error *err)
{
    struct differences differences = {0};
    machine_compare(arena, &session->machine, &survey->machine, &differences);
    EACH (difference, differences)
        if (!configuration_setting(&session->configurations.items[0], difference->what))
            return error_refuse(err, "%s has changed from '%s' to '%s'", difference->what, difference->from,
                                difference->to);
    return true;
}

/* A campaign's boots read a copy of the files that ship with mitibench, which goes when the campaign ends. */
static const char *original_path(struct arena *arena, const char *path)
{
    return text_starts(path, CAMPAIGN_DATA) ? path_data(arena, path + strlen(CAMPAIGN_DATA)) : path;
}

/* Only those whose paths start with `prefix`. */
static bool check_files(struct arena *arena, const struct workload_run *run, const char *prefix,
                        struct error *err)
{
    EACH (file, run->files) {
        if (!text_starts(file->name, prefix))
            continue;
        const char *path = original_path(arena, file->name);
        const char *now = file_quick_fingerprint(arena, path);
        if (!text_equal(file->text, now))
            return error_refuse(err, "%s, which %s uses, %s", path, run->workload,
                                now ? "has changed" : "can no longer be read");
    }
    return true;
}

/* Outside the working directory, a guest's file need not be this machine's. */
static bool check_same_files(struct arena *arena, const struct session *session, int index, struct error *err)
{
    const struct workload_run *run = &session->workload_runs.items[index];
    const struct session_kind_info *kind = session_kind_of(session);
    if (kind->is_remote || (kind->is_elsewhere && !run->directory))
        return true;
    const char *prefix = kind->is_elsewhere ? arena_printf(arena, "%s/", run->directory) : "/";
    EACH (subrun, session->subruns)
        if (subrun->session && index < subrun->session->workload_runs.count &&
            !check_files(arena, &subrun->session->workload_runs.items[index], prefix, err))
            return false;
    return check_files(arena, run, prefix, err);
}

static bool check_same_workload(struct session *again, const struct session *session, int index,
                                struct error *err)
{
    const struct workload_run *then = &session->workload_runs.items[index],
                              *now = &again->workload_runs.items[index];
    if (!text_equal(then->workload, now->workload) || then->result_count != now->result_count)
        return error_refuse(err, "the program of %s has changed", then->workload);
    if (then->state > WORKLOAD_RUN_RUNNING)
        return true;
    /* Even before its first trial, since the session's headings are fixed. */
    const struct heading *was = &session->results.items[then->first_result].heading,
                         *is = &again->results.items[now->first_result].heading;
    if (!text_equal(was->title, is->title))
        return error_refuse(err, "%s would now be measured as '%s', not as '%s'", then->workload, is->title,
                            was->title);
    if (!check_same_files(&again->arena, session, index, err))
        return false;
    const bool has_begun = then->state == WORKLOAD_RUN_RUNNING || session_kind_of(session)->boots_kernels;
    if (has_begun && !text_equal(then->program, now->program))
        return error_refuse(err, "the program of %s has changed, or its input", then->workload);
    const char *variables = environment_marks_compare(&again->arena, &then->environment, &now->environment);
    return !variables ||
           error_refuse(err, "the environment of %s has changed (%s)", then->workload, variables);
}

static bool check_same_programs(const struct survey *survey, const struct session *session, struct error *err)
{
    struct session *again = planner_plan(survey, &session->plan, err);
    if (!again)
        return false;
    planner_seal(survey, again);
    bool same = again->workload_runs.count == session->workload_runs.count ||
                error_refuse(err, "its suite now has other workloads");
    for (int i = 0; same && i < session->workload_runs.count; i++) {
        registry_undo_revision(&again->arena, &survey->registry, &session->workload_runs.items[i],
                               &again->workload_runs.items[i]);
        same = check_same_workload(again, session, i, err);
    }
    session_free(again);
    return same;
}

static bool check_same_system(struct arena *arena, const struct survey *survey, const struct session *session,
                              struct error *err)
{
    return session_kind_of(session)->boots_kernels ? kernels_check_same(arena, session, err)
                                                   : check_same_machine(arena, survey, session, err);
}

bool planner_check_resume(const struct survey *survey, const struct session *session, struct error *err)
{
    if (session->damage)
        return error_fail(err, "session %d %s: %s", session->id, session_status_complaint(session->status),
                          session->damage);
    const bool has_ended = session->status == STATUS_INCOMPLETE || session->status == STATUS_FAILED;
    if (has_ended && session_kind_of(session)->boots_kernels && subruns_count(session, SUBRUN_FAILED))
        return error_refuse(
            err,
            "session %d has ended, and has failed boots; `mitibench resume %d --more 0` tries them again",
            session->id, session->id);
    if (session->status != STATUS_INTERRUPTED || !session_kind_of(session)->is_measured ||
        !session->workload_runs.count)
        return error_refuse(err, "session %d is %s; only an interrupted session can be resumed", session->id,
                            session_status_name(session->status));
    if (session->unknown_option)
        return error_refuse(err, "session %d was started with --%s, which this mitibench lacks; upgrade it",
                            session->id, session->unknown_option);
    struct arena scratch = {0};
    const bool same =
        session_kind_of(session)->is_remote ||
        (check_same_system(&scratch, survey, session, err) && check_same_programs(survey, session, err));
    if (!same)
        error_refuse(err,
                     "cannot resume session %d: %s. New trials would not be comparable with its old ones; "
                     "start afresh with: %s",
                     session->id, err->message, plan_command_line(&scratch, &session->plan));
    arena_free(&scratch);
    return same;
}
