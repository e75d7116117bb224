/* Opening other people's files, and exporting the comparison. */
#include "screens/compare_state.h"

#include "mitibench/export.h"
#include "mitibench/file.h"
#include "mitibench/import.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { TEXT_WIDTH = 79 };

/* No shell reads what is typed here, so ~ is ours to expand. */
static const char *expand_home(struct app *app, const char *path)
{
    return (text_starts(path, "~/") || text_equal(path, "~")) && getenv("HOME")
               ? arena_printf(&app->arena, "%s%s", getenv("HOME"), path + 1)
               : arena_copy(&app->arena, path);
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool open_file(struct app *app, const char *path, struct error *err)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return error_refuse(err, "%s is not a plain file; `mitibench import` reads pipes", path);
    bool known;
    struct session *session = import_file(path, &(struct import_options){DECIMAL_UNKNOWN}, err);
    const bool stored = session && history_import(&app->history, session, DIRECTION_UNKNOWN, &known, err);
    if (stored) {
        if (app->mark_count && app->mark_count < MAX_MARKS)
            app->marks[app->mark_count++] = (struct mark){session->id, WHOLE_SESSION};
        app->opened_session = session->id;
        app_show(app, SCREEN_COMPARE);
        app_say(app, "%s is %ssession %d.", path_name(path), known ? "already " : "now ", session->id);
    }
    session_free(session);
    return stored;
}

static void fill_picker(const struct app *app, struct menu *menu);

static bool go_to(struct app *app, const char *path, struct error *err)
{
    if (!is_folder(path))
        return open_file(app, path, err);
    char *real = realpath(path, NULL);
    app->folder = arena_copy(&app->arena, real ? real : path);
    free(real);
    app->folder_names = file_list(&app->arena, app->folder);
    dialog_menu(app, arena_printf(&app->arena, "Open %s", app->folder), fill_picker);
    return true;
}

static bool accept_path(struct app *app, const char *text, struct error *err)
{
    const char *path = expand_home(app, text);
    return go_to(app, *path == '/' ? path : arena_printf(&app->arena, "%s/%s", app->folder, path), err);
}

static void choose_file(struct app *app, const struct menu_item *item)
{
    struct error err;
    if (!item->data)
        dialog_ask(app, "File or folder:", "", accept_path);
    else if (!go_to(app, arena_printf(&app->arena, "%s/%s", app->folder, (const char *)item->data), &err))
        app_fail(app, &err);
}

static void fill_picker(const struct app *app, struct menu *menu)
{
    static const char help[] = "Enter opens a folder, or adds a file to the history: Phoronix Test Suite or "
                               "hyperfine results, output of `time`, a table, or an export of ours.";
    menu_add(menu, (struct menu_item){"(type a path)", NULL, help, choose_file, NULL});
    menu_add(menu, (struct menu_item){"../", NULL, help, choose_file, ".."});
    EACH (name, app->folder_names) {
        const bool folder = is_folder(arena_printf(menu->arena, "%s/%s", app->folder, *name));
        menu_add(menu, (struct menu_item){arena_printf(menu->arena, "%s%s", *name, folder ? "/" : ""), NULL,
                                          help, choose_file, *name});
    }
}

void files_open(struct app *app)
{
    struct error err;
    if (!go_to(app, text_or(app->folder, "."), &err))
        app_fail(app, &err);
}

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
    app_say(app, "Wrote %s.", state->export_path);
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
    app->comparing->export_path = expand_home(app, text);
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
    dialog_ask(app, "Write to:",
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
                                          "Writes this comparison, with its options, as one file.",
                                          choose_format, format});
    menu_add(menu, (struct menu_item){
                       "identify", app->comparing->export_identifies ? "yes" : "no",
                       "Keeps host names, boot lines, paths, secrets and trials' output in this export.",
                       switch_identify, NULL});
}

void files_export(struct app *app)
{
    app->comparing->export_identifies = false;
    if (app->comparing->comparison)
        dialog_menu(app, "Export", fill_formats);
    else
        app_say(app, "There is nothing to export yet.");
}
