/* Gathers a workload's costs from the history, and finds what changed between them. */
#include "trend_conditions.h"

#include "mitibench/comparison.h"

enum { SIDES = 2, MOST_NAMED_SESSIONS = 5 };

/* What a line's latest point ran on. */
struct latest {
    struct machine machines[SIDES];
    const char *program;
    const char *image; /* the start of its kernel's hash */
};

struct gathering {
    struct arena *arena;
    struct arena scratch; /* emptied after each session */
    const struct strings *names;
    struct trend trend;
    json_t *line_numbers;         /* by trend_line_key() */
    VECTOR(struct latest) latest; /* for each line */
};

const char *trend_state_name(enum trend_state state)
{
    static const char *const names[] = {
        [TREND_DONE] = "done", [TREND_UNFINISHED] = "unfinished", [TREND_FAILED] = "failed"};
    return names[state];
}

struct strings trend_point_changed(struct arena *arena, const struct trend_point *point)
{
    struct strings kinds = {0};
    EACH (change, point->changes)
        strings_add_once(arena, &kinds,
                         change->is_mitigation ? "mitigations" : text_lower(arena, change->what));
    return kinds;
}

/* Returns the index of the line, which is new if no earlier cost can be compared with this one. */
static int find_line(struct gathering *gathering, const struct cost_origin *origin)
{
    struct arena *arena = gathering->arena;
    const struct trend_line wanted = trend_line_of(&gathering->scratch, origin);
    const char *key = trend_line_key(&gathering->scratch, &wanted);
    const json_t *known = json_object_get(gathering->line_numbers, key);
    const int index = known ? (int)json_integer_value(known) : gathering->trend.lines.count;
    if (!known) {
        struct trend_line line = {.toggle = arena_copy(arena, wanted.toggle),
                                  .stand_in = arena_copy(arena, wanted.stand_in),
                                  .is_emulated = wanted.is_emulated};
        EACH (condition, wanted.conditions)
            named_set(arena, &line.conditions, arena_copy(arena, condition->name),
                      arena_copy(arena, condition->text));
        *VECTOR_ADD(arena, gathering->trend.lines) = line;
        *VECTOR_ADD(arena, gathering->latest) = (struct latest){0};
        json_object_set_new_nocheck(gathering->line_numbers, key, json_integer(index));
    }
    gathering->trend.lines.items[index].workload = arena_copy(arena, wanted.workload);
    return index;
}

static void add_change(struct arena *arena, struct differences *changes, const struct difference *change)
{
    EACH (known, *changes)
        if (text_equal(known->what, change->what))
            return;
    *VECTOR_ADD(arena, *changes) =
        (struct difference){arena_copy(arena, change->what), arena_copy(arena, change->from),
                            arena_copy(arena, change->to), change->is_mitigation};
}

/* What a session does not know keeps its last known value, so that no change hides behind a failed boot. */
static void remember(struct arena *arena, struct machine *known, const struct machine *machine)
{
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        if (machine->facts[fact] && !text_equal(machine->facts[fact], known->facts[fact]))
            known->facts[fact] = arena_copy(arena, machine->facts[fact]);
    EACH (item, machine->vulnerabilities)
        if (!text_equal(item->text, named_get(&known->vulnerabilities, item->name)))
            named_set(arena, &known->vulnerabilities, arena_copy(arena, item->name),
                      arena_copy(arena, item->text));
}

/* Two builds may have one release. Where that changed too, it is the one that is reported. */
static void take_image(struct gathering *gathering, struct latest *latest,
                       const struct kernel_identity *kernel, struct differences *found)
{
    if (!kernel)
        return;
    const char *image = arena_printf(gathering->arena, "%.*s", SHOWN_HASH_DIGITS, kernel->sha256);
    if (latest->image && !text_equal(image, latest->image))
        *VECTOR_ADD(&gathering->scratch, *found) =
            (struct difference){fact_infos[FACT_KERNEL].label, latest->image, image, false};
    latest->image = image;
}

static struct differences take_changes(struct gathering *gathering, struct latest *latest,
                                       const struct cost_origin *origin)
{
    const struct machine *const machines[SIDES] = {origin->baseline->machine, origin->other->machine};
    const char *program = origin->run->program;
    struct differences found = {0}, changes = {0};
    for (int side = 0; side < SIDES; side++) {
        machine_compare(&gathering->scratch, &latest->machines[side], machines[side], &found);
        remember(gathering->arena, &latest->machines[side], machines[side]);
    }
    take_image(gathering, latest, origin->other->kernel, &found);
    if (program && !text_equal(program, latest->program)) {
        if (latest->program)
            *VECTOR_ADD(&gathering->scratch, found) =
                (struct difference){"Program", latest->program, program, false};
        latest->program = arena_copy(gathering->arena, program);
    }
    EACH (change, found)
        add_change(gathering->arena, &changes, change);
    return changes;
}

static enum trend_state state_of(const struct row *row, const struct pair *pair,
                                 const struct cost_origin *origin)
{
    const struct reading *a = row_reading(row, pair->baseline), *b = row_reading(row, pair->other);
    if ((a->entry && a->entry->error) || (b->entry && b->entry->error))
        return TREND_FAILED;
    if (a->is_unfinished || b->is_unfinished || origin->baseline->unfinished || origin->other->unfinished)
        return TREND_UNFINISHED;
    return TREND_DONE;
}

static bool is_wanted(const struct gathering *gathering, struct strings names)
{
    EACH (name, names)
        if (strings_find(gathering->names, *name) >= 0)
            return true;
    return false;
}

static const struct row *main_row(const struct comparison *comparison, const struct pair *pair,
                                  const struct cost_origin *origin)
{
    const struct result *result = &origin->session->results.items[origin->run->first_result];
    EACH (row, comparison->rows)
        if (row_reading(row, pair->baseline)->result == result ||
            row_reading(row, pair->other)->result == result)
            return row;
    return NULL;
}

/* Returns whether the session gave a point. */
static bool add_session(struct gathering *gathering, const struct session *session)
{
    struct arena *scratch = &gathering->scratch;
    struct comparison *comparison = comparison_of(session);
    bool added = false;
    EACH (run, session->workload_runs) {
        const bool wants_run = is_wanted(gathering, workload_run_names(scratch, session, run));
        EACH (pair, comparison->pairs) {
            const struct cost_origin origin = {session, run,
                                               comparison->columns.items[pair->baseline].configuration,
                                               comparison->columns.items[pair->other].configuration};
            const bool wanted =
                wants_run ||
                is_wanted(gathering, configuration_command_names(scratch, session, origin.baseline)) ||
                is_wanted(gathering, configuration_command_names(scratch, session, origin.other));
            const struct row *row = wanted && run->result_count ? main_row(comparison, pair, &origin) : NULL;
            if (!row)
                continue;
            const int line = find_line(gathering, &origin);
            const struct trend_point point = {
                .session = session->id,
                .started = arena_copy(gathering->arena, text_or(session->started, "")),
                .state = state_of(row, pair, &origin),
                .estimate = *row_estimate(row, INDEX_OF(pair, comparison->pairs)),
                .changes = take_changes(gathering, &gathering->latest.items[line], &origin)};
            *VECTOR_ADD(gathering->arena, gathering->trend.lines.items[line].points) = point;
            added = true;
        }
    }
    comparison_free(comparison);
    arena_free(scratch);
    return added;
}

static void note_left_out(struct arena *arena, struct trend *trend, const struct session_ids *ids,
                          const char *why)
{
    struct strings named = {0};
    if (!ids->count)
        return;
    for (int i = 0; i < int_min(ids->count, MOST_NAMED_SESSIONS); i++)
        strings_add(arena, &named, arena_printf(arena, "%d", ids->items[i]));
    strings_add(
        arena, &trend->notes,
        arena_printf(arena, "Left out: session%s %s%s (%s).", text_plural(ids->count),
                     strings_join(arena, &named, ", "),
                     ids->count > named.count ? phrase_of(" and %d more", ids->count - named.count).text : "",
                     why));
}

static bool holds_any(const struct summary *summary, const struct strings *names)
{
    EACH (name, *names)
        if (summary_has_workload(summary, *name))
            return true;
    return false;
}

struct trend trend_make(struct arena *arena, const struct history *history, const struct summaries *sessions,
                        const struct strings *names)
{
    struct gathering gathering = {.arena = arena, .names = names, .line_numbers = json_object()};
    struct session_ids damaged = {0}, newer = {0}, without_cost = {0};
    for (int i = sessions->count - 1; i >= 0; i--) {
        const struct summary *summary = &sessions->items[i];
        if (summary->status == STATUS_NEWER) { /* it may hold any workload */
            *VECTOR_ADD(arena, newer) = summary->id;
            continue;
        }
        if (!holds_any(summary, names))
            continue;
        struct error unreadable;
        struct session *session = history_load(history, summary->id, &unreadable);
        gathering.trend.sessions++;
        if (!session || session->status == STATUS_DAMAGED)
            *VECTOR_ADD(arena, damaged) = summary->id;
        else if (!add_session(&gathering, session))
            *VECTOR_ADD(arena, without_cost) = summary->id;
        session_free(session);
    }
    json_decref(gathering.line_numbers);
    trend_distinguish(arena, &gathering.trend);
    note_left_out(arena, &gathering.trend, &damaged, "damaged");
    note_left_out(arena, &gathering.trend, &newer, "written by a newer mitibench; upgrade to read it");
    note_left_out(arena, &gathering.trend, &without_cost,
                  "nothing was varied, so there is no cost; run with --vary");
    return gathering.trend;
}
