#include "mitibench/plan.h"

#include "mitibench/statistics.h"

#include <math.h>
#include <string.h>

#define AT(member) offsetof(struct plan, member)

enum { MAX_SECONDS = 30 * 86400 };

const struct plan_field plan_fields[] = {
    {"vary", PLAN_LIST, "T|A+B|NAME=V1,V2|none",
     "compare a toggle off and on; repeat it for every combination", AT(vary), 0, 0},
    {"each", PLAN_LIST, "T1,T2", "an all-off baseline, and each toggle on alone", AT(each), 0, 0},
    {"set", PLAN_LIST, "NAME=VALUE", "the same in every configuration", AT(set), 0, 0},
    {"size", PLAN_CHOICE, "quick|full", "trial size (default quick)", AT(size), 0, 0},
    {"budget", PLAN_DURATION, "TIME", "time for the whole plan (default 30s, or what an interval needs)",
     AT(budget), 0.001, MAX_SECONDS},
    {"timeout", PLAN_DURATION, "TIME", "limit for one trial (default 60s)", AT(timeout), 0.001, MAX_SECONDS},
    {"rounds", PLAN_INTEGER, "N", "exactly N rounds, with no early stop", AT(rounds), 1, MAX_ROUNDS},
    {"margin", PLAN_NUMBER, "PERCENT", "the smallest difference that matters (default 1)", AT(margin_pct),
     0.001, 100},
    {"metric", PLAN_CHOICE, "elapsed|cpu", "the clock that times a command or a built-in loop", AT(metric), 0,
     0},
    {"pattern", PLAN_TEXT, "REGEX", "take the command's figure from its output: the first group", AT(pattern),
     0, 0},
    {"unit", PLAN_TEXT, "UNIT", "the unit of that figure", AT(unit), 0, 0},
    {"higher-is-better", PLAN_FLAG, NULL, "that figure is a rate", AT(higher_is_better), 0, 0},
    {"cpu", PLAN_INTEGER, "N", "pin every trial to this CPU", AT(cpu), 0, 8191},
    {"scratch", PLAN_TEXT, "FOLDER", "where workloads keep their files (default $TMPDIR or /var/tmp)",
     AT(scratch), 0, 0},
    {"name", PLAN_TEXT, "NAME", "the session's name in the history", AT(name), 0, 0},
    {"seed", PLAN_INTEGER, "N", "seed for the order of trials", AT(seed), 0, 4294967295.0},
};

const int plan_field_count = COUNT_OF(plan_fields);

struct plan plan_default(void)
{
    struct plan plan = {0};
    struct error unused;
    for (int i = 0; i < plan_field_count; i++)
        plan_set(NULL, &plan, &plan_fields[i], NULL, &unused);
    return plan;
}

const struct plan_field *plan_field_find(const char *name)
{
    for (int i = 0; i < plan_field_count; i++)
        if (strcasecmp(plan_fields[i].name, name) == 0)
            return &plan_fields[i];
    return NULL;
}

static bool set_number(double *slot, const struct plan_field *field, const char *text, struct error *err)
{
    double value = NAN;
    if (text && field->type == PLAN_DURATION) {
        if (!number_parse_duration(text, &value) || value < field->least || value > field->most)
            return error_refuse(err, "--%s takes a time from 1ms to 30d, such as 30s or 5m, not '%s'",
                                field->name, text);
    } else if (text) {
        const bool whole = field->type == PLAN_INTEGER;
        if (!number_parse(text, &value) || value < field->least || value > field->most ||
            (whole && value != floor(value)))
            return error_refuse(err, "--%s takes a %snumber from %s to %s, not '%s'", field->name,
                                whole ? "whole " : "", number_exact(field->least).text,
                                number_exact(field->most).text, text);
    }
    *slot = value;
    return true;
}

static bool set_choice(struct arena *arena, const char **slot, const struct plan_field *field,
                       const char *text, struct error *err)
{
    const char *choice = text ? text_lower(arena, text) : NULL;
    if (choice && !text_has_word(text_replace(arena, field->argument, "|", " "), choice))
        return error_refuse(err, "--%s takes %s, not '%s'", field->name,
                            text_replace(arena, field->argument, "|", " or "), text);
    *slot = choice;
    return true;
}

bool plan_set(struct arena *arena, struct plan *plan, const struct plan_field *field, const char *text,
              struct error *err)
{
    void *slot = (char *)plan + field->offset;
    switch (field->type) {
    case PLAN_TEXT:
        *(const char **)slot = arena_copy(arena, text_or(text, NULL));
        return true;
    case PLAN_CHOICE:
        return set_choice(arena, slot, field, text, err);
    case PLAN_LIST:
        if (text)
            strings_add(arena, slot, arena_copy(arena, text));
        else
            *(struct strings *)slot = (struct strings){0};
        return true;
    case PLAN_FLAG:
        *(bool *)slot = text != NULL;
        return true;
    case PLAN_DURATION:
    case PLAN_INTEGER:
    case PLAN_NUMBER:
        break;
    }
    return set_number(slot, field, text, err);
}

struct strings plan_get(struct arena *arena, const struct plan *plan, const struct plan_field *field)
{
    const void *slot = (const char *)plan + field->offset;
    const char *text = NULL;
    if (field->type == PLAN_LIST)
        return *(const struct strings *)slot;
    if (field->type == PLAN_TEXT || field->type == PLAN_CHOICE)
        text = *(const char *const *)slot;
    else if (field->type == PLAN_FLAG)
        text = *(const bool *)slot ? "yes" : NULL;
    else if (!isnan(*(const double *)slot))
        text = arena_printf(arena, "%s%s", number_exact(*(const double *)slot).text,
                            field->type == PLAN_DURATION ? "s" : "");
    struct strings texts = {0};
    if (text)
        strings_add(arena, &texts, text);
    return texts;
}

json_t *plan_to_json(const struct plan *plan)
{
    struct arena scratch = {0};
    json_t *object =
        json_pack("{si so}", "format", PLAN_FORMAT, "workloads", json_of_strings(&plan->workloads));
    if (plan->command.count) {
        json_put(object, "command", json_of_strings(&plan->command));
        json_put_text(object, "directory", plan->directory);
    }
    for (const struct plan_field *field = plan_fields; field < plan_fields + plan_field_count; field++) {
        const struct strings texts = plan_get(&scratch, plan, field);
        double number;
        if (!texts.count)
            continue;
        if (field->type == PLAN_LIST)
            json_put(object, field->name, json_of_strings(&texts));
        else if (field->type == PLAN_FLAG)
            json_put(object, field->name, json_true());
        else if (field->type != PLAN_TEXT && number_parse(texts.items[0], &number))
            json_put_number(object, field->name, number);
        else
            json_put_text(object, field->name, texts.items[0]);
    }
    arena_free(&scratch);
    return object;
}

/* A list of texts; one text or number alone stands for a list of one. */
static bool read_texts(struct arena *arena, const json_t *value, struct strings *texts, struct error *err)
{
    *texts = json_copy_strings(arena, value);
    if (json_is_string(value))
        strings_add(arena, texts, arena_copy(arena, json_string_value(value)));
    else if (json_is_number(value))
        strings_add(arena, texts, arena_copy(arena, number_exact(json_number_value(value)).text));
    else if (!json_is_array(value) || (size_t)texts->count != json_array_size(value))
        return error_refuse(err, "expected a text in quotes, a number, or a list of texts");
    return true;
}

static bool read_key(struct arena *arena, const char *key, const json_t *value, struct plan *plan,
                     struct error *err)
{
    const struct plan_field *field = plan_field_find(key);
    struct strings texts;
    if (text_equal(key, "format"))
        return json_check_format(value, PLAN_FORMAT, err);
    if (field && field->type == PLAN_FLAG)
        return json_is_boolean(value) ? plan_set(arena, plan, field, json_is_true(value) ? "yes" : NULL, err)
                                      : error_refuse(err, "expected true or false");
    if (!read_texts(arena, value, &texts, err))
        return false;
    if (text_equal(key, "workloads"))
        plan->workloads = texts;
    else if (text_equal(key, "command"))
        plan->command = texts;
    else if (text_equal(key, "directory"))
        plan->directory = texts.count ? texts.items[0] : NULL;
    else if (!field)
        return error_refuse(
            err, "no such key; a plan has workloads, command, directory and the options of `mitibench run`");
    else if (field->type != PLAN_LIST && texts.count != 1)
        return error_refuse(err, "expected one value");
    for (int i = 0; field && i < texts.count; i++)
        if (!plan_set(arena, plan, field, texts.items[i], err))
            return false;
    return true;
}

bool plan_from_json(struct arena *arena, const json_t *object, struct plan *plan, struct error *err)
{
    const char *key;
    const json_t *value;
    *plan = plan_default();
    if (!json_is_object(object))
        return error_refuse(err, "a plan must be one JSON object, in { }");
    json_object_foreach ((json_t *)object, key, value)
        if (!json_is_null(value) &&
            !read_key(arena, text_replace(arena, text_lower(arena, key), "_", "-"), value, plan, err))
            return error_prefix(err, "key \"%s\"", key);
    return true;
}

const char *plan_command_line(struct arena *arena, const struct plan *plan)
{
    struct strings words = text_words(arena, "mitibench run");
    EACH (workload, plan->workloads)
        strings_add(arena, &words, *workload);
    for (const struct plan_field *field = plan_fields; field < plan_fields + plan_field_count; field++) {
        const struct strings texts = plan_get(arena, plan, field);
        EACH (text, texts) {
            strings_add(arena, &words, arena_printf(arena, "--%s", field->name));
            if (field->type != PLAN_FLAG)
                strings_add(arena, &words, *text);
        }
    }
    if (plan->command.count)
        strings_add(arena, &words, "--");
    EACH (word, plan->command)
        strings_add(arena, &words, *word);
    return text_shell_join(arena, &words);
}
