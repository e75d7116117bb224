/* Command lines as users type them. `{name}` stands for a value, which is always text and never syntax. */
#ifndef MITIBENCH_COMMAND_LINE_H
#define MITIBENCH_COMMAND_LINE_H

#include "mitibench/machine.h"

/* The names that mitibench fills in itself, unless a parameter has them. */
#define PORT_PLACEHOLDER "port"
#define SCRATCH_PLACEHOLDER "scratch"

/* Adds each name that stands in braces, once. The text may be NULL. */
void placeholders_list(struct arena *arena, const char *text, struct strings *names);
bool placeholders_include(const char *text, const char *name);
/* For a text that is no command. Braces around any other name stay, and so do those within a value. */
const char *placeholders_fill(struct arena *arena, const char *text, const struct named_texts *values);

bool command_line_needs_shell(const char *line);
/* The words to execute: the line's own, or `sh -c` and a script. An empty value leaves its word out. */
bool command_line_parse(struct arena *arena, const char *line, const struct named_texts *values,
                        struct strings *words, struct error *err);
/* Its words, unquoted, without the shell's operators and the files that output goes to. Nothing is expanded,
 * so this can only suggest which files it reads. */
struct strings command_line_operands(struct arena *arena, const char *line, const struct named_texts *values);
/* Splits at spaces outside quotes. Nothing else is syntax. */
struct strings command_line_flags(struct arena *arena, const char *flags);
/* A line that needs no shell, and parses to these words. */
const char *command_line_of_words(struct arena *arena, const struct strings *words);

#endif
