#include "install.h"

#include "../watch.h"
#include "mitibench/clock.h"
#include "mitibench/recipe.h"
#include "mitibench/signals.h"

#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bool install_confirm(const struct invocation *invocation, const char *deed, struct error *err)
{
    char answer[16];
    if (option_given(invocation, "yes"))
        return true;
    if (!isatty(STDIN_FILENO))
        return error_refuse(err, "this would %s. There is no terminal to ask on; agree with --yes", deed);
    output_message("this would %s.", deed);
    fputs("Go ahead? [y/N] ", stderr);
    return (fgets(answer, sizeof answer, stdin) && tolower((unsigned char)*text_trim(answer)) == 'y') ||
           error_refuse(err, "nothing was changed");
}

/* On the user's terminal, where sudo can ask; standard output stays ours. */
static bool run_on_terminal(struct arena *arena, const struct strings *words)
{
    posix_spawn_file_actions_t actions;
    pid_t child;
    int status = -1;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (posix_spawnp(&child, words->items[0], &actions, NULL, strings_argv(arena, words), environ) == 0)
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    posix_spawn_file_actions_destroy(&actions);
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

static bool on_signal(void *context)
{
    const int number = signals_next(((const struct chore *)context)->signals);
    if (number == SIGTSTP)
        signals_suspend_self();
    return !number || number == SIGTSTP;
}

static void on_second(void *context, const char *doing, double fraction)
{
    const struct chore *chore = context;
    struct arena scratch = {0};
    struct line line = {.arena = &scratch};
    const char *tail = capture_tail(&scratch, &chore->supervisor.capture), *last = strrchr(tail, '\n');
    (void)fraction;
    line_printf(&line, ROLE_TITLE, "%s", chore->subject);
    line_printf(&line, ROLE_TEXT, " %s %s  ", number_stopwatch(clock_now() - chore->began).text, doing);
    line_add(&line, ROLE_QUIET, last ? last + 1 : tail);
    output_status(chore->invocation, &line);
    arena_free(&scratch);
}

bool chore_open(struct chore *chore, struct invocation *invocation, struct error *err)
{
    *chore = (struct chore){.invocation = invocation, .began = clock_now(), .signals = watch_catch_signals()};
    if (!supervisor_open(&chore->supervisor,
                         (struct watcher){{chore->signals, -1}, on_signal, on_second, chore}, err))
        return false;
    chore->outcomes = json_array();
    return true;
}

void chore_report(struct chore *chore, enum outcome outcome, const struct error *err)
{
    struct arena *arena = &chore->invocation->arena;
    const char *reason = outcome == OUTCOME_DONE     ? NULL
                         : outcome == OUTCOME_FAILED ? err->message
                                                     : "interrupted";
    const struct strings lines = text_split(arena, capture_tail(arena, &chore->supervisor.capture), "\n");
    output_status(chore->invocation, NULL);
    json_array_append_new(chore->outcomes, json_pack("{so sb so}", "name", json_of_text(chore->subject),
                                                     "available", !reason, "reason", json_of_text(reason)));
    if (reason)
        output_message("%s: %s", chore->subject, reason);
    else if (!option_given(chore->invocation, "json"))
        printf("%s is ready.\n", text_safe(arena, chore->subject));
    EACH (line, lines)
        if (outcome == OUTCOME_FAILED && **line)
            output_message("  | %s", *line);
    fflush(stdout);
    if (reason)
        chore->status = outcome == OUTCOME_FAILED ? EXIT_FAILED : EXIT_INTERRUPTED;
    capture_clear(&chore->supervisor.capture);
    chore->began = clock_now();
}

enum exit_status chore_close(struct chore *chore)
{
    if (option_given(chore->invocation, "json"))
        output_json(json_incref(chore->outcomes));
    json_decref(chore->outcomes);
    supervisor_close(&chore->supervisor);
    close(chore->signals);
    return chore->status;
}
