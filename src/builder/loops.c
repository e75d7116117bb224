/* Chooses among the builds of the built-in loops. */
#include "mitibench/builder.h"
#include "mitibench/file.h"

const char *builder_loops_program(struct arena *arena, const struct configuration *configuration)
{
    const char *build = MICRO_PLAIN;
    EACH (setting, configuration->toggles) {
        const struct toggle *toggle = toggle_find(setting->name);
        if (toggle && toggle_kind_of(toggle)->needs_our_build &&
            switch_parse(setting->requested) == SWITCH_ON)
            build = MICRO_RETPOLINE;
    }
    return path_find_program(arena, path_helper(arena, build), NULL);
}

enum switch_state builder_read_back(const char *program)
{
    const int thunks = retpoline_count_thunks(program);
    if (thunks < 0)
        return SWITCH_UNKNOWN;
    return thunks ? SWITCH_ON : SWITCH_OFF;
}

void builder_probe(struct probe *probe)
{
    struct arena scratch = {0};
    probe->plain_thunks = retpoline_count_thunks(path_helper(&scratch, MICRO_PLAIN));
    probe->retpoline_thunks = retpoline_count_thunks(path_helper(&scratch, MICRO_RETPOLINE));
    arena_free(&scratch);
}
