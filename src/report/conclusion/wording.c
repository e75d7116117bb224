/* Words that the parts of a conclusion share. */
#include "parts.h"

#include "mitibench/shorten.h"

#include <math.h>
#include <string.h>

void conclusion_say(struct conclusion *conclusion, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    strings_add(conclusion->arena, &conclusion->sentences,
                arena_vprintf(conclusion->arena, format, arguments));
    va_end(arguments);
}

struct strings conclusion_row_names(struct arena *arena, const struct comparison *comparison)
{
    enum { WIDEST_COMMAND = 48 };
    struct strings names = {0}, commands = {0};
    EACH (row, comparison->rows) {
        if (!text_equal(row->heading.workload, "command"))
            continue;
        const char *name = report_row_name(arena, row);
        strings_add(arena, &commands, text_starts(name, EMULATED_MARK) ? name + strlen(EMULATED_MARK) : name);
    }
    commands = shorten_distinct(arena, &commands, WIDEST_COMMAND);
    int next = 0;
    EACH (row, comparison->rows) {
        const char *mark = row->heading.is_emulated ? EMULATED_MARK : "";
        if (text_equal(row->heading.workload, "command") && commands.items)
            strings_add(arena, &names, arena_printf(arena, "%s`%s`", mark, commands.items[next++]));
        else
            strings_add(arena, &names, report_row_name(arena, row));
    }
    return names;
}

const char *conclusion_name(const struct conclusion *conclusion, const struct row *row)
{
    return conclusion->names.items[INDEX_OF(row, conclusion->comparison->rows)];
}

const char *conclusion_list(struct arena *arena, struct strings items, int most)
{
    if (items.count < 2)
        return items.count ? items.items[0] : "";
    const char *last = items.items[items.count - 1];
    if (items.count > most)
        last = arena_printf(arena, "%d more", items.count - most + 1);
    items.count = int_min(items.count, most) - 1;
    return arena_printf(arena, "%s and %s", strings_join(arena, &items, ", "), last);
}

struct phrase conclusion_percent(double percent)
{
    const double size = fabs(percent);
    if (size >= 1e6)
        return phrase_of("over 1000000%%");
    if (size >= 100)
        return phrase_of("%.0f%%", size);
    return phrase_of("%.*f%%", size < 0.1 ? 2 : 1, size);
}

const char *conclusion_with(struct arena *arena, const struct pair_words *words)
{
    return arena_printf(arena, "with %s%s%s", words->change, *words->place ? " " : "", words->place);
}
