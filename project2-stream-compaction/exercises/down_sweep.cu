// Turn the tree into a scan
//
// Write sweep_down. It meets the same siblings as sweep_up, with the strides in reverse order. The
// right sibling's place holds the sum of all that comes before both, and the left one's holds the
// sum of its own items. Leave in each place the sum of all that comes before that sibling.
//
//     3 4 7 0  ->  3 0 7 4  ->  0 3 4 11
//
// Hint: What comes before both is what comes before the left one. The right one has the left one's
// items before it as well. Read both places before you write either.
#include "steps/2_work_efficient.cu"

#include "scans.h"

int main(int, char **argv)
{
    return grade(argv, {{"the whole scan", check_scan<scan_work_efficient>}});
}
