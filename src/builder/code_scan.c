/* Finds the machine code in ELF files, since symbols vanish with strip and a compiler flag proves nothing. */
#include "code.h"

#include "mitibench/file.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

static enum code_architecture architecture_of(const GElf_Ehdr *header)
{
    if (header->e_machine == EM_X86_64 || header->e_machine == EM_386)
        return CODE_X86;
    return header->e_machine == EM_AARCH64 ? CODE_ARM64 : CODE_OTHER;
}

/* No compiler flag reaches these sections. */
static bool is_linkers_work(const char *name)
{
    return text_starts(name, ".plt") || text_has_word(".iplt .init .fini", name);
}

static bool scan_elf(struct arena *arena, Elf *elf, const char *path, struct code_counts *counts,
                     struct error *err)
{
    GElf_Ehdr header;
    size_t names;
    if (!gelf_getehdr(elf, &header) || (header.e_type != ET_EXEC && header.e_type != ET_DYN))
        return error_fail(err, "%s is neither an ELF program nor a shared library", path);
    if (counts->files && counts->architecture != architecture_of(&header))
        return error_fail(err, "%s is for another architecture than the rest of the build", path);
    struct code_file file = {.entry = header.e_entry, .is_64_bit = header.e_machine != EM_386};
    uint64_t fingerprint = FINGERPRINT_START;
    const bool has_names = elf_getshdrstrndx(elf, &names) == 0;
    for (Elf_Scn *section = elf_nextscn(elf, NULL); has_names && section;
         section = elf_nextscn(elf, section)) {
        GElf_Shdr about;
        if (!gelf_getshdr(section, &about) || about.sh_type != SHT_PROGBITS ||
            !(about.sh_flags & SHF_EXECINSTR) || !about.sh_size)
            continue;
        const Elf_Data *code = elf_rawdata(section, NULL);
        if (!code)
            return error_fail(err, "cannot read the code of %s: %s", path, elf_errmsg(-1));
        counts->bytes += (int64_t)code->d_size;
        fingerprint = fingerprint_add(fingerprint, code->d_buf, code->d_size);
        if (!is_linkers_work(text_or(elf_strptr(elf, names, about.sh_name), "?")))
            *VECTOR_ADD(arena, file.sections) =
                (struct code_section){about.sh_addr, code->d_buf, code->d_size};
    }
    /* libelf leaves out the sections that a truncated file has lost, which must not read as "off". */
    if (!file.sections.count)
        return error_fail(err,
                          "%s has no section with code: it is empty, cut short or packed. Leave tools such "
                          "as sstrip and upx out of the build",
                          path);
    counts->architecture = architecture_of(&header);
    counts->files++;
    counts->fingerprint += fingerprint;
    if (counts->architecture == CODE_X86)
        code_count_x86(&file, counts);
    else if (counts->architecture == CODE_ARM64)
        code_count_arm64(&file, counts);
    return true;
}

static bool scan_file(const char *path, struct code_counts *counts, struct error *err)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return error_system(err, "cannot read the code of %s", path);
    struct arena scratch = {0};
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    const bool scanned = scan_elf(&scratch, elf, path, counts, err);
    elf_end(elf);
    close(fd);
    arena_free(&scratch);
    return scanned;
}

bool code_scan(const struct strings *paths, struct code_counts *counts, struct error *err)
{
    *counts = (struct code_counts){0};
    if (!paths->count)
        return error_fail(err, "there is no program or shared library whose code could be read");
    elf_version(EV_CURRENT);
    EACH (path, *paths)
        if (!scan_file(*path, counts, err))
            return false;
    return true;
}
