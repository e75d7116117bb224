/* Arenas, which are lists of chunks, and the vectors that grow in them. */
#include "mitibench/memory.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
enum { CHUNK_BYTES = 0, ALIGNMENT = 1 }; /* one exact block per allocation, so overruns are seen */
#else
enum { CHUNK_BYTES = 16000, ALIGNMENT = 8 };
#endif

struct arena_chunk {
    struct arena_chunk *older;
    size_t used, size; /* of `bytes` */
    alignas(8) unsigned char bytes[];
};

void *memory_resize(void *block, size_t bytes)
{
    void *resized = realloc(block, bytes ? bytes : 1);
    if (!resized)
        abort();
    return resized;
}

void *arena_alloc(struct arena *arena, size_t bytes)
{
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    struct arena_chunk *chunk = arena->newest;
    if (!chunk || chunk->size - chunk->used < bytes) {
        const size_t size = bytes > CHUNK_BYTES / 4 ? bytes : CHUNK_BYTES;
        /* A block of its own goes behind the newest chunk, whose free space stays in use. */
        struct arena_chunk **link = chunk && size == bytes ? &chunk->older : &arena->newest;
        chunk = memory_resize(NULL, sizeof *chunk + size);
        *chunk = (struct arena_chunk){.older = *link, .size = size};
        *link = chunk;
    }
    void *block = chunk->bytes + chunk->used;
    chunk->used += bytes;
    return memset(block, 0, bytes);
}

char *arena_copy_bytes(struct arena *arena, const char *bytes, size_t length)
{
    char *copy = arena_alloc(arena, length + 1);
    return length ? memcpy(copy, bytes, length) : copy;
}

char *arena_copy(struct arena *arena, const char *text)
{
    return text ? arena_copy_bytes(arena, text, strlen(text)) : NULL;
}

char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
{
    char *formatted;
    if (vasprintf(&formatted, format, arguments) < 0)
        abort();
    char *copy = arena_copy(arena, formatted);
    free(formatted);
    return copy;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_free(struct arena *arena)
{
    struct arena_chunk *chunk = arena->newest;
    arena->newest = NULL;
    while (chunk) {
        struct arena_chunk *older = chunk->older;
        free(chunk);
        chunk = older;
    }
}

void *vector_grow(struct arena *arena, void *items, int count, int *capacity, size_t item_bytes)
{
    if (count < *capacity)
        return items;
    *capacity = count < 2 ? 3 : count * 2;
    void *grown = arena_alloc(arena, (size_t)*capacity * item_bytes);
    return count ? memcpy(grown, items, (size_t)count * item_bytes) : grown;
}
