/* Strings. Inside the program all text is UTF-8; whatever is shown passes through text_next(). */
#ifndef MITIBENCH_TEXT_H
#define MITIBENCH_TEXT_H

#include "mitibench/memory.h"

#include <stdbool.h>
#include <wchar.h>

struct strings {
    const char **items;
    int count, capacity;
};

/* Stores the pointer, not a copy. */
void strings_add(struct arena *arena, struct strings *list, const char *text);
void strings_add_once(struct arena *arena, struct strings *list, const char *text);
/* Returns the index, or -1. */
int strings_find(const struct strings *list, const char *text);
char *strings_join(struct arena *arena, const struct strings *list, const char *separator);
/* The list as a NULL-terminated array for execve(). */
char **strings_argv(struct arena *arena, const struct strings *list);

/* Call once at start. Returns whether the user's locale is UTF-8. Numbers always keep the C locale. */
bool text_init(void);

/* Equality in which NULL equals only NULL. */
bool text_equal(const char *a, const char *b);
bool text_starts(const char *text, const char *prefix);
bool text_ends(const char *text, const char *suffix);
static inline bool text_empty(const char *text)
{
    return !text || !*text;
}
static inline const char *text_or(const char *text, const char *otherwise)
{
    return text_empty(text) ? otherwise : text;
}
static inline const char *text_plural(int count)
{
    return count == 1 ? "" : "s";
}

/* Cuts white space in place, and returns the new start. */
char *text_trim(char *text);
char *text_lower(struct arena *arena, const char *text);
char *text_replace(struct arena *arena, const char *text, const char *old, const char *replacement);
/* Trimmed fields, empty ones included. */
struct strings text_split(struct arena *arena, const char *text, const char *separator);
struct strings text_words(struct arena *arena, const char *text);
bool text_has_word(const char *text, const char *word);
/* Cuts the next line out of *rest in place, without its LF or CRLF. Returns NULL at the end. */
char *text_next_line(char **rest);

/* Decodes one character and steps past it. Control and direction characters and invalid bytes become '?',
 * and tabs and line ends a space. Returns 0 at the end. */
wchar_t text_next(const char **cursor);
/* Terminal columns. */
int text_width(const char *text);
/* The largest text_width() among them; 0 for none. */
int strings_widest(const struct strings *texts);
/* One line that a terminal will only display. */
char *text_safe(struct arena *arena, const char *text);
/* Valid UTF-8: NUL and invalid bytes become '?'; control characters stay. */
char *text_valid(struct arena *arena, const char *bytes, size_t length);
/* The words as one POSIX shell command. */
char *text_shell_join(struct arena *arena, const struct strings *words);
const char *text_shell_quote(struct arena *arena, const char *word);

#endif
