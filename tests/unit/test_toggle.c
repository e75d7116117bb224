/* Offers from made-up probes, and the real controls in a child. */
#include "mitibench/builder.h"
#include "mitibench/file.h"
#include "mitibench/host.h"
#include "mitibench/toggle.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define MODE "Mitigation: Retpolines; "

static struct arena arena;
static struct machine machine;
static struct probe probe;

/* A machine with SMT on which every call works. */
static int reset(void **state)
{
    (void)state;
    machine = (struct machine){
        .facts = {[FACT_ARCHITECTURE] = "x86_64", [FACT_SMT] = "on", [FACT_CPU_FLAGS] = "flush_l1d"}};
    named_set(&arena, &machine.vulnerabilities, "spectre_v2", MODE "IBPB: conditional; STIBP: conditional");
    probe = (struct probe){.speculation = {3, 3, 5}, .retpoline_thunks = 2};
    for (int control = 0; control < CONTROL_COUNT; control++) {
        probe.inherited.state[control] = probe.off[control].read_back = SWITCH_OFF;
        probe.on[control].read_back = SWITCH_ON;
    }
    return 0;
}

static void expect(const char *name, bool available, const char *words)
{
    const struct toggle_support support = toggle_support_of(&arena, name, &machine, &probe);
    const char *text = support.available ? support.mechanism : support.reason;
    if (support.available != available || !strstr(text, words) || strlen(support.state) > 13)
        fail_msg("%s: wanted \"%s\", got %s: \"%s\"", name, words, support.state, text);
}

static void names_are_forgiving(void **state)
{
    (void)state;
    assert_string_equal(toggle_find("KPTI")->name, "pti");
    assert_string_equal(toggle_find("Indirect_Branch")->name, "indirect-branch");
    assert_null(toggle_find("ssb"));
    for (int i = 0; i < toggle_count; i++) {
        assert_ptr_equal(toggle_find(toggles[i].name), &toggles[i]);
        assert_false(toggle_support_of(&arena, toggles[i].name, &machine, NULL).available);
    }
}

static void fixed_speculation_is_refused(void **state)
{
    static const struct {
        const char *name, *architecture;
        int answer, error;
        const char *words;
    } cases[] = {
        {"ssbd", "x86_64", 4, ENXIO, "spec_store_bypass_disable=prctl"},
        {"ssbd", "x86_64", 9, EPERM, "parent process"},
        {"ssbd", "x86_64", 2, ENXIO, "off for the whole machine"},
        {"ssbd", "x86_64", 0, ENXIO, "not affected"},
        {"ssbd", "x86_64", -EINVAL, EINVAL, "4.17"},
        {"ssbd", "aarch64", 2, EPERM, "ssbd=kernel"},
        {"ssbd", "x86_64", 3, 0, "read back alike"},
        {"indirect-branch", "x86_64", 4, 0, "every process"},
        {"indirect-branch", "aarch64", -ENODEV, ENODEV, "Only x86"},
        {"l1d-flush", "x86_64", 8, EPERM, "l1d_flush=on"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const enum control control = toggle_find(cases[i].name)->control;
        reset(state);
        machine.facts[FACT_ARCHITECTURE] = cases[i].architecture;
        probe.speculation[control] = cases[i].answer;
        probe.on[control] = probe.off[control] = (struct attempt){cases[i].error, SWITCH_OFF};
        expect(cases[i].name, false, cases[i].words);
    }
}

static void stibp_is_named_only_where_it_moves(void **state)
{
    (void)state;
    static const struct {
        const char *text, *name;
        bool available;
        const char *words;
    } cases[] = {
        {MODE "IBPB: conditional; STIBP: conditional", "stibp", true, "IBPB and STIBP"},
        {MODE "IBPB: always-on; STIBP: conditional", "stibp", true, "STIBP only"},
        {MODE "IBPB: conditional; STIBP: always-on", "STIBP", false, "both arms"},
        {MODE "IBPB: always-on; STIBP: disabled", "indirect-branch", false, "would not differ"},
        {"Mitigation: Enhanced IBRS, IBPB: conditional", "stibp", false, "enhanced IBRS"},
        {MODE "IBPB: conditional; STIBP: disabled", "stibp", false, "no SMT"},
        {MODE "IBPB: conditional; STIBP: disabled", "indirect-branch", true,
         "IBPB only: this CPU has no SMT"},
    };
    machine.facts[FACT_SMT] = "off";
    machine.facts[FACT_SMT_CONTROL] = "notsupported";
    for (int i = 0; i < COUNT_OF(cases); i++) {
        named_set(&arena, &machine.vulnerabilities, "spectre_v2", cases[i].text);
        expect(cases[i].name, cases[i].available, cases[i].words);
    }
}

static void other_toggles_explain_themselves(void **state)
{
    (void)state;
    expect("ssbd", true, "SSBD");
    expect("l1d-flush", false, "SIGBUS");
    expect("core-sched", true, "cookie");
    expect("seccomp", true, "not a CPU mitigation");
    expect("user-retpoline", true, "not in the kernel");
    expect("kpti", false, "pti=");
    probe.on[CONTROL_CORE_SCHED].error = EINVAL;
    expect("core-sched", false, "CONFIG_SCHED_CORE");
    machine.facts[FACT_SMT] = "off";
    expect("l1d-flush", true, "flush");
    probe.inherited.state[CONTROL_SECCOMP] = SWITCH_ON;
    expect("seccomp", false, "container");
    probe.retpoline_thunks = 0;
    expect("user-retpoline", false, "no retpolines");
}

static void boot_states_come_from_the_kernel(void **state)
{
    (void)state;
    named_set(&arena, &machine.vulnerabilities, "meltdown", "Not affected");
    machine.facts[FACT_PTI] = "on";
    machine.facts[FACT_BOOT_LINE] = "mitigations=off";
    assert_int_equal(toggle_state(toggle_find("pti"), &machine), SWITCH_ON);
    assert_int_equal(toggle_state(toggle_find("retpoline"), &machine), SWITCH_ON);
    assert_int_equal(toggle_state(toggle_find("mitigations"), &machine), SWITCH_ON);
    named_set(&arena, &machine.vulnerabilities, "spectre_v2", "Mitigation: IBRS; BHI: Retpoline");
    assert_int_equal(toggle_state(toggle_find("retpoline"), &machine), SWITCH_OFF);
    named_set(&arena, &machine.vulnerabilities, "spectre_v2", "Vulnerable; IBPB: disabled");
    assert_int_equal(toggle_state(toggle_find("mitigations"), &machine), SWITCH_OFF);
}

static void report(const char *file, const char *text)
{
    named_set(&arena, &machine.vulnerabilities, file, text);
}

static void a_warning_in_place_of_the_fields_refuses_no_working_control(void **state)
{
    (void)state;
    static const char *const warnings[] = {"Vulnerable: eIBRS with unprivileged eBPF", "Vulnerable: LFENCE",
                                           "Vulnerable: eIBRS+LFENCE with unprivileged eBPF and SMT"};
    for (int i = 0; i < COUNT_OF(warnings); i++) {
        report("spectre_v2", warnings[i]);
        expect("indirect-branch", true, "does not say which");
        expect("stibp", false, "does not say whether");
    }
    report("spectre_v2", "Vulnerable: LFENCE; IBPB: always-on; STIBP: disabled");
    expect("indirect-branch", false, "would not differ");
}

static void what_stays_under_off_is_not_offered(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"tsx_async_abort", "Mitigation: TSX disabled", "tsx=on"},
        {"tsx_async_abort", "Mitigation: Clear CPU buffers; SMT vulnerable", "--via reboot"},
        {"srbds", "Mitigation: TSX disabled", "tsx=on"},
        {"gather_data_sampling", "Mitigation: Microcode (locked)", "firmware"},
        {"gather_data_sampling", "Mitigation: Microcode", "--via reboot"},
        {"retbleed", "Mitigation: Enhanced IBRS", "Vary spectre_v2"},
        {"retbleed", "Mitigation: IBRS", "--via reboot"},
        {"l1tf", "Mitigation: PTE Inversion", "kvm_intel"},
        {"l1tf", "Mitigation: PTE Inversion; VMX: conditional cache flushes, SMT vulnerable", "--via reboot"},
        {"l1tf", "Mitigation: PTE Inversion; VMX: vulnerable", "--via reboot"},
        {"spectre_bhi", MODE "BHI: Retpoline", "Vary spectre_v2"},
        {"spectre_v2_user", "Vulnerable: eIBRS with unprivileged eBPF", "unprivileged_bpf_disabled"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        report(toggle_find(cases[i][0])->vulnerability, cases[i][1]);
        expect(cases[i][0], false, cases[i][2]);
    }
}

static const char *arm64_side(const char *name, enum switch_state side)
{
    return toggle_boot_parameter(&arena, toggle_find(name), side, "aarch64");
}

static void arm64_gets_its_own_parameters(void **state)
{
    (void)state;
    machine.facts[FACT_ARCHITECTURE] = "aarch64";
    assert_string_equal(arm64_side("spectre_v2", SWITCH_OFF), "nospectre_v2 nospectre_bhb");
    assert_string_equal(arm64_side("spectre_v2", SWITCH_ON), "");
    assert_string_equal(arm64_side("spec_store_bypass_disable", SWITCH_OFF), "ssbd=force-off");
    assert_string_equal(arm64_side("spec_store_bypass_disable", SWITCH_ON), "ssbd=force-on");
    assert_string_equal(arm64_side("pti", SWITCH_OFF), "kpti=0");
    report("spectre_v1", "Mitigation: __user pointer sanitization");
    expect("spectre_v1", false, "no parameter removes it");
    expect("retpoline", false, "Only x86");
}

static const char *shown_state(const char *name)
{
    return toggle_support_of(&arena, name, &machine, &probe).state;
}

static void arm64_states_are_read_back(void **state)
{
    (void)state;
    machine.facts[FACT_ARCHITECTURE] = "aarch64";
    report("spectre_v1", "Mitigation: __user pointer sanitization");
    report("spectre_v2", "Mitigation: CSV2, BHB");
    assert_string_equal(shown_state("spectre_v2"), "on");
    report("spectre_v2", "Mitigation: Branch predictor hardening, but not BHB");
    assert_string_equal(shown_state("spectre_v2"), "incomplete");
    report("spectre_v2", "Mitigation: CSV2, but not BHB");
    assert_int_equal(toggle_state(toggle_find("spectre_v2"), &machine), SWITCH_OFF);
    assert_string_equal(shown_state("mitigations"), "on");
    machine.facts[FACT_BOOT_LINE] = "mitigations=off";
    assert_string_equal(shown_state("mitigations"), "off");

    report("spec_store_bypass", "Mitigation: Speculative Store Bypass disabled via prctl");
    assert_string_equal(shown_state("spec_store_bypass_disable"), "per process");
    machine.facts[FACT_BOOT_LINE] = "ro ssbd=force-on";
    assert_string_equal(shown_state("spec_store_bypass_disable"), "on");
    machine.facts[FACT_SSBD] = "off"; /* the kernel did not obey */
    assert_string_equal(shown_state("spec_store_bypass_disable"), "per process");
}

static void check_in_child(enum control control, enum switch_state side)
{
    const pid_t child = fork();
    if (child == 0) {
        struct controls request = {0};
        enum control failed;
        request.state[control] = side;
        _exit(controls_apply(&request, &failed) || controls_read_one(control) != side);
    }
    siginfo_t end;
    assert_int_equal(waitid(P_PID, (id_t)child, &end, WEXITED | WNOWAIT), 0);
    const enum switch_state shown = controls_read_thread(child, child).state[control];
    waitpid(child, NULL, 0);
    assert_int_equal(end.si_status, 0);
    if (controls_read_thread(getpid(), getpid()).state[control] != SWITCH_UNKNOWN)
        assert_int_equal(shown, side);
}

static void real_controls_read_back(void **state)
{
    (void)state;
    const struct machine here = host_snapshot(&arena, "", ".");
    struct probe found = toggle_probe();
    builder_probe(&found);
    int checked = 0;
    for (int i = 0; i < toggle_count; i++) {
        if (toggles[i].kind != TOGGLE_PROCESS ||
            !toggle_support_of(&arena, toggles[i].name, &here, &found).available)
            continue;
        check_in_child(toggles[i].control, SWITCH_OFF);
        check_in_child(toggles[i].control, SWITCH_ON);
        checked++;
    }
    if (!checked) {
        print_message("SKIP: no control can be switched here\n");
        skip();
    }
}

static void only_the_second_build_has_thunks(void **state)
{
    (void)state;
    const char *build = arena_printf(&arena, "%s/../..", path_parent(&arena, path_self(&arena)));
    const char *second = arena_printf(&arena, "%s/" MICRO_RETPOLINE, build);
    assert_int_equal(builder_read_back("/dev/null"), SWITCH_UNKNOWN);
    if (!file_exists(second)) {
        print_message("SKIP: there is no retpoline build\n");
        skip();
    }
    assert_int_equal(builder_read_back(arena_printf(&arena, "%s/" MICRO_PLAIN, build)), SWITCH_OFF);
    assert_int_equal(builder_read_back(second), SWITCH_ON);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(names_are_forgiving, reset),
        cmocka_unit_test(fixed_speculation_is_refused),
        cmocka_unit_test_setup(stibp_is_named_only_where_it_moves, reset),
        cmocka_unit_test_setup(other_toggles_explain_themselves, reset),
        cmocka_unit_test_setup(boot_states_come_from_the_kernel, reset),
        cmocka_unit_test_setup(a_warning_in_place_of_the_fields_refuses_no_working_control, reset),
        cmocka_unit_test_setup(what_stays_under_off_is_not_offered, reset),
        cmocka_unit_test_setup(arm64_gets_its_own_parameters, reset),
        cmocka_unit_test_setup(arm64_states_are_read_back, reset),
        cmocka_unit_test(real_controls_read_back),
        cmocka_unit_test(only_the_second_build_has_thunks),
    };
    text_init();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
