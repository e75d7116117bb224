/* The course of a bisection: the ends, the steps, and the check of the commit that is left. */
#include "search.h"

#include "mitibench/file.h"

/* Git would go on to try every commit of a broken or unclear stretch, which may hold thousands. */
enum { MOST_SKIPS_IN_A_ROW = 10 };
enum { MOST_SUSPECTS_LISTED = 20 };

/* What git is told, and what follows from that. The texts are hashes. */
struct knowledge {
    const char *bad; /* the latest */
    struct strings goods, skipped;
    struct strings suspects; /* the newest; all of them, unless some are untested */
    int suspect_count;
    bool has_untested;
};

static void say(const struct search *search, const char *sentence)
{
    search->port->say(search->port->context, sentence);
}

static const char *clone_of(const struct search *search)
{
    return path_join(search->arena, search->folder, "clone");
}

/* Where the good end is no ancestor of the bad one, git first tests the commits from which both descend. */
static bool has_untested_base(const struct search *search, const struct knowledge *known)
{
    struct arena *arena = search->arena;
    struct error none;
    const struct strings asking = text_words(arena, arena_printf(arena, "merge-base --all %s %s", known->bad,
                                                                 strings_join(arena, &known->goods, " ")));
    const struct strings bases =
        text_words(arena, text_or(git_run(arena, clone_of(search), &asking, &none), ""));
    EACH (base, bases)
        if (strings_find(&known->goods, *base) < 0 && strings_find(&known->skipped, *base) < 0)
            return true;
    return false;
}

static bool gather(const struct search *search, struct knowledge *known, struct error *err)
{
    struct arena *arena = search->arena;
    const struct bisection *bisection = search->bisection;
    *known = (struct knowledge){.bad = bisection->bad.commit.hash};
    strings_add(arena, &known->goods, bisection->good.hash);
    EACH (step, bisection->steps) {
        if (step->state == BISECT_BAD)
            known->bad = step->commit.hash;
        else
            strings_add(arena, step->state == BISECT_GOOD ? &known->goods : &known->skipped,
                        step->commit.hash);
    }
    EACH (hash, search->left_out)
        strings_add_once(arena, &known->skipped, *hash);
    if (!commits_suspected(arena, clone_of(search), known->bad, &known->goods,
                           known->skipped.count + MOST_SUSPECTS_LISTED, &known->suspects,
                           &known->suspect_count, err))
        return false;
    known->has_untested = has_untested_base(search, known);
    EACH (hash, known->suspects)
        if (!text_equal(*hash, known->bad) && strings_find(&known->skipped, *hash) < 0)
            known->has_untested = true;
    return known->suspect_count ||
           error_refuse(
               err,
               "%.*s, from which both ends descend, is already like --bad, so the change lies on the "
               "way from it to --good; bisect with that commit as --good, and the present --good as "
               "--bad",
               SHORT_HASH_LENGTH, known->bad);
}

static bool is_same_direction(const struct estimate *a, const struct estimate *b)
{
    return (a->cost > 0) == (b->cost > 0);
}

static bool build_ends(struct search *search, struct error *err)
{
    const struct commit *const ends[] = {&search->bisection->good, &search->bisection->bad.commit};
    for (int i = 0; i < COUNT_OF(ends); i++) {
        const char *cause;
        if (!build_commit(search, ends[i], &cause, err))
            return false;
        if (cause)
            return error_fail(err, "the %s end, %s, does not build: %s", i ? "bad" : "good",
                              commit_short(ends[i]).text, cause);
    }
    return true;
}

static bool fail_end(struct search *search, const struct measurement *measurement, struct error *err)
{
    const struct commit *end = &measurement->commits[measurement->failed];
    return record_save(search, err) &&
           error_fail(err, "the %s end, %s, does not run: %s. `mitibench show %d` has its output",
                      text_equal(end->hash, search->bisection->good.hash) ? "good" : "bad",
                      commit_short(end).text, measurement->cause, measurement->session);
}

static bool refuse_ends(const struct search *search, const struct measurement *ends, struct error *err)
{
    const struct estimate *cost = &ends->costs[1];
    const bool boots = search->bisection->boots_kernels;
    const enum verdict verdict = estimate_verdict(cost);
    const char *remedy = boots ? "more --boots may tell" : "a larger --budget may tell";
    if (verdict == VERDICT_COSTS || verdict == VERDICT_SAVES)
        remedy = "a smaller --margin would count that";
    else if (verdict == VERDICT_NO_DIFFERENCE && boots)
        remedy = "check that this workload shows the change";
    else if (verdict == VERDICT_NO_DIFFERENCE)
        remedy = "check that the command runs what --build makes, by a relative path";
    return error_refuse(err,
                        "the ends were not shown to differ, so there is nothing to bisect. In session %d, "
                        "--bad against --good: %s%s; %s",
                        ends->session, search->bisection->is_emulated ? EMULATED_MARK : "",
                        estimate_wording(cost).text, remedy);
}

static const char *session_name(const struct search *search, const char *kind, const struct commit *commit)
{
    return arena_printf(search->arena, "bisect %s %s", kind, commit_short(commit).text);
}

static bool measure_ends(struct search *search, struct error *err)
{
    struct bisection *bisection = search->bisection;
    if (bisection->bad.state == BISECT_BAD)
        return true;
    struct measurement ends = {.name = session_name(search, "ends", &bisection->bad.commit),
                               .count = 2,
                               .commits = {bisection->good, bisection->bad.commit}};
    if (!measure_commits(search, &ends, err))
        return false;
    if (ends.failed >= 0)
        return fail_end(search, &ends, err);
    if (!measure_shows_change(&ends.costs[1]))
        return record_save(search, err) && refuse_ends(search, &ends, err);
    bisection->bad =
        (struct bisect_step){bisection->bad.commit, BISECT_BAD, ends.costs[1], ends.session, NULL};
    search->port->decided(search->port->context, bisection, &bisection->bad);
    return record_save(search, err);
}

static struct estimate reversed(struct estimate estimate)
{
    const double low = estimate.low;
    estimate.cost = -estimate.cost;
    estimate.low = -estimate.high;
    estimate.high = -low;
    return estimate;
}

static enum bisect_state judge(const struct bisection *bisection, const struct measurement *measurement)
{
    const struct estimate *of_good = &measurement->costs[1], *of_bad = &measurement->costs[2];
    if (measurement->failed == 0)
        return BISECT_NO_RUN;
    const enum nearer_end end = nearer_end(of_good, of_bad);
    const bool ends_have_swapped = (of_bad->cost > of_good->cost) != (bisection->bad.cost.cost > 0);
    if (end == NEARER_UNCLEAR || ends_have_swapped)
        return BISECT_UNCLEAR;
    return end == NEARER_GOOD ? BISECT_GOOD : BISECT_BAD;
}

static bool test_commit(struct search *search, struct bisect_step *step, struct error *err)
{
    const struct bisection *bisection = search->bisection;
    if (!build_commit(search, &step->commit, &step->cause, err))
        return false;
    if (step->cause) {
        step->state = BISECT_NO_BUILD;
        return true;
    }
    struct measurement measurement = {.name = session_name(search, "step", &step->commit),
                                      .count = MOST_SIDES,
                                      .commits = {step->commit, bisection->good, bisection->bad.commit}};
    if (!measure_commits(search, &measurement, err))
        return false;
    if (measurement.failed > 0)
        return fail_end(search, &measurement, err);
    step->state = judge(bisection, &measurement);
    step->session = measurement.session;
    if (step->state == BISECT_NO_RUN)
        step->cause = measurement.cause;
    else
        step->cost = reversed(measurement.costs[1]);
    return true;
}

/* The latest good and bad commits stay too, since they may be the two of the last check. */
static void remove_spent_trees(const struct search *search, const struct knowledge *known, const char *next)
{
    const char *hashes[] = {search->bisection->good.hash, search->bisection->bad.commit.hash, known->bad,
                            known->goods.items[known->goods.count - 1], next};
    build_keep_only(search, &(struct strings){hashes, COUNT_OF(hashes), COUNT_OF(hashes)});
}

static bool take_step(struct search *search, const struct knowledge *known, struct error *err)
{
    struct arena *arena = search->arena;
    struct bisection *bisection = search->bisection;
    struct commit commit;
    const char *hash =
        commit_to_test(arena, clone_of(search), known->bad, &known->goods, &known->skipped, err);
    if (!hash || !commit_read(arena, clone_of(search), hash, &bisection->good, &commit, err))
        return false;
    remove_spent_trees(search, known, hash);
    struct bisect_step step = bisect_step_of(commit);
    if (!test_commit(search, &step, err))
        return false;
    *VECTOR_ADD(arena, bisection->steps) = step;
    if (!record_save(search, err))
        return false;
    search->port->decided(search->port->context, bisection, &step);
    return true;
}

static bool take_steps(struct search *search, struct knowledge *known, struct error *err)
{
    const struct bisection *bisection = search->bisection;
    for (int skips = 0; gather(search, known, err);) {
        if (!known->has_untested)
            return true;
        if (skips == MOST_SKIPS_IN_A_ROW) {
            say(search, phrase_of("%d commits in a row were skipped, so it stops here", skips).text);
            return true;
        }
        if (!take_step(search, known, err))
            return false;
        const bool is_skipped =
            bisect_state_is_skipped(bisection->steps.items[bisection->steps.count - 1].state);
        skips = is_skipped ? skips + 1 : 0;
    }
    return false;
}

/* Makes the suspects in that state untested. Returns how many there were. */
static int forget_suspects(struct bisection *bisection, const struct knowledge *known,
                           enum bisect_state state)
{
    const int count = bisection->steps.count;
    int kept = 0;
    EACH (step, bisection->steps)
        if (step->state != state || strings_find(&known->suspects, step->commit.hash) < 0)
            bisection->steps.items[kept++] = *step;
    bisection->steps.count = kept;
    return count - kept;
}

/* Noise comes and goes, so the unclear commits that are all that stands in the way get a second try. */
static bool retry_unclear(struct search *search, struct knowledge *known, struct error *err)
{
    if (known->has_untested || !forget_suspects(search->bisection, known, BISECT_UNCLEAR))
        return true;
    say(search, "the unclear commits that are left get a second try");
    return take_steps(search, known, err);
}

/* The steps tell only that the cost passes its halfway point here. Fresh trials show what this commit adds.
 */
static bool measure_against_parent(struct search *search, struct error *err)
{
    struct bisection *bisection = search->bisection;
    struct bisect_step *check = &bisection->check;
    struct measurement pair = {.name = session_name(search, "check", &check->commit),
                               .count = 2,
                               .commits = {bisection->parent, check->commit}};
    for (int i = 0; i < pair.count; i++) {
        if (!build_commit(search, &pair.commits[i], &check->cause, err))
            return false;
        if (check->cause) {
            check->state = BISECT_NO_BUILD;
            return true;
        }
    }
    if (!measure_commits(search, &pair, err))
        return false;
    check->session = pair.session;
    check->cost = pair.costs[1];
    if (pair.failed >= 0) {
        check->state = BISECT_NO_RUN;
        check->cause = pair.cause;
    } else {
        const bool is_confirmed =
            measure_shows_change(&check->cost) && is_same_direction(&check->cost, &bisection->bad.cost);
        check->state = is_confirmed ? BISECT_BAD : BISECT_UNCLEAR;
    }
    return true;
}

static bool check_suspect(struct search *search, struct error *err)
{
    struct arena *arena = search->arena;
    struct bisection *bisection = search->bisection;
    const struct commit suspect = bisection->suspects.items[0];
    bisection->check = bisect_step_of(suspect);
    const char *parent =
        git(arena, err, clone_of(search), "rev-list", "--max-count=1", "--parents", suspect.hash, NULL);
    if (!parent)
        return false;
    const struct strings hashes = text_words(arena, parent); /* its own comes first */
    if (hashes.count < 2) {
        bisection->check.state = BISECT_NO_BUILD;
        bisection->check.cause = "it has no parent";
        return true;
    }
    if (!commit_read(arena, clone_of(search), hashes.items[1], &bisection->good, &bisection->parent, err))
        return false;
    if (text_equal(suspect.hash, bisection->bad.commit.hash) &&
        text_equal(bisection->parent.hash, bisection->good.hash)) {
        bisection->check = bisection->bad;
        return true;
    }
    return measure_against_parent(search, err);
}

static bool conclude(struct search *search, const struct knowledge *known, struct error *err)
{
    struct bisection *bisection = search->bisection;
    bisection->suspect_count = known->suspect_count;
    bisection->suspects.count = 0;
    for (int i = 0; i < int_min(known->suspects.count, MOST_SUSPECTS_LISTED); i++)
        if (!commit_read(search->arena, clone_of(search), known->suspects.items[i], &bisection->good,
                         VECTOR_ADD(search->arena, bisection->suspects), err))
            return false;
    if (known->suspect_count > 1) {
        bisection->outcome = BISECT_RANGE;
    } else if (check_suspect(search, err)) {
        bisection->outcome = bisection->check.state == BISECT_BAD ? BISECT_FOUND : BISECT_UNCONFIRMED;
    } else {
        return false;
    }
    return record_save(search, err);
}

/* After an end without an answer, the same command tries again what stood in the way. */
static bool reopen(struct search *search, struct error *err)
{
    struct bisection *bisection = search->bisection;
    struct knowledge known;
    if (!gather(search, &known, err))
        return false;
    if (bisection->outcome == BISECT_RANGE && !known.has_untested)
        for (enum bisect_state state = BISECT_UNCLEAR; state < BISECT_STATE_COUNT; state++)
            forget_suspects(bisection, &known, state);
    bisection->outcome = BISECT_UNFINISHED;
    bisection->suspect_count = bisection->suspects.count = 0;
    bisection->parent = (struct commit){0};
    bisection->check = bisect_step_of(bisection->parent);
    return true;
}

static void announce(const struct search *search)
{
    const struct bisection *bisection = search->bisection;
    if (bisection->bad.state == BISECT_BAD || search->session.commits)
        say(search, phrase_of("going on after %d step%s; --afresh would start again", bisection->steps.count,
                              text_plural(bisection->steps.count))
                        .text);
    say(search,
        arena_printf(search->arena, "each commit is built from a clean checkout in %s", search->folder));
}

static bool search_commits(struct search *search, struct error *err)
{
    struct knowledge known;
    announce(search);
    file_remove_tree(clone_of(search)); /* a killed git may have left its locks there */
    return checkout_clone(search->arena, search->repository.folder, clone_of(search), err) &&
           reopen(search, err) && build_ends(search, err) && measure_ends(search, err) &&
           take_steps(search, &known, err) && retry_unclear(search, &known, err) &&
           conclude(search, &known, err);
}

/* The trees stay only for a bisection that is likely to go on. The record and the logs always do. */
static void tidy_up(const struct search *search, bool has_succeeded)
{
    const struct bisection *bisection = search->bisection;
    const bool has_begun = bisection->bad.state == BISECT_BAD || search->session.commits;
    if (has_succeeded || (!has_begun && !search->is_interrupted))
        build_keep_only(search, &(struct strings){0});
    file_remove_tree(clone_of(search));
    file_adopt_tree(search->folder);
}

bool bisect_preview(struct arena *arena, const struct history *history, const struct bisect_request *request,
                    struct bisection *bisection, struct error *err)
{
    struct search search = {.arena = arena, .history = history, .request = request, .bisection = bisection};
    return request_accept(&search, err);
}

bool bisect_run(struct arena *arena, const struct history *history, const struct bisect_request *request,
                const struct bisect_port *port, struct bisection *bisection, struct error *err)
{
    struct search search = {.arena = arena,
                            .history = history,
                            .request = request,
                            .port = port,
                            .bisection = bisection,
                            .lock = -1};
    bool has_succeeded = request_accept(&search, err) && record_open(&search, err);
    if (has_succeeded && bisection->outcome == BISECT_FOUND) {
        say(&search, "this bisection was finished earlier; --afresh would measure it again");
    } else if (has_succeeded) {
        has_succeeded = search_commits(&search, err);
        if (!has_succeeded)
            search_take_signal(&search); /* Ctrl-C reaches git too, which then fails */
        tidy_up(&search, has_succeeded);
    }
    record_close(&search);
    return has_succeeded || search.is_interrupted;
}
