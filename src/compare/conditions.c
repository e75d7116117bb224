/* Finds what differs in how two sessions ran the workloads that they share. */
#include "steps.h"

#include "mitibench/file.h"

#include <math.h>
#include <string.h>

/* One of the two columns. */
struct side {
    const struct session *session;
    const struct configuration *configuration;
    const struct workload_run *run; /* of the shared workload that is being looked at */
};

void differences_add(struct arena *arena, struct differences *list, struct difference difference)
{
    EACH (known, *list)
        if (text_equal(known->what, difference.what))
            return;
    if (difference.from && difference.to && !text_equal(difference.from, difference.to))
        *VECTOR_ADD(arena, *list) = difference;
}

static void add(struct arena *arena, struct differences *list, const char *what, const char *from,
                const char *to)
{
    differences_add(arena, list, (struct difference){what, from, to, false});
}

const struct workload_run *session_run_like(struct arena *arena, struct pick in, struct pick of,
                                            const struct workload_run *wanted)
{
    if (!wanted->command.count) {
        EACH (run, in.session->workload_runs)
            if (!run->command.count && text_equal(run->workload, wanted->workload))
                return run;
        return NULL;
    }
    const struct own_command sought = own_command_of(arena, of.session, wanted, of.configuration);
    EACH (run, in.session->workload_runs) {
        if (!run->command.count)
            continue;
        const struct own_command command = own_command_of(arena, in.session, run, in.configuration);
        if (text_equal(command.title, sought.title) || own_commands_meet(arena, &command, &sought))
            return run;
    }
    return NULL;
}

/* NULL when it is unknown, or the workload has no such parameter. */
static const char *parameter_of(const struct side *side, const char *name)
{
    const char *given = named_get(&side->configuration->parameters, name);
    return given ? given : named_get(&side->run->defaults, name);
}

/* A journal of format 1 names neither the kind of a workload nor its defaults. */
static const char *unset_parameter(const struct side *side)
{
    return side->run->kind ? NULL : "default";
}

static void compare_parameters(struct arena *arena, const struct side *a, const struct side *b,
                               struct differences *list)
{
    const struct side *const sides[] = {a, b};
    for (int i = 0; i < COUNT_OF(sides); i++) {
        EACH (given, sides[i]->configuration->parameters)
            add(arena, list, given->name, text_or(parameter_of(a, given->name), unset_parameter(a)),
                text_or(parameter_of(b, given->name), unset_parameter(b)));
        EACH (preset, sides[i]->run->defaults)
            add(arena, list, preset->name, parameter_of(a, preset->name), parameter_of(b, preset->name));
    }
}

/* For what only a fingerprint records, which would tell a reader nothing. */
static void add_unshown(struct arena *arena, const struct side *a, const struct side *b, const char *what,
                        struct differences *list)
{
    add(arena, list, what, arena_printf(arena, "session %d's", a->session->id),
        arena_printf(arena, "session %d's", b->session->id));
}

static struct own_command command_of(struct arena *arena, const struct side *side)
{
    return own_command_of(arena, side->session, side->run,
                          INDEX_OF(side->configuration, side->session->configurations));
}

/* A step that is given once serves every command. */
static const char *option_of(struct arena *arena, const struct own_command *command, const char *option)
{
    const struct strings texts = plan_get(arena, command->plan, plan_field_find(option));
    const int index = texts.count > 1 ? command->position : 0;
    return index < texts.count ? text_or(texts.items[index], "none") : "none";
}

/* Texts of the form NAME=VALUE or NAME:MORE, by their names. The last of a name counts. */
static struct named_texts by_name(struct arena *arena, const struct strings *texts, const char *separators)
{
    struct named_texts named = {0};
    EACH (text, *texts) {
        const size_t length = strcspn(*text, separators);
        named_set(arena, &named, arena_copy_bytes(arena, *text, length),
                  (*text)[length] ? *text + length + 1 : "");
    }
    return named;
}

/* `absent` stands for a name that one side lacks; with NULL, that is no difference. */
static void compare_named(struct arena *arena, const char *option, struct named_texts from,
                          struct named_texts to, const char *absent, struct differences *list)
{
    const struct named_texts sides[] = {from, to};
    for (int i = 0; i < COUNT_OF(sides); i++)
        EACH (item, sides[i]) {
            const char *was = named_get(&from, item->name), *is = named_get(&to, item->name);
            add(arena, list, arena_printf(arena, "%s %s", option, item->name), was ? was : absent,
                is ? is : absent);
        }
}

static void compare_commands(struct arena *arena, const struct side *a, const struct side *b,
                             struct differences *list)
{
    const struct own_command from = command_of(arena, a), to = command_of(arena, b);
    const struct strings options =
        text_words(arena, "pattern input setup prepare cleanup server ready ok-exit build");
    const bool are_configurations = from.is_configuration && to.is_configuration;
    if (!own_commands_run_alike(arena, &from, &to))
        add(arena, list,
            are_configurations ? COMMAND_PARAMETER : arena_printf(arena, "command of %s", from.name),
            from.line, to.line);
    EACH (option, options)
        add(arena, list, arena_printf(arena, "--%s", *option), option_of(arena, &from, *option),
            option_of(arena, &to, *option));
    compare_named(arena, "--env", by_name(arena, &from.plan->environment, "="),
                  by_name(arena, &to.plan->environment, "="), "not given", list);
    compare_named(arena, "--figure", by_name(arena, &from.plan->figures, ":="),
                  by_name(arena, &to.plan->figures, ":="), NULL, list);
    add(arena, list, "directory", a->run->directory, b->run->directory);
}

/* Across boots or hosts, the first part that recorded any speaks for the session. */
static const struct named_texts *files_of(const struct side *side)
{
    const struct session *session = side->session;
    const struct workload_run *run = run_as_recorded(&session, side->run);
    const int index = INDEX_OF(run, session->workload_runs);
    EACH (subrun, session->subruns) {
        const struct session *part = subrun->session;
        if (part && index < part->workload_runs.count && part->workload_runs.items[index].files.count)
            return &part->workload_runs.items[index].files;
    }
    return &run->files;
}

static void compare_files(struct arena *arena, const struct side *a, const struct side *b,
                          struct differences *list)
{
    const struct named_texts *from = files_of(a), *to = files_of(b);
    EACH (file, *from) {
        const char *other = named_get(to, file->name);
        if (other && !text_equal(other, file->text))
            add_unshown(arena, a, b, arena_printf(arena, "file %s", path_name(file->name)), list);
    }
}

/* The fingerprint of commands that are configurations covers them all. It is empty where a step may build
 * the program. */
static bool has_other_program(struct arena *arena, const struct side *a, const struct side *b)
{
    if (a->run->command.count) {
        const struct own_command from = command_of(arena, a), to = command_of(arena, b);
        if ((from.is_configuration || to.is_configuration) && !text_equal(from.title, to.title))
            return false;
    }
    return !text_empty(a->run->program) && !text_empty(b->run->program) &&
           !text_equal(a->run->program, b->run->program);
}

static const char *pinned_cpu(struct arena *arena, const struct plan *plan)
{
    return isnan(plan->cpu) ? "none" : arena_printf(arena, "%.0f", plan->cpu);
}

static const char *option_or_default(struct arena *arena, const struct plan *plan, const char *option)
{
    const struct strings texts = plan_get(arena, plan, plan_field_find(option));
    return texts.count ? texts.items[0] : "default";
}

static void compare_plans(struct arena *arena, const struct plan *from, const struct plan *to,
                          struct differences *list)
{
    add(arena, list, "--cpu", pinned_cpu(arena, from), pinned_cpu(arena, to));
    add(arena, list, "--boot-args", text_or(strings_join(arena, &from->boot_args, " "), "none"),
        text_or(strings_join(arena, &to->boot_args, " "), "none"));
    add(arena, list, "--cc", text_or(from->cc, "default"), text_or(to->cc, "default"));
    add(arena, list, "--cflags", text_or(from->cflags, "none"), text_or(to->cflags, "none"));
    add(arena, list, "--scratch", text_or(from->scratch, "default"), text_or(to->scratch, "default"));
    const struct strings hardware = text_words(arena, "guest-cpu guest-cpus guest-memory guest-disk");
    EACH (option, hardware)
        add(arena, list, arena_printf(arena, "--%s", *option), option_or_default(arena, from, *option),
            option_or_default(arena, to, *option));
}

static void compare_runs(struct arena *arena, const struct side *a, const struct side *b,
                         struct differences *list)
{
    compare_parameters(arena, a, b, list);
    add(arena, list, "schedule", workload_run_schedule(a->session, a->run),
        workload_run_schedule(b->session, b->run));
    if (a->run->command.count)
        compare_commands(arena, a, b, list);
    const char *variables = environment_marks_compare(arena, &a->run->environment, &b->run->environment);
    if (variables)
        add_unshown(arena, a, b, arena_printf(arena, "environment (%s)", variables), list);
}

static const char *image_of(struct arena *arena, const struct configuration *configuration)
{
    return configuration->kernel
               ? arena_printf(arena, "%.*s", SHOWN_HASH_DIGITS, configuration->kernel->sha256)
               : NULL;
}

void conditions_compare(struct arena *arena, struct pick from, struct pick to, struct differences *list)
{
    enum { MOST_NAMED = 6 };
    struct side a = {from.session, &from.session->configurations.items[from.configuration], NULL};
    struct side b = {to.session, &to.session->configurations.items[to.configuration], NULL};
    struct strings changed = {0};
    if (a.session == b.session)
        return;
    add(arena, list, KERNEL_IMAGE_CONDITION, image_of(arena, a.configuration),
        image_of(arena, b.configuration));
    add(arena, list, "QEMU", a.configuration->qemu, b.configuration->qemu);
    if (!a.session->workload_runs.count || !b.session->workload_runs.count)
        return;
    compare_plans(arena, &a.session->plan, &b.session->plan, list);
    EACH (run, a.session->workload_runs) {
        a.run = run;
        b.run = session_run_like(arena, to, from, run);
        if (!b.run)
            continue;
        compare_runs(arena, &a, &b, list);
        if (!has_other_program(arena, &a, &b))
            compare_files(arena, &a, &b, list);
        else if (changed.count <= MOST_NAMED)
            strings_add(arena, &changed, changed.count < MOST_NAMED ? run->workload : "and more");
    }
    if (changed.count)
        add_unshown(arena, &a, &b,
                    arena_printf(arena, "program or its files (%s)", strings_join(arena, &changed, ", ")),
                    list);
}
