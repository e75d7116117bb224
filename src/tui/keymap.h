/* Keys, their names, and the actions bound to them. */
#ifndef MITIBENCH_TUI_KEYMAP_H
#define MITIBENCH_TUI_KEYMAP_H

#include "input.h"
#include "mitibench/number.h"

struct app;

/* One table feeds dispatch, the key bar and the help, so they cannot disagree. */
struct binding {
    int keys[3];       /* the key bar shows the first */
    const char *label; /* NULL: not in the key bar */
    const char *help;
    void (*act)(struct app *app);
};

struct keymap {
    const struct binding *items;
    int count;
};

#define KEYMAP(bindings)                                                                                     \
    {                                                                                                        \
        bindings, COUNT_OF(bindings)                                                                         \
    }

/* NULL when the key is not bound. */
const struct binding *keymap_find(const struct keymap *keymap, int key);
struct phrase key_name(int key);

#endif
