/* Decides which costs belong on one line of a trend. */
#include "trend_conditions.h"

#include "mitibench/toggle.h"

#include <stdlib.h>
#include <string.h>

#define COMMAND_CONDITION "command"

/* Keys of a plan that change no figure, or whose effect is read elsewhere. Any other may change a command's
 * figure, so it counts as a condition. */
static const char NO_CONDITION[] =
    "format workloads command commands label vary each set size metric budget timeout rounds margin name "
    "seed "
    "keep-going boots boot-timeout boot-method kernel hosts host-command parallel explain figure save-as "
    "toggle-on schedule";
static const char CONDITIONS_OF_ANY_WORKLOAD[] =
    "boot-args cpu scratch via arch guest-cpu guest-cpus guest-memory guest-disk";

static void add(struct arena *arena, struct trend_line *line, const char *name, const char *text)
{
    if (!text_empty(text))
        named_set(arena, &line->conditions, name, text);
}

static void add_plan(struct arena *arena, struct trend_line *line, const struct cost_origin *origin)
{
    json_t *plan = plan_to_json(&origin->session->plan), *value;
    const char *key;
    json_object_foreach (plan, key, value) {
        const bool counts = origin->run->command.count ? !text_has_word(NO_CONDITION, key)
                                                       : text_has_word(CONDITIONS_OF_ANY_WORKLOAD, key);
        if (!counts)
            continue;
        char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
        add(arena, line, arena_printf(arena, text_equal(key, "directory") ? "%s" : "--%s", key),
            arena_copy(arena, text_or(json_string_value(value), dumped)));
        free(dumped);
    }
    json_decref(plan);
}

/* A toggle that is held as its machine has it anyway changes nothing, so `--each` continues a line of
 * `--vary`. */
static bool is_as_found(const struct toggle *toggle, const struct setting *setting,
                        const struct machine *machine)
{
    const enum switch_state found = toggle ? toggle_state(toggle, machine) : SWITCH_UNKNOWN;
    return found == SWITCH_UNKNOWN ? setting_is_unprotected(setting)
                                   : found == switch_parse(setting->requested);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const char *join_sorted(struct arena *arena, struct strings *list, const char *separator)
{
    if (list->count)
        qsort((void *)list->items, (size_t)list->count, sizeof *list->items, by_text);
    return strings_join(arena, list, separator);
}

/* Among modes, the baseline need not be "off". */
static const char *switch_text(struct arena *arena, const char *name, const struct setting *before,
                               const struct setting *after)
{
    const char *mark =
        text_starts(text_or(after->mechanism, ""), BOOT_LINE_ONLY) ? " (" BOOT_LINE_ONLY ")" : "";
    if (before && !setting_is_unprotected(before) && (setting_is_mode(before) || setting_is_mode(after)))
        return arena_printf(arena, "%s=%s against %s%s", name, after->requested, before->requested, mark);
    return arena_printf(arena, "%s=%s%s", name, after->requested, mark);
}

static void add_toggles(struct arena *arena, struct trend_line *line, const struct cost_origin *origin)
{
    struct strings switched = {0};
    EACH (setting, origin->other->toggles) {
        const struct toggle *toggle = toggle_find(setting->name);
        const char *name = toggle ? toggle->name : setting->name;
        const struct setting *before = configuration_setting(origin->baseline, setting->name);
        if (!before || !text_equal(before->requested, setting->requested))
            strings_add(arena, &switched, switch_text(arena, name, before, setting));
        else if (!is_as_found(toggle, setting, origin->baseline->machine))
            add(arena, line, name, setting->requested);
    }
    line->toggle = switched.count
                       ? join_sorted(arena, &switched, ",")
                       : arena_printf(arena, "%s against %s", origin->other->label, origin->baseline->label);
    if (!switched.count && origin->session->plan.boot_args.count)
        line->toggle = arena_printf(arena, "%s (--boot-args " BOOT_LINE_ONLY ")", line->toggle);
}

static void add_parameters(struct arena *arena, struct trend_line *line, const struct cost_origin *origin)
{
    EACH (preset, origin->run->defaults)
        named_set(arena, &line->conditions, arena_printf(arena, "{%s}", preset->name), preset->text);
    EACH (given, origin->other->parameters) {
        const char *before = text_or(named_get(&origin->baseline->parameters, given->name), "");
        named_set(arena, &line->conditions, arena_printf(arena, "{%s}", given->name),
                  text_equal(before, given->text) ? before
                                                  : arena_printf(arena, "%s -> %s", before, given->text));
    }
}

struct trend_line trend_line_of(struct arena *arena, const struct cost_origin *origin)
{
    const struct session *session = origin->session;
    const struct workload_run *run = origin->run;
    const struct heading *heading = &session->results.items[run->first_result].heading;
    const struct configuration *other = origin->other;
    struct trend_line line = {.workload = run->command.count ? heading->title : run->workload,
                              .stand_in = heading->stand_in,
                              .is_emulated = heading->is_emulated};
    add(arena, &line, "host", text_or(other->host, session->machine.facts[FACT_HOSTNAME]));
    add(arena, &line, "CPU", other->machine->facts[FACT_CPU]);
    add(arena, &line, "size", heading->size);
    add(arena, &line, "version", heading->version);
    add(arena, &line, "clock", heading->clock);
    if (!text_equal(workload_run_schedule(session, run), SERIAL_SCHEDULE))
        add(arena, &line, "schedule", workload_run_schedule(session, run));
    add(arena, &line, "unit", heading->unit);
    add(arena, &line, "--toggle-on", heading->toggle_on);
    add(arena, &line, "stand-in", heading->stand_in);
    add(arena, &line, "emulated", heading->is_emulated ? "yes" : NULL);
    add(arena, &line, COMMAND_CONDITION, text_shell_join(arena, &run->command));
    add_parameters(arena, &line, origin);
    add_toggles(arena, &line, origin);
    add_plan(arena, &line, origin);
    return line;
}

const char *trend_line_key(struct arena *arena, const struct trend_line *line)
{
    struct strings parts = {0};
    EACH (condition, line->conditions)
        strings_add(arena, &parts, arena_printf(arena, "%s=%s", condition->name, condition->text));
    /* A command is the same one under any label. */
    const char *workload = named_get(&line->conditions, COMMAND_CONDITION) ? "" : line->workload;
    return arena_printf(arena, "%s\n%s\n%s", workload, line->toggle, join_sorted(arena, &parts, "\n"));
}

static void add_differing(struct arena *arena, struct strings *names, const struct trend_line *a,
                          const struct trend_line *b)
{
    EACH (condition, a->conditions)
        if (!text_equal(condition->text, named_get(&b->conditions, condition->name)))
            strings_add_once(arena, names, condition->name);
}

void trend_distinguish(struct arena *arena, struct trend *trend)
{
    EACH (line, trend->lines) {
        struct strings names = {0};
        EACH (rival, trend->lines) {
            if (!text_equal(rival->workload, line->workload))
                continue;
            add_differing(arena, &names, line, rival);
            add_differing(arena, &names, rival, line);
        }
        EACH (name, names)
            strings_add(
                arena, &line->distinctions,
                arena_printf(arena, "%s: %s", *name, text_or(named_get(&line->conditions, *name), "none")));
    }
}
