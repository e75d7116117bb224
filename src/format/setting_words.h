/* How people name mitigations and their states in headings. */
#ifndef MITIBENCH_SETTING_WORDS_H
#define MITIBENCH_SETTING_WORDS_H

#include "mitibench/session.h"

/* The toggle that the whole text names, such as "smt" for "Hyper-Threading"; else NULL. */
const char *setting_toggle_named(const char *text);
/* Whether the text reads like one side of a comparison: "pti=off", "before", "without retpolines". */
bool setting_is_described(const char *text);
/* The same, or a word that is a side only as a whole cell or header, such as "old" or "default". */
bool setting_names_side(const char *text);
/* Records a toggle as the file states it, with "enabled", "no" and the like spelt "on" and "off". */
void setting_add(struct session *session, struct configuration *configuration, const char *toggle,
                 const char *state);
/* Records each toggle that a text such as "KPTI enabled, smt=off" states. */
void setting_add_stated(struct session *session, struct configuration *configuration, const char *text);

#endif
