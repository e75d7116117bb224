/* Colour roles as data: themes/NAME.json, or the same in the user's configuration folder. */
#ifndef MITIBENCH_THEME_H
#define MITIBENCH_THEME_H

#include "mitibench/canvas.h"
#include "mitibench/error.h"

enum { THEME_FORMAT = 1, COLOUR_DEFAULT = -1 };

struct style {
    int foreground, background; /* 0 to 255, or COLOUR_DEFAULT */
    bool bold, reverse, underline;
};

struct theme {
    struct style styles[ROLE_COUNT];
};

/* Without colours. It needs no file, and is what a theme's missing roles fall back on last. */
struct theme theme_plain(void);
/* `name` is a theme's name or a file's path. NULL takes the user's saved choice, else "default";
 * and no colours at all when NO_COLOR is set. On failure, *theme is the plain one. */
bool theme_load(const char *name, struct theme *theme, struct error *err);
struct strings theme_names(struct arena *arena);
/* The user's saved choice, else "default". */
const char *theme_chosen(struct arena *arena);
bool theme_choose(const char *name, struct error *err);

#endif
