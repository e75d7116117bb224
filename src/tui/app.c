/* Opens and closes the console's state, and changes its screen and its message. */
#include "app.h"

#include "mitibench/campaign.h"

#include <stdio.h>

const struct screen_ops *app_screen(const struct app *app)
{
    return app->screens[app->screen];
}

void app_open(struct app *app, const struct screen_ops *const *screens, struct survey survey,
              struct history history)
{
    *app = (struct app){.screens = screens,
                        .survey = survey,
                        .history = history,
                        .theme = theme_plain(),
                        .theme_changed = true,
                        .options = plan_default(),
                        .run = {.link = -1}};
    app->exposure = campaign_exposure(&(struct system){&app->arena, ""});
    for (enum screen screen = 0; screen < SCREEN_COUNT; screen++)
        app->screens[screen]->open(app);
}

void app_close(struct app *app)
{
    json_decref(app->pending.plan);
    comparison_free(app->live);
    run_close(&app->run);
    for (enum screen screen = 0; screen < SCREEN_COUNT; screen++) {
        if (app->screens[screen]->close)
            app->screens[screen]->close(app);
        regex_free(app->filters[screen].regex);
    }
    arena_free(&app->frame.arena);
    arena_free(&app->arena);
}

void app_show(struct app *app, enum screen screen)
{
    if (screen != app->screen)
        app->previous_screen = app->screen;
    app->screen = screen;
    app->panel = (struct panel){0};
    if (app->screens[screen]->enter)
        app->screens[screen]->enter(app);
}

void app_say(struct app *app, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(app->message.message, sizeof app->message.message, format, arguments);
    va_end(arguments);
    app->message_role = ROLE_TITLE;
}

void app_fail(struct app *app, const struct error *err)
{
    app->message = *err;
    app->message_role = ROLE_ERROR;
}

bool app_filter_passes(const struct app *app, enum screen screen, const char *a, const char *b)
{
    struct regex *regex = app->filters[screen].regex;
    return !regex || regex_matches(regex, a) || regex_matches(regex, b);
}
