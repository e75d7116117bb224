/* The page that runs a published study again on this machine. */
#ifndef MITIBENCH_TUI_STUDY_PAGE_H
#define MITIBENCH_TUI_STUDY_PAGE_H

#include "../app.h"

/* The session is an import in the history. `filter`, unless NULL, chooses among its tests. */
void study_page_open(struct app *app, const struct session *session, struct regex *filter);
/* Once that run has started, marks the study and it for Compare. */
void study_page_mark_sessions(struct app *app);

#endif
