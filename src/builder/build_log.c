/* Finds the first error in the log of a build. */
#include "build_steps.h"

#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_LINE = 500 };

/* A greater one says more. Without any, the last line serves. */
enum clue { CLUE_NONE, CLUE_WEAK, CLUE_ERROR };

static enum clue clue_in(const char *line)
{
    static const char *const errors[] = {
        ": error: ",   ": fatal error: ", ": Error: ", "undefined reference to", "multiple definition of",
        "ld: cannot ", "CMake Error",     "ERROR: ",   "No rule to make target"};
    for (int i = 0; i < COUNT_OF(errors); i++)
        if (strstr(line, errors[i]))
            return CLUE_ERROR;
    const bool lacks_program = text_ends(line, ": not found") || text_ends(line, ": command not found") ||
                               (text_starts(line, "make") && text_ends(line, ": No such file or directory"));
    return lacks_program || strstr(line, "*** ") ? CLUE_WEAK : CLUE_NONE;
}

/* Cuts out the colours that some builds force. */
static void drop_colours(char *line)
{
    char *to = line;
    for (const char *from = line; *from;) {
        if (text_starts(from, "\033[")) {
            from += 2 + strspn(from + 2, "0123456789;");
            from += strnlen(from, 1);
        } else {
            *to++ = *from++;
        }
    }
    *to = '\0';
}

const char *log_first_error(struct arena *arena, const char *path)
{
    FILE *log = fopen(path, "re");
    if (!log)
        return NULL;
    char *buffer = NULL, best[2 * LONGEST_LINE] = "";
    size_t capacity = 0;
    enum clue best_clue = CLUE_NONE;
    while (getline(&buffer, &capacity, log) > 0) {
        drop_colours(buffer);
        const char *line = text_trim(buffer);
        if (!*line)
            continue;
        if (best_clue == CLUE_ERROR) { /* CMake's message follows its heading */
            snprintf(best + strlen(best), LONGEST_LINE, " %s", line);
            break;
        }
        const enum clue clue = clue_in(line);
        if (clue > best_clue || best_clue == CLUE_NONE) {
            snprintf(best, LONGEST_LINE, "%s", line);
            best_clue = clue;
        }
        if (best_clue == CLUE_ERROR && !text_ends(best, ":"))
            break;
    }
    free(buffer);
    fclose(log);
    return *best ? text_safe(arena, best) : NULL;
}
