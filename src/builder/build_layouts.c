/* Matches the binaries that a build left with the links that made them, and swaps their layouts in. */
#include "build_steps.h"

#include "mitibench/elf_image.h"

#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

struct binary {
    const char *path;
    struct stat status;
    struct elf_image image;
    const char *link; /* the name of the recorded link that is most like it */
};

const char *layouts_path(struct arena *arena, const struct build *build, int binary, int layout)
{
    return arena_printf(arena, "%s/" ENTRY_LAYOUTS "/%d.%d", build->entry, binary, layout);
}

static const char *closest_link(const struct strings *links, const struct elf_image *image)
{
    const char *const starts[] = {image->name.text, image->code_and_data.text, image->code.text};
    for (int i = 0; i < COUNT_OF(starts); i++)
        EACH (link, *links)
            if (text_starts(*link, starts[i]))
                return *link;
    return NULL;
}

static const char *link_folder(struct arena *arena, const struct build *build, const struct binary *binary)
{
    return arena_printf(arena, "%s/" WORK_LINKS "/%s", build->entry, binary->link);
}

/* The rest of a sentence about the binary, or NULL. */
static const char *why_unshuffled(struct arena *arena, const struct build *build, const struct binary *binary)
{
    const struct strings reasons =
        file_read_words(arena, path_join(arena, link_folder(arena, build, binary), LINK_WHY_UNSHUFFLED));
    if (reasons.count > 0)
        return reasons.items[0];
    if (binary->image.has_appendix || !text_starts(binary->link, binary->image.code_and_data.text))
        return "is changed by the build after it is linked";
    return NULL;
}

/* A layout gets the binary's mode, time and run path. It keeps its symbols, which are never loaded. */
static bool keep_layout(struct arena *arena, const struct build *build, const struct binary *binary,
                        int layout, const char *path, struct error *err)
{
    const char *folder = link_folder(arena, build, binary);
    if (!file_copy(arena_printf(arena, LINK_LAYOUT_FORMAT, folder, layout), path, err))
        return false;
    if (!text_equal(binary->link, binary->image.name.text) &&
        !elf_image_repeat_edit(path_join(arena, folder, LINK_ORIGINAL), binary->path, path))
        return error_fail(err, "the build changes its dynamic section after it is linked");
    const struct timespec times[] = {binary->status.st_atim, binary->status.st_mtim};
    return (chmod(path, binary->status.st_mode & ACCESSPERMS) == 0 &&
            utimensat(AT_FDCWD, path, times, 0) == 0) ||
           error_system(err, "cannot write %s", path);
}

static void add_binary(struct arena *arena, struct build *build, const struct binary *binary)
{
    const char *name = arena_copy(arena, binary->path + strlen(build->folder) + 1);
    const int number = build->binaries.count;
    strings_add(arena, &build->binaries, name);
    if (build->layouts == 1)
        return;
    struct error err;
    const char *reason = why_unshuffled(arena, build, binary);
    for (int layout = 0; !reason && layout < build->layouts; layout++)
        if (!keep_layout(arena, build, binary, layout, layouts_path(arena, build, number, layout), &err))
            reason = arena_printf(arena, "cannot be replaced by a layout: %s", err.message);
    if (reason) {
        build->layouts = 1;
        build->why_one_layout = arena_printf(arena, "%s %s", name, reason);
    }
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool layouts_collect(struct arena *arena, int wanted, struct build *build, struct error *err)
{
    const char *layouts = path_join(arena, build->entry, ENTRY_LAYOUTS);
    const struct strings links = file_list(arena, path_join(arena, build->entry, WORK_LINKS));
    if (!file_make_folder(layouts, err))
        return false;
    FTS *tree = fts_open((char *const[]){arena_copy(arena, build->folder), NULL}, FTS_PHYSICAL | FTS_NOCHDIR,
                         by_name);
    if (!tree)
        return error_system(err, "cannot read %s", build->folder);
    build->layouts = int_max(wanted, 1);
    for (const FTSENT *file = fts_read(tree); file; file = fts_read(tree)) {
        struct binary binary = {.path = file->fts_path};
        if (file->fts_info != FTS_F || !elf_image_read(binary.path, &binary.image))
            continue;
        binary.status = *file->fts_statp;
        binary.link = closest_link(&links, &binary.image);
        if (binary.link && binary.status.st_mtime != PREBUILT_TIME)
            add_binary(arena, build, &binary);
    }
    fts_close(tree);
    if (build->layouts == 1)
        file_remove_tree(layouts);
    return true;
}

/* A new name for a file that exists leaves nothing for the kernel to write back during the trial. */
bool build_use_layout(const struct build *build, int layout, struct error *err)
{
    if (layout < 0 || layout >= build->layouts)
        return error_fail(err, "this build has no layout %d, but only %d", layout + 1, build->layouts);
    if (build->layouts == 1)
        return true;
    struct arena scratch = {0};
    bool is_used = true;
    for (int i = 0; is_used && i < build->binaries.count; i++) {
        const char *path = path_join(&scratch, build->folder, build->binaries.items[i]);
        unlink(path);
        is_used = link(layouts_path(&scratch, build, i, layout), path) == 0 ||
                  error_system(err, "cannot put a layout in place of %s", path);
    }
    arena_free(&scratch);
    return is_used;
}

const char *build_unshuffled_path(struct arena *arena, const struct build *build, const char *binary)
{
    return arena_printf(arena, "%s/" ENTRY_KEPT "/%s", build->entry, binary);
}
