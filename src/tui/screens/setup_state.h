/* What is ticked on the Setup screen, and the plan that follows from it. */
#ifndef MITIBENCH_SETUP_H
#define MITIBENCH_SETUP_H

#include "../app.h"

enum choice { CHOICE_KEEP, CHOICE_OFF, CHOICE_ON, CHOICE_BOTH, CHOICE_COUNT };
/* How several toggles at "both" make configurations. */
enum combining { COMBINE_EACH, COMBINE_TOGETHER, COMBINE_ALL, COMBINING_COUNT };
enum pane { PANE_WORKLOADS, PANE_TOGGLES, PANE_COUNT };

struct setup_state {
    bool *ticked;                     /* for each workload of the registry, then for the command */
    const char **unavailable_reasons; /* likewise */
    struct plan command;              /* the user's commands and their options, and nothing else */
    const char *saved_name;           /* that they were last saved under, or NULL */
    struct toggle_support *supports;  /* for each toggle */
    struct strings switchable;        /* see survey_switchable() */
    enum choice *choices;             /* likewise */
    enum combining combining;
    bool has_chosen; /* the user has changed a toggle */

    enum pane pane; /* that has the focus */
    struct cursor cursors[PANE_COUNT];
    struct {
        int *items; /* the indices of the workloads or toggles that pass the filter */
        int count;
    } shown[PANE_COUNT];

    struct arena plan_arena; /* emptied at each setup_replan() */
    struct plan plan;
    struct session *planned_session; /* owned; NULL when the plan cannot run */
    struct error refusal;            /* why it cannot */
};

/* The index that stands for the user's command among the workloads. */
static inline int setup_command_index(const struct app *app)
{
    return app->survey.registry.workloads.count;
}

void setup_open(struct app *app);
void setup_close(struct app *app);
/* The only way to replace app->survey, because Setup's lists are indexed by its registry. Ticks and the
 * cursor stay on the workloads of the same names. It calls setup_replan(). */
void setup_take_survey(struct app *app, struct survey survey);
/* Lists the rows that pass the filter. */
void setup_refilter(struct app *app);
/* The index of the workload or toggle under the pane's cursor; -1 when the pane is empty. */
int setup_selected(const struct app *app, enum pane pane);
/* Call when a tick or an option has changed. It releases the earlier plan. */
void setup_replan(struct app *app);
/* Adds the options that only Setup has. */
void setup_fill_options(const struct app *app, struct menu *menu);
/* What this machine cannot switch, another boot or host still may. */
bool setup_can_choose(const struct app *app, int toggle);
void setup_cycle_toggle(struct app *app, int toggle);
void setup_tick_suite(struct app *app, const struct suite *suite);
/* mitibench builds only its own loops, so once anything else is ticked, the build toggles go back to "keep".
 */
void setup_drop_build_toggles(struct app *app);
/* Whether the option belongs to the command, and so counts only while that is ticked. */
bool setup_is_command_option(const struct field *field);
/* The options with a command and its own laid over them. */
struct plan setup_command_plan(const struct app *app, struct arena *arena, const struct plan *command);
/* Replaces the command and its options, and ticks it if there is one. */
void setup_set_command(struct app *app, const struct plan *command);
/* The session that setup_set_command() would lead to, for session_free(); or NULL. */
struct session *setup_try_command(const struct app *app, const struct plan *command, struct error *err);
/* Reads the workload files anew, and ticks the one of that name in place of the command. */
void setup_tick_saved(struct app *app, const char *name);

#endif
