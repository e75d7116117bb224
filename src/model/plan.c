/* The table of the options of a run, and a plan as JSON and as a command line. */
#include "mitibench/plan.h"

#include "mitibench/file.h"
#include "mitibench/statistics.h"

#include <math.h>
#include <string.h>

#define AT(member) offsetof(struct plan, member)

enum { MAX_SECONDS = 30 * 86400 };

const struct field plan_fields[] = {
    {"vary", FIELD_LIST, "T|A+B|NAME=V1,V2|none",
     "compare a toggle off and on; repeat it for every combination", AT(vary), 0, 0},
    {"each", FIELD_LIST, "T1,T2", "an all-off baseline, and each toggle on alone", AT(each), 0, 0},
    {"set", FIELD_LIST, "NAME=VALUE", "the same in every configuration", AT(set), 0, 0},
    {"size", FIELD_CHOICE, "quick|full", "trial size (default quick)", AT(size), 0, 0},
    {"budget", FIELD_DURATION, "TIME", "time for the whole plan (default 30s, or what an interval needs)",
     AT(budget), 0.001, MAX_SECONDS},
    {"timeout", FIELD_DURATION, "TIME", "limit for one trial (default 60s; for a real program, 10m or more)",
     AT(timeout), 0.001, MAX_SECONDS},
    {"rounds", FIELD_INTEGER, "N", "exactly N rounds, with no early stop", AT(rounds), 1, MAX_ROUNDS},
    {"margin", FIELD_NUMBER, "PERCENT", "the smallest difference that matters (default 1)", AT(margin_pct),
     0.001, 100},
    {"metric", FIELD_CHOICE, "elapsed|cpu", "the clock that times a command or a built-in loop", AT(metric),
     0, 0},
    {"pattern", FIELD_TEXT, "REGEX", "take the command's figure from its output: the first group",
     AT(pattern), 0, 0},
    {"unit", FIELD_TEXT, "UNIT", "the unit of that figure", AT(unit), 0, 0},
    {"higher-is-better", FIELD_FLAG, NULL, "that figure is a rate", AT(higher_is_better), 0, 0},
    {"lower-is-better", FIELD_FLAG, NULL, "that figure is a time, or the like", AT(lower_is_better), 0, 0},
    {"input", FIELD_TEXT, "FILE",
     "the command's standard input in each trial (default: a redirected file, or none)", AT(input), 0, 0},
    {"cpu", FIELD_INTEGER, "N", "pin every trial to this CPU", AT(cpu), 0, 8191},
    {"scratch", FIELD_TEXT, "FOLDER", "where workloads keep their files (default $TMPDIR or /var/tmp)",
     AT(scratch), 0, 0},
    {"name", FIELD_TEXT, "NAME", "the session's name in the history", AT(name), 0, 0},
    {"seed", FIELD_INTEGER, "N", "seed for the order of trials", AT(seed), 0, 4294967295.0},
    {"keep-going", FIELD_FLAG, NULL, "record a workload that cannot run here as failed, and run the others",
     AT(keep_going), 0, 0},
    {"via", FIELD_CHOICE, "guest|reboot", "switch boot toggles in QEMU guests, or by rebooting this machine",
     AT(via), 0, 0},
    {"boots", FIELD_INTEGER, "N", "boots a side (default 4)", AT(boots), 1, 64},
    {"kernel", FIELD_LIST, "FILE", "boot this kernel; repeat it to compare kernels", AT(kernels), 0, 0},
    {"arch", FIELD_CHOICE, "i686", "boot a 32-bit guest", AT(architecture), 0, 0},
    {"boot-method", FIELD_CHOICE, "grub|grubby|systemd-boot|kexec",
     "how this machine is rebooted (default: by its boot loader)", AT(boot_method), 0, 0},
    {"boot-timeout", FIELD_DURATION, "TIME", "silence after which a boot counts as hung (default 5m)",
     AT(boot_timeout), 0.001, MAX_SECONDS},
    {"hosts", FIELD_TEXT, "SET",
     "run on these hosts over SSH: a ClusterShell node set, such as web[1-4] or @group", AT(hosts), 0, 0},
    {"host-command", FIELD_TEXT, "COMMAND", "how a host's shell starts mitibench (default mitibench)",
     AT(host_command), 0, 0},
    {"parallel", FIELD_INTEGER, "N", "hosts at a time (default 128, or 1 with --via reboot)", AT(parallel), 1,
     4096},
    {"explain", FIELD_FLAG, NULL, "also switch all of --each together, and count what each workload does",
     AT(explain), 0, 0},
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

double plan_budget(const struct plan *plan)
{
    return isnan(plan->budget) ? DEFAULT_BUDGET_SECONDS : plan->budget;
}

const struct field *plan_field_find(const char *name)
{
    for (int i = 0; i < plan_field_count; i++)
        if (strcasecmp(plan_fields[i].name, name) == 0)
            return &plan_fields[i];
    return NULL;
}

bool plan_set(struct arena *arena, struct plan *plan, const struct field *field, const char *text,
              struct error *err)
{
    return field_set(arena, plan, field, text, err);
}

struct strings plan_get(struct arena *arena, const struct plan *plan, const struct field *field)
{
    return field_get(arena, plan, field);
}

const char *plan_kernel_name(const struct plan *plan, int index)
{
    const char *path = plan->kernels.items[index];
    for (int i = 0; i < plan->kernels.count; i++)
        if (i != index && text_equal(path_name(plan->kernels.items[i]), path_name(path)))
            return path;
    return path_name(path);
}

bool plan_has_key(const char *key)
{
    return plan_field_find(key) || text_has_word("format workloads command directory", key);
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
    for (const struct field *field = plan_fields; field < plan_fields + plan_field_count; field++) {
        const struct strings texts = plan_get(&scratch, plan, field);
        double number;
        if (!texts.count)
            continue;
        if (field->type == FIELD_LIST)
            json_put(object, field->name, json_of_strings(&texts));
        else if (field->type == FIELD_FLAG)
            json_put(object, field->name, json_true());
        else if (field->type != FIELD_TEXT && number_parse(texts.items[0], &number))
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
    const struct field *field = plan_field_find(key);
    struct strings texts;
    if (text_equal(key, "format"))
        return json_check_format(value, PLAN_FORMAT, err);
    if (field && field->type == FIELD_FLAG && !json_is_boolean(value))
        return error_refuse(err, "expected true or false");
    if (field && field->type == FIELD_FLAG)
        return plan_set(arena, plan, field, json_is_true(value) ? "yes" : NULL, err);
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
    else if (field->type != FIELD_LIST && texts.count != 1)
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
    for (const struct field *field = plan_fields; field < plan_fields + plan_field_count; field++) {
        const struct strings texts = plan_get(arena, plan, field);
        EACH (text, texts) {
            strings_add(arena, &words, arena_printf(arena, "--%s", field->name));
            if (field->type != FIELD_FLAG)
                strings_add(arena, &words, *text);
        }
    }
    if (plan->command.count)
        strings_add(arena, &words, "--");
    EACH (word, plan->command)
        strings_add(arena, &words, *word);
    return text_shell_join(arena, &words);
}
