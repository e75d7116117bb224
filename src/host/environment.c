/* Reads this process's environment, without what changes from one login or terminal to the next. */
#include "mitibench/environment.h"
#include "mitibench/file.h"
#include "mitibench/regex.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char PASSING[] = "\\A(?:_|PWD|OLDPWD|SHLVL|PS[0-4]|PROMPT_COMMAND|HIST\\w+|COLUMNS|LINES|"
                              "COLORTERM|COLORFGBG|LS_COLORS|NO_COLOR|TERM\\w*|TMUX\\w*|STY|WINDOW\\w*|"
                              "(?:WAYLAND_)?DISPLAY|XAUTHORITY|GPG_TTY|MOTD_SHOWN|MAIL|SSH_\\w+|SUDO_\\w+|"
                              "DBUS_\\w+|XDG_(?:SESSION_\\w+|RUNTIME_DIR|SEAT|VTNR)|"
                              "(?:VTE|GNOME_TERMINAL|KONSOLE|KITTY|ALACRITTY|WEZTERM|VSCODE|WT)_\\w+|"
                              "INVOCATION_ID|JOURNAL_STREAM|SYSTEMD_EXEC_PID|MITIBENCH_HOME)=";

static const char CODE_LISTS[] =
    "LD_LIBRARY_PATH GCONV_PATH BASH_ENV PYTHONPATH PYTHONHOME PYTHONUSERBASE PERL5LIB PERLLIB RUBYLIB "
    "GEM_HOME GEM_PATH NODE_PATH CLASSPATH LIBRARY_PATH COMPILER_PATH OPENSSL_MODULES OPENSSL_ENGINES";
/* Spaces part these too, and a name without a slash is looked for among the libraries. */
static const char LIBRARY_LISTS[] = "LD_PRELOAD LD_AUDIT";

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

struct strings environment_lasting(struct arena *arena)
{
    static struct regex *passing;
    struct strings variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (strchr(*variable, '=') && !regex_matches(regex_fixed(&passing, PASSING), *variable))
            strings_add(arena, &variables, arena_copy(arena, *variable));
    if (variables.count)
        qsort(variables.items, (size_t)variables.count, sizeof *variables.items, by_text);
    return variables;
}

struct strings environment_code_paths(struct arena *arena, const char *variable)
{
    const char *name = arena_copy_bytes(arena, variable, strcspn(variable, "="));
    const char *value = variable + strlen(name) + 1;
    struct strings paths = {0};
    if (text_has_word(LIBRARY_LISTS, name)) {
        const struct strings libraries = text_words(arena, text_replace(arena, value, ":", " "));
        EACH (library, libraries)
            if (strchr(*library, '/'))
                strings_add(arena, &paths, *library);
    } else if (text_has_word(CODE_LISTS, name) && *value) {
        const struct strings entries = text_split(arena, text_replace(arena, value, ";", ":"), ":");
        EACH (entry, entries) /* an empty one is the working directory */
            strings_add(arena, &paths, text_or(*entry, "."));
    }
    return paths;
}

struct environment_marks environment_mark(struct arena *arena)
{
    struct environment_marks marks = {0};
    uint64_t whole = FINGERPRINT_START;
    const struct strings variables = environment_lasting(arena);
    EACH (variable, variables) {
        const uint64_t own = fingerprint_add(FINGERPRINT_START, *variable, strlen(*variable));
        whole = fingerprint_add(whole, &own, sizeof own);
        *VECTOR_ADD(arena, marks.variables) =
            (struct named_text){text_valid(arena, *variable, strcspn(*variable, "=")),
                                arena_printf(arena, "%02x", (unsigned)(own >> 56))};
    }
    marks.whole = arena_printf(arena, "%016" PRIx64, whole);
    return marks;
}
