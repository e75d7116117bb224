/* Small questions and additions that the steps of a comparison and its readers share. */
#include "steps.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

int tally_of(const json_t *counts, const char *key)
{
    return (int)json_integer_value(json_object_get(counts, key));
}

int tally(json_t *counts, const char *key, int more)
{
    const int count = tally_of(counts, key) + more;
    json_object_set_new_nocheck(counts, key, json_integer(count));
    return count;
}

void comparison_note(struct comparison *comparison, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(&comparison->arena, format, arguments);
    va_end(arguments);
    strings_add(&comparison->arena, &comparison->notes, text);
    strings_add(&comparison->arena, &comparison->warnings, text);
}

void comparison_inform(struct comparison *comparison, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(&comparison->arena, format, arguments);
    va_end(arguments);
    strings_add(&comparison->arena, &comparison->notes, text);
    strings_add(&comparison->arena, &comparison->information, text);
}

int reading_round_limit(const struct reading *reading)
{
    return int_max(reading->result->round_limit, reading->entry->round_limit);
}

int comparison_pair_of(const struct comparison *comparison, int column)
{
    EACH (pair, comparison->pairs)
        if (pair->other == column)
            return INDEX_OF(pair, comparison->pairs);
    return -1;
}

const char *comparison_pair_cpu(const struct comparison *comparison, int pair)
{
    const struct column *other = &comparison->columns.items[comparison->pairs.items[pair].other];
    return text_or(other->configuration->machine->facts[FACT_CPU], "CPU unknown");
}

bool comparison_is_baseline(const struct comparison *comparison, int column)
{
    EACH (pair, comparison->pairs)
        if (pair->baseline == column)
            return true;
    return false;
}

bool comparison_has_costs(const struct comparison *comparison, const struct pair *pair)
{
    EACH (row, comparison->rows)
        if (!isnan(row_estimate(row, INDEX_OF(pair, comparison->pairs))->cost))
            return true;
    return false;
}

double reading_spread(const struct reading *reading)
{
    if (reading->samples.count < 3)
        return NAN;
    struct arena scratch = {0};
    double *sorted = (double *)samples_values(&scratch, &reading->samples).items;
    const size_t count = (size_t)reading->samples.count;
    gsl_sort(sorted, 1, count);
    const double between = gsl_stats_quantile_from_sorted_data(sorted, 1, count, 0.75) -
                           gsl_stats_quantile_from_sorted_data(sorted, 1, count, 0.25);
    const double spread = between / 2 / gsl_stats_median_from_sorted_data(sorted, 1, count);
    arena_free(&scratch);
    return spread;
}

const char *row_short_name(struct arena *arena, const struct row *row)
{
    const char *name = text_or(heading_run(&row->heading), row->heading.title);
    return row->figure ? arena_printf(arena, "%s (%s)", name, row->figure) : name;
}

bool comparison_is_filtered(const struct comparison *comparison)
{
    const struct comparison_options *options = &comparison->options;
    return options->filter || options->include || options->exclude || options->hide_noisy ||
           options->hide_incomplete || options->hide_unchanged || options->notable;
}

bool comparison_is_of_top(const struct comparison *comparison)
{
    EACH (session, comparison->sessions)
        if ((*session)->kind != SESSION_TOP)
            return false;
    return comparison->sessions.count > 0;
}

const char *comparison_session_name(struct arena *arena, const struct comparison *comparison,
                                    const struct session *session)
{
    int namesakes = 0, position = 0;
    EACH (other, comparison->sessions) {
        if (*other == session)
            position = namesakes + 1;
        if (text_equal((*other)->name, session->name))
            namesakes++;
    }
    if (namesakes < 2 || !position)
        return session->name;
    if (session->id)
        return arena_printf(arena, "%s #%d", session->name, session->id);
    return arena_printf(arena, "%s (file %d)", session->name, position);
}
