/* Turns a workload file into workloads. `otherwise`, a variant and a size each lay their keys over the
 * file's. */
#include "mitibench/catalog.h"

#include "description.h"
#include "mitibench/file.h"
#include "mitibench/network.h"

#include <string.h>

/* A new object. Objects within are merged likewise; anything else is replaced. */
static json_t *overlaid(const json_t *base, const json_t *overlay)
{
    json_t *merged = json_copy((json_t *)base), *value;
    const char *key;
    json_object_foreach ((json_t *)overlay, key, value) {
        const json_t *under = json_object_get(base, key);
        json_object_set_new(merged, key,
                            json_is_object(under) && json_is_object(value) ? overlaid(under, value)
                                                                           : json_incref(value));
    }
    return merged;
}

static bool add_variant(struct arena *arena, const json_t *family, const json_t *variant,
                        struct origin origin, struct workloads *workloads, struct error *err)
{
    json_t *unsized = overlaid(family, variant);
    json_t *sized = overlaid(unsized, json_object_get(json_object_get(unsized, "sizes"), origin.size));
    const bool added = description_read(arena, sized, origin, workloads, err);
    json_decref(unsized);
    json_decref(sized);
    return added;
}

/* Which of a file and its `otherwise` is read. */
enum form { FORM_FOR_HERE, FORM_FOR_ELSEWHERE, FORM_OWN, FORM_OTHERWISE };

/* Whether the file's `otherwise` applies. */
static bool falls_back(struct arena *arena, const json_t *file, enum form form)
{
    struct error refusal;
    if (form == FORM_OWN || form == FORM_OTHERWISE)
        return form == FORM_OTHERWISE;
    if (json_flag(file, "private_network"))
        return form == FORM_FOR_HERE && !network_private(&refusal);
    const struct needs needs = description_needs(arena, file);
    EACH (need, needs)
        if (!need_find(arena, need))
            return true;
    return false;
}

static bool add_family(struct arena *arena, const json_t *file, struct origin origin, enum form form,
                       struct workloads *workloads, struct error *err)
{
    const json_t *otherwise = json_object_get(file, "otherwise");
    if (!otherwise && form == FORM_OTHERWISE)
        return true;
    const bool uses_otherwise = otherwise && falls_back(arena, file, form);
    json_t *family = overlaid(file, uses_otherwise ? otherwise : NULL), *variant;
    bool added = true;
    const char *name;
    json_object_foreach (json_object_get(family, "variants"), name, variant) {
        origin.variant = arena_copy(arena, name);
        added = added && add_variant(arena, family, variant, origin, workloads, err);
    }
    if (!origin.variant)
        added = add_variant(arena, family, NULL, origin, workloads, err);
    json_decref(family);
    return added;
}

const char *catalog_family(struct arena *arena, const char *path)
{
    char *name = text_lower(arena, text_valid(arena, path_name(path), strlen(path_name(path))));
    name[strlen(name) - strlen(".json")] = '\0';
    return name;
}

static bool read_file(struct arena *arena, const char *path, const char *size, enum form form,
                      struct workloads *workloads, struct error *err)
{
    json_t *file = json_read_object(path, err);
    if (!file)
        return false;
    /* The patterns that ship are compiled by the tests, which keeps every start quick. */
    const bool ships = text_starts(path, path_data(arena, "catalog"));
    json_t *checked = catalog_check(file, !ships, err);
    const int before = workloads->count;
    const bool read =
        checked && add_family(arena, checked, (struct origin){path, catalog_family(arena, path), NULL, size},
                              form, workloads, err);
    if (!read)
        workloads->count = before;
    json_decref(checked);
    json_decref(file);
    return read || error_prefix(err, "%s", path);
}

bool catalog_read(struct arena *arena, const char *path, const char *size, struct workloads *workloads,
                  struct error *err)
{
    return read_file(arena, path, size, FORM_FOR_HERE, workloads, err);
}

bool catalog_read_for(struct arena *arena, const char *path, const struct plan *plan,
                      struct workloads *workloads, struct error *err)
{
    return read_file(arena, path, text_or(plan->size, "quick"),
                     session_kinds[plan_kind(plan)].is_elsewhere ? FORM_FOR_ELSEWHERE : FORM_FOR_HERE,
                     workloads, err);
}

bool catalog_read_both(struct arena *arena, const char *path, struct workloads *own,
                       struct workloads *otherwise, struct error *err)
{
    return read_file(arena, path, "quick", FORM_OWN, own, err) &&
           read_file(arena, path, "quick", FORM_OTHERWISE, otherwise, err);
}
