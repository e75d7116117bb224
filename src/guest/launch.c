/* Makes the command that boots a guest under QEMU. */
#include "internal.h"

#include "mitibench/file.h"

#include <string.h>

/* Its files are named from the boot's folder, so that no path needs QEMU's quoting. */
static void add_qemu(struct arena *arena, const struct guest_boot *boot, struct strings *words)
{
    const struct strings machine = guest_qemu_command(arena, boot);
    const struct strings options =
        text_words(arena, "-no-reboot -chardev file,id=console,append=on,path=" GUEST_CONSOLE
                          " -serial chardev:console -serial file:/dev/stdout "
                          "-chardev file,id=stream,path=/dev/stdout -device virtio-serial-pci "
                          "-device virtserialport,chardev=stream,name=stream,nr=1 "
                          "-chardev pipe,id=skips,path=" SUBRUN_SKIPS
                          " -device virtserialport,chardev=skips,name=skips,nr=2 "
                          "-kernel kernel -initrd initrd -append");
    EACH (word, machine)
        strings_add(arena, words, *word);
    EACH (option, options)
        strings_add(arena, words, *option);
    /* The timer check fails by chance on a busy host. */
    strings_add(arena, words,
                arena_printf(arena, "console=ttyS0 panic=-1 oops=panic no_timer_check %s %s",
                             boot->emulated ? guest_counter_parameters(arena) : "", boot->parameters));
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
    struct guest_script script = {0};
    if (!guest_add_disk(arena, boot, &script, err))
        return false;
    guest_add_job(arena, boot, &script);
    return guest_launch_script(arena, boot, &script, launch, err);
}
