/* Which session a number, a name or `last` means. */
#include "writer.h"

#include "mitibench/file.h"

#include <limits.h>

enum namesakes { NAMESAKES_NEWEST, NAMESAKES_REFUSED };

static bool read_number(const char *reference, long long *number)
{
    if (*reference == '#')
        reference++;
    return number_parse_integer(reference, number);
}

static const char *list_command(const struct history *history)
{
    return history->is_trash ? "mitibench history --trash" : "mitibench history";
}

bool history_check_name(const char *name, struct error *err)
{
    long long number;
    if (text_empty(name))
        return error_refuse(err, "a session's name cannot be empty");
    if (read_number(name, &number) || text_equal(name, "last"))
        return error_refuse(
            err,
            "a session cannot be called '%s', because that selects a session by its number or age; "
            "try a name such as 'run-%s'",
            name, name);
    return true;
}

static int resolve_name(struct arena *arena, const struct history *history, const struct summaries *summaries,
                        const char *name, enum namesakes namesakes, struct error *err)
{
    struct strings numbers = {0};
    int newest = 0;
    EACH (summary, *summaries) {
        if (!text_equal(summary->name, name))
            continue;
        if (!newest)
            newest = summary->id;
        strings_add(arena, &numbers, arena_printf(arena, "%d", summary->id));
    }
    if (!newest)
        return error_refuse(err, "no session is called '%s'; `%s` lists them", name, list_command(history));
    if (numbers.count > 1 && namesakes == NAMESAKES_REFUSED)
        return error_refuse(err,
                            "%d sessions are called '%s', so give the number of the one that you mean: %s",
                            numbers.count, name, strings_join(arena, &numbers, ", "));
    return newest;
}

static int resolve(struct arena *arena, const struct history *history, const char *reference,
                   enum namesakes namesakes, struct error *err)
{
    long long number;
    if (read_number(reference, &number)) {
        if (number > 0 && number < INT_MAX && file_exists(history_journal_path(arena, history, (int)number)))
            return (int)number;
        return error_refuse(err, "there is no session %lld in %s; `%s` lists them", number, history->folder,
                            list_command(history));
    }
    struct summaries summaries;
    if (!history_list(arena, history, &summaries, err))
        return 0;
    if (!text_equal(reference, "last"))
        return resolve_name(arena, history, &summaries, reference, namesakes, err);
    if (!summaries.count)
        return error_refuse(err, "%s",
                            history->is_trash ? "the trash is empty"
                                              : "the history is empty; start with `mitibench run`");
    return summaries.items[0].id;
}

static int resolve_in_scratch(const struct history *history, const char *reference, enum namesakes namesakes,
                              struct error *err)
{
    struct arena scratch = {0};
    const int id = resolve(&scratch, history, reference, namesakes, err);
    arena_free(&scratch);
    return id;
}

int history_resolve(const struct history *history, const char *reference, struct error *err)
{
    return resolve_in_scratch(history, reference, NAMESAKES_NEWEST, err);
}

int history_resolve_exactly(const struct history *history, const char *reference, struct error *err)
{
    return resolve_in_scratch(history, reference, NAMESAKES_REFUSED, err);
}
