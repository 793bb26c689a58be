// Scan within a block, with barriers
//
// Write scan_in_shared_memory. Every thread of a block calls it with one item. It returns the sum
// of the earlier threads' items, and sets *total to the sum of them all. Each thread has a `total`
// of its own, so every one must set it.
//
// Use the naive scan, in the shared array `sums`: in each round every thread adds the word
// `distance` before its own, and the distance doubles. __syncthreads() waits for the whole block.
//
// Hint: A round has two halves. All threads read the earlier word into a variable, and only when
// all have read may any write. That makes two barriers a round, and neither may be inside an `if`.
// At the end a thread's word includes its own item.
#include "steps/1_shared_memory.cuh"

#include "blocks.h"

int main(int, char **argv)
{
    return grade(
        argv, {{"a scan of each block's items", check_blocks<of_one_item<scan_in_shared_memory>>}});
}
