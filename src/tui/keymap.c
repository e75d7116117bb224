#include "app.h"

const struct binding *keymap_find(const struct keymap *keymap, int key)
{
    EACH (binding, *keymap)
        for (int i = 0; i < COUNT_OF(binding->keys); i++)
            if (key && binding->keys[i] == key)
                return binding;
    return NULL;
}

struct phrase key_name(int key)
{
    static const struct {
        int key;
        const char *name;
    } names[] = {
        {' ', "Space"},
        {INPUT_TAB, "Tab"},
        {INPUT_ENTER, "Enter"},
        {INPUT_ESCAPE, "Esc"},
        {INPUT_BACKSPACE, "Backspace"},
        {INPUT_UP, "Up"},
        {INPUT_DOWN, "Down"},
        {INPUT_LEFT, "Left"},
        {INPUT_RIGHT, "Right"},
        {INPUT_PAGE_UP, "PgUp"},
        {INPUT_PAGE_DOWN, "PgDn"},
        {INPUT_HOME, "Home"},
        {INPUT_END, "End"},
        {INPUT_DELETE, "Del"},
    };
    for (int i = 0; i < COUNT_OF(names); i++)
        if (names[i].key == key)
            return phrase_of("%s", names[i].name);
    if (key > INPUT_F0)
        return phrase_of("F%d", key - INPUT_F0);
    return key < ' ' ? phrase_of("Ctrl-%c", key + '@') : phrase_of("%c", key);
}

static void describe(struct canvas *canvas, const char *keys, const char *help)
{
    const int first = canvas->count;
    canvas_wrap(canvas, ROLE_TEXT, phrase_of("   %-16s", keys).text, help);
    for (int i = 0; i < 3 + text_width(keys); i++)
        canvas->items[first]->items[i].role = ROLE_KEY;
}

static void describe_keymap(struct canvas *canvas, const char *title, const struct keymap *keymap)
{
    line_printf(canvas_line(canvas), ROLE_TITLE, " %s", title);
    EACH (binding, *keymap) {
        struct phrase keys = {""};
        for (int i = 0; i < COUNT_OF(binding->keys) && binding->keys[i]; i++)
            keys = phrase_of("%s%s%s", keys.text, i ? " " : "", key_name(binding->keys[i]).text);
        describe(canvas, keys.text, binding->help);
    }
}

void keymap_help(const struct app *app, struct canvas *canvas)
{
    describe_keymap(canvas, app_view(app)->name, &app_view(app)->keymap);
    describe_keymap(canvas, "Everywhere", &common_keymap);
    describe_keymap(canvas, "Moving", &moving_keymap);
    line_add(canvas_line(canvas), ROLE_TITLE, " Terminal");
    describe(canvas, "Ctrl-L", "Repaint");
    describe(canvas, "Ctrl-Z", "Suspend; the trial in flight is repeated");
    describe(canvas, "Ctrl-C", "Stop the run, or quit when idle");
    describe(canvas, "Mouse", "Click tabs, rows and keys; click the selected row to change it");
    line_add(canvas_line(canvas), ROLE_TITLE, " Reading a cost");
    describe(canvas, "+7.3%", "Extra time for the same work, whatever the unit");
    describe(canvas, "[6.5, 7.6]", "Its interval; at most one report in 20 has any that misses");
    describe(canvas, "===", "A cost or saving whose interval is clear of zero");
    describe(canvas, "---", "A change that nothing confirms: one boot a side, or no interval");
    describe(canvas, "~", "The interval includes zero");
    describe(canvas, "> <", "The bar is clipped");
    for (enum screen screen = 0; screen < SCREEN_COUNT; screen++)
        if (screen != app->screen)
            describe_keymap(canvas, views[screen]->name, &views[screen]->keymap);
}
