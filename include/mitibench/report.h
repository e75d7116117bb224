/* Results as bars and tables, for the console and the command line alike. Each function appends to a canvas,
 * and draws one row at a time, so that a view of a large comparison draws only what is visible. */
#ifndef MITIBENCH_REPORT_H
#define MITIBENCH_REPORT_H

#include "mitibench/bisection.h"
#include "mitibench/canvas.h"
#include "mitibench/comparison.h"
#include "mitibench/cost_axis.h"
#include "mitibench/cost_matrix.h"
#include "mitibench/explanation.h"
#include "mitibench/history.h"
#include "mitibench/marks.h"
#include "mitibench/trend.h"

/* Where the options ask for categories, reads their table: the user's own, else the one that ships. */
bool categories_load(struct arena *arena, struct comparison_options *options, struct error *err);

/* The short name of a result: our workload's name, or the title and options of an imported one. */
const char *report_row_name(struct arena *arena, const struct row *row);
/* "Title 1.2 - Description" */
const char *report_row_title(struct arena *arena, const struct row *row);
enum role report_verdict_role(const struct estimate *estimate);

/* Short times are shown in ms or us. */
struct shown_unit {
    const char *name;
    double factor;
};

struct shown_unit report_unit(const struct comparison *comparison, const struct row *row);

/* The value that fills a graph. */
double report_largest(const struct comparison *comparison, const struct row *row);
enum role report_column_role(const struct comparison *comparison, int column);

/* A result's name, unit and direction, with `status` at its right. */
void report_heading(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                    const char *status);

/* The labels of all columns, shortened to `most` terminal columns so that they stay distinct. */
struct labels {
    const struct comparison *comparison;
    struct strings texts; /* by column */
    int width;
};

struct labels report_labels(struct arena *arena, const struct comparison *comparison, int most);
/* Starts a line with a column's label, and dots up to the labels' width. */
struct line *report_label(struct canvas *canvas, const struct labels *labels, int column);
/* "costs 7.3% [6.5, 7.6]", or why there is no cost. Where the shown values do not give the cost, it names two
 * that do. */
const char *report_verdict(struct arena *arena, const struct comparison *comparison, const struct row *row,
                           const struct pair *pair);
/* A column's verdicts. The first goes at the end of `beside` if it fits there; any other gets a line. */
void report_verdicts(struct canvas *canvas, struct line *beside, const struct comparison *comparison,
                     const struct row *row, int column);
/* A result in the kind of graph that the options and its shape ask for. */
void report_graph(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                  const char *status);
bool report_graph_is_bars(const struct comparison *comparison, const struct row *row);
/* The heading, and for each column a bar from zero and the verdict. */
void report_bars(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                 const char *status);
/* The same for a page of its own: a verdict takes a further line sooner than it shortens the bars. */
void report_long_bars(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                      const char *status);
/* "20 rounds", "3 runs": what stands behind a row. */
struct phrase report_row_extent(const struct comparison *comparison, const struct row *row);
/* Whether all there is to say of a failure fits in its bar's place. */
bool report_failure_is_short(const struct canvas *canvas, const struct entry *entry);
/* The cause and last output of every other failed entry. */
void report_failures(struct canvas *canvas, const struct comparison *comparison, const struct row *row);
/* Every sample on a common axis, a line for each column; only those of `pair`, unless that is NULL. */
void report_samples(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                    const struct pair *pair);
/* These take `pair` likewise. Each opens with an empty line and a title, or draws nothing. */
void report_histograms(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                       const struct pair *pair);
void report_rounds(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                   const struct pair *only);
void report_boots(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                  const struct pair *pair);
/* Those three, and report_usage(). */
void report_evidence(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                     const struct pair *pair);
/* The medians of time, faults, switches and memory a trial. */
void report_usage(struct canvas *canvas, const struct comparison *comparison, const struct row *row);
/* "ssbd=on against ssbd=off" */
const char *report_pair_label(struct arena *arena, const struct comparison *comparison,
                              const struct pair *pair);
/* A line for each result, and a column for each pair. */
void report_cost_grid(struct canvas *canvas, const struct comparison *comparison);
/* A line for each machine of comparison->by_machine, and a column for each result. */
void report_host_grid(struct canvas *canvas, const struct comparison *comparison);
void explanation_draw(struct canvas *canvas, const struct explanation *explanation);
/* The ceiling, the items and the advice, indented below a heading that the caller draws. */
void in_force_draw(struct canvas *canvas, const struct in_force *in_force);
/* "319", "395k", "1.52M" */
struct phrase report_amount(double value);
/* "Cost of ssbd=on at each value of jobs" */
const char *report_curve_title(struct arena *arena, const struct curve *curve);
/* One result's cost along a curve, with the values evenly spaced. Draws nothing below two costs. */
void report_curve_plot(struct canvas *canvas, const struct curve *curve, const struct row *row);
/* Each result's curves, as tables and plots. */
void report_curves(struct canvas *canvas, const struct comparison *comparison);
/* One line of a trend: its heading, plot and changes, and an empty line. */
void report_trend_line(struct canvas *canvas, const struct trend_line *line);
/* What the plots' symbols mean, and the trend's notes. */
void report_trend_legend(struct canvas *canvas, const struct trend *trend);
/* One commit's line: its state, cost and subject. */
void report_bisect_step(struct canvas *canvas, const struct bisection *bisection,
                        const struct bisect_step *step);
/* The plot of cost by commit, the commits that were tried, and the outcome. */
void report_bisection(struct canvas *canvas, const struct bisection *bisection);
/* "5 built-in loops", "3 results": what a pair's overall cost covers. */
struct phrase report_coverage(const struct pair *pair);
/* Sentences on what the overall costs do not stand for, and what they leave out; of all pairs, if `only` is
 * NULL. */
const char *report_overall_limits(struct arena *arena, const struct comparison *comparison,
                                  const struct pair *only);
/* The geometric mean of each pair. */
void report_overall(struct canvas *canvas, const struct comparison *comparison);
/* The means, wins, systems and runs that the options ask for. */
void report_sections(struct canvas *canvas, const struct comparison *comparison);
/* All that is known of a configuration's machine and settings, by name. */
struct named_texts report_system(struct arena *arena, const struct configuration *configuration);
/* A column's time in tests: as its file states it, else the sum of its trials; 0 when unknown. */
double report_column_seconds(const struct comparison *comparison, int column);
/* Whether a configuration's toggles are as its machine had them when the run began. */
enum today { TODAY_UNKNOWN, TODAY_NO, TODAY_YES };
enum today report_is_today(const struct session *session, const struct configuration *configuration);
/* For each machine, which configuration it is in daily use, and so which costs it pays. */
struct strings report_today(struct arena *arena, const struct comparison *comparison);
/* Which of the varied toggles the machine had on when the run began. All is empty unless the comparison is of
 * one session on one machine whose state is known. */
struct daily_use {
    struct strings paid, unpaid;
    bool kernel_stays_on; /* its own mitigations are on in every configuration */
};
struct daily_use report_daily_use(struct arena *arena, const struct comparison *comparison);
/* conditions.c: whether there was a shell and who was toggled, and then those sentences. */
struct strings report_conditions(struct arena *arena, const struct comparison *comparison);
/* What each toggle was read back as and what it means on that machine, and report_conditions(). */
void report_read_back(struct canvas *canvas, const struct comparison *comparison);
/* Draws each as a warning. */
void report_notes(struct canvas *canvas, const struct strings *notes);
/* Its warnings, and then its information. */
void report_comparison_notes(struct canvas *canvas, const struct comparison *comparison);
/* "[#####.....]", `width` columns in all. */
void report_progress_bar(struct line *line, double fraction, int width);

/* "boot 3 of 8 (pti=off)", or the host. */
struct phrase report_subrun_name(const struct session *session, const struct subrun *subrun);
/* A host's line of progress. */
void report_host_progress(struct canvas *canvas, const struct session *session, int index);
/* Each subrun that failed or was lost, with its cause and last output. */
void report_subrun_failures(struct canvas *canvas, const struct session *session);

/* An overview: it shows a whole comparison at once, in place of its bars and cost tables. */
struct report_view {
    const char *name;
    const char *title;
    bool (*applies)(const struct comparison *comparison);
    /* Whether it is shown without being asked for. NULL: wherever it applies. */
    bool (*is_default)(const struct comparison *comparison);
    void (*draw)(struct canvas *canvas, const struct comparison *comparison, const struct history *history);
};

#define REPORT_VIEW_GRID "grid"
#define REPORT_VIEW_CURVES "curves"

/* The view of that name, if it applies; for a NULL name, the first that applies. NULL when there is none. */
const struct report_view *report_view_find(const struct comparison *comparison, const char *name);
/* The view that is shown without being asked for, or NULL. */
const struct report_view *report_view_default(const struct comparison *comparison);

/* Whether the table of costs is shown without being asked for. It goes before an overview of several
 * sessions, unless they are of `top`. */
bool report_table_is_default(const struct comparison *comparison);

/* The cost table of one pair. */
struct cost_table {
    const struct comparison *comparison;
    int pair;
    int *rows; /* those that either side has, in order */
    int row_count;
    const char **names; /* by row of the comparison; a further figure's is indented below its main one */
    /* These are of the whole comparison, so that its tables line up. */
    int longest_name, longest_unit;
    bool has_intervals;
    struct cost_axis axis;
    struct short_texts *short_texts; /* the names and units as last drawn; they live in the table's arena */
};

struct cost_table cost_table_make(struct arena *arena, const struct comparison *comparison, int pair,
                                  enum cost_order order);
void cost_table_heading(struct canvas *canvas, const struct cost_table *table);
void cost_table_row(struct canvas *canvas, const struct cost_table *table, int row);
void cost_table_overall(struct canvas *canvas, const struct cost_table *table);
/* "In B: 6 slower, 2 inconclusive." */
const char *cost_table_summary(struct arena *arena, const struct cost_table *table);
/* "Differs: pti off -> on   Same: CPU, kernel" */
const char *report_differences(struct arena *arena, const struct comparison *comparison,
                               const struct pair *pair);

/* The list of sessions. `mark` is 0 or a letter, and `summary` is an item of `list`. */
void report_history_heading(struct canvas *canvas);
void report_history_session(struct canvas *canvas, const struct summaries *list,
                            const struct summary *summary, char mark);
void report_history_configuration(struct canvas *canvas, const struct summary *summary, int index, char mark);

/* Every known fact of a machine, and its vulnerabilities. */
void report_machine(struct canvas *canvas, const struct machine *machine);

/* conclusion/. A few plain sentences: what costs most, what costs nothing, what is unclear or missing, and
 * what the figures are not. Never empty. `history`, which may be NULL, gives `explain` its estimates. */
struct strings report_conclusion(struct arena *arena, const struct comparison *comparison,
                                 const struct history *history);
/* Those sentences as a list, without a heading. */
void report_draw_conclusion(struct canvas *canvas, const struct comparison *comparison,
                            const struct history *history);

/* kernels.c */
struct strings report_kernel_sentences(struct arena *arena, const struct comparison *comparison);
void report_kernels(struct canvas *canvas, const struct comparison *comparison);

/* cost_changes.c */
#define REPORT_CHANGE_MEANING "A time ratio is 1 plus the cost: a cost of +200% is a ratio of 3."
const char *report_change_title(struct arena *arena, const struct cost_change *change);
/* These take one of a row's changes. The verdict is a word for scripts, such as "dearer". */
const char *report_change_verdict(const struct estimate *change);
struct phrase report_change_wording(const struct estimate *change);
/* For one row, or with NULL for all. */
void report_cost_changes(struct canvas *canvas, const struct comparison *comparison, const struct row *only);

#endif
