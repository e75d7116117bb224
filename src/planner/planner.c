/* Turns a plan into a session without trials. */
#include "steps.h"

#include "mitibench/clock.h"
#include "mitibench/environment.h"

#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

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
    if (plan->source && plan->source[0] != '/')
        anchored.source = arena_printf(&session->arena, "%s/%s", anchored.directory, plan->source);
    if (plan->cc && !strchr("/{", plan->cc[0]) && strchr(plan->cc, '/'))
        anchored.cc = arena_printf(&session->arena, "%s/%s", here, plan->cc);
    if (plan->input && !strchr("/{", plan->input[0]))
        anchored.input = arena_printf(&session->arena, "%s/%s", here, plan->input);
    if (!kernels_anchor(&session->arena, here, &anchored.kernels, err))
        return false;
    const char *typed = arena_printf(&session->arena, "%s %s", plan_command_line(&session->arena, &anchored),
                                     plan_command_count(plan) ? anchored.directory : "");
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
    struct strings words = {0};
    if (plan->explain)
        return "explain";
    EACH (text, plan->each)
        strings_add(arena, &words, text_split(arena, *text, ",").count > 2 ? "each toggle" : *text);
    EACH (text, plan->vary)
        strings_add(arena, &words, text_equal(*text, "none") ? "noise" : *text);
    if (plan->kernels.count > 1)
        strings_add(arena, &words, "kernels");
    if (plan_compares_commands(plan))
        strings_add(arena, &words, "commands");
    return words.count ? strings_join(arena, &words, " x ")
                       : text_or(strings_join(arena, &plan->set, ","), "as-is");
}

static double estimate_seconds(const struct session *session, const struct workload *workload)
{
    enum { ACTIVITY_TRIALS = 3 };
    int rounds = workload->once_per_boot ? 1 : session_least_rounds(session);
    if (!workload->skips_warm_up)
        rounds++;
    const int trials = rounds * arms_on_a_machine(session) + (session->plan.explain ? ACTIVITY_TRIALS : 0);
    double seconds = trials * workload->trial_seconds;
    if (workload->kind->setup_seconds)
        seconds += workload->kind->setup_seconds(workload, &session->configurations.items[0].parameters);
    return seconds;
}

static bool is_emulated(const struct session *session)
{
    const struct kind_planner *kind = kind_planner_of(session->kind);
    if (kind->is_emulated)
        return kind->is_emulated();
    return strstr(text_or(session->machine.facts[FACT_HYPERVISOR], ""), "emulated") != NULL;
}

/* NULL where there is no choice to make. */
static const char *toggled_side_of(const struct session *session, const struct workload *workload)
{
    if (!workload->recipe || !workload->recipe->server.start)
        return NULL;
    EACH (configuration, session->configurations)
        EACH (setting, configuration->toggles)
            if (toggle_find(setting->name)->kind == TOGGLE_PROCESS)
                return toggled_side_name(workload->recipe->toggled);
    return NULL;
}

/* The file may have changed by the time that a report says what ran. */
static struct named_texts main_steps(struct arena *arena, const struct recipe *recipe)
{
    const struct named_text all[] = {
        {"build", recipe->build.step}, {"server", recipe->server.start}, {"trial", recipe->trial}};
    struct named_texts steps = {0};
    for (int i = 0; i < COUNT_OF(all); i++)
        if (all[i].text)
            named_set(arena, &steps, all[i].name, arena_copy(arena, all[i].text));
    return steps;
}

static void add_workload_run(struct session *session, const struct workload *workload, bool emulated)
{
    struct arena *arena = &session->arena;
    struct heading headings[MAX_FIGURES];
    for (int i = 0; i < workload->figures.count; i++) { /* through JSON, which copies every text */
        json_t *object = heading_to_json(&workload->figures.items[i].heading);
        headings[i] = heading_from_json(arena, object);
        json_decref(object);
        headings[i].toggle_on = toggled_side_of(session, workload);
        boot_plan_mark_disk(arena, &session->plan, workload, &headings[i]);
        headings[i].is_emulated = emulated;
        if (emulated)
            headings[i].title = arena_printf(arena, EMULATED_MARK "%s", headings[i].title);
    }
    struct workload_run *run = session_add_workload_run(session, arena_copy(arena, workload->name), headings,
                                                        workload->figures.count);
    run->kind = workload->kind->name;
    run->command = workload->command;
    run->directory = workload->recipe ? arena_copy(arena, workload->recipe->directory) : NULL;
    const struct named_texts defaults =
        workload->kind->defaults ? workload->kind->defaults(workload) : (struct named_texts){0};
    EACH (parameter, defaults)
        named_set(arena, &run->defaults, arena_copy(arena, parameter->name),
                  arena_copy(arena, parameter->text));
    if (workload->recipe && workload->recipe->path)
        run->steps = main_steps(arena, workload->recipe);
    if (workload->recipe && workload->recipe->inherits_environment && !session_kind_of(session)->is_remote)
        run->environment = environment_mark(arena);
    run->least_seconds = estimate_seconds(session, workload);
}

static bool add_given_arms(struct session *session, const json_t *given, struct error *err)
{
    if (!json_array_size(given) || json_array_size(given) > MAX_PLAN_CONFIGURATIONS)
        return error_refuse(err, "a request needs 1 to %d configurations", MAX_PLAN_CONFIGURATIONS);
    for (size_t i = 0; i < json_array_size(given); i++)
        if (!configuration_from_json(session, json_array_get(given, i), err))
            return false;
    EACH (configuration, session->configurations) {
        configuration->unfinished = false;
        EACH (setting, configuration->toggles) {
            setting->read_back = NULL; /* that was another boot's */
            if (!toggle_find(setting->name))
                return error_refuse(err, "this mitibench has no toggle %s", setting->name);
        }
    }
    return true;
}

static bool select_workloads(const struct survey *survey, struct session *session,
                             struct workloads *workloads, struct error *err)
{
    struct arena *arena = &session->arena;
    struct named_texts left_out = {0};
    const struct kind_planner *on_each_machine = kind_planner_of(plan_kind_on_each_machine(&session->plan));
    if (on_each_machine->complete)
        on_each_machine->complete(survey, session);
    if (!registry_select(arena, &survey->registry, &session->plan, workloads,
                         session_kind_of(session)->is_remote ? NULL : &left_out, err))
        return false;
    EACH (family, left_out) {
        strings_add_once(arena, &session->left_out, arena_copy(arena, family->name));
        session_note(session, "%s is left out. %s", family->name, family->text);
    }
    return true;
}

static bool add_arms(const struct survey *survey, struct session *session, const struct workloads *workloads,
                     const json_t *given, struct error *err)
{
    if (!given && session->plan.explain && !explain_plan_complete(survey, session, workloads, err))
        return false;
    const bool added = given ? add_given_arms(session, given, err) : arms_expand(session, workloads, err);
    if (added && !given && session->plan.explain)
        builds_narrow_all_on(session, workloads);
    if (added)
        session_pair_arms(session);
    return added;
}

static bool fill_session(const struct survey *survey, struct session *session, const json_t *given_arms,
                         struct error *err)
{
    const struct kind_planner *kind = kind_planner_of(session->kind);
    const struct plan *plan = &session->plan;
    struct workloads workloads;
    if (!select_workloads(survey, session, &workloads, err) ||
        !add_arms(survey, session, &workloads, given_arms, err) ||
        !checks_pass(survey, session, &workloads, err) || (kind->check && !kind->check(session, err)))
        return false;
    if (kind->check_hardware && !kind->check_hardware(session, &workloads, err))
        return false;
    if (kind->divide && !kind->divide(session, err))
        return false;
    int figures = 0;
    EACH (workload, workloads)
        figures += workload->figures.count;
    session->method = (struct method){figures * int_max(session->pairs.count, 1),
                                      isnan(plan->margin_pct) ? 1 : plan->margin_pct};
    json_t *machine = machine_to_json(&survey->machine);
    session->machine = machine_from_json(&session->arena, machine);
    json_decref(machine);
    session->name = text_or(plan->name, default_name(&session->arena, plan));
    const bool emulated = is_emulated(session);
    EACH (workload, workloads)
        add_workload_run(session, workload, emulated);
    return slicing_plan(session, &workloads, err);
}

struct session *planner_plan_configured(const struct survey *survey, const struct plan *plan,
                                        const json_t *configurations, struct error *err)
{
    struct session *session = session_new();
    session->kind = plan_kind(plan);
    if (copy_plan(session, plan, err) && fill_session(survey, session, configurations, err))
        return session;
    session_free(session);
    return NULL;
}

struct session *planner_plan(const struct survey *survey, const struct plan *plan, struct error *err)
{
    return planner_plan_configured(survey, plan, NULL, err);
}

bool planner_switches_smt(const struct session *session)
{
    bool switches = false;
    EACH (configuration, session->configurations)
        switches = switches || configuration_switches_smt(configuration);
    return switches && !session_kind_of(session)->subrun;
}

static double new_seed(void)
{
    uint32_t seed = 0;
    if (getrandom(&seed, sizeof seed, GRND_NONBLOCK) < 0) /* early in a boot */
        seed = (uint32_t)fmod(clock_now() * 1e6, UINT32_MAX);
    return seed;
}

void planner_seal(const struct survey *survey, struct session *session)
{
    const struct kind_planner *kind = kind_planner_of(session->kind);
    struct workloads workloads;
    struct error left_to_the_runner;
    session->started = arena_copy(&session->arena, clock_stamp().text);
    if (isnan(session->plan.seed))
        session->plan.seed = new_seed();
    if (kind->seal)
        kind->seal(session);
    if (session_kind_of(session)->is_remote)
        return;
    if (registry_recreate(&session->arena, &survey->registry, session, &workloads, &left_to_the_runner))
        for (int i = 0; i < workloads.count; i++)
            session->workload_runs.items[i].program =
                workload_fingerprint(&session->arena, &workloads.items[i], &session->configurations);
    EACH (warning, survey->warnings)
        session_note(session, "%s", *warning);
}

const char *planner_describe(struct arena *arena, const struct session *session)
{
    const int workloads = session->workload_runs.count, configurations = arms_on_a_machine(session);
    return arena_printf(arena, "%d workload%s x %d configuration%s, %s", workloads, text_plural(workloads),
                        configurations, text_plural(configurations),
                        kind_planner_of(session->kind)->describe(arena, session));
}

struct phrase planner_duration(const struct session *session)
{
    double least = 0;
    EACH (run, session->workload_runs)
        least += run->least_seconds;
    return kind_planner_of(session->kind)->duration(session, least);
}
