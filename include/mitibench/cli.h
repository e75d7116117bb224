/* The command line. */
#ifndef MITIBENCH_CLI_H
#define MITIBENCH_CLI_H

/* Runs the command line, and returns the exit status. */
int cli_main(int argc, char **argv);

#endif
