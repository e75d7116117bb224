/* Finds the reader for a file. */
#include "format.h"

#include "mitibench/clock.h"
#include "mitibench/file.h"
#include "mitibench/regex.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* From the most particular signs to the least. */
static const struct reader *const all_readers[] = {
    &own_json_reader,  &pts_json_reader,         &hyperfine_reader, &pts_xml_reader,
    &own_csv_reader,   &pts_text_reader,         &perf_stat_reader, &go_bench_reader,
    &benchstat_reader, &google_benchmark_reader, &pyperf_reader,    &redis_benchmark_reader,
    &pts_csv_reader,   &time_log_reader,         &table_reader,     NULL,
};

static const char *format_name(struct arena *arena, const struct reader *reader)
{
    return text_replace(arena, text_lower(arena, reader->name), " ", "-");
}

struct strings import_format_names(struct arena *arena)
{
    struct strings names = {0};
    for (int i = 0; all_readers[i]; i++)
        strings_add(arena, &names, format_name(arena, all_readers[i]));
    return names;
}

static bool refuse_unknown(const struct reader *const *readers, struct error *err)
{
    if (!readers[1])
        return error_fail(err,
                          "line 1: no results in the format '%s'; without --format, every format is tried",
                          readers[0]->name);
    struct arena scratch = {0};
    struct strings names = {0};
    for (int i = 0; readers[i]; i++)
        strings_add(&scratch, &names, readers[i]->name);
    error_fail(err,
               "line 1: no results in a format that mitibench reads: %s. A table needs a header, and a "
               "workload's own output needs --as WORKLOAD",
               strings_join(&scratch, &names, ", "));
    arena_free(&scratch);
    return false;
}

static bool read_source(const struct reader *const *readers, const struct source *source,
                        struct session *session, struct error *err)
{
    for (int i = 0; readers[i]; i++) {
        if (!readers[i]->recognises(source))
            continue;
        if (readers[i] != &table_reader && column_choice_is_given(&source->columns))
            session_note(session,
                         "The file was read as %s, which has no columns to choose; --format table reads it "
                         "as a table.",
                         readers[i]->name);
        return readers[i]->read(source, session, err) && import_check_whole(session, err);
    }
    return refuse_unknown(readers, err);
}

static bool starts_json_object(const char *text)
{
    if (*text != '{')
        return false;
    const char next = text[1 + strspn(text + 1, " \t\r\n")];
    return next == '"' || next == '}' || next == '\0';
}

/* Their readers parse these: perf and Go write an object on each line, and Google Benchmark writes NaN. */
static bool is_loose_json(const char *text)
{
    static struct regex *start;
    return regex_matches(
        regex_fixed(&start, "\\A\\{(?:.{0,200}\"(?-i:counter-value|Action)\" ?:|\\s*\"context\")"), text);
}

static bool decode_and_read(const struct reader *const *readers, struct source source,
                            struct session *session, struct error *err)
{
    if (text_starts(source.text, "\xEF\xBB\xBF")) {
        source.text += 3;
        source.length -= 3;
    }
    const char *start = source.text + strspn(source.text, " \t\r\n");
    if (!*start && strlen(source.text) == source.length)
        return error_fail(err, "line 1: the file is empty");
    /* XML names its own encoding. */
    if (!text_starts(start, "<?xml") &&
        (strlen(source.text) != source.length || mbstowcs(NULL, source.text, 0) == (size_t)-1))
        return error_fail(err, "not UTF-8 text; unpack it if it is an archive, or convert it with iconv");
    json_t *json = NULL;
    if (starts_json_object(start) && !is_loose_json(start) && !source.workload) {
        json = import_check_json(source.text, err) ? json_parse(source.text, err) : NULL;
        if (!json)
            return false;
    }
    if (!json && !pts_xml_reader.recognises(&source) && !import_check_lines(source.text, err))
        return false;
    source.json = json;
    const bool read = read_source(readers, &source, session, err);
    json_decref(json);
    return read;
}

static const char *source_of(struct arena *arena, const char *bytes, size_t length)
{
    return arena_printf(arena, "%016" PRIx64 "-%zu", fingerprint_add(FINGERPRINT_START, bytes, length),
                        length);
}

struct session *import_by(const struct reader *const *readers, const char *name, const char *bytes,
                          size_t length, const struct import_options *options, struct error *err)
{
    struct session *session = session_new();
    session->kind = SESSION_IMPORT;
    session->status = STATUS_IMPORTED;
    session->labels_name_machines = true;
    if (!decode_and_read(
            readers,
            (struct source){bytes, length, NULL, options->decimal, name, options->workload, options->columns},
            session, err)) {
        if (!options->workload) /* where the name itself may be wrong */
            err->kind = ERROR_FAILED;
        session_free(session);
        return NULL;
    }
    session->name = text_or(session->name, text_valid(&session->arena, name, strlen(name)));
    session->source = source_of(&session->arena, bytes, length);
    if (!session->started)
        session->started = arena_copy(&session->arena, clock_stamp().text);
    return session;
}

struct session *import_bytes(const char *name, const char *bytes, size_t length,
                             const struct import_options *options, struct error *err)
{
    static const struct reader *const saved_output[] = {&saved_output_reader, NULL};
    if (options->workload && options->format) {
        error_refuse(err, "--as and --format each choose how a file is read; give one of them");
        return NULL;
    }
    if (options->workload)
        return import_by(saved_output, name, bytes, length, options, err);
    if (!options->format)
        return import_by(all_readers, name, bytes, length, options, err);
    struct arena scratch = {0};
    const struct strings names = import_format_names(&scratch);
    const int index = strings_find(&names, options->format);
    if (index < 0)
        error_refuse(err, "--format takes one of %s, not '%s'", strings_join(&scratch, &names, ", "),
                     options->format);
    arena_free(&scratch);
    if (index < 0)
        return NULL;
    const struct reader *const only[] = {all_readers[index], NULL};
    return import_by(only, name, bytes, length, options, err);
}

struct session *import_file(const char *path, const struct import_options *options, struct error *err)
{
    struct arena scratch = {0};
    size_t length;
    const char *bytes = file_read(&scratch, text_equal(path, "-") ? "/dev/stdin" : path,
                                  (size_t)IMPORT_MAX_MIB * MIB, &length, err);
    struct session *session = bytes ? import_bytes(path_name(path), bytes, length, options, err) : NULL;
    if (bytes && !session)
        error_prefix(err, "%s", path);
    arena_free(&scratch);
    return session;
}

bool import_is_source(const char *path, const struct session *session)
{
    struct arena scratch = {0};
    struct error ignored; /* reading it as a file of results says why */
    size_t length;
    const char *bytes = file_read(&scratch, path, (size_t)IMPORT_MAX_MIB * MIB, &length, &ignored);
    const bool same = bytes && text_equal(source_of(&scratch, bytes, length), session->source);
    arena_free(&scratch);
    return same;
}
