/* Lists the workloads and suites. */
#include "kinds.h"

#include "mitibench/registry.h"

#include <strings.h>

#define ADDRESS_OF(kind) &(kind),
const struct workload_kind *const workload_kinds[] = {WORKLOAD_KINDS(ADDRESS_OF)};
const int workload_kind_count = COUNT_OF(workload_kinds);

/* Workload files name the suites that they belong to; any other name makes a suite of the user's own. */
static const struct named_text suite_summaries[] = {
    {"quick", "One loop for each kind of cost, and a control"},
    {"micro", "Every built-in loop"},
    {"calibration", "The loops behind the estimates of `explain`"},
    {"server", "Databases, web servers and the network"},
    {"disk", "Files and storage"},
    {"build", "Timed compilations"},
    {"desktop", "Images, audio and Git"},
    {"report-000", "KPTI and retpolines on four laptops"},
    {"report-001", "KPTI on 32-bit x86"},
    {"report-002", "KPTI and retpolines on a Core i9"},
    {"report-003", "KPTI and a kernel build"},
    {"report-004", "STIBP, SMT and a kernel build"},
};

static void join_suite(struct arena *arena, struct registry *registry, const char *name, const char *workload)
{
    struct suite *suite = (struct suite *)registry_find_suite(registry, name);
    if (!suite) {
        suite = VECTOR_ADD(arena, registry->suites);
        *suite = (struct suite){.name = name, .summary = "Your own"};
    }
    strings_add_once(arena, &suite->members, workload);
}

static struct strings names_in_use(struct arena *arena, const struct registry *registry)
{
    struct strings names = text_words(arena, RESERVED_NAMES);
    EACH (workload, registry->workloads)
        strings_add(arena, &names, workload->name);
    EACH (suite, registry->suites)
        strings_add(arena, &names, suite->name);
    return names;
}

/* The workloads of one group stand together. */
static void add_kind(struct arena *arena, struct registry *registry, const struct workload_kind *kind)
{
    const struct strings taken = names_in_use(arena, registry);
    struct workloads listed = {0};
    struct strings groups = {0};
    kind->list(arena, &taken, &listed);
    EACH (workload, listed)
        strings_add_once(arena, &groups, workload->group);
    EACH (group, groups)
        EACH (workload, listed) {
            if (!text_equal(workload->group, *group))
                continue;
            workload->kind = kind;
            *VECTOR_ADD(arena, registry->workloads) = *workload;
            EACH (suite, workload->suites)
                join_suite(arena, registry, *suite, workload->name);
        }
}

enum listing { LIST_QUICK_KINDS, LIST_FOR_NAMES, LIST_ALL };

/* A kind that selects its own workloads is listed only to be shown. */
static bool is_listed(const struct workload_kind *kind, enum listing listing)
{
    if (kind->select)
        return listing == LIST_ALL;
    return kind->list && (listing != LIST_QUICK_KINDS || !kind->is_slow_to_list);
}

static struct registry load(struct arena *arena, enum listing listing)
{
    struct registry registry = {0};
    for (int i = 0; i < COUNT_OF(suite_summaries); i++)
        *VECTOR_ADD(arena, registry.suites) =
            (struct suite){.name = suite_summaries[i].name, .summary = suite_summaries[i].text};
    for (int i = 0; i < workload_kind_count; i++)
        if (is_listed(workload_kinds[i], listing))
            add_kind(arena, &registry, workload_kinds[i]);
    return registry;
}

struct registry registry_load(struct arena *arena)
{
    return load(arena, LIST_ALL);
}

struct registry registry_load_for(struct arena *arena, const struct plan *plan)
{
    /* A campaign adds boot-time by itself. */
    const bool may_name_one = plan->workloads.count || plan->save_as || plan_kind(plan) != SESSION_LOCAL;
    return load(arena, may_name_one ? LIST_FOR_NAMES : LIST_QUICK_KINDS);
}

const struct workload *registry_find(const struct registry *registry, const char *name)
{
    EACH (workload, registry->workloads)
        if (strcasecmp(workload->name, name) == 0)
            return workload;
    return NULL;
}

const struct suite *registry_find_suite(const struct registry *registry, const char *name)
{
    EACH (suite, registry->suites)
        if (strcasecmp(suite->name, name) == 0)
            return suite;
    return NULL;
}

const char *workload_why_unavailable(struct arena *arena, const struct workload *workload)
{
    if (workload->mistake)
        return workload->mistake;
    return workload->kind->why_unavailable ? workload->kind->why_unavailable(arena, workload) : NULL;
}

const char *workload_fingerprint(struct arena *arena, const struct workload *workload,
                                 const struct configurations *configurations)
{
    return workload->kind->fingerprint ? workload->kind->fingerprint(arena, workload, configurations) : NULL;
}
