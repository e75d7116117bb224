/* The help page, drawn from the tables of bindings. */
#include "help.h"

static void describe(struct canvas *canvas, const char *keys, const char *help)
{
    const int first = canvas->count;
    canvas_wrap(canvas, ROLE_TEXT, phrase_of("   %-16s", keys).text, help);
    for (int i = 0; i < 3 + text_width(keys); i++)
        canvas->items[first]->items[i].role = ROLE_KEY;
}

/* With an app, a key that does not apply now is followed by the reason. */
static void describe_keymap(const struct app *app, struct canvas *canvas, const char *title,
                            const struct keymap *keymap)
{
    line_printf(canvas_line(canvas), ROLE_TITLE, " %s", title);
    EACH (binding, *keymap) {
        struct phrase keys = {""};
        for (int i = 0; i < COUNT_OF(binding->keys) && binding->keys[i]; i++)
            keys = phrase_of("%s%s%s", keys.text, i ? " " : "", key_name(binding->keys[i]).text);
        describe(canvas, keys.text, binding->help);
        const char *why_not = app ? binding_why_not(app, binding) : NULL;
        if (why_not)
            canvas_wrap(canvas, ROLE_QUIET, phrase_of("   %-16sNot now: ", "").text, why_not);
    }
}

void help_draw(const struct app *app, struct canvas *canvas, const struct keymap *common,
               const struct keymap *moving)
{
    describe_keymap(app, canvas, app_screen(app)->name, &app_screen(app)->keymap);
    describe_keymap(app, canvas, "Everywhere", common);
    describe_keymap(app, canvas, "Moving", moving);
    line_add(canvas_line(canvas), ROLE_TITLE, " Terminal");
    describe(canvas, "Ctrl-L", "Repaint");
    describe(canvas, "Ctrl-Z", "Suspend; the trial in flight is repeated");
    describe(canvas, "Ctrl-C", "Stop the run, or quit when idle");
    describe(canvas, "Mouse", "Click tabs, rows and keys; click the selected row to change it");
    line_add(canvas_line(canvas), ROLE_TITLE, " Reading a cost");
    describe(canvas, "+7.3%", "Extra time for the same work, whatever the unit");
    describe(canvas, "[6.5, 7.6]", "Its interval; at most one report in 20 has any that misses");
    describe(canvas, "===", "A cost or saving whose interval is clear of zero");
    describe(canvas, "---", "A change that nothing confirms: one boot or layout a side, or no interval");
    describe(canvas, "=", "The same: no difference beyond the margin");
    describe(canvas, "~", "Unclear: the interval includes zero, and more than the margin");
    describe(canvas, "?", "Unconfirmed: too few rounds, boots or layouts stand behind it");
    describe(canvas, "*", "Timed under an emulator, and no hardware's cost");
    describe(canvas, "> <", "The selected cost in the table");
    for (enum screen screen = 0; screen < SCREEN_COUNT; screen++)
        if (screen != app->screen)
            describe_keymap(NULL, canvas, app->screens[screen]->name, &app->screens[screen]->keymap);
}
