/* PTS's text as clean lines, whatever a terminal, a mail program or a web page did to it. */
#ifndef MITIBENCH_PTS_TEXT_LINES_H
#define MITIBENCH_PTS_TEXT_LINES_H

#include "mitibench/text.h"

/* Pieces of patterns. */
#define PTS_DIRECTION "[<>] +(Lower|Higher) Is Better"
#define PTS_SUMMARY "MIN: \\S+ +AVG: (\\S+) +MAX: \\S+"

struct pts_line {
    const char *text; /* trimmed */
    int number;       /* in the file */
    bool tabbed;      /* it started with a tab, as a system's components do */
};

struct pts_lines {
    struct pts_line *items;
    int count, capacity;
    bool flattened; /* some line breaks had to be inferred */
};

struct pts_lines pts_lines_read(struct arena *arena, const char *text);

#endif
