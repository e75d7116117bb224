/* Finds retpolines in machine code, since symbols vanish with strip and a compiler flag proves nothing. */
#include "mitibench/builder.h"

#include "mitibench/file.h"

#include <elf.h>
#include <string.h>

struct image {
    const char *bytes;
    size_t length;
};

struct segment {
    uint64_t offset, length;
    bool is_code;
};

static bool holds(struct image image, uint64_t offset, uint64_t length)
{
    return offset <= image.length && length <= image.length - offset;
}

static bool copy_out(struct image image, uint64_t offset, void *to, size_t length)
{
    if (!holds(image, offset, length))
        return false;
    memcpy(to, image.bytes + offset, length);
    return true;
}

static bool read_segment(struct image image, uint64_t at, struct segment *segment)
{
    Elf64_Phdr wide;
    Elf32_Phdr narrow;
    if (image.bytes[EI_CLASS] == ELFCLASS64 && copy_out(image, at, &wide, sizeof wide))
        *segment =
            (struct segment){wide.p_offset, wide.p_filesz, wide.p_type == PT_LOAD && wide.p_flags & PF_X};
    else if (image.bytes[EI_CLASS] == ELFCLASS32 && copy_out(image, at, &narrow, sizeof narrow))
        *segment = (struct segment){narrow.p_offset, narrow.p_filesz,
                                    narrow.p_type == PT_LOAD && narrow.p_flags & PF_X};
    else
        return false;
    return !segment->is_code || holds(image, segment->offset, segment->length);
}

static int count_capture_loops(const char *code, size_t length)
{
    /* Volatile, or the compiler could put these very bytes into this program's code. */
    static const volatile unsigned char pause_lfence[] = {0xf3, 0x90, 0x0f, 0xae, 0xe8};
    unsigned char pattern[sizeof pause_lfence];
    for (size_t i = 0; i < sizeof pattern; i++)
        pattern[i] = pause_lfence[i];
    const char *const end = code + length;
    int count = 0;
    for (; (code = memmem(code, (size_t)(end - code), pattern, sizeof pattern)); code += sizeof pattern)
        count++;
    return count;
}

static int count_in_image(struct image image)
{
    union {
        Elf64_Ehdr wide;
        Elf32_Ehdr narrow;
    } header;
    if (!copy_out(image, 0, &header, sizeof header) || memcmp(image.bytes, ELFMAG, SELFMAG) != 0)
        return -1;
    const bool is_wide = image.bytes[EI_CLASS] == ELFCLASS64;
    const uint64_t table = is_wide ? header.wide.e_phoff : header.narrow.e_phoff;
    const uint64_t entry_bytes = is_wide ? header.wide.e_phentsize : header.narrow.e_phentsize;
    const unsigned entries = is_wide ? header.wide.e_phnum : header.narrow.e_phnum;
    int count = 0;
    for (unsigned i = 0; i < entries; i++) {
        struct segment segment;
        if (!read_segment(image, table + i * entry_bytes, &segment))
            return -1;
        if (segment.is_code)
            count += count_capture_loops(image.bytes + segment.offset, (size_t)segment.length);
    }
    return count;
}

int retpoline_count_thunks(const char *path)
{
    struct arena arena = {0};
    struct error ignored;
    struct image image = {0};
    image.bytes = file_read(&arena, path, (size_t)256 * MIB, &image.length, &ignored);
    const int count = image.bytes ? count_in_image(image) : -1;
    arena_free(&arena);
    return count;
}
