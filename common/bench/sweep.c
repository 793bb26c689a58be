/* Runs the sweep as contests whose arrays are on the GPU already. */
#include "sweep.h"

#include <stdlib.h>
#include <string.h>

enum {
    SMALLEST = 1 << 8,
    LARGEST = 1 << 30,
    LARGEST_EMULATED = 1 << 12,
    LARGEST_ON_CPU = 1 << 16,
    BYTES_AN_ITEM = 10 /* the widest input's 8, and a margin for a sort's tables */
};

typedef struct {
    input_maker *make;
    upsw_array items;
} input;

static size_t size_after(size_t count)
{
    size_t power = SMALLEST;
    while (power <= count / 2)
        power *= 2;
    return count == power ? (power * 7 / 5) | 1 : 2 * power;
}

static upsw_array move_to_gpu(upsw_context *ctx, upsw_array host_items)
{
    upsw_array items = upload(ctx, host_items);
    free(host_items.data);
    return items;
}

static void load_input(upsw_context *ctx, input *held, input_maker *make, size_t count)
{
    if (held->make == make)
        return;
    upsw_free(ctx, held->items);
    *held = (input){make, make ? move_to_gpu(ctx, make(count)) : (upsw_array){0}};
}

/* Each segment starts somewhere in its own stretch of `mean_length` items. */
static upsw_array random_offsets(size_t count, size_t mean_length)
{
    const size_t segments = count < mean_length ? 1 : count / mean_length;
    upsw_array offsets = host_array(segments + 1, UPSW_I32);
    int32_t *starts = offsets.data;
    starts[0] = 0;
    for (size_t i = 1; i < segments; i++)
        starts[i] = (int32_t)(i * mean_length + random_word(7, i) % mean_length);
    starts[segments] = (int32_t)count;
    return offsets;
}

static void answer_on_cpu(bench *b, const swept_call *call, const problem *p)
{
    uint64_t kept = 0;
    problem host = {b->cpu,
                    .in = download(p->ctx, p->in),
                    .out = host_array(p->out.count, p->out.type),
                    .second_in = download(p->ctx, p->second_in),
                    .second_out = host_array(p->second_out.count, p->second_out.type),
                    .kept = &kept,
                    .details = p->details};
    must(b->cpu, call->library(&host));
    must(p->ctx, upsw_copy(p->ctx, host.out, p->out));
    must(p->ctx, upsw_copy(p->ctx, host.second_out, p->second_out));
    must(p->ctx, upsw_copy(p->ctx, UPSW_ARRAY(&kept, 1), UPSW_ARRAY(p->kept, 1)));
    free(host.in.data);
    free(host.out.data);
    free(host.second_in.data);
    free(host.second_out.data);
}

/* Writes the answer to the placement's room for it, and trims that room to fit. */
static void find_answer(bench *b, const swept_call *call, placement *place)
{
    problem p = place->given;
    p.out.data = place->wanted.data;
    p.second_out.data = place->second_wanted.data;
    upsw_status status = UPSW_UNSUPPORTED;
    if (p.in.count > LARGEST_ON_CPU && call->peers->run)
        status = call->peers->run(&p);
    if (status == UPSW_OK && call->peer_fault) /* which will set the two against each other */
        status = call->library(&p);
    if (status == UPSW_UNSUPPORTED)
        answer_on_cpu(b, call, &p);
    else
        must(p.ctx, status);

    uint64_t kept = p.out.count;
    if (call->counts_output)
        must(p.ctx, upsw_copy(p.ctx, UPSW_ARRAY(p.kept, 1), UPSW_ARRAY(&kept, 1)));
    place->wanted.count = kept;
    place->second_wanted.count = p.second_out.count ? kept : 0;
}

/* What a contest needs to know of an array that it neither places nor frees. */
static upsw_array outline(upsw_array array)
{
    return upsw_view(NULL, array.count, array.type);
}

static void bench_size(bench *b, const swept_call *call, placement place, size_t count)
{
    problem *p = &place.given;
    p->in.count = p->out.count = count;
    p->second_in.count = call->make_second_in ? count : 0;
    p->second_out.count = call->two_outputs ? count : 0;
    if (call->mean_length) {
        p->second_in = move_to_gpu(b->gpu, random_offsets(count, call->mean_length));
        place.owned[place.owned_count++] = p->second_in;
    }
    if (call->shape)
        call->shape(p);
    find_answer(b, call, &place);

    bench_begin(b,
                (workload){text_of("%s", call->name), .in = outline(p->in),
                           .second_in = outline(p->second_in), .wanted = outline(place.wanted),
                           .second_wanted = outline(place.second_wanted),
                           .counts_output = call->counts_output, .peer_fault = call->peer_fault});
    b->current.on_gpu = place;
    bench_step(b, &(step){"library", ON_GPU, call->library}, DEFAULT_BLOCK_SIZE);
    bench_end(b, bench_peers(b, call->peers));
}

static void bench_sizes(bench *b, const swept_call *call, problem given, size_t first)
{
    placement place = {given};
    upsw_array kept,
        *rooms[] = {&place.given.out, &place.wanted, &place.given.second_out, &place.second_wanted};
    const int room_count = call->two_outputs ? 4 : 2;
    for (int i = 0; i < room_count; i++)
        must(b->gpu, upsw_alloc(b->gpu, rooms[i], given.in.count, given.in.type));
    must(b->gpu, upsw_alloc(b->gpu, &kept, 1, UPSW_U64));
    place.given.kept = kept.data;

    for (size_t count = first; count <= given.in.count; count = size_after(count))
        bench_size(b, call, place, count);

    for (int i = 0; i < room_count; i++)
        upsw_free(b->gpu, *rooms[i]);
    upsw_free(b->gpu, kept);
}

void sweep(bench *b, const swept_call *calls)
{
    const char *only = option_text(b->args, "case");
    const size_t size = option_number(b->args, "size", 0, 1, LARGEST);
    size_t last = option_number(b->args, "largest", UPSW_EMULATED ? LARGEST_EMULATED : LARGEST,
                                SMALLEST, LARGEST);
    const swept_call *call = calls;
    while (only && call->name && !strstr(call->name, only))
        call++;
    if (!call->name)
        quit_with_usage("no call of the sweep has '%s' in its name", only);
    if (!b->gpu)
        return;
    const size_t first = size ? size : SMALLEST;
    for (last = size ? size : last; last >= first && !bench_fits(b, last * BYTES_AN_ITEM);)
        last /= 2;

    input in = {NULL}, second_in = {NULL};
    for (; call->name && last >= first; call++) {
        if (only && !strstr(call->name, only))
            continue;
        load_input(b->gpu, &second_in, call->make_second_in, last);
        load_input(b->gpu, &in, call->make_in, last);
        problem given = {b->gpu, in.items, .second_in = second_in.items, .details = call->details};
        bench_sizes(b, call, given, first);
    }
    upsw_free(b->gpu, in.items);
    upsw_free(b->gpu, second_in.items);
}
