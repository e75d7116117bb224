/* The output of `go test -bench`, as text or as the events of -json. */
#include "go_bench.h"

#include <math.h>
#include <string.h>

#define NAME "Benchmark(?-i:(?![a-z]))(\\S*+)"
#define MEASURES "\\d++\\h++([-\\d][\\d.e+-]*+\\h++\\S+/\\S.*)\\z"

enum { MOST_VARYING_KEYS = 16 };

struct go {
    struct tool_log *log;
    const char *package;
    const char *waiting; /* a name whose figures the benchmark's own output has pushed to a later line */
    json_t *keys;        /* the latest value of each configuration line, by key */
    json_t *varying;     /* a set of the keys that have several values in the file */
    json_t *directions;  /* that `Unit` lines give, by unit */
    const char *keyed;   /* the varying keys with their present values */
};

enum direction go_unit_direction(const char *unit)
{
    return text_has_word("B/op allocs/op", unit) ? DIRECTION_LOWER : direction_of_unit(unit);
}

static struct regex *key_line(void)
{
    static struct regex *slot;
    return regex_fixed(&slot, "\\A(?!panic:)((?-i:[a-z][^\\sA-Z:.]{0,40})):\\h++(.{1,200})\\z");
}

static void find_varying_keys(struct go *go)
{
    struct tool_log scan = {0};
    scan.text = arena_copy(&scan.arena, go->log->text);
    for (const char *line = tool_next_line(&scan); line; line = tool_next_line(&scan)) {
        if (!regex_matches(key_line(), line))
            continue;
        const char *key = tool_group(&scan, key_line(), 1), *value = tool_group(&scan, key_line(), 2);
        const char *before = json_text(go->keys, key);
        if (before && !text_equal(before, value) && !text_has_word("pkg date runstamp", key))
            json_object_set_new_nocheck(go->varying, key, json_null());
        json_object_set_new_nocheck(go->keys, key, json_string_nocheck(value));
    }
    json_object_clear(go->keys);
    arena_free(&scan.arena);
}

static void take_key(struct go *go, const char *key, const char *value)
{
    struct tool_log *log = go->log;
    json_object_set_new_nocheck(go->keys, key, json_string_nocheck(value));
    if (text_equal(key, "pkg"))
        go->package = value;
    if (text_equal(key, "cpu") && !json_object_get(go->varying, key))
        log->cpu = value;
    if (json_object_get(go->varying, key))
        go->keyed = NULL;
}

static const char *present_setting(struct go *go)
{
    struct tool_log *log = go->log;
    if (!go->keyed) {
        struct strings pairs = {0};
        const char *key;
        json_t *unused;
        json_object_foreach (go->varying, key, unused)
            if (json_text(go->keys, key))
                strings_add(&log->arena, &pairs,
                            arena_printf(&log->arena, "%s=%s", key, json_text(go->keys, key)));
        go->keyed = tool_join(log, log->setting, strings_join(&log->arena, &pairs, ", "));
    }
    return go->keyed;
}

static struct tool_figure *add_figure(struct go *go, const char *name, const char *unit, double value)
{
    const struct heading heading = {.title = text_or(name, "Benchmark"),
                                    .description = go->package,
                                    .unit = unit,
                                    .direction = go_unit_direction(unit)};
    const char *setting = present_setting(go);
    struct tool_figure *figure = tool_add(go->log, heading, value);
    figure->setting = setting;
    return figure;
}

static bool read_measures(struct go *go, const char *name, const char *text, struct error *err)
{
    const struct strings words = text_words(&go->log->arena, text);
    go->waiting = NULL;
    for (int i = 0; i < words.count; i += 2) {
        double value;
        if (i + 1 == words.count || !number_parse(words.items[i], &value))
            return error_fail(err, "line %d: '%s' is not a figure with its unit; save the output again",
                              go->log->line, words.items[i]);
        add_figure(go, name, words.items[i + 1], value)->heading.secondary = i > 0;
    }
    return true;
}

static struct regex *result_line(void)
{
    static struct regex *slot;
    return regex_fixed(&slot, "\\A" NAME "\\h++" MEASURES);
}

static bool read_line(struct go *go, const char *line, struct error *err)
{
    static struct regex *name, *measures, *failure, *unit, *own;
    struct tool_log *log = go->log;
    if (regex_matches(result_line(), line))
        return read_measures(go, tool_group(log, result_line(), 1), tool_group(log, result_line(), 2), err);
    if (go->waiting && regex_matches(regex_fixed(&measures, "\\A" MEASURES), line))
        return read_measures(go, go->waiting, tool_group(log, measures, 1), err);
    if (regex_matches(regex_fixed(&failure, "--- FAIL: " NAME), line)) {
        add_figure(go, tool_group(log, failure, 1), "ns/op", NAN)->error = "the Go benchmark failed";
        go->waiting = NULL;
    } else if (regex_matches(regex_fixed(&name, "\\A" NAME), line)) {
        go->waiting = tool_group(log, name, 1);
    } else if (regex_matches(regex_fixed(&unit, "\\AUnit (\\S+) .*\\bbetter=(higher|lower)"), line)) {
        json_object_set_new_nocheck(go->directions, tool_group(log, unit, 1),
                                    json_string_nocheck(tool_group(log, unit, 2)));
    } else if (regex_matches(regex_fixed(&own, "\\A(?:PASS|FAIL|ok\\h|\\?\\h|exit status|--- [A-Z]+:|=== "
                                               "[A-Z]+ +(?:Test|Bench)|Unit )"),
                             line)) {
        go->waiting = NULL;
    } else if (go->waiting && *line) {
        log->unread++;
    } else if (regex_matches(key_line(), line)) {
        take_key(go, tool_group(log, key_line(), 1), tool_group(log, key_line(), 2));
    } else {
        tool_take_other(log, line);
        go->keyed = NULL;
    }
    return true;
}

/* Such as "-8"; empty without one. */
static const char *processors_suffix(const char *name)
{
    static struct regex *suffix;
    return regex_matches(regex_fixed(&suffix, "(?<=.)-\\d{1,4}\\z"), name) ? name + regex_start(suffix) : "";
}

void go_take_processors(struct tool_log *log)
{
    json_t *shared = json_object();
    EACH (figure, log->figures) {
        const char *suffix = processors_suffix(figure->heading.title),
                   *before = json_text(shared, figure->setting);
        if (!figure->error)
            json_object_set_new_nocheck(shared, figure->setting,
                                        json_string(!before || text_equal(before, suffix) ? suffix : ""));
    }
    EACH (figure, log->figures) {
        const char *title = figure->heading.title, *suffix = processors_suffix(title);
        if (!*suffix || !text_equal(suffix, json_text(shared, figure->setting)))
            continue;
        figure->heading.title = arena_copy_bytes(&log->arena, title, (size_t)(suffix - title));
        figure->parameter = (struct named_text){"GOMAXPROCS", suffix + 1};
    }
    json_decref(shared);
}

static struct regex *event_line(void)
{
    static struct regex *slot;
    return regex_fixed(&slot, "\\A\\s*\\{(?:\"\\w+\":\"[^\"]*\",)*\"Action\":\"");
}

/* Puts what the events printed in the place of the log's text. */
static bool unwrap_events(struct tool_log *log, struct error *err)
{
    struct strings outputs = {0};
    int number = 1;
    for (const char *line = text_next_line(&log->text); line; line = text_next_line(&log->text), number++) {
        if (*line != '{')
            continue;
        json_t *event = import_check_json(line, err) ? json_parse(line, err) : NULL;
        if (!event)
            return error_fail(err, "line %d: not a whole event of `go test -json`; save the output again",
                              number);
        strings_add(&log->arena, &outputs, text_or(json_copy_text(&log->arena, event, "Output"), ""));
        json_decref(event);
    }
    log->text = strings_join(&log->arena, &outputs, "");
    return true;
}

static bool collect(struct tool_log *log, struct error *err)
{
    if (regex_matches(event_line(), log->text) && !unwrap_events(log, err))
        return false;
    struct go go = {.log = log, .keys = json_object(), .varying = json_object(), .directions = json_object()};
    find_varying_keys(&go);
    bool read = json_object_size(go.varying) <= MOST_VARYING_KEYS ||
                error_fail(err,
                           "line 1: more than %d kinds of `key: value` line change within the file; save "
                           "each configuration in a file of its own",
                           MOST_VARYING_KEYS);
    for (const char *line = tool_next_line(log); line && read; line = tool_next_line(log))
        read = read_line(&go, line, err);
    EACH (figure, log->figures)
        if (json_text(go.directions, figure->heading.unit))
            figure->heading.direction = direction_from_name(json_text(go.directions, figure->heading.unit));
    go_take_processors(log);
    json_decref(go.keys);
    json_decref(go.varying);
    json_decref(go.directions);
    return read;
}

static bool recognises(const struct source *source)
{
    static struct regex *pushed_down;
    return tool_has_line(source, "Benchmark", result_line()) ||
           tool_has_line(source, "\"Action\"", event_line()) ||
           (strstr(source->text, "goos: ") &&
            tool_has_line(source, " ns/op", regex_fixed(&pushed_down, "\\A" MEASURES)));
}

static bool read_output(const struct source *source, struct session *session, struct error *err)
{
    return tool_read(source, session, collect, "result of a Go benchmark; run `go test -bench .`", err);
}

const struct reader go_bench_reader = {"Go", recognises, read_output};
