/* Private clones and checkouts. Unlike `git worktree add`, a clone that borrows objects leaves no trace in
 * the repository that lends them, however it ends. */
#include "git.h"

#include "mitibench/file.h"

#include <string.h>

/* A partial clone lacks most old files. Ours fetches them from the same place, and keeps them to itself. */
static bool copy_promisor(struct arena *arena, const char *source, const char *clone, struct error *err)
{
    struct error none;
    const char *found = git(arena, &none, source, "config", "--local", "--name-only", "--get-regexp",
                            "^remote\\..*\\.promisor$", "true", NULL);
    if (!found)
        return true;
    const char *key = arena_copy_bytes(arena, found, strcspn(found, "\n") - strlen("promisor"));
    const char *url = git(arena, err, source, "config", "--get", arena_printf(arena, "%surl", key), NULL);
    return url && git(arena, err, clone, "config", "remote.promisor.url", url, NULL) &&
           git(arena, err, clone, "config", "remote.promisor.promisor", "true", NULL);
}

/* A mirror has every reference, which a shallow source needs, since git copies that and cannot borrow. */
bool checkout_clone(struct arena *arena, const char *source, const char *clone, struct error *err)
{
    return git(arena, err, "/", "clone", "--quiet", "--mirror", "--shared", "--template=", "--config",
               "remote.origin.pushurl=/dev/null", "--", source, clone, NULL) &&
           copy_promisor(arena, source, clone, err);
}

bool checkout_commit(struct arena *arena, const struct repository *repository, const char *hash,
                     const char *tree, struct error *err)
{
    const char *clone = path_join(arena, tree, ".git");
    return checkout_clone(arena, repository->folder, clone, err) &&
           git(arena, err, clone, "config", "core.bare", "false", NULL) &&
           git(arena, err, tree, "update-ref", "--no-deref", "HEAD", hash, NULL) &&
           git(arena, err, tree, "reset", "--quiet", "--hard", "--no-recurse-submodules", NULL);
}

/* Its folder is NULL if the user has not fetched it. */
static struct repository find_submodule(struct arena *arena, const struct repository *parent,
                                        const char *name, const char *path)
{
    struct error none;
    const char *top = parent->top ? path_join(arena, parent->top, path) : NULL;
    const char *kept = arena_printf(arena, "%s/modules/%s", parent->folder, name);
    struct repository submodule = {.top = top, .folder = file_exists(kept) ? kept : NULL};
    if (!submodule.folder && top && file_exists(path_join(arena, top, ".git")))
        submodule.folder = git(arena, &none, top, "rev-parse", "--absolute-git-dir", NULL);
    return submodule;
}

struct checked_out {
    struct repository repository;
    const char *tree;
};

struct checkouts {
    struct checked_out *items;
    int count, capacity;
};

/* `key` is "submodule.NAME.path". */
static bool add_submodule(struct arena *arena, const struct checked_out *parent, const char *key,
                          struct checkouts *done, struct error *err)
{
    static const char LINK[] = "160000 commit ";
    struct error outside;
    const char *path = git(arena, err, parent->tree, "config", "--file", ".gitmodules", "--get", key, NULL);
    if (!path)
        return false;
    const char *entry = git(arena, &outside, parent->tree, "ls-tree", "HEAD", "--", path, NULL);
    if (!entry || !text_starts(entry, LINK))
        return true;
    const char *hash = arena_copy_bytes(arena, entry + strlen(LINK), strcspn(entry + strlen(LINK), "\t"));
    const char *name = strchr(key, '.') + 1;
    name = arena_copy_bytes(arena, name, strlen(name) - strlen(".path"));
    const struct checked_out own = {find_submodule(arena, &parent->repository, name, path),
                                    path_join(arena, parent->tree, path)};
    if (!own.repository.folder)
        return true;
    *VECTOR_ADD(arena, *done) = own;
    return checkout_commit(arena, &own.repository, hash, own.tree, err) ||
           error_prefix(err, "cannot check out the submodule %s (`git fetch` in it may help)", path);
}

bool checkout_submodules(struct arena *arena, const struct repository *repository, const char *tree,
                         struct error *err)
{
    struct checkouts done = {0};
    *VECTOR_ADD(arena, done) = (struct checked_out){*repository, tree};
    for (int i = 0; i < done.count; i++) {
        struct error none;
        const struct checked_out parent = done.items[i];
        const char *listed = git(arena, &none, parent.tree, "config", "--file", ".gitmodules", "--name-only",
                                 "--get-regexp", "^submodule\\..+\\.path$", NULL);
        const struct strings keys = listed ? text_split(arena, listed, "\n") : (struct strings){0};
        EACH (key, keys)
            if (!add_submodule(arena, &parent, *key, &done, err))
                return false;
    }
    return true;
}
