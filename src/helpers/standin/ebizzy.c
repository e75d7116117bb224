/* Stands in for ebizzy. One record: copy a shared chunk of sorted words to new memory, and find a key there.
 */
#include "standin.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { CHUNKS = 10, WORDS = 65536, MOST_THREADS = 8192 };

struct worker {
    pthread_t thread;
    uint64_t seed, records;
};

static size_t chunks[CHUNKS][WORDS];
static pthread_barrier_t gate;
static double deadline; /* set between the two waits at the gate */

static size_t pick(uint64_t *state, size_t limit)
{
    *state = *state * 6364136223846793005U + 1;
    return (size_t)(*state >> 33) % limit;
}

/* Gives -1, 0 or 1 without a branch. It is timed, so another form would change the figure. */
static int by_value(const void *a, const void *b)
{
    const size_t left = *(const size_t *)a, right = *(const size_t *)b;
    return (left > right) - (left < right);
}

static void search_record(uint64_t *state)
{
    size_t *copy = malloc(sizeof chunks[0]);
    if (!copy)
        err(EXIT_FAILURE, "cannot copy a chunk");
    memcpy(copy, chunks[pick(state, CHUNKS)], sizeof chunks[0]);
    __asm__ volatile("" : : "r"(copy) : "memory"); /* or the compiler may search the original */
    const size_t key = pick(state, WORDS);
    if (!bsearch(&key, copy, WORDS, sizeof key, by_value))
        errx(EXIT_FAILURE, "a copy lacks the key %zu", key);
    free(copy);
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    uint64_t state = worker->seed, records = 0;
    search_record(&state); /* the allocator's first block is mapped, untimed */
    pthread_barrier_wait(&gate);
    pthread_barrier_wait(&gate);
    for (; standin_now() < deadline; records++)
        search_record(&state);
    worker->records = records;
    return NULL;
}

int main(int argc, char **argv)
{
    static struct worker workers[MOST_THREADS];
    if (argc != 3)
        errx(STANDIN_MISUSED, "expected THREADS SECONDS");
    const unsigned threads = (unsigned)standin_amount("the number of threads", argv[1], 1, MOST_THREADS);
    const double seconds = standin_seconds(argv[2]);
    for (size_t chunk = 0; chunk < CHUNKS; chunk++)
        for (size_t word = 0; word < WORDS; word++)
            chunks[chunk][word] = word;
    pthread_barrier_init(&gate, NULL, threads + 1);
    for (unsigned i = 0; i < threads; i++) {
        workers[i].seed = i;
        const int failure = pthread_create(&workers[i].thread, NULL, work, &workers[i]);
        if (failure)
            errx(EXIT_FAILURE, "cannot start thread %u: %s", i + 1, strerror(failure));
    }
    pthread_barrier_wait(&gate);
    const double start = standin_now();
    deadline = start + seconds;
    pthread_barrier_wait(&gate);
    uint64_t records = 0;
    for (unsigned i = 0; i < threads; i++) {
        pthread_join(workers[i].thread, NULL);
        records += workers[i].records;
    }
    printf("%.1f records/s\n", (double)records / (standin_now() - start));
    return EXIT_SUCCESS;
}
