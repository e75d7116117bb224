/* The command line's own options, and the parser of all options. */
#include "options.h"

#include "mitibench/bisect.h"
#include "mitibench/export.h"
#include "mitibench/subject_table.h"

#include <math.h>
#include <string.h>

#define AT(member) offsetof(struct cli_options, member)

/* The options of a plan and of a comparison come from their own tables of fields. */
static const struct option_info own_options[] = {
    {{"plan", FIELD_TEXT, "FILE", "start from a plan file; other options add to it", AT(plan_file), 0, 0},
     .group = GROUP_PLAN},
    {{"dry-run", FIELD_FLAG, NULL, "check and show the plan; with --json, print it as a plan file",
      AT(dry_run), 0, 0},
     .group = GROUP_PLAN},
    {{"detach", FIELD_FLAG, NULL, "return at once; the run goes on alone", AT(detach), 0, 0},
     .group = GROUP_DETACH},
    {{"more", FIELD_TEXT, "TIME|N",
      "go on for a time such as 2m; or add N boots a side, and retry failed ones", AT(more), 0, 0},
     .group = GROUP_RESUME},
    {{"good", FIELD_TEXT, "REV", "the older end, from before the change", AT(good), 0, 0},
     .group = GROUP_BISECT},
    {{"bad", FIELD_TEXT, "REV", "the newer end, which has the change", AT(bad), 0, 0}, .group = GROUP_BISECT},
    {{"skip", FIELD_LIST, "REV", "never try this commit, or those of a range A..B; may be repeated",
      AT(skips), 0, 0},
     .group = GROUP_BISECT},
    {{"afresh", FIELD_FLAG, NULL, "start again; otherwise the same command goes on where it stopped",
      AT(afresh), 0, 0},
     .group = GROUP_BISECT},
    {{"size", FIELD_CHOICE, "quick|full", "prepare the inputs of this size (default quick)", AT(size), 0, 0},
     .group = GROUP_SETUP},
    {{"source", FIELD_TEXT, "TARBALL", "build this source tree, not the distribution's", AT(source), 0, 0},
     .group = GROUP_SETUP},
    {{"arch", FIELD_CHOICE, "i686", "with `guest`: prepare the 32-bit guest", AT(architecture), 0, 0},
     .group = GROUP_SETUP},
    {{"yes", FIELD_FLAG, NULL, "do not ask first", AT(yes), 0, 0}, .group = GROUP_ASKS, .letter = 'y'},
    {{"from", FIELD_TEXT, "FILE", "read a saved lscpu or `grep .` dump instead of this machine", AT(dump), 0,
      0},
     .group = GROUP_STATUS},
    {{"filter", FIELD_TEXT, "REGEX", "only sessions whose name, kernel, CPU or labels match", AT(filter), 0,
      0},
     .group = GROUP_FILTER},
    {{"trash", FIELD_FLAG, NULL, "list the deleted sessions", AT(trash), 0, 0}, .group = GROUP_HISTORY},
    {{"forever", FIELD_FLAG, NULL, "erase them; do not keep them in the trash", AT(forever), 0, 0},
     .group = GROUP_DELETE},
    {{"baseline", FIELD_TEXT, "LABEL", "compare everything with this configuration",
      offsetof(struct comparison_options, baseline), 0, 0},
     .group = GROUP_DETACH,
     .owner = OWNER_COMPARISON},
    {{"format", FIELD_TEXT, EXPORT_FORMAT_NAMES, "what to write (default: by the file's extension)",
      AT(format), 0, 0},
     .group = GROUP_EXPORT},
    {{"output", FIELD_TEXT, "FILE", "write to a file, not to standard output", AT(output), 0, 0},
     .group = GROUP_EXPORT,
     .letter = 'o'},
    {{"force", FIELD_FLAG, NULL, "replace the file even if it is no earlier export", AT(force), 0, 0},
     .group = GROUP_EXPORT},
    {{"identify", FIELD_FLAG, NULL, "keep host names, boot lines, paths, secrets and trials' output",
      AT(identify), 0, 0},
     .group = GROUP_EXPORT},
    {{"stay", FIELD_FLAG, NULL, "stay in a campaign's boot; do not reboot into the protected one", AT(stay),
      0, 0},
     .group = GROUP_STOP},
    {{"as", FIELD_TEXT, "WORKLOAD", "read files as the saved output of this workload's program", AT(read_as),
      0, 0},
     .group = GROUP_READ},
    {{"direction", FIELD_CHOICE, "lower|higher", "which is better, where a file does not say",
      offsetof(struct comparison_options, direction), 0, 0},
     .group = GROUP_IMPORT,
     .owner = OWNER_COMPARISON},
    {{"decimal", FIELD_CHOICE, "point|comma", "the decimal mark, where a file leaves it ambiguous",
      AT(decimal), 0, 0},
     .group = GROUP_READ},
    {{"configurations", FIELD_LIST, "COLUMNS",
      "in a table: the columns that name configurations, or that each hold one's figures",
      AT(columns.configurations), 0, 0},
     .group = GROUP_READ},
    {{"results", FIELD_LIST, "COLUMNS", "in a table: the columns that name results", AT(columns.results), 0,
      0},
     .group = GROUP_READ},
    {{"values", FIELD_LIST, "COLUMNS", "in a table: the columns that hold the measured figures",
      AT(columns.values), 0, 0},
     .group = GROUP_READ},
    {{"fail-above", FIELD_NUMBER, "PERCENT",
      "exit with 3 when a cost is confirmed above this, and with 4 when that cannot be told",
      AT(fail_above_pct), 0, 1e6},
     .group = GROUP_COMPARE},
    {{"view", FIELD_CHOICE, "table|bars|costs|samples|grid|curves",
      "one table of costs, bars, a table for each pair, bars with every sample, a line for each host, or "
      "costs by parameter",
      AT(view), 0, 0},
     .group = GROUP_COMPARE},
    {{"pid", FIELD_LIST, "PID", "watch this process, with its threads and children; may be repeated",
      AT(pids), 0, 0},
     .group = GROUP_TOP},
    {{"service", FIELD_LIST, "UNIT", "watch this systemd unit; may be repeated", AT(services), 0, 0},
     .group = GROUP_TOP},
    {{"cgroup", FIELD_LIST, "CGROUP", "watch this cgroup and those below it; may be repeated", AT(cgroups), 0,
      0},
     .group = GROUP_TOP},
    {{"for", FIELD_DURATION, "TIME", "watch this long, print once, and keep the result as a session",
      AT(for_seconds), 0.001, 30 * 24 * 3600},
     .group = GROUP_TOP},
    {{"name", FIELD_TEXT, "NAME", "with --for: the session's name (default top)", AT(name), 0, 0},
     .group = GROUP_TOP},
    {{"by", FIELD_CHOICE, "process|cgroup|unit",
      "a row for each process, or for each cgroup, which is a unit under systemd", AT(by), 0, 0},
     .group = GROUP_TOP},
    {{"sort", FIELD_CHOICE, SUBJECT_ORDER_NAMES, "the order of the rows (default cpu)", AT(sort), 0, 0},
     .group = GROUP_TOP},
    {{"ascii", FIELD_FLAG, NULL, "draw with ASCII only", AT(ascii), 0, 0}, .group = GROUP_CONSOLE},
    {{"no-mouse", FIELD_FLAG, NULL, "leave the mouse to the terminal, for selecting text", AT(no_mouse), 0,
      0},
     .group = GROUP_CONSOLE},
    {{"json", FIELD_FLAG, NULL, "print JSON", AT(json), 0, 0}, .group = GROUP_COMMON},
    {{"width", FIELD_NUMBER, "N", "lay text out for N columns", AT(width), 20, 1000}, .group = GROUP_COMMON},
    {{"theme", FIELD_TEXT, "NAME", "default, light, mono, high-contrast, or one of your own", AT(theme), 0,
      0},
     .group = GROUP_COMMON},
    {{"help", FIELD_FLAG, NULL, "show this help", AT(help), 0, 0}, .group = GROUP_COMMON, .letter = 'h'},
    {{"version", FIELD_FLAG, NULL, "show the version", AT(version), 0, 0}, .group = GROUP_COMMON},
};

const struct command *command_find(const struct command_table *commands, const char *name)
{
    EACH (command, *commands)
        if (text_equal(command->name, name))
            return command;
    return NULL;
}

/* Its help lists the readers. */
static struct option_info read_format_option(struct arena *arena)
{
    const struct strings names = import_format_names(arena);
    const char *help =
        arena_printf(arena, "read files only as one of: %s", strings_join(arena, &names, ", "));
    return (struct option_info){{"format", FIELD_TEXT, "FORMAT", help, AT(read_format), 0, 0},
                                .group = GROUP_READ_FORMAT};
}

/* The options of a plan that mean something else to `bisect`. */
static const struct named_text bisect_help[] = {
    {"build", "build a commit with this, in a clean checkout"},
    {"source", "a folder of the repository, where the build and the command start (default: this one)"},
    {"kernel", "the image that the build makes, by a relative path; it is booted in guests"},
    {"boots", "the most boots a side in one step (default 8)"},
    {"budget", "time for the trials of one step (default 30s, or what an interval needs)"},
    {"via", "guest, which --kernel implies"},
};

static void add_plan_option(struct arena *arena, const struct command *command, struct field field,
                            struct option_table *table)
{
    const bool bisects = command->groups & GROUP_BISECT;
    if (bisects && text_has_word(BISECT_REFUSED_OPTIONS, field.name))
        return;
    for (int i = 0; bisects && i < COUNT_OF(bisect_help); i++)
        if (text_equal(bisect_help[i].name, field.name))
            field.help = bisect_help[i].text;
    *VECTOR_ADD(arena, *table) =
        (struct option_info){field, GROUP_PLAN, OWNER_PLAN, text_equal(field.name, "command") ? 'c' : 0};
}

struct option_table options_of(struct arena *arena, const struct command *command)
{
    struct option_table table = {0};
    if (command->groups & GROUP_PLAN)
        for (int i = 0; i < plan_field_count; i++)
            add_plan_option(arena, command, plan_fields[i], &table);
    if (command->groups & GROUP_VIEW)
        for (int i = 0; i < comparison_field_count; i++)
            *VECTOR_ADD(arena, table) =
                (struct option_info){comparison_fields[i], GROUP_VIEW, OWNER_COMPARISON, 0};
    if (command->groups & GROUP_READ_FORMAT)
        *VECTOR_ADD(arena, table) = read_format_option(arena);
    for (int i = 0; i < COUNT_OF(own_options); i++)
        if (own_options[i].group & (command->groups | GROUP_COMMON))
            *VECTOR_ADD(arena, table) = own_options[i];
    return table;
}

struct phrase option_spelling(const struct option_info *option)
{
    return option->letter ? phrase_of("-%c, --%s", option->letter, option->field.name)
                          : phrase_of("--%s", option->field.name);
}

/* Before the command is known, only our own options can be told from their values. */
static bool is_followed_by_value(const char *word)
{
    for (int i = 0; i < COUNT_OF(own_options); i++)
        if (text_starts(word, "--") && text_equal(word + 2, own_options[i].field.name))
            return own_options[i].field.type != FIELD_FLAG;
    return false;
}

int options_command_word(int argc, char **argv)
{
    for (int i = 1; i < argc && !text_equal(argv[i], "--"); i++) {
        if (argv[i][0] != '-')
            return i;
        if (is_followed_by_value(argv[i]))
            i++;
    }
    return 0;
}

static bool is_spelled(const struct option_info *option, const char *word)
{
    if (word[1] != '-')
        return option->letter && word[1] == option->letter && !word[2];
    const char *name = word + 2;
    const size_t length = strcspn(name, "=");
    return length == strlen(option->field.name) && strncmp(name, option->field.name, length) == 0;
}

const struct option_info *option_find(const struct option_table *table, const char *word)
{
    EACH (option, *table)
        if (is_spelled(option, word))
            return option;
    return NULL;
}

static bool store_own(struct invocation *invocation, const struct field *field, const char *text,
                      struct error *err)
{
    if (field->type == FIELD_TEXT) {
        /* field_set() takes an empty text for none, but `--plan "$unset"` must not run the default plan. */
        *(const char **)((char *)&invocation->options + field->offset) = text;
        return true;
    }
    if (field->type == FIELD_NUMBER && text_ends(text, "%"))
        text = arena_copy_bytes(&invocation->arena, text, strlen(text) - 1);
    return field_set(&invocation->arena, &invocation->options, field, text, err);
}

static bool store(struct invocation *invocation, const struct option_info *option, const char *text,
                  struct error *err)
{
    if (option->owner == OWNER_CLI)
        return store_own(invocation, &option->field, text, err);
    if (option->owner == OWNER_COMPARISON)
        return field_set(&invocation->arena, &invocation->view, &option->field, text, err);
    *VECTOR_ADD(&invocation->arena, invocation->plan_options) = (struct named_text){option->field.name, text};
    return true;
}

/* Takes the option at argv[*at], and steps past its value. There are no abbreviations: a script that used one
 * would break when a later release adds a similar option. */
static bool take_option(struct invocation *invocation, const struct option_table *table, int argc,
                        char **argv, int *at, struct error *err)
{
    const char *word = argv[*at], *name = invocation->command->name;
    const struct option_info *option = option_find(table, word);
    const char *equals = strchr(word, '=');
    if (!option)
        return error_refuse(err, "unknown option '%s'; see `mitibench %s%s--help`", word, name,
                            *name ? " " : "");
    if (!option->field.argument && equals)
        return error_refuse(err, "--%s takes no value", option->field.name);
    if (option->field.argument && !equals && (*at + 1 == argc || text_equal(argv[*at + 1], "--")))
        return error_refuse(err, "--%s needs a value: %s", option->field.name, option->field.argument);
    if (!option->field.argument)
        return store(invocation, option, "yes", err);
    if (equals)
        return store(invocation, option, equals + 1, err);
    ++*at;
    return store(invocation, option, argv[*at], err);
}

static bool check_operands(const struct invocation *invocation, struct error *err)
{
    const struct command *command = invocation->command;
    const int count = invocation->operands.count;
    if (invocation->options.help || invocation->options.version ||
        (count >= command->least && (command->most < 0 || count <= command->most)))
        return true;
    return error_refuse(err, "too %s arguments; usage: mitibench %s %s",
                        count < command->least ? "few" : "many", command->name, command->operands);
}

bool options_parse(struct invocation *invocation, int argc, char **argv, struct error *err)
{
    invocation->options = (struct cli_options){.fail_above_pct = NAN, .for_seconds = NAN, .width = NAN};
    const int command_word = options_command_word(argc, argv);
    invocation->command = command_find(&invocation->commands, command_word ? argv[command_word] : "");
    if (!invocation->command)
        return error_refuse(err, "there is no command '%s'; `mitibench --help` lists them",
                            argv[command_word]);

    const struct option_table table = options_of(&invocation->arena, invocation->command);
    struct strings *rest = NULL;
    for (int i = 1; i < argc; i++) {
        if (i == command_word)
            continue;
        if (!rest && text_equal(argv[i], "--"))
            rest = invocation->command->groups & GROUP_PLAN ? &invocation->trailing : &invocation->operands;
        else if (rest || argv[i][0] != '-' || !argv[i][1])
            strings_add(&invocation->arena, rest ? rest : &invocation->operands, argv[i]);
        else if (!take_option(invocation, &table, argc, argv, &i, err))
            return false;
    }
    if (rest == &invocation->trailing && !invocation->trailing.count)
        return error_refuse(err, "a command must follow --");
    return check_operands(invocation, err);
}
