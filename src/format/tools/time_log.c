/* Reads a log of `time`: turns the headings above its runs into configurations and results. */
#include "../import_builder.h"
#include "../pasted_text.h"
#include "../setting_words.h"
#include "time_lines.h"

#include "mitibench/regex.h"

#include <math.h>

/* A run's headings, without those that every run shares. None is NULL. */
struct names {
    const char *machine, *outer, *inner, *command;
};

/* What tells runs apart, as the whole log shows it. */
struct layout {
    bool outer_matters; /* an inner heading recurs under another outer one */
    bool inner_is_setting;
    bool command_matters; /* one heading covers several commands */
    bool command_recurs;  /* under another heading */
};

static struct names names_of(struct arena *arena, const struct place *place, const bool *varies)
{
    struct strings path = {0};
    const char *deepest = "";
    for (int level = LEVEL_MARKDOWN; level < LEVELS; level++) {
        deepest = text_or(place->headings[level], deepest);
        if (place->headings[level] && varies[level])
            strings_add(arena, &path, place->headings[level]);
    }
    const char *inner = deepest;
    if (path.count) {
        path.count--;
        inner = path.items[path.count];
    }
    return (struct names){varies[LEVEL_MACHINE] ? text_or(place->headings[LEVEL_MACHINE], "") : "",
                          strings_join(arena, &path, ", "), inner, text_or(place->command, "")};
}

static struct names *name_runs(const struct time_log *log)
{
    bool varies[LEVELS] = {false};
    EACH (run, log->runs)
        for (int level = 0; level < LEVELS; level++)
            varies[level] |=
                !text_equal(run->place.headings[level], log->runs.items[0].place.headings[level]);
    struct names *names = ARENA_ARRAY(log->arena, struct names, log->runs.count);
    EACH (run, log->runs)
        names[INDEX_OF(run, log->runs)] = names_of(log->arena, &run->place, varies);
    return names;
}

/* Whether the key was seen before with another value. */
static bool seen_otherwise(json_t *seen, const char *key, const char *value)
{
    const char *before = json_text(seen, key);
    if (!before)
        json_object_set_new_nocheck(seen, key, json_string_nocheck(value));
    return before && !text_equal(before, value);
}

static struct layout find_layout(struct arena *arena, const struct names *names, int count)
{
    struct layout layout = {0};
    json_t *outers = json_object(), *commands = json_object(), *groups = json_object();
    for (const struct names *run = names; run < names + count; run++) {
        const char *inner = arena_printf(arena, "%s\n%s", run->machine, run->inner);
        const char *group = arena_printf(arena, "%s\n%s", inner, run->outer);
        layout.outer_matters |= seen_otherwise(outers, inner, run->outer);
        layout.inner_is_setting |= setting_is_described(run->inner);
        layout.command_matters |= seen_otherwise(commands, group, run->command);
        layout.command_recurs |= *run->command && seen_otherwise(groups, run->command, group);
    }
    json_decref(outers);
    json_decref(commands);
    json_decref(groups);
    return layout;
}

static const char *joined(struct arena *arena, const char *a, const char *b)
{
    return *a && *b ? arena_printf(arena, "%s, %s", a, b) : text_or(a, b);
}

struct meaning {
    const char *setting, *machine, *benchmark, *command;
};

static struct meaning meaning_of(struct arena *arena, const struct names *names, struct layout layout)
{
    struct meaning meaning = {names->inner, names->machine, "", names->command};
    if (layout.outer_matters && layout.inner_is_setting) {
        meaning.machine = joined(arena, names->machine, names->outer);
    } else if (layout.outer_matters && *names->outer) {
        meaning.setting = names->outer;
        meaning.benchmark = names->inner;
        meaning.command = "";
    }
    if (layout.command_matters && layout.command_recurs) {
        meaning.benchmark = joined(arena, meaning.benchmark, names->command);
        meaning.command = "";
    } else if (layout.command_matters) {
        meaning.setting = joined(arena, meaning.setting, names->command);
    }
    meaning.setting = text_or(meaning.setting, text_or(names->command, "time"));
    return meaning;
}

/* A version is the kernel's when the heading calls it so, or gives it beside the state of a mitigation. */
static const char *kernel_in(struct arena *arena, const char *heading, bool has_toggles)
{
    static struct regex *version;
    if (!regex_matches(regex_fixed(&version, "(?:\\b(linux|kernel) |\\A)(\\d+\\.\\d+[\\w.+-]*)"), heading))
        return NULL;
    return has_toggles || regex_group(arena, version, 1) ? regex_group(arena, version, 2) : NULL;
}

static bool add_run(struct import_builder *builder, const struct timed_run *run, struct meaning meaning,
                    struct error *err)
{
    struct session *session = builder->session;
    const char *label = import_label(builder, meaning.setting, meaning.machine);
    const bool is_new = !import_knows_label(builder, label);
    struct configuration *configuration = import_configuration(builder, label);
    if (is_new) {
        setting_add_stated(session, configuration, meaning.setting);
        import_describe_machine(builder, configuration, run->place.host, run->place.cpu,
                                kernel_in(&builder->scratch, meaning.setting, configuration->toggles.count));
        if (*meaning.command)
            import_add_parameter(builder, configuration, "command", meaning.command);
    }
    struct usage *usage = arena_alloc(&session->arena, sizeof *usage);
    *usage = run->usage;
    const double seconds[CLOCK_FIGURES] = {usage->elapsed, usage->user, usage->system};
    for (enum clock_figure figure = 0; figure < CLOCK_FIGURES; figure++) {
        if (isnan(seconds[figure]))
            continue;
        struct entry *entry = import_entry(builder, import_clock_heading(figure, meaning.benchmark),
                                           INDEX_OF(configuration, session->configurations));
        *VECTOR_ADD(&session->arena, entry->samples) =
            (struct sample){.value = seconds[figure], .usage = usage};
        if (run->failure && !entry->error)
            entry->error = arena_printf(&session->arena, "run %d %s", entry->samples.count, run->failure);
    }
    return import_check_figure(builder, run->line, err);
}

static void note_passed_over(struct session *session, const struct time_log *log)
{
    const int averages = log->outline.averages, unread = log->outline.unread;
    if (averages)
        session_note(session, "Passed over %d stated average%s: the figures come from the runs.", averages,
                     text_plural(averages));
    if (log->strays)
        session_note(session, "Passed over %d user or system time%s without an elapsed time.", log->strays,
                     text_plural(log->strays));
    if (unread)
        session_note(session, "Passed over %d line%s of other text in the log.", unread, text_plural(unread));
}

static bool read_log(const struct source *source, struct session *session, struct error *err)
{
    struct import_builder builder = import_builder_open(session);
    struct time_log log = {.arena = &builder.scratch,
                           .outline = {.output = json_object(), .fresh_level = -1}};
    bool read = time_lines_read(&log, source->text, err);
    if (read) {
        const struct names *names = name_runs(&log);
        const struct layout layout = find_layout(log.arena, names, log.runs.count);
        for (int i = 0; read && i < log.runs.count; i++)
            read = add_run(&builder, &log.runs.items[i], meaning_of(log.arena, &names[i], layout), err);
        note_passed_over(session, &log);
    }
    json_decref(log.outline.output);
    import_builder_close(&builder);
    return read;
}

static bool recognises(const struct source *source)
{
    struct arena scratch = {0};
    const bool found = !source->json && time_lines_found(pasted_text_clean(&scratch, source->text));
    arena_free(&scratch);
    return found;
}

const struct reader time_log_reader = {"time", recognises, read_log};
