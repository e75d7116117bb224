/* Whether a guest can boot here, and whether it would be emulated. */
#include "internal.h"

#include "mitibench/file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

bool guest_suits_host(struct error *err)
{
    struct utsname host;
    return uname(&host) != 0 || text_equal(host.machine, "x86_64") ||
           error_refuse(err, "guests need an x86-64 machine, and this is %s; use --via reboot", host.machine);
}

static const char *missing_piece(struct arena *arena, const char *architecture)
{
    if (!path_find_program(arena, GUEST_QEMU, getenv("PATH")))
        return "QEMU";
    if (!file_exists(guest_kit(arena, architecture, "vmlinuz")))
        return "a kernel and busybox";
    if (architecture &&
        !text_equal(
            text_or(file_fingerprint(arena, guest_kit(arena, architecture, "bin/" GUEST_SOURCES)), ""),
            file_fingerprint(arena, path_data(arena, GUEST_SOURCES))))
        return "a 32-bit build of this mitibench";
    return NULL;
}

const char *guest_why_unavailable(struct arena *arena, const struct plan *plan)
{
    struct error err;
    if (!guest_suits_host(&err))
        return arena_copy(arena, err.message);
    const char *missing = missing_piece(arena, plan->architecture);
    if (missing)
        return arena_printf(arena, "a guest needs %s. " SETUP_REMEDY "guest%s", missing,
                            plan->architecture ? " --arch i686" : "");
    EACH (kernel, plan->kernels)
        if (!guest_kernel_modules(arena, plan_kernel_path(*kernel), plan->architecture, &err))
            return arena_copy(arena, err.message);
    return NULL;
}

const char *guest_qemu_version(struct arena *arena)
{
    static const char BEFORE[] = " version ";
    struct error unknown;
    const char *qemu = path_find_program(arena, GUEST_QEMU, getenv("PATH"));
    const char *said =
        qemu ? program_output(arena, (const char *const[]){qemu, "--version", NULL}, &unknown) : NULL;
    const char *version = said ? strstr(said, BEFORE) : NULL;
    if (!version)
        return NULL;
    version += strlen(BEFORE);
    return arena_copy_bytes(arena, version, strcspn(version, "\n"));
}

bool guest_is_emulated(void)
{
    struct arena scratch = {0};
    const bool probed =
        text_equal(file_value(&scratch, "%s", guest_cached(&scratch, GUEST_KVM_ANSWER)), GUEST_KVM_WORKS);
    arena_free(&scratch);
    return !probed || access("/dev/kvm", R_OK | W_OK) != 0;
}
