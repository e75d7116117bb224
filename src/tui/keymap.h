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
    /* Optional. Returns NULL while the key applies. Otherwise the key leaves the key bar, and pressing it
     * shows the sentence returned. It is asked for each frame, so it must be quick. */
    const char *(*why_not)(const struct app *app);
    /* Optional. Takes the place of `label`; NULL from it keeps the key out of the key bar. */
    const char *(*label_now)(const struct app *app);
};

struct keymap {
    const struct binding *items;
    int count;
};

#define KEYMAP(bindings)                                                                                     \
    {                                                                                                        \
        bindings, COUNT_OF(bindings)                                                                         \
    }

/* Of the bindings of that key, the first that applies, or else the first; NULL when the key is not bound. */
const struct binding *keymap_find(const struct app *app, const struct keymap *keymap, int key);
/* NULL while the binding applies. */
const char *binding_why_not(const struct app *app, const struct binding *binding);
/* What the key bar shows now; NULL for nothing. */
const char *binding_label(const struct app *app, const struct binding *binding);
struct phrase key_name(int key);

#endif
