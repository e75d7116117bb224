/* Resolves the names in a plan, and shapes each workload by the plan's options. */
#include "kinds.h"
#include "recipes.h"

#include "mitibench/registry.h"

#include <string.h>
#include <strings.h>

struct selection {
    struct arena *arena;
    const struct registry *registry;
    const struct plan *plan;
    struct workloads *selected;
    struct named_texts *left_out; /* NULL when nothing may be */
    struct error *err;
};

static bool select_workload(const struct selection *selection, const struct workload *workload)
{
    EACH (earlier, *selection->selected)
        if (text_equal(earlier->name, workload->name))
            return true;
    if (workload->mistake)
        return error_fail(selection->err, "%s", workload->mistake);
    struct workload *copy = VECTOR_ADD(selection->arena, *selection->selected);
    *copy = *workload;
    return !copy->kind->shape || copy->kind->shape(selection->arena, selection->plan, copy, selection->err);
}

static const char *why_left_out(const struct selection *selection, const struct workload *workload)
{
    return text_or(recipes_why_misplaced(selection->plan, workload),
                   workload_why_unavailable(selection->arena, workload));
}

static bool select_suite(const struct selection *selection, const struct suite *suite)
{
    EACH (member, suite->members) {
        const struct workload *workload = registry_find(selection->registry, *member);
        const char *reason =
            selection->left_out && workload->family ? why_left_out(selection, workload) : NULL;
        if (reason)
            *VECTOR_ADD(selection->arena, *selection->left_out) =
                (struct named_text){workload->family, reason};
        else if (!select_workload(selection, workload))
            return false;
    }
    return true;
}

/* A file with a mistake answers for any variant, since it does not say which it has. */
static bool answers_to(const struct workload *workload, const char *name)
{
    const size_t length = strlen(workload->name);
    return (strncasecmp(workload->name, name, length) == 0 &&
            (!name[length] || (workload->mistake && name[length] == '/'))) ||
           (workload->family && strcasecmp(workload->family, name) == 0);
}

/* NULL for a name that is looked up in the registry. */
static const struct workload_kind *kind_of_prefix(const char *name)
{
    for (int i = 0; i < workload_kind_count; i++) {
        const char *prefix = workload_kinds[i]->prefix;
        if (prefix && strncasecmp(name, prefix, strlen(prefix)) == 0)
            return workload_kinds[i];
    }
    return NULL;
}

static bool select_of_kind(const struct selection *selection, const struct workload_kind *kind,
                           const char *name)
{
    struct workloads found = {0};
    if (!kind->select(selection->arena, name, &found, selection->err))
        return false;
    EACH (workload, found) {
        workload->kind = kind;
        if (!select_workload(selection, workload))
            return false;
    }
    return true;
}

static bool select_name(const struct selection *selection, const char *name)
{
    if (kind_of_prefix(name))
        return select_of_kind(selection, kind_of_prefix(name), name);
    bool found = false;
    EACH (workload, selection->registry->workloads)
        if (answers_to(workload, name)) {
            found = true;
            if (!select_workload(selection, workload))
                return false;
        }
    const struct suite *suite = found ? NULL : registry_find_suite(selection->registry, name);
    if (suite)
        return select_suite(selection, suite);
    return found ||
           error_refuse(selection->err,
                        "there is no workload or suite '%s'; `mitibench list` names them, and a command of "
                        "your own goes after -c or --",
                        name);
}

static bool list_own(struct arena *arena, const struct plan *plan, struct workloads *own, struct error *err)
{
    for (int i = 0; i < workload_kind_count; i++) {
        const struct workload_kind *kind = workload_kinds[i];
        const int first = own->count;
        if (kind->list_own && !kind->list_own(arena, plan, own, err))
            return false;
        for (int added = first; added < own->count; added++)
            own->items[added].kind = kind;
    }
    return true;
}

bool registry_select(struct arena *arena, const struct registry *registry, const struct plan *plan,
                     struct workloads *selected, struct named_texts *left_out, struct error *err)
{
    const struct selection selection = {arena, registry, plan, selected, left_out, err};
    struct workloads own = {0};
    *selected = (struct workloads){0};
    if (!list_own(arena, plan, &own, err))
        return false;
    if (!plan->workloads.count && !own.count)
        return select_name(&selection, "quick");
    EACH (name, plan->workloads)
        if (!select_name(&selection, text_trim(arena_copy(arena, *name))))
            return false;
    EACH (workload, own) {
        EACH (earlier, *selected)
            if (text_equal(earlier->name, workload->name))
                return error_refuse(
                    err, "a command and a workload are both called %s; give the command another --label",
                    workload->name);
        *VECTOR_ADD(arena, *selected) = *workload;
    }
    if (selected->count)
        return true;
    if (!left_out || !left_out->count)
        return error_fail(err, "no workload of that suite can run here. It has none.");
    return error_fail(err, "no workload of that suite can run here. %s is left out. %s",
                      left_out->items[0].name, left_out->items[0].text);
}

static bool recreate(const struct selection *selection, const struct workloads *own,
                     const struct workload_run *recorded)
{
    EACH (workload, *own)
        if (text_equal(workload->kind->name, recorded->kind) &&
            text_equal(workload->name, recorded->workload)) {
            *VECTOR_ADD(selection->arena, *selection->selected) = *workload;
            return true;
        }
    if (kind_of_prefix(recorded->workload))
        return select_name(selection, recorded->workload);
    const struct workload *listed = registry_find(selection->registry, recorded->workload);
    if (!listed)
        return error_fail(selection->err, "there is no longer a workload %s", recorded->workload);
    return select_workload(selection, listed);
}

bool registry_recreate(struct arena *arena, const struct registry *registry, const struct session *session,
                       struct workloads *workloads, struct error *err)
{
    const struct selection selection = {arena, registry, &session->plan, workloads, NULL, err};
    struct workloads own = {0};
    *workloads = (struct workloads){0};
    if (!list_own(arena, &session->plan, &own, err))
        return false;
    EACH (recorded, session->workload_runs) {
        const int index = workloads->count;
        if (!recreate(&selection, &own, recorded))
            return false;
        if (workloads->count > index)
            workload_keep_recorded_figures(&workloads->items[index], recorded);
        if (workloads->count != index + 1 || workloads->items[index].figures.count != recorded->result_count)
            return error_fail(err, "the figures of %s have changed", recorded->workload);
    }
    return true;
}
