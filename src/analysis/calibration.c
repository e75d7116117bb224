/* Finds in the history what toggles cost the calibration loops, on machines like a given one. */
#include "mitibench/calibration.h"

#include "mitibench/comparison.h"

#include <math.h>

enum { MOST_SESSIONS_SEARCHED = 1000, MOST_SESSIONS_USED = 24 };

struct search {
    struct arena *arena;
    const struct machine *machine;
    struct calibrations found;
};

/* The toggles in which the sides of a pair differ. */
struct switched {
    struct strings toggles; /* none where the pair differs in anything else */
    bool other_is_on;
};

const char *calibration_loop_name(enum calibration_loop loop)
{
    static const char *const names[CALIBRATION_LOOPS] = {[LOOP_CALL] = "syscall",
                                                         [LOOP_CALL_HEAVY] = "syscall-heavy",
                                                         [LOOP_SWITCH] = "ctx-switch",
                                                         [LOOP_SWITCH_HEAVY] = "ctx-switch-heavy",
                                                         [LOOP_KERNEL_CODE] = "epoll"};
    return names[loop];
}

static bool is_same_system(const struct machine *a, const struct machine *b)
{
    static const enum fact same[] = {FACT_CPU, FACT_ARCHITECTURE, FACT_MICROCODE, FACT_KERNEL,
                                     FACT_HYPERVISOR};
    for (int i = 0; i < COUNT_OF(same); i++)
        if (!text_equal(a->facts[same[i]], b->facts[same[i]]))
            return false;
    return a->facts[FACT_KERNEL] != NULL;
}

bool machines_mitigate_alike(const struct machine *a, const struct machine *b)
{
    EACH (item, a->vulnerabilities)
        if (!text_equal(item->text, named_get(&b->vulnerabilities, item->name)))
            return false;
    return a->vulnerabilities.count == b->vulnerabilities.count &&
           text_equal(a->facts[FACT_PTI], b->facts[FACT_PTI]) &&
           text_equal(a->facts[FACT_SMT], b->facts[FACT_SMT]);
}

static bool is_heavy_loop(const char *workload)
{
    return text_equal(workload, calibration_loop_name(LOOP_CALL_HEAVY)) ||
           text_equal(workload, calibration_loop_name(LOOP_SWITCH_HEAVY));
}

/* By a session's first event, which lacks an import's results and the machines of boots and hosts. */
static bool may_calibrate(const struct session *start, const struct machine *machine)
{
    if (!session_kind_of(start)->is_measured) {
        EACH (configuration, start->configurations)
            if (is_same_system(configuration->machine, machine))
                return true;
        return false;
    }
    EACH (workload_run, start->workload_runs)
        if (is_heavy_loop(workload_run->workload))
            return session_kind_of(start)->is_elsewhere || is_same_system(&start->machine, machine);
    return false;
}

static bool has_heavy_loop(const struct session *session)
{
    EACH (result, session->results)
        if (is_heavy_loop(result->heading.workload))
            return true;
    return false;
}

static struct switched switched_by_plan(struct arena *arena, const struct configuration *baseline,
                                        const struct configuration *other)
{
    struct switched switched = {0};
    EACH (setting, other->toggles) {
        const struct setting *base = configuration_setting(baseline, setting->name);
        const struct toggle *toggle = toggle_find(setting->name);
        if (!base || !toggle || text_equal(base->requested, setting->requested))
            continue;
        if (setting_is_mode(base) || setting_is_mode(setting)) /* a price is that of on against off */
            return (struct switched){0};
        const bool is_on = text_equal(setting->requested, "on");
        if (switched.toggles.count && is_on != switched.other_is_on)
            return (struct switched){0};
        strings_add(arena, &switched.toggles, toggle->name);
        switched.other_is_on = is_on;
    }
    return switched;
}

static struct switched switched_by_hand(struct arena *arena, const struct machine *baseline,
                                        const struct machine *other)
{
    static const char *const names[] = {"mitigations", "pti"};
    struct switched switched = {0};
    for (int i = 0; i < COUNT_OF(names) && !switched.toggles.count; i++) {
        const enum switch_state from = toggle_state(toggle_find(names[i]), baseline),
                                to = toggle_state(toggle_find(names[i]), other);
        if (from == to || from == SWITCH_UNKNOWN || to == SWITCH_UNKNOWN)
            continue;
        /* Without the other files, one that reports PTI alone would pass for all mitigations. */
        if (text_equal(names[i], "mitigations") &&
            text_equal(named_get(&baseline->vulnerabilities, "spectre_v2"),
                       named_get(&other->vulnerabilities, "spectre_v2")))
            continue;
        strings_add(arena, &switched.toggles, names[i]);
        switched.other_is_on = to == SWITCH_ON;
    }
    return switched;
}

/* A boot parameter changes what the kernel reports, and most of them change more than one file. */
static bool follows_from(const struct difference *difference, const struct strings *switched)
{
    const struct toggle *named = toggle_find(difference->what);
    EACH (name, *switched) {
        const struct toggle *toggle = toggle_find(*name);
        if (toggle == named || text_equal(difference->what, toggle->vulnerability))
            return true;
        if (toggle_kind_of(toggle)->needs_boot && !text_equal(*name, "pti") && difference->is_mitigation &&
            !text_equal(difference->what, "seccomp"))
            return true;
    }
    return false;
}

static struct switched switched_in(struct arena *arena, const struct comparison *comparison,
                                   const struct pair *pair)
{
    const struct configuration *baseline = comparison->columns.items[pair->baseline].configuration,
                               *other = comparison->columns.items[pair->other].configuration;
    if (comparison->columns.items[pair->other].session->plan.boot_args.count) /* nopcid changes a price */
        return (struct switched){0};
    struct switched switched = switched_by_plan(arena, baseline, other);
    if (!baseline->toggles.count && !other->toggles.count)
        switched = switched_by_hand(arena, baseline->machine, other->machine);
    EACH (difference, pair->differences)
        if (!follows_from(difference, &switched.toggles))
            return (struct switched){0};
    return switched;
}

static bool is_like_a_side(const struct machine *machine, const struct comparison *comparison,
                           const struct pair *pair)
{
    const struct machine *baseline = comparison->columns.items[pair->baseline].configuration->machine,
                         *other = comparison->columns.items[pair->other].configuration->machine;
    return is_same_system(baseline, machine) && is_same_system(other, machine) &&
           text_equal(baseline->facts[FACT_HOSTNAME], other->facts[FACT_HOSTNAME]) &&
           (machines_mitigate_alike(baseline, machine) || machines_mitigate_alike(other, machine));
}

static struct calibration *find(const struct calibrations *calibrations, const struct strings *names)
{
    EACH (calibration, *calibrations) {
        bool is_same = calibration->toggles.count == names->count;
        EACH (name, *names)
            is_same = is_same && strings_find(&calibration->toggles, *name) >= 0;
        if (is_same)
            return calibration;
    }
    return NULL;
}

const struct calibration *calibrations_find(const struct calibrations *calibrations, const char *names)
{
    struct arena scratch = {0};
    const struct strings list = text_split(&scratch, names, "+");
    const struct calibration *calibration = find(calibrations, &list);
    arena_free(&scratch);
    return calibration;
}

static struct calibration *find_or_add(struct search *search, const struct strings *names)
{
    struct calibration *calibration = find(&search->found, names);
    if (calibration)
        return calibration;
    calibration = VECTOR_ADD(search->arena, search->found);
    calibration->toggles = *names;
    for (enum calibration_loop loop = 0; loop < CALIBRATION_LOOPS; loop++)
        calibration->prices[loop] = (struct loop_price){NAN, NAN, NAN, NAN, false};
    return calibration;
}

/* NAN without an interval that can be trusted, and where the mitigation seems to save time. */
static struct loop_price price_of(const struct estimate *estimate, double baseline_ns, bool other_is_on)
{
    const enum verdict verdict = estimate_verdict(estimate),
                       costs = other_is_on ? VERDICT_COSTS : VERDICT_SAVES;
    const bool is_confirmed = verdict == costs || verdict == VERDICT_NO_DIFFERENCE;
    if (!is_confirmed && verdict != VERDICT_INCONCLUSIVE)
        return (struct loop_price){NAN, NAN, NAN, NAN, false};
    const double scale = other_is_on ? baseline_ns : -baseline_ns;
    const double one_end = scale * expm1(estimate->low), other_end = scale * expm1(estimate->high);
    return (struct loop_price){.cost = fmax(scale * expm1(estimate->cost), 0),
                               .low = fmax(fmin(one_end, other_end), 0),
                               .high = fmax(fmax(one_end, other_end), 0),
                               .whole = other_is_on ? baseline_ns * exp(estimate->cost) : baseline_ns,
                               .is_confirmed = is_confirmed};
}

/* Sessions come newest first. A price stays, unless it is inconclusive and an older one is not. */
static void learn_from_pair(struct search *search, const struct comparison *comparison,
                            const struct pair *pair)
{
    const struct switched switched = switched_in(search->arena, comparison, pair);
    if (!switched.toggles.count)
        return;
    EACH (row, comparison->rows)
        for (enum calibration_loop loop = 0; loop < CALIBRATION_LOOPS; loop++) {
            if (!text_equal(row->heading.workload, calibration_loop_name(loop)) || row->heading.secondary ||
                !text_equal(row->heading.unit, "ns") || row->heading.is_emulated != search->found.is_emulated)
                continue;
            const struct loop_price price =
                price_of(row_estimate(row, INDEX_OF(pair, comparison->pairs)),
                         row_reading(row, pair->baseline)->shown, switched.other_is_on);
            if (isnan(price.cost))
                continue;
            struct calibration *calibration = find_or_add(search, &switched.toggles);
            struct loop_price *known = &calibration->prices[loop];
            if (!isnan(known->cost) && (known->is_confirmed || !price.is_confirmed))
                continue;
            *known = price;
            calibration->session =
                int_max(calibration->session, comparison->columns.items[pair->other].session->id);
        }
}

static void learn(struct search *search, const struct pick *picks, int count)
{
    struct error too_large;
    struct comparison *comparison =
        count ? comparison_build(picks, count, &(struct comparison_options){.across = true}, &too_large)
              : NULL;
    if (!comparison)
        return;
    EACH (pair, comparison->pairs)
        if (is_like_a_side(search->machine, comparison, pair))
            learn_from_pair(search, comparison, pair);
    comparison_free(comparison);
}

/* NULL unless it holds calibration loops. */
static struct session *load_candidate(const struct history *history, int id, const struct machine *machine)
{
    struct error unreadable;
    struct session *start = history_peek(history, id);
    struct session *session =
        start && may_calibrate(start, machine) ? history_load(history, id, &unreadable) : NULL;
    session_free(start);
    if (session && has_heavy_loop(session))
        return session;
    session_free(session);
    return NULL;
}

struct calibrations calibrations_load(struct arena *arena, const struct history *history,
                                      const struct machine *machine, bool is_emulated)
{
    struct search search = {arena, machine, {.is_emulated = is_emulated}};
    struct session *sessions[MOST_SESSIONS_USED];
    struct pick by_hand[MOST_SESSIONS_USED]; /* sessions of one configuration, compared across boots */
    struct session_ids ids = {0};
    struct error unreadable;
    int used = 0, by_hand_count = 0;
    if (history)
        history_ids(arena, history, &ids, &unreadable);
    for (int i = 0; i < int_min(ids.count, MOST_SESSIONS_SEARCHED) && used < MOST_SESSIONS_USED; i++) {
        struct session *session = load_candidate(history, ids.items[i], machine);
        if (!session)
            continue;
        sessions[used++] = session;
        if (session->configurations.count != 1)
            learn(&search, &(struct pick){session, WHOLE_SESSION}, 1);
        else if (is_same_system(session->configurations.items[0].machine, machine))
            by_hand[by_hand_count++] = (struct pick){session, WHOLE_SESSION};
    }
    learn(&search, by_hand, by_hand_count);
    for (int i = 0; i < used; i++)
        session_free(sessions[i]);
    return search.found;
}
