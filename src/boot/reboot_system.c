/* A machine's files and commands, under a root that tests can replace. */
#include "mitibench/reboot.h"

#include "mitibench/recipe.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

const char *system_path(const struct system *system, const char *path)
{
    return arena_printf(system->arena, "%s%s", system->root, path);
}

/* Never on the user's PATH, which need not be fit for root. */
static const char *find_program(const struct system *system, const char *name)
{
    struct strings folders = text_split(system->arena, STEP_PATH, ":");
    EACH (folder, folders)
        *folder = system_path(system, *folder);
    return path_find_program(system->arena, name, strings_join(system->arena, &folders, ":"));
}

bool system_has_program(const struct system *system, const char *name)
{
    return find_program(system, name) != NULL;
}

static bool spawn_and_wait(const char *path, char *const *argv, const int outputs[2])
{
    static char search[] = "PATH=" STEP_PATH, language[] = "LC_ALL=C";
    static char not_softly[] = REBOOT_NOT_SOFTLY, not_by_kexec[] = REBOOT_NOT_BY_KEXEC;
    char *const environment[] = {search, language, not_softly, not_by_kexec, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    pid_t child;
    int status = -1;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, outputs[0], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, outputs[1], STDERR_FILENO);
    if (posix_spawn(&child, path, &actions, &attributes, argv, environment) == 0)
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return status == 0;
}

const char *system_run(const struct system *system, struct error *err, const char *program, ...)
{
    struct arena *arena = system->arena;
    const char *path = find_program(system, program), *said[2];
    if (!path) {
        error_refuse(err, "%s is not installed; install it, or choose another --boot-method", program);
        return NULL;
    }
    struct strings words = {0};
    va_list arguments;
    va_start(arguments, program);
    for (const char *word = program; word; word = va_arg(arguments, const char *))
        strings_add(arena, &words, word);
    va_end(arguments);
    const int outputs[] = {memfd_create("output", MFD_CLOEXEC), memfd_create("messages", MFD_CLOEXEC)};
    const bool done = spawn_and_wait(path, strings_argv(arena, &words), outputs);
    for (int i = 0; i < COUNT_OF(outputs); i++) {
        said[i] = text_or(file_value(arena, "/proc/self/fd/%d", outputs[i]), "");
        close(outputs[i]);
    }
    if (!done)
        error_fail(err, "`%s` failed: %s", text_shell_join(arena, &words),
                   text_or(said[1], text_or(said[0], "it gave no reason")));
    return done ? said[0] : NULL;
}

bool system_write(const struct system *system, const char *path, const char *bytes, size_t length,
                  struct error *err)
{
    const int fd = open(system_path(system, path), O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
    const bool written = (fd >= 0 && file_write_all(fd, bytes, length) && ftruncate(fd, (off_t)length) == 0 &&
                          fsync(fd) == 0) ||
                         error_system(err, "cannot write %s", path);
    if (fd >= 0)
        close(fd);
    return written;
}

const char *system_boot_id(const struct system *system)
{
    return text_or(file_value(system->arena, "%s/proc/sys/kernel/random/boot_id", system->root), "");
}
