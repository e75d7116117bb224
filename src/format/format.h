/* The readers and writers, one file each. */
#ifndef MITIBENCH_FORMAT_H
#define MITIBENCH_FORMAT_H

#include "import_limits.h"

#include "mitibench/export.h"
#include "mitibench/import.h"

/* A file that is being imported. It lasts only while it is read. */
struct source {
    /* UTF-8 without a byte order mark, followed by a NUL; only XML may be in another encoding. */
    const char *text;
    size_t length;             /* in bytes */
    const json_t *json;        /* parsed, when the text is JSON */
    enum decimal_mark decimal; /* as the user gave it */
    const char *name;          /* of the file */
    const char *workload;      /* as in struct import_options */
    struct column_choice columns;
};

/* The first reader that recognises a source reads it. `read` adds configurations, results and entries to an
 * empty session, with every text in the session's arena, and may set its name and description. Whatever it
 * passes over, it counts in a session_note(). Its errors start with "line N: ". */
struct reader {
    const char *name; /* as messages say it; --format takes it in lower case, with dashes for spaces */
    bool (*recognises)(const struct source *source);
    bool (*read)(const struct source *source, struct session *session, struct error *err);
};

extern const struct reader pts_xml_reader, pts_json_reader, pts_text_reader, pts_csv_reader;
extern const struct reader own_json_reader, own_csv_reader, hyperfine_reader, time_log_reader, table_reader;
extern const struct reader perf_stat_reader, go_bench_reader, benchstat_reader, google_benchmark_reader;
extern const struct reader pyperf_reader, redis_benchmark_reader, saved_output_reader;

/* import_bytes() with only these readers; NULL ends the list. */
struct session *import_by(const struct reader *const *readers, const char *name, const char *bytes,
                          size_t length, const struct import_options *options, struct error *err);

/* A plain file is replaced whole or not at all, also through a link. Anything else is written to. */
bool export_save(const char *path, const char *bytes, size_t length, struct error *err);

bool export_pts_text(const struct comparison *comparison, int width, FILE *stream, struct error *err);
bool export_pts_xml(const struct comparison *comparison, int width, FILE *stream, struct error *err);
bool export_json(const struct comparison *comparison, int width, FILE *stream, struct error *err);
bool export_csv(const struct comparison *comparison, int width, FILE *stream, struct error *err);
bool export_markdown(const struct comparison *comparison, int width, FILE *stream, struct error *err);
bool export_html(const struct comparison *comparison, int width, FILE *stream, struct error *err);

/* Among what an exported session left out, so that the gate does not take the file for whole. */
#define FAILED_PART_NAME "a failed boot or host"

/* native/json_kernels.c. Each returns a new reference; the first gives NULL where no kernel was booted. */
json_t *export_kernels(const struct comparison *comparison);
json_t *export_cost_changes(const struct comparison *comparison, const struct row *row);

#endif
