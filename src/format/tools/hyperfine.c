/* hyperfine's --export-json: the first schema has arrays of times, the second a list of measurements. */
#include "../import_builder.h"
#include "../setting_words.h"

#include "mitibench/unit.h"

#include <math.h>

enum { NEWEST_SCHEMA = 2 };

static const char *const first_keys[CLOCK_FIGURES] = {"mean", "user", "system"};
static const char *const second_keys[CLOCK_FIGURES] = {"time_wall_clock", "time_user", "time_system"};

static bool recognises(const struct source *source)
{
    const json_t *results = json_object_get(source->json, "results");
    return json_text(json_array_get(results, 0), "command") ||
           json_text(json_object_get(source->json, "metadata"), "hyperfine_version");
}

/* A second-schema quantity in seconds; NAN when it is absent or in no unit of time. */
static double seconds_of(const json_t *quantity, const char *key)
{
    return json_number(quantity, key) / unit_in_a_second(text_or(json_text(quantity, "unit"), "second"));
}

static double mean_of(const json_t *command, enum clock_figure figure)
{
    const json_t *summary = json_object_get(command, "summary");
    return summary ? seconds_of(json_object_get(summary, second_keys[figure]), "mean")
                   : json_number(command, first_keys[figure]);
}

static const json_t *runs_of(const json_t *command)
{
    const json_t *measurements = json_object_get(command, "measurements");
    return measurements ? measurements : json_object_get(command, "times");
}

/* NULL when no run failed. A null exit code means that a signal ended the run. */
static const char *failure_of(struct arena *arena, const json_t *command)
{
    const json_t *codes = json_object_get(command, "exit_codes"), *first = NULL;
    const json_t *runs = codes ? codes : runs_of(command);
    size_t failed = 0;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i), *code = codes ? run : json_object_get(run, "exit_code");
        if (!code || json_as_number(code) == 0)
            continue;
        if (!first)
            first = code;
        failed++;
    }
    if (!failed)
        return NULL;
    return arena_printf(arena, "%zu of %zu runs failed: %s", failed, json_array_size(runs),
                        json_is_number(first) ? phrase_of("exit status %.0f", json_as_number(first)).text
                                              : "ended by a signal");
}

static int add_configuration(struct import_builder *builder, const json_t *command)
{
    struct session *session = builder->session;
    const char *name = text_or(json_text(command, "name"), text_or(json_text(command, "command"), "command"));
    while (import_knows_label(builder, name))
        name = arena_printf(&builder->scratch, "%s (%d)", name, session->configurations.count + 1);
    struct configuration *configuration = import_configuration(builder, name);
    const char *line = json_text(command, "command");
    if (line && json_text(command, "name") && !text_equal(line, json_text(command, "name")) &&
        !json_object_get(json_object_get(command, "parameters"), "command"))
        import_add_parameter(builder, configuration, "command", line);
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(command, "parameters"), key, value) {
        const json_t *plain = json_is_object(value) ? json_object_get(value, "value") : value;
        if (json_is_string(plain) && setting_toggle_named(key))
            setting_add(session, configuration, setting_toggle_named(key), json_string_value(plain));
        else if (json_is_string(plain))
            import_add_parameter(builder, configuration, key, json_string_value(plain));
        else
            import_add_parameter(builder, configuration, key, number_exact(json_as_number(plain)).text);
    }
    return session->configurations.count - 1;
}

/* Fails on a run without an elapsed time. */
static bool read_samples(struct arena *arena, const json_t *command, enum clock_figure figure,
                         struct samples *samples)
{
    const json_t *runs = runs_of(command);
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i);
        double value = seconds_of(json_object_get(run, second_keys[figure]), "value");
        if (figure == CLOCK_ELAPSED && json_is_number(run))
            value = json_as_number(run);
        if (value >= 0)
            *VECTOR_ADD(arena, *samples) = (struct sample){.value = value};
        else if (figure == CLOCK_ELAPSED)
            return false;
    }
    return true;
}

static bool read_command(struct import_builder *builder, const json_t *command, struct error *err)
{
    struct arena *arena = &builder->session->arena;
    const int configuration = add_configuration(builder, command);
    const char *failure = failure_of(arena, command);
    for (enum clock_figure figure = 0; figure < CLOCK_FIGURES; figure++) {
        struct samples samples = {0};
        const double mean = mean_of(command, figure);
        if (!read_samples(arena, command, figure, &samples))
            return error_fail(err, "a run's time is not a number of seconds; export the file again");
        if (!(mean >= 0) && !samples.count) {
            if (figure == CLOCK_ELAPSED)
                return error_fail(err, "it has neither a mean nor times; export the file again");
            continue;
        }
        struct entry *entry = import_entry(builder, import_clock_heading(figure, NULL), configuration);
        entry->samples = samples;
        entry->error = failure;
        entry->stated = failure ? NAN : mean;
        if (failure && !samples.count)
            entry->text = arena_copy(arena, number_exact(mean).text);
    }
    return import_check_limits(builder->session, err);
}

static bool has_other_measures(const json_t *command)
{
    return json_object_get(command, "memory_usage_byte") ||
           json_object_size(json_object_get(command, "summary")) > CLOCK_FIGURES;
}

/* Parsed JSON has no positions, so the line is found again by counting "command" keys. */
static int line_of_command(const char *text, size_t index)
{
    int line = 1;
    size_t passed = 0;
    for (; *text; text++) {
        if (*text == '\n')
            line++;
        if (!text_starts(text, "\"command\""))
            continue;
        if (passed == index)
            break;
        passed++;
    }
    return line;
}

static bool read_export(const struct source *source, struct session *session, struct error *err)
{
    const json_t *commands = json_object_get(source->json, "results");
    if (json_number(source->json, "schema_version") > NEWEST_SCHEMA)
        return error_fail(err,
                          "line 1: this release reads hyperfine's JSON up to schema %d; update mitibench",
                          NEWEST_SCHEMA);
    if (!json_array_size(commands))
        return error_fail(err, "line 1: the hyperfine export has no results");
    const json_t *platform = json_object_get(json_object_get(source->json, "metadata"), "platform");
    session->machine.facts[FACT_ARCHITECTURE] = json_copy_text(&session->arena, platform, "architecture");
    struct import_builder builder = import_builder_open(session);
    bool read = true;
    int with_more = 0;
    for (size_t i = 0; read && i < json_array_size(commands); i++) {
        if (has_other_measures(json_array_get(commands, i)))
            with_more++;
        read = read_command(&builder, json_array_get(commands, i), err) ||
               error_prefix(err, "line %d: command %zu", line_of_command(source->text, i), i + 1);
    }
    if (with_more)
        session_note(session, "Passed over the memory use or counters of %d command%s: only times are read.",
                     with_more, text_plural(with_more));
    import_builder_close(&builder);
    return read;
}

const struct reader hyperfine_reader = {"hyperfine", recognises, read_export};
