/* Entries in the form of the Boot Loader Specification: a file each, with a key and a value a line. */
#include "reboot_methods.h"

#include <string.h>

/* An entry without the keys that it could be sorted by comes after those that have them. */
#define KEPT_KEYS "linux initrd devicetree devicetree-overlay architecture grub_users grub_arg"

/* Returns the lines to keep, or NULL if the entry is another kernel's. */
static const char *lines_for_kernel(struct arena *arena, char *text, const char *kernel)
{
    const char *name = path_name(kernel), *version = strchr(name, '-');
    struct strings kept = {0};
    bool matches = false;
    for (char *line = text_next_line(&text); line; line = text_next_line(&text)) {
        const struct strings words = text_words(arena, line);
        if (words.count < 2)
            continue;
        if (text_has_word(KEPT_KEYS, words.items[0]))
            strings_add(arena, &kept, line);
        /* kernel-install names the file "linux", in a folder that is named after the version. */
        if (text_equal(words.items[0], "linux"))
            matches = text_equal(path_name(words.items[1]), name) ||
                      (version && text_equal(path_name(path_parent(arena, words.items[1])), version + 1));
    }
    return matches ? strings_join(arena, &kept, "\n") : NULL;
}

bool entries_copy(const struct system *system, const char *partition, struct one_shot *shot,
                  struct error *err)
{
    struct arena *arena = system->arena;
    const char *folder = arena_printf(arena, "%s/loader/entries", partition);
    const struct strings names = file_list(arena, system_path(system, folder));
    EACH (name, names) {
        char *text =
            text_ends(*name, ".conf") ? file_value(arena, "%s%s/%s", system->root, folder, *name) : NULL;
        const char *lines = text ? lines_for_kernel(arena, text, shot->kernel) : NULL;
        if (!lines)
            continue;
        shot->entry = arena_printf(arena, "title " ENTRY_TITLE "\n%s\noptions %s\n", lines,
                                   reboot_command_line(arena, &shot->parameters));
        shot->entry_path = arena_printf(arena, "%s/" ENTRY_ID ".conf", folder);
        strings_add(arena, &shot->files, shot->entry_path);
        return true;
    }
    return error_refuse(err,
                        "no entry in %s boots %s, and a unified kernel image has none to copy; name an "
                        "installed kernel with --kernel, or use --boot-method kexec",
                        folder, path_name(shot->kernel));
}

bool entry_write(const struct system *system, const struct one_shot *shot, struct error *err)
{
    return system_write(system, shot->entry_path, shot->entry, strlen(shot->entry), err);
}
