#include "checks.h"

#include "mitibench/guest.h"
#include "mitibench/host.h"
#include "mitibench/scratch.h"
#include "mitibench/smt.h"
#include "mitibench/steps.h"

#include <math.h>

static bool is_varied(const struct session *session, int setting)
{
    const struct configuration *first = &session->configurations.items[0];
    EACH (configuration, session->configurations)
        if (!text_equal(configuration->toggles.items[setting].requested,
                        first->toggles.items[setting].requested))
            return true;
    return false;
}

/* What another boot or machine offers is only known there, where these checks run again. */
static bool is_decided_elsewhere(const struct plan *plan, const struct toggle *toggle)
{
    return plan->hosts || text_equal(plan->via, "guest") || (plan->via && toggle->kind == TOGGLE_BOOT);
}

static bool refuse_toggle(const struct survey *survey, const struct setting *asked,
                          const struct toggle_support *support, struct error *err)
{
    if (survey->is_subrun && support->toggle->kind == TOGGLE_BOOT)
        return error_refuse(
            err,
            "the kernel was booted for %s=%s, but reports '%s'%s%s%s, so the two sides would not differ. "
            "This CPU or kernel may lack it, or another mitigation may keep it in force",
            asked->name, asked->requested, support->state, support->toggle->vulnerability ? " (" : "",
            support->toggle->vulnerability
                ? text_or(named_get(&survey->machine.vulnerabilities, support->toggle->vulnerability),
                          "no such file")
                : "",
            support->toggle->vulnerability ? ")" : "");
    return error_refuse(err, "cannot switch %s here: %s", asked->name, support->reason);
}

/* Every configuration names the same toggles in the same order. */
static bool check_toggle(const struct survey *survey, struct session *session, int index,
                         const struct workloads *workloads, struct error *err)
{
    const struct setting asked = session->configurations.items[0].toggles.items[index];
    const struct toggle_support support =
        toggle_support_of(&session->arena, asked.name, &survey->machine, &survey->probe);
    const bool elsewhere = is_decided_elsewhere(&session->plan, support.toggle);
    const bool already_so =
        !is_varied(session, index) && text_equal(switch_name(support.now), asked.requested);
    if (!support.available && !already_so && !elsewhere)
        return refuse_toggle(survey, &asked, &support, err);
    if (session->plan.hosts && !session->plan.via && support.toggle->kind == TOGGLE_BOOT &&
        is_varied(session, index))
        return error_refuse(err, "%s is set at boot; add --via guest or --via reboot", asked.name);
    if (!session->plan.hosts && text_equal(session->plan.via, "reboot") &&
        text_equal(support.state, "not affected"))
        return refuse_toggle(survey, &asked, &support, err);
    EACH (workload, *workloads)
        if (support.toggle->kind == TOGGLE_BUILD && workload->kind != WORKLOAD_BUILT_IN)
            return error_refuse(
                err,
                "cannot switch %s for %s: mitibench does not build that program. Leave the toggle out, "
                "or build the program twice and name both: --vary build=a,b -- './{build}/program'",
                asked.name, workload->name);
    if (support.toggle->kind == TOGGLE_MACHINE && !elsewhere && !isnan(session->plan.cpu) &&
        smt_lasting_cpu((int)session->plan.cpu) != (int)session->plan.cpu)
        return error_refuse(err, "CPU %.0f goes offline with SMT; give --cpu %d", session->plan.cpu,
                            smt_lasting_cpu((int)session->plan.cpu));
    if (support.toggle->kind == TOGGLE_MACHINE && !elsewhere && support.now == SWITCH_ON && !already_so &&
        !smt_check_cpusets("", err))
        return false;
    EACH (configuration, session->configurations) {
        struct setting *setting = &configuration->toggles.items[index];
        setting->mechanism = elsewhere ? support.toggle->title : support.mechanism;
        setting->inherited = !support.available && !elsewhere;
    }
    return true;
}

static bool check_parameters(const struct session *session, const struct workloads *workloads,
                             struct error *err)
{
    EACH (parameter, session->configurations.items[0].parameters) {
        bool used = session->plan.kernels.count && text_equal(parameter->name, KERNEL_PARAMETER);
        EACH (workload, *workloads)
            used = used || workload_has_parameter(workload, parameter->name);
        if (!used)
            return error_refuse(
                err,
                "'%s' is no toggle, and no workload of this plan has such a parameter; "
                "`mitibench status` lists the toggles, and a command takes a parameter as {%s}",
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
    const struct plan *plan = &session->plan;
    EACH (parameter, recipe->parameters)
        if (differs_between(&session->configurations, parameter->name) &&
            (step_mentions(recipe->prepare, parameter->name) ||
             step_mentions(recipe->setup, parameter->name)))
            return error_refuse(err,
                                "%s prepares its data once, by %s, so that cannot vary within a run; --set "
                                "it in two runs, and compare them",
                                workload->name, parameter->name);
    if (recipe->once_per_boot && session->configurations.count > 1 && !plan->via)
        session_note(session, "%s has one value a boot, which only a boot toggle can change.",
                     recipe->family);
    if (plan->keep_going || plan->hosts)
        return true;
    const char *why_unavailable = workload_why_unavailable(&session->arena, workload);
    if (why_unavailable)
        return error_fail(err, "%s cannot run here. %s", workload->name, why_unavailable);
    return step_check_space(scratch_parent(plan), recipe->space_mib, "free some, or choose another --scratch",
                            err) ||
           error_prefix(err, "%s", workload->name);
}

static bool check_via(struct session *session, const struct workloads *workloads, struct error *err)
{
    const struct plan *plan = &session->plan;
    const bool in_guest = text_equal(plan->via, "guest");
    if (!plan->via && (!isnan(plan->boots) || plan->kernels.count))
        return error_refuse(err, "--boots and --kernel need --via guest or --via reboot");
    if (!plan->hosts && (plan->host_command || !isnan(plan->parallel)))
        return error_refuse(err, "--host-command and --parallel need --hosts");
    if ((plan->architecture && !in_guest) || (plan->boot_method && !text_equal(plan->via, "reboot")))
        return error_refuse(err, "--arch is for --via guest, and --boot-method for --via reboot");
    EACH (workload, *workloads)
        if (text_equal(plan->architecture, "i686") && workload->kind != WORKLOAD_BUILT_IN)
            return error_refuse(
                err, "a 32-bit guest cannot run this machine's programs; choose built-in loops, not %s",
                workload->name);
    const char *why_unavailable =
        in_guest && !plan->hosts ? guest_why_unavailable(&session->arena, plan) : NULL;
    return !why_unavailable || error_refuse(err, "%s", why_unavailable);
}

bool checks_pass(const struct survey *survey, struct session *session, const struct workloads *workloads,
                 struct error *err)
{
    const struct plan *plan = &session->plan;
    for (int i = 0; i < session->configurations.items[0].toggles.count; i++)
        if (!check_toggle(survey, session, i, workloads, err))
            return false;
    if (!isnan(plan->cpu) && !plan->hosts && !text_equal(plan->via, "guest") &&
        !host_cpu_is_usable((int)plan->cpu))
        return error_refuse(
            err,
            "CPU %.0f is offline or outside this process's CPU set; `taskset -cp $$` lists the usable ones",
            plan->cpu);
    EACH (workload, *workloads) {
        struct extractor extractor;
        if ((workload->recipe && !check_recipe(session, workload, err)) ||
            !extractor_open(&extractor, workload, err))
            return false;
        extractor_close(&extractor);
    }
    return check_parameters(session, workloads, err) && check_via(session, workloads, err);
}
