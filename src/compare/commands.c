/* Tells which command a result timed, so that two commands never pass for one. */
#include "steps.h"

#include "mitibench/regex.h"

#include <strings.h>

bool heading_is_timed_command(const struct heading *heading)
{
    return text_equal(heading->workload, "command") && text_equal(heading->clock, "elapsed") &&
           !heading->is_emulated;
}

bool heading_is_imported_time(const struct heading *heading)
{
    return !heading->workload && strcasecmp(heading->title, "Elapsed time") == 0 &&
           text_equal(heading->unit, "seconds");
}

/* Ours, or a name in another tool's file that has an option in it. */
static bool names_command(const struct heading *heading)
{
    static struct regex *option;
    regex_fixed(&option, " --?[a-z]");
    return text_equal(heading->workload, "command") || regex_matches(option, heading->title) ||
           regex_matches(option, heading->description);
}

/* Flattened text does not tell where a title ends and its description begins. */
static const char *whole_name(struct arena *arena, const struct heading *heading)
{
    return text_trim(arena_printf(arena, "%s %s", heading_test(arena, heading), heading->description));
}

bool headings_name_other_commands(const struct heading *a, const struct heading *b)
{
    if (!names_command(a) && !names_command(b))
        return false;
    struct arena scratch = {0};
    const bool same = text_equal(whole_name(&scratch, a), whole_name(&scratch, b));
    arena_free(&scratch);
    return !same;
}

const char *imported_time_command(const struct heading *heading, const struct entry *entry,
                                  const struct configuration *configuration)
{
    const char *stated = text_or(named_get(&configuration->parameters, "command"), heading->description);
    if (!text_empty(stated))
        return stated;
    /* Only `time` gives each run's usage, and its labels are headings. hyperfine's are the commands. */
    const bool is_time_log = entry->samples.count && entry->samples.items[0].usage;
    return is_time_log ? NULL : configuration->label;
}
