/* Undoes what a terminal, an editor or a web page did to text that was copied from it. */
#ifndef MITIBENCH_PASTED_TEXT_H
#define MITIBENCH_PASTED_TEXT_H

#include "mitibench/text.h"

/* A copy with LF line ends and plain spaces, and without colour codes. */
char *pasted_text_clean(struct arena *arena, const char *text);

#endif
