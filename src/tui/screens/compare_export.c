/* The Compare screen's Export menu: it asks for a format and a file, and writes the comparison. */
#include "compare_export.h"

#include "../dialog.h"
#include "../export_prompt.h"
#include "compare_state.h"
#include "mitibench/export.h"

static bool write_export(struct app *app, const char *path, bool force, struct error *err)
{
    const struct compare_state *state = app->comparing;
    const struct export_request request = {.format = state->export_format,
                                           .width = EXPORT_TEXT_WIDTH,
                                           .path = path,
                                           .history_folder = app->history.folder,
                                           .force = force,
                                           .identify = state->export_identifies};
    if (!export_write(&request, state->picks, state->pick_count, state->options, err))
        return false;
    app_say(app, "Wrote %s%s.", path, state->options.filter ? ", with what the filter shows" : "");
    return true;
}

static void choose_format(struct app *app, const struct menu_item *item)
{
    struct compare_state *state = app->comparing;
    state->export_format = item->data;
    app->panel = (struct panel){0};
    export_prompt_open(
        app, phrase_of("mitibench-%d%s", state->picks[0].session->id, state->export_format->extension).text,
        write_export);
}

static void switch_identify(struct app *app, const struct menu_item *item)
{
    (void)item;
    app->comparing->export_identifies = !app->comparing->export_identifies;
}

static void fill_formats(const struct app *app, struct menu *menu)
{
    for (const struct export_format *format = export_formats; format < export_formats + export_format_count;
         format++)
        menu_add(menu, (struct menu_item){format->name, format->summary,
                                          "Writes this comparison, with its options and filter, as one file.",
                                          choose_format, format});
    menu_add(menu, (struct menu_item){
                       "identify", app->comparing->export_identifies ? "yes" : "no",
                       "Keeps host names, boot lines, paths, secrets and trials' output in this export.",
                       switch_identify, NULL});
}

void compare_export(struct app *app)
{
    app->comparing->export_identifies = false;
    if (app->comparing->comparison)
        dialog_menu(app, "Export", fill_formats);
    else
        app_say(app, "There is nothing to export yet.");
}
