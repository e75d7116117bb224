/* Checks that no other user can change a path that root will rely on after a reboot. */
#include "mitibench/trust.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

struct inquiry {
    const struct system *system;
    bool allows_sticky; /* a folder such as /tmp will do */
    const char *remedy;
    struct error *err;
};

/* What an access control list grants shows in the group's bits. */
static bool check_owner(const struct inquiry *inquiry, const char *path, const struct stat *status)
{
    const bool is_plain = S_ISREG(status->st_mode) || S_ISDIR(status->st_mode);
    const bool is_sticky = S_ISDIR(status->st_mode) && status->st_mode & S_ISVTX;
    const bool is_open = is_plain && status->st_mode & (S_IWGRP | S_IWOTH);
    const bool is_ours = status->st_uid == 0 || status->st_uid == geteuid();
    if (is_ours && (!is_open || (is_sticky && inquiry->allows_sticky)))
        return true;
    return error_refuse(inquiry->err,
                        "another user can change %s, and with it what root would run after a reboot; %s%s",
                        path, inquiry->remedy,
                        is_sticky ? "" : ", or give it to root alone with `chown root` and `chmod go-w`");
}

/* After a failed call. Only root can create what is absent, but what cannot be read is not trusted. */
static bool is_absent(const struct inquiry *inquiry, const char *path)
{
    return errno == ENOENT || errno == ENOTDIR ||
           error_system(inquiry->err, "cannot check who may change %s", path);
}

/* Resolves the path as the kernel does, and looks at each step on the way. */
static bool check_path(const struct inquiry *inquiry, const char *path)
{
    struct arena *arena = inquiry->system->arena;
    const char *folder = "/";
    int links = 0;
    for (path += strspn(path, "/"); *path; path += strspn(path, "/")) {
        const int length = (int)strcspn(path, "/");
        const char *step = arena_printf(arena, "%s/%.*s", folder[1] ? folder : "", length, path);
        char target[PATH_MAX] = "";
        struct stat status;
        path += length;
        if (lstat(system_path(inquiry->system, step), &status) != 0)
            return is_absent(inquiry, step);
        if (!check_owner(inquiry, step, &status))
            return false;
        if (readlink(system_path(inquiry->system, step), target, sizeof target - 1) < 0) {
            folder = step;
            continue;
        }
        links++;
        if (links > MOST_LINKS)
            return error_refuse(inquiry->err, "%s is a link that leads in a circle; remove it", step);
        if (target[0] == '/')
            folder = "/";
        path = arena_printf(arena, "%s/%s", target, path);
    }
    return true;
}

static bool check_below(const struct inquiry *inquiry, const char *path)
{
    DIR *folder = opendir(system_path(inquiry->system, path));
    if (!folder)
        return is_absent(inquiry, path);
    bool trusted = true;
    while (trusted) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry) {
            trusted = !errno || is_absent(inquiry, path);
            break;
        }
        if (text_equal(entry->d_name, ".") || text_equal(entry->d_name, ".."))
            continue;
        const char *own = arena_printf(inquiry->system->arena, "%s/%s", path, entry->d_name);
        struct stat status;
        if (lstat(system_path(inquiry->system, own), &status) != 0)
            trusted = is_absent(inquiry, own);
        else if (S_ISLNK(status.st_mode))
            trusted = check_path(inquiry, own);
        else
            trusted =
                check_owner(inquiry, own, &status) && (!S_ISDIR(status.st_mode) || check_below(inquiry, own));
    }
    closedir(folder);
    return trusted;
}

bool trust_check(const struct system *system, const char *path, enum trust_scope scope, const char *remedy,
                 struct error *err)
{
    const struct inquiry inquiry = {system, scope == TRUST_SCRATCH, remedy, err};
    if (path[0] != '/')
        return error_refuse(err, "'%s' is a relative path, which means nothing after a reboot; %s", path,
                            remedy);
    return check_path(&inquiry, path) && (scope != TRUST_TREE || check_below(&inquiry, path));
}
