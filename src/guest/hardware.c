/* A guest's processor and memory: QEMU's options for them, and whether it can give them. */
#include "internal.h"

#include "mitibench/file.h"
#include "mitibench/host.h"
#include "mitibench/regex.h"
#include "mitibench/smt.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { MOST_MEMORY_MIB = 4096, MOST_MEMORY_32_BIT_MIB = 768, MOST_KVM_CPUS = 64, EMULATED_CPUS = 2 };

/* The kernel offers these on an emulated EPYC, and not on Nehalem. */
static bool needs_epyc(const struct configuration *configuration)
{
    for (int i = 0; configuration && i < configuration->toggles.count; i++) {
        const struct toggle *toggle = toggle_find(configuration->toggles.items[i].name);
        if (toggle && toggle->vulnerability &&
            text_has_word("spec_store_bypass retbleed spec_rstack_overflow", toggle->vulnerability))
            return true;
    }
    return false;
}

static const char *cpu_model(const struct guest_boot *boot)
{
    if (boot->plan->guest_cpu)
        return boot->plan->guest_cpu;
    if (!boot->emulated)
        return "host";
    return needs_epyc(boot->configuration) ? "EPYC,check=off" : "Nehalem";
}

static int cpu_count(const struct guest_boot *boot)
{
    if (!isnan(boot->plan->guest_cpus))
        return (int)boot->plan->guest_cpus;
    return boot->emulated ? EMULATED_CPUS : int_min(host_usable_cpus(), MOST_KVM_CPUS);
}

static bool switches_smt(const struct guest_boot *boot)
{
    return boot->configuration && configuration_setting(boot->configuration, SMT_TOGGLE);
}

/* KVM's virtual CPUs are not tied to sibling threads, so they are not presented as such. The emulator has
 * siblings only on Intel's models, so one that the user chose gets them only when the plan needs them. */
static int threads_a_core(const struct guest_boot *boot)
{
    if (!boot->emulated || cpu_count(boot) % 2 != 0)
        return 1;
    if (boot->plan->guest_cpu)
        return switches_smt(boot) ? 2 : 1;
    return needs_epyc(boot->configuration) ? 1 : 2;
}

static double host_memory_mib(void)
{
    return (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / MIB;
}

int guest_memory_mib(const struct plan *plan)
{
    if (!isnan(plan->guest_memory_mib))
        return (int)plan->guest_memory_mib;
    return int_min((int)(host_memory_mib() / 2),
                   plan->architecture ? MOST_MEMORY_32_BIT_MIB : MOST_MEMORY_MIB);
}

struct strings guest_qemu_command(struct arena *arena, const struct guest_boot *boot)
{
    struct strings words = text_words(
        arena,
        arena_printf(
            arena,
            GUEST_QEMU
            " -accel %s -smp %d,threads=%d -m %d -nodefaults -no-user-config -nic none -display none -cpu",
            boot->emulated ? "tcg" : "kvm", cpu_count(boot), threads_a_core(boot),
            guest_memory_mib(boot->plan)));
    strings_add(arena, &words, cpu_model(boot));
    return words;
}

/* From QEMU's warnings, such as "TCG doesn't support requested feature: CPUID.01H:ECX.pcid [bit 17]". */
static struct strings lacking_features(struct arena *arena, const char *said)
{
    static struct regex *warning;
    struct strings features = {0};
    regex_fixed(&warning, "doesn't support requested feature: \\S*?\\.([a-z][\\w.-]*+) \\[bit");
    for (enum regex_outcome found = regex_search(warning, said, strlen(said), 0); found == REGEX_HIT;
         found = regex_next(warning))
        strings_add_once(arena, &features, regex_group(arena, warning, 1));
    return features;
}

/* As "+pcid", "pcid" or "pcid=on". QEMU takes '_' for '-'. */
static bool asks_for(struct arena *arena, const char *model, const char *feature)
{
    const struct strings words = text_split(arena, text_replace(arena, model, "_", "-"), ",");
    const char *name = text_replace(arena, feature, "_", "-");
    EACH (word, words)
        if (text_equal(*word, name) || text_equal(*word, arena_printf(arena, "+%s", name)) ||
            text_starts(*word, arena_printf(arena, "%s=", name)))
            return true;
    return false;
}

static bool refuse_model(struct arena *arena, const char *model, struct error *err)
{
    const char *said = arena_copy(arena, err->message), *own = strstr(said, GUEST_QEMU ": ");
    return error_refuse(
        err, "QEMU cannot make the CPU '%s': %s. `" GUEST_QEMU " -cpu help` lists the models and features",
        model, own ? own + strlen(GUEST_QEMU ": ") : said);
}

static bool check_model(struct arena *arena, const struct guest_boot *boot, struct strings *notes,
                        struct error *err)
{
    static struct regex *spelling;
    const char *model = boot->plan->guest_cpu, *giver = boot->emulated ? "the emulator" : "this machine";
    /* `help` is no model, and `check=off` would hide what is lacking. */
    regex_fixed(&spelling,
                "\\A(?!help\\z)\\w[\\w.-]*+(?:,(?!check=|-check)[+-]?\\w[\\w.-]*+(?:=[\\w.-]++)?)*+\\z");
    if (!regex_matches(spelling, model))
        return error_refuse(err,
                            "--guest-cpu takes a model and its features without spaces, such as "
                            "Skylake-Server,-pcid, not '%s'",
                            model);
    struct strings words = text_words(arena, "probe.sh");
    const struct strings qemu = guest_qemu_command(arena, boot);
    EACH (word, qemu)
        strings_add(arena, &words, *word);
    const char *said = guest_script_output(arena, (const char *const *)strings_argv(arena, &words), err);
    if (!said)
        return refuse_model(arena, model, err);
    const struct strings lacking = lacking_features(arena, said);
    EACH (feature, lacking)
        if (asks_for(arena, model, *feature))
            return error_refuse(err, "%s cannot give a guest the feature %s; leave it out of --guest-cpu",
                                giver, *feature);
    if (lacking.count)
        strings_add(arena, notes,
                    arena_printf(arena, "The guest's CPU is %s without these features, which %s lacks: %s.",
                                 model, giver, strings_join(arena, &lacking, ", ")));
    return true;
}

bool guest_check_hardware(struct arena *arena, const struct guest_boot *boot, struct strings *notes,
                          struct error *err)
{
    const struct plan *plan = boot->plan;
    const int cpus = cpu_count(boot), usable = host_usable_cpus();
    if (plan->guest_memory_mib > host_memory_mib())
        return error_refuse(err, "--guest-memory asks for %.0f MiB, and this machine has %.0f; give less",
                            plan->guest_memory_mib, host_memory_mib());
    if (plan->cpu >= cpus)
        return error_refuse(err,
                            "the guest has %d CPU%s, counted from 0, so it has no CPU %.0f; lower --cpu, or "
                            "raise --guest-cpus",
                            cpus, text_plural(cpus), plan->cpu);
    if (boot->emulated && switches_smt(boot) && cpus % 2 != 0)
        return error_refuse(err, "smt needs two threads a core; give an even number of --guest-cpus");
    if (plan->guest_cpus > usable)
        strings_add(arena, notes,
                    arena_printf(arena,
                                 "The guest's %d CPUs take turns on the %d that are usable here, which slows "
                                 "work that uses them all.",
                                 cpus, usable));
    return !plan->guest_cpu || check_model(arena, boot, notes, err);
}
