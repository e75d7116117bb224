/* Lines of character cells, each with a colour role. Reports are drawn on a canvas; the console puts it on
 * the screen, and the command line prints it. All text is made safe for a terminal as it is added. */
#ifndef MITIBENCH_CANVAS_H
#define MITIBENCH_CANVAS_H

#include "mitibench/text.h"

enum role {
    ROLE_TEXT,
    ROLE_QUIET,
    ROLE_TITLE,
    ROLE_RULE,
    ROLE_SELECTED,
    ROLE_TAB,
    ROLE_KEY,
    ROLE_KEY_LABEL,
    ROLE_BAR,
    ROLE_BASELINE,
    ROLE_COSTS,
    ROLE_SAVES,
    ROLE_UNCLEAR,
    ROLE_WARNING,
    ROLE_ERROR,
    ROLE_MARK,
    ROLE_COUNT
};

/* Rules are drawn from the terminal's line set, or in ASCII. */
enum { GLYPH_RULE = 0x2500, GLYPH_POST = 0x2502, GLYPH_TEE_DOWN = 0x252C, GLYPH_TEE_UP = 0x2534 };

/* Blocks fill from one to eight eighths of a cell, from below. They have ASCII forms too. */
enum { GLYPH_LOWEST_BLOCK = 0x2581, BLOCK_STEPS = 8 };

/* A space for none or fewer, and the full block for eight or more. */
wchar_t glyph_block(int eighths);
bool glyph_is_block(wchar_t character);

/* One column. The right half of a wide character has the character 0. */
struct glyph {
    wchar_t character;
    wchar_t accent; /* a combining character on top of it, or 0 */
    enum role role;
};

/* What an ASCII terminal shows for a glyph. */
char glyph_ascii(const struct glyph *glyph);

struct line {
    struct arena *arena; /* borrowed; holds the glyphs */
    struct glyph *items;
    int count, capacity; /* columns */
};

struct canvas {
    struct arena *arena; /* borrowed; holds the lines */
    int width;           /* the columns that its content is laid out for */
    struct line **items;
    int count, capacity;
};

struct canvas canvas_new(struct arena *arena, int width);
/* Appends an empty line, whose address stays valid. */
struct line *canvas_line(struct canvas *canvas);
/* Appends text, broken at spaces to the canvas's width. Later lines are indented as far as `prefix` reaches.
 */
void canvas_wrap(struct canvas *canvas, enum role role, const char *prefix, const char *text);
/* "- title ------- detail -"; either may be NULL. */
void canvas_rule(struct canvas *canvas, const char *title, const char *detail);
/* Appends the lines of another canvas, without copying them. */
void canvas_append(struct canvas *canvas, const struct canvas *other);

void line_add(struct line *line, enum role role, const char *text);
void line_printf(struct line *line, enum role role, const char *format, ...) PRINTF_LIKE(3, 4);
void line_repeat(struct line *line, enum role role, wchar_t character, int count);
/* A field of exactly `width` columns. Text that is too long is cut as by line_clip(). */
void line_left(struct line *line, enum role role, const char *text, int width);
void line_right(struct line *line, enum role role, const char *text, int width);
/* A figure at the right of `width` columns, after at least one space. It is never cut: one that is too long
 * widens its field. Size the field by its longest figure, or use number_within(). */
void line_figure(struct line *line, enum role role, const char *text, int width);
/* Cuts or pads the line to exactly `width` columns. */
void line_fit(struct line *line, int width);
/* The same for what a person reads: a cut is marked, and takes a figure or an interval whole. */
void line_clip(struct line *line, int width);
/* Puts text at the right end of `width` columns, cutting the line if need be. */
void line_end_with(struct line *line, enum role role, const char *text, int width);
void line_join(struct line *line, const struct line *other);
/* Gives the whole line one role. */
void line_paint(struct line *line, enum role role);
/* The text of glyphs `from` up to `to`, in UTF-8 with ASCII rules. */
char *line_text(struct arena *arena, const struct line *line, int from, int to);

#endif
