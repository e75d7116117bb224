/* Keeps lists of words in files. */
#include "mitibench/file.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

bool file_append_words(const char *path, const struct strings *words, struct error *err)
{
    struct arena scratch = {0};
    size_t length = 0;
    EACH (word, *words)
        length += strlen(*word) + 1;
    char *bytes = arena_alloc(&scratch, length + 1), *end = bytes;
    EACH (word, *words)
        end = stpcpy(end, *word) + 1;
    const int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    const bool written =
        (fd >= 0 && file_write_all(fd, bytes, length)) || error_system(err, "cannot write %s", path);
    if (fd >= 0)
        close(fd);
    arena_free(&scratch);
    return written;
}

bool file_append_word(const char *path, const char *word, struct error *err)
{
    return file_append_words(path, &(struct strings){.items = &word, .count = 1}, err);
}

struct strings file_read_words(struct arena *arena, const char *path)
{
    struct strings words = {0};
    struct error unread;
    size_t length;
    const char *bytes = file_read(arena, path, 256 * MIB, &length, &unread);
    for (size_t at = 0; bytes && at < length; at += strlen(bytes + at) + 1)
        strings_add(arena, &words, bytes + at);
    return words;
}
