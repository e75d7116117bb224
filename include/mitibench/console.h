/* The ncurses console. */
#ifndef MITIBENCH_CONSOLE_H
#define MITIBENCH_CONSOLE_H

#include "mitibench/monitor.h"
#include "mitibench/subject_table.h"

/* What the Top screen shows. */
struct top_request {
    struct top_choices choices; /* borrowed */
    enum grouping grouping;
    enum subject_column order;
};

struct console_options {
    const char *theme; /* NULL: the user's choice */
    bool ascii;        /* draw and show nothing but ASCII */
    bool no_mouse;
    const struct top_request *top; /* opens on the Top screen, unless it is NULL */
};

/* Returns when the user quits or the terminal goes, with the terminal restored and no child left. */
bool console_main(const struct console_options *options, struct error *err);

#endif
