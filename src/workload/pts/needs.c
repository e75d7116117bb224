/* What an installed test needs of this machine and this user. */
#include "internal.h"

#include "mitibench/file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OWNED_PATHS = 4 };

/* Root where a path is missing. */
static void find_owners(const struct pts_profile *profile, uid_t owners[static OWNED_PATHS])
{
    const char *const paths[OWNED_PATHS] = {profile->place.home, profile->place.profile,
                                            profile->place.installed, profile->parent_installed};
    for (int i = 0; i < OWNED_PATHS; i++) {
        struct stat status;
        owners[i] = paths[i] && stat(paths[i], &status) == 0 ? status.st_uid : 0;
    }
}

uid_t pts_owner(const struct pts_profile *profile)
{
    uid_t owners[OWNED_PATHS];
    find_owners(profile, owners);
    for (int i = 0; geteuid() == 0 && i < OWNED_PATHS; i++)
        if (owners[i])
            return owners[i];
    return 0;
}

static const char *why_not_this_user(struct arena *arena, const struct pts_test *test)
{
    const struct pts_profile *profile = test->profile;
    uid_t owners[OWNED_PATHS];
    find_owners(profile, owners);
    for (int i = 0; test->owner && i < OWNED_PATHS; i++)
        if (owners[i] && owners[i] != test->owner)
            return "Its folders belong to two different users; install it again as one.";
    if (profile->needs_root && test->owner)
        return "It needs root (RequiresRoot), and another user can change it; install it as root.";
    if (profile->needs_root && geteuid() != 0)
        return "It needs root (RequiresRoot); install it and run it as root.";
    if (access(profile->place.installed, W_OK) != 0)
        return arena_printf(arena, "It writes in %s, which this user may not; install it as this user.",
                            profile->place.installed);
    return NULL;
}

static bool has_failed_to_install(struct arena *arena, const struct pts_place *place)
{
    struct error then_its_executable_decides;
    const char *path = path_join(arena, place->installed, "pts-install.json");
    json_t *record = pts_is_plain_file(path) ? json_read_object(path, &then_its_executable_decides) : NULL;
    const char *status = json_copy_text(arena, json_object_get(record, "test_installation"), "status");
    json_decref(record);
    return status && !text_equal(status, "INSTALLED");
}

static const char *find_program(struct arena *arena, const char *name)
{
    return path_find_program(arena, name,
                             arena_printf(arena, "%s:" STEP_PATH, text_or(getenv("PATH"), STEP_PATH)));
}

/* A profile does not say whether it means a program, a header or a library. */
static bool is_present(struct arena *arena, const char *alternatives)
{
    const struct strings names = text_split(arena, alternatives, " OR ");
    EACH (name, names) {
        const struct need file = {
            .file = **name == '/' ? *name
                                  : arena_printf(arena, "/usr/{,local/}{include,lib*,share}/{,*/}%s", *name)};
        if (find_program(arena, *name))
            return true;
        if (strpbrk(*name, "./") && !strpbrk(*name, "*?[{") && need_find(arena, &file))
            return true;
    }
    return false;
}

static struct strings scripts_of(struct arena *arena, const struct pts_profile *profile)
{
    const char *const paths[] = {profile->executable, profile->pre, profile->interim, profile->post};
    struct strings scripts = {0};
    for (int i = 0; i < COUNT_OF(paths); i++)
        if (paths[i])
            strings_add(arena, &scripts, paths[i]);
    return scripts;
}

/* One that Phoronix Test Suite would set, and neither we nor the user have. */
static const char *missing_variable(struct arena *arena, const struct pts_test *test, const char *script)
{
    static struct regex *slot;
    struct regex *variable =
        regex_fixed(&slot, "(?-i)\\$\\{?(VIDEO_[A-Z_]+|PHP_BIN|PTS_DIR|PTS_LAUNCHER|CPU_FAMILY)\\b");
    for (enum regex_outcome outcome = regex_search(variable, script, strlen(script), 0); outcome == REGEX_HIT;
         outcome = regex_next(variable)) {
        const char *name = regex_group(arena, variable, 1);
        if (test->owner || !getenv(name))
            return name;
    }
    return NULL;
}

static const char *why_scripts_cannot_run(struct arena *arena, const struct pts_test *test)
{
    const struct pts_profile *profile = test->profile;
    const struct strings scripts = scripts_of(arena, profile);
    const char *variable = missing_variable(arena, test, test->arguments);
    EACH (path, scripts) {
        struct arena scratch = {0};
        struct error is_no_script;
        if (*path != profile->executable && text_ends(*path, ".php"))
            return arena_printf(arena, "Its %s needs Phoronix Test Suite's PHP.", path_name(*path));
        const char *script = file_read(&scratch, *path, (size_t)64 * KIB, NULL, &is_no_script);
        if (script && !variable)
            variable = missing_variable(arena, test, script);
        arena_free(&scratch);
    }
    if (variable)
        return arena_printf(arena, "It needs $%s, which only Phoronix Test Suite sets; export it yourself%s.",
                            variable, test->owner ? ", as the user who installed the test" : "");
    return scripts.count > 1 && !find_program(arena, "bash") ? "Its scripts need bash; install that." : NULL;
}

const char *pts_why_unavailable(struct arena *arena, const struct pts_test *test)
{
    const struct pts_profile *profile = test->profile;
    const char *remedy = arena_printf(arena, "Run: phoronix-test-suite force-install %s",
                                      pts_identifier(arena, &profile->place));
    if (has_failed_to_install(arena, &profile->place))
        return arena_printf(arena, "Its installation failed. %s", remedy);
    if (!pts_is_plain_file(profile->executable) || access(profile->executable, X_OK) != 0)
        return arena_printf(arena, "It has no executable %s. %s", path_name(profile->executable), remedy);
    EACH (need, profile->system_needs)
        if (**need && !is_present(arena, *need))
            return arena_printf(arena, "It needs %s; install that.", *need);
    if (profile->needs_display && (test->owner || (!getenv("DISPLAY") && !getenv("WAYLAND_DISPLAY"))))
        return "It needs a display (RequiresDisplay); run it from the desktop of the user who installed it.";
    const char *reason = why_not_this_user(arena, test);
    return reason ? reason : why_scripts_cannot_run(arena, test);
}

struct strings pts_files(struct arena *arena, const struct pts_profile *profile)
{
    struct strings files = scripts_of(arena, profile);
    EACH (path, profile->definitions)
        strings_add(arena, &files, *path);
    EACH (need, profile->system_needs) {
        const char *program = **need ? find_program(arena, *need) : NULL;
        if (program)
            strings_add(arena, &files, program);
    }
    return files;
}
