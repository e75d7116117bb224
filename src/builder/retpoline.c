/* Finds retpolines in machine code, since symbols vanish with strip and a compiler flag proves nothing. */
#include "mitibench/builder.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

static int count_capture_loops(const char *code, size_t length)
{
    /* Volatile, or the compiler could put these very bytes into this program's code. */
    static const volatile unsigned char pause_lfence[] = {0xf3, 0x90, 0x0f, 0xae, 0xe8};
    unsigned char pattern[sizeof pause_lfence];
    for (size_t i = 0; i < sizeof pattern; i++)
        pattern[i] = pause_lfence[i];
    const char *const end = code + length;
    int count = 0;
    const char *found = memmem(code, length, pattern, sizeof pattern);
    while (found) {
        count++;
        const char *rest = found + sizeof pattern;
        found = memmem(rest, (size_t)(end - rest), pattern, sizeof pattern);
    }
    return count;
}

static int count_in_segments(Elf *elf)
{
    size_t segments;
    if (elf_getphdrnum(elf, &segments) != 0)
        return -1;
    int count = 0;
    bool has_code = false;
    for (size_t i = 0; i < segments; i++) {
        GElf_Phdr segment;
        if (!gelf_getphdr(elf, (int)i, &segment))
            return -1;
        if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_X))
            continue;
        const Elf_Data *code =
            elf_getdata_rawchunk(elf, (int64_t)segment.p_offset, (size_t)segment.p_filesz, ELF_T_BYTE);
        if (!code)
            return -1;
        count += count_capture_loops(code->d_buf, code->d_size);
        has_code = true;
    }
    /* libelf leaves out the segments that a truncated file has lost, which must not read as "no retpolines".
     */
    return has_code ? count : -1;
}

int retpoline_count_thunks(const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return -1;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    const int count = elf ? count_in_segments(elf) : -1;
    elf_end(elf);
    close(fd);
    return count;
}
