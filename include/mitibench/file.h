/* Whole files, folders, and the places where mitibench keeps things. */
#ifndef MITIBENCH_FILE_H
#define MITIBENCH_FILE_H

#include "mitibench/error.h"
#include "mitibench/text.h"

#include <stdint.h>
#include <sys/types.h>

enum { KIB = 1024, MIB = 1024 * 1024 };

/* Returns the bytes with a NUL after them. A longer file than `limit` is refused. `length` may be NULL. */
char *file_read(struct arena *arena, const char *path, size_t limit, size_t *length, struct error *err);
/* The same for a text file that a person saved: UTF-8, given without its byte order mark. */
char *file_read_text(struct arena *arena, const char *path, size_t limit, struct error *err);
/* The trimmed text of a small kernel file, or NULL when it cannot be read. */
char *file_value(struct arena *arena, const char *path_format, ...) PRINTF_LIKE(2, 3);
bool file_exists(const char *path);
/* Sorted names, without those that start with a dot. Empty when the folder cannot be read. */
struct strings file_list(struct arena *arena, const char *folder);
/* Sets errno on failure. */
bool file_write_all(int fd, const void *bytes, size_t length);
/* Writes beside `path` and renames, so that a reader sees the old file or the whole new one, which keeps the
 * old one's owner and mode. */
bool file_replace(const char *path, const void *bytes, size_t length, struct error *err);
/* The same for a file that only its owner may read. */
bool file_replace_private(const char *path, const void *bytes, size_t length, struct error *err);
/* Like mkdir -p. */
bool file_make_folder(const char *path, struct error *err);
/* Under sudo, gives the newly made `path` to its folder's owner, so that the user can still change it. */
void file_adopt(const char *path);
void file_adopt_tree(const char *path);
/* Like rm -rf, without following links or entering other file systems. */
void file_remove_tree(const char *path);

/* file_copy.c */

/* Copies a plain file with its mode and times, to a name that does not exist yet. */
bool file_copy(const char *from, const char *to, struct error *err);
/* The same for a folder with its files, folders and symbolic links. */
bool file_copy_tree(const char *from, const char *to, struct error *err);

/* file_words.c: lists of words of any bytes, each ended by a NUL */

/* Adds to the file in one write, so that several processes can share it. */
bool file_append_words(const char *path, const struct strings *words, struct error *err);
bool file_append_word(const char *path, const char *word, struct error *err);
/* Empty when the file cannot be read. */
struct strings file_read_words(struct arena *arena, const char *path);

/* program.c */

/* Runs a quick program, whose path is the first of the NULL-terminated words. Returns all that it printed,
 * trimmed, or NULL if it failed. */
const char *program_output(struct arena *arena, const char *const *words, struct error *err);

/* The same in two halves, so that several can run at once. What was started must be finished. */
struct program_run {
    const char *path;
    pid_t pid;
    int output_fd;
};

bool program_start(const char *const *words, struct program_run *run, struct error *err);
const char *program_finish(struct arena *arena, const struct program_run *run, struct error *err);

/* fingerprint.c */

/* A hash to notice change; it is no defence against forgery. */
#define FINGERPRINT_START UINT64_C(0xcbf29ce484222325)
uint64_t fingerprint_add(uint64_t fingerprint, const void *bytes, size_t length);
/* 16 hexadecimal digits, or NULL when the file cannot be read. */
const char *file_fingerprint(struct arena *arena, const char *path);
/* The same, but a file of more than 16 MiB goes by its size and time. NULL for what is no plain file. */
const char *file_quick_fingerprint(struct arena *arena, const char *path);
/* The same for several files, any of which may be NULL. */
const char *file_fingerprints(struct arena *arena, const struct strings *paths);

/* path.c */

const char *path_parent(struct arena *arena, const char *path);
const char *path_name(const char *path);
const char *path_join(struct arena *arena, const char *folder, const char *name);
/* Without symbolic links; NULL, with errno, when it leads nowhere. */
const char *path_real(struct arena *arena, const char *path);
/* Whether the path is the folder or lies below it, going by their text. */
bool path_is_within(const char *path, const char *folder);
/* Searches a colon-separated list of folders, unless the name has a slash. NULL when there is no such
 * program. */
const char *path_find_program(struct arena *arena, const char *name, const char *folders);

/* The user's folders. Each fails only when neither the environment nor the user database names a home. */
const char *path_history(struct arena *arena, struct error *err);
const char *path_config(struct arena *arena, struct error *err);
const char *path_cache(struct arena *arena, struct error *err);
/* This program's own file. */
const char *path_self(struct arena *arena);
/* A helper program or a data folder that ships with mitibench, in the build tree or where it was installed.
 */
const char *path_helper(struct arena *arena, const char *name);
const char *path_data(struct arena *arena, const char *name);

#endif
