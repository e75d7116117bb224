/* Turns samples of user mode, counts and CPU time into the kernel's share of that time. */
#include "mitibench/kernel_share.h"

#include <math.h>

static const double MOST_COMPAT_SHARE = 0.02; /* of the samples; so few cannot hide more than that */
static const double TRIAL_NOISE = 0.02;       /* two trials of the same work can differ by this share */

/* A switch stops and starts the sampler's timer, unless both tasks inherited it from one parent. So the price
 * is only a limit, and the undisturbed time shows how much of it was paid. */
static double sampler_switch_seconds(const struct sampled_work *work, const struct kernel_prices *prices,
                                     double cpu_seconds)
{
    const double most = fmax(work->switches * prices->sampler_switch_ns / 1e9, 0);
    if (isnan(work->undisturbed_cpu_seconds) || most < TRIAL_NOISE * cpu_seconds)
        return most;
    return fmin(most, fmax(cpu_seconds - work->undisturbed_cpu_seconds, 0));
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

    /* The timer's own interrupt takes the same part of every period, whichever mode it meets. */
    const double net_period = period - prices->sample_ns / 1e9;
    const double cpu_seconds = work->cpu_seconds * net_period / period;
    const double calls =
        recognises ? tally->held_back * net_period * 1e9 / prices->held_call_ns : work->calls;
    const double in_calls = calls * prices->blind_call_ns / 1e9;
    const double in_faults = fmax(work->faults * prices->blind_fault_ns / 1e9, 0);
    /* Time that a hypervisor steals is not CPU time, but the timer runs on, so the samples can come to more.
     */
    const double in_user_mode = fmin(tally->samples * net_period, cpu_seconds);
    const double user = fmax(in_user_mode - in_calls - in_faults, 0);
    const double disturbed = cpu_seconds - user;
    /* Whatever the sampler cost, the switches themselves remain. */
    const double least = fmin(fmax(work->switches * prices->switch_ns / 1e9, 0), disturbed);
    const double kernel = fmax(disturbed - sampler_switch_seconds(work, prices, cpu_seconds), least);
    return (struct kernel_share){kernel / (kernel + user), recognises ? SHARE_SAMPLED : SHARE_PRICED};
}
