/* The one table of units. */
#include "mitibench/unit.h"

#include "mitibench/text.h"

#include <ctype.h>
#include <math.h>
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
