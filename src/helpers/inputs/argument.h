/* What the input generators share for reading their arguments. */
#ifndef MITIBENCH_ARGUMENT_H
#define MITIBENCH_ARGUMENT_H

enum { EXIT_USAGE = 2 };

/* Ends the program with a message unless `text` is a whole number from 1 to `most`. */
unsigned argument_count(const char *name, const char *text, unsigned most);

#endif
