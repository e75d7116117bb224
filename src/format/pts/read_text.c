/* Reads PTS's text with bars. */
#include "pts.h"
#include "text_lines.h"

#include "mitibench/regex.h"

#include <string.h>
#include <strings.h>

struct text_import {
    struct pts_import pts;
    struct arena arena;
    struct pts_lines lines;
    int unused;     /* the first line after those that are accounted for */
    bool in_result; /* the last line used was a result's */
};

static bool recognises(const struct source *source)
{
    static struct regex *bar, *direction;
    regex_fixed(&bar, " \\.+ +-?\\d[\\d.,]* *\\|=");
    regex_fixed(&direction, PTS_DIRECTION "(?:\\e\\[\\d*m)?\\s+.* \\.+ +\\S");
    return !source->json && (regex_matches(bar, source->text) || regex_matches(direction, source->text));
}

static const char *text_at(const struct text_import *import, int index)
{
    return index >= import->unused && index < import->lines.count ? import->lines.items[index].text : "";
}

/* The nearest unused line with text, or -1. */
static int text_above(const struct text_import *import, int index)
{
    for (int above = index - 1; above >= import->unused; above--)
        if (*text_at(import, above))
            return above;
    return -1;
}

static int text_below(const struct text_import *import, int index)
{
    int below = index + 1;
    while (below < import->lines.count && !*text_at(import, below))
        below++;
    return below;
}

static void use_lines(struct text_import *import, int first, int last)
{
    for (int i = import->unused; i < first; i++)
        if (*text_at(import, i))
            import->pts.passed_lines++;
    import->unused = last + 1;
}

/* Finds a title and perhaps a description, at most `gap` lines apart, ending at `last`. Returns the title's
 * line. */
static int read_caption(const struct text_import *import, int last, int gap, const char **title,
                        const char **description)
{
    const int above = text_above(import, last);
    const bool both = above >= 0 && last - above <= gap;
    *title = text_at(import, both ? above : last);
    *description = both ? text_at(import, last) : NULL;
    return both ? above : last;
}

static bool lists_components(const struct text_import *import, int index)
{
    const char *text = text_at(import, index);
    return strncasecmp(text, "Processor: ", strlen("Processor: ")) == 0 ||
           strncasecmp(text, "OS: ", strlen("OS: ")) == 0 ||
           (strstr(text, ": ") && import->lines.items[index].tabbed);
}

static bool starts_system(const struct text_import *import, int index)
{
    return text_ends(text_at(import, index), ":") &&
           (lists_components(import, text_below(import, index)) ||
            (index + 2 < import->lines.count && import->lines.items[index + 2].tabbed &&
             !*text_at(import, index + 1) && !*text_at(import, index + 2)));
}

static bool read_system(struct text_import *import, int index, struct error *err)
{
    struct session *session = import->pts.builder.session;
    int first = index, last = index;
    if (!session->configurations.count && text_above(import, index) >= 0) {
        first = read_caption(import, text_above(import, index), 2, &session->name, &session->description);
        session->name = arena_copy(&session->arena, session->name);
        session->description = arena_copy(&session->arena, session->description);
    }
    const char *line = text_at(import, index);
    struct configuration *configuration = pts_configuration(
        &import->pts, text_trim(arena_copy_bytes(&import->arena, line, strlen(line) - 1)), err);
    if (!configuration)
        return false;
    struct machine *machine = import_add_machine(&import->pts.builder, configuration);
    for (int i = 0; i < 2 && lists_components(import, text_below(import, last)); i++) {
        last = text_below(import, last);
        pts_add_components(&session->arena, machine, i ? "Software" : "Hardware", text_at(import, last));
    }
    use_lines(import, first, last);
    import->in_result = false;
    return true;
}

/* `index` is the line of the unit. */
static bool open_result(struct text_import *import, int index, struct heading heading, struct error *err)
{
    const int above = text_above(import, index);
    const int first =
        above < 0 ? index : read_caption(import, above, index - above, &heading.title, &heading.description);
    use_lines(import, first, index);
    import->in_result = true;
    return pts_open_result(&import->pts, heading, err);
}

/* Groups: the label, the value, the mean of a series, and the start of the bar. */
static struct regex *row_pattern(void)
{
    static struct regex *row;
    return regex_fixed(&row, "^(.*\\S) +\\.+ +(" PTS_SUMMARY "|[^ |]+) *(?:(\\|).*|\\[.*\\])?$");
}

static bool read_value(struct text_import *import, struct entry *entry, const char *value, const char *mean,
                       bool has_bar, struct error *err)
{
    struct pts_import *pts = &import->pts;
    struct heading *heading = &pts->builder.session->results.items[pts->result].heading;
    double number;
    if (strcasecmp(value, "FAILED") == 0) {
        entry->error = "failed";
        return true;
    }
    const bool is_word = decimal_parse(mean ? mean : value, pts->decimal, &number) == DECIMAL_NOT_A_NUMBER;
    if (is_word && has_bar)
        return error_fail(err, "'%s' is not a number; mend the row, or export the text again", value);
    if (!is_word && !mean)
        return pts_set_value(pts, entry, value, err);
    heading->shape = mean ? SHAPE_SERIES : SHAPE_TEXT;
    entry->text = arena_copy(&pts->builder.session->arena, value);
    if (mean)
        number_parse(mean, &entry->stated);
    return true;
}

/* Takes the line that row_pattern() has just matched, unless it is only prose with a dot in it. */
static bool read_row(struct text_import *import, int index, struct error *err)
{
    struct arena *arena = &import->arena;
    const struct regex *row = row_pattern();
    const char *label = regex_group(arena, row, 1), *value = regex_group(arena, row, 2),
               *mean = regex_group(arena, row, 3);
    const bool has_bar = regex_group(arena, row, 4) != NULL;
    const int above = text_above(import, index);
    const bool continues = import->in_result && above < 0;
    if (!continues && !has_bar && !import_knows_label(&import->pts.builder, label))
        return true;
    /* Older releases give no direction, and a result may lack even a unit. */
    if (!continues &&
        !open_result(import, index - 1, (struct heading){.unit = text_at(import, index - 1)}, err))
        return false;
    use_lines(import, index, index);
    struct entry *entry = pts_add_entry(&import->pts, label, err);
    return entry && read_value(import, entry, value, mean, has_bar, err);
}

static bool read_line(struct text_import *import, int index, struct error *err)
{
    static struct regex *scale, *bar;
    const char *text = text_at(import, index);
    if (!*text)
        return true;
    if (regex_matches(regex_fixed(&scale, PTS_DIRECTION "(?!.* \\.+ )"), text)) {
        const struct heading heading = {
            .unit = text_trim(arena_copy_bytes(&import->arena, text, regex_start(scale))),
            .direction =
                direction_from_name(text_lower(&import->arena, regex_group(&import->arena, scale, 1)))};
        return open_result(import, index, heading, err);
    }
    if (starts_system(import, index))
        return read_system(import, index, err);
    if (regex_matches(row_pattern(), text))
        return read_row(import, index, err);
    return !import->in_result || index != import->unused ||
           !regex_matches(regex_fixed(&bar, " \\|=+$"), text) ||
           error_fail(err, "a bar without 'name . value' before it; mend the row, or export the text again");
}

/* One value that proves its decimal mark settles the others. */
static void settle_decimal(struct text_import *import)
{
    EACH (line, import->lines)
        if (!import->pts.decimal && regex_matches(row_pattern(), line->text))
            import->pts.decimal = decimal_mark_of(regex_group(&import->arena, row_pattern(), 2));
}

static bool read_export(const struct source *source, struct session *session, struct error *err)
{
    struct text_import import = {.pts = pts_begin(source, session)};
    import.lines = pts_lines_read(&import.arena, source->text);
    settle_decimal(&import);
    bool read = true;
    for (int i = 0; read && i < import.lines.count; i++)
        read = read_line(&import, i, err) || error_prefix(err, "line %d", import.lines.items[i].number);
    use_lines(&import, import.lines.count, import.lines.count);
    if (import.lines.flattened)
        session_note(
            session,
            "The text has lost its line breaks, so where each title, description and unit ends is inferred.");
    arena_free(&import.arena);
    return pts_finish(&import.pts, read, err);
}

const struct reader pts_text_reader = {"PTS text", recognises, read_export};
