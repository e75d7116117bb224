/* How each boot loader of a made-up machine is set for one boot, and put back. */
#include "../support/mock_machine.h"

#define EFI(name) "/sys/firmware/efi/efivars/" name "-4a67b082-0a4c-41cf-b6c7-440b29bb8c4f"

TEST(the_steps_are_told_and_nothing_is_changed)
{
    const char *told = steps();
    assert_contains(told, "Reboot this machine 5 times");
    assert_contains(told, "(method grub): add an entry to /boot/grub/custom.cfg");
    assert_contains(
        told, "Boot /boot/vmlinuz-6.1 2 times for pti=on, with: root=/dev/sda1 ro pti=on mitibench.boot=");
    assert_false(has("/boot/grub/custom.cfg"));
    assert_as_it_was();
}

TEST(a_choice_that_would_stick_is_refused)
{
    static const char *const disks[][2] = {{"lvm", "ext2"}, {"mdraid1x", "xfs"}, {"", "btrfs"}, {"", "zfs"}};
    for (int i = 0; i < COUNT_OF(disks); i++) {
        mock_probe(disks[i][0], disks[i][1]);
        assert_contains(steps(), arena_printf(&arena, "is on %s, where GRUB cannot write",
                                              text_or(disks[i][0], disks[i][1])));
    }
    put("/boot/grub/grubenv", "# GRUB\nnext_entry=2\n");
    assert_contains(steps(), "already chosen");
    put("/boot/grub/grub.cfg", "set default=0\n");
    assert_contains(steps(), "does not take and forget");
}

TEST(an_unfit_machine_is_refused)
{
    unlink(system_path(&machine, "/boot/initrd.img-6.1"));
    assert_contains(steps(), "no initramfs beside /boot/vmlinuz-6.1");
    file_remove_tree(system_path(&machine, "/boot/grub"));
    assert_contains(steps(), "neither GRUB nor systemd-boot");
    boot("second", "pti=off mitibench.boot=old");
    assert_contains(steps(), "`systemctl reboot` first");
    file_remove_tree(system_path(&machine, "/run/systemd/system"));
    assert_contains(steps(), "systemd does not run");
    put("/run/systemd/container", "podman");
    assert_contains(steps(), "this is a container");
}

TEST(grub_keeps_the_owners_entries)
{
    put("/boot/grub/custom.cfg", "menuentry own {}");
    put("/boot/intel-ucode.img", "");
    boot("first", "root=/dev/sda1 a=$b;c");
    require(begin("grub"));
    assert_true(text_starts(get("/boot/grub/custom.cfg"), "menuentry own {}\nmenuentry 'mitibench"));
    assert_contains(get("/boot/grub/custom.cfg"),
                    "--set=root 12-ab\n\tlinux /vmlinuz-6.1 root=/dev/sda1 'a=$b;c' pti=off");
    assert_contains(get("/boot/grub/custom.cfg"), "\tinitrd /intel-ucode.img /initrd.img-6.1\n");
    assert_contains(get("/calls"), "sync \ngrub-reboot A-mitibench\nsync \n");
    assert_contains(steps(), "another campaign is under way");
    cancel();
    assert_string_equal(get("/boot/grub/custom.cfg"), "menuentry own {}");
}

TEST(grubby_copies_the_entry_and_guards_the_default)
{
    mock_command("grubby", "echo Own");
    assert_contains(steps(), "(method grubby, UNTESTED)");
    require(begin("grubby"));
    assert_string_equal(get(ENTRY), "title mitibench (one boot)\nlinux /c/6.1/linux\ninitrd /ucode\n"
                                    "initrd\t/c/6.1/initrd\noptions " OPTIONS "\n");
    assert_contains(get("/boot/grub/grubenv"), "next_entry=A-mitibench\n");
    cancel();
    mock_command("grubby", "ls boot/loader/entries | wc -l");
    assert_false(begin("grubby"));
    assert_contains(err.message, "would change the default");
    cancel();
}

TEST(systemd_boot_sets_and_clears_its_variable)
{
    static const char info[] = "\6\0\0\0s\0y\0s\0t\0e\0m\0d\0-\0b\0o\0o\0t\0 \0";
    put(EFI("LoaderInfo"), "");
    require(system_write(&machine, EFI("LoaderInfo"), info, sizeof info, &err));
    mock_command("bootctl",
                 "v=." EFI("LoaderEntryOneShot") "\ncase $1,$2 in --print-boot-path,) echo /boot;;\n"
                                                 "set-oneshot,) rm $v;; set-oneshot,*) echo $2 > $v;; *) cat "
                                                 "list || true;; esac");
    assert_contains(steps(), "(method systemd-boot, UNTESTED)");
    require(begin("systemd-boot"));
    assert_contains(get(ENTRY), "options " OPTIONS "\n");
    assert_string_equal(get(EFI("LoaderEntryOneShot")), "a-mitibench.conf\n"); /* as the loader knows it */
    cancel();
    assert_false(has(EFI("LoaderEntryOneShot")));
    put("/list", "title: mitibench (one boot) (default) (not reported/new)\n");
    assert_false(begin("systemd-boot"));
    assert_contains(err.message, "would become the default");
    cancel();
}

TEST(kexec_loads_and_unloads)
{
    mock_command("kexec", "case $2 in --load) echo 1;; *) echo 0;; esac > sys/kernel/kexec_loaded");
    require(begin("kexec"));
    assert_contains(get("/calls"),
                    "--load /boot/vmlinuz-6.1 --initrd=/boot/initrd.img-6.1 --command-line=" OPTIONS "\n");
    cancel();
    assert_string_equal(get("/sys/kernel/kexec_loaded"), "0\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_on_machine(the_steps_are_told_and_nothing_is_changed),
        cmocka_unit_test_on_machine(a_choice_that_would_stick_is_refused),
        cmocka_unit_test_on_machine(an_unfit_machine_is_refused),
        cmocka_unit_test_on_machine(grub_keeps_the_owners_entries),
        cmocka_unit_test_on_machine(grubby_copies_the_entry_and_guards_the_default),
        cmocka_unit_test_on_machine(systemd_boot_sets_and_clears_its_variable),
        cmocka_unit_test_on_machine(kexec_loads_and_unloads),
    };
    text_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
