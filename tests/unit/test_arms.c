/* From the shorthand of a plan to its arms and pairs, and from an arm to its process. */
#include "../support/unit.h"

#include "mitibench/planner.h"

#include "../../src/planner/steps.h"

static struct error err;

/* `options` are "NAME VALUE" with "|" between them. Expects "BASELINE>OTHER" for each pair, or the cause of a
 * refusal. */
static void expect(const char *options, const char *expected)
{
    struct session *session = session_new();
    struct arena *arena = &session->arena;
    const struct strings given = text_split(arena, options, "|");
    EACH (option, given) {
        const size_t length = strcspn(*option, " ");
        require(plan_set(arena, &session->plan, plan_field_find(arena_copy_bytes(arena, *option, length)),
                         *option + length + 1, &err));
    }
    if (arms_expand(session, &err)) {
        struct strings pairs = {0};
        session_pair_arms(session);
        EACH (pair, session->pairs)
            strings_add(arena, &pairs,
                        arena_printf(arena, "%s>%s", session->configurations.items[pair->baseline].label,
                                     session->configurations.items[pair->other].label));
        assert_string_equal(strings_join(arena, &pairs, " "), expected);
    } else {
        assert_contains(err.message, expected);
    }
    session_free(session);
}

TEST(the_unprotected_side_is_the_baseline)
{
    expect("vary ssbd", "ssbd=off>ssbd=on");
    expect("vary SSBD=on,off", "ssbd=off>ssbd=on");
    expect("vary smt", "smt=on>smt=off");
    expect("vary ssbd+seccomp", "ssbd+seccomp=off>ssbd+seccomp=on");
    expect("each ssbd,seccomp", "all-off>ssbd=on all-off>seccomp=on");
    expect("vary n=9,1|set ssbd=on", "n=9>n=1");
    expect("vary none", "same=A>same=B");
}

TEST(a_toggle_is_compared_with_its_twin_at_each_value)
{
    expect("vary ssbd|vary n=1,32", "ssbd=off,n=1>ssbd=on,n=1 ssbd=off,n=32>ssbd=on,n=32");
    expect("vary n=1,32|vary ssbd", "n=1,ssbd=off>n=1,ssbd=on n=32,ssbd=off>n=32,ssbd=on");
    expect("vary a=1,2|vary b=3,4", "a=1,b=3>a=2,b=3 a=1,b=3>a=1,b=4 a=1,b=3>a=2,b=4");
}

TEST(a_combination_that_cannot_exist_is_dropped)
{
    expect("vary smt|vary stibp", "smt=on,stibp=off>smt=off,stibp=off smt=on,stibp=off>smt=on,stibp=on");
    expect("set smt=off|set stibp=on", "no configuration of this plan can exist");
}

TEST(only_a_backslash_before_a_comma_is_an_escape)
{
    expect("vary f=-O2,-Wl\\,-z\\,now", "f=-O2>f=-Wl,-z,now");
    expect("vary p=\\d+,a\\\\b\\", "p=\\d+>p=a\\\\b\\");
    expect("vary f=a\\,b", "only one value");
    expect("vary a=1,1\\,b=2|vary b=3,2\\,b=3", "two configurations would be labelled 'a=1,b=2,b=3'");
}

TEST(mistakes_are_refused)
{
    expect("vary ssbd,seccomp", "ambiguous");
    expect("vary ssbd|set ssbd=on", "given twice");
    expect("vary n=1,1", "given twice");
    expect("vary a=1,2,3,4,5|vary b=1,2,3,4|vary c=1,2,3,4", "limit of 64");
}

static void ignore_second(void *context, const char *doing, double fraction)
{
    (void)context, (void)doing, (void)fraction;
}

TEST(an_arm_may_have_its_own_command_environment_and_directory)
{
    need_subreapers();
    struct arena arena = {0};
    struct plan plan = plan_default();
    plan.command = text_words(&arena, "echo =1");
    plan.lower_is_better = true;
    plan.pattern = "=(\\d+)";
    json_t *arms =
        json_pack("[{ss} {ss s[sss] s{ss} ss}]", "label", "plain", "label", "own", "command", "sh", "-c",
                  "[ $PWD = /usr ] && echo =$N", "environment", "N", "7", "directory", "/usr");
    const struct survey survey = {.registry = registry_load_for(&arena, &plan)};
    struct session *session = planner_plan_configured(&survey, &plan, arms, &err);
    struct workloads workloads;
    struct supervisor supervisor;
    require(session && registry_recreate(&arena, &survey.registry, session, &workloads, &err));
    require(
        supervisor_open(&supervisor, (struct watcher){.fds = {-1, -1}, .on_second = ignore_second}, &err));
    struct executor executor = {.supervisor = &supervisor,
                                .plan = &session->plan,
                                .workload = &workloads.items[0],
                                .configurations = &session->configurations,
                                .iterations = NAN};
    assert_int_equal(executor_open(&executor, &err), OUTCOME_DONE);
    for (int arm = 0; arm < 2; arm++) {
        struct trial trial = {.configuration = arm};
        assert_int_equal(executor_trial(&executor, &trial, &err), OUTCOME_DONE);
        assert_true(is_near(trial.values[0], arm ? 7 : 1, 0));
    }
    executor_close(&executor);
    supervisor_close(&supervisor);
    session_free(session);
    json_decref(arms);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_unprotected_side_is_the_baseline),
        cmocka_unit_test(a_toggle_is_compared_with_its_twin_at_each_value),
        cmocka_unit_test(a_combination_that_cannot_exist_is_dropped),
        cmocka_unit_test(only_a_backslash_before_a_comma_is_an_escape),
        cmocka_unit_test(mistakes_are_refused),
        cmocka_unit_test(an_arm_may_have_its_own_command_environment_and_directory),
    };
    text_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
