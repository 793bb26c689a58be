/* Expands steps.def into tables. */
#include "steps.h"

#define BLOCK_SCAN(name, fewest, builds, function) {#name, IN_BLOCKS, builds(function)},
const step block_scan_steps[] = {
#include "steps.def"
    {NULL}};
#undef BLOCK_SCAN

bool has_shape(const step *which, int threads)
{
#define BLOCK_SCAN(name, fewest, ...) fewest,
    static const int fewest_threads[] = {
#include "steps.def"
    };
    return threads >= fewest_threads[which - block_scan_steps];
}
