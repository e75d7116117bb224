/* Tells from a process's status whether its speculation controls are on, and why. */
#include "mitibench/monitor.h"

#include "mitibench/host.h"

#include <string.h>

static bool seccomp_forces_ssbd(const struct machine *machine)
{
    return strstr(text_or(named_get(&machine->vulnerabilities, "spec_store_bypass"), ""), "seccomp") != NULL;
}

/* The kernel does not report this mode. It was the default before Linux 5.16, as it was for SSBD. */
static bool seccomp_forces_indirect_branch(const struct machine *machine)
{
    const char *boot_line = text_or(machine->facts[FACT_BOOT_LINE], "");
    if (strstr(boot_line, "spectre_v2_user=seccomp"))
        return true;
    if (strstr(boot_line, "spectre_v2_user=prctl"))
        return false;
    return strverscmp(text_or(machine->facts[FACT_KERNEL], "5.16"), "5.16") < 0;
}

static enum control_cause ssbd_cause(const char *text, bool may_be_seccomp)
{
    if (text_equal(text, "thread force mitigated"))
        return may_be_seccomp ? CAUSE_SECCOMP : CAUSE_ASKED;
    if (text_equal(text, "thread mitigated"))
        return CAUSE_ASKED;
    if (text_equal(text, "globally mitigated"))
        return CAUSE_MACHINE;
    return text && text_ends(text, "vulnerable") ? CAUSE_OFF : CAUSE_UNKNOWN;
}

/* The kernel speaks of the speculation, so "disabled" means that the control is on. */
static enum control_cause indirect_branch_cause(const char *text, bool may_be_seccomp)
{
    if (text_equal(text, "conditional force disabled"))
        return may_be_seccomp ? CAUSE_SECCOMP : CAUSE_ASKED;
    if (text_equal(text, "conditional disabled"))
        return CAUSE_ASKED;
    if (text_equal(text, "always disabled"))
        return CAUSE_MACHINE;
    return text && (text_ends(text, "enabled") || text_equal(text, "not affected")) ? CAUSE_OFF
                                                                                    : CAUSE_UNKNOWN;
}

struct speculation speculation_parse(const char *status, const struct machine *machine)
{
    struct arena scratch = {0};
    const bool has_seccomp = !text_equal(text_or(proc_field(&scratch, status, "Seccomp"), "0"), "0");
    const struct speculation speculation = {
        .ssbd = ssbd_cause(proc_field(&scratch, status, "Speculation_Store_Bypass"),
                           has_seccomp && seccomp_forces_ssbd(machine)),
        .indirect_branch = indirect_branch_cause(proc_field(&scratch, status, "SpeculationIndirectBranch"),
                                                 has_seccomp && seccomp_forces_indirect_branch(machine)),
        .has_seccomp = has_seccomp};
    arena_free(&scratch);
    return speculation;
}
