/* Lists the rows of the Run screen as the run goes on. */
#include "run_state.h"

void run_state_open(struct app *app)
{
    app->running = ARENA_ARRAY(&app->arena, struct run_state, 1);
}

void run_state_close(struct app *app)
{
    arena_free(&app->running->answer_arena);
}

void run_state_reset(struct app *app)
{
    app->running->cursor = (struct cursor){0};
    app->running->followed = 0;
}

const struct workload_run *run_state_workload_run(const struct app *app, const struct row *row)
{
    EACH (workload_run, app->run.reader.session->workload_runs)
        if (text_equal(workload_run->workload, heading_run(&row->heading)))
            return workload_run;
    return NULL;
}

bool run_state_is_current(const struct app *app, const struct workload_run *workload_run)
{
    return app->run.runner && !app->run.progress.waits_for && workload_run &&
           INDEX_OF(workload_run, app->run.reader.session->workload_runs) == app->run.progress.workload_run &&
           workload_run->state <= WORKLOAD_RUN_RUNNING;
}

void run_state_follow(struct app *app)
{
    struct run_state *state = app->running;
    int current = -1;
    state->items.count = 0;
    arena_free(&state->answer_arena);
    state->answer = (struct canvas){0};
    if (!app->run.runner)
        state->cursor = (struct cursor){0};
    if (!app->live || session_kind_of(app->run.reader.session)->is_remote)
        return;
    EACH (row, app->live->rows) {
        if (!app_filter_passes(app, SCREEN_RUN, text_or(row->heading.workload, ""), row->heading.title))
            continue;
        if (current < 0 && run_state_is_current(app, run_state_workload_run(app, row)))
            current = state->items.count;
        *VECTOR_ADD(&app->arena, state->items) = INDEX_OF(row, app->live->rows);
    }
    if (current >= 0 && state->cursor.at == state->followed)
        state->cursor.at = current;
    if (current >= 0)
        state->followed = current;
}
