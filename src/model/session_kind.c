/* The table of the kinds of session. */
#include "mitibench/session.h"

const struct session_kind_info session_kinds[SESSION_KIND_COUNT] = {
    [SESSION_LOCAL] = {.name = "local", .is_measured = true},
    [SESSION_GUEST] =
        {.name = "guest", .subrun = "boot", .is_measured = true, .boots_kernels = true, .is_elsewhere = true},
    [SESSION_REBOOT] = {.name = "reboot", .subrun = "boot", .is_measured = true, .boots_kernels = true},
    [SESSION_HOSTS] =
        {.name = "hosts", .subrun = "host", .is_measured = true, .is_elsewhere = true, .is_remote = true},
    [SESSION_IMPORT] = {.name = "import"},
    [SESSION_TOP] = {.name = "top"},
};

const struct session_kind_info *session_kind_of(const struct session *session)
{
    return &session_kinds[session->kind];
}

enum session_kind plan_kind_on_each_machine(const struct plan *plan)
{
    for (enum session_kind kind = 0; kind < SESSION_KIND_COUNT; kind++)
        if (text_equal(plan->via, session_kinds[kind].name))
            return kind;
    return SESSION_LOCAL;
}

enum session_kind plan_kind(const struct plan *plan)
{
    return plan->hosts ? SESSION_HOSTS : plan_kind_on_each_machine(plan);
}

bool plan_reboots(const struct plan *plan)
{
    const struct session_kind_info *kind = &session_kinds[plan_kind_on_each_machine(plan)];
    return kind->boots_kernels && !kind->is_elsewhere;
}
