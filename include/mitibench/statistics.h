/* The method of docs/verdicts.md. Costs are natural logarithms of time ratios until they are worded. */
#ifndef MITIBENCH_STATISTICS_H
#define MITIBENCH_STATISTICS_H

#include "mitibench/number.h"

enum {
    USUAL_ROUNDS = 300,  /* past these, a run without a budget of its own goes on only for a likely verdict */
    MAX_ROUNDS = 100000, /* bounds memory; as the rounds of a plan, it means that time alone ends it */
};

/* What is fixed before the first round. */
struct method {
    int comparisons; /* they share the 5% chance of a miss */
    double margin_pct;
};

enum verdict {
    VERDICT_NO_INTERVAL,
    VERDICT_UNCONFIRMED,
    VERDICT_COSTS,
    VERDICT_SAVES,
    VERDICT_NO_DIFFERENCE,
    VERDICT_INCONCLUSIVE,
};

/* The unit of replication behind an estimate. */
enum design { DESIGN_NONE, DESIGN_ROUNDS, DESIGN_BOOTS, DESIGN_RUNS, DESIGN_LAYOUTS };

/* In rising order of concern. Only a main figure's paired rounds are checked. */
enum stall_state { STALLS_UNCHECKED, STALLS_RULED_OUT, STALLS_POSSIBLE, STALLS_SUSPECTED, STALLS_FOUND };

struct stalls {
    enum stall_state state;           /* on either side */
    enum stall_state of_other;        /* on the side that is not the baseline */
    double mean, mean_low, mean_high; /* ln(total time / the baseline's), unless unchecked */
};

struct estimate {
    double cost, low, high; /* ln(time / the baseline's time); NAN when there is none */
    double margin;          /* on the same scale */
    double step;            /* of a further figure: what rounding may hide, by which each end is widened */
    double placement;       /* what code placement could explain, where the interval leaves it out; else 0 */
    struct stalls stalls;
    enum design design;
    int units;               /* rounds or layouts, or boots or samples on the smaller side */
    bool never_varies;       /* there are enough units for an interval, but it would have no width */
    bool needs_more_layouts; /* they differ so much that more rounds would hardly narrow the interval */
    bool is_odd;             /* among machines of one kind */
};

struct values {
    const double *items;
    int count;
};

double statistics_median(struct values values);
double statistics_mean(struct values values);
/* The sample deviation; NAN below two values. */
double statistics_deviation(struct values values);

/* One comparison's share of the 5% chance of a miss. */
double statistics_alpha(int comparisons);
/* The first round with an interval that holds whenever it is looked at. A plan of fewer is a short plan. */
int statistics_fewest_rounds(int comparisons);

/* No cost and no interval. */
struct estimate estimate_none(struct method method);
/* Gives the cost an interval of this half-width; one of next to none means that it never varies. */
void estimate_set_reach(struct estimate *estimate, double reach);
/* From paired rounds of y = ln(time), in the order in which they ran. `planned` is the number that was fixed
 * at the start, or 0 if that is unknown. Any number of rounds may follow those. */
struct estimate estimate_rounds(struct values baseline, struct values other, int planned,
                                struct method method);
/* Welch's interval on unpaired units of y, for one look. Boots have estimate_boots(). */
struct estimate estimate_unpaired(struct values baseline, struct values other, enum design design,
                                  struct method method);
/* Student's interval for the mean of two or more independent costs. The caller names their design. */
struct estimate estimate_mean(struct values costs, struct method method);
/* The geometric mean of rows. It has an interval only if every row has one from rounds or layouts. */
struct estimate estimate_overall(const struct estimate *rows, int count, struct method method);

bool estimate_has_interval(const struct estimate *estimate);
/* Whether more rounds would add nothing: the first two stopping rules. */
bool estimate_is_settled(const struct estimate *estimate);
enum limit_side { LIMIT_UNCLEAR, LIMIT_UNDER, LIMIT_ABOVE };
/* Under: the interval's upper end is. Above: its lower end is, and the verdict is confirmed. Either must hold
 * whatever placement could explain. */
enum limit_side estimate_against_limit(const struct estimate *estimate, double limit_pct);
/* Whether code placement would leave it unclear after any number of rounds. */
bool estimate_placement_hides_limit(const struct estimate *estimate, double limit_pct);
/* Widens the interval of a figure that is rounded to `step`, on the scale of costs. */
void estimate_allow_for_step(struct estimate *estimate, double step);
/* A further figure is under the limit also where it is above by no more than its step, which no number of
 * rounds could tell apart. One that never varies is judged by its cost. */
enum limit_side estimate_further_against_limit(const struct estimate *estimate, double limit_pct);
enum verdict estimate_verdict(const struct estimate *estimate);
/* "costs 7.3% [6.5, 7.6]" */
struct phrase estimate_wording(const struct estimate *estimate);
/* "+7.3%" and "[+6.5, +7.6]", for tables; the second is empty without an interval, and in words where its
 * ends are over a hundredfold apart. */
struct phrase estimate_cost_text(const struct estimate *estimate);
struct phrase estimate_interval_text(const struct estimate *estimate);
/* "mean +5.2%"; empty unless stalls were found. */
struct phrase estimate_mean_text(const struct estimate *estimate);
/* "under 3.9%"; empty unless it is inconclusive, and its interval takes in every source of noise. */
struct phrase estimate_bound_text(const struct estimate *estimate);
/* A logarithmic cost in percent. */
double cost_percent(double cost);
const char *verdict_name(enum verdict verdict);

#endif
