/* Reads a count from the command line of an input generator. */
#include "argument.h"

#include "mitibench/number.h"

#include <err.h>

unsigned argument_count(const char *name, const char *text, unsigned most)
{
    long long value;
    if (!number_parse_integer(text, &value) || value < 1 || value > most)
        errx(EXIT_USAGE, "%s is '%s'; give a whole number from 1 to %u", name, text, most);
    return (unsigned)value;
}
