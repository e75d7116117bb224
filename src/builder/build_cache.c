/* The cache of builds: its keys, locks, records and limits. */
#include "build_steps.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define ENTRY_LOCK "lock"     /* its time is that of the last use */
#define ENTRY_RECORD "record" /* written last, so a build that was cut short has none */

enum { MOST_ENTRIES = 100, MOST_GIB = 8 };
/* Runs that want one build at the same time each get an entry of their own, so none waits for another. */
enum { MOST_TWINS = 100 };

/* The words of a record. The binaries follow, and then the prebuilt files. */
enum {
    RECORD_STAMP,
    RECORD_MIB,
    RECORD_COMPILES,
    RECORD_LAYOUTS,
    RECORD_WHY_ONE_LAYOUT,
    RECORD_BINARIES,
    RECORD_LISTS
};

/* A makefile can read any variable, so all count but those that tell one terminal, login or job from another.
 */
static const char *const SESSION_VARIABLES[] = {"_",
                                                "PWD",
                                                "OLDPWD",
                                                "TMPDIR",
                                                "SHLVL",
                                                "TERM*",
                                                "COLORTERM",
                                                "COLORFGBG",
                                                "NO_COLOR",
                                                "LS_COLORS",
                                                "COLUMNS",
                                                "LINES",
                                                "PS[1-4]",
                                                "TMUX*",
                                                "STY",
                                                "WINDOW*",
                                                "*DISPLAY",
                                                "XAUTHORITY",
                                                "XDG_*",
                                                "DBUS_*",
                                                "SSH_*",
                                                "GPG_*",
                                                "SUDO_*",
                                                "GNOME_*",
                                                "KONSOLE_*",
                                                "KITTY_*",
                                                "ALACRITTY_*",
                                                "WEZTERM_*",
                                                "VTE_*",
                                                "VSCODE_*",
                                                "*SESSION*",
                                                "INVOCATION_ID",
                                                "JOURNAL_STREAM",
                                                "SYSTEMD_EXEC_PID",
                                                "MITIBENCH_*",
                                                "PYTEST_*",
                                                "CI_*",
                                                "GITHUB_*",
                                                "RUNNER_*"};

static uint64_t add_text(uint64_t key, const char *text)
{
    return fingerprint_add(key, text_or(text, ""), strlen(text_or(text, "")) + 1);
}

static uint64_t add_words(uint64_t key, const struct strings *words)
{
    EACH (word, *words)
        key = add_text(key, *word);
    return add_text(key, phrase_of("%d", words->count).text);
}

static bool is_of_session(struct arena *arena, const char *assignment)
{
    const char *name = arena_copy_bytes(arena, assignment, strcspn(assignment, "="));
    for (int i = 0; i < COUNT_OF(SESSION_VARIABLES); i++)
        if (fnmatch(SESSION_VARIABLES[i], name, 0) == 0)
            return true;
    return false;
}

static uint64_t key_of(struct arena *arena, const struct build_request *request, const struct build *build)
{
    uint64_t variables = 0; /* a sum, which their order does not change */
    for (char *const *variable = request->environment ? request->environment : environ; *variable; variable++)
        if (!is_of_session(arena, *variable))
            variables += add_text(FINGERPRINT_START, *variable);
    const char *const texts[] = {file_fingerprint(arena, path_helper(arena, WRAPPER_PROGRAM)),
                                 PACKAGE_VERSION,
                                 build->source,
                                 build->source_fingerprint,
                                 request->c_compiler,
                                 request->cxx_compiler,
                                 request->compiler_identity,
                                 request->link_assembly,
                                 arena_printf(arena, "%d %" PRIu64 " %" PRIu64 " %u",
                                              int_max(request->layouts, 1), request->seed, variables,
                                              geteuid())};
    uint64_t key = FINGERPRINT_START;
    for (int i = 0; i < COUNT_OF(texts); i++)
        key = add_text(key, texts[i]);
    return add_words(add_words(add_words(key, &request->words), &request->flags), &request->link_flags);
}

/* Returns the descriptor, or -1 with errno, which is EWOULDBLOCK if the entry is taken. */
static int lock_entry(struct arena *arena, const char *entry)
{
    const int fd = open(path_join(arena, entry, ENTRY_LOCK), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    struct stat status;
    if (fd < 0)
        return -1;
    const int failure = flock(fd, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    if (!failure && fstat(fd, &status) == 0 && status.st_nlink > 0)
        return fd;
    close(fd);
    errno = failure ? failure : EWOULDBLOCK; /* it was removed before we had the lock */
    return -1;
}

static const char *make_cache(struct arena *arena, struct error *err)
{
    const char *cache = path_cache(arena, err);
    const char *folder = cache ? path_join(arena, cache, "builds") : NULL;
    if (!folder || !file_make_folder(folder, err))
        return NULL;
    const char *real = path_real(arena, folder);
    if (!real || chmod(real, S_IRWXU) != 0) {
        error_system(err, "cannot make %s private", folder);
        return NULL;
    }
    if (strchr(real, ':')) {
        error_refuse(
            err, "%s has a colon in its name, so it cannot go on PATH; set XDG_CACHE_HOME to another place",
            real);
        return NULL;
    }
    return real;
}

bool cache_open(struct arena *arena, const struct build_request *request, struct build *build,
                struct error *err)
{
    const char *cache = make_cache(arena, err);
    if (!cache)
        return false;
    const uint64_t key = key_of(arena, request, build);
    for (int twin = 0; twin < MOST_TWINS; twin++) {
        const char *entry = arena_printf(arena, "%s/%016" PRIx64 "-%02d", cache, key, twin);
        if (!file_make_folder(entry, err))
            return false;
        build->lock = lock_entry(arena, entry);
        if (build->lock < 0 && (errno == EWOULDBLOCK || errno == ENOENT))
            continue;
        if (build->lock < 0)
            return error_system(err, "cannot lock %s", entry);
        futimens(build->lock, NULL);
        build->entry = entry;
        build->folder = path_join(arena, entry, ENTRY_TREE);
        build->log = path_join(arena, entry, ENTRY_LOG);
        return true;
    }
    return error_fail(err, "%d runs are using this build; wait for one of them to end", MOST_TWINS);
}

/* What nftw() adds up, for it takes no context. */
static struct measure {
    uint64_t stamp;
    double bytes;
} measured;

static int measure_one(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)walk;
    if (type != FTW_F)
        return 0;
    const struct phrase state =
        phrase_of("%jd %jd %ld %o", (intmax_t)status->st_size, (intmax_t)status->st_mtim.tv_sec,
                  status->st_mtim.tv_nsec, status->st_mode);
    measured.stamp += add_text(add_text(FINGERPRINT_START, path), state.text);
    measured.bytes += (double)status->st_size;
    return 0;
}

/* The stamp shows damage: a file that was removed by hand, or a layout that a trial wrote to. */
static struct measure measure_entry(struct arena *arena, const char *entry)
{
    measured = (struct measure){0};
    nftw(path_join(arena, entry, ENTRY_KEPT), measure_one, 32, FTW_PHYS);
    nftw(path_join(arena, entry, ENTRY_LAYOUTS), measure_one, 32, FTW_PHYS);
    return measured;
}

static int number_at(const struct strings *record, int index)
{
    return index < record->count ? (int)strtol(record->items[index], NULL, 10) : 0;
}

bool cache_load(struct arena *arena, struct build *build)
{
    const struct strings record = file_read_words(arena, path_join(arena, build->entry, ENTRY_RECORD));
    const int binaries = number_at(&record, RECORD_BINARIES);
    if (binaries <= 0 || record.count - RECORD_LISTS < binaries ||
        !text_equal(record.items[RECORD_STAMP],
                    phrase_of("%" PRIx64, measure_entry(arena, build->entry).stamp).text))
        return false;
    build->compiles = number_at(&record, RECORD_COMPILES);
    build->layouts = number_at(&record, RECORD_LAYOUTS);
    build->why_one_layout = text_or(record.items[RECORD_WHY_ONE_LAYOUT], NULL);
    for (int i = RECORD_LISTS; i < record.count; i++)
        strings_add(arena, i < RECORD_LISTS + binaries ? &build->binaries : &build->prebuilt,
                    record.items[i]);
    build->was_cached = true;
    return true;
}

bool cache_store(const struct build *build, struct error *err)
{
    struct arena scratch = {0};
    const struct measure measure = measure_entry(&scratch, build->entry);
    const char *const head[RECORD_LISTS] = {
        [RECORD_STAMP] = arena_printf(&scratch, "%" PRIx64, measure.stamp),
        [RECORD_MIB] = arena_printf(&scratch, "%.0f", measure.bytes / MIB),
        [RECORD_COMPILES] = arena_printf(&scratch, "%d", build->compiles),
        [RECORD_LAYOUTS] = arena_printf(&scratch, "%d", build->layouts),
        [RECORD_WHY_ONE_LAYOUT] = text_or(build->why_one_layout, ""),
        [RECORD_BINARIES] = arena_printf(&scratch, "%d", build->binaries.count)};
    struct strings record = {0};
    for (int i = 0; i < RECORD_LISTS; i++)
        strings_add(&scratch, &record, head[i]);
    EACH (binary, build->binaries)
        strings_add(&scratch, &record, *binary);
    EACH (file, build->prebuilt)
        strings_add(&scratch, &record, *file);
    const char *draft = path_join(&scratch, build->entry, ENTRY_WORK "/" ENTRY_RECORD);
    const char *path = path_join(&scratch, build->entry, ENTRY_RECORD);
    const bool is_stored = file_append_words(draft, &record, err) &&
                           (rename(draft, path) == 0 || error_system(err, "cannot write %s", path));
    arena_free(&scratch);
    return is_stored;
}

static void empty_entry(struct arena *arena, const char *entry)
{
    unlink(path_join(arena, entry, ENTRY_RECORD));
    const struct strings names = file_list(arena, entry);
    EACH (name, names)
        if (!text_equal(*name, ENTRY_LOCK))
            file_remove_tree(path_join(arena, entry, *name));
}

void cache_clear(const struct build *build)
{
    struct arena scratch = {0};
    empty_entry(&scratch, build->entry);
    arena_free(&scratch);
}

struct used_entry {
    const char *path;
    time_t last_use;
};

static int newest_first(const void *a, const void *b)
{
    const time_t first = ((const struct used_entry *)a)->last_use,
                 second = ((const struct used_entry *)b)->last_use;
    if (first == second)
        return 0;
    return first > second ? -1 : 1;
}

void cache_trim(const struct build *build)
{
    struct arena scratch = {0};
    const char *cache = path_parent(&scratch, build->entry);
    const struct strings names = file_list(&scratch, cache);
    struct used_entry *entries = ARENA_ARRAY(&scratch, struct used_entry, names.count);
    for (int i = 0; i < names.count; i++) {
        struct stat status = {0};
        entries[i].path = path_join(&scratch, cache, names.items[i]);
        stat(path_join(&scratch, entries[i].path, ENTRY_LOCK), &status);
        entries[i].last_use = status.st_mtime;
    }
    qsort(entries, (size_t)names.count, sizeof *entries, newest_first);
    double mib = 0;
    for (int i = 0; i < names.count; i++) {
        const char *entry = entries[i].path, *tree = path_join(&scratch, entry, ENTRY_TREE);
        const struct strings record = file_read_words(&scratch, path_join(&scratch, entry, ENTRY_RECORD));
        mib += number_at(&record, RECORD_MIB);
        const bool is_over = i >= MOST_ENTRIES || mib > MOST_GIB * KIB;
        const int lock = is_over || file_exists(tree) ? lock_entry(&scratch, entry) : -1;
        if (lock < 0)
            continue;
        if (is_over || record.count == 0) {
            empty_entry(&scratch, entry);
            unlink(path_join(&scratch, entry, ENTRY_LOCK));
            rmdir(entry);
        } else {
            file_remove_tree(tree); /* of a run that was killed */
        }
        close(lock);
    }
    arena_free(&scratch);
}
