/* Child processes: starting one under its toggles, watching it, and leaving none behind. */
#ifndef MITIBENCH_PROCESS_H
#define MITIBENCH_PROCESS_H

#include "mitibench/audit.h"
#include "mitibench/network.h"
#include "mitibench/proc.h"
#include "mitibench/session.h"
#include "mitibench/toggle.h"

enum { ANY_CPU = -1 };

/* How to start one process. It points to what its maker owns. */
struct launch {
    const char *path;
    char *const *argv;
    char *const *environment;
    const char *directory;         /* NULL: ours */
    const char *input;             /* a file to read from its start; NULL: ours */
    struct controls controls;      /* to set */
    struct controls expected;      /* to find when reading back */
    const struct network *network; /* NULL: ours */
    const struct audit *audit;     /* that is told of its calls, or NULL */
    int cpu;                       /* to pin it to, or ANY_CPU */
    uid_t user;                    /* 0: stay who we are */
    gid_t group;
    const bool *ok_statuses; /* indexed by exit status; NULL for 0 alone */
    int death_signal;        /* that it gets when its parent dies; 0 for SIGKILL */
    bool measures_memory; /* start it in the slower way that keeps our memory out of its peak; see spawn.h */
    bool excludes_setup_cpu; /* measure what setting the controls took, to leave it out of the CPU time */
};

/* The same launch, which sets no control and reads none back. */
static inline struct launch launch_without_controls(struct launch launch)
{
    launch.controls = launch.expected = (struct controls){0};
    return launch;
}

/* A process that was started. */
struct child {
    pid_t pid;
    double started;            /* the clock just before exec, so that setting the controls is not timed */
    double setup_cpu;          /* seconds that setting them took, where the launch asks for that */
    bool has_own_peak;         /* its peak memory holds none of ours */
    struct controls read_back; /* what the kernel said just before exec, of the controls that were expected */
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
/* Whether this process has a child, living or unreaped. It takes one system call. */
bool descendants_exist(void);
/* The living descendants of `ancestor`, which is this process or one of its descendants. Those at or below a
 * process in `excluded` are left out; it may be NULL. */
struct pids descendants_list(struct arena *arena, pid_t ancestor, const struct pids *excluded);
struct pids descendants_list_with_zombies(struct arena *arena, pid_t ancestor, const struct pids *excluded);
/* Kills those descendants, and reaps what falls to us. Returns how many were still alive. */
int descendants_end_below(pid_t ancestor, const struct pids *excluded);
/* The last resort: every descendant of this process, whatever tree it is in. */
int descendants_end(void);

/* One subreaper cannot tell whose an orphan is. So only one tree at a time may hang directly below this
 * process, which is the cheaper way; any other gets a reaper process of its own. */
enum tree_reaper { TREE_DIRECT, TREE_OWN_REAPER };

/* Seconds. */
struct cpu_time {
    double user, system;
};

/* How a tree's leader ended. */
struct tree_ending {
    bool succeeded; /* it exited with a status that counts as success, and was still in the expected state */
    struct usage usage;   /* known if it succeeded */
    struct error failure; /* otherwise */
};

/* A process, its leader, and all that descends from it, orphans and daemons included. A zeroed tree is empty.
 */
struct process_tree {
    struct child leader;
    struct controls expected; /* of the leader at its end */
    const bool *ok_statuses;  /* the launch's */
    bool always_verifies;     /* read that state back even after a very short run; set it after the start */
    pid_t reaper;             /* 0 for a direct tree */
    int event_fd;             /* readable when process_tree_wait() may have news; the tree's own */
    struct cpu_time orphans;  /* used by those of its orphans that have ended before its leader */
    bool has_ended;           /* its leader has; others may live on */
};

bool process_tree_start(struct process_tree *tree, const struct launch *launch, int output_fd,
                        enum tree_reaper reaper, struct error *err);
/* Never blocks. Returns true, once, when the leader has ended. A direct tree's leader that stops has failed.
 */
bool process_tree_wait(struct process_tree *tree, struct tree_ending *ending);
/* Its living processes. */
struct pids process_tree_list(struct arena *arena, const struct process_tree *tree);
/* What all its processes have used so far, those that have ended too. The sum is exact for the living, and
 * the split is to a clock tick. */
struct cpu_time process_tree_cpu(const struct process_tree *tree);
/* The peak resident memory of its largest living process. */
double process_tree_peak_kib(const struct process_tree *tree);
/* Fails when one of its living processes is no longer in the expected state. */
bool process_tree_verify(const struct process_tree *tree, struct error *err);
/* Signals every process of the tree. */
void process_tree_signal(const struct process_tree *tree, int number);
/* Kills what is left of it, and leaves it empty. Returns how many processes were still alive. */
int process_tree_end(struct process_tree *tree);

/* A trial's output: its start and its end, within a limit. */
enum { CAPTURE_KEPT_KIB = 1024 };

struct capture {
    int read_fd, write_fd;
    size_t pipe_bytes; /* what the pipe holds before a writer has to wait */
    char *text;        /* followed by a NUL; its own */
    size_t length;
    size_t unsifted; /* where the text starts that the sieve has not seen, with some overlap; 0 while nothing
                        was dropped */
    /* Sees the output in whole lines, before its middle is dropped. May be NULL. */
    void (*sieve)(void *context, const char *text, size_t length);
    void *sieve_context;
    bool skips_middle; /* nothing will search it, so only the start and the last lines are read */
    int null_fd;       /* where the rest goes */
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
    struct process_tree tree; /* of the latest child, until the next starts */
    struct capture capture;
    struct watcher watcher;
    struct audit *audit; /* while this is set, it watches every child, whose times then mean little */
};

enum { CLEANUP_GRACE_SECONDS = 10 };

/* One child's run: the first fields go in, the others come out. */
struct execution {
    const struct launch *launch;
    double timeout;  /* seconds */
    bool drains;     /* read output as it comes, at the price of waking up while the child is timed */
    bool verifies;   /* read the state back at exit even if the child was very short */
    bool inspects;   /* read the state of all its processes back again and again, which only an untimed trial
                        can afford */
    bool is_cleanup; /* an interrupt gives it CLEANUP_GRACE_SECONDS to finish */
    const struct process_tree
        *server;       /* with a reaper of its own, or NULL; the run fails when its leader ends */
    const char *doing; /* of an untimed step */
    double (*gauge)(const void *context,
                    const struct capture *capture); /* the share that is done; may be NULL */
    const void *gauge_context;
    void (*each_second)(void *context); /* may be NULL */
    void *each_second_context;

    struct usage usage;
    struct controls read_back; /* as the child found them just before exec */
    bool may_have_blocked;     /* it wrote so much that it may have waited for the pipe */
};

bool supervisor_open(struct supervisor *supervisor, struct watcher watcher, struct error *err);
/* Runs a child to its end. The caller ends what the child left behind. */
enum outcome supervisor_run(struct supervisor *supervisor, struct execution *execution, struct error *err);
/* Ends what the children that it ran have left behind. Returns how many processes that were. */
int supervisor_end_leftovers(struct supervisor *supervisor);
/* Waits a moment, and stays reachable meanwhile. */
enum outcome supervisor_pause(const struct supervisor *supervisor, double seconds);
void supervisor_close(struct supervisor *supervisor);

#endif
