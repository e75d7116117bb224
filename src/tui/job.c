/* Runs a program on a pseudo-terminal, and keeps the last lines that it shows there as plain text. */
#include "job.h"

#include "mitibench/clock.h"
#include "mitibench/file.h"
#include "mitibench/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum { CLEAN_UP_SECONDS = 3 };

/* Returns 0, or errno. */
static int spawn_on(const char *terminal, char **argv, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawn_file_actions_init(&actions);
    /* The first terminal that a new session opens becomes its controlling one. */
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, terminal, O_RDWR, 0);
    posix_spawn_file_actions_adddup2(&actions, STDIN_FILENO, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, STDIN_FILENO, STDERR_FILENO);
    const int failure = posix_spawn(pid, argv[0], &actions, &attributes, argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

bool job_start(struct job *job, struct arena *arena, const struct strings *words, int width,
               struct error *err)
{
    const struct winsize size = {.ws_row = 24, .ws_col = (unsigned short)width};
    memset(job, 0, sizeof *job);
    job->line_count = 1;
    job->terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (job->terminal < 0)
        return error_system(err, "cannot open a pseudo-terminal");
    if (unlockpt(job->terminal) == 0 && ioctl(job->terminal, TIOCSWINSZ, &size) == 0)
        errno = spawn_on(ptsname(job->terminal), strings_argv(arena, words), &job->pid);
    if (job->pid)
        return true;
    error_system(err, "cannot start %s", words->items[0]);
    close(job->terminal);
    return false;
}

const char *job_line(const struct job *job, int back)
{
    return back < int_min(job->line_count, JOB_LINES) ? job->lines[(job->line_count - 1 - back) % JOB_LINES]
                                                      : NULL;
}

/* Control sequences are dropped, and text after a carriage return replaces its line, as progress does. */
static void take_byte(struct job *job, char byte)
{
    char *line = job->lines[(job->line_count - 1) % JOB_LINES];
    if (byte == '\n') {
        job->lines[job->line_count % JOB_LINES][0] = '\0';
        job->line_count++;
        job->sequence = JOB_TEXT;
    } else if (job->sequence == JOB_ESCAPE) {
        job->sequence = byte == '[' ? JOB_CONTROL : JOB_TEXT;
    } else if (job->sequence == JOB_CONTROL) {
        job->sequence = byte >= '@' ? JOB_TEXT : JOB_CONTROL;
        if (byte == 'K' && job->has_returned)
            *line = '\0';
    } else if (byte == '\033') {
        job->sequence = JOB_ESCAPE;
    } else if (byte == '\r') {
        job->has_returned = true;
    } else {
        const size_t length = job->has_returned ? 0 : strlen(line);
        job->has_returned = false;
        if (length < JOB_LINE_BYTES - 1) {
            line[length] = byte;
            line[length + 1] = '\0';
        }
    }
}

/* Returns false once nobody has the terminal open. It takes a bounded amount, so that keys get their turn. */
static bool take_output(struct job *job)
{
    char bytes[4096];
    for (int reads = 0; reads < 16; reads++) {
        const ssize_t count = read(job->terminal, bytes, sizeof bytes);
        if (count <= 0)
            return count < 0 && errno == EAGAIN;
        for (ssize_t i = 0; i < count; i++)
            take_byte(job, bytes[i]);
    }
    return true;
}

void job_receive(struct job *job)
{
    if (!job->pid)
        return;
    const bool is_open = take_output(job);
    const pid_t ended = waitpid(job->pid, &job->status, is_open ? WNOHANG : 0);
    if (!ended)
        return;
    if (ended < 0)
        job->status = -1;
    take_output(job);
    close(job->terminal);
    job->pid = 0;
}

/* A program that only relays a terminal, as apt does, also stops the echo, but it reads key by key. So does
 * sudo where it shows a star for each, hence the look at the question. */
bool job_awaits_secret(const struct job *job)
{
    struct termios modes;
    const char *question = job_line(job, 0);
    if (!job->pid || !*question || tcgetattr(job->terminal, &modes) != 0 || (modes.c_lflag & ECHO))
        return false;
    return (modes.c_lflag & ICANON) || (text_starts(question, "[sudo") && text_ends(question, ": "));
}

bool job_answer(const struct job *job, const char *text, struct error *err)
{
    return (file_write_all(job->terminal, text, strlen(text)) && file_write_all(job->terminal, "\n", 1)) ||
           error_system(err, "cannot pass the answer on");
}

void job_interrupt(const struct job *job)
{
    if (job->pid && !file_write_all(job->terminal, "\003", 1))
        kill(job->pid, SIGINT);
}

void job_close(struct job *job)
{
    const double deadline = clock_now() + CLEAN_UP_SECONDS;
    struct pollfd output = {job->terminal, POLLIN, 0};
    struct error ignored;
    job_interrupt(job);
    while (job->pid && clock_now() < deadline && signals_poll_until(&output, 1, deadline, &ignored))
        job_receive(job);
    if (job->pid)
        close(job->terminal);
    job->pid = 0;
}
