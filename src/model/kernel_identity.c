/* The JSON form of a kernel's identity, which the journal and the report share. */
#include "mitibench/kernel_identity.h"

enum { MOST_OPTIONS = 200 };

json_t *kernel_identity_to_json(const struct kernel_identity *kernel)
{
    json_t *object = json_object();
    json_put_text(object, "sha256", kernel->sha256);
    json_put_text(object, "release", kernel->release);
    json_put_text(object, "build", kernel->build);
    json_put_text(object, "builder", kernel->builder);
    json_put_text(object, "commit", kernel->commit);
    json_put_text(object, "config_source", kernel->config_source);
    json_put_text(object, "config_sha256", kernel->config_sha256);
    json_put(object, "options", named_to_json(&kernel->options));
    return object;
}

const struct kernel_identity *kernel_identity_from_json(struct arena *arena, const json_t *object)
{
    if (!json_text(object, "sha256"))
        return NULL;
    struct kernel_identity *kernel = ARENA_ARRAY(arena, struct kernel_identity, 1);
    *kernel = (struct kernel_identity){.sha256 = json_copy_text(arena, object, "sha256"),
                                       .release = json_copy_text(arena, object, "release"),
                                       .build = json_copy_text(arena, object, "build"),
                                       .builder = json_copy_text(arena, object, "builder"),
                                       .commit = json_copy_text(arena, object, "commit")};
    /* No kernel has more, and a part of them would show as differences. */
    if (json_object_size(json_object_get(object, "options")) <= MOST_OPTIONS) {
        kernel->config_source = json_copy_text(arena, object, "config_source");
        kernel->config_sha256 = json_copy_text(arena, object, "config_sha256");
        kernel->options = named_from_json(arena, json_object_get(object, "options"));
    }
    return kernel;
}
