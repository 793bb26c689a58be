// Puts the three plain block scans into the kernel that times them.
#include "1_shared_memory.cuh"
#include "2_warp_shuffles.cuh"
#include "3_several_items.cuh"
#include "timed_scan.cuh"

template <uint32_t (*Scan)(uint32_t item, uint32_t *total)>
struct one_item_scan {
    template <int Threads>
    __device__ static uint32_t exclusive_sum(uint32_t (&items)[1])
    {
        uint32_t total;
        items[0] = Scan(items[0], &total);
        return total;
    }
};

struct several_items_scan {
    template <int Threads, int Items>
    __device__ static uint32_t exclusive_sum(uint32_t (&items)[Items])
    {
        return scan_several_items(items, Items);
    }
};

upsw_status block_scan_shared_memory(const problem *p)
{
    return launch_timed_scan<one_item_scan<scan_in_shared_memory>, TILE_SIZE>(p);
}

upsw_status block_scan_warp_shuffles(const problem *p)
{
    return launch_timed_scan<one_item_scan<scan_by_warps>, TILE_SIZE>(p);
}

upsw_status block_scan_several_items(const problem *p)
{
    return launch_timed_scan<several_items_scan, ONE_WARP>(p);
}
