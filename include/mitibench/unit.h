/* The units of time, under every name that people and other tools give them. */
#ifndef MITIBENCH_UNIT_H
#define MITIBENCH_UNIT_H

/* Each function ignores case, and returns NAN for a name that is no unit of time. */

/* How many seconds the unit lasts, where a duration is expected, as in "1m 3s". */
double unit_seconds(const char *name);
/* How many of the unit make a second, beside a figure that may measure anything. There "M" is a million,
 * and days are not taken for a benchmark's time. */
double unit_in_a_second(const char *name);

#endif
