// Compact in one pass, with ballots
//
// Finish compact_in_one_pass. Each warp holds `rows` rows of 32 neighbouring items, and items[row]
// is this lane's item of a row. Write the items that are not 0 to `out`, in their order, and let
// the thread for which is_last_thread() is true store their number in *kept.
//
// Every thread must call sum_before_warp(n, posts) once, where n is the number of items that its
// whole warp keeps. It gives the number that all earlier warps keep.
//
// Hint: __ballot_sync(all_lanes, items[row] != 0) gives every lane a word with a bit for each lane
// that keeps its item. __popc(word) counts the bits, and lanes_before(word) counts those of earlier
// lanes.
#include "steps/6_single_pass_compaction.cu"

#include "common/exercises/exercise.h"

static void check_compaction(trial &t)
{
    const words in = t.random(3), out = without_zeros(in);
    t.run_step(compact_single_pass, in, out, t.output<uint64_t>("kept", {(uint32_t)out.size(), 0}));
}

int main(int, char **argv)
{
    return grade(argv, {{"the whole compaction", check_compaction}});
}
