/* Plays keys to the console on a made-up machine, and prints its screen.
 *
 *   driver STEP...   a key by its name in the help; type:TEXT; click:X,Y; wheel; size:WxH; dump;
 *                    live:ID shows that session as running, and ended:ID as just ended;
 *                    refresh is as when the run reports; sweep draws the screen at every size;
 *                    to:NAME moves to the row that starts with NAME.
 *
 * With LOCKED_MACHINE in the environment, no CPU mitigation can be switched. */
#include "../../src/tui/chrome.h"
#include "../../src/tui/dispatch.h"
#include "../../src/tui/launch.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct survey made_up_survey(struct arena *arena)
{
    struct survey survey = {.registry = registry_load(arena),
                            .probe = {.speculation = {3, 3, 8}, .retpoline_thunks = 4}};
    const char *const facts[][2] = {{"cpu", "Xeon E5-2650 v4"},
                                    {"cpus", "24"},
                                    {"kernel", "6.12.9"},
                                    {"architecture", "x86_64"},
                                    {"microcode", "0xb000040"},
                                    {"file_system", "ext4"},
                                    {"smt", "off"},
                                    {"smt_control", "notsupported"},
                                    {"pti", "on"}};
    json_t *machine =
        json_pack("{s{ss ss ss ss}}", "vulnerabilities", "mds", "Not affected", "meltdown", "Mitigation: PTI",
                  "spec_store_bypass", "Mitigation: Speculative Store Bypass disabled via prctl",
                  "spectre_v2", "Mitigation: Retpolines; IBPB: conditional; STIBP: disabled");
    for (int i = 0; i < COUNT_OF(facts); i++)
        json_put_text(machine, facts[i][0], facts[i][1]);
    survey.machine = machine_from_json(arena, machine);
    json_decref(machine);
    for (enum control control = 0; control < CONTROL_COUNT; control++) {
        const bool works = control != CONTROL_L1D_FLUSH && control != CONTROL_CORE_SCHED;
        survey.probe.inherited.state[control] = survey.probe.off[control].read_back = SWITCH_OFF;
        survey.probe.on[control] = works ? (struct attempt){0, SWITCH_ON} : (struct attempt){1, SWITCH_OFF};
    }
    for (enum control control = CONTROL_SSBD; getenv("LOCKED_MACHINE") && control <= CONTROL_INDIRECT_BRANCH;
         control++) {
        survey.probe.speculation[control] = 0;
        survey.probe.on[control] = (struct attempt){1, SWITCH_OFF};
    }
    return survey;
}

static void press(struct app *app, struct input input)
{
    dispatch_input(app, input);
    chrome_draw(app);
}

static void dump(struct app *app)
{
    EACH (line, app->frame.screen)
        puts(line_text(&app->frame.arena, *line, 0, (*line)->count));
    puts("\f");
}

static void sweep(struct app *app)
{
    const int width = app->width, height = app->height;
    for (app->width = 1; app->width <= 200; app->width += app->width < 90 ? 1 : 55)
        for (app->height = 1; app->height <= 60; app->height += app->height < 15   ? 7
                                                                : app->height < 17 ? 1
                                                                                   : 21) {
            chrome_draw(app);
            bool fits = app->frame.screen.count <= app->height && app->frame.screen.count > 0;
            EACH (line, app->frame.screen)
                fits = fits && (*line)->count <= app->width;
            if (!fits)
                exit(3);
        }
    app->width = width;
    app->height = height;
}

static void go_live(struct app *app, int id)
{
    struct error err;
    struct run run = {
        .link = -1,
        .runner = 1,
        .progress = {
            .workload_run = 1, .seconds = 12, .seconds_left = 18, .fraction = 0.4, .trial_seconds = NAN}};
    if (!history_follow(&app->history, id, &run.reader, &err))
        exit(4);
    run.reader.session->status = STATUS_RUNNING;
    launch_adopt_run(app, run);
}

static void show_ended(struct app *app, int id)
{
    struct error err;
    struct run run = {.link = -1};
    if (!history_follow(&app->history, id, &run.reader, &err))
        exit(4);
    launch_adopt_run(app, run);
}

static bool is_selected(struct app *app, const char *name)
{
    EACH (line, app->frame.screen)
        for (int x = 0; x < (*line)->count; x++)
            if ((*line)->items[x].role == ROLE_SELECTED && (*line)->items[x].character == '>' &&
                text_starts(line_text(&app->frame.arena, *line, x, (*line)->count),
                            phrase_of("> %s ", name).text))
                return true;
    return false;
}

static void move_to(struct app *app, const char *name)
{
    enum { MOST_ROWS = 1000 };
    press(app, (struct input){.key = INPUT_HOME});
    for (int row = 0; row < MOST_ROWS; row++) {
        if (is_selected(app, name))
            return;
        press(app, (struct input){.key = INPUT_DOWN});
    }
    fprintf(stderr, "no row starts with '%s'\n", name);
    exit(5);
}

static int key_named(const char *name)
{
    for (int key = 1; key <= INPUT_F(12); key = key == INPUT_BACKSPACE ? INPUT_UP : key + 1)
        if ((key < INPUT_CLICK || key > INPUT_F0) && text_equal(key_name(key).text, name))
            return key;
    exit(2);
}

static void play(struct app *app, const char *step)
{
    const char *argument = strchr(step, ':') && step[1] ? strchr(step, ':') + 1 : "";
    char *rest;
    const int first = (int)strtol(argument, &rest, 10), second = *rest ? (int)strtol(rest + 1, NULL, 10) : 0;
    if (text_starts(step, "type:")) {
        for (wchar_t character; (character = text_next(&argument));)
            press(app, (struct input){.key = (int)character});
    } else if (text_starts(step, "size:")) {
        app->width = first;
        app->height = second;
    } else if (text_starts(step, "click:")) {
        press(app, (struct input){INPUT_CLICK, first, second});
    } else if (text_starts(step, "to:")) {
        move_to(app, argument);
    } else if (text_starts(step, "live:")) {
        go_live(app, first);
    } else if (text_starts(step, "ended:")) {
        show_ended(app, first);
    } else if (text_equal(step, "refresh")) {
        launch_refresh_live(app);
    } else if (text_equal(step, "dump")) {
        dump(app);
    } else if (text_equal(step, "sweep")) {
        sweep(app);
    } else {
        press(app, (struct input){.key = text_equal(step, "wheel") ? INPUT_WHEEL_DOWN : key_named(step)});
    }
    chrome_draw(app);
}

int main(int argc, char **argv)
{
    struct arena arena = {0};
    struct history history;
    struct error err;
    struct app app;
    text_init();
    if (!history_locate(&arena, &history, &err))
        return 1;
    app_open(&app, screen_table, made_up_survey(&arena), history);
    play(&app, "size:80x24");
    for (int i = 1; i < argc; i++)
        play(&app, argv[i]);
    app.run.runner = 0;
    app_close(&app);
    arena_free(&arena);
    return 0;
}
