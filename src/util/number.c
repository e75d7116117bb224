/* Parses and formats numbers and durations, always in the C locale. */
#include "mitibench/number.h"

#include "mitibench/unit.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct phrase phrase_of(const char *format, ...)
{
    struct phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

/* Up to 15 digits and their power of ten are both exact doubles, so one division rounds as strtod() does.
 * With strtod() alone, a large XML file takes about an eighth longer. */
static bool parse_short_decimal(const char *text, double *value)
{
    enum { MOST_DIGITS = 15 };
    long long whole = 0, scale = 1;
    int digits = 0;
    bool after_point = false;
    for (; *text; text++) {
        if (*text == '.' && !after_point) {
            after_point = true;
            continue;
        }
        if (*text < '0' || *text > '9' || digits == MOST_DIGITS)
            return false;
        digits++;
        whole = whole * 10 + (*text - '0');
        if (after_point)
            scale *= 10;
    }
    if (!digits)
        return false;
    *value = (double)whole / (double)scale;
    return true;
}

bool number_parse(const char *text, double *value)
{
    if (FLT_EVAL_METHOD == 0 && parse_short_decimal(text, value))
        return true;
    char *end;
    const double parsed = strtod(text, &end);
    if (end == text || *end || !isfinite(parsed) || strpbrk(text, "xX"))
        return false;
    *value = parsed;
    return true;
}

bool number_parse_integer(const char *text, long long *value)
{
    char *end;
    errno = 0;
    const long long parsed = strtoll(text, &end, 10);
    if (end == text || *end || errno)
        return false;
    *value = parsed;
    return true;
}

/* Reads digits and a point, and steps past them; NAN when there are none. */
static double take_decimal(const char **cursor)
{
    const size_t length = strspn(*cursor, "0123456789.");
    double value = NAN;
    if (length < 40)
        number_parse(phrase_of("%.*s", (int)length, *cursor).text, &value);
    *cursor += length;
    return value;
}

static double parse_stopwatch(const char *text)
{
    double total = take_decimal(&text);
    for (int fields = 1; *text == ':' && fields < 3; fields++) {
        text++;
        const double field = take_decimal(&text);
        total = field < 60 ? total * 60 + field : NAN;
    }
    return *text ? NAN : total;
}

static double parse_with_units(const char *text)
{
    double total = *text ? 0 : NAN;
    while (*text && !isnan(total)) {
        const double amount = take_decimal(&text);
        text += strspn(text, " ");
        size_t letters = 0;
        while (isalpha((unsigned char)text[letters]))
            letters++;
        total += amount * unit_seconds(phrase_of("%.*s", (int)letters, text).text);
        text += letters;
        text += strspn(text, " ,");
    }
    return total;
}

bool number_parse_duration(const char *text, double *seconds)
{
    double total;
    if (!number_parse(text, &total))
        total = strchr(text, ':') ? parse_stopwatch(text) : parse_with_units(text);
    if (!(total >= 0))
        return false;
    *seconds = total;
    return true;
}

struct phrase number_figure(double value)
{
    const double size = fabs(value);
    if (!isfinite(value))
        return phrase_of("?");
    if (size == 0 || size < 1e-5 || size >= 1e12)
        return phrase_of("%.4g", value);
    return phrase_of("%.*f", int_max(0, 3 - (int)floor(log10(size))), value);
}

/* With a metric prefix if it is large, else with an exponent that has no padding. */
static struct phrase compact_figure(double value, int digits)
{
    static const char PREFIXES[] = "kMGTPE";
    struct phrase mantissa = phrase_of("%.*e", digits - 1, value);
    char *mark = strchr(mantissa.text, 'e');
    const int exponent = (int)strtol(mark + 1, NULL, 10), thousands = exponent / 3;
    *mark = '\0';
    if (exponent >= -3 && exponent < 3)
        return phrase_of("%.*f", int_max(digits - 1 - exponent, 0), value);
    if (exponent < 0 || thousands > (int)strlen(PREFIXES))
        return phrase_of("%se%d", mantissa.text, exponent);
    return phrase_of("%.*f%c", int_max(digits - 1 - exponent % 3, 0), value / pow(1000, thousands),
                     PREFIXES[thousands - 1]);
}

struct phrase number_within(double value, int width)
{
    struct phrase figure = number_figure(value);
    if (!isfinite(value))
        return figure;
    if (strchr(figure.text, 'e'))
        figure = compact_figure(value, 4);
    for (int digits = 4; digits > 0 && (int)strlen(figure.text) > width; digits--)
        figure = compact_figure(value, digits);
    return figure;
}

struct phrase number_exact(double value)
{
    struct phrase phrase = phrase_of("%.15g", value);
    for (int digits = 16; digits <= 17 && strtod(phrase.text, NULL) != value; digits++)
        phrase = phrase_of("%.*g", digits, value);
    return phrase;
}

struct phrase number_duration(double seconds)
{
    if (!(seconds >= 0 && seconds < 1e9))
        return phrase_of("?");
    if (seconds < 0.9995)
        return phrase_of("%.0f ms", seconds * 1e3);
    if (seconds < 9.95)
        return phrase_of("%.2g s", seconds);
    const long whole = lround(seconds);
    if (whole < 120)
        return phrase_of("%ld s", whole);
    if (whole < 3600)
        return whole % 60 ? phrase_of("%ld min %ld s", whole / 60, whole % 60)
                          : phrase_of("%ld min", whole / 60);
    return phrase_of("%ld h %ld min", whole / 3600, whole % 3600 / 60);
}

struct phrase number_stopwatch(double seconds)
{
    const long whole = lround(fmin(fmax(seconds, 0), 1e9));
    if (whole < 3600)
        return phrase_of("%ld:%02ld", whole / 60, whole % 60);
    return phrase_of("%ld:%02ld:%02ld", whole / 3600, whole % 3600 / 60, whole % 60);
}
