/* The JSON forms of a session's contents. The keys are public: add to them, and keep these. */
#include "mitibench/session.h"

#include <limits.h>
#include <math.h>

static const char *const shape_names[] = {
    [SHAPE_SCALAR] = "scalar", [SHAPE_SERIES] = "series", [SHAPE_TEXT] = "text"};

const struct usage_field usage_fields[USAGE_FIELDS] = {
    {"elapsed", offsetof(struct usage, elapsed)},
    {"user", offsetof(struct usage, user)},
    {"system", offsetof(struct usage, system)},
    {"minor_faults", offsetof(struct usage, minor_faults)},
    {"major_faults", offsetof(struct usage, major_faults)},
    {"voluntary_switches", offsetof(struct usage, voluntary_switches)},
    {"involuntary_switches", offsetof(struct usage, involuntary_switches)},
    {"peak_memory_kib", offsetof(struct usage, peak_memory_kib)},
};

bool configuration_from_json(struct session *session, const json_t *object, struct error *err)
{
    struct arena *arena = &session->arena;
    if (!json_text(object, "label"))
        return error_fail(err, "a configuration has no label");
    if (session->configurations.count == MAX_CONFIGURATIONS)
        return error_fail(err, "more than the limit of %d configurations", MAX_CONFIGURATIONS);
    struct configuration *configuration =
        session_add_configuration(session, json_copy_text(arena, object, "label"));
    if (json_is_object(json_object_get(object, "machine"))) {
        struct machine *machine = ARENA_ARRAY(arena, struct machine, 1);
        *machine = machine_from_json(arena, json_object_get(object, "machine"));
        configuration->machine = machine;
    }
    const char *name;
    const json_t *item;
    json_object_foreach (json_object_get(object, "toggles"), name, item)
        *VECTOR_ADD(arena, configuration->toggles) = (struct setting){
            .name = arena_copy(arena, name),
            .requested = json_copy_text(arena, item, "requested"),
            .read_back = json_copy_text(arena, item, "read_back"),
            .mechanism = json_copy_text(arena, item, "mechanism"),
            .inherited = json_flag(item, "inherited"),
        };
    configuration->parameters = named_from_json(arena, json_object_get(object, "parameters"));
    configuration->kernel = kernel_identity_from_json(arena, json_object_get(object, "kernel"));
    configuration->qemu = json_copy_text(arena, object, "qemu");
    configuration->host = json_copy_text(arena, object, "host");
    configuration->date = json_copy_text(arena, object, "date");
    configuration->seconds = json_number(object, "seconds");
    configuration->price = json_number(object, "price");
    configuration->unfinished = json_flag(object, "unfinished");
    return true;
}

json_t *heading_to_json(const struct heading *heading)
{
    json_t *object = json_object();
    json_put_text(object, "workload", heading->workload);
    json_put_text(object, "title", heading->title);
    json_put_text(object, "description", heading->description);
    json_put_text(object, "unit", heading->unit);
    json_put_text(object, "direction", direction_name(heading->direction));
    json_put_text(object, "version", heading->version);
    json_put_text(object, "arguments", heading->arguments);
    json_put_text(object, "clock", heading->clock);
    json_put_text(object, "size", heading->size);
    json_put_text(object, "stand_in", heading->stand_in);
    json_put_text(object, "shell", heading->shell);
    json_put_text(object, "toggle_on", heading->toggle_on);
    json_put(object, "emulated", json_boolean(heading->is_emulated));
    json_put_text(object, "shape", shape_names[heading->shape]);
    json_put(object, "secondary", json_boolean(heading->secondary));
    return object;
}

struct heading heading_from_json(struct arena *arena, const json_t *object)
{
    struct heading heading = {
        .workload = json_copy_text(arena, object, "workload"),
        .title = json_copy_text(arena, object, "title"),
        .description = json_copy_text(arena, object, "description"),
        .unit = json_copy_text(arena, object, "unit"),
        .direction = direction_from_name(json_text(object, "direction")),
        .version = json_copy_text(arena, object, "version"),
        .arguments = json_copy_text(arena, object, "arguments"),
        .clock = json_copy_text(arena, object, "clock"),
        .size = json_copy_text(arena, object, "size"),
        .stand_in = json_copy_text(arena, object, "stand_in"),
        .shell = json_copy_text(arena, object, "shell"),
        .toggle_on = json_copy_text(arena, object, "toggle_on"),
        .is_emulated = json_flag(object, "emulated"),
        .secondary = json_flag(object, "secondary"),
    };
    for (enum shape shape = 0; shape <= SHAPE_TEXT; shape++)
        if (text_equal(json_text(object, "shape"), shape_names[shape]))
            heading.shape = shape;
    return heading;
}

double usage_number(const struct usage *usage, int field)
{
    return *(const double *)((const char *)usage + usage_fields[field].offset);
}

static void usage_to_json(const struct usage *usage, json_t *object)
{
    for (int i = 0; i < COUNT_OF(usage_fields); i++)
        json_put_number(object, usage_fields[i].key, usage_number(usage, i));
    json_put(object, "peak_memory_is_bound", json_boolean(usage->peak_is_bound));
}

struct usage usage_from_json(const json_t *object)
{
    struct usage usage = {.peak_is_bound = json_flag(object, "peak_memory_is_bound")};
    for (int i = 0; i < COUNT_OF(usage_fields); i++)
        *(double *)((char *)&usage + usage_fields[i].offset) = json_number(object, usage_fields[i].key);
    return usage;
}

static json_t *trial_to_json(const struct sample *sample)
{
    json_t *object = json_object();
    json_put_number(object, "round", sample->round ? (double)sample->round : NAN);
    json_put_text(object, "boot_id", sample->boot);
    json_put_text(object, "schedule", sample->schedule);
    json_put_number(object, "layout", sample->layout ? (double)sample->layout : NAN);
    if (sample->build)
        json_put_text(object, "build", sample->build);
    if (sample->usage)
        usage_to_json(sample->usage, object);
    return object;
}

json_t *entry_to_json(const struct entry *entry, double value, const struct samples *samples)
{
    json_t *object = json_object(), *values = json_array(), *trials = json_array(), *series = json_array();
    EACH (sample, *samples) {
        json_array_append_new(values, json_of_number(sample->value));
        if (samples->items[0].round || samples->items[0].boot || samples->items[0].usage)
            json_array_append_new(trials, trial_to_json(sample));
    }
    EACH (reading, entry->series)
        json_array_append_new(series, json_of_number(*reading));
    json_put_number(object, "value", value);
    json_put(object, "samples", values);
    json_put_text(object, "error", entry->error);
    json_put_text(object, "output", entry->output);
    json_put_text(object, "text", value == entry->stated || isnan(value) ? entry->text : NULL);
    json_put(object, "series", series);
    json_put(object, "trials", trials);
    if (entry->missing) {
        json_put_number(object, "missing", entry->missing);
        json_put_text(object, "why_missing", entry->why_missing);
    }
    if (entry->round_limit)
        json_put_number(object, "round_limit", entry->round_limit);
    if (entry->planned_boots)
        json_put_number(object, "planned_boots", entry->planned_boots);
    if (entry->unfinished)
        json_put(object, "unfinished", json_true());
    return object;
}

static struct sample sample_from_json(struct arena *arena, double value, const json_t *trial,
                                      const struct sample *previous)
{
    struct sample sample = {.value = value, .round = int_max(json_index(trial, "round", INT_MAX), 0)};
    const char *boot = json_text(trial, "boot_id");
    sample.boot = previous && text_equal(previous->boot, boot) ? previous->boot : arena_copy(arena, boot);
    const char *schedule = json_text(trial, "schedule");
    sample.schedule = previous && text_equal(previous->schedule, schedule) ? previous->schedule
                                                                           : arena_copy(arena, schedule);
    sample.layout = int_max(json_index(trial, "layout", INT_MAX), 0);
    const char *build = json_text(trial, "build");
    sample.build =
        previous && text_equal(previous->build, build) ? previous->build : arena_copy(arena, build);
    if (json_object_get(trial, "elapsed")) {
        struct usage *usage = ARENA_ARRAY(arena, struct usage, 1);
        *usage = usage_from_json(trial);
        sample.usage = usage;
    }
    return sample;
}

bool entry_from_json(struct arena *arena, const json_t *object, struct entry *entry, struct error *err)
{
    const json_t *value = json_object_get(object, "value");
    if (value && !json_is_null(value) && !json_is_number(value))
        return error_fail(err, "a value is neither a number nor null");
    entry->stated = json_as_number(value);
    entry->text = json_copy_text(arena, object, "text");
    entry->error = json_copy_text(arena, object, "error");
    entry->output = json_copy_text(arena, object, "output");
    entry->missing = int_max(json_index(object, "missing", MAX_ROUNDS + 1), 0);
    entry->why_missing = json_copy_text(arena, object, "why_missing");
    entry->round_limit = int_max(json_index(object, "round_limit", MAX_ROUNDS + 1), 0);
    entry->planned_boots = int_max(json_index(object, "planned_boots", MAX_ROUNDS + 1), 0);
    entry->unfinished = json_flag(object, "unfinished");
    return entry_figures_from_json(arena, object, entry, err);
}

bool entry_figures_from_json(struct arena *arena, const json_t *object, struct entry *entry,
                             struct error *err)
{
    size_t index;
    const json_t *item;
    json_array_foreach (json_object_get(object, "samples"), index, item) {
        if (!json_is_number(item))
            return error_fail(err, "a sample is not a number");
        const struct sample sample = sample_from_json(
            arena, json_number_value(item), json_array_get(json_object_get(object, "trials"), index),
            entry->samples.count ? &entry->samples.items[entry->samples.count - 1] : NULL);
        *VECTOR_ADD(arena, entry->samples) = sample;
    }
    json_array_foreach (json_object_get(object, "series"), index, item) {
        if (!json_is_number(item))
            return error_fail(err, "a reading in a series is not a number");
        *VECTOR_ADD(arena, entry->series) = json_number_value(item);
    }
    return true;
}

json_t *gate_to_json(const struct gate *gate)
{
    return json_pack("{so so}", "limit_pct", json_of_number(gate->limit_pct), "baseline",
                     json_of_text(gate->baseline));
}

struct gate gate_from_json(struct arena *arena, const json_t *object)
{
    return (struct gate){json_number(object, "limit_pct"), json_copy_text(arena, object, "baseline")};
}
