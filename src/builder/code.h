/* The decoders behind code_scan(), one for each architecture. */
#ifndef MITIBENCH_BUILDER_CODE_H
#define MITIBENCH_BUILDER_CODE_H

#include "mitibench/hardening.h"

struct code_section {
    uint64_t address;
    const unsigned char *bytes;
    size_t length;
};

/* The compiled code of one ELF file. */
struct code_file {
    VECTOR(struct code_section) sections;
    uint64_t entry;
    bool is_64_bit;
};

/* Both add to the counts. */
void code_count_x86(const struct code_file *file, struct code_counts *counts);
void code_count_arm64(const struct code_file *file, struct code_counts *counts);

#endif
