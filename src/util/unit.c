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

/* The size of one `name` in `base`, if that is all of it but a prefix; otherwise NAN. */
static double prefixed_size(const char *name, const char *base)
{
    static const struct {
        const char *text;
        double size;
    } prefixes[] = {{"", 1},     {"k", 1e3},     {"K", 1e3},     {"M", 1e6},     {"G", 1e9},
                    {"T", 1e12}, {"Ki", 0x1p10}, {"Mi", 0x1p20}, {"Gi", 0x1p30}, {"Ti", 0x1p40}};
    for (int i = 0; i < COUNT_OF(prefixes); i++)
        if (text_starts(name, prefixes[i].text) && text_equal(name + strlen(prefixes[i].text), base))
            return prefixes[i].size;
    return NAN;
}

double unit_factor(const char *from, const char *to)
{
    double factor = unit_in_a_second(to) / unit_in_a_second(from);
    /* The base is some end of `to`. */
    for (size_t skipped = 0; isnan(factor) && skipped <= strnlen(to, strlen("Ki")); skipped++)
        factor = prefixed_size(from, to + skipped) / prefixed_size(to, to + skipped);
    return factor;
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
