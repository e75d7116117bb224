#include "mitibench/part.h"

#include <math.h>

enum { MOST_NOTES = 30, MOST_NOTES_A_HOST = 6, MOST_ROWS_A_FIGURE = 4 };

/* How much of one of the part's results has been copied, and where to. */
struct part_row {
    int result; /* of the whole, plus 1; 0 until it is known */
    int first_round;
    int *copied; /* samples, for each of the part's configurations */
};

struct part *part_add(struct session *session, const char *label)
{
    struct part *part = VECTOR_ADD(&session->arena, session->parts);
    *part = (struct part){.label = label};
    return part;
}

const char *part_state_name(enum part_state state)
{
    static const char *const names[] = {[PART_WAITING] = "waiting",
                                        [PART_RUNNING] = "running",
                                        [PART_LOST] = "lost",
                                        [PART_DONE] = "done",
                                        [PART_FAILED] = "failed"};
    return names[state];
}

json_t *part_to_json(const struct part *part)
{
    json_t *object = json_object(), *configurations = json_array();
    EACH (index, part->configurations)
        json_array_append_new(configurations, json_integer(*index));
    json_put_text(object, "label", part->label);
    json_put_text(object, "host", part->host);
    json_put(object, "configurations", configurations);
    return object;
}

bool part_from_json(struct session *session, const json_t *object, struct error *err)
{
    const json_t *list = json_object_get(object, "configurations");
    if (!json_text(object, "label") || !json_array_size(list) ||
        json_array_size(list) > MAX_PLAN_CONFIGURATIONS || session->parts.count == MAX_PARTS)
        return error_fail(err,
                          "a part needs a label and 1 to %d configurations, and there are %d parts at most",
                          MAX_PLAN_CONFIGURATIONS, MAX_PARTS);
    struct part *part = part_add(session, json_copy_text(&session->arena, object, "label"));
    part->host = json_copy_text(&session->arena, object, "host");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const double index = json_as_number(json_array_get(list, i));
        if (!(index >= 0 && index < session->configurations.count))
            return error_fail(err, "a part names no configuration of the session");
        *VECTOR_ADD(&session->arena, part->configurations) = (int)index;
        session->configurations.items[(int)index].parts++;
        session->configurations.items[(int)index].unfinished = true;
    }
    return true;
}

void part_restart(struct session *whole, struct part *part)
{
    part->session = *VECTOR_ADD(&whole->arena, whole->attempts) = session_new();
    part->rows = NULL;
    part->events = part->notes_copied = 0;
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

static void copy_note(struct session *whole, const struct part *part, const char *text)
{
    const int count = whole->notes.count;
    if (part->host && join_note(whole, text))
        return;
    if (count >= MOST_NOTES || (part->host && part->notes_copied >= MOST_NOTES_A_HOST)) {
        strings_add_once(&whole->arena, &whole->notes, "Further warnings are only in the journal.");
        return;
    }
    session_note(whole, "%s%s%s", text_or(part->host, ""), part->host ? ": " : "", text);
    if (part->host && whole->notes.count > count)
        *VECTOR_ADD(&whole->arena, whole->host_notes) = (struct host_note){text, part->host, count, 0};
}

void part_copy_state(struct session *whole, struct part *part)
{
    for (int i = 0; i < part->configurations.count; i++) {
        const struct configuration *from = &part->session->configurations.items[i];
        struct configuration *to = &whole->configurations.items[part->configurations.items[i]];
        if (part->host || !to->machine->facts[FACT_BOOT_ID])
            to->machine = from->machine;
        if (part->host)
            to->unfinished = from->unfinished;
        EACH (setting, to->toggles) {
            const struct setting *there = configuration_setting(from, setting->name);
            if (there && there->read_back) {
                setting->read_back = there->read_back;
                setting->mechanism = there->mechanism;
            }
        }
    }
    for (; part->notes_copied < part->session->notes.count; part->notes_copied++)
        copy_note(whole, part, part->session->notes.items[part->notes_copied]);
}

static bool is_same_figure(const struct heading *a, const struct heading *b)
{
    return text_equal(a->workload, b->workload) && text_equal(a->title, b->title) &&
           text_equal(a->description, b->description) && text_equal(a->unit, b->unit) &&
           a->direction == b->direction;
}

/* A part that ran something else, such as a stand-in or under emulation, gets a result of its own. */
static int find_result(struct session *whole, const struct heading *heading, struct error *err)
{
    EACH (result, whole->results)
        if (is_same_figure(&result->heading, heading))
            return INDEX_OF(result, whole->results);
    if (whole->results.count >= whole->jobs.count * MAX_FIGURES * MOST_ROWS_A_FIGURE ||
        (double)whole->results.count * whole->configurations.count > MAX_READINGS) {
        error_fail(err, "it reports more kinds of result than the plan has");
        return -1;
    }
    struct result *result = session_add_result(whole, *heading);
    for (int i = 0; i < whole->configurations.count; i++)
        session_add_entry(whole, result, i);
    return whole->results.count - 1;
}

static bool open_row(struct session *whole, const struct part *part, const struct heading *heading,
                     struct part_row *row, struct error *err)
{
    const int index = find_result(whole, heading, err);
    if (index < 0)
        return false;
    *row = (struct part_row){index + 1, 0, ARENA_ARRAY(&whole->arena, int, part->configurations.count)};
    EACH (configuration, part->configurations)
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

static void copy_result(struct session *whole, const struct part *part, const struct result *from,
                        const struct part_row *row)
{
    struct result *to = &whole->results.items[row->result - 1];
    copy_version(whole, &to->heading, &from->heading);
    for (int i = 0; i < part->configurations.count; i++) {
        const struct entry *source = &from->entries.items[i];
        const int configuration = part->configurations.items[i];
        struct entry *entry = &to->entries.items[configuration];
        samples_append(&whole->arena, &entry->samples, &source->samples, row->copied[i], row->first_round);
        row->copied[i] = source->samples.count;
        /* Rounds within boots pool into one longer plan. */
        const int limit = int_max(source->round_limit, from->round_limit) *
                          whole->configurations.items[configuration].parts;
        entry->round_limit =
            int_min(int_max(int_max(entry->round_limit, limit), entry->samples.count), MAX_ROUNDS);
        if (source->error) {
            entry->error = source->error;
            entry->output = source->output;
        }
    }
}

bool part_copy_job(struct session *whole, struct part *part, int job, struct error *err)
{
    const struct session *own = part->session;
    const char *workload = own->jobs.items[job].workload;
    if (!part->rows)
        part->rows = ARENA_ARRAY(&whole->arena, struct part_row,
                                 own->jobs.count * MAX_FIGURES * (MOST_ROWS_A_FIGURE + 1));
    /* The activity is the baseline's. */
    for (int i = 0; own->jobs.items[job].activity && !part->configurations.items[0] && i < whole->jobs.count;
         i++)
        if (text_equal(whole->jobs.items[i].workload, workload))
            whole->jobs.items[i].activity = own->jobs.items[job].activity;
    /* A part that has parts of its own may have more results than its jobs have figures. */
    const int first = own->parts.count ? 0 : own->jobs.items[job].first_result;
    const int end = own->parts.count ? own->results.count : first + own->jobs.items[job].result_count;
    for (int i = first; i < end; i++) {
        const struct result *from = &own->results.items[i];
        if (!text_equal(from->heading.workload, workload))
            continue;
        if (!part->rows[i].result && !open_row(whole, part, &from->heading, &part->rows[i], err))
            return false;
        copy_result(whole, part, from, &part->rows[i]);
    }
    return true;
}

static bool has_work_left(const struct session *whole, int configuration)
{
    EACH (part, whole->parts)
        EACH (index, part->configurations)
            if (*index == configuration && part->state < PART_DONE)
                return true;
    return false;
}

void part_settle(struct session *whole, const struct part *part)
{
    for (int i = 0; !part->host && i < part->configurations.count; i++)
        whole->configurations.items[part->configurations.items[i]].unfinished =
            has_work_left(whole, part->configurations.items[i]);
}

double part_fraction(const struct part *part)
{
    const struct session *own = part->session;
    double over = 0;
    if (part->state >= PART_DONE || !own)
        return part->state >= PART_DONE;
    EACH (inner, own->parts)
        over += part_fraction(inner) / own->parts.count;
    for (int i = 0; !own->parts.count && i < own->jobs.count; i++) {
        const struct job *job = &own->jobs.items[i];
        over += (job->state > JOB_RUNNING
                     ? 1
                     : (double)job->rounds / int_max(own->results.items[job->first_result].round_limit, 1)) /
                own->jobs.count;
    }
    return over;
}

int parts_count(const struct session *session, enum part_state state)
{
    int count = 0;
    EACH (part, session->parts)
        count += part->state == state;
    return count;
}
