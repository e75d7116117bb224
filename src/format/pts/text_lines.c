/* Cleans the lines of PTS's text, and breaks up those that a web page has run together. */
#include "text_lines.h"

#include "mitibench/regex.h"

#include <string.h>

enum { MOST_BLANKS = 8 }; /* in a row; more say nothing about the layout */

/* The lines that one flattened line turns into. */
struct unfolding {
    struct arena *arena;
    struct pts_lines *lines;
    int number; /* of the flattened line in the file */
};

static void emit(const struct unfolding *out, const char *text, size_t length)
{
    *VECTOR_ADD(out->arena, *out->lines) = (struct pts_line){
        .text = text_trim(arena_copy_bytes(out->arena, text, length)), .number = out->number};
}

static bool search(struct regex *regex, const char *text, size_t end, size_t start)
{
    return regex_search(regex, text, end, start) == REGEX_HIT;
}

/* "Title 1.2 Option: value Unit > Higher Is Better", whose direction starts at `arrow`. The unit is the last
 * word or a known phrase; the title ends after a version, or before the first option. */
static void emit_heading(const struct unfolding *out, const char *text, size_t arrow, size_t length)
{
    static struct regex *unit, *title;
    regex_fixed(&unit, "(?<!\\S)(?:(?:Transaction Rate|\\S+)(?: Per \\S+)+|(?:Bogo|Mega|Million) "
                       "\\S+|\\S+/s(?:ec)? Throughput|\\S+) *\\z");
    regex_fixed(&title, " v?\\d+[.-]\\d\\S*(?= |\\z)|(?= \\S+: )");
    const size_t unit_start = search(unit, text, arrow, 0) ? regex_start(unit) : arrow;
    const size_t title_end = search(title, text, unit_start, 1) ? regex_end(title) : unit_start;
    emit(out, "", 0);
    emit(out, "", 0);
    emit(out, text, title_end);
    emit(out, text + title_end, unit_start - title_end);
    emit(out, text + unit_start, length - unit_start);
}

/* The start of the label that ends at `end`: the longest one that a row has, else the last word. */
static size_t label_start(const char *text, size_t from, size_t end)
{
    size_t word = end;
    while (word > from && text[word - 1] != ' ')
        word--;
    enum { LONGEST_LABEL = 120, ROWS_BYTES = 1 << 18 };
    const size_t rest = strnlen(text + end, ROWS_BYTES);
    for (size_t at = end - from > LONGEST_LABEL ? end - LONGEST_LABEL : from; at < word; at++) {
        char row[LONGEST_LABEL + 3];
        memcpy(mempcpy(row, text + at, end - at), " .", sizeof " .");
        if ((at == from || text[at - 1] == ' ') && text[at] != ' ' &&
            memmem(text + end, rest, row, end - at + 2))
            return at;
    }
    return word;
}

static void emit_components(const struct unfolding *out, const char *text, size_t length)
{
    const char *software = memmem(text, length, " OS: ", 5);
    const size_t hardware = software ? (size_t)(software - text) : length;
    emit(out, text, hardware);
    emit(out, text + hardware, length - hardware);
}

/* A page shows the title on a line of its own too, which tells where the description starts. */
static void emit_title(const struct unfolding *out, const char *text, size_t length)
{
    enum { TITLE_LINES = 100 };
    size_t title = 0;
    for (int i = 0; !title && i < int_min(out->lines->count, TITLE_LINES); i++) {
        const char *line = out->lines->items[i].text;
        if (text_starts(text, line) && strlen(line) <= length)
            title = strlen(line);
    }
    emit(out, "", 0);
    emit(out, text, title);
    emit(out, text + title, length - title);
}

/* Emits the title and the systems, and returns where the first heading starts. */
static size_t emit_preamble(const struct unfolding *out, const char *text, size_t length)
{
    enum { MOST_SYSTEMS = 200 };
    static struct regex *system, *last_component;
    regex_fixed(&system, ": +(?=Processor: )");
    regex_fixed(&last_component, "\\G.*, (?:Compiler: \\S+ [\\d. ]*\\d|Kernel: \\S+ "
                                 "\\(\\w+\\)|(?:File-System|Screen Resolution|System Layer): \\S+)");
    size_t at = 0;
    for (int i = 0; i < MOST_SYSTEMS && search(system, text, length, at); i++) {
        const size_t label = label_start(text, at, regex_start(system));
        if (at)
            emit_components(out, text + at, label - at);
        else
            emit_title(out, text, label);
        at = regex_end(system);
        emit(out, text + label, at - label);
    }
    if (!at || !search(last_component, text, length, at))
        return at;
    emit_components(out, text + at, regex_end(last_component) - at);
    return regex_end(last_component);
}

static void unfold(const struct unfolding *out, const char *text)
{
    static struct regex *direction, *row;
    regex_fixed(&direction, PTS_DIRECTION);
    regex_fixed(&row, "\\G.+? \\.+ +(?:[^ |]+ *\\|=*|" PTS_SUMMARY "|(?:PASS|FAIL|FAILED)\\b)");
    const size_t length = strlen(text);
    bool more = search(direction, text, length, 0);
    size_t at = emit_preamble(out, text, regex_start(direction));
    while (more) {
        emit_heading(out, text + at, regex_start(direction) - at, regex_end(direction) - at);
        at = regex_end(direction);
        more = search(direction, text, length, at);
        for (; search(row, text, more ? regex_start(direction) : length, at); at = regex_end(row))
            emit(out, text + at, regex_end(row) - at);
    }
    emit(out, text + at, length - at);
    out->lines->flattened = true;
}

static void remove_colours(char *text)
{
    char *kept = text;
    while (*text) {
        if (text[0] == '\033' && text[1] == '[') {
            text += 2 + strspn(text + 2, "0123456789;?");
            if (*text) /* the letter that ends the code */
                text++;
        } else {
            *kept++ = *text++;
        }
    }
    *kept = '\0';
}

/* Where the answer was not echoed, the title follows a prompt on its line. */
static char *after_prompt(char *line)
{
    char *prompt = strcasestr(line, "(y/n):");
    if (!prompt)
        return line;
    char *rest = text_trim(prompt + strlen("(y/n):"));
    return strlen(rest) > 1 ? rest : rest + strlen(rest);
}

struct pts_lines pts_lines_read(struct arena *arena, const char *text)
{
    static struct regex *flat, *quoted;
    regex_fixed(&flat, PTS_DIRECTION " +\\S.*? \\.+ ");
    struct pts_lines lines = {0};
    char *rest = text_replace(arena, text, "\xC2\xA0", " ");
    rest = text_replace(arena, text_replace(arena, rest, "\r\n", "\n"), "\r", strchr(rest, '\n') ? "" : "\n");
    remove_colours(rest);
    const bool is_quoted = regex_matches(regex_fixed(&quoted, "^>.* " PTS_DIRECTION "\\n>"), rest);
    int blanks = 0;
    for (int number = 1; !text_empty(rest); number++) {
        char *line = text_next_line(&rest);
        const bool tabbed = *line == '\t';
        line = text_trim(after_prompt(line + (is_quoted ? strspn(line, "> ") : 0)));
        blanks = *line || tabbed ? 0 : blanks + 1;
        if (regex_matches(flat, line))
            unfold(&(struct unfolding){arena, &lines, number}, line);
        else if (blanks <= MOST_BLANKS)
            *VECTOR_ADD(arena, lines) = (struct pts_line){line, number, tabbed};
    }
    return lines;
}
