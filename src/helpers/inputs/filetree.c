/* mitibench-filetree: the stand-in for Compile Bench. It writes trees shaped like a kernel's sources, adds
 * object files and reads them all back, as far as the phase asked for, and prints that phase's mean rate. */
#include "argument.h"

#include "mitibench/clock.h"
#include "mitibench/number.h"

#include <err.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_BYTES = 256 * 1024, BYTES_A_MIB = 1024 * 1024, READINGS = 3, MOST_TREES = 1000 };
/* One whole tree. */
enum { FOLDERS = 1250, FOLDERS_A_PARENT = 50 };
enum { SOURCES = 21280, SOURCE_MIB = 222, OBJECTS = 3263, OBJECT_MIB = 681 };

struct entry {
    unsigned folder;
    size_t bytes;
};

struct files {
    char suffix;
    unsigned count;
    struct entry entries[SOURCES];
};

struct shape {
    unsigned folders;
    struct files sources, objects;
};

static char block[BLOCK_BYTES];
static unsigned short random_state[3] = {0x330e, 1, 0};

/* Log-normal; this spread gives sources a median near 4 KB and a 90th percentile near 26 KB. */
static double draw_weight(void)
{
    const double radius = sqrt(-2 * log(1 - erand48(random_state)));
    return exp(1.45 * fmin(radius * cos(2 * M_PI * erand48(random_state)), 3.7));
}

static void draw_sizes(struct files *files, double total_mib)
{
    static double weights[SOURCES];
    double sum = 0;
    for (unsigned i = 0; i < files->count; i++)
        sum += weights[i] = draw_weight();
    for (unsigned i = 0; i < files->count; i++)
        files->entries[i].bytes = (size_t)ceil(weights[i] / sum * total_mib * BYTES_A_MIB);
}

/* Sources come folder by folder, as from a tarball; objects in no order, as from a parallel make. */
static void draw_shape(struct shape *shape, unsigned percent)
{
    shape->folders = FOLDERS * percent / 100;
    shape->sources.suffix = 'c';
    shape->sources.count = SOURCES * percent / 100;
    shape->objects.suffix = 'o';
    shape->objects.count = OBJECTS * percent / 100;
    draw_sizes(&shape->sources, SOURCE_MIB * percent / 100.0);
    draw_sizes(&shape->objects, OBJECT_MIB * percent / 100.0);
    for (unsigned i = 0; i < shape->sources.count; i++)
        shape->sources.entries[i].folder = i * shape->folders / shape->sources.count;
    for (unsigned i = 0; i < shape->objects.count; i++)
        shape->objects.entries[i].folder = (unsigned)(erand48(random_state) * shape->folders);
}

static void make_folder(const char *path)
{
    if (mkdir(path, 0700) != 0)
        err(EXIT_FAILURE, "cannot make %s", path);
}

static void make_folders(unsigned tree, unsigned count)
{
    make_folder(phrase_of("%u", tree).text);
    for (unsigned folder = 0; folder < count; folder++) {
        if (folder % FOLDERS_A_PARENT == 0)
            make_folder(phrase_of("%u/%u", tree, folder / FOLDERS_A_PARENT).text);
        make_folder(phrase_of("%u/%u/%u", tree, folder / FOLDERS_A_PARENT, folder).text);
    }
}

enum action { WRITE, READ, EVICT };

static void transfer(int descriptor, const char *path, size_t bytes, enum action action)
{
    while (bytes) {
        const size_t wanted = bytes < sizeof block ? bytes : sizeof block;
        const ssize_t done =
            action == WRITE ? write(descriptor, block, wanted) : read(descriptor, block, wanted);
        if (done < 0)
            err(EXIT_FAILURE, "cannot %s %s", action == WRITE ? "write" : "read", path);
        if (done == 0)
            errx(EXIT_FAILURE, "%s ends early", path);
        bytes -= (size_t)done;
    }
}

/* Returns the size of the files, in MiB. */
static double visit(unsigned tree, const struct files *files, enum action action)
{
    double bytes = 0;
    for (unsigned i = 0; i < files->count; i++) {
        const struct entry *entry = &files->entries[i];
        const struct phrase path = phrase_of("%u/%u/%u/%u.%c", tree, entry->folder / FOLDERS_A_PARENT,
                                             entry->folder, i, files->suffix);
        const int descriptor =
            open(path.text, action == WRITE ? O_WRONLY | O_CREAT | O_EXCL : O_RDONLY, 0600);
        if (descriptor < 0)
            err(EXIT_FAILURE, "cannot open %s", path.text);
        if (action != EVICT)
            transfer(descriptor, path.text, entry->bytes, action);
        else if (posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED) != 0)
            errx(EXIT_FAILURE, "cannot drop %s from the cache; choose another file system", path.text);
        if (close(descriptor) != 0)
            err(EXIT_FAILURE, "cannot close %s", path.text);
        bytes += (double)entry->bytes;
    }
    return bytes / BYTES_A_MIB;
}

static void flush_file_system(void)
{
    const int descriptor = open(".", O_RDONLY | O_DIRECTORY);
    if (descriptor < 0 || syncfs(descriptor) != 0)
        err(EXIT_FAILURE, "cannot flush the trees");
    close(descriptor);
}

enum phase { PHASE_CREATE, PHASE_COMPILE, PHASE_READ, PHASE_COUNT };
static const char *const PHASE_NAMES[PHASE_COUNT] = {"create", "compile", "read"};

/* In MiB/s. A reading starts with the tree's own files out of the cache; nobody else's are touched. */
static double time_tree(const struct shape *shape, enum phase phase, unsigned tree)
{
    if (phase == PHASE_READ) {
        visit(tree, &shape->sources, EVICT);
        visit(tree, &shape->objects, EVICT);
    }
    const enum action action = phase == PHASE_READ ? READ : WRITE;
    const double start = clock_now();
    double mib = 0;
    if (phase == PHASE_CREATE)
        make_folders(tree, shape->folders);
    if (phase != PHASE_COMPILE)
        mib += visit(tree, &shape->sources, action);
    if (phase != PHASE_CREATE)
        mib += visit(tree, &shape->objects, action);
    return mib / (clock_now() - start);
}

static unsigned passes_of(enum phase phase, unsigned trees)
{
    return phase == PHASE_READ ? READINGS : trees;
}

static void run_phases(const struct shape *shape, enum phase last, unsigned trees)
{
    unsigned done = 0, total = 0;
    for (enum phase phase = PHASE_CREATE; phase <= last; phase++)
        total += passes_of(phase, trees);
    for (enum phase phase = PHASE_CREATE; phase <= last; phase++) {
        const unsigned passes = passes_of(phase, trees);
        double sum = 0;
        flush_file_system();
        for (unsigned pass = 0; pass < passes; pass++) {
            sum += time_tree(shape, phase, pass % trees);
            printf("%u%% done\n", 100 * ++done / total);
        }
        printf("%s: %.2f MiB/s\n", PHASE_NAMES[phase], sum / passes);
    }
}

int main(int argc, char **argv)
{
    static struct shape shape;
    enum phase last = PHASE_CREATE;
    while (argc == 5 && last < PHASE_COUNT && strcmp(argv[1], PHASE_NAMES[last]) != 0)
        last++;
    if (argc != 5 || last == PHASE_COUNT)
        errx(EXIT_USAGE, "give create, compile or read, then NEW_FOLDER TREES PERCENT_OF_A_TREE");
    const unsigned trees = argument_count("the number of trees", argv[3], MOST_TREES);
    draw_shape(&shape, argument_count("the percentage of a tree", argv[4], 100));
    make_folder(argv[2]);
    if (chdir(argv[2]) != 0)
        err(EXIT_FAILURE, "cannot enter %s", argv[2]);
    memset(block, 'x', sizeof block);
    setlinebuf(stdout);
    run_phases(&shape, last, trees);
    return EXIT_SUCCESS;
}
