/* Notices a dot that may set off thousands, as in 1.050, where no figure of the table settles its meaning. */
#include "table.h"

#include "mitibench/regex.h"

#include <stdlib.h>
#include <string.h>

/* Past the root of 1000, a dotted figure is nearer to its neighbour as thousands than as decimals. */
static const double SUSPECT_RATIO = 31.6;

static bool refuse(const char *text, int line, struct error *err)
{
    return error_fail(err,
                      "line %d: the dot in '%s' may mark decimals or thousands; pass --decimal point or "
                      "--decimal comma",
                      line, text);
}

bool table_check_dot(const struct table *table, json_t *seen, const char *result, const char *text, int line,
                     struct error *err)
{
    static struct regex *plain;
    if (table->decimal != DECIMAL_UNKNOWN ||
        !regex_matches(regex_fixed(&plain, "\\A[1-9]\\d{0,2}(?:\\.\\d{3})?[^\\d.,]*\\z"), text))
        return true;
    const bool is_dotted = strchr(text, '.') != NULL;
    /* Semicolons set off the cells where the comma is the decimal mark. */
    if (is_dotted && table->separator == ';')
        return refuse(text, line, err);

    /* `seen` has the least dotted figure and the largest whole one of each result and spelled unit. */
    struct arena scratch = {0};
    const char *key = arena_printf(&scratch, "%s\n%s", result, text + strspn(text, "0123456789. "));
    if (!json_object_get(seen, key))
        json_object_set_new_nocheck(seen, key, json_pack("{si}", "whole", 0));
    json_t *known = json_object_get(seen, key);
    arena_free(&scratch);
    const double value = strtod(text, NULL);
    const char *dotted = json_text(known, "dotted");
    if (is_dotted && (!dotted || value < strtod(dotted, NULL)))
        json_put_text(known, "dotted", text);
    if (!is_dotted && value > json_number(known, "whole"))
        json_put_number(known, "whole", value);
    dotted = json_text(known, "dotted");
    if (dotted && json_number(known, "whole") > SUSPECT_RATIO * strtod(dotted, NULL))
        return refuse(dotted, line, err);
    return true;
}
