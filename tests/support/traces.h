/* Timings that were recorded on a noisy machine. */
#ifndef MITIBENCH_TEST_TRACES_H
#define MITIBENCH_TEST_TRACES_H

#include "unit.h"

#include "mitibench/file.h"
#include "mitibench/statistics.h"

static const char *const TRACES[] = {"cpu-a",  "cpu-b",     "cpu-c",     "pipe-a",   "pipe-b",
                                     "pipe-c", "syscall-a", "syscall-b", "syscall-c"};

/* The logarithms of the elapsed times, which are the second column. */
static inline struct values read_trace(struct arena *arena, const char *name)
{
    struct error err;
    char *rest = file_read_text(arena, fixture_path(arena, phrase_of("statistics/traces/%s.txt", name).text),
                                MIB, &err);
    require(rest);
    VECTOR(double) times = {0};
    for (const char *line; (line = text_next_line(&rest));) {
        if (line[0] == '#')
            continue;
        const struct strings columns = text_words(arena, line);
        double nanoseconds;
        require(columns.count == 4 && number_parse(columns.items[1], &nanoseconds));
        *VECTOR_ADD(arena, times) = log(nanoseconds);
    }
    require(times.count > 2 * USUAL_ROUNDS);
    return (struct values){times.items, times.count};
}

#endif
