/* Bounds and estimates what the mitigations in force take of a program's CPU time, and advises on a reboot.
 */
#include "mitibench/in_force.h"

#include "mitigations.h"

#include <math.h>

/* A ceiling below this is within what boots differ by anyway. */
enum { WORTH_A_REBOOT_PCT = 2 };
#define ALL_MITIGATIONS "mitigations"

const char *paid_name(enum paid paid)
{
    static const char *const names[] = {[PAID_ENTRY] = "entry",
                                        [PAID_SWITCH] = "switch",
                                        [PAID_KERNEL_CODE] = "kernel-code",
                                        [PAID_USER_CODE] = "user-code",
                                        [PAID_CAPACITY] = "capacity"};
    return names[paid];
}

bool paid_is_outside_ceiling(enum paid paid)
{
    return paid == PAID_USER_CODE || paid == PAID_CAPACITY;
}

/* Whether only a reboot switches it off. */
static bool is_set_at_boot(const struct in_force_item *item)
{
    if (!item->toggles)
        return item->paid == PAID_CAPACITY;
    const struct toggle *toggle =
        toggle_find(item->toggles); /* NULL for several, which are all set at boot */
    return !toggle || toggle_kind_of(toggle)->needs_boot;
}

/* No mitigation at an entry takes longer than a whole null call, nor one at a switch than a whole switch. NAN
 * where that bounds nothing: those two are not timed under a process's own filter or barrier. */
static double bound_by_events(const struct in_force_items *items, const struct activity *activity)
{
    double entry_ns = 0, switch_ns = 0;
    EACH (item, *items) {
        if (paid_is_outside_ceiling(item->paid))
            continue;
        if (item->paid == PAID_KERNEL_CODE || !is_set_at_boot(item))
            return NAN;
        if (item->paid == PAID_ENTRY)
            entry_ns = isnan(activity->interrupts)
                           ? NAN
                           : charge_events(CHARGE_ENTRIES, activity) * activity->call_ns;
        else
            switch_ns = charge_events(CHARGE_SWITCHES, activity) * activity->switch_ns;
    }
    return (entry_ns + switch_ns) / 1e9 / activity->cpu_seconds;
}

static void find_ceiling(const struct in_force_subject *subject, struct in_force *in_force)
{
    const struct activity *activity = subject->activity;
    if (!activity) {
        in_force->ceiling_basis = "nothing was counted";
        return;
    }
    const bool is_reported = subject->machine->vulnerabilities.count > 0;
    const double by_events = is_reported ? bound_by_events(&in_force->items, activity) : NAN;
    in_force->kernel_share = activity->kernel_share;
    if (isfinite(by_events) && !(by_events > activity->kernel_share)) {
        in_force->saving_at_most_pct = 100 * fmin(by_events, 1);
        in_force->ceiling_basis = by_events > 0
                                      ? "its entries and switches, each at the whole time of a null one"
                                      : "the kernel runs no mitigation for it";
    } else if (!isnan(activity->kernel_share)) {
        in_force->saving_at_most_pct = 100 * activity->kernel_share;
        in_force->ceiling_basis = "all of its time in the kernel";
    } else {
        in_force->ceiling_basis =
            text_or(share_reason(activity->share_basis), "its kernel time was not sampled");
    }
}

/* Whether switching `names` off also ends a cost that the ceiling does not cover. */
static bool reaches_outside(const struct in_force_items *items, const char *names)
{
    EACH (item, *items)
        if (item->is_refill && (text_equal(item->toggles, names) || text_equal(names, ALL_MITIGATIONS)))
            return true;
    return false;
}

static struct saving no_saving(const char *why)
{
    return (struct saving){NAN, NAN, why};
}

static struct saving saving_of(struct arena *arena, const struct in_force *in_force,
                               const struct activity *activity, const struct calibrations *calibrations,
                               const char *names, enum charge charge)
{
    const struct priced_time time = calibrations_price(arena, calibrations, names, charge, activity);
    if (time.why_unavailable)
        return no_saving(time.why_unavailable);
    if (!(activity->cpu_seconds > 0))
        return no_saving("it used no CPU time");
    const bool has_refills = reaches_outside(&in_force->items, names);
    const double most = has_refills ? 100 : fmin(in_force->saving_at_most_pct, 100);
    return (struct saving){fmin(100 * time.low_seconds / activity->cpu_seconds, most),
                           fmin(100 * time.high_seconds / activity->cpu_seconds, most),
                           arena_printf(arena, "%scalibration of %s in session %d%s",
                                        calibrations->is_emulated ? EMULATED_MARK : "", names, time.session,
                                        has_refills ? ", with the refills that follow" : "")};
}

/* NULL for an item that a calibration can price. */
static const char *why_unpriced(struct arena *arena, const struct in_force_item *item)
{
    if (item->is_unrecognised)
        return "mitibench does not know this mitigation, which may also slow user code";
    if (paid_is_outside_ceiling(item->paid))
        return "outside the ceiling; only switching it shows its cost";
    if (!item->toggles)
        return item->charge == CHARGE_CALLS ? "not a CPU mitigation, and this filter was never calibrated"
                                            : "compiled into the kernel, so no boot switches it off";
    return item->is_shared ? arena_printf(arena, "priced with the rest of %s", item->toggles) : NULL;
}

static bool has_boot_item(const struct in_force_items *items)
{
    EACH (item, *items)
        if (is_set_at_boot(item))
            return true;
    return false;
}

static void find_savings(struct arena *arena, const struct in_force_subject *subject,
                         const struct calibrations *calibrations, struct in_force *in_force)
{
    const struct activity *activity = subject->activity;
    EACH (item, in_force->items) {
        const char *why = why_unpriced(arena, item);
        item->events_per_second = activity ? charge_events(item->charge, activity) / activity->seconds : NAN;
        item->saving = why ? no_saving(why)
                           : saving_of(arena, in_force, activity, calibrations, item->toggles, item->charge);
    }
    if (has_boot_item(&in_force->items) &&
        toggle_state(toggle_find(ALL_MITIGATIONS), subject->machine) == SWITCH_ON)
        in_force->all =
            saving_of(arena, in_force, activity, calibrations, ALL_MITIGATIONS, CHARGE_KERNEL_TIME);
    else
        in_force->all = no_saving("the kernel does not report its mitigations as on");
}

static void find_outside(struct arena *arena, const struct machine *machine, struct in_force *in_force)
{
    EACH (item, in_force->items)
        if (paid_is_outside_ceiling(item->paid) || item->is_unrecognised)
            strings_add(arena, &in_force->outside, item->name);
    if (!text_equal(text_or(machine->facts[FACT_HYPERVISOR], "none"), "none") && !in_force->is_emulated)
        strings_add(arena, &in_force->outside, "the host's own mitigations");
}

/* Of the subject's --set, the parameters, and the toggles of a process that are not about to be varied. */
static struct strings settings_to_keep(struct arena *arena, const struct strings *settings,
                                       const struct strings *varied)
{
    struct strings kept = {0};
    EACH (setting, *settings) {
        const struct strings names = text_split(arena, text_split(arena, *setting, "=").items[0], "+");
        bool keeps = true;
        EACH (name, names) {
            const struct toggle *toggle = toggle_find(*name);
            if (toggle && (toggle_kind_of(toggle)->needs_boot || strings_find(varied, toggle->name) >= 0))
                keeps = false;
        }
        if (keeps)
            strings_add(arena, &kept, *setting);
    }
    return kept;
}

/* The subject's workload with all its options, under a plan that switches `names`. */
static const char *command_for(struct arena *arena, const struct in_force_subject *subject,
                               const struct strings *names)
{
    struct plan plan = subject->plan ? *subject->plan : plan_default();
    bool needs_root = false, needs_boot = false;
    EACH (name, *names) {
        needs_root = needs_root || !toggle_kind_of(toggle_find(*name))->is_harmless;
        needs_boot = needs_boot || toggle_kind_of(toggle_find(*name))->needs_boot;
    }
    if (!subject->plan)
        strings_add(arena, &plan.command, "COMMAND");
    plan.vary = plan.each = plan.kernels = (struct strings){0};
    strings_add(arena, names->count > 1 ? &plan.each : &plan.vary, strings_join(arena, names, ","));
    plan.set = settings_to_keep(arena, &plan.set, names);
    plan.via = needs_boot ? "reboot" : NULL;
    plan.name = plan.save_as = plan.architecture = NULL;
    plan.rounds = plan.budget = plan.seed = plan.boots = plan.boot_timeout = NAN;
    plan.explain = false;
    plan_clear_guest_hardware(&plan);
    if (needs_boot)
        plan.toggle_on = plan.set.count ? plan.toggle_on : NULL;
    else
        plan.boot_method = NULL;
    return arena_printf(arena, "%s%s", needs_root ? "sudo " : "", plan_command_line(arena, &plan));
}

/* What could cost more than the ceiling says. */
struct doubts {
    struct strings at_boot;            /* the items' names */
    struct strings live, live_toggles; /* those that are switched without a reboot */
};

static struct doubts doubts_of(struct arena *arena, const struct in_force_items *items)
{
    struct doubts doubts = {0};
    EACH (item, *items) {
        if (!paid_is_outside_ceiling(item->paid) && !item->is_unrecognised)
            continue;
        if (is_set_at_boot(item)) {
            strings_add(arena, &doubts.at_boot, item->name);
        } else {
            strings_add(arena, &doubts.live, item->name);
            strings_add_once(arena, &doubts.live_toggles, item->toggles);
        }
    }
    return doubts;
}

/* `mitigations=off` leaves a mitigation on that a parameter of its own forces, as pti=on does. */
static const char *boot_toggle_for(const struct in_force_subject *subject)
{
    const bool only_pti = toggle_state(toggle_find(ALL_MITIGATIONS), subject->machine) != SWITCH_ON &&
                          toggle_state(toggle_find("pti"), subject->machine) == SWITCH_ON;
    return only_pti ? "pti" : ALL_MITIGATIONS;
}

static void advise(struct arena *arena, const struct in_force_subject *subject, struct in_force *in_force)
{
    const struct doubts doubts = doubts_of(arena, &in_force->items);
    const bool is_reported = subject->machine->vulnerabilities.count > 0;
    const bool is_small = in_force->saving_at_most_pct < WORTH_A_REBOOT_PCT;
    const bool can_gain =
        !is_reported || (has_boot_item(&in_force->items) && (!is_small || doubts.at_boot.count));
    struct strings at_boot = {0};
    strings_add(arena, &at_boot, boot_toggle_for(subject));
    if (in_force->is_emulated || can_gain)
        in_force->command = command_for(arena, subject, &at_boot);
    else if (doubts.live.count)
        in_force->command = command_for(arena, subject, &doubts.live_toggles);

    if (in_force->is_emulated)
        in_force->advice = "Emulated figures only test the method; to measure the saving on hardware, run:";
    else if (can_gain && is_small && doubts.at_boot.count)
        in_force->advice =
            arena_printf(arena, "The ceiling is low but leaves out %s, so to measure the saving, run:",
                         strings_join(arena, &doubts.at_boot, ", "));
    else if (can_gain)
        in_force->advice = "To measure the saving, run:";
    else if (doubts.live.count)
        in_force->advice = arena_printf(arena, "The ceiling leaves out %s; to measure that, run:",
                                        strings_join(arena, &doubts.live, ", "));
    else if (has_boot_item(&in_force->items))
        in_force->advice =
            arena_printf(arena, "It is not worth a reboot: the mitigations take under %d%% of this CPU time.",
                         WORTH_A_REBOOT_PCT);
    else
        in_force->advice = "It is not worth a reboot: nothing is in force that a boot could switch off.";
}

struct in_force in_force_make(struct arena *arena, const struct in_force_subject *subject,
                              const struct calibrations *calibrations)
{
    struct in_force in_force = {.kernel_share = NAN,
                                .saving_at_most_pct = NAN,
                                .items = mitigations_in_force(arena, subject),
                                .is_emulated = calibrations->is_emulated};
    find_ceiling(subject, &in_force);
    find_savings(arena, subject, calibrations, &in_force);
    find_outside(arena, subject->machine, &in_force);
    advise(arena, subject, &in_force);
    return in_force;
}
