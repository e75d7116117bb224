/* Sentences on how a comparison's workloads were run. */
#include "mitibench/report.h"

/* One value of a heading's member, and what it means. */
struct condition {
    size_t member;
    const char *value, *sentence;
};

static const struct condition conditions[] = {
    {offsetof(struct heading, shell), "none", "Run without a shell"},
    {offsetof(struct heading, shell), "sh", "Run through sh -c"},
    {offsetof(struct heading, toggle_on), "server", "Process toggles were switched on the server alone"},
    {offsetof(struct heading, toggle_on), "client", "Process toggles were switched on the client alone"},
    {offsetof(struct heading, toggle_on), "both", "Process toggles were switched on server and client"},
};

/* NULL where it holds for no row. It names the rows only if there are others. */
static const char *describe(struct arena *arena, const struct comparison *comparison,
                            const struct condition *condition)
{
    enum { MOST_NAMED = 8 };
    struct strings names = {0};
    bool holds_for_all = true;
    EACH (row, comparison->rows) {
        const char *value = *(const char *const *)((const char *)&row->heading + condition->member);
        if (row->heading.secondary)
            continue;
        if (!text_equal(value, condition->value))
            holds_for_all = false;
        else if (names.count <= MOST_NAMED)
            strings_add(arena, &names, names.count < MOST_NAMED ? report_row_name(arena, row) : "and more");
    }
    if (!names.count)
        return NULL;
    if (holds_for_all)
        return arena_printf(arena, "%s.", condition->sentence);
    return arena_printf(arena, "%s: %s.", condition->sentence, strings_join(arena, &names, "; "));
}

struct strings report_conditions(struct arena *arena, const struct comparison *comparison)
{
    struct strings sentences = {0}, paragraphs = {0};
    for (int i = 0; i < COUNT_OF(conditions); i++) {
        const char *sentence = describe(arena, comparison, &conditions[i]);
        if (sentence)
            strings_add(arena, &sentences, sentence);
    }
    if (sentences.count)
        strings_add(arena, &paragraphs, strings_join(arena, &sentences, " "));
    const struct strings today = report_today(arena, comparison);
    EACH (paragraph, today)
        strings_add(arena, &paragraphs, *paragraph);
    return paragraphs;
}
