/* Completes a half-typed path from the names in its folder. */
#include "completion.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <wchar.h>

static const char *folder_meant(struct arena *arena, const char *folder, const char *typed)
{
    if (text_starts(typed, "~/") && getenv("HOME"))
        return arena_printf(arena, "%s%s", getenv("HOME"), typed + 1);
    return *typed == '/' ? typed : arena_printf(arena, "%s/%s", folder, typed);
}

/* In bytes, up to the last whole character that both have and that a prompt can hold. */
static int shared_length(const char *a, const char *b)
{
    size_t length = 0;
    for (;;) {
        wchar_t character;
        const size_t bytes = mbrtowc(&character, a + length, strlen(a + length), &(mbstate_t){0});
        if (!bytes || bytes > MB_CUR_MAX || wcwidth(character) < 0 ||
            strncmp(a + length, b + length, bytes) != 0)
            return (int)length;
        length += bytes;
    }
}

static struct strings names_starting(struct arena *arena, const char *folder, const char *start)
{
    struct strings names = {0};
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        const bool is_hidden = *name == '.' && *start != '.';
        if (text_starts(name, start) && !is_hidden && !text_equal(name, ".")) {
            struct stat status;
            const bool is_folder =
                stat(arena_printf(arena, "%s/%s", folder, name), &status) == 0 && S_ISDIR(status.st_mode);
            strings_add(arena, &names, arena_printf(arena, "%s%s", name, is_folder ? "/" : ""));
        }
        free(entries[i]);
    }
    free((void *)entries);
    return names;
}

struct completion completion_of_path(struct arena *arena, const char *folder, const char *typed)
{
    const char *slash = strrchr(typed, '/'), *start = slash ? slash + 1 : typed;
    const char *parent =
        folder_meant(arena, folder, arena_printf(arena, "%.*s", (int)(start - typed), typed));
    struct completion completion = {.addition = "", .names = names_starting(arena, parent, start)};
    if (!completion.names.count)
        return completion;
    const char *rest = completion.names.items[0] + strlen(start);
    int length = shared_length(rest, rest);
    EACH (name, completion.names)
        length = int_min(length, shared_length(rest, *name + strlen(start)));
    completion.addition = arena_printf(arena, "%.*s", length, rest);
    return completion;
}

struct word {
    const char *text; /* without its quotes */
    char open_quote;  /* 0 outside quotes */
};

static struct word last_word(struct arena *arena, const char *line)
{
    char *text = arena_alloc(arena, strlen(line) + 1);
    size_t length = 0;
    char quote = 0;
    for (const char *at = line; *at; at++) {
        if (*at == '\\' && quote != '\'' && at[1]) {
            at++;
            text[length++] = *at;
        } else if (*at == quote) {
            quote = 0;
        } else if (!quote && strchr("'\"", *at)) {
            quote = *at;
        } else if (!quote && strchr(" =<>|;&(", *at)) {
            length = 0;
        } else {
            text[length++] = *at;
        }
    }
    text[length] = '\0';
    return (struct word){text, quote};
}

/* So that a file's name never becomes shell syntax. */
static const char *quote_addition(struct arena *arena, const char *addition, char open_quote)
{
    const char *quoted = *addition ? text_shell_quote(arena, addition) : addition;
    if (!open_quote || text_equal(quoted, addition))
        return quoted;
    return arena_printf(arena, "%c%s%c", open_quote, quoted, open_quote);
}

struct completion completion_of_word(struct arena *arena, const char *folder, const char *typed)
{
    const struct word word = last_word(arena, typed);
    struct completion completion = completion_of_path(arena, folder, word.text);
    completion.addition = quote_addition(arena, completion.addition, word.open_quote);
    return completion;
}
