/* Lists the workloads and suites. */
#include "catalog.h"

#include "mitibench/file.h"
#include "mitibench/micro.h"

#include <stdlib.h>
#include <strings.h>

static const char QUICK_SUITE[] = "syscall ctx-switch store-load indirect-call alu";

static const struct built_in {
    const char *name, *group, *title, *iteration, *clock;
} built_ins[] = {
#define DESCRIBE(identifier, name, group, title, iteration, clock) {name, group, title, iteration, clock},
    MICRO_LOOPS(DESCRIBE)
#undef DESCRIBE
};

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
    if (!suite)
        *(suite = VECTOR_ADD(arena, registry->suites)) = (struct suite){.name = name, .summary = "Your own"};
    strings_add_once(arena, &suite->members, workload);
}

static void add_built_in(struct arena *arena, struct registry *registry, const struct built_in *loop)
{
    struct workload *workload = VECTOR_ADD(arena, registry->workloads);
    *workload = (struct workload){
        .name = loop->name, .group = loop->group, .summary = loop->title, .kind = WORKLOAD_BUILT_IN};
    *VECTOR_ADD(arena, workload->figures) = (struct figure){
        .heading = {.workload = loop->name,
                    .title = loop->title,
                    .description = arena_printf(arena, "Time per %s", loop->iteration),
                    .unit = "ns",
                    .direction = DIRECTION_LOWER,
                    .clock = loop->clock},
        .source = FIGURE_PATTERN,
        .pattern = "^(\\S+) ns$",
        .scale = 1,
    };
    join_suite(arena, registry, "micro", loop->name);
    if (text_starts(loop->name, "syscall") || text_starts(loop->name, "ctx-switch"))
        join_suite(arena, registry, "calibration", loop->name);
}

/* A file with a mistake is listed with it, and hides no other. */
static void add_file(struct arena *arena, const struct registry *registry, const char *path, bool is_users,
                     struct workloads *workloads)
{
    const char *family = catalog_family(arena, path);
    struct error err;
    const bool is_taken =
        is_users && (registry_find(registry, family) || registry_find_suite(registry, family) ||
                     text_equal(family, "command") || text_equal(family, "guest"));
    if (is_taken)
        error_refuse(&err, "%s: the name %s is taken; rename the file", path, family);
    else if ((!is_users || catalog_read(arena, path, "full", &(struct workloads){0}, &err)) &&
             catalog_read(arena, path, "quick", workloads, &err))
        return;
    *VECTOR_ADD(arena, *workloads) = (struct workload){.name = is_taken ? path_name(path) : family,
                                                       .group = "Your own",
                                                       .summary = "A file with a mistake",
                                                       .kind = WORKLOAD_BROKEN,
                                                       .mistake = arena_copy(arena, err.message)};
}

/* A user's file replaces the one of that name that ships. */
static struct workloads read_files(struct arena *arena, const struct registry *registry)
{
    struct error homeless;
    struct workloads workloads = {0};
    struct named_texts paths = {0};
    const char *config = path_config(arena, &homeless);
    const char *const folders[] = {path_data(arena, "catalog"),
                                   config ? arena_printf(arena, "%s/workloads", config) : NULL};
    for (int i = 0; i < COUNT_OF(folders) && folders[i]; i++) {
        const struct strings names = file_list(arena, folders[i]);
        EACH (name, names)
            if (text_ends(text_lower(arena, *name), ".json"))
                named_set(arena, &paths, catalog_family(arena, *name),
                          arena_printf(arena, "%s/%s", folders[i], *name));
    }
    EACH (path, paths)
        add_file(arena, registry, path->text, !text_starts(path->text, folders[0]), &workloads);
    return workloads;
}

static struct registry list_built_ins(struct arena *arena)
{
    struct registry registry = {0};
    for (int i = 0; i < COUNT_OF(suite_summaries); i++)
        *VECTOR_ADD(arena, registry.suites) = (struct suite){suite_summaries[i].name, suite_summaries[i].text,
                                                             text_words(arena, i ? "" : QUICK_SUITE)};
    for (int i = 0; i < COUNT_OF(built_ins); i++)
        add_built_in(arena, &registry, &built_ins[i]);
    return registry;
}

struct registry registry_load(struct arena *arena)
{
    struct registry registry = list_built_ins(arena);
    const struct workloads files = read_files(arena, &registry);
    struct strings groups = {0};
    EACH (workload, files)
        strings_add_once(arena, &groups, workload->group);
    EACH (group, groups)
        EACH (workload, files) {
            if (!text_equal(workload->group, *group))
                continue;
            *VECTOR_ADD(arena, registry.workloads) = *workload;
            for (int i = 0; workload->recipe && i < workload->recipe->suites.count; i++)
                join_suite(arena, &registry, workload->recipe->suites.items[i], workload->name);
        }
    return registry;
}

struct registry registry_load_for(struct arena *arena, const struct plan *plan)
{
    /* A campaign adds boot-time by itself. */
    return plan->workloads.count || plan->via ? registry_load(arena) : list_built_ins(arena);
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
