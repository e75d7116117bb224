/* Makes a plan of the ticks and choices of the Setup screen. */
#include "setup_state.h"

#include "../dialog.h"

#include <string.h>

bool setup_is_remedy(const char *reason)
{
    return reason && strstr(reason, SETUP_REMEDY);
}

const char *setup_reword(struct arena *arena, const char *reason)
{
    static struct regex *compiled;
    struct regex *remedy = regex_fixed(&compiled, SETUP_REMEDY "[^ ;]+(?: --arch \\S+)?");
    if (!regex_matches(remedy, reason))
        return reason;
    return arena_printf(arena, "%.*sPress S to set it up%s.", (int)regex_start(remedy), reason,
                        reason + regex_end(remedy));
}

bool setup_is_command_option(const struct field *field)
{
    return text_has_word(COMMAND_OPTIONS " command label unit higher-is-better lower-is-better save-as",
                         field->name);
}

struct plan setup_command_plan(const struct app *app, struct arena *arena, const struct plan *command)
{
    struct plan plan = app->options;
    struct error already_checked;
    for (const struct field *field = plan_fields; field < plan_fields + plan_field_count; field++) {
        const struct strings texts =
            setup_is_command_option(field) ? plan_get(arena, command, field) : (struct strings){0};
        EACH (text, texts)
            field_set(arena, &plan, field, *text, &already_checked);
    }
    /* The options have these too, for the servers and builds of workload files. */
    plan.toggle_on = text_or(command->toggle_on, plan.toggle_on);
    plan.cc = text_or(command->cc, plan.cc);
    plan.cflags = text_or(command->cflags, plan.cflags);
    return plan;
}

/* The ticked workloads, or the name of the suite that has just those. */
static struct strings ticked_names(const struct app *app, const struct setup_state *setup,
                                   struct arena *arena)
{
    struct strings names = {0};
    EACH (workload, app->survey.registry.workloads)
        if (setup->ticked[INDEX_OF(workload, app->survey.registry.workloads)])
            strings_add(arena, &names, workload->name);
    EACH (suite, app->survey.registry.suites) {
        bool same = suite->members.count == names.count && names.count > 1;
        EACH (member, suite->members)
            same = same && strings_find(&names, *member) >= 0;
        if (same)
            return text_words(arena, suite->name);
    }
    return names;
}

/* In a list of modes, + stands for a mode's own comma. */
static void add_modes(struct arena *arena, const struct toggle *toggle, const struct strings *modes,
                      struct plan *plan)
{
    struct strings values = {0};
    EACH (mode, *modes)
        strings_add(arena, &values, modes->count > 1 ? text_replace(arena, *mode, ",", "+") : *mode);
    strings_add(arena, modes->count > 1 ? &plan->vary : &plan->set,
                arena_printf(arena, "%s=%s", toggle->name, strings_join(arena, &values, ",")));
}

static void add_toggles(const struct setup_state *setup, struct arena *arena, struct plan *plan)
{
    struct strings varied = {0};
    for (int i = 0; i < toggle_count; i++) {
        if (setup->choices[i] == CHOICE_BOTH)
            strings_add(arena, &varied, toggles[i].name);
        else if (setup->choices[i] == CHOICE_MODES)
            add_modes(arena, &toggles[i], &setup->modes[i], plan);
        else if (setup->choices[i] != CHOICE_KEEP)
            strings_add(
                arena, &plan->set,
                arena_printf(arena, "%s=%s", toggles[i].name, setup->choices[i] == CHOICE_ON ? "on" : "off"));
    }
    if (varied.count > 1 && setup->combining == COMBINE_EACH)
        strings_add(arena, &plan->each, strings_join(arena, &varied, ","));
    else if (varied.count > 1 && setup->combining == COMBINE_TOGETHER)
        strings_add(arena, &plan->vary, strings_join(arena, &varied, "+"));
    else
        EACH (name, varied)
            strings_add(arena, &plan->vary, *name);
}

static bool is_as_now(enum choice choice, enum switch_state now)
{
    return choice == CHOICE_KEEP || (choice == CHOICE_ON && now == SWITCH_ON) ||
           (choice == CHOICE_OFF && now == SWITCH_OFF);
}

/* Modes and boot parameters are typed among the options. */
static bool options_need_boots(struct arena *arena, const struct plan *options)
{
    EACH (text, options->vary) {
        const struct strings names = text_split(arena, text_split(arena, *text, "=").items[0], "+");
        EACH (name, names)
            if (toggle_find(*name) && toggle_kind_of(toggle_find(*name))->needs_boot)
                return true;
    }
    return options->boot_args.count > 0;
}

void setup_make_plan(const struct app *app, struct setup_state *setup)
{
    struct arena *arena = &setup->plan_arena;
    setup->planned_session = NULL;
    setup->plan = setup->ticked[setup_command_index(app)] ? setup_command_plan(app, arena, &setup->command)
                                                          : app->options;
    /* Full lists are copied at the next addition, so the options keep their own. */
    setup->plan.vary.capacity = setup->plan.vary.count;
    setup->plan.each.capacity = setup->plan.each.count;
    setup->plan.set.capacity = setup->plan.set.count;
    setup->plan.workloads = ticked_names(app, setup, arena);
    add_toggles(setup, arena, &setup->plan);
    for (int i = 0; i < toggle_count; i++) /* a guest is the safe way */
        if (toggle_kind_of(&toggles[i])->needs_boot && !is_as_now(setup->choices[i], setup->supports[i].now))
            setup->plan.via = text_or(setup->plan.via, "guest");
    if (options_need_boots(arena, &app->options))
        setup->plan.via = text_or(setup->plan.via, "guest");
    if (setup->plan.workloads.count || setup->plan.commands.count)
        setup->planned_session = planner_plan(&app->survey, &setup->plan, &setup->refusal);
    else
        error_refuse(&setup->refusal,
                     "No workload is ticked. Tick one with Space, or type a command with c.");
    setup->needs_setup = !setup->planned_session && setup_is_remedy(setup->refusal.message);
    if (setup->needs_setup)
        error_refuse(&setup->refusal, "%s", setup_reword(arena, setup->refusal.message));
}

void setup_release_plan(struct setup_state *setup)
{
    session_free(setup->planned_session);
    arena_free(&setup->plan_arena);
}

void setup_replan(struct app *app)
{
    setup_release_plan(app->setup);
    setup_make_plan(app, app->setup);
}

static void cycle_combining(struct app *app, const struct menu_item *item)
{
    (void)item;
    app->setup->combining = (app->setup->combining + 1) % COMBINING_COUNT;
    setup_replan(app);
}

void setup_fill_options(const struct app *app, struct menu *menu)
{
    static const char *const names[] = {[COMBINE_EACH] = "each alone",
                                        [COMBINE_TOGETHER] = "all together",
                                        [COMBINE_ALL] = "every combination"};
    menu_add(menu,
             (struct menu_item){
                 "several toggles", names[app->setup->combining],
                 "How toggles at \"both\" combine: each on alone, all on together, or in every combination.",
                 cycle_combining, NULL});
}
