/* libFuzzer's entry points. --target=NAME picks the parser; its seeds are in seeds/NAME. */
#include "pts_profile.h"
#include "views.h"

#include "../../src/format/format.h"
#include "mitibench/catalog.h"
#include "mitibench/file.h"
#include "mitibench/host.h"
#include "mitibench/journal.h"
#include "mitibench/report.h"
#include "mitibench/theme.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerInitialize(const int *count, char **const *words);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

struct input {
    struct arena arena;
    const char *text; /* a NUL follows it */
    size_t length;
    uint64_t choices; /* a hash of the text, so that seeds are plain files and a finding repeats */
};

static const struct target {
    const char *name;
    void (*take)(struct input *input);
    const struct reader *readers[7]; /* ends with NULL */
} * target;

/* For the readers that want a file. */
static int file;
static char path[] = "/dev/shm/mitibench-fuzz-XXXXXX.json";

static void remove_file(void)
{
    unlink(path);
}

static void save(const struct input *input)
{
    if (ftruncate(file, 0) != 0 || pwrite(file, input->text, input->length, 0) != (ssize_t)input->length)
        abort();
}

static void take_results(struct input *input)
{
    static const enum decimal_mark marks[] = {DECIMAL_UNKNOWN, DECIMAL_UNKNOWN, DECIMAL_POINT, DECIMAL_COMMA};
    struct error err;
    static const char *const workloads[] = {"redis", "pgbench", "netperf",     "fio",
                                            "go",    "apache",  "build-linux", "hackbench/thread-2"};
    struct import_options options = {.decimal = marks[input->choices >> 62]};
    if (target->readers[0] == &saved_output_reader)
        options.workload = workloads[input->choices % COUNT_OF(workloads)];
    struct session *session = import_by(target->readers, "input", input->text, input->length, &options, &err);
    if (session) {
        json_t *events = json_pack("[o]", event_begin(session));
        EACH (result, session->results)
            events_add_result(events, result);
        json_decref(events);
        views_exercise(session, input->choices);
    }
    session_free(session);
}

static void take_journal(struct input *input)
{
    save(input);
    struct journal_reader reader = journal_reader_open(dup(file), 1);
    journal_reader_catch_up(&reader);
    views_exercise(reader.session, input->choices);
    journal_reader_close(&reader);
}

static void take_numbers(const char *text)
{
    double value;
    long long whole;
    number_parse_integer(text, &whole);
    decimal_parse(text, DECIMAL_UNKNOWN, &value);
    decimal_parse(text, DECIMAL_COMMA, &value);
    if (number_parse(text, &value) && strtod(number_exact(value).text, NULL) != strtod(text, NULL))
        abort();
    if (number_parse_duration(text, &value)) {
        number_duration(value);
        number_stopwatch(value);
        number_figure(value);
    }
}

static void take_workloads(struct arena *arena, const char *size)
{
    struct error err;
    struct workloads workloads = {0};
    struct extractor extractor;
    catalog_read(arena, path, size, &workloads, &err);
    EACH (workload, workloads)
        if (extractor_open(&extractor, workload, &err))
            extractor_close(&extractor);
}

static void take_small_files(struct input *input)
{
    struct error err;
    save(input);
    take_numbers(input->text);
    take_workloads(&input->arena, input->choices >> 63 ? "quick" : "full");

    struct theme theme;
    theme_load(path, &theme, &err);

    struct plan plan = plan_default();
    json_t *object = json_read_object(path, &err);
    if (object && plan_from_json(&input->arena, object, &plan, &err))
        json_decref(plan_to_json(&plan));
    json_decref(object);

    struct machine machine = {0};
    struct canvas canvas = canvas_new(&input->arena, 80);
    if (host_read_dump(&input->arena, path, &machine, &err))
        report_machine(&canvas, &machine);
}

static void take_pts_profile(struct input *input)
{
    pts_profile_exercise(&input->arena, input->text);
}

static const struct target targets[] = {
    {"pts-xml", take_results, {&pts_xml_reader}},
    {"pts-text", take_results, {&pts_text_reader}},
    {"pts-csv", take_results, {&pts_csv_reader}},
    {"json", take_results, {&own_json_reader, &pts_json_reader, &hyperfine_reader}},
    {"time-log", take_results, {&time_log_reader}},
    {"table", take_results, {&own_csv_reader, &table_reader}},
    {"tools",
     take_results,
     {&perf_stat_reader, &go_bench_reader, &benchstat_reader, &google_benchmark_reader, &pyperf_reader,
      &redis_benchmark_reader}},
    {"saved-output", take_results, {&saved_output_reader}},
    {"pts-profile", take_pts_profile, {NULL}},
    {"journal", take_journal, {NULL}},
    {"small-files", take_small_files, {NULL}},
};

int LLVMFuzzerInitialize(const int *count, char **const *words)
{
    for (int word = 1; word < *count; word++)
        for (int i = 0; i < COUNT_OF(targets); i++)
            if (text_equal((*words)[word], phrase_of("--target=%s", targets[i].name).text))
                target = &targets[i];
    if (!target) {
        fputs("give --target=NAME, with the name of a folder in tests/fuzz/seeds\n", stderr);
        exit(2);
    }
    text_init();
    file = mkstemps(path, (int)strlen(".json"));
    atexit(remove_file);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    struct input input = {.length = length, .choices = fingerprint_add(FINGERPRINT_START, bytes, length)};
    input.text = arena_copy_bytes(&input.arena, (const char *)bytes, length);
    target->take(&input);
    arena_free(&input.arena);
    return 0;
}
