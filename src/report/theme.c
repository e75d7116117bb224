/* Finds and reads themes, and remembers the user's choice. */
#include "mitibench/theme.h"

#include "mitibench/file.h"
#include "mitibench/json.h"
#include "mitibench/number.h"

#include <stdlib.h>
#include <string.h>

static const char *const role_names[ROLE_COUNT] = {
    [ROLE_TEXT] = "text",         [ROLE_QUIET] = "quiet",         [ROLE_TITLE] = "title",
    [ROLE_RULE] = "rule",         [ROLE_SELECTED] = "selected",   [ROLE_TAB] = "tab",
    [ROLE_KEY] = "key",           [ROLE_KEY_LABEL] = "key-label", [ROLE_BAR] = "bar",
    [ROLE_BASELINE] = "baseline", [ROLE_COSTS] = "costs",         [ROLE_SAVES] = "saves",
    [ROLE_UNCLEAR] = "unclear",   [ROLE_WARNING] = "warning",     [ROLE_ERROR] = "error",
    [ROLE_MARK] = "mark",
};

static const char *const colour_names[] = {"black", "red",     "green", "yellow",
                                           "blue",  "magenta", "cyan",  "white"};
static const struct style UNSTYLED = {.foreground = COLOUR_DEFAULT, .background = COLOUR_DEFAULT};

struct theme theme_plain(void)
{
    struct theme theme;
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        theme.styles[role] = UNSTYLED;
        theme.styles[role].bold =
            role == ROLE_TITLE || role == ROLE_ERROR || role == ROLE_MARK || role == ROLE_KEY;
        theme.styles[role].reverse = role == ROLE_SELECTED || role == ROLE_TAB || role == ROLE_KEY_LABEL;
    }
    return theme;
}

static bool parse_colour(const char *word, int *colour)
{
    long long number = COLOUR_DEFAULT;
    bool known =
        text_equal(word, "default") || (number_parse_integer(word, &number) && number >= 0 && number < 256);
    for (int i = 0; i < COUNT_OF(colour_names); i++)
        if (text_equal(word, colour_names[i])) {
            number = i;
            known = true;
        }
    *colour = (int)number;
    return known;
}

/* "bold yellow on blue" */
static bool parse_style(struct arena *arena, const char *text, struct style *style, struct error *err)
{
    *style = UNSTYLED;
    int *colour = &style->foreground;
    const struct strings words = text_words(arena, text_replace(arena, text_lower(arena, text), ",", " "));
    EACH (word, words) {
        if (text_equal(*word, "bold"))
            style->bold = true;
        else if (text_equal(*word, "reverse"))
            style->reverse = true;
        else if (text_equal(*word, "underline"))
            style->underline = true;
        else if (text_equal(*word, "on"))
            colour = &style->background;
        else if (!parse_colour(*word, colour))
            return error_fail(
                err, "'%s' is not a style; use bold, reverse, underline, default, 0 to 255, or %s", *word,
                strings_join(arena, &(struct strings){(const char **)colour_names, COUNT_OF(colour_names), 0},
                             ", "));
    }
    return true;
}

static bool apply_key(struct arena *arena, const char *key, const json_t *value, struct theme *theme,
                      struct error *err)
{
    const struct strings roles = {(const char **)role_names, ROLE_COUNT, 0};
    key = text_replace(arena, text_lower(arena, key), "_", "-");
    if (text_equal(key, "format"))
        return json_check_format(value, THEME_FORMAT, err);
    const int role = strings_find(&roles, key);
    if (role < 0)
        return error_fail(err, "no such role; the roles are %s", strings_join(arena, &roles, ", "));
    if (json_is_number(value))
        return parse_style(arena, number_exact(json_number_value(value)).text, &theme->styles[role], err);
    return json_is_string(value) ? parse_style(arena, json_string_value(value), &theme->styles[role], err)
                                 : error_fail(err, "expected a style in quotes, such as \"bold red\"");
}

static bool apply_file(struct arena *arena, const char *path, struct theme *theme, struct error *err)
{
    json_t *object = json_read_object(path, err), *value;
    const char *key;
    bool applied = object != NULL;
    json_object_foreach (object, key, value)
        if (applied && !apply_key(arena, key, value, theme, err))
            applied = error_prefix(err, "%s: key \"%s\"", path, key);
    json_decref(object);
    return applied;
}

static const char *in_config(struct arena *arena, const char *name)
{
    struct error ignored; /* without a home there are only the shipped themes */
    return arena_printf(arena, "%s/%s", text_or(path_config(arena, &ignored), "/nonexistent"), name);
}

static const char *find_theme(struct arena *arena, const char *name)
{
    if (strchr(name, '/') || text_ends(name, ".json"))
        return name;
    const char *own = in_config(arena, arena_printf(arena, "themes/%s.json", name));
    return file_exists(own) ? own : arena_printf(arena, "%s/%s.json", path_data(arena, "themes"), name);
}

bool theme_load(const char *name, struct theme *theme, struct error *err)
{
    *theme = theme_plain();
    if (!name && !text_empty(getenv("NO_COLOR")))
        return true;
    struct arena scratch = {0};
    name = text_or(name, theme_chosen(&scratch));
    const char *path = find_theme(&scratch, name);
    bool loaded = false;
    if (!file_exists(path)) {
        const struct strings names = theme_names(&scratch);
        error_refuse(err, "there is no theme '%s'; the themes are %s", name,
                     strings_join(&scratch, &names, ", "));
    } else {
        loaded =
            apply_file(&scratch, arena_printf(&scratch, "%s/default.json", path_data(&scratch, "themes")),
                       theme, err) &&
            apply_file(&scratch, path, theme, err);
    }
    if (!loaded)
        *theme = theme_plain();
    arena_free(&scratch);
    return loaded;
}

struct strings theme_names(struct arena *arena)
{
    struct strings names = {0};
    const char *const folders[] = {path_data(arena, "themes"), in_config(arena, "themes")};
    for (int i = 0; i < COUNT_OF(folders); i++) {
        const struct strings files = file_list(arena, folders[i]);
        EACH (file, files)
            if (text_ends(*file, ".json"))
                strings_add_once(arena, &names,
                                 arena_copy_bytes(arena, *file, strlen(*file) - strlen(".json")));
    }
    return names;
}

const char *theme_chosen(struct arena *arena)
{
    return text_or(file_value(arena, "%s", in_config(arena, "theme")), "default");
}

bool theme_choose(const char *name, struct error *err)
{
    struct arena scratch = {0};
    const char *folder = path_config(&scratch, err), *text = arena_printf(&scratch, "%s\n", name);
    const bool saved = folder && file_make_folder(folder, err) &&
                       file_replace(in_config(&scratch, "theme"), text, strlen(text), err);
    arena_free(&scratch);
    return saved;
}
