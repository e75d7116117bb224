/* Events as lines of the journal. */
#include "event_scan.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void event_line_put(struct event_line *line, const char *format, ...)
{
    const size_t room = sizeof line->text - line->length;
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(line->text + line->length, room, format, arguments);
    va_end(arguments);
    if (length < 0 || (size_t)length >= room)
        line->is_cut = true;
    else
        line->length += (size_t)length;
}

static void put_number(struct event_line *line, const char *before, double value)
{
    if (!isfinite(value))
        event_line_put(line, "%snull", before);
    else if (fabs(value) < 1e15 && value == floor(value)) /* the same text, sooner */
        event_line_put(line, "%s%lld", before, (long long)value);
    else
        event_line_put(line, "%s%.17g", before, value);
}

struct event_line event_trial(int workload_run, const struct trial *trial, int figures)
{
    const struct usage *usage = &trial->usage;
    struct event_line line = {0};
    event_line_put(&line,
                   "{\"event\":\"trial\",\"workload\":%d,\"configuration\":%d,\"round\":%d,\"values\":[",
                   workload_run, trial->configuration, trial->round);
    for (int i = 0; i < figures; i++)
        put_number(&line, i ? "," : "", trial->values[i]);
    event_line_put(&line, "]");
    for (int i = 0; i < USAGE_FIELDS; i++) {
        event_line_put(&line, ",\"%s\":", usage_fields[i].key);
        put_number(&line, "", usage_number(usage, i));
    }
    if (trial->layout)
        event_line_put(&line, ",\"layout\":%d", trial->layout);
    event_line_put(&line, ",\"peak_memory_is_bound\":%s}\n", usage->peak_is_bound ? "true" : "false");
    return line;
}

struct event_line event_round(int workload_run, int round, double seconds)
{
    struct event_line line = {0};
    event_line_put(&line, "{\"event\":\"round\",\"workload\":%d,\"round\":%d", workload_run, round);
    put_number(&line, ",\"seconds\":", seconds);
    event_line_put(&line, "}\n");
    return line;
}

bool event_apply_line(struct session *session, const char *line, size_t length, struct error *err)
{
    struct scanned scanned;
    if (event_scan(line, length, &scanned) && event_scanned_fits(session, &scanned))
        return event_apply_scanned(session, &scanned, err);
    if (strspn(line, " \t\r") >= length)
        return true;
    json_t *event = json_loadb(line, length, 0, NULL);
    const bool applied = event ? event_apply(session, event, err) : error_fail(err, "not valid JSON");
    json_decref(event);
    return applied;
}
