/* Stands in for the compiler and the linker while the user's program is built; see wrapper.h. */
#include "call.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static int wrap(const struct call *call, const char *role)
{
    if (text_equal(role, ROLE_LINKER))
        return wrap_linker(call);
    if (text_equal(role, ROLE_GUARD))
        return wrap_guard(call);
    return wrap_compiler(call,
                         call->settings[text_equal(role, ROLE_CXX) ? WRAP_CXX_COMPILER : WRAP_C_COMPILER]);
}

int main(int argc, char **argv)
{
    enum { ENTRY = 1, ROLE, NAME, FIRST_ARGUMENT };
    static struct arena arena;
    const struct strings settings =
        argc < FIRST_ARGUMENT ? (struct strings){0}
                              : file_read_words(&arena, path_join(&arena, argv[ENTRY], WORK_SETTINGS));
    if (settings.count != WRAP_SETTING_COUNT) {
        fputs(WRAPPER_PROGRAM " runs only within a build that `mitibench run --build` started\n", stderr);
        return EXIT_FAILURE;
    }
    signal(SIGCHLD, SIG_DFL); /* if it came ignored, no tool's status could be read */
    struct call call = {
        .arena = &arena, .entry = argv[ENTRY], .name = argv[NAME], .settings = settings.items};
    for (int i = FIRST_ARGUMENT; i < argc; i++)
        strings_add(&arena, &call.given, argv[i]);
    call.arguments = call_expand(&arena, &call.given);
    return wrap(&call, argv[ROLE]);
}
