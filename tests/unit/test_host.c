/* Snapshots and warnings, from made-up /proc and /sys trees. */
#include "mitibench/file.h"
#include "mitibench/host.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define CPU "sys/devices/system/cpu/"

static struct arena arena;
static char *root;

static int make_root(void **state)
{
    (void)state;
    root = mkdtemp(arena_printf(&arena, "%s/root.XXXXXX", text_or(getenv("TMPDIR"), "/tmp")));
    return !root;
}

static int remove_root(void **state)
{
    (void)state;
    file_remove_tree(root);
    arena_free(&arena);
    return 0;
}

static void put(const char *name, const char *text)
{
    struct error err;
    const char *path = arena_printf(&arena, "%s/%s", root, name);
    assert_true(file_make_folder(path_parent(&arena, path), &err) &&
                file_replace(path, text, strlen(text), &err));
}

static void x86_facts_are_read(void **state)
{
    (void)state;
    put("proc/cpuinfo",
        "model\t: 7\nmodel name\t: Xeon   E5\nmicrocode\t: 0x40\nflags\t: fpu tsc ht pti ssbd\n");
    put("proc/meminfo", "MemTotal:  2097152 kB\n");
    put("proc/sys/kernel/osrelease", "6.1.0\n");
    put("proc/self/status",
        "Seccomp_filters:\t0\nSeccomp:\t0\nSpeculation_Store_Bypass:\tthread force mitigated\n"
        "SpeculationIndirectBranch:\tconditional enabled\n");
    put("proc/self/mounts", "a / ext4 rw\nb /no\\040such xfs rw\nc /no tmpfs rw\n");
    put(CPU "online", "0-3,8\n");
    put(CPU "smt/active", "0\n");
    put(CPU "vulnerabilities/meltdown", "Not affected\n");
    const struct machine machine = host_snapshot(&arena, root, "/");
    static const char *const expected[FACT_COUNT] = {
        [FACT_CPU] = "Xeon E5",     [FACT_MICROCODE] = "0x40",
        [FACT_PTI] = "on",          [FACT_CPU_FLAGS] = "pti ssbd",
        [FACT_MEMORY_MIB] = "2048", [FACT_KERNEL] = "6.1.0",
        [FACT_SSBD] = "on",         [FACT_INDIRECT_BRANCH] = "off",
        [FACT_SECCOMP] = "off",     [FACT_FILE_SYSTEM] = "ext4",
        [FACT_CPUS] = "5",          [FACT_SMT] = "off",
        [FACT_HYPERVISOR] = "none",
    };
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        if (fact != FACT_COMPILER)
            assert_string_equal(text_or(machine.facts[fact], "unknown"), text_or(expected[fact], "unknown"));
    assert_string_equal(named_get(&machine.vulnerabilities, "meltdown"), "Not affected");
}

static void other_architectures_are_named(void **state)
{
    (void)state;
    static const struct named_text cases[] = {
        {"Neoverse-N1", "Features\t: fp ssbs\nCPU implementer\t: 0x41\nCPU part\t: 0xd0c\n"},
        {"POWER9", "processor\t: 0\ncpu\t\t: POWER9\n"},
        {"IBM Z 2964", "vendor_id : IBM/S390\nprocessor 0: version = FF,  machine = 2964\n"},
        {"sifive,u74-mc", "isa\t: rv64imafdc\nuarch\t: sifive,u74-mc\n"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        put("proc/cpuinfo", cases[i].text);
        const struct machine machine = host_snapshot(&arena, root, "/");
        assert_string_equal(machine.facts[FACT_CPU], cases[i].name);
        assert_null(machine.facts[FACT_PTI]);
    }
}

static int count_warnings(const char *load, const char *governor)
{
    const struct machine machine = {.facts = {[FACT_CPUS] = "2", [FACT_GOVERNOR] = governor}};
    struct strings warnings = {0};
    put("proc/loadavg", load);
    host_noise_warnings(&arena, root, &machine, &warnings);
    return warnings.count;
}

static void only_present_noise_warns(void **state)
{
    (void)state;
    assert_int_equal(count_warnings("3.00 1 1 3/90 7", NULL), 1);
    assert_int_equal(count_warnings("3.00 1 1 1/90 7", NULL), 0);
    assert_int_equal(count_warnings("0.10 1 1 3/90 7", "performance"), 0);
    assert_int_equal(count_warnings("", "powersave"), 1);
}

static void busy_time_leaves_out_waiting(void **state)
{
    (void)state;
    assert_true(isnan(host_busy_seconds(root)));
    put("proc/stat", "cpu  100 20 30 9000 800 4 6 70 0 0\ncpu0 1\n");
    assert_true(fabs(host_busy_seconds(root) * (double)sysconf(_SC_CLK_TCK) - 160) < 1e-6);
}

static void real_machine_has_a_usable_cpu(void **state)
{
    (void)state;
    const struct machine machine = host_snapshot(&arena, "", "/proc/not/made/yet");
    assert_string_equal(machine.facts[FACT_CPUS], arena_printf(&arena, "%d", host_usable_cpus()));
    assert_string_equal(machine.facts[FACT_FILE_SYSTEM], "proc");
    assert_true(host_cpu_is_usable(host_quiet_cpu()));
    assert_false(host_cpu_is_usable(-1) || host_cpu_is_usable(1000000));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(x86_facts_are_read, make_root, remove_root),
        cmocka_unit_test_setup_teardown(other_architectures_are_named, make_root, remove_root),
        cmocka_unit_test_setup_teardown(only_present_noise_warns, make_root, remove_root),
        cmocka_unit_test_setup_teardown(busy_time_leaves_out_waiting, make_root, remove_root),
        cmocka_unit_test_setup_teardown(real_machine_has_a_usable_cpu, make_root, remove_root),
    };
    text_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
