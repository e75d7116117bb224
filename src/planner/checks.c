/* Whether a planned session's toggles, parameters and workloads can run. */
#include "steps.h"

#include "mitibench/boot_mode.h"
#include "mitibench/boots.h"
#include "mitibench/catalog.h"
#include "mitibench/host.h"
#include "mitibench/smt.h"

#include <math.h>

/* One toggle, and what the arms ask of it. */
struct toggle_check {
    const struct survey *survey;
    struct session *session;
    const struct workloads *workloads;
    const struct setting *asked; /* in the first arm that names it */
    struct toggle_support support;
    bool is_varied;
    bool is_elsewhere; /* what another boot or machine supports is only known there, where these checks run
                          again */
    bool is_already_so;
};

static bool is_varied(const struct session *session, const struct setting *asked)
{
    EACH (configuration, session->configurations) {
        const struct setting *setting = configuration_setting(configuration, asked->name);
        if (setting && !text_equal(setting->requested, asked->requested))
            return true;
    }
    return false;
}

static bool refuse_mode(const struct toggle_check *check, struct error *err)
{
    const struct mode_reading reading = boot_mode_read(&check->session->arena, check->support.toggle,
                                                       check->asked->requested, &check->survey->machine);
    if (!check->survey->is_subrun)
        return error_refuse(err,
                            "this kernel was not booted with %s=%s, and reports %s; add --via guest or "
                            "--via reboot",
                            check->asked->name, check->asked->requested, reading.reported);
    return error_refuse(
        err,
        "the kernel was booted for %s=%s, but reports %s. This CPU or kernel lacks that mode, or "
        "another mitigation overrules it; leave it out",
        check->asked->name, check->asked->requested, reading.reported);
}

static bool refuse_toggle(const struct toggle_check *check, struct error *err)
{
    const struct toggle *toggle = check->support.toggle;
    const bool is_for_later_boots = session_kind_of(check->session)->boots_kernels;
    if (setting_is_mode(check->asked) && !check->is_varied && !is_for_later_boots)
        return refuse_mode(check, err);
    if (!check->survey->is_subrun || !toggle_kind_of(toggle)->needs_boot)
        return error_refuse(err, "cannot switch %s here: %s " WITHOUT_SWITCHING, check->asked->name,
                            check->support.reason);
    const char *file = "";
    if (toggle->vulnerability)
        file = arena_printf(&check->session->arena, " (%s)",
                            text_or(named_get(&check->survey->machine.vulnerabilities, toggle->vulnerability),
                                    "no such file"));
    return error_refuse(
        err,
        "the kernel was booted for %s=%s, but reports '%s'%s, so the two sides would not differ. "
        "This CPU or kernel may lack it, or another mitigation may keep it in force",
        check->asked->name, check->asked->requested, check->support.state, file);
}

/* Each workload has a compiler of its own, so the machine as such decides nothing. */
static bool check_build_toggle(const struct toggle_check *check, struct error *err)
{
    struct session *session = check->session;
    const struct toggle *toggle = check->support.toggle;
    EACH (workload, *check->workloads) {
        const bool is_built = workload->kind->is_built_by_us || workload_is_built(workload);
        if (is_built && (check->is_elsewhere || (check->is_already_so && !workload->recipe)))
            continue;
        const char *reason = builds_why_unavailable(&session->arena, check->survey, workload,
                                                    &session->configurations.items[0], toggle);
        if (reason)
            return error_refuse(err, "cannot switch %s for %s: %s", check->asked->name, workload->name,
                                reason);
    }
    return true;
}

static bool has_only_own_builds(const struct workloads *workloads)
{
    EACH (workload, *workloads)
        if (workload->kind->is_built_by_us)
            return false;
    return true;
}

static bool check_smt(const struct toggle_check *check, struct error *err)
{
    const double cpu = check->session->plan.cpu;
    if (check->is_elsewhere)
        return true;
    if (!isnan(cpu) && smt_lasting_cpu((int)cpu) != (int)cpu)
        return error_refuse(err, "CPU %.0f goes offline with SMT; give --cpu %d", cpu,
                            smt_lasting_cpu((int)cpu));
    return check->support.now != SWITCH_ON || check->is_already_so || smt_check_cpusets("", err);
}

static bool check_boot_toggle(const struct toggle_check *check, struct error *err)
{
    return !check->is_varied ||
           session_kinds[plan_kind_on_each_machine(&check->session->plan)].boots_kernels ||
           error_refuse(err, "%s is set at boot; add --via guest or --via reboot. " WITHOUT_SWITCHING,
                        check->asked->name);
}

/* What each kind of toggle needs, beyond being supported. */
static bool (*const kind_checks[TOGGLE_KIND_COUNT])(const struct toggle_check *check, struct error *err) = {
    [TOGGLE_BUILD] = check_build_toggle,
    [TOGGLE_MACHINE] = check_smt,
    [TOGGLE_BOOT] = check_boot_toggle,
};

static bool is_already_so(const struct toggle_check *check)
{
    if (setting_is_mode(check->asked))
        return toggle_has_value(check->support.toggle, check->asked->requested, &check->survey->machine);
    return text_equal(switch_name(check->support.now), check->asked->requested);
}

static struct mode_traits traits_of(const struct toggle_check *check, const struct setting *setting)
{
    return boot_mode_traits(check->support.toggle, setting->requested,
                            check->survey->machine.facts[FACT_ARCHITECTURE]);
}

static bool needs_affected_cpu(const struct toggle_check *check)
{
    EACH (configuration, check->session->configurations) {
        const struct setting *setting = configuration_setting(configuration, check->asked->name);
        if (setting && !traits_of(check, setting).suits_unaffected_cpu)
            return true;
    }
    return false;
}

static const char *mechanism_of(const struct toggle_check *check, const struct setting *setting)
{
    const struct toggle *toggle = check->support.toggle;
    if (check->is_elsewhere)
        return traits_of(check, setting).is_boot_line_only ? BOOT_LINE_ONLY : toggle->title;
    if (setting_is_mode(setting))
        return boot_mode_read(&check->session->arena, toggle, setting->requested, &check->survey->machine)
            .mechanism;
    return check->support.mechanism;
}

static bool check_toggle(struct toggle_check *check, struct error *err)
{
    struct session *session = check->session;
    const struct session_kind_info *kind = session_kind_of(session);
    const struct toggle_support *support = &check->support;
    check->support = toggle_support_of(&session->arena, check->asked->name, &check->survey->machine,
                                       &check->survey->probe);
    if (toggle_kind_of(support->toggle)->needs_our_build && has_only_own_builds(check->workloads)) {
        check->support.available = true;
        check->support.mechanism = support->toggle->title;
    }
    check->is_varied = is_varied(session, check->asked);
    check->is_elsewhere =
        kind->is_elsewhere || (kind->boots_kernels && toggle_kind_of(support->toggle)->needs_boot);
    check->is_already_so = !check->is_varied && is_already_so(check);
    if (!support->available && !check->is_already_so && !check->is_elsewhere)
        return refuse_toggle(check, err);
    if (kind->boots_kernels && !kind->is_elsewhere && text_equal(support->state, "not affected") &&
        needs_affected_cpu(check))
        return refuse_toggle(check, err);
    if (kind_checks[support->toggle->kind] && !kind_checks[support->toggle->kind](check, err))
        return false;
    EACH (configuration, session->configurations) {
        struct setting *setting = configuration_setting(configuration, check->asked->name);
        if (!setting)
            continue;
        setting->mechanism = mechanism_of(check, setting);
        setting->inherited = !support->available && !check->is_elsewhere;
    }
    return true;
}

static bool check_toggles(const struct survey *survey, struct session *session,
                          const struct workloads *workloads, struct error *err)
{
    struct strings checked = {0};
    EACH (configuration, session->configurations)
        EACH (setting, configuration->toggles) {
            if (strings_find(&checked, setting->name) >= 0)
                continue;
            strings_add(&session->arena, &checked, setting->name);
            struct toggle_check check = {
                .survey = survey, .session = session, .workloads = workloads, .asked = setting};
            if (!check_toggle(&check, err))
                return false;
        }
    return true;
}

static bool is_used(const struct session *session, const struct workloads *workloads, const char *parameter)
{
    EACH (workload, *workloads)
        if (strings_find(&workload->parameters, parameter) >= 0)
            return true;
    if (boot_args_take(&session->plan, parameter))
        return true;
    return session->plan.kernels.count && text_equal(parameter, KERNEL_PARAMETER);
}

static bool check_parameters(const struct session *session, const struct workloads *workloads,
                             struct error *err)
{
    EACH (configuration, session->configurations)
        EACH (parameter, configuration->parameters)
            if (!is_used(session, workloads, parameter->name))
                return error_refuse(
                    err,
                    "'%s' is no toggle, and no workload of this plan has such a parameter; "
                    "`mitibench status` lists the toggles, and a command takes a parameter as {%s}",
                    parameter->name, parameter->name);
    return true;
}

static bool check_workload(struct session *session, const struct workload *workload, struct error *err)
{
    const bool runs_here = !session->plan.keep_going && !session_kind_of(session)->is_remote;
    struct extractor extractor;
    if (workload->kind->check && !workload->kind->check(session, workload, runs_here, err))
        return false;
    if (!extractor_open(&extractor, workload, err))
        return false;
    extractor_close(&extractor);
    return true;
}

/* Options that only some kinds of session can use. */
static bool check_options(const struct session *session, const struct workloads *workloads, struct error *err)
{
    const struct plan *plan = &session->plan;
    const enum session_kind on_each_machine = plan_kind_on_each_machine(plan);
    if (!session_kinds[on_each_machine].boots_kernels && (!isnan(plan->boots) || plan->kernels.count))
        return error_refuse(err, "--boots and --kernel need --via guest or --via reboot");
    if (!session_kind_of(session)->is_remote && (plan->host_command || !isnan(plan->parallel)))
        return error_refuse(err, "--host-command and --parallel need --hosts");
    if ((plan->architecture && on_each_machine != SESSION_GUEST) ||
        (plan->boot_method && on_each_machine != SESSION_REBOOT))
        return error_refuse(err, "--arch is for --via guest, and --boot-method for --via reboot");
    if (plan_has_guest_hardware(plan) && on_each_machine != SESSION_GUEST)
        return error_refuse(err,
                            "--guest-cpu, --guest-cpus, --guest-memory and --guest-disk need --via guest");
    EACH (workload, *workloads)
        if (plan->architecture && !workload->kind->is_built_by_us)
            return error_refuse(
                err, "a 32-bit guest cannot run this machine's programs; choose built-in loops, not %s",
                workload->name);
    return true;
}

static bool check_toggled_side(const struct plan *plan, const struct workloads *workloads, struct error *err)
{
    bool has_server = false;
    EACH (workload, *workloads)
        has_server = has_server || (workload->recipe && workload->recipe->server.start);
    return has_server || !text_equal(plan->toggle_on, "server") ||
           error_refuse(err,
                        "--toggle-on server needs a server; give one with --server, or leave the option out");
}

static bool check_save(const struct survey *survey, struct session *session, struct error *err)
{
    const char *name = session->plan.save_as;
    if (!name)
        return true;
    const struct workload *listed = registry_find(&survey->registry, name);
    const bool is_reserved = text_has_word(RESERVED_NAMES, text_lower(&session->arena, name));
    if (is_reserved || (listed && !listed->family && !listed->mistake) ||
        registry_find_suite(&survey->registry, name))
        return error_refuse(err, "cannot save it as '%s': that name is taken; choose another", name);
    return catalog_check_save(session, err);
}

bool checks_pass(const struct survey *survey, struct session *session, const struct workloads *workloads,
                 struct error *err)
{
    const double cpu = session->plan.cpu;
    if (!modes_check(survey, session, err) || !boot_args_check(survey, session, err))
        return false;
    if (!check_toggles(survey, session, workloads, err) || !builds_check(session, workloads, err))
        return false;
    if (!isnan(cpu) && !session_kind_of(session)->is_elsewhere && !host_cpu_is_usable((int)cpu))
        return error_refuse(
            err,
            "CPU %.0f is offline or outside this process's CPU set; `taskset -cp $$` lists the usable ones",
            cpu);
    EACH (workload, *workloads)
        if (!check_workload(session, workload, err))
            return false;
    return check_parameters(session, workloads, err) && check_options(session, workloads, err) &&
           check_toggled_side(&session->plan, workloads, err) && check_save(survey, session, err);
}
