/* Finds or adds the configurations, results and entries of an import, and copies their texts. */
#include "import_builder.h"

#include <string.h>

struct import_builder import_builder_open(struct session *session)
{
    return (struct import_builder){.session = session,
                                   .configurations = json_object(),
                                   .results = json_object(),
                                   .entries = json_object()};
}

void import_builder_close(struct import_builder *builder)
{
    json_decref(builder->configurations);
    json_decref(builder->results);
    json_decref(builder->entries);
    arena_free(&builder->scratch);
    arena_free(&builder->per_figure);
}

/* An empty text is an unknown one, and becomes NULL. */
static const char *copy_known(struct import_builder *builder, const char *text)
{
    return arena_copy(&builder->session->arena, text_or(text, NULL));
}

/* A command's options keep their case: `ls -l` is not `ls -L`. */
static const char *key_of(struct import_builder *builder, const char *name)
{
    return builder->any_case && !strstr(name, " -") ? text_lower(&builder->per_figure, name) : name;
}

/* A key that is new gets the index `next`. */
static int index_of(json_t *indexes, const char *key, int next)
{
    const json_t *known = json_object_get(indexes, key);
    if (known)
        return (int)json_integer_value(known);
    json_object_set_new_nocheck(indexes, key, json_integer(next));
    return next;
}

bool import_knows_label(struct import_builder *builder, const char *label)
{
    return json_object_get(builder->configurations, key_of(builder, label)) != NULL;
}

struct configuration *import_configuration(struct import_builder *builder, const char *label)
{
    struct session *session = builder->session;
    const int index =
        index_of(builder->configurations, key_of(builder, label), session->configurations.count);
    if (index == session->configurations.count)
        session_add_configuration(session, arena_copy(&session->arena, label));
    return &session->configurations.items[index];
}

void import_add_parameter(struct import_builder *builder, struct configuration *configuration,
                          const char *name, const char *text)
{
    struct arena *arena = &builder->session->arena;
    *VECTOR_ADD(arena, configuration->parameters) =
        (struct named_text){arena_copy(arena, name), arena_copy(arena, text)};
}

struct machine *import_add_machine(struct import_builder *builder, struct configuration *configuration)
{
    struct machine *machine = ARENA_ARRAY(&builder->session->arena, struct machine, 1);
    configuration->machine = machine;
    return machine;
}

void import_describe_machine(struct import_builder *builder, struct configuration *configuration,
                             const char *host, const char *cpu, const char *kernel)
{
    struct machine *machine = import_add_machine(builder, configuration);
    machine->facts[FACT_HOSTNAME] = copy_known(builder, host);
    machine->facts[FACT_CPU] = copy_known(builder, cpu);
    machine->facts[FACT_KERNEL] = copy_known(builder, kernel);
}

struct result *import_add_result(struct import_builder *builder, struct heading heading)
{
    const char **texts[] = {&heading.workload, &heading.title,   &heading.description,
                            &heading.unit,     &heading.version, &heading.arguments,
                            &heading.clock,    &heading.size,    &heading.stand_in};
    for (int i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = copy_known(builder, *texts[i]);
    return session_add_result(builder->session, heading);
}

struct entry *import_entry(struct import_builder *builder, struct heading heading, int configuration)
{
    struct session *session = builder->session;
    builder->figures++;
    const char *key =
        arena_printf(&builder->per_figure, "%s\x1F%s\x1F%s\x1F%u", key_of(builder, heading.title),
                     text_or(heading.description, ""), heading.unit, heading.direction);
    const int row = index_of(builder->results, key, session->results.count);
    if (row == session->results.count)
        import_add_result(builder, heading);
    struct result *result = &session->results.items[row];
    const int index =
        index_of(builder->entries, phrase_of("%d %d", row, configuration).text, result->entries.count);
    if (index == result->entries.count)
        session_add_entry(session, result, configuration);
    return &result->entries.items[index];
}

/* Each figure may copy a label and a heading, so the newest are checked at once. */
static bool check_newest_texts(const struct session *session, struct error *err)
{
    if (!session->results.count)
        return true;
    return import_check_text(session->configurations.items[session->configurations.count - 1].label, err) &&
           import_check_heading(&session->results.items[session->results.count - 1].heading, err);
}

bool import_check_figure(struct import_builder *builder, int line, struct error *err)
{
    arena_free(&builder->per_figure);
    if (!import_check_limits(builder->session, err) ||
        !import_check_count(builder->figures, IMPORT_MAX_FIGURES, "figures", err) ||
        !check_newest_texts(builder->session, err))
        return error_prefix(err, "line %d", line);
    return true;
}

void import_round_limit(struct result *result, struct entry *entry, int limit)
{
    if (!limit)
        return;
    if (!result->round_limit || limit < result->round_limit) {
        for (struct entry *earlier = result->entries.items; earlier < entry; earlier++)
            earlier->round_limit = int_max(earlier->round_limit, result->round_limit);
        result->round_limit = limit;
    }
    if (limit > result->round_limit)
        entry->round_limit = limit;
}

const char *import_label(struct import_builder *builder, const char *setting, const char *machine)
{
    setting = text_replace(&builder->per_figure, setting, ": ", " ");
    return text_empty(machine) ? setting : arena_printf(&builder->per_figure, "%s: %s", setting, machine);
}

struct heading import_clock_heading(enum clock_figure figure, const char *description)
{
    static const char *const titles[CLOCK_FIGURES] = {"Elapsed time", "User time", "System time"};
    return (struct heading){.title = titles[figure],
                            .description = description,
                            .unit = "seconds",
                            .direction = DIRECTION_LOWER,
                            .secondary = figure != CLOCK_ELAPSED};
}
