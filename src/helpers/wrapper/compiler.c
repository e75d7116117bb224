/* Adds an arm's flags to a call of the compiler, and stops a gcc that was called past the wrapper. */
#include "call.h"

#include <stdio.h>
#include <stdlib.h>

/* Options whose value is the next argument. */
static const char WITH_VALUE[] =
    "-o -x -I -L -l -D -U -B -T -u -e -z -A -MF -MT -MQ -MJ -include -imacros -isystem -iquote -idirafter "
    "-iprefix "
    "-iwithprefix -iwithprefixbefore -isysroot -imultilib -imultiarch -include-pch --sysroot --param "
    "-Xlinker -Xassembler "
    "-Xpreprocessor -Xclang -mllvm -target -arch -aux-info -dumpbase -dumpbase-ext -dumpdir -specs";
static const char SOURCE_ENDINGS[] = "c cc cp cpp cxx c++ C CPP cppm ixx i ii m mm";
static const char HEADER_ENDINGS[] = "h hh hp hpp hxx h++ H HPP tcc";

struct inputs {
    struct strings sources;
    int headers; /* to precompile, which links nothing */
    int others;  /* objects, libraries and assembly */
};

/* `language` is the value of the latest -x. */
static void add_input(struct arena *arena, struct inputs *inputs, const char *file, const char *language)
{
    const char *dot = strrchr(file, '.'), *ending = dot ? dot + 1 : "";
    const bool goes_by_name = text_equal(language, "none");
    const bool is_header =
        goes_by_name ? text_has_word(HEADER_ENDINGS, ending) : text_ends(language, "-header");
    const bool is_source =
        goes_by_name ? text_has_word(SOURCE_ENDINGS, ending) : !text_starts(language, "assembler");
    if (is_header)
        inputs->headers++;
    else if (is_source)
        strings_add(arena, &inputs->sources, file);
    else
        inputs->others++;
}

static struct inputs find_inputs(const struct call *call)
{
    struct inputs inputs = {0};
    const char *language = "none";
    for (int i = 0; i < call->arguments.count; i++) {
        const char *argument = call->arguments.items[i];
        if (text_has_word(WITH_VALUE, argument) && i + 1 < call->arguments.count) {
            i++;
            if (text_equal(argument, "-x"))
                language = call->arguments.items[i];
        } else if (text_starts(argument, "-x")) {
            language = argument + 2;
        } else if (text_starts(argument, "-Wl,") && (strstr(argument, ".a") || text_ends(argument, ".o"))) {
            inputs.others++;
        } else if (*argument != '-' || !argument[1]) {
            add_input(call->arena, &inputs, argument, language);
        }
    }
    return inputs;
}

static bool makes_no_code(const struct call *call)
{
    return call_has_any(call, "-E -M -MM -fsyntax-only -###");
}

static void add_words_of(const struct call *call, const char *file, struct strings *command)
{
    const struct strings words = file_read_words(call->arena, call_path(call, file));
    EACH (word, words)
        strings_add(call->arena, command, *word);
}

int wrap_compiler(const struct call *call, const char *compiler)
{
    if (text_empty(compiler)) {
        fprintf(stderr, "%s: error: %s has no C++ compiler beside it; install one\n", call->name,
                call->settings[WRAP_C_COMPILER]);
        return 127;
    }
    /* The compiler may itself be a script or ccache, which looks for the next one on PATH. */
    call_drop_folder(call, "PATH", WORK_COMPILERS);
    call_drop_folder(call, "COMPILER_PATH", WORK_GUARDS);
    unsetenv("CC_PRINT_OPTIONS");

    const struct inputs inputs = find_inputs(call);
    const bool has_code = inputs.sources.count > 0 || inputs.others > 0;
    const bool links = has_code && !makes_no_code(call) && !call_has_any(call, "-c -S -r -Wl,-r");
    if (has_code && !makes_no_code(call) && call_is_in_source(call, call_output(call)))
        call_refuse(call,
                    "the build would write %s in your own tree, not in its copy; have it use relative paths",
                    call_output(call));

    struct strings command = call_command(call, compiler);
    if (has_code || inputs.headers > 0)
        add_words_of(call, WORK_FLAGS, &command);
    if (links)
        add_words_of(call, WORK_LINK_FLAGS, &command);
    const int status = call_run(call, &command, NULL);
    if (status != 0 || makes_no_code(call) || call_is_probe(call))
        return status;
    EACH (source, inputs.sources)
        if (!text_equal(*source, "/dev/null"))
            call_note(call, call_path(call, WORK_COMPILED), *source);
    if (links)
        record_unwrapped_link(call);
    return status;
}

int wrap_guard(const struct call *call)
{
    const char *compiler = text_or(getenv("COLLECT_GCC"), "gcc");
    const struct inputs inputs = find_inputs(call);
    if (!makes_no_code(call) && !call_is_probe(call) && !call_has(call, "/dev/null") &&
        inputs.sources.count > 0)
        call_refuse(call, UNWRAPPED_FORMAT, compiler, inputs.sources.items[0]);
    const struct strings command = call_command(call, call_real_tool(call, compiler));
    return call_run(call, &command, NULL);
}
