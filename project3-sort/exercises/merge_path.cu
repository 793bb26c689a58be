// Share a merge among threads
//
// Write taken_from_left, a binary search: of the first `done` keys of the merge of two sorted runs,
// how many come from the left run? Of equal keys, the left run's go first.
//
// Then finish merge_shares. The thread writes `to` from `first` up to `end`, and `done` keys of
// this pair's merge come before those. Find where to start in each run, and merge from there.
//
// Hint: The answer is at least done - right.count, and at most min(done, left.count). A guess m is
// too small if left.keys[m] <= right.keys[done - 1 - m]. While you merge, either run may run out.
#include "steps/2_merge_path.cu"

#include "common/exercises/exercise.h"

#include <algorithm>

static __global__ void search_each(sorted_run left, sorted_run right, uint32_t *taken)
{
    const size_t done = thread_index();
    if (done <= left.count + right.count)
        taken[done] = taken_from_left(left, right, done);
}

static words sorted(words keys)
{
    std::sort(keys.begin(), keys.end());
    return keys;
}

static void check_search(trial &t)
{
    const words keys = t.random();
    const auto middle = keys.begin() + (t.count + 1) / 2;
    const words left = sorted({keys.begin(), middle}), right = sorted({middle, keys.end()});
    words taken = {0};
    for (size_t l = 0, r = 0; l + r < t.count; taken.push_back(l))
        (r == right.size() || (l < left.size() && left[l] <= right[r]) ? l : r)++;
    t.launch(t.thread_for_each(t.count + 1), search_each,
             sorted_run{t.input("left.keys", left), left.size()},
             sorted_run{t.input("right.keys", right), right.size()}, t.output("taken", taken));
}

static void check_sort(trial &t)
{
    const words keys = t.random();
    t.run_step(sort_merge_path, keys, sorted(keys));
}

int main(int, char **argv)
{
    return grade(argv, {{"taken_from_left, with each value of `done`", check_search},
                        {"the whole sort", check_sort}});
}
