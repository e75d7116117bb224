/* The menu of a boot toggle's modes. */
#ifndef MITIBENCH_SETUP_MODES_H
#define MITIBENCH_SETUP_MODES_H

#include "../app.h"

/* Both are about the selected row. The first returns NULL where it has modes. */
const char *setup_modes_why_not(const struct app *app);
void setup_modes_open(struct app *app);

#endif
