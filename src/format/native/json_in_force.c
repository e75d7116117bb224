/* The `in_force` object of the JSON reports. Its keys are public: add to them, and keep these. */
#include "../format.h"

#include "mitibench/in_force.h"

static void put_saving(json_t *object, const struct saving *saving)
{
    json_put_number(object, "low_pct", saving->low_pct);
    json_put_number(object, "high_pct", saving->high_pct);
    json_put_text(object, "basis", saving->basis);
}

static json_t *item_json(const struct in_force_item *item)
{
    json_t *object = json_object();
    json_put_text(object, "name", item->name);
    json_put_text(object, "paid", paid_name(item->paid));
    json_put_text(object, "toggle", item->toggles);
    json_put_number(object, "events_per_second", item->events_per_second);
    put_saving(object, &item->saving);
    return object;
}

json_t *export_in_force(const struct in_force *in_force)
{
    json_t *object = json_object(), *items = json_array(), *all = json_object();
    EACH (item, in_force->items)
        json_array_append_new(items, item_json(item));
    put_saving(all, &in_force->all);
    json_put_number(object, "kernel_share", in_force->kernel_share);
    json_put_number(object, "saving_at_most_pct", in_force->saving_at_most_pct);
    json_put_text(object, "ceiling_basis", in_force->ceiling_basis);
    json_put(object, "outside_ceiling", json_of_strings(&in_force->outside));
    json_put(object, "items", items);
    json_put(object, "mitigations", all);
    json_put(object, "emulated", json_boolean(in_force->is_emulated));
    json_put_text(object, "command", in_force->command);
    struct arena scratch = {0};
    json_put_text(object, "advice",
                  in_force->command ? arena_printf(&scratch, "%s %s", in_force->advice, in_force->command)
                                    : in_force->advice);
    arena_free(&scratch);
    return object;
}
