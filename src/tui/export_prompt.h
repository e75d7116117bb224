/* Asks for the file of an export, and before one is replaced. */
#ifndef MITIBENCH_EXPORT_PROMPT_H
#define MITIBENCH_EXPORT_PROMPT_H

#include "app.h"

enum { EXPORT_TEXT_WIDTH = 79 };

void export_prompt_open(struct app *app, const char *suggested, export_writer write);

#endif
