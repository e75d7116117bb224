/* Child processes: starting one under its toggles, watching it, and leaving none behind. */
#ifndef MITIBENCH_PROCESS_H
#define MITIBENCH_PROCESS_H

#include "mitibench/network.h"
#include "mitibench/session.h"
#include "mitibench/toggle.h"

enum { ANY_CPU = -1 };

struct launch {
    const char *path;
    char *const *argv;
    char *const *environment;
    const char *directory;         /* NULL: ours */
    struct controls controls;      /* to set */
    struct controls expected;      /* to find when reading back */
    const struct network *network; /* NULL: ours */
    int cpu;
    uid_t user; /* 0: stay who we are */
    gid_t group;
    int death_signal;        /* that it gets when we die; 0 for SIGKILL */
    bool excludes_setup_cpu; /* measure what setting the controls took, to leave it out of the CPU time */
};

struct child {
    pid_t pid;
    double started;   /* just before exec, so that setting the controls is not timed */
    double setup_cpu; /* seconds */
};

/* Starts a child in its own process group, with both output streams on `output_fd`. It executes the program
 * only if the kernel reads back the expected state. */
bool child_start(const struct launch *launch, int output_fd, struct child *child, struct error *err);
/* Fails when a thread of the process, which may be a zombie, is no longer in the expected state. */
bool child_verify(pid_t pid, const struct controls *expected, struct error *err);

/* Whether a child of ours has neither ended nor been reaped. */
bool child_is_running(pid_t pid);

/* Asks a child to end, and gives it a moment to clean up. */
void child_dismiss(pid_t pid);

/* Adopts orphaned descendants, so that even a daemon stays within reach. Children that this process already
 * has, such as a shell's process substitution, are not ours and are spared from now on. */
void descendants_adopt(void);
struct pids {
    pid_t *items;
    int count, capacity;
};

/* Those that are alive. */
struct pids descendants_list(struct arena *arena);
/* Kills and reaps every descendant. Returns how many were still alive. */
int descendants_end(void);

/* A trial's output: its start and its end, within a limit. */
enum { CAPTURE_KEPT_KIB = 1024 };

struct capture {
    int read_fd, write_fd;
    size_t pipe_bytes; /* what the pipe holds before a writer has to wait */
    char *text;        /* followed by a NUL */
    size_t length;
};

bool capture_open(struct capture *capture, struct error *err);
/* Reads what is waiting, and returns how many bytes that was. */
size_t capture_drain(struct capture *capture);
void capture_clear(struct capture *capture);
/* Replaces the text by the end of a file. */
void capture_load(struct capture *capture, const char *path);
/* The last few lines, as valid text. */
const char *capture_tail(struct arena *arena, const struct capture *capture);
void capture_close(struct capture *capture);

/* How a waiting runner stays reachable. Nothing here is called unless input arrives or a second passes. */
struct watcher {
    int fds[2];                      /* -1 where unused */
    bool (*on_input)(void *context); /* returns false to abandon the trial */
    /* `doing` names an untimed step, and is NULL in a trial. `fraction` is the share that is done, or NAN. */
    void (*on_second)(void *context, const char *doing, double fraction);
    void *context;
};

enum outcome { OUTCOME_DONE, OUTCOME_FAILED, OUTCOME_ABANDONED };

/* Runs children one at a time. */
struct supervisor {
    int child_signals;
    struct capture capture;
    struct watcher watcher;
    long own_peak_kib; /* when last asked; it only grows */
};

/* One child's run: the first fields go in, the others come out. */
struct execution {
    const struct launch *launch;
    double timeout;
    bool drains;       /* read output as it comes, at the price of waking up while the child is timed */
    bool verifies;     /* read the state back at exit even if the child was very short */
    const char *doing; /* of an untimed step */
    double (*gauge)(const void *context,
                    const struct capture *capture); /* the share that is done; may be NULL */
    const void *gauge_context;

    struct usage usage;
    bool may_have_blocked; /* it wrote so much that it may have waited for the pipe */
};

bool supervisor_open(struct supervisor *supervisor, struct watcher watcher, struct error *err);
/* Runs a child to its end. Any exit but 0 is a failure. The caller ends what the child left behind. */
enum outcome supervisor_run(struct supervisor *supervisor, struct execution *execution, struct error *err);
/* Waits a moment, and stays reachable meanwhile. */
enum outcome supervisor_pause(const struct supervisor *supervisor, double seconds);
void supervisor_close(struct supervisor *supervisor);

#endif
