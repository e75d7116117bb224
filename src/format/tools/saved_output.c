/* `--as WORKLOAD`: reads a program's saved output with the patterns of a workload file. */
#include "../import_builder.h"
#include "saved_runs.h"
#include "tool_log.h"

#include "mitibench/catalog.h"
#include "mitibench/registry.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The lines under one heading. */
struct section {
    const char *setting, *text;
    size_t length;
    int line; /* its first */
};

/* A run as one variant's patterns read it. */
struct run {
    const struct workload *workload;
    const struct section *section;
    int line;         /* of its main figure */
    const char *test; /* see saved_run_test() */
    double values[MAX_FIGURES];
    const char *units[MAX_FIGURES];
};

struct saved {
    struct tool_log *log;
    const char *name; /* as the user gave it */
    VECTOR(struct section) sections;
    VECTOR(struct run) runs;
    struct strings other_tests; /* that the variant which was named does not run */
    json_t *tests;              /* the first of each variant under each heading */
    struct error missing;       /* why a variant found no run; empty until then */
};

static bool is_timed(const struct workload *workload)
{
    return workload->figures.items[0].source != FIGURE_PATTERN;
}

static bool is_named(const struct workload *workload, const char *name)
{
    return strcasecmp(workload->name, name) == 0 ||
           (workload->family && strcasecmp(workload->family, name) == 0);
}

/* Both the program's and its stand-in's, since the output need not be from this machine. */
static bool find_variants(struct arena *arena, const char *name, struct workloads *own,
                          struct workloads *stand_ins, struct error *err)
{
    const struct registry registry = registry_load(arena);
    struct workloads all[2] = {{0}}, *named[2] = {own, stand_ins};
    EACH (workload, registry.workloads) {
        if (!is_named(workload, name))
            continue;
        if (workload->mistake)
            return error_fail(err, "%s", workload->mistake);
        if (!workload->recipe || !workload->recipe->path ||
            !text_ends(text_lower(arena, workload->recipe->path), ".json"))
            return error_refuse(err, "--as takes a workload that has a workload file, and %s has none", name);
        if (!catalog_read_both(arena, workload->recipe->path, &all[0], &all[1], err))
            return false;
        break;
    }
    for (int i = 0; i < COUNT_OF(all); i++)
        EACH (variant, all[i])
            if (is_named(variant, name))
                *VECTOR_ADD(arena, *named[i]) = *variant;
    return true;
}

static void find_sections(struct saved *saved)
{
    struct tool_log *log = saved->log;
    const char *whole = log->text, *lines = log->text = arena_copy(&log->arena, whole);
    struct section section = {"", whole, 0, 1};
    for (const char *line = tool_next_line(log); line; line = tool_next_line(log)) {
        if (!tool_line_states_setting(line))
            continue;
        const char *start = whole + (line - lines);
        section.length = (size_t)(start - section.text);
        *VECTOR_ADD(&log->arena, saved->sections) = section;
        tool_take_other(log, line);
        section = (struct section){log->setting, start, 0, log->line};
    }
    section.length = strlen(section.text);
    *VECTOR_ADD(&log->arena, saved->sections) = section;
    log->text = arena_copy(&log->arena, whole);
}

static int count_lines(const char *text, size_t length)
{
    int lines = 0;
    for (size_t i = 0; i < length; i++)
        if (text[i] == '\n')
            lines++;
    return lines;
}

/* Applies the checks that reject output, or else those that require some. */
static bool check_output(const struct workload *workload, const char *text, bool rejects, struct error *err)
{
    EACH (check, workload->output.checks) {
        if (check->rejects != rejects)
            continue;
        struct regex *regex = regex_compile(check->pattern, REGEX_EXACT_CASE, err);
        if (!regex)
            return false;
        const bool matches = regex_search(regex, text, strlen(text), 0) == REGEX_HIT;
        const int line = matches ? 1 + count_lines(text, regex_start(regex)) : 1;
        const bool is_decided = regex_check(regex, err);
        regex_free(regex);
        if (!is_decided)
            return false;
        if (matches == rejects)
            return error_fail(err, "line %d: %s does not accept this output: %s", line, workload->family,
                              check->cause);
    }
    return true;
}

/* A stretch of a section, in bytes. */
struct stretch {
    size_t start, end;
};

struct stretches {
    struct stretch *items;
    int count, capacity;
};

/* Each match of the main pattern, to the end of its line. */
static struct stretches find_matches(struct arena *arena, struct regex *regex, const struct section *section)
{
    struct stretches matches = {0};
    for (enum regex_outcome outcome = regex_search(regex, section->text, section->length, 0);
         outcome == REGEX_HIT && matches.count <= IMPORT_MAX_FIGURES; outcome = regex_next(regex)) {
        if (matches.count && regex_start(regex) < matches.items[matches.count - 1].end)
            continue;
        const char *newline =
            memchr(section->text + regex_end(regex), '\n', section->length - regex_end(regex));
        *VECTOR_ADD(arena, matches) = (struct stretch){
            regex_start(regex), newline ? (size_t)(newline - section->text) : section->length};
    }
    return matches;
}

/* A saved output has no clocks, so the figures that need one are NAN. */
static bool extract(struct saved *saved, struct extractor *extractor, struct stretch stretch, struct run *run,
                    struct error *err)
{
    const struct usage usage = usage_from_json(NULL);
    const struct server_usage server = {NAN, NAN, NAN};
    extractor_reset(extractor);
    if (!extractor_read(extractor, run->section->text + stretch.start, stretch.end - stretch.start, &usage,
                        &server, run->values, err))
        return false;
    if (isnan(run->values[0]))
        return error_fail(err, "%s",
                          extractor->matches[0].cause ? extractor->matches[0].cause->message
                                                      : "its figure is not a number");
    for (int i = 0; i < run->workload->figures.count; i++)
        run->units[i] = text_or(run->workload->figures.items[i].heading.unit,
                                arena_copy(&saved->log->arena, extractor->units[i].common));
    return true;
}

static bool find_runs_in(struct saved *saved, const struct workload *workload, struct extractor *extractor,
                         const struct section *section, struct error *err)
{
    struct arena *arena = &saved->log->arena;
    const struct stretches matches = find_matches(arena, extractor->patterns[0], section);
    const bool repeats = saved_runs_repeat(workload) && matches.count > 1;
    if (!regex_check(extractor->patterns[0], err) ||
        !import_check_count(saved->runs.count + matches.count, IMPORT_MAX_FIGURES, "figures", err))
        return false;
    if (matches.count > 1 && !repeats)
        session_note(saved->log->session,
                     "The pattern of %s matches several times, and only the last is read, as in a trial.",
                     workload->family);
    size_t after_last = 0;
    int line = section->line;
    for (int i = repeats ? 0 : int_max(0, matches.count - 1); i < matches.count; i++) {
        const struct stretch match = matches.items[i];
        line += count_lines(section->text + after_last, match.end - after_last);
        struct run run = {
            .workload = workload,
            .section = section,
            .line = line,
            .test = saved_run_test(arena, workload, section->text + after_last, match.end - after_last)};
        after_last = match.end;
        /* A run's further figures come after its main one. */
        const struct stretch own = {repeats ? match.start : 0,
                                    i + 1 < matches.count ? matches.items[i + 1].start : section->length};
        run.values[0] = NAN;
        if (extract(saved, extractor, own, &run, err)) {
            *VECTOR_ADD(arena, saved->runs) = run;
            continue;
        }
        if (run.values[0] != 0 || repeats)
            return error_prefix(err, "line %d", line);
        /* fio, for one, prints zero for the variants that it did not run. */
        error_fail(&saved->missing,
                   "line %d: the figure of %s is zero; the output is from another variant, or the program "
                   "did no work",
                   line, workload->name);
    }
    return true;
}

static bool find_runs(struct saved *saved, const struct workload *workload, struct error *err)
{
    struct workload unchecked = *workload; /* its checks are for the whole file */
    unchecked.output = (struct output_rules){0};
    struct extractor extractor;
    if (!extractor_open(&extractor, &unchecked, err))
        return false;
    const int before = saved->runs.count;
    bool found = true;
    EACH (section, saved->sections)
        found = found && find_runs_in(saved, workload, &extractor, section, err);
    extractor_close(&extractor);
    return found && (saved->runs.count == before || check_output(workload, saved->log->text, false, err));
}

/* Its size and options are not known. A run that is no single variant's goes under its family's name, with
 * `test` as its description. */
static struct heading heading_of(const struct workload *workload, int index, bool is_told, const char *test)
{
    struct heading heading = workload->figures.items[index].heading;
    heading.size = heading.shell = NULL;
    if (!is_told) {
        heading.workload = workload->family;
        heading.description = test;
    }
    return heading;
}

static void add_figures(struct saved *saved, const struct run *run, bool is_told, const char *test)
{
    struct tool_log *log = saved->log;
    log->line = run->line;
    log->setting = run->section->setting;
    for (int i = 0; i < run->workload->figures.count; i++) {
        if (isnan(run->values[i]))
            continue;
        struct heading heading = heading_of(run->workload, i, is_told, test);
        heading.unit = run->units[i];
        if (!heading.direction)
            heading.direction = direction_of_unit(heading.unit);
        tool_add(log, heading, run->values[i]);
    }
}

/* pgbench with 8 clients and with 64 fit one variant, but are not samples of one figure. */
static bool check_same_test(struct saved *saved, const struct run *run, struct error *err)
{
    const char *key = arena_printf(&saved->log->arena, "%s\n%s", run->workload->name, run->section->setting);
    const char *first = json_text(saved->tests, key);
    if (run->test && !first)
        json_object_set_new_nocheck(saved->tests, key, json_string_nocheck(run->test));
    return !run->test || !first || text_equal(first, run->test) ||
           error_fail(err,
                      "line %d: this run (%s) is not like an earlier one (%s); save them in separate files",
                      run->line, run->test, first);
}

static bool read_alike(const struct run *a, const struct run *b)
{
    return a->values[0] == b->values[0] && text_equal(a->units[0], b->units[0]);
}

/* `readings` are those of one line, by each variant whose pattern matches it. */
static bool add_run(struct saved *saved, const struct run *readings, int count, struct error *err)
{
    struct arena *arena = &saved->log->arena;
    const struct run *chosen = NULL;
    struct strings names = {0};
    bool agree = true;
    for (const struct run *run = readings; run < readings + count; run++) {
        if (!saved_test_fits(run->workload, run->test))
            continue;
        if (!chosen)
            chosen = run;
        agree = agree && read_alike(run, chosen);
        strings_add(arena, &names, text_or(run->workload->recipe->variant, run->workload->name));
    }
    /* A test that no variant runs is still the family's, where its variants all read it alike. */
    for (const struct run *run = readings; !chosen && run < readings + count; run++)
        agree = agree && read_alike(run, readings);
    if (!chosen && (strchr(saved->name, '/') || !agree)) {
        strings_add(arena, &saved->other_tests, readings->test);
        return true;
    }
    const char *listed = strings_join(arena, &names, " or ");
    if (!agree)
        return error_fail(err,
                          "line %d: the output does not say whether it is from %s, which read it "
                          "differently; name one, as in --as %s",
                          chosen->line, listed, chosen->workload->name);
    if (names.count > 1)
        session_note(saved->log->session,
                     "The output does not say which variant ran. To set it beside a run of ours, name one, "
                     "as in --as %s.",
                     chosen->workload->name);
    if (names.count == 1 && !check_same_test(saved, chosen, err))
        return false;
    add_figures(saved, chosen ? chosen : readings, names.count == 1, chosen ? listed : readings->test);
    return true;
}

/* By line, and then in the order of the variants. */
static int compare_runs(const void *a, const void *b)
{
    const struct run *x = a, *y = b;
    if (x->line != y->line)
        return x->line - y->line;
    return (int)(x->workload - y->workload);
}

static bool add_runs(struct saved *saved, struct error *err)
{
    struct run *runs = saved->runs.items;
    qsort(runs, (size_t)saved->runs.count, sizeof *runs, compare_runs);
    for (int start = 0, end = 0; start < saved->runs.count; start = end) {
        while (end < saved->runs.count && runs[end].line == runs[start].line)
            end++;
        if (!add_run(saved, runs + start, end - start, err))
            return false;
    }
    if (!saved->other_tests.count)
        return true;
    strings_drop_repeats(&saved->other_tests);
    const char *others = strings_join(&saved->log->arena, &saved->other_tests, "; ");
    if (!saved->log->figures.count)
        return error_fail(err, "line %d: the output is from another test than %s: %.200s; give --as %s",
                          runs->line, saved->name, others, runs->workload->family);
    session_note(saved->log->session, "Passed over the other tests in the output: %.200s.", others);
    return true;
}

static void add_times(struct saved *saved, const struct workload *workload, bool is_told,
                      const struct session *timed)
{
    static const enum figure_source sources[CLOCK_FIGURES] = {FIGURE_ELAPSED, FIGURE_USER, FIGURE_SYSTEM};
    EACH (figure, workload->figures)
        EACH (result, timed->results)
            for (enum clock_figure clock = 0; clock < CLOCK_FIGURES; clock++) {
                if (figure->source != sources[clock] || figure->per ||
                    !text_equal(result->heading.title, import_clock_heading(clock, NULL).title))
                    continue;
                const struct heading heading =
                    heading_of(workload, INDEX_OF(figure, workload->figures), is_told, NULL);
                EACH (entry, result->entries)
                    EACH (sample, entry->samples) {
                        struct tool_figure *added =
                            tool_add(saved->log, heading, sample->value * figure->scale);
                        added->setting = arena_copy(&saved->log->arena,
                                                    timed->configurations.items[entry->configuration].label);
                        added->error = arena_copy(&saved->log->arena, entry->error);
                    }
            }
}

/* What a trial requires of the output is about our own script, which did not run here. */
static bool read_timed(struct saved *saved, const struct workload *workload, bool is_told, struct error *err)
{
    if (!time_log_reader.recognises(saved->log->source))
        return error_fail(err,
                          "line 1: the figure of %s is the time that it takes, which this output does not "
                          "hold; run the program under `time`, and save both",
                          workload->name);
    struct session *timed = session_new();
    bool read = time_log_reader.read(saved->log->source, timed, err);
    EACH (result, timed->results)
        if (read && !text_empty(result->heading.description))
            read = error_fail(err, "line 1: the log times several commands; import it without --as");
    if (read)
        add_times(saved, workload, is_told, timed);
    session_free(timed);
    return read;
}

static bool search_variants(struct saved *saved, const struct workloads *variants, struct error *err)
{
    EACH (variant, *variants)
        if (!check_output(variant, saved->log->text, true, err) ||
            (!is_timed(variant) && !find_runs(saved, variant, err)))
            return false;
    return true;
}

static bool read_variants(struct saved *saved, const struct workloads *own, const struct workloads *stand_ins,
                          struct error *err)
{
    if (!search_variants(saved, own, err) || (!saved->runs.count && !search_variants(saved, stand_ins, err)))
        return false;
    if (saved->runs.count)
        return add_runs(saved, err);
    if (*saved->missing.message)
        return error_fail(err, "%s", saved->missing.message);
    const struct workload *first = own->items ? own->items : stand_ins->items;
    if (is_timed(first))
        return read_timed(saved, first, own->count <= 1, err);
    return check_output(first, saved->log->text, false, err) &&
           error_fail(err,
                      "line 1: the output has no match for the pattern of %s, '%s'; save both standard "
                      "output and standard error, with the options that the workload gives its program",
                      first->name, first->figures.items[0].pattern);
}

static bool collect(struct tool_log *log, struct error *err)
{
    struct saved saved = {.log = log, .name = log->source->workload};
    struct workloads own = {0}, stand_ins = {0};
    if (!find_variants(&log->arena, saved.name, &own, &stand_ins, err))
        return false;
    if (!own.items && !stand_ins.items)
        return error_refuse(err, "--as: there is no workload '%s'; `mitibench list` names them", saved.name);
    find_sections(&saved);
    saved.tests = json_object();
    const bool read = read_variants(&saved, &own, &stand_ins, err);
    json_decref(saved.tests);
    session_note(log->session, "This is saved output: its program may have had other options and inputs than "
                               "the workload gives it.");
    return read;
}

static bool recognises(const struct source *source)
{
    return source->workload != NULL;
}

static bool read_output(const struct source *source, struct session *session, struct error *err)
{
    return tool_read(source, session, collect, "figure of that workload", err);
}

const struct reader saved_output_reader = {"saved-output", recognises, read_output};
