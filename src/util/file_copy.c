/* Copies files and folders. */
#include "mitibench/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static bool copy_contents(int from, int to)
{
    struct stat status;
    ssize_t sent = 1;
    while (sent > 0)
        sent = TEMP_FAILURE_RETRY(sendfile(to, from, NULL, 64 * MIB));
    return sent == 0 && fstat(from, &status) == 0 && fchmod(to, status.st_mode & ACCESSPERMS) == 0 &&
           futimens(to, (struct timespec[]){status.st_atim, status.st_mtim}) == 0;
}

bool file_copy(const char *from, const char *to, struct error *err)
{
    const int input = open(from, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (input < 0)
        return error_system(err, "cannot read %s", from);
    const int output = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool copied = output >= 0 && copy_contents(input, output);
    if (output >= 0 && close(output) != 0)
        copied = false;
    if (!copied)
        error_system(err, "cannot copy %s to %s", from, to);
    close(input);
    return copied;
}

static bool copy_link(const char *from, const char *to, struct error *err)
{
    char target[PATH_MAX] = "";
    return (readlink(from, target, sizeof target - 1) > 0 && symlink(target, to) == 0) ||
           error_system(err, "cannot copy %s to %s", from, to);
}

static bool copy_children(const char *from, const char *to, struct error *err)
{
    DIR *stream = opendir(from);
    if (!stream)
        return error_system(err, "cannot read %s", from);
    struct arena scratch = {0};
    bool copied = true;
    for (const struct dirent *child = readdir(stream); copied && child; child = readdir(stream))
        if (!text_equal(child->d_name, ".") && !text_equal(child->d_name, ".."))
            copied = file_copy_tree(path_join(&scratch, from, child->d_name),
                                    path_join(&scratch, to, child->d_name), err);
    closedir(stream);
    arena_free(&scratch);
    return copied;
}

bool file_copy_tree(const char *from, const char *to, struct error *err)
{
    struct stat status;
    if (lstat(from, &status) != 0)
        return error_system(err, "cannot read %s", from);
    if (S_ISREG(status.st_mode))
        return file_copy(from, to, err);
    if (S_ISLNK(status.st_mode))
        return copy_link(from, to, err);
    if (!S_ISDIR(status.st_mode))
        return true;
    if (mkdir(to, (status.st_mode & ACCESSPERMS) | S_IRWXU) != 0)
        return error_system(err, "cannot create the folder %s", to);
    if (!copy_children(from, to, err))
        return false;
    utimensat(AT_FDCWD, to, (struct timespec[]){status.st_atim, status.st_mtim}, 0);
    return true;
}
