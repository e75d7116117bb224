/* Asks for consent on the terminal, and installs packages with the system's package manager. */
#include "install.h"

#include "../output.h"

#include "mitibench/recipe.h"

#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

bool install_confirm(const struct invocation *invocation, const char *deed, struct error *err)
{
    char answer[16];
    if (invocation->options.yes)
        return true;
    if (!isatty(STDIN_FILENO))
        return error_refuse(err, "this would %s. There is no terminal to ask on; agree with --yes", deed);
    output_message("this would %s.", deed);
    fputs("Go ahead? [y/N] ", stderr);
    return (fgets(answer, sizeof answer, stdin) && tolower((unsigned char)*text_trim(answer)) == 'y') ||
           error_refuse(err, "nothing was changed");
}

/* On the user's terminal, where sudo can ask; standard output stays ours. Ctrl-C ends us only after the
 * package manager, which would otherwise lose its terminal in the middle of a package. */
static bool run_on_terminal(struct arena *arena, const struct strings *words)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t interrupt, before;
    pid_t child;
    int status = -1;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    sigprocmask(SIG_BLOCK, &interrupt, &before);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &before);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (posix_spawnp(&child, words->items[0], &actions, &attributes, strings_argv(arena, words), environ) ==
        0)
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return status == 0;
}

bool install_packages(struct invocation *invocation, const struct strings *packages, struct error *err)
{
    struct arena *arena = &invocation->arena;
    const struct strings command = packages_command(arena, packages);
    if (!packages->count)
        return true;
    if (!command.count)
        return error_fail(
            err,
            "found neither apt nor dnf; install your system's equivalents of these, and keep any "
            "service that they bring disabled: %s",
            strings_join(arena, packages, " "));
    struct strings words = text_words(arena, geteuid() ? "sudo" : "");
    EACH (word, command)
        strings_add(arena, &words, *word);
    const char *line = text_shell_join(arena, &words);
    const char *deed = arena_printf(
        arena, "run `%s`, which installs these packages without starting or enabling their services", line);
    return install_confirm(invocation, deed, err) &&
           (run_on_terminal(arena, &words) ||
            error_fail(err, "`%s` failed; have an administrator run it, then try again", line));
}
