/* `setup guest`: installs QEMU, fetches a kernel, and tries KVM. */
#include "../output.h"
#include "chore.h"
#include "commands.h"
#include "install.h"

#include "mitibench/guest.h"

static enum outcome make_ready(struct chore *chore, const char *architecture, struct error *err)
{
    enum outcome outcome = guest_fetch(&chore->supervisor, architecture, err);
    if (outcome != OUTCOME_DONE)
        return outcome;
    outcome = guest_probe_kvm(&chore->supervisor, architecture, err);
    output_status(chore->invocation, NULL);
    if (outcome == OUTCOME_DONE)
        output_message("guests will run under KVM.");
    else if (outcome == OUTCOME_FAILED)
        output_message("guests will be emulated, so their figures are no hardware costs (%s).", err->message);
    return outcome == OUTCOME_ABANDONED ? outcome : OUTCOME_DONE;
}

static bool install(struct invocation *invocation, struct plan *plan, struct error *err)
{
    struct arena *arena = &invocation->arena;
    if (invocation->operands.count > 1 || invocation->options.source || invocation->options.size)
        return error_refuse(err,
                            "`setup guest` takes only --arch; set workloads up in a command of their own");
    if (!guest_suits_host(err) ||
        !plan_set(arena, plan, plan_field_find("arch"), invocation->options.architecture, err))
        return false;
    const struct strings packages = guest_missing_packages(arena, plan->architecture);
    return install_packages(invocation, &packages, err);
}

enum exit_status command_setup_guest(struct invocation *invocation)
{
    struct error err;
    struct chore chore;
    struct plan plan = plan_default();
    if (!install(invocation, &plan, &err) || !chore_open(&chore, invocation, &err))
        return output_error(&err);
    chore.subject = "guest";
    chore_report(&chore, make_ready(&chore, plan.architecture, &err), &err);
    return chore_close(&chore);
}
