#include "mitibench/draft.h"

#include "arms.h"
#include "mitibench/clock.h"
#include "mitibench/file.h"
#include "mitibench/host.h"
#include "mitibench/scratch.h"
#include "mitibench/steps.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

struct site site_survey(struct arena *arena, const struct plan *plan)
{
    struct site site = {.machine = host_snapshot(arena, "", scratch_parent(plan)),
                        .registry = registry_load(arena)};
    host_noise_warnings(arena, "", &site.machine, &site.warnings);
    site.probe = toggle_probe();
    return site;
}

static bool is_varied(const struct session *session, int setting)
{
    const struct configuration *first = &session->configurations.items[0];
    EACH (configuration, session->configurations)
        if (!text_equal(configuration->toggles.items[setting].requested,
                        first->toggles.items[setting].requested))
            return true;
    return false;
}

/* Every configuration names the same toggles in the same order. */
static bool check_toggle(const struct site *site, struct session *session, int index,
                         const struct workloads *workloads, struct error *err)
{
    const struct setting asked = session->configurations.items[0].toggles.items[index];
    const struct offer offer = toggle_offer(&session->arena, asked.name, &site->machine, &site->probe);
    const bool already_so = !is_varied(session, index) && text_equal(switch_name(offer.now), asked.requested);
    if (!offer.available && !already_so)
        return error_refuse(err, "cannot switch %s here: %s", asked.name, offer.reason);
    EACH (workload, *workloads)
        if (offer.toggle->kind == TOGGLE_BUILD && workload->kind != WORKLOAD_BUILT_IN)
            return error_refuse(
                err,
                "cannot switch %s for %s: mitibench does not build that program. Leave the toggle out, "
                "or build the program twice and name both: --vary build=a,b -- './{build}/program'",
                asked.name, workload->name);
    EACH (configuration, session->configurations) {
        struct setting *setting = &configuration->toggles.items[index];
        setting->mechanism = offer.mechanism;
        setting->inherited = !offer.available;
    }
    return true;
}

static bool check_parameters(const struct session *session, const struct workloads *workloads,
                             struct error *err)
{
    EACH (parameter, session->configurations.items[0].parameters) {
        bool used = false;
        EACH (workload, *workloads)
            used = used || workload_has_parameter(workload, parameter->name);
        if (!used)
            return error_refuse(err,
                                "'%s' is no toggle, and no workload of this plan has such a parameter; "
                                "`mitibench status` lists the "
                                "toggles, and a command takes a parameter as {%s}",
                                parameter->name, parameter->name);
    }
    return true;
}

static bool differs_between(const struct configurations *configurations, const char *parameter)
{
    EACH (configuration, *configurations)
        if (!text_equal(named_get(&configuration->parameters, parameter),
                        named_get(&configurations->items[0].parameters, parameter)))
            return true;
    return false;
}

static bool check_recipe(struct session *session, const struct workload *workload, struct error *err)
{
    const struct recipe *recipe = workload->recipe;
    const char *obstacle = workload_obstacle(&session->arena, workload);
    if (obstacle)
        return error_fail(err, "%s cannot run here. %s", workload->name, obstacle);
    EACH (parameter, recipe->parameters)
        if (differs_between(&session->configurations, parameter->name) &&
            (step_mentions(recipe->prepare, parameter->name) ||
             step_mentions(recipe->setup, parameter->name)))
            return error_refuse(err,
                                "%s prepares its data once, by %s, so that cannot vary within a run; --set "
                                "it in two runs, and compare them",
                                workload->name, parameter->name);
    if (recipe->once_per_boot && session->configurations.count > 1)
        session_note(session, "%s has one value a boot, which only a boot toggle can change.",
                     recipe->family);
    return step_check_space(scratch_parent(&session->plan), recipe->space_mib,
                            "free some, or choose another --scratch", err) ||
           error_prefix(err, "%s", workload->name);
}

static bool check_plan(const struct site *site, struct session *session, const struct workloads *workloads,
                       struct error *err)
{
    for (int i = 0; i < session->configurations.items[0].toggles.count; i++)
        if (!check_toggle(site, session, i, workloads, err))
            return false;
    if (!isnan(session->plan.cpu) && !host_cpu_is_usable((int)session->plan.cpu))
        return error_refuse(
            err,
            "CPU %.0f is offline or outside this process's CPU set; `taskset -cp $$` lists the usable ones",
            session->plan.cpu);
    EACH (workload, *workloads) {
        struct extractor extractor;
        if ((workload->recipe && !check_recipe(session, workload, err)) ||
            !extractor_open(&extractor, workload, err))
            return false;
        extractor_close(&extractor);
    }
    return check_parameters(session, workloads, err);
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
    if (plan->scratch && plan->scratch[0] != '/')
        anchored.scratch = arena_printf(&session->arena, "%s/%s", here, plan->scratch);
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

static const char *default_name(struct arena *arena, const struct plan *plan)
{
    struct strings parts = {0};
    EACH (text, plan->each)
        strings_add(arena, &parts, text_split(arena, *text, ",").count > 2 ? "each toggle" : *text);
    EACH (text, plan->vary)
        strings_add(arena, &parts, text_equal(*text, "none") ? "noise" : *text);
    return parts.count ? strings_join(arena, &parts, " x ")
                       : text_or(strings_join(arena, &plan->set, ","), "as-is");
}

int draft_least_rounds(const struct session *draft)
{
    enum { LEAST_SOLO_ROUNDS = 3 };
    if (!isnan(draft->plan.rounds))
        return (int)draft->plan.rounds;
    if (!isnan(draft->plan.budget))
        return 1;
    return draft->configurations.count > 1 ? statistics_fewest_rounds(draft->method.comparisons)
                                           : LEAST_SOLO_ROUNDS;
}

static double estimate_seconds(const struct session *session, const struct recipe *recipe)
{
    const int rounds = recipe->once_per_boot ? 1 : draft_least_rounds(session) + recipe_needs_warm_up(recipe);
    return (recipe_is_prepared(recipe, &session->configurations.items[0].parameters)
                ? 0
                : recipe->prepare_seconds) +
           recipe->setup_seconds + rounds * session->configurations.count * recipe->seconds;
}

static void add_job(struct session *session, const struct workload *workload)
{
    struct heading headings[MAX_FIGURES];
    for (int i = 0; i < workload->figures.count; i++) { /* through JSON, which copies every text */
        json_t *object = heading_to_json(&workload->figures.items[i].heading);
        headings[i] = heading_from_json(&session->arena, object);
        json_decref(object);
    }
    struct job *job = session_add_job(session, arena_copy(&session->arena, workload->name), headings,
                                      workload->figures.count);
    job->least_seconds = workload->recipe ? estimate_seconds(session, workload->recipe) : 0;
}

struct session *draft_session(const struct site *site, const struct plan *plan, struct error *err)
{
    struct session *session = session_new();
    struct workloads workloads;
    if (!copy_plan(session, plan, err) ||
        !registry_select(&session->arena, &site->registry, &session->plan, &workloads, &session->notes,
                         err) ||
        !arms_expand(session, err) || !check_plan(site, session, &workloads, err)) {
        session_free(session);
        return NULL;
    }
    json_t *machine = machine_to_json(&site->machine);
    session->machine = machine_from_json(&session->arena, machine);
    json_decref(machine);
    session->name = text_or(session->plan.name, default_name(&session->arena, &session->plan));
    session->method = (struct method){workloads.count * int_max(session->configurations.count - 1, 1),
                                      isnan(plan->margin_pct) ? 1 : plan->margin_pct};
    EACH (workload, workloads)
        add_job(session, workload);
    return session;
}

void draft_seal(const struct site *site, struct session *draft)
{
    struct workloads workloads;
    struct error unused; /* the same selection has succeeded before */
    uint32_t seed = 0;
    draft->started = arena_copy(&draft->arena, clock_stamp().text);
    if (isnan(draft->plan.seed) && getrandom(&seed, sizeof seed, GRND_NONBLOCK) < 0)
        seed = (uint32_t)fmod(clock_now() * 1e6, UINT32_MAX); /* early in a boot */
    if (isnan(draft->plan.seed))
        draft->plan.seed = seed;
    registry_select(&draft->arena, &site->registry, &draft->plan, &workloads, &(struct strings){0}, &unused);
    for (int i = 0; i < int_min(workloads.count, draft->jobs.count); i++)
        draft->jobs.items[i].program =
            workload_fingerprint(&draft->arena, &workloads.items[i], &draft->configurations);
    EACH (warning, site->warnings)
        session_note(draft, "%s", *warning);
}

const char *draft_describe(struct arena *arena, const struct session *draft)
{
    const int workloads = draft->jobs.count, configurations = draft->configurations.count;
    const char *how =
        configurations > 1 ? "in shuffled rounds until each is clear" : "for a later comparison";
    if (!isnan(draft->plan.rounds))
        how = arena_printf(arena, "in %.0f %sround%s", draft->plan.rounds,
                           configurations > 1 ? "shuffled " : "", text_plural((int)draft->plan.rounds));
    return arena_printf(arena, "%d workload%s x %d configuration%s, %s", workloads, text_plural(workloads),
                        configurations, text_plural(configurations), how);
}

struct phrase draft_duration(const struct session *draft)
{
    const struct plan *plan = &draft->plan;
    double least = 0;
    EACH (job, draft->jobs)
        least += job->least_seconds;
    if (least > (!isnan(plan->rounds) ? 0 : isnan(plan->budget) ? DEFAULT_BUDGET_SECONDS : plan->budget))
        return phrase_of("about %s%s", number_duration(ceil(least)).text,
                         isnan(plan->budget) || !isnan(plan->rounds) ? "" : ", past the budget");
    if (!isnan(plan->rounds))
        return phrase_of("%.0f trials", plan->rounds * draft->jobs.count * draft->configurations.count);
    if (isnan(plan->budget) && plan->command.count)
        return phrase_of("%d s, or %d rounds of a slower command", DEFAULT_BUDGET_SECONDS,
                         statistics_fewest_rounds(draft->method.comparisons));
    return phrase_of("at most %s",
                     number_duration(isnan(plan->budget) ? DEFAULT_BUDGET_SECONDS : plan->budget).text);
}

static bool check_same_machine(struct arena *arena, const struct site *site, const struct session *session,
                               struct error *err)
{
    struct differences differences = {0};
    machine_compare(arena, &session->machine, &site->machine, &differences);
    EACH (difference, differences)
        if (!configuration_setting(&session->configurations.items[0], difference->what))
            return error_refuse(err, "%s has changed from '%s' to '%s'", difference->what, difference->from,
                                difference->to);
    return true;
}

static bool check_same_programs(const struct site *site, const struct session *session, struct error *err)
{
    struct session *again = draft_session(site, &session->plan, err);
    if (!again)
        return false;
    draft_seal(site, again);
    bool same =
        again->jobs.count == session->jobs.count || error_refuse(err, "its suite now has other workloads");
    for (int i = 0; same && i < session->jobs.count; i++) {
        const struct job *then = &session->jobs.items[i], *now = &again->jobs.items[i];
        if (!text_equal(then->workload, now->workload) || then->result_count != now->result_count ||
            (then->state == JOB_RUNNING && !text_equal(then->program, now->program)))
            same = error_refuse(err, "the program of %s has changed", then->workload);
    }
    session_free(again);
    return same;
}

bool draft_check_resume(const struct site *site, const struct session *session, struct error *err)
{
    if (session->damage)
        return error_fail(err, "session %d is damaged: %s", session->id, session->damage);
    if (session->status != STATUS_INTERRUPTED || !session->jobs.count)
        return error_refuse(err, "session %d is %s; only an interrupted session can be resumed", session->id,
                            session_status_name(session->status));
    struct arena scratch = {0};
    const bool same =
        check_same_machine(&scratch, site, session, err) && check_same_programs(site, session, err);
    if (!same)
        error_refuse(err,
                     "cannot resume session %d: %s. New trials would not be comparable with its old ones; "
                     "start afresh with: %s",
                     session->id, err->message, plan_command_line(&scratch, &session->plan));
    arena_free(&scratch);
    return same;
}
