/* Looks at standard input without reading from it. */
#include "input.h"

#include "mitibench/progress.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool may_be_meant(const struct plan *plan, struct stat *status)
{
    return plan_command_count(plan) && !plan->input && fstat(STDIN_FILENO, status) == 0;
}

bool input_is_open_pipe(const struct plan *plan)
{
    struct stat status;
    return may_be_meant(plan, &status) && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
}

bool input_has_data(void)
{
    int bytes = 0;
    return ioctl(STDIN_FILENO, FIONREAD, &bytes) == 0 && bytes > 0;
}

bool input_adopt(struct arena *arena, struct plan *plan, struct error *err)
{
    struct stat given, named;
    if (input_is_open_pipe(plan))
        return !input_has_data() || error_refuse(err, "%s", PIPED_INPUT_REFUSAL);
    if (!may_be_meant(plan, &given) || !S_ISREG(given.st_mode) || !given.st_size)
        return true;
    char *path = realpath("/proc/self/fd/0", NULL);
    if (path && stat(path, &named) == 0 && named.st_dev == given.st_dev && named.st_ino == given.st_ino)
        plan->input = arena_copy(arena, path);
    free(path);
    return plan->input ||
           error_refuse(err, "standard input is a file without a name, such as a here-document, which no "
                             "trial could open; save it, and give --input FILE");
}
