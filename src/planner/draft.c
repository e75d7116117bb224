#include "mitibench/draft.h"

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

struct site site_survey(struct arena *arena, const struct plan *plan, struct registry registry)
{
    smt_recover();
    struct site site = {.machine = host_snapshot(arena, "", scratch_parent(plan)), .registry = registry};
    host_noise_warnings(arena, "", &site.machine, &site.warnings);
    site.probe = toggle_probe();
    return site;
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
static void add_boot_time(const struct site *site, struct session *session)
{
    struct plan *plan = &session->plan;
    const struct workload *workload = registry_find(&site->registry, "boot-time/total");
    if (!text_equal(plan->via, "reboot") || !workload ||
        (!plan->hosts && workload_obstacle(&session->arena, workload)))
        return;
    if (!plan->workloads.count && !plan->command.count)
        strings_add(&session->arena, &plan->workloads, "quick");
    strings_add_once(&session->arena, &plan->workloads, arena_copy(&session->arena, workload->name));
}

static const char *default_name(struct arena *arena, const struct plan *plan)
{
    struct strings parts = {0};
    if (plan->explain)
        return "explain";
    EACH (text, plan->each)
        strings_add(arena, &parts, text_split(arena, *text, ",").count > 2 ? "each toggle" : *text);
    EACH (text, plan->vary)
        strings_add(arena, &parts, text_equal(*text, "none") ? "noise" : *text);
    if (plan->kernels.count > 1)
        strings_add(arena, &parts, "kernels");
    return parts.count ? strings_join(arena, &parts, " x ")
                       : text_or(strings_join(arena, &plan->set, ","), "as-is");
}

static int configurations_a_host(const struct session *session)
{
    return session->plan.hosts ? session->parts.items[0].configurations.count : session->configurations.count;
}

int draft_least_rounds(const struct session *draft)
{
    enum { LEAST_SOLO_ROUNDS = 3 };
    if (!isnan(draft->plan.rounds))
        return (int)draft->plan.rounds;
    if (!isnan(draft->plan.budget))
        return 1;
    return configurations_a_host(draft) > 1 ? statistics_fewest_rounds(draft->method.comparisons)
                                            : LEAST_SOLO_ROUNDS;
}

static double estimate_seconds(const struct session *session, const struct recipe *recipe)
{
    const int rounds = recipe->once_per_boot ? 1 : draft_least_rounds(session) + recipe_needs_warm_up(recipe);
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

static void add_job(struct session *session, const struct workload *workload, bool emulated)
{
    struct heading headings[MAX_FIGURES];
    for (int i = 0; i < workload->figures.count; i++) { /* through JSON, which copies every text */
        json_t *object = heading_to_json(&workload->figures.items[i].heading);
        headings[i] = heading_from_json(&session->arena, object);
        json_decref(object);
        if (emulated)
            headings[i].title = arena_printf(&session->arena, EMULATED_MARK "%s", headings[i].title);
    }
    struct job *job = session_add_job(session, arena_copy(&session->arena, workload->name), headings,
                                      workload->figures.count);
    job->least_seconds = workload->recipe ? estimate_seconds(session, workload->recipe) : 0;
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

bool draft_switches_smt(const struct session *draft)
{
    const struct setting *smt =
        draft->configurations.count ? configuration_setting(&draft->configurations.items[0], "smt") : NULL;
    return smt && !smt->inherited && !draft->parts.count;
}

struct session *draft_session(const struct site *site, const struct plan *plan, struct error *err)
{
    return draft_configured(site, plan, NULL, err);
}

struct session *draft_configured(const struct site *site, const struct plan *plan,
                                 const json_t *configurations, struct error *err)
{
    struct session *session = session_new();
    struct workloads workloads;
    const bool copied = copy_plan(session, plan, err);
    if (copied)
        add_boot_time(site, session);
    if (!copied ||
        !registry_select(&session->arena, &site->registry, &session->plan, &workloads,
                         plan->hosts ? NULL : &session->notes, err) ||
        (plan->explain && !configurations && !explain_plan_complete(site, session, &workloads, err)) ||
        !add_configurations(session, configurations, err) || !checks_pass(site, session, &workloads, err) ||
        (plan->hosts ? !hosts_plan(session, err) : plan->via && !boots_plan(session, err))) {
        session_free(session);
        return NULL;
    }
    json_t *machine = machine_to_json(&site->machine);
    session->machine = machine_from_json(&session->arena, machine);
    json_decref(machine);
    session->name = text_or(session->plan.name, default_name(&session->arena, &session->plan));
    session->method = (struct method){workloads.count * int_max(configurations_a_host(session) - 1, 1),
                                      isnan(plan->margin_pct) ? 1 : plan->margin_pct};
    const bool emulated = is_emulated(session);
    EACH (workload, workloads)
        add_job(session, workload, emulated);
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
    if (draft->plan.via && !draft->plan.hosts)
        boots_shuffle(draft);
    registry_select(&draft->arena, &site->registry, &draft->plan, &workloads, &(struct strings){0}, &unused);
    if (draft->plan.hosts)
        return; /* this machine's programs and load are not the hosts' */
    for (int i = 0; i < int_min(workloads.count, draft->jobs.count); i++)
        draft->jobs.items[i].program =
            workload_fingerprint(&draft->arena, &workloads.items[i], &draft->configurations);
    EACH (warning, site->warnings)
        session_note(draft, "%s", *warning);
}

const char *draft_describe(struct arena *arena, const struct session *draft)
{
    const int workloads = draft->jobs.count, configurations = configurations_a_host(draft);
    const char *how =
        configurations > 1 ? "in shuffled rounds until each is clear" : "for a later comparison";
    if (draft->plan.hosts)
        how =
            arena_printf(arena, "on each of %d host%s", draft->parts.count, text_plural(draft->parts.count));
    else if (draft->plan.via)
        how = arena_printf(arena, "in %d %s", draft->parts.count,
                           text_equal(draft->plan.via, "guest")
                               ? heading_is_emulated(&draft->results.items[0].heading)
                                     ? "boots of an emulated guest"
                                     : "boots of a guest"
                               : "reboots of this machine");
    else if (!isnan(draft->plan.rounds))
        how = arena_printf(arena, "in %.0f %sround%s", draft->plan.rounds,
                           configurations > 1 ? "shuffled " : "", text_plural((int)draft->plan.rounds));
    return arena_printf(arena, "%d workload%s x %d configuration%s, %s", workloads, text_plural(workloads),
                        configurations, text_plural(configurations), how);
}

/* Rough: nothing is known yet of how long this machine or its guest takes to boot. */
static struct phrase describe_boots(const struct session *draft, double least)
{
    enum { GUEST_BOOT_SECONDS = 12, REBOOT_SECONDS = 90, LOOP_SECONDS = 3, EMULATION_FACTOR = 8 };
    const struct plan *plan = &draft->plan;
    const double share = (double)draft->parts.items[0].configurations.count / draft->configurations.count;
    const double trials =
        fmax(least * share * (heading_is_emulated(&draft->results.items[0].heading) ? EMULATION_FACTOR : 1),
             fmin(isnan(plan->budget) ? DEFAULT_BUDGET_SECONDS : boot_budget(draft),
                  least > 0 ? INFINITY : (double)draft->jobs.count * LOOP_SECONDS));
    const double boot = text_equal(plan->via, "guest") ? GUEST_BOOT_SECONDS : REBOOT_SECONDS;
    return phrase_of("roughly %s",
                     number_duration(60 * ceil(draft->parts.count * (boot + trials) / 60)).text);
}

struct phrase draft_duration(const struct session *draft)
{
    const struct plan *plan = &draft->plan;
    double least = 0;
    EACH (job, draft->jobs)
        least += job->least_seconds;
    if (plan->hosts && plan->via)
        return phrase_of("as long as its boots take");
    if (plan->via)
        return describe_boots(draft, least);
    if (least > (!isnan(plan->rounds) ? 0 : isnan(plan->budget) ? DEFAULT_BUDGET_SECONDS : plan->budget))
        return phrase_of("about %s%s", number_duration(ceil(least)).text,
                         isnan(plan->budget) || !isnan(plan->rounds) ? "" : ", past the budget");
    if (!isnan(plan->rounds))
        return phrase_of("%.0f trials", plan->rounds * draft->jobs.count * configurations_a_host(draft));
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
            ((then->state == JOB_RUNNING || (session->plan.via && !session->plan.hosts)) &&
             !text_equal(then->program, now->program)))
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
        session->plan.hosts || ((session->parts.count || check_same_machine(&scratch, site, session, err)) &&
                                check_same_programs(site, session, err));
    if (!same)
        error_refuse(err,
                     "cannot resume session %d: %s. New trials would not be comparable with its old ones; "
                     "start afresh with: %s",
                     session->id, err->message, plan_command_line(&scratch, &session->plan));
    arena_free(&scratch);
    return same;
}
