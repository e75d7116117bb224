/* The History screen: every session, and the marks that choose what Compare shows. */
#include "../dialog.h"
#include "../launch.h"
#include "../picker.h"
#include "screens.h"
#include "study_page.h"

#include "mitibench/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum history_order { BY_NEWEST, BY_OLDEST, BY_NAME, BY_KERNEL, HISTORY_ORDER_COUNT };

struct item {
    const struct summary *summary;
    int configuration; /* or WHOLE_SESSION */
};

struct history_state {
    struct arena arena; /* of one reading of the history */
    struct summaries summaries;
    struct summaries deleted;  /* in the app's arena, because the list may be read again under its menu */
    VECTOR(struct item) items; /* what passes the filter */
    int boots;                 /* that the sessions were measured in */
    enum history_order order;
    struct cursor cursor;
    int asked_about; /* the session that an open prompt concerns; the list may change meanwhile */
};

static const struct item *selected(const struct app *app)
{
    const struct history_state *state = app->listing;
    return state->items.count ? &state->items.items[int_min(state->cursor.at, state->items.count - 1)] : NULL;
}

static int compare_summaries(const void *first, const void *second, void *context)
{
    const struct summary *a = first, *b = second;
    const enum history_order order = *(const enum history_order *)context;
    int by_key = 0;
    if (order == BY_NAME)
        by_key = strcasecmp(a->name, b->name);
    else if (order == BY_KERNEL)
        by_key = strverscmp(a->kernel, b->kernel);
    else if (order == BY_OLDEST)
        by_key = summary_compare_age(a, b);
    return by_key ? by_key : summary_compare_age(b, a);
}

static void list_items(struct app *app, struct mark keep)
{
    struct history_state *state = app->listing;
    struct regex *filter = app->filters[SCREEN_HISTORY].regex;
    state->items.count = 0;
    EACH (summary, state->summaries) {
        if (filter && !summary_matches(summary, filter))
            continue;
        /* The session has a row, and so has each configuration where there are several. */
        const int configurations = summary->line_count > 1 ? summary->line_count : 0;
        for (int i = WHOLE_SESSION; i < configurations; i++) {
            if (summary->id == keep.session && i == keep.configuration)
                state->cursor.at = state->items.count;
            *VECTOR_ADD(&state->arena, state->items) = (struct item){summary, i};
        }
    }
}

static void refilter(struct app *app)
{
    app->listing->cursor.at = 0;
    list_items(app, (struct mark){0});
}

static void sort(struct history_state *state)
{
    if (state->summaries.count)
        qsort_r(state->summaries.items, (size_t)state->summaries.count, sizeof *state->summaries.items,
                compare_summaries, &state->order);
}

static void drop_lost_marks(struct app *app)
{
    int kept = 0;
    for (int i = 0; i < app->mark_count; i++)
        EACH (summary, app->listing->summaries)
            if (summary->id == app->marks[i].session)
                app->marks[kept++] = app->marks[i];
    app->mark_count = kept;
}

static void reload(struct app *app)
{
    struct history_state *state = app->listing;
    /* At the top, the cursor stays there for a new session; elsewhere it stays on its row. */
    const struct item *item = state->cursor.at ? selected(app) : NULL;
    const struct mark keep = item ? (struct mark){item->summary->id, item->configuration} : (struct mark){0};
    struct error err;
    arena_free(&state->arena);
    *state = (struct history_state){.deleted = state->deleted,
                                    .order = state->order,
                                    .cursor = state->cursor,
                                    .asked_about = state->asked_about};
    if (!history_list(&state->arena, &app->history, &state->summaries, &err))
        app_fail(app, &err);
    const char *boot = "";
    EACH (summary, state->summaries)
        if (*summary->boot_id && !text_equal(summary->boot_id, boot)) {
            boot = summary->boot_id;
            state->boots++;
        }
    if (state->order != BY_NEWEST)
        sort(state);
    drop_lost_marks(app);
    list_items(app, keep);
}

static void open_screen(struct app *app)
{
    app->listing = ARENA_ARRAY(&app->arena, struct history_state, 1);
}

static void close_screen(struct app *app)
{
    arena_free(&app->listing->arena);
}

static int find_mark(const struct app *app, const struct item *item)
{
    for (int i = 0; i < app->mark_count; i++)
        if (app->marks[i].session == item->summary->id && app->marks[i].configuration == item->configuration)
            return i;
    return -1;
}

static int draw_item(const struct app *app, struct canvas *canvas, int index)
{
    const struct item *item = &app->listing->items.items[index];
    const int mark = find_mark(app, item);
    const char letter = (char)(mark < 0 ? 0 : 'A' + mark);
    if (item->configuration == WHOLE_SESSION)
        report_history_session(canvas, &app->listing->summaries, item->summary, letter);
    else
        report_history_configuration(canvas, item->summary, item->configuration, letter);
    return 0;
}

/* From the journal's first line only, so that moving through the list stays quick. */
static void describe(const struct app *app, struct canvas *canvas, const struct summary *summary)
{
    struct session *session = history_peek(&app->history, summary->id);
    canvas_rule(canvas, arena_printf(canvas->arena, "Session %d: %s", summary->id, summary->name),
                summary->seconds > 0 ? number_duration(summary->seconds).text : NULL);
    if (*summary->damage)
        canvas_wrap(canvas, ROLE_ERROR, " ",
                    arena_printf(canvas->arena, "This session %s: %s",
                                 session_status_complaint(summary->status), summary->damage));
    if (session && session->configurations.count) {
        const struct machine *machine = session->configurations.items[0].machine;
        const char *const texts[] = {machine_headline(canvas->arena, machine), machine->facts[FACT_BOOT_LINE],
                                     session_kind_of(session)->is_measured
                                         ? plan_command_line(canvas->arena, &session->plan)
                                         : session->description};
        const char *const prefixes[] = {" ",
                                        " Boot line: ", session_kind_of(session)->is_measured ? " $ " : " "};
        for (int i = 0; i < COUNT_OF(texts); i++)
            if (!text_empty(texts[i]))
                line_left(canvas_line(canvas), ROLE_TEXT,
                          arena_printf(canvas->arena, "%s%s", prefixes[i], texts[i]), canvas->width - 1);
    }
    while (canvas->count < 4)
        canvas_line(canvas);
    session_free(session);
}

static void draw(struct app *app)
{
    static const char *const orders[] = {[BY_NEWEST] = "newest first",
                                         [BY_OLDEST] = "oldest first",
                                         [BY_NAME] = "by name",
                                         [BY_KERNEL] = "by kernel"};
    struct frame *frame = &app->frame;
    struct history_state *state = app->listing;
    struct canvas about = frame_canvas(frame);
    line_printf(canvas_line(&frame->screen), ROLE_QUIET, " %d session%s, %d boot%s", state->summaries.count,
                text_plural(state->summaries.count), state->boots, text_plural(state->boots));
    canvas_rule(&frame->screen, "Sessions", orders[state->order]);
    if (!selected(app)) {
        canvas_wrap(&frame->screen, ROLE_TEXT, " ",
                    state->summaries.count
                        ? "No session matches the filter. Esc clears it."
                        : "No runs yet. Press 1 to choose workloads, then r. F4 opens a file.");
        return;
    }
    report_history_heading(&frame->screen);
    describe(app, &about, selected(app)->summary);
    frame_list_and_details(
        frame, app, (struct list){.cursor = &state->cursor, .count = state->items.count, .draw = draw_item},
        &about);
}

static void details(const struct app *app, struct canvas *canvas)
{
    struct error err;
    if (!selected(app))
        return;
    struct session *session = history_load(&app->history, selected(app)->summary->id, &err);
    if (!session) {
        canvas_wrap(canvas, ROLE_ERROR, " ", err.message);
        return;
    }
    struct comparison *comparison = comparison_of(session);
    canvas_wrap(canvas, ROLE_TITLE, " ",
                arena_printf(canvas->arena, "Session %d: %s", session->id, session->name));
    if (session_kind_of(session)->is_measured)
        canvas_wrap(canvas, ROLE_TEXT, " $ ", plan_command_line(canvas->arena, &session->plan));
    report_draw_conclusion(canvas, comparison, &app->history);
    report_comparison_notes(canvas, comparison);
    report_overall(canvas, comparison);
    report_read_back(canvas, comparison);
    const int shown = int_max(selected(app)->configuration, 0);
    if (shown < comparison->columns.count) {
        canvas_rule(canvas, "Machine", comparison->columns.items[shown].label);
        report_machine(canvas, comparison->columns.items[shown].configuration->machine);
    }
    comparison_free(comparison);
    session_free(session);
}

static const char *hint(struct app *app)
{
    struct arena *arena = &app->frame.arena;
    struct strings marks = {0};
    for (int i = 0; i < app->mark_count; i++)
        strings_add(arena, &marks,
                    arena_printf(arena, "%c is %s%d", 'A' + i,
                                 app->marks[i].configuration == WHOLE_SESSION ? "" : "part of ",
                                 app->marks[i].session));
    if (marks.count)
        return arena_printf(arena, "%s. %s", strings_join(arena, &marks, ", "),
                            marks.count > 1 ? "F5 compares them." : "Mark another, or press F5.");
    if (selected(app) && selected(app)->summary->status == STATUS_INTERRUPTED)
        return "This session was interrupted. Press u to resume it.";
    return selected(app) ? "F5 shows this session. Space marks several to compare." : NULL;
}

static struct cursor *cursor(struct app *app)
{
    return &app->listing->cursor;
}

static void remove_mark(struct app *app, int index)
{
    app->mark_count--;
    memmove(&app->marks[index], &app->marks[index + 1],
            sizeof app->marks[0] * (size_t)(app->mark_count - index));
}

/* A session and one of its own configurations would be compared with itself, so the later mark replaces the
 * other. */
static void add_mark(struct app *app, struct mark mark)
{
    for (int i = app->mark_count - 1; i >= 0; i--)
        if (app->marks[i].session == mark.session &&
            (app->marks[i].configuration == WHOLE_SESSION || mark.configuration == WHOLE_SESSION))
            remove_mark(app, i);
    app->marks[app->mark_count++] = mark;
}

static void toggle_mark(struct app *app)
{
    const struct item *item = selected(app);
    const int found = item ? find_mark(app, item) : -1;
    if (found >= 0)
        remove_mark(app, found);
    else if (item && app->mark_count == MAX_MARKS)
        app_say(app, "The console compares %d marks at most; `mitibench compare` takes more.", MAX_MARKS);
    else if (item)
        add_mark(app, (struct mark){item->summary->id, item->configuration});
}

static void clear_marks(struct app *app)
{
    app->mark_count = 0;
}

static void compare(struct app *app)
{
    if (!app->mark_count && selected(app))
        app->opened_session = selected(app)->summary->id;
    app_show(app, SCREEN_COMPARE);
}

static void cycle_order(struct app *app)
{
    app->listing->order = (app->listing->order + 1) % HISTORY_ORDER_COUNT;
    sort(app->listing);
    refilter(app);
}

static bool accept_name(struct app *app, const char *text, struct error *err)
{
    const bool renamed = history_rename(&app->history, app->listing->asked_about, text, err);
    reload(app);
    return renamed;
}

static void rename_session(struct app *app)
{
    app->listing->asked_about = selected(app)->summary->id;
    dialog_ask(app, phrase_of("Name of session %d:", app->listing->asked_about).text,
               selected(app)->summary->name, accept_name);
}

static void really_delete(struct app *app)
{
    struct error err;
    if (history_delete(&app->history, app->listing->asked_about, &err))
        app_say(app, "Session %d is deleted. T lists the trash, to put it back.", app->listing->asked_about);
    else
        app_fail(app, &err);
    reload(app);
}

static void delete_session(struct app *app)
{
    app->listing->asked_about = selected(app)->summary->id;
    dialog_confirm(app, phrase_of("Delete session %d and all its trials?", app->listing->asked_about).text,
                   really_delete);
}

static void restore(struct app *app, const struct menu_item *item)
{
    struct error err;
    const struct summary *deleted = item->data;
    const int id = history_restore(&app->history, deleted->id, &err);
    app->panel = (struct panel){0};
    if (id)
        app_say(app, "Session %d is restored.", id);
    else
        app_fail(app, &err);
    reload(app);
}

static void fill_trash(const struct app *app, struct menu *menu)
{
    EACH (summary, app->listing->deleted)
        menu_add(menu,
                 (struct menu_item){arena_printf(menu->arena, "%d %s", summary->id, summary->name),
                                    arena_printf(menu->arena, "%s, %s", clock_local(summary->started).text,
                                                 summary->outcome),
                                    "Enter puts this session back into the history.", restore, summary});
}

static void show_trash(struct app *app)
{
    struct error err;
    const struct history trash = history_trash(&app->arena, &app->history);
    if (!history_list(&app->arena, &trash, &app->listing->deleted, &err))
        app_fail(app, &err);
    else if (!app->listing->deleted.count)
        app_say(app, "The trash is empty.");
    else
        dialog_menu(app, "Trash", fill_trash);
}

static void run_again(struct app *app)
{
    struct error err;
    struct session *session = history_load(&app->history, selected(app)->summary->id, &err);
    if (!session) {
        app_fail(app, &err);
    } else if (session->kind == SESSION_IMPORT) {
        study_page_open(app, session, NULL);
    } else if (session_kind_of(session)->is_measured) {
        session->plan.seed = NAN;
        launch_start(app, &session->plan);
    } else {
        app_say(app, "A session of `top` has no plan to run again; Top (5) watches now.");
    }
    session_free(session);
}

static void resume(struct app *app)
{
    launch_resume(app, selected(app)->summary->id);
}

static void more(struct app *app)
{
    launch_more(app, selected(app)->summary->id);
}

static const char *why_no_row(const struct app *app)
{
    return selected(app) ? NULL : "No session is listed.";
}

static const char *why_nothing_to_compare(const struct app *app)
{
    return app->mark_count ? NULL : why_no_row(app);
}

static const char *rerun_label(const struct app *app)
{
    return selected(app) && selected(app)->summary->status == STATUS_IMPORTED ? "Rerun" : NULL;
}

static const struct binding bindings[] = {
    {{INPUT_F(5), 'c'},
     "Compare",
     "Compare the marked rows, or open this session",
     .act = compare,
     .why_not = why_nothing_to_compare},
    {{' '},
     "Mark",
     "Mark a session, or one of its configurations",
     .act = toggle_mark,
     .why_not = why_no_row},
    {{'r'},
     NULL,
     "Run this session's plan again, or this study's workloads here",
     .act = run_again,
     .why_not = why_no_row,
     .label_now = rerun_label},
    {{INPUT_F(4), 'i', INPUT_CONTROL('O')},
     "Import",
     "Open a file of results, and add it to the history",
     .act = picker_open},
    {{INPUT_F(6), 's'}, "Sort", "Sort by age, name or kernel", .act = cycle_order, .why_not = why_no_row},
    {{INPUT_F(8), 'd', INPUT_DELETE},
     "Delete",
     "Move this session to the trash",
     .act = delete_session,
     .why_not = why_no_row},
    {{'a'}, NULL, "Clear the marks", .act = clear_marks},
    {{'L'}, NULL, "Give this session another name", .act = rename_session, .why_not = why_no_row},
    {{'T'}, NULL, "List the trash, and put a session back", .act = show_trash},
    {{'u'}, NULL, "Resume this interrupted session", .act = resume, .why_not = why_no_row},
    {{'m'}, NULL, "Give this session more time or boots", .act = more, .why_not = why_no_row},
};

const struct screen_ops history_screen = {.name = "History",
                                          .keymap = KEYMAP(bindings),
                                          .open = open_screen,
                                          .close = close_screen,
                                          .enter = reload,
                                          .refilter = refilter,
                                          .why_empty = why_no_row,
                                          .draw = draw,
                                          .cursor = cursor,
                                          .details = details,
                                          .hint = hint};
