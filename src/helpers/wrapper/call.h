/* One call of a wrapped tool. */
#ifndef MITIBENCH_WRAPPER_CALL_H
#define MITIBENCH_WRAPPER_CALL_H

#include "mitibench/file.h"
#include "mitibench/wrapper.h"

struct call {
    struct arena *arena;
    const char *entry;
    const char *name;         /* by which the build called the tool */
    struct strings given;     /* its arguments */
    struct strings arguments; /* the same, with the words of each @FILE in its place */
    const char *const *settings;
};

/* call.c */

struct strings call_expand(struct arena *arena, const struct strings *given);
const char *call_path(const struct call *call, const char *name);
bool call_has(const struct call *call, const char *argument);
/* Whether it has one of these arguments, which spaces separate. */
bool call_has_any(const struct call *call, const char *arguments);
const char *call_output(const struct call *call);
bool call_is_probe(const struct call *call);
/* Whether the path, or else its folder, is in the user's own tree. */
bool call_is_in_source(const struct call *call, const char *path);
/* The program, followed by the arguments as they were given. */
struct strings call_command(const struct call *call, const char *program);
/* Asks a compiler where its own tool of the call's name is. */
const char *call_real_tool(const struct call *call, const char *compiler);
/* Takes a folder of the entry out of a variable such as PATH. */
void call_drop_folder(const struct call *call, const char *variable, const char *folder);
/* Returns an exit status. The output goes to the file `log`, or with NULL where ours does. */
int call_run(const struct call *call, const struct strings *command, const char *log);
void call_note(const struct call *call, const char *path, const char *word);
/* Fails the call, and the whole build even if that ignores the failure. */
_Noreturn void call_refuse(const struct call *call, const char *format, ...) PRINTF_LIKE(2, 3);

/* compiler.c and linker.c. Each wrap function returns the exit status. */

int wrap_compiler(const struct call *call, const char *compiler);
int wrap_guard(const struct call *call);
int wrap_linker(const struct call *call);
/* Records the output of a link that the wrapped linker has not recorded. */
void record_unwrapped_link(const struct call *call);

#endif
