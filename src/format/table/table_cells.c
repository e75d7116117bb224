/* Figures, units and directions as people write them in cells and headers. */
#include "table.h"

#include "mitibench/regex.h"
#include "mitibench/unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_FIGURE = 80, LONGEST_CAPTION = 300 };

#define UNIT "((?:[a-z%/]|\\xC2\\xB5|\\xCE\\xBC)(?:[a-z%/ ]|\\xC2\\xB5|\\xCE\\xBC)*?)"
#define DIRECTION "\\b(?:(lower|less|fewer|smaller)|higher|more|bigger|larger)(?: is)? better\\b"

int row_width(const struct csv_row *row)
{
    int width = row->cells.count;
    while (width && !*row->cells.items[width - 1])
        width--;
    return width;
}

const char *cell_text(const struct csv_row *row, int column)
{
    return column < row->cells.count ? row->cells.items[column] : "";
}

/* "12.5", "12,5 MB/s", "26.5 ± 9.3 ms", "12.5 s (+3%)", "1.14 ms: 1.20x slower". */
static bool parse_quantity(struct arena *arena, const char *text, enum decimal_mark convention,
                           struct cell *cell)
{
    static struct regex *slot;
    struct regex *quantity = regex_fixed(
        &slot,
        "\\A([-+]?[.,]?\\d(?:[\\d.,']|(?: |\\xC2\\xA0|\\xE2\\x80\\xAF)(?=\\d))*+(?:e[-+]?\\d+)?+) *" UNIT
        "?(?: *(?:\\xC2\\xB1|\\+/?-) *[\\d.,]+%? *" UNIT
        "?)?(?:: [\\d.,]+x (?:slower|faster))?(?: *[(\\[].*[)\\]])?\\z");
    if (!regex_matches(quantity, text))
        return false;
    const char *number = regex_group(arena, quantity, 1);
    const char *unit = text_or(regex_group(arena, quantity, 2), text_or(regex_group(arena, quantity, 3), ""));
    const enum decimal_outcome outcome = decimal_parse(number, convention, &cell->value);
    if (outcome == DECIMAL_NOT_A_NUMBER)
        return false;
    cell->kind = outcome == DECIMAL_READ ? CELL_FIGURE : CELL_AMBIGUOUS;
    cell->mark = decimal_mark_of(number);
    if (*unit && strchr("kKMGT", *unit) && unit[1] == ' ') { /* "1.2k req/s" */
        cell->value = cell_scaled(cell->value, unit_factor(arena_copy_bytes(arena, unit, 1), ""));
        unit += 1 + strspn(unit + 1, " ");
    }
    const double in_a_second = unit_in_a_second(unit);
    cell->unit = phrase_of("%s", isnan(in_a_second) ? unit : "seconds");
    if (!isnan(in_a_second))
        cell->value /= in_a_second;
    return true;
}

/* In "12m23,889s" and "2:58,25" a comma can only be the decimal mark. */
static bool parse_duration(struct arena *arena, const char *text, struct cell *cell)
{
    if (!number_parse_duration(text_replace(arena, text_lower(arena, text), ",", "."), &cell->value))
        return false;
    cell->kind = CELL_FIGURE;
    cell->unit = phrase_of("seconds");
    return true;
}

static enum cell_kind kind_of_word(const char *text)
{
    static struct regex *missing, *failed;
    if (regex_matches(
            regex_fixed(&missing, "\\A(?:-*|\\?|#?n/?a|nan|null|not significant|\\xE2\\x80[\\x93\\x94])\\z"),
            text))
        return CELL_MISSING;
    return regex_matches(
               regex_fixed(&failed, "\\A(?:fail(?:ed|ure)?|error|crash(?:ed)?|timeout|timed out|dnf|oom)\\z"),
               text)
               ? CELL_FAILED
               : CELL_TEXT;
}

struct cell cell_parse(const char *text, enum decimal_mark convention)
{
    struct cell cell = {.kind = kind_of_word(text), .value = NAN};
    struct arena scratch = {0};
    if (strlen(text) <= LONGEST_FIGURE && strspn(text, "0123456789+-.,") &&
        !parse_quantity(&scratch, text, convention, &cell))
        parse_duration(&scratch, text, &cell);
    arena_free(&scratch);
    return cell;
}

double cell_scaled(double value, double factor)
{
    return factor == 1 ? value : strtod(phrase_of("%.15g", value * factor).text, NULL);
}

enum cell_kind cell_kind_of(const char *text)
{
    return cell_parse(text, DECIMAL_POINT).kind;
}

enum direction direction_stated(const char *text)
{
    static struct regex *lower, *higher;
    if (regex_matches(
            regex_fixed(&lower, "\\A(?:lower|lib)\\z|\\b(?:lower|less|fewer|smaller)(?: is)? better"), text))
        return DIRECTION_LOWER;
    return regex_matches(regex_fixed(&higher, "\\A(?:higher|hib)\\z|" DIRECTION), text) ? DIRECTION_HIGHER
                                                                                        : DIRECTION_UNKNOWN;
}

/* Brackets also hold things such as "(pti=off)", so only what looks like a unit is taken for one. */
static bool is_unit(const char *text)
{
    static struct regex *known;
    if (!isnan(unit_in_a_second(text)))
        return true;
    return regex_matches(regex_fixed(&known,
                                     "\\A(?:\\S+ ?(?:/| per )(?:s|secs?|second|min|minute|op|iter|call|req)|"
                                     "[kmgt]?i?b|bytes|[kmg]?(?:bps|hz|flops|ops|iops)|[fpqrt]ps|mips|"
                                     "cycles|points|score|w|watts|j|joules|%)\\z"),
                         text);
}

const char *cell_as_unit(struct arena *arena, const char *text)
{
    const size_t length = strlen(text);
    if (length > 2 && strchr("([", *text) && strchr(")]", text[length - 1]))
        text = arena_copy_bytes(arena, text + 1, length - 2);
    return is_unit(text) ? text : NULL;
}

bool row_holds_units(const struct csv_row *row)
{
    static struct regex *corner;
    struct arena scratch = {0};
    bool only_units =
        row_width(row) > 1 && regex_matches(regex_fixed(&corner, "\\A(?:units?|-)?\\z"), cell_text(row, 0));
    for (int i = 1; only_units && i < row->cells.count; i++)
        only_units = !*cell_text(row, i) || cell_as_unit(&scratch, cell_text(row, i));
    arena_free(&scratch);
    return only_units;
}

bool row_has_figure(const struct csv_row *row)
{
    EACH (cell, row->cells)
        if (cell_kind_of(*cell) >= CELL_FAILED)
            return true;
    return false;
}

struct caption caption_parse(struct arena *arena, const char *text)
{
    static struct regex *direction, *unit;
    struct caption caption = {text, "", DIRECTION_UNKNOWN};
    if (strlen(text) > LONGEST_CAPTION)
        return caption;
    if (regex_matches(regex_fixed(&direction, " *[(\\[]" DIRECTION "[)\\]]|[,; -]*" DIRECTION), text)) {
        caption.direction = direction_stated(text);
        text = caption.name =
            arena_printf(arena, "%.*s%s", (int)regex_start(direction), text, text + regex_end(direction));
    }
    if (regex_matches(regex_fixed(&unit, "(?| *[(\\[](?:in )?([^()\\[\\]]+)[)\\]]|(?:\\A|,? in |,? "
                                         "|_)(?!(?:min|[mhwjb]|score)\\z)([^ _]+))\\z"),
                      text) &&
        is_unit(regex_group(arena, unit, 1))) {
        caption.unit = regex_group(arena, unit, 1);
        if (regex_start(unit))
            caption.name = arena_copy_bytes(arena, text, regex_start(unit));
    }
    return caption;
}
