/* Sessions whose subruns are boots: of a guest, or of this machine. */
#include "steps.h"

#include "mitibench/boots.h"
#include "mitibench/guest.h"
#include "mitibench/pts_test.h"

#include <math.h>

/* Guests differ far more than the rounds within one, so more of these would only lengthen the wait. */
enum { GUEST_LOOP_ROUNDS = 10 };

/* Each reboot has a boot time to give, wherever systemd can tell it. */
static void add_boot_time(const struct survey *survey, struct session *session)
{
    struct plan *plan = &session->plan;
    const struct workload *workload = registry_find(&survey->registry, "boot-time/total");
    if (!workload ||
        (!session_kind_of(session)->is_remote && workload_why_unavailable(&session->arena, workload)))
        return;
    if (!plan->workloads.count && !plan_command_count(plan))
        strings_add(&session->arena, &plan->workloads, "quick");
    strings_add_once(&session->arena, &plan->workloads, arena_copy(&session->arena, workload->name));
}

static bool check_guest(struct session *session, struct error *err)
{
    if (!kernels_check_present(&session->plan, err))
        return false;
    const char *reason = guest_why_unavailable(&session->arena, &session->plan);
    return !reason || error_refuse(err, "%s", reason);
}

static bool check_guest_hardware(struct session *session, const struct workloads *workloads,
                                 struct error *err)
{
    const struct guest_boot boot = {.plan = &session->plan,
                                    .emulated = guest_is_emulated(),
                                    .configuration = &session->configurations.items[0],
                                    .workloads = *workloads,
                                    .configurations = &session->configurations};
    struct strings notes = {0};
    if (!guest_check_hardware(&session->arena, &boot, &notes, err) ||
        !guest_check_disk(&session->arena, &boot, &notes, err))
        return false;
    EACH (note, notes)
        session_note(session, "%s", *note);
    return true;
}

void boot_plan_mark_disk(struct arena *arena, const struct plan *plan, const struct workload *workload,
                         struct heading *heading)
{
    static const char DISK[] = "the guest's virtual disk, which the host's page cache serves";
    const bool is_in_guest =
        plan_kind_on_each_machine(plan) == SESSION_GUEST || text_equal(plan->scratch, GUEST_SCRATCH);
    if (!is_in_guest || !guest_workload_measures_disk(workload))
        return;
    if (heading->stand_in) {
        heading->stand_in = arena_printf(arena, "%s, on %s", heading->stand_in, DISK);
    } else {
        heading->stand_in = DISK;
        heading->title = arena_printf(arena, STAND_IN_MARK "%s", heading->title);
    }
}

static const char *describe_guests(struct arena *arena, const struct session *session)
{
    const bool is_emulated = session->results.items[0].heading.is_emulated;
    return arena_printf(arena, "in %d boots of %s guest", session->subruns.count,
                        is_emulated ? "an emulated" : "a");
}

static const char *describe_reboots(struct arena *arena, const struct session *session)
{
    return arena_printf(arena, "in %d reboots of this machine", session->subruns.count);
}

/* The share of the workloads' least time that falls to one boot. An arm that is alone there needs fewer
 * rounds. */
static double share_of_a_boot(const struct session *session)
{
    const int arms = session->subruns.items[0].configurations.count;
    struct session boot = *session;
    if (arms == 1)
        boot.pairs.count = 0;
    return (double)arms / session->configurations.count * (session_least_rounds(&boot) + 1) /
           (session_least_rounds(session) + 1);
}

/* In whole minutes. Rough: nothing is known yet of how long this machine or its guest takes to boot. */
static double boots_seconds(const struct session *session, double least, double boot_seconds)
{
    enum { LOOP_SECONDS = 3 };
    const double loops = (double)session->workload_runs.count * LOOP_SECONDS;
    double budget = isnan(session->plan.budget) ? DEFAULT_BUDGET_SECONDS : boot_budget(session);
    if (session_has_fixed_rounds(session))
        budget = loops;
    else if (least == 0 && !plan_command_count(&session->plan)) /* loops stop early */
        budget = fmin(budget, loops);
    return 60 * ceil(session->subruns.count *
                     (boot_seconds + fmax(least * share_of_a_boot(session), budget)) / 60);
}

static bool has_untimed_programs(const struct session *session)
{
    EACH (run, session->workload_runs)
        if (run->command.count || text_starts(run->workload, PTS_PREFIX))
            return true;
    return false;
}

static struct phrase guests_duration(const struct session *session, double least)
{
    /* The emulator slows a program that waits or watches the clock least, and a server with its client most.
     */
    enum { BOOT_SECONDS = 15, LEAST_SLOWDOWN = 2, MOST_SLOWDOWN = 100 };
    if (!session->results.items[0].heading.is_emulated)
        return phrase_of("roughly %s", number_duration(boots_seconds(session, least, BOOT_SECONDS)).text);
    const double low = boots_seconds(session, least * LEAST_SLOWDOWN, BOOT_SECONDS);
    const double high = boots_seconds(session, least * MOST_SLOWDOWN, BOOT_SECONDS);
    if (has_untimed_programs(session))
        return phrase_of("%s or far more: a program may run %d times slower there", number_duration(low).text,
                         MOST_SLOWDOWN);
    if (high > low)
        return phrase_of("between %s and %s", number_duration(low).text, number_duration(high).text);
    return phrase_of("roughly %s", number_duration(low).text);
}

static struct phrase reboots_duration(const struct session *session, double least)
{
    enum { REBOOT_SECONDS = 90 };
    return phrase_of("roughly %s", number_duration(boots_seconds(session, least, REBOOT_SECONDS)).text);
}

static void narrow_to_boot(const struct session *session, const struct subrun *subrun, struct plan *plan)
{
    (void)subrun;
    plan->budget = isnan(plan->budget) ? NAN : fmax(boot_budget(session), 0.001);
    plan->via = plan->architecture = plan->boot_method = NULL;
    plan->vary = plan->each = plan->set = plan->kernels = (struct strings){0};
    plan->boots = NAN;
}

static bool is_loops_alone(const struct session *session, const struct subrun *subrun)
{
    EACH (workload_run, session->workload_runs)
        if (workload_run->least_seconds > 0)
            return false;
    return subrun->configurations.count == 1 && !plan_command_count(&session->plan);
}

static void narrow_to_guest(const struct session *session, const struct subrun *subrun, struct plan *plan)
{
    plan->scratch = GUEST_SCRATCH;
    plan_clear_guest_hardware(plan);
    if (isnan(plan->rounds) && isnan(plan->budget) && is_loops_alone(session, subrun))
        plan->rounds = GUEST_LOOP_ROUNDS;
    narrow_to_boot(session, subrun, plan);
}

static void request_arms(const struct session *session, const struct subrun *subrun, json_t *request)
{
    json_t *configurations = json_array();
    EACH (index, subrun->configurations) {
        json_t *object = configuration_to_json(&session->configurations.items[*index]);
        json_object_del(object, "machine");
        json_object_del(object, "kernel");
        json_object_del(object, "qemu");
        if (session->plan.kernels.count)
            json_object_del(json_object_get(object, "parameters"), KERNEL_PARAMETER);
        json_array_append_new(configurations, object);
    }
    json_put(request, "configurations", configurations);
}

const struct kind_planner guest_planner = {
    .check = check_guest,
    .check_hardware = check_guest_hardware,
    .divide = boots_plan,
    .seal = boots_shuffle,
    .is_emulated = guest_is_emulated,
    .describe = describe_guests,
    .duration = guests_duration,
    .narrow = narrow_to_guest,
    .request = request_arms,
};

const struct kind_planner reboot_planner = {
    .complete = add_boot_time,
    .check = kernels_use_installed,
    .divide = boots_plan,
    .seal = boots_shuffle,
    .describe = describe_reboots,
    .duration = reboots_duration,
    .narrow = narrow_to_boot,
    .request = request_arms,
};
