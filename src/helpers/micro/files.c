/* Loops on cached files in the working folder. Neither waits for the disk. */
#include "loop.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define CANNOT_CREATE "cannot create a file (the folder for working files must be writable)"
enum { BLOCK_BYTES = 512 };

static char name[] = "mitibench-micro.XXXXXX";
static int file;

/* Leaves an open file without a name, and a name that is free. */
static void set_up_file(void)
{
    file = mkstemp(name);
    require(file >= 0 && unlink(name) == 0, CANNOT_CREATE);
}

static void run_read_write(uint64_t passes)
{
    char block[BLOCK_BYTES] = {1};
    while (passes--)
        require(pwrite(file, block, BLOCK_BYTES, 0) == BLOCK_BYTES &&
                    pread(file, block, BLOCK_BYTES, 0) == BLOCK_BYTES,
                "cannot write and read the working file");
}

const struct loop loop_read_write = {set_up_file, run_read_write, 1};

static void run_file_metadata(uint64_t passes)
{
    struct stat status;
    while (passes--) {
        const int fd = open(name, O_WRONLY | O_CREAT | O_EXCL, 0600);
        require(fd >= 0, CANNOT_CREATE);
        require(close(fd) == 0 && stat(name, &status) == 0 && unlink(name) == 0,
                "cannot examine and remove the working file");
    }
}

const struct loop loop_file_metadata = {set_up_file, run_file_metadata, 1};
