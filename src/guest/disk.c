/* A guest's scratch disk: whether it has one, its size, and the file on the host that holds it. */
#include "internal.h"

#include "mitibench/command_line.h"
#include "mitibench/file.h"

#include <math.h>

/* The file is sparse, so room that no trial uses costs nothing. */
enum { USUAL_DISK_MIB = 4096, FILE_SYSTEM_MIB = 64 };
/* What is left for files: of a disk by ext4, and of the memory by guest/init.sh. */
static const double DISK_SHARE = 0.9, MEMORY_SHARE = 0.7;
static const struct need MKE2FS = {.program = "mke2fs"};

bool guest_workload_measures_disk(const struct workload *workload)
{
    return text_equal(workload->group, "Disk");
}

static double space_mib(const struct workload *workload)
{
    return workload->recipe ? workload->recipe->space_mib : 0;
}

static bool keeps_files(struct arena *arena, const struct guest_boot *boot, const struct workload *workload)
{
    if (!workload->recipe)
        return false;
    EACH (configuration, *boot->configurations) {
        const struct strings names = recipe_placeholders(arena, workload_recipe_in(workload, configuration));
        if (strings_find(&names, SCRATCH_PLACEHOLDER) >= 0)
            return true;
    }
    return space_mib(workload) > 0 || guest_workload_measures_disk(workload);
}

/* 0 for none, so that a kernel without the drivers can run all else. */
static double disk_mib(struct arena *arena, const struct guest_boot *boot)
{
    if (!isnan(boot->plan->guest_disk_mib))
        return boot->plan->guest_disk_mib;
    double mib = 0;
    EACH (workload, boot->workloads)
        if (keeps_files(arena, boot, workload))
            mib = fmax(mib, USUAL_DISK_MIB + 2 * ceil(space_mib(workload)));
    return mib;
}

static bool check_room(const struct guest_boot *boot, const struct workload *workload, double disk,
                       struct error *err)
{
    const int memory = guest_memory_mib(boot->plan);
    if (disk == 0 && guest_workload_measures_disk(workload))
        return error_refuse(err, "%s measures a disk; leave out --guest-disk 0", workload->name);
    if (disk == 0 && space_mib(workload) > memory * MEMORY_SHARE)
        return error_refuse(err,
                            "%s needs %.0f MiB for its files, which the guest's %d MiB of memory cannot "
                            "hold; leave out --guest-disk 0",
                            workload->name, space_mib(workload), memory);
    const double least = ceil(space_mib(workload) / DISK_SHARE) + FILE_SYSTEM_MIB;
    return disk == 0 || space_mib(workload) == 0 || disk >= least ||
           error_refuse(err, "%s needs a disk of %.0f MiB; raise --guest-disk", workload->name, least);
}

static bool check_tools(struct arena *arena, const struct plan *plan, struct error *err)
{
    if (!need_find(arena, &MKE2FS))
        return error_refuse(
            err, "the guest's scratch disk is made by mke2fs; install e2fsprogs, or give --guest-disk 0");
    return plan->kernels.count || file_exists(guest_kit(arena, plan->architecture, "has-disk-modules")) ||
           error_refuse(err, "a guest needs the modules for its scratch disk. " SETUP_REMEDY "guest%s",
                        plan->architecture ? " --arch i686" : "");
}

bool guest_check_disk(struct arena *arena, const struct guest_boot *boot, struct strings *notes,
                      struct error *err)
{
    const double mib = disk_mib(arena, boot);
    EACH (workload, boot->workloads)
        if (!check_room(boot, workload, mib, err))
            return false;
    if (mib == 0)
        return true;
    if (mib < FILE_SYSTEM_MIB)
        return error_refuse(err, "--guest-disk takes %dM or more, or 0 for none; a bare number is MiB",
                            FILE_SYSTEM_MIB);
    strings_add(arena, notes,
                "The guest's scratch folder is on a virtual disk: ext4 on virtio, in a file on the host. The "
                "host's page "
                "cache serves it, direct I/O included, and only a flush reaches a device.");
    return check_tools(arena, boot->plan, err);
}

bool guest_add_disk(struct arena *arena, const struct guest_boot *boot, struct guest_script *script,
                    struct error *err)
{
    const double mib = disk_mib(arena, boot);
    if (mib == 0)
        return true;
    /* Left lazy, the kernel would write its tables during the trials. */
    const char *const words[] = {need_find(arena, &MKE2FS),
                                 "-qF",
                                 "-t",
                                 "ext4",
                                 "-T",
                                 "default",
                                 "-m",
                                 "0",
                                 "-E",
                                 "lazy_itable_init=0,lazy_journal_init=0",
                                 path_join(arena, boot->folder, "disk"),
                                 arena_printf(arena, "%.0fM", mib),
                                 NULL};
    if (!check_tools(arena, boot->plan, err) || !program_output(arena, words, err))
        return error_prefix(err, "cannot make the guest's disk");
    /* By default, QEMU would pause the guest when the host's disk is full. */
    strings_add(arena, &script->options, "-drive");
    strings_add(arena, &script->options, "file=disk,format=raw,if=virtio,cache=writeback,werror=report");
    strings_add(arena, &script->lines, "scratch_disk " GUEST_SCRATCH);
    return true;
}
