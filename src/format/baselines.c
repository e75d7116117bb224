/* Turns pairs into a baseline for each configuration, and back. */
#include "baselines.h"

int *baselines_new(struct arena *arena, int count)
{
    int *baselines = ARENA_ARRAY(arena, int, count);
    for (int i = 0; i < count; i++)
        baselines[i] = NO_BASELINE;
    return baselines;
}

int *baselines_of_columns(struct arena *arena, const struct comparison *comparison)
{
    int *baselines = baselines_new(arena, comparison->columns.count);
    EACH (pair, comparison->pairs)
        baselines[pair->other] = pair->baseline;
    return baselines;
}

void baselines_pair(struct session *session, const int *baselines)
{
    for (int i = 0; i < session->configurations.count; i++)
        if (baselines[i] != NO_BASELINE && baselines[i] != i)
            *VECTOR_ADD(&session->arena, session->pairs) = (struct arm_pair){baselines[i], i};
}
