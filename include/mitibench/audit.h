/* What the processes of an untimed run open and change, and how busy they keep a CPU. */
#ifndef MITIBENCH_AUDIT_H
#define MITIBENCH_AUDIT_H

#include "mitibench/json.h"
#include "mitibench/roster.h"

struct audit {
    json_t *files;        /* by full path, without links: true for one that is changed, false if only read */
    const char *obstacle; /* what else it does that may reach another run, as "uses a socket"; or NULL */
    int looks;            /* at the threads of its timed process */
    int idle_looks;       /* at which none wanted a CPU */
    int extra_threads;    /* beyond the first that wanted one, summed over the looks */
    double cpu_seconds;   /* that its timed processes were seen to use */

    int channel[2]; /* by which a child hands over its listener */
    int listener;   /* readable when a process waits for audit_answer(); -1 between children */
    struct roster roster;
};

bool audit_open(struct audit *audit, struct error *err);
/* In a child, before exec: has the kernel report its calls, and those of its descendants, with a seccomp
 * filter. Returns false with the cause in errno. */
bool audit_enter(const struct audit *audit);
/* In the parent, around each child. */
void audit_expect_child(struct audit *audit);
void audit_take_child(struct audit *audit);
void audit_release_child(struct audit *audit);
/* Notes one call, and lets it go on unchanged. */
void audit_answer(struct audit *audit);
void audit_look(struct audit *audit);
void audit_close(struct audit *audit);

/* audit_calls.c */
struct seccomp_notif;
/* Installs the filter in this process. Returns its listener, or -1. */
int audit_install_filter(void);
void audit_note_call(struct audit *audit, const struct seccomp_notif *call);

#endif
