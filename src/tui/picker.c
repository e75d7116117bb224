/* The file picker: it walks through folders, to a file of results. */
#include "picker.h"

#include "dialog.h"
#include "file_options.h"

#include "mitibench/file.h"

#include <stdlib.h>
#include <sys/stat.h>

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* The rows above the folder's names. */
enum { FIXED_ROWS = 2 };

/* NULL unless a plain file is selected. */
static const char *selected_file(const struct app *app, struct arena *arena)
{
    const int index = app->panel.cursor.at - FIXED_ROWS;
    struct stat status;
    if (index < 0 || index >= app->folder_names.count)
        return NULL;
    const char *path = path_join(arena, app->folder, app->folder_names.items[index]);
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? path : NULL;
}

static const char *why_no_options(const struct app *app)
{
    struct arena scratch = {0};
    const bool is_file = selected_file(app, &scratch) != NULL;
    arena_free(&scratch);
    return is_file ? NULL : "Select a file first.";
}

static void open_with_options(struct app *app)
{
    file_options_open(app, selected_file(app, &app->arena));
}

static const struct binding bindings[] = {
    {{INPUT_ENTER}, "Open", NULL, .act = panel_choose},
    {{'e'}, "Open with options", NULL, .act = open_with_options, .why_not = why_no_options},
    {{INPUT_ESCAPE}, "Close", NULL, .act = dialog_close},
};

static void fill_picker(const struct app *app, struct menu *menu);

static bool go_to(struct app *app, const char *path, struct error *err)
{
    if (!is_folder(path))
        return file_options_try(app, path, err);
    char *real = realpath(path, NULL);
    app->folder = arena_copy(&app->arena, real ? real : path);
    free(real);
    app->folder_names = file_list(&app->arena, app->folder);
    dialog_menu(app, arena_printf(&app->arena, "Open %s", app->folder), fill_picker);
    app->panel.form_keys = (struct keymap)KEYMAP(bindings);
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
