/* The ncurses console. */
#ifndef MITIBENCH_CONSOLE_H
#define MITIBENCH_CONSOLE_H

#include "mitibench/error.h"

struct console_options {
    const char *theme; /* NULL: the user's choice */
    bool ascii;        /* draw and show nothing but ASCII */
    bool no_mouse;
};

/* Returns when the user quits or the terminal goes, with the terminal restored and no child left. */
bool console_main(const struct console_options *options, struct error *err);

#endif
