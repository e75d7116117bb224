/* Reads what a kernel image says about itself. */
#include "internal.h"

#include "mitibench/file.h"

#include <ctype.h>
#include <elf.h>
#include <endian.h>
#include <string.h>

/* Offsets in a bzImage, from the x86 boot protocol. */
enum {
    SETUP_SECTORS = 0x1f1,
    SETUP_START = 0x200,
    SETUP_MAGIC = 0x202,
    SETUP_VERSION_POINTER = 0x20e,
    SETUP_XLOADFLAGS = 0x236,
    SETUP_PAYLOAD_OFFSET = 0x248,
    SETUP_END = 0x250,
    SECTOR_BYTES = 512,
};
/* Offsets in the compressed EFI image of other architectures. */
enum { ZBOOT_MAGIC = 4, ZBOOT_PAYLOAD_OFFSET = 8, ZBOOT_END = 16 };
enum { LARGEST_IMAGE_MIB = 1024, LONGEST_RELEASE = 64, LONGEST_BANNER = 512 };

static size_t number_at(const char *bytes, size_t width)
{
    uint32_t number = 0;
    memcpy(&number, bytes, width);
    return le32toh(number);
}

/* From Linux 6.1, an image holds a placeholder before its real banner, which alone has a build number. */
static const char *find_banner(const char *bytes, size_t length)
{
    static const char START[] = "Linux version ";
    const char *found = NULL, *at = memmem(bytes, length, START, strlen(START));
    while (at) {
        at += strlen(START);
        if (*at >= '1' && *at <= '9') {
            const char *number = memmem(at, strnlen(at, LONGEST_BANNER), " #", 2);
            if (number && isdigit((unsigned char)number[2]))
                return at;
            found = text_or(found, at);
        }
        at = memmem(at, length - (size_t)(at - bytes), START, strlen(START));
    }
    return found;
}

/* "RELEASE (USER@HOST) (COMPILER) #1 SMP DATE", where a bzImage's header leaves out the compiler. */
static void read_banner(struct arena *arena, const char *start, struct kernel_header *header)
{
    const char *banner = start ? text_valid(arena, start, strnlen(start, LONGEST_BANNER)) : "";
    const size_t length = strcspn(banner, " \n");
    if (!length || length > LONGEST_RELEASE)
        return;
    header->release = arena_copy_bytes(arena, banner, length);
    const char *rest = banner + length, *number = strstr(rest, " #");
    if (text_starts(rest, " ("))
        header->builder = arena_copy_bytes(arena, rest + 2, strcspn(rest + 2, ")\n"));
    if (number)
        header->build = arena_copy_bytes(arena, number + 1, strcspn(number + 1, "\n"));
}

void kernel_header_find_banner(struct arena *arena, const char *bytes, size_t length,
                               struct kernel_header *header)
{
    read_banner(arena, find_banner(bytes, length), header);
}

static void read_bzimage(struct arena *arena, const char *bytes, size_t length, struct kernel_header *header)
{
    const size_t version = SETUP_START + number_at(bytes + SETUP_VERSION_POINTER, 2);
    header->suits_guest = true;
    header->is_64_bit = bytes[SETUP_XLOADFLAGS] & 1;
    header->payload =
        (number_at(bytes + SETUP_SECTORS, 1) + 1) * SECTOR_BYTES + number_at(bytes + SETUP_PAYLOAD_OFFSET, 4);
    if (version < length)
        read_banner(arena, bytes + version, header);
}

static void read_other(struct arena *arena, const char *bytes, size_t length, struct kernel_header *header)
{
    if (length > sizeof(Elf32_Ehdr) && memcmp(bytes, ELFMAG, SELFMAG) == 0) {
        const size_t machine = number_at(bytes + offsetof(Elf32_Ehdr, e_machine), 2);
        header->suits_guest = machine == EM_X86_64 || machine == EM_386;
        header->is_64_bit = bytes[EI_CLASS] == ELFCLASS64;
    } else if (length > ZBOOT_END && memcmp(bytes + ZBOOT_MAGIC, "zimg", 4) == 0) {
        header->payload = number_at(bytes + ZBOOT_PAYLOAD_OFFSET, 4);
    }
    kernel_header_find_banner(arena, bytes, length, header);
}

bool kernel_header_read(struct arena *arena, const char *path, struct kernel_header *header,
                        struct error *err)
{
    struct arena scratch = {0};
    size_t length = 0;
    const char *bytes = file_read(&scratch, path, (size_t)LARGEST_IMAGE_MIB * MIB, &length, err);
    *header = (struct kernel_header){0};
    if (bytes && length > SETUP_END && memcmp(bytes + SETUP_MAGIC, "HdrS", 4) == 0)
        read_bzimage(arena, bytes, length, header);
    else if (bytes)
        read_other(arena, bytes, length, header);
    arena_free(&scratch);
    return bytes != NULL;
}
