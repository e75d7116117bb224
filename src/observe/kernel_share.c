/* Turns samples of user mode, counts and CPU time into the kernel's share of that time. */
#include "mitibench/kernel_share.h"

#include <math.h>

static const double MOST_COMPAT_SHARE = 0.02; /* of the samples; so few cannot hide more than that */

/* A switch stops and starts the sampler's timer, unless both tasks inherited it from one parent. So the price
 * is only a limit, and the undisturbed time shows how much of it was paid. */
static double sampler_seconds(const struct sampled_work *work, const struct kernel_prices *prices)
{
    const double most = fmax(work->switches * prices->sampler_switch_ns / 1e9, 0);
    if (isnan(work->undisturbed_cpu_seconds))
        return most;
    return fmin(most, fmax(work->cpu_seconds - work->undisturbed_cpu_seconds, 0));
}

struct kernel_share kernel_share_of(const struct sampled_work *work, const struct kernel_prices *prices)
{
    const struct sample_tally *tally = &work->tally;
    const double period = (double)work->period_ns / 1e9;
    if (!share_is_known(prices->basis))
        return (struct kernel_share){NAN, prices->basis};
    if (tally->is_incomplete)
        return (struct kernel_share){NAN, SHARE_SAMPLES_LOST};
    if (isnan(work->cpu_seconds) || work->cpu_seconds < LEAST_SAMPLE_PERIODS * period)
        return (struct kernel_share){NAN, SHARE_TOO_SHORT};
    const bool recognises =
        prices->basis == SHARE_SAMPLED && tally->compat <= MOST_COMPAT_SHARE * tally->samples;
    if (!recognises && isnan(work->calls))
        return (struct kernel_share){NAN, SHARE_NEEDS_CALLS};

    const double in_calls =
        recognises ? tally->held_back * period : work->calls * prices->blind_call_ns / 1e9;
    const double in_faults = fmax(work->faults * prices->blind_fault_ns / 1e9, 0);
    /* Time that a hypervisor steals is not CPU time, but the timer runs on, so the samples can come to more.
     */
    const double in_user_mode = fmin(tally->samples * period, work->cpu_seconds);
    const double user = fmax(in_user_mode - in_calls - in_faults, 0);
    const double disturbed = work->cpu_seconds - user;
    /* Whatever the sampler cost, the switches themselves remain. */
    const double least = fmin(fmax(work->switches * prices->switch_ns / 1e9, 0), disturbed);
    const double kernel = fmax(disturbed - sampler_seconds(work, prices), least);
    return (struct kernel_share){kernel / (kernel + user), recognises ? SHARE_SAMPLED : SHARE_PRICED};
}
