/* The runs of one history take turns on a machine, under the lock of a file that names the session whose turn
 * it is. */
#include "writer.h"

#include "mitibench/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { ID_WIDTH = 11 }; /* every number is padded to this, so that one write replaces the last */

int history_turn_open(const struct history *history, struct error *err)
{
    /* A file for each host, because hosts may share a home folder. */
    struct utsname host;
    uname(&host);
    struct arena scratch = {0};
    const char *path = arena_printf(&scratch, "%s/" TURN_FILE_PREFIX "%016" PRIx64, history->folder,
                                    fingerprint_add(FINGERPRINT_START, host.nodename, strlen(host.nodename)));
    int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (fd >= 0)
        file_adopt(path);
    else if (errno == EEXIST)
        fd = open(path, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        error_system(err, "cannot open %s", path);
    arena_free(&scratch);
    return fd;
}

int history_turn_holder(int turn)
{
    char text[ID_WIDTH + 1] = "";
    if (!journal_is_locked(turn) || pread(turn, text, ID_WIDTH, 0) <= 0)
        return 0;
    return (int)strtol(text, NULL, 10);
}

bool history_turn_take(int turn, int id)
{
    if (!journal_lock(turn))
        return false;
    (void)!pwrite(turn, phrase_of("%-*d", ID_WIDTH, id).text, ID_WIDTH, 0); /* only for a message */
    return true;
}
