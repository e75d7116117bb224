/* Makes the command that boots a guest under QEMU. */
#include "internal.h"

#include "mitibench/file.h"
#include "mitibench/host.h"

#include <string.h>
#include <unistd.h>

enum { MOST_MEMORY_MIB = 4096, MOST_MEMORY_32_BIT_MIB = 768, MOST_KVM_CPUS = 64 };

/* The kernel offers these on an emulated EPYC, and not on Nehalem. */
static bool needs_epyc(const struct configuration *configuration)
{
    for (int i = 0; configuration && i < configuration->toggles.count; i++) {
        const struct toggle *toggle = toggle_find(configuration->toggles.items[i].name);
        if (toggle && toggle->vulnerability &&
            text_has_word("spec_store_bypass retbleed spec_rstack_overflow", toggle->vulnerability))
            return true;
    }
    return false;
}

/* KVM's virtual CPUs are not tied to sibling threads, so they are not presented as such. */
static const char *processor_options(struct arena *arena, const struct guest_boot *boot)
{
    if (!boot->emulated)
        return arena_printf(arena, "-accel kvm -cpu host -smp %d",
                            int_min(host_usable_cpus(), MOST_KVM_CPUS));
    return needs_epyc(boot->configuration) ? "-accel tcg -cpu EPYC,check=off -smp 2"
                                           : "-accel tcg -cpu Nehalem -smp 2,threads=2";
}

static int memory_mib(const struct plan *plan)
{
    const double host = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / MIB;
    return int_min((int)(host / 2), plan->architecture ? MOST_MEMORY_32_BIT_MIB : MOST_MEMORY_MIB);
}

/* Its files are named from the boot's folder, so that no path needs QEMU's quoting. */
static void add_qemu(struct arena *arena, const struct guest_boot *boot, struct strings *words)
{
    const struct strings options = text_words(
        arena,
        arena_printf(arena,
                     GUEST_QEMU " %s -m %d -nodefaults -no-user-config -nic none -display none -no-reboot "
                                "-chardev file,id=console,append=on,path=" GUEST_CONSOLE
                                " -serial chardev:console -serial file:/dev/stdout "
                                "-chardev file,id=stream,path=/dev/stdout -device virtio-serial-pci "
                                "-device virtserialport,chardev=stream,name=stream "
                                "-kernel kernel -initrd initrd -append",
                     processor_options(arena, boot), memory_mib(boot->plan)));
    EACH (option, options)
        strings_add(arena, words, *option);
    /* The timer check fails by chance on a busy host. */
    strings_add(
        arena, words,
        arena_printf(arena, "console=ttyS0 quiet panic=-1 oops=panic no_timer_check %s", boot->parameters));
}

bool guest_launch_script(struct arena *arena, const struct guest_boot *boot,
                         const struct guest_script *script, struct launch *launch, struct error *err)
{
    const char *architecture = boot->plan->architecture;
    const char *modules = boot->kernel ? guest_kernel_modules(arena, boot->kernel, architecture, err)
                                       : guest_kit(arena, architecture, "modules");
    const char *text = arena_printf(arena, "%s\n", strings_join(arena, &script->lines, "\n"));
    if (!modules || !file_replace(arena_printf(arena, "%s/job.sh", boot->folder), text, strlen(text), err))
        return false;
    struct strings words = text_words(arena, "boot.sh");
    strings_add(arena, &words, text_or(boot->image, guest_kit(arena, architecture, "vmlinuz")));
    strings_add(arena, &words, modules);
    strings_add(arena, &words, guest_kit(arena, architecture, "busybox"));
    add_qemu(arena, boot, &words);
    EACH (option, script->options)
        strings_add(arena, &words, *option);
    *launch = guest_host_command(arena, &words);
    launch->directory = boot->folder;
    return true;
}

bool guest_launch(struct arena *arena, const struct guest_boot *boot, struct launch *launch,
                  struct error *err)
{
    if (!boot->emulated && guest_is_emulated())
        return error_fail(err,
                          "this session began under KVM, which cannot be used now; check /dev/kvm and run "
                          "`mitibench setup guest`");
    const struct guest_script script = guest_script_of(arena, boot);
    return guest_launch_script(arena, boot, &script, launch, err);
}
