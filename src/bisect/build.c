/* Builds a commit in a clean tree of its own, so that nothing of another commit can be measured as its. */
#include "search.h"

#include "mitibench/clock.h"
#include "mitibench/environment.h"
#include "mitibench/file.h"
#include "mitibench/process.h"
#include "mitibench/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* What the build's reaper tells its parent. */
struct build_report {
    bool has_started;
    struct tree_ending ending;
};

static const char *trees_folder(const struct search *search)
{
    return path_join(search->arena, search->folder, "trees");
}

const char *build_tree_of(const struct search *search, const char *short_hash)
{
    return path_join(search->arena, trees_folder(search), short_hash);
}

/* The place in the commit's tree that matches the folder from which the user started. */
static const char *directory_of(const struct search *search, const struct commit *commit)
{
    return arena_printf(search->arena, "%s/%s", build_tree_of(search, commit_short(commit).text),
                        search->repository.prefix);
}

const char *build_kernel_of(const struct search *search, const struct commit *commit)
{
    return arena_printf(search->arena, "%s%s", directory_of(search, commit),
                        search->request->plan.kernels.items[0]);
}

/* It exists once the tree is built, and holds the fingerprint of the build's environment. */
static const char *stamp_of(const struct search *search, const char *short_hash)
{
    return arena_printf(search->arena, "%s/.git/mitibench-built", build_tree_of(search, short_hash));
}

static void remove_tree(const struct search *search, const char *short_hash)
{
    unlink(stamp_of(search, short_hash)); /* first, so that half a tree never passes for a build */
    file_remove_tree(build_tree_of(search, short_hash));
}

void build_keep_only(const struct search *search, const struct strings *hashes)
{
    const struct strings names = file_list(search->arena, trees_folder(search));
    EACH (name, names) {
        bool is_kept = false;
        EACH (hash, *hashes)
            is_kept = is_kept || text_starts(*hash, *name);
        if (!is_kept)
            remove_tree(search, *name);
    }
}

bool search_take_signal(struct search *search)
{
    const int number = signals_next(search->port->signals);
    if (number == SIGTSTP)
        raise(SIGSTOP);
    else if (number)
        search->is_interrupted = true;
    return search->is_interrupted;
}

static bool start_build(const struct search *search, const char *directory, int log,
                        struct process_tree *tree, struct error *err)
{
    struct strings words = text_words(search->arena, "sh -c");
    strings_add(search->arena, &words, search->request->plan.build);
    EACH (variable, search->request->plan.environment)
        putenv(arena_copy(search->arena, *variable));
    const struct launch launch = {.path = "/bin/sh",
                                  .argv = strings_argv(search->arena, &words),
                                  .environment = environ,
                                  .directory = directory,
                                  .input = "/dev/null",
                                  .cpu = ANY_CPU};
    return process_tree_start(tree, &launch, log, TREE_DIRECT, err);
}

/* Runs the build, and ends all of it once the other end of `link` is closed, as it is by kill -9. It shares
 * the folder's lock, so no later run can meet what is left. */
static _Noreturn void become_reaper(const struct search *search, const char *directory, int log, int link)
{
    struct process_tree tree;
    struct build_report report = {0};
    setsid(); /* a kill of our process group must leave it alive */
    prctl(PR_SET_NAME, "build-reaper", 0, 0, 0);
    descendants_adopt();
    report.has_started = start_build(search, directory, log, &tree, &report.ending.failure);
    while (report.has_started && !process_tree_wait(&tree, &report.ending)) {
        struct pollfd fds[] = {{tree.event_fd, POLLIN, 0}, {link, 0, 0}};
        if (!signals_poll(fds, COUNT_OF(fds), &report.ending.failure) || fds[1].revents)
            break;
    }
    descendants_end();
    file_write_all(link, &report, sizeof report);
    _exit(EXIT_SUCCESS);
}

static bool await_report(struct search *search, const struct commit *commit, int link,
                         struct build_report *report, struct error *err)
{
    const struct bisect_port *port = search->port;
    const double start = clock_now();
    struct pollfd fds[] = {{link, POLLIN, 0}, {port->signals, POLLIN, 0}};
    do {
        port->building(port->context, commit, clock_now() - start);
        if (!signals_poll_until(fds, COUNT_OF(fds), clock_now() + 1, err) || search_take_signal(search))
            return false;
    } while (!fds[0].revents);
    if (read(link, report, sizeof *report) != sizeof *report)
        return error_fail(err, "the parent of the build was killed");
    if (!report->has_started)
        *err = report->ending.failure;
    return report->has_started;
}

static bool run_build(struct search *search, const struct commit *commit, int log,
                      struct build_report *report, struct error *err)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_system(err, "cannot make a pipe");
    descendants_adopt();
    const pid_t reaper = fork();
    if (reaper == 0) {
        close(ends[0]);
        become_reaper(search, directory_of(search, commit), log, ends[1]);
    }
    if (reaper < 0)
        error_system(err, "cannot start the build (see ulimit -u)");
    close(ends[1]);
    const bool has_ended = reaper > 0 && await_report(search, commit, ends[0], report, err);
    close(ends[0]);
    if (reaper > 0)
        TEMP_FAILURE_RETRY(waitpid(reaper, NULL, 0));
    descendants_end();
    search->port->building(search->port->context, NULL, 0);
    return has_ended;
}

static bool build_checked_out(struct search *search, const struct commit *commit, const char **cause,
                              struct error *err)
{
    struct arena *arena = search->arena;
    const struct plan *plan = &search->request->plan;
    const char *log_path = arena_printf(arena, "%s/%s.log", search->folder, commit_short(commit).text);
    const int log = open(log_path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (log < 0)
        return error_system(err, "cannot write %s", log_path);
    struct build_report report = {0};
    const bool has_ended = run_build(search, commit, log, &report, err);
    close(log);
    if (!has_ended)
        return false;
    if (!report.ending.succeeded)
        *cause = arena_printf(arena, "the build %s; see %s", report.ending.failure.message, log_path);
    else if (plan->kernels.count && !file_exists(build_kernel_of(search, commit)))
        *cause = arena_printf(arena, "the build made no %s; see %s", plan->kernels.items[0], log_path);
    else
        unlink(log_path);
    return true;
}

bool build_commit(struct search *search, const struct commit *commit, const char **cause, struct error *err)
{
    struct arena *arena = search->arena;
    const struct phrase name = commit_short(commit);
    const char *tree = build_tree_of(search, name.text), *stamp = stamp_of(search, name.text);
    const char *environment = environment_mark(arena).whole;
    *cause = NULL;
    if (text_equal(file_value(arena, "%s", stamp), environment))
        return true;
    remove_tree(search, name.text);
    if (file_exists(tree))
        return error_fail(err, "cannot remove the old tree %s; remove it, and run the same command again",
                          tree);
    if (!checkout_commit(arena, &search->repository, commit->hash, tree, err))
        return error_prefix(err, "cannot check out %s", name.text);
    if (!checkout_submodules(arena, &search->repository, tree, err))
        *cause = arena_copy(arena, err->message);
    else if (!file_exists(directory_of(search, commit)))
        *cause = arena_printf(arena, "it has no folder %s", search->repository.prefix);
    else if (!build_checked_out(search, commit, cause, err))
        return false;
    if (search_take_signal(search)) /* it may have reached git too */
        return false;
    return *cause || file_replace(stamp, environment, strlen(environment), err);
}
