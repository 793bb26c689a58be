/* One round of the hybrid sort, which merges sorted runs in pairs. CPU and GPU threads run this
 * same code, a pair each. Keys are compared by rank, which orders every type as unsigned integers.
 */
#pragma once

#include "common/lib/order/key_order.h"

typedef struct {
    void *from, *to;
    size_t count, key_size;
    key_order order;
    size_t run; /* the length of each sorted run in `from`; the last may be shorter */
} merge_round;

#define WIDTH 8
#include "merge_pair_template.h"
#define WIDTH 16
#include "merge_pair_template.h"
#define WIDTH 32
#include "merge_pair_template.h"
#define WIDTH 64
#include "merge_pair_template.h"

UPSW_HOST_DEVICE static inline size_t pair_count(merge_round round)
{
    return (round.count + 2 * round.run - 1) / (2 * round.run);
}

UPSW_HOST_DEVICE static inline void merge_pair(merge_round round, size_t pair)
{
    size_t start = 2 * round.run * pair, left = round.count - start;
    size_t middle = left < round.run ? round.count : start + round.run;
    size_t end = left < 2 * round.run ? round.count : middle + round.run;
    switch (round.key_size) {
    case 1:
        merge_8(round, start, middle, end);
        break;
    case 2:
        merge_16(round, start, middle, end);
        break;
    case 4:
        merge_32(round, start, middle, end);
        break;
    default:
        merge_64(round, start, middle, end);
    }
}

static inline merge_round next_round(merge_round round)
{
    merge_round next = round;
    next.from = round.to;
    next.to = round.from;
    next.run *= 2;
    return next;
}

#ifdef __cplusplus
extern "C" {
#endif

/* Takes `first.from` to the GPU, merges there until runs have `last_run` keys, and brings those
 * back to `first.to`. */
upsw_status merge_on_gpu(upsw_context *ctx, merge_round first, size_t last_run, int block_size);

#ifdef __cplusplus
}
#endif
