/* Reads the arguments of a wrapped call, and runs the real tool. */
#include "call.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Cuts one word out in place, by the quoting rules of gcc's response files. */
static const char *next_word(char **rest)
{
    char *from = *rest;
    while (isspace((unsigned char)*from))
        from++;
    if (!*from)
        return NULL;
    char *word = from, *to = from, quote = 0;
    for (; *from && (quote || !isspace((unsigned char)*from)); from++) {
        if (*from == '\\' && from[1])
            *to++ = *++from;
        else if (*from == quote)
            quote = 0;
        else if (!quote && (*from == '"' || *from == '\''))
            quote = *from;
        else
            *to++ = *from;
    }
    *rest = *from ? from + 1 : from;
    *to = '\0';
    return word;
}

static void expand(struct arena *arena, const char *argument, int depth, struct strings *arguments)
{
    enum { MOST_DEPTH = 8 };
    struct error unread;
    char *rest = *argument == '@' && depth < MOST_DEPTH
                     ? file_read(arena, argument + 1, 64 * MIB, NULL, &unread)
                     : NULL;
    if (!rest) {
        strings_add(arena, arguments, argument);
        return;
    }
    for (const char *word = next_word(&rest); word; word = next_word(&rest))
        expand(arena, word, depth + 1, arguments);
}

struct strings call_expand(struct arena *arena, const struct strings *given)
{
    struct strings arguments = {0};
    EACH (argument, *given)
        expand(arena, *argument, 0, &arguments);
    return arguments;
}

const char *call_path(const struct call *call, const char *name)
{
    return path_join(call->arena, call->entry, name);
}

bool call_has(const struct call *call, const char *argument)
{
    return strings_find(&call->arguments, argument) >= 0;
}

bool call_has_any(const struct call *call, const char *arguments)
{
    const struct strings wanted = text_words(call->arena, arguments);
    EACH (argument, wanted)
        if (call_has(call, *argument))
            return true;
    return false;
}

const char *call_output(const struct call *call)
{
    const char *output = "a.out";
    for (int i = 0; i < call->arguments.count; i++) {
        const char *argument = call->arguments.items[i];
        if (text_equal(argument, "-o") && i + 1 < call->arguments.count)
            output = call->arguments.items[++i];
        else if (text_starts(argument, "-o"))
            output = argument + 2;
    }
    return output;
}

static bool names_probe(const struct call *call, const char *path)
{
    return wrapper_is_probe(text_replace(call->arena, path, call->entry, ""));
}

bool call_is_probe(const struct call *call)
{
    EACH (argument, call->arguments)
        if (**argument != '-' && names_probe(call, *argument))
            return true;
    return text_equal(call_output(call), "/dev/null") ||
           names_probe(call, text_or(path_real(call->arena, "."), ""));
}

bool call_is_in_source(const struct call *call, const char *path)
{
    const char *real =
        text_or(path_real(call->arena, path), path_real(call->arena, path_parent(call->arena, path)));
    const char *temporary = path_real(call->arena, text_or(getenv("TMPDIR"), "/tmp"));
    const char *source = call->settings[WRAP_SOURCE];
    if (!real || !path_is_within(real, source) || path_is_within(real, call->entry))
        return false;
    return !temporary || !path_is_within(temporary, source) || !path_is_within(real, temporary);
}

struct strings call_command(const struct call *call, const char *program)
{
    struct strings command = {0};
    strings_add(call->arena, &command, program);
    EACH (argument, call->given)
        strings_add(call->arena, &command, *argument);
    return command;
}

const char *call_real_tool(const struct call *call, const char *compiler)
{
    struct error err;
    call_drop_folder(call, "PATH", WORK_COMPILERS);
    call_drop_folder(call, "COMPILER_PATH", WORK_GUARDS);
    call_drop_folder(call, "COMPILER_PATH", WORK_LINKERS);
    const char *const words[] = {text_or(path_find_program(call->arena, compiler, getenv("PATH")), compiler),
                                 arena_printf(call->arena, "-print-prog-name=%s", call->name), NULL};
    return text_or(program_output(call->arena, words, &err), call->name);
}

void call_drop_folder(const struct call *call, const char *variable, const char *folder)
{
    const struct strings folders = text_split(call->arena, text_or(getenv(variable), ""), ":");
    struct strings others = {0};
    EACH (other, folders)
        if (!path_is_within(*other, call_path(call, folder)))
            strings_add(call->arena, &others, *other);
    const char *value = strings_join(call->arena, &others, ":");
    if (text_empty(value))
        unsetenv(variable);
    else
        setenv(variable, value, 1);
}

int call_run(const struct call *call, const struct strings *command, const char *log)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (log) {
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    }
    pid_t child;
    int status = 0;
    const int failure =
        posix_spawnp(&child, command->items[0], &actions, NULL, strings_argv(call->arena, command), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure) {
        fprintf(stderr, "%s: error: cannot run %s: %s\n", call->name, command->items[0], strerror(failure));
        return 127;
    }
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
        return EXIT_FAILURE;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void call_note(const struct call *call, const char *path, const char *word)
{
    struct error err;
    if (file_append_word(path, word, &err))
        return;
    fprintf(stderr, "%s: error: %s\n", call->name, err.message);
    exit(EXIT_FAILURE);
}

void call_refuse(const struct call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *reason = arena_vprintf(call->arena, format, arguments);
    va_end(arguments);
    fprintf(stderr, "mitibench: %s\n", reason);
    call_note(call, call_path(call, WORK_REFUSALS), reason);
    exit(EXIT_FAILURE);
}
