/* What /proc/cpuinfo says, which every architecture words differently. */
#include "internal.h"

#include "mitibench/file.h"
#include "mitibench/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

/* The first processor's entry, and any summary, are all that is needed. Reading on would ask every CPU of a
 * large machine for its frequency. */
static const char *read_cpuinfo(struct arena *arena, const char *root)
{
    enum { ENOUGH_BYTES = 8 * KIB };
    char bytes[ENOUGH_BYTES];
    FILE *file = fopen(arena_printf(arena, "%s/proc/cpuinfo", root), "re");
    if (!file)
        return NULL;
    const char *head = text_valid(arena, bytes, fread(bytes, 1, sizeof bytes, file));
    fclose(file);
    /* s390 names the machine only after a list of all processors. */
    return strstr(head, "IBM/S390") ? file_value(arena, "%s/proc/cpuinfo", root) : head;
}

static const char *first_field(struct arena *arena, const char *cpuinfo, const char *const *keys)
{
    const char *value = NULL;
    for (; *keys && !value; keys++)
        value = proc_field(arena, cpuinfo, *keys);
    return value;
}

static const char *arm_name(struct arena *arena, const char *implementer, const char *core_id)
{
    enum { ARM_LIMITED = 0x41 };
    static const struct {
        long id;
        const char *name;
    } cores[] = {
        {0xd03, "Cortex-A53"},  {0xd05, "Cortex-A55"},  {0xd07, "Cortex-A57"}, {0xd08, "Cortex-A72"},
        {0xd09, "Cortex-A73"},  {0xd0a, "Cortex-A75"},  {0xd0b, "Cortex-A76"}, {0xd0c, "Neoverse-N1"},
        {0xd0d, "Cortex-A77"},  {0xd40, "Neoverse-V1"}, {0xd41, "Cortex-A78"}, {0xd49, "Neoverse-N2"},
        {0xd4f, "Neoverse-V2"},
    };
    for (int i = 0; i < COUNT_OF(cores); i++)
        if (strtol(implementer, NULL, 0) == ARM_LIMITED && strtol(core_id, NULL, 0) == cores[i].id)
            return cores[i].name;
    return arena_printf(arena, "Arm implementer %s part %s", implementer, core_id);
}

static const char *cpu_name(struct arena *arena, const char *cpuinfo)
{
    const char *implementer = proc_field(arena, cpuinfo, "CPU implementer");
    const char *core_id = proc_field(arena, cpuinfo, "CPU part");
    if (implementer && core_id)
        return arm_name(arena, implementer, core_id);
    const char *s390 = proc_field(arena, cpuinfo, "processor 0");
    if (s390 && strstr(s390, "machine = "))
        return arena_printf(arena, "IBM Z %s", strstr(s390, "machine = ") + strlen("machine = "));
    /* In order: x86, LoongArch, MIPS, POWER, and RISC-V's two. */
    static const char *const keys[] = {"model name", "Model Name", "cpu model", "cpu", "uarch", "isa", NULL};
    const char *name = first_field(arena, cpuinfo, keys);
    if (!name)
        return NULL;
    const struct strings words = text_words(arena, name);
    return strings_join(arena, &words, " ");
}

void processor_take_flags(struct arena *arena, const char *flags, struct machine *machine)
{
    static const char *const relevant[] = {
        "pti",      "pcid",      "invpcid",  "ibrs",      "ibrs_enhanced",     "ibpb", "stibp", "ssbd",
        "amd_ssbd", "virt_ssbd", "md_clear", "flush_l1d", "arch_capabilities", "ssbs", "sb",    "hypervisor",
    };
    struct strings found = {0};
    for (int i = 0; i < COUNT_OF(relevant); i++)
        if (text_has_word(flags, relevant[i]))
            strings_add(arena, &found, relevant[i]);
    machine->facts[FACT_CPU_FLAGS] = found.count ? strings_join(arena, &found, " ") : NULL;
    /* Only x86, known by its tsc flag, has a flag for PTI. Some distributions' kernels call it kaiser. */
    if (text_has_word(flags, "pti") || text_has_word(flags, "kaiser"))
        machine->facts[FACT_PTI] = "on";
    else if (text_has_word(flags, "tsc"))
        machine->facts[FACT_PTI] = "off";
}

void processor_confirm_pti(struct machine *machine)
{
    if (machine->facts[FACT_PTI] &&
        text_has_word(text_or(named_get(&machine->vulnerabilities, "meltdown"), ""), "PTI"))
        machine->facts[FACT_PTI] = "on";
}

/* The name that the hypervisor gives to the CPU that runs this code. */
static const char *hypervisor_signature(struct arena *arena)
{
#if defined(__x86_64__) || defined(__i386__)
    static const struct named_text known[] = {
        {"KVMKVMKVM", "KVM"},          {"TCGTCGTCGTCG", "QEMU (emulated)"},
        {"Microsoft Hv", "Microsoft"}, {"VMwareVMware", "VMware"},
        {"XenVMMXenVMM", "Xen"},       {"VBoxVBoxVBox", "VirtualBox"},
    };
    unsigned highest_leaf, words[3];
    __cpuid(0x40000000, highest_leaf, words[0], words[1], words[2]);
    (void)highest_leaf;
    const char *signature = arena_copy_bytes(arena, (const char *)words, sizeof words);
    for (int i = 0; i < COUNT_OF(known); i++)
        if (text_equal(signature, known[i].name))
            return known[i].text;
    return text_or(text_trim(text_safe(arena, signature)), NULL);
#else
    (void)arena;
    return NULL;
#endif
}

/* Without x86's flag, firmware can show that there is a hypervisor but not that there is none. */
static const char *firmware_hypervisor(struct arena *arena, const char *root)
{
    const char *vendor = file_value(arena, "%s/sys/class/dmi/id/sys_vendor", root);
    const char *product = file_value(arena, "%s/sys/class/dmi/id/product_name", root);
    if (text_equal(vendor, "QEMU") || (product && strcasestr(product, "virtual")))
        return vendor;
    return proc_field(arena, file_value(arena, "%s/proc/sysinfo", root), "VM00 Control Program");
}

static const char *hypervisor(struct arena *arena, const char *root, const char *flags)
{
    const bool flagged = text_has_word(flags, "hypervisor");
    const char *name = flagged && !*root ? hypervisor_signature(arena) : NULL;
    if (!name)
        name = text_or(file_value(arena, "%s/sys/hypervisor/type", root), NULL);
    if (!name && !flagged && text_has_word(flags, "tsc"))
        return "none";
    if (!name)
        name = firmware_hypervisor(arena, root);
    if (!name && flagged)
        return "unidentified";
    return name;
}

void processor_describe(struct arena *arena, const char *root, struct machine *machine)
{
    static const char *const flag_keys[] = {"flags", "Features", "features", NULL};
    const char *cpuinfo = read_cpuinfo(arena, root);
    const char *flags = text_or(first_field(arena, cpuinfo, flag_keys), "");
    machine->facts[FACT_CPU] = cpu_name(arena, cpuinfo);
    machine->facts[FACT_MICROCODE] = proc_field(arena, cpuinfo, "microcode");
    machine->facts[FACT_HYPERVISOR] = hypervisor(arena, root, flags);
    processor_take_flags(arena, flags, machine);
}

/* It has no flag of its own: the kernel shows Intel's for it. */
bool host_has_automatic_ibrs(struct arena *arena, const char *root)
{
    const char *cpuinfo = read_cpuinfo(arena, root);
    return text_has_word("AuthenticAMD HygonGenuine",
                         text_or(proc_field(arena, cpuinfo, "vendor_id"), "unknown")) &&
           text_has_word(text_or(proc_field(arena, cpuinfo, "flags"), ""), "ibrs_enhanced");
}

bool processor_is_x86(const struct machine *machine)
{
    const char *architecture = text_or(machine->facts[FACT_ARCHITECTURE], "x86_64");
    return strstr(architecture, "86");
}
