#include "frame.h"

void cursor_move(struct cursor *cursor, int steps)
{
    cursor->at = int_clamp(cursor->at + steps, 0, cursor->count - 1);
}

struct sheet frame_sheet(struct frame *frame)
{
    return sheet_new(&frame->arena, frame->screen.width);
}

int frame_room(const struct frame *frame)
{
    return int_max(frame->body_end - frame->screen.count, 0);
}

void frame_put(struct frame *frame, const struct sheet *sheet, int height)
{
    for (int i = 0; i < height; i++) {
        struct line *line = sheet_line(&frame->screen);
        if (i < sheet->count)
            line_join(line, sheet->items[i]);
        if (i == height - 1 && sheet->count > height)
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
    struct sheet sheet = sheet_new(&scratch, list->width);
    list->draw(app, &sheet, item);
    arena_free(&scratch);
    return sheet.count;
}

/* The earliest first item with which `last` is still whole. */
static int earliest_top(const struct app *app, const struct list *list, int last)
{
    int top = last;
    for (int used = item_height(app, list, last); top > 0; top--)
        if ((used += item_height(app, list, top - 1)) > list->height)
            break;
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
    line_fit(line, list->width);
    if (list->unfocused || !line->count)
        return;
    if (line->items[0].character == ' ')
        line->items[0].character = '>';
    line_paint(line, ROLE_SELECTED);
}

struct sheet frame_list(struct frame *frame, const struct app *app, struct list list)
{
    struct sheet sheet = sheet_new(&frame->arena, list.width);
    scroll(app, &list);
    int item = list.cursor->top;
    for (; item < list.count && sheet.count < list.height; item++) {
        const int first = sheet.count;
        const int selected = list.draw(app, &sheet, item);
        if (item == list.cursor->at && selected >= 0 && first + selected < sheet.count)
            mark_selected(sheet.items[first + selected], &list);
        for (int y = first + int_max(selected, 0); y < int_min(sheet.count, list.height); y++)
            *VECTOR_ADD(&frame->arena, frame->targets) = (struct target){.y = frame->screen.count + y,
                                                                         .left = list.left,
                                                                         .right = list.left + list.width,
                                                                         .cursor = list.cursor,
                                                                         .item = item};
    }
    list.cursor->page = int_max(item - list.cursor->top - 1, 1);
    const bool more_below = item < list.count || sheet.count > list.height;
    while (sheet.count < list.height)
        sheet_line(&sheet);
    sheet.count = int_max(list.height, 0);
    for (int y = 0; y < sheet.count; y++) {
        struct line *line = sheet.items[y];
        line_fit(line, list.width);
        struct glyph *edge = &line->items[list.width - 1];
        if (edge->character == ' ' &&
            ((y == 0 && list.cursor->top > 0) || (y == sheet.count - 1 && more_below)))
            *edge = (struct glyph){y ? 'v' : '^', 0, edge->role == ROLE_SELECTED ? ROLE_SELECTED : ROLE_RULE};
    }
    return sheet;
}

void frame_list_and_details(struct frame *frame, const struct app *app, struct list list,
                            const struct sheet *details)
{
    const int room = frame_room(frame);
    int details_height = int_min(details->count, room * 2 / 5);
    if (details_height < int_min(details->count, 3))
        details_height = 0;
    list.width = frame->screen.width;
    list.height = room - details_height;
    const struct sheet lines = frame_list(frame, app, list);
    sheet_append(&frame->screen, &lines);
    frame_put(frame, details, details_height);
}
