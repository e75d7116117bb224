/* Copies sessions member by member: one that is not named here is left out of a default export. */
#include "redact.h"

#include "mitibench/file.h"
#include "mitibench/regex.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

/* The inverse of text_shell_join(). A mask may have taken a closing quote with it. */
static struct strings split_command(struct arena *arena, const char *line)
{
    struct strings words = {0};
    char *end = arena_alloc(arena, strlen(line) + 1);
    strings_add(arena, &words, end);
    for (bool quoted = false; *line; line++) {
        if (*line == '\'')
            quoted = !quoted;
        else if (!quoted && *line == '\\' && line[1])
            *end++ = *++line;
        else if (!quoted && *line == ' ')
            strings_add(arena, &words, ++end);
        else
            *end++ = *line;
    }
    return words;
}

static struct strings copy_texts(struct redactor *redactor, struct strings texts)
{
    struct strings copy = {0};
    EACH (text, texts)
        strings_add(&redactor->arena, &copy, redact_text(redactor, *text));
    return copy;
}

static struct strings copy_distinct(struct redactor *redactor, struct strings texts)
{
    struct strings copy = {0};
    EACH (text, texts)
        strings_add(&redactor->arena, &copy, redact_distinct(redactor, *text, NULL));
    return copy;
}

/* Each value is whole here, so a secret one is hidden whatever spaces and quotes it holds. */
static struct strings copy_variables(struct redactor *redactor, struct strings variables)
{
    struct arena *arena = &redactor->arena;
    struct strings copy = {0};
    EACH (variable, variables) {
        const size_t length = strcspn(*variable, "=");
        const char *name = arena_copy_bytes(arena, *variable, length);
        const char *value = (*variable)[length] ? *variable + length + 1 : "";
        strings_add(arena, &copy,
                    arena_printf(arena, "%s=%s", name, redact_parameter(redactor, name, value)));
    }
    return copy;
}

static struct plan copy_plan(struct redactor *redactor, const struct session *session)
{
    struct arena *arena = &redactor->arena;
    struct plan plan = session->plan;
    /* As one line, because a word is often known to be secret only by the one before it. */
    if (plan.command.count)
        plan.command =
            split_command(arena, redact_distinct(redactor, text_shell_join(arena, &plan.command), NULL));
    plan.directory = redact_text(redactor, plan.directory);
    plan.workloads = copy_texts(redactor, plan.workloads);
    for (const struct field *field = plan_fields; field < plan_fields + plan_field_count; field++) {
        void *member = (char *)&plan + field->offset;
        if (field->type == FIELD_TEXT)
            *(const char **)member = redact_text(redactor, *(const char **)member);
        else if (field->type == FIELD_LIST)
            *(struct strings *)member = copy_texts(redactor, *(struct strings *)member);
    }
    /* A comparison tells sessions apart by these, so they must not become equal. */
    plan.pattern = redact_distinct(redactor, session->plan.pattern, NULL);
    plan.input = redact_distinct(redactor, session->plan.input, NULL);
    plan.scratch = redact_distinct(redactor, session->plan.scratch, NULL);
    plan.server = redact_distinct(redactor, session->plan.server, NULL);
    plan.ready = redact_distinct(redactor, session->plan.ready, NULL);
    plan.commands = copy_distinct(redactor, session->plan.commands);
    plan.labels = copy_distinct(redactor, session->plan.labels);
    plan.setup = copy_distinct(redactor, session->plan.setup);
    plan.prepare = copy_distinct(redactor, session->plan.prepare);
    plan.cleanup = copy_distinct(redactor, session->plan.cleanup);
    plan.figures = copy_distinct(redactor, session->plan.figures);
    plan.boot_args = copy_distinct(redactor, session->plan.boot_args);
    plan.environment = copy_variables(redactor, session->plan.environment);
    /* A node set such as web[1-4] spells no host's name, yet gives them all away. */
    struct strings hosts = {0};
    EACH (subrun, session->subruns)
        if (subrun->host)
            strings_add(arena, &hosts, host_names_neutral(&redactor->hosts, subrun->host));
    plan.hosts = plan.hosts ? strings_join(arena, &hosts, ",") : NULL;
    return plan;
}

static struct named_texts copy_named(struct redactor *redactor, struct named_texts list)
{
    struct named_texts copy = {0};
    EACH (item, list) {
        const struct named_text redacted = {item->name, redact_parameter(redactor, item->name, item->text)};
        *VECTOR_ADD(&redactor->arena, copy) = redacted;
    }
    return copy;
}

static const char *copy_fact(struct redactor *redactor, enum fact fact, const char *text)
{
    switch (fact) {
    case FACT_HOSTNAME:
        return host_names_neutral(&redactor->hosts, text);
    case FACT_BOOT_LINE:
        return redact_boot_line(&redactor->arena, text);
    case FACT_BOOT_ID:
        return redact_boot_id(&redactor->arena, text);
    default:
        return fact_infos[fact].type == FACT_TEXT ? redact_distinct(redactor, text, NULL) : text;
    }
}

static struct machine copy_machine(struct redactor *redactor, const struct machine *machine)
{
    struct machine copy = {.vulnerabilities = machine->vulnerabilities,
                           .components = copy_named(redactor, machine->components)};
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        copy.facts[fact] = copy_fact(redactor, fact, machine->facts[fact]);
    return copy;
}

/* Without its builder, who is a user at a host. */
static const struct kernel_identity *copy_kernel(struct redactor *redactor,
                                                 const struct kernel_identity *from)
{
    if (!from)
        return NULL;
    struct kernel_identity *kernel = ARENA_ARRAY(&redactor->arena, struct kernel_identity, 1);
    *kernel = (struct kernel_identity){.sha256 = from->sha256,
                                       .release = redact_distinct(redactor, from->release, NULL),
                                       .build = redact_text(redactor, from->build),
                                       .commit = from->commit,
                                       .config_source = from->config_source,
                                       .config_sha256 = from->config_sha256,
                                       .options = from->options};
    return kernel;
}

static struct configuration copy_configuration(struct redactor *redactor, const struct configuration *from)
{
    struct machine *machine = ARENA_ARRAY(&redactor->arena, struct machine, 1);
    *machine = copy_machine(redactor, from->machine);
    return (struct configuration){.label = redact_distinct(redactor, from->label, NULL),
                                  .host = redact_text(redactor, from->host), /* as in the label */
                                  .machine = machine,
                                  .toggles = from->toggles,
                                  .parameters = copy_named(redactor, from->parameters),
                                  .kernel = copy_kernel(redactor, from->kernel),
                                  .qemu = redact_text(redactor, from->qemu),
                                  .date = from->date,
                                  .seconds = from->seconds,
                                  .price = from->price,
                                  .subruns = from->subruns,
                                  .unfinished = from->unfinished};
}

/* A few errors quote what a trial or ssh printed. Each pattern matches the quotation. */
static const char *copy_error(struct redactor *redactor, const char *error)
{
    static struct {
        const char *pattern, *replacement;
        struct regex *compiled;
    } quotations[] = {
        {"(?:lacks mitibench|no mitibench answered|the link ended)\\K \\((?s:.*\\)(?=[;.] )|.*)", "", NULL},
        {"(?:the comma in|the pattern took) \\K'(?s:.*'(?= may mark|, which is not)|.*)", "a text", NULL},
        {"(?:its unit,|it gave a figure in) \\K'(?s:.*'(?=, does not say|\\z)|.*)", "a text", NULL},
    };
    for (int i = 0; error && i < COUNT_OF(quotations); i++) {
        struct regex *regex = regex_fixed(&quotations[i].compiled, quotations[i].pattern);
        if (regex_matches(regex, error))
            error = arena_printf(&redactor->arena, "%.*s%s%s", (int)regex_start(regex), error,
                                 quotations[i].replacement, error + regex_end(regex));
    }
    return redact_text(redactor, error);
}

static struct samples copy_samples(struct arena *arena, struct samples samples)
{
    bool has_boots = false;
    EACH (sample, samples)
        has_boots = has_boots || sample->boot;
    if (!has_boots)
        return samples;
    struct samples copy = {ARENA_ARRAY(arena, struct sample, samples.count), samples.count, samples.count};
    for (int i = 0; i < samples.count; i++) {
        const struct sample *from = &samples.items[i];
        const bool same_boot = i && text_equal(from->boot, from[-1].boot);
        copy.items[i] =
            (struct sample){.value = from->value,
                            .round = from->round,
                            .layout = from->layout,
                            .build = from->build,
                            .schedule = from->schedule,
                            .boot = same_boot ? copy.items[i - 1].boot : redact_boot_id(arena, from->boot),
                            .usage = from->usage};
    }
    return copy;
}

static struct heading copy_heading(struct redactor *redactor, const struct heading *from)
{
    const char *workload = text_equal(from->workload, "command") ? NULL : from->workload;
    return (struct heading){.workload = redact_distinct(redactor, from->workload, from->workload),
                            .run = redact_distinct(redactor, from->run, from->run),
                            .title = redact_distinct(redactor, from->title, workload),
                            .description = redact_distinct(redactor, from->description, workload),
                            .unit = from->unit,
                            .version = redact_distinct(redactor, from->version, workload),
                            .arguments = redact_distinct(redactor, from->arguments, workload),
                            .clock = from->clock,
                            .size = from->size,
                            .stand_in = redact_text(redactor, from->stand_in),
                            .shell = from->shell,
                            .toggle_on = from->toggle_on,
                            .direction = from->direction,
                            .shape = from->shape,
                            .is_emulated = from->is_emulated,
                            .secondary = from->secondary};
}

static struct result copy_result(struct redactor *redactor, const struct result *from)
{
    struct arena *arena = &redactor->arena;
    const int count = from->entries.count;
    struct result result = {.heading = copy_heading(redactor, &from->heading),
                            .round_limit = from->round_limit,
                            .entries = {ARENA_ARRAY(arena, struct entry, count), count, count}};
    EACH (entry, from->entries)
        result.entries.items[INDEX_OF(entry, from->entries)] =
            (struct entry){.configuration = entry->configuration,
                           .stated = entry->stated,
                           .text = isnan(entry->stated) ? redact_text(redactor, entry->text) : entry->text,
                           .samples = copy_samples(arena, entry->samples),
                           .series = entry->series,
                           .error = copy_error(redactor, entry->error),
                           .missing = entry->missing,
                           .why_missing = copy_error(redactor, entry->why_missing),
                           .round_limit = entry->round_limit,
                           .planned_boots = entry->planned_boots,
                           .unfinished = entry->unfinished};
    return result;
}

/* The fingerprints are compared and never written. The names of the variables would be, so they stay behind.
 */
static struct workload_run copy_workload_run(struct redactor *redactor, const struct workload_run *from)
{
    struct arena *arena = &redactor->arena;
    const char *listed_name = from->command.count ? NULL : from->workload;
    struct workload_run run = {.workload = redact_distinct(redactor, from->workload, listed_name),
                               .kind = from->kind,
                               .directory = redact_distinct(redactor, from->directory, NULL),
                               .defaults = copy_named(redactor, from->defaults),
                               .environment = {.whole = from->environment.whole},
                               .schedule = from->schedule,
                               .program = from->program,
                               .first_result = from->first_result,
                               .result_count = from->result_count,
                               .state = from->state,
                               .activity = from->activity,
                               .all_on_activity = from->all_on_activity,
                               .least_seconds = from->least_seconds,
                               .seconds = from->seconds,
                               .iterations = from->iterations,
                               .rounds = from->rounds,
                               .last_round = from->last_round};
    EACH (step, from->steps)
        named_set(arena, &run.steps, step->name, redact_distinct(redactor, step->text, from->workload));
    EACH (file, from->files)
        named_set(arena, &run.files, redact_distinct(redactor, file->name, NULL), file->text);
    if (from->command.count)
        run.command =
            split_command(arena, redact_distinct(redactor, text_shell_join(arena, &from->command), NULL));
    return run;
}

static struct subrun copy_subrun(struct redactor *redactor, const struct subrun *from)
{
    struct subrun subrun = {.label = redact_distinct(redactor, from->label, NULL),
                            .host = host_names_neutral(&redactor->hosts, from->host),
                            .configurations = from->configurations,
                            .is_added = from->is_added,
                            .state = from->state,
                            .cause = copy_error(redactor, from->cause)};
    if (from->session) {
        subrun.session = ARENA_ARRAY(&redactor->arena, struct session, 1);
        subrun.session->boot = redact_boot_id(&redactor->arena, from->session->boot);
        subrun.session->trials = from->session->trials;
        EACH (run, from->session->workload_runs)
            *VECTOR_ADD(&redactor->arena, subrun.session->workload_runs) = copy_workload_run(redactor, run);
    }
    return subrun;
}

static const struct session *copy_session(struct redactor *redactor, const struct session *from)
{
    struct arena *arena = &redactor->arena;
    struct session *session = ARENA_ARRAY(arena, struct session, 1);
    *session = (struct session){.id = from->id,
                                .is_renamed = from->is_renamed,
                                .is_redacted = true,
                                .unknown_option = from->unknown_option,
                                .kind = from->kind,
                                .continued_until = from->continued_until,
                                .pairs = from->pairs,
                                .labels_name_machines = from->labels_name_machines,
                                .left_out = copy_texts(redactor, from->left_out),
                                .status = from->status,
                                .started = from->started,
                                .seconds = from->seconds,
                                .plan = copy_plan(redactor, from),
                                .method = from->method,
                                .gate = {from->gate.limit_pct, redact_text(redactor, from->gate.baseline)},
                                .boot = redact_boot_id(arena, from->boot),
                                .trials = from->trials};
    session->is_plan_masked =
        !text_equal(plan_command_line(arena, &from->plan), plan_command_line(arena, &session->plan));
    EACH (result, from->results)
        *VECTOR_ADD(arena, session->results) = copy_result(redactor, result);
    EACH (subject, from->subjects)
        *VECTOR_ADD(arena, session->subjects) = redact_subject(redactor, subject);
    for (int i = 0; from->kind == SESSION_TOP && i < session->results.count; i++)
        session->results.items[i].heading.title =
            redact_subject_name(redactor, from->results.items[i].heading.title);
    session->machine = copy_machine(redactor, &from->machine);
    EACH (configuration, from->configurations)
        *VECTOR_ADD(arena, session->configurations) = copy_configuration(redactor, configuration);
    EACH (run, from->workload_runs)
        *VECTOR_ADD(arena, session->workload_runs) = copy_workload_run(redactor, run);
    EACH (subrun, from->subruns)
        *VECTOR_ADD(arena, session->subruns) = copy_subrun(redactor, subrun);
    EACH (note, from->notes)
        strings_add(arena, &session->notes, copy_error(redactor, *note));
    session->name = redact_text(redactor, from->name);
    session->description = redact_text(redactor, from->description);
    session->damage = redact_text(redactor, from->damage);
    return session;
}

static bool has_boot_ids(const struct session *session)
{
    EACH (result, session->results)
        EACH (entry, result->entries)
            if (entry->samples.count && entry->samples.items[0].boot)
                return true;
    return false;
}

static void add_names(struct redactor *redactor, const struct session *session)
{
    static struct regex *labelled;
    regex_fixed(&labelled, ": ([\\w.:@-]++)(?: #\\d++)?\\z");
    EACH (subrun, session->subruns)
        redactor_add_host(redactor, subrun->host);
    redactor_add_host(redactor, session->machine.facts[FACT_HOSTNAME]);
    /* An imported export of a fleet has no subruns. It states its hosts, or names them in the labels. */
    const bool is_our_export = session->status == STATUS_IMPORTED && has_boot_ids(session);
    EACH (configuration, session->configurations) {
        redactor_add_host(redactor, configuration->machine->facts[FACT_HOSTNAME]);
        if (!is_our_export)
            continue;
        if (configuration->host)
            redactor_add_host(redactor, configuration->host);
        else if (session->labels_name_machines && regex_matches(labelled, configuration->label))
            redactor_add_host(redactor, regex_group(&redactor->arena, labelled, 1));
    }
    EACH (run, session->workload_runs)
        redactor_add_working_folder(redactor, run->directory);
    /* Only a command's plan records its folder. For any other, ours is the best guess. */
    char here[PATH_MAX];
    if (session->plan.directory)
        redactor_add_working_folder(redactor, session->plan.directory);
    else if (getcwd(here, sizeof here) && strchr(here + 1, '/'))
        redactor_add_working_folder(redactor, here);
}

static void add_options(struct redactor *redactor, const struct plan *plan)
{
    const char *const paths[] = {plan->input, plan->source, plan->scratch, plan->cc};
    for (int i = 0; i < COUNT_OF(paths); i++)
        redactor_add_folder_of(redactor, paths[i]);
    EACH (kernel, plan->kernels)
        redactor_add_folder_of(redactor, plan_kernel_path(*kernel));
    EACH (text, plan->boot_args)
        redactor_add_boot_args(redactor, *text);
}

static const struct pick *copy_picks(struct redactor *redactor, const struct pick *picks, int count)
{
    struct pick *copies = ARENA_ARRAY(&redactor->arena, struct pick, count);
    for (int i = 0; i < count; i++) {
        int first = 0;
        while (picks[first].session != picks[i].session)
            first++;
        copies[i] = picks[i];
        copies[i].session = first < i ? copies[first].session : copy_session(redactor, picks[i].session);
    }
    return copies;
}

const struct pick *redact_picks(struct redactor *redactor, const struct pick *picks, int count)
{
    for (int i = 0; i < count; i++)
        add_names(redactor, picks[i].session);
    /* An error may name a build's log there. */
    struct error ignored = {0};
    redactor_add_folder_of(redactor, path_cache(&redactor->arena, &ignored));
    for (int i = 0; i < count; i++)
        add_options(redactor, &picks[i].session->plan);
    const struct pick *copies = copy_picks(redactor, picks, count);
    if (!redactor->has_found)
        return copies;
    /* A secret or user name may also stand in a text that was copied before it was found. */
    redactor_restart(redactor);
    return copy_picks(redactor, picks, count);
}
