/* Keeps a plan's commands as a workload file. */
#include "commands.h"

#include "mitibench/catalog.h"
#include "mitibench/file.h"

#include <stdlib.h>
#include <string.h>

static bool is_file_name(const char *name)
{
    static struct regex *plain;
    return regex_matches(regex_fixed(&plain, "\\A[a-z0-9][a-z0-9_.-]{0,63}\\z"), name);
}

static const char *variant_name(struct arena *arena, const struct plan *plan, int command)
{
    const char *label = text_or(plan_label(plan, command), "");
    const char *name = text_replace(arena, text_lower(arena, label), " ", "-");
    return is_file_name(name) ? name : arena_printf(arena, "%d", command + 1);
}

static json_t *parameters_of(const struct session *session)
{
    json_t *parameters = named_to_json(&session->configurations.items[0].parameters);
    if (plan_compares_commands(&session->plan))
        json_object_del(parameters, COMMAND_PARAMETER);
    if (session->plan.kernels.count)
        json_object_del(parameters, KERNEL_PARAMETER);
    return parameters;
}

/* What all the variants have alike stands once, in the file itself. */
static void move_up_common_keys(json_t *variants, json_t *file)
{
    const char *key, *name;
    json_t *value, *variant, *first = json_copy(json_object_iter_value(json_object_iter(variants)));
    json_object_foreach (first, key, value) {
        bool is_common = true;
        json_object_foreach (variants, name, variant)
            is_common = is_common && json_equal(json_object_get(variant, key), value);
        if (!is_common)
            continue;
        json_object_set(file, key, value);
        json_object_foreach (variants, name, variant)
            json_object_del(variant, key);
    }
    json_decref(first);
}

static bool fill_file(struct arena *arena, const struct session *session, json_t *file, struct error *err)
{
    const struct plan *plan = &session->plan;
    json_t *variants = json_object();
    for (int command = 0; command < plan_command_count(plan); command++) {
        json_t *description = command_describe(plan, command, err);
        const char *name = variant_name(arena, plan, command);
        if (!description) {
            json_decref(variants);
            return false;
        }
        json_put(variants,
                 json_object_get(variants, name) ? arena_printf(arena, "%s-%d", name, command + 1) : name,
                 description);
    }
    move_up_common_keys(variants, file);
    json_put(file, "parameters", parameters_of(session));
    static const char *const optional[] = {"env", "parameters"};
    for (int i = 0; i < COUNT_OF(optional); i++)
        if (!json_object_size(json_object_get(file, optional[i])))
            json_object_del(file, optional[i]);
    if (plan_command_count(plan) > 1)
        json_object_set(file, "variants", variants);
    json_decref(variants);
    json_t *checked = catalog_check(file, true, err);
    json_decref(checked);
    return checked != NULL;
}

struct saved_file {
    const char *path, *text;
};

static bool compose(struct arena *arena, const struct session *session, struct saved_file *saved,
                    struct error *err)
{
    const char *name = text_lower(arena, session->plan.save_as), *config = path_config(arena, err);
    if (!config)
        return false;
    if (!is_file_name(name))
        return error_refuse(err, "a name takes up to 64 letters, digits, - and _");
    json_t *file = json_pack("{si}", "format", CATALOG_FORMAT);
    const bool filled = fill_file(arena, session, file, err);
    char *text = json_dumps(file, JSON_INDENT(2));
    *saved = (struct saved_file){arena_printf(arena, "%s/workloads/%s.json", config, name),
                                 arena_printf(arena, "%s\n", text)};
    free(text);
    json_decref(file);
    return filled;
}

/* The same command line may be run again. */
static bool check_replaces_nothing(struct arena *arena, const struct saved_file *saved, struct error *err)
{
    struct error unreadable;
    const char *folder = path_parent(arena, saved->path), *name = catalog_family(arena, saved->path);
    const struct strings present = file_list(arena, folder);
    EACH (other, present) {
        const char *path = arena_printf(arena, "%s/%s", folder, *other);
        if (text_equal(text_lower(arena, *other), path_name(saved->path)) &&
            !text_equal(file_read(arena, path, MIB, NULL, &unreadable), saved->text))
            return error_refuse(err, "%s holds another workload; remove that file, or choose another name",
                                path);
    }
    return !file_exists(arena_printf(arena, "%s/%s.json", path_data(arena, "catalog"), name)) ||
           error_refuse(err, "a workload that comes with mitibench has that name; choose another");
}

static bool prepare_save(struct arena *arena, const struct session *session, struct saved_file *saved,
                         struct error *err)
{
    return (compose(arena, session, saved, err) && check_replaces_nothing(arena, saved, err)) ||
           error_prefix(err, "cannot save it as '%s'", session->plan.save_as);
}

bool catalog_check_save(const struct session *session, struct error *err)
{
    struct arena scratch = {0};
    struct saved_file saved;
    const bool can_save = prepare_save(&scratch, session, &saved, err);
    arena_free(&scratch);
    return can_save;
}

bool catalog_save(const struct session *session, struct error *err)
{
    struct arena scratch = {0};
    struct saved_file saved = {"", ""};
    /* Private, since a command or a variable may hold a password. */
    const bool is_saved = prepare_save(&scratch, session, &saved, err) &&
                          file_make_folder(path_parent(&scratch, saved.path), err) &&
                          file_replace_private(saved.path, saved.text, strlen(saved.text), err);
    arena_free(&scratch);
    return is_saved;
}

bool catalog_save_over(const struct session *session, const char *path, struct error *err)
{
    struct arena scratch = {0};
    struct saved_file saved = {.text = ""};
    const bool is_saved = compose(&scratch, session, &saved, err) &&
                          file_replace_private(path, saved.text, strlen(saved.text), err);
    arena_free(&scratch);
    return is_saved;
}
