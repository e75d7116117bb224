/* The options of a comparison, as one table that feeds the flags, the help and the console's menu. */
#include "mitibench/comparison.h"

#define AT(member) offsetof(struct comparison_options, member)
#define FLAG(name, member, help)                                                                             \
    {                                                                                                        \
        name, FIELD_FLAG, NULL, help, AT(member), 0, 0                                                       \
    }

const struct field comparison_fields[] = {
    {"baseline", FIELD_TEXT, "LABEL", "compare everything with this configuration", AT(baseline), 0, 0},
    FLAG("across", across, "also the raw differences between sessions that have their own baselines"),
    {"graph", FIELD_CHOICE, "horizontal|vertical|line", "how results are drawn; a series is always a line",
     AT(graph), 0, 0},
    FLAG("geomean", geomean, "the geometric mean of each configuration"),
    FLAG("categories", categories, "geometric means by category"),
    FLAG("harmonic", harmonic, "harmonic means of rates with the same unit"),
    FLAG("wins", wins, "count each configuration's wins and losses"),
    FLAG("systems", systems, "the table of systems"),
    FLAG("runs", runs, "each configuration's date, duration and price"),
    FLAG("normalize", normalize, "show performance relative to the baseline"),
    FLAG("remove-outliers", remove_outliers,
         "drop samples 1.5 deviations from the mean; such a cost has no interval"),
    FLAG("hide-noisy", hide_noisy, "hide results whose samples deviate by over 6%"),
    FLAG("hide-incomplete", hide_incomplete, "hide results that some configuration lacks"),
    FLAG("hide-unchanged", hide_unchanged, "hide results that change by less than 3%"),
    FLAG("notable", notable, "only the quarter of results that change most, 10 at most"),
    {"include", FIELD_TEXT, "REGEX", "only results whose title or options match", AT(include), 0, 0},
    {"exclude", FIELD_TEXT, "REGEX", "leave out results whose title or options match", AT(exclude), 0, 0},
    {"highlight", FIELD_LIST, "LABEL", "emphasise a configuration", AT(highlight), 0, 0},
    {"hide", FIELD_LIST, "LABEL", "leave a configuration out", AT(hide), 0, 0},
    {"order", FIELD_LIST, "LABEL", "put this configuration next; repeat it", AT(order), 0, 0},
    FLAG("condense-options", condense_options, "one graph for results that differ in one option"),
    FLAG("condense-versions", condense_versions, "one result for a test's different versions"),
    FLAG("separate", separate, "do not pool sessions of equal state by boot"),
    FLAG("scalar", scalar, "turn each series into its mean"),
    {"price", FIELD_LIST, "LABEL=DOLLARS", "a configuration's price", AT(prices), 0, 0},
    FLAG("per-dollar", per_dollar, "show performance per dollar"),
    {"direction", FIELD_CHOICE, "lower|higher", "which is better, where a file does not say", AT(direction),
     0, 0},
};

const int comparison_field_count = COUNT_OF(comparison_fields);
