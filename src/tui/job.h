/* A program that the console runs on a pseudo-terminal of its own, where sudo can ask for a password. */
#ifndef MITIBENCH_TUI_JOB_H
#define MITIBENCH_TUI_JOB_H

#include "mitibench/error.h"
#include "mitibench/text.h"

#include <sys/types.h>

enum { JOB_LINES = 200, JOB_LINE_BYTES = 1024 };

struct job {
    pid_t pid;    /* 0 once it has ended */
    int terminal; /* our end, while it runs */
    int status;   /* as from waitpid(), once it has ended */
    /* The latest of its output, in a ring. The last line is unfinished, and may be empty. */
    char lines[JOB_LINES][JOB_LINE_BYTES];
    int line_count;                                      /* ever begun */
    bool has_returned;                                   /* to the start of the last line */
    enum { JOB_TEXT, JOB_ESCAPE, JOB_CONTROL } sequence; /* that the output is in the middle of */
};

/* The first word is the program's path. */
bool job_start(struct job *job, struct arena *arena, const struct strings *words, int width,
               struct error *err);
/* Takes in what it has printed, and notices its end. It never waits for output. */
void job_receive(struct job *job);
/* Line 0 is the last one. NULL beyond those that are kept. */
const char *job_line(const struct job *job, int back);
/* Whether it has asked for something that is not to be shown as it is typed. */
bool job_awaits_secret(const struct job *job);
/* Types the text and Enter. */
bool job_answer(const struct job *job, const char *text, struct error *err);
/* Types Ctrl-C, which unlike a signal of ours also reaches what runs as root. */
void job_interrupt(const struct job *job);
/* Interrupts it, gives it a moment to clean up, and hangs up on it. */
void job_close(struct job *job);

#endif
