/* Builds the user's program with an arm's flags, in a private copy of its source and in several layouts. */
#ifndef MITIBENCH_BUILD_H
#define MITIBENCH_BUILD_H

#include "mitibench/process.h"

#include <stdint.h>

enum { SOURCE_MOST_FILES = 100000, SOURCE_MOST_GIB = 2 };

struct build_request {
    struct supervisor *supervisor;
    const char *source;       /* a folder */
    struct strings words;     /* of the build command; the first is looked for when it runs */
    char *const *environment; /* NULL: ours */
    const char *c_compiler;   /* a full path */
    const char *cxx_compiler; /* a full path, or NULL if there is none */
    bool is_clang;
    const char *compiler_identity;
    struct strings flags;      /* for every call of the compiler */
    struct strings link_flags; /* for links alone */
    const char *link_assembly; /* goes into every link; may be NULL */
    int layouts;               /* 1 or less keeps the linker's own order */
    uint64_t seed;             /* of the layouts; another seed is another build */
    const char *doing;         /* shown as progress, such as "building with slh=on" */
};

struct build {
    const char *folder;             /* the copy, to run in; its length is the same for every request */
    const char *log;                /* outlives build_close() */
    const char *source;             /* the real path of the user's folder */
    const char *source_fingerprint; /* as build_source_fingerprint() gave it for this build */
    struct strings binaries;    /* the programs and shared libraries that it linked, relative to `folder` */
    struct strings prebuilt;    /* compiled files of the source that it linked as they were, without flags */
    int compiles;               /* source files, without the probes of build systems */
    int layouts;                /* at least 1 */
    const char *why_one_layout; /* NULL unless more were asked for */
    bool was_cached;

    const char *entry; /* its folder in the cache; NULL once it is closed */
    int lock;
};

/* Takes the build from the cache, or makes it. Either way `folder` is as the build command left it, and no
 * other build, in any process, has that folder until build_close(). A failure leaves nothing to close. */
enum outcome build_make(struct arena *arena, const struct build_request *request, struct build *build,
                        struct error *err);
/* Puts a layout, counted from 0, in place of each binary. They become other files, with other inodes. */
bool build_use_layout(const struct build *build, int layout, struct error *err);
/* One of `binaries` as the build left it, for reading its code. */
const char *build_unshuffled_path(struct arena *arena, const struct build *build, const char *binary);
/* The text with each full path into the user's source turned into that of the copy. */
const char *build_relocate(struct arena *arena, const struct build *build, const char *text);
/* Removes the copy with what trials wrote there. Does nothing to a zeroed or closed build. */
void build_close(struct build *build);

/* Changes when the source does. NULL for a source that build_make() would refuse, such as one too large. */
const char *build_source_fingerprint(struct arena *arena, const char *folder, struct error *err);

#endif
