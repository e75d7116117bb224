/* The files that --kernel takes: an image, or a Debian package that holds one. */
#ifndef MITIBENCH_KERNEL_FILE_H
#define MITIBENCH_KERNEL_FILE_H

#include "mitibench/kernel_identity.h"

/* By its first bytes. */
bool kernel_is_package(const char *path);
/* The file itself, or for a package its image in the cache, where the first call unpacks it. NULL when there
 * is none. */
const char *kernel_image_path(struct arena *arena, const char *path, struct error *err);

/* The SHA-256 of an image, or NULL when it cannot be read. */
const char *kernel_hash(struct arena *arena, const char *image, struct error *err);
/* Of an image or a package; NULL likewise. It may take seconds, to decompress the image and to ask git. */
const struct kernel_identity *kernel_identify(struct arena *arena, const char *path, struct error *err);

#endif
