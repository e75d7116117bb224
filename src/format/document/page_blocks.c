/* Blocks that several sections of a report use. */
#include "page.h"

void page_put_table(const struct page *page, enum heading_level level, struct page_table table)
{
    if (table.rows.count < 2)
        return;
    page->format->heading(page, level, table.title);
    if (!text_empty(table.caption))
        page->format->remark(page, table.caption);
    page->format->table(page, &table);
}

void page_put_command(const struct page *page, const char *command)
{
    struct strings lines = {0};
    char *rest = arena_copy(page->arena, command);
    for (const char *line = text_next_line(&rest); line; line = text_next_line(&rest))
        strings_add(page->arena, &lines, line);
    page->format->code(page, &lines);
}
