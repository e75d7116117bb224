/* Draws the Setup screen: workloads on the left, toggles on the right, and the plan below. */
#include "setup_draw.h"

#include "command_text.h"
#include "setup_state.h"
#include "setup_text.h"

#include "mitibench/shorten.h"

enum { PLAN_LINES = 3, DETAIL_LINES = 4 };
/* In columns. A list leaves its last one to the arrows that show more rows. */
enum { TICK_WIDTH = 6, INDENT = 2, CHOICE_WIDTH = 8, LEAST_SUMMARY_WIDTH = 12 };

/* Where room is short, a name that is longer than this takes the place of its summary. */
static int workload_name_width(int pane_width)
{
    enum { USUAL = 16, LONG = 26, ROOMY_PANE = 60 };
    return pane_width >= ROOMY_PANE ? LONG : USUAL;
}

static const char *workload_name(const struct app *app, struct arena *arena, int index, int width)
{
    const struct workloads *workloads = &app->survey.registry.workloads;
    if (index == workloads->count)
        return "command";
    const struct workload *own = &workloads->items[index];
    if (text_width(own->name) <= width)
        return own->name;
    struct strings names = {0};
    EACH (workload, *workloads)
        if (text_equal(workload->group, own->group))
            strings_add(arena, &names, workload->name);
    return shorten_distinct(arena, &names, width).items[strings_find(&names, own->name)];
}

static void draw_workload_row(const struct app *app, struct canvas *canvas, int index)
{
    static const char unready[] = "not ready";
    const struct setup_state *setup = app->setup;
    const bool is_ready = !setup->unavailable_reasons[index];
    const int end = canvas->width - 1, summary_start = TICK_WIDTH + workload_name_width(canvas->width) + 1;
    const int name_room = end - TICK_WIDTH - (is_ready ? 0 : 2);
    const char *name = workload_name(app, canvas->arena, index, name_room);
    struct line *line = canvas_line(canvas);
    line_add(line, setup->ticked[index] ? ROLE_MARK : ROLE_TEXT, setup->ticked[index] ? "  [x] " : "  [ ] ");
    line_left(line, ROLE_TEXT, name, int_min(text_width(name), name_room));
    if (line->count < summary_start && end - summary_start >= LEAST_SUMMARY_WIDTH) {
        const char *summary = index == setup_command_index(app)
                                  ? command_summary(canvas->arena, &setup->command)
                                  : app->survey.registry.workloads.items[index].summary;
        line_fit(line, summary_start);
        line_left(line, is_ready ? ROLE_QUIET : ROLE_WARNING, is_ready ? summary : unready,
                  end - summary_start);
    } else if (!is_ready) {
        line_right(line, ROLE_WARNING, end - line->count > text_width(unready) ? unready : "!",
                   end - line->count);
    }
}

static int draw_workload(const struct app *app, struct canvas *canvas, int item)
{
    const struct setup_rows *rows = &app->setup->shown[PANE_WORKLOADS];
    const struct workloads *workloads = &app->survey.registry.workloads;
    const int index = rows->items[item], before = item ? rows->items[item - 1] : workloads->count;
    const bool opens_group = index < workloads->count &&
                             (before == workloads->count ||
                              !text_equal(workloads->items[before].group, workloads->items[index].group));
    if (opens_group)
        line_printf(canvas_line(canvas), ROLE_TITLE, " %s", workloads->items[index].group);
    draw_workload_row(app, canvas, index);
    return opens_group ? 1 : 0;
}

static const char *const section_titles[] = {[SECTION_SWITCHABLE] = "Can be measured",
                                             [SECTION_BOOT] = "Set at boot",
                                             [SECTION_UNAFFECTED] = "Not affected",
                                             [SECTION_LOCKED] = "Cannot be switched here"};

/* In a wide pane, a toggle's choice stays near its name. */
static int toggle_row_end(const struct canvas *canvas)
{
    enum { WIDEST = 53 };
    return int_min(canvas->width - 1, WIDEST);
}

/* The column at which the states end; the choices follow. */
static int state_end(const struct canvas *canvas)
{
    return toggle_row_end(canvas) - CHOICE_WIDTH - 1;
}

static void draw_section_heading(struct canvas *canvas, enum section section)
{
    struct line *line = canvas_line(canvas);
    line_printf(line, ROLE_TITLE, " %s", section_titles[section]);
    if (section != SECTION_LOCKED) {
        line_right(line, ROLE_QUIET, "now", state_end(canvas) - line->count);
        line_add(line, ROLE_QUIET, " run with");
    }
}

static void draw_fold(const struct app *app, struct canvas *canvas, enum section section)
{
    const char *method = text_equal(app->options.via, "reboot") ? "by reboots" : "in guests";
    struct line *line = canvas_line(canvas);
    line_printf(line, ROLE_TITLE, "  %c %s (%d)", app->setup->is_unfolded[section] ? '-' : '+',
                section_titles[section], setup_section_size(app, section));
    if (section == SECTION_BOOT)
        line_right(line, ROLE_QUIET, method, toggle_row_end(canvas) - line->count);
}

static struct phrase choice_text(const struct setup_state *setup, int index)
{
    static const char *const texts[] = {[CHOICE_KEEP] = "  keep",
                                        [CHOICE_OFF] = "< off >",
                                        [CHOICE_ON] = "< on >",
                                        [CHOICE_BOTH] = "< both >"};
    const int modes = setup->modes[index].count;
    return setup->choices[index] == CHOICE_MODES ? phrase_of("%d mode%s", modes, text_plural(modes))
                                                 : phrase_of("%s", texts[setup->choices[index]]);
}

/* A state that finds no room beside its name is left to the description. */
static void draw_toggle_row(const struct app *app, struct canvas *canvas, int index)
{
    const struct setup_state *setup = app->setup;
    const struct toggle_support *support = &setup->supports[index];
    const bool has_choice = !setup_why_locked(app, index) || setup->choices[index] != CHOICE_KEEP;
    const char *name = support->toggle->name;
    const char *state = support->available && !has_choice ? "needs a build" : support->state;
    const int end = has_choice ? state_end(canvas) : toggle_row_end(canvas);
    struct line *line = canvas_line(canvas);
    line_fit(line, INDENT);
    line_left(line, has_choice ? ROLE_TEXT : ROLE_QUIET, name, int_min(text_width(name), end - INDENT));
    if (line->count + text_width(state) < end)
        line_right(line, has_choice ? ROLE_TEXT : ROLE_QUIET, state, end - line->count);
    line_fit(line, end + 1);
    if (has_choice)
        line_add(line, setup->choices[index] ? ROLE_MARK : ROLE_TEXT, choice_text(setup, index).text);
}

static int draw_toggle(const struct app *app, struct canvas *canvas, int item)
{
    const struct setup_rows *rows = &app->setup->shown[PANE_TOGGLES];
    const int index = rows->items[item];
    const enum section section = setup_section_of(app, index);
    if (setup_is_fold(index)) {
        draw_fold(app, canvas, section);
        return 0;
    }
    const bool opens_section = !item || setup_section_of(app, rows->items[item - 1]) != section;
    if (opens_section)
        draw_section_heading(canvas, section);
    draw_toggle_row(app, canvas, index);
    return opens_section ? 1 : 0;
}

static void draw_panes(struct app *app, int height)
{
    struct frame *frame = &app->frame;
    struct setup_state *setup = app->setup;
    const int right = int_max(app->width * 49 / 100, 33);
    const int widths[] = {app->width - 1 - right, right};
    int ticked = 0;
    for (int i = 0; i <= setup_command_index(app); i++)
        if (setup->ticked[i])
            ticked++;
    struct canvas rules[] = {canvas_new(&frame->arena, widths[0]), canvas_new(&frame->arena, widths[1])};
    canvas_rule(&rules[0], "Workloads", phrase_of("%d ticked", ticked).text);
    canvas_rule(&rules[1], "Mitigations", NULL);
    line_repeat(rules[0].items[0], ROLE_RULE, GLYPH_TEE_DOWN, 1);
    line_join(rules[0].items[0], rules[1].items[0]);
    canvas_append(&frame->screen, &rules[0]);

    struct canvas panes[PANE_COUNT];
    for (enum pane pane = 0; pane < PANE_COUNT; pane++)
        panes[pane] = frame_list(frame, app,
                                 (struct list){.cursor = &setup->cursors[pane],
                                               .count = setup->shown[pane].count,
                                               .draw = pane == PANE_TOGGLES ? draw_toggle : draw_workload,
                                               .unfocused = pane != setup->pane,
                                               .left = pane == PANE_TOGGLES ? widths[0] + 1 : 0,
                                               .width = widths[pane],
                                               .height = height});
    for (int y = 0; y < height; y++) {
        line_repeat(panes[0].items[y], ROLE_RULE, GLYPH_POST, 1);
        line_join(panes[0].items[y], panes[1].items[y]);
    }
    canvas_append(&frame->screen, &panes[0]);
}

/* One line, in the fullest wording that fits. */
static void draw_outlook(struct app *app)
{
    struct arena *arena = &app->frame.arena;
    const struct strings *switchable = &app->setup->switchable;
    const char *names = strings_join(arena, switchable, ", ");
    const char *const some[] = {
        arena_printf(arena, " Switchable CPU mitigations: %s. x also bounds the others.", names),
        arena_printf(arena, " Switchable CPU mitigations: %s.", names),
        arena_printf(arena, " %d CPU mitigations can be switched here.", switchable->count)};
    const char *const none[] = {
        " No CPU mitigation can be switched here. Press x for the most that those in force can cost the "
        "ticked workloads.",
        " No CPU mitigation can be switched here. x shows the most that they can cost.",
        " No CPU mitigation can be switched. x bounds their cost."};
    const char *const *wordings = switchable->count ? some : none;
    int chosen = 0;
    while (chosen < COUNT_OF(none) - 1 && text_width(wordings[chosen]) >= app->width)
        chosen++;
    line_add(canvas_line(&app->frame.screen), switchable->count ? ROLE_TEXT : ROLE_WARNING, wordings[chosen]);
}

static int detail_height(const struct app *app)
{
    if (app->height < 22)
        return 0;
    return app->height < 28 ? DETAIL_LINES : DETAIL_LINES + 1;
}

void setup_draw(struct app *app)
{
    struct frame *frame = &app->frame;
    const struct setup_state *setup = app->setup;
    struct canvas about = frame_canvas(frame), plan = frame_canvas(frame);
    line_left(canvas_line(&frame->screen), ROLE_QUIET,
              arena_printf(&frame->arena, " %s", machine_headline(&frame->arena, &app->survey.machine)),
              app->width);
    draw_outlook(app);
    const int detail_lines = detail_height(app);
    draw_panes(app, frame_room(frame) - 1 - detail_lines - PLAN_LINES);
    setup_describe_selected(app, &about);
    frame_put(frame, &about, detail_lines);
    canvas_rule(&plan, "Plan", setup->planned_session ? planner_duration(setup->planned_session).text : NULL);
    if (setup->planned_session) {
        line_left(canvas_line(&plan), ROLE_TEXT,
                  arena_printf(&frame->arena, " %s", planner_describe(&frame->arena, setup->planned_session)),
                  app->width);
        canvas_wrap(&plan, ROLE_QUIET, " $ ", plan_command_line(&frame->arena, &setup->plan));
    } else {
        canvas_wrap(&plan, ROLE_ERROR, " ", setup->refusal.message);
    }
    frame_put(frame, &plan, PLAN_LINES);
}
