/* Runs a quick program, and collects what it prints. */
#include "mitibench/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bool program_start(const char *const *words, struct program_run *run, struct error *err)
{
    posix_spawn_file_actions_t actions;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_system(err, "cannot make a pipe");
    *run = (struct program_run){.path = words[0], .output_fd = ends[0]};
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    const int failure = posix_spawn(&run->pid, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (!failure)
        return true;
    close(ends[0]);
    return error_fail(err, "%s: %s", words[0], strerror(failure));
}

const char *program_finish(struct arena *arena, const struct program_run *run, struct error *err)
{
    enum { MOST_BYTES = 4 * MIB };
    char *output = memory_resize(NULL, MOST_BYTES);
    size_t length = 0;
    int status = -1;
    while (length < MOST_BYTES) {
        const ssize_t got = TEMP_FAILURE_RETRY(read(run->output_fd, output + length, MOST_BYTES - length));
        if (got <= 0)
            break;
        length += (size_t)got;
    }
    close(run->output_fd);
    TEMP_FAILURE_RETRY(waitpid(run->pid, &status, 0));
    const char *text = text_trim(text_valid(arena, arena_copy_bytes(arena, output, length), length));
    free(output);
    if (status != 0)
        error_fail(err, "%s: %s", run->path, text_or(text, "it failed"));
    return status == 0 ? text : NULL;
}

const char *program_output(struct arena *arena, const char *const *words, struct error *err)
{
    struct program_run run = {0};
    return program_start(words, &run, err) ? program_finish(arena, &run, err) : NULL;
}
