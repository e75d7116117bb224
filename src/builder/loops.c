/* Chooses among the builds of the built-in loops. */
#include "mitibench/builder.h"
#include "mitibench/file.h"
#include "mitibench/hardening.h"

#include <sys/stat.h>

const char *builder_loops_program(struct arena *arena, const struct configuration *configuration)
{
    const char *build = MICRO_PLAIN;
    EACH (setting, configuration->toggles) {
        const struct toggle *toggle = toggle_find(setting->name);
        if (toggle && toggle->is_in_loops && switch_parse(setting->requested) == SWITCH_ON)
            build = MICRO_RETPOLINE;
    }
    return path_find_program(arena, path_helper(arena, build), NULL);
}

/* What a scan found in one state of one file. */
struct scanned_build {
    struct stat status;
    int thunked;
};

static bool is_unchanged(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_ctim.tv_sec == b->st_ctim.tv_sec && a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

/* The indirect branches that go through a thunk; -1 when the program cannot be read. Every trial asks, so
 * each of the two builds is decoded again only when its file has changed. */
static int count_thunked(const char *program)
{
    static struct scanned_build scanned[2];
    struct scanned_build *known = &scanned[text_ends(program, MICRO_RETPOLINE) ? 1 : 0];
    const struct strings paths = {&program, 1, 1};
    struct stat status;
    struct code_counts counts;
    struct error ignored;
    if (stat(program, &status) != 0)
        return -1;
    if (is_unchanged(&known->status, &status))
        return known->thunked;
    if (!code_scan(&paths, &counts, &ignored))
        return -1;
    *known = (struct scanned_build){status, counts.thunked_branches};
    return known->thunked;
}

enum switch_state builder_read_back(const char *program)
{
    const int thunks = count_thunked(program);
    if (thunks < 0)
        return SWITCH_UNKNOWN;
    return thunks ? SWITCH_ON : SWITCH_OFF;
}

void builder_probe(struct probe *probe)
{
    struct arena scratch = {0};
    probe->plain_thunks = count_thunked(path_helper(&scratch, MICRO_PLAIN));
    probe->retpoline_thunks = count_thunked(path_helper(&scratch, MICRO_RETPOLINE));
    arena_free(&scratch);
}
