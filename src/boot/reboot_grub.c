/* GRUB: an entry at the end of custom.cfg, which grub.cfg reads last, and next_entry in grubenv. */
#include "reboot_methods.h"

#include <string.h>

/* Where GRUB can overwrite a file's blocks. Its "ext2" includes ext3 and ext4. */
#define WRITABLE_FILE_SYSTEMS "ext2 xfs fat"
#define USE_KEXEC "; use --boot-method kexec"

static const char *find_folder(const struct system *system)
{
    if (file_exists(system_path(system, "/boot/grub2/grub.cfg")))
        return "/boot/grub2";
    if (file_exists(system_path(system, "/boot/grub/grub.cfg")))
        return "/boot/grub";
    return NULL;
}

static bool is_loader(const struct system *system)
{
    return find_folder(system) != NULL;
}

static const char *tool(const struct system *system, const struct one_shot *shot, const char *name)
{
    return arena_printf(system->arena, "%s-%s", shot->tools, name);
}

static const char *probe(const struct system *system, const struct one_shot *shot, const char *target,
                         const char *path, struct error *err)
{
    return system_run(system, err, tool(system, shot, "probe"),
                      arena_printf(system->arena, "--target=%s", target), path, NULL);
}

static bool check_forgets(const struct system *system, const struct one_shot *shot, const char *block,
                          struct error *err)
{
    const char *layers = probe(system, shot, "abstraction", block, err);
    const char *type = layers ? probe(system, shot, "fs", block, err) : NULL;
    if (!type)
        return false;
    if (*layers || !text_has_word(WRITABLE_FILE_SYSTEMS, type))
        return error_refuse(err,
                            "%s is on %s, where GRUB cannot write, so a choice for one boot would stick and "
                            "leave the machine unprotected" USE_KEXEC,
                            block, text_replace(system->arena, text_or(layers, type), "\n", " "));
    return true;
}

/* GRUB forgets a choice by leaving the variable empty. */
static bool has_next_entry(const char *variables)
{
    static const char key[] = "\nnext_entry=";
    const char *found = strstr(variables, key);
    return found && strcspn(found + strlen(key), "\n") > 0;
}

const char *grub_inspect_environment(const struct system *system, struct one_shot *shot, struct error *err)
{
    struct arena *arena = system->arena;
    const char *folder = text_or(find_folder(system), "/boot/grub");
    const char *block = arena_printf(arena, "%s/grubenv", folder);
    const char *script = file_value(arena, "%s%s/grub.cfg", system->root, folder);
    const char *variables = file_value(arena, "%s%s", system->root, block);
    shot->tools = path_name(folder);
    strings_add(arena, &shot->files, block);
    if (!script || !variables)
        error_refuse(err, "%s lacks grub.cfg or grubenv; choose another --boot-method", folder);
    else if (!strstr(script, "save_env next_entry"))
        error_refuse(err, "%s/grub.cfg does not take and forget a choice for one boot" USE_KEXEC, folder);
    else if (has_next_entry(variables))
        error_refuse(err,
                     "another entry is already chosen for the next boot; reboot first, or run `%s - "
                     "unset next_entry`",
                     tool(system, shot, "editenv"));
    else if (check_forgets(system, shot, block, err))
        return script;
    return NULL;
}

bool grub_choose_entry(const struct system *system, const struct one_shot *shot, struct error *err)
{
    return system_run(system, err, tool(system, shot, "reboot"), ENTRY_ID, NULL) != NULL;
}

/* Appends the file's path from the top of its file system. */
static bool add_path(const struct system *system, const struct one_shot *shot, const char *path,
                     struct strings *words, struct error *err)
{
    const char *relative = system_run(system, err, tool(system, shot, "mkrelpath"), path, NULL);
    strings_add(system->arena, words, relative);
    return relative != NULL;
}

/* Microcode decides what some mitigations do, so images of it that are loaded apart must come too. */
static bool add_initrds(const struct system *system, const struct one_shot *shot, struct strings *words,
                        struct error *err)
{
    const char *folder = path_parent(system->arena, shot->kernel);
    const struct strings names =
        text_words(system->arena,
                   "intel-uc.img intel-ucode.img amd-uc.img amd-ucode.img early_ucode.cpio microcode.cpio");
    EACH (name, names) {
        const char *path = arena_printf(system->arena, "%s/%s", folder, *name);
        if (file_exists(system_path(system, path)) && !add_path(system, shot, path, words, err))
            return false;
    }
    return add_path(system, shot, shot->initrd, words, err);
}

static const char *make_entry(const struct system *system, const struct one_shot *shot, struct error *err)
{
    struct arena *arena = system->arena;
    struct strings kernel = {0}, initrds = {0};
    const char *layers = probe(system, shot, "abstraction", shot->kernel, err);
    if (!text_empty(layers)) {
        error_refuse(err, "%s is not on a plain partition; put it and its initramfs in /boot", shot->kernel);
        return NULL;
    }
    const char *type = layers ? probe(system, shot, "fs", shot->kernel, err) : NULL;
    const char *uuid = type ? probe(system, shot, "fs_uuid", shot->kernel, err) : NULL;
    if (!uuid || !add_path(system, shot, shot->kernel, &kernel, err) ||
        !add_initrds(system, shot, &initrds, err))
        return NULL;
    EACH (word, shot->parameters)
        strings_add(arena, &kernel, *word);
    return arena_printf(arena,
                        "menuentry '" ENTRY_TITLE "' --unrestricted --id " ENTRY_ID " {\n"
                        "\tinsmod part_gpt\n\tinsmod part_msdos\n\tinsmod gzio\n\tinsmod %s\n"
                        "\tsearch --no-floppy --fs-uuid --set=root %s\n\tlinux %s\n\tinitrd %s\n}\n",
                        type, uuid, text_shell_join(arena, &kernel), text_shell_join(arena, &initrds));
}

static bool inspect(const struct system *system, struct one_shot *shot, struct error *err)
{
    struct arena *arena = system->arena;
    const char *script = grub_inspect_environment(system, shot, err);
    if (!script || !reboot_check_images(system, shot, err))
        return false;
    if (!strstr(script, "custom.cfg"))
        return error_refuse(err, "grub.cfg does not read custom.cfg, where the entry would go" USE_KEXEC);
    shot->entry_path = arena_printf(arena, "/boot/%s/custom.cfg", shot->tools);
    strings_add(arena, &shot->files, shot->entry_path);
    const char *path = system_path(system, shot->entry_path);
    const char *own = file_exists(path) ? file_read(arena, path, MIB, NULL, err) : "";
    const char *entry = own ? make_entry(system, shot, err) : NULL;
    if (!entry)
        return false;
    shot->entry = arena_printf(arena, "%s\n%s", own, entry);
    shot->how = arena_printf(arena, "add an entry to %s, and choose it for one boot with %s",
                             shot->entry_path, tool(system, shot, "reboot"));
    return true;
}

static bool arm(const struct system *system, const struct one_shot *shot, struct error *err)
{
    return entry_write(system, shot, err) && grub_choose_entry(system, shot, err);
}

const struct reboot_method reboot_grub = {
    .name = "grub", .verb = "reboot", .is_loader = is_loader, .inspect = inspect, .arm = arm};
