/* The one table of units. */
#include "mitibench/unit.h"

#include "mitibench/regex.h"
#include "mitibench/text.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

struct time_unit {
    const char *names; /* in lower case, with spaces between them */
    double seconds;
    double in_a_second; /* stated too, since 1 / 1e-9 is not 1e9 in a double */
    bool only_in_durations;
};

/* "Micro" is written with the micro sign as well as with the Greek letter. */
static const struct time_unit units[] = {
    {"ns nsec nsecs nanosecond nanoseconds", 1e-9, 1e9, false},
    {"us usec usecs microsecond microseconds \u00B5s \u00B5sec \u00B5secs \u03BCs \u03BCsec \u03BCsecs", 1e-6,
     1e6, false},
    {"ms msec msecs millisecond milliseconds", 1e-3, 1e3, false},
    {"s sec secs second seconds", 1, 1, false},
    {"m min mins minute minutes", 60, 1.0 / 60, false},
    {"h hr hrs hour hours", 3600, 1.0 / 3600, false},
    {"d day days", 86400, 1.0 / 86400, true},
};

static const struct time_unit *find_unit(const char *name)
{
    char lower[16] = ""; /* longer than any name */
    if (strlen(name) >= sizeof lower)
        return NULL;
    for (size_t i = 0; name[i]; i++)
        lower[i] = (char)tolower((unsigned char)name[i]);
    for (int i = 0; *lower && i < COUNT_OF(units); i++)
        if (text_has_word(units[i].names, lower))
            return &units[i];
    return NULL;
}

double unit_seconds(const char *name)
{
    const struct time_unit *unit = find_unit(name);
    return unit ? unit->seconds : NAN;
}

double unit_in_a_second(const char *name)
{
    const struct time_unit *unit = find_unit(name);
    if (!unit || unit->only_in_durations || text_equal(name, "M"))
        return NAN;
    return unit->in_a_second;
}

/* What stands before and after a "/" or "per". Returns false when there is neither. */
static bool split_quotient(const char *name, char above[static 32], char below[static 32])
{
    static struct regex *quotient;
    size_t start, end;
    if (!regex_matches(regex_fixed(&quotient, "([^\\s/]*)(?: ?/ ?|(?:\\A|[ _])per[ _])([^\\s/,;)]+)"), name))
        return false;
    regex_group_range(quotient, 1, &start, &end);
    snprintf(above, 32, "%.*s", (int)(end - start), name + start);
    regex_group_range(quotient, 2, &start, &end);
    snprintf(below, 32, "%.*s", (int)(end - start), name + start);
    return true;
}

static const struct prefix {
    const char *text;
    double size, binary_size;
} prefixes[] = {{"Ki", 0x1p10, 0x1p10}, {"Mi", 0x1p20, 0x1p20},
                {"Gi", 0x1p30, 0x1p30}, {"Ti", 0x1p40, 0x1p40},
                {"k", 1e3, 0x1p10},     {"K", 1e3, 0x1p10},
                {"M", 1e6, 0x1p20},     {"G", 1e9, 0x1p30},
                {"T", 1e12, 0x1p40},    {"", 1, 1}};
static const struct prefix *const NO_PREFIX = &prefixes[COUNT_OF(prefixes) - 1];

static bool is_binary(const struct prefix *prefix)
{
    return text_ends(prefix->text, "i");
}

/* A unit without a "/", as a multiple of its base. */
struct term {
    char base[UNIT_NAME_BYTES]; /* empty for a prefix alone */
    const struct prefix *prefix;
    double size;
    bool is_known;
};

/* Only these lose a prefix on sight, since the "T" of "TPS" and the "k" of "keys" are none. */
static const char *known_base(const char *name)
{
    if (text_has_word("B byte bytes Byte Bytes", name))
        return "B";
    if (text_has_word("b bit bits", name))
        return "bit";
    if (text_has_word("op ops", name))
        return "ops";
    return text_has_word("bps Bps Hz IOPS FLOPS req pps", name) ? name : NULL;
}

static struct term term_of(const char *name)
{
    struct term term = {.prefix = NO_PREFIX, .size = 1};
    if (!isnan(unit_in_a_second(name)))
        return (struct term){"s", NO_PREFIX, unit_seconds(name), true};
    for (int i = 0; *name && i < COUNT_OF(prefixes); i++) {
        if (!text_starts(name, prefixes[i].text))
            continue;
        const char *rest = name + strlen(prefixes[i].text), *base = *rest ? known_base(rest) : "";
        if (base) {
            term = (struct term){.prefix = &prefixes[i], .size = prefixes[i].size, .is_known = true};
            name = base;
            break;
        }
    }
    snprintf(term.base, sizeof term.base, "%s", name);
    return term;
}

/* Of a whole name such as "MB/s"; `below` is empty for any other. */
struct quotient {
    struct term above, below;
};

static struct quotient quotient_of(const char *name)
{
    const char *slash = strchr(name, '/');
    if (!slash)
        return (struct quotient){term_of(name), term_of("")};
    char above[UNIT_NAME_BYTES];
    snprintf(above, sizeof above, "%.*s", (int)(slash - name), name);
    return (struct quotient){term_of(above), term_of(slash + 1)};
}

/* The size of one `name` in `base`, if that is all of it but a prefix; otherwise NAN. */
static double prefixed_size(const char *name, const char *base)
{
    for (int i = 0; i < COUNT_OF(prefixes); i++)
        if (text_starts(name, prefixes[i].text) && text_equal(name + strlen(prefixes[i].text), base))
            return prefixes[i].size;
    return NAN;
}

static bool is_plural_of(const char *plural, const char *word)
{
    return text_starts(plural, word) &&
           (text_equal(plural + strlen(word), "s") || text_equal(plural + strlen(word), "es"));
}

static double term_factor(const struct term *from, const struct term *to)
{
    const bool is_prefix_alone = !*from->base && !text_equal(to->base, "s");
    if (is_prefix_alone || text_equal(from->base, to->base))
        return (is_binary(to->prefix) ? from->prefix->binary_size : from->size) / to->size;
    if (from->is_known || to->is_known || !*to->base)
        return NAN;
    if (is_plural_of(from->base, to->base) || is_plural_of(to->base, from->base))
        return 1;
    /* Of two other words, the base is some end of `to`. */
    double factor = NAN;
    for (size_t skipped = 0; isnan(factor) && skipped <= strnlen(to->base, strlen("Ki")); skipped++)
        factor = prefixed_size(from->base, to->base + skipped) / prefixed_size(to->base, to->base + skipped);
    return factor;
}

double unit_factor(const char *from, const char *to)
{
    const double of_times = unit_in_a_second(to) / unit_in_a_second(from);
    if (!isnan(of_times))
        return of_times;
    const struct quotient a = quotient_of(from), b = quotient_of(to);
    if (!*a.below.base) /* a program may print the rest elsewhere, as in "Transfer/sec: 12.3MB" */
        return term_factor(&a.above, &b.above);
    return *b.below.base ? term_factor(&a.above, &b.above) / term_factor(&a.below, &b.below) : NAN;
}

void unit_base(const char *name, char base[static UNIT_NAME_BYTES])
{
    const struct quotient quotient = quotient_of(name);
    const char *above = quotient.above.base, *below = quotient.below.base;
    if (*below)
        snprintf(base, UNIT_NAME_BYTES, "%.15s/%.15s", above, text_equal(below, "ops") ? "op" : below);
    else
        snprintf(base, UNIT_NAME_BYTES, "%s", text_equal(above, "s") ? "seconds" : above);
    if (isnan(unit_factor(name, base))) /* it was too long to take apart */
        snprintf(base, UNIT_NAME_BYTES, "%s", name);
}

bool unit_word_changes(const char *first, const char *second)
{
    const double forth = unit_factor(first, second),
                 factor = isnan(forth) ? unit_factor(second, first) : forth;
    if (!isnan(factor))
        return factor != 1;
    return quotient_of(first).above.is_known || quotient_of(second).above.is_known;
}

bool unit_step_is_unclear(const char *first, const char *second, const char *to)
{
    const struct term a = quotient_of(first).above, b = quotient_of(second).above;
    return text_equal(a.base, "B") && a.size != b.size && !is_binary(a.prefix) && !is_binary(b.prefix) &&
           !is_binary(quotient_of(to).above.prefix);
}

bool unit_is_rate(const char *name)
{
    static struct regex *acronym;
    char above[32], below[32];
    if (split_quotient(name, above, below))
        return !isnan(unit_seconds(below)) && isnan(unit_in_a_second(above));
    return regex_matches(
        regex_fixed(&acronym, "\\A[kmgt]?(?:[fqrtpb]ps|iops|flops|mips|rpm|tpm)\\b|\\bthroughput\\b"), name);
}

bool unit_is_time(const char *name)
{
    static struct regex *word;
    char above[32], below[32];
    if (split_quotient(name, above, below))
        return !isnan(unit_in_a_second(above)) && isnan(unit_seconds(below));
    return !isnan(unit_in_a_second(name)) ||
           regex_matches(regex_fixed(&word, "\\b(?:latency|cycles|elapsed|(?:milli|micro|nano)?seconds)\\b"),
                         name);
}
