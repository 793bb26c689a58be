// A first kernel: mark the items that are not zero
//
// Write map_to_flags. Every thread of the launch runs it once, and looks after one item: it sets
// flags[i] to 1 if in[i] is not 0, and to 0 if it is. Both arrays have `count` items. The rest of
// the file is for later, and you need not read it.
//
// A thread finds its own i from blockIdx.x (which block it is in), blockDim.x (how many threads a
// block has) and threadIdx.x (which of those it is).
//
// Hint: The blocks before this one hold blockIdx.x * blockDim.x threads. Blocks are launched whole,
// so the last may have threads whose i is `count` or more. Those must do nothing.
#include "steps/3_map_scan_scatter.cu"

#include "scans.h"

static void check_map(trial &t)
{
    const words in = t.random(3);
    t.launch(t.thread_for_each(t.count), map_to_flags, t.input("in", in), t.count,
             t.output("flags", flags_of(in)));
}

int main(int, char **argv)
{
    return grade(argv, {{"map_to_flags", check_map}});
}
