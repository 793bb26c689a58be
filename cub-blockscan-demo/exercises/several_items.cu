// Scan several items a thread
//
// Write scan_several_items. Each thread brings `count` neighbouring items, and thread 0 has the
// first of them. Replace each item with the sum of all that come before it in the block, and return
// the block's total. Call scan_by_warps only once.
//
// Hint: Scan the threads' own sums. That tells a thread what comes before its first item, and a
// plain loop does the rest.
#include "steps/3_several_items.cuh"

#include "blocks.h"

int main(int, char **argv)
{
    return grade(argv, {{"a scan of 3 items a thread", check_blocks<scan_several_items, 3>},
                        {"a scan of 4 items a thread", check_blocks<scan_several_items, 4>}});
}
