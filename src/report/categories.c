/* Reads and checks the table of patterns that sorts results into categories. */
#include "mitibench/report.h"

#include "mitibench/file.h"
#include "mitibench/regex.h"

static bool check_pattern(const json_t *pattern, struct error *err)
{
    if (!json_is_string(pattern))
        return error_fail(err, "expected a pattern in quotes");
    struct regex *regex = regex_compile(json_string_value(pattern), REGEX_ANY_CASE, err);
    const bool compiled = regex != NULL;
    regex_free(regex);
    return compiled;
}

bool categories_load(struct arena *arena, struct comparison_options *options, struct error *err)
{
    if (!options->categories)
        return true;
    const char *config = path_config(arena, err);
    const char *path = arena_printf(arena, "%s/categories.json", text_or(config, ""));
    if (!config || !file_exists(path))
        path = arena_printf(arena, "%s/categories.json", path_data(arena, "tables"));
    json_t *table = json_read_object(path, err), *pattern;
    const char *name;
    bool loaded = table != NULL;
    json_object_foreach (table, name, pattern)
        if (loaded && !check_pattern(pattern, err))
            loaded = error_prefix(err, "%s: key \"%s\"", path, name);
    options->category_patterns = named_from_json(arena, table);
    json_decref(table);
    return loaded;
}
