/* Imports one file. Its menu holds the options of `import`, which count for that file alone. */
#include "file_options.h"

#include "dialog.h"

#include "mitibench/file.h"
#include "mitibench/import.h"

#include <stddef.h>
#include <sys/stat.h>
#include <unistd.h>

struct file_options {
    const char *path;
    const char *configurations, *results, *values, *decimal, *direction, *workload, *format;
    const char *refusal; /* of the latest try, or NULL */
};

#define AT(member) offsetof(struct file_options, member), 0, 0

static const struct field fields[] = {
    {"configurations", FIELD_TEXT, "COLUMNS",
     "In a table, the columns that name configurations, or that each hold one's figures. Give headers or "
     "numbers, with commas between.",
     AT(configurations)},
    {"results", FIELD_TEXT, "COLUMNS", "In a table, the columns that name results.", AT(results)},
    {"values", FIELD_TEXT, "COLUMNS", "In a table, the columns that hold the measured figures.", AT(values)},
    {"decimal", FIELD_CHOICE, "point|comma", "The decimal mark, where the file leaves it ambiguous.",
     AT(decimal)},
    {"direction", FIELD_CHOICE, "lower|higher", "Which is better, where the file does not say.",
     AT(direction)},
    {"as", FIELD_TEXT, "WORKLOAD", "Reads the file as the saved output of this workload's program.",
     AT(workload)},
    {"format", FIELD_TEXT, "FORMAT", "The only format to try.", AT(format)},
};

static struct strings list_of(struct arena *arena, const char *text)
{
    struct strings list = {0};
    if (text)
        strings_add(arena, &list, text);
    return list;
}

static struct session *read_file(struct app *app, const struct file_options *file, struct error *err)
{
    struct arena *arena = &app->frame.arena;
    struct import_options options = {.workload = file->workload,
                                     .format = file->format,
                                     .columns = {list_of(arena, file->configurations),
                                                 list_of(arena, file->results),
                                                 list_of(arena, file->values)}};
    if (file->decimal)
        options.decimal = text_equal(file->decimal, "comma") ? DECIMAL_COMMA : DECIMAL_POINT;
    return import_file(file->path, &options, err);
}

static void store(struct app *app, struct session *session)
{
    const struct file_options *file = app->file_options;
    struct error err;
    bool known;
    if (!history_import(&app->history, session, direction_from_name(file->direction), &known, &err)) {
        app_fail(app, &err);
        return;
    }
    if (app->mark_count && app->mark_count < MAX_MARKS)
        app->marks[app->mark_count++] = (struct mark){session->id, WHOLE_SESSION};
    app->opened_session = session->id;
    app_show(app, SCREEN_COMPARE);
    app_say(app, "%s is %ssession %d.", path_name(file->path), known ? "already " : "now ", session->id);
}

static bool open_file(struct app *app)
{
    struct error err;
    struct session *session = read_file(app, app->file_options, &err);
    if (!session) {
        app->file_options->refusal = arena_copy(&app->arena, err.message);
        return false;
    }
    store(app, session);
    session_free(session);
    return true;
}

static void choose_open(struct app *app, const struct menu_item *item)
{
    (void)item;
    if (!open_file(app))
        app_say(app, "It cannot be read with these options; the reason stands above.");
}

static bool set_value(struct app *app, const struct field *field, const char *text, struct error *err)
{
    return field_set(&app->arena, app->file_options, field, text_or(text, NULL), err);
}

static bool accept_value(struct app *app, const char *text, struct error *err)
{
    return set_value(app, app->prompt.data, text, err);
}

static void choose_field(struct app *app, const struct menu_item *item)
{
    const struct field *field = item->data;
    struct error err;
    if (field->type != FIELD_CHOICE)
        dialog_ask_field(app, phrase_of("--%s %s:", field->name, field->argument).text, item->value, field,
                         accept_value);
    else if (!set_value(app, field, dialog_next_choice(app, field, item->value), &err))
        app_fail(app, &err);
}

static void fill_options(const struct app *app, struct menu *menu)
{
    struct arena *arena = menu->arena;
    const struct file_options *file = app->file_options;
    const struct strings formats = import_format_names(arena);
    menu->notice = file->refusal;
    menu_add(menu, (struct menu_item){"(open it)", NULL, "Reads the file with the options below.",
                                      choose_open, NULL});
    for (const struct field *field = fields; field < fields + COUNT_OF(fields); field++) {
        const struct strings value = field_get(arena, file, field);
        const char *help = field->help;
        if (text_equal(field->name, "format"))
            help = arena_printf(arena, "%s It is one of: %s.", help, strings_join(arena, &formats, ", "));
        menu_add(menu,
                 (struct menu_item){field->name, strings_join(arena, &value, ""), help, choose_field, field});
    }
}

static void begin(struct app *app, const char *path)
{
    app->file_options = ARENA_ARRAY(&app->arena, struct file_options, 1);
    app->file_options->path = path;
}

static void show_menu(struct app *app)
{
    dialog_menu(app, arena_printf(&app->arena, "How to read %s", path_name(app->file_options->path)),
                fill_options);
}

bool file_options_try(struct app *app, const char *path, struct error *err)
{
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return error_system(err, "cannot read %s", path);
    if (!S_ISREG(status.st_mode))
        return error_refuse(err, "%s is not a plain file; `mitibench import` reads pipes", path);
    begin(app, path);
    if (!open_file(app))
        show_menu(app);
    return true;
}

void file_options_open(struct app *app, const char *path)
{
    begin(app, path);
    show_menu(app);
}
