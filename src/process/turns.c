/* Gives each tree a slice of time in turn, in an order that is shuffled anew for each pass. */
#include "mitibench/turns.h"

#include "mitibench/clock.h"

#include <errno.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <poll.h>

static bool start(struct turn_taker *taker, struct error *err)
{
    taker->roster = roster_open();
    if (!process_tree_start(&taker->tree, taker->launch, taker->capture.write_fd, TREE_OWN_REAPER, err))
        return false;
    taker->roster.ancestor = taker->tree.reaper;
    taker->read_back = taker->tree.leader.read_back;
    return true;
}

static void end(struct turn_taker *taker)
{
    if (taker->has_ended)
        return;
    taker->leftovers = process_tree_end(&taker->tree);
    roster_close(&taker->roster);
    capture_drain(&taker->capture);
    taker->has_ended = true;
}

static enum outcome take_ending(struct turn_taker *taker, const struct tree_ending *ending, struct error *err)
{
    taker->usage = ending->usage;
    taker->usage.elapsed = taker->seconds;
    end(taker);
    if (ending->succeeded)
        return OUTCOME_DONE;
    *err = ending->failure;
    return OUTCOME_FAILED;
}

static enum outcome end_turn(struct turn_taker *taker, struct error *err)
{
    /* A leader that has just ended leaves no member, and is not waiting. */
    const bool is_idle = !roster_count_running(&taker->roster, 1) && taker->roster.members.count;
    if (!roster_stop(&taker->roster, err))
        return OUTCOME_FAILED;
    capture_drain(&taker->capture);
    taker->turns++;
    if (is_idle)
        taker->idle_turns++;
    if (taker->seconds < taker->timeout)
        return OUTCOME_DONE;
    error_fail(err, "timed out after %s; if it needs longer, raise --timeout",
               number_duration(taker->timeout).text);
    return OUTCOME_FAILED;
}

static enum outcome take_turn(const struct turns *turns, struct turn_taker *taker,
                              const struct watcher *watcher, struct error *err)
{
    if (taker->tree.reaper)
        roster_continue(&taker->roster);
    else if (!start(taker, err))
        return OUTCOME_FAILED;
    const double began = taker->turns ? clock_now() : taker->tree.leader.started;
    const double before = taker->seconds, deadline = began + turns->slice_seconds;
    do {
        struct pollfd fds[] = {{taker->tree.event_fd, POLLIN, 0},
                               {watcher->fds[0], POLLIN, 0},
                               {watcher->fds[1], POLLIN, 0},
                               {turns->drains ? taker->capture.read_fd : -1, POLLIN, 0}};
        struct tree_ending ending;
        if (poll(fds, COUNT_OF(fds), clock_ms_until(deadline)) < 0 && errno != EINTR) {
            error_system(err, "cannot wait for the trial");
            return OUTCOME_FAILED;
        }
        taker->seconds = before + clock_now() - began;
        if ((fds[1].revents || fds[2].revents) && !watcher->on_input(watcher->context))
            return OUTCOME_ABANDONED;
        if (fds[0].revents && process_tree_wait(&taker->tree, &ending))
            return take_ending(taker, &ending, err);
        if (fds[3].revents)
            capture_drain(&taker->capture);
    } while (clock_now() < deadline);
    return end_turn(taker, err);
}

static int shuffle_living(const struct turns *turns, int order[static MAX_PLAN_CONFIGURATIONS])
{
    int count = 0;
    for (int i = 0; i < turns->count; i++)
        if (!turns->takers[i].has_ended)
            order[count++] = i;
    if (count > 1)
        gsl_ran_shuffle(turns->shuffler, order, (size_t)count, sizeof order[0]);
    return count;
}

enum outcome turns_run(struct turns *turns, const struct watcher *watcher, struct error *err)
{
    enum outcome outcome = OUTCOME_DONE;
    int order[MAX_PLAN_CONFIGURATIONS];
    double next_second = clock_now() + 1;
    for (int living = shuffle_living(turns, order); living && outcome == OUTCOME_DONE;
         living = shuffle_living(turns, order)) {
        for (int i = 0; i < living && outcome == OUTCOME_DONE; i++) {
            turns->failed = order[i];
            outcome = take_turn(turns, &turns->takers[order[i]], watcher, err);
        }
        if (outcome == OUTCOME_DONE && clock_now() >= next_second) {
            watcher->on_second(watcher->context, NULL, NAN);
            next_second = clock_now() + 1;
        }
    }
    for (int i = 0; i < turns->count; i++)
        end(&turns->takers[i]);
    return outcome;
}
