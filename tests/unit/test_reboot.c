/* Campaigns on a made-up machine, whose commands are scripts that log how they were called. */
#include "../support/unit.h"

#include "mitibench/campaign.h"
#include "mitibench/environment.h"
#include "mitibench/planner.h"
#include "mitibench/trust.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#define GRUBENV "# GRUB Environment Block\nsaved_entry=0\n####"
#define EFI(name) "/sys/firmware/efi/efivars/" name "-4a67b082-0a4c-41cf-b6c7-440b29bb8c4f"
#define ENTRY "/boot/loader/entries/A-mitibench.conf"
#define OPTIONS "root=/dev/sda1 ro pti=off mitibench.boot=t1 panic=10"
#define RETURN "/run/due/mitibench-return.timer"
#define UNIT "/etc/systemd/system/" CAMPAIGN_UNIT

static struct arena arena;
static struct system machine = {&arena, NULL};
static struct history history;
static struct session *planned_session;
static struct campaign campaign;
static struct error err;

static void put(const char *path, const char *text)
{
    require(file_make_folder(path_parent(&arena, system_path(&machine, path)), &err));
    require(system_write(&machine, path, text, strlen(text), &err));
}

static const char *get(const char *path)
{
    const char *text = file_read(&arena, system_path(&machine, path), MIB, NULL, &err);
    return text ? text : "(absent)";
}

static bool has(const char *path)
{
    struct stat status;
    return lstat(system_path(&machine, path), &status) == 0;
}

static void mock_command(const char *name, const char *script)
{
    const char *path = arena_printf(&arena, "/usr/bin/%s", name);
    put(path, arena_printf(&arena, "#!/bin/sh\ncd '%s'\necho \"%s $*\" >> calls\n%s\n", machine.root, name,
                           script));
    chmod(system_path(&machine, path), 0755);
}

static void mock_probe(const char *layers, const char *type)
{
    mock_command("grub-probe",
                 arena_printf(&arena,
                              "case $1 in *=abstraction) echo %s;; *=fs) echo %s;; *) echo 12-ab;; esac",
                              layers, type));
}

static void boot(const char *id, const char *parameters)
{
    put("/proc/sys/kernel/random/boot_id", id);
    put("/proc/cmdline", parameters);
    file_remove_tree(system_path(&machine, "/run/due"));
}

static void make_session(const char *toggle)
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

static int make_machine(void **state)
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

static int remove_machine(void **state)
{
    (void)state;
    session_free(planned_session);
    file_remove_tree(machine.root);
    arena_free(&arena);
    return 0;
}

static const char *steps(void)
{
    struct strings lines = {0};
    const struct history inside = history_at(&arena, "/history");
    return campaign_describe(&machine, &inside, planned_session, &lines, &err)
               ? strings_join(&arena, &lines, "\n")
               : arena_printf(&arena, "refused: %s", err.message);
}

static bool arm(const char *token)
{
    struct one_shot shot;
    const struct subrun *off =
        &planned_session->subruns.items[!text_equal(planned_session->subruns.items[0].label, "pti=off")];
    return campaign_prepare_boot(&machine, planned_session, off, token, &shot, &err) &&
           campaign_arm(&machine, &campaign, &shot, token, &err);
}

static bool begin(const char *method)
{
    planned_session->plan.boot_method = method;
    campaign = (struct campaign){
        .history = "/history", .session = planned_session->id, .method = method, .boots_left = 1};
    const struct strings environment = campaign_environment(&arena, planned_session);
    require(campaign_install(&machine, &campaign, history_journal_path(&arena, &history, planned_session->id),
                             &environment, &err));
    return arm("t1");
}

static void assert_as_it_was(void)
{
    assert_string_equal(get("/boot/grub/grubenv"), GRUBENV);
    assert_false(has(ENTRY) || has(UNIT) ||
                 has("/etc/systemd/system/multi-user.target.wants/" CAMPAIGN_UNIT));
    assert_int_equal(file_list(&arena, system_path(&machine, "/var/lib")).count, 1);
}

static void cancel(void)
{
    require(campaign_cancel(&machine, &history, planned_session->id, &err));
    assert_contains(get("/calls"), "systemctl stop mitibench-reboot.timer mitibench-reboot.service\n");
    assert_as_it_was();
}

static void arrive_unprotected(void)
{
    require(begin("grub"));
    boot("second", OPTIONS);
    require(campaign_arrive(&machine, &campaign, &err));
}

/* The return is due, and what can bring it about again stays until the default boot has come. */
static void assert_returns(void)
{
    assert_contains(get(RETURN), "--on-active=60 ");
    assert_contains(get(RETURN), "--property=Restart=always ");
    assert_true(text_ends(get(RETURN), " systemctl reboot\n"));
    assert_string_equal(get("/boot/grub/grubenv"), GRUBENV);
    assert_true(has(UNIT));
    assert_false(has(CAMPAIGN_FOLDER "/journal"));
    boot("last", "root=/dev/sda1");
    require(campaign_arrive(&machine, &campaign, &err));
    assert_int_not_equal(campaign.returns, 0);
    assert_false(has(RETURN));
    assert_null(campaign_warning(&machine));
    assert_as_it_was();
}

static void mock_lock(const char *what, const char *mode)
{
    mock_command(
        "busctl",
        arena_printf(
            &arena,
            "echo "
            "'{\"data\":[[[\"sleep\",\"a\",\"b\",\"block\",0,1],[\"%s\",\"apt\",\"upgrade\",\"%s\",0,42]]]}'",
            what, mode));
}

/* The command line of one side, without the words that every boot gets. */
static const char *parameters(const char *present, const char *toggle, const char *side)
{
    struct one_shot shot;
    boot("first", present);
    session_free(planned_session);
    make_session(toggle);
    const bool is_first = text_ends(planned_session->subruns.items[0].label, side);
    require(campaign_prepare_boot(&machine, planned_session,
                                  &planned_session->subruns.items[is_first ? 0 : 1], "t", &shot, &err));
    return text_replace(&arena, reboot_command_line(&arena, &shot.parameters), " mitibench.boot=t panic=10",
                        "");
}

TEST(only_conflicting_parameters_go)
{
    assert_string_equal(
        parameters("ro nopti pti=auto mds=off panic=0 initrd=\\a mitigations=off", "pti", "on"),
        "ro mds=off pti=on");
    assert_string_equal(parameters("nospectre_v2 spectre-v2=off spectre_v2_user=on", "retpoline", "on"),
                        "spectre_v2_user=on spectre_v2=retpoline");
    assert_string_equal(
        parameters("nopti mds=off nospectre_v1 kpti=0 ssbd=force-off nosmt", "mitigations", "on"),
        "nosmt mitigations=auto");
    assert_string_equal(parameters("a=\"b nopti\" -- nopti\n", "pti", "off"),
                        "\"a=b nopti\" pti=off -- nopti");
}

TEST(the_on_side_keeps_the_hosts_own_protection)
{
    static const char hardened[] = "ro mitigations=auto,nosmt l1tf=full,force pti=on spectre_v2_user=on";
    assert_string_equal(parameters(hardened, "mitigations", "on"), hardened);
    assert_string_equal(parameters(hardened, "mitigations", "off"), "ro mitigations=off");
    assert_string_equal(parameters("mds=full,nosmt", "mitigations", "on"), "mds=full,nosmt mitigations=auto");
    static const char *const cases[][3] = {
        {"l1tf", "l1tf=full,force", "l1tf=full,force"},
        {"mds", "mds=full,nosmt", "mds=full,nosmt"},
        {"tsx_async_abort", "tsx-async-abort=full,nosmt", "tsx-async-abort=full,nosmt"},
        {"retbleed", "retbleed=ibpb,nosmt", "retbleed=ibpb,nosmt"},
        {"spectre_v2", "spectre_v2=on", "spectre_v2=on"},
        {"gather_data_sampling", "gather_data_sampling=force", "gather_data_sampling=force"},
        {"retpoline", "spectre_v2=retpoline,generic", "spectre_v2=retpoline,generic"},
        /* These would not switch the toggle on. */
        {"retpoline", "spectre_v2=eibrs", "spectre_v2=retpoline"},
        {"spectre_v2_user", "spectre_v2_user=prctl", "spectre_v2_user=on"},
        {"spec_rstack_overflow", "spec_rstack_overflow=microcode", "spec_rstack_overflow=safe-ret"},
        {"l1tf", "l1tf=off", "l1tf=flush"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(parameters(cases[i][1], cases[i][0], "on"), cases[i][2]);
    assert_string_equal(parameters("l1tf=full,force mds=full,nosmt", "l1tf", "off"),
                        "mds=full,nosmt l1tf=off");
}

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

TEST(what_another_user_can_change_is_refused)
{
    const char *const files[] = {"/boot/vmlinuz-6.1", "/boot/initrd.img-6.1", "/history/sessions/1.jsonl",
                                 "/bin/true",
                                 arena_printf(&arena, "%s/workloads/own/script", path_config(&arena, &err))};
    put("/srv/data", "");
    for (int i = 0; i < COUNT_OF(files); i++)
        if (!has(files[i]))
            put(files[i], "");
    struct strings paths = text_words(&arena, "/history /var/lib /srv /usr");
    for (int i = 0; i < COUNT_OF(files); i++)
        strings_add(&arena, &paths, files[i]);
    EACH (path, paths) {
        chmod(system_path(&machine, *path), 0775);
        assert_contains(steps(), arena_printf(&arena, "another user can change %s,", *path));
        chmod(system_path(&machine, *path), 0755);
    }
    assert_false(text_starts(steps(), "refused"));
}

TEST(links_are_followed_and_sticky_folders_serve_only_as_scratch)
{
    put("/tmp/file", "");
    put("/srv/tree/file", "");
    chmod(system_path(&machine, "/tmp"), 01777);
    require(symlink("../../tmp/absent", system_path(&machine, "/srv/tree/link")) == 0);
    require(symlink("/circle", system_path(&machine, "/circle")) == 0);
    assert_true(trust_check(&machine, "/tmp", TRUST_SCRATCH, "", &err));
    assert_true(trust_check(&machine, "/srv/tree", TRUST_PATH, "", &err));
    assert_false(trust_check(&machine, "/srv/tree", TRUST_TREE, "", &err));
    assert_false(trust_check(&machine, "/circle", TRUST_PATH, "", &err));
    if (lchown(system_path(&machine, "/srv/tree/file"), geteuid() + 1, 0) == 0)
        assert_false(trust_check(&machine, "/srv/tree/file", TRUST_PATH, "", &err));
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

static const char *steps_for(const char *toggle, const char *method)
{
    session_free(planned_session);
    make_session(toggle);
    planned_session->plan.boot_method = method;
    return steps();
}

TEST(kexec_is_refused_where_automatic_ibrs_would_stay)
{
    const struct strings affected = text_words(&arena, "spectre_v2 retpoline mitigations");
    mock_command("kexec", "");
    put("/proc/cpuinfo", "vendor_id\t: AuthenticAMD\nflags\t: tsc ibrs ibrs_enhanced\n");
    EACH (toggle, affected) {
        assert_contains(steps_for(*toggle, "kexec"), "refused: this CPU keeps automatic IBRS");
        assert_contains(steps_for(*toggle, "grub"), "Reboot this machine");
    }
    assert_contains(steps_for("pti", "kexec"), "Reboot this machine");
    put("/proc/cpuinfo", "vendor_id\t: AuthenticAMD\nflags\t: tsc ibrs\n");
    assert_contains(steps_for("spectre_v2", "kexec"), "Reboot this machine");
    put("/proc/cpuinfo", "vendor_id\t: GenuineIntel\nflags\t: tsc ibrs ibrs_enhanced\n");
    assert_contains(steps_for("spectre_v2", "kexec"), "Reboot this machine");
}

static const char *steps_with_enhanced_ibrs(const char *toggle)
{
    steps_for(toggle, NULL);
    named_set(&arena, &planned_session->machine.vulnerabilities, "retbleed", "Mitigation: Enhanced IBRS");
    return steps();
}

TEST(what_stays_under_off_is_refused_before_a_reboot)
{
    assert_contains(steps_with_enhanced_ibrs("retbleed"), "refused: cannot switch retbleed here");
    assert_contains(steps_with_enhanced_ibrs("retbleed+spectre_v2"), "Reboot this machine");
}

/* What `explain --via reboot` switches on a machine that reports these. */
static const char *explained(const char *architecture, const char *reports)
{
    struct plan plan = planned_session->plan;
    plan.vary = (struct strings){0};
    plan.explain = true;
    struct survey survey = survey_machine(&arena, &plan, registry_load(&arena));
    survey.machine = (struct machine){.facts = {[FACT_ARCHITECTURE] = architecture}};
    const struct strings lines = text_split(&arena, reports, "\n");
    EACH (line, lines) {
        const struct strings halves = text_split(&arena, *line, "=");
        named_set(&arena, &survey.machine.vulnerabilities, halves.items[0], halves.items[1]);
    }
    struct session *session = planner_plan(&survey, &plan, &err);
    require(session);
    const char *names = strings_join(&arena, &session->plan.each, " ");
    session_free(session);
    return names;
}

TEST(explain_takes_only_what_a_boot_can_switch)
{
    assert_string_equal(explained("x86_64", "spectre_v2=Mitigation: IBRS\nretbleed=Mitigation: IBRS\n"
                                            "mds=Mitigation: Clear CPU buffers\n"
                                            "tsx_async_abort=Mitigation: TSX disabled\n"
                                            "gather_data_sampling=Mitigation: Microcode (locked)"),
                        "spectre_v2,mds");
    assert_string_equal(explained("x86_64", "spectre_v2=Mitigation: Retpolines\n"
                                            "retbleed=Mitigation: untrained return thunk"),
                        "spectre_v2,retbleed");
    assert_string_equal(explained("aarch64", "spectre_v1=Mitigation: __user pointer sanitization\n"
                                             "spectre_v2=Mitigation: CSV2, BHB"),
                        "spectre_v2");
}

TEST(each_boot_has_exactly_the_users_environment)
{
    struct stat status;
    setenv("THREADS", " 4 = 'four'\n\xff", 1);
    setenv("EMPTY", "", 1);
    const char *before = environment_mark(&arena).whole;
    require(begin("grub"));
    require(stat(system_path(&machine, CAMPAIGN_FOLDER "/environment"), &status) == 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    assert_null(strstr(get(CAMPAIGN_FOLDER "/state.json"), "four"));
    clearenv();
    setenv("LANG", "of the unit", 1);
    boot("second", OPTIONS);
    require(campaign_arrive(&machine, &campaign, &err));
    assert_string_equal(text_or(getenv("THREADS"), "unset"), " 4 = 'four'\n\xff");
    assert_string_equal(environment_mark(&arena).whole, before);
}

TEST(a_variable_that_leads_to_another_users_file_is_refused)
{
    static const char *const cases[][3] = {
        {"LD_PRELOAD", "libm.so.6 /open/a.so", "can change /open,"},
        {"LD_PRELOAD", "lib/a.so", "relative path"},
        {"LD_LIBRARY_PATH", "/usr/lib:/opt", "can change /opt/lib.so,"},
        {"LD_LIBRARY_PATH", "/usr/lib:", "relative path"},
        {"LD_LIBRARY_PATH", "/usr/$LIB", "the loader expands"},
        {"PYTHONPATH", "/open", "take it out of the variable PYTHONPATH"},
        {"PERL5OPT", "-w -I/open/lib", "can change /open,"},
        {"JAVA_TOOL_OPTIONS", "-javaagent:/open/a.jar", "can change /open,"},
        {"PLUGIN", "/a b/c", "can change /a b,"},
        {"LD_PRELOAD", "libm.so.6:/usr/lib/a.so", "Keep your environment"},
        {"LD_LIBRARY_PATH", "", "Keep your environment"},
        {"RATIO", "in/open", "Keep your environment"},
        {"TMPDIR", "/open", "Keep your environment"},
    };
    put("/open/a.so", "");
    put("/opt/lib.so", "");
    put("/a b/c", "");
    chmod(system_path(&machine, "/open"), 01777);
    chmod(system_path(&machine, "/opt/lib.so"), 0666);
    chmod(system_path(&machine, "/a b"), 0777);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        setenv(cases[i][0], cases[i][1], 1);
        assert_contains(steps(), cases[i][2]);
        unsetenv(cases[i][0]);
    }
}

TEST(a_token_serves_once_and_the_boots_run_out)
{
    require(begin("grub"));
    boot("first", OPTIONS);
    assert_false(campaign_arrive(&machine, &campaign, &err));
    assert_true(has(UNIT));
    boot("second", OPTIONS);
    require(campaign_arrive(&machine, &campaign, &err));
    assert_false(has("/boot/grub/custom.cfg"));
    assert_contains(campaign_warning(&machine), "UNPROTECTED: a campaign booted with pti=off.");
    assert_false(arm("t2"));
    assert_contains(err.message, "all the reboots");
    boot("third", OPTIONS);
    assert_false(campaign_arrive(&machine, &campaign, &err));
    assert_returns();
}

TEST(the_default_boot_only_cleans_up)
{
    const int journal = open(history_journal_path(&arena, &history, planned_session->id), O_RDONLY);
    require(begin("grub"));
    assert_true(campaign_holds(machine.root, journal));
    boot("second", "root=/dev/sda1");
    assert_false(campaign_arrive(&machine, &campaign, &err));
    assert_contains(err.message, "`mitibench resume 1`");
    assert_contains(get("/history/sessions/1.jsonl"), "power cut");
    assert_null(strstr(get("/calls"), "systemd-run"));
    assert_false(campaign_holds(machine.root, journal));
    assert_as_it_was();
    close(journal);
}

TEST(a_dead_runner_leads_back_to_the_default_boot)
{
    arrive_unprotected();
    require(campaign_depart(&machine, "it crashed", &err));
    assert_contains(get("/history/sessions/1.jsonl"), "it crashed");
    assert_returns();
}

TEST(an_armed_boot_stays_only_while_its_reboot_is_coming)
{
    arrive_unprotected();
    campaign.boots_left = 1;
    require(arm("t2"));
    put("/run/state", "stopping");
    require(campaign_depart(&machine, "unused", &err));
    put("/run/state", "running");
    put("/run/due/mitibench-reboot.timer", "");
    require(campaign_depart(&machine, "unused", &err));
    assert_contains(get("/boot/grub/grubenv"), "next_entry=");
    boot("second", OPTIONS);
    require(campaign_depart(&machine, "it was killed", &err));
    assert_returns();
}

TEST(a_stop_returns_unless_told_to_stay)
{
    arrive_unprotected();
    assert_contains(campaign_warning(&machine), "at its end, or after `mitibench stop 1`");
    require(campaign_cancel(&machine, &history, planned_session->id + 1, &err));
    assert_false(has(RETURN));
    require(campaign_cancel(&machine, &history, planned_session->id, &err));
    assert_contains(campaign_warning(&machine), "within 60 seconds; `mitibench stop 1 --stay`");
    require(campaign_stay(&machine, &history, planned_session->id, &err) &&
            campaign_depart(&machine, "unused", &err));
    assert_false(has(RETURN));
    assert_contains(campaign_warning(&machine),
                    "UNPROTECTED: a campaign booted with pti=off. No reboot is due");
    require(campaign_cancel(&machine, &history, planned_session->id, &err));
    assert_returns();
}

TEST(a_stop_before_the_unit_starts_is_final)
{
    require(begin("grub"));
    boot("second", OPTIONS);
    require(campaign_cancel(&machine, &history, planned_session->id, &err));
    assert_false(campaign_arrive(&machine, &campaign, &err));
    assert_returns();
}

TEST(a_return_that_cannot_be_scheduled_is_an_error)
{
    arrive_unprotected();
    mock_command("systemd-run", "echo no memory; false");
    assert_false(campaign_cancel(&machine, &history, planned_session->id, &err));
    assert_contains(err.message, "needs `systemctl reboot`");
    assert_contains(err.message, "no memory");
    assert_true(has(UNIT));
}

TEST(parameters_that_stick_cause_no_loop_of_reboots)
{
    arrive_unprotected();
    require(campaign_depart(&machine, "it crashed", &err));
    boot("third", OPTIONS);
    require(campaign_arrive(&machine, &campaign, &err));
    assert_true(has(RETURN));
    boot("fourth", OPTIONS);
    assert_false(campaign_arrive(&machine, &campaign, &err));
    assert_contains(err.message, "reboots keep its parameters");
    require(campaign_depart(&machine, "unused", &err));
    assert_false(has(RETURN));
}

TEST(only_a_lock_that_blocks_shutdown_is_refused)
{
    mock_lock("sleep:shutdown", "block");
    assert_contains(steps(), "refused: 'apt' (process 42) blocks reboots, because of 'upgrade'");
    mock_lock("shutdown", "delay");
    assert_false(text_starts(steps(), "refused"));
    mock_lock("shutdown", "block-weak");
    assert_false(text_starts(steps(), "refused"));
}

TEST(a_first_reboot_that_does_not_happen_leaves_nothing)
{
    require(begin("grub"));
    assert_false(campaign_reboot(&machine, 0, &err));
    assert_contains(get("/calls"), "systemctl reboot\n");
    assert_contains(get("/history/sessions/1.jsonl"), "the reboot did not happen");
    assert_false(has(RETURN));
    assert_as_it_was();
}

TEST(a_later_reboot_that_does_not_happen_keeps_the_way_back)
{
    arrive_unprotected();
    campaign.boots_left = 1;
    require(arm("t2"));
    mock_lock("shutdown", "block");
    assert_false(campaign_reboot(&machine, 0, &err));
    assert_contains(get("/history/sessions/1.jsonl"), "did not happen: 'apt'");
    assert_contains(campaign_warning(&machine), "as soon as it can, but 'apt' (process 42) blocks");
    assert_returns();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(only_conflicting_parameters_go, make_machine, remove_machine),
        cmocka_unit_test_setup_teardown(the_on_side_keeps_the_hosts_own_protection, make_machine,
                                        remove_machine),
        cmocka_unit_test_setup_teardown(the_steps_are_told_and_nothing_is_changed, make_machine,
                                        remove_machine),
        cmocka_unit_test_setup_teardown(a_choice_that_would_stick_is_refused, make_machine, remove_machine),
        cmocka_unit_test_setup_teardown(an_unfit_machine_is_refused, make_machine, remove_machine),
        cmocka_unit_test_setup_teardown(what_another_user_can_change_is_refused, make_machine,
                                        remove_machine),
        cmocka_unit_test_setup_teardown(links_are_followed_and_sticky_folders_serve_only_as_scratch,
                                        make_machine, remove_machine),
        cmocka_unit_test_setup_teardown(grub_keeps_the_owners_entries, make_machine, remove_machine),
        cmocka_unit_test_setup_teardown(grubby_copies_the_entry_and_guards_the_default, make_machine,
                                        remove_machine),
        cmocka_unit_test_setup_teardown(systemd_boot_sets_and_clears_its_variable, make_machine,
                                        remove_machine),
        cmocka_unit_test_setup_teardown(kexec_loads_and_unloads, make_machine, remove_machine),
        cmocka_unit_test_setup_teardown(kexec_is_refused_where_automatic_ibrs_would_stay, make_machine,
                                        remove_machine),
        cmocka_unit_test_setup_teardown(what_stays_under_off_is_refused_before_a_reboot, make_machine,
                                        remove_machine),
        cmocka_unit_test_setup_teardown(explain_takes_only_what_a_boot_can_switch, make_machine,
                                        remove_machine),
        cmocka_unit_test_setup_teardown(each_boot_has_exactly_the_users_environment, make_machine,
                                        remove_machine),
        cmocka_unit_test_setup_teardown(a_variable_that_leads_to_another_users_file_is_refused, make_machine,
                                        remove_machine),
        cmocka_unit_test_setup_teardown(a_token_serves_once_and_the_boots_run_out, make_machine,
                                        remove_machine),
        cmocka_unit_test_setup_teardown(the_default_boot_only_cleans_up, make_machine, remove_machine),
        cmocka_unit_test_setup_teardown(a_dead_runner_leads_back_to_the_default_boot, make_machine,
                                        remove_machine),
        cmocka_unit_test_setup_teardown(an_armed_boot_stays_only_while_its_reboot_is_coming, make_machine,
                                        remove_machine),
        cmocka_unit_test_setup_teardown(a_stop_returns_unless_told_to_stay, make_machine, remove_machine),
        cmocka_unit_test_setup_teardown(a_stop_before_the_unit_starts_is_final, make_machine, remove_machine),
        cmocka_unit_test_setup_teardown(a_return_that_cannot_be_scheduled_is_an_error, make_machine,
                                        remove_machine),
        cmocka_unit_test_setup_teardown(parameters_that_stick_cause_no_loop_of_reboots, make_machine,
                                        remove_machine),
        cmocka_unit_test_setup_teardown(only_a_lock_that_blocks_shutdown_is_refused, make_machine,
                                        remove_machine),
        cmocka_unit_test_setup_teardown(a_first_reboot_that_does_not_happen_leaves_nothing, make_machine,
                                        remove_machine),
        cmocka_unit_test_setup_teardown(a_later_reboot_that_does_not_happen_keeps_the_way_back, make_machine,
                                        remove_machine),
    };
    text_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
