/* Opens the sessions and files that a command line names, and checks the options for comparing them. */
#include "operands.h"

#include "output.h"

#include "mitibench/file.h"
#include "mitibench/import.h"
#include "mitibench/report.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

struct session *operands_read_file(struct invocation *invocation, const char *path, struct error *err)
{
    const char *decimal = invocation->options.decimal;
    struct import_options options = {.format = invocation->options.read_format,
                                     .columns = invocation->options.columns};
    options.workload = invocation->options.read_as;
    if (decimal)
        options.decimal = text_equal(decimal, "comma") ? DECIMAL_COMMA : DECIMAL_POINT;
    return invocation_keep(invocation, import_file(path, &options, err));
}

/* An import is called after its file, which may have been edited since, or be meant with other options. */
static bool is_outdated_import(const struct invocation *invocation, const struct session *session,
                               const char *reference)
{
    struct stat status;
    if (session->kind != SESSION_IMPORT || !text_equal(session->name, reference) ||
        stat(reference, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    const struct cli_options *options = &invocation->options;
    return options->decimal || options->read_as || options->read_format ||
           column_choice_is_given(&options->columns) || !import_is_source(reference, session);
}

/* Any other session wins over a file of the same name, which ./ then reaches. */
const struct session *operands_open(struct invocation *invocation, const char *reference, struct error *err)
{
    const bool is_path = text_equal(reference, "-") || (strchr(reference, '/') && file_exists(reference));
    const int id = is_path ? 0 : history_resolve(&invocation->history, reference, err);
    if (id) {
        const struct session *stored =
            invocation_keep(invocation, history_load(&invocation->history, id, err));
        if (!stored || !is_outdated_import(invocation, stored, reference))
            return stored;
    }
    return is_path || file_exists(reference) || strchr(reference, '/')
               ? operands_read_file(invocation, reference, err)
               : NULL;
}

bool operands_report_damage(const struct pick *picks, int count)
{
    bool damaged = false;
    for (int i = 0; i < count; i++)
        if (picks[i].session->damage) {
            output_message("session %d %s: %s", picks[i].session->id,
                           session_status_complaint(picks[i].session->status), picks[i].session->damage);
            damaged = true;
        }
    return damaged;
}

bool operands_check_options(struct invocation *invocation, struct error *err)
{
    if (invocation->options.detach && !isnan(invocation->options.fail_above_pct))
        return error_refuse(
            err, "--detach returns before --fail-above could judge; give it to `mitibench show` afterwards");
    invocation->gate = (struct gate){invocation->options.fail_above_pct, invocation->view.baseline};
    return categories_load(&invocation->arena, &invocation->view, err);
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
