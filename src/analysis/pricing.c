/* Turns a program's events and a calibration into the CPU time that a mitigation takes. */
#include "mitibench/calibration.h"

#include <math.h>

enum { CALLS_A_SWITCH = 2 }; /* in the loops that switch: a write and a read */
static const double NANOSECOND = 1e-9;

enum calibration_loop charge_light_loop(enum charge charge)
{
    return charge == CHARGE_SWITCHES || charge == CHARGE_PROCESS_SWITCHES ? LOOP_SWITCH : LOOP_CALL;
}

/* The kernel issues its barrier at a switch when either of the two processes asked for it. */
static double process_switches(const struct activity *activity)
{
    const double switches = activity->counts[ACTIVITY_PROCESS_SWITCHES];
    return isnan(activity->toggled_share) ? switches : switches * activity->toggled_share;
}

/* Without interrupts, of which only an upper bound is known. */
static double counted_entries(const struct activity *activity)
{
    return activity->counts[ACTIVITY_CALLS] + activity->counts[ACTIVITY_FAULTS];
}

double charge_events(enum charge charge, const struct activity *activity)
{
    if (!activity)
        return NAN;
    switch (charge) {
    case CHARGE_CALLS:
        return activity->counts[ACTIVITY_CALLS];
    case CHARGE_ENTRIES:
        return counted_entries(activity) + fmax(activity->interrupts, 0);
    case CHARGE_SWITCHES:
        return activity->counts[ACTIVITY_SWITCHES];
    case CHARGE_PROCESS_SWITCHES:
        return process_switches(activity);
    default:
        return NAN;
    }
}

/* NULL when the activity has all that the charge needs. */
static const char *why_uncounted(enum charge charge, const struct activity *activity)
{
    if (!activity)
        return "its events could not be counted";
    if (charge_light_loop(charge) == LOOP_SWITCH)
        return isnan(charge_events(charge, activity))
                   ? "its switches could not be counted; root can count them"
                   : NULL;
    if (isnan(counted_entries(activity)))
        return "its system calls could not be counted; root can count them";
    if (charge == CHARGE_KERNEL_TIME && isnan(activity->kernel_share))
        return "its share of kernel time is unknown";
    return NULL;
}

/* The first loop that the charge needs and the calibration lacks, or NULL. */
static const char *missing_loop(const struct calibration *calibration, enum charge charge)
{
    const enum calibration_loop light = charge_light_loop(charge);
    const enum calibration_loop last = charge == CHARGE_KERNEL_TIME ? LOOP_SWITCH_HEAVY : light + 1;
    if (!calibration || !calibration->prices[light].is_confirmed)
        return calibration_loop_name(light);
    for (enum calibration_loop loop = light + 1; loop <= last; loop++)
        if (isnan(calibration->prices[loop].cost))
            return calibration_loop_name(loop);
    return NULL;
}

static const char *why_uncalibrated(struct arena *arena, const struct calibrations *calibrations,
                                    const char *names, const char *loop)
{
    if (calibrations->is_emulated)
        return arena_printf(arena,
                            "emulated figures need an emulated calibration; run `mitibench run calibration "
                            "--vary %s --via guest`",
                            names);
    const bool needs_boot = toggle_kind_of(toggle_find(text_split(arena, names, "+").items[0]))->needs_boot;
    return arena_printf(
        arena, "the history has no confirmed cost for %s; run `mitibench run calibration --vary %s%s`", loop,
        names, needs_boot ? " --via reboot" : "");
}

/* Of the kernel's time between entry and exit in a loop, the share that the mitigation takes at most. */
static double share_of_code(const struct calibration *calibration, enum calibration_loop loop, int calls)
{
    const struct loop_price *call = &calibration->prices[LOOP_CALL], *price = &calibration->prices[loop];
    const double code = price->whole - calls * call->whole;
    return code > 0 ? fmin(fmax(price->high - calls * call->cost, 0) / code, 1) : 0;
}

/* What thunks and barriers add to the entries, at most: kernel code that only copies pays none of it. */
static double kernel_code_seconds(const struct calibration *calibration, const struct activity *activity)
{
    const struct loop_price *prices = calibration->prices;
    const double entry_seconds = counted_entries(activity) * prices[LOOP_CALL].whole * NANOSECOND;
    const double code_seconds = fmax(activity->kernel_share * activity->cpu_seconds - entry_seconds, 0);
    const double share = fmax(share_of_code(calibration, LOOP_SWITCH, CALLS_A_SWITCH),
                              share_of_code(calibration, LOOP_KERNEL_CODE, 1));
    const double refill_ns = fmax(prices[LOOP_SWITCH_HEAVY].cost - prices[LOOP_SWITCH].cost, 0);
    return code_seconds * share +
           fmax(activity->counts[ACTIVITY_PROCESS_SWITCHES], 0) * refill_ns * NANOSECOND;
}

/* A call pays most when another process has just had the caches and predictors. That loop is noisy, so it
 * counts with its confirmed cost, and not with its interval. */
static double most_ns_an_event(const struct calibration *calibration, enum charge charge)
{
    const struct loop_price *light = &calibration->prices[charge_light_loop(charge)], *heavy = light + 1;
    const struct loop_price *switching = &calibration->prices[LOOP_SWITCH];
    const double most = fmax(light->high, heavy->high);
    if ((charge == CHARGE_CALLS || charge == CHARGE_ENTRIES) && switching->is_confirmed)
        return fmax(most, switching->cost / CALLS_A_SWITCH);
    return most;
}

/* Interrupts are counted on the whole machine, but no more can have met it than fit into its kernel time. */
static double most_entries(const struct calibration *calibration, const struct activity *activity)
{
    const double fitting =
        activity->kernel_share * activity->cpu_seconds / (calibration->prices[LOOP_CALL].whole * NANOSECOND);
    return fmax(counted_entries(activity), fmin(charge_events(CHARGE_ENTRIES, activity), fitting));
}

struct priced_time calibrations_price(struct arena *arena, const struct calibrations *calibrations,
                                      const char *names, enum charge charge, const struct activity *activity)
{
    const struct calibration *calibration = calibrations_find(calibrations, names);
    const char *missing = missing_loop(calibration, charge), *why = why_uncounted(charge, activity);
    if (!why && missing)
        why = why_uncalibrated(arena, calibrations, names, missing);
    if (why)
        return (struct priced_time){NAN, NAN, why, 0};
    const struct loop_price *light = &calibration->prices[charge_light_loop(charge)], *heavy = light + 1;
    const double least_ns =
        heavy->is_confirmed && heavy->low > 0 ? fmin(light->low, heavy->cost) : light->low;
    const bool enters = charge == CHARGE_ENTRIES || charge == CHARGE_KERNEL_TIME;
    const double fewest = enters ? counted_entries(activity) : charge_events(charge, activity);
    const double most = enters ? most_entries(calibration, activity) : fewest;
    struct priced_time time = {fewest * least_ns * NANOSECOND,
                               most * most_ns_an_event(calibration, charge) * NANOSECOND, NULL,
                               calibration->session};
    if (charge == CHARGE_KERNEL_TIME)
        time.high_seconds += kernel_code_seconds(calibration, activity);
    return time;
}
