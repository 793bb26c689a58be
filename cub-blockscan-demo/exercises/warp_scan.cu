// Scan within a warp, with shuffles
//
// Write scan_warp, with no shared memory. All 32 lanes of a warp call it, and each gets the sum of
// its own item and those of the earlier lanes.
//
// __shfl_up_sync(0xffffffff, value, distance) gives the `value` of the lane `distance` before this
// one. A lane that has no such lane gets its own back.
//
// A shuffle touches no memory, so the counts after a pass show only the grader's own lines.
//
// Hint: It is the naive scan again, in five rounds. Every lane must make every shuffle, even one
// that has nothing to add, since a later lane wants its value.
#include "steps/2_warp_shuffles.cuh"

#include "common/exercises/exercise.h"

static __global__ void scan_each_warp(const uint32_t *items, uint32_t *sums, size_t count)
{
    const size_t i = upsw::thread_index();
    const uint32_t sum = scan_warp(i < count ? items[i] : 0);
    if (i < count)
        sums[i] = sum;
}

static void check_warps(trial &t)
{
    const words items = t.random();
    words sums = items;
    for (size_t i = 0; i < t.count; i++)
        sums[i] += i % 32 ? sums[i - 1] : 0;
    t.launch(t.thread_for_each(t.count), scan_each_warp, t.input("items", items),
             t.output("sums", sums), t.count);
}

int main(int, char **argv)
{
    return grade(argv, {{"a scan of each warp's items", check_warps}});
}
