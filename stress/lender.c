/* Lends blocks whose sizes are powers of two. */
#include "lender.h"
#include "common/cli/program.h"
#include "common/test/arrays.h"

enum { ALIGNMENT = 16, SMALLEST_BLOCK = 1 << 17 };

static void *lend(void *user, size_t bytes, void *stream)
{
    lender *from = user;
    if (from->until_failure > 0 && --from->until_failure == 0)
        return NULL;
    size_t size = SMALLEST_BLOCK;
    while (size < ALIGNMENT + bytes)
        size *= 2;
    for (int i = 0; i < MOST_BLOCKS; i++) {
        upsw_array *memory = &from->blocks[i].memory;
        if (!memory->data)
            must(from->ctx, upsw_alloc(from->ctx, memory, size, UPSW_U8));
        if (memory->count == size && !from->blocks[i].lent) {
            from->blocks[i].lent = true;
            from->loans++;
            poison(from->ctx, upsw_slice(*memory, ALIGNMENT, bytes));
            return (char *)memory->data + ALIGNMENT;
        }
    }
    quit(EXIT_FAILED, "the library holds %zu allocations", from->loans);
}

static void take_back(void *user, void *memory)
{
    lender *from = user;
    for (int i = 0; i < MOST_BLOCKS; i++) {
        if (from->blocks[i].lent && from->blocks[i].memory.data == (char *)memory - ALIGNMENT) {
            from->blocks[i].lent = false;
            from->loans--;
            return;
        }
    }
    quit(EXIT_FAILED, "the library released memory that it does not hold");
}

upsw_allocator allocator_of(lender *from)
{
    return (upsw_allocator){lend, take_back, from};
}

void close_lender(lender *from)
{
    for (int i = 0; i < MOST_BLOCKS; i++)
        upsw_free(from->ctx, from->blocks[i].memory);
    upsw_destroy(from->ctx);
}
