/* While the user's program is built, scripts with the names of compilers and linkers start
 *
 *   mitibench-wrapper ENTRY ROLE NAME ARGUMENT...
 *
 * where ENTRY is the build's folder in the cache. The builder and the wrapper talk through files of words
 * there. */
#ifndef MITIBENCH_WRAPPER_H
#define MITIBENCH_WRAPPER_H

#include "mitibench/text.h"

#include <string.h>

#define WRAPPER_PROGRAM "mitibench-wrapper"

#define ROLE_C "c"
#define ROLE_CXX "c++"
#define ROLE_LINKER "linker"
#define ROLE_GUARD "guard" /* of gcc's cc1, which only a gcc that is not wrapped finds */

#define ENTRY_TREE "tree" /* the copy of the source */
#define ENTRY_WORK "work"

/* The scripts. The first folder is on PATH, and the others on COMPILER_PATH. */
#define WORK_COMPILERS ENTRY_WORK "/compilers"
#define WORK_GUARDS ENTRY_WORK "/guards"
#define WORK_LINKERS ENTRY_WORK "/linkers"

/* From the builder. */
#define WORK_SETTINGS ENTRY_WORK "/settings"
#define WORK_FLAGS ENTRY_WORK "/flags"
#define WORK_LINK_FLAGS ENTRY_WORK "/link-flags"
enum wrapper_setting {
    WRAP_C_COMPILER,
    WRAP_CXX_COMPILER,
    WRAP_SOURCE,
    WRAP_LAYOUTS,
    WRAP_SEED,
    WRAP_SETTING_COUNT
};

/* From the wrapper. */
#define WORK_COMPILED ENTRY_WORK "/compiled"
#define WORK_PREBUILT ENTRY_WORK "/prebuilt"
#define WORK_REFUSALS ENTRY_WORK "/refusals"
/* A folder for each link, named after its ELF image. It holds these two, and NUMBER/binary for each layout.
 */
#define WORK_LINKS ENTRY_WORK "/links"
#define LINK_ORIGINAL "original"
#define LINK_WHY_UNSHUFFLED "why-unshuffled"
#define LINK_LAYOUT_FORMAT "%s/%d/binary"

/* Takes the compiler's path and the name of the source file. */
#define UNWRAPPED_FORMAT                                                                                     \
    "the build calls %s by its full path or past PATH, so the flags do not reach %s; have it call plain "    \
    "`cc` "                                                                                                  \
    "and `c++`, as with `make CC=cc CXX=c++`, and choose the compiler with --cc"

/* The time, in seconds, of the compiled files that came with the source: older than any other. */
enum { PREBUILT_TIME = 1 };

/* Whether a path or a command line is one by which a build system only tries out the compiler. */
static inline bool wrapper_is_probe(const char *text)
{
    static const char *const marks[] = {"conftest",         "/CMakeScratch",      "/CMakeTmp",
                                        "CMakeCCompilerId", "CMakeCXXCompilerId", "/CompilerIdC",
                                        "meson-private"};
    for (int i = 0; i < COUNT_OF(marks); i++)
        if (strstr(text, marks[i]))
            return true;
    return false;
}

#endif
