/* What tells one kernel from another. What is unknown is NULL. */
#ifndef MITIBENCH_KERNEL_IDENTITY_H
#define MITIBENCH_KERNEL_IDENTITY_H

#include "mitibench/machine.h"

/* How many digits of a hash or commit people are shown. */
enum { SHOWN_HASH_DIGITS = 12 };

struct kernel_identity {
    const char *sha256;        /* of the image; never NULL */
    const char *release;       /* as uname -r gives it */
    const char *build;         /* as uname -v gives it */
    const char *builder;       /* USER@HOST, which is private */
    const char *commit;        /* ends in "-dirty" where the tree had other changes */
    const char *config_source; /* where its configuration was found, such as "package" */
    const char *config_sha256;
    struct named_texts options; /* those of the configuration that concern mitigations; "n" for one not set */
};

/* Returns a new reference. */
json_t *kernel_identity_to_json(const struct kernel_identity *kernel);
/* NULL unless the object has a hash. */
const struct kernel_identity *kernel_identity_from_json(struct arena *arena, const json_t *object);

/* kernel_options.c */

/* The mitigation options in the text of a .config, without their prefix CONFIG_. */
struct named_texts kernel_options_read(struct arena *arena, const char *config);
/* Each has the newer of the option's names, and NULL for a kernel that has no such option. Empty unless both
 * configurations are known. */
struct differences kernel_options_compare(struct arena *arena, const struct kernel_identity *from,
                                          const struct kernel_identity *to);

#endif
