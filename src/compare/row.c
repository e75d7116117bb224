/* A row's readings and estimates. Only those that exist are kept, so memory follows the values present. */
#include "steps.h"

#include <math.h>
#include <stdlib.h>

static int by_column(const void *left, const void *right)
{
    const struct reading *a = left, *b = right;
    return a->column - b->column;
}

static int is_of_column(const void *column, const void *reading)
{
    return *(const int *)column - ((const struct reading *)reading)->column;
}

static int is_of_pair(const void *pair, const void *cost)
{
    return *(const int *)pair - ((const struct row_cost *)cost)->pair;
}

struct reading *row_find_reading(const struct row *row, int column)
{
    if (!row->present.count)
        return NULL;
    if (column < row->present.count && row->present.items[column].column == column) /* as in a full row */
        return &row->present.items[column];
    return bsearch(&column, row->present.items, (size_t)row->present.count, sizeof(struct reading),
                   is_of_column);
}

struct estimate *row_find_estimate(const struct row *row, int pair)
{
    if (!row->costs.count)
        return NULL;
    struct row_cost *cost =
        bsearch(&pair, row->costs.items, (size_t)row->costs.count, sizeof *cost, is_of_pair);
    return cost ? &cost->estimate : NULL;
}

const struct reading *row_reading(const struct row *row, int column)
{
    static const struct reading absent = {.column = -1, .value = NAN, .shown = NAN};
    const struct reading *reading = row_find_reading(row, column);
    return reading ? reading : &absent;
}

const struct estimate *row_estimate(const struct row *row, int pair)
{
    static const struct estimate absent = {.cost = NAN, .low = NAN, .high = NAN};
    const struct estimate *estimate = row_find_estimate(row, pair);
    return estimate ? estimate : &absent;
}

void row_add_reading(struct arena *arena, struct row *row, struct reading reading)
{
    struct reading *place = VECTOR_ADD(arena, row->present);
    for (; place > row->present.items && place[-1].column > reading.column; place--)
        *place = place[-1];
    *place = reading;
}

void row_move_columns(struct row *row, const int *places)
{
    EACH (reading, row->present)
        reading->column = places[reading->column];
    if (row->present.count)
        qsort(row->present.items, (size_t)row->present.count, sizeof(struct reading), by_column);
}
