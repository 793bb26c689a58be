/* The stress test: shares numbered calls out among threads, crowds the GPU, and reports. */
#include "common/bench/timer.h"
#include "common/test/arrays.h"
#include "common/test/gpu.h"
#include "worker.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef _OPENMP
#include <omp.h>
#endif

enum { MOST_THREADS = 64, MOST_FAILURES = 20, SECONDS_BETWEEN_REPORTS = 5 };

typedef struct {
    upsw_backend backend;
    size_t seed, end, largest;
    double start, deadline; /* microseconds */
    atomic_size_t next, working;
    tally done;
} campaign;

typedef struct {
    campaign *shared;
    worker worker;
    pthread_t id;
    atomic_size_t number; /* of its call, or SIZE_MAX */
} thread;

/* The command that repeats this thread's call, ready for a crash or an exit to print. */
static _Thread_local short_text repeat;

static void print_repeat(void)
{
    ssize_t written = write(STDOUT_FILENO, repeat.text, strlen(repeat.text));
    (void)written;
}

static void crash(int number)
{
    print_repeat();
    signal(number, SIG_DFL);
    raise(number);
}

static void *work(void *own)
{
    thread *self = own;
    campaign *all = self->shared;
#ifdef _OPENMP
    omp_set_num_threads(1); /* for the reference's loops; a context has its own count */
#endif
    while (all->done.failures < MOST_FAILURES && wall_microseconds() < all->deadline) {
        size_t number = all->next++;
        if (number >= all->end)
            break;
        self->number = number;
        repeat = text_of("FAILED: %s --backend %s --largest %zu --seed %zu --first %zu --calls 1\n",
                         program_invocation_short_name, all->backend == UPSW_CPU ? "cpu" : "cuda",
                         all->largest, all->seed, number);
        if (!try_call(&self->worker, random_word(all->seed, number))) {
            print_repeat();
            all->done.failures++;
        }
        all->done.calls++;
    }
    self->number = SIZE_MAX;
    all->working--;
    return NULL;
}

static void report(const campaign *all, const char *ending)
{
    const tally *done = &all->done;
    printf("%.1f s: %zu calls (%zu of a million items or more), %zu items, %zu replays, %zu wraps, "
           "%zu failed allocations; %zu wrong%s\n",
           (wall_microseconds() - all->start) / 1e6, done->calls, done->large_calls, done->items,
           done->replays, done->wraps, done->failed_allocations, done->failures, ending);
}

/* Reports until the threads end. The card is crowded for about half of that time, so that calls
 * meet both a full card and a free one. The emulator runs one kernel at a time anyway. */
static void watch(campaign *all, thread *threads, size_t count)
{
    const useconds_t pause = 4000;
    worker crowd;
    open_worker(&crowd, all->backend, 0, &all->done);
    for (size_t i = 0; i < count; i++)
        if (pthread_create(&threads[i].id, NULL, work, &threads[i]) != 0)
            quit(EXIT_FAILED, "cannot start a thread");
    for (double reported = all->start; all->working > 0; usleep(pause)) {
        if (crowd.stream && !UPSW_EMULATED) {
            gpu.keep_busy(crowd.stream);
            if (upsw_wait(crowd.ctx) != UPSW_OK)
                break; /* a kernel has faulted: the threads say in which calls */
        }
        if (wall_microseconds() < reported + SECONDS_BETWEEN_REPORTS * 1e6)
            continue;
        reported = wall_microseconds();
        size_t oldest = SIZE_MAX;
        for (size_t i = 0; i < count; i++)
            oldest = threads[i].number < oldest ? threads[i].number : oldest;
        report(all, oldest == SIZE_MAX ? "" : text_of("; call %zu is running", oldest).text);
    }
    for (size_t i = 0; i < count; i++)
        pthread_join(threads[i].id, NULL);
    close_worker(&crowd);
}

static int stress(const arguments *args)
{
    const size_t most = (size_t)1 << 39, largest = 1 << 24; /* random_word gives a seed 2^40 */
    size_t count = option_number(args, "threads", 1, 1, MOST_THREADS);
    size_t first = option_number(args, "first", 0, 0, most);
    size_t seconds = option_number(args, "seconds", most, 1, most);
    campaign all = {.seed = option_number(args, "seed", 0, 0, (1 << 24) - 1),
                    .end = first + option_number(args, "calls", 1000, 1, most),
                    .largest = option_number(args, "largest", largest, 0, largest),
                    .next = first,
                    .working = count};

    /* With CUDA's usual eight queues, some threads' streams would wait behind the crowding one. */
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", false);
    upsw_context *card = open_gpu(args);
    all.backend = card ? UPSW_CUDA : UPSW_CPU;
    if (!card && args->backend == UPSW_CUDA)
        quit(EXIT_SKIPPED, "skipped (%s)", upsw_last_error(NULL));
    printf("seed %zu, %zu threads, on the %s\n", all.seed, count,
           card ? upsw_describe(card) : "CPU");
    upsw_destroy(card);

    static thread threads[MOST_THREADS];
    for (size_t i = 0; i < count; i++) {
        threads[i].shared = &all;
        open_worker(&threads[i].worker, all.backend, all.largest, &all.done);
    }
    all.start = wall_microseconds();
    all.deadline = all.start + (double)seconds * 1e6;
    watch(&all, threads, count);
    for (size_t i = 0; i < count; i++)
        close_worker(&threads[i].worker);
    report(&all, all.next < all.end ? "; stopped early" : "");
    return all.done.failures ? EXIT_FAILED : EXIT_DONE;
}

int main(int argc, char **argv)
{
    static const command only = {
        NULL,
        NULL,
        "Makes random calls of the whole library, and checks each against the reference.",
        stress,
        {{"seed", "N", "which sequence of calls (default 0)"},
         {"calls", "N", "how many to make (default 1000)"},
         {"first", "N", "the number of the first one (default 0)"},
         {"threads", "N", "share them among N threads, each with a context (default 1)"},
         {"seconds", "N", "start no call after this time"},
         {"largest", "N", "the most items in a call; the emulator needs a limit"},
         {"require-gpu", NULL, "fail, not skip, where there is no GPU"}}};
    setvbuf(stdout, NULL, _IOLBF, 0);
    atexit(print_repeat);
    signal(SIGSEGV, crash);
    signal(SIGABRT, crash);
    return run_program("upsweep-stress", (const command *const[]){&only, NULL}, argc, argv);
}
