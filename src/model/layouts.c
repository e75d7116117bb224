/* The interval whose unit is the layout. */
#include "mitibench/layouts.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

/* The 12 looks up to round 256 get a 14th of the 5% each. The 17 from there to MAX_ROUNDS share the rest. */
enum { FIRST_LOOK = 6, LAST_EARLY_LOOK = 256, EARLY_DIVISOR = 14, LATE_DIVISOR = 7 * 17 };
/* What placement is taken to explain where it was not measured. It moved an interpreter by up to 4%. */
static const double UNMEASURED_PLACEMENT_PCT = 10;
/* Where noise is a quarter of the units' variance, endless rounds would narrow the interval by an eighth. */
static const double DOMINANT_VARIANCE_RATIO = 4;
/* The chance at one look that noise alone seems to be placement. */
static const double DOMINANCE_ALPHA = 0.002;

/* A t interval holds for one look. So it is renewed only after set numbers of rounds, which share the 5%. */
struct look {
    int rounds;  /* that it takes in; 0 before the first look */
    int divisor; /* of the comparison's share of the 5% */
};

/* 6, 8, 12, 16, 24, 32 and so on. */
static int next_look(int rounds)
{
    return rounds % 3 == 0 ? rounds / 3 * 4 : rounds / 2 * 3;
}

/* A plan with a set number of rounds has a further look at its end, which takes half of the share. */
static struct look latest_look(int rounds, int planned)
{
    int latest = 0;
    for (int look = FIRST_LOOK; look <= int_min(rounds, MAX_ROUNDS); look = next_look(look))
        latest = look;
    const int divisor = latest <= LAST_EARLY_LOOK ? EARLY_DIVISOR : LATE_DIVISOR;
    if (planned <= 0 || planned >= MAX_ROUNDS)
        return (struct look){latest, divisor};
    if (latest <= planned && planned <= rounds)
        return (struct look){planned, 2};
    return (struct look){latest, 2 * divisor};
}

static int by_layout_then_order(const void *left, const void *right)
{
    const struct layout_round *a = *(const struct layout_round *const *)left;
    const struct layout_round *b = *(const struct layout_round *const *)right;
    if (a->layout != b->layout)
        return a->layout - b->layout;
    return (int)(a - b);
}

/* The ratios of each layout, in the order in which they ran. Returns how many layouts there are. */
static int group_by_layout(struct arena *arena, const struct layout_round *rounds, int count,
                           struct values *groups)
{
    const struct layout_round **sorted = ARENA_ARRAY(arena, const struct layout_round *, count);
    double *ratios = ARENA_ARRAY(arena, double, count);
    for (int i = 0; i < count; i++)
        sorted[i] = &rounds[i];
    qsort(sorted, (size_t)count, sizeof(const struct layout_round *), by_layout_then_order);
    int layouts = 0;
    for (int i = 0; i < count; i++) {
        ratios[i] = sorted[i]->ratio;
        if (i == 0 || sorted[i]->layout != sorted[i - 1]->layout)
            groups[layouts++] = (struct values){&ratios[i], 0};
        groups[layouts - 1].count++;
    }
    return layouts;
}

/* The variance that noise gives a layout's median, from how far its earlier and later rounds disagree. NAN
 * until each layout has run twice. */
static double noise_variance(const struct values *groups, int layouts)
{
    double sum = 0;
    for (const struct values *group = groups; group < groups + layouts; group++) {
        const int half = group->count / 2;
        const double earlier = statistics_median((struct values){group->items, half});
        const double later = statistics_median((struct values){group->items + half, group->count - half});
        sum += pow((later - earlier) / 2, 2);
    }
    return sum / layouts;
}

static bool placement_dominates(const struct values *groups, struct values units)
{
    const double ratio = pow(statistics_deviation(units), 2) / noise_variance(groups, units.count);
    return ratio > DOMINANT_VARIANCE_RATIO &&
           (isinf(ratio) || gsl_cdf_fdist_Q(ratio, units.count - 1, units.count) < DOMINANCE_ALPHA);
}

struct estimate estimate_layouts(const struct layout_round *rounds, int count, int planned,
                                 struct method method)
{
    const struct look look = latest_look(count, planned);
    const int counted = look.rounds ? look.rounds : count;
    struct arena scratch = {0};
    struct values *groups = ARENA_ARRAY(&scratch, struct values, counted);
    const int layouts = group_by_layout(&scratch, rounds, counted, groups);
    double *medians = ARENA_ARRAY(&scratch, double, layouts);
    for (int i = 0; i < layouts; i++)
        medians[i] = statistics_median(groups[i]);
    const struct values units = {medians, layouts};

    struct estimate estimate = estimate_none(method);
    estimate.cost = statistics_mean(units);
    if (look.rounds && layouts > 1) {
        method.comparisons = int_max(method.comparisons, 1) * look.divisor;
        estimate = estimate_mean(units, method);
        estimate.needs_more_layouts = estimate_has_interval(&estimate) && placement_dominates(groups, units);
    }
    estimate.design = DESIGN_LAYOUTS;
    estimate.units = layouts;
    arena_free(&scratch);
    return estimate;
}

void estimate_allow_for_placement(struct estimate *estimate)
{
    estimate->placement = log1p(UNMEASURED_PLACEMENT_PCT / 100);
}
