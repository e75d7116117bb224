/* Shows the slow steps of `setup`: a line of progress while each runs, and then its outcome. */
#include "chore.h"

#include "../output.h"
#include "../watch.h"

#include "mitibench/clock.h"
#include "mitibench/signals.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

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
    *chore =
        (struct chore){.invocation = invocation, .began = clock_now(), .signals = watch_catch_signals(err)};
    if (chore->signals < 0 ||
        !supervisor_open(&chore->supervisor,
                         (struct watcher){{chore->signals, -1}, on_signal, on_second, chore}, err))
        return false;
    chore->outcomes = json_array();
    return true;
}

void chore_report(struct chore *chore, enum outcome outcome, const struct error *err)
{
    struct arena *arena = &chore->invocation->arena;
    const char *reason = NULL;
    if (outcome != OUTCOME_DONE)
        reason = outcome == OUTCOME_FAILED ? err->message : "interrupted";
    const struct strings lines = text_split(arena, capture_tail(arena, &chore->supervisor.capture), "\n");
    output_status(chore->invocation, NULL);
    json_array_append_new(chore->outcomes, json_pack("{so sb so}", "name", json_of_text(chore->subject),
                                                     "available", !reason, "reason", json_of_text(reason)));
    if (reason)
        output_message("%s: %s", chore->subject, reason);
    else if (!chore->invocation->options.json)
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
    if (chore->invocation->options.json)
        output_json(json_incref(chore->outcomes));
    json_decref(chore->outcomes);
    supervisor_close(&chore->supervisor);
    close(chore->signals);
    return chore->status;
}
