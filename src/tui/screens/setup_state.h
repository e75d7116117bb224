/* What is ticked on the Setup screen, the rows that show it, and the plan that follows from it. */
#ifndef MITIBENCH_SETUP_H
#define MITIBENCH_SETUP_H

#include "../app.h"

/* Space cycles through those before CHOICE_MODES. */
enum choice { CHOICE_KEEP, CHOICE_OFF, CHOICE_ON, CHOICE_BOTH, CHOICE_MODES };
/* How several toggles at "both" make configurations. */
enum combining { COMBINE_EACH, COMBINE_TOGETHER, COMBINE_ALL, COMBINING_COUNT };
enum pane { PANE_WORKLOADS, PANE_TOGGLES, PANE_COUNT };
/* The parts of the list of toggles, in its order. */
enum section { SECTION_SWITCHABLE, SECTION_BOOT, SECTION_UNAFFECTED, SECTION_LOCKED, SECTION_COUNT };

struct setup_state {
    bool *ticked;                     /* for each workload of the registry, then for the command */
    const char **unavailable_reasons; /* likewise */
    bool has_ticked;                  /* the ticks are no longer those that the console opened with */
    struct strings left_out;          /* of the suite that was chosen last, until a tick changes */
    struct plan command;              /* the user's commands and their options, and nothing else */
    const char *saved_name;           /* that they were last saved under, or NULL */
    struct toggle_support *supports;  /* for each toggle */
    enum choice *choices;             /* likewise */
    struct strings *modes;            /* likewise; they count at CHOICE_MODES */
    struct strings switchable;        /* the CPU mitigations that need no boot and no build */
    enum combining combining;
    bool has_chosen; /* the user has changed a toggle */

    enum pane pane;          /* that has the focus */
    enum pane searched_pane; /* that had it when the filter was begun */
    enum pane filtered_pane; /* PANE_COUNT without a filter */
    bool is_unfolded[SECTION_COUNT];
    struct cursor cursors[PANE_COUNT];
    struct setup_rows {
        int *items; /* indices of workloads or toggles; see also setup_command_index() and setup_fold_index()
                     */
        int count;
    } shown[PANE_COUNT];

    struct arena plan_arena; /* emptied at each setup_replan() */
    struct plan plan;
    struct session *planned_session; /* owned; NULL when the plan cannot run */
    struct error refusal;            /* why it cannot */
    bool needs_setup;                /* and `mitibench setup` is the remedy */

    struct installation *installation; /* the latest, or NULL; see setup_install.h */
};

/* The index that stands for the user's command among the workloads. */
static inline int setup_command_index(const struct app *app)
{
    return app->survey.registry.workloads.count;
}

/* The index that stands, among the toggles, for the row that folds and unfolds a section. */
static inline int setup_fold_index(enum section section)
{
    return toggle_count + (int)section;
}

static inline bool setup_is_fold(int index)
{
    return index >= toggle_count;
}

/* setup_state.c */

void setup_open(struct app *app);
/* The only way to replace app->survey, because Setup's lists are indexed by its registry. Ticks and the
 * cursor stay on the workloads of the same names. It calls setup_replan(). */
void setup_take_survey(struct app *app, struct survey survey);
/* Looks anew at this machine, and at what is installed. */
void setup_survey_again(struct app *app);
/* Call when the user has changed ticks. */
void setup_ticks_changed(struct app *app);
/* Before a workload is ticked. Whoever first turns to a program wants to measure that, not also the loops
 * that the console opened with. */
void setup_drop_opening_ticks(struct app *app, int workload);
/* Before a toggle is changed; likewise for SMT or a boot. Returns whether it cleared the choices. */
bool setup_drop_opening_choices(struct app *app, int toggle);
void setup_cycle_toggle(struct app *app, int toggle);
void setup_tick_suite(struct app *app, const struct suite *suite);
/* Replaces the command and its options, and ticks it if there is one. */
void setup_set_command(struct app *app, const struct plan *command);
/* The session that setup_set_command() would lead to, for session_free(); or NULL. */
struct session *setup_try_command(const struct app *app, const struct plan *command, struct error *err);
/* Reads the workload files anew, and ticks the one of that name in place of the command. */
void setup_tick_saved(struct app *app, const char *name);

/* setup_rows.c */

/* Why the workloads that `setup` has ticked cannot have that build toggle; NULL if they can, or it is none.
 */
const char *setup_why_unbuilt(const struct app *app, const struct setup_state *setup, int toggle);
/* Why the toggle cannot be chosen, with the next step, or NULL. What this machine cannot switch, another
 * boot or host still may. */
const char *setup_why_locked(const struct app *app, int toggle);
/* Of a toggle or a fold. */
enum section setup_section_of(const struct app *app, int index);
int setup_section_size(const struct app *app, enum section section);
/* Lists the rows anew. Each cursor stays on its row, if that still shows. */
void setup_list_rows(struct app *app);
/* Call when the filter has changed. It narrows one pane, and leaves the other whole. */
void setup_refilter(struct app *app);
/* The index under the pane's cursor; -1 when the pane is empty. */
int setup_selected(const struct app *app, enum pane pane);
/* Moves the pane's cursor, if that row shows. */
void setup_select(struct app *app, enum pane pane, int index);

/* setup_plan.c */

/* Fills the plan, and the session or the refusal, from the ticks and choices of `setup`. */
void setup_make_plan(const struct app *app, struct setup_state *setup);
void setup_release_plan(struct setup_state *setup);
/* Call when a tick or an option has changed. It releases the earlier plan. */
void setup_replan(struct app *app);
/* Adds the options that only Setup has. */
void setup_fill_options(const struct app *app, struct menu *menu);
/* Whether the option belongs to the command, and so counts only while that is ticked. */
bool setup_is_command_option(const struct field *field);
/* The options with a command and its own laid over them. */
struct plan setup_command_plan(const struct app *app, struct arena *arena, const struct plan *command);
/* Whether `mitibench setup` is the remedy that a reason names. Takes NULL. */
bool setup_is_remedy(const char *reason);
/* The reason, with the console's key in place of that command. */
const char *setup_reword(struct arena *arena, const char *reason);

#endif
