/* What stands in the way of switching SMT, and what the user is asked, on made-up machines. */
#include "../support/unit.h"

#include "mitibench/file.h"
#include "mitibench/run.h"
#include "mitibench/smt.h"

#define V1_MOUNT "cgroup /sys/fs/cgroup/cpuset cgroup rw,relatime,cpuset 0 0\n"

static bool cpusets_allow(const char *cpuset_line, const char *mounts)
{
    struct arena arena = {0};
    struct error err;
    const char *root = mkdtemp(arena_printf(&arena, "%s/smt-XXXXXX", text_or(getenv("TMPDIR"), "/tmp")));
    const char *cgroups =
        arena_printf(&arena, "#subsys_name\thierarchy\tnum_cgroups\tenabled\n%scpu\t2\t40\t1\n", cpuset_line);
    require(root && file_make_folder(arena_printf(&arena, "%s/proc", root), &err));
    require(file_replace(arena_printf(&arena, "%s/proc/cgroups", root), cgroups, strlen(cgroups), &err));
    require(file_replace(arena_printf(&arena, "%s/proc/mounts", root), mounts, strlen(mounts), &err));
    const bool allowed = smt_check_cpusets(root, &err);
    if (!allowed)
        assert_contains(err.message, "cgroup v1");
    file_remove_tree(root);
    arena_free(&arena);
    return allowed;
}

TEST(only_v1_cpusets_below_the_top_one_refuse)
{
    assert_false(cpusets_allow("cpuset\t3\t2\t1\n", V1_MOUNT));
    assert_false(cpusets_allow("cpuset\t10\t11\t1\n", ""));
    assert_true(cpusets_allow("cpuset\t3\t1\t1\n", V1_MOUNT));
    assert_true(cpusets_allow("cpuset\t0\t90\t1\n", ""));
    assert_true(cpusets_allow("", ""));
    assert_true(cpusets_allow("cpuset\t3\t2\t1\n", "none /dev/cpuset cgroup rw,cpuset,cpuset_v2_mode 0 0\n"));
}

static bool names_exposure(const char *now, const char *requested, const char *hosts)
{
    struct arena arena = {0};
    struct error err;
    struct strings changes = {0};
    struct session planned_session = {.plan = plan_default()};
    planned_session.plan.hosts = hosts;
    planned_session.kind = plan_kind(&planned_session.plan);
    planned_session.machine.facts[FACT_SMT] = now;
    const struct strings states = text_words(&arena, requested);
    EACH (state, states) {
        struct configuration configuration = {0};
        *VECTOR_ADD(&arena, configuration.toggles) = (struct setting){.name = "smt", .requested = *state};
        *VECTOR_ADD(&arena, planned_session.configurations) = configuration;
    }
    require(run_changes(&arena, NULL, &planned_session, &changes, &err) && changes.count);
    const bool named = strstr(strings_join(&arena, &changes, " "), "read the secrets") != NULL;
    arena_free(&arena);
    return named;
}

TEST(the_question_names_the_exposure_wherever_smt_may_be_turned_on)
{
    assert_true(names_exposure("off", "off on", NULL));
    assert_true(names_exposure("off", "on", NULL));
    assert_true(names_exposure("on", "on off", "a,b"));
    assert_false(names_exposure("on", "on off", NULL));
    assert_false(names_exposure("off", "off", NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_v1_cpusets_below_the_top_one_refuse),
        cmocka_unit_test(the_question_names_the_exposure_wherever_smt_may_be_turned_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
