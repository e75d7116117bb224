/* Reads PTS's result-file-to-json, in its present form and the shorter one of 2018. */
#include "pts.h"

static bool recognises(const struct source *source)
{
    return json_object_get(source->json, "title") &&
           (json_is_object(json_object_get(source->json, "results")) ||
            json_object_get(source->json, "systems"));
}

static const char *scalar_text(struct arena *arena, const json_t *value)
{
    return json_is_number(value) ? arena_copy(arena, number_exact(json_number_value(value)).text)
                                 : text_or(json_string_value(value), "");
}

/* A number, a string or an array of them, spelled as in composite.xml. */
static char *joined(struct arena *arena, const json_t *value, const char *separator)
{
    if (!json_is_array(value))
        return arena_copy(arena, scalar_text(arena, value));
    struct strings pieces = {0};
    for (size_t i = 0; i < json_array_size(value); i++)
        strings_add(arena, &pieces, scalar_text(arena, json_array_get(value, i)));
    return strings_join(arena, &pieces, separator);
}

static void add_components(struct arena *arena, struct machine *machine, const char *kind, json_t *components)
{
    const char *name;
    const json_t *text;
    pts_add_components(arena, machine, kind, json_string_value(components));
    json_object_foreach (components, name, text)
        pts_add_component(arena, machine, name, json_string_value(text));
}

static bool read_system(struct pts_import *pts, const char *label, const json_t *system, struct error *err)
{
    struct arena *arena = &pts->builder.session->arena;
    struct configuration *configuration = pts_configuration(pts, label, err);
    if (!configuration)
        return false;
    struct machine *machine = import_add_machine(&pts->builder, configuration);
    add_components(arena, machine, "Hardware", json_object_get(system, "hardware"));
    add_components(arena, machine, "Software", json_object_get(system, "software"));
    pts_add_details(arena, machine, json_object_get(system, "data"));
    configuration->date = json_copy_text(arena, system, "timestamp");
    return true;
}

static bool read_entry(struct pts_import *pts, const char *label, const json_t *object, struct error *err)
{
    if (!json_is_object(object))
        return error_fail(err, "the entry of '%s' is not an object; export the file again", label);
    struct entry *entry = pts_add_entry(pts, label, err);
    if (!entry)
        return false;
    struct arena scratch = {0};
    const json_t *samples =
        json_object_get(object, json_object_get(object, "raw_values") ? "raw_values" : "all_results");
    const bool read = pts_set_value(pts, entry, joined(&scratch, json_object_get(object, "value"), ","), err);
    pts_add_samples(pts, entry, joined(&scratch, samples, ":"));
    pts_add_run_times(pts, entry, joined(&scratch, json_object_get(object, "test_run_times"), ":"));
    if (entry->error)
        entry->error =
            text_or(json_copy_text(&pts->builder.session->arena, json_object_get(object, "details"), "error"),
                    entry->error);
    arena_free(&scratch);
    return read;
}

static struct heading heading_of(const char *key, const json_t *object)
{
    if (json_object_get(object, "units"))
        return (struct heading){.workload = key,
                                .title = key,
                                .description = json_text(object, "arguments"),
                                .unit = json_text(object, "units")};
    return (struct heading){
        .workload = json_text(object, "identifier"),
        .title = text_or(json_text(object, "title"), key),
        .description = json_text(object, "description"),
        .unit = json_text(object, "scale"),
        .version = json_text(object, "app_version"),
        .arguments = json_text(object, "arguments"),
        .direction = pts_direction(json_text(object, "proportion")),
        .shape = pts_shape(json_text(object, "display_format")),
    };
}

static bool read_result(struct pts_import *pts, const char *key, const json_t *object, struct error *err)
{
    if (!pts_open_result(pts, heading_of(key, object), err))
        return false;
    json_t *entries = json_object_get(object, "results");
    const char *label;
    const json_t *item;
    size_t index;
    json_object_foreach (entries, label, item)
        if (!read_entry(pts, label, item, err))
            return false;
    /* PHP writes a list when the systems are called 0, 1, 2. */
    json_array_foreach (entries, index, item)
        if (!read_entry(pts, phrase_of("%zu", index).text, item, err))
            return false;
    return true;
}

static bool read_body(struct pts_import *pts, const json_t *root, struct error *err)
{
    const char *key;
    const json_t *item;
    size_t index;
    json_object_foreach (json_object_get(root, "systems"), key, item)
        if (!read_system(pts, key, item, err))
            return false;
    json_array_foreach (json_object_get(root, "systems"), index, item)
        if (!read_system(pts, json_text(item, "identifier"), item, err))
            return false;
    json_object_foreach (json_object_get(root, "results"), key, item)
        if (!read_result(pts, key, item, err))
            return error_prefix(err, "result \"%s\"", key);
    return true;
}

static bool read_export(const struct source *source, struct session *session, struct error *err)
{
    struct pts_import pts = pts_begin(source, session);
    pts.decimal = DECIMAL_POINT;
    session->name = json_copy_text(&session->arena, source->json, "title");
    session->description = json_copy_text(&session->arena, source->json, "description");
    return pts_finish(&pts, read_body(&pts, source->json, err), err);
}

const struct reader pts_json_reader = {"PTS JSON", recognises, read_export};
