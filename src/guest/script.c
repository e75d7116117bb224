/* What of the host a guest sees, and the command that it runs. The lines call functions of guest/init.sh. */
#include "internal.h"

#include "mitibench/environment.h"
#include "mitibench/file.h"
#include "mitibench/pts_test.h"
#include "mitibench/registry.h"
#include "mitibench/toggle.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct view {
    struct arena *arena;
    struct strings folders;   /* without links in their paths */
    struct named_texts links; /* from a path as the host knows it, to one of the folders */
    struct strings copied;    /* those that the guest may write in */
};

static const char *real_path(struct arena *arena, const char *path)
{
    char *real = path ? realpath(path, NULL) : NULL;
    const char *kept = real ? arena_copy(arena, real) : NULL;
    free(real);
    return kept;
}

static bool is_within(const char *path, const char *folder)
{
    return text_starts(path, folder) && (!path[strlen(folder)] || path[strlen(folder)] == '/');
}

/* Returns the folder's real path, or NULL when it is missing or must remain the guest's own. */
static const char *show(struct view *view, const char *folder)
{
    const char *real = real_path(view->arena, folder);
    if (!real || text_equal(real, "/") || text_equal(real, "/dev") || is_within(real, "/proc") ||
        is_within(real, "/sys"))
        return NULL;
    strings_add_once(view->arena, &view->folders, real);
    if (text_equal(real, "/tmp") || text_equal(real, "/var/tmp"))
        strings_add_once(view->arena, &view->copied, real);
    if (*folder == '/' && !text_equal(real, folder))
        named_set(view->arena, &view->links, folder, real);
    return real;
}

/* The folder of a file, and that of the file to which it is a link. */
static void show_file(struct view *view, const char *path)
{
    const char *real = real_path(view->arena, path);
    if (!real)
        return;
    show(view, path_parent(view->arena, path));
    show(view, path_parent(view->arena, real));
}

static void show_files(struct view *view, const char *folder)
{
    const struct strings names = file_list(view->arena, folder);
    EACH (name, names)
        show_file(view, arena_printf(view->arena, "%s/%s", folder, *name));
}

/* Without these, a program would quietly load other code than on the host. */
static void show_code_of_environment(struct view *view, struct strings variables)
{
    EACH (variable, variables) {
        const struct strings paths = environment_code_paths(view->arena, *variable);
        EACH (path, paths) {
            struct stat status;
            if (**path != '/' || stat(*path, &status) != 0)
                continue;
            if (S_ISDIR(status.st_mode))
                show(view, *path);
            else
                show_file(view, *path);
        }
    }
}

/* Any other file that a step names may be its output, which a read-only folder would refuse. */
static void show_workload(struct view *view, const struct workload *workload,
                          const struct configurations *configurations)
{
    struct arena *arena = view->arena;
    const char *directory = show(view, workload->recipe->directory);
    if (directory)
        strings_add_once(arena, &view->copied, directory);
    const struct strings paths = workload_named_paths(arena, workload, configurations);
    const struct strings inputs = workload_inputs(arena, workload, configurations);
    EACH (path, paths)
        if (strings_find(&inputs, *path) >= 0 || path_find_program(arena, *path, NULL))
            show_file(view, *path);
    show_code_of_environment(view, workload_variables(arena, workload, configurations));
}

/* The guest finds the test as the host did, among the others, and writes in a copy of its folder. */
static void show_pts_test(struct view *view, const struct pts_place *place)
{
    struct arena *arena = view->arena;
    show(view, place->home);
    show(view, pts_installed_root(arena, place));
    const char *installed = show(view, place->installed);
    if (installed)
        strings_add_once(arena, &view->copied, installed);
}

static bool inherits_environment(const struct workloads *workloads)
{
    EACH (workload, *workloads)
        if (workload->recipe && workload->recipe->inherits_environment)
            return true;
    return false;
}

static void show_programs(struct view *view, const struct guest_boot *boot, const char *cache,
                          const char *config)
{
    struct arena *arena = view->arena;
    const struct strings system = text_words(arena, "/usr /bin /sbin /lib /lib64 /etc/alternatives");
    EACH (folder, system)
        show(view, *folder);
    show_file(view, path_self(arena));
    show_file(view, path_helper(arena, MICRO_PLAIN));
    show(view, cache);
    const struct strings families = file_list(arena, arena_printf(arena, "%s/sources", cache));
    EACH (family, families)
        show_files(view, arena_printf(arena, "%s/sources/%s", cache, *family));
    if (config)
        show_files(view, arena_printf(arena, "%s/workloads", config));
    EACH (workload, boot->workloads)
        if (workload->recipe)
            show_workload(view, workload, boot->configurations);
    EACH (workload, boot->workloads)
        if (workload->pts)
            show_pts_test(view, &workload->pts->profile->place);
    if (inherits_environment(&boot->workloads))
        show_code_of_environment(view, environment_lasting(arena));
}

static bool is_covered(const struct strings *folders, const char *path)
{
    EACH (folder, *folders)
        if (!text_equal(*folder, path) && is_within(path, *folder))
            return true;
    return false;
}

static void add_share(struct arena *arena, struct guest_script *script, const char *function,
                      const char *folder)
{
    const int tag = script->lines.count;
    strings_add(arena, &script->options, "-virtfs");
    strings_add(arena, &script->options,
                arena_printf(arena,
                             "local,path=%s,mount_tag=host%d,security_model=none,readonly=on,multidevs=remap",
                             text_replace(arena, folder, ",", ",,"), tag));
    strings_add(arena, &script->lines,
                arena_printf(arena, "%s host%d %s", function, tag, text_shell_quote(arena, folder)));
}

static void add_variable(struct arena *arena, struct strings *words, const char *name, const char *value)
{
    if (value)
        strings_add(arena, words, arena_printf(arena, "%s=%s", name, value));
}

/* By the last two, mitibench finds the folders that it has on the host. The user's HOME does that too. */
static struct strings environment_in_guest(struct arena *arena, bool is_inherited, const char *cache,
                                           const char *config)
{
    struct strings variables = is_inherited ? environment_lasting(arena) : text_words(arena, "HOME=/root");
    if (is_inherited && !text_empty(getenv("HOME")))
        return variables;
    if (!is_inherited) {
        add_variable(arena, &variables, "PATH", getenv("PATH"));
        add_variable(arena, &variables, "LANG", getenv("LANG"));
    }
    add_variable(arena, &variables, "XDG_CACHE_HOME", path_parent(arena, cache));
    add_variable(arena, &variables, "XDG_CONFIG_HOME", config ? path_parent(arena, config) : NULL);
    return variables;
}

/* The guest's user is root, and has none of the host's settings. */
static void add_pts_folders(struct arena *arena, const struct workloads *workloads, struct strings *variables)
{
    EACH (workload, *workloads)
        if (workload->pts) {
            const struct pts_place *place = &workload->pts->profile->place;
            add_variable(arena, variables, PTS_HOME_VARIABLE, place->home);
            add_variable(arena, variables, PTS_INSTALLED_VARIABLE, pts_installed_root(arena, place));
            return;
        }
}

/* A command expects these to be there, though the guest shows nothing of the host's. */
static void add_own_folders(struct arena *arena, struct guest_script *script)
{
    const struct strings names = text_words(arena, "HOME TMPDIR");
    EACH (name, names)
        if (text_starts(text_or(getenv(*name), ""), "/"))
            strings_add(arena, &script->lines,
                        arena_printf(arena, "provide %s", text_shell_quote(arena, getenv(*name))));
}

static const char *command_line(struct arena *arena, const char *program, const struct strings *variables)
{
    struct strings words = text_words(arena, "run");
    EACH (variable, *variables)
        strings_add(arena, &words, *variable);
    /* By way of a link, since env would take a path with '=' for a variable. */
    return arena_printf(
        arena, "ln -s %s /.guest/mitibench\n%s /.guest/mitibench " SUBRUN_COMMAND " /.guest/order.json",
        text_shell_quote(arena, program), text_shell_join(arena, &words));
}

void guest_add_job(struct arena *arena, const struct guest_boot *boot, struct guest_script *script)
{
    const struct plan *plan = boot->plan;
    const bool is_inherited = inherits_environment(&boot->workloads);
    struct error homeless;
    struct view view = {.arena = arena};
    const char *cache = path_cache(arena, &homeless), *config = path_config(arena, &homeless);
    const char *data = path_parent(arena, path_data(arena, "guest"));
    named_set(arena, &view.links, "/.guest/data", text_or(show(&view, data), data));
    if (plan->architecture) {
        show(&view, cache);
        /* Where the 32-bit mitibench looks for its loader and libraries. */
        named_set(arena, &view.links, "/.guest/kit", guest_kit(arena, plan->architecture, "bin"));
    } else {
        show_programs(&view, boot, cache, config);
    }

    EACH (folder, view.folders)
        if (!is_covered(&view.folders, *folder) && strings_find(&view.copied, *folder) < 0)
            add_share(arena, script, "share", *folder);
    EACH (folder, view.copied)
        if (!is_covered(&view.copied, *folder))
            add_share(arena, script, "share_copy", *folder);
    EACH (link, view.links)
        strings_add(arena, &script->lines,
                    arena_printf(arena, "also_at %s %s", text_shell_quote(arena, link->text),
                                 text_shell_quote(arena, link->name)));
    if (is_inherited)
        add_own_folders(arena, script);
    struct strings variables = environment_in_guest(arena, is_inherited, cache, config);
    add_pts_folders(arena, &boot->workloads, &variables);
    strings_add(arena, &script->lines,
                command_line(arena,
                             plan->architecture ? guest_kit(arena, plan->architecture, "bin/mitibench")
                                                : path_self(arena),
                             &variables));
}
