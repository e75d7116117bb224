/* Short forms of names that are shown together, such as a table's headings. */
#ifndef MITIBENCH_SHORTEN_H
#define MITIBENCH_SHORTEN_H

#include "mitibench/text.h"

/* The texts in their order, each at most `width` columns wide, with ".." for what is left out. The words in
 * which they differ stay, and a number stays or goes whole. Texts that still come out alike end in "~1",
 * "~2" and so on; equal texts stay equal. One that fits is borrowed as it is. */
struct strings shorten_distinct(struct arena *arena, const struct strings *texts, int width);

#endif
