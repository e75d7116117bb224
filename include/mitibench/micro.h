/* The built-in loops: a separate small program, so that it can be built twice.
 *
 *   mitibench-micro LOOP ITERATIONS elapsed|cpu [FOLDER]   prints "FIGURE ns\n", nanoseconds an iteration
 *   mitibench-micro LOOP calibrate MILLISECONDS [FOLDER]   prints "ITERATIONS iterations\n" for that time
 *
 * Set-up and a short warm-up stay outside the timing. The caller pins the CPU. Files go in FOLDER (default:
 * the working directory). A failure prints its cause on standard error and exits with 1. */
#ifndef MITIBENCH_MICRO_H
#define MITIBENCH_MICRO_H

/* Each loop, listed once: X(identifier, name, group, title, one iteration, default clock).
 * CPU time is the clock only where the loop is single-threaded and never waits. */
#define MICRO_LOOPS(X)                                                                                       \
    X(syscall, "syscall", "Kernel entry", "Null system call", "call", "cpu")                                 \
    X(syscall_heavy, "syscall-heavy", "Kernel entry", "System call amid work", "call", "cpu")                \
    X(signal, "signal", "Kernel entry", "Send and catch a signal", "signal", "cpu")                          \
    X(epoll, "epoll", "Kernel entry", "Poll ready descriptors", "wait", "cpu")                               \
    X(ctx_switch, "ctx-switch", "Scheduler and IPC", "Pipe between processes", "switch", "elapsed")          \
    X(ctx_switch_heavy, "ctx-switch-heavy", "Scheduler and IPC", "Pipe amid work", "switch", "elapsed")      \
    X(thread_switch, "thread-switch", "Scheduler and IPC", "Pipe between threads", "switch", "elapsed")      \
    X(futex, "futex", "Scheduler and IPC", "Futex hand-over", "hand-over", "elapsed")                        \
    X(sysv_message, "sysv-msg", "Scheduler and IPC", "System V messages", "round trip", "elapsed")           \
    X(socket, "socket", "Scheduler and IPC", "Loopback TCP ping-pong", "round trip", "elapsed")              \
    X(page_fault, "page-fault", "Memory and processes", "Touch fresh pages", "fault", "cpu")                 \
    X(mmap, "mmap", "Memory and processes", "Map, touch, unmap", "mapping", "cpu")                           \
    X(fork_exec, "fork-exec", "Memory and processes", "Fork, exec and wait", "process", "elapsed")           \
    X(read_write, "read-write", "Files", "Small read and write", "pair", "elapsed")                          \
    X(file_metadata, "file-meta", "Files", "Create, stat, unlink", "file", "elapsed")                        \
    X(store_load, "store-load", "User space", "Store then load", "increment", "cpu")                         \
    X(indirect_call, "indirect-call", "User space", "Indirect call", "call", "cpu")                          \
    X(alu, "alu", "User space", "Multiply (the control)", "multiply", "cpu")

#endif
