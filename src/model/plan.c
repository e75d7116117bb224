/* The table of the options of a run, and a plan as JSON and as a command line. */
#include "mitibench/plan.h"

#include "mitibench/file.h"
#include "mitibench/statistics.h"

#include <math.h>
#include <string.h>

#define AT(member) offsetof(struct plan, member)

enum { MAX_SECONDS = 30 * 86400, MAX_LAYOUTS = 256, MAX_GUEST_MIB = 4 * 1024 * 1024 };

const struct field plan_fields[] = {
    {"command", FIELD_LIST, "TEXT", "a command line to measure; repeat it for several", AT(commands), 0, 0},
    {"label", FIELD_LIST, "NAME", "the name of the command before it", AT(labels), 0, 0},
    {"vary", FIELD_LIST, "T|A+B|NAME=V1,V2|none",
     "compare a toggle off and on, or in several modes; repeat it to combine", AT(vary), 0, 0},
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
    {"schedule", FIELD_CHOICE, "auto|serial|sliced",
     "run a round's trials one by one, or together in turns (default auto)", AT(schedule), 0, 0},
    {"pattern", FIELD_TEXT, "REGEX", "take the command's figure from its output: the first group",
     AT(pattern), 0, 0},
    {"unit", FIELD_TEXT, "UNIT", "the unit of that figure", AT(unit), 0, 0},
    {"higher-is-better", FIELD_FLAG, NULL, "that figure is a rate", AT(higher_is_better), 0, 0},
    {"lower-is-better", FIELD_FLAG, NULL, "that figure is a time, or the like", AT(lower_is_better), 0, 0},
    {"input", FIELD_TEXT, "FILE",
     "the command's standard input in each trial (default: a redirected file, or none)", AT(input), 0, 0},
    {"env", FIELD_LIST, "NAME=VALUE", "a variable for the command, its server and its steps", AT(environment),
     0, 0},
    {"setup", FIELD_LIST, "COMMAND", "run this once for each configuration, untimed", AT(setup), 0, 0},
    {"prepare", FIELD_LIST, "COMMAND", "run this before each trial, untimed", AT(prepare), 0, 0},
    {"cleanup", FIELD_LIST, "COMMAND", "run this after each trial, even a failed or interrupted one",
     AT(cleanup), 0, 0},
    {"server", FIELD_TEXT, "COMMAND",
     "start this server for each trial; {port} is free, and {scratch} private", AT(server), 0, 0},
    {"ready", FIELD_TEXT, "WHEN", "when that server is up: port:N, socket:PATH or output:REGEX", AT(ready), 0,
     0},
    {"toggle-on", FIELD_CHOICE, "server|client|both",
     "who runs under a process toggle, with a server (default server)", AT(toggle_on), 0, 0},
    {"figure", FIELD_LIST, "SPEC", "a further figure: cpu, server-cpu, memory or NAME[:UNIT[:higher]]=REGEX",
     AT(figures), 0, 0},
    {"ok-exit", FIELD_TEXT, "N,...", "exit statuses that count as success, beside 0", AT(ok_exit), 0, 0},
    {"build", FIELD_TEXT, "COMMAND",
     "build the program for each side, in a private copy, and run the command there", AT(build), 0, 0},
    {"source", FIELD_TEXT, "FOLDER", "the tree that is copied and built (default: this folder)", AT(source),
     0, 0},
    {"cc", FIELD_TEXT, "NAME", "the compiler of a build (default $CC, or cc)", AT(cc), 0, 0},
    {"cflags", FIELD_TEXT, "FLAGS", "further flags for every call of that compiler; {name} works", AT(cflags),
     0, 0},
    {"layouts", FIELD_INTEGER, "N", "shuffled placements of each build's code (default 16)", AT(layouts), 1,
     MAX_LAYOUTS},
    {"save-as", FIELD_TEXT, "NAME", "also keep the command and these options as a workload of that name",
     AT(save_as), 0, 0},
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
    {"kernel", FIELD_LIST, "FILE", "boot this image or .deb, as FILE or LABEL=FILE; repeat it to compare",
     AT(kernels), 0, 0},
    {"boot-args", FIELD_LIST, "TEXT", "more parameters for each boot's kernel; {name} works", AT(boot_args),
     0, 0},
    {"arch", FIELD_CHOICE, "i686", "boot a 32-bit guest", AT(architecture), 0, 0},
    {"guest-cpu", FIELD_TEXT, "MODEL", "the guest's CPU as QEMU names it, such as EPYC-Rome or host,-pcid",
     AT(guest_cpu), 0, 0},
    {"guest-cpus", FIELD_INTEGER, "N", "the guest's CPUs (default: those usable here, or 2 when emulated)",
     AT(guest_cpus), 1, 255},
    {"guest-memory", FIELD_SIZE, "SIZE", "the guest's memory (default: half of this machine's, up to 4G)",
     AT(guest_memory_mib), 256, MAX_GUEST_MIB},
    {"guest-disk", FIELD_SIZE, "SIZE",
     "the guest's scratch disk, or 0 for none (default: what the workloads need)", AT(guest_disk_mib), 0,
     MAX_GUEST_MIB},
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

/* These two stand together, on a command line and in JSON alike. */
static bool is_command_or_label(const struct field *field)
{
    return field->offset == AT(commands) || field->offset == AT(labels);
}

static bool set_label(struct arena *arena, struct plan *plan, const char *label, struct error *err)
{
    if (plan->labels.count >= plan->commands.count)
        return error_refuse(err, "--label %s must follow the -c that it names, and each -c takes one", label);
    while (plan->labels.count < plan->commands.count - 1)
        strings_add(arena, &plan->labels, "");
    strings_add(arena, &plan->labels, arena_copy(arena, label));
    return true;
}

bool plan_set(struct arena *arena, struct plan *plan, const struct field *field, const char *text,
              struct error *err)
{
    if (text && field->offset == AT(labels))
        return set_label(arena, plan, text, err);
    return field_set(arena, plan, field, text, err);
}

struct strings plan_get(struct arena *arena, const struct plan *plan, const struct field *field)
{
    return field_get(arena, plan, field);
}

bool plan_has_guest_hardware(const struct plan *plan)
{
    return plan->guest_cpu || !isnan(plan->guest_cpus) || !isnan(plan->guest_memory_mib) ||
           !isnan(plan->guest_disk_mib);
}

void plan_clear_guest_hardware(struct plan *plan)
{
    plan->guest_cpu = NULL;
    plan->guest_cpus = plan->guest_memory_mib = plan->guest_disk_mib = NAN;
}

int plan_command_count(const struct plan *plan)
{
    return plan->commands.count + (plan->command.count ? 1 : 0);
}

const char *plan_label(const struct plan *plan, int command)
{
    return command < plan->labels.count ? text_or(plan->labels.items[command], NULL) : NULL;
}

bool plan_compares_commands(const struct plan *plan)
{
    const bool varies = plan->vary.count || plan->each.count || plan->kernels.count > 1 || plan->explain;
    return plan_command_count(plan) > 1 && !varies && !plan->workloads.count;
}

bool plan_has_key(const char *key)
{
    return plan_field_find(key) || text_has_word("format workloads commands directory", key);
}

static json_t *commands_to_json(const struct plan *plan)
{
    json_t *array = json_array();
    for (int i = 0; i < plan->commands.count; i++) {
        json_t *object = json_object();
        json_put_text(object, "command", plan->commands.items[i]);
        if (plan_label(plan, i))
            json_put_text(object, "label", plan_label(plan, i));
        json_array_append_new(array, object);
    }
    return array;
}

json_t *plan_to_json(const struct plan *plan)
{
    struct arena scratch = {0};
    json_t *object =
        json_pack("{si so}", "format", PLAN_FORMAT, "workloads", json_of_strings(&plan->workloads));
    if (plan->command.count)
        json_put(object, "command", json_of_strings(&plan->command));
    if (plan->commands.count)
        json_put(object, "commands", commands_to_json(plan));
    if (plan_command_count(plan))
        json_put_text(object, "directory", plan->directory);
    for (const struct field *field = plan_fields; field < plan_fields + plan_field_count; field++) {
        const struct strings texts = plan_get(&scratch, plan, field);
        double number;
        if (!texts.count || is_command_or_label(field))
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

/* A list of texts or numbers; one alone stands for a list of one. */
static bool read_texts(struct arena *arena, const json_t *value, struct strings *texts, struct error *err)
{
    *texts = (struct strings){0};
    const size_t count = json_is_array(value) ? json_array_size(value) : 1;
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_is_array(value) ? json_array_get(value, i) : value;
        if (json_is_string(item))
            strings_add(arena, texts, arena_copy(arena, json_string_value(item)));
        else if (json_is_number(item))
            strings_add(arena, texts, arena_copy(arena, number_exact(json_number_value(item)).text));
        else
            return error_refuse(err, "expected a text in quotes, a number, or a list of texts");
    }
    return true;
}

static bool read_command(struct arena *arena, const json_t *value, struct plan *plan, struct error *err)
{
    const char *line = json_string_value(value), *label = NULL, *key;
    const json_t *member;
    json_object_foreach ((json_t *)value, key, member) {
        const bool is_label = strcasecmp(key, "label") == 0;
        if (!is_label && strcasecmp(key, "command") != 0)
            return error_refuse(err, "a command has the keys command and label, not \"%s\"", key);
        if (!json_is_string(member) && !json_is_null(member))
            return error_refuse(err, "its %s must be a text in quotes", key);
        if (is_label)
            label = json_string_value(member);
        else
            line = json_string_value(member);
    }
    if (!line)
        return error_refuse(
            err, "expected a list of objects such as {\"command\": \"make\", \"label\": \"build\"}");
    strings_add(arena, &plan->commands, arena_copy(arena, line));
    return !label || set_label(arena, plan, label, err);
}

static bool read_commands(struct arena *arena, const json_t *list, struct plan *plan, struct error *err)
{
    if (!json_is_array(list))
        return read_command(arena, list, plan, err);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!read_command(arena, json_array_get(list, i), plan, err))
            return false;
    return true;
}

static bool read_key(struct arena *arena, const char *key, const json_t *value, struct plan *plan,
                     struct error *err)
{
    const struct field *field = plan_field_find(key);
    struct strings texts;
    if (field && is_command_or_label(field))
        field = NULL;
    if (text_equal(key, "commands"))
        return read_commands(arena, value, plan, err);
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
        return error_refuse(err, "no such key; a plan has workloads, command, commands, directory and the "
                                 "options of `mitibench run`");
    else if (field->offset == AT(ok_exit))
        return plan_set(arena, plan, field, strings_join(arena, &texts, ","), err);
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
    for (int i = 0; i < plan->commands.count; i++) {
        strings_add(arena, &words, "-c");
        strings_add(arena, &words, plan->commands.items[i]);
        if (!plan_label(plan, i))
            continue;
        strings_add(arena, &words, "--label");
        strings_add(arena, &words, plan_label(plan, i));
    }
    for (const struct field *field = plan_fields; field < plan_fields + plan_field_count; field++) {
        if (is_command_or_label(field))
            continue;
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
