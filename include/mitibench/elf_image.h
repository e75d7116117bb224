/* What a program or shared library loads into memory, by which it is known after a copy or `strip`. */
#ifndef MITIBENCH_ELF_IMAGE_H
#define MITIBENCH_ELF_IMAGE_H

#include "mitibench/number.h"

/* Each name starts with the one before it. */
struct elf_image {
    struct phrase code;          /* a fingerprint of its machine code */
    struct phrase code_and_data; /* and of its data */
    struct phrase name;          /* and of its dynamic section, where an installer may set the run path */
    bool has_appendix;           /* the file goes on after the last of its ELF parts */
};

/* False for any other kind of file, and for one without code. */
bool elf_image_read(const char *path, struct elf_image *image);
/* `edited` is `original` with another run path. Makes the same edit in `other`, a link of the same objects.
 */
bool elf_image_repeat_edit(const char *original, const char *edited, const char *other);

#endif
