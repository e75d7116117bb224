/* Asks for the file of an export, and before one is replaced. */
#include "export_prompt.h"

#include "dialog.h"
#include "mitibench/export.h"
#include "mitibench/file.h"

static void overwrite(struct app *app)
{
    struct error err;
    if (!app->exporting.write(app, app->exporting.path, true, &err))
        app_fail(app, &err);
}

static bool accept_path(struct app *app, const char *text, struct error *err)
{
    if (!*text)
        return error_refuse(err, "Type a file name, or press Esc.");
    app->exporting.path = dialog_path(app, text);
    if (!file_exists(app->exporting.path))
        return app->exporting.write(app, app->exporting.path, false, err);
    const char *why_unavailable = export_why_unavailable(app->exporting.path, &(struct strings){0});
    const struct phrase question = why_unavailable
                                       ? phrase_of("%.24s %s. Replace it?", path_name(text), why_unavailable)
                                       : phrase_of("Replace %.60s?", text);
    dialog_confirm(app, question.text, overwrite);
    return true;
}

void export_prompt_open(struct app *app, const char *suggested, export_writer write)
{
    app->exporting.write = write;
    dialog_ask_path(app, "Write to:", suggested, accept_path);
}
