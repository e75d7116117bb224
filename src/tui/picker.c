/* The file picker: it walks through folders, and adds a file of results to the history. */
#include "picker.h"

#include "dialog.h"

#include "mitibench/file.h"
#include "mitibench/import.h"

#include <stdlib.h>
#include <sys/stat.h>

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
    struct session *session = import_file(path, &(struct import_options){.decimal = DECIMAL_UNKNOWN}, err);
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
    const char *path = dialog_path(app, text);
    return go_to(app, *path == '/' ? path : arena_printf(&app->arena, "%s/%s", app->folder, path), err);
}

static void choose_file(struct app *app, const struct menu_item *item)
{
    struct error err;
    if (!item->data) {
        dialog_ask_path(app, "File or folder:", "", accept_path);
        app->prompt.folder = app->folder;
    } else if (!go_to(app, arena_printf(&app->arena, "%s/%s", app->folder, (const char *)item->data), &err)) {
        app_fail(app, &err);
    }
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

void picker_open(struct app *app)
{
    struct error err;
    if (!go_to(app, text_or(app->folder, "."), &err))
        app_fail(app, &err);
}
