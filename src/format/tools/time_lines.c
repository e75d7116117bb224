/* The lines that the various `time` programs print. */
#include "time_lines.h"

#include "../import_limits.h"
#include "../pasted_text.h"

#include "mitibench/regex.h"

#include <math.h>
#include <string.h>

#define TIME "(\\d[\\d.,:hms]*+)"
#define SPACED_TIME "(\\d[\\d.,:hms]*+(?: \\d[\\d.,hms]*+){0,2})"
#define START "(?<![\\d.,:hms])"
#define BARE_TIME "(\\d[\\d.,:]*+)"
#define GNU_LINE START BARE_TIME "user ++" BARE_TIME "system ++" BARE_TIME "elapsed"
#define ZSH_LINE START TIME " user ++" TIME " system ++\\S++ cpu ++" TIME " total"
#define BSD_LINE START TIME " real\\h++" TIME " user\\h++" TIME " sys"
#define JOINED_LINE "\\breal:?\\h++" SPACED_TIME "\\h++user:?\\h++" SPACED_TIME "\\h++sys:?\\h++" SPACED_TIME
#define VERBOSE_ELAPSED "Elapsed \\(wall clock\\) time \\([^)\\n]{0,20}\\)"

static const struct usage unknown_usage = {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, false};

bool time_lines_found(const char *text)
{
    static struct regex *any;
    /* Each form has one of these words. The pattern itself takes a second over a large table. */
    if (!strcasestr(text, "real") && !strcasestr(text, "user") && !strcasestr(text, "wall clock"))
        return false;
    return regex_matches(regex_fixed(&any, "^[>\\h]*+real:?\\h++" SPACED_TIME "\\h*+$|" VERBOSE_ELAPSED
                                           "|" GNU_LINE "|" ZSH_LINE "|" BSD_LINE "|" JOINED_LINE),
                         text);
}

/* `time` never groups thousands, so a comma is the locale's decimal mark. */
static bool read_number(struct time_log *log, const char *text, double *value, struct error *err)
{
    char *plain = text_replace(log->arena, text_lower(log->arena, text), ",", ".");
    if (text_ends(plain, "s."))
        plain[strlen(plain) - 1] = '\0';
    return number_parse_duration(plain, value) ||
           error_fail(err, "'%.60s' is not a time such as 1m3.38s or 1:03.38; correct it or remove the run",
                      text);
}

static void add_run(struct time_log *log)
{
    struct timed_run *run = VECTOR_ADD(log->arena, log->runs);
    *run = log->next;
    run->place = outline_end_run(&log->outline);
    if (log->next.place.command)
        run->place.command = log->next.place.command;
    log->next = (struct timed_run){.usage = unknown_usage};
}

static struct timed_run *last_run(struct time_log *log)
{
    return log->runs.count ? &log->runs.items[log->runs.count - 1] : NULL;
}

enum outcome { LINE_OTHER, LINE_READ, LINE_BROKEN };

static enum outcome read_whole_run(struct time_log *log, const char *line, struct error *err)
{
    static const struct {
        const char *pattern;
        int elapsed, user, system; /* groups */
        bool names_command;
    } forms[] = {
        {GNU_LINE "(?:.{0,80} (\\d+)maxresident)?", 3, 1, 2, false},
        {ZSH_LINE, 3, 1, 2, true},
        {BSD_LINE, 1, 2, 3, false},
        {JOINED_LINE, 1, 2, 3, false},
    };
    static struct regex *patterns[COUNT_OF(forms)];
    struct usage *usage = &log->next.usage;
    for (int i = 0; i < COUNT_OF(forms); i++) {
        struct regex *form = regex_fixed(&patterns[i], forms[i].pattern);
        if (!regex_matches(form, line))
            continue;
        if (!read_number(log, regex_group(log->arena, form, forms[i].elapsed), &usage->elapsed, err) ||
            !read_number(log, regex_group(log->arena, form, forms[i].user), &usage->user, err) ||
            !read_number(log, regex_group(log->arena, form, forms[i].system), &usage->system, err))
            return LINE_BROKEN;
        const char *peak = regex_group(log->arena, form, 4);
        if (peak)
            number_parse(peak, &usage->peak_memory_kib);
        if (forms[i].names_command && regex_start(form))
            log->next.place.command = text_trim(arena_copy_bytes(log->arena, line, regex_start(form)));
        add_run(log);
        return LINE_READ;
    }
    return LINE_OTHER;
}

/* bash, busybox and POSIX give `real` first; GNU's -v gives the CPU times first. */
static enum outcome read_one_time(struct time_log *log, const char *line, struct error *err)
{
    static struct regex *slot;
    struct regex *form =
        regex_fixed(&slot, "\\A(?:(real|user|sys):?\\h++(?=\\d\\S*+(?: \\d\\S*+){0,2}\\z)|(?:(user|system) "
                           "time \\(seconds\\)|" VERBOSE_ELAPSED "):\\h*+)");
    if (!regex_matches(form, line))
        return LINE_OTHER;
    double seconds;
    if (!read_number(log, line + regex_end(form), &seconds, err))
        return LINE_BROKEN;
    if (strchr("rReE", *line)) {
        log->next.usage.elapsed = seconds;
        add_run(log);
        return LINE_READ;
    }
    struct timed_run *run = regex_group(log->arena, form, 2) ? &log->next : last_run(log);
    double *field = NULL;
    if (run)
        field = strchr("uU", *line) ? &run->usage.user : &run->usage.system;
    if (field && isnan(*field))
        *field = seconds;
    else
        log->strays++;
    return LINE_READ;
}

static bool read_opening(struct time_log *log, const char *line)
{
    static struct regex *failure, *command;
    if (regex_matches(
            regex_fixed(&failure, "Command (exited with non-zero status|terminated by signal) \\d+\\z"),
            line))
        log->next.failure = text_lower(log->arena, regex_group(log->arena, failure, 0) + strlen("Command "));
    else if (regex_matches(regex_fixed(&command, "\\ACommand being timed: \"(.*)\"\\z"), line))
        log->next.place.command = regex_group(log->arena, command, 1);
    else
        return false;
    return true;
}

/* What GNU time prints after the elapsed time. */
static bool read_closing(struct time_log *log, const char *line)
{
    static struct regex *unused, *patterns[6];
    struct timed_run *run = last_run(log);
    double status = 0;
    const struct {
        const char *pattern;
        double *field;
    } counts[] = {
        {"\\AMaximum resident set size \\(kbytes\\): (\\d+)", run ? &run->usage.peak_memory_kib : NULL},
        {"(?|\\AMajor \\(.*\\) page faults: (\\d+)|outputs \\((\\d+)major)",
         run ? &run->usage.major_faults : NULL},
        {"(?|\\AMinor \\(.*\\) page faults: (\\d+)|major\\+(\\d+)minor)",
         run ? &run->usage.minor_faults : NULL},
        {"\\AVoluntary context switches: (\\d+)", run ? &run->usage.voluntary_switches : NULL},
        {"\\AInvoluntary context switches: (\\d+)", run ? &run->usage.involuntary_switches : NULL},
        {"\\AExit status: (\\d+)", &status},
    };
    _Static_assert(COUNT_OF(counts) == COUNT_OF(patterns), "a slot for each pattern");
    bool read = false;
    for (int i = 0; run && i < COUNT_OF(counts); i++)
        if (regex_matches(regex_fixed(&patterns[i], counts[i].pattern), line))
            read = number_parse(regex_group(log->arena, patterns[i], 1), counts[i].field);
    if (run && status != 0 && !run->failure)
        run->failure = arena_printf(log->arena, "exited with non-zero status %.0f", status);
    return read ||
           regex_matches(
               regex_fixed(
                   &unused,
                   "\\A(?:Percent of CPU this job got|Average [a-z ]+ \\(kbytes\\)|Swaps|"
                   "File system \\w+|Socket messages \\w+|Signals delivered|Page size \\(bytes\\)): "),
               line);
}

bool time_lines_read(struct time_log *log, const char *text, struct error *err)
{
    char *rest = pasted_text_clean(log->arena, text);
    log->next = (struct timed_run){.usage = unknown_usage};
    for (int number = 1; !text_empty(rest); number++) {
        char *line = text_next_line(&rest);
        line = text_trim(line + strspn(line, "> \t"));
        log->next.line = number;
        enum outcome outcome = read_whole_run(log, line, err);
        if (outcome == LINE_OTHER)
            outcome = read_one_time(log, line, err);
        if (outcome == LINE_BROKEN || !import_check_count(log->runs.count, MAX_ROUNDS, "runs", err))
            return error_prefix(err, "line %d", number);
        if (outcome == LINE_OTHER && !read_opening(log, line) && !read_closing(log, line))
            outline_take(log->arena, &log->outline, line);
    }
    if (!isnan(log->next.usage.user))
        log->strays++;
    if (!isnan(log->next.usage.system))
        log->strays++;
    return log->runs.count || error_fail(err, "line 1: output of `time` without a whole elapsed time");
}
