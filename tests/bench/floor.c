/* The least that running a program can cost: vfork, exec and wait.
 *
 *   floor COUNT PROGRAM */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int status = argc == 3 ? 0 : 1;
    for (volatile long left = argc == 3 ? strtol(argv[1], NULL, 10) : 0; left > 0 && !status; left--) {
        const pid_t child =
            vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork): it is what is measured */
        if (child == 0) {
            execv(argv[2], argv + 2);
            _exit(127);
        }
        if (child < 0 || waitpid(child, &status, 0) < 0)
            return 1;
    }
    return status != 0;
}
