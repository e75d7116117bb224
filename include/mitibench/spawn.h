/* The kernel counts the memory of whoever starts a program towards that program's peak. So where the peak is
 * a figure, a separate small program starts it, as its own sibling:
 *
 *   mitibench-spawn DESCRIPTOR PATH WORD...
 *
 * It writes a report to the descriptor, and a second one if it then cannot execute the program. */
#ifndef MITIBENCH_SPAWN_H
#define MITIBENCH_SPAWN_H

#define SPAWN_PROGRAM "mitibench-spawn"

struct spawn_report {
    int pid;        /* of the new process; 0 if there is none */
    int error;      /* errno, or 0 */
    double started; /* the monotonic clock just before exec, in seconds */
};

#endif
