/* What an imported file may hold. docs/limits.md states the figures. */
#include "import_limits.h"

#include <string.h>

bool import_check_limits(const struct session *session, struct error *err)
{
    if (session->configurations.count > MAX_CONFIGURATIONS)
        return error_fail(err, "more than the limit of %d configurations; split the file",
                          MAX_CONFIGURATIONS);
    if (session->results.count > MAX_RESULTS)
        return error_fail(err, "more than the limit of %d results; split the file", MAX_RESULTS);
    return (double)session->results.count * session->configurations.count <= MAX_READINGS ||
           error_fail(err, "results times configurations exceed the limit of %d; split the file",
                      MAX_READINGS);
}

bool import_check_count(int count, int limit, const char *what, struct error *err)
{
    return count <= limit || error_fail(err, "more than the limit of %d %s; split the file", limit, what);
}

static int count_of(const char *text, char wanted)
{
    int count = 0;
    for (; *text; text++)
        if (*text == wanted)
            count++;
    return count;
}

bool import_check_json(const char *text, struct error *err)
{
    return import_check_count(count_of(text, '{') + count_of(text, '['), IMPORT_MAX_JSON_CONTAINERS,
                              "JSON objects and arrays", err) &&
           import_check_count(count_of(text, ','), IMPORT_MAX_JSON_VALUES, "JSON values", err);
}

bool import_check_lines(const char *text, struct error *err)
{
    return import_check_count(int_max(count_of(text, '\n'), count_of(text, '\r')), IMPORT_MAX_LINES, "lines",
                              err) &&
           import_check_count(count_of(text, '|'), IMPORT_MAX_CELLS, "cells", err);
}

bool import_check_text(const char *text, struct error *err)
{
    if (!text || strnlen(text, IMPORT_MAX_TEXT_BYTES + 1) <= IMPORT_MAX_TEXT_BYTES)
        return true;
    return error_fail(err, "the text that starts '%.40s' is longer than the limit of %d bytes; shorten it",
                      text, IMPORT_MAX_TEXT_BYTES);
}

bool import_check_heading(const struct heading *heading, struct error *err)
{
    return import_check_text(heading->workload, err) && import_check_text(heading->title, err) &&
           import_check_text(heading->description, err) && import_check_text(heading->unit, err) &&
           import_check_text(heading->version, err) && import_check_text(heading->size, err);
}

static bool check_named(const struct named_texts *list, struct error *err)
{
    EACH (item, *list)
        if (!import_check_text(item->name, err) || !import_check_text(item->text, err))
            return false;
    return true;
}

static bool check_configuration(const struct configuration *configuration, struct error *err)
{
    const struct machine *machine = configuration->machine;
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        if (!import_check_text(machine->facts[fact], err))
            return false;
    EACH (setting, configuration->toggles)
        if (!import_check_text(setting->name, err) || !import_check_text(setting->requested, err) ||
            !import_check_text(setting->read_back, err))
            return false;
    return import_check_text(configuration->label, err) && check_named(&configuration->parameters, err) &&
           check_named(&machine->components, err) && check_named(&machine->vulnerabilities, err);
}

bool import_check_whole(const struct session *session, struct error *err)
{
    if (!import_check_limits(session, err) || !session_check_properties(session, err) ||
        !import_check_text(session->name, err))
        return false;
    EACH (configuration, session->configurations)
        if (!check_configuration(configuration, err))
            return false;
    int samples = 0;
    EACH (result, session->results) {
        if (!import_check_heading(&result->heading, err))
            return false;
        EACH (entry, result->entries)
            samples += entry->samples.count + entry->series.count;
    }
    return import_check_count(samples, IMPORT_MAX_SAMPLES, "samples", err);
}
