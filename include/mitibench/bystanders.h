/* Finds processes that are none of ours, and that use the CPU while something of ours runs. */
#ifndef MITIBENCH_BYSTANDERS_H
#define MITIBENCH_BYSTANDERS_H

#include "mitibench/proc.h"

struct bystander {
    pid_t pid;
    char name[16];
    double cpu_seconds; /* since it started; after bystanders_stop(), since bystanders_start() */
};

/* A process's own clock jumps when it reaps a child. With its living descendants, it runs evenly. */
enum bystander_scope { BYSTANDER_ALONE, BYSTANDER_WITH_DESCENDANTS };

struct bystanders {
    struct bystander *items;
    int count, capacity;
};

/* Every program that this user can see, but for this process and those in `ours`. The kernel's threads work
 * for everybody, and are left out. */
struct bystanders bystanders_list(struct arena *arena, const struct pids *ours);
/* Notes their CPU time afresh. */
void bystanders_start(struct bystanders *bystanders, enum bystander_scope scope);
void bystanders_stop(struct bystanders *bystanders, enum bystander_scope scope);
/* Keeps only those that used at least `least_seconds` between start and stop, and no more than
 * `most_seconds`. */
void bystanders_keep(struct bystanders *bystanders, double least_seconds, double most_seconds);

#endif
