/* Reads the values of --kernel, and names each kernel. */
#include "mitibench/plan.h"

#include "mitibench/file.h"

#include <string.h>

/* From the shortest to the surest. */
enum naming { NAMING_RELEASE, NAMING_FILE, NAMING_PATH };

const char *plan_kernel_path(const char *text)
{
    const size_t length = strcspn(text, "=/");
    return length && text[length] == '=' ? text + length + 1 : text;
}

static const char *name_by(struct arena *arena, const char *text, enum naming naming)
{
    static const char PACKAGE_START[] = "linux-image-";
    const char *path = plan_kernel_path(text), *file = path_name(path);
    if (path != text)
        return arena_copy_bytes(arena, text, (size_t)(path - text) - 1);
    if (naming == NAMING_RELEASE && text_starts(file, PACKAGE_START) && text_ends(file, ".deb")) {
        const char *release = file + strlen(PACKAGE_START);
        if (strchr(release, '_') && *release != '_')
            return arena_copy_bytes(arena, release, strcspn(release, "_"));
    }
    return naming == NAMING_PATH ? path : file;
}

static bool is_shared(struct arena *arena, const struct strings *kernels, int index, enum naming naming)
{
    const char *name = name_by(arena, kernels->items[index], naming);
    for (int i = 0; i < kernels->count; i++)
        if (i != index && text_equal(name_by(arena, kernels->items[i], naming), name))
            return true;
    return false;
}

const char *plan_kernel_name(struct arena *arena, const struct plan *plan, int index)
{
    enum naming naming = NAMING_RELEASE;
    while (naming < NAMING_PATH && is_shared(arena, &plan->kernels, index, naming))
        naming++;
    return name_by(arena, plan->kernels.items[index], naming);
}
