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
