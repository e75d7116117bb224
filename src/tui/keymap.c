/* Finds the binding of a key, says whether it applies, and names keys. */
#include "keymap.h"

const char *binding_why_not(const struct app *app, const struct binding *binding)
{
    return binding->why_not ? binding->why_not(app) : NULL;
}

const char *binding_label(const struct app *app, const struct binding *binding)
{
    if (binding_why_not(app, binding))
        return NULL;
    return binding->label_now ? binding->label_now(app) : binding->label;
}

static bool has_key(const struct binding *binding, int key)
{
    for (int i = 0; i < COUNT_OF(binding->keys); i++)
        if (key && binding->keys[i] == key)
            return true;
    return false;
}

const struct binding *keymap_find(const struct app *app, const struct keymap *keymap, int key)
{
    const struct binding *first = NULL;
    EACH (binding, *keymap) {
        if (!has_key(binding, key))
            continue;
        if (!binding_why_not(app, binding))
            return binding;
        if (!first)
            first = binding;
    }
    return first;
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
