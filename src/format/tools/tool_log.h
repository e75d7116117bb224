/* Collects the figures in a benchmarking tool's output, and turns them into a session. Such a file is one
 * configuration, which is called after it, unless headings or the tool itself name several. */
#ifndef MITIBENCH_TOOL_LOG_H
#define MITIBENCH_TOOL_LOG_H

#include "../csv_rows.h"
#include "../format.h"

#include "mitibench/regex.h"

/* A figure without grouped digits, in any locale. */
#define TOOL_NUMBER "\\d++(?:[.,]\\d++)?(?:e[-+]?\\d++)?"

/* One sample, or one failure. Its texts last as long as the log. */
struct tool_figure {
    int line;
    const char *setting; /* its configuration; empty for the file's only one */
    struct heading heading;
    double value;
    const char *error;           /* or NULL */
    struct named_text parameter; /* of its configuration; the text may be NULL */
};

/* A heading replaces only one of its own kind, so that a program's "Results:" hides no "pti=off". */
enum heading_kind { HEADING_MACHINE, HEADING_MARKED, HEADING_SETTING, HEADING_PLAIN, HEADING_KINDS };

struct tool_log {
    struct arena arena;
    const struct source *source;
    struct session *session;
    char *text;                          /* the source without colours and CRs; tool_next_line() cuts it up */
    int line;                            /* the present one */
    const char *headings[HEADING_KINDS]; /* the latest of each kind, or NULL */
    const char *setting;                 /* all of them together; never NULL */
    const char *host, *cpu, *kernel;     /* or NULL */
    bool shows_means;                    /* as the tool does; otherwise a value is its samples' median */
    int unread, means;                   /* lines of other text, and figures that stand for several runs */
    VECTOR(struct tool_figure) figures;
};

/* The body of a reader's `read`. `collect` adds the figures; `expected` names them, for a file without any.
 */
bool tool_read(const struct source *source, struct session *session,
               bool (*collect)(struct tool_log *log, struct error *err), const char *expected,
               struct error *err);
/* For a reader's `recognises`: whether text that is not JSON holds `word`, and the pattern matches a trimmed
 * line that does. */
bool tool_has_line(const struct source *source, const char *word, struct regex *pattern);

/* Trimmed, and empty if it is too long for a tool's. NULL at the end. */
char *tool_next_line(struct tool_log *log);
/* Whether the line is a heading that names a setting, as "pti=off" and "## before" do. */
bool tool_line_states_setting(const char *line);
/* Takes a line that the tool did not print: a heading, or else other text. */
void tool_take_other(struct tool_log *log, const char *line);
/* At the present line and setting. The pointer lasts until the next one is added. */
struct tool_figure *tool_add(struct tool_log *log, struct heading heading, double value);
/* Of a text that TOOL_NUMBER matches; NAN for any other. */
double tool_number(const char *text);
/* A group of the latest hit, in the log's arena. */
char *tool_group(struct tool_log *log, const struct regex *regex, int group);
/* Reads the text as rows of trimmed cells. Their separator is what stands beside the header's cell `name`. */
bool tool_csv_rows(struct tool_log *log, const char *name, struct csv_rows *rows, struct error *err);
/* "a, b", or whichever is not empty. */
const char *tool_join(struct tool_log *log, const char *a, const char *b);

#endif
