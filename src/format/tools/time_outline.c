/* Tells the headings of a log from its prose, prompts and program output. */
#include "time_outline.h"

#include "../setting_words.h"

#include "mitibench/regex.h"

#include <string.h>

enum { LONGEST_HEADING = 100, LONGEST_LINE = 2000, MOST_PLAIN_WORDS = 7 };

#define RUN_NUMBER "(?:run|trial|iteration|round|pass|attempt|try)\\h*+#?\\d+(?:(?:/| of )\\d+)?"

/* Lines that come between the runs of one group: rules, fences, run numbers and the output of `date`. */
static bool is_filler(const char *line)
{
    static struct regex *filler;
    return regex_matches(
        regex_fixed(&filler,
                    "\\A(?:```\\w*|[-=#*_~`\\h]*+(?:" RUN_NUMBER
                    "|(?:\\d+\\w\\w|first|second|third) run|\\d{1,3}[.)]?)?"
                    "[-=#*_~:.\\h]*+)\\z|\\A[\\w ,/.-]{0,30}\\d\\d:\\d\\d:\\d\\d[\\w +:.-]{0,20}\\z"),
        line);
}

static bool take_prompt(struct arena *arena, struct outline *outline, const char *line)
{
    static struct regex *prompt;
    if (!regex_matches(
            regex_fixed(&prompt,
                        "(?:\\A(?:[+#] )?|(?:\\$|(?<!\\d)%|[^#]#|\\xE2\\x9D\\xAF) (?:(?:for "
                        ".*?|.*?[;&]|sudo|env) )?\?)"
                        "(?-i:(?:/usr/bin/|\\\\|busybox )?time) (?:-[pvl] |--verbose "
                        ")*(?!:|(?:is|was|to|for|with|without|of|in|on|taken|spent|elapsed)\\b)([^;]+)"),
            line))
        return false;
    outline->place.command = text_trim(regex_group(arena, prompt, 1));
    outline->after_prompt = true;
    return true;
}

static void set_heading(struct outline *outline, int level, const char *text)
{
    const char **headings = outline->place.headings;
    if (level == LEVEL_SETTING && outline->fresh_level == LEVEL_PLAIN && !outline->new_machine)
        headings[LEVEL_ABOVE_SETTING] = headings[LEVEL_PLAIN];
    for (int i = level; i < LEVELS; i++)
        headings[i] = NULL;
    headings[level] = text;
    if (level == LEVEL_MACHINE)
        outline->place.host = NULL;
    outline->place.command = NULL;
    outline->fresh_level = level;
}

/* "Machine: NAME", or a plain heading above a list of hardware, starts a machine. */
static bool take_machine(struct arena *arena, struct outline *outline, const char *line)
{
    static struct regex *named, *hardware, *cpu;
    if (regex_matches(regex_fixed(&named, "\\A(?:machine|host|hostname):\\h*+(.{1,100})\\z"), line)) {
        set_heading(outline, LEVEL_MACHINE, regex_group(arena, named, 1));
        if (strncasecmp(line, "host", strlen("host")) == 0)
            outline->place.host = outline->place.headings[LEVEL_MACHINE];
        outline->place.cpu = NULL;
        outline->new_machine = true;
        return true;
    }
    if (!regex_matches(
            regex_fixed(
                &hardware,
                "\\A(?:(?:[-*]|\\xE2\\x80\\xA2) .*(?:\\b(?:cores?|memory|ram|cpu|xeon|ryzen|epyc)|ghz)\\b|"
                "(?:cpu|processor|ram|memory):)"),
            line))
        return false;
    if (outline->fresh_level >= 0 && !outline->new_machine) {
        if (outline->fresh_level == LEVEL_PLAIN)
            set_heading(outline, LEVEL_MACHINE, outline->place.headings[LEVEL_PLAIN]);
        outline->place.cpu = NULL;
        outline->new_machine = true;
    }
    if (regex_matches(regex_fixed(&cpu, "\\b(?:Intel|AMD)\\b[^,;]*\\d[^,;]*"), line))
        outline->place.cpu = regex_group(arena, cpu, 0);
    return true;
}

static bool take_marked_heading(struct arena *arena, struct outline *outline, const char *line)
{
    static struct regex *marked;
    if (!regex_matches(regex_fixed(&marked, "\\A(?|(#{1,6}) ++(.+?)|()(?:[=*_-]{2,}+>?)\\h*+(.+?))"
                                            "(?:[,:\\h-]+" RUN_NUMBER ")?[=*_#:\\h-]*\\z"),
                       line))
        return false;
    const int hashes = (int)strlen(regex_group(arena, marked, 1));
    set_heading(outline, hashes ? LEVEL_MARKDOWN + hashes - 1 : LEVEL_DECORATED,
                regex_group(arena, marked, 2));
    return true;
}

/* A short line that opens a paragraph, ends in a colon or names a setting, and is no command or sentence. */
static bool take_plain_heading(struct arena *arena, struct outline *outline, char *line)
{
    static struct regex *switching, *unlike, *numbered;
    const bool introduces = text_ends(line, ":"), setting = setting_is_described(line);
    /* The runs after a command that switches something in the kernel are not more of the same. */
    if (regex_matches(regex_fixed(&switching, "\\becho \\S+ .*/sys/\\S*(?:smt|_enabled)\\S*"), line)) {
        set_heading(outline, LEVEL_SETTING, regex_group(arena, switching, 0));
        return true;
    }
    if (regex_matches(
            regex_fixed(
                &unlike,
                "\\A(?:[-*$\\[|]|\\xE2\\x80\\xA2|sudo )|(?:\\A| )\\.?/\\w|[.!?]\\z|\\bin [\\d.]+ ?m?s"),
            line))
        return false;
    if (!introduces && text_words(arena, line).count > MOST_PLAIN_WORDS)
        return false;
    if (!setting && ((outline->in_paragraph && !introduces) || json_object_get(outline->output, line)))
        return false;
    if (regex_matches(regex_fixed(&numbered, "(?:[,:(\\h-]+" RUN_NUMBER "\\)?)?[:\\h]*\\z"), line))
        line[regex_start(numbered)] = '\0';
    set_heading(outline, setting ? LEVEL_SETTING : LEVEL_PLAIN, line);
    return true;
}

void outline_take(struct arena *arena, struct outline *outline, char *line)
{
    static struct regex *average;
    const size_t length = strlen(line);
    if (is_filler(line)) {
        outline->in_paragraph = false;
        return;
    }
    if (regex_matches(regex_fixed(&average, "\\A\\W*+(?:average|avg|mean|median)\\b\\D{0,20}\\d"), line)) {
        outline->averages++;
        return;
    }
    const bool read =
        (length <= LONGEST_LINE && (take_prompt(arena, outline, line) ||
                                    (!outline->after_prompt && take_machine(arena, outline, line)))) ||
        (length <= LONGEST_HEADING && !outline->after_prompt &&
         (take_marked_heading(arena, outline, line) || take_plain_heading(arena, outline, line)));
    if (!read) {
        outline->unread++;
        if (length <= LONGEST_HEADING)
            json_object_set_new_nocheck(outline->output, line, json_null());
    }
    outline->in_paragraph = true;
}

struct place outline_end_run(struct outline *outline)
{
    outline->fresh_level = -1;
    outline->in_paragraph = outline->after_prompt = outline->new_machine = false;
    return outline->place;
}
