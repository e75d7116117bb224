/* Finds out what can be switched by switching it. Kernel versions prove nothing: features get backported. */
#include "internal.h"

#include "mitibench/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void attempt_and_exit(enum control control, enum switch_state side, int reply)
{
    struct controls request = {0};
    struct attempt attempt;
    enum control failed;
    request.state[control] = side;
    attempt.error = controls_apply(&request, &failed);
    attempt.read_back = controls_read_one(control);
    _exit(file_write_all(reply, &attempt, sizeof attempt) ? 0 : 1);
}

static struct attempt attempt_in_child(enum control control, enum switch_state side)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return (struct attempt){.error = errno};
    const pid_t child = fork();
    if (child == 0)
        attempt_and_exit(control, side, ends[1]);
    struct attempt attempt = {.error = errno};
    if (child > 0) {
        while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
            continue;
        if (read(ends[0], &attempt, sizeof attempt) != (ssize_t)sizeof attempt)
            attempt = (struct attempt){.error = ECANCELED}; /* a sandbox killed it */
    }
    close(ends[0]);
    close(ends[1]);
    return attempt;
}

struct probe toggle_probe(void)
{
    struct arena arena = {0};
    struct probe probe = {
        .inherited = controls_read_self(),
        .plain_thunks = -1,
        .retpoline_thunks = -1,
        .is_root = geteuid() == 0,
    };
    if (!probe.inherited.state[CONTROL_SECCOMP]) /* the filter may refuse the question */
        probe.inherited.state[CONTROL_SECCOMP] =
            controls_read_thread(getpid(), getpid()).state[CONTROL_SECCOMP];
    const bool smt_active = text_equal(file_value(&arena, CPU_FOLDER "/smt/active"), "1");
    for (enum control control = 0; control < CONTROL_COUNT; control++) {
        if (control <= CONTROL_L1D_FLUSH)
            probe.speculation[control] = controls_get_speculation(control);
        probe.off[control] = attempt_in_child(control, SWITCH_OFF);
        /* The kernel answers a flush beside an active sibling with SIGBUS, which would dump core. */
        probe.on[control] = control == CONTROL_L1D_FLUSH && smt_active ? (struct attempt){.error = EBUSY}
                                                                       : attempt_in_child(control, SWITCH_ON);
    }
    arena_free(&arena);
    return probe;
}
