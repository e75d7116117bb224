/* Trees of real processes that are alive together. */
#include "../support/unit.h"

#include "mitibench/process.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

#define WITH_A_DAEMON "(setsid sleep 600 &); "

static struct process_tree start(const char *script, enum tree_reaper reaper)
{
    char *const words[] = {"sh", "-c", (char *)script, NULL};
    const struct launch launch = {.path = "/bin/sh", .argv = words, .environment = environ, .cpu = ANY_CPU};
    struct process_tree tree;
    struct error err;
    assert_true(process_tree_start(&tree, &launch, STDERR_FILENO, reaper, &err));
    return tree;
}

static struct tree_ending await_leader(struct process_tree *tree)
{
    struct tree_ending ending;
    while (!process_tree_wait(tree, &ending))
        assert_int_equal(poll(&(struct pollfd){tree->event_fd, POLLIN, 0}, 1, 30000), 1);
    return ending;
}

static int count(const struct process_tree *tree)
{
    struct arena scratch = {0};
    const int processes = process_tree_list(&scratch, tree).count;
    arena_free(&scratch);
    return processes;
}

TEST(each_tree_keeps_its_own_orphans)
{
    need_subreapers();
    struct process_tree trees[] = {start(WITH_A_DAEMON, TREE_OWN_REAPER),
                                   start(WITH_A_DAEMON WITH_A_DAEMON "exit 3", TREE_OWN_REAPER),
                                   start(WITH_A_DAEMON WITH_A_DAEMON WITH_A_DAEMON, TREE_DIRECT)};
    assert_true(await_leader(&trees[0]).succeeded);
    const struct tree_ending failed = await_leader(&trees[1]);
    assert_false(failed.succeeded);
    assert_contains(failed.failure.message, "status 3");
    assert_true(await_leader(&trees[2]).succeeded);
    for (int ended = COUNT_OF(trees) - 1; ended >= 0; ended--) {
        for (int i = 0; i <= ended; i++)
            assert_int_equal(count(&trees[i]), i + 1);
        assert_int_equal(process_tree_end(&trees[ended]), ended + 1);
    }
    assert_int_equal(descendants_end(), 0);
}

TEST(a_stopped_tree_holds_up_no_other)
{
    need_subreapers();
    struct process_tree stopped = start("exec sleep 600", TREE_OWN_REAPER),
                        other = start("sleep 0.05", TREE_OWN_REAPER);
    struct tree_ending ending;
    process_tree_signal(&stopped, SIGSTOP);
    process_tree_signal(&stopped, SIGTERM);
    ending = await_leader(&other);
    assert_true(ending.succeeded && ending.usage.elapsed >= 0.05 && ending.usage.minor_faults > 0);
    process_tree_signal(&stopped, SIGCONT);
    ending = await_leader(&stopped);
    assert_contains(ending.failure.message, "killed by signal 15");
    process_tree_end(&stopped);
    process_tree_end(&other);
}

TEST(a_failed_start_leaves_nothing)
{
    char *const words[] = {"absent", NULL};
    const struct launch launch = {.path = "/absent", .argv = words, .environment = environ, .cpu = ANY_CPU};
    struct process_tree tree;
    struct error err;
    need_subreapers();
    assert_false(process_tree_start(&tree, &launch, STDERR_FILENO, TREE_OWN_REAPER, &err));
    assert_contains(err.message, "cannot execute /absent");
    assert_int_equal(descendants_end(), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_tree_keeps_its_own_orphans),
                                       cmocka_unit_test(a_stopped_tree_holds_up_no_other),
                                       cmocka_unit_test(a_failed_start_leaves_nothing)};
    text_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
