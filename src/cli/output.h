/* Canvases, JSON and messages on the standard streams. */
#ifndef MITIBENCH_CLI_OUTPUT_H
#define MITIBENCH_CLI_OUTPUT_H

#include "invocation.h"
#include "mitibench/canvas.h"
#include <stdio.h>

/* A canvas as wide as the terminal, or as --width says. */
struct canvas output_canvas(const struct invocation *invocation, struct arena *arena);
int output_terminal_width(FILE *stream);
void output_line(const struct invocation *invocation, const struct line *line, FILE *stream);
void output_print(const struct invocation *invocation, const struct canvas *canvas, FILE *stream);
/* Redraws the one line of progress, where standard error is a terminal; NULL erases it. */
void output_status(const struct invocation *invocation, struct line *line);
/* Prints and releases the value. */
void output_json(json_t *value);
/* "mitibench: MESSAGE" on standard error. */
void output_message(const char *format, ...) PRINTF_LIKE(1, 2);
/* Prints "Session 3 is CHANGE." for each, or {"CHANGE": [3]} as JSON. */
enum exit_status output_sessions_changed(const struct invocation *invocation, const char *change,
                                         const int *ids, int count);
/* Prints the error, and returns the exit status of its kind. */
enum exit_status output_error(const struct error *err);

#endif
