/* Reads a test's log by one of its result templates. */
#include "internal.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* Where the template's marker stands. */
struct layout {
    const struct pts_template *template;
    const char *line, *before;    /* the template's line, and what precedes the marker on it */
    const char *separators;       /* of words */
    int index;                    /* of the marker's word */
    const char *prefix, *postfix; /* the rest of that word */
};

static const char *find_last(const char *text, const char *part)
{
    const char *last = NULL;
    for (const char *at = strstr(text, part); at; at = strstr(at + 1, part))
        last = at;
    return last;
}

static struct strings split_words(struct arena *arena, const char *line, const char *separators)
{
    struct strings words = {0};
    char *rest = NULL;
    for (const char *word = strtok_r(text_replace(arena, line, "=", " = "), separators, &rest); word;
         word = strtok_r(NULL, separators, &rest))
        strings_add(arena, &words, word);
    return words;
}

bool pts_template_has_marker(const struct pts_template *template)
{
    return template->marker && strstr(template->text, template->marker);
}

static struct layout read_layout(struct arena *arena, const struct pts_template *template)
{
    const char *marker = find_last(template->text, template->marker), *start = marker;
    const char *after = marker + strlen(template->marker);
    while (start > template->text && start[-1] != '\n')
        start--;
    struct layout layout = {.template = template,
                            .line = arena_copy_bytes(arena, start, strcspn(start, "\n")),
                            .before = arena_copy_bytes(arena, start, (size_t)(marker - start))};
    const bool touches_slash = text_ends(layout.before, "/") || *after == '/';
    layout.separators =
        arena_printf(arena, " \t\r\n()%s%s", touches_slash ? "/" : "", template->is_csv ? "," : "");
    char *before = arena_copy(arena, layout.before);
    if (text_ends(before, ":"))
        before[strlen(before) - 1] = ' ';
    /* A letter stands for the marker, which may hold separators where the arguments make it. */
    const struct strings words = split_words(arena, arena_printf(arena, "%sX", before), layout.separators);
    layout.index = int_max(words.count - 1, 0);
    const char *last = words.items ? words.items[layout.index] : "X";
    layout.prefix = arena_copy_bytes(arena, last, strlen(last) - 1);
    layout.postfix = arena_copy_bytes(arena, after, strcspn(after, layout.separators));
    return layout;
}

/* What a line of the log must hold. It may be empty. */
static const char *search_text(struct arena *arena, const struct layout *layout, const char *log)
{
    const char *hint = layout->template->line_hint;
    if (hint && strstr(layout->line, hint))
        return text_trim(arena_copy(arena, hint));
    const char *before = text_trim(arena_copy(arena, layout->before));
    if (*before && strstr(log, before))
        return before;
    const struct strings words = split_words(arena, layout->line, layout->separators);
    EACH (word, words)
        if (strlen(*word) > 1 && strchr(*word, ':') && !strstr(*word, layout->template->marker))
            return *word;
    return before;
}

static char *cut_log(struct arena *arena, const struct pts_template *template, const char *log)
{
    const char *start = template->delete_before ? strstr(log, template->delete_before) : NULL;
    char *kept = arena_copy(arena, start ? start : log);
    char *end = template->delete_after ? strstr(kept, template->delete_after) : NULL;
    if (end)
        *end = '\0';
    return kept;
}

/* The lines that may hold the figure, in the log's order. */
static struct strings candidate_lines(struct arena *arena, const struct layout *layout, const char *whole_log)
{
    const struct pts_template *template = layout->template;
    char *log = cut_log(arena, template, whole_log);
    const char *search = search_text(arena, layout, log);
    struct strings lines = {0};
    if (template->line_before) {
        const char *hint = find_last(log, template->line_before);
        const char *end = hint ? strchr(hint, '\n') : NULL;
        if (end)
            strings_add(arena, &lines, arena_copy_bytes(arena, end + 1, strcspn(end + 1, "\n")));
    } else if (template->line_after) { /* profiles rely on this being the log's last line */
        const char *trimmed = text_trim(log), *last = strrchr(trimmed, '\n');
        strings_add(arena, &lines, last ? last + 1 : trimmed);
    } else if (!*search) {
        strings_add(arena, &lines, log);
    } else {
        for (const char *line = text_next_line(&log); line; line = text_next_line(&log))
            if (strstr(line, search))
                strings_add(arena, &lines, line);
    }
    return lines;
}

static const char *word_after(const struct strings *words, const char *label)
{
    const int found = strings_find(words, label);
    for (int i = found + 1; found >= 0 && i < words->count; i++)
        if (!text_has_word(": , - =", words->items[i]))
            return words->items[i];
    return NULL;
}

static const char *pick_word(struct arena *arena, const struct layout *layout, const char *line)
{
    const struct pts_template *template = layout->template;
    if (template->to_space)
        line = text_replace(arena, line, template->to_space, " ");
    struct strings words = split_words(arena, line, layout->separators);
    if (!words.items)
        return NULL;
    if (template->word_after) {
        const int found = strings_find(&words, template->word_after);
        return found > 0 ? words.items[found - 1] : NULL;
    }
    if (template->word_before)
        return word_after(&words, template->word_before);
    if (words.count <= layout->index)
        words = split_words(arena, text_replace(arena, line, ":", ": "), layout->separators);
    return words.items && layout->index < words.count ? words.items[layout->index] : NULL;
}

static const char *without_postfix(struct arena *arena, const char *word, const char *postfix)
{
    return postfix && text_ends(word, postfix) ? arena_copy_bytes(arena, word, strlen(word) - strlen(postfix))
                                               : word;
}

static double group_number(struct arena *arena, const struct regex *regex, int group)
{
    double value = NAN;
    number_parse(text_or(regex_group(arena, regex, group), "0"), &value);
    return value;
}

/* A number, "19.7k", "1m30s", "01h:04m:33s" or, on a line about a time, "03:03.17". */
static double read_number(struct arena *arena, const char *word, const char *line, const char *unit)
{
    static struct regex *number_slot, *spelled_slot, *clock_slot;
    struct regex *number =
        regex_fixed(&number_slot, "\\A([-+]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:e[-+]?\\d++)?)(?:(k)|(m))?\\z");
    struct regex *spelled =
        regex_fixed(&spelled_slot, "\\A(?:(\\d++)h:?)?(\\d++)m:?(\\d++(?:\\.\\d++)?)s\\z");
    struct regex *clock = regex_fixed(&clock_slot, "\\A(?:(\\d++):)?(\\d++):(\\d++(?:\\.\\d++)?)\\z");
    if (regex_matches(number, word)) {
        const double value = group_number(arena, number, 1);
        if (regex_group(arena, number, 3)) /* of a time, it may as well be minutes */
            return unit_is_time(text_or(unit, "")) ? NAN : value * 1e6;
        return regex_group(arena, number, 2) ? value * 1e3 : value;
    }
    const struct regex *duration = NULL;
    if (regex_matches(spelled, word))
        duration = spelled;
    else if (strcasestr(line, "time") && regex_matches(clock, word))
        duration = clock;
    if (!duration)
        return NAN;
    return 3600 * group_number(arena, duration, 1) + 60 * group_number(arena, duration, 2) +
           group_number(arena, duration, 3);
}

static double read_line(struct arena *arena, const struct layout *layout, const char *line)
{
    const struct pts_template *template = layout->template;
    const char *word = pick_word(arena, layout, line);
    if (!word)
        return NAN;
    if (template->strip)
        word = text_replace(arena, word, template->strip, "");
    word = without_postfix(arena, word, template->strip_postfix);
    double value = read_number(arena, word, line, template->unit);
    if (isnan(value) && text_starts(word, layout->prefix))
        value = read_number(arena, without_postfix(arena, word + strlen(layout->prefix), layout->postfix),
                            line, template->unit);
    if (!isnan(template->divisor))
        value /= template->divisor;
    if (!isnan(template->dividend))
        value = template->dividend / value;
    if (!isnan(template->factor))
        value *= template->factor;
    return isfinite(value) ? value : NAN;
}

struct sums {
    int count;
    double values, logarithms, reciprocals;
};

static double mean_of(const struct sums *sums, enum pts_mean mean)
{
    if (!sums->count)
        return NAN;
    if (mean == PTS_GEOMETRIC_MEAN)
        return exp(sums->logarithms / sums->count);
    return mean == PTS_HARMONIC_MEAN ? sums->count / sums->reciprocals : sums->values / sums->count;
}

double pts_log_figure(const struct pts_template *template, const char *text)
{
    if (!pts_template_has_marker(template))
        return NAN;
    struct arena arena = {0};
    const struct layout layout = read_layout(&arena, template);
    const struct strings lines = candidate_lines(&arena, &layout, text);
    struct sums sums = {0};
    for (int i = lines.count - 1; i >= 0 && (template->mean != PTS_LAST_MATCH || !sums.count); i--) {
        struct arena scratch = {0};
        const double value = read_line(&scratch, &layout, lines.items[i]);
        arena_free(&scratch);
        if (!isnan(value))
            sums = (struct sums){sums.count + 1, sums.values + value, sums.logarithms + log(value),
                                 sums.reciprocals + 1 / value};
    }
    arena_free(&arena);
    return mean_of(&sums, template->mean);
}

const char *pts_log_passes(struct arena *arena, const struct pts_template *template, const char *log)
{
    static struct regex *list;
    if (!pts_template_has_marker(template))
        return NULL;
    const struct layout layout = read_layout(arena, template);
    const struct strings lines = candidate_lines(arena, &layout, log);
    const char *word = lines.count ? pick_word(arena, &layout, lines.items[lines.count - 1]) : NULL;
    if (!word || regex_matches(regex_fixed(&list, "(?-i)\\A(?:PASS|FAIL)(?:,(?:PASS|FAIL))*+\\z"), word))
        return word;
    return strcasecmp(word, "TRUE") == 0 || strcasecmp(word, "PASSED") == 0 ? "PASS" : "FAIL";
}
