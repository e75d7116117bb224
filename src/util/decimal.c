/* Tells a decimal mark from a separator of thousands, and reads the number. */
#include "mitibench/decimal.h"

#include "mitibench/number.h"
#include "mitibench/regex.h"

#include <string.h>

/* Thousands may also be set off by a space, an apostrophe, or a (narrow) no-break space. */
#define GROUPED(separator) "[1-9]\\d{0,2}(?:(?:[" separator " ']|\\xC2\\xA0|\\xE2\\x80\\xAF)\\d{3})+"
#define NUMBER(separator, mark)                                                                              \
    "\\A[-+]?(?:(?:\\d+|" GROUPED(separator) ")(?:[" mark "]\\d*)?|[" mark "]\\d+)(?:e[-+]?\\d+)?\\z"

static bool fits(const char *text, enum decimal_mark mark)
{
    static struct regex *with_point, *with_comma;
    return regex_matches(mark == DECIMAL_COMMA ? regex_fixed(&with_comma, NUMBER(".", ","))
                                               : regex_fixed(&with_point, NUMBER(",", ".")),
                         text);
}

enum decimal_mark decimal_mark_of(const char *text)
{
    const bool point = fits(text, DECIMAL_POINT), comma = fits(text, DECIMAL_COMMA);
    if (point == comma)
        return DECIMAL_UNKNOWN;
    return point ? DECIMAL_POINT : DECIMAL_COMMA;
}

enum decimal_outcome decimal_parse(const char *text, enum decimal_mark convention, double *value)
{
    if (convention != DECIMAL_COMMA && number_parse(text, value))
        return DECIMAL_READ;
    enum decimal_mark mark = decimal_mark_of(text);
    if (mark == DECIMAL_UNKNOWN)
        mark = convention;
    struct phrase plain = {""};
    if (strlen(text) >= sizeof plain.text || !fits(text, mark))
        return DECIMAL_NOT_A_NUMBER;
    if (mark == DECIMAL_UNKNOWN && strchr(text, ','))
        return DECIMAL_AMBIGUOUS;
    for (char *end = plain.text; *text; text++) {
        if (*text == (mark == DECIMAL_COMMA ? ',' : '.'))
            *end++ = '.';
        else if (strchr("0123456789eE+-", *text))
            *end++ = *text;
    }
    return number_parse(plain.text, value) ? DECIMAL_READ : DECIMAL_NOT_A_NUMBER;
}
