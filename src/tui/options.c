/* The Options menu: the plan's own options, and the theme. */
#include "app.h"

#include <string.h>

static bool store_field(struct app *app, const struct field *field, const char *text, struct error *err)
{
    struct plan changed = app->options;
    plan_set(&app->arena, &changed, field, NULL, err);
    const struct strings texts =
        field->type == FIELD_LIST ? text_words(&app->arena, text) : (struct strings){&text, *text != '\0', 1};
    EACH (item, texts)
        if (!plan_set(&app->arena, &changed, field, *item, err))
            return false;
    app->options = changed;
    setup_replan(app);
    return true;
}

static bool accept_field(struct app *app, const char *text, struct error *err)
{
    return store_field(app, app->prompt.data, text, err);
}

/* After the last comes none. */
static const char *next_of(const struct strings *choices, const char *present)
{
    const int next = strings_find(choices, present) + 1;
    return next < choices->count ? choices->items[next] : "";
}

static void choose_field(struct app *app, const struct menu_item *item)
{
    const struct field *field = item->data;
    struct error err;
    if (field->type == FIELD_FLAG || field->type == FIELD_CHOICE) {
        const struct strings choices = text_split(&app->frame.arena, text_or(field->argument, "yes"), "|");
        if (!store_field(app, field, next_of(&choices, item->value), &err))
            app_fail(app, &err);
        return;
    }
    dialog_ask(app, phrase_of("--%s %s:", field->name, field->argument).text, item->value, accept_field);
    app->prompt.data = field;
}

static void choose_theme(struct app *app, const struct menu_item *item)
{
    struct error err;
    const struct strings names = theme_names(&app->frame.arena);
    const char *name = text_or(next_of(&names, item->value), names.count ? names.items[0] : "default");
    app->theme_changed = true;
    if (!theme_choose(name, &err) || !theme_load(name, &app->theme, &err))
        app_fail(app, &err);
}

void options_fill(const struct app *app, struct menu *menu)
{
    menu_add(menu, (struct menu_item){"theme", theme_chosen(menu->arena),
                                      "The colours. The choice is remembered.", choose_theme, NULL});
    setup_fill_options(app, menu);
    for (const struct field *field = plan_fields; field < plan_fields + plan_field_count; field++) {
        const struct strings texts = plan_get(menu->arena, &app->options, field);
        menu_add(menu,
                 (struct menu_item){
                     field->name, strings_join(menu->arena, &texts, " "),
                     arena_printf(menu->arena, "For the next run: %s. Empty is the default.", field->help),
                     choose_field, field});
    }
}
