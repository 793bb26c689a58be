// Spread a tile over the banks
//
// This scan is right already. Grade it as it stands, and see which lines have bank conflicts. Then
// change `padded` so that blocks of 256 threads have none. It must give each item a word of its
// own, and a later item a later word. Shared memory is small, so leave few words unused.
//
// Hint: Word w is in bank w % 32, so items 32 apart collide. Think of the tile as rows of 32 items,
// and leave out one word after each row.
#include "steps/5_conflict_free.cu"

#include "scans.h"

int main(int, char **argv)
{
    return grade(argv,
                 {{"the whole scan", check_scan<scan_conflict_free>, SIZE_MAX, 1 << 22, true}});
}
