/* The promises that every primitive makes, each tried on a list of calls. */
#include "promises.h"
#include "gpu.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Primes, so that no tile divides them. The usual count is worth several CPU threads. */
enum { SLOW_COUNT = 20011, USUAL_COUNT = 300007 };

void try_promise(test *t)
{
    const promise_on_calls *which = t->argument;
    for (const promised_call *call = which->calls; call->make; call++) {
        size_t count = call->count ? call->count : USUAL_COUNT;
        test_use_budget(t);
        trial each = trial_start(t, call, t->slow && count > SLOW_COUNT ? SLOW_COUNT : count);
        which->promise(t, &each);
        CHECK_OK(t, upsw_wait(t->ctx));
        trial_end(&each);
    }
}

static upsw_context *cpu_with(int threads)
{
    upsw_context *ctx;
    upsw_options options = upsw_default_options();
    options.backend = UPSW_CPU;
    options.threads = threads;
    must(NULL, upsw_create_with(&ctx, &options));
    return ctx;
}

void promise_same_bits(test *t, trial *each)
{
    trial_run(t, each);
    upsw_array first = test_download(t, each->given.out);
    upsw_array second = test_download(t, each->given.second_out);
    for (int round = 1; round <= (t->slow ? 2 : 7); round++) {
        problem p = each->given;
        if (t->backend == UPSW_CPU)
            p.ctx = cpu_with(round);
        trial_load(each);
        CHECK_OK(t, each->call->run(&p));
        CHECK_SAME(t, p.out, first);
        CHECK_SAME(t, p.second_out, second);
        if (p.ctx != t->ctx)
            upsw_destroy(p.ctx);
    }
}

void promise_refusals(test *t, trial *each)
{
    problem p = each->given;
    upsw_array *const arrays[] = {&p.in, &p.second_in, &p.out, &p.second_out};
    for (size_t which = 0; which < sizeof arrays / sizeof arrays[0]; which++) {
        const upsw_array good = *arrays[which];
        const upsw_array bad[] = {
            upsw_view(NULL, good.count, good.type),
            upsw_view(good.data, good.count, UPSW_TYPE_COUNT),
            upsw_view(good.data, SIZE_MAX, good.type),
            upsw_view(upsw_type_size(good.type) > 1 ? (char *)good.data + 1 : NULL, good.count,
                      good.type),
            upsw_view(t->backend == UPSW_CUDA ? test_host(t, good.count, good.type).data : NULL,
                      good.count, good.type),
        };
        for (size_t fault = 0; fault < sizeof bad / sizeof *bad && good.count > 0; fault++) {
            test_context(t, "%s, fault %zu in array %zu", each->work.name.text, fault, which);
            *arrays[which] = bad[fault];
            CHECK_STATUS(t, each->call->run(&p), UPSW_INVALID_ARGUMENT);
        }
        *arrays[which] = good;
    }
    p.ctx = NULL;
    CHECK_STATUS(t, each->call->run(&p), UPSW_INVALID_ARGUMENT);
    trial_check_untouched(t, each);
    trial_run(t, each);
}

static size_t run_for_scratch(test *t, const trial *each)
{
    size_t arrays = t->budget.bytes;
    trial_run(t, each);
    return t->budget.bytes - arrays;
}

/* With no room the first allocation fails, and with a byte too few the last one does. */
void promise_failed_scratch(test *t, trial *each)
{
    size_t needed = run_for_scratch(t, each);
    for (int last = 0; last <= 1 && needed > 0; last++) {
        test_use_budget(t);
        trial_place(t, each);
        t->budget.limit = t->budget.bytes + (last ? needed - 1 : 0);
        CHECK_STATUS(t, each->call->run(&each->given), UPSW_OUT_OF_MEMORY);
        trial_check_untouched(t, each);
        t->budget.limit = SIZE_MAX;
        trial_run(t, each);
    }
}

void promise_no_second_allocation(test *t, trial *each)
{
    trial_run(t, each);
    size_t allocations = t->budget.allocations;
    trial_change_data(each, 1);
    trial_run(t, each);
    CHECK(t, t->budget.allocations == allocations);
}

void promise_own_scratch(test *t, trial *each)
{
    const upsw_array mine = fill_random(test_host(t, 4096, UPSW_U8), 1);
    upsw_array scratch = mine;
    CHECK_OK(t, upsw_scratch(t->ctx, mine.count, &scratch.data));
    CHECK_OK(t, upsw_copy(t->ctx, mine, scratch));
    trial_run(t, each);
    CHECK_SAME(t, scratch, mine);
}

static void *use_new_stream(test *t)
{
    void *stream = t->backend == UPSW_CUDA ? gpu.new_stream() : NULL;
    CHECK_OK(t, upsw_set_stream(t->ctx, stream));
    return stream;
}

static void leave_stream(test *t, void *stream)
{
    CHECK_OK(t, upsw_set_stream(t->ctx, NULL));
    if (stream)
        gpu.free_stream(stream);
}

/* The thread has a test of its own, whose argument is a trial that all of them read. */
static void *work_on_thread(void *own_test)
{
    test *t = own_test;
    trial each = *(const trial *)t->argument;
    upsw_options options = upsw_default_options();
    options.threads = 2;
    test_reopen(t, options);
    void *stream = use_new_stream(t);
    trial_place(t, &each);
    trial_run(t, &each);
    leave_stream(t, stream);
    test_release(t);
    upsw_destroy(t->ctx);
    return NULL;
}

void promise_threads(test *t, trial *each)
{
    enum { THREADS = 3 };
    test tests[THREADS];
    pthread_t ids[THREADS];
    for (int i = 0; i < THREADS; i++) {
        tests[i] = (test){.backend = t->backend, .argument = each};
        test_context(&tests[i], "%s", t->context);
        if (pthread_create(&ids[i], NULL, work_on_thread, &tests[i]) != 0)
            quit(EXIT_FAILED, "cannot start a thread");
    }
    for (int i = 0; i < THREADS; i++)
        CHECK(t, pthread_join(ids[i], NULL) == 0 && tests[i].failures == 0);
}

static void *call_on_thread(void *each)
{
    const trial *own = each;
    return own->call->run(&own->given) == UPSW_OK ? each : NULL;
}

/* The guard is wide, so that a large frame cannot step over it into other memory. */
bool on_small_stack(test *t, void *(*work)(void *argument), void *argument)
{
#ifdef __SANITIZE_ADDRESS__ /* which pads every array in a frame */
    const size_t stack_bytes = 128 << 10;
#else
    const size_t stack_bytes = 64 << 10;
#endif
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, stack_bytes);
    pthread_attr_setguardsize(&small, 1 << 20);
    pthread_t id;
    void *result = NULL;
    const bool started = pthread_create(&id, &small, work, argument) == 0;
    if (started)
        pthread_join(id, &result);
    pthread_attr_destroy(&small);
    if (UPSW_EMULATED && !started) { /* a checked kernel's shared arrays come out of every stack */
        snprintf(t->skipped, sizeof t->skipped, " (the emulator needs a larger stack)");
        return false;
    }
    return CHECK(t, result != NULL);
}

void promise_small_stack(test *t, trial *each)
{
    if (on_small_stack(t, call_on_thread, each))
        trial_check(t, each);
}

/* The harness's own loops use OpenMP, so the child only compares bytes. */
void promise_fork(test *t, trial *each)
{
    const unsigned seconds_until_hung = 60;
    const problem *p = &each->given;
    each->given.ctx = cpu_with(4);
    trial_run(t, each);
    upsw_array parents = test_download(t, p->out);
    trial_load(each);
    pid_t child = fork();
    if (child == 0) {
        alarm(seconds_until_hung);
        _exit(each->call->run(p) != UPSW_OK || first_difference(p->out, parents, 0) < p->out.count);
    }
    int status;
    CHECK(t, child > 0 && waitpid(child, &status, 0) == child && status == 0);
    upsw_destroy(p->ctx);
}

void promise_graph(test *t, trial *each)
{
    void *stream = use_new_stream(t), *memory;
    trial_run(t, each);
    gpu.begin_capture(t->ctx);
    CHECK_OK(t, each->call->run(&each->given));
    void *captured = gpu.end_capture(t->ctx);
    for (int round = 1; round <= 2; round++) {
        trial_change_data(each, round);
        gpu.replay(t->ctx, captured);
        trial_check(t, each);
        if (round == 2)
            break;

        /* Both kinds of scratch outgrow all that the context holds, and are used. */
        size_t held = t->budget.bytes, capacity = 0;
        CHECK_OK(t, upsw_reserve(t->ctx, UPSW_ARENA_POOL, held, &memory));
        CHECK_OK(t, upsw_chain_memory(t->ctx, held, &memory, &capacity));
        CHECK(t, t->budget.bytes > 3 * held);
        trial_load(each);
        trial_run(t, each);
    }
    gpu.free_graph(captured);
    leave_stream(t, stream);
}

/* These two count the loans that are out. */
static void *borrow(void *loans, size_t bytes, void *stream)
{
    ++*(int *)loans;
    return gpu.borrow(bytes, stream);
}

static void give_back(void *loans, void *memory, void *stream)
{
    --*(int *)loans;
    gpu.give_back(memory, stream);
}

/* The very first call is captured. */
void promise_lender(test *t, trial *each)
{
    static int loans;
    upsw_options options = upsw_default_options();
    options.lender = (upsw_lender){borrow, give_back, &loans};
    test_reopen(t, options);
    trial_place(t, each);
    void *stream = use_new_stream(t);
    gpu.begin_capture(t->ctx);
    CHECK_OK(t, each->call->run(&each->given));
    void *captured = gpu.end_capture(t->ctx);
    gpu.replay(t->ctx, captured);
    trial_check(t, each);
    trial_change_data(each, 1);
    trial_run(t, each);
    CHECK(t, loans == 0 && !t->ctx->pools[UPSW_ARENA_POOL] && !t->ctx->pools[UPSW_CHAIN_POOL]);
    gpu.free_graph(captured);
    leave_stream(t, stream);
}

/* A sanitizer would take minutes over it, and the emulator runs one kernel at a time anyway. */
static void keep_busy(const test *t, void *stream)
{
    if (!t->slow)
        gpu.keep_busy(stream);
}

/* The input arrives late, on the old stream: a call that did not wait would read poison. */
void promise_stream_change(test *t, trial *each)
{
    upsw_array late = test_input(t, each->work.in, 0);
    trial_run(t, each);
    trial_load(each);
    poison(t->ctx, each->given.in);
    CHECK_OK(t, upsw_wait(t->ctx));
    void *old = use_new_stream(t);
    keep_busy(t, old);
    CHECK_OK(t, upsw_copy(t->ctx, late, each->given.in));
    void *next = use_new_stream(t);
    trial_run(t, each);
    leave_stream(t, next);
    gpu.free_stream(old);
}

void promise_busy_stream(test *t, trial *each)
{
    void *own = use_new_stream(t), *other = gpu.new_stream();
    for (int round = 0; round < (t->slow ? 1 : 4); round++) {
        trial_load(each);
        keep_busy(t, other);
        trial_run(t, each);
    }
    gpu.free_stream(other);
    leave_stream(t, own);
}

size_t scratch_taken(test *t, const promised_call *call, size_t count)
{
    test_use_budget(t);
    trial each = trial_start(t, call, count);
    size_t bytes = run_for_scratch(t, &each);
    trial_end(&each);
    return bytes;
}
