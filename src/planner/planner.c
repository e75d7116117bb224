#include "mitibench/planner.h"

#include "arms.h"
#include "checks.h"
#include "mitibench/boots.h"
#include "mitibench/clock.h"
#include "mitibench/file.h"
#include "mitibench/guest.h"
#include "mitibench/host.h"
#include "mitibench/scratch.h"
#include "mitibench/smt.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

struct survey survey_machine(struct arena *arena, const struct plan *plan, struct registry registry)
{
    smt_recover();
    struct survey survey = {.machine = host_snapshot(arena, "", scratch_parent(plan)), .registry = registry};
    host_noise_warnings(arena, "", &survey.machine, &survey.warnings);
    survey.probe = toggle_probe();
    return survey;
}

/* The plan must mean the same when it is resumed from another directory. */
static bool copy_plan(struct session *session, const struct plan *plan, struct error *err)
{
    char here[PATH_MAX];
    struct plan anchored = *plan;
    if (!getcwd(here, sizeof here))
        strcpy(here, "/");
    if (!plan->directory)
        anchored.directory = here;
    else if (plan->directory[0] != '/')
        anchored.directory = arena_printf(&session->arena, "%s/%s", here, plan->directory);
    if (plan->scratch && plan->scratch[0] != '/')
        anchored.scratch = arena_printf(&session->arena, "%s/%s", here, plan->scratch);
    anchored.kernels = (struct strings){0};
    EACH (kernel, plan->kernels)
        strings_add(&session->arena, &anchored.kernels,
                    **kernel == '/' ? *kernel : arena_printf(&session->arena, "%s/%s", here, *kernel));
    const char *typed = arena_printf(&session->arena, "%s %s", plan_command_line(&session->arena, &anchored),
                                     plan->command.count ? anchored.directory : "");
    if (mbstowcs(NULL, typed, 0) == (size_t)-1)
        return error_refuse(err, "an argument or the working directory is not UTF-8, so the history could "
                                 "not keep it; put the command in a script");
    json_t *object = plan_to_json(&anchored);
    const bool copied = plan_from_json(&session->arena, object, &session->plan, err);
    json_decref(object);
    return copied;
}

/* Each reboot has a boot time to give, wherever systemd can tell it. */
static void add_boot_time(const struct survey *survey, struct session *session)
{
    struct plan *plan = &session->plan;
    const struct workload *workload = registry_find(&survey->registry, "boot-time/total");
    if (!text_equal(plan->via, "reboot") || !workload ||
        (!plan->hosts && workload_why_unavailable(&session->arena, workload)))
        return;
    if (!plan->workloads.count && !plan->command.count)
        strings_add(&session->arena, &plan->workloads, "quick");
    strings_add_once(&session->arena, &plan->workloads, arena_copy(&session->arena, workload->name));
}

static const char *default_name(struct arena *arena, const struct plan *plan)
{
    struct strings words = {0};
    if (plan->explain)
        return "explain";
    EACH (text, plan->each)
        strings_add(arena, &words, text_split(arena, *text, ",").count > 2 ? "each toggle" : *text);
    EACH (text, plan->vary)
        strings_add(arena, &words, text_equal(*text, "none") ? "noise" : *text);
    if (plan->kernels.count > 1)
        strings_add(arena, &words, "kernels");
    return words.count ? strings_join(arena, &words, " x ")
                       : text_or(strings_join(arena, &plan->set, ","), "as-is");
}

static int configurations_a_host(const struct session *session)
{
    return session->plan.hosts ? session->subruns.items[0].configurations.count
                               : session->configurations.count;
}

int planner_least_rounds(const struct session *planned_session)
{
    enum { LEAST_SOLO_ROUNDS = 3 };
    if (!isnan(planned_session->plan.rounds))
        return (int)planned_session->plan.rounds;
    if (!isnan(planned_session->plan.budget))
        return 1;
    return configurations_a_host(planned_session) > 1
               ? statistics_fewest_rounds(planned_session->method.comparisons)
               : LEAST_SOLO_ROUNDS;
}

static double estimate_seconds(const struct session *session, const struct recipe *recipe)
{
    const int rounds =
        recipe->once_per_boot ? 1 : planner_least_rounds(session) + recipe_needs_warm_up(recipe);
    return (recipe_is_prepared(recipe, &session->configurations.items[0].parameters)
                ? 0
                : recipe->prepare_seconds) +
           recipe->setup_seconds +
           (rounds * configurations_a_host(session) + 2 * session->plan.explain) * recipe->seconds;
}

static bool is_emulated(const struct session *session)
{
    if (session->plan.hosts)
        return false; /* each host marks its own */
    return text_equal(session->plan.via, "guest")
               ? guest_is_emulated()
               : strstr(text_or(session->machine.facts[FACT_HYPERVISOR], ""), "emulated") != NULL;
}

static void add_workload_run(struct session *session, const struct workload *workload, bool emulated)
{
    struct heading headings[MAX_FIGURES];
    for (int i = 0; i < workload->figures.count; i++) { /* through JSON, which copies every text */
        json_t *object = heading_to_json(&workload->figures.items[i].heading);
        headings[i] = heading_from_json(&session->arena, object);
        json_decref(object);
        if (emulated)
            headings[i].title = arena_printf(&session->arena, EMULATED_MARK "%s", headings[i].title);
    }
    struct workload_run *workload_run = session_add_workload_run(
        session, arena_copy(&session->arena, workload->name), headings, workload->figures.count);
    workload_run->least_seconds = workload->recipe ? estimate_seconds(session, workload->recipe) : 0;
}

static bool add_configurations(struct session *session, const json_t *given, struct error *err)
{
    if (!given)
        return arms_expand(session, err);
    if (!json_array_size(given) || json_array_size(given) > MAX_PLAN_CONFIGURATIONS)
        return error_refuse(err, "an order needs 1 to %d configurations", MAX_PLAN_CONFIGURATIONS);
    for (size_t i = 0; i < json_array_size(given); i++)
        if (!configuration_from_json(session, json_array_get(given, i), err))
            return false;
    EACH (configuration, session->configurations) {
        configuration->unfinished = false;
        if (configuration->toggles.count != session->configurations.items[0].toggles.count)
            return error_refuse(err, "an order's configurations must name the same toggles");
        EACH (setting, configuration->toggles) {
            setting->read_back = NULL; /* that was another boot's */
            if (!toggle_find(setting->name))
                return error_refuse(err, "this mitibench has no toggle %s", setting->name);
        }
    }
    return true;
}

bool planner_switches_smt(const struct session *planned_session)
{
    const struct setting *smt = planned_session->configurations.count
                                    ? configuration_setting(&planned_session->configurations.items[0], "smt")
                                    : NULL;
    return smt && !smt->inherited && !planned_session->subruns.count;
}

struct session *planner_plan(const struct survey *survey, const struct plan *plan, struct error *err)
{
    return planner_plan_configured(survey, plan, NULL, err);
}

struct session *planner_plan_configured(const struct survey *survey, const struct plan *plan,
                                        const json_t *configurations, struct error *err)
{
    struct session *session = session_new();
    struct workloads workloads;
    const bool copied = copy_plan(session, plan, err);
    if (copied)
        add_boot_time(survey, session);
    if (!copied ||
        !registry_select(&session->arena, &survey->registry, &session->plan, &workloads,
                         plan->hosts ? NULL : &session->notes, err) ||
        (plan->explain && !configurations && !explain_plan_complete(survey, session, &workloads, err)) ||
        !add_configurations(session, configurations, err) || !checks_pass(survey, session, &workloads, err) ||
        (plan->hosts ? !hosts_plan(session, err) : plan->via && !boots_plan(session, err))) {
        session_free(session);
        return NULL;
    }
    json_t *machine = machine_to_json(&survey->machine);
    session->machine = machine_from_json(&session->arena, machine);
    json_decref(machine);
    session->name = text_or(session->plan.name, default_name(&session->arena, &session->plan));
    session->method = (struct method){workloads.count * int_max(configurations_a_host(session) - 1, 1),
                                      isnan(plan->margin_pct) ? 1 : plan->margin_pct};
    const bool emulated = is_emulated(session);
    EACH (workload, workloads)
        add_workload_run(session, workload, emulated);
    return session;
}

void planner_seal(const struct survey *survey, struct session *planned_session)
{
    struct workloads workloads;
    struct error unused; /* the same selection has succeeded before */
    uint32_t seed = 0;
    planned_session->started = arena_copy(&planned_session->arena, clock_stamp().text);
    if (isnan(planned_session->plan.seed) && getrandom(&seed, sizeof seed, GRND_NONBLOCK) < 0)
        seed = (uint32_t)fmod(clock_now() * 1e6, UINT32_MAX); /* early in a boot */
    if (isnan(planned_session->plan.seed))
        planned_session->plan.seed = seed;
    if (planned_session->plan.via && !planned_session->plan.hosts)
        boots_shuffle(planned_session);
    registry_select(&planned_session->arena, &survey->registry, &planned_session->plan, &workloads,
                    &(struct strings){0}, &unused);
    if (planned_session->plan.hosts)
        return; /* this machine's programs and load are not the hosts' */
    for (int i = 0; i < int_min(workloads.count, planned_session->workload_runs.count); i++)
        planned_session->workload_runs.items[i].program = workload_fingerprint(
            &planned_session->arena, &workloads.items[i], &planned_session->configurations);
    EACH (warning, survey->warnings)
        session_note(planned_session, "%s", *warning);
}

const char *planner_describe(struct arena *arena, const struct session *planned_session)
{
    const int workloads = planned_session->workload_runs.count,
              configurations = configurations_a_host(planned_session);
    const char *how =
        configurations > 1 ? "in shuffled rounds until each is clear" : "for a later comparison";
    if (planned_session->plan.hosts)
        how = arena_printf(arena, "on each of %d host%s", planned_session->subruns.count,
                           text_plural(planned_session->subruns.count));
    else if (planned_session->plan.via)
        how = arena_printf(arena, "in %d %s", planned_session->subruns.count,
                           text_equal(planned_session->plan.via, "guest")
                               ? heading_is_emulated(&planned_session->results.items[0].heading)
                                     ? "boots of an emulated guest"
                                     : "boots of a guest"
                               : "reboots of this machine");
    else if (!isnan(planned_session->plan.rounds))
        how = arena_printf(arena, "in %.0f %sround%s", planned_session->plan.rounds,
                           configurations > 1 ? "shuffled " : "",
                           text_plural((int)planned_session->plan.rounds));
    return arena_printf(arena, "%d workload%s x %d configuration%s, %s", workloads, text_plural(workloads),
                        configurations, text_plural(configurations), how);
}

/* Rough: nothing is known yet of how long this machine or its guest takes to boot. */
static struct phrase describe_boots(const struct session *planned_session, double least)
{
    enum { GUEST_BOOT_SECONDS = 12, REBOOT_SECONDS = 90, LOOP_SECONDS = 3, EMULATION_FACTOR = 8 };
    const struct plan *plan = &planned_session->plan;
    const double share = (double)planned_session->subruns.items[0].configurations.count /
                         planned_session->configurations.count;
    const double trials =
        fmax(least * share *
                 (heading_is_emulated(&planned_session->results.items[0].heading) ? EMULATION_FACTOR : 1),
             fmin(isnan(plan->budget) ? DEFAULT_BUDGET_SECONDS : boot_budget(planned_session),
                  least > 0 ? INFINITY : (double)planned_session->workload_runs.count * LOOP_SECONDS));
    const double boot = text_equal(plan->via, "guest") ? GUEST_BOOT_SECONDS : REBOOT_SECONDS;
    return phrase_of("roughly %s",
                     number_duration(60 * ceil(planned_session->subruns.count * (boot + trials) / 60)).text);
}

struct phrase planner_duration(const struct session *planned_session)
{
    const struct plan *plan = &planned_session->plan;
    double least = 0;
    EACH (workload_run, planned_session->workload_runs)
        least += workload_run->least_seconds;
    if (plan->hosts && plan->via)
        return phrase_of("as long as its boots take");
    if (plan->via)
        return describe_boots(planned_session, least);
    if (least > (!isnan(plan->rounds) ? 0 : isnan(plan->budget) ? DEFAULT_BUDGET_SECONDS : plan->budget))
        return phrase_of("about %s%s", number_duration(ceil(least)).text,
                         isnan(plan->budget) || !isnan(plan->rounds) ? "" : ", past the budget");
    if (!isnan(plan->rounds))
        return phrase_of("%.0f trials", plan->rounds * planned_session->workload_runs.count *
                                            configurations_a_host(planned_session));
    if (isnan(plan->budget) && plan->command.count)
        return phrase_of("%d s, or %d rounds of a slower command", DEFAULT_BUDGET_SECONDS,
                         statistics_fewest_rounds(planned_session->method.comparisons));
    return phrase_of("at most %s",
                     number_duration(isnan(plan->budget) ? DEFAULT_BUDGET_SECONDS : plan->budget).text);
}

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

static bool check_same_programs(const struct survey *survey, const struct session *session, struct error *err)
{
    struct session *again = planner_plan(survey, &session->plan, err);
    if (!again)
        return false;
    planner_seal(survey, again);
    bool same = again->workload_runs.count == session->workload_runs.count ||
                error_refuse(err, "its suite now has other workloads");
    for (int i = 0; same && i < session->workload_runs.count; i++) {
        const struct workload_run *then = &session->workload_runs.items[i],
                                  *now = &again->workload_runs.items[i];
        if (!text_equal(then->workload, now->workload) || then->result_count != now->result_count ||
            ((then->state == WORKLOAD_RUN_RUNNING || (session->plan.via && !session->plan.hosts)) &&
             !text_equal(then->program, now->program)))
            same = error_refuse(err, "the program of %s has changed", then->workload);
    }
    session_free(again);
    return same;
}

bool planner_check_resume(const struct survey *survey, const struct session *session, struct error *err)
{
    if (session->damage)
        return error_fail(err, "session %d is damaged: %s", session->id, session->damage);
    if (session->status != STATUS_INTERRUPTED || !session->workload_runs.count)
        return error_refuse(err, "session %d is %s; only an interrupted session can be resumed", session->id,
                            session_status_name(session->status));
    struct arena scratch = {0};
    const bool same = session->plan.hosts ||
                      ((session->subruns.count || check_same_machine(&scratch, survey, session, err)) &&
                       check_same_programs(survey, session, err));
    if (!same)
        error_refuse(err,
                     "cannot resume session %d: %s. New trials would not be comparable with its old ones; "
                     "start afresh with: %s",
                     session->id, err->message, plan_command_line(&scratch, &session->plan));
    arena_free(&scratch);
    return same;
}
