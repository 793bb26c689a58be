/* The greatest keys of an array or of each row, with their indices: by shape, and by input. */
#include "calls.h"
#include "common/reference/sort.h"
#include "distributions.h"
#include "peers/peers.h"
#include "studies.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    size_t k, rows, length;
    upsw_type type;
} top_shape;

/* Each input is a formula of a normal key and its place. */
typedef struct {
    double normal;
    size_t row, column, length;
} key_place;

typedef struct {
    const char *name;
    double (*key)(key_place at);
} top_input;

static double chance(key_place at)
{
    return random_real(9, at.row * at.length + at.column);
}

// clang-format off
static double rounded(key_place at)     { return fmin(floor(at.normal), 1); }
static double all_equal(key_place at)   { return 1; }
static double some_nans(key_place at)   { return chance(at) < 0.1 ? NAN : at.normal; }
static double masked(key_place at)      { return chance(at) < 0.9 ? -INFINITY : at.normal; }
static double five_left(key_place at)   { return at.column % (at.length / 5) != 7 ? -INFINITY : at.normal; }
static double causal(key_place at)      { return at.column > at.row % at.length ? -INFINITY : at.normal; }
static double rising(key_place at)      { return (double)at.column; }
static double falling(key_place at)     { return -(double)at.column; }
// clang-format on

static const top_input normal = {"normal"}, causal_mask = {"causal mask", causal};
static const top_input hard_inputs[] = {{"ties", rounded},
                                        {"all equal", all_equal},
                                        {"10% NaN", some_nans},
                                        {"90% -inf", masked},
                                        {"all but 5 -inf", five_left},
                                        {"ascending", rising},
                                        {"descending", falling},
                                        {NULL}};

static upsw_array draw_rows(top_shape shape, const top_input *input)
{
    upsw_array keys = draw_keys("normal", shape.rows * shape.length, shape.type);
    if (!input->key)
        return keys;
#pragma omp parallel for
    for (size_t i = 0; i < keys.count; i++) {
        key_place at = {upsw_load(keys, i).f64, i / shape.length, i % shape.length, shape.length};
        upsw_store(keys, i, upsw_real(input->key(at)));
    }
    return keys;
}

static bool same_key(upsw_array a, size_t i, upsw_array b, size_t j)
{
    const double first = upsw_load(a, i).f64, second = upsw_load(b, j).f64;
    return first == second || (isnan(first) && isnan(second));
}

/* All are one row's, on the host. There may be no indices. */
static bool is_some_top(upsw_array keys, upsw_array top, upsw_array indices, upsw_array wanted)
{
    upsw_array order = reference_order(top, UPSW_DESCENDING, true);
    bool right = true, *taken = calloc(keys.count + 1, sizeof *taken);
    for (size_t i = 0; right && i < top.count; i++)
        right = same_key(top, upsw_load(order, i).u64, wanted, i);
    for (size_t i = 0; right && i < indices.count; i++) {
        const size_t index = upsw_load(indices, i).u64;
        right = index < keys.count && !taken[index] && same_key(top, i, keys, index);
        taken[right ? index : keys.count] = true;
    }
    free(order.data);
    free(taken);
    return right;
}

static upsw_array row_of(upsw_array items, size_t row, size_t rows)
{
    return upsw_slice(items, row * (items.count / rows), items.count / rows);
}

short_text any_top_fault(const problem *p, upsw_array wanted)
{
    const size_t rows = top_rows(p);
    upsw_array keys = download(p->ctx, upsw_slice(p->in, 0, p->second_out.count ? p->in.count : 0));
    upsw_array top = download(p->ctx, p->out), indices = download(p->ctx, p->second_out);
    wanted = download(p->ctx, wanted);
    size_t row = 0;
    while (row < rows && is_some_top(row_of(keys, row, rows), row_of(top, row, rows),
                                     row_of(indices, row, rows), row_of(wanted, row, rows)))
        row++;
    free(keys.data);
    free(top.data);
    free(indices.data);
    free(wanted.data);
    return row < rows ? text_of("row %zu does not have its greatest keys", row) : (short_text){""};
}

/* The answer is the CPU backend's. */
static void duel(bench *b, top_shape shape, const top_input *input)
{
    static const step peers[] = {{"cub", ON_GPU, IF_TOOLKIT(top_cub)},
                                 {"cub_batched", ON_GPU, IF_TOOLKIT(top_cub_batched)},
                                 {"cub_argmax", ON_GPU, IF_TOOLKIT(top_cub_argmax)},
                                 {NULL}};
    if (!fits_on_gpu(b, shape.rows * shape.length, upsw_type_size(shape.type)))
        return;
    workload work = {text_of("top %zu of %zu x %zu %s", shape.k, shape.rows, shape.length,
                             upsw_type_name(shape.type)),
                     text_of("%s", input->name),
                     .in = draw_rows(shape, input),
                     .wanted = host_array(shape.rows * shape.k, shape.type),
                     .second_wanted = host_array(shape.rows * shape.k, UPSW_I32),
                     .details = &shape.rows,
                     .peer_fault = any_top_fault};
    must(b->cpu, top_library(&(problem){b->cpu, work.in, work.wanted, .details = work.details,
                                        .second_out = work.second_wanted}));
    bench_duel(b, work, top_library, peers);
}

void study_top(bench *b)
{
    const size_t vocabulary = 131072;
    for (size_t count = 1 << 16; count <= LARGE_COUNT; count *= 16)
        duel(b, (top_shape){1000, 1, count, UPSW_F32}, &normal);
    for (size_t rows = 1; rows <= 256; rows *= 16)
        duel(b, (top_shape){50, rows, vocabulary, UPSW_F32}, &normal);
    for (size_t rows = 1; rows <= 256; rows *= 16)
        duel(b, (top_shape){1024, rows, vocabulary, UPSW_F32}, &normal);
    duel(b, (top_shape){1, 256, vocabulary, UPSW_F32}, &normal);
    duel(b, (top_shape){64, 4096, 8192, UPSW_F32}, &normal);
    duel(b, (top_shape){32, 4096, 4096, UPSW_BF16}, &normal);
    duel(b, (top_shape){8, 32768, 256, UPSW_F32}, &normal);
    duel(b, (top_shape){8, 32768, 256, UPSW_BF16}, &normal);
}

void study_top_inputs(bench *b)
{
    const top_shape shapes[] = {{1000, 1, 1 << 24, UPSW_F32},
                                {50, 16, 131072, UPSW_F32},
                                {64, 4096, 8192, UPSW_F32},
                                {8, 32768, 256, UPSW_F32}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        duel(b, shapes[i], &normal);
        for (const top_input *each = hard_inputs; each->name; each++)
            duel(b, shapes[i], each);
    }
    cliffs_of_top(b);
}

void cliffs_of_top(bench *b)
{
    const top_shape attention = {50, 7280, 4609, UPSW_F32};
    duel(b, attention, &normal);
    duel(b, attention, &causal_mask);
}
