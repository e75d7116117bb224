/* A hypervisor can ignore a control that the kernel accepts and reads back. So the loop that is known to
 * react to it is tried first. */
#include "steps.h"

#include "mitibench/file.h"
#include "mitibench/host.h"
#include "mitibench/process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TRIAL_MS = 1, LEAST_PAIRS = 3, MOST_PAIRS = 25 };
/* Of the fastest trials, which load cannot move. Only a plain reaction ends the trial early. */
static const double REACTION = 1.05, PLAIN_REACTION = 1.5;

/* The number that the loop prints, or NAN. A process of the console has other children, so this one is
 * awaited by itself. */
static double run_loop(const struct toggle *toggle, enum switch_state state, const char *arguments)
{
    struct arena scratch = {0};
    struct error err;
    struct child child;
    char text[64] = "";
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return NAN;
    const struct strings words =
        text_words(&scratch, phrase_of(MICRO_PLAIN " %s %s", toggle->canary, arguments).text);
    struct launch launch = {.path = path_helper(&scratch, MICRO_PLAIN),
                            .argv = strings_argv(&scratch, &words),
                            .environment = environ,
                            .cpu = host_quiet_cpu()};
    launch.controls.state[toggle->control] = launch.expected.state[toggle->control] = state;
    const bool started = child_start(&launch, ends[1], &child, &err);
    close(ends[1]);
    if (started) {
        (void)!TEMP_FAILURE_RETRY(read(ends[0], text, sizeof text - 1));
        TEMP_FAILURE_RETRY(waitpid(child.pid, NULL, 0));
    }
    close(ends[0]);
    arena_free(&scratch);
    const double number = strtod(text, NULL);
    return number > 0 ? number : NAN;
}

/* "reacts", "ignored", or NULL when the loop could not run. */
static const char *try_toggle(const struct toggle *toggle)
{
    const double iterations = run_loop(toggle, SWITCH_OFF, phrase_of("calibrate %d", TRIAL_MS).text);
    const struct phrase arguments = phrase_of("%.0f elapsed", iterations);
    double fastest_off = INFINITY, fastest_on = INFINITY;
    for (int pair = 1; pair <= MOST_PAIRS; pair++) {
        const double off = run_loop(toggle, SWITCH_OFF, arguments.text),
                     on = run_loop(toggle, SWITCH_ON, arguments.text);
        if (isnan(off) || isnan(on))
            return NULL;
        fastest_off = fmin(fastest_off, off);
        fastest_on = fmin(fastest_on, on);
        if (pair >= LEAST_PAIRS && fastest_on > fastest_off * PLAIN_REACTION)
            break;
    }
    return fastest_on > fastest_off * REACTION ? "reacts" : "ignored";
}

/* The answer is kept with the boot's id. Without a cache, it is found each time. */
static bool is_ignored(struct arena *arena, const struct toggle *toggle, const char *boot_id, bool may_try)
{
    struct error unwritable;
    const char *folder = path_cache(arena, &unwritable);
    const char *path = folder ? arena_printf(arena, "%s/reaction-%s", folder, toggle->name) : NULL;
    const struct strings kept = text_words(arena, text_or(path ? file_value(arena, "%s", path) : NULL, ""));
    if (kept.count == 2 && text_equal(kept.items[0], boot_id))
        return text_equal(kept.items[1], "ignored");
    const char *answer = may_try ? try_toggle(toggle) : NULL;
    if (answer && path && boot_id && file_make_folder(folder, &unwritable)) {
        const char *line = arena_printf(arena, "%s %s\n", boot_id, answer);
        file_replace(path, line, strlen(line), &unwritable);
    }
    return text_equal(answer, "ignored");
}

/* An empty plan is that of `status` or the console, which show every toggle. */
static bool may_switch(struct arena *arena, const struct plan *plan, const struct toggle *toggle)
{
    if (session_kinds[plan_kind(plan)].is_elsewhere)
        return false;
    const char *options =
        arena_printf(arena, "%s+%s+%s", strings_join(arena, &plan->vary, "+"),
                     strings_join(arena, &plan->each, "+"), strings_join(arena, &plan->set, "+"));
    const struct strings words =
        text_split(arena, text_replace(arena, text_replace(arena, options, ",", "+"), "=", "+"), "+");
    EACH (word, words)
        if (toggle_find(*word) == toggle)
            return true;
    return plan->explain ||
           (text_equal(options, "++") && !plan->workloads.count && !plan_command_count(plan));
}

void reactions_probe(struct survey *survey, const struct plan *plan)
{
    /* These act through registers of the CPU that a hypervisor stands in front of. */
    static const char *const names[] = {"ssbd", "indirect-branch"};
    struct arena scratch = {0};
    const bool is_virtual = !text_equal(survey->machine.facts[FACT_HYPERVISOR], "none");
    for (int i = 0; is_virtual && i < COUNT_OF(names); i++) {
        const struct toggle *toggle = toggle_find(names[i]);
        const struct toggle_support support =
            toggle_support_of(&scratch, toggle->name, &survey->machine, &survey->probe);
        /* Its loop feels IBPB; STIBP alone needs a sibling thread to show. */
        const bool can_show =
            toggle->control == CONTROL_SSBD || strstr(text_or(support.mechanism, ""), "IBPB");
        if (support.available && can_show)
            survey->probe.is_ignored[toggle->control] = is_ignored(
                &scratch, toggle, survey->machine.facts[FACT_BOOT_ID], may_switch(&scratch, plan, toggle));
    }
    arena_free(&scratch);
}
