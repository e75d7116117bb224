/* Reads the "KEY : value" lines of /proc's files. */
#include "mitibench/host.h"

#include <string.h>

static const char *next_line(const char *line)
{
    const char *end = strchr(line, '\n');
    return end ? end + 1 : NULL;
}

const char *proc_field(struct arena *arena, const char *text, const char *key)
{
    for (const char *line = text; line; line = next_line(line)) {
        if (!text_starts(line, key))
            continue;
        const char *colon = line + strlen(key);
        colon += strspn(colon, " \t");
        if (*colon == ':')
            return text_or(text_trim(arena_copy_bytes(arena, colon + 1, strcspn(colon + 1, "\n"))), NULL);
    }
    return NULL;
}
