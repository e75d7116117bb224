/* What the command line's own standard input means for the command that it measures. */
#ifndef MITIBENCH_CLI_INPUT_H
#define MITIBENCH_CLI_INPUT_H

#include "mitibench/plan.h"

/* Makes a redirected file the plan's input, and refuses a pipe that has data. */
bool input_adopt(struct arena *arena, struct plan *plan, struct error *err);
/* Whether it is a pipe that the plan's command may have been meant to read. That is idle under ssh or CI, and
 * then means nothing. */
bool input_is_open_pipe(const struct plan *plan);
bool input_has_data(void);

#endif
