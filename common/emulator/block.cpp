// Runs one block at a time, with a fiber for each thread. A warp is picked at random and runs as
// far as it can, so that a missing barrier gives a wrong answer; the order is the same on every
// run.
#undef _FORTIFY_SOURCE // its longjmp refuses to change stacks
#include "block.h"
#include "checks/checks.h"
#include "common/test/off_limits.h"

#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <random>
#include <ucontext.h>
#include <vector>

// AddressSanitizer takes a longjmp to abandon the frames that it leaves, and drops their guards. A
// fiber's frames live on, so fibers switch by the compiler's own jumps, which it does not see.
// The two halves of such a jump may not be in one function.
#if UPSW_ADDRESS_SANITIZER
#define SAVE_PLACE(place) __builtin_setjmp((void **)(place))
__attribute__((noinline, no_sanitize_address)) static void go_to(jmp_buf place)
{
    __builtin_longjmp((void **)place, 1);
}
#else
#define SAVE_PLACE(place) _setjmp(place)
static void go_to(jmp_buf place)
{
    _longjmp(place, 1);
}
#endif

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace emulator
{
unsigned char *dynamic_shared;
size_t dynamic_shared_bytes;
warp warps[most_threads / 32];
waiting waits[most_threads];

namespace
{
constexpr unsigned stack_bytes = 128 << 10;
constexpr int most_pauses = 1 << 20;

struct fiber {
    jmp_buf place;
    bool started;
};

fiber fibers[most_threads];
jmp_buf scheduler;
const std::function<void()> *thread_body;
int votes, votes_at_last_barrier;
std::minstd_rand random_numbers; // NOLINT(cert-msc32-c,cert-msc51-cpp): runs must repeat

[[noreturn]] void fail(const char *why)
{
    fprintf(stderr, "emulator: block %u %s\n", blockIdx.x, why);
    abort();
}

// swapcontext would do, but it makes a system call on every switch.
__attribute__((noinline, no_sanitize_address)) void jump(jmp_buf from, jmp_buf to)
{
    if (!SAVE_PLACE(from))
        go_to(to);
}

void suspend(unsigned warp::*state)
{
    warps[threadIdx.x / 32].*state ^= 1u << threadIdx.x % 32;
    jump(fibers[threadIdx.x].place, scheduler);
}

void run_fiber()
{
    for (;;) {
        (*thread_body)();
        suspend(&warp::alive);
    }
}

__attribute__((noinline)) void start(fiber &fresh)
{
    static char stacks[most_threads][stack_bytes];
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = {stacks[&fresh - fibers], 0, stack_bytes};
    makecontext(&context, run_fiber, 0);
    fresh.started = true;
    if (!SAVE_PLACE(scheduler))
        setcontext(&context);
}

void resume(unsigned thread)
{
    threadIdx = dim3(thread, 0, 0);
    if (fibers[thread].started)
        jump(scheduler, fibers[thread].place);
    else
        start(fibers[thread]);
}

// Wakes the lanes whose partners have all arrived or exited.
void finish_exchanges(unsigned index)
{
    warp &own = warps[index];
    waiting *lanes = waits + 32 * size_t(index);
    for (unsigned lane = 0; lane < 32; lane++) {
        if (!(own.exchanging >> lane & 1) || (lanes[lane].mask & own.alive & ~own.exchanging))
            continue;
        if (checking)
            check_exchange(32 * index + lane);
        own.ready |= 1u << lane;
        lanes[lane].partners = lanes[lane].mask & own.alive;
        own.exchanged[lane] = own.brought[lane];
    }
    own.exchanging &= ~own.ready;
}

void run_warp(unsigned index)
{
    warp &own = warps[index];
    while (own.ready) {
        unsigned ready = own.ready, shuffle = random_numbers() % 32;
        own.ready = 0;
        for (unsigned turn = 0; turn < 32; turn++)
            if (ready >> (turn ^ shuffle) & 1)
                resume(32 * index + (turn ^ shuffle));
        finish_exchanges(index);
    }
}

// Once no thread is ready: wakes those that paused or, if all are there, those at the barrier.
// Gives whether any thread is left.
bool wake(unsigned warp_count, int &pauses)
{
    unsigned paused = 0, alive = 0, stuck = 0;
    for (unsigned i = 0; i < warp_count; i++) {
        paused |= warps[i].paused;
        alive |= warps[i].alive;
        stuck |= warps[i].exchanging;
    }
    if (checking && !paused)
        check_barrier();
    if (paused && !checking && ++pauses > most_pauses)
        fail("spins on something that never happens");
    if (!paused && stuck)
        fail("is stuck: a warp operation waits for lanes that are at a barrier");
    if (!paused)
        votes_at_last_barrier = replace(&votes, 0);
    for (unsigned i = 0; i < warp_count; i++)
        warps[i].ready = replace(paused ? &warps[i].paused : &warps[i].at_barrier, 0);
    return alive != 0;
}

void run_block()
{
    unsigned warp_count = (blockDim.x + 31) / 32, order[most_threads / 32];
    for (unsigned i = 0; i < warp_count; i++) {
        warps[i].alive = warps[i].ready = ~0u >> (32 - min(32u, blockDim.x - 32 * i));
        order[i] = i;
    }
    int pauses = 0;
    do {
        for (unsigned left = warp_count; left > 0; left--) {
            std::swap(order[random_numbers() % left], order[left - 1]);
            run_warp(order[left - 1]);
        }
    } while (wake(warp_count, pauses));
}
} // namespace

int block_barrier(bool vote)
{
    votes += vote;
    waits[threadIdx.x].place = __builtin_return_address(0);
    suspend(&warp::at_barrier);
    return votes_at_last_barrier;
}

exchanged warp_exchange(unsigned mask, uint64_t word, unsigned source)
{
    warp &own = warps[threadIdx.x / 32];
    waits[threadIdx.x] = {__builtin_return_address(0), mask, source};
    own.brought[threadIdx.x % 32] = word;
    suspend(&warp::exchanging);
    return {own.exchanged, waits[threadIdx.x].partners};
}

void warp_barrier(unsigned mask)
{
    waits[threadIdx.x] = {__builtin_return_address(0), mask, no_lane, true};
    suspend(&warp::exchanging);
}

void pause()
{
    suspend(&warp::paused);
}

void run_grid(dim3 grid, unsigned threads, size_t shared_bytes, const std::function<void()> &body)
{
    static std::mutex one_kernel_at_a_time;
    std::lock_guard<std::mutex> lock(one_kernel_at_a_time);
    const size_t guard_bytes = 1024;
    static std::vector<uint4> shared(3 * array_margin / sizeof(uint4));
    dynamic_shared = (unsigned char *)shared.data() + array_margin;
    dynamic_shared_bytes = shared_bytes;
    forbid_bytes(dynamic_shared - guard_bytes, guard_bytes);
    gridDim = grid;
    blockDim = dim3(threads);
    thread_body = &body;
    for (unsigned block = 0; block < grid.x; block++) {
        blockIdx = dim3(block, 0, 0);
        memset(dynamic_shared, poison, shared_bytes + guard_bytes);
        forbid_bytes(dynamic_shared + shared_bytes, guard_bytes);
        in_grid = true;
        run_block();
        in_grid = false;
        allow_bytes(dynamic_shared + shared_bytes, guard_bytes);
        for (size_t i = 0; i < guard_bytes; i++)
            if (dynamic_shared[shared_bytes + i] != poison)
                fail("wrote past its dynamic shared memory");
        checking = false;
    }
    end_launch();
}
} // namespace emulator
