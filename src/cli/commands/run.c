/* `run`, `explain`, `rerun` and `resume`. */
#include "../operands.h"
#include "../output.h"
#include "../plan_options.h"
#include "../results.h"
#include "../watch.h"
#include "commands.h"
#include "install.h"

#include "mitibench/campaign.h"
#include "mitibench/report.h"
#include "mitibench/study.h"

#include <math.h>
#include <unistd.h>

static void draw_changes(struct canvas *canvas, const struct strings *changes)
{
    if (changes->count)
        line_add(canvas_line(canvas), ROLE_TITLE, " Beyond its own processes, this run will:");
    EACH (change, *changes)
        canvas_wrap(canvas, ROLE_WARNING, phrase_of(" %2d. ", INDEX_OF(change, *changes) + 1).text, *change);
}

static bool get_consent(struct invocation *invocation, const struct strings *changes, struct error *err)
{
    struct canvas canvas = output_canvas(invocation, &invocation->arena);
    draw_changes(&canvas, changes);
    output_print(invocation, &canvas, stderr);
    return !changes->count || install_confirm(invocation, "change the whole machine, as listed", err);
}

static enum exit_status print_dry_run(struct invocation *invocation, const struct session *planned_session,
                                      const struct strings *changes)
{
    if (invocation->options.json) {
        output_json(plan_to_json(&planned_session->plan));
        return EXIT_DONE;
    }
    struct arena *arena = &invocation->arena;
    struct canvas canvas = output_canvas(invocation, arena);
    struct strings names = {0};
    EACH (workload_run, planned_session->workload_runs)
        strings_add(arena, &names, workload_run->workload);
    canvas_wrap(&canvas, ROLE_TITLE, " ",
                arena_printf(arena, "%s; %s", planner_describe(arena, planned_session),
                             planner_duration(planned_session).text));
    canvas_wrap(&canvas, ROLE_TEXT, " Workloads: ", strings_join(arena, &names, " "));
    line_add(canvas_line(&canvas), ROLE_TEXT, " Configurations:");
    struct strings mechanisms = {0};
    EACH (configuration, planned_session->configurations) {
        line_printf(canvas_line(&canvas), ROLE_TEXT, "   %s%s", configuration->label,
                    configuration == planned_session->configurations.items &&
                            planned_session->configurations.count > 1
                        ? " (baseline)"
                        : "");
        EACH (setting, configuration->toggles) {
            const char *mechanism = text_or(setting->mechanism, "mechanism unknown");
            const char *name = text_starts(mechanism, BOOT_LINE_ONLY)
                                   ? arena_printf(arena, "%s=%s", setting->name, setting->requested)
                                   : setting->name;
            strings_add_once(arena, &mechanisms, arena_printf(arena, "%s: %s", name, mechanism));
        }
    }
    EACH (mechanism, mechanisms)
        canvas_wrap(&canvas, ROLE_QUIET, " ", *mechanism);
    draw_changes(&canvas, changes);
    report_notes(&canvas, &planned_session->notes);
    line_printf(canvas_line(&canvas), ROLE_TEXT, " $ %s", plan_command_line(arena, &planned_session->plan));
    output_print(invocation, &canvas, stdout);
    return EXIT_DONE;
}

static void report_failed_workloads(const struct session *session)
{
    EACH (workload_run, session->workload_runs)
        EACH (entry, session->results.items[workload_run->first_result].entries)
            if (entry->error && entry->output) {
                output_message("%s failed in %s: %s", workload_run->workload,
                               session->configurations.items[entry->configuration].label, entry->error);
                break;
            }
}

/* `beside` is a session to compare it with, or NULL. */
static enum exit_status follow(struct invocation *invocation, struct run *run, int signals,
                               const struct session *beside)
{
    const struct session *session = run->reader.session;
    enum exit_status status = EXIT_DONE;
    struct error err;
    if (!run->runner && run->progress.waits_for)
        watch_say_waiting(run);
    if (run->runner && !watch_run(invocation, run, signals, &err)) {
        output_message("%s. Every finished trial is kept; `mitibench resume %d` goes on from there.",
                       err.message, session->id);
        run_close(run);
        close(signals);
        return EXIT_FAILED;
    }
    const bool reboots = campaign_is_under_way(session) && !run->progress.failure[0];
    const struct pick picks[] = {{session, WHOLE_SESSION}, {beside, WHOLE_SESSION}};
    if (reboots)
        output_message("%s", campaign_notice(&invocation->arena, session->id));
    if ((reboots || invocation->options.detach) && !invocation->options.json)
        printf("Session %d is running; `mitibench show %d` shows it, and `mitibench stop %d` ends it.\n",
               session->id, session->id, session->id);
    else
        status = results_print(invocation, picks, beside ? 2 : 1);
    report_failed_workloads(session);
    if (run->progress.failure_kind == FAILURE_REFUSED ||
        (run->progress.failure[0] && session->status != STATUS_INTERRUPTED))
        output_message("%s.", run->progress.failure);
    else if (run->progress.failure[0])
        output_message("%s. Every finished trial is kept; `mitibench resume %d` goes on from there.",
                       run->progress.failure, session->id);
    if (run->progress.failure_kind == FAILURE_REFUSED)
        status = EXIT_USAGE;
    else if (session->status == STATUS_INTERRUPTED)
        status = run->progress.failure_kind == FAILURE_ERROR ? EXIT_FAILED : EXIT_INTERRUPTED;
    else if (session_has_failure(session) || run->progress.failure[0])
        status = EXIT_FAILED;
    run_close(run);
    close(signals);
    return status;
}

/* A wrong --baseline must not wait for the end of the run. */
static bool check_baseline(const struct invocation *invocation, const struct session *planned_session,
                           struct error *err)
{
    struct comparison *comparison =
        comparison_build(&(struct pick){planned_session, WHOLE_SESSION}, 1, &invocation->view, err);
    comparison_free(comparison);
    return comparison != NULL;
}

static bool accept_offer(struct invocation *invocation, const struct session *planned_session,
                         const char *offer, struct error *err)
{
    output_message("%s; %s", planner_describe(&invocation->arena, planned_session),
                   planner_duration(planned_session).text);
    return install_confirm(invocation, offer, err);
}

/* `offer` is what to ask before a run that the user has not spelled out, or NULL. */
static enum exit_status run_plan(struct invocation *invocation, const struct plan *plan, const char *offer,
                                 const struct session *beside)
{
    struct error err;
    const struct survey survey =
        survey_machine(&invocation->arena, plan, registry_load_for(&invocation->arena, plan));
    struct session *planned_session = planner_plan(&survey, plan, &err);
    invocation_keep(invocation, planned_session);
    struct strings changes = {0};
    if (!planned_session || !check_baseline(invocation, planned_session, &err) ||
        !run_changes(&invocation->arena, &invocation->history, planned_session, &changes, &err))
        return output_error(&err);
    if (invocation->options.dry_run)
        return print_dry_run(invocation, planned_session, &changes);
    if (offer && !accept_offer(invocation, planned_session, offer, &err))
        return output_error(&err);
    if (!get_consent(invocation, &changes, &err))
        return output_error(&err);
    planned_session->gate = invocation->gate;
    struct run run;
    const int signals = watch_catch_signals(&err);
    if (signals < 0 ||
        !run_start(&invocation->history, &survey, planned_session, invocation->options.detach, &run, &err))
        return output_error(&err);
    return follow(invocation, &run, signals, beside);
}

enum exit_status command_run(struct invocation *invocation)
{
    struct error err;
    struct plan plan;
    if (!plan_options_read(invocation, &plan, &err) || !operands_check_options(invocation, &err))
        return output_error(&err);
    return run_plan(invocation, &plan, NULL, NULL);
}

static enum exit_status rerun_study(struct invocation *invocation, const struct session *session,
                                    struct plan *plan)
{
    struct error err;
    struct arena *arena = &invocation->arena;
    const struct survey survey = survey_machine(arena, plan, registry_load(arena));
    const struct study study = study_read(arena, &survey, session, NULL);
    const bool has_own_toggles = plan->vary.count || plan->each.count, has_own_way = plan->via != NULL;
    const bool has_own_workloads = plan->workloads.count || plan_command_count(plan);
    enum study_way way = study_first_way(&study);
    if (has_own_way && study.toggles.count)
        way = text_equal(plan->via, "reboot") ? STUDY_BY_REBOOT : STUDY_IN_GUEST;
    if (!study_complete_plan(arena, &study, way, plan, &err))
        return output_error(&err);
    struct canvas canvas = output_canvas(invocation, arena);
    if (!has_own_toggles)
        canvas_wrap(
            &canvas, ROLE_TEXT, " ",
            arena_printf(arena, "%s --vary chooses other toggles.", study_describe_way(arena, &study, way)));
    const struct strings omissions = study_omissions(arena, &study);
    if (!has_own_workloads)
        report_notes(&canvas, &omissions);
    output_print(invocation, &canvas, stderr);
    return run_plan(invocation, plan, plan->via && !has_own_way ? "boot these guests" : NULL, session);
}

enum exit_status command_rerun(struct invocation *invocation)
{
    struct error err;
    const struct session *session = operands_open(invocation, invocation->operands.items[0], &err);
    if (!session)
        return output_error(&err);
    if (session->kind == SESSION_TOP) {
        error_refuse(&err, "a session of `top` has no plan to run again; `mitibench top` watches now");
        return output_error(&err);
    }
    const int workloads = invocation->operands.count - 1;
    invocation->operands = (struct strings){invocation->operands.items + 1, workloads, workloads};
    /* An import's plan, if it has one, is another's: its commands are never run. */
    struct plan plan = plan_default();
    if (session->kind != SESSION_IMPORT) {
        plan = session->plan;
        plan.seed = NAN;
    }
    if (!plan_options_apply(invocation, &plan, &err) || !operands_check_options(invocation, &err))
        return output_error(&err);
    if (!isnan(invocation->gate.limit_pct)) {
        error_refuse(
            &err, "--fail-above could mean either session here; give it to `mitibench show last` afterwards");
        return output_error(&err);
    }
    if (session->kind == SESSION_IMPORT)
        return rerun_study(invocation, session, &plan);
    return run_plan(invocation, &plan, NULL, session);
}

static enum exit_status continue_session(struct invocation *invocation, const struct session *session)
{
    struct error err;
    struct more more = {.gate = invocation->gate};
    if (!more_check_session(session, &err) || !more_parse(session, invocation->options.more, &more, &err) ||
        !check_baseline(invocation, session, &err))
        return output_error(&err);
    if (!more_has_work(session, more, &err)) {
        output_message("%s", err.message);
        return results_print(invocation, &(struct pick){session, WHOLE_SESSION}, 1);
    }
    struct strings changes = {0};
    if (!run_more_changes(&invocation->arena, &invocation->history, session->id, more, &changes, &err) ||
        !get_consent(invocation, &changes, &err))
        return output_error(&err);
    struct run run;
    const int signals = watch_catch_signals(&err);
    if (signals < 0 ||
        !run_continue(&invocation->history, session->id, more, invocation->options.detach, &run, &err))
        return output_error(&err);
    return follow(invocation, &run, signals, NULL);
}

enum exit_status command_resume(struct invocation *invocation)
{
    struct error err;
    struct run run;
    const struct session *session = operands_check_options(invocation, &err)
                                        ? operands_open(invocation, invocation->operands.items[0], &err)
                                        : NULL;
    if (!session)
        return output_error(&err);
    if (invocation->options.more)
        return continue_session(invocation, session);
    if (session->status == STATUS_COMPLETE) { /* so that a script may resume without asking first */
        output_message("session %d is already complete; %s", session->id,
                       session_kind_of(session)->boots_kernels ? "--more 4 would add 4 boots a side"
                                                               : "--more 2m would give it more time");
        return results_print(invocation, &(struct pick){session, WHOLE_SESSION}, 1);
    }
    struct strings changes = {0};
    if (session->status == STATUS_INTERRUPTED &&
        (!run_changes(&invocation->arena, &invocation->history, session, &changes, &err) ||
         !get_consent(invocation, &changes, &err)))
        return output_error(&err);
    if (session->status == STATUS_INTERRUPTED && !isnan(invocation->gate.limit_pct) &&
        !history_set_gate(&invocation->history, session->id, &invocation->gate, &err))
        return output_error(&err);
    const int signals = watch_catch_signals(&err);
    if (signals < 0 || !run_resume(&invocation->history, session->id, invocation->options.detach, &run, &err))
        return output_error(&err);
    return follow(invocation, &run, signals, NULL);
}
