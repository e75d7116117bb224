/* The picked configurations as columns: their labels, and the options that name them. */
#include "steps.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static void add_pick(struct comparison *comparison, const struct pick *pick, int pick_index)
{
    EACH (configuration, pick->session->configurations)
        if (pick->configuration == WHOLE_SESSION ||
            pick->configuration == INDEX_OF(configuration, pick->session->configurations))
            *VECTOR_ADD(&comparison->arena, comparison->columns) =
                (struct column){.label = configuration->label,
                                .setting = configuration->label,
                                .configuration = configuration,
                                .session = pick->session,
                                .pick = pick_index,
                                .price = configuration->price};
}

/* Where in a label its ": MACHINE" starts, or NULL. A session of ours knows its hosts; another tool's file
 * has only the label. */
static const char *find_machine(struct arena *arena, const struct column *column)
{
    const char *host = column->configuration->host;
    if (!host)
        return column->session->labels_name_machines ? strstr(column->label, ": ") : NULL;
    const char *suffix = arena_printf(arena, ": %s", host), *last = NULL;
    for (const char *found = strstr(column->label, suffix); found; found = strstr(found + 1, suffix))
        last = found;
    return last;
}

/* Columns are grouped by machine only when some machine appears twice. */
static void split_labels(struct comparison *comparison)
{
    const char **separators = ARENA_ARRAY(&comparison->arena, const char *, comparison->columns.count);
    json_t *machines = json_object();
    bool repeated = false;
    for (int i = 0; i < comparison->columns.count; i++) {
        separators[i] = find_machine(&comparison->arena, &comparison->columns.items[i]);
        const int columns = separators[i] ? tally(machines, separators[i], 1) : 0;
        repeated = repeated || columns > 1;
    }
    json_decref(machines);
    for (int i = 0; repeated && i < comparison->columns.count; i++) {
        struct column *column = &comparison->columns.items[i];
        if (!separators[i])
            continue;
        column->setting =
            arena_copy_bytes(&comparison->arena, column->label, (size_t)(separators[i] - column->label));
        column->group = separators[i] + strlen(": ");
    }
}

static void make_labels_unique(struct comparison *comparison)
{
    struct arena *arena = &comparison->arena;
    json_t *before = json_object(), *after = json_object();
    EACH (column, comparison->columns)
        tally(before, column->label, 1);
    EACH (column, comparison->columns) {
        if (tally_of(before, column->label) > 1 && comparison->sessions.count > 1)
            column->label = column->session->id
                                ? arena_printf(arena, "%s #%d", column->label, column->session->id)
                                : arena_printf(arena, "%s (%s)", column->label, column->session->name);
        int repeat = tally(after, column->label, 1);
        while (repeat > 1) {
            column->label = arena_printf(arena, "%s (%d)", column->label, repeat);
            repeat = tally(after, column->label, 1);
        }
    }
    json_decref(before);
    json_decref(after);
}

static bool is_named(const struct column *column, const char *name)
{
    return strcasecmp(column->label, name) == 0 || strcasecmp(column->setting, name) == 0 ||
           (column->group && strcasecmp(column->group, name) == 0);
}

static bool is_listed(const struct column *column, const struct strings *names)
{
    EACH (name, *names)
        if (is_named(column, *name))
            return true;
    return false;
}

static bool check_name(struct comparison *comparison, const char *option, const char *name, struct error *err)
{
    struct strings labels = {0};
    EACH (column, comparison->columns) {
        if (is_named(column, name))
            return true;
        strings_add(&comparison->arena, &labels, column->label);
    }
    return error_refuse(err, "--%s: no configuration is labelled '%s'; the labels are: %s", option, name,
                        strings_join(&comparison->arena, &labels, "; "));
}

static bool check_names(struct comparison *comparison, const char *option, const struct strings *names,
                        struct error *err)
{
    EACH (name, *names)
        if (!check_name(comparison, option, *name, err))
            return false;
    return true;
}

/* A label may hold "=" itself, so the price follows the last. */
static bool set_price(struct comparison *comparison, const char *text, struct error *err)
{
    const char *equals = strrchr(text, '=');
    const char *amount = equals ? equals + 1 : "";
    if (*amount == '$')
        amount++;
    double price;
    if (!equals || !number_parse(amount, &price) || !(price > 0))
        return error_refuse(err, "--price takes LABEL=DOLLARS with an amount above 0, not '%s'", text);
    const char *name = arena_copy_bytes(&comparison->arena, text, (size_t)(equals - text));
    EACH (column, comparison->columns)
        if (is_named(column, name))
            column->price = price;
    return check_name(comparison, "price", name, err);
}

bool comparison_add_columns(struct comparison *comparison, const struct pick *picks, int count,
                            struct error *err)
{
    const struct comparison_options *options = &comparison->options;
    for (int i = 0; i < count; i++)
        add_pick(comparison, &picks[i], i);
    if (comparison->columns.count > MAX_CONFIGURATIONS)
        return error_refuse(err, "more than the limit of %d configurations; compare fewer sessions",
                            MAX_CONFIGURATIONS);
    split_labels(comparison);
    make_labels_unique(comparison);
    if (!check_names(comparison, "hide", &options->hide, err) ||
        !check_names(comparison, "highlight", &options->highlight, err) ||
        !check_names(comparison, "order", &options->order, err))
        return false;
    EACH (price, options->prices)
        if (!set_price(comparison, *price, err))
            return false;
    int kept = 0;
    EACH (column, comparison->columns) {
        column->highlighted = is_listed(column, &options->highlight);
        if (!is_listed(column, &options->hide))
            comparison->columns.items[kept++] = *column;
    }
    comparison->columns.count = kept;
    if (!kept && options->hide.count)
        return error_refuse(err, "--hide leaves no configuration to show");
    return true;
}

/* Moves each item of an array to its place. */
static void *permuted(struct arena *arena, const void *items, size_t item_bytes, const int *places, int count)
{
    char *moved = arena_alloc(arena, item_bytes * (size_t)count);
    for (int i = 0; i < count; i++)
        memcpy(moved + item_bytes * (size_t)places[i], (const char *)items + item_bytes * (size_t)i,
               item_bytes);
    return moved;
}

/* After the pairing, so that the order changes no baseline. */
void comparison_order_columns(struct comparison *comparison)
{
    const struct strings *names = &comparison->options.order;
    const int count = comparison->columns.count;
    if (!names->count)
        return;
    int *places = ARENA_ARRAY(&comparison->arena, int, count), next = 0;
    for (int i = 0; i < count; i++)
        places[i] = -1;
    EACH (name, *names)
        for (int i = 0; i < count; i++)
            if (places[i] < 0 && is_named(&comparison->columns.items[i], *name))
                places[i] = next++;
    for (int i = 0; i < count; i++)
        if (places[i] < 0)
            places[i] = next++;
    comparison->columns.items =
        permuted(&comparison->arena, comparison->columns.items, sizeof(struct column), places, count);
    comparison->columns.capacity = count;
    EACH (row, comparison->rows)
        row_move_columns(row, places);
    EACH (pair, comparison->pairs) {
        pair->baseline = places[pair->baseline];
        pair->other = places[pair->other];
    }
}
