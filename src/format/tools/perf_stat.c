/* The output of `perf stat`: its text, and the lines of -x and -j. */
#include "../import_builder.h"
#include "../pasted_text.h"
#include "tool_log.h"

#include "mitibench/unit.h"

#include <math.h>
#include <string.h>

#define NO_COUNT "<not (?:supported|counted)>"
/* Locales group digits with a point, a comma, an apostrophe or one of several spaces. */
#define GROUPED_COUNT "\\d++(?:(?:[., ']|\\xE2\\x80[\\xAF\\x99])\\d++)*+"
/* What -A, --per-socket and their like, or -I, put before a count. */
#define PART "(?:CPU\\d+|[SN]\\d+(?:-\\w+)*|\\S+-\\d+|\\d+[.,]\\d{9})"
/* As a spreadsheet may save it. */
#define EXPONENT "(?:[.,]\\d++)?e[-+]?\\d++"
/* Its groups are the count, the separator, the unit, the event, the spread of -r and the time counted. */
#define SEPARATED_LINE                                                                                       \
    "(" TOOL_NUMBER "|" NO_COUNT ")([,;:|\\t])([a-z]*+)\\2([a-z][\\w.:=-]*?(?:/[^/]*+/\\w*+)?)\\2"           \
    "(\\d+[.,]?\\d*%\\2)?\\d++(?:" EXPONENT ")?\\2(\\d(?:" EXPONENT                                          \
    ")|100(?:[.,]0+)?|\\d\\d?(?:[.,]\\d\\d?)?)(?:\\2|\\z)"
/* Events of which the same work is better done with fewer. */
#define COSTLY_EVENT "clock|cycles|instructions|faults|miss|switches|migrations|branches|references|\\bcs\\b"

struct perf {
    struct tool_log *log;
    const char *command; /* of the present run, or NULL */
    json_t *events;      /* a set of those in the present run */
    int first_figure;    /* of the present run */
    bool has_headers;    /* so that counts are looked for only below one */
    bool in_counts, is_repeated, has_table, has_elapsed;
    int uncounted, estimated, repeats;
};

/* Without an elapsed time, a run's first count is its main figure. */
static void end_run(struct perf *perf)
{
    struct tool_log *log = perf->log;
    if (!perf->has_elapsed && perf->first_figure < log->figures.count)
        log->figures.items[perf->first_figure].heading.secondary = false;
    perf->first_figure = log->figures.count;
    perf->is_repeated = perf->has_table = perf->has_elapsed = false;
    json_object_clear(perf->events);
}

static void add_figure(struct perf *perf, struct heading heading, double value)
{
    tool_add(perf->log, heading, value)->parameter = (struct named_text){"command", perf->command};
}

static void add_time(struct perf *perf, enum clock_figure clock, double seconds)
{
    perf->has_elapsed = perf->has_elapsed || clock == CLOCK_ELAPSED;
    add_figure(perf, import_clock_heading(clock, NULL), seconds);
}

struct count {
    const char *event, *unit;
    double value;       /* NAN where it was not counted */
    double running_pct; /* of the time; NAN where the line does not say */
};

static void add_count(struct perf *perf, struct count count)
{
    static const char *const time_events[CLOCK_FIGURES] = {"duration_time", "user_time", "system_time"};
    static struct regex *costly, *clock_event;
    json_object_set_new_nocheck(perf->events, count.event, json_null());
    if (isnan(count.value)) {
        perf->uncounted++;
        return;
    }
    for (enum clock_figure clock = 0; clock < CLOCK_FIGURES; clock++)
        if (text_starts(count.event, time_events[clock])) {
            if (!perf->in_counts) /* the text repeats them below its counts */
                add_time(perf, clock, count.value / unit_in_a_second(text_or(count.unit, "ns")));
            return;
        }
    if (count.running_pct < 100)
        perf->estimated++;
    if (perf->is_repeated)
        perf->log->means++;
    struct heading heading = {.title = count.event, .unit = text_or(count.unit, "events"), .secondary = true};
    if (regex_matches(regex_fixed(&clock_event, "\\A(?:task|cpu)-clock"), count.event)) {
        /* Where perf names no unit, it prints fractions of milliseconds, or else whole nanoseconds. */
        const char *unit = text_or(count.unit, count.value == floor(count.value) ? "ns" : "ms");
        count.value *= unit_in_a_second("ms") / unit_in_a_second(unit);
        heading.unit = "ms";
    }
    if (regex_matches(regex_fixed(&costly, COSTLY_EVENT), count.event))
        heading.direction = DIRECTION_LOWER;
    add_figure(perf, heading, count.value);
}

/* The lines of -x and -j have nothing between runs, so an event that recurs starts the next. */
static void add_listed_count(struct perf *perf, struct count count, bool is_repeated)
{
    if (json_object_get(perf->events, count.event))
        end_run(perf);
    perf->in_counts = false;
    perf->is_repeated = is_repeated;
    add_count(perf, count);
}

/* perf prints a count with 0, 2 or 6 decimals, so a mark before three digits groups them in any locale. */
static double grouped_count(const char *text)
{
    struct phrase plain = {""};
    if (strlen(text) >= sizeof plain.text)
        return NAN;
    char *end = plain.text;
    for (; *text; text++) {
        const size_t digits = strspn(text + 1, "0123456789");
        if ((*text >= '0' && *text <= '9') || (strchr(".,", *text) && digits != 3 && !text[1 + digits]))
            *end++ = *text;
    }
    return tool_number(plain.text);
}

static bool refuse_parts(const struct perf *perf, struct error *err)
{
    return error_fail(
        err,
        "line %d: these counts are not totals of a whole run; run perf stat without -I, -A, -G, "
        "--metric-only and the --per options",
        perf->log->line);
}

static bool take_header(struct perf *perf, const char *line)
{
    static struct regex *slot;
    struct regex *header =
        regex_fixed(&slot, "\\APerformance counter stats for (?|'(.*)'|(.*?))( \\(\\d+ runs\\))?:\\z");
    if (!regex_matches(header, line))
        return false;
    end_run(perf);
    /* A process id is no part of what was measured. */
    perf->command = strstr(line, "for '") ? tool_group(perf->log, header, 1) : NULL;
    perf->is_repeated = tool_group(perf->log, header, 2) != NULL;
    perf->in_counts = true;
    return true;
}

static struct regex *time_line(void)
{
    static struct regex *slot;
    return regex_fixed(&slot,
                       "\\A(\\d+[.,]\\d+)\\h+(\\+- [\\d.,]+\\h+)?seconds (?:time elapsed|(user)|(sys))\\b");
}

static bool take_time(struct perf *perf, const char *line)
{
    static struct regex *table_row;
    struct tool_log *log = perf->log;
    if (regex_matches(regex_fixed(&table_row, "\\A(\\d+[.,]\\d+) \\([-+][\\d.,]+\\)(?: #*)?\\z"), line)) {
        perf->has_table = true;
        add_time(perf, CLOCK_ELAPSED, tool_number(tool_group(log, table_row, 1)));
        return true;
    }
    if (!regex_matches(time_line(), line))
        return false;
    const double seconds = tool_number(tool_group(log, time_line(), 1));
    if (tool_group(log, time_line(), 3)) {
        add_time(perf, CLOCK_USER, seconds);
    } else if (tool_group(log, time_line(), 4)) {
        add_time(perf, CLOCK_SYSTEM, seconds);
    } else if (!perf->has_table) {
        add_time(perf, CLOCK_ELAPSED, seconds);
        if (perf->is_repeated || tool_group(log, time_line(), 2))
            log->means++;
    }
    perf->in_counts = false;
    return true;
}

static bool take_text_count(struct perf *perf, const char *line)
{
    static struct regex *slot, *share;
    struct tool_log *log = perf->log;
    struct regex *counted =
        regex_fixed(&slot, "\\A(" GROUPED_COUNT "|" NO_COUNT
                           ")\\h++(?:(msec|[mun]s|Joules|[KMG]i?B|Bytes)\\h++)?([a-z]\\S*+)"
                           "(?: \\((msec)\\))?\\h*+(?:[#(\\[].*)?\\z");
    if ((perf->has_headers && !perf->in_counts) || !regex_matches(counted, line))
        return false;
    if (!perf->in_counts)
        end_run(perf);
    perf->in_counts = true;
    struct count count = {tool_group(log, counted, 3),
                          text_or(tool_group(log, counted, 2), tool_group(log, counted, 4)),
                          grouped_count(tool_group(log, counted, 1)), NAN};
    if (regex_matches(regex_fixed(&share, "[(\\[] ?([\\d.,]+)%[)\\]]\\z"), line))
        count.running_pct = tool_number(tool_group(log, share, 1));
    if (json_object_get(perf->events, count.event))
        perf->repeats++;
    else
        add_count(perf, count);
    return true;
}

/* By pattern, since the line is not JSON in a locale with decimal commas. */
static const char *json_member(struct tool_log *log, const char *line, const char *key)
{
    static struct regex *value;
    const char *found = strstr(line, phrase_of("\"%s\"", key).text);
    if (!found ||
        !regex_matches(regex_fixed(&value, "\\A\"[^\"]+\" ?: ?(?|\"([^\"]*)\"|(" TOOL_NUMBER "))"), found))
        return NULL;
    return tool_group(log, value, 1);
}

static bool read_json_count(struct perf *perf, const char *line, struct error *err)
{
    static struct regex *part;
    struct tool_log *log = perf->log;
    const char *value = json_member(log, line, "counter-value"), *event = json_member(log, line, "event");
    if (regex_matches(
            regex_fixed(&part, "\"(?:interval|cpu|core|die|socket|node|cache|cluster|thread|cgroup)\" ?:"),
            line))
        return refuse_parts(perf, err);
    if (!value || text_empty(event) || (isnan(tool_number(value)) && *value != '<'))
        return error_fail(err, "line %d: the count or its event is missing; save perf's output again",
                          log->line);
    add_listed_count(perf,
                     (struct count){event, json_member(log, line, "unit"), tool_number(value),
                                    tool_number(text_or(json_member(log, line, "pcnt-running"), ""))},
                     json_member(log, line, "variance") != NULL);
    return true;
}

static struct regex *separated_line(void)
{
    static struct regex *slot;
    return regex_fixed(&slot, "\\A" SEPARATED_LINE);
}

/* A line of -x that starts with a part of the run, or has a cgroup after its event. */
static struct regex *parts_line(void)
{
    static struct regex *slot;
    return regex_fixed(&slot, "\\A(?:" PART "[,;:|\\t](?:\\d+[,;:|\\t])?" SEPARATED_LINE
                              "|[\\d.]+,[a-z]*,[a-z][\\w:-]*,[a-z/][^,]*,\\d+,\\d+\\.\\d\\d,)");
}

static struct regex *interval_header(void)
{
    static struct regex *slot;
    return regex_fixed(&slot, "\\A#\\h+time\\h.*counts\\h+(?:unit\\h+)?events");
}

/* Without the quotes and spaces that a spreadsheet or a person adds. */
static char *bare_cells(struct arena *arena, const char *text)
{
    return text_replace(arena, text_replace(arena, text_replace(arena, text, "\"", ""), ", ", ","), "; ",
                        ";");
}

static bool read_line(struct perf *perf, const char *line, struct error *err)
{
    static struct regex *own, *part, *failure, *damaged;
    struct tool_log *log = perf->log;
    if (take_header(perf, line) || take_time(perf, line) || take_text_count(perf, line))
        return true;
    if (strstr(line, "\"counter-value\""))
        return read_json_count(perf, line, err);
    const char *unquoted = bare_cells(&log->arena, line);
    struct regex *separated = separated_line();
    if (regex_matches(separated, unquoted)) {
        add_listed_count(perf,
                         (struct count){tool_group(log, separated, 4), tool_group(log, separated, 3),
                                        tool_number(tool_group(log, separated, 1)),
                                        tool_number(tool_group(log, separated, 6))},
                         tool_group(log, separated, 5) != NULL);
        return true;
    }
    if (regex_matches(parts_line(), line) || regex_matches(interval_header(), line))
        return refuse_parts(perf, err);
    if (perf->has_headers && perf->in_counts &&
        regex_matches(regex_fixed(&part, "\\A(?:" PART "\\h+[\\d<]|\\d)"), line))
        return refuse_parts(perf, err);
    /* Further metrics of the count above, and perf's remarks. */
    if (regex_matches(regex_fixed(&own,
                                  "\\A(?:# started on |# Table of|# Final result|#\\h+[\\d-]|[,;:|\\t]{2}|"
                                  "\\{\"metric-|Some events weren't|echo [01] > /proc|perf stat \\.\\.\\.)"),
                      line))
        return true;
    if (regex_matches(regex_fixed(&failure, "\\A\\S.*: (?:Segmentation fault|Killed|Aborted|Terminated|Bus "
                                            "error|Illegal instruction)\\z|\\AWorkload failed: "),
                      line))
        return error_fail(
            err, "line %d: the command failed (%s), so its counts are not those of its work; remove that run",
            log->line, line);
    if (!perf->has_headers &&
        regex_matches(regex_fixed(&damaged, "\\A[\\d<].*?([,;\\t])[\\w.:/ -]*(?:" COSTLY_EVENT
                                            "|_time)[\\w.:/ -]*\\1.*\\1"),
                      unquoted))
        return error_fail(
            err, "line %d: this is not a count as `perf stat -x` writes it; save perf's output again",
            log->line);
    tool_take_other(log, line);
    return true;
}

/* Different commands are configurations. Where headings are those already, the commands are results. */
static void separate_commands(struct tool_log *log)
{
    json_t *commands = json_object();
    bool share_a_setting = false;
    EACH (figure, log->figures) {
        const char *command = text_or(figure->parameter.text, ""),
                   *first = json_text(commands, figure->setting);
        if (!first)
            json_object_set_new_nocheck(commands, figure->setting, json_string_nocheck(command));
        else if (!text_equal(first, command))
            share_a_setting = true;
    }
    const bool has_headings = json_object_size(commands) > 1;
    json_decref(commands);
    if (!share_a_setting)
        return;
    EACH (figure, log->figures) {
        if (has_headings)
            figure->heading.description = figure->parameter.text;
        else
            figure->setting = text_or(figure->parameter.text, "");
        figure->parameter.text = NULL;
    }
}

/* perf prints the elapsed time last, but the main figure leads a session. */
static void put_main_figures_first(struct tool_log *log)
{
    struct tool_figure *sorted = ARENA_ARRAY(&log->arena, struct tool_figure, log->figures.count),
                       *end = sorted;
    EACH (figure, log->figures)
        if (!figure->heading.secondary)
            *end++ = *figure;
    EACH (figure, log->figures)
        if (figure->heading.secondary)
            *end++ = *figure;
    log->figures.items = sorted;
    log->figures.capacity = log->figures.count;
}

static void note_counts(const struct perf *perf)
{
    struct session *session = perf->log->session;
    if (perf->uncounted)
        session_note(session, "Passed over %d event%s that perf did not count.", perf->uncounted,
                     text_plural(perf->uncounted));
    if (perf->repeats)
        session_note(session, "Passed over %d further count%s of an event within one run.", perf->repeats,
                     text_plural(perf->repeats));
    if (perf->estimated)
        session_note(session,
                     "perf scaled up %d count%s from a part of the run, as events had to share counters.",
                     perf->estimated, text_plural(perf->estimated));
}

static bool collect(struct tool_log *log, struct error *err)
{
    struct perf perf = {.log = log,
                        .events = json_object(),
                        .has_headers = strstr(log->text, "Performance counter stats") != NULL};
    bool read = true;
    for (const char *line = tool_next_line(log); line && read; line = tool_next_line(log))
        read = read_line(&perf, line, err);
    end_run(&perf);
    json_decref(perf.events);
    note_counts(&perf);
    separate_commands(log);
    put_main_figures_first(log);
    log->shows_means = true;
    return read;
}

/* A row of a table can look like a line of -x, but a table starts with a header, and names no events. */
static bool has_separated_counts(const struct source *source)
{
    static struct regex *known;
    enum { LINES_SEARCHED = 200, BYTES_SEARCHED = 65536 };
    struct tool_log log = {0};
    const char *start = arena_copy_bytes(&log.arena, source->text,
                                         source->length < BYTES_SEARCHED ? source->length : BYTES_SEARCHED);
    log.text = bare_cells(&log.arena, pasted_text_clean(&log.arena, start));
    bool found = false, is_first = true;
    for (const char *line = tool_next_line(&log); line && !found && log.line <= LINES_SEARCHED;
         line = tool_next_line(&log)) {
        found = (regex_matches(separated_line(), line) || regex_matches(parts_line(), line)) &&
                (is_first || regex_matches(regex_fixed(&known, COSTLY_EVENT "|duration_time"), line));
        is_first = is_first && (!*line || *line == '#');
    }
    arena_free(&log.arena);
    return found;
}

static bool recognises(const struct source *source)
{
    static struct regex *header, *json;
    return tool_has_line(source, "Performance counter stats",
                         regex_fixed(&header, "\\APerformance counter stats for ")) ||
           tool_has_line(source, "seconds time elapsed", time_line()) ||
           tool_has_line(source, "\"counter-value\"", regex_fixed(&json, "\\A\\{")) ||
           tool_has_line(source, "counts", interval_header()) ||
           (!source->json && has_separated_counts(source));
}

static bool read_output(const struct source *source, struct session *session, struct error *err)
{
    return tool_read(source, session, collect, "time or count from perf stat", err);
}

const struct reader perf_stat_reader = {"perf stat", recognises, read_output};
