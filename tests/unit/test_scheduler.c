/* Budget, stopping and order, with a fake executor and clock. */
#include "../support/unit.h"

#include "mitibench/event.h"
#include "mitibench/scheduler.h"

enum { MOST_ARMS = 4, MOST_WORKLOADS = 3 };

/* A trial takes `trial_seconds` on the clock. Its figure is its arm's, times a noise that repeats. */
struct fake {
    struct session *session;
    struct workload workload;
    int index;
    double clock, trial_seconds;
    double cold_seconds; /* that a warm-up takes on top */
    double figures[MOST_ARMS], noise[MOST_ARMS];
    int layouts;                    /* of each arm's own build; 0 without one */
    double placement;               /* the most that a layout moves the second arm's figure, as a share */
    int failing_arm, failing_round; /* round 0: none fails */
    int warm_ups, times_first[MOST_ARMS];
    double fraction;
};

static void apply(const struct fake *fake, json_t *event)
{
    struct error err;
    require(event_apply(fake->session, event, &err));
    json_decref(event);
}

static void apply_line(const struct fake *fake, struct event_line line)
{
    struct error err;
    require(event_apply_line(fake->session, line.text, line.length - 1, &err));
}

static double fake_seconds(void *context)
{
    return ((const struct fake *)context)->clock;
}

static bool fake_round(void *context, const int *arms, int count, int round)
{
    struct fake *fake = context;
    fake->times_first[arms[0]]++;
    for (int i = 0; i < count; i++) {
        const int arm = arms[i];
        const int layout = fake->layouts ? 1 + round % fake->layouts : 0;
        const double offset =
            arm == 1 ? fake->placement * cos(2 * M_PI * layout / int_max(fake->layouts, 1)) : 0;
        const double value =
            fake->figures[arm] * (1 + offset) * (1 + fake->noise[arm] * sin(round * (2.4 + arm)));
        fake->clock += fake->trial_seconds;
        if (round && round == fake->failing_round && arm == fake->failing_arm)
            apply(fake, event_failure(fake->index, arm, "broke", NULL));
        else
            apply_line(
                fake,
                event_trial(fake->index,
                            &(struct trial){
                                .configuration = arm, .round = round, .layout = layout, .values = {value}},
                            1));
    }
    if (!round) {
        fake->warm_ups++;
        fake->clock += fake->cold_seconds;
    }
    return true;
}

static void fake_end_round(void *context, int round)
{
    const struct fake *fake = context;
    apply_line(fake, event_round(fake->index, round, fake->clock));
}

static void fake_start(void *context, int round_limit)
{
    const struct fake *fake = context;
    json_t *event = event_start(fake->index, round_limit, NAN);
    if (fake->layouts)
        json_put(event, "builds", json_pack("[ss]", "off", "on"));
    apply(fake, event);
}

static void fake_report(void *context, double fraction, double seconds_left)
{
    struct fake *fake = context;
    assert_true(fraction >= 0 && fraction <= 1 && !(seconds_left < 0));
    fake->fraction = fraction;
}

/* Every arm is compared with the first. All are alike, and too noisy ever to be settled. */
static struct fake fake_plan(int arms, int workloads, double trial_seconds)
{
    struct fake fake = {.session = session_new(),
                        .trial_seconds = trial_seconds,
                        .figures = {1, 1, 1, 1},
                        .noise = {0.5, 0.5, 0.5, 0.5}};
    struct session *session = fake.session;
    session->started = "2026-01-01T00:00:00Z";
    session->plan.seed = 1;
    for (int arm = 0; arm < arms; arm++) {
        session_add_configuration(session, arena_printf(&session->arena, "arm%d", arm));
        if (arm)
            *VECTOR_ADD(&session->arena, session->pairs) = (struct arm_pair){0, arm};
    }
    for (int i = 0; i < workloads; i++)
        session_add_workload_run(session, "w", &(struct heading){.direction = DIRECTION_LOWER}, 1);
    session->method.comparisons = workloads * int_max(arms - 1, 1);
    return fake;
}

/* Returns whether the workload would like more time. */
static bool run(struct fake *fake, int index)
{
    fake->index = index;
    struct scheduler scheduler = scheduler_open(
        fake->session, index, &fake->workload,
        (struct scheduler_port){fake, fake_seconds, fake_round, fake_start, fake_end_round, fake_report});
    scheduler_run(&scheduler);
    const bool wants_more = scheduler_wants_spare_time(&scheduler);
    scheduler_close(&scheduler);
    if (!wants_more)
        apply(fake, event_finish(index, WORKLOAD_RUN_DONE, fake->clock));
    return wants_more;
}

static int rounds(const struct fake *fake, int workload, int arm)
{
    return fake->session->results.items[workload].entries.items[arm].samples.count;
}

TEST(an_unclear_run_uses_its_budget_and_no_more)
{
    struct fake fake = fake_plan(2, 1, 0.1);
    fake.session->plan.budget = 10;
    run(&fake, 0);
    assert_true(fake.clock > 9.4 && fake.clock <= 10 && fake.fraction > 0.9);
    assert_int_equal(fake.warm_ups, 1);
    session_free(fake.session);
}

TEST(a_long_run_goes_on_where_a_budget_was_given_or_a_verdict_is_in_reach)
{
    struct fake given = fake_plan(2, 1, 0.005), hopeless = fake_plan(2, 1, 0.005),
                near = fake_plan(2, 1, 0.005);
    given.session->plan.budget = DEFAULT_BUDGET_SECONDS;
    near.noise[0] = near.noise[1] = 0.08;
    run(&given, 0);
    run(&hopeless, 0);
    run(&near, 0);
    assert_true(given.clock > 28 && given.clock <= DEFAULT_BUDGET_SECONDS);
    assert_int_equal(rounds(&hopeless, 0, 1), USUAL_ROUNDS);
    const struct estimate estimate =
        workload_run_estimate(near.session, near.session->workload_runs.items, (struct arm_pair){0, 1});
    assert_true(estimate.units > USUAL_ROUNDS);
    assert_int_equal(estimate_verdict(&estimate), VERDICT_NO_DIFFERENCE);
    session_free(given.session);
    session_free(hopeless.session);
    session_free(near.session);
}

TEST(a_slow_warm_up_does_not_cut_the_run_short)
{
    struct fake fake = fake_plan(2, 1, 0.1);
    fake.cold_seconds = 2.5;
    run(&fake, 0);
    assert_true(fake.clock > 28 && fake.clock <= DEFAULT_BUDGET_SECONDS);
    session_free(fake.session);
}

TEST(workloads_share_the_budget_and_inherit_what_is_left)
{
    struct fake fake = fake_plan(2, MOST_WORKLOADS, 0.1);
    run(&fake, 0);
    assert_true(fake.clock > 9 && fake.clock <= 10);
    fake.figures[1] = 9;
    fake.noise[0] = fake.noise[1] = 0.001;
    run(&fake, 1);
    assert_true(fake.clock < 13);
    fake.figures[1] = 1;
    fake.noise[1] = 0.5;
    run(&fake, 2);
    assert_true(fake.clock > 28 && fake.clock <= DEFAULT_BUDGET_SECONDS);
    session_free(fake.session);
}

TEST(time_is_kept_for_a_later_slow_workload)
{
    struct fake fake = fake_plan(2, 2, 0.1);
    fake.session->workload_runs.items[1].least_seconds = 21;
    run(&fake, 0);
    assert_true(fake.clock > 3.5 && fake.clock < 4.5);
    session_free(fake.session);
}

TEST(a_slow_workload_gets_an_interval_unless_the_user_set_the_budget)
{
    struct fake usual = fake_plan(2, 1, 100), limited = fake_plan(2, 1, 100);
    limited.session->plan.budget = 30;
    run(&usual, 0);
    run(&limited, 0);
    assert_int_equal(rounds(&usual, 0, 1), statistics_fewest_rounds(1));
    assert_int_equal(rounds(&limited, 0, 1), 1);
    session_free(usual.session);
    session_free(limited.session);
}

TEST(fixed_rounds_ignore_the_budget_and_a_clear_result)
{
    struct fake fake = fake_plan(2, 1, 100);
    fake.session->plan.rounds = 40;
    fake.figures[1] = 9;
    run(&fake, 0);
    assert_int_equal(rounds(&fake, 0, 1), 40);
    session_free(fake.session);
}

TEST(a_settled_arm_stops_and_its_baseline_goes_on)
{
    struct fake fake = fake_plan(3, 1, 0.001);
    fake.figures[1] = 2;
    fake.noise[0] = fake.noise[1] = 0.001;
    run(&fake, 0);
    assert_in_range(rounds(&fake, 0, 1), 7, 10);
    assert_int_equal(rounds(&fake, 0, 0), USUAL_ROUNDS);
    assert_int_equal(rounds(&fake, 0, 2), USUAL_ROUNDS);
    session_free(fake.session);
}

TEST(each_arm_is_judged_against_its_own_baseline)
{
    struct fake fake = fake_plan(4, 1, 0.001);
    fake.session->pairs.count = 2;
    fake.session->pairs.items[1] = (struct arm_pair){2, 3};
    fake.figures[1] = fake.figures[2] = fake.figures[3] = 100;
    fake.noise[0] = fake.noise[1] = 0.001;
    run(&fake, 0);
    assert_in_range(rounds(&fake, 0, 0), 7, 12);
    assert_int_equal(rounds(&fake, 0, 3), USUAL_ROUNDS);
    session_free(fake.session);
}

TEST(a_failed_arm_stops_alone_but_a_failed_baseline_stops_all)
{
    for (int failing = 0; failing < 2; failing++) {
        struct fake fake = fake_plan(3, 1, 0.001);
        fake.failing_arm = failing;
        fake.failing_round = 3;
        run(&fake, 0);
        assert_int_equal(rounds(&fake, 0, failing), 2);
        assert_int_equal(rounds(&fake, 0, 2), failing ? USUAL_ROUNDS : 3);
        session_free(fake.session);
    }
}

TEST(every_arm_comes_first_about_as_often)
{
    struct fake fake = fake_plan(3, 1, 0.001);
    run(&fake, 0);
    for (int arm = 0; arm < 3; arm++)
        assert_in_range(fake.times_first[arm], 70, 130);
    session_free(fake.session);
}

TEST(a_lone_arm_and_a_figure_of_the_boot_have_their_own_limits)
{
    struct fake lone = fake_plan(1, 1, 0.001), boot = fake_plan(2, 1, 0.001);
    boot.workload = (struct workload){.once_per_boot = true, .skips_warm_up = true, .trial_seconds = 1};
    run(&lone, 0);
    run(&boot, 0);
    assert_int_equal(rounds(&lone, 0, 0), 50);
    assert_true(rounds(&boot, 0, 0) == 1 && boot.warm_ups == 0);
    session_free(lone.session);
    session_free(boot.session);
}

TEST(an_undecided_gate_uses_the_whole_budget_in_two_turns)
{
    struct fake fake = fake_plan(2, 2, 0.01);
    fake.session->gate.limit_pct = 0;
    assert_true(run(&fake, 0));
    assert_true(fake.clock < 15 && rounds(&fake, 0, 1) > USUAL_ROUNDS);
    fake.figures[1] = 9;
    assert_false(run(&fake, 1));
    fake.figures[1] = 1;
    assert_false(run(&fake, 0));
    assert_true(fake.clock > 28 && fake.clock <= DEFAULT_BUDGET_SECONDS);
    session_free(fake.session);
}

TEST(more_time_goes_past_the_planned_rounds_and_is_kept_to)
{
    struct fake fake = fake_plan(2, 1, 0.1);
    struct session *session = fake.session;
    session->kind = SESSION_LOCAL;
    session->plan.rounds = 3;
    run(&fake, 0);
    assert_true(scheduler_is_unsettled(session, 0));
    apply(&fake, event_more(0.01, json_pack("[i]", 0), &session->gate));
    run(&fake, 0);
    assert_int_equal(rounds(&fake, 0, 1), 4);
    const double before = fake.clock;
    apply(&fake, event_more(100, json_pack("[i]", 0), &session->gate));
    run(&fake, 0);
    assert_true(fake.clock > before + 99 && fake.clock <= before + 100.001);
    assert_true(rounds(&fake, 0, 1) > USUAL_ROUNDS);
    session_free(session);
}

TEST(a_run_stops_where_only_more_layouts_would_help)
{
    static const struct {
        int layouts;
        double limit_pct;
    } cases[] = {{8, NAN}, {8, 1}, {1, 5}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct fake fake = fake_plan(2, 1, 0.001);
        fake.session->gate.limit_pct = cases[i].limit_pct;
        fake.layouts = cases[i].layouts;
        fake.placement = 0.04;
        fake.noise[0] = fake.noise[1] = 0.001;
        run(&fake, 0);
        assert_in_range(rounds(&fake, 0, 1), 2 * fake.layouts, 20);
        session_free(fake.session);
    }
}

TEST(the_fraction_moves_within_the_warm_up_and_within_a_round)
{
    struct fake fake = fake_plan(2, 1, 10);
    fake.session->plan.rounds = 3;
    struct scheduler scheduler = scheduler_open(
        fake.session, 0, &fake.workload,
        (struct scheduler_port){&fake, fake_seconds, fake_round, fake_start, fake_end_round, fake_report});
    scheduler.is_warming_up = true;
    assert_true(isnan(scheduler_fraction(&scheduler, 0)));
    fake.clock = 10;
    assert_true(fabs(scheduler_fraction(&scheduler, 0.5) - 10.0 / 80) < 1e-9);
    scheduler.is_warming_up = false;
    scheduler.round_began = scheduler.round_seconds = 20;
    fake.clock = 35;
    assert_true(fabs(scheduler_fraction(&scheduler, 0.75) - 35.0 / 80) < 1e-9);
    scheduler_close(&scheduler);
    session_free(fake.session);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unclear_run_uses_its_budget_and_no_more),
        cmocka_unit_test(a_long_run_goes_on_where_a_budget_was_given_or_a_verdict_is_in_reach),
        cmocka_unit_test(a_slow_warm_up_does_not_cut_the_run_short),
        cmocka_unit_test(workloads_share_the_budget_and_inherit_what_is_left),
        cmocka_unit_test(time_is_kept_for_a_later_slow_workload),
        cmocka_unit_test(a_slow_workload_gets_an_interval_unless_the_user_set_the_budget),
        cmocka_unit_test(fixed_rounds_ignore_the_budget_and_a_clear_result),
        cmocka_unit_test(a_settled_arm_stops_and_its_baseline_goes_on),
        cmocka_unit_test(each_arm_is_judged_against_its_own_baseline),
        cmocka_unit_test(a_failed_arm_stops_alone_but_a_failed_baseline_stops_all),
        cmocka_unit_test(every_arm_comes_first_about_as_often),
        cmocka_unit_test(a_lone_arm_and_a_figure_of_the_boot_have_their_own_limits),
        cmocka_unit_test(an_undecided_gate_uses_the_whole_budget_in_two_turns),
        cmocka_unit_test(more_time_goes_past_the_planned_rounds_and_is_kept_to),
        cmocka_unit_test(the_fraction_moves_within_the_warm_up_and_within_a_round),
        cmocka_unit_test(a_run_stops_where_only_more_layouts_would_help),
    };
    text_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
