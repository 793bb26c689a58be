// Add up an array on a tree
//
// Write sweep_up, which makes one level of the tree. It is launched with the strides 1, 2, 4, ...,
// and a thread for each item. Thread k looks after the item k places before the last. If
// is_right_sibling says so, that item adds to itself its left sibling, which is `stride` places
// before it.
//
//     3 1 7 2  ->  3 4 7 9  ->  3 4 7 13
//
// Hint: With from_end = thread_index(), the right sibling is items[count - 1 - from_end].
// is_right_sibling is false for the threads beyond the array too.
#include "steps/2_work_efficient.cu"

#include "common/exercises/exercise.h"

static void check_up_sweep(trial &t)
{
    const words given = t.random();
    words tree = given;
    for (size_t stride = 1; stride < t.count; stride *= 2)
        for (size_t end = t.count; end > stride; end -= end < 2 * stride ? end : 2 * stride)
            tree[end - 1] += tree[end - 1 - stride];
    uint32_t *items = t.in_place("items", given, tree);
    t.run([&] {
        for (size_t stride = 1; stride < t.count; stride *= 2)
            UPSW_TRY(launch(t.ctx, t.thread_for_each(t.count), sweep_up, items, t.count, stride));
        return UPSW_OK;
    });
}

int main(int, char **argv)
{
    return grade(argv, {{"every level of the up-sweep", check_up_sweep}});
}
