/* Places a workload on a backend, and times and checks a step on it. */
#include "contest.h"
#include "common/cli/program.h"
#include "common/test/gpu.h"
#include "timer.h"

#include <inttypes.h>
#include <stdlib.h>

static upsw_array make_room(placement *place, size_t count, upsw_type type, size_t skew)
{
    upsw_array *whole = &place->owned[place->owned_count++];
    if (upsw_backend_of(place->given.ctx) == UPSW_CPU)
        *whole = host_array(count + skew, type);
    else
        must(place->given.ctx, upsw_alloc(place->given.ctx, whole, count + skew, type));
    return upsw_slice(*whole, skew, count);
}

static upsw_array bring(placement *place, upsw_array host_items, size_t skew)
{
    if (!host_items.data || (upsw_backend_of(place->given.ctx) == UPSW_CPU && skew == 0))
        return host_items;
    upsw_array copy = make_room(place, host_items.count, host_items.type, skew);
    must(place->given.ctx, upsw_copy(place->given.ctx, host_items, copy));
    return copy;
}

static upsw_array output_for(placement *place, const workload *work, upsw_array wanted)
{
    size_t count = work->counts_output ? work->in.count : wanted.count;
    return wanted.data ? make_room(place, count, wanted.type, work->skew) : wanted;
}

static void place_workload(placement *place, const workload *work, upsw_context *ctx)
{
    place->given = (problem){.ctx = ctx, .details = work->details};
    place->given.in = bring(place, work->in, work->skew);
    place->given.second_in = bring(place, work->second_in, work->skew);
    place->given.out = output_for(place, work, work->wanted);
    place->given.second_out = output_for(place, work, work->second_wanted);
    place->given.kept = make_room(place, 1, UPSW_U64, 0).data;
    place->wanted = bring(place, work->wanted, 0);
    place->second_wanted = bring(place, work->second_wanted, 0);
}

/* Both arrays are the backend's. Comparing there spares a large output the trip back. */
static short_text find_fault(upsw_context *ctx, upsw_array out, upsw_array wanted, double tolerance)
{
    short_text fault = {""};
    bool on_gpu = upsw_backend_of(ctx) == UPSW_CUDA;
    out.count = wanted.count;
    if (on_gpu && gpu.same_bytes(ctx, out.data, wanted.data, upsw_bytes(out)))
        return fault;
    if (on_gpu) {
        out = download(ctx, out);
        wanted = download(ctx, wanted);
    }
    size_t at = first_difference(out, wanted, tolerance);
    if (at < out.count)
        fault = text_of("item %zu is %s, not %s", at, item_text(out, at).text,
                        item_text(wanted, at).text);
    if (on_gpu) {
        free(out.data);
        free(wanted.data);
    }
    return fault;
}

static short_text check_answer(const placement *place, const workload *work)
{
    const problem *p = &place->given;
    uint64_t kept = work->wanted.count;
    if (work->counts_output)
        must(p->ctx, upsw_copy(p->ctx, UPSW_ARRAY(p->kept, 1), UPSW_ARRAY(&kept, 1)));
    if (kept != work->wanted.count)
        return text_of("the count is %" PRIu64 ", not %zu", kept, work->wanted.count);
    short_text fault = find_fault(p->ctx, p->out, place->wanted, work->tolerance);
    if (fault.text[0])
        return fault;
    return find_fault(p->ctx, p->second_out, place->second_wanted, work->tolerance);
}

bool can_run(const contest *c, const step *which)
{
    return which->run && (which->kind == ON_CPU || c->gpu);
}

typedef struct {
    const step *which;
    const placement *place;
    problem given;
} entry;

static upsw_status run_entry(const void *argument)
{
    const entry *e = argument;
    return e->which->run(&e->given);
}

static void refill(const void *argument)
{
    const problem *p = &((const entry *)argument)->place->given;
    must(p->ctx, upsw_copy(p->ctx, p->in, p->out));
}

static entry enter(contest *c, const step *which, int block_size)
{
    bool on_host = which->kind == ON_CPU || which->kind == HOST_TO_HOST;
    placement *place = on_host ? &c->on_cpu : &c->on_gpu;
    if (!place->given.ctx)
        place_workload(place, &c->work, on_host ? c->cpu : c->gpu);
    entry e = {which, place, place->given};
    e.given.ctx = which->kind == ON_CPU ? c->cpu : c->gpu;
    e.given.block_size = block_size;
    if (c->work.in_place)
        e.given.in = e.given.out;
    return e;
}

static timed_call call_of(const contest *c, const entry *e)
{
    return (timed_call){e->given.ctx, run_entry, e, .wall_clock = e->place == &c->on_cpu,
                        .prepare = c->work.in_place ? refill : NULL};
}

static void poison_outputs(const problem *p)
{
    poison(p->ctx, p->out);
    poison(p->ctx, p->second_out);
    poison(p->ctx, UPSW_ARRAY(p->kept, 1));
}

outcome run_step(contest *c, const step *which, int block_size, bool careful)
{
    const entry e = enter(c, which, block_size);
    const problem *placed = &e.place->given;
    const timed_call call = call_of(c, &e);
    if (!careful && !c->no_warm_up && !UPSW_EMULATED)
        time_once(call);
    poison_outputs(placed);

    outcome result = {.microseconds = careful ? median_time(call) : time_once(call)};
    result.fault = check_answer(e.place, &c->work);
    if (!careful) {
        upsw_array got = download(placed->ctx, upsw_slice(placed->out, 0, c->work.wanted.count));
        result.ends = ends_text(got);
        free(got.data);
    }
    return result;
}

outcome run_peer(contest *c, const step *which)
{
    const entry e = enter(c, which, 0);
    const problem *placed = &e.place->given;
    if (c->work.in_place)
        refill(&e);
    const upsw_status status = run_entry(&e);
    if (status == UPSW_UNSUPPORTED)
        return (outcome){0};
    must(e.given.ctx, status);
    poison_outputs(placed);

    outcome result = {.microseconds = median_time(call_of(c, &e))};
    result.fault = c->work.peer_fault ? c->work.peer_fault(placed, e.place->wanted)
                                      : check_answer(e.place, &c->work);
    return result;
}

size_t bytes_moved(const workload *work)
{
    return upsw_bytes(work->in) + upsw_bytes(work->second_in) + upsw_bytes(work->wanted) +
           upsw_bytes(work->second_wanted);
}

void close_contest(contest *c)
{
    for (int i = 0; i < c->on_cpu.owned_count; i++)
        free(c->on_cpu.owned[i].data);
    for (int i = 0; i < c->on_gpu.owned_count; i++)
        upsw_free(c->gpu, c->on_gpu.owned[i]);
    free(c->work.in.data);
    free(c->work.second_in.data);
    free(c->work.wanted.data);
    free(c->work.second_wanted.data);
}
