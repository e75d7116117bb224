/* What the readers of benchmarking tools share: lines, headings, and the step from figures to a session. */
#include "tool_log.h"

#include "../import_builder.h"
#include "../pasted_text.h"
#include "../setting_words.h"

#include <math.h>
#include <string.h>

enum { LONGEST_LINE = 8192, LONGEST_HEADING = 100, MOST_SETTING_WORDS = 5 };

bool tool_has_line(const struct source *source, const char *word, struct regex *pattern)
{
    if (source->json || !strstr(source->text, word))
        return false;
    struct tool_log log = {0};
    log.text = pasted_text_clean(&log.arena, source->text);
    bool found = false;
    for (const char *line = tool_next_line(&log); line && !found; line = tool_next_line(&log))
        found = strstr(line, word) && regex_matches(pattern, line);
    arena_free(&log.arena);
    return found;
}

char *tool_next_line(struct tool_log *log)
{
    char *line = text_next_line(&log->text);
    if (!line)
        return NULL;
    log->line++;
    if (strlen(line) > LONGEST_LINE) {
        log->unread++;
        *line = '\0';
    }
    return text_trim(line);
}

char *tool_group(struct tool_log *log, const struct regex *regex, int group)
{
    return regex_group(&log->arena, regex, group);
}

const char *tool_join(struct tool_log *log, const char *a, const char *b)
{
    if (text_empty(a) || text_empty(b))
        return text_or(a, text_or(b, ""));
    return arena_printf(&log->arena, "%s, %s", a, b);
}

double tool_number(const char *text)
{
    struct phrase plain = phrase_of("%s", text);
    char *comma = strchr(plain.text, ',');
    if (comma)
        *comma = '.';
    double value;
    return strlen(text) < sizeof plain.text && number_parse(plain.text, &value) ? value : NAN;
}

bool tool_csv_rows(struct tool_log *log, const char *name, struct csv_rows *rows, struct error *err)
{
    const char *found = strstr(log->text, name), *after = found ? found + strlen(name) : "";
    after += strspn(after, "\" ");
    char separator = ',';
    if (*after == ';' || *after == '\t')
        separator = *after;
    if (!csv_rows_read(&log->arena, log->text, separator, 0, rows, err))
        return false;
    EACH (row, *rows)
        EACH (cell, row->cells)
            *cell = text_trim(arena_copy(&log->arena, *cell));
    return true;
}

/* Without its marks and its run number. Empty where nothing else is left. */
static const char *heading_text(struct arena *arena, const char *line)
{
    static struct regex *slot;
    struct regex *heading = regex_fixed(
        &slot, "\\A[-=#*_\\h]*+(.*?)[,:(\\h-]*(?:\\b(?:run|trial|iteration|round|pass)\\h*#?\\d+(?:(?:/| of "
               ")\\d+)?\\)?)?[-=#*_:\\h]*\\z");
    return regex_matches(heading, line) ? regex_group(arena, heading, 1) : "";
}

bool tool_line_states_setting(const char *line)
{
    static struct regex *switching, *unlike, *named;
    if (strlen(line) > LONGEST_HEADING)
        return false;
    /* The runs after a command that switches something in the kernel are not more of the same. */
    if (regex_matches(regex_fixed(&switching, "\\becho \\S+ .*/sys/\\S*(?:smt|_enabled)"), line))
        return true;
    /* A sentence, a command, a path or a measurement. */
    if (regex_matches(
            regex_fixed(&unlike, "[.!?]\\z|\\A[$\\[]|(?:\\A| )\\.?/\\w|\\d ?(?:[mun]?s|secs?|seconds)\\b"),
            line))
        return false;
    struct arena scratch = {0};
    const char *text = heading_text(&scratch, line);
    regex_fixed(&named, "\\A(?:(?:no )?mitigations?\\b|(?:spectre\\w*|retbleed|mds|l1tf)=|(?:linux|kernel)[ "
                        "=:]+\\d|(?:old|new|default)\\z)");
    const bool states =
        text_words(&scratch, text).count <= MOST_SETTING_WORDS &&
        (setting_is_described(text) || setting_toggle_named(text) || regex_matches(named, text));
    arena_free(&scratch);
    return states;
}

/* HEADING_KINDS for a line that is no heading. */
static enum heading_kind heading_kind_of(const char *line)
{
    static struct regex *machine, *marked, *plain;
    if (strlen(line) > LONGEST_HEADING)
        return HEADING_KINDS;
    if (regex_matches(regex_fixed(&machine, "\\A(?:machine|host|hostname): "), line))
        return HEADING_MACHINE;
    if (tool_line_states_setting(line))
        return HEADING_SETTING;
    if (regex_matches(regex_fixed(&marked, "\\A(?:#+ |==|\\*\\*\\w)"), line))
        return HEADING_MARKED;
    return regex_matches(regex_fixed(&plain, ":\\z|\\A[\\w.-]+=[\\w,]+\\z"), line) ? HEADING_PLAIN
                                                                                   : HEADING_KINDS;
}

void tool_take_other(struct tool_log *log, const char *line)
{
    if (!*line || text_starts(line, "```"))
        return;
    const enum heading_kind kind = heading_kind_of(line);
    if (kind == HEADING_KINDS) {
        log->unread++;
        return;
    }
    log->headings[kind] = text_or(heading_text(&log->arena, line), log->headings[kind]);
    log->setting = "";
    for (int i = 0; i < HEADING_KINDS; i++)
        log->setting = tool_join(log, log->setting, log->headings[i]);
}

struct tool_figure *tool_add(struct tool_log *log, struct heading heading, double value)
{
    /* One past the limit is enough for the refusal, so later ones take its place. */
    log->figures.count = int_min(log->figures.count, IMPORT_MAX_FIGURES);
    struct tool_figure *figure = VECTOR_ADD(&log->arena, log->figures);
    *figure =
        (struct tool_figure){.line = log->line, .setting = log->setting, .heading = heading, .value = value};
    return figure;
}

/* The file's name without its extension. */
static const char *file_label(struct tool_log *log)
{
    static struct regex *extension;
    if (text_equal(log->source->name, "-"))
        return text_or(log->figures.items[0].setting, "input");
    char *name = text_valid(&log->arena, log->source->name, strlen(log->source->name));
    if (regex_matches(
            regex_fixed(&extension, "(?<=.)\\.(?:txt|log|out|err|stdout|stderr|[ct]sv|jsonl?|md)\\z"), name))
        name[regex_start(extension)] = '\0';
    return name;
}

static bool add_figure(struct tool_log *log, struct import_builder *builder, const struct tool_figure *figure,
                       const char *name, struct error *err)
{
    struct session *session = log->session;
    if (!figure->error && !(isfinite(figure->value) && figure->value >= 0))
        return error_fail(err,
                          "line %d: the figure of %s is not a number from zero up; save the output again",
                          figure->line, figure->heading.title);
    const char *label = import_label(builder, name, NULL);
    const bool is_new = !import_knows_label(builder, label);
    struct configuration *configuration = import_configuration(builder, label);
    if (is_new) {
        setting_add_stated(session, configuration, figure->setting);
        import_describe_machine(builder, configuration, log->host, log->cpu, log->kernel);
    }
    if (figure->parameter.text && !named_get(&configuration->parameters, figure->parameter.name))
        import_add_parameter(builder, configuration, figure->parameter.name, figure->parameter.text);
    struct entry *entry =
        import_entry(builder, figure->heading, INDEX_OF(configuration, session->configurations));
    if (!figure->error)
        *VECTOR_ADD(&session->arena, entry->samples) = (struct sample){.value = figure->value};
    else if (!entry->error)
        entry->error = arena_copy(&session->arena, figure->error);
    return import_check_figure(builder, figure->line, err);
}

static void state_means(struct session *session)
{
    EACH (result, session->results)
        EACH (entry, result->entries) {
            if (entry->error)
                continue;
            entry->stated = 0;
            EACH (sample, entry->samples)
                entry->stated += sample->value / entry->samples.count;
        }
}

static bool build_session(struct tool_log *log, struct error *err)
{
    bool has_several = false;
    EACH (figure, log->figures)
        has_several = has_several || !text_equal(figure->setting, log->figures.items[0].setting);
    const char *own_label = file_label(log);
    struct import_builder builder = import_builder_open(log->session);
    bool built = true;
    EACH (figure, log->figures)
        built = built && add_figure(log, &builder, figure,
                                    has_several ? text_or(figure->setting, own_label) : own_label, err);
    import_builder_close(&builder);
    if (log->shows_means)
        state_means(log->session);
    if (log->means)
        session_note(log->session,
                     "The file gives %d mean%s without the runs behind %s; a mean counts as one sample.",
                     log->means, text_plural(log->means), log->means == 1 ? "it" : "them");
    if (log->unread)
        session_note(log->session, "Passed over %d line%s of other text in the log.", log->unread,
                     text_plural(log->unread));
    return built;
}

bool tool_read(const struct source *source, struct session *session,
               bool (*collect)(struct tool_log *log, struct error *err), const char *expected,
               struct error *err)
{
    struct tool_log log = {.source = source, .session = session, .setting = ""};
    log.text = pasted_text_clean(&log.arena, source->text);
    const bool read = collect(&log, err) &&
                      (log.figures.count || error_fail(err, "line 1: the file has no %s", expected)) &&
                      build_session(&log, err);
    arena_free(&log.arena);
    return read;
}
