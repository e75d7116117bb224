/* Records which kernel each arm boots, and notices when another has taken its place. */
#include "steps.h"

#include "mitibench/boots.h"
#include "mitibench/file.h"
#include "mitibench/guest.h"
#include "mitibench/kernel_file.h"
#include "mitibench/reboot.h"

#include <stdlib.h>
#include <string.h>

/* A shell leaves the tilde in LABEL=~/FILE alone. */
static const char *absolute_path(struct arena *arena, const char *here, const char *path)
{
    if (text_starts(path, "~/") && getenv("HOME"))
        return path_join(arena, getenv("HOME"), path + 2);
    return *path == '/' ? path : arena_printf(arena, "%s/%s", here, path);
}

bool kernels_anchor(struct arena *arena, const char *here, struct strings *kernels, struct error *err)
{
    struct strings anchored = {0};
    EACH (typed, *kernels) {
        /* A folder may be called pti=on. */
        const char *path = file_exists(*typed) ? *typed : plan_kernel_path(*typed);
        const char *prefix = arena_copy_bytes(arena, *typed, (size_t)(path - *typed));
        if (!*path || strpbrk(prefix, ",:"))
            return error_refuse(err,
                                "--kernel takes FILE or LABEL=FILE, with no comma or colon in the label, "
                                "not '%s'",
                                *typed);
        strings_add(arena, &anchored, arena_printf(arena, "%s%s", prefix, absolute_path(arena, here, path)));
    }
    *kernels = anchored;
    return true;
}

bool kernels_check_present(const struct plan *plan, struct error *err)
{
    EACH (kernel, plan->kernels)
        if (!file_exists(plan_kernel_path(*kernel)))
            return error_refuse(
                err, "there is no kernel %s; --kernel takes an image such as /boot/vmlinuz-6.1, or a .deb",
                plan_kernel_path(*kernel));
    return true;
}

/* A machine cannot boot without the initramfs and modules that installing a package makes. */
static const char *installed_image(struct arena *arena, const char *package, struct error *err)
{
    const struct kernel_identity *kernel = kernel_identify(arena, package, err);
    if (!kernel)
        return NULL;
    const char *image = arena_printf(arena, "/boot/vmlinuz-%s", text_or(kernel->release, ""));
    const char *hash = file_exists(image) ? kernel_hash(arena, image, err) : "";
    if (text_equal(hash, kernel->sha256))
        return image;
    if (hash)
        error_refuse(err,
                     "the kernel in %s is not installed%s; install that package, which may also make it the "
                     "default, or use --via guest",
                     package, *hash ? ", though another build of its release is" : "");
    return NULL;
}

bool kernels_use_installed(struct session *session, struct error *err)
{
    struct arena *arena = &session->arena;
    struct strings kernels = {0};
    if (!kernels_check_present(&session->plan, err))
        return false;
    EACH (kernel, session->plan.kernels) {
        const char *name = plan_kernel_name(arena, &session->plan, INDEX_OF(kernel, session->plan.kernels));
        const bool is_package = kernel_is_package(plan_kernel_path(*kernel));
        const char *image = is_package ? installed_image(arena, plan_kernel_path(*kernel), err) : "";
        if (!image)
            return false;
        if (is_package && strpbrk(name, "/=,:"))
            return error_refuse(err, "%s needs a label; write --kernel LABEL=FILE", *kernel);
        strings_add(arena, &kernels, is_package ? arena_printf(arena, "%s=%s", name, image) : *kernel);
    }
    session->plan.kernels = kernels;
    return true;
}

/* NULL for the usual kernel. */
static const char *given_file(const struct plan *plan, const struct configuration *configuration)
{
    struct arena scratch = {0};
    const char *name = named_get(&configuration->parameters, KERNEL_PARAMETER), *file = NULL;
    for (int i = 0; name && i < plan->kernels.count; i++)
        if (text_equal(plan_kernel_name(&scratch, plan, i), name))
            file = plan_kernel_path(plan->kernels.items[i]);
    arena_free(&scratch);
    return file;
}

static const struct configuration *first_arm(const struct session *session, const struct subrun *subrun)
{
    return &session->configurations.items[subrun->configurations.items[0]];
}

const char *boot_kernel(const struct session *session, const struct subrun *subrun)
{
    return given_file(&session->plan, first_arm(session, subrun));
}

static const char *file_of(struct arena *arena, const struct session *session,
                           const struct configuration *configuration)
{
    const char *given = given_file(&session->plan, configuration);
    if (given)
        return given;
    return session->kind == SESSION_GUEST ? guest_usual_kernel(arena, &session->plan)
                                          : reboot_running_kernel(&(struct system){arena, ""});
}

/* The first arm with this one's kernel; it may be the arm itself. */
static const struct configuration *first_alike(const struct session *session, const struct configuration *arm)
{
    const struct configuration *first = session->configurations.items;
    while (!text_equal(given_file(&session->plan, first), given_file(&session->plan, arm)))
        first++;
    return first;
}

bool planner_identify_kernels(struct session *session, struct error *err)
{
    struct arena *arena = &session->arena;
    if (!session_kind_of(session)->boots_kernels)
        return true;
    const char *qemu = session->kind == SESSION_GUEST ? guest_qemu_version(arena) : NULL;
    EACH (arm, session->configurations) {
        const struct configuration *first = first_alike(session, arm);
        const char *file = file_of(arena, session, arm);
        arm->qemu = qemu;
        /* A boot loader's entry may hold the usual kernel in a place of its own. */
        if (!file_exists(file) && !given_file(&session->plan, arm))
            continue;
        arm->kernel = first == arm ? kernel_identify(arena, file, err) : first->kernel;
        if (!arm->kernel)
            return false;
    }
    return true;
}

/* `copy` receives the image, and is what is hashed; with NULL, the image itself is. */
static bool check_image(struct arena *arena, const struct session *session, const struct configuration *arm,
                        const char *copy, struct error *err)
{
    const char *file = file_of(arena, session, arm);
    const char *image = kernel_image_path(arena, file, err);
    if (!image || (copy && !file_copy(image, copy, err)))
        return false;
    if (!arm->kernel)
        return true;
    const char *hash = kernel_hash(arena, text_or(copy, image), err);
    if (!hash)
        return false;
    return text_equal(hash, arm->kernel->sha256) ||
           error_refuse(err,
                        "%s is another kernel than the session began with (SHA-256 %.*s, not %.*s of %s); "
                        "put that one back",
                        file, SHOWN_HASH_DIGITS, hash, SHOWN_HASH_DIGITS, arm->kernel->sha256,
                        text_or(arm->kernel->release, "an unknown release"));
}

static bool check_qemu(struct arena *arena, const struct configuration *arm, struct error *err)
{
    if (!arm->qemu)
        return true;
    const char *now = guest_qemu_version(arena);
    return text_equal(now, arm->qemu) ||
           error_refuse(err, "QEMU was %s when the session began, and is now %s", arm->qemu,
                        text_or(now, "missing"));
}

bool boot_check_kernel(struct arena *arena, const struct session *session, const struct subrun *subrun,
                       const char *copy, struct error *err)
{
    return check_image(arena, session, first_arm(session, subrun), copy, err) &&
           check_qemu(arena, first_arm(session, subrun), err);
}

bool kernels_check_same(struct arena *arena, const struct session *session, struct error *err)
{
    EACH (arm, session->configurations)
        if (arm->kernel && first_alike(session, arm) == arm && !check_image(arena, session, arm, NULL, err))
            return false;
    return check_qemu(arena, &session->configurations.items[0], err);
}
