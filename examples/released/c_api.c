/* Makes every call of version 0.1.0's C API, and prints the results. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <upsweep.h>

enum { COUNT = 8, MOST_ARRAYS = 32, MOST_SHOWN = 32 };

static upsw_context *ctx;
static upsw_array arrays[MOST_ARRAYS], counter;
static int array_count;

static void must(upsw_status status)
{
    if (status != UPSW_OK) {
        fprintf(stderr, "%s\n", upsw_last_error(ctx));
        exit(EXIT_FAILURE);
    }
}

static upsw_array room(size_t count, upsw_type type)
{
    must(upsw_alloc(ctx, &arrays[array_count], count, type));
    return arrays[array_count++];
}

static upsw_array upload(upsw_array host)
{
    upsw_array array = room(host.count, host.type);
    must(upsw_copy(ctx, host, array));
    return array;
}

/* Prints an array of i32, i64 or f32 that a call has written. */
static void show(const char *name, upsw_status status, upsw_array array)
{
    union {
        int32_t i32[MOST_SHOWN];
        int64_t i64[MOST_SHOWN];
        float f32[MOST_SHOWN];
    } host;
    must(status);
    must(upsw_copy(ctx, array, upsw_view(&host, array.count, array.type)));
    printf("%s %s", name, upsw_type_name(array.type));
    for (size_t i = 0; i < array.count; i++)
        if (array.type == UPSW_F32)
            printf(" %g", host.f32[i]);
        else
            printf(" %lld", (long long)(array.type == UPSW_I64 ? host.i64[i] : host.i32[i]));
    printf("\n");
}

/* The same, up to the count that the call has left in `counter`. */
static void show_counted(const char *name, upsw_status status, upsw_array array)
{
    uint64_t count;
    must(status);
    must(upsw_copy(ctx, counter, UPSW_ARRAY(&count, 1)));
    show(name, status, upsw_slice(array, 0, count));
}

static upsw_array items, reals, keys, heads, offsets, out, real_out, wide;

static void scans(void)
{
    upsw_array one = upsw_slice(out, 0, 1);
    show("scan", upsw_scan(ctx, items, out, UPSW_SUM, UPSW_EXCLUSIVE), out);
    show("widened", upsw_scan(ctx, items, wide, UPSW_SUM, 0), wide);
    show("product", upsw_scan(ctx, reals, real_out, UPSW_PRODUCT, 0), real_out);
    show("scan_from", upsw_scan_from(ctx, upsw_int(4), items, out, UPSW_MAX, 0), out);
    show("reduce", upsw_reduce(ctx, items, one, UPSW_MIN), one);
}

static void selections(void)
{
    uint64_t *kept = counter.data;
    upsw_rule small = upsw_keep_if(UPSW_LESS_EQUAL, upsw_real(0.5));
    show_counted("compact", upsw_compact(ctx, items, out, kept), out);
    show_counted("select", upsw_select(ctx, small, reals, real_out, kept), real_out);
    show_counted("masked", upsw_select(ctx, upsw_keep_masked(heads), items, out, kept), out);
    show_counted("unique", upsw_select_indices(ctx, upsw_keep_unique(), keys, wide, kept), wide);
    show("partition", upsw_partition(ctx, upsw_keep_nonzero(), items, out, kept), out);
    show("gather", upsw_gather(ctx, reals, keys, real_out), real_out);
    show("records", upsw_gather_records(ctx, 8, items, upsw_slice(keys, 2, 4), out), out);
}

static void segments(void)
{
    uint64_t *count = counter.data;
    upsw_array totals = upsw_slice(out, 0, offsets.count - 1), starts = upsw_slice(wide, 0, 5);
    upsw_segments by_offsets = upsw_by_offsets(offsets), by_heads = upsw_by_heads(heads);
    show("by_keys", upsw_segmented_scan(ctx, upsw_by_keys(keys), items, out, UPSW_SUM, 0), out);
    show("by_rows", upsw_segmented_scan(ctx, upsw_by_rows(4), items, out, UPSW_MAX, 0), out);
    show("by_heads",
         upsw_segmented_scan_from(ctx, by_heads, upsw_uint(2), items, out, UPSW_PRODUCT, 0), out);
    show("by_offsets", upsw_segmented_reduce(ctx, by_offsets, items, totals, UPSW_SUM), totals);
    show_counted("by_key", upsw_reduce_by_key(ctx, keys, reals, out, real_out, UPSW_MAX, count),
                 real_out);
    show_counted("its_keys", UPSW_OK, out);
    show_counted("by_head", upsw_reduce_by_heads(ctx, heads, items, out, UPSW_SUM, count), out);
    show_counted("run_lengths", upsw_run_lengths(ctx, keys, out, wide, count), wide);
    show("offsets", upsw_offsets_from_keys(ctx, keys, starts), starts);
}

static void sorts(void)
{
    upsw_array top = upsw_slice(out, 0, 4), places = upsw_slice(wide, 0, 4);
    upsw_segments rows = upsw_by_rows(4), by_offsets = upsw_by_offsets(offsets);
    float host[] = {2, NAN, -1, INFINITY};
    show("sort", upsw_sort(ctx, reals, real_out, UPSW_DESCENDING), real_out);
    show("pairs", upsw_sort_pairs(ctx, items, reals, out, real_out, 0), real_out);
    show("argsort", upsw_argsort(ctx, items, wide, UPSW_DESCENDING), wide);
    show("with_indices", upsw_sort_with_indices(ctx, items, out, wide, 0), wide);
    show("top", upsw_top(ctx, items, top, places, UPSW_DESCENDING), places);
    show("merge", upsw_merge(ctx, offsets, upsw_slice(keys, 0, 4), out, 0), out);
    show("host", upsw_sort_host(ctx, UPSW_ARRAY(host, 4), 0), UPSW_ARRAY(host, 4));
    show("segments", upsw_segmented_sort(ctx, by_offsets, items, out, 0), out);
    show("their_order", upsw_segmented_argsort(ctx, rows, items, wide, 0), wide);
    show("both", upsw_segmented_sort_with_indices(ctx, by_offsets, items, out, wide, 0), wide);
    show("their_tops", upsw_segmented_top(ctx, rows, 2, items, top, places, 0), top);
}

static void flock(void)
{
    upsw_flock_model model = upsw_default_flock_model();
    model.box = 8;
    model.boundary = UPSW_PERIODIC;
    model.cohesion = (upsw_flock_rule){.radius = 4, .weight = 0.02f};
    upsw_flock *boids;
    must(upsw_flock_create(ctx, &boids, &model, 4, 7));
    upsw_array state = room(upsw_flock_count(boids) * UPSW_BOID_FLOATS, UPSW_F32);
    upsw_array counts = room(4, UPSW_U32);
    show("placed", upsw_flock_get_state(boids, state), state);
    must(upsw_flock_step(boids, 9));
    must(upsw_flock_set_state(boids, state));
    must(upsw_flock_step(boids, 3));
    show("stepped", upsw_flock_get_state(boids, state), state);
    show("neighbours", upsw_flock_neighbours(boids, counts), counts);
    upsw_flock_destroy(boids);
}

int main(void)
{
    must(upsw_create(&ctx, UPSW_CPU));
    printf("%d %.3s\n", upsw_backend_of(ctx), upsw_describe(ctx));
    upsw_destroy(ctx);

    upsw_options options = upsw_default_options();
    options.threads = 2;
    must(upsw_create_with(&ctx, &options));
    must(upsw_set_stream(ctx, NULL));
    items = upload(UPSW_ARRAY(((int32_t[]){1, 5, 0, 1, -2, 0, 3, 5}), COUNT));
    reals = upload(UPSW_ARRAY(((float[]){0.1f, -7, 2.5f, 0.5f, 30, 0.3f, -1, 9}), COUNT));
    keys = upload(UPSW_ARRAY(((int32_t[]){0, 0, 0, 1, 1, 3, 3, 3}), COUNT));
    heads = upload(UPSW_ARRAY(((uint8_t[]){1, 0, 0, 255, 0, 0, 1, 0}), COUNT));
    offsets = upload(UPSW_ARRAY(((int32_t[]){0, 3, 3, 8}), 4));
    out = room(COUNT, UPSW_I32);
    real_out = room(COUNT, UPSW_F32);
    wide = room(COUNT, UPSW_I64);
    counter = room(1, UPSW_U64);

    scans();
    selections();
    segments();
    sorts();
    flock();
    printf("refused %d\n", upsw_scan(ctx, items, real_out, UPSW_SUM, 0));
    for (int type = UPSW_I8; type <= UPSW_BF16; type++)
        printf("type %d %s %zu\n", type, upsw_type_name(type), upsw_type_size(type));

    must(upsw_wait(ctx));
    while (array_count > 0)
        upsw_free(ctx, arrays[--array_count]);
    upsw_destroy(ctx);
    return 0;
}
