/* What Tab adds to a half-typed path. */
#ifndef MITIBENCH_TUI_COMPLETION_H
#define MITIBENCH_TUI_COMPLETION_H

#include "mitibench/text.h"

struct completion {
    const char *addition; /* what all the names go on with; may be empty */
    struct strings names; /* that start as typed; a folder's ends with a slash */
};

/* The whole text is a path, which may start with ~/. A relative one is looked up in `folder`. */
struct completion completion_of_path(struct arena *arena, const char *folder, const char *typed);
/* The path is the text's last word, or what follows = there. The addition is quoted as a shell needs it. */
struct completion completion_of_word(struct arena *arena, const char *folder, const char *typed);

#endif
