// Scan an array in log n passes
//
// First write add_earlier, which makes one pass: to[i] is from[i] plus the item `distance` before
// it, or just from[i] where there is no such item.
//
// Then finish scan_naive, which runs on the CPU. Launch one pass for each distance 1, 2, 4, ...
// that is less than `count`. The items start in `current`, and `next` is a second array of the same
// size. The launch of shift_right shows how to launch a kernel.
//
// Hint: Each pass reads `current` and writes `next`, and then std::swap(current, next) lets the
// following pass read what this one wrote. In the kernel, test i >= distance: the unsigned i -
// distance is never negative.
#include "steps/1_naive.cu"

#include "scans.h"

static void check_pass(trial &t)
{
    const size_t distance = 2;
    const words from = t.random();
    words to = from;
    for (size_t i = distance; i < t.count; i++)
        to[i] += from[i - distance];
    t.launch(t.thread_for_each(t.count), add_earlier, t.input("from", from), t.output("to", to),
             t.count, distance);
}

int main(int, char **argv)
{
    return grade(argv, {{"add_earlier, with a distance of 2", check_pass},
                        {"the whole scan", check_scan<scan_naive>}});
}
