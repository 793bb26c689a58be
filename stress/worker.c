/* Makes a drawn call: plainly, and now and then short of memory, across the epoch's wrap or from a
 * graph. */
#include "worker.h"
#include "call.h"
#include "common/lib/context/context.h"
#include "common/test/gpu.h"
#include "epoch.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_ALIGNMENT = 256, MOST_CPU_THREADS = 4 };

/* A call, with its block on the host and where the library works on it. */
typedef struct {
    worker *w;
    call call;
    upsw_array image, block;
} placed_call;

void open_worker(worker *w, upsw_backend backend, size_t largest, tally *done)
{
    *w = (worker){.host = {.backend = UPSW_CPU}, .largest = largest, .done = done};
    upsw_options options = upsw_default_options();
    options.threads = 1;
    test_reopen(&w->host, options);
    options.backend = backend;
    must(NULL, upsw_create_with(&w->lender.ctx, &options));
    options.allocator = allocator_of(&w->lender);
    must(NULL, upsw_create_with(&w->ctx, &options));
    w->stream = backend == UPSW_CUDA ? gpu.new_stream() : NULL;
    must(w->lender.ctx, upsw_set_stream(w->lender.ctx, w->stream));
    must(w->ctx, upsw_set_stream(w->ctx, w->stream));
}

void close_worker(worker *w)
{
    upsw_destroy(w->ctx);
    w->done->failures += !CHECK(&w->host, w->lender.loans == 0);
    close_lender(&w->lender);
    upsw_destroy(w->host.ctx);
    if (w->stream)
        gpu.free_stream(w->stream);
}

/* Finds each of the call's arrays in a block. Half of the calls give empty ones as NULL. */
static void find_arrays(const call *c, upsw_array block, upsw_array *arrays)
{
    for (role each = 0; each < ROLE_COUNT; each++) {
        const operand *o = &c->operands[each];
        void *data = o->items.count || c->key % 2 ? (char *)block.data + o->start : NULL;
        arrays[each] = upsw_view(o->items.data ? data : NULL, o->items.count, o->items.type);
    }
}

static bool check_library(placed_call *p, upsw_status got, upsw_status wanted, const char *what)
{
    return got == wanted || check_that(p->call.t, false,
                                       text_of("%s gave status %d, not %d: %s", what, got, wanted,
                                               upsw_last_error(p->w->ctx))
                                           .text,
                                       __FILE__, __LINE__);
}

static void load(placed_call *p)
{
    poison(NULL, p->image);
    for (const operand *in = p->call.operands; in < p->call.operands + OUT; in++)
        if (in->items.count)
            memcpy((char *)p->image.data + in->start, in->items.data, upsw_bytes(in->items));
    check_library(p, upsw_copy(p->w->ctx, p->image, p->block), UPSW_OK, "loading");
}

static upsw_status run(placed_call *p)
{
    upsw_array arrays[ROLE_COUNT];
    find_arrays(&p->call, p->block, arrays);
    return p->call.family->run(p->w->ctx, &p->call, arrays);
}

/* The block must hold the answer if the call was `made`, and otherwise be as it was loaded. */
static void check_block(placed_call *p, bool made, const char *when)
{
    static const char *const names[] = {"in",  "second in",  "initial",   "marks",
                                        "out", "second out", "third out", "count"};
    _Static_assert(sizeof names / sizeof *names == ROLE_COUNT, "a name for each role");
    const call *c = &p->call;
    check_library(p, upsw_wait(p->w->ctx), made ? c->verdict : UPSW_OK, "waiting");
    if (!check_library(p, upsw_copy(p->w->ctx, p->block, p->image), UPSW_OK, "reading"))
        return;
    upsw_array got[ROLE_COUNT];
    find_arrays(c, p->image, got);
    if (made && c->family->judge)
        c->family->judge(c, got);
    for (role each = 0; each < (made ? ROLE_COUNT : OUT); each++) {
        if (got[each].count == 0 || (made && c->operands[each].overwritten))
            continue;
        if (each < OUT || !c->family->judge)
            check_items(c->t, got[each], c->operands[each].items, 0,
                        text_of("%s %s", names[each], when).text, __FILE__, __LINE__);
        poison(NULL, got[each]);
    }
    const uint8_t *rest = p->image.data;
    if (rest[0] != POISON || memcmp(rest, rest + 1, c->bytes - 1) != 0)
        check_that(c->t, false, text_of("a stray write %s", when).text, __FILE__, __LINE__);
}

static void run_and_check(placed_call *p, const char *when)
{
    load(p);
    if (check_library(p, run(p), UPSW_OK, when))
        check_block(p, true, when);
}

static void drop_flock(call *c)
{
    upsw_flock_destroy(c->flock);
    c->flock = NULL;
}

/* Starting with no scratch, fails each allocation in turn. A call may find a way round. */
static void starve(placed_call *p)
{
    worker *w = p->w;
    for (size_t turn = 1; p->call.t->failures == 0; turn++) {
        drop_flock(&p->call);
        must(w->ctx, upsw_wait(w->ctx));
        upsw_release_scratch(w->ctx);
        load(p);
        w->lender.until_failure = turn;
        upsw_status status = run(p);
        bool failed = w->lender.until_failure == 0;
        w->lender.until_failure = 0;
        if (status != UPSW_OK)
            check_library(p, status, failed ? UPSW_OUT_OF_MEMORY : UPSW_OK, "a starved call");
        check_block(p, status == UPSW_OK, "of a starved call");
        if (!failed)
            return;
        w->done->failed_allocations++;
        run_and_check(p, "after a failed allocation");
    }
}

/* Two sweeps take the epoch round. A call that launches no chain leaves that to a later one. */
static void wrap_epoch(placed_call *p)
{
#if UPSW_WITH_CUDA
    for (int half = 0; half < 2; half++) {
        bool wraps = approach_sweep(p->w->ctx, 1 + one_in(&p->call, 4));
        run_and_check(p, "at a sweep");
        p->w->done->wraps += wraps && !wrap_is_next(p->w->ctx);
    }
#endif
}

static void replay_on_new_data(placed_call *p)
{
    worker *w = p->w;
    call *c = &p->call;
    gpu.begin_capture(w->ctx);
    bool captured = check_library(p, run(p), UPSW_OK, "capturing");
    void *graph = gpu.end_capture(w->ctx);
    upsw_flock *flock = c->flock;
    test_release(c->t);
    *c = draw_call(c->t, c->key, c->data_seed + 1, w->largest);
    c->flock = flock;
    for (int round = 0; round < 2 && captured; round++) {
        load(p);
        gpu.replay(w->ctx, graph);
        check_block(p, true, "of a replay");
        w->done->replays++;
    }
    gpu.free_graph(graph);
}

bool try_call(worker *w, uint64_t key)
{
    w->host.failures = 0;
    placed_call p = {w, draw_call(&w->host, key, random_word(1, key), w->largest)};
    call *c = &p.call;
    bool on_gpu = upsw_backend_of(w->ctx) == UPSW_CUDA;
    w->ctx->threads = 1 + (int)draw_below(c, MOST_CPU_THREADS);

    upsw_array room;
    must(w->ctx, upsw_alloc(w->ctx, &room, c->bytes + BLOCK_ALIGNMENT, UPSW_U8));
    p.image = host_array(c->bytes, UPSW_U8);
    p.block =
        c->on_host ? p.image : upsw_slice(room, -(uintptr_t)room.data % BLOCK_ALIGNMENT, c->bytes);

    if (one_in(c, 16))
        starve(&p);
    else
        run_and_check(&p, "of the call");
    if (one_in(c, 16) && on_gpu && c->t->failures == 0)
        wrap_epoch(&p);
    if (one_in(c, 16) && on_gpu && c->t->failures == 0 && !c->on_host)
        replay_on_new_data(&p);

    w->done->items += c->count;
    w->done->large_calls += c->count >= LARGE_CALL;
    drop_flock(c);
    free(p.image.data);
    upsw_free(w->ctx, room);
    test_release(c->t);
    return c->t->failures == 0;
}
