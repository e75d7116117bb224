/* Lists and fingerprints the files of a source, without version control, build folders and our own files. */
#include "source.h"

#include "mitibench/build.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const VERSION_CONTROL[] = {".git", ".hg", ".svn", ".bzr", ".jj"};
/* What CMake leaves beside the sources when it builds among them. All hold the original's full path. */
static const char *const CMAKE_OUTPUT[] = {"CMakeCache.txt",      "CMakeFiles", "cmake_install.cmake",
                                           "CTestTestfile.cmake", "Makefile",   "build.ninja"};

struct walk {
    struct arena *arena;
    struct source *source;
    struct strings ours;    /* real paths of the cache and the history */
    struct strings entered; /* real paths of the folders that are being listed */
    double bytes;
};

static bool is_among(const char *name, const char *const *names, int count)
{
    for (int i = 0; i < count; i++)
        if (text_equal(name, names[i]))
            return true;
    return false;
}

static bool holds(struct arena *arena, const char *folder, const char *name)
{
    return file_exists(path_join(arena, folder, name));
}

static bool is_build_folder(struct arena *arena, const char *folder)
{
    return holds(arena, folder, "meson-private") ||
           (holds(arena, folder, "CMakeCache.txt") && !holds(arena, folder, "CMakeLists.txt"));
}

static bool is_cmake_output(struct arena *arena, const char *path)
{
    struct error unread;
    const char *name = path_name(path);
    if (!is_among(name, CMAKE_OUTPUT, COUNT_OF(CMAKE_OUTPUT)))
        return false;
    if (text_equal(name, "Makefile") || text_equal(name, "build.ninja"))
        return text_starts(text_or(file_read(arena, path, 64 * MIB, NULL, &unread), ""),
                           "# CMAKE generated file");
    return !text_equal(name, "CMakeFiles") || holds(arena, path_parent(arena, path), "cmake_install.cmake");
}

/* The way up from a file's folder to the top of the source. */
static const char *way_to_top(struct arena *arena, const char *name)
{
    const char *way = ".";
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'))
        way = text_equal(way, ".") ? ".." : path_join(arena, way, "..");
    return way;
}

/* Whether the relative target of the link `name` stays within the source, going by their text. */
static bool stays_inside(struct arena *arena, const char *name, const char *target)
{
    const struct strings parts = text_split(arena, path_join(arena, path_parent(arena, name), target), "/");
    int depth = 0;
    EACH (part, parts) {
        if (text_equal(*part, ".."))
            depth--;
        else if (**part && !text_equal(*part, "."))
            depth++;
        if (depth < 0)
            return false;
    }
    return true;
}

/* No link of the copy may lead to a file outside it, which a build could then write. So a link within the
 * source becomes relative, and one that leaves it is replaced by what it names. False: leave it out. */
static bool resolve_link(const struct walk *walk, struct source_file *file)
{
    struct arena *arena = walk->arena;
    const char *top = walk->source->folder, *real = path_real(arena, file->path);
    char target[PATH_MAX] = "";
    if (readlink(file->path, target, sizeof target - 1) <= 0)
        return false;
    const char *destination = text_or(real, target);
    if (real && !path_is_within(real, top)) {
        file->path = real;
        if (stat(real, &file->status) != 0)
            return false;
        file->target = S_ISCHR(file->status.st_mode) ? real : NULL; /* such as /dev/null */
        return true;
    }
    if (*target != '/' && path_is_within(file->path, top) && stays_inside(arena, file->name, target))
        file->target = arena_copy(arena, target);
    else if (path_is_within(destination, top) && !strstr(destination, "/../"))
        file->target = arena_printf(arena, "%s%s", way_to_top(arena, file->name), destination + strlen(top));
    return file->target != NULL;
}

static bool is_wanted_folder(struct walk *walk, const struct source_file *file)
{
    if (strings_find(&walk->ours, file->path) >= 0 || strings_find(&walk->entered, file->path) >= 0 ||
        path_is_within(walk->source->folder, file->path))
        return false;
    if (!is_build_folder(walk->arena, file->path))
        return true;
    walk->source->build_folder = text_or(walk->source->build_folder, file->name);
    return false;
}

/* What we may not read, the build could not have read either. */
static bool is_wanted(struct walk *walk, struct source_file *file)
{
    if (is_among(path_name(file->name), VERSION_CONTROL, COUNT_OF(VERSION_CONTROL)) ||
        is_cmake_output(walk->arena, file->path) || lstat(file->path, &file->status) != 0)
        return false;
    if (S_ISLNK(file->status.st_mode) && !resolve_link(walk, file))
        return false;
    if (file->target)
        return true;
    if (access(file->path, R_OK) != 0)
        return false;
    return S_ISDIR(file->status.st_mode) ? is_wanted_folder(walk, file) : S_ISREG(file->status.st_mode);
}

static bool check_size(const struct walk *walk, struct error *err)
{
    static const char REMEDY[] =
        "which is too much to copy for each build; name the program's own folder with --source";
    if (walk->source->files.count > SOURCE_MOST_FILES)
        return error_refuse(err, "%s holds more than %d files, %s", walk->source->folder, SOURCE_MOST_FILES,
                            REMEDY);
    if (walk->bytes > (double)SOURCE_MOST_GIB * KIB * MIB)
        return error_refuse(err, "%s holds more than %d GiB, %s", walk->source->folder, SOURCE_MOST_GIB,
                            REMEDY);
    return true;
}

static int is_child(const struct dirent *entry)
{
    return !text_equal(entry->d_name, ".") && !text_equal(entry->d_name, "..");
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* `prefix` is empty, or ends with a slash. */
static bool list_folder(struct walk *walk, const char *folder, const char *prefix, struct error *err)
{
    struct dirent **children;
    const int count = scandir(folder, &children, is_child, by_name);
    if (count < 0 && errno == EACCES && *prefix)
        return true;
    if (count < 0)
        return error_system(err, "cannot read the source folder %s", folder);
    strings_add(walk->arena, &walk->entered, folder);
    bool is_listed = true;
    for (int i = 0; is_listed && i < count; i++) {
        struct source_file file = {.name = arena_printf(walk->arena, "%s%s", prefix, children[i]->d_name),
                                   .path = path_join(walk->arena, folder, children[i]->d_name)};
        if (!is_wanted(walk, &file))
            continue;
        *VECTOR_ADD(walk->arena, walk->source->files) = file;
        walk->bytes += (double)file.status.st_size;
        is_listed = check_size(walk, err);
        if (is_listed && S_ISDIR(file.status.st_mode))
            is_listed = list_folder(walk, file.path, arena_printf(walk->arena, "%s/", file.name), err);
    }
    walk->entered.count--;
    for (int i = 0; i < count; i++)
        free(children[i]);
    free(children);
    return is_listed;
}

/* Folders count through their files, so that making the cache within the source changes nothing. */
static const char *fingerprint_of(struct arena *arena, const struct source *source)
{
    uint64_t fingerprint = FINGERPRINT_START;
    EACH (file, source->files) {
        if (S_ISDIR(file->status.st_mode))
            continue;
        const char *contents = file->target ? file->target : file_quick_fingerprint(arena, file->path);
        const char *line = arena_printf(arena, "%s\n%o\n%s", file->name,
                                        file->status.st_mode & (S_IFMT | S_IXUSR), text_or(contents, ""));
        fingerprint = fingerprint_add(fingerprint, line, strlen(line));
    }
    return arena_printf(arena, "%016" PRIx64, fingerprint);
}

bool source_list(struct arena *arena, const char *folder, struct source *source, struct error *err)
{
    *source = (struct source){.folder = path_real(arena, folder)};
    if (!source->folder)
        return error_system(err, "cannot read the source folder %s", folder);
    if (is_build_folder(arena, source->folder))
        return error_refuse(
            err,
            "%s is a build folder of CMake or Meson, which cannot be copied; name the sources with --source, "
            "and configure them in the build command, as in `cmake -B out && cmake --build out`",
            source->folder);
    struct walk walk = {.arena = arena, .source = source};
    const char *const ours[] = {path_cache(arena, err), path_history(arena, err)};
    for (int i = 0; i < COUNT_OF(ours); i++)
        strings_add(arena, &walk.ours, text_or(path_real(arena, text_or(ours[i], "")), ""));
    if (strings_find(&walk.ours, source->folder) >= 0)
        return error_refuse(
            err,
            "%s is where mitibench keeps its history or cache; name the program's own folder with --source, "
            "or set MITIBENCH_HOME to another",
            source->folder);
    if (!list_folder(&walk, source->folder, "", err))
        return false;
    source->fingerprint = fingerprint_of(arena, source);
    return true;
}

bool source_is_unchanged(const struct source *source)
{
    EACH (file, source->files) {
        struct stat now;
        if (!S_ISREG(file->status.st_mode))
            continue;
        if (stat(file->path, &now) != 0 || now.st_size != file->status.st_size ||
            now.st_ctim.tv_sec != file->status.st_ctim.tv_sec ||
            now.st_ctim.tv_nsec != file->status.st_ctim.tv_nsec)
            return false;
    }
    return true;
}

const char *build_source_fingerprint(struct arena *arena, const char *folder, struct error *err)
{
    struct arena scratch = {0};
    struct source source;
    const char *fingerprint =
        source_list(&scratch, folder, &source, err) ? arena_copy(arena, source.fingerprint) : NULL;
    arena_free(&scratch);
    return fingerprint;
}
