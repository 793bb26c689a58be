/* Times sorts that overwrite their input. */
#include "host_sorts.h"
#include "common/bench/timer.h"
#include "peers/peers.h"
#include "verify.h"

#include <stdlib.h>
#include <upsweep/sort.h>

static upsw_status sort_host(const problem *p)
{
    return upsw_sort_host(p->ctx, input_in_output(p), 0);
}

const step host_hybrid = {"hybrid", HOST_TO_HOST, IF_CUDA(sort_hybrid)};
const step host_thrust = {"thrust", HOST_TO_HOST, IF_TOOLKIT(sort_thrust)};
const step host_std = {"std", ON_CPU, IF_CXX(sort_std)};
const step host_library = {"library", HOST_TO_HOST, ALWAYS(sort_host)};

typedef struct {
    const step *which;
    upsw_array keys;
    problem in_place;
} host_sort;

static void restore(const void *argument)
{
    const host_sort *sort = argument;
    upsw_copy_on_host(sort->in_place.ctx, sort->keys.data, sort->in_place.in.data,
                      upsw_bytes(sort->keys));
}

static upsw_status run(const void *argument)
{
    const host_sort *sort = argument;
    return sort->which->run(&sort->in_place);
}

outcome time_host_sort(upsw_context *ctx, const step *which, upsw_array keys, hybrid_plan plan)
{
    upsw_array items = host_array(keys.count, keys.type);
    host_sort sort = {which, keys, {ctx, items, items, .details = &plan}};
    timed_call call = {ctx, run, &sort, .wall_clock = true, .prepare = restore};
    outcome result = {median_time(call)};
    result.fault = sort_fault(&(sort_answer){keys, upsw_by_rows(keys.count), 0, items});
    result.ends = ends_text(items);
    free(items.data);
    return result;
}
