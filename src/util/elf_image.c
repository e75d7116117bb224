/* Fingerprints the loaded sections of an ELF file, and carries an edit of its run path over to another. */
#include "mitibench/elf_image.h"

#include "mitibench/file.h"

#include <fcntl.h>
#include <gelf.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct elf_file {
    int fd;
    Elf *elf; /* NULL if it cannot be read, which libelf's calls take as an error */
};

static struct elf_file open_elf(const char *path, Elf_Cmd command)
{
    elf_version(EV_CURRENT);
    const int fd = open(path, (command == ELF_C_RDWR ? O_RDWR : O_RDONLY) | O_NONBLOCK | O_CLOEXEC);
    return (struct elf_file){fd, fd < 0 ? NULL : elf_begin(fd, command, NULL)};
}

static void close_elf(struct elf_file file)
{
    elf_end(file.elf);
    if (file.fd >= 0)
        close(file.fd);
}

static bool read_image(struct elf_file file, struct elf_image *image)
{
    GElf_Ehdr header;
    struct stat status;
    if (!gelf_getehdr(file.elf, &header) || (header.e_type != ET_EXEC && header.e_type != ET_DYN) ||
        fstat(file.fd, &status) != 0)
        return false;
    uint64_t code = FINGERPRINT_START, data = FINGERPRINT_START, dynamic = FINGERPRINT_START;
    uint64_t end = header.e_shoff + (uint64_t)header.e_shnum * header.e_shentsize;
    for (Elf_Scn *section = elf_nextscn(file.elf, NULL); section; section = elf_nextscn(file.elf, section)) {
        GElf_Shdr about;
        if (!gelf_getshdr(section, &about) || about.sh_type == SHT_NOBITS)
            continue;
        if (about.sh_offset + about.sh_size > end)
            end = about.sh_offset + about.sh_size;
        const Elf_Data *bytes = about.sh_flags & SHF_ALLOC ? elf_rawdata(section, NULL) : NULL;
        /* The symbols hold the numbers of sections, which `strip` may change. */
        if (!bytes || !bytes->d_buf || about.sh_type == SHT_DYNSYM)
            continue;
        uint64_t *fingerprint = &data;
        if (about.sh_flags & SHF_EXECINSTR)
            fingerprint = &code;
        else if (about.sh_type == SHT_DYNAMIC || about.sh_type == SHT_STRTAB)
            fingerprint = &dynamic;
        *fingerprint = fingerprint_add(*fingerprint, bytes->d_buf, bytes->d_size);
    }
    image->code = phrase_of("%016" PRIx64, code);
    image->code_and_data = phrase_of("%s-%016" PRIx64, image->code.text, data);
    image->name = phrase_of("%s-%016" PRIx64, image->code_and_data.text, dynamic);
    image->has_appendix = (uint64_t)status.st_size > end;
    return code != FINGERPRINT_START;
}

bool elf_image_read(const char *path, struct elf_image *image)
{
    const struct elf_file file = open_elf(path, ELF_C_READ_MMAP);
    const bool is_read = read_image(file, image);
    close_elf(file);
    return is_read;
}

struct dynamic {
    Elf_Data *entries, *texts;
    int count;
};

static bool find_dynamic(Elf *elf, struct dynamic *dynamic)
{
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
        GElf_Shdr about;
        if (!gelf_getshdr(section, &about) || about.sh_type != SHT_DYNAMIC || !about.sh_entsize)
            continue;
        *dynamic =
            (struct dynamic){elf_getdata(section, NULL), elf_getdata(elf_getscn(elf, about.sh_link), NULL),
                             (int)(about.sh_size / about.sh_entsize)};
        return dynamic->entries && dynamic->texts;
    }
    return false;
}

/* An entry that the edit kept may hold an address, so it takes its value from the other link. */
static GElf_Dyn entry_for_other(GElf_Dyn edited, const struct dynamic *original, const struct dynamic *other)
{
    for (int i = 0; i < original->count; i++) {
        GElf_Dyn before, in_other;
        if (gelf_getdyn(original->entries, i, &before) && gelf_getdyn(other->entries, i, &in_other) &&
            before.d_tag == edited.d_tag && before.d_un.d_val == edited.d_un.d_val)
            return in_other;
    }
    return edited;
}

static bool repeat_edit(struct arena *arena, Elf *original_elf, Elf *edited_elf, Elf *other_elf)
{
    struct dynamic original, edited, other;
    if (!find_dynamic(original_elf, &original) || !find_dynamic(edited_elf, &edited) ||
        !find_dynamic(other_elf, &other))
        return false;
    const size_t length = original.texts->d_size;
    if (edited.count != original.count || other.count != original.count || edited.texts->d_size != length ||
        other.texts->d_size != length || memcmp(original.texts->d_buf, other.texts->d_buf, length) != 0)
        return false;
    GElf_Dyn *entries = ARENA_ARRAY(arena, GElf_Dyn, edited.count);
    for (int i = 0; i < edited.count; i++) {
        gelf_getdyn(edited.entries, i, &entries[i]);
        entries[i] = entry_for_other(entries[i], &original, &other);
    }
    for (int i = 0; i < edited.count; i++)
        gelf_update_dyn(other.entries, i, &entries[i]);
    memcpy(other.texts->d_buf, edited.texts->d_buf, length);
    elf_flagdata(other.texts, ELF_C_SET, ELF_F_DIRTY);
    elf_flagelf(other_elf, ELF_C_SET, ELF_F_LAYOUT);
    return elf_update(other_elf, ELF_C_WRITE) >= 0;
}

bool elf_image_repeat_edit(const char *original, const char *edited, const char *other)
{
    struct arena scratch = {0};
    const struct elf_file files[] = {open_elf(original, ELF_C_READ), open_elf(edited, ELF_C_READ),
                                     open_elf(other, ELF_C_RDWR)};
    const bool is_done = repeat_edit(&scratch, files[0].elf, files[1].elf, files[2].elf);
    for (int i = 0; i < COUNT_OF(files); i++)
        close_elf(files[i]);
    arena_free(&scratch);
    return is_done;
}
