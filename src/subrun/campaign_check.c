/* Whether a campaign is safe here, and what it will do. */
#include "mitibench/campaign.h"

#include "mitibench/boot_mode.h"
#include "mitibench/boots.h"
#include "mitibench/environment.h"
#include "mitibench/recipe.h"
#include "mitibench/scratch.h"
#include "mitibench/subrun_state.h"
#include "mitibench/trust.h"

#include <link.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <sys/vfs.h>

#define ROOTS_HOME "run it with root's own home, as `sudo -H` does"

/* Before the first reboot, rather than by the read-back after it. */
static bool check_sides(const struct machine *machine, const struct named_texts *sides, struct error *err)
{
    const bool sets_spectre_v2 =
        named_get(sides, "spectre_v2") || named_get(sides, "retpoline") || named_get(sides, "mitigations");
    EACH (side, *sides) {
        const struct toggle *toggle = toggle_find(side->name);
        const struct boot_limit limit = toggle_boot_limit(toggle, machine);
        const bool is_already_so = toggle_has_value(toggle, side->text, machine);
        if (limit.reason && !is_already_so && !(limit.follows_spectre_v2 && sets_spectre_v2))
            return error_refuse(err, "cannot switch %s here: %s", side->name, limit.reason);
    }
    return true;
}

/* Another kernel may know of a feature that the running one does not list. */
static bool check_cpu_flags(const struct session *session, const struct named_texts *sides, struct error *err)
{
    const char *const *facts = session->machine.facts;
    if (session->plan.kernels.count || !facts[FACT_CPU_FLAGS])
        return true;
    EACH (side, *sides) {
        const char *flag =
            boot_mode_traits(toggle_find(side->name), side->text, facts[FACT_ARCHITECTURE]).cpu_flag;
        if (flag && !text_has_word(facts[FACT_CPU_FLAGS], flag))
            return error_refuse(err,
                                "%s=%s needs the CPU flag %s, which this machine lacks, so the kernel would "
                                "choose another mode; leave it out",
                                side->name, side->text, flag);
    }
    return true;
}

static struct strings boot_args_of_any_side(struct arena *arena, const struct session *session)
{
    struct strings all = {0};
    EACH (configuration, session->configurations) {
        const struct strings words = boot_args_of(arena, &session->plan, configuration);
        EACH (word, words)
            strings_add_once(arena, &all, *word);
    }
    return all;
}

bool campaign_prepare_boot(const struct system *system, const struct session *session,
                           const struct subrun *subrun, const char *token, struct one_shot *shot,
                           struct error *err)
{
    struct arena *arena = system->arena;
    struct named_texts sides = {0};
    EACH (setting, session->configurations.items[subrun->configurations.items[0]].toggles) {
        const struct toggle *toggle = toggle_find(setting->name);
        if (toggle && toggle_kind_of(toggle)->needs_boot)
            named_set(arena, &sides, toggle->name, setting->requested);
    }
    const char *added =
        arena_printf(arena, "%s " REBOOT_TOKEN "%s", boot_parameters(arena, session, subrun), token);
    const struct strings boot_args = boot_args_of_any_side(arena, session);
    *shot = (struct one_shot){.method = reboot_method_find(system, session->plan.boot_method, err),
                              .kernel = boot_kernel(session, subrun),
                              .sides = sides,
                              .boot_args = boot_args,
                              .parameters = reboot_parameters(system, &sides, &boot_args, added)};
    return shot->method && check_sides(&session->machine, &sides, err) &&
           check_cpu_flags(session, &sides, err) && reboot_prepare(system, shot, err);
}

static bool check_dependencies(const struct system *system, const struct session *session,
                               const struct workload *workload, struct error *err)
{
    struct dependencies found = {0};
    if (workload->kind->dependencies &&
        !workload->kind->dependencies(system->arena, workload, &session->configurations, &found, err))
        return false;
    EACH (dependency, found) {
        if (dependency->if_present && !file_exists(system_path(system, dependency->path)))
            continue;
        if (!trust_check(system, dependency->path, dependency->with_contents ? TRUST_TREE : TRUST_PATH,
                         text_or(dependency->remedy, ROOTS_HOME), err))
            return false;
    }
    const struct strings variables = workload_variables(system->arena, workload, &session->configurations);
    EACH (variable, variables)
        if (!trust_check_variable(system, *variable, err))
            return false;
    return true;
}

static bool check_workloads(const struct system *system, const struct session *session, struct error *err)
{
    struct arena *arena = system->arena;
    const struct registry registry = registry_load(arena);
    const char *config = path_config(arena, err);
    struct workloads workloads;
    if (!config ||
        !trust_check(system, arena_printf(arena, "%s/workloads", config), TRUST_TREE, ROOTS_HOME, err) ||
        !registry_recreate(arena, &registry, session, &workloads, err))
        return false;
    EACH (workload, workloads)
        if (!check_dependencies(system, session, workload, err))
            return false;
    return true;
}

static bool inherits_environment(const struct session *session)
{
    EACH (workload_run, session->workload_runs)
        if (workload_run->command.count || workload_run->environment.whole)
            return true;
    return false;
}

struct strings campaign_environment(struct arena *arena, const struct session *session)
{
    if (inherits_environment(session))
        return environment_lasting(arena);
    /* These decide which files a plan's names stand for. */
    const struct strings names = text_words(arena, "HOME XDG_CONFIG_HOME XDG_CACHE_HOME TMPDIR");
    struct strings variables = text_words(arena, "PATH=" STEP_PATH);
    EACH (name, names)
        if (getenv(*name))
            strings_add(arena, &variables, arena_printf(arena, "%s=%s", *name, getenv(*name)));
    return variables;
}

static bool check_environment(const struct system *system, const struct session *session, struct error *err)
{
    struct arena *arena = system->arena;
    if (!inherits_environment(session))
        return true;
    const struct strings variables = environment_lasting(arena);
    EACH (variable, variables)
        if (!trust_check_variable(system, *variable, err))
            return false;
    return true;
}

struct library_check {
    const struct system *system;
    struct error *err;
};

static int is_untrusted(struct dl_phdr_info *library, size_t size, void *context)
{
    const struct library_check *check = context;
    (void)size;
    return library->dlpi_name[0] == '/' &&
           !trust_check(check->system, library->dlpi_name, TRUST_PATH,
                        "build mitibench with the system's libraries", check->err);
}

/* Of the path, or of the nearest folder above it that exists. */
static struct statfs file_system_of(const struct system *system, const char *path)
{
    struct statfs status = {0};
    while (statfs(system_path(system, path), &status) != 0 && path[1])
        path = path_parent(system->arena, path);
    return status;
}

static bool check_places(const struct system *system, const struct history *history,
                         const struct session *session, struct error *err)
{
    static const char elsewhere[] = "set MITIBENCH_HOME to a folder of root's, such as /var/lib/mitibench";
    if (!trust_check(system, history_journal_path(system->arena, history, session->id), TRUST_PATH, elsewhere,
                     err) ||
        !trust_check(system, CAMPAIGN_FOLDER, TRUST_PATH, "use --via guest", err) ||
        !trust_check(system, scratch_parent(&session->plan), TRUST_SCRATCH, "choose another --scratch",
                     err) ||
        dl_iterate_phdr(is_untrusted, &(struct library_check){system, err}))
        return false;
    if (!*system->root && file_system_of(system, history->sessions).f_type == TMPFS_MAGIC)
        return error_refuse(err, "%s is in memory, and would not outlast a reboot; %s", history->folder,
                            elsewhere);
    if (file_system_of(system, CAMPAIGN_FOLDER).f_flags & ST_NOEXEC)
        return error_refuse(err,
                            "no program can run from " CAMPAIGN_FOLDER ", which is mounted noexec; mount "
                            "it with exec, or use --via guest");
    return true;
}

static bool is_first_of_arm(const struct session *session, const struct subrun *subrun)
{
    for (const struct subrun *earlier = session->subruns.items; earlier < subrun; earlier++)
        if (text_equal(earlier->label, subrun->label))
            return false;
    return true;
}

static int boots_to_come(const struct session *session, const char *arm)
{
    int boots = 0;
    EACH (subrun, session->subruns)
        if (subrun->state < SUBRUN_DONE && text_equal(subrun->label, arm))
            boots++;
    return boots;
}

/* Adds a step for each arm that has boots to come. `shot` is left as the last one's. */
static bool describe_arms(const struct system *system, const struct session *session, struct strings *steps,
                          struct one_shot *shot, struct error *err)
{
    static const char remedy[] = "install the kernel in /boot";
    struct arena *arena = system->arena;
    EACH (subrun, session->subruns) {
        if (!is_first_of_arm(session, subrun))
            continue;
        const int boots = boots_to_come(session, subrun->label);
        if (!boots)
            continue;
        if (!campaign_prepare_boot(system, session, subrun, "TOKEN", shot, err) ||
            !trust_check(system, shot->kernel, TRUST_PATH, remedy, err) ||
            (shot->initrd && !trust_check(system, shot->initrd, TRUST_PATH, remedy, err)))
            return false;
        strings_add(arena, steps,
                    arena_printf(arena, "Boot %s %d time%s for %s, with: %s", shot->kernel, boots,
                                 text_plural(boots), subrun->label,
                                 reboot_command_line(arena, &shot->parameters)));
    }
    return true;
}

bool campaign_describe(const struct system *system, const struct history *history,
                       const struct session *session, struct strings *steps, struct error *err)
{
    struct arena *arena = system->arena;
    struct strings arms = {0};
    struct one_shot shot = {0};
    if (!reboot_check_system(system, err))
        return false;
    if (*system_boot_token(system))
        return error_refuse(err,
                            "this boot was made for a campaign, and its parameters are not the "
                            "machine's own; wait for the default entry, or run `systemctl reboot` first");
    if (!campaign_check_none(system, err) || !reboot_check_inhibitors(system, err) ||
        !check_places(system, history, session, err) || !check_workloads(system, session, err) ||
        !check_environment(system, session, err) || !describe_arms(system, session, &arms, &shot, err))
        return false;
    if (!shot.method) /* only its end is left to record */
        return true;
    const int boots =
        session->subruns.count - subruns_count(session, SUBRUN_DONE) - subruns_count(session, SUBRUN_FAILED);
    strings_add(arena, steps,
                arena_printf(arena,
                             "Reboot this machine %d times, first in %d seconds, which ends all else on it. "
                             "It runs without some protection meanwhile, and a boot that hangs needs "
                             "somebody at its console.",
                             boots + 1, CAMPAIGN_NOTICE_SECONDS));
    strings_add(arena, steps,
                "Copy mitibench to " CAMPAIGN_FOLDER ", and add the unit " CAMPAIGN_UNIT
                ", which measures as root once each boot has settled.");
    if (inherits_environment(session))
        strings_add(arena, steps,
                    "Keep your environment there for the command, in a file that only root can read.");
    strings_add(arena, steps,
                arena_printf(arena, "For each boot (method %s%s): %s. The default entry is not edited.",
                             shot.method->name, shot.method->untested ? ", UNTESTED" : "", shot.how));
    EACH (arm, arms)
        strings_add(arena, steps, *arm);
    strings_add(arena, steps,
                "Reboot into the default entry, also after a stop or a failure, and remove all that. After a "
                "power cut or a panic, the "
                "default boot only cleans up, and the session waits for `mitibench resume`.");
    return true;
}
