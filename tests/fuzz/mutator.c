/* Random bytes mostly break a file's syntax. Half of the mutations keep it, and change a number or a line. */
#include "mitibench/memory.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t capacity, unsigned seed);

/* Puts `text` in the place of the bytes from `start` up to `end`, if it fits. Returns the new length. */
static size_t replace(uint8_t *bytes, size_t length, size_t capacity, size_t start, size_t end,
                      const void *text, size_t text_length)
{
    const size_t new_length = length - (end - start) + text_length;
    if (new_length > capacity)
        return length;
    memmove(bytes + start + text_length, bytes + end, length - end);
    memmove(bytes + start, text, text_length);
    return new_length;
}

static size_t change_number(uint8_t *bytes, size_t length, size_t capacity, unsigned *seed)
{
    static const char *const edges[] = {"0",      "1",          "2",      "-1",     "1e308",
                                        "-1e308", "1.7e308",    "1e-308", "5e-324", "1e18",
                                        "100000", "2147483645", "0.5",    "null"};
    size_t start = (size_t)rand_r(seed) % length;
    while (start < length && !isdigit(bytes[start]))
        start++;
    size_t end = start;
    while (start && (isdigit(bytes[start - 1]) || bytes[start - 1] == '.'))
        start--;
    while (end < length && (isdigit(bytes[end]) || bytes[end] == '.'))
        end++;
    const char *edge = edges[rand_r(seed) % COUNT_OF(edges)];
    return replace(bytes, length, capacity, start, end, edge, strlen(edge));
}

static size_t drop_or_repeat_line(uint8_t *bytes, size_t length, size_t capacity, unsigned *seed)
{
    size_t start = (size_t)rand_r(seed) % length, end = start;
    while (start && bytes[start - 1] != '\n')
        start--;
    const uint8_t *line_end = memchr(bytes + end, '\n', length - end);
    end = line_end ? (size_t)(line_end - bytes) + 1 : length;
    return rand_r(seed) % 2 ? replace(bytes, length, capacity, start, end, "", 0)
                            : replace(bytes, length, capacity, end, end, bytes + start, end - start);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t capacity, unsigned seed)
{
    const int kind = rand_r(&seed) % 8;
    if (!length || kind >= 4)
        return LLVMFuzzerMutate(bytes, length, capacity);
    if (kind == 0)
        return drop_or_repeat_line(bytes, length, capacity, &seed);
    return change_number(bytes, length, capacity, &seed);
}
