/* The Options menu: the theme, and the fields of the plan or, in Compare, of the comparison. */
#include "options.h"

#include "dialog.h"
#include "screens/command_form.h"
#include "screens/compare_baseline.h"
#include "screens/compare_state.h"
#include "screens/setup_state.h"

#include "mitibench/command_line.h"

#include <string.h>

/* Labels may hold spaces, so in Compare a semicolon separates a list. */
static const char *list_separator(const struct app *app)
{
    return app->screen == SCREEN_COMPARE ? "; " : " ";
}

/* In a plan's list, a value with spaces stands in quotes. */
static bool split_words(struct arena *arena, const char *text, struct strings *words, struct error *err)
{
    *words = text_words(arena, text);
    if (!strpbrk(text, "'\""))
        return true;
    const char *line = arena_printf(arena, "values %s", text); /* a first word with = would be a variable */
    if (command_line_needs_shell(line))
        return error_refuse(err, "put each value that has spaces or signs in single quotes, and close them");
    if (!command_line_parse(arena, line, &(struct named_texts){0}, words, err))
        return false;
    *words = (struct strings){words->items + 1, words->count - 1, words->count - 1};
    return true;
}

static const char *shown_value(const struct app *app, struct arena *arena, const struct field *field,
                               const struct strings *texts)
{
    const bool is_quoted = field->type == FIELD_LIST && app->screen != SCREEN_COMPARE;
    struct strings shown = {0};
    EACH (text, *texts)
        strings_add(arena, &shown, is_quoted ? text_shell_quote(arena, *text) : *text);
    return strings_join(arena, &shown, list_separator(app));
}

static bool set_typed(struct app *app, void *owner, const struct field *field, const char *text,
                      struct error *err)
{
    struct strings texts = {&text, 1, 1};
    if (field->type == FIELD_LIST && app->screen == SCREEN_COMPARE)
        texts = text_split(&app->arena, text, ";");
    else if (field->type == FIELD_LIST && !split_words(&app->arena, text, &texts, err))
        return false;
    field_set(&app->arena, owner, field, NULL, err);
    EACH (item, texts)
        if (**item && !field_set(&app->arena, owner, field, dialog_field_value(app, field, *item), err))
            return false;
    return true;
}

static bool store_field(struct app *app, const struct field *field, const char *text, struct error *err)
{
    if (app->screen == SCREEN_COMPARE) {
        struct comparison_options changed = app->comparing->options;
        return set_typed(app, &changed, field, text, err) && compare_change(app, changed, err);
    }
    struct plan changed = app->options;
    if (!set_typed(app, &changed, field, text, err))
        return false;
    app->options = changed;
    setup_replan(app);
    return true;
}

static bool accept_field(struct app *app, const char *text, struct error *err)
{
    return store_field(app, app->prompt.data, text, err);
}

static void choose_field(struct app *app, const struct menu_item *item)
{
    const struct field *field = item->data;
    struct error err;
    if (app->screen == SCREEN_COMPARE && text_equal(field->name, "baseline")) {
        compare_choose_baseline(app);
        return;
    }
    if (field->type == FIELD_FLAG || field->type == FIELD_CHOICE) {
        if (!store_field(app, field, dialog_next_choice(app, field, item->value), &err))
            app_fail(app, &err);
        return;
    }
    dialog_ask_field(app,
                     phrase_of("--%s %s%s:", field->name, field->argument,
                               field->type == FIELD_LIST ? phrase_of("%s...", list_separator(app)).text : "")
                         .text,
                     item->value, field, accept_field);
}

static void choose_theme(struct app *app, const struct menu_item *item)
{
    struct error err;
    const struct strings names = theme_names(&app->frame.arena);
    const char *name =
        names.count ? names.items[(strings_find(&names, item->value) + 1) % names.count] : "default";
    app->theme_changed = true;
    if (!theme_choose(name, &err) || !theme_load(name, &app->theme, &err))
        app_fail(app, &err);
}

static void add_fields(const struct app *app, struct menu *menu, const void *owner,
                       const struct field *fields, int count)
{
    for (const struct field *field = fields; field < fields + count; field++) {
        if (fields == plan_fields && setup_is_command_option(field))
            continue;
        const struct strings texts = field_get(menu->arena, owner, field);
        const char *help = arena_printf(
            menu->arena, "%s: %s.", app->screen == SCREEN_COMPARE ? "In this comparison" : "For the next run",
            field->help);
        menu_add(menu, (struct menu_item){field->name, shown_value(app, menu->arena, field, &texts), help,
                                          choose_field, field});
    }
}

void options_fill(const struct app *app, struct menu *menu)
{
    menu_add(menu, (struct menu_item){"theme", theme_chosen(menu->arena),
                                      "The colours. The choice is remembered.", choose_theme, NULL});
    if (app->screen == SCREEN_COMPARE) {
        add_fields(app, menu, &app->comparing->options, comparison_fields, comparison_field_count);
        return;
    }
    setup_fill_options(app, menu);
    command_form_add_option(app, menu);
    add_fields(app, menu, &app->options, plan_fields, plan_field_count);
}
