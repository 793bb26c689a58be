// Launch only the threads that have work
//
// Write both sweeps again. This time there is a thread for each pair of siblings, and not for each
// item. Thread 0 has the pair that ends at the last item, thread 1 has the pair before that, and so
// on. A pair whose left sibling would lie before item 0 is skipped.
//
// Hint: A pair covers 2 * stride items, so thread k's right sibling is k * 2 * stride places before
// the last item. The last block has spare threads, and one test stops those too.
#include "steps/3_active_threads.cu"

#include "scans.h"

int main(int, char **argv)
{
    return grade(argv, {{"the whole scan", check_scan<scan_active_threads>}});
}
