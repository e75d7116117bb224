/* Finds out which kernel a file holds: its hash, its build, its configuration and its commit. */
#include "internal.h"

#include "mitibench/file.h"
#include "mitibench/kernel_file.h"
#include "mitibench/recipe.h"
#include "mitibench/regex.h"

#include <string.h>

enum { SHA256_DIGITS = 64 };

const char *kernel_hash(struct arena *arena, const char *image, struct error *err)
{
    const char *program = text_or(path_find_program(arena, "sha256sum", STEP_PATH), "sha256sum");
    const char *line = program_output(arena, (const char *const[]){program, "--", image, NULL}, err);
    if (!line)
        return NULL;
    line += strspn(line, "\\"); /* its mark for a name with escapes */
    return arena_copy_bytes(arena, line, strnlen(line, SHA256_DIGITS));
}

/* NULL when there is no answer. */
static const char *ask(struct arena *arena, const char *question, const char *file, const char *detail)
{
    struct error unknown;
    return text_or(guest_script_output(
                       arena, (const char *const[]){"identify.sh", question, file, detail, NULL}, &unknown),
                   NULL);
}

/* The answer is a line with the source, a line with the hash, and the text. */
static void take_config(struct arena *arena, const char *answer, struct kernel_identity *kernel)
{
    struct arena scratch = {0};
    char *rest = arena_copy(&scratch, text_or(answer, ""));
    const char *source = text_next_line(&rest), *hash = text_next_line(&rest);
    if (hash && rest && strstr(rest, "CONFIG_")) {
        kernel->config_source = arena_copy(arena, source);
        kernel->config_sha256 = arena_copy(arena, hash);
        kernel->options = kernel_options_read(arena, rest);
    }
    arena_free(&scratch);
}

/* CONFIG_LOCALVERSION_AUTO ends a release with its commit, as in 6.9.0-rc1-00012-g1a2b3c4d5e6f-dirty. */
static const char *commit_in_release(struct arena *arena, const char *release)
{
    static struct regex *suffix;
    regex_fixed(&suffix, "-g([0-9a-f]{7,40}(?:-dirty)?)\\+?\\z");
    return release && regex_matches(suffix, release) ? regex_group(arena, suffix, 1) : NULL;
}

const struct kernel_identity *kernel_identify(struct arena *arena, const char *path, struct error *err)
{
    struct kernel_header header;
    const char *image = kernel_image_path(arena, path, err);
    if (!image || !kernel_header_read(arena, image, &header, err))
        return NULL;
    const char *payload = arena_printf(arena, "%zu", header.payload);
    const char *banners = header.release ? NULL : ask(arena, "banners", image, payload);
    if (banners)
        kernel_header_find_banner(arena, banners, strlen(banners), &header);
    const char *packaged =
        kernel_is_package(path) ? kernel_package_file(arena, path, header.release, "config", err) : "";
    struct kernel_identity *kernel = ARENA_ARRAY(arena, struct kernel_identity, 1);
    *kernel = (struct kernel_identity){.sha256 = kernel_hash(arena, image, err),
                                       .release = header.release,
                                       .build = header.build,
                                       .builder = header.builder,
                                       .commit = commit_in_release(arena, header.release)};
    if (!packaged || !kernel->sha256)
        return NULL;
    take_config(arena,
                *packaged ? ask(arena, "packaged", packaged, NULL) : ask(arena, "config", image, payload),
                kernel);
    if (!kernel->commit)
        kernel->commit = ask(arena, "commit", image, NULL);
    return kernel;
}
