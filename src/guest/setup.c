/* Fills the cache with what a guest boots, and finds out whether KVM works. */
#include "internal.h"

#include "mitibench/file.h"
#include "mitibench/recipe.h"
#include "mitibench/scratch.h"

#include <string.h>
#include <unistd.h>

static const double SCRIPT_SECONDS = 3600, PROBE_SECONDS = 20;
#define PROBE_GREETING "the-guest-is-up"

struct strings guest_missing_packages(struct arena *arena, const char *architecture)
{
    static const struct need always[] = {
        {.program = GUEST_QEMU, .apt = "qemu-system-x86", .dnf = "qemu-system-x86-core"},
        /* Where there is apt, these are unpacked into the cache, which needs no root. */
        {.program = "xz", .dnf = "xz"},
        {.program = "zstd", .dnf = "zstd"},
        {.program = "busybox", .dnf = "busybox"},
    };
    struct strings packages = {0};
    for (int i = 0; i < COUNT_OF(always); i++)
        need_add_packages(arena, &always[i], &packages);
    if (architecture)
        need_add_packages(arena, &(struct need){.program = "gcc", .apt = "gcc"}, &packages);
    return packages;
}

static enum outcome run_launch(struct supervisor *supervisor, const struct launch *launch, const char *doing,
                               double timeout, struct error *err)
{
    struct execution execution = {.launch = launch, .timeout = timeout, .drains = true, .doing = doing};
    const enum outcome outcome = supervisor_run(supervisor, &execution, err);
    descendants_end();
    if (outcome == OUTCOME_FAILED)
        error_prefix(err, "while %s", doing);
    return outcome;
}

enum outcome guest_fetch(struct supervisor *supervisor, const char *architecture, struct error *err)
{
    struct arena arena = {0};
    const char *fetch[] = {"fetch.sh", guest_kit(&arena, architecture, ""), text_or(architecture, "x86_64")};
    const char *build[] = {"build32.sh", guest_kit(&arena, architecture, "bin"),
                           path_data(&arena, GUEST_SOURCES)};
    struct launch launch = guest_host_command(&arena, &(struct strings){fetch, COUNT_OF(fetch), 0});
    enum outcome outcome = OUTCOME_FAILED;
    if (path_cache(&arena, err) && file_make_folder(guest_cached(&arena, ""), err))
        outcome = run_launch(supervisor, &launch, "fetching a kernel", SCRIPT_SECONDS, err);
    if (outcome == OUTCOME_DONE && architecture) {
        launch = guest_host_command(&arena, &(struct strings){build, COUNT_OF(build), 0});
        outcome = run_launch(supervisor, &launch, "building for 32 bits", SCRIPT_SECONDS, err);
    }
    arena_free(&arena);
    return outcome;
}

static enum outcome boot_under_kvm(struct arena *arena, struct supervisor *supervisor,
                                   const char *architecture, struct error *why)
{
    struct plan plan = plan_default();
    struct scratch scratch = {0};
    struct guest_script script = {0};
    struct launch launch;
    plan.architecture = architecture;
    strings_add(arena, &script.lines, "run /.guest/bin/echo " PROBE_GREETING);
    capture_clear(&supervisor->capture);
    enum outcome outcome = OUTCOME_FAILED;
    if (access("/dev/kvm", R_OK | W_OK) != 0)
        error_fail(why, file_exists("/dev/kvm") ? "this user may not open /dev/kvm; join its group"
                                                : "there is no /dev/kvm");
    else if (scratch_make(arena, scratch_parent(&plan), &scratch, why) &&
             guest_launch_script(
                 arena, &(struct guest_boot){.plan = &plan, .parameters = "", .folder = scratch.path},
                 &script, &launch, why))
        outcome = run_launch(supervisor, &launch, "booting under KVM", PROBE_SECONDS, why);
    if (outcome == OUTCOME_DONE && !strstr(capture_tail(arena, &supervisor->capture), PROBE_GREETING)) {
        error_fail(why, "a guest under KVM ended before it was up");
        outcome = OUTCOME_FAILED;
    }
    scratch_remove(&scratch);
    return outcome;
}

enum outcome guest_probe_kvm(struct supervisor *supervisor, const char *architecture, struct error *why)
{
    struct arena arena = {0};
    enum outcome outcome = boot_under_kvm(&arena, supervisor, architecture, why);
    const char *answer = outcome == OUTCOME_DONE ? GUEST_KVM_WORKS : why->message;
    if (outcome != OUTCOME_ABANDONED &&
        !file_replace(guest_cached(&arena, GUEST_KVM_ANSWER), answer, strlen(answer), why))
        outcome = OUTCOME_FAILED;
    arena_free(&arena);
    return outcome;
}
