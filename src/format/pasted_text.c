/* Cleans pasted text, for the readers of logs and tables. */
#include "pasted_text.h"

#include <string.h>

char *pasted_text_clean(struct arena *arena, const char *text)
{
    char *plain = arena_alloc(arena, strlen(text) + 1), *end = plain;
    for (; *text; text++) {
        const size_t code = text[0] == '\x1B' && text[1] == '[' ? 2 + strspn(text + 2, "0123456789;") : 0;
        if (code && text[code] == 'm') {
            text += code;
        } else if (text[0] == '\xC2' && text[1] == '\xA0') {
            *end++ = ' ';
            text++;
        } else if (*text != '\r') {
            *end++ = *text;
        } else if (text[1] != '\n') {
            *end++ = '\n';
        }
    }
    return plain;
}
