/* Lists the kernels that the columns booted, and how their mitigation options differ from the first one's. */
#include "steps.h"

const char *column_kernel_name(struct comparison *comparison, const struct column *column)
{
    const struct kernel_identity *kernel = column->configuration->kernel;
    const char *name = named_get(&column->configuration->parameters, KERNEL_PARAMETER);
    if (!name && kernel)
        name = text_or(kernel->release, "the kernel");
    if (!name || comparison->sessions.count == 1)
        return name;
    return column->session->id ? arena_printf(&comparison->arena, "%s (#%d)", name, column->session->id)
                               : arena_printf(&comparison->arena, "%s (%s)", name, column->session->name);
}

void comparison_find_kernels(struct comparison *comparison)
{
    struct arena *arena = &comparison->arena;
    json_t *seen = json_object();
    EACH (column, comparison->columns) {
        const struct configuration *configuration = column->configuration;
        if (!configuration->kernel)
            continue;
        const char *key =
            arena_printf(arena, "%s %s %s", configuration->kernel->sha256, text_or(configuration->qemu, ""),
                         text_or(named_get(&configuration->parameters, KERNEL_PARAMETER), ""));
        if (tally(seen, key, 1) > 1)
            continue;
        struct booted_kernel kernel = {.name = column_kernel_name(comparison, column),
                                       .identity = configuration->kernel,
                                       .qemu = configuration->qemu};
        if (comparison->kernels.count)
            kernel.options =
                kernel_options_compare(arena, comparison->kernels.items[0].identity, kernel.identity);
        *VECTOR_ADD(arena, comparison->kernels) = kernel;
    }
    json_decref(seen);
}
