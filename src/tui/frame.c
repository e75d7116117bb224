/* Lays out a screenful: scrolling lists, details below them, and buttons. */
#include "frame.h"

void cursor_move(struct cursor *cursor, int steps)
{
    cursor->at = int_clamp(cursor->at + steps, 0, cursor->count - 1);
}

struct canvas frame_canvas(struct frame *frame)
{
    return canvas_new(&frame->arena, frame->screen.width);
}

int frame_room(const struct frame *frame)
{
    return int_max(frame->body_end - frame->screen.count, 0);
}

void frame_put(struct frame *frame, const struct canvas *canvas, int height)
{
    for (int i = 0; i < height; i++) {
        struct line *line = canvas_line(&frame->screen);
        if (i < canvas->count)
            line_join(line, canvas->items[i]);
        if (i == height - 1 && canvas->count > height)
            line_end_with(line, ROLE_KEY, "(Enter: more)", frame->screen.width - 1);
    }
}

void frame_button(struct frame *frame, enum role role, const char *text, int key)
{
    struct line *line = frame->screen.items[frame->screen.count - 1];
    const int left = line->count;
    line_add(line, role, text);
    *VECTOR_ADD(&frame->arena, frame->targets) =
        (struct target){.y = frame->screen.count - 1, .left = left, .right = line->count, .key = key};
}

static int item_height(const struct app *app, const struct list *list, int item)
{
    struct arena scratch = {0};
    struct canvas canvas = canvas_new(&scratch, list->width);
    list->draw(app, &canvas, item);
    arena_free(&scratch);
    return canvas.count;
}

/* The earliest first item with which `last` is still whole. */
static int earliest_top(const struct app *app, const struct list *list, int last)
{
    int top = last;
    for (int used = item_height(app, list, last); top > 0; top--) {
        used += item_height(app, list, top - 1);
        if (used > list->height)
            break;
    }
    return top;
}

static void scroll(const struct app *app, const struct list *list)
{
    struct cursor *cursor = list->cursor;
    cursor->count = list->count;
    cursor_move(cursor, 0);
    if (!list->count) {
        cursor->top = 0;
        return;
    }
    cursor->top = int_clamp(cursor->top, earliest_top(app, list, cursor->at), cursor->at);
    if (cursor->top > 0 &&
        list->count - cursor->top < list->height) /* no empty lines while items are hidden above */
        cursor->top = int_min(cursor->top, earliest_top(app, list, list->count - 1));
}

static void mark_selected(struct line *line, const struct list *list)
{
    line_clip(line, list->width);
    if (list->unfocused || !line->count)
        return;
    if (line->items[0].character == ' ')
        line->items[0].character = '>';
    line_paint(line, ROLE_SELECTED);
}

struct canvas frame_list(struct frame *frame, const struct app *app, struct list list)
{
    struct canvas canvas = canvas_new(&frame->arena, list.width);
    scroll(app, &list);
    int item = list.cursor->top;
    for (; item < list.count && canvas.count < list.height; item++) {
        const int first = canvas.count;
        const int selected = list.draw(app, &canvas, item);
        if (item == list.cursor->at && selected >= 0 && first + selected < canvas.count)
            mark_selected(canvas.items[first + selected], &list);
        for (int y = first + int_max(selected, 0); y < int_min(canvas.count, list.height); y++)
            *VECTOR_ADD(&frame->arena, frame->targets) = (struct target){.y = frame->screen.count + y,
                                                                         .left = list.left,
                                                                         .right = list.left + list.width,
                                                                         .cursor = list.cursor,
                                                                         .item = item};
    }
    list.cursor->page = int_max(item - list.cursor->top - 1, 1);
    const bool more_below = item < list.count || canvas.count > list.height;
    while (canvas.count < list.height)
        canvas_line(&canvas);
    canvas.count = int_max(list.height, 0);
    for (int y = 0; y < canvas.count; y++) {
        struct line *line = canvas.items[y];
        line_clip(line, list.width);
        struct glyph *edge = &line->items[list.width - 1];
        if (edge->character == ' ' &&
            ((y == 0 && list.cursor->top > 0) || (y == canvas.count - 1 && more_below)))
            *edge = (struct glyph){y ? 'v' : '^', 0, edge->role == ROLE_SELECTED ? ROLE_SELECTED : ROLE_RULE};
    }
    return canvas;
}

void frame_list_and_details(struct frame *frame, const struct app *app, struct list list,
                            const struct canvas *details)
{
    const int room = frame_room(frame);
    int details_height = int_min(details->count, list.details_limit ? list.details_limit : room * 2 / 5);
    if (details_height < int_min(details->count, 3))
        details_height = 0;
    list.width = frame->screen.width;
    list.height = room - details_height;
    const struct canvas lines = frame_list(frame, app, list);
    canvas_append(&frame->screen, &lines);
    frame_put(frame, details, details_height);
}
