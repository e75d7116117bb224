/* Units, under the names that people and other tools give them. */
#ifndef MITIBENCH_UNIT_H
#define MITIBENCH_UNIT_H

#include <stdbool.h>

enum { UNIT_NAME_BYTES = 32 };

/* The first two ignore case, and return NAN for a name that is no unit of time. */

/* How many seconds the unit lasts, where a duration is expected, as in "1m 3s". */
double unit_seconds(const char *name);
/* How many of the unit make a second, beside a figure that may measure anything. There "M" is a million,
 * and days are not taken for a benchmark's time. */
double unit_in_a_second(const char *name);

/* What turns a figure in one unit into the other, such as "GB/s" into "MB/s"; NAN when they measure different
 * things. `from` may be a prefix alone. Towards a binary unit such as "MiB", "MB" is binary too. */
double unit_factor(const char *from, const char *to);
/* The same for all multiples of a unit: "seconds" for "ms", "B/s" for "MB/sec", and nothing for "k". */
void unit_base(const char *name, char base[static UNIT_NAME_BYTES]);
/* Whether two words after a number, either of which may be empty, are different units. "ms" and "us" are;
 * "sec" and "secs" are not, nor "file" and "files". */
bool unit_word_changes(const char *first, const char *second);
/* Whether the step between two sizes may be 1,000 or 1,024, as from "KB" to "MB", and `to` does not say. */
bool unit_step_is_unclear(const char *first, const char *second, const char *to);
/* Whether it counts something in a time, as "ops/s" and "IOPS" do. */
bool unit_is_rate(const char *name);
/* Whether it is a time, or a time for each of something, as "ns/op" is. */
bool unit_is_time(const char *name);

#endif
