/* The user's source: what of it counts, and its private copy. */
#ifndef MITIBENCH_BUILDER_SOURCE_H
#define MITIBENCH_BUILDER_SOURCE_H

#include "mitibench/file.h"

#include <sys/stat.h>

struct source_file {
    const char *name;   /* relative to the source */
    const char *path;   /* to read it from; outside the source if a symbolic link leads there */
    const char *target; /* of a symbolic link in the copy; NULL for a file or a folder */
    struct stat status;
};

struct source {
    const char *folder;               /* its real path */
    VECTOR(struct source_file) files; /* sorted, with each folder before what it holds */
    const char *build_folder;         /* the first that was left out, or NULL */
    const char *fingerprint;
};

/* source_list.c */

bool source_list(struct arena *arena, const char *folder, struct source *source, struct error *err);
/* Whether every file still has the size and times with which it was listed. */
bool source_is_unchanged(const struct source *source);

/* source_copy.c */

/* Objects, libraries and programs become older than every source, unless `left_out` names them. */
bool source_copy(const struct source *source, const char *copy, const struct strings *left_out,
                 struct error *err);
struct strings source_compiled_files(struct arena *arena, const struct source *source);
/* Turns each full path that starts with the folder `from` into one that starts with `to`. */
const char *source_relocate(struct arena *arena, const char *text, const char *from, const char *to);

#endif
