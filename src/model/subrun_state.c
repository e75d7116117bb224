/* Keeps a session's subruns, and copies what each has measured into the whole. */
#include "mitibench/subrun_state.h"

#include <math.h>

enum { MOST_NOTES = 30, MOST_NOTES_A_HOST = 6, MOST_ROWS_A_FIGURE = 4 };

/* How much of one of the subrun's results has been copied, and where to. */
struct subrun_row {
    int result; /* of the whole, plus 1; 0 until it is known */
    int first_round;
    int *copied;  /* samples, for each of the subrun's configurations */
    int *missing; /* likewise, of the trials that lack the figure */
};

struct subrun *subrun_add(struct session *session, const char *label)
{
    struct subrun *subrun = VECTOR_ADD(&session->arena, session->subruns);
    *subrun = (struct subrun){.label = label};
    return subrun;
}

const char *subrun_state_name(enum subrun_state state)
{
    static const char *const names[] = {[SUBRUN_WAITING] = "waiting",
                                        [SUBRUN_RUNNING] = "running",
                                        [SUBRUN_LOST] = "lost",
                                        [SUBRUN_DONE] = "done",
                                        [SUBRUN_FAILED] = "failed"};
    return names[state];
}

json_t *subrun_to_json(const struct subrun *subrun)
{
    json_t *object = json_object(), *configurations = json_array();
    EACH (index, subrun->configurations)
        json_array_append_new(configurations, json_integer(*index));
    json_put_text(object, "label", subrun->label);
    json_put_text(object, "host", subrun->host);
    json_put(object, "configurations", configurations);
    if (subrun->is_added)
        json_put(object, "added", json_true());
    return object;
}

bool subrun_from_json(struct session *session, const json_t *object, struct error *err)
{
    const json_t *list = json_object_get(object, "configurations");
    if (!json_text(object, "label") || !json_array_size(list) ||
        json_array_size(list) > MAX_PLAN_CONFIGURATIONS || session->subruns.count == MAX_SUBRUNS)
        return error_fail(err,
                          "a part needs a label and 1 to %d configurations, and there are %d parts at most",
                          MAX_PLAN_CONFIGURATIONS, MAX_SUBRUNS);
    struct subrun *subrun = subrun_add(session, json_copy_text(&session->arena, object, "label"));
    subrun->host = json_copy_text(&session->arena, object, "host");
    subrun->is_added = json_flag(object, "added");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const double index = json_as_number(json_array_get(list, i));
        if (!(index >= 0 && index < session->configurations.count))
            return error_fail(err, "a part names no configuration of the session");
        *VECTOR_ADD(&session->arena, subrun->configurations) = (int)index;
        if (!subrun->is_added) /* a short plan's one look stays where it was planned */
            session->configurations.items[(int)index].subruns++;
        session->configurations.items[(int)index].unfinished = true;
    }
    return true;
}

void subrun_restart(struct session *whole, struct subrun *subrun)
{
    subrun->session = *VECTOR_ADD(&whole->arena, whole->attempts) = session_new();
    subrun->rows = NULL;
    subrun->events = subrun->notes_copied = 0;
}

/* A warning that several hosts give is shown once. */
static bool join_note(struct session *whole, const char *text)
{
    EACH (known, whole->host_notes)
        if (text_equal(known->text, text)) {
            whole->notes.items[known->note] =
                arena_printf(&whole->arena, "%s and %d more: %s", known->host, ++known->others, text);
            return true;
        }
    return false;
}

static void copy_note(struct session *whole, const struct subrun *subrun, const char *text)
{
    const int count = whole->notes.count;
    if (subrun->host && join_note(whole, text))
        return;
    if (count >= MOST_NOTES || (subrun->host && subrun->notes_copied >= MOST_NOTES_A_HOST)) {
        strings_add_once(&whole->arena, &whole->notes, "Further warnings are only in the journal.");
        return;
    }
    session_note(whole, "%s%s%s", text_or(subrun->host, ""), subrun->host ? ": " : "", text);
    if (subrun->host && whole->notes.count > count)
        *VECTOR_ADD(&whole->arena, whole->host_notes) = (struct host_note){text, subrun->host, count, 0};
}

void subrun_copy_state(struct session *whole, struct subrun *subrun)
{
    for (int i = 0; i < subrun->configurations.count; i++) {
        const struct configuration *from = &subrun->session->configurations.items[i];
        struct configuration *to = &whole->configurations.items[subrun->configurations.items[i]];
        if (subrun->host || !to->machine->facts[FACT_BOOT_ID])
            to->machine = from->machine;
        if (subrun->host) {
            to->unfinished = from->unfinished;
            to->kernel = from->kernel;
            to->qemu = from->qemu;
        }
        EACH (setting, to->toggles) {
            const struct setting *there = configuration_setting(from, setting->name);
            if (there && there->read_back) {
                setting->read_back = there->read_back;
                setting->mechanism = there->mechanism;
            }
        }
    }
    for (; subrun->notes_copied < subrun->session->notes.count; subrun->notes_copied++)
        copy_note(whole, subrun, subrun->session->notes.items[subrun->notes_copied]);
}

static bool is_same_figure(const struct heading *a, const struct heading *b)
{
    return text_equal(a->workload, b->workload) && text_equal(a->title, b->title) &&
           text_equal(a->description, b->description) && text_equal(a->unit, b->unit) &&
           a->direction == b->direction;
}

/* A subrun that ran something else, such as a stand-in or under emulation, gets a result of its own. */
static int find_result(struct session *whole, const struct heading *heading, struct error *err)
{
    EACH (result, whole->results)
        if (is_same_figure(&result->heading, heading))
            return INDEX_OF(result, whole->results);
    if (whole->results.count >= whole->workload_runs.count * MAX_FIGURES * MOST_ROWS_A_FIGURE ||
        (double)whole->results.count * whole->configurations.count > MAX_READINGS) {
        error_fail(err, "it reports more kinds of result than the plan has");
        return -1;
    }
    struct result *result = session_add_result(whole, *heading);
    for (int i = 0; i < whole->configurations.count; i++)
        session_add_entry(whole, result, i);
    return whole->results.count - 1;
}

static bool open_row(struct session *whole, const struct subrun *subrun, const struct heading *heading,
                     struct subrun_row *row, struct error *err)
{
    const int index = find_result(whole, heading, err);
    if (index < 0)
        return false;
    *row = (struct subrun_row){.result = index + 1,
                               .copied = ARENA_ARRAY(&whole->arena, int, subrun->configurations.count),
                               .missing = ARENA_ARRAY(&whole->arena, int, subrun->configurations.count)};
    EACH (configuration, subrun->configurations)
        row->first_round =
            int_max(row->first_round,
                    samples_last_round(&whole->results.items[index].entries.items[*configuration].samples));
    return true;
}

static void copy_version(struct session *whole, struct heading *to, const struct heading *from)
{
    if (!to->version)
        to->version = from->version;
    else if (from->version && !text_equal(to->version, from->version) && whole->notes.count < MOST_NOTES)
        session_note(whole, "%s ran as version %s in one place and %s in another.", to->title, to->version,
                     from->version);
}

static void copy_result(struct session *whole, const struct subrun *subrun, const struct result *from,
                        const struct subrun_row *row)
{
    struct result *to = &whole->results.items[row->result - 1];
    copy_version(whole, &to->heading, &from->heading);
    if (!to->first_unit) {
        to->first_unit = from->first_unit;
        to->converts_units = from->converts_units;
    }
    struct error mismatch;
    const bool is_one_scale = !from->first_unit || from->converts_units ||
                              result_check_unit_word(to->first_unit, from->first_unit, &mismatch);
    for (int i = 0; i < subrun->configurations.count; i++) {
        const struct entry *source = &from->entries.items[i];
        const int configuration = subrun->configurations.items[i];
        struct entry *entry = &to->entries.items[configuration];
        samples_append(&whole->arena, &entry->samples, &source->samples, row->copied[i], row->first_round);
        row->copied[i] = source->samples.count;
        /* Rounds within boots pool into one longer plan. */
        const int limit = int_max(source->round_limit, from->round_limit) *
                          whole->configurations.items[configuration].subruns;
        entry->round_limit = int_min(int_max(entry->round_limit, limit), MAX_ROUNDS);
        entry->missing += source->missing - row->missing[i];
        row->missing[i] = source->missing;
        entry->why_missing = text_or(entry->why_missing, source->why_missing);
        if (!is_one_scale && !entry->error)
            entry->error = arena_copy(&whole->arena, mismatch.message);
        if (source->error) {
            entry->error = source->error;
            entry->output = source->output;
        }
    }
}

/* A subrun counts in its first configuration. Of several hosts, the first stands for all. */
static void copy_activity(const struct session *whole, const struct subrun *subrun,
                          const struct workload_run *from, struct workload_run *to)
{
    const int first = subrun->configurations.items[0];
    const int last = subrun->configurations.items[subrun->configurations.count - 1];
    if (first == 0 && from->activity)
        to->activity = from->activity;
    if (first == 0 && from->all_on_activity)
        to->all_on_activity = from->all_on_activity;
    if (first != 0 && !subrun->host && last == whole->configurations.count - 1 && from->activity)
        to->all_on_activity = from->activity;
}

bool subrun_copy_workload_run(struct session *whole, struct subrun *subrun, int workload_run,
                              struct error *err)
{
    const struct session *own = subrun->session;
    const char *workload = own->workload_runs.items[workload_run].workload;
    if (!subrun->rows)
        subrun->rows = ARENA_ARRAY(&whole->arena, struct subrun_row,
                                   own->workload_runs.count * MAX_FIGURES * (MOST_ROWS_A_FIGURE + 1));
    EACH (run, whole->workload_runs) {
        if (!text_equal(run->workload, workload))
            continue;
        copy_activity(whole, subrun, &own->workload_runs.items[workload_run], run);
        if (!subrun->host && isnan(run->iterations)) /* the first boot sizes a loop for all */
            run->iterations = own->workload_runs.items[workload_run].iterations;
    }
    /* A subrun that has subruns of its own may have more results than its workload runs have figures. */
    const int first = own->subruns.count ? 0 : own->workload_runs.items[workload_run].first_result;
    const int end =
        own->subruns.count ? own->results.count : first + own->workload_runs.items[workload_run].result_count;
    for (int i = first; i < end; i++) {
        const struct result *from = &own->results.items[i];
        if (!text_equal(heading_run(&from->heading), workload))
            continue;
        /* A figure's heading is final only once a trial has given its unit. */
        const int row = subrun->rows[i].result;
        const bool has_row = row && is_same_figure(&whole->results.items[row - 1].heading, &from->heading);
        if (!has_row && !open_row(whole, subrun, &from->heading, &subrun->rows[i], err))
            return false;
        copy_result(whole, subrun, from, &subrun->rows[i]);
    }
    return true;
}

static bool has_work_left(const struct session *whole, int configuration)
{
    EACH (subrun, whole->subruns)
        EACH (index, subrun->configurations)
            if (*index == configuration && subrun->state < SUBRUN_DONE)
                return true;
    return false;
}

void subrun_settle(struct session *whole, const struct subrun *subrun)
{
    for (int i = 0; !subrun->host && i < subrun->configurations.count; i++)
        whole->configurations.items[subrun->configurations.items[i]].unfinished =
            has_work_left(whole, subrun->configurations.items[i]);
}

static double workload_fraction(const struct session *session, const struct workload_run *run)
{
    if (run->state > WORKLOAD_RUN_RUNNING)
        return 1;
    const int expected = int_clamp(session->results.items[run->first_result].round_limit, 1, USUAL_ROUNDS);
    return fmin((double)run->rounds / (isnan(session->plan.rounds) ? expected : session->plan.rounds), 1);
}

double subrun_fraction(const struct subrun *subrun)
{
    const struct session *own = subrun->session;
    if (subrun->state >= SUBRUN_DONE)
        return 1;
    if (!own)
        return 0;
    double over = 0;
    EACH (inner, own->subruns)
        over += subrun_fraction(inner) / own->subruns.count;
    if (!own->subruns.count)
        EACH (run, own->workload_runs)
            over += workload_fraction(own, run) / own->workload_runs.count;
    return over;
}

int subruns_count(const struct session *session, enum subrun_state state)
{
    int count = 0;
    EACH (subrun, session->subruns)
        if (subrun->state == state)
            count++;
    return count;
}

int subruns_count_of(const struct session *session, int configuration, enum subrun_state state)
{
    int count = 0;
    EACH (subrun, session->subruns)
        EACH (index, subrun->configurations)
            if (*index == configuration && subrun->state == state)
                count++;
    return count;
}
