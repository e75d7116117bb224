/* Allocation. Most data lives in an arena and is released with its owner, all at once.
 * Running out of memory aborts: the journal already holds every finished trial. */
#ifndef MITIBENCH_MEMORY_H
#define MITIBENCH_MEMORY_H

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

void *memory_resize(void *block, size_t bytes) __attribute__((returns_nonnull));

/* A zeroed arena is empty and ready for use. */
struct arena {
    struct arena_chunk *newest;
};

/* Returns zeroed memory that lasts until arena_free(). */
void *arena_alloc(struct arena *arena, size_t bytes) __attribute__((returns_nonnull));
/* Copies a string; NULL stays NULL. */
char *arena_copy(struct arena *arena, const char *text);
char *arena_copy_bytes(struct arena *arena, const char *bytes, size_t length);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vprintf(struct arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/* Leaves the arena empty and usable. */
void arena_free(struct arena *arena);

#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))

/* A growing array in an arena. Adding may move the items, so keep indexes across an add, not pointers. */
#define VECTOR(type)                                                                                         \
    struct {                                                                                                 \
        type *items;                                                                                         \
        int count, capacity;                                                                                 \
    }

void *vector_grow(struct arena *arena, void *items, int count, int *capacity, size_t item_bytes)
    __attribute__((returns_nonnull));

/* Appends an item and gives its address. The item is zeroed unless the vector was shortened before. */
#define VECTOR_ADD(arena, vector)                                                                            \
    ((vector).items = vector_grow(arena, (vector).items, (vector).count, &(vector).capacity,                 \
                                  sizeof(__typeof__(*(vector).items))),                                      \
     &(vector).items[(vector).count++])

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name being declared. */
#define EACH(item, vector)                                                                                   \
    for (__typeof__(*(vector).items) *item = (vector).items; item && item < (vector).items + (vector).count; \
         item++)
/* NOLINTEND(bugprone-macro-parentheses) */

#define INDEX_OF(item, vector) ((int)((item) - (vector).items))

static inline int int_min(int a, int b)
{
    return a < b ? a : b;
}

static inline int int_max(int a, int b)
{
    return a > b ? a : b;
}

/* `low` wins when the range is empty. */
static inline int int_clamp(int value, int low, int high)
{
    return int_max(low, int_min(value, high));
}

#endif
