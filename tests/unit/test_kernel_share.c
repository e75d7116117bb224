/* The share of kernel time, from made-up samples and prices. */
#include "../support/unit.h"

#include "mitibench/kernel_share.h"

static const struct kernel_prices PRICES = {.call_ns = 500,
                                            .switch_ns = 1000,
                                            .basis = SHARE_SAMPLED,
                                            .blind_call_ns = 250,
                                            .held_call_ns = 200,
                                            .blind_fault_ns = 400,
                                            .sampler_switch_ns = 5000};

/* One second of CPU time is 1,000 periods. */
static struct sampled_work second_with(double samples, double held_back)
{
    return (struct sampled_work){.tally = {.samples = samples, .held_back = held_back},
                                 .period_ns = 1000000,
                                 .cpu_seconds = 1,
                                 .undisturbed_cpu_seconds = NAN,
                                 .calls = NAN,
                                 .switches = NAN,
                                 .faults = NAN};
}

static bool gives(const struct sampled_work *work, const struct kernel_prices *prices, double share,
                  enum share_basis basis)
{
    const struct kernel_share found = kernel_share_of(work, prices);
    return found.basis == basis && is_near(found.share, share, 1e-9);
}

TEST(held_back_samples_and_faults_count_for_the_kernel)
{
    struct sampled_work work = second_with(700, 200);
    assert_true(gives(&work, &PRICES, 0.55, SHARE_SAMPLED));
    work.faults = 250000;
    assert_true(gives(&work, &PRICES, 0.65, SHARE_SAMPLED));
    work.faults = 1e9;
    assert_true(gives(&work, &PRICES, 1, SHARE_SAMPLED));
}

TEST(stolen_time_gives_no_negative_share)
{
    const struct sampled_work work = second_with(1100, 0);
    assert_true(gives(&work, &PRICES, 0, SHARE_SAMPLED));
}

TEST(the_samplers_cost_is_not_the_kernels)
{
    struct sampled_work work = second_with(250, 0);
    work.switches = 100000;
    assert_true(gives(&work, &PRICES, 0.5, SHARE_SAMPLED));
    work.undisturbed_cpu_seconds = 1;
    assert_true(gives(&work, &PRICES, 0.75, SHARE_SAMPLED));

    struct kernel_prices slow_timer = PRICES;
    slow_timer.sample_ns = 200000;
    work = second_with(1000, 0);
    work.faults = 500000;
    assert_true(gives(&work, &slow_timer, 0.25, SHARE_SAMPLED));
}

TEST(calls_are_priced_where_registers_do_not_tell)
{
    struct kernel_prices unmarked = PRICES;
    unmarked.basis = SHARE_PRICED;
    struct sampled_work work = second_with(700, 0);
    assert_true(gives(&work, &unmarked, NAN, SHARE_NEEDS_CALLS));
    work.tally.compat = 700;
    assert_true(gives(&work, &PRICES, NAN, SHARE_NEEDS_CALLS));
    work.calls = 1e6;
    assert_true(gives(&work, &PRICES, 0.55, SHARE_PRICED));
}

TEST(too_few_or_lost_samples_give_no_share)
{
    struct sampled_work work = second_with(100, 0);
    work.cpu_seconds = 0.1;
    assert_true(gives(&work, &PRICES, NAN, SHARE_TOO_SHORT));
    work.cpu_seconds = 1;
    sample_tally_add(&work.tally, &(struct perf_record){.header.type = PERF_RECORD_THROTTLE});
    assert_true(gives(&work, &PRICES, NAN, SHARE_SAMPLES_LOST));
}

TEST(a_call_through_rcx_is_not_held_back)
{
    struct sample_tally tally = {0};
    struct perf_record record = {.header.type = PERF_RECORD_SAMPLE,
                                 .words = {0, PERF_SAMPLE_REGS_ABI_64, 0x401000, 0x401000, 0x246, 0x246}};
    sample_tally_add(&tally, &record);
    record.words[5] = 7; /* R11 */
    sample_tally_add(&tally, &record);
    assert_true(tally.samples == 2 && tally.held_back == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(held_back_samples_and_faults_count_for_the_kernel),
        cmocka_unit_test(stolen_time_gives_no_negative_share),
        cmocka_unit_test(the_samplers_cost_is_not_the_kernels),
        cmocka_unit_test(calls_are_priced_where_registers_do_not_tell),
        cmocka_unit_test(too_few_or_lost_samples_give_no_share),
        cmocka_unit_test(a_call_through_rcx_is_not_held_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
