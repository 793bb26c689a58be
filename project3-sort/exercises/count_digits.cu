// Count digits with atomics
//
// Finish count_tiles. One warp counts the digits of the keys from tile * tile_size up to `end`;
// pass.digit_at(i) gives key i's. `counts` is this warp's own row of `digits` words in shared
// memory. When they are counted, store each digit's count in pass.places[digit * pass.tiles +
// tile].
//
// atomicAdd(&word, 1) adds safely where several threads may want one word. __syncwarp() is a
// barrier for one warp, and lane_index() gives a thread's lane.
//
// Hint: There are three loops: clear, count and store, with __syncwarp() between them. In each, a
// lane starts at lane_index() and steps by warp_size, so that the warp reads neighbouring words.
#include "steps/4_radix_byte.cu"

#include "common/exercises/exercise.h"

static void check_counts(trial &t)
{
    const words keys = t.random();
    const size_t tiles = pieces_of(t.count, tile_size);
    words counts(digits * tiles);
    for (size_t i = 0; i < t.count; i++)
        counts[keys[i] % digits * tiles + i / tile_size]++;
    grid warp_for_each = t.thread_for_each(tiles * warp_size);
    warp_for_each.shared_bytes = t.block_size / warp_size * sizeof(uint32_t[digits]);
    t.launch(warp_for_each, count_tiles,
             radix_pass{t.input("from", keys), t.count, tiles, 0, t.output("places", counts)});
}

int main(int, char **argv)
{
    return grade(argv, {{"count_tiles, for the lowest byte", check_counts}});
}
