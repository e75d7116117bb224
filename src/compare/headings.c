/* Tells a result's test from its version, so that the results of one test can share a row. */
#include "steps.h"

#include "mitibench/regex.h"

#include <string.h>

/* Phoronix Test Suite's text leaves the version at the end of the title. */
static const char *version_in_title(const struct heading *heading)
{
    static struct regex *version;
    if (heading->version || heading->workload)
        return NULL;
    const char *space = strrchr(heading->title, ' ');
    if (!space || !regex_matches(regex_fixed(&version, "\\A\\S*\\d\\.\\d\\S*\\z"), space + 1))
        return NULL;
    return space + 1;
}

const char *heading_version(const struct heading *heading)
{
    return text_or(heading->version, version_in_title(heading));
}

const char *heading_test(struct arena *arena, const struct heading *heading)
{
    const char *version = version_in_title(heading);
    return version ? arena_copy_bytes(arena, heading->title, (size_t)(version - 1 - heading->title))
                   : heading->title;
}

/* Flattened text does not tell where a title ends and its description begins. */
const char *heading_key(struct arena *arena, const struct heading *heading)
{
    /* Releases of Phoronix Test Suite that word one test differently. */
    static const struct named_text rewordings[] = {
        {"io engine: libaio", "io engine: linux aio"},
        {"sqlite test target: default test directory", "sqlite timed sqlite insertions"}};
    const char *key = text_lower(arena, arena_printf(arena, "%s%s%s\n%s\n%d", heading_test(arena, heading),
                                                     *heading->description ? " " : "", heading->description,
                                                     heading->unit, heading->shape));
    for (int i = 0; i < COUNT_OF(rewordings); i++)
        key = text_replace(arena, key, rewordings[i].name, rewordings[i].text);
    return key;
}

const char *heading_original_key(struct arena *arena, const struct heading *heading)
{
    struct heading original = *heading;
    original.title =
        text_replace(arena, text_replace(arena, heading->title, EMULATED_MARK, ""), STAND_IN_MARK, "");
    return heading_key(arena, &original);
}
