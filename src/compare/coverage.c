/* Decides which results a mean covers. One that was cut short is left out; an inconclusive one stays, since a
 * mean of clear results alone would be biased. */
#include "steps.h"

#include <math.h>

/* A fleet's host finishes or skips its workloads by itself. */
static const struct session *measuring_session(const struct column *column)
{
    const int own = INDEX_OF(column->configuration, column->session->configurations);
    EACH (subrun, column->session->subruns)
        EACH (configuration, subrun->configurations)
            if (*configuration == own && subrun->host && subrun->session)
                return subrun->session;
    return column->session;
}

void comparison_mark_unfinished(struct comparison *comparison)
{
    EACH (column, comparison->columns) {
        struct arena scratch = {0};
        const struct strings names = session_unmeasured(&scratch, measuring_session(column));
        json_t *unmeasured = json_object();
        EACH (name, names)
            tally(unmeasured, *name, 1);
        EACH (row, comparison->rows) {
            struct reading *reading = row_find_reading(row, INDEX_OF(column, comparison->columns));
            if (!reading)
                continue;
            const char *workload = heading_run(&reading->result->heading);
            reading->is_unfinished =
                reading->entry->unfinished || (workload && tally_of(unmeasured, workload));
        }
        json_decref(unmeasured);
        arena_free(&scratch);
    }
}

static bool was_cut_short(const struct reading *reading)
{
    return reading->result && (reading->is_unfinished || reading->entry->error);
}

static bool is_left_out(const struct row *row, const struct pair *pair)
{
    return was_cut_short(row_reading(row, pair->baseline)) || was_cut_short(row_reading(row, pair->other));
}

bool comparison_counts_overall(const struct comparison *comparison, const struct row *row,
                               const struct pair *pair)
{
    return !row->heading.secondary && !isnan(row_estimate(row, INDEX_OF(pair, comparison->pairs))->cost) &&
           !is_left_out(row, pair);
}

/* By its heading, which an export keeps: whatever else we time has a size or is in seconds. */
bool heading_is_built_in_loop(const struct heading *heading)
{
    return heading->clock && !heading->size && text_equal(heading->unit, "ns");
}

void comparison_find_coverage(struct comparison *comparison, struct pair *pair)
{
    EACH (row, comparison->rows) {
        if (comparison_counts_overall(comparison, row, pair) && heading_is_built_in_loop(&row->heading))
            pair->loops++;
        if (!row->heading.secondary && is_left_out(row, pair))
            strings_add(&comparison->arena, &pair->left_out,
                        text_or(row->heading.workload, row->heading.title));
    }
}
