#include "../support/unit.h"

#include "mitibench/cgroup.h"
#include "mitibench/monitor.h"

static struct arena arena;

TEST(a_process_has_its_unified_cgroup_or_else_that_of_systemd)
{
    assert_string_equal(cgroup_parse(&arena, "0::/system.slice/a:b.service"), "/system.slice/a:b.service");
    assert_string_equal(cgroup_parse(&arena, "4:memory:/m\n1:name=systemd:/s.slice\n0::/\n"), "/s.slice");
    assert_string_equal(cgroup_parse(&arena, ""), "/");
}

TEST(a_cgroup_may_be_typed_in_several_ways)
{
    const char *const ways[] = {"/a/b", "a/b/", "/sys/fs/cgroup/a//b", "/sys/fs/cgroup/unified/a/b"};
    for (int i = 0; i < COUNT_OF(ways); i++)
        assert_string_equal(cgroup_normalize(&arena, ways[i]), "/a/b");
    assert_string_equal(cgroup_normalize(&arena, "/sys/fs/cgroup/systemd-x"), "/systemd-x");
    assert_true(cgroup_contains("/a", "/a/b") && cgroup_contains("/", "/a") && cgroup_contains("/a", "/a"));
    assert_false(cgroup_contains("/a", "/ab"));
}

TEST(a_unit_is_matched_whole)
{
    const char *path = "/user.slice/user@1.service/app.slice/redis-server.service/main";
    assert_string_equal(cgroup_unit(&arena, path), "redis-server.service");
    assert_string_equal(cgroup_of_unit(&arena, path, "redis-server"),
                        "/user.slice/user@1.service/app.slice/redis-server.service");
    assert_string_equal(cgroup_of_unit(&arena, path, "user.slice"), "/user.slice");
    assert_null(cgroup_of_unit(&arena, path, "server"));
    assert_null(cgroup_unit(&arena, "/docker/1"));
}

TEST(a_forced_control_is_put_down_to_seccomp_only_where_the_kernel_does_that)
{
    const char *forced =
        "Seccomp:\t2\nSeccomp_filters:\t1\nSpeculation_Store_Bypass:\tthread force mitigated\n"
        "SpeculationIndirectBranch:\tconditional force disabled\n";
    struct machine old = {.facts[FACT_KERNEL] = "5.4.0-42"}, recent = {.facts[FACT_KERNEL] = "6.1.0"};
    named_set(&arena, &old.vulnerabilities, "spec_store_bypass",
              "Mitigation: Speculative Store Bypass disabled via prctl and seccomp");
    assert_int_equal(speculation_parse(forced, &old).ssbd, CAUSE_SECCOMP);
    assert_int_equal(speculation_parse(forced, &old).indirect_branch, CAUSE_SECCOMP);
    assert_int_equal(speculation_parse(forced, &recent).ssbd, CAUSE_ASKED);
    assert_int_equal(speculation_parse(forced, &recent).indirect_branch, CAUSE_ASKED);
    assert_int_equal(speculation_parse("Speculation_Store_Bypass:\tglobally mitigated", &old).ssbd,
                     CAUSE_MACHINE);
    assert_int_equal(speculation_parse("Speculation_Store_Bypass:\tthread vulnerable", &old).ssbd, CAUSE_OFF);
    assert_int_equal(speculation_parse("Seccomp:\t0", &old).indirect_branch, CAUSE_UNKNOWN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_process_has_its_unified_cgroup_or_else_that_of_systemd),
        cmocka_unit_test(a_cgroup_may_be_typed_in_several_ways),
        cmocka_unit_test(a_unit_is_matched_whole),
        cmocka_unit_test(a_forced_control_is_put_down_to_seccomp_only_where_the_kernel_does_that),
    };
    text_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
