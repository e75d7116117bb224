/* Reads the lines of trials and rounds without a JSON parser, which would take most of the time to open
 * a large fleet. */
#include "event_scan.h"

#include "mitibench/subrun_state.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

/* So many digits fit in 63 bits, and such a power of ten is exact in a significand of 64. */
enum { MOST_DIGITS = 18, HIGHEST_POWER = 27, MOST_INDEX_DIGITS = 9 };

struct scanner {
    const char *at, *end;
};

static inline bool skip(struct scanner *scanner, const char *text)
{
    const size_t length = strlen(text);
    if ((size_t)(scanner->end - scanner->at) < length || memcmp(scanner->at, text, length) != 0)
        return false;
    scanner->at += length;
    return true;
}

/* Appends the digits to the number, which may wrap, and returns their count. */
static inline int read_digits(struct scanner *scanner, uint64_t *number)
{
    const char *start = scanner->at, *at = start;
    uint64_t value = *number;
    for (; *at >= '0' && *at <= '9'; at++)
        value = value * 10 + (uint64_t)(*at - '0');
    *number = value;
    scanner->at = at;
    return (int)(at - start);
}

/* Returns the count of digits, or 0 for what JSON does not allow. */
static inline int read_whole(struct scanner *scanner, uint64_t *number)
{
    const bool starts_with_zero = *scanner->at == '0';
    *number = 0;
    const int digits = read_digits(scanner, number);
    return starts_with_zero && digits > 1 ? 0 : digits;
}

static inline bool read_index(struct scanner *scanner, int *index)
{
    uint64_t number;
    const int digits = read_whole(scanner, &number);
    *index = (int)number;
    return digits && digits <= MOST_INDEX_DIGITS;
}

/* Both operands are exact, so the wide quotient is rounded once. Narrowing it then gives what strtod() would,
 * unless it lies just between two doubles. */
static bool divide(uint64_t digits, int power, double *value)
{
    static const long double powers[HIGHEST_POWER + 1] = {
        1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,  1e10L, 1e11L, 1e12L, 1e13L,
        1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L, 1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};
    if ((LDBL_MANT_DIG != 64 && LDBL_MANT_DIG != 113) || power > HIGHEST_POWER)
        return false;
    const long double wide = (long double)(int64_t)digits / powers[power];
    *value = (double)wide;
    const long double beyond = wide + (wide - *value);
    return wide == *value || beyond != (double)beyond;
}

static bool read_number(struct scanner *scanner, double *value)
{
    uint64_t digits, exponent = 0;
    int significant = read_whole(scanner, &digits), decimals = 0;
    if (!significant) {
        *value = NAN;
        return *scanner->at == 'n' && scanner->at[-1] == ':' && skip(scanner, "null");
    }
    if (skip(scanner, ".")) {
        for (; significant == 1 && !digits && *scanner->at == '0'; scanner->at++)
            decimals++;
        const int more = read_digits(scanner, &digits);
        significant += more;
        decimals += more;
        if (!decimals)
            return false;
    }
    if (skip(scanner, "e-")) {
        const int length = read_digits(scanner, &exponent);
        if (length < 1 || length > 2)
            return false;
    }
    if (significant > MOST_DIGITS)
        return false;
    *value = (double)(int64_t)digits;
    return !(decimals + (int)exponent) || divide(digits, decimals + (int)exponent, value);
}

static bool read_path(struct scanner *scanner, struct scanned *scanned)
{
    scanned->depth = 0;
    if (!skip(scanner, "\"part\":["))
        return true;
    do {
        if (scanned->depth == DEEPEST_SUBRUN || !read_index(scanner, &scanned->path[scanned->depth]))
            return false;
        scanned->depth++;
    } while (skip(scanner, ","));
    return skip(scanner, "],");
}

static inline bool read_field(struct scanner *scanner, const char *key, double *value)
{
    return skip(scanner, key) && read_number(scanner, value);
}

static bool read_usage(struct scanner *scanner, struct usage *usage)
{
    if (!read_field(scanner, ",\"elapsed\":", &usage->elapsed) ||
        !read_field(scanner, ",\"user\":", &usage->user) ||
        !read_field(scanner, ",\"system\":", &usage->system) ||
        !read_field(scanner, ",\"minor_faults\":", &usage->minor_faults) ||
        !read_field(scanner, ",\"major_faults\":", &usage->major_faults) ||
        !read_field(scanner, ",\"voluntary_switches\":", &usage->voluntary_switches) ||
        !read_field(scanner, ",\"involuntary_switches\":", &usage->involuntary_switches) ||
        !read_field(scanner, ",\"peak_memory_kib\":", &usage->peak_memory_kib) ||
        !skip(scanner, ",\"peak_memory_is_bound\":"))
        return false;
    usage->peak_is_bound = skip(scanner, "true");
    return usage->peak_is_bound || skip(scanner, "false");
}

static bool read_trial(struct scanner *scanner, struct scanned *scanned)
{
    struct trial *trial = &scanned->trial;
    if (!skip(scanner, ",\"configuration\":") || !read_index(scanner, &trial->configuration) ||
        !skip(scanner, ",\"round\":") || !read_index(scanner, &trial->round) ||
        !skip(scanner, ",\"values\":["))
        return false;
    do {
        if (scanned->figures == MAX_FIGURES || !read_number(scanner, &trial->values[scanned->figures]))
            return false;
        scanned->figures++;
    } while (skip(scanner, ","));
    return skip(scanner, "]") && read_usage(scanner, &trial->usage);
}

static bool read_round(struct scanner *scanner, struct scanned *scanned)
{
    return skip(scanner, ",\"round\":") && read_index(scanner, &scanned->trial.round) &&
           read_field(scanner, ",\"seconds\":", &scanned->seconds);
}

bool event_scan(const char *line, size_t length, struct scanned *scanned)
{
    struct scanner scanner = {line, line + length};
    *scanned = (struct scanned){.seconds = NAN};
    if (!skip(&scanner, "{") || !read_path(&scanner, scanned) || !skip(&scanner, "\"event\":\""))
        return false;
    scanned->ends_round = skip(&scanner, "round");
    return (scanned->ends_round || skip(&scanner, "trial")) && skip(&scanner, "\",\"workload\":") &&
           read_index(&scanner, &scanned->workload_run) &&
           (scanned->ends_round ? read_round(&scanner, scanned) : read_trial(&scanner, scanned)) &&
           skip(&scanner, "}") && scanner.at == scanner.end;
}

bool event_scanned_fits(const struct session *session, const struct scanned *scanned)
{
    for (int depth = 0; depth < scanned->depth; depth++) {
        if (scanned->path[depth] >= session->subruns.count)
            return false;
        session = session->subruns.items[scanned->path[depth]].session;
        if (!session || session->notes.count > MOST_NOTES_A_SUBRUN)
            return false;
    }
    return !session->subruns.count && scanned->workload_run < session->workload_runs.count &&
           (scanned->ends_round ||
            (scanned->trial.configuration < session->configurations.count &&
             scanned->figures == session->workload_runs.items[scanned->workload_run].result_count));
}

static bool apply_at(struct session *session, const struct scanned *scanned, int depth, struct error *err)
{
    if (depth == scanned->depth) {
        struct workload_run *workload_run = &session->workload_runs.items[scanned->workload_run];
        session->seconds = fmax(session->seconds, scanned->seconds);
        return scanned->ends_round ? event_end_round(session, workload_run, scanned->trial.round, err)
                                   : event_add_trial(session, workload_run, &scanned->trial, err);
    }
    struct subrun *subrun = &session->subruns.items[scanned->path[depth]];
    const int trials = subrun->session->trials;
    if (!apply_at(subrun->session, scanned, depth + 1, err))
        return false;
    subrun->events++;
    session->trials += subrun->session->trials - trials;
    return !scanned->ends_round || scanned->workload_run >= subrun->session->workload_runs.count ||
           subrun_copy_workload_run(session, subrun, scanned->workload_run, err);
}

bool event_apply_scanned(struct session *session, const struct scanned *scanned, struct error *err)
{
    return apply_at(session, scanned, 0, err);
}
