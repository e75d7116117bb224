/* The wording that the Markdown and the HTML page share, as plain text that each of them escapes. */
#ifndef MITIBENCH_PAGE_TEXTS_H
#define MITIBENCH_PAGE_TEXTS_H

#include "mitibench/report.h"

const char *page_title(struct arena *arena, const struct comparison *comparison);
/* "ms, lower is better, 20 rounds" */
const char *page_row_meaning(struct arena *arena, const struct comparison *comparison, const struct row *row);
/* A figure, a word such as "PASS", a series' range, or "failed: CAUSE". */
const char *page_value(struct arena *arena, const struct reading *reading, struct shown_unit unit);
/* The verdict of one pair, naming its baseline wherever there is more than one. */
const char *page_verdict(struct arena *arena, const struct comparison *comparison, const struct row *row,
                         const struct pair *pair);
/* One line below the title: the sessions, their dates and the machine. */
const char *page_subtitle(struct arena *arena, const struct comparison *comparison);
/* What mitigations are, and where the figures come from. */
const char *page_introduction(struct arena *arena, const struct comparison *comparison);
/* session 3, "ssbd" */
const char *page_session_name(struct arena *arena, const struct session *session);
const char *page_machine_line(struct arena *arena, const struct machine *machine);
/* "a, b and c", or past `most` of them "a, b and 4 more". */
const char *page_list(struct arena *arena, struct strings names, int most);
/* Text and commands by turns, starting with text. A command is one of ours that stands in backticks. */
struct strings page_split_at_commands(struct arena *arena, const char *text);

/* NULL where the export has none. */
const struct history *page_history(struct arena *arena, const struct comparison *comparison);
int page_count_sessions(const struct comparison *comparison, enum session_kind kind);

#endif
