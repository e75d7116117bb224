/* The system calls by which one run can reach another, and the files that each of them names. */
#include "mitibench/audit.h"

#include "mitibench/file.h"
#include "mitibench/number.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ipc.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#if defined(__x86_64__)
#define OWN_ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined(__i386__)
#define OWN_ARCHITECTURE AUDIT_ARCH_I386
#elif defined(__aarch64__)
#define OWN_ARCHITECTURE AUDIT_ARCH_AARCH64
#else
#define OWN_ARCHITECTURE 0U /* every program then counts as foreign */
#endif

enum { MOST_FILES = 200000, NONE = -1 };

enum effect {
    EFFECT_OPEN,     /* its flags follow the path */
    EFFECT_OPEN_HOW, /* a pointer to them does */
    EFFECT_WRITE,    /* to the file, through any link */
    EFFECT_NAME,     /* makes or removes the name itself */
    EFFECT_RENAME,   /* the same, for two names */
    EFFECT_MKDIR,
    EFFECT_SOCKET,
    EFFECT_IPC,
    EFFECT_HIDDEN, /* what it does cannot be seen from here */
};

static const struct watched_call {
    unsigned number;
    enum effect effect;
    int folder, path; /* the positions of those arguments */
} watched_calls[] = {
    {SYS_openat, EFFECT_OPEN, 0, 1},
    {SYS_openat2, EFFECT_OPEN_HOW, 0, 1},
    {SYS_truncate, EFFECT_WRITE, NONE, 0},
    {SYS_unlinkat, EFFECT_NAME, 0, 1},
    {SYS_mknodat, EFFECT_NAME, 0, 1},
    {SYS_linkat, EFFECT_NAME, 2, 3},
    {SYS_symlinkat, EFFECT_NAME, 1, 2},
    {SYS_renameat2, EFFECT_RENAME, 0, 1},
    {SYS_mkdirat, EFFECT_MKDIR, 0, 1},
    {SYS_connect, EFFECT_SOCKET, NONE, NONE},
    {SYS_bind, EFFECT_SOCKET, NONE, NONE},
    {SYS_shmget, EFFECT_IPC, NONE, NONE},
    {SYS_semget, EFFECT_IPC, NONE, NONE},
    {SYS_msgget, EFFECT_IPC, NONE, NONE},
    {SYS_mq_open, EFFECT_IPC, NONE, NONE},
    {SYS_io_uring_setup, EFFECT_HIDDEN, NONE, NONE},
#ifdef SYS_renameat
    {SYS_renameat, EFFECT_RENAME, 0, 1},
#endif
#ifdef SYS_open /* newer architectures have only the calls above */
    {SYS_open, EFFECT_OPEN, NONE, 0},
    {SYS_creat, EFFECT_WRITE, NONE, 0},
    {SYS_unlink, EFFECT_NAME, NONE, 0},
    {SYS_rmdir, EFFECT_NAME, NONE, 0},
    {SYS_mknod, EFFECT_NAME, NONE, 0},
    {SYS_link, EFFECT_NAME, NONE, 1},
    {SYS_symlink, EFFECT_NAME, NONE, 1},
    {SYS_rename, EFFECT_RENAME, NONE, 0},
    {SYS_mkdir, EFFECT_MKDIR, NONE, 0},
#endif
#ifdef SYS_socketcall
    {SYS_socketcall, EFFECT_HIDDEN, NONE, NONE},
    {SYS_ipc, EFFECT_HIDDEN, NONE, NONE},
#endif
};

int audit_install_filter(void)
{
    enum { CALLS = COUNT_OF(watched_calls), PREAMBLE = 3 };
    struct sock_filter code[PREAMBLE + CALLS + 2] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, OWN_ARCHITECTURE, 0, CALLS + 2),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr))};
    for (int i = 0; i < CALLS; i++)
        code[PREAMBLE + i] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, watched_calls[i].number,
                                                          (unsigned char)(CALLS - i), 0);
    code[PREAMBLE + CALLS] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    code[PREAMBLE + CALLS + 1] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF);
    const struct sock_fprog program = {COUNT_OF(code), code};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                        SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program);
}

/* Reads as much as is mapped. */
static bool read_argument(struct audit *audit, const struct seccomp_notif *call, int position, void *to,
                          size_t size)
{
    const int fd = open(phrase_of("/proc/%u/mem", call->pid).text, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        if (errno != ENOENT && errno != ESRCH)
            audit->obstacle = "does not let the files that it opens be seen";
        return false;
    }
    const bool is_read = pread(fd, to, size, (off_t)call->data.args[position]) > 0;
    close(fd);
    return is_read;
}

/* These name something else in each process, or hold nothing. */
static bool is_unshared(const char *path)
{
    static const char *const prefixes[] = {"/proc/self/", "/proc/thread-self/", "/dev/fd/", "/dev/std"};
    for (int i = 0; i < COUNT_OF(prefixes); i++)
        if (text_starts(path, prefixes[i]))
            return true;
    return text_has_word("/dev/null /dev/zero /dev/full /dev/random /dev/urandom /dev/tty /dev/ptmx", path);
}

/* The path as we reach it; NULL where it does not matter. */
static const char *named_path(struct arena *arena, struct audit *audit, const struct seccomp_notif *call,
                              int folder, int position)
{
    char name[PATH_MAX + 1] = "";
    if (!read_argument(audit, call, position, name, PATH_MAX) || !*name || is_unshared(name))
        return NULL;
    if (*name == '/')
        return arena_copy(arena, name);
    const int fd = folder == NONE ? AT_FDCWD : (int)call->data.args[folder];
    return fd == AT_FDCWD ? arena_printf(arena, "/proc/%u/cwd/%s", call->pid, name)
                          : arena_printf(arena, "/proc/%u/fd/%d/%s", call->pid, fd, name);
}

static void note_file(struct audit *audit, const char *path, bool is_changed)
{
    if (json_object_size(audit->files) >= MOST_FILES)
        audit->obstacle = "opens too many files to keep track of";
    else if (!is_unshared(path) && (is_changed || !json_object_get(audit->files, path)))
        json_object_set_new_nocheck(audit->files, path, json_boolean(is_changed));
}

/* The last part of the path need not exist, and is not followed. */
static void note_name(struct arena *arena, struct audit *audit, const char *path, bool is_changed)
{
    char folder[PATH_MAX];
    if (!path)
        return;
    char *name = arena_copy(arena, path);
    for (size_t length = strlen(name); length > 1 && name[length - 1] == '/'; length--)
        name[length - 1] = '\0';
    if (realpath(path_parent(arena, name), folder))
        note_file(audit, path_join(arena, folder, path_name(name)), is_changed);
}

static void note_target(struct arena *arena, struct audit *audit, const char *path, bool is_changed)
{
    char target[PATH_MAX];
    if (path && realpath(path, target))
        note_file(audit, target, is_changed);
    else
        note_name(arena, audit, path, is_changed);
}

static void note_open(struct arena *arena, struct audit *audit, const char *path, uint64_t flags)
{
    if ((flags & O_TMPFILE) != O_TMPFILE)
        note_target(arena, audit, path, (flags & (O_ACCMODE | O_CREAT | O_TRUNC)) != 0);
}

/* The C library asks the system's own services for a user's name, and netlink for addresses. */
static void note_socket(struct audit *audit, const struct seccomp_notif *call)
{
    struct sockaddr_un address = {0};
    if (!read_argument(audit, call, 1, &address, sizeof address - 1) || address.sun_family == AF_NETLINK)
        return;
    const bool is_name_service =
        address.sun_family == AF_UNIX && (text_starts(address.sun_path, "/var/run/nscd/") ||
                                          text_starts(address.sun_path, "/run/systemd/userdb/"));
    if (!is_name_service)
        audit->obstacle = "talks to a server, or is one";
}

static void note_effect(struct arena *arena, struct audit *audit, const struct seccomp_notif *call,
                        const struct watched_call *watched)
{
    const int folder = watched->folder, position = watched->path;
    const char *path = position == NONE ? NULL : named_path(arena, audit, call, folder, position);
    uint64_t flags = 0;
    switch (watched->effect) {
    case EFFECT_OPEN:
        note_open(arena, audit, path, call->data.args[position + 1]);
        break;
    case EFFECT_OPEN_HOW:
        if (read_argument(audit, call, position + 1, &flags, sizeof flags))
            note_open(arena, audit, path, flags);
        break;
    case EFFECT_WRITE:
        note_target(arena, audit, path, true);
        break;
    case EFFECT_NAME:
        note_name(arena, audit, path, true);
        break;
    case EFFECT_RENAME:
        note_name(arena, audit, path, true);
        path = folder == NONE ? named_path(arena, audit, call, NONE, position + 1)
                              : named_path(arena, audit, call, folder + 2, position + 2);
        note_name(arena, audit, path, true);
        break;
    case EFFECT_MKDIR:
        if (path && !file_exists(path))
            note_name(arena, audit, path, true);
        break;
    case EFFECT_SOCKET:
        note_socket(audit, call);
        break;
    case EFFECT_IPC:
        if (call->data.args[0] != IPC_PRIVATE)
            audit->obstacle = "uses shared memory, a semaphore or a queue that other processes can name";
        break;
    case EFFECT_HIDDEN:
        audit->obstacle = "uses io_uring or another call whose effects cannot be seen";
        break;
    }
}

void audit_note_call(struct audit *audit, const struct seccomp_notif *call)
{
    struct arena scratch = {0};
    if (call->data.arch != OWN_ARCHITECTURE) {
        audit->obstacle = "is a program for another architecture, whose writes cannot be seen";
        return;
    }
    for (int i = 0; i < COUNT_OF(watched_calls); i++)
        if (watched_calls[i].number == (unsigned)call->data.nr)
            note_effect(&scratch, audit, call, &watched_calls[i]);
    arena_free(&scratch);
}
