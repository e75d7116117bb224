/* Waits for one child without waking while it runs, unless it runs for a second or floods its output. */
#include "mitibench/process.h"

#include "mitibench/clock.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

bool supervisor_open(struct supervisor *supervisor, struct watcher watcher, struct error *err)
{
    descendants_adopt();
    *supervisor = (struct supervisor){.watcher = watcher};
    return capture_open(&supervisor->capture, err);
}

void supervisor_close(struct supervisor *supervisor)
{
    descendants_end();
    capture_close(&supervisor->capture);
}

static void take_output(struct supervisor *supervisor, struct execution *execution)
{
    if (capture_drain(&supervisor->capture) >= supervisor->capture.pipe_bytes / 4 && !execution->drains)
        execution->may_have_blocked = true;
}

static enum outcome take_ending(struct execution *execution, const struct tree_ending *ending,
                                struct error *err)
{
    execution->usage = ending->usage;
    if (ending->succeeded)
        return OUTCOME_DONE;
    *err = ending->failure;
    return OUTCOME_FAILED;
}

static bool expects_a_state(const struct launch *launch)
{
    for (enum control control = 0; control < CONTROL_COUNT; control++)
        if (launch->expected.state[control])
            return true;
    return false;
}

/* A wrapper's child cannot be read back at its end, since the wrapper reaps it. The looks thin out as the
 * trial goes on. */
static double next_inspection(const struct execution *execution, double started, double now)
{
    static const double SOONEST_SECONDS = 0.001, SHARE_OF_ELAPSED = 0.05;
    if (!execution->inspects || !expects_a_state(execution->launch))
        return INFINITY;
    return now + fmax(SOONEST_SECONDS, (now - started) * SHARE_OF_ELAPSED);
}

static double next_audit_look(const struct supervisor *supervisor, const struct execution *execution)
{
    static const double INTERVAL_SECONDS = 0.002;
    return supervisor->audit && !execution->doing ? clock_now() + INTERVAL_SECONDS : INFINITY;
}

static enum outcome await_end(struct supervisor *supervisor, struct execution *execution, struct error *err)
{
    const struct child *child = &supervisor->tree.leader;
    const struct watcher *watcher = &supervisor->watcher;
    double deadline = child->started + execution->timeout;
    bool is_watched = true, has_input = execution->is_cleanup; /* the interrupt may have come before it */
    double next_look = next_inspection(execution, child->started, child->started);
    double next_audit = next_audit_look(supervisor, execution);
    for (double next_second = child->started + 1;;) {
        if (has_input && !watcher->on_input(watcher->context)) {
            if (!execution->is_cleanup)
                return OUTCOME_ABANDONED;
            is_watched = false;
            deadline = fmin(deadline, clock_now() + CLEANUP_GRACE_SECONDS);
        }
        struct pollfd fds[] = {
            {supervisor->tree.event_fd, POLLIN, 0},
            {is_watched ? watcher->fds[0] : -1, POLLIN, 0},
            {is_watched ? watcher->fds[1] : -1, POLLIN, 0},
            {execution->drains || execution->may_have_blocked ? supervisor->capture.read_fd : -1, POLLIN, 0},
            {execution->server ? execution->server->event_fd : -1, POLLIN, 0},
            {supervisor->audit ? supervisor->audit->listener : -1, POLLIN, 0}};
        const double wake = fmin(fmin(next_second, next_look), fmin(next_audit, deadline));
        if (poll(fds, COUNT_OF(fds), clock_ms_until(wake)) < 0 && errno != EINTR) {
            error_system(err, "cannot wait for the trial");
            return OUTCOME_FAILED;
        }
        has_input = fds[1].revents || fds[2].revents;
        if (has_input) /* before an ending is taken, since it may have disturbed the trial */
            continue;
        struct tree_ending ending;
        if (fds[0].revents && process_tree_wait(&supervisor->tree, &ending))
            return take_ending(execution, &ending, err);
        if (fds[4].revents) {
            error_fail(err, "was ended, since it had lost its server");
            return OUTCOME_FAILED;
        }
        const double now = clock_now();
        if (supervisor->audit && (fds[5].revents & POLLIN))
            audit_answer(supervisor->audit);
        if (supervisor->audit && now >= next_audit) {
            audit_look(supervisor->audit);
            next_audit = next_audit_look(supervisor, execution);
        }
        if (now >= next_look) {
            if (!process_tree_verify(&supervisor->tree, err))
                return OUTCOME_FAILED;
            next_look = next_inspection(execution, child->started, clock_now());
        }
        if (fds[3].revents || now >= next_second)
            take_output(supervisor, execution);
        if (now >= deadline) {
            error_fail(err, "timed out after %s%s", number_duration(execution->timeout).text,
                       execution->doing ? "" : "; if it needs longer, raise --timeout");
            return OUTCOME_FAILED;
        }
        if (now >= next_second) {
            if (execution->each_second)
                execution->each_second(execution->each_second_context);
            watcher->on_second(
                watcher->context, execution->doing,
                execution->gauge ? execution->gauge(execution->gauge_context, &supervisor->capture) : NAN);
            next_second = now + 1;
        }
    }
}

enum outcome supervisor_pause(const struct supervisor *supervisor, double seconds)
{
    const struct watcher *watcher = &supervisor->watcher;
    struct pollfd fds[] = {{watcher->fds[0], POLLIN, 0}, {watcher->fds[1], POLLIN, 0}};
    const int milliseconds = clock_ms_until(clock_now() + seconds),
              ready = poll(fds, COUNT_OF(fds), milliseconds);
    if (ready < 0 && errno != EINTR) /* its callers ask again and again, and must not spin */
        usleep((useconds_t)milliseconds * 1000);
    if (ready <= 0)
        return OUTCOME_DONE;
    return watcher->on_input(watcher->context) ? OUTCOME_DONE : OUTCOME_ABANDONED;
}

static bool start_child(const struct supervisor *supervisor, const struct launch *launch,
                        struct process_tree *tree, struct error *err)
{
    if (!supervisor->audit)
        return process_tree_start(tree, launch, supervisor->capture.write_fd, TREE_DIRECT, err);
    struct launch audited = *launch;
    audited.audit = supervisor->audit;
    audited.measures_memory = false; /* the spawner would wait for our answer, and we for its report */
    audited.expected.state[CONTROL_SECCOMP] = SWITCH_UNKNOWN; /* the audit is itself a filter */
    audit_expect_child(supervisor->audit);
    const bool has_started =
        process_tree_start(tree, &audited, supervisor->capture.write_fd, TREE_DIRECT, err);
    audit_take_child(supervisor->audit);
    if (!has_started)
        audit_release_child(supervisor->audit);
    return has_started;
}

enum outcome supervisor_run(struct supervisor *supervisor, struct execution *execution, struct error *err)
{
    struct process_tree tree;
    capture_clear(&supervisor->capture);
    execution->may_have_blocked = false;
    if (!start_child(supervisor, execution->launch, &tree, err))
        return OUTCOME_FAILED;
    tree.always_verifies = execution->verifies;
    supervisor->tree = tree;
    execution->read_back = tree.leader.read_back;
    const enum outcome outcome = await_end(supervisor, execution, err);
    if (outcome != OUTCOME_DONE) {
        kill(-tree.leader.pid, SIGKILL);
        kill(tree.leader.pid, SIGKILL);
    }
    if (supervisor->audit)
        audit_release_child(supervisor->audit);
    take_output(supervisor, execution);
    return outcome;
}

int supervisor_end_leftovers(struct supervisor *supervisor)
{
    return process_tree_end(&supervisor->tree);
}
