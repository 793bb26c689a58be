/* The studies of the bench command. */
#pragma once

#include "common/bench/sweep.h"
#include "host_sorts.h"

extern const study studies[];

enum { LARGE_COUNT = 1 << 28 };

/* The studies in study_*.c. */
void study_headline(bench *b);
void study_small(bench *b);
void study_segments(bench *b);
void study_top(bench *b);
void study_top_inputs(bench *b);
void study_groups(bench *b);
void study_cliffs(bench *b);
void study_cpu(bench *b);
void study_threads(bench *b);
void study_hand_over(bench *b);
void study_hybrid(bench *b);
void study_sweep(bench *b);

/* The context that makes workloads' answers soonest. */
upsw_context *fastest_context(const bench *b);

/* Whether there is a GPU, and room for `count` keys with `item_size` bytes each. */
bool fits_on_gpu(const bench *b, size_t count, size_t item_size);

/* Times the named step of the ladder in the current contest, at the default block size. */
void bench_named(bench *b, const char *name);

/* The library against CUB, on keys of the named distribution. */
void duel_on_keys(bench *b, const char *distribution_name, size_t count, upsw_type type);

/* The same on `keys`, alone or with their indices. Each takes over the array, and needs a GPU. */
void duel_on_sort(bench *b, const char *name, upsw_array keys);
void duel_with_indices(bench *b, const char *name, upsw_array keys);

/* Parts of study_cliffs. */
void cliffs_of_top(bench *b);
void cliffs_of_segments(bench *b);

/* Lets a top-k come in any order, and take any of the keys that tie. */
peer_judge any_top_fault;

/* A row for bench_record. Its time is 0 if the sort was left out, or was wrong. */
result_row bench_host_sort(bench *b, const step *which, upsw_array keys, hybrid_plan plan);
