/* The CPU backend on one thread and on all, against vqsort on one, or without Highway std::sort.
 * All sort in place. */
#include "distributions.h"
#include "peers/peers.h"
#include "studies.h"
#include "workloads.h"

static void duel(bench *b, const char *name, size_t count, upsw_type type)
{
    const step vqsort[] = {{"vqsort", ON_CPU, IF_CXX(sort_vqsort)}, {NULL}};
    workload work = keys_workload(fastest_context(b), draw_keys(name, count, type));
    work.parameter = text_of("%s", name);
    work.in_place = true;
    bench_begin(b, work);
    bench_cpu_backend(b, sort_library);
    const char *peer = bench_peers(b, vqsort);
    if (!peer)
        bench_named(b, "std");
    bench_end(b, peer ? peer : "std");
}

void study_cpu(bench *b)
{
    for (size_t count = 1 << 16; count <= 1 << 24 && b->args->backend != UPSW_CUDA; count *= 16) {
        duel(b, "uniform", count, UPSW_U32);
        duel(b, "normal", count, UPSW_F64);
    }
}
