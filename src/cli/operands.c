/* Opens the sessions and files that a command line names, and checks the options for comparing them. */
#include "operands.h"

#include "mitibench/file.h"
#include "mitibench/import.h"
#include "mitibench/report.h"
#include "options.h"
#include "output.h"

#include <math.h>
#include <string.h>

struct session *operands_read_file(struct invocation *invocation, const char *path, struct error *err)
{
    const char *decimal = option_text(invocation, "decimal");
    const struct import_options options = {!decimal                       ? DECIMAL_UNKNOWN
                                           : text_equal(decimal, "comma") ? DECIMAL_COMMA
                                                                          : DECIMAL_POINT};
    return *VECTOR_ADD(&invocation->arena, invocation->sessions) = import_file(path, &options, err);
}

/* A session wins over a file of the same name, which ./ then reaches. */
const struct session *operands_open(struct invocation *invocation, const char *reference, struct error *err)
{
    const bool is_path = text_equal(reference, "-") || (strchr(reference, '/') && file_exists(reference));
    const int id = is_path ? 0 : history_resolve(&invocation->history, reference, err);
    if (id)
        return *VECTOR_ADD(&invocation->arena, invocation->sessions) =
                   history_load(&invocation->history, id, err);
    return is_path || file_exists(reference) || strchr(reference, '/')
               ? operands_read_file(invocation, reference, err)
               : NULL;
}

bool operands_report_damage(const struct pick *picks, int count)
{
    bool damaged = false;
    for (int i = 0; i < count; i++)
        if (picks[i].session->damage) {
            output_message("session %d is damaged: %s", picks[i].session->id, picks[i].session->damage);
            damaged = true;
        }
    return damaged;
}

bool operands_check_options(struct invocation *invocation, struct error *err)
{
    const char *view = option_text(invocation, "view");
    if (view && !text_has_word("bars costs samples grid", view))
        return error_refuse(err, "--view takes bars, costs, samples or grid, not '%s'", view);
    if (option_given(invocation, "detach") && option_given(invocation, "fail-above"))
        return error_refuse(
            err, "--detach returns before --fail-above could judge; give it to `mitibench show` afterwards");
    const char *decimal = option_text(invocation, "decimal");
    if (decimal && !text_has_word("point comma", decimal))
        return error_refuse(err, "--decimal takes point or comma, not '%s'", decimal);
    EACH (option, invocation->options)
        for (int i = 0; i < comparison_field_count; i++)
            if (text_equal(option->name, comparison_fields[i].name) &&
                !field_set(&invocation->arena, &invocation->view, &comparison_fields[i], option->text, err))
                return false;
    invocation->gate = (struct gate){NAN, invocation->view.baseline};
    return categories_load(&invocation->arena, &invocation->view, err) &&
           option_number(invocation, "fail-above", 0, 1e6, &invocation->gate.limit_pct, err);
}

const struct pick *operands_pick(struct invocation *invocation, struct error *err)
{
    struct pick *picks = ARENA_ARRAY(&invocation->arena, struct pick, invocation->operands.count);
    if (!operands_check_options(invocation, err))
        return NULL;
    for (int i = 0; i < invocation->operands.count; i++) {
        picks[i] =
            (struct pick){operands_open(invocation, invocation->operands.items[i], err), WHOLE_SESSION};
        if (!picks[i].session)
            return NULL;
    }
    return picks;
}
