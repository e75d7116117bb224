/* Installs a profile in a private folder, lists its members, and reads a log by its templates. */
#include "pts_profile.h"

#include "mitibench/file.h"
#include "mitibench/pts_test.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char folder[] = "/dev/shm/mitibench-fuzz-XXXXXX";

static void remove_folder(void)
{
    file_remove_tree(folder);
}

static void save(struct arena *arena, const char *name, const char *text)
{
    static bool has_folder;
    if (!has_folder && (!mkdtemp(folder) || atexit(remove_folder) != 0))
        abort();
    has_folder = true;
    const int fd =
        open(arena_printf(arena, "%s/%s", folder, name), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (!file_write_all(fd, text, strlen(text)))
        abort();
    close(fd);
}

void pts_profile_exercise(struct arena *arena, const char *text)
{
    const struct strings parts = text_split(arena, text, "\f");
    if (parts.count < 3)
        return;
    save(arena, "test-definition.xml", parts.items[0]);
    save(arena, "results-definition.xml", parts.items[1]);
    const struct pts_place place = {"pts", "sample", "1.0.0", folder, folder, folder, PTS_PREFIX "sample"};
    const char *log = text_valid(arena, parts.items[2], strlen(parts.items[2]));
    struct workloads members = {0};
    struct pts_profile profile;
    struct error err;
    pts_list_members(arena, &place, &members);
    if (!pts_profile_read(arena, &place, &profile, &err))
        return;
    EACH (template, profile.templates) {
        pts_log_figure(template, log);
        pts_log_passes(arena, template, log);
    }
}
