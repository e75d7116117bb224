#include "../formats.h"
static bool never(const struct source *source)
{
    return !source;
}
const struct reader own_csv_reader = {"own_csv", never, NULL};
const struct reader hyperfine_reader = {"hyperfine", never, NULL};
const struct reader time_log_reader = {"time_log", never, NULL};
const struct reader table_reader = {"table", never, NULL};
