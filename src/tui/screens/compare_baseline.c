/* The Compare screen's list of baselines: the usual ones, a setting on each machine, or one configuration. */
#include "compare_baseline.h"

#include "../dialog.h"
#include "compare_state.h"
#include "mitibench/shorten.h"

static void choose(struct app *app, const struct menu_item *item)
{
    struct comparison_options options = app->comparing->options;
    struct error err;
    options.baseline = arena_copy(&app->arena, item->data);
    app->panel = (struct panel){0};
    if (!compare_rebuild(app, options, &err))
        app_fail(app, &err);
}

static void fill_baselines(const struct app *app, struct menu *menu)
{
    struct arena *arena = menu->arena;
    const struct comparison *comparison = app->comparing->comparison;
    if (!comparison)
        return;
    struct strings names = {0};
    EACH (column, comparison->columns)
        if (column->group)
            strings_add_once(arena, &names, column->setting);
    const int settings = names.count;
    EACH (column, comparison->columns)
        strings_add(arena, &names, column->label);
    const struct strings shown = shorten_distinct(arena, &names, app->width - (int)sizeof "  (*)  ");
    const char *present = comparison->options.baseline;
    menu_add(menu,
             (struct menu_item){present ? "( ) the usual" : "(*) the usual", NULL,
                                "The unprotected configuration of each session or machine.", choose, NULL});
    for (int i = 0; i < names.count; i++) {
        const char *help =
            i < settings
                ? arena_printf(arena, "Compares each machine with its own %s.", names.items[i])
                : arena_printf(arena, "Compares every other configuration with %s, of %s.", names.items[i],
                               comparison->columns.items[i - settings].session->name);
        const char *label =
            arena_printf(arena, "(%c) %s", text_equal(present, names.items[i]) ? '*' : ' ', shown.items[i]);
        menu_add(menu, (struct menu_item){label, NULL, help, choose, names.items[i]});
    }
}

void compare_choose_baseline(struct app *app)
{
    dialog_menu(app, "Baseline", fill_baselines);
}
