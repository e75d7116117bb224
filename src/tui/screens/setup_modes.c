/* The menu in which a boot toggle's modes are ticked: one is set, and several are compared. */
#include "setup_modes.h"

#include "../dialog.h"
#include "setup_state.h"

#include "mitibench/boot_mode.h"

static const char *architecture(const struct app *app)
{
    return text_or(app->options.architecture, app->survey.machine.facts[FACT_ARCHITECTURE]);
}

const char *setup_modes_why_not(const struct app *app)
{
    const int index = setup_selected(app, PANE_TOGGLES);
    if (app->setup->pane != PANE_TOGGLES || index < 0 || setup_is_fold(index) ||
        !toggle_kind_of(&toggles[index])->needs_boot)
        return "Only a boot toggle has modes. Select one under \"Set at boot\".";
    struct arena scratch = {0};
    const int count = toggle_values(&scratch, &toggles[index], architecture(app)).count;
    arena_free(&scratch);
    return count > 2 ? NULL : "This toggle is only on or off.";
}

static bool is_ticked(const struct setup_state *setup, int index, const char *value)
{
    const enum choice choice = setup->choices[index];
    if (choice == CHOICE_MODES)
        return strings_find(&setup->modes[index], value) >= 0;
    if (text_equal(value, "off"))
        return choice == CHOICE_OFF || choice == CHOICE_BOTH;
    return text_equal(value, "on") && (choice == CHOICE_ON || choice == CHOICE_BOTH);
}

static enum choice choice_of(const struct strings *ticked)
{
    const bool has_off = strings_find(ticked, "off") >= 0, has_on = strings_find(ticked, "on") >= 0;
    if (!ticked->count)
        return CHOICE_KEEP;
    if (ticked->count == 1 && has_off)
        return CHOICE_OFF;
    if (ticked->count == 1 && has_on)
        return CHOICE_ON;
    return ticked->count == 2 && has_off && has_on ? CHOICE_BOTH : CHOICE_MODES;
}

static void choose_mode(struct app *app, const struct menu_item *item)
{
    struct setup_state *setup = app->setup;
    const int index = setup_selected(app, PANE_TOGGLES);
    const struct strings values = toggle_values(&app->arena, &toggles[index], architecture(app));
    struct strings ticked = {0};
    setup_drop_opening_choices(app, index);
    EACH (value, values)
        if (is_ticked(setup, index, *value) != text_equal(*value, item->data))
            strings_add(&app->arena, &ticked, *value);
    setup->modes[index] = ticked;
    setup->choices[index] = choice_of(&ticked);
    /* The rows are not listed anew, which could fold this one away under the menu. */
    setup_replan(app);
}

static void fill_modes(const struct app *app, struct menu *menu)
{
    struct arena *arena = menu->arena;
    const struct setup_state *setup = app->setup;
    const int index = setup_selected(app, PANE_TOGGLES);
    const struct strings values = toggle_values(arena, &toggles[index], architecture(app));
    const char *help =
        arena_printf(arena, "One ticked mode is set; several are compared with the first. %s",
                     setup->planned_session || setup->needs_setup ? plan_command_line(arena, &setup->plan)
                                                                  : setup->refusal.message);
    EACH (value, values) {
        const char *label =
            arena_printf(arena, "[%c] %s", is_ticked(setup, index, *value) ? 'x' : ' ', *value);
        const char *parameter = toggle_value_parameter(arena, &toggles[index], *value, architecture(app));
        menu_add(menu, (struct menu_item){label, text_or(parameter, "the kernel's default"), help,
                                          choose_mode, *value});
    }
}

void setup_modes_open(struct app *app)
{
    dialog_menu(app,
                arena_printf(&app->arena, "Modes of %s", toggles[setup_selected(app, PANE_TOGGLES)].name),
                fill_modes);
}
