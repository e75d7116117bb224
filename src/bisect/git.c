/* Runs git, and keeps its answer apart from its warnings. */
#include "git.h"

#include "mitibench/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void become_git(const char *path, char **argv, int output, int complaints)
{
    static const sigset_t no_signals;
    prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0); /* it must not write on in a tree that the next run replaces */
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(complaints, STDERR_FILENO);
    sigprocmask(SIG_SETMASK, &no_signals, NULL);
    execv(path, argv);
    _exit(127);
}

static char *text_of(struct arena *arena, int fd)
{
    const size_t size = (size_t)lseek(fd, 0, SEEK_END);
    char *text = arena_alloc(arena, size + 1);
    const ssize_t length = pread(fd, text, size, 0);
    if (length > 0 && text[length - 1] == '\n')
        text[length - 1] = '\0';
    return text;
}

static bool run_to_end(const char *path, char **argv, int output, int complaints, int *status,
                       struct error *err)
{
    signal(SIGCHLD, SIG_DFL); /* inherited as ignored, it would make the wait fail */
    const pid_t pid = output < 0 || complaints < 0 ? -1 : fork();
    if (pid == 0)
        become_git(path, argv, output, complaints);
    return (pid > 0 && TEMP_FAILURE_RETRY(waitpid(pid, status, 0)) == pid) ||
           error_system(err, "cannot run git");
}

const char *git_run(struct arena *arena, const char *folder, const struct strings *arguments,
                    struct error *err)
{
    const char *path = path_find_program(arena, "git", text_or(getenv("PATH"), "/usr/bin:/bin"));
    if (!path) {
        error_refuse(err, "bisect needs git, and the PATH has none; install the package git");
        return NULL;
    }
    struct strings words =
        text_words(arena, "git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c gc.auto=0 -c "
                          "maintenance.auto=false -c safe.bareRepository=all -C");
    strings_add(arena, &words, folder);
    EACH (argument, *arguments)
        strings_add(arena, &words, *argument);
    const int output = memfd_create("output", MFD_CLOEXEC), complaints = memfd_create("errors", MFD_CLOEXEC);
    const char *answer = NULL;
    int status = 0;
    const bool has_run = run_to_end(path, strings_argv(arena, &words), output, complaints, &status, err);
    if (has_run && status == 0)
        answer = text_of(arena, output);
    else if (has_run)
        error_fail(err, "git %s: %.600s", arguments->count ? arguments->items[0] : "",
                   text_or(text_trim(text_of(arena, complaints)), "it failed"));
    if (output >= 0)
        close(output);
    if (complaints >= 0)
        close(complaints);
    return answer;
}

const char *git(struct arena *arena, struct error *err, const char *folder, ...)
{
    struct strings arguments = {0};
    va_list list;
    va_start(list, folder);
    for (const char *word = va_arg(list, const char *); word; word = va_arg(list, const char *))
        strings_add(arena, &arguments, word);
    va_end(list);
    return git_run(arena, folder, &arguments, err);
}
