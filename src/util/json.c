/* Converts between jansson's values and ours, and parses JSON with errors that name the line. */
#include "mitibench/json.h"

#include "mitibench/file.h"
#include "mitibench/number.h"

#include <math.h>
#include <string.h>

json_t *json_of_text(const char *text)
{
    if (!text)
        return json_null();
    json_t *value = json_string(text);
    if (!value) {
        struct arena scratch = {0};
        value = json_string(text_valid(&scratch, text, strlen(text)));
        arena_free(&scratch);
    }
    return value;
}

json_t *json_of_number(double value)
{
    if (!isfinite(value))
        return json_null();
    return fabs(value) < 1e15 && value == floor(value) ? json_integer((json_int_t)value) : json_real(value);
}

json_t *json_of_strings(const struct strings *list)
{
    json_t *array = json_array();
    EACH (item, *list)
        json_array_append_new(array, json_of_text(*item));
    return array;
}

void strings_drop_repeats(struct strings *list)
{
    if (list->count < 2)
        return;
    json_t *seen = json_object();
    int kept = 0;
    EACH (item, *list)
        if (!json_object_get(seen, *item)) {
            json_object_set_new_nocheck(seen, *item, json_true());
            list->items[kept++] = *item;
        }
    list->count = kept;
    json_decref(seen);
}

void json_put(json_t *object, const char *key, json_t *value)
{
    json_object_set_new(object, key, value);
}

void json_put_text(json_t *object, const char *key, const char *text)
{
    json_put(object, key, json_of_text(text));
}

void json_put_number(json_t *object, const char *key, double value)
{
    json_put(object, key, json_of_number(value));
}

const char *json_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

const char *json_copy_text(struct arena *arena, const json_t *object, const char *key)
{
    return arena_copy(arena, json_text(object, key));
}

struct strings json_copy_strings(struct arena *arena, const json_t *array)
{
    struct strings list = {0};
    size_t index;
    const json_t *item;
    json_array_foreach (array, index, item)
        if (json_is_string(item))
            strings_add(arena, &list, arena_copy(arena, json_string_value(item)));
    return list;
}

double json_as_number(const json_t *value)
{
    return json_is_number(value) ? json_number_value(value) : NAN;
}

double json_number(const json_t *object, const char *key)
{
    return json_as_number(json_object_get(object, key));
}

int json_index(const json_t *object, const char *key, int count)
{
    const double value = json_number(object, key);
    return value >= 0 && value < count && value == floor(value) ? (int)value : -1;
}

bool json_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

bool json_check_format(const json_t *value, int newest, struct error *err)
{
    double format = json_as_number(value);
    if (json_is_string(value))
        number_parse(json_string_value(value), &format);
    if (format > newest)
        return error_refuse(err, "this mitibench reads format %d; upgrade it", newest);
    return (format >= 1 && format == floor(format)) || error_refuse(err, "expected the number %d", newest);
}

json_t *json_parse(const char *text, struct error *err)
{
    json_error_t cause;
    json_t *value = json_loads(text, JSON_REJECT_DUPLICATES, &cause);
    if (!value)
        error_fail(err, "line %d: not valid JSON: %s", cause.line, cause.text);
    return value;
}

json_t *json_read_object(const char *path, struct error *err)
{
    struct arena scratch = {0};
    const char *text = file_read_text(&scratch, path, MIB, err);
    json_t *object = text ? json_parse(text, err) : NULL;
    if (object && !json_is_object(object)) {
        error_fail(err, "the file must hold one JSON object, in { }");
        json_decref(object);
        object = NULL;
    }
    if (text && !object)
        error_prefix(err, "%s", path);
    arena_free(&scratch);
    return object;
}
