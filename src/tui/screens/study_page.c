/* The page that runs a published study again: what would run, in which way, and what is left out. */
#include "study_page.h"

#include "../dialog.h"
#include "../launch.h"
#include "setup_install.h"
#include "setup_state.h"

#include "mitibench/study.h"

/* Its texts are in the app's arena. */
struct study_state {
    struct study study;
    int session; /* the study's id */
    enum study_way way;
    struct strings typed; /* the workloads, where the study names none */
    struct plan plan;
    const char *summary; /* of the plan; NULL when it cannot run */
    struct error refusal;
    bool is_emulated, is_filtered;
    bool is_launched;
    int run_before; /* the id of the console's run until then, or 0 */
};

static void replan(struct app *app)
{
    struct study_state *state = app->study;
    state->summary = NULL;
    state->is_emulated = false;
    state->plan = plan_default();
    state->plan.workloads = state->typed;
    if (!study_complete_plan(&app->arena, &state->study, state->way, &state->plan, &state->refusal))
        return;
    struct session *planned_session = planner_plan(&app->survey, &state->plan, &state->refusal);
    if (!planned_session)
        return;
    state->is_emulated = planned_session->results.items[0].heading.is_emulated;
    state->summary = arena_printf(&app->arena, "%s; %s.", planner_describe(&app->arena, planned_session),
                                  planner_duration(planned_session).text);
    session_free(planned_session);
}

static void fill(const struct app *app, struct canvas *canvas)
{
    const struct study_state *state = app->study;
    struct arena *arena = canvas->arena;
    canvas_wrap(canvas, ROLE_TITLE, " ", state->study.name);
    canvas_wrap(canvas, ROLE_TEXT, " ", study_describe_way(arena, &state->study, state->way));
    if (state->summary)
        canvas_wrap(canvas, ROLE_TEXT, " ", state->summary);
    else
        canvas_wrap(canvas, ROLE_ERROR, " ! ", setup_reword(arena, state->refusal.message));
    if (state->is_emulated)
        canvas_wrap(canvas, ROLE_WARNING, " ! ",
                    "The guest is emulated here, so its costs are no hardware's, and are marked.");
    if (state->is_filtered)
        canvas_wrap(canvas, ROLE_TEXT, " ", "It takes only the tests that the filter shows.");
    canvas_line(canvas);
    const struct strings omissions = study_omissions(arena, &state->study);
    EACH (sentence, omissions)
        if (!state->typed.count)
            canvas_wrap(canvas, ROLE_WARNING, " ! ", setup_reword(arena, *sentence));
    if (state->plan.workloads.count)
        canvas_wrap(canvas, ROLE_QUIET, " $ ", plan_command_line(arena, &state->plan));
}

static int present_run(const struct app *app)
{
    return app->run.reader.session ? app->run.reader.session->id : 0;
}

static void run(struct app *app)
{
    struct study_state *state = app->study;
    state->is_launched = true;
    state->run_before = present_run(app);
    launch_start(app, &state->plan);
    if (present_run(app) != state->run_before)
        app_say(app, "Compare (4) puts these costs beside the study's.");
}

void study_page_mark_sessions(struct app *app)
{
    struct study_state *state = app->study;
    if (!state || !state->is_launched || present_run(app) == state->run_before)
        return;
    state->is_launched = false;
    if (!text_equal(app->run.reader.session->plan.name, state->plan.name))
        return; /* it was refused or not agreed to, and this is another run */
    app->marks[0] = (struct mark){present_run(app), WHOLE_SESSION};
    app->marks[1] = (struct mark){state->session, WHOLE_SESSION};
    app->mark_count = 2;
}

static void next_way(struct app *app)
{
    struct study_state *state = app->study;
    do
        state->way = (state->way + 1) % STUDY_WAY_COUNT;
    while (!study_has_way(&state->study, state->way));
    replan(app);
}

static void tick_on_setup(struct app *app)
{
    const struct study *study = &app->study->study;
    struct suite suite = {0};
    EACH (name, study->workloads)
        strings_add(&app->arena, &suite.members, *name);
    EACH (name, study->unready)
        strings_add(&app->arena, &suite.members, *name);
    app_show(app, SCREEN_SETUP);
    setup_tick_suite(app, &suite);
}

static bool lacks_guest(const struct study_state *state)
{
    return state->way == STUDY_IN_GUEST && !state->summary && setup_is_remedy(state->refusal.message);
}

/* Setup sets up what its own plan needs, so that plan asks for a guest while the needs are listed. */
static void set_up(struct app *app)
{
    const char *via = app->options.via;
    if (lacks_guest(app->study))
        app->options.via = "guest";
    tick_on_setup(app);
    app->message.message[0] = '\0'; /* it names the key that has just been pressed */
    setup_install_ask(app);
    app->options.via = via;
    setup_replan(app);
}

static void close_page(struct app *app)
{
    app->panel = (struct panel){0};
}

static const char *why_not_run(const struct app *app)
{
    return app->study->summary ? NULL : app->study->refusal.message;
}

static const char *why_one_way(const struct app *app)
{
    return app->study->study.toggles.count ? NULL : "There is no other way, since the study names no toggle.";
}

static const char *why_no_workloads(const struct app *app)
{
    return study_needs_workloads(&app->study->study) ? "The study names no workload to tick." : NULL;
}

static const char *why_not_set_up(const struct app *app)
{
    if (app->run.runner)
        return "Setting up would disturb the run that is in progress.";
    EACH (reason, app->study->study.reasons)
        if (setup_is_remedy(reason->text))
            return NULL;
    return lacks_guest(app->study) ? NULL : "This run lacks nothing that can be set up.";
}

static const struct binding bindings[] = {
    {{INPUT_ENTER, 'r'}, "Run", "Start this run", .act = run, .why_not = why_not_run},
    {{'w'}, "Other way", "A guest, a reboot, or other toggles", .act = next_way, .why_not = why_one_way},
    {{'S'}, "Set up", "Install what this run lacks", .act = set_up, .why_not = why_not_set_up},
    {{'t'}, "Tick", "Tick these workloads on Setup", .act = tick_on_setup, .why_not = why_no_workloads},
    {{INPUT_ESCAPE}, "Close", "Close this page", .act = close_page},
};

static void show(struct app *app)
{
    replan(app);
    dialog_page(app, "Run this study here", fill);
    app->panel.form_keys = (struct keymap)KEYMAP(bindings);
}

static bool accept_workloads(struct app *app, const char *text, struct error *err)
{
    struct plan plan = plan_default();
    struct workloads selected;
    plan.workloads = text_words(&app->arena, text);
    if (!plan.workloads.count)
        return error_refuse(err, "Type a workload, such as build-linux, or press Esc.");
    if (!registry_select(&app->frame.arena, &app->survey.registry, &plan, &selected, NULL, err))
        return false;
    app->study->typed = plan.workloads;
    show(app);
    return true;
}

void study_page_open(struct app *app, const struct session *session, struct regex *filter)
{
    if (!app->study)
        app->study = ARENA_ARRAY(&app->arena, struct study_state, 1);
    const struct study study = study_read(&app->arena, &app->survey, session, filter);
    *app->study = (struct study_state){.study = study,
                                       .session = session->id,
                                       .way = study_first_way(&study),
                                       .is_filtered = filter != NULL};
    if (study_needs_workloads(&study))
        dialog_ask(app, "It names no test that mitibench has. Workloads to run:", "", accept_workloads);
    else
        show(app);
}
