/* Reads, replaces, lists and removes whole files and folders. */
#include "mitibench/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *refuse_size(const char *path, size_t limit, struct error *err)
{
    error_fail(
        err, "%s is larger than the limit of %zu %s for this kind of file; check the name, or split the file",
        path, limit / (limit < MIB ? KIB : MIB), limit < MIB ? "KiB" : "MiB");
    return NULL;
}

/* Pipes and kernel files do not know their size, so the buffer grows from `expected`. */
static char *read_to_end(struct arena *arena, int fd, size_t expected, size_t limit, size_t *length)
{
    size_t capacity = expected + 512;
    char *bytes = arena_alloc(arena, capacity + 1);
    for (*length = 0; *length <= limit;) {
        if (*length == capacity) {
            capacity = capacity * 4 > limit ? limit + 1 : capacity * 4;
            bytes = memcpy(arena_alloc(arena, capacity + 1), bytes, *length);
        }
        const ssize_t got = TEMP_FAILURE_RETRY(read(fd, bytes + *length, capacity - *length));
        if (got <= 0)
            return got ? NULL : bytes;
        *length += (size_t)got;
    }
    return bytes;
}

char *file_read(struct arena *arena, const char *path, size_t limit, size_t *length, struct error *err)
{
    struct stat status = {0};
    size_t got = 0;
    char *bytes = NULL;
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd >= 0 && fstat(fd, &status) == 0 && (uintmax_t)status.st_size <= limit)
        bytes = read_to_end(arena, fd, (size_t)status.st_size, limit, &got);
    if (!bytes)
        error_system(err, "cannot read %s", path);
    if (fd >= 0)
        close(fd);
    if (length)
        *length = got;
    return got > limit || (uintmax_t)status.st_size > limit ? refuse_size(path, limit, err) : bytes;
}

char *file_read_text(struct arena *arena, const char *path, size_t limit, struct error *err)
{
    size_t length;
    char *bytes = file_read(arena, path, limit, &length, err);
    if (!bytes)
        return NULL;
    if (strlen(bytes) != length || mbstowcs(NULL, bytes, 0) == (size_t)-1) {
        error_fail(err, "%s is not UTF-8 text; save it as UTF-8, or convert it with iconv", path);
        return NULL;
    }
    return text_starts(bytes, "\xEF\xBB\xBF") ? bytes + 3 : bytes;
}

char *file_value(struct arena *arena, const char *path_format, ...)
{
    struct arena scratch = {0};
    struct error ignored;
    size_t length;
    va_list arguments;
    va_start(arguments, path_format);
    const char *bytes =
        file_read(&scratch, arena_vprintf(&scratch, path_format, arguments), MIB, &length, &ignored);
    va_end(arguments);
    char *value = bytes ? text_trim(text_valid(arena, bytes, length)) : NULL;
    arena_free(&scratch);
    return value;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

struct strings file_list(struct arena *arena, const char *folder)
{
    struct strings names = {0};
    DIR *stream = opendir(folder);
    if (!stream)
        return names;
    for (const struct dirent *entry = readdir(stream); entry; entry = readdir(stream))
        if (entry->d_name[0] != '.')
            strings_add(arena, &names, arena_copy(arena, entry->d_name));
    closedir(stream);
    if (names.count)
        qsort(names.items, (size_t)names.count, sizeof *names.items, compare_names);
    return names;
}

bool file_write_all(int fd, const void *bytes, size_t length)
{
    for (const char *rest = bytes; length;) {
        const ssize_t written = TEMP_FAILURE_RETRY(write(fd, rest, length));
        if (written < 0)
            return false;
        rest += written;
        length -= (size_t)written;
    }
    return true;
}

void file_adopt(const char *path)
{
    struct arena scratch = {0};
    struct stat folder;
    /* A sticky folder such as /tmp is shared, and its owner has no claim on what others put there. */
    if (geteuid() == 0 && stat(path_parent(&scratch, path), &folder) == 0 && folder.st_uid != 0 &&
        !(folder.st_mode & S_ISVTX))
        (void)!lchown(path, folder.st_uid, folder.st_gid);
    arena_free(&scratch);
}

static int adopt_one(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)walk;
    if (type == FTW_D || (type != FTW_NS && status->st_nlink == 1)) /* another name may lie outside */
        file_adopt(path);
    return 0;
}

void file_adopt_tree(const char *path)
{
    if (geteuid() == 0)
        nftw(path, adopt_one, 32, FTW_PHYS | FTW_MOUNT);
}

/* A file that is replaced keeps its owner, as far as we may give it away, and those of its mode bits that are
 * in `allowed`. */
static void inherit_access(int fd, const char *path, mode_t allowed)
{
    struct stat old;
    if (lstat(path, &old) != 0 || !S_ISREG(old.st_mode))
        return;
    (void)!fchown(fd, old.st_uid, old.st_gid);
    fchmod(fd, old.st_mode & allowed);
}

/* Closes `fd`. A network file system may report a full disk only then. */
static bool fill_draft(int fd, const void *bytes, size_t length)
{
    const bool written = file_write_all(fd, bytes, length);
    return close(fd) == 0 && written;
}

static bool replace(const char *path, const void *bytes, size_t length, mode_t allowed, struct error *err)
{
    struct arena scratch = {0};
    const char *draft =
        arena_printf(&scratch, "%s/.%.200s.%d", path_parent(&scratch, path), path_name(path), getpid());
    unlink(draft);
    const int fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE & allowed);
    if (fd >= 0) {
        file_adopt(draft);
        inherit_access(fd, path, allowed);
    }
    const bool done = (fd >= 0 && fill_draft(fd, bytes, length) && rename(draft, path) == 0) ||
                      error_system(err, "cannot write %s", path);
    if (!done)
        unlink(draft);
    arena_free(&scratch);
    return done;
}

bool file_replace(const char *path, const void *bytes, size_t length, struct error *err)
{
    return replace(path, bytes, length, ACCESSPERMS, err);
}

bool file_replace_private(const char *path, const void *bytes, size_t length, struct error *err)
{
    return replace(path, bytes, length, S_IRWXU, err);
}

bool file_make_folder(const char *path, struct error *err)
{
    struct arena scratch = {0};
    char *prefix = arena_printf(&scratch, "%s/", path);
    bool made = true;
    for (char *slash = strchr(prefix + 1, '/'); made && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(prefix, 0777) == 0)
            file_adopt(prefix);
        else if (errno != EEXIST)
            made = error_system(err, "cannot create the folder %s", prefix);
        *slash = '/';
    }
    /* With its final slash, the path resolves only if what was already there is a folder. */
    if (made && !file_exists(prefix))
        made = error_system(err, "cannot create the folder %s", path);
    arena_free(&scratch);
    return made;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

/* Ends the walk at a folder that it could not enter, and has opened for the next walk. */
static int open_up_one(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)walk;
    const bool closed = (type == FTW_D || type == FTW_DNR) && (status->st_mode & S_IRWXU) != S_IRWXU;
    if (!closed || chmod(path, S_IRWXU) != 0)
        return 0;
    return type == FTW_DNR && access(path, R_OK) == 0;
}

void file_remove_tree(const char *path)
{
    nftw(path, remove_one, 32, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    if (!file_exists(path))
        return;
    /* A workload may leave read-only folders, as Go's module cache does. */
    while (nftw(path, open_up_one, 32, FTW_PHYS | FTW_MOUNT) > 0)
        continue;
    nftw(path, remove_one, 32, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
