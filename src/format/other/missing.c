#include "../formats.h"
static bool never(const struct source *source)
{
    return !source;
}
const struct reader own_csv_reader = {"own_csv", never, NULL};
