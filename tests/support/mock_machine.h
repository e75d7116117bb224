/* A made-up machine with a planned campaign. Its commands are scripts that log how they were called. */
#ifndef MITIBENCH_TESTS_MOCK_MACHINE_H
#define MITIBENCH_TESTS_MOCK_MACHINE_H

#include "unit.h"

#include "mitibench/campaign.h"
#include "mitibench/planner.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#define cmocka_unit_test_on_machine(name) cmocka_unit_test_setup_teardown(name, make_machine, remove_machine)

#define GRUBENV "# GRUB Environment Block\nsaved_entry=0\n####"
#define ENTRY "/boot/loader/entries/A-mitibench.conf"
#define OPTIONS "root=/dev/sda1 ro pti=off mitibench.boot=t1 panic=10"
#define UNIT "/etc/systemd/system/" CAMPAIGN_UNIT

static struct arena arena;
static struct system machine = {&arena, NULL};
static struct history history;
static struct session *planned_session;
static struct campaign campaign;
static struct error err;

static inline void put(const char *path, const char *text)
{
    require(file_make_folder(path_parent(&arena, system_path(&machine, path)), &err));
    require(system_write(&machine, path, text, strlen(text), &err));
}

static inline const char *get(const char *path)
{
    const char *text = file_read(&arena, system_path(&machine, path), MIB, NULL, &err);
    return text ? text : "(absent)";
}

static inline bool has(const char *path)
{
    struct stat status;
    return lstat(system_path(&machine, path), &status) == 0;
}

static inline void mock_command(const char *name, const char *script)
{
    const char *path = arena_printf(&arena, "/usr/bin/%s", name);
    put(path, arena_printf(&arena, "#!/bin/sh\ncd '%s'\necho \"%s $*\" >> calls\n%s\n", machine.root, name,
                           script));
    chmod(system_path(&machine, path), 0755);
}

static inline void mock_probe(const char *layers, const char *type)
{
    mock_command("grub-probe",
                 arena_printf(&arena,
                              "case $1 in *=abstraction) echo %s;; *=fs) echo %s;; *) echo 12-ab;; esac",
                              layers, type));
}

static inline void boot(const char *id, const char *parameters)
{
    put("/proc/sys/kernel/random/boot_id", id);
    put("/proc/cmdline", parameters);
    file_remove_tree(system_path(&machine, "/run/due"));
}

static inline void make_session(const char *toggle)
{
    struct plan plan = plan_default();
    strings_add(&arena, &plan.command, "/bin/true");
    strings_add(&arena, &plan.vary, toggle);
    plan.via = "reboot";
    plan.directory = "/srv";
    plan.scratch = "/var/tmp";
    plan.boots = 2;
    struct survey survey = survey_machine(&arena, &plan, registry_load(&arena));
    survey.machine.facts[FACT_ARCHITECTURE] = "x86_64";
    survey.machine.vulnerabilities = (struct named_texts){0}; /* this CPU may be "not affected" */
    require((planned_session = planner_plan(&survey, &plan, &err)));
    planner_seal(&survey, planned_session);
    history = history_at(&arena, system_path(&machine, "/history"));
    close(
        history_create(&history, json_pack("[o]", event_begin(planned_session)), &planned_session->id, &err));
}

static inline int make_machine(void **state)
{
    char here[PATH_MAX];
    (void)state;
    umask(022);
    machine.root = mkdtemp(arena_printf(&arena, "%s/machine-XXXXXX", getcwd(here, sizeof here)));
    clearenv();
    setenv("PATH", "/usr/bin", 1);
    setenv("HOME", system_path(&machine, "/root"), 1);
    boot("first", "BOOT_IMAGE=/vmlinuz-6.1 root=/dev/sda1 nopti ro");
    put("/proc/sys/kernel/osrelease", "6.1\n");
    put("/run/systemd/system/unit", "");
    put("/var/lib/other", "");
    put("/sys/kernel/kexec_loaded", "0\n");
    put("/boot/vmlinuz-6.1", "");
    put("/boot/initrd.img-6.1", "");
    put("/boot/grub/grub.cfg", "save_env next_entry\nblscfg\nsource $prefix/custom.cfg\n");
    put("/boot/grub/grubenv", GRUBENV);
    put("/boot/loader/entries/b-5.0.conf", "linux /vmlinuz-5.0\ninitrd /old\n");
    put("/boot/loader/entries/c-6.1.conf", "title Own\nsort-key own\nversion 6.1\nlinux /c/6.1/linux\n"
                                           "initrd /ucode\r\ninitrd\t/c/6.1/initrd\noptions quiet\n");
    mock_probe("", "ext2");
    mock_command("grub-mkrelpath", "echo \"${1#/boot}\"");
    mock_command("grub-reboot", "printf '\\nnext_entry=%s\\n' \"$1\" >> boot/grub/grubenv");
    const struct strings quiet = text_words(&arena, "cp chmod sync timeout");
    EACH (name, quiet)
        mock_command(*name, "");
    /* A file in /run/due stands for a timer. */
    mock_command("systemd-run", "mkdir -p run/due; echo \"$*\" > run/due/$4.timer");
    mock_command("systemctl", "case $1,$2 in stop,*) rm run/due/$2;;\n"
                              "show,*=ActiveState) test -e run/due/$4 && echo active || echo inactive;;\n"
                              "show,*) cat run/state;; esac");
    make_session("pti");
    return 0;
}

static inline int remove_machine(void **state)
{
    (void)state;
    session_free(planned_session);
    file_remove_tree(machine.root);
    arena_free(&arena);
    return 0;
}

static inline const char *steps(void)
{
    struct strings lines = {0};
    const struct history inside = history_at(&arena, "/history");
    return campaign_describe(&machine, &inside, planned_session, &lines, &err)
               ? strings_join(&arena, &lines, "\n")
               : arena_printf(&arena, "refused: %s", err.message);
}

static inline bool arm(const char *token)
{
    struct one_shot shot;
    const struct subrun *off =
        &planned_session->subruns.items[!text_equal(planned_session->subruns.items[0].label, "pti=off")];
    return campaign_prepare_boot(&machine, planned_session, off, token, &shot, &err) &&
           campaign_arm(&machine, &campaign, &shot, token, &err);
}

static inline bool begin(const char *method)
{
    planned_session->plan.boot_method = method;
    campaign = (struct campaign){
        .history = "/history", .session = planned_session->id, .method = method, .boots_left = 1};
    const struct strings environment = campaign_environment(&arena, planned_session);
    require(campaign_install(&machine, &campaign, history_journal_path(&arena, &history, planned_session->id),
                             &environment, &err));
    return arm("t1");
}

static inline void assert_as_it_was(void)
{
    assert_string_equal(get("/boot/grub/grubenv"), GRUBENV);
    assert_false(has(ENTRY) || has(UNIT) ||
                 has("/etc/systemd/system/multi-user.target.wants/" CAMPAIGN_UNIT));
    assert_int_equal(file_list(&arena, system_path(&machine, "/var/lib")).count, 1);
}

static inline void cancel(void)
{
    require(campaign_cancel(&machine, &history, planned_session->id, &err));
    assert_contains(get("/calls"), "systemctl stop mitibench-reboot.timer mitibench-reboot.service\n");
    assert_as_it_was();
}

#endif
