// Scan a block, from scans of its warps
//
// Write scan_by_warps. In every thread, it returns the sum of the earlier threads' items, and sets
// *total to the sum of them all. Scan each warp with scan_warp, put each warp's sum in `warp_sums`,
// and let one warp scan those.
//
// Hint: Lane 31 knows its warp's sum. A block may have fewer than 32 warps, so the other lanes of
// the scanning warp must bring 0 and not a word that nothing wrote. It takes two barriers.
#include "steps/2_warp_shuffles.cuh"

#include "blocks.h"

int main(int, char **argv)
{
    return grade(argv,
                 {{"a scan of each block's items", check_blocks<of_one_item<scan_by_warps>>}});
}
