/* Lists of strings, splitting and joining, and text that is safe for a terminal or a shell. */
#include "mitibench/text.h"

#include <ctype.h>
#include <langinfo.h>
#include <limits.h>
#include <locale.h>
#include <string.h>

static const char WHITE_SPACE[] = " \t\r\n\v\f";

void strings_add(struct arena *arena, struct strings *list, const char *text)
{
    *VECTOR_ADD(arena, *list) = text;
}

void strings_add_once(struct arena *arena, struct strings *list, const char *text)
{
    if (strings_find(list, text) < 0)
        strings_add(arena, list, text);
}

int strings_find(const struct strings *list, const char *text)
{
    for (int i = 0; i < list->count; i++)
        if (text_equal(list->items[i], text))
            return i;
    return -1;
}

char *strings_join(struct arena *arena, const struct strings *list, const char *separator)
{
    size_t bytes = 1;
    EACH (item, *list)
        bytes += strlen(*item) + strlen(separator);
    char *joined = arena_alloc(arena, bytes);
    char *end = joined;
    for (int i = 0; i < list->count; i++)
        end = stpcpy(stpcpy(end, i ? separator : ""), list->items[i]);
    return joined;
}

char **strings_argv(struct arena *arena, const struct strings *list)
{
    char **argv = ARENA_ARRAY(arena, char *, list->count + 1);
    for (int i = 0; i < list->count; i++)
        argv[i] = arena_copy(arena, list->items[i]);
    return argv;
}

bool text_init(void)
{
    setlocale(LC_CTYPE, "");
    const bool utf8 = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    /* Even then: under a Turkish locale, I and i are not two cases of one letter. */
    setlocale(LC_CTYPE, "C.UTF-8");
    return utf8;
}

bool text_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool text_starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends(const char *text, const char *suffix)
{
    const size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

char *text_trim(char *text)
{
    text += strspn(text, WHITE_SPACE);
    size_t length = strlen(text);
    while (length && strchr(WHITE_SPACE, text[length - 1]))
        text[--length] = '\0';
    return text;
}

char *text_lower(struct arena *arena, const char *text)
{
    char *lower = arena_copy(arena, text);
    for (char *c = lower; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return lower;
}

static struct strings split_untrimmed(struct arena *arena, const char *text, const char *separator)
{
    struct strings fields = {0};
    char *rest = arena_copy(arena, text);
    for (char *end = strstr(rest, separator); end; end = strstr(rest, separator)) {
        *end = '\0';
        strings_add(arena, &fields, rest);
        rest = end + strlen(separator);
    }
    strings_add(arena, &fields, rest);
    return fields;
}

char *text_replace(struct arena *arena, const char *text, const char *old, const char *replacement)
{
    struct arena scratch = {0};
    const struct strings pieces = split_untrimmed(&scratch, text, old);
    char *replaced = strings_join(arena, &pieces, replacement);
    arena_free(&scratch);
    return replaced;
}

struct strings text_split(struct arena *arena, const char *text, const char *separator)
{
    struct strings fields = split_untrimmed(arena, text, separator);
    EACH (field, fields)
        *field = text_trim((char *)*field);
    return fields;
}

struct strings text_words(struct arena *arena, const char *text)
{
    struct strings words = {0};
    char *rest = arena_copy(arena, text);
    while (rest) {
        const char *word = strsep(&rest, WHITE_SPACE);
        if (*word)
            strings_add(arena, &words, word);
    }
    return words;
}

bool text_has_word(const char *text, const char *word)
{
    text += strspn(text, WHITE_SPACE);
    while (*text) {
        const size_t length = strcspn(text, WHITE_SPACE);
        if (length == strlen(word) && memcmp(text, word, length) == 0)
            return true;
        text += length;
        text += strspn(text, WHITE_SPACE);
    }
    return false;
}

char *text_next_line(char **rest)
{
    if (text_empty(*rest))
        return NULL;
    char *line = strsep(rest, "\n");
    for (size_t length = strlen(line); length && line[length - 1] == '\r';)
        line[--length] = '\0';
    return line;
}

/* Returns the character's length in bytes, or 0 when they are not UTF-8. */
static size_t decode(const char *bytes, size_t available, wchar_t *character)
{
    *character = (unsigned char)*bytes;
    if (*character < 0x80)
        return 1;
    const size_t length = mbrtowc(character, bytes, available, &(mbstate_t){0});
    return length <= 4 && *character <= 0x10FFFF ? length : 0;
}

static bool changes_direction(wchar_t c)
{
    return (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069) || c == 0x200E || c == 0x200F ||
           c == 0x061C;
}

wchar_t text_next(const char **cursor)
{
    if (!**cursor)
        return 0;
    wchar_t c;
    const size_t length = decode(*cursor, MB_LEN_MAX, &c);
    *cursor += length ? length : 1;
    if (c >= ' ' && c <= '~')
        return c;
    if (c == '\t' || c == '\n' || c == '\r')
        return ' ';
    return !length || wcwidth(c) < 0 || changes_direction(c) ? '?' : c;
}

int strings_widest(const struct strings *texts)
{
    int width = 0;
    EACH (text, *texts)
        width = int_max(width, text_width(*text));
    return width;
}

int text_width(const char *text)
{
    int width = 0;
    while (*text) {
        const wchar_t c = text_next(&text);
        width += c < 0x7F ? 1 : wcwidth(c);
    }
    return width;
}

char *text_safe(struct arena *arena, const char *text)
{
    char *safe = arena_alloc(arena, strlen(text) + 1);
    char *end = safe;
    for (const char *start = text; *start; start = text) {
        const wchar_t c = text_next(&text);
        if (c < 0x7F)
            *end++ = (char)c;
        else
            end = mempcpy(end, start, (size_t)(text - start));
    }
    return safe;
}

char *text_valid(struct arena *arena, const char *bytes, size_t length)
{
    char *valid = arena_copy_bytes(arena, bytes, length);
    for (size_t at = 0; at < length;) {
        wchar_t c;
        const size_t step = decode(valid + at, length - at, &c);
        if (!step || !c)
            valid[at] = '?';
        at += step ? step : 1;
    }
    return valid;
}

const char *text_shell_quote(struct arena *arena, const char *word)
{
    bool plain = *word != '\0';
    for (const char *c = word; *c; c++)
        plain = plain && (isalnum((unsigned char)*c) || strchr("_-+=.,/:@%", *c));
    return plain ? word : arena_printf(arena, "'%s'", text_replace(arena, word, "'", "'\\''"));
}

char *text_shell_join(struct arena *arena, const struct strings *words)
{
    struct strings quoted = {0};
    EACH (word, *words)
        strings_add(arena, &quoted, text_shell_quote(arena, *word));
    /* Bare, a first word with '=' would be read as an assignment. */
    if (quoted.count && quoted.items[0][0] != '\'' && strchr(quoted.items[0], '='))
        quoted.items[0] = arena_printf(arena, "'%s'", quoted.items[0]);
    return strings_join(arena, &quoted, " ");
}
