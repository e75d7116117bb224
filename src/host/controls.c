/* Sets and reads the controls that a process has over itself. */
#include "internal.h"

#include "mitibench/file.h"
#include "mitibench/host.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Kernel interface numbers that older headers lack. */
enum { GET_SPECULATION = 52, SET_SPECULATION = 53, FILTER_SPEC_ALLOW = 4 };
enum { SCHED_CORE = 62, CORE_GET = 0, CORE_CREATE = 1, CORE_THREAD = 0, CORE_PROCESS = 1 };

_Static_assert(CONTROL_SSBD == 0 && CONTROL_INDIRECT_BRANCH == 1 && CONTROL_L1D_FLUSH == 2,
               "the first controls are numbered as the kernel numbers them");

/* prctl's answer, or minus errno. The kernel wants every spare argument to be a full-width zero. */
static int ask(int option, unsigned long a, unsigned long b, unsigned long c, unsigned long d)
{
    const int answer = prctl(option, a, b, c, d);
    return answer < 0 ? -errno : answer;
}

static int error_of(int answer)
{
    return answer < 0 ? -answer : 0;
}

int controls_get_speculation(enum control control)
{
    return ask(GET_SPECULATION, (unsigned long)control, 0, 0, 0);
}

/* The first two controls mitigate by disabling speculation, the third by enabling a flush. */
static int set_speculation(enum control control, bool on)
{
    const bool enable = control == CONTROL_L1D_FLUSH ? on : !on;
    return error_of(ask(SET_SPECULATION, (unsigned long)control,
                        enable ? SPECULATION_ENABLE : SPECULATION_DISABLE, 0, 0));
}

static enum switch_state read_speculation(enum control control)
{
    const int answer = controls_get_speculation(control);
    if (answer <= 0)
        return SWITCH_UNKNOWN;
    const bool enabled = answer & SPECULATION_ENABLE;
    const bool on = control == CONTROL_L1D_FLUSH ? enabled : !enabled;
    return on ? SWITCH_ON : SWITCH_OFF;
}

static int get_cookie(uint64_t *cookie)
{
    return error_of(ask(SCHED_CORE, CORE_GET, 0, CORE_THREAD, (unsigned long)cookie));
}

/* An inherited cookie cannot be dropped. */
static int set_core_scheduling(bool on)
{
    if (on)
        return error_of(ask(SCHED_CORE, CORE_CREATE, 0, CORE_PROCESS, 0));
    _Alignas(8) uint64_t cookie = 0;
    const int error = get_cookie(&cookie);
    return cookie ? EPERM : error;
}

/* Allows everything, after tests of arguments: the kernel would cache a verdict that used none. */
static int install_filter(void)
{
    enum { TESTS = 64, ARGUMENTS = 6, UNLIKELY_VALUE = 0x6d697400 };
    struct sock_filter code[2 * TESTS + 1], *next = code;
    for (unsigned test = 0; test < TESTS; test++) {
        const size_t argument = offsetof(struct seccomp_data, args) + test % ARGUMENTS * sizeof(uint64_t);
        const uint8_t to_end = (uint8_t)(2 * (TESTS - 1 - test));
        *next++ = (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, (uint32_t)argument);
        *next++ = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, UNLIKELY_VALUE + test, to_end, 0);
    }
    *next = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    const struct sock_fprog program = {COUNT_OF(code), code};
    /* Without the flag, some boot modes would switch the speculation controls on as well. */
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, FILTER_SPEC_ALLOW, &program) == 0 ? 0 : errno;
}

/* Both sides give up new privileges, so that the filter is all that differs. */
static int set_seccomp(bool on)
{
    const int error = error_of(ask(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
    if (error)
        return error;
    if (on)
        return install_filter();
    return ask(PR_GET_SECCOMP, 0, 0, 0, 0) > 0 ? EPERM : 0;
}

static int set_control(enum control control, bool on)
{
    if (control == CONTROL_SECCOMP)
        return set_seccomp(on);
    return control == CONTROL_CORE_SCHED ? set_core_scheduling(on) : set_speculation(control, on);
}

int controls_apply(const struct controls *request, enum control *failed)
{
    for (enum control control = 0; control < CONTROL_COUNT; control++) {
        if (request->state[control] == SWITCH_UNKNOWN)
            continue;
        const int error = set_control(control, request->state[control] == SWITCH_ON);
        if (error) {
            *failed = control;
            return error;
        }
    }
    return 0;
}

enum switch_state controls_read_one(enum control control)
{
    if (control == CONTROL_SECCOMP) {
        const int mode = ask(PR_GET_SECCOMP, 0, 0, 0, 0);
        if (mode < 0)
            return SWITCH_UNKNOWN;
        return mode ? SWITCH_ON : SWITCH_OFF;
    }
    if (control == CONTROL_CORE_SCHED) {
        _Alignas(8) uint64_t cookie = 0;
        if (get_cookie(&cookie) != 0)
            return SWITCH_UNKNOWN;
        return cookie ? SWITCH_ON : SWITCH_OFF;
    }
    return read_speculation(control);
}

struct controls controls_read_self(void)
{
    struct controls controls;
    for (enum control control = 0; control < CONTROL_COUNT; control++)
        controls.state[control] = controls_read_one(control);
    return controls;
}

struct controls controls_parse_status(const char *status)
{
    struct arena arena = {0};
    struct controls controls = {0};
    const char *store = text_or(proc_field(&arena, status, "Speculation_Store_Bypass"), "");
    const char *branch = text_or(proc_field(&arena, status, "SpeculationIndirectBranch"), "");
    const char *seccomp = proc_field(&arena, status, "Seccomp");
    if (text_ends(store, "mitigated"))
        controls.state[CONTROL_SSBD] = SWITCH_ON;
    else if (text_ends(store, "vulnerable") && !text_starts(store, "not "))
        controls.state[CONTROL_SSBD] = SWITCH_OFF;
    if (text_ends(branch, "disabled"))
        controls.state[CONTROL_INDIRECT_BRANCH] = SWITCH_ON;
    else if (text_ends(branch, "enabled"))
        controls.state[CONTROL_INDIRECT_BRANCH] = SWITCH_OFF;
    if (seccomp)
        controls.state[CONTROL_SECCOMP] = text_equal(seccomp, "0") ? SWITCH_OFF : SWITCH_ON;
    arena_free(&arena);
    return controls;
}

struct controls controls_read_thread(pid_t process, pid_t thread)
{
    struct arena arena = {0};
    const struct controls controls =
        controls_parse_status(file_value(&arena, "/proc/%d/task/%d/status", process, thread));
    arena_free(&arena);
    return controls;
}
