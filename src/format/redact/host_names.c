/* Keeps the neutral names of hosts in a file.
 * The file has a line for each host: its neutral name, a space, and its own. */
#include "host_names.h"

#include "mitibench/file.h"
#include "mitibench/regex.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

static bool is_neutral(const char *name)
{
    static struct regex *neutral;
    return regex_matches(regex_fixed(&neutral, "\\Aanon-[0-9a-f]{10}\\z"), name);
}

struct host_names host_names_open(struct arena *arena, const char *history_folder)
{
    struct host_names names = {.arena = arena, .by_host = json_object()};
    if (!history_folder)
        return names;
    struct error ignored;
    names.path = arena_printf(arena, "%s/host-names", history_folder);
    char *rest = file_read(arena, names.path, (size_t)16 * MIB, NULL, &ignored);
    for (char *line = text_next_line(&rest); line; line = text_next_line(&rest)) {
        char *host = line;
        const char *neutral = strsep(&host, " ");
        if (host && is_neutral(neutral) && !json_object_get(names.by_host, host))
            json_object_set_new_nocheck(names.by_host, host, json_string(neutral));
    }
    return names;
}

void host_names_close(struct host_names *names)
{
    json_decref(names->by_host);
}

static void append_line(const char *path, const char *line)
{
    int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd >= 0)
        file_adopt(path);
    else
        fd = open(path, O_WRONLY | O_APPEND | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return;
    file_write_all(fd, line, strlen(line));
    close(fd);
}

const char *host_names_neutral(struct host_names *names, const char *host)
{
    if (text_empty(host) || is_neutral(host))
        return host;
    host = text_safe(names->arena, host);
    if (!json_object_get(names->by_host, host)) {
        uint64_t bits;
        if (TEMP_FAILURE_RETRY(getrandom(&bits, sizeof bits, 0)) != sizeof bits)
            abort(); /* so few bytes are never refused */
        const char *neutral = arena_printf(names->arena, "anon-%010" PRIx64, bits >> 24);
        json_object_set_new_nocheck(names->by_host, host, json_string(neutral));
        if (names->path)
            append_line(names->path, arena_printf(names->arena, "%s %s\n", neutral, host));
    }
    return json_text(names->by_host, host);
}
