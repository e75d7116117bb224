/* PCRE2 patterns over UTF-8, with bounded backtracking. ^ and $ match at every line. A byte that is not
 * UTF-8 is read as a space. */
#ifndef MITIBENCH_REGEX_H
#define MITIBENCH_REGEX_H

#include "mitibench/error.h"

struct regex;

enum regex_case { REGEX_EXACT_CASE, REGEX_ANY_CASE };
enum regex_outcome { REGEX_MISS, REGEX_HIT, REGEX_GAVE_UP };

/* Returns a pattern to release with regex_free(), or NULL with the reason in err. */
struct regex *regex_compile(const char *pattern, enum regex_case letter_case, struct error *err);
/* For a pattern written in the source: compiled on first use into *slot, and kept. Ignores case. */
struct regex *regex_fixed(struct regex **slot, const char *pattern) __attribute__((returns_nonnull));
void regex_free(struct regex *regex);
/* Whether all its alternatives start with \A. */
bool regex_is_anchored(const struct regex *regex);

/* Searches from byte `start`. The subject must outlive any use of the groups. */
enum regex_outcome regex_search(struct regex *regex, const char *subject, size_t length, size_t start);
/* After a hit: the next one in that subject, within the same time limit. */
enum regex_outcome regex_next(struct regex *regex);
/* For filters. All subjects share one time limit; a compiled pattern that gave up matches nothing more. */
bool regex_matches(struct regex *regex, const char *subject);
/* Fails if a compiled pattern gave up, so that its misses mean nothing. Takes NULL. */
bool regex_check(const struct regex *regex, struct error *err);
int regex_group_count(const struct regex *regex);
/* Of the latest hit: a group's text (NULL when it took no part), and the whole match's byte range. */
char *regex_group(struct arena *arena, const struct regex *regex, int group);
/* Where a group lies in the subject. Returns false when it took no part. */
bool regex_group_range(const struct regex *regex, int group, size_t *start, size_t *end);
/* The number of the group with that name, or 0. */
int regex_group_named(const struct regex *regex, const char *name);
size_t regex_start(const struct regex *regex);
size_t regex_end(const struct regex *regex);

#endif
