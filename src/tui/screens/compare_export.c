/* The Compare screen's Export menu: it asks for a format and a file, and writes the comparison. */
#include "compare_export.h"

#include "../dialog.h"
#include "compare_state.h"
#include "mitibench/export.h"
#include "mitibench/file.h"

enum { TEXT_WIDTH = 79 };

static bool write_export(struct app *app, bool force, struct error *err)
{
    const struct compare_state *state = app->comparing;
    const struct export_request request = {.format = state->export_format,
                                           .width = TEXT_WIDTH,
                                           .path = state->export_path,
                                           .history_folder = app->history.folder,
                                           .force = force,
                                           .identify = state->export_identifies};
    if (!export_write(&request, state->picks, state->pick_count, state->options, err))
        return false;
    app_say(app, "Wrote %s%s.", state->export_path,
            state->options.filter ? ", with what the filter shows" : "");
    return true;
}

static void overwrite(struct app *app)
{
    struct error err;
    if (!write_export(app, true, &err))
        app_fail(app, &err);
}

static bool accept_export(struct app *app, const char *text, struct error *err)
{
    if (!*text)
        return error_refuse(err, "Type a file name, or press Esc.");
    app->comparing->export_path = dialog_path(app, text);
    if (!file_exists(app->comparing->export_path))
        return write_export(app, false, err);
    const char *why_unavailable = export_why_unavailable(app->comparing->export_path, &(struct strings){0});
    const struct phrase question = why_unavailable
                                       ? phrase_of("%.24s %s. Replace it?", path_name(text), why_unavailable)
                                       : phrase_of("Replace %.60s?", text);
    dialog_confirm(app, question.text, overwrite);
    return true;
}

static void choose_format(struct app *app, const struct menu_item *item)
{
    struct compare_state *state = app->comparing;
    state->export_format = item->data;
    app->panel = (struct panel){0};
    dialog_ask_path(
        app, "Write to:",
        phrase_of("mitibench-%d%s", state->picks[0].session->id, state->export_format->extension).text,
        accept_export);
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
