/* The table of how each kind of session is planned. */
#include "steps.h"

static const struct kind_planner *const planners[SESSION_KIND_COUNT] = {
    [SESSION_LOCAL] = &local_planner,
    [SESSION_GUEST] = &guest_planner,
    [SESSION_REBOOT] = &reboot_planner,
    [SESSION_HOSTS] = &hosts_planner,
};

const struct kind_planner *kind_planner_of(enum session_kind kind)
{
    return planners[kind];
}
