/* What the files of this folder share. */
#ifndef MITIBENCH_WORKLOAD_PTS_INTERNAL_H
#define MITIBENCH_WORKLOAD_PTS_INTERNAL_H

#include "mitibench/pts_test.h"

/* elements.c */
/* A new object for the file's root, or NULL. A section is a list of objects under its name, and any other
 * element is a text. */
json_t *pts_elements_read(const char *path, struct error *err);
/* The first section of that name, or NULL. */
const json_t *pts_section(const json_t *parent, const char *name);
/* Copies of an element's text, trimmed or as it stands; NULL for an empty one. */
const char *pts_text(struct arena *arena, const json_t *section, const char *name);
const char *pts_exact_text(struct arena *arena, const json_t *section, const char *name);
bool pts_is_plain_file(const char *path);

/* options.c */
struct pts_option pts_option_read(struct arena *arena, const json_t *section);
struct pts_choice pts_typed_choice(struct arena *arena, const struct pts_option *option, const char *value);
/* A text as a part of a workload's name: "random-read". It differs from all in `taken`, which gains it. */
const char *pts_word(struct arena *arena, const char *text, struct strings *taken);

/* figures.c: gives the workload its figures, and the test their templates. `chosen` holds the words of the
 * wanted results, or none for all. */
bool pts_add_figures(struct arena *arena, const char *description, const struct strings *chosen,
                     struct pts_test *test, struct workload *workload, struct error *err);

/* needs.c: 0 unless this is root, and another user has the test. */
uid_t pts_owner(const struct pts_profile *profile);

/* variables.c */
int pts_physical_cores(struct arena *arena);
double pts_memory_mib(void);

#endif
