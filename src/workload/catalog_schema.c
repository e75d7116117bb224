/* The keys of a workload file, and what each may hold. */
#include "mitibench/catalog.h"

#include "mitibench/toggle.h"

#include <string.h>

enum kind {
    KIND_TEXT,
    KIND_CHOICE,
    KIND_STEP,
    KIND_PATTERN,
    KIND_PACKAGES,
    KIND_AMOUNT,
    KIND_FLAG,
    KIND_WORDS,
    KIND_VALUE,
    KIND_NUMBERS,
    KIND_PARAMETERS, /* this and those below hold other values */
    KIND_VARIABLES,
    KIND_OBJECT,
    KIND_LIST,    /* of objects */
    KIND_OVERLAYS /* by name, each with the keys of a workload */
};

struct key {
    const char *name;
    enum kind kind;
    const struct key *members; /* of an object; ends with a key without a name */
    const char *choices;       /* of a choice, or the names of overlays */
    bool required;
};

#define KEY(key, type)                                                                                       \
    {                                                                                                        \
        .name = (key), .kind = (type)                                                                        \
    }
#define MUST(key, type)                                                                                      \
    {                                                                                                        \
        .name = (key), .kind = (type), .required = true                                                      \
    }
#define CHOICE(key, words)                                                                                   \
    {                                                                                                        \
        .name = (key), .kind = KIND_CHOICE, .choices = (words)                                               \
    }
#define NESTED(key, type, keys)                                                                              \
    {                                                                                                        \
        .name = (key), .kind = (type), .members = (keys)                                                     \
    }

static const struct key need_keys[] = {KEY("program", KIND_TEXT), KEY("file", KIND_TEXT),
                                       KEY("apt", KIND_PACKAGES), KEY("dnf", KIND_PACKAGES),
                                       KEY("why", KIND_TEXT),     {0}};
static const struct key source_keys[] = {KEY("file", KIND_TEXT),
                                         KEY("apt", KIND_PACKAGES),
                                         KEY("dnf", KIND_PACKAGES),
                                         KEY("fetch", KIND_STEP),
                                         {0}};
static const struct key server_keys[] = {KEY("start", KIND_STEP),         KEY("ready", KIND_STEP),
                                         KEY("ready_when", KIND_TEXT),    KEY("warm", KIND_STEP),
                                         CHOICE("stop", "term int quit"), {0}};
static const struct key figure_keys[] = {KEY("pattern", KIND_PATTERN),
                                         CHOICE("clock", "elapsed cpu user system server-cpu memory"),
                                         KEY("unit", KIND_TEXT),
                                         CHOICE("direction", "lower higher"),
                                         KEY("scale", KIND_AMOUNT),
                                         KEY("title", KIND_TEXT),
                                         KEY("description", KIND_TEXT),
                                         KEY("per", KIND_PATTERN),
                                         {0}};
static const struct key check_keys[] = {MUST("pattern", KIND_PATTERN), MUST("cause", KIND_TEXT), {0}};
static const struct key progress_keys[] = {KEY("pattern", KIND_PATTERN), KEY("total", KIND_VALUE), {0}};
static const struct key workload_keys[] = {
    KEY("format", KIND_AMOUNT),
    KEY("title", KIND_TEXT),
    KEY("description", KIND_TEXT),
    KEY("summary", KIND_TEXT),
    KEY("group", KIND_TEXT),
    KEY("suites", KIND_WORDS),
    KEY("stand_in", KIND_TEXT),
    KEY("own_input", KIND_FLAG),
    NESTED("needs", KIND_LIST, need_keys),
    NESTED("source", KIND_OBJECT, source_keys),
    KEY("parameters", KIND_PARAMETERS),
    CHOICE("steps", "scripts commands"),
    KEY("directory", KIND_TEXT),
    KEY("inherit_env", KIND_FLAG),
    KEY("env", KIND_VARIABLES),
    KEY("input", KIND_TEXT),
    KEY("ok_exit", KIND_NUMBERS),
    CHOICE("toggle_on", "server client both"),
    KEY("version", KIND_STEP),
    KEY("prepare", KIND_STEP),
    KEY("build", KIND_STEP),
    KEY("cc", KIND_TEXT),
    KEY("cflags", KIND_TEXT),
    KEY("setup", KIND_STEP),
    KEY("setup_each", KIND_STEP),
    KEY("before", KIND_STEP),
    NESTED("server", KIND_OBJECT, server_keys),
    KEY("trial", KIND_STEP),
    KEY("after", KIND_STEP),
    KEY("cleanup", KIND_STEP),
    NESTED("figures", KIND_LIST, figure_keys),
    NESTED("require", KIND_LIST, check_keys),
    NESTED("reject", KIND_LIST, check_keys),
    NESTED("progress", KIND_OBJECT, progress_keys),
    KEY("unprivileged", KIND_FLAG),
    KEY("private_network", KIND_FLAG),
    KEY("once_per_boot", KIND_FLAG),
    KEY("seconds", KIND_AMOUNT),
    KEY("setup_seconds", KIND_AMOUNT),
    KEY("prepare_seconds", KIND_AMOUNT),
    KEY("space_mib", KIND_AMOUNT),
    KEY("cache_mib", KIND_AMOUNT),
    KEY("variants", KIND_OVERLAYS),
    {.name = "sizes", .kind = KIND_OVERLAYS, .choices = "quick full"},
    NESTED("otherwise", KIND_OBJECT, workload_keys),
    {0},
};

enum { MOST_MEMBERS = 200 };

/* Its place in the order in which overlays are laid; 0 for a key that is no overlay. */
static int overlay_rank(const struct key *key)
{
    static const char *const overlays[] = {"otherwise", "variants", "sizes"};
    for (int i = 0; i < COUNT_OF(overlays); i++)
        if (text_equal(key->name, overlays[i]))
            return i + 1;
    return 0;
}

struct checker {
    struct arena arena;
    bool thorough; /* patterns are compiled too */
    int within;    /* the rank of the overlay being checked, or 0 */
    struct error *err;
};

static json_t *check_value(struct checker *checker, const struct key *key, const json_t *value,
                           const char *where);

static json_t *wrong(const struct checker *checker, const char *where, const char *cause)
{
    error_refuse(checker->err, "key \"%s\": %s", where, cause);
    return NULL;
}

static bool is_made_of(const char *text, const char *pattern, struct regex **slot)
{
    return text && regex_matches(regex_fixed(slot, pattern), text);
}

static const struct key *find_key(const struct key *keys, const char *name)
{
    for (const struct key *key = keys; key->name; key++)
        if (text_equal(key->name, name))
            return key;
    return NULL;
}

static json_t *refuse_key(struct checker *checker, const struct key *keys, const char *where)
{
    struct strings names = {0};
    for (const struct key *key = keys; key->name; key++)
        strings_add(&checker->arena, &names, key->name);
    return wrong(checker, where,
                 arena_printf(&checker->arena, "no such key; these can stand there: %s",
                              strings_join(&checker->arena, &names, ", ")));
}

/* Overlays are laid in one order, so each can hold only later ones. */
static bool is_misplaced(const struct checker *checker, const struct key *key)
{
    return overlay_rank(key) && overlay_rank(key) <= checker->within;
}

/* Adds `checked` to an object or, without a name, to an array, and takes it over. When it is NULL, releases
 * the container and returns NULL. */
static json_t *with_member(json_t *container, const char *name, json_t *checked)
{
    if (checked) {
        const int status =
            name ? json_object_set_new(container, name, checked) : json_array_append_new(container, checked);
        if (status == 0)
            return container;
    }
    json_decref(container);
    return NULL;
}

static json_t *check_object(struct checker *checker, const struct key *keys, const json_t *object,
                            const char *where)
{
    struct arena *arena = &checker->arena;
    if (!json_is_object(object))
        return wrong(checker, where, "expected an object, in { }");
    json_t *checked = json_object(), *value;
    const char *typed;
    json_object_foreach ((json_t *)object, typed, value) {
        const char *name = text_replace(arena, text_lower(arena, typed), "-", "_");
        const char *inner = *where ? arena_printf(arena, "%s.%s", where, typed) : typed;
        const struct key *key = find_key(keys, name);
        json_t *member;
        if (!key)
            member = refuse_key(checker, keys, inner);
        else if (json_object_get(checked, name))
            member = wrong(checker, inner, "it is given twice");
        else if (json_is_null(value))
            member = json_null();
        else
            member = check_value(checker, key, value, inner);
        checked = with_member(checked, name, member);
        if (!checked)
            return NULL;
    }
    for (const struct key *key = keys; key->name; key++)
        if (key->required && !json_text(checked, key->name)) {
            json_decref(checked);
            return wrong(checker, arena_printf(arena, "%s.%s", where, key->name), "it is missing");
        }
    return checked;
}

static json_t *check_list(struct checker *checker, const struct key *key, const json_t *list,
                          const char *where)
{
    json_t *checked = json_array();
    const size_t count =
        json_is_array(list) ? json_array_size(list) : 1; /* one object stands for a list of one */
    for (size_t i = 0; checked && i < count; i++)
        checked = with_member(checked, NULL,
                              check_object(checker, key->members,
                                           json_is_array(list) ? json_array_get(list, i) : list,
                                           arena_printf(&checker->arena, "%s[%zu]", where, i)));
    return checked;
}

static json_t *check_named(struct checker *checker, const struct key *key, const json_t *object,
                           const char *where)
{
    static const struct key parameter = KEY("", KIND_VALUE), overlay = NESTED("", KIND_OBJECT, workload_keys);
    static struct regex *variable, *word;
    const bool of_parameters = key->kind == KIND_PARAMETERS;
    if (!json_is_object(object) || json_object_size(object) > MOST_MEMBERS)
        return wrong(checker, where,
                     phrase_of("expected an object, in { }, of at most %d names", MOST_MEMBERS).text);
    json_t *checked = json_object(), *value;
    const char *typed;
    json_object_foreach ((json_t *)object, typed, value) {
        const char *inner = arena_printf(&checker->arena, "%s.%s", where, typed), *cause = NULL;
        const char *name = of_parameters ? typed : text_lower(&checker->arena, typed);
        if (of_parameters && !is_made_of(name, "\\A(?-i)[a-z][a-z0-9_]*\\z", &variable))
            cause = "a parameter becomes a shell variable, so its name takes small letters, digits and _";
        else if (of_parameters && toggle_find(name))
            cause = "that is a toggle's name, so --vary could not reach the parameter";
        else if (json_object_get(checked, name))
            cause = "it is given twice";
        else if (key->choices && !text_has_word(key->choices, name))
            cause = "the sizes are quick and full";
        else if (!is_made_of(name, "\\A[a-z0-9][a-z0-9_.-]*\\z", &word))
            cause = "a name takes letters, digits, - and _";
        const struct key *member_key = of_parameters ? &parameter : &overlay;
        json_t *member =
            cause ? wrong(checker, inner, cause) : check_value(checker, member_key, value, inner);
        checked = with_member(checked, name, member);
        if (!checked)
            return NULL;
    }
    return checked;
}

static json_t *check_variables(struct checker *checker, const json_t *object, const char *where)
{
    static const struct key variable = KEY("", KIND_VALUE);
    if (!json_is_object(object))
        return wrong(checker, where, "expected an object, such as {\"LC_ALL\": \"C\"}");
    json_t *checked = json_object(), *value;
    const char *name;
    json_object_foreach ((json_t *)object, name, value) {
        const char *inner = arena_printf(&checker->arena, "%s.%s", where, name);
        const bool is_name = *name && !strchr(name, '=');
        checked = with_member(checked, name,
                              is_name ? check_value(checker, &variable, value, inner)
                                      : wrong(checker, inner, "that is no name of a variable"));
        if (!checked)
            return NULL;
    }
    return checked;
}

/* A text, or a list of texts joined by `separator`; NULL for anything else. */
static const char *joined(struct checker *checker, const json_t *value, const char *separator)
{
    const struct strings texts = json_copy_strings(&checker->arena, value);
    return json_is_array(value) && (size_t)texts.count == json_array_size(value)
               ? strings_join(&checker->arena, &texts, separator)
               : json_string_value(value);
}

static const char *text_of(struct checker *checker, enum kind kind, const json_t *value);

static const char *joined_numbers(struct checker *checker, const json_t *list)
{
    struct strings numbers = {0};
    for (size_t i = 0; i < json_array_size(list); i++)
        strings_add(&checker->arena, &numbers,
                    text_or(text_of(checker, KIND_VALUE, json_array_get(list, i)), "?"));
    return strings_join(&checker->arena, &numbers, ",");
}

/* The value as one text; NULL when this kind of key cannot hold it. */
static const char *text_of(struct checker *checker, enum kind kind, const json_t *value)
{
    if (kind == KIND_STEP)
        return joined(checker, value, "\n");
    if (kind == KIND_WORDS || kind == KIND_PACKAGES)
        return joined(checker, value, " ");
    if (kind == KIND_NUMBERS && json_is_array(value))
        return joined_numbers(checker, value);
    if ((kind == KIND_VALUE || kind == KIND_NUMBERS) && json_is_number(value))
        return arena_copy(&checker->arena, number_exact(json_number_value(value)).text);
    return json_string_value(value);
}

static const char *expected_text(enum kind kind)
{
    if (kind == KIND_STEP)
        return "expected a shell command in quotes, or a list of lines";
    if (kind == KIND_VALUE)
        return "expected a number, or a text in quotes";
    if (kind == KIND_NUMBERS)
        return "expected a list of numbers";
    return "expected a text in quotes";
}

static json_t *check_text(struct checker *checker, const struct key *key, const json_t *value,
                          const char *where)
{
    static struct regex *package_names;
    struct arena *arena = &checker->arena;
    const char *text = text_of(checker, key->kind, value);
    if (!text)
        return wrong(checker, where, expected_text(key->kind));
    if (key->kind == KIND_CHOICE)
        text = text_lower(arena, text);
    if (key->kind == KIND_CHOICE && !text_has_word(key->choices, text))
        return wrong(checker, where, arena_printf(arena, "expected one of: %s", key->choices));
    if (key->kind == KIND_PACKAGES &&
        !is_made_of(text, "\\A(?: *[a-z0-9][a-z0-9+._-]*+)++ *\\z", &package_names))
        return wrong(checker, where, "expected package names, separated by spaces");
    if (key->kind == KIND_PATTERN && checker->thorough) {
        struct regex *regex = regex_compile(text, REGEX_EXACT_CASE, checker->err);
        if (!regex)
            return wrong(checker, where, arena_copy(arena, checker->err->message));
        regex_free(regex);
    }
    return json_of_text(text);
}

static json_t *check_amount(struct checker *checker, const json_t *value, const char *where)
{
    double amount = json_as_number(value);
    if (json_is_string(value))
        number_parse(text_trim(arena_copy(&checker->arena, json_string_value(value))), &amount);
    return amount >= 0 ? json_real(amount)
                       : wrong(checker, where, "expected a number from 0, such as 2 or 0.5");
}

static json_t *check_value(struct checker *checker, const struct key *key, const json_t *value,
                           const char *where)
{
    if (key->kind == KIND_AMOUNT)
        return check_amount(checker, value, where);
    if (key->kind == KIND_FLAG) {
        if (!json_is_boolean(value))
            return wrong(checker, where, "expected true or false");
        return json_boolean(json_is_true(value));
    }
    if (key->kind < KIND_PARAMETERS)
        return check_text(checker, key, value, where);
    if (is_misplaced(checker, key))
        return wrong(checker, where,
                     "it has no effect there; overlays nest as otherwise, then variants, then sizes");
    const int outer = checker->within;
    checker->within = int_max(outer, overlay_rank(key));
    json_t *checked;
    if (key->kind == KIND_OBJECT)
        checked = check_object(checker, key->members, value, where);
    else if (key->kind == KIND_LIST)
        checked = check_list(checker, key, value, where);
    else if (key->kind == KIND_VARIABLES)
        checked = check_variables(checker, value, where);
    else
        checked = check_named(checker, key, value, where);
    checker->within = outer;
    return checked;
}

json_t *catalog_check(const json_t *file, bool thorough, struct error *err)
{
    struct checker checker = {.thorough = thorough, .err = err};
    const json_t *format = json_object_get(file, "format");
    if (format && !json_check_format(format, CATALOG_FORMAT, err)) {
        error_prefix(err, "key \"format\"");
        return NULL;
    }
    json_t *checked = check_object(&checker, workload_keys, file, "");
    arena_free(&checker.arena);
    return checked;
}
