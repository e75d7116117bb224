/* Hashes bytes and files, to notice when they change. */
#include "mitibench/file.h"

#include <endian.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

uint64_t fingerprint_add(uint64_t fingerprint, const void *bytes, size_t length)
{
    for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        if (length - at >= sizeof word)
            memcpy(&word, (const char *)bytes + at, sizeof word);
        else
            memcpy(&word, (const char *)bytes + at, length - at);
        fingerprint = (fingerprint ^ le64toh(word)) * UINT64_C(0x9e3779b97f4a7c15);
        fingerprint ^= fingerprint >> 32;
    }
    return fingerprint + length;
}

const char *file_fingerprint(struct arena *arena, const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    uint64_t fingerprint = FINGERPRINT_START;
    char block[32 * KIB];
    ssize_t got = read(fd, block, sizeof block);
    while (got > 0) {
        fingerprint = fingerprint_add(fingerprint, block, (size_t)got);
        got = read(fd, block, sizeof block);
    }
    close(fd);
    return got < 0 ? NULL : arena_printf(arena, "%016" PRIx64, fingerprint);
}

const char *file_quick_fingerprint(struct arena *arena, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    if (status.st_size <= 16 * MIB)
        return file_fingerprint(arena, path);
    return arena_printf(arena, "%jd-%jd.%09ld", (intmax_t)status.st_size, (intmax_t)status.st_mtim.tv_sec,
                        status.st_mtim.tv_nsec);
}

const char *file_fingerprints(struct arena *arena, const struct strings *paths)
{
    struct strings fingerprints = {0};
    EACH (path, *paths) {
        const char *fingerprint = *path ? file_fingerprint(arena, *path) : NULL;
        strings_add(arena, &fingerprints, text_or(fingerprint, "unread"));
    }
    return strings_join(arena, &fingerprints, " ");
}
