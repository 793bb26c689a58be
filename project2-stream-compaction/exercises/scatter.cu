// Compact an array, given the places
//
// Write scatter. `places` is the exclusive scan of the flags from `map`, so places[i] is the number
// of items before i that are kept. Copy each item that is not 0 to its place in `out`.
//
// `places` has count + 1 items, and there is a thread for each. The last holds the number of items
// kept: let one thread store it in *kept.
//
// Hint: An item that is dropped has the same place as the next one that is kept, so it must not be
// written. Thread `count` has no item of `in` to read.
#include "steps/3_map_scan_scatter.cu"

#include "scans.h"

static void check_scatter(trial &t)
{
    const words in = t.random(3), out = without_zeros(in);
    words flags = flags_of(in);
    flags.push_back(0);
    t.launch(t.thread_for_each(t.count + 1), scatter, t.input("in", in), t.count,
             t.input("places", exclusive_sums(flags)), t.output("out", out),
             t.output<uint64_t>("kept", {(uint32_t)out.size(), 0}));
}

int main(int, char **argv)
{
    return grade(argv, {{"scatter", check_scatter}});
}
