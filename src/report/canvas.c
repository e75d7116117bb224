/* Lays text out in lines of character cells, measured in terminal columns. */
#include "mitibench/canvas.h"

#include <limits.h>
#include <string.h>

wchar_t glyph_block(int eighths)
{
    return (wchar_t)(eighths > 0 ? GLYPH_LOWEST_BLOCK + int_min(eighths, BLOCK_STEPS) - 1 : ' ');
}

bool glyph_is_block(wchar_t character)
{
    return character >= GLYPH_LOWEST_BLOCK && character < GLYPH_LOWEST_BLOCK + BLOCK_STEPS;
}

char glyph_ascii(const struct glyph *glyph)
{
    static const char blocks[BLOCK_STEPS + 1] = "..:::###";
    if (glyph_is_block(glyph->character))
        return blocks[glyph->character - GLYPH_LOWEST_BLOCK];
    switch (glyph->character) {
    case GLYPH_RULE:
        return '-';
    case GLYPH_POST:
        return '|';
    case GLYPH_TEE_DOWN:
    case GLYPH_TEE_UP:
        return '+';
    default:
        return (char)(glyph->character >= ' ' && glyph->character <= '~' ? glyph->character : '?');
    }
}

struct canvas canvas_new(struct arena *arena, int width)
{
    return (struct canvas){.arena = arena, .width = width};
}

struct line *canvas_line(struct canvas *canvas)
{
    struct line *line = ARENA_ARRAY(canvas->arena, struct line, 1);
    line->arena = canvas->arena;
    *VECTOR_ADD(canvas->arena, *canvas) = line;
    return line;
}

void canvas_append(struct canvas *canvas, const struct canvas *other)
{
    EACH (line, *other)
        *VECTOR_ADD(canvas->arena, *canvas) = *line;
}

static void put(struct line *line, struct glyph glyph)
{
    enum { USUAL_WIDTH = 100 };
    if (!line->capacity) {
        line->items = ARENA_ARRAY(line->arena, struct glyph, USUAL_WIDTH);
        line->capacity = USUAL_WIDTH;
    }
    *VECTOR_ADD(line->arena, *line) = glyph;
}

static void put_character(struct line *line, enum role role, wchar_t character)
{
    const int width = character < 0x7F ? 1 : wcwidth(character);
    if (width > 0)
        put(line, (struct glyph){character, 0, role});
    if (width > 1)
        put(line, (struct glyph){0, 0, role});
    if (width == 0 && line->count) {
        struct glyph *base = &line->items[line->count - 1];
        if (!base->character) /* the right half of a wide character */
            base--;
        base->accent = character;
    }
}

void line_add(struct line *line, enum role role, const char *text)
{
    for (wchar_t character = text_next(&text); character; character = text_next(&text))
        put_character(line, role, character);
}

void line_printf(struct line *line, enum role role, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    line_add(line, role, arena_vprintf(line->arena, format, arguments));
    va_end(arguments);
}

void line_repeat(struct line *line, enum role role, wchar_t character, int count)
{
    for (int i = 0; i < count; i++)
        put(line, (struct glyph){character, 0, role});
}

void line_fit(struct line *line, int width)
{
    width = int_max(width, 0);
    if (line->count > width) {
        if (width && !line->items[width].character) /* never half of a wide character */
            line->items[width - 1] = (struct glyph){' ', 0, line->items[width - 1].role};
        line->count = width;
    }
    line_repeat(line, ROLE_TEXT, ' ', width - line->count);
}

static bool is_one_of(const struct line *line, int x, const wchar_t *characters)
{
    return x >= 0 && x < line->count && line->items[x].character &&
           wcschr(characters, line->items[x].character);
}

static bool is_digit(const struct line *line, int x)
{
    return is_one_of(line, x, L"0123456789");
}

/* Whether the column belongs to a number such as -1.5e+09%. */
static bool is_in_number(const struct line *line, int x)
{
    const bool follows_digit = is_digit(line, x - 1);
    if (is_one_of(line, x, L"e"))
        return follows_digit && is_one_of(line, x + 1, L"+-") && is_digit(line, x + 2);
    if (is_one_of(line, x, L"+-."))
        return is_digit(line, x + 1);
    return is_digit(line, x) || (follows_digit && is_one_of(line, x, L"%kMGTPE"));
}

/* The last column up to `end`, and not before `start`, at which a cut splits no number and no interval. */
static int whole_figures_end(const struct line *line, int start, int end)
{
    int opening = end - 1;
    while (opening > start && (is_in_number(line, opening) || is_one_of(line, opening, L", ")))
        opening--;
    if (opening >= start && is_one_of(line, opening, L"[") && is_in_number(line, opening + 1))
        return opening;
    while (end > start && is_in_number(line, end) && is_in_number(line, end - 1))
        end--;
    return end;
}

/* Ends the field from `start` in "..", within `end`. A field too narrow for that is only cut. */
static void cut_field(struct line *line, enum role role, int start, int end)
{
    const bool has_mark = end - start > 4;
    line_fit(line, whole_figures_end(line, start, has_mark ? end - 2 : end));
    line_add(line, role, has_mark ? ".." : "");
}

void line_clip(struct line *line, int width)
{
    while (line->count > int_max(width, 0) && line->items[line->count - 1].character == ' ')
        line->count--;
    if (line->count > width && width > 0)
        cut_field(line, line->items[width - 1].role, 0, width);
    line_fit(line, width);
}

void line_left(struct line *line, enum role role, const char *text, int width)
{
    const int start = line->count, end = start + int_max(width, 0);
    line_add(line, role, text);
    if (line->count > end)
        cut_field(line, role, start, end);
    line_fit(line, end);
}

void line_right(struct line *line, enum role role, const char *text, int width)
{
    const int gap = int_max(width - text_width(text), 0);
    line_repeat(line, ROLE_TEXT, ' ', gap);
    line_left(line, role, text, width - gap);
}

void line_figure(struct line *line, enum role role, const char *text, int width)
{
    line_repeat(line, ROLE_TEXT, ' ', int_max(width - text_width(text), 1));
    line_add(line, role, text);
}

void line_end_with(struct line *line, enum role role, const char *text, int width)
{
    if (!*text)
        return;
    const int start = width - text_width(text) - 1;
    if (line->count > start && start > 0)
        cut_field(line, ROLE_QUIET, 0, start);
    line_fit(line, start);
    line_add(line, ROLE_TEXT, " ");
    line_add(line, role, text);
}

void line_join(struct line *line, const struct line *other)
{
    EACH (glyph, *other)
        put(line, *glyph);
}

void line_paint(struct line *line, enum role role)
{
    EACH (glyph, *line)
        glyph->role = role;
}

char *line_text(struct arena *arena, const struct line *line, int from, int to)
{
    char *text = arena_alloc(arena, (size_t)(to - from) * 8 + MB_LEN_MAX);
    char *end = text;
    for (int i = from; i < to; i++) {
        const struct glyph *glyph = &line->items[i];
        const wchar_t characters[] = {
            glyph_ascii(glyph) == '?' ? glyph->character : (wchar_t)glyph_ascii(glyph), glyph->accent};
        for (int k = 0; k < 2 && characters[k]; k++) {
            const size_t length = wcrtomb(end, characters[k], &(mbstate_t){0});
            end += length == (size_t)-1 ? 0 : length;
        }
    }
    return text;
}

void canvas_wrap(struct canvas *canvas, enum role role, const char *prefix, const char *text)
{
    struct line whole = {.arena = canvas->arena};
    line_add(&whole, role, text);
    const int indent = text_width(prefix);
    const int room = int_max(canvas->width - indent, 8);
    int start = 0;
    do {
        int end = int_min(start + room, whole.count);
        for (int at = end; end < whole.count && at > start; at--)
            if (whole.items[at].character == ' ') {
                end = at;
                break;
            }
        if (end < whole.count && !whole.items[end].character)
            end--;
        struct line *line = canvas_line(canvas);
        line_left(line, role, start ? "" : prefix, indent);
        for (; start < end; start++)
            put(line, whole.items[start]);
        while (start < whole.count && whole.items[start].character == ' ')
            start++;
    } while (start < whole.count);
}

void canvas_rule(struct canvas *canvas, const char *title, const char *detail)
{
    struct line *line = canvas_line(canvas);
    int detail_width = text_empty(detail) ? 0 : text_width(detail) + 3;
    if (detail_width > canvas->width * 2 / 3)
        detail_width = 0;
    line_repeat(line, ROLE_RULE, GLYPH_RULE, 1);
    if (!text_empty(title)) {
        line_add(line, ROLE_TEXT, " ");
        line_left(line, ROLE_TITLE, title, int_min(text_width(title), canvas->width - detail_width - 4));
        line_add(line, ROLE_TEXT, " ");
    }
    line_repeat(line, ROLE_RULE, GLYPH_RULE, canvas->width - line->count - detail_width);
    if (detail_width) {
        line_printf(line, ROLE_TEXT, " %s ", detail);
        line_repeat(line, ROLE_RULE, GLYPH_RULE, 1);
    }
}
