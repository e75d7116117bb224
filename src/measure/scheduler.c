/* One workload's share of the budget, its shuffled rounds, and the rules that end them. */
#include "mitibench/scheduler.h"
#include "mitibench/bisection.h"
#include "mitibench/file.h"
#include "mitibench/stalls.h"

#include <gsl/gsl_randist.h>
#include <math.h>

enum {
    /* Alone, a configuration shows only run-to-run noise, and more trials would add nothing. */
    SOLO_ROUND_LIMIT = 50,
    /* Judging reads all the rounds, so it waits until they have grown by about one part in this many. */
    JUDGING_PARTS = 100,
};
/* Of the budget, the rest is for starting, cleaning up and the canaries. */
static const double BUDGET_SHARE = 0.97;

static double now(const struct scheduler *scheduler)
{
    return scheduler->port.seconds(scheduler->port.context);
}

static const struct result *main_result(const struct scheduler *scheduler)
{
    return &scheduler->session->results.items[scheduler->run->first_result];
}

static bool has_fixed_rounds(const struct scheduler *scheduler)
{
    return session_has_fixed_rounds(scheduler->session);
}

static bool has_gate(const struct scheduler *scheduler)
{
    return !isnan(scheduler->session->gate.limit_pct) && !has_fixed_rounds(scheduler) &&
           scheduler->pairs.count;
}

static bool has_failed(const struct scheduler *scheduler, int arm)
{
    return main_result(scheduler)->entries.items[arm].error != NULL;
}

static bool pair_is_open(const struct scheduler *scheduler, const struct arm_pair *pair)
{
    return !scheduler->settled[INDEX_OF(pair, scheduler->pairs)] && !has_failed(scheduler, pair->baseline) &&
           !has_failed(scheduler, pair->other);
}

/* An arm runs while an open pair needs it. One that is in no pair runs until it fails. */
static bool is_active(const struct scheduler *scheduler, int arm)
{
    bool is_paired = false;
    EACH (pair, scheduler->pairs) {
        if (pair->baseline != arm && pair->other != arm)
            continue;
        if (pair_is_open(scheduler, pair))
            return true;
        is_paired = true;
    }
    return !is_paired && !has_failed(scheduler, arm);
}

bool scheduler_is_open(const struct scheduler *scheduler)
{
    for (int arm = 0; arm < scheduler->session->configurations.count; arm++)
        if (is_active(scheduler, arm))
            return true;
    return false;
}

/* One that failed, or can have no cost, leaves nothing to wait for. */
static bool further_figure_is_decided(const struct session *session, const struct result *result,
                                      struct arm_pair pair)
{
    const struct entry *a = &result->entries.items[pair.baseline], *b = &result->entries.items[pair.other];
    if (a->error || b->error)
        return true;
    if (!a->samples.count || !b->samples.count)
        return false;
    if (!result->heading.direction || entry_value(a) <= 0 || entry_value(b) <= 0)
        return true;
    const struct estimate estimate = samples_estimate_further(
        &a->samples, &b->samples, result->heading.direction, result->round_limit, session->method);
    return estimate_further_against_limit(&estimate, session->gate.limit_pct) != LIMIT_UNCLEAR ||
           estimate_placement_hides_limit(&estimate, session->gate.limit_pct);
}

/* A budget that the user gave is there to be used. The default one is spent on a long run only while that may
 * still bring a verdict. An interval narrows with the root of the rounds. */
static bool is_not_worth_more(const struct scheduler *scheduler, const struct estimate *estimate)
{
    const int rounds = scheduler->run->rounds;
    const bool has_given_time =
        !isnan(scheduler->session->plan.budget) || scheduler->session->continued_until > 0;
    const bool may_hide_stalls = stalls_are_undecided(&estimate->stalls) &&
                                 fabs(estimate->stalls.mean - estimate->cost) > estimate->margin;
    if (has_given_time || rounds < USUAL_ROUNDS || may_hide_stalls)
        return false;
    if (estimate_verdict(estimate) != VERDICT_INCONCLUSIVE)
        return true;
    const double too_wide =
        (estimate->high - estimate->low) / 2 / fmax(estimate->margin, fabs(estimate->cost));
    const int timed = rounds - scheduler->rounds_before;
    const double seconds_a_round = timed ? (now(scheduler) - scheduler->began) / timed : 0;
    return rounds * (too_wide * too_wide - 1) * seconds_a_round > scheduler->deadline - now(scheduler);
}

/* A stall may be of any size, so while there is time, a run looks for one before it lets the gate pass. */
static bool awaits_stalls(const struct estimate *estimate, double limit_pct)
{
    return estimate->stalls.of_other == STALLS_POSSIBLE &&
           estimate_against_limit(estimate, limit_pct) == LIMIT_UNDER;
}

/* The two pairs of a bisection's step end together. Without either end, there is nothing to wait for. */
static bool knows_nearer_end(const struct scheduler *scheduler)
{
    const struct arm_pair *pairs = scheduler->pairs.items;
    if (has_failed(scheduler, pairs[0].other) || has_failed(scheduler, pairs[1].other))
        return true;
    const struct estimate of_good = workload_run_estimate(scheduler->session, scheduler->run, pairs[0]);
    const struct estimate of_bad = workload_run_estimate(scheduler->session, scheduler->run, pairs[1]);
    return nearer_end(&of_good, &of_bad) != NEARER_UNCLEAR;
}

static bool is_settled(const struct scheduler *scheduler, struct arm_pair pair)
{
    if (scheduler->session->seeks_nearer_end && scheduler->pairs.count == 2 && !has_gate(scheduler))
        return knows_nearer_end(scheduler);
    const struct estimate estimate = workload_run_estimate(scheduler->session, scheduler->run, pair);
    if (!has_gate(scheduler))
        return estimate_is_settled(&estimate) || estimate.needs_more_layouts ||
               is_not_worth_more(scheduler, &estimate);
    const double limit_pct = scheduler->session->gate.limit_pct;
    if (awaits_stalls(&estimate, limit_pct))
        return false;
    if (!estimate.never_varies && estimate_against_limit(&estimate, limit_pct) == LIMIT_UNCLEAR &&
        !estimate_placement_hides_limit(&estimate, limit_pct))
        return false;
    for (int i = 1; i < scheduler->run->result_count; i++)
        if (!further_figure_is_decided(scheduler->session, main_result(scheduler) + i, pair))
            return false;
    return true;
}

static void judge_pairs(struct scheduler *scheduler)
{
    const int rounds = scheduler->run->rounds, stride = 1 + rounds / (JUDGING_PARTS + 1);
    if (has_fixed_rounds(scheduler) || (rounds > scheduler->rounds_before && rounds % stride != 0))
        return;
    EACH (pair, scheduler->pairs)
        if (pair_is_open(scheduler, pair))
            scheduler->settled[INDEX_OF(pair, scheduler->pairs)] = is_settled(scheduler, *pair);
}

static bool is_unfinished(const struct workload_run *run)
{
    return run->state <= WORKLOAD_RUN_RUNNING;
}

/* One that is continued has had its least, and needs a warm-up and a round. */
static double least_seconds(const struct session *session, const struct workload_run *run)
{
    return session->continued_until > 0 && run->rounds ? 2 * workload_run_round_seconds(run)
                                                       : run->least_seconds;
}

/* What the unfinished workloads after this one need at least. */
static double seconds_reserved(const struct scheduler *scheduler)
{
    double seconds = 0;
    EACH (run, scheduler->session->workload_runs)
        if (run > scheduler->run && is_unfinished(run))
            seconds += least_seconds(scheduler->session, run);
    return seconds;
}

static int most_rounds(const struct scheduler *scheduler)
{
    if (scheduler->workload->once_per_boot)
        return 1;
    if (has_fixed_rounds(scheduler))
        return (int)scheduler->session->plan.rounds;
    return scheduler->pairs.count ? MAX_ROUNDS : SOLO_ROUND_LIMIT;
}

/* That it runs even when its time is up. A continued one gets a round, so that its warm-up is not wasted. */
static int least_rounds(const struct scheduler *scheduler)
{
    if (scheduler->session->continued_until > 0 && scheduler->rounds_before)
        return scheduler->rounds_before + 1;
    return session_least_rounds(scheduler->session);
}

/* `done` is the fraction of this workload. */
static double fraction_of_plan(const struct scheduler *scheduler, double done)
{
    const int workloads = scheduler->session->workload_runs.count;
    return (workloads - scheduler->workloads_left + done) / workloads;
}

double scheduler_fraction(const struct scheduler *scheduler, double share)
{
    if (!(share > 0))
        return NAN;
    const double time = now(scheduler), spent = time - scheduler->began;
    /* The longer guess, since a bar that has run ahead cannot go back. */
    const double round_seconds = fmax(scheduler->round_seconds, (time - scheduler->round_began) / share);
    const double rest_of_round = (1 - share) * round_seconds;
    const int rounds = scheduler->is_warming_up ? scheduler->run->rounds : scheduler->run->rounds + 1;
    double later = (most_rounds(scheduler) - rounds) * round_seconds;
    if (!has_fixed_rounds(scheduler))
        later = fmax(fmin(later, scheduler->deadline - time - rest_of_round),
                     (least_rounds(scheduler) - rounds) * round_seconds);
    return fraction_of_plan(scheduler, spent / (spent + rest_of_round + fmax(later, 0)));
}

static void report_progress(const struct scheduler *scheduler)
{
    const double time = now(scheduler), spent = time - scheduler->began,
                 reserved = seconds_reserved(scheduler);
    const int limit = main_result(scheduler)->round_limit, rounds = scheduler->run->rounds;
    double here = limit ? (most_rounds(scheduler) - rounds) * scheduler->round_seconds : NAN;
    double later;
    if (has_fixed_rounds(scheduler)) {
        later = reserved > 0 ? reserved : fmax((here + spent) * (scheduler->workloads_left - 1), 0);
    } else {
        here = fmax(fmin(here, scheduler->deadline - time),
                    (least_rounds(scheduler) - rounds) * scheduler->round_seconds);
        later = scheduler->workloads_left > 1 ? fmax(scheduler->plan_deadline - time - here, reserved) : 0;
    }
    const double done = limit && here >= 0 ? spent / (spent + here + 1e-9) : 0;
    scheduler->port.report(scheduler->port.context, fraction_of_plan(scheduler, done), here + later);
}

static bool run_round(struct scheduler *scheduler, int round)
{
    int arms[MAX_PLAN_CONFIGURATIONS];
    int count = 0;
    for (int arm = 0; arm < int_min(scheduler->session->configurations.count, COUNT_OF(arms)); arm++)
        if (is_active(scheduler, arm))
            arms[count++] = arm;
    if (round && count > 1)
        gsl_ran_shuffle(scheduler->shuffler, arms, (size_t)count, sizeof arms[0]);
    scheduler->round_began = now(scheduler);
    scheduler->is_warming_up = round == 0;
    if (!scheduler->port.run_round(scheduler->port.context, arms, count, round))
        return false;
    scheduler->round_seconds = now(scheduler) - scheduler->round_began;
    return true;
}

/* `done` rounds have run, and a further one takes `round_seconds`. A slow workload plans the rounds that fit,
 * since a look that is fixed beforehand gives an interval soonest. Any other is ended by time alone. */
static int choose_round_limit(const struct scheduler *scheduler, int done, double round_seconds)
{
    const struct session *session = scheduler->session;
    const int most = most_rounds(scheduler);
    if (scheduler->workload->once_per_boot || has_fixed_rounds(scheduler))
        return most;
    const double rounds = done + fmax(scheduler->deadline - now(scheduler), 0) / round_seconds;
    if (rounds >= 2 * statistics_fewest_rounds(session->method.comparisons))
        return most;
    return int_clamp((int)rounds, session_least_rounds(session), most);
}

/* A warm-up may be far slower than any round, so it fixes the limit only where it sets none. */
static void start_if_unlimited(const struct scheduler *scheduler)
{
    if (scheduler->run->state == WORKLOAD_RUN_WAITING &&
        choose_round_limit(scheduler, 0, scheduler->round_seconds) == most_rounds(scheduler))
        scheduler->port.start(scheduler->port.context, most_rounds(scheduler));
}

static bool run_counted_round(struct scheduler *scheduler)
{
    const int round = scheduler->run->last_round + 1;
    const double before = scheduler->round_seconds;
    if (!run_round(scheduler, round))
        return false;
    if (scheduler->run->state == WORKLOAD_RUN_WAITING)
        scheduler->port.start(scheduler->port.context,
                              choose_round_limit(scheduler, 1, fmin(before, scheduler->round_seconds)));
    scheduler->port.end_round(scheduler->port.context, round);
    return true;
}

static bool time_is_up(const struct scheduler *scheduler)
{
    if (has_fixed_rounds(scheduler) || scheduler->run->rounds < least_rounds(scheduler))
        return false;
    const int planned = main_result(scheduler)->round_limit, rounds = scheduler->run->rounds;
    /* A short plan has an interval only once it is finished, so it may borrow from the later workloads. */
    if (rounds < planned && planned < statistics_fewest_rounds(scheduler->session->method.comparisons))
        return now(scheduler) + scheduler->round_seconds > scheduler->plan_deadline;
    /* A few rounds past the planned ones would only trade their look for a wider one. */
    const int worthwhile = rounds == planned && rounds > scheduler->rounds_before ? planned : 1;
    return now(scheduler) + worthwhile * scheduler->round_seconds > scheduler->deadline;
}

static bool has_rounds_left(const struct scheduler *scheduler)
{
    return scheduler_is_open(scheduler) && scheduler->run->rounds < most_rounds(scheduler);
}

static bool warm_up(struct scheduler *scheduler)
{
    if (!scheduler->workload->skips_warm_up)
        return run_round(scheduler, 0);
    scheduler->round_seconds = scheduler->workload->trial_seconds * scheduler->session->configurations.count;
    return true;
}

void scheduler_run(struct scheduler *scheduler)
{
    judge_pairs(scheduler);
    report_progress(scheduler);
    if (!scheduler_is_open(scheduler) || !warm_up(scheduler))
        return;
    start_if_unlimited(scheduler);
    while (has_rounds_left(scheduler) && !time_is_up(scheduler)) {
        report_progress(scheduler);
        if (!run_counted_round(scheduler))
            return;
        judge_pairs(scheduler);
    }
}

bool scheduler_wants_spare_time(const struct scheduler *scheduler)
{
    const bool wants_all_time = has_gate(scheduler) || scheduler->session->continued_until > 0;
    return wants_all_time && scheduler->workloads_left > 1 && scheduler->run->rounds &&
           has_rounds_left(scheduler);
}

/* Each later workload keeps the time that it needs at least; what is over is shared equally. */
static void share_budget(struct scheduler *scheduler)
{
    EACH (run, scheduler->session->workload_runs)
        if (run >= scheduler->run && is_unfinished(run))
            scheduler->workloads_left++;
    const double began = now(scheduler), least = least_seconds(scheduler->session, scheduler->run);
    const double end = scheduler->session->continued_until > 0
                           ? scheduler->session->continued_until
                           : plan_budget(&scheduler->session->plan) * BUDGET_SHARE;
    const double spare = fmax(end - began - least - seconds_reserved(scheduler), 0);
    scheduler->began = began;
    scheduler->plan_deadline = end;
    scheduler->deadline = fmin(began + least + spare / scheduler->workloads_left, fmax(end, began));
}

static struct arm_pairs deciding_pairs(struct arena *arena, const struct session *session)
{
    struct arm_pairs pairs = {0};
    EACH (baseline, session->configurations) {
        if (isnan(session->gate.limit_pct) || !text_equal(baseline->label, session->gate.baseline))
            continue;
        EACH (other, session->configurations)
            if (other != baseline)
                *VECTOR_ADD(arena, pairs) = (struct arm_pair){INDEX_OF(baseline, session->configurations),
                                                              INDEX_OF(other, session->configurations)};
    }
    return pairs.count ? pairs : session->pairs;
}

bool scheduler_is_unsettled(const struct session *session, int index)
{
    struct session continued = *session;
    continued.continued_until = INFINITY;
    struct scheduler scheduler = {.session = &continued, .run = &session->workload_runs.items[index]};
    scheduler.pairs = deciding_pairs(&scheduler.arena, session);
    bool is_unsettled = false;
    EACH (pair, scheduler.pairs)
        if (!has_failed(&scheduler, pair->baseline) && !has_failed(&scheduler, pair->other) &&
            !is_settled(&scheduler, *pair))
            is_unsettled = true;
    arena_free(&scheduler.arena);
    return is_unsettled;
}

static gsl_rng *make_shuffler(const struct session *session, int index)
{
    /* The round goes into the seed, so that a resumed run does not repeat its first orders. */
    const double numbers[] = {session->plan.seed, index, session->workload_runs.items[index].last_round};
    gsl_rng *shuffler = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(shuffler, (unsigned long)(fingerprint_add(FINGERPRINT_START, numbers, sizeof numbers) >> 32));
    return shuffler;
}

struct scheduler scheduler_open(const struct session *session, int index, const struct workload *workload,
                                struct scheduler_port port)
{
    struct scheduler scheduler = {.session = session,
                                  .workload = workload,
                                  .run = &session->workload_runs.items[index],
                                  .port = port,
                                  .shuffler = make_shuffler(session, index),
                                  .rounds_before = session->workload_runs.items[index].rounds,
                                  .round_seconds = NAN};
    scheduler.pairs = deciding_pairs(&scheduler.arena, session);
    scheduler.settled = ARENA_ARRAY(&scheduler.arena, bool, scheduler.pairs.count);
    share_budget(&scheduler);
    return scheduler;
}

void scheduler_close(struct scheduler *scheduler)
{
    gsl_rng_free(scheduler->shuffler);
    arena_free(&scheduler->arena);
}
