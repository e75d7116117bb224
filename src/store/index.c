/* The list of sessions, through a cache of their summaries. The cache does not belong to the history's
 * format: when it is missing, stale, foreign or broken, the journals are read instead. */
#include "writer.h"

#include "mitibench/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Change the number whenever a summary's layout or wording changes. */
static const char CACHE_MAGIC[] = "mitibench " PACKAGE_VERSION " summaries 13\n";
enum { MAX_CACHE_BYTES = 512 * MIB };

/* Tells one state of a journal from another. */
struct stamp {
    int64_t size, changed_ns;
};

/* In the cache, each is followed by its texts, every one ended by a NUL. Highest number first. */
struct record {
    struct stamp stamp;
    double seconds;
    int32_t id, status, line_count, unused;
};

static const size_t summary_texts[] = {
    offsetof(struct summary, name),      offsetof(struct summary, started), offsetof(struct summary, cpu),
    offsetof(struct summary, kernel),    offsetof(struct summary, boot_id), offsetof(struct summary, outcome),
    offsetof(struct summary, damage),    offsetof(struct summary, source),  offsetof(struct summary, added),
    offsetof(struct summary, workloads),
};
static const size_t line_texts[] = {offsetof(struct summary_line, label), offsetof(struct summary_line, pti),
                                    offsetof(struct summary_line, ssbd),
                                    offsetof(struct summary_line, outcome)};

struct cache {
    const char *at, *end; /* a NUL follows the end */
    struct summary summary;
    struct stamp stamp;
};

static void take_texts(struct cache *cache, void *owner, const size_t *offsets, int count)
{
    for (int i = 0; i < count && cache->at <= cache->end; i++) {
        *(const char **)((char *)owner + offsets[i]) = cache->at;
        cache->at += strlen(cache->at) + 1;
    }
}

/* Steps to the next record; its id is 0 at the end. */
static void cache_next(struct arena *arena, struct cache *cache)
{
    struct record record;
    cache->summary.id = 0;
    if (cache->end - cache->at < (ptrdiff_t)sizeof record)
        return;
    memcpy(&record, cache->at, sizeof record);
    cache->at += sizeof record;
    if (record.line_count < 0 || record.line_count > MAX_CONFIGURATIONS || record.status < 0 ||
        record.status > STATUS_DAMAGED)
        return;
    struct summary summary = {.id = record.id,
                              .status = (enum session_status)record.status,
                              .seconds = record.seconds,
                              .lines = ARENA_ARRAY(arena, struct summary_line, record.line_count),
                              .line_count = record.line_count};
    take_texts(cache, &summary, summary_texts, COUNT_OF(summary_texts));
    for (int i = 0; i < summary.line_count; i++)
        take_texts(cache, &summary.lines[i], line_texts, COUNT_OF(line_texts));
    if (cache->at <= cache->end) {
        cache->summary = summary;
        cache->stamp = record.stamp;
    }
}

/* After the magic line comes a checksum of the records. */
static const size_t CHECKSUM_AT = sizeof CACHE_MAGIC - 1,
                    RECORDS_AT = sizeof CACHE_MAGIC - 1 + sizeof(uint64_t);

static uint64_t checksum_of(const char *bytes, size_t length)
{
    return fingerprint_add(FINGERPRINT_START, bytes + RECORDS_AT, length - RECORDS_AT);
}

static struct cache cache_open(struct arena *arena, const char *path)
{
    struct error ignored;
    size_t length;
    struct cache cache = {.at = "", .end = ""};
    const char *bytes = file_read(arena, path, MAX_CACHE_BYTES, &length, &ignored);
    if (bytes && length >= RECORDS_AT && text_starts(bytes, CACHE_MAGIC) &&
        memcmp(bytes + CHECKSUM_AT, &(uint64_t){checksum_of(bytes, length)}, sizeof(uint64_t)) == 0)
        cache = (struct cache){.at = bytes + RECORDS_AT, .end = bytes + length};
    else
        cache.end = cache.at;
    cache_next(arena, &cache);
    return cache;
}

static void put_texts(FILE *stream, const void *owner, const size_t *offsets, int count)
{
    for (int i = 0; i < count; i++) {
        const char *text = *(const char *const *)((const char *)owner + offsets[i]);
        fwrite(text, 1, strlen(text) + 1, stream);
    }
}

/* A running session can end without a write, and an unreadable one can become readable. */
static bool is_cacheable(const struct summary *summary)
{
    return summary->status != STATUS_RUNNING && !*summary->damage;
}

static void cache_save(const char *path, const struct summaries *summaries, const struct stamp *stamps)
{
    char *bytes;
    size_t length;
    FILE *stream = open_memstream(&bytes, &length);
    if (!stream)
        return;
    fputs(CACHE_MAGIC, stream);
    fwrite(&(uint64_t){0}, sizeof(uint64_t), 1, stream);
    EACH (summary, *summaries) {
        if (!is_cacheable(summary))
            continue;
        const struct record record = {stamps[INDEX_OF(summary, *summaries)],
                                      summary->seconds,
                                      summary->id,
                                      (int32_t)summary->status,
                                      summary->line_count,
                                      0};
        fwrite(&record, sizeof record, 1, stream);
        put_texts(stream, summary, summary_texts, COUNT_OF(summary_texts));
        for (int i = 0; i < summary->line_count; i++)
            put_texts(stream, &summary->lines[i], line_texts, COUNT_OF(line_texts));
    }
    struct error ignored; /* a read-only history is still listed */
    if (fclose(stream) == 0) {
        memcpy(bytes + CHECKSUM_AT, &(uint64_t){checksum_of(bytes, length)}, sizeof(uint64_t));
        file_replace_private(path, bytes, length, &ignored);
    }
    free(bytes);
}

static struct summary read_summary(struct arena *arena, const struct history *history, int id)
{
    struct error err;
    struct session *session = history_load(history, id, &err);
    if (!session) {
        session = session_new();
        session->id = id;
        session->status = STATUS_DAMAGED;
        session->damage = err.message;
    }
    const struct summary summary = summary_of(arena, session);
    session_free(session);
    return summary;
}

/* A journal that was copied in may have any number, so that only breaks ties. */
static int newest_first(const void *first, const void *second)
{
    const struct summary *a = first, *b = second;
    return summary_compare_age(b, a);
}

static void sort_by_age(struct summaries *summaries)
{
    /* A journal whose first line is damaged has no time, and stays beside the next lower number. */
    for (int i = summaries->count - 2; i >= 0; i--)
        summaries->items[i].added = text_or(summaries->items[i].added, summaries->items[i + 1].added);
    for (int i = 1; i < summaries->count; i++)
        if (newest_first(&summaries->items[i - 1], &summaries->items[i]) > 0) {
            qsort(summaries->items, (size_t)summaries->count, sizeof *summaries->items, newest_first);
            return;
        }
}

bool history_list(struct arena *arena, const struct history *history, struct summaries *summaries,
                  struct error *err)
{
    struct session_ids ids;
    *summaries = (struct summaries){0};
    if (!history_ids(arena, history, &ids, err))
        return false;
    const char *cache_path = arena_printf(arena, "%s/" CACHE_FILE, history->folder);
    struct cache cache = cache_open(arena, cache_path);
    struct stamp *stamps = ARENA_ARRAY(arena, struct stamp, ids.count);
    *summaries = (struct summaries){ARENA_ARRAY(arena, struct summary, ids.count), 0, ids.count};
    const int folder = open(history->sessions, O_PATH | O_DIRECTORY | O_CLOEXEC);
    bool stale = false;
    EACH (id, ids) {
        struct stat status;
        if (fstatat(folder, phrase_of("%d.jsonl", *id).text, &status, 0) != 0)
            continue; /* deleted meanwhile */
        const struct stamp stamp = {status.st_size,
                                    (int64_t)status.st_ctim.tv_sec * 1000000000 + status.st_ctim.tv_nsec};
        while (cache.summary.id > *id) { /* a session that is gone */
            stale = true;
            cache_next(arena, &cache);
        }
        const bool listed = cache.summary.id == *id;
        const bool fresh =
            listed && cache.stamp.size == stamp.size && cache.stamp.changed_ns == stamp.changed_ns;
        stamps[summaries->count] = stamp;
        summaries->items[summaries->count] = fresh ? cache.summary : read_summary(arena, history, *id);
        stale = stale || (!fresh && is_cacheable(&summaries->items[summaries->count]));
        summaries->count++;
        if (listed)
            cache_next(arena, &cache);
    }
    if (folder >= 0)
        close(folder);
    if (stale || cache.summary.id)
        cache_save(cache_path, summaries, stamps);
    sort_by_age(summaries);
    return true;
}
