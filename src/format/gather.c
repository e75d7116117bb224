#include "gather.h"

#include <string.h>

char *gather_plain_text(struct arena *arena, const char *text)
{
    char *plain = arena_alloc(arena, strlen(text) + 1), *end = plain;
    for (; *text; text++) {
        const size_t code = text_starts(text, "\x1B[") ? 2 + strspn(text + 2, "0123456789;") : 0;
        if (code && text[code] == 'm') {
            text += code;
        } else if (text_starts(text, "\xC2\xA0")) {
            *end++ = ' ';
            text++;
        } else if (*text != '\r') {
            *end++ = *text;
        } else if (text[1] != '\n') {
            *end++ = '\n';
        }
    }
    return plain;
}

struct gather gather_start(struct session *session)
{
    return (struct gather){.session = session,
                           .configurations = json_object(),
                           .results = json_object(),
                           .entries = json_object()};
}

void gather_end(struct gather *gather)
{
    json_decref(gather->configurations);
    json_decref(gather->results);
    json_decref(gather->entries);
    arena_free(&gather->scratch);
    arena_free(&gather->passing);
}

/* A command's options keep their case: `ls -l` is not `ls -L`. */
static const char *applied(struct gather *gather, const char *name)
{
    return gather->any_case && !strstr(name, " -") ? text_lower(&gather->passing, name) : name;
}

/* A name that is new gets the index `next`. */
static int index_of(json_t *indexes, const char *name, int next)
{
    const json_t *known = json_object_get(indexes, name);
    if (known)
        return (int)json_integer_value(known);
    json_object_set_new_nocheck(indexes, name, json_integer(next));
    return next;
}

struct configuration *gather_configuration(struct gather *gather, const char *label, bool *is_new)
{
    struct session *session = gather->session;
    const int index = index_of(gather->configurations, applied(gather, label), session->configurations.count);
    *is_new = index == session->configurations.count;
    return *is_new ? session_add_configuration(session, arena_copy(&session->arena, label))
                   : &session->configurations.items[index];
}

struct entry *gather_entry(struct gather *gather, struct heading heading, int configuration)
{
    struct session *session = gather->session;
    gather->figures++;
    const char *key = arena_printf(&gather->passing, "%s\x1F%s\x1F%s\x1F%u", applied(gather, heading.title),
                                   text_or(heading.description, ""), heading.unit, heading.direction);
    const int row = index_of(gather->results, key, session->results.count);
    if (row == session->results.count) {
        heading.title = arena_copy(&session->arena, heading.title);
        heading.description = arena_copy(&session->arena, heading.description);
        heading.unit = arena_copy(&session->arena, heading.unit);
        session_add_result(session, heading);
    }
    struct result *result = &session->results.items[row];
    const int index =
        index_of(gather->entries, phrase_of("%d %d", row, configuration).text, result->entries.count);
    return index == result->entries.count ? session_add_entry(session, result, configuration)
                                          : &result->entries.items[index];
}

bool gather_within_limits(struct gather *gather, int line, struct error *err)
{
    arena_free(&gather->passing);
    const struct session *session = gather->session;
    /* Each figure copies its label and heading, so the newest are checked at once. */
    return (import_check_limits(session, err) &&
            import_check_count(gather->figures, IMPORT_MAX_FIGURES, "figures", err) &&
            (!session->results.count ||
             (import_check_text(session->configurations.items[session->configurations.count - 1].label,
                                err) &&
              import_check_heading(&session->results.items[session->results.count - 1].heading, err)))) ||
           error_prefix(err, "line %d", line);
}

void gather_machine(struct gather *gather, struct configuration *configuration, const char *host,
                    const char *cpu, const char *kernel)
{
    struct arena *arena = &gather->session->arena;
    struct machine *machine = arena_alloc(arena, sizeof *machine);
    machine->facts[FACT_HOSTNAME] = arena_copy(arena, text_or(host, NULL));
    machine->facts[FACT_CPU] = arena_copy(arena, text_or(cpu, NULL));
    machine->facts[FACT_KERNEL] = arena_copy(arena, text_or(kernel, NULL));
    configuration->machine = machine;
}

const char *gather_label(struct gather *gather, const char *setting, const char *machine)
{
    setting = text_replace(&gather->passing, setting, ": ", " ");
    return text_empty(machine) ? setting : arena_printf(&gather->passing, "%s: %s", setting, machine);
}

struct heading gather_clock_heading(enum clock_figure figure, const char *description)
{
    static const char *const titles[CLOCK_FIGURES] = {"Elapsed time", "User time", "System time"};
    return (struct heading){.title = titles[figure],
                            .description = description,
                            .unit = "seconds",
                            .direction = DIRECTION_LOWER,
                            .secondary = figure != CLOCK_ELAPSED};
}
