/* `import` and `export`. */
#include "../operands.h"
#include "../output.h"
#include "commands.h"

#include "mitibench/export.h"
#include "mitibench/report.h"

#include <math.h>

static bool import_one(struct invocation *invocation, const char *path, enum direction direction,
                       json_t *listed, struct error *err)
{
    bool known;
    struct session *session = operands_read_file(invocation, path, err);
    if (!session || !history_import(&invocation->history, session, direction, &known, err))
        return false;
    struct arena *arena = &invocation->arena;
    const struct summary summary = summary_of(arena, session);
    json_t *object = export_summary(&summary);
    json_put_text(object, "file", path);
    json_put(object, "already_imported", json_boolean(known));
    json_put(object, "warnings", json_of_strings(&session->notes));
    json_array_append_new(listed, object);
    if (invocation->options.json)
        return true;
    struct canvas canvas = output_canvas(invocation, arena);
    canvas_wrap(&canvas, ROLE_TEXT, "",
                arena_printf(arena, "%s is %ssession %d: %s, with %d configuration%s and %d result%s.", path,
                             known ? "already " : "", session->id, session->name,
                             session->configurations.count, text_plural(session->configurations.count),
                             session->results.count, text_plural(session->results.count)));
    report_notes(&canvas, &session->notes);
    output_print(invocation, &canvas, stdout);
    return true;
}

enum exit_status command_import(struct invocation *invocation)
{
    struct error err;
    if (!operands_check_options(invocation, &err))
        return output_error(&err);
    enum exit_status status = EXIT_DONE;
    json_t *listed = json_array();
    EACH (path, invocation->operands)
        if (!import_one(invocation, *path, direction_from_name(invocation->view.direction), listed, &err))
            status = output_error(&err);
    if (invocation->options.json)
        output_json(json_incref(listed));
    json_decref(listed);
    return status;
}

static const struct export_format *choose_format(const struct invocation *invocation, const char *path,
                                                 struct error *err)
{
    const char *name = text_or(invocation->options.format, invocation->options.json ? "json" : NULL);
    const struct export_format *format =
        name ? export_format_find(name) : export_format_for_path(text_or(path, ""));
    if (!format)
        error_refuse(err, "--format takes one of %s", EXPORT_FORMAT_NAMES);
    return format;
}

static struct strings input_files(struct invocation *invocation, const struct pick *picks)
{
    struct strings files = {0};
    EACH (operand, invocation->operands)
        if (!picks[INDEX_OF(operand, invocation->operands)].session->id)
            strings_add(&invocation->arena, &files, text_equal(*operand, "-") ? "/dev/stdin" : *operand);
    return files;
}

enum exit_status command_export(struct invocation *invocation)
{
    enum { PUBLISHED_WIDTH = 79 };
    struct error err;
    const char *path = invocation->options.output;
    const struct export_format *format = choose_format(invocation, path, &err);
    const struct pick *picks = format ? operands_pick(invocation, &err) : NULL;
    const double width = isnan(invocation->options.width) ? PUBLISHED_WIDTH : invocation->options.width;
    if (!picks)
        return output_error(&err);
    const struct export_request request = {.format = format,
                                           .width = (int)width,
                                           .path = text_equal(path, "-") ? NULL : path,
                                           .inputs = input_files(invocation, picks),
                                           .history_folder = invocation->history.folder,
                                           .force = invocation->options.force,
                                           .identify = invocation->options.identify};
    if (!export_write(&request, picks, invocation->operands.count, invocation->view, &err))
        return output_error(&err);
    return operands_report_damage(picks, invocation->operands.count) ? EXIT_FAILED : EXIT_DONE;
}
