/* The CPU backend on one thread and on all, against vqsort on one, or without Highway std::sort.
 * All sort in place. */
#include "distributions.h"
#include "peers/peers.h"
#include "studies.h"
#include "workloads.h"

#include <upsweep/sort.h>

/* The details are a context with one thread. */
static upsw_status sort_on_one_thread(const problem *p)
{
    return upsw_sort((upsw_context *)p->details, p->in, p->out, 0);
}

static void duel(bench *b, upsw_context *alone, const char *name, size_t count, upsw_type type)
{
    const step vqsort[] = {{"vqsort", ON_CPU, IF_CXX(sort_vqsort)}, {NULL}};
    workload work = keys_workload(fastest_context(b), draw_keys(name, count, type));
    work.parameter = text_of("%s", name);
    work.details = alone;
    work.in_place = true;
    bench_begin(b, work);
    bench_step(b, &(step){"library_one_thread", ON_CPU, sort_on_one_thread}, DEFAULT_BLOCK_SIZE);
    bench_named(b, "library_cpu");
    const char *peer = bench_peers(b, vqsort);
    if (!peer)
        bench_named(b, "std");
    bench_end(b, peer ? peer : "std");
}

void study_cpu(bench *b)
{
    upsw_options options = upsw_default_options();
    options.backend = UPSW_CPU;
    options.threads = 1;
    upsw_context *alone;
    must(NULL, upsw_create_with(&alone, &options));
    for (size_t count = 1 << 16; count <= 1 << 24 && b->args->backend != UPSW_CUDA; count *= 16) {
        duel(b, alone, "uniform", count, UPSW_U32);
        duel(b, alone, "normal", count, UPSW_F64);
    }
    upsw_destroy(alone);
}
