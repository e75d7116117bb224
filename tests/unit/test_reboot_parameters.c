/* What a reboot of a made-up machine puts on the boot line, and which toggles it takes. */
#include "../support/mock_machine.h"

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

TEST(a_mode_replaces_the_hosts_own)
{
    assert_string_equal(parameters("spectre_v2=eibrs mitigations=off", "spectre_v2=off,ibrs", "ibrs"),
                        "spectre_v2=ibrs");
    assert_string_equal(parameters("mds=full,nosmt", "mds=off,full", "full"), "mds=full");
    assert_string_equal(parameters("mitigations=auto,nosmt pti=on mds=off", "mitigations=off,auto", "auto"),
                        "pti=on mitigations=auto");
}

TEST(boot_args_replace_the_hosts_own_on_every_side)
{
    struct plan plan = planned_session->plan;
    plan.vary = text_words(&arena, "x=,nopcid");
    plan.boot_args = text_words(&arena, "{x} preempt=full pti=on");
    const struct survey survey = survey_machine(&arena, &plan, registry_load(&arena));
    struct session *session = planner_plan(&survey, &plan, &err);
    require(session);
    boot("first", "ro nopcid preempt=none nopti");
    static const char *const expected[] = {"ro preempt=full pti=on mitibench.boot=t panic=10",
                                           "ro nopcid preempt=full pti=on mitibench.boot=t panic=10"};
    for (int i = 0; i < COUNT_OF(expected); i++) {
        struct one_shot shot;
        require(campaign_prepare_boot(&machine, session, &session->subruns.items[i], "t", &shot, &err));
        assert_string_equal(reboot_command_line(&arena, &shot.parameters), expected[i]);
    }
    assert_contains(strings_join(&arena, &session->notes, " "), "checked on the boot line alone");
    session_free(session);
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
    const struct strings affected =
        text_words(&arena, "spectre_v2 retpoline mitigations spectre_v2=auto,retpoline");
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

TEST(a_mode_that_the_cpu_lacks_is_refused_before_a_reboot)
{
    steps_for("spectre_v2=off,eibrs", NULL);
    planned_session->machine.facts[FACT_CPU_FLAGS] = "ibrs ibpb";
    assert_contains(steps(), "refused: spectre_v2=eibrs needs the CPU flag ibrs_enhanced");
    planned_session->machine.facts[FACT_CPU_FLAGS] = "ibrs ibrs_enhanced";
    assert_contains(steps(), "Reboot this machine");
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_on_machine(only_conflicting_parameters_go),
        cmocka_unit_test_on_machine(the_on_side_keeps_the_hosts_own_protection),
        cmocka_unit_test_on_machine(a_mode_replaces_the_hosts_own),
        cmocka_unit_test_on_machine(boot_args_replace_the_hosts_own_on_every_side),
        cmocka_unit_test_on_machine(a_mode_that_the_cpu_lacks_is_refused_before_a_reboot),
        cmocka_unit_test_on_machine(kexec_is_refused_where_automatic_ibrs_would_stay),
        cmocka_unit_test_on_machine(what_stays_under_off_is_refused_before_a_reboot),
        cmocka_unit_test_on_machine(explain_takes_only_what_a_boot_can_switch),
    };
    text_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
