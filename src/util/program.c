/* Runs a quick program, and collects what it prints. */
#include "mitibench/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

const char *program_output(struct arena *arena, const char *const *words, struct error *err)
{
    enum { MOST_BYTES = 4 * MIB };
    posix_spawn_file_actions_t actions;
    pid_t child;
    int ends[2], status = -1;
    if (pipe2(ends, O_CLOEXEC) != 0) {
        error_system(err, "cannot make a pipe");
        return NULL;
    }
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    const int failure = posix_spawn(&child, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    char *output = arena_alloc(arena, MOST_BYTES + 1);
    size_t length = 0;
    while (length < MOST_BYTES) {
        const ssize_t got = TEMP_FAILURE_RETRY(read(ends[0], output + length, MOST_BYTES - length));
        if (got <= 0)
            break;
        length += (size_t)got;
    }
    close(ends[0]);
    if (!failure)
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    const char *text = text_trim(text_valid(arena, output, length));
    if (status != 0)
        error_fail(err, "%s: %s", words[0], failure ? strerror(failure) : text_or(text, "it failed"));
    return status == 0 ? text : NULL;
}
