/* Reads the modes of boot toggles back from the texts that kernels report. */
#include "../support/unit.h"

#include "mitibench/boot_mode.h"
#include "mitibench/configuration.h"

static struct arena arena;

static struct machine machine_with(const char *toggle, const char *report, const char *boot_line)
{
    struct machine machine = {
        .facts = {[FACT_ARCHITECTURE] = "x86_64", [FACT_BOOT_LINE] = boot_line, [FACT_SMT] = "on"}};
    named_set(&arena, &machine.vulnerabilities, text_or(toggle_find(toggle)->vulnerability, "spectre_v1"),
              report);
    return machine;
}

/* Each mode that passes, were the kernel booted for it and reported this. '?' marks the boot line alone. */
static const char *passing(const char *architecture, const char *smt, const char *name, const char *report)
{
    const struct toggle *toggle = toggle_find(name);
    const struct strings values = toggle_values(&arena, toggle, architecture);
    struct strings found = {0};
    EACH (value, values) {
        struct machine machine =
            machine_with(name, report, toggle_value_parameter(&arena, toggle, *value, architecture));
        machine.facts[FACT_ARCHITECTURE] = architecture;
        machine.facts[FACT_SMT] = smt;
        const struct mode_reading reading = boot_mode_read(&arena, toggle, *value, &machine);
        if (reading.is_in_force)
            strings_add(&arena, &found,
                        arena_printf(&arena, "%s%s", *value,
                                     text_starts(reading.mechanism, BOOT_LINE_ONLY) ? "?" : ""));
    }
    return strings_join(&arena, &found, " ");
}

TEST(a_report_passes_for_its_own_mode_and_no_other)
{
    static const char *const cases[][3] = {
        {"spectre_v2", "Vulnerable; STIBP: disabled; BHI: Retpoline", "auto"},
        {"spectre_v2", "Mitigation: Retpolines; IBPB: conditional; IBRS_FW",
         "auto force retpoline retpoline,generic"},
        {"spectre_v2", "Mitigation; Full generic retpoline, IBRS_FW",
         "auto force retpoline retpoline,generic"},
        {"spectre_v2", "Mitigation: Full AMD retpoline",
         "auto force retpoline retpoline,lfence retpoline,amd"},
        {"spectre_v2", "Vulnerable: LFENCE; STIBP: disabled", "auto force retpoline,lfence retpoline,amd"},
        {"spectre_v2", "Mitigation: IBRS; IBPB: conditional", "auto force ibrs"},
        {"spectre_v2", "Mitigation: Enhanced / Automatic IBRS; BHI: Retpoline", "auto force eibrs"},
        {"spectre_v2", "Mitigation: Enhanced IBRS + Retpolines, RSB filling", "auto force eibrs,retpoline"},
        {"spectre_v2", "Mitigation: Enhanced / Automatic IBRS + LFENCE", "auto force eibrs,lfence"},
        {"spectre_v2", "Vulnerable: eIBRS with unprivileged eBPF", "auto force eibrs"},
        {"spectre_v2", "Vulnerable: eIBRS+LFENCE with unprivileged eBPF and SMT", "auto force eibrs,lfence"},
        {"spectre_v2_user", "Mitigation: IBRS; IBPB: conditional; STIBP: conditional",
         "auto prctl? seccomp?"},
        {"spectre_v2_user", "Mitigation: IBRS; IBPB: always-on; STIBP: conditional",
         "auto prctl,ibpb? seccomp,ibpb?"},
        {"spectre_v2_user", "Mitigation: IBRS; IBPB: always-on; STIBP: forced", "auto"},
        {"spectre_v2_user", "Mitigation: Retpolines; STIBP: disabled", "auto"},
        {"spectre_bhi", "Mitigation: IBRS; BHI: Vulnerable, KVM: SW loop", "vmexit"},
        {"spectre_bhi", "Mitigation: IBRS; BHI: SW loop, KVM: SW loop", ""},
        {"spec_store_bypass_disable", "Mitigation: Speculative Store Bypass disabled via prctl",
         "auto prctl"},
        {"spec_store_bypass_disable", "Mitigation: Speculative Store Bypass disabled via prctl and seccomp",
         "auto seccomp"},
        {"l1tf", "Mitigation: PTE Inversion; VMX: conditional cache flushes, SMT vulnerable",
         "flush flush,nowarn?"},
        {"l1tf", "Mitigation: PTE Inversion", "flush? flush,nowarn?"},
        {"mds", "Vulnerable: Clear CPU buffers attempted, no microcode; SMT Host state unknown", "full"},
        {"tsx_async_abort", "Mitigation: TSX disabled", ""},
        {"retbleed", "Mitigation: untrained return thunk; SMT vulnerable",
         "auto auto,nosmt unret unret,nosmt force"},
        {"retbleed", "Mitigation: IBPB; SMT vulnerable", "auto auto,nosmt ibpb ibpb,nosmt force"},
        {"retbleed", "Mitigation: Stuffing", "auto auto,nosmt stuff force"},
        {"retbleed", "Mitigation: Enhanced IBRS", "auto auto,nosmt force"},
        {"retbleed", "Not affected", "auto auto,nosmt"},
        {"spec_rstack_overflow", "Vulnerable: Safe RET, no microcode", "safe-ret"},
        {"spec_rstack_overflow", "Vulnerable: Microcode, no safe RET", "microcode"},
        {"spec_rstack_overflow", "Vulnerable: No microcode", ""},
        {"spec_rstack_overflow", "Mitigation: IBPB", "ibpb"},
        {"spec_rstack_overflow", "Mitigation: IBPB on VMEXIT only", "ibpb-vmexit"},
        {"gather_data_sampling", "Mitigation: AVX disabled, no microcode", "force"},
        {"gather_data_sampling", "Mitigation: Microcode", ""},
        {"indirect_target_selection", "Mitigation: Aligned branch/return thunks", "auto force"},
        {"indirect_target_selection", "Mitigation: Vulnerable, KVM: Not affected", "auto force vmexit"},
        {"indirect_target_selection", "Mitigation: Retpolines, Stuffing RSB", "auto force stuff"},
        {"tsa", "Mitigation: Clear CPU buffers: user/kernel boundary", "user"},
        {"tsa", "Mitigation: Clear CPU buffers: VM", "vm"},
        {"tsa", "Mitigation: Clear CPU buffers", ""},
        {"vmscape", "Mitigation: IBPB before exit to userspace", "auto ibpb force"},
        {"vmscape", NULL, ""},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(passing("x86_64", "on", cases[i][0], cases[i][1]), cases[i][2]);
}

TEST(a_mode_with_nosmt_needs_smt_off)
{
    static const char flushes[] = "Mitigation: PTE Inversion; VMX: cache flushes";
    assert_string_equal(passing("x86_64", "off", "mds", "Mitigation: Clear CPU buffers"), "full full,nosmt");
    assert_string_equal(passing("x86_64", "off", "l1tf", flushes), "full full,force?");
    assert_string_equal(passing("x86_64", "on", "l1tf", flushes), "");
}

TEST(arm64_has_modes_of_its_own)
{
    const struct toggle *store_bypass = toggle_find("spec_store_bypass_disable");
    assert_string_equal(passing("aarch64", NULL, "spectre_v2", "Mitigation: CSV2, but not BHB"),
                        "auto nospectre_bhb");
    assert_string_equal(passing("aarch64", NULL, "spectre_v2", "Mitigation: CSV2, BHB"), "auto");
    assert_string_equal(toggle_value_parameter(&arena, store_bypass, "kernel", "aarch64"), "ssbd=kernel");
    assert_null(toggle_value_parameter(&arena, store_bypass, "kernel", "x86_64"));
    assert_null(toggle_value_parameter(&arena, store_bypass, "prctl", "aarch64"));
    assert_string_equal(toggle_value_find(&arena, store_bypass, "Force_On"), "on");
}

static bool has(const char *toggle, const char *mode, const char *report, const char *boot_line)
{
    const struct machine machine = machine_with(toggle, report, boot_line);
    return toggle_has_value(toggle_find(toggle), mode, &machine);
}

TEST(the_kernels_choice_needs_a_boot_line_that_leaves_it_the_choice)
{
    assert_true(has("pti", "auto", "Mitigation: PTI", "ro quiet -- nopti"));
    assert_true(has("pti", "auto", "Mitigation: PTI", "pti=on pti=auto"));
    assert_false(has("pti", "auto", "Mitigation: PTI", "pti=auto pti=on"));
    assert_false(has("pti", "auto", "Vulnerable", "nopti"));
    assert_false(has("pti", "auto", "Vulnerable", "mitigations=off"));
    assert_false(has("spectre_v2", "force", "Mitigation: Retpolines", "ro"));
    assert_true(has("spectre_v2", "retpoline", "Mitigation: Retpolines", "ro"));
}

TEST(a_kernel_that_ignores_attack_vectors_is_found_out)
{
    static const char *const modes[] = {"auto,no_user_kernel", "auto,nosmt,no_guest_host,no_user_kernel"};
    for (int i = 0; i < COUNT_OF(modes); i++) {
        const char *line = arena_printf(&arena, "mitigations=%s", modes[i]);
        assert_true(has("mitigations", modes[i], "Vulnerable: __user pointer sanitization", line));
        assert_false(has("mitigations", modes[i], "Mitigation: usercopy/swapgs barriers", line));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_report_passes_for_its_own_mode_and_no_other),
        cmocka_unit_test(a_mode_with_nosmt_needs_smt_off),
        cmocka_unit_test(arm64_has_modes_of_its_own),
        cmocka_unit_test(the_kernels_choice_needs_a_boot_line_that_leaves_it_the_choice),
        cmocka_unit_test(a_kernel_that_ignores_attack_vectors_is_found_out),
    };
    text_init();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
