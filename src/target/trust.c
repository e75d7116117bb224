#include "mitibench/trust.h"

#include <fts.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

struct inquiry {
    const struct system *system;
    bool allows_sticky;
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

/* Resolves the path as the kernel does, and looks at each step on the way. */
static bool check_path(const struct inquiry *inquiry, const char *path)
{
    struct arena *arena = inquiry->system->arena;
    const char *folder = "/";
    for (int links = 0; *(path += strspn(path, "/"));) {
        const int length = (int)strcspn(path, "/");
        const char *step = arena_printf(arena, "%s/%.*s", folder[1] ? folder : "", length, path);
        char target[PATH_MAX] = "";
        struct stat status;
        path += length;
        if (lstat(system_path(inquiry->system, step), &status) != 0)
            return true; /* only root can create it there */
        if (!check_owner(inquiry, step, &status))
            return false;
        if (readlink(system_path(inquiry->system, step), target, sizeof target - 1) < 0) {
            folder = step;
            continue;
        }
        if (++links > MOST_LINKS)
            return error_refuse(inquiry->err, "%s is a link that leads in a circle; remove it", step);
        folder = target[0] == '/' ? "/" : folder;
        path = arena_printf(arena, "%s/%s", target, path);
    }
    return true;
}

static bool check_below(const struct inquiry *inquiry, const char *path)
{
    char *tops[] = {arena_copy(inquiry->system->arena, system_path(inquiry->system, path)), NULL};
    FTS *walk = fts_open(tops, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    if (!walk)
        return error_system(inquiry->err, "cannot read %s", path);
    bool trusted = true;
    for (const FTSENT *entry; trusted && (entry = fts_read(walk));) {
        const char *own = entry->fts_path + strlen(inquiry->system->root);
        if (entry->fts_info == FTS_SL)
            trusted = check_path(inquiry, own);
        else if (entry->fts_info != FTS_NS)
            trusted = check_owner(inquiry, own, entry->fts_statp);
    }
    fts_close(walk);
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
