/* Tells which variant of a family a saved output is from. A trial knows what it ran, so a workload file has
 * no such patterns. */
#include "saved_runs.h"

#include "mitibench/file.h"

#include <string.h>

/* The other programs may print several figures in one run: for each job, stream or size. */
static const char REPEATING_FAMILIES[] =
    "apache compilebench cryptsetup darktable ebizzy fs-mark go graphicsmagick "
    "hackbench luajit nginx pgbench redis stress-ng";

/* A pattern's groups name the test. */
static const struct {
    const char *family, *pattern;
} tests[] = {
    {"cryptsetup", "^(PBKDF2-\\S+) .*\\z"},
    {"go", "^Benchmark(\\S+?)(?:-\\d+)?\\h.*\\z"},
    {"hackbench", "^Running in (\\w+ mode) with (\\d+ groups)"},
    {"netperf", "^(?:MIGRATED )?((?:TCP|UDP) [A-Z/]+) TEST"},
    {"pgbench", "^transaction type: (?:<builtin: )?([^>\\n]+)>?\\n(?:.*\\n){0,4}?number of (clients: \\d+)"},
    {"redis", "^\"([A-Z]+)\",.*\\z"},
    {"stress-ng", "^stress-ng: \\w+: +\\[\\d+\\] (\\S+) .*\\z"},
};

/* Each pattern matches the name of the variant's test. */
static const struct {
    const char *workload, *pattern;
} variants[] = {
    {"cryptsetup/sha512", "PBKDF2-sha512"},
    {"cryptsetup/whirlpool", "PBKDF2-whirlpool"},
    {"go/garbage", "Garbage"},
    {"go/http", "HTTP"},
    {"go/json", "JSON"},
    {"hackbench/process-2", "process mode, 2 groups"},
    {"hackbench/process-4", "process mode, 4 groups"},
    {"hackbench/thread-2", "threaded mode, 2 groups"},
    {"hackbench/thread-4", "threaded mode, 4 groups"},
    {"netperf/tcp-maerts", "TCP MAERTS"},
    {"netperf/tcp-rr", "TCP REQUEST/RESPONSE"},
    {"netperf/tcp-sendfile", "TCP SENDFILE"},
    {"netperf/tcp-stream", "TCP STREAM"},
    {"netperf/udp-rr", "UDP REQUEST/RESPONSE"},
    {"netperf/udp-stream", "UDP STREAM"},
    {"pgbench/read-only", "select only, clients: (?!1\\z)\\d+"},
    {"pgbench/read-write", "TPC-B.*, clients: (?!1\\z)\\d+"},
    {"pgbench/single-read-only", "select only, clients: 1"},
    {"pgbench/single-read-write", "TPC-B.*, clients: 1"},
    {"redis/get", "GET"},
    {"redis/lpop", "LPOP"},
    {"redis/lpush", "LPUSH"},
    {"redis/sadd", "SADD"},
    {"redis/set", "SET"},
    {"stress-ng/cpu", "cpu"},
    {"stress-ng/msg", "msg"},
    {"stress-ng/sock", "sock"},
    {"stress-ng/switch", "switch"},
};

/* A user's file may have taken a shipped one's name. */
static bool ships(const struct workload *workload)
{
    struct arena scratch = {0};
    const bool is_shipped = text_starts(workload->recipe->path, path_data(&scratch, "catalog"));
    arena_free(&scratch);
    return is_shipped;
}

bool saved_runs_repeat(const struct workload *workload)
{
    return ships(workload) && text_has_word(REPEATING_FAMILIES, workload->family);
}

const char *saved_run_test(struct arena *arena, const struct workload *workload, const char *output,
                           size_t length)
{
    static struct regex *patterns[COUNT_OF(tests)];
    const char *test = NULL;
    for (int i = 0; i < COUNT_OF(tests); i++) {
        if (!text_equal(tests[i].family, workload->family))
            continue;
        struct regex *regex = regex_fixed(&patterns[i], tests[i].pattern);
        for (enum regex_outcome outcome = regex_search(regex, output, length, 0); outcome == REGEX_HIT;
             outcome = regex_next(regex)) {
            struct strings groups = {0};
            for (int group = 1; group <= regex_group_count(regex); group++)
                strings_add(arena, &groups, regex_group(arena, regex, group));
            test = strings_join(arena, &groups, ", ");
        }
    }
    return test;
}

bool saved_test_fits(const struct workload *workload, const char *test)
{
    static struct regex *patterns[COUNT_OF(variants)];
    for (int i = 0; test && i < COUNT_OF(variants); i++)
        if (text_equal(variants[i].workload, workload->name))
            return regex_matches(regex_fixed(&patterns[i], phrase_of("\\A%s\\z", variants[i].pattern).text),
                                 test);
    return true;
}
