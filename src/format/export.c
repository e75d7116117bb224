/* The table of formats, and the way from sessions to one of them. */
#include "format.h"
#include "redact/redact.h"

#include "mitibench/report.h"

#include <stdlib.h>
#include <string.h>

const struct export_format export_formats[] = {
    {"html", ".html", "One page with charts, to send to a colleague", true, export_html},
    {"markdown", ".md", "The report as text, for an issue or a wiki", false, export_markdown},
    {"csv", ".csv", "One row a sample, for a spreadsheet", false, export_csv},
    {"json", ".json", "Everything, for programs", false, export_json},
    {"pts-text", ".txt", "Phoronix Test Suite's text with bars", false, export_pts_text},
    {"pts-xml", ".xml", "Phoronix Test Suite's composite.xml", false, export_pts_xml},
};

const int export_format_count = COUNT_OF(export_formats);

const struct export_format *export_format_find(const char *name)
{
    for (int i = 0; i < export_format_count; i++)
        if (strcasecmp(export_formats[i].name, name) == 0)
            return &export_formats[i];
    return NULL;
}

const struct export_format *export_format_for_path(const char *path)
{
    for (int i = 0; i < export_format_count; i++)
        if (strrchr(path, '.') && strcasecmp(strrchr(path, '.'), export_formats[i].extension) == 0)
            return &export_formats[i];
    return NULL;
}

static bool write_file(const struct export_format *format, const struct comparison *comparison, int width,
                       const char *path, struct error *err)
{
    char *bytes = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&bytes, &length);
    if (!stream)
        return error_system(err, "cannot prepare %s", path);
    bool written = format->write(comparison, width, stream, err);
    if (fclose(stream) != 0)
        written = error_system(err, "cannot prepare %s", path);
    if (written)
        written = export_save(path, bytes, length, err);
    free(bytes);
    return written;
}

/* PTS's formats hold no costs, but filters and the notes on a measured session may rest on them. */
static bool needs_costs(const struct export_format *format, const struct pick *picks, int count,
                        const struct comparison_options *options)
{
    for (int i = 0; i < count; i++)
        if (picks[i].session->status != STATUS_IMPORTED)
            return true;
    return !text_starts(format->name, "pts-") || options->hide_unchanged || options->hide_noisy ||
           options->notable;
}

static bool compare_and_write(const struct export_request *request, const struct pick *picks, int count,
                              struct comparison_options options, struct error *err)
{
    const struct export_format *format = request->format;
    struct arena scratch = {0};
    options.without_costs = !needs_costs(format, picks, count, &options);
    if (text_has_word("json csv", format->name)) /* a program gets every pair */
        options.across = true;
    if (format->shows_all_sections)
        options.geomean = options.categories = options.wins = true;
    struct comparison *comparison =
        categories_load(&scratch, &options, err) ? comparison_build(picks, count, &options, err) : NULL;
    const bool written =
        comparison && (request->path ? write_file(format, comparison, request->width, request->path, err)
                                     : format->write(comparison, request->width, stdout, err));
    comparison_free(comparison);
    arena_free(&scratch);
    return written;
}

bool export_write(const struct export_request *request, const struct pick *picks, int count,
                  struct comparison_options options, struct error *err)
{
    const char *why_unavailable =
        request->path && !request->force ? export_why_unavailable(request->path, &request->inputs) : NULL;
    if (why_unavailable)
        return error_refuse(err, "%s %s; choose another name, or give --force to replace it", request->path,
                            why_unavailable);
    options.history_folder = request->history_folder;
    if (request->identify)
        return compare_and_write(request, picks, count, options, err);
    struct redactor *redactor = redactor_new(request->history_folder);
    const struct pick *redacted = redact_picks(redactor, picks, count);
    const bool written = redact_options(redactor, picks, redacted, count, &options, err) &&
                         compare_and_write(request, redacted, count, options, err);
    redactor_free(redactor);
    return written;
}
