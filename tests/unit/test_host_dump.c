/* Saved dumps, and the classes of the kernel's texts. The expected classes are model-labelled. */
#include "mitibench/file.h"
#include "mitibench/host.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static struct arena arena;

static char class_letter(const char *text)
{
    return (const char[]){
        [CLASS_NOT_AFFECTED] = '-', [CLASS_MITIGATED] = 'M',  [CLASS_PARTLY_MITIGATED] = 'P',
        [CLASS_OPT_IN] = 'O',       [CLASS_VULNERABLE] = 'V', [CLASS_UNKNOWN] = '?'}[vulnerability_classify(
        text)];
}

/* One class letter for each vulnerability, in the file's order. */
static const struct {
    const char *file, *classes, *pti;
} corpus[] = {
    {"amd-a10-off.lscpu.txt", "----VVV--", "off"},
    {"amd-cezanne-linux-7.0.sysfs.txt", "-----------MOMM-M-M", NULL},
    {"amd-epyc-7451.sysfs.txt", "--OMM", NULL},
    {"amd-wsl2.lscpu.txt", "--------VOMM--", "off"},
    {"arm64-csv2-not-bhb.lscpu.txt", "----OMP--", NULL},
    {"arm64-grace.lscpu.txt", "---------OM---", NULL},
    {"intel-bhi-dis-s.lscpu.txt", "------M--OMM--", "off"},
    {"intel-celeron-m-32bit.lscpu.txt", "MVVVVMM--", "off"},
    {"intel-core2-module.lscpu.txt", "MMVMP", "on"},
    {"intel-french-wrapped.lscpu.txt", "MPPMPOMMM-", "on"},
    {"intel-i5-8250u-off.sysfs.txt", "MPVVVVVVV-", NULL},
    {"intel-i5-8250u-on.sysfs.txt", "MPPMPOMMM-", NULL},
    {"intel-linux-6.2.sysfs.txt", "------OMM--", NULL},
    {"intel-processor-vulnerable.lscpu.txt", "V---OMM--", "off"},
    {"intel-xen-pv.lscpu.txt", "VMM?OMM?-", "off"},
    {"intel-xeon-vendor-wording.lscpu.txt", "PMVMV", "on"},
    {"jan-2018-three-files.sysfs.txt", "MVV", NULL},
    {"loongarch-guest.lscpu.txt", "---------------", NULL},
    {"power9-qemu-5.5.sysfs.txt", "-M-MM-MM", NULL},
    {"riscv-spacemit.lscpu.txt", "--------------", NULL},
    {"s390-z13-guest.sysfs.txt", "---MM", NULL},
};

static struct machine read_corpus(const char *file)
{
    const char *folder =
        arena_printf(&arena, "%s/corpus/machines", text_or(getenv("MITIBENCH_SHARED"), "../shared"));
    struct machine machine;
    struct error err;
    if (!file_exists(folder)) {
        print_message("SKIP: the corpus of machine dumps is absent\n");
        skip();
    }
    if (!host_read_dump(&arena, arena_printf(&arena, "%s/%s", folder, file), &machine, &err))
        fail_msg("%s", err.message);
    return machine;
}

static void corpus_is_classified(void **state)
{
    (void)state;
    for (int i = 0; i < COUNT_OF(corpus); i++) {
        const struct machine machine = read_corpus(corpus[i].file);
        char *classes = ARENA_ARRAY(&arena, char, machine.vulnerabilities.count + 1);
        EACH (item, machine.vulnerabilities)
            classes[INDEX_OF(item, machine.vulnerabilities)] = class_letter(item->text);
        if (!text_equal(classes, corpus[i].classes) || !text_equal(machine.facts[FACT_PTI], corpus[i].pti))
            fail_msg("%s: %s, pti %s", corpus[i].file, classes, text_or(machine.facts[FACT_PTI], "unknown"));
        assert_non_null(named_get(&machine.vulnerabilities, "spectre_v2"));
    }
}

static void french_wrapped_dump_is_rejoined(void **state)
{
    (void)state;
    const struct machine machine = read_corpus("intel-french-wrapped.lscpu.txt");
    assert_string_equal(machine.facts[FACT_CPU], "Intel(R) Core(TM) i5-8250U CPU @ 1.60GHz");
    assert_string_equal(machine.facts[FACT_CPUS], "8");
    assert_string_equal(machine.facts[FACT_SMT], "on");
    assert_true(text_has_word(machine.facts[FACT_CPU_FLAGS], "md_clear"));
    assert_string_equal(named_get(&machine.vulnerabilities, "spec_store_bypass"),
                        "Mitigation; Speculative Store Bypass disabled via prctl and seccomp");
}

static bool read_text(const char *text, struct machine *machine, struct error *err)
{
    char *path = arena_printf(&arena, "%s/dump.XXXXXX", text_or(getenv("TMPDIR"), "/tmp"));
    const int fd = mkstemp(path);
    assert_true(file_write_all(fd, text, strlen(text)));
    close(fd);
    const bool ok = host_read_dump(&arena, path, machine, err);
    unlink(path);
    return ok;
}

static void every_layout_reads_alike(void **state)
{
    (void)state;
    static const char *const layouts[] = {
        "a@b:/sys/devices/system/cpu/vulnerabilities$ grep . *\r\n\r\nmmio_stale_data:Mitigation: Clear CPU "
        "buffers\r\n",
        "\xEF\xBB\xBF./mmio_stale_data:Mitigation: Clear CPU buffers",
        "title\r\033[35m\033[Kmmio_stale_data\033[m:Mitigation: Clear CPU buffers\033[0m\r",
        "My laptop\nVulnerability Mmio stale data:   Mitigation: Clear CPU buffers  \n",
        "Vulnerabilities:\n  Mmio stale data: Mitigation: Cl\n                   ear CPU buffer\n            "
        "       s\n",
        "Vulnerabilities:\n  Mmio stale data: Mitigation:\n                   Clear CPU\n                   "
        "buffers\n",
    };
    for (int i = 0; i < COUNT_OF(layouts); i++) {
        struct machine machine;
        struct error err;
        assert_true(read_text(layouts[i], &machine, &err));
        assert_int_equal(machine.vulnerabilities.count, 1);
        assert_string_equal(machine.vulnerabilities.items[0].name, "mmio_stale_data");
        assert_string_equal(machine.vulnerabilities.items[0].text, "Mitigation: Clear CPU buffers");
    }
}

static void useless_dumps_are_refused(void **state)
{
    (void)state;
    static const struct named_text cases[] = {
        {"", "names no CPU"},
        {"note: buy milk\n", "names no CPU"},
        {"KVM: Mitigation: VMX disabled\nNot affected\n", "names no CPU"},
        {"mds:Vulnerable\nmds:Not affected\n", "twice"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct machine machine;
        struct error err;
        assert_false(read_text(cases[i].name, &machine, &err));
        assert_non_null(strstr(err.message, cases[i].text));
    }
}

static void wordings_are_classified(void **state)
{
    (void)state;
    /* The class letter, then '$' where the work is done in spite of "Vulnerable". */
    static const char *const cases[] = {
        "- Not affected",
        "? Unknown: No mitigations",
        "? Unknown (XEN PV detected, hypervisor mitigation required)",
        "V Mitigation: Vulnerable, KVM: Not affected",
        "V Mitigation: None",
        "V$Vulnerable: Clear CPU buffers attempted, no microcode",
        "V$Vulnerable: Safe RET, no microcode",
        "V$Mitigation: safe RET, no microcode",
        "V$Vulnerable: Microcode, no safe RET",
        "V$Vulnerable: LFENCE",
        "V$Vulnerable: eIBRS with unprivileged eBPF",
        "V$Vulnerable: Unprivileged eBPF enabled",
        "V$Vulnerable: untrained return thunk / IBPB on non-AMD based uarch",
        "V$Vulnerable: Minimal AMD ASM retpoline",
        "V Vulnerable; SMT vulnerable",
        "V Vulnerable: No microcode",
        "V KVM: Vulnerable",
        "V Processor vulnerable",
        "P Mitigation: Clear CPU buffers; SMT vulnerable",
        "P Mitigation: Retpolines; BHI: Vulnerable",
        "P Mitigation: IBRS; PBRSB-eIBRS: Vulnerable",
        "P Mitigation: PTE Inversion; VMX: vulnerable",
        "P Mitigation: CSV2, but not BHB",
        "P Mitigation: Retpolines - vulnerable module loaded",
        "O Mitigation: Speculative Store Bypass disabled via prctl and seccomp",
        "M Mitigation: Clear CPU buffers; SMT Host state unknown",
        "M Mitigation: Retpolines; BHI: Not affected",
        "? Something new",
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        if (class_letter(cases[i] + 2) != cases[i][0] ||
            vulnerability_still_costs(cases[i] + 2) != (cases[i][1] == '$'))
            fail_msg("%s", cases[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(corpus_is_classified),     cmocka_unit_test(french_wrapped_dump_is_rejoined),
        cmocka_unit_test(every_layout_reads_alike), cmocka_unit_test(useless_dumps_are_refused),
        cmocka_unit_test(wordings_are_classified),
    };
    text_init();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
