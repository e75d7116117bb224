/* The parts of a build. `entry` is its folder in the cache. */
#ifndef MITIBENCH_BUILDER_BUILD_STEPS_H
#define MITIBENCH_BUILDER_BUILD_STEPS_H

#include "mitibench/build.h"
#include "mitibench/file.h"
#include "mitibench/wrapper.h"

#define ENTRY_LOG "build.log"
#define ENTRY_KEPT "kept"       /* the tree as the build left it */
#define ENTRY_LAYOUTS "layouts" /* files named BINARY.LAYOUT, by their numbers */

/* build_cache.c */

/* Locks an entry for the request, and sets the build's paths. Its source's members must be set. */
bool cache_open(struct arena *arena, const struct build_request *request, struct build *build,
                struct error *err);
/* Fills the build in, if its entry holds a finished one. */
bool cache_load(struct arena *arena, struct build *build);
/* Marks the entry as finished. */
bool cache_store(const struct build *build, struct error *err);
/* Empties the entry. */
void cache_clear(const struct build *build);
/* Removes the entries that were used longest ago, while the cache is over its limits. */
void cache_trim(const struct build *build);

/* build_wrappers.c */

bool wrappers_install(const struct build_request *request, const struct build *build, struct error *err);
char **wrappers_environment(struct arena *arena, const struct build_request *request,
                            const struct build *build);
/* Why the build cannot be trusted to have its flags, or NULL. */
const char *wrappers_refusal(struct arena *arena, const struct build *build);

/* build_layouts.c */

/* Finds the binaries of the finished tree among the recorded links, and keeps the layouts of each. */
bool layouts_collect(struct arena *arena, int wanted, struct build *build, struct error *err);
const char *layouts_path(struct arena *arena, const struct build *build, int binary, int layout);

/* build_log.c */

/* The line that best says why the build failed, or NULL if it printed nothing. */
const char *log_first_error(struct arena *arena, const char *path);

#endif
