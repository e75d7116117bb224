/* Saves the user's own command as a workload file, and asks before it replaces one. */
#include "command_save.h"

#include "../dialog.h"
#include "setup_state.h"

#include "mitibench/catalog.h"
#include "mitibench/file.h"

/* The path of the user's own workload file of that name, or NULL. */
static const char *own_file(struct app *app, const char *name)
{
    const char *shipped = path_data(&app->frame.arena, "catalog");
    EACH (workload, app->survey.registry.workloads)
        if (text_equal(workload->family, name) && workload->recipe &&
            !text_starts(workload->recipe->path, shipped))
            return workload->recipe->path;
    return NULL;
}

/* The ticks and toggles of Setup are no part of the file, so they cannot stand in its way. */
static bool save(struct app *app, const char *name, const char *replaced_path, struct error *err)
{
    struct plan plan = setup_command_plan(app, &app->frame.arena, &app->setup->command);
    plan.save_as = replaced_path ? NULL : name; /* the planner refuses to replace a file */
    struct session *session = planner_plan(&app->survey, &plan, err);
    if (!session)
        return false;
    session->plan.save_as = name;
    const bool is_saved =
        replaced_path ? catalog_save_over(session, replaced_path, err) : catalog_save(session, err);
    session_free(session);
    if (!is_saved)
        return false;
    setup_tick_saved(app, name);
    app_show(app, SCREEN_SETUP);
    app_say(app, "Saved as %s, which is now ticked in place of the command.", name);
    return true;
}

static void replace_confirmed(struct app *app)
{
    const char *name = app->prompt.data;
    struct error err;
    if (!save(app, name, own_file(app, name), &err))
        app_fail(app, &err);
}

static bool accept_name(struct app *app, const char *text, struct error *err)
{
    const char *name = text_lower(&app->arena, text);
    if (!*name)
        return error_refuse(err, "Type a name, or press Esc.");
    if (!own_file(app, name))
        return save(app, name, NULL, err);
    dialog_confirm(app, phrase_of("Replace your workload %s?", name).text, replace_confirmed);
    app->prompt.data = name;
    return true;
}

void command_save_ask(struct app *app)
{
    if (app->setup->command.commands.count)
        dialog_ask(app, "Save as the workload:", text_or(app->setup->saved_name, ""), accept_name);
    else
        app_say(app, "There is no command to save.");
}
