// Merrill and Garland's decoupled look-back, plainly: how a block learns the sum of all the tiles
// before its own, within one launch.
//
// A block posts its tile's own sum at once, which depends on nobody. It then adds up its
// predecessors' posts, nearest first, until it meets one that covers everything from the start; and
// posts such a prefix itself. It waits only for lower-numbered blocks, which have started already.
#pragma once

#include "steps.h"

#include <upsweep/device/block_scan.cuh>
#include <upsweep/device/launch.cuh>

// A warp holds this many rows of 32 neighbouring items, so that each look-back serves many items.
constexpr int rows = 8;

__device__ inline size_t index_in_row(int row)
{
    size_t warp = upsw::thread_index() / upsw::warp_size;
    return (warp * rows + row) * upsw::warp_size + upsw::lane_index();
}

// A post is a status above a 32-bit sum. They share a word so that they arrive together, and it is
// volatile so that every access goes past L1, to where other blocks see it.
using post = volatile uint64_t;
constexpr uint64_t nothing_yet = 0, own_sum = 1ull << 32, whole_prefix = 2ull << 32;

// Waits until a tile has posted. Before the first tile stands a whole prefix, of 0.
__device__ inline uint64_t wait_for_post(post *posts, int tile)
{
    uint64_t seen = tile < 0 ? whole_prefix : nothing_yet;
    while (seen == nothing_yet)
        seen = posts[tile];
    return seen;
}

// The sum of all the tiles before this block's. All the lanes of one warp call, and each gets it.
__device__ inline uint32_t look_back(post *posts)
{
    // begin exercise look_back
    // The warp reads 32 posts at a time, with the nearest in lane 0.
    uint32_t before = 0;
    for (int tile = (int)blockIdx.x - 1 - upsw::lane_index();; tile -= upsw::warp_size) {
        uint64_t seen = wait_for_post(posts, tile);
        unsigned prefixes = __ballot_sync(upsw::all_lanes, seen >= whole_prefix);
        bool covered = upsw::lanes_before(prefixes) > 0; // by a nearer prefix
        before += upsw::warp_reduce(covered ? 0 : (uint32_t)seen, upsw::sum<uint32_t>());
        if (prefixes)
            return before;
    }
    // end exercise; the starter has: return 0;
}

// Given each warp's sum, gives the sum of all earlier warps in the grid. Every thread must call.
__device__ inline uint32_t sum_before_warp(uint32_t warp_sum, post *posts)
{
    __shared__ uint32_t before_tile;
    bool speaks_for_warp = upsw::lane_index() == upsw::warp_size - 1;
    auto tile = upsw::block_scan(speaks_for_warp ? warp_sum : 0, upsw::sum<uint32_t>());
    if (upsw::warp_index() == 0) {
        if (speaks_for_warp)
            posts[blockIdx.x] = own_sum | tile.total;
        uint32_t before = look_back(posts);
        if (speaks_for_warp) {
            posts[blockIdx.x] = whole_prefix | (before + tile.total);
            before_tile = before;
        }
    }
    __syncthreads();
    return before_tile + tile.before;
}

// Launches `kernel(in, out, count, posts, more...)` on blank posts. Even no items get a block.
template <class Kernel, class... More>
upsw_status launch_single_pass(const problem *p, Kernel kernel, More... more)
{
    size_t count = p->in.count;
    size_t tiles = count ? upsw::pieces_of(count, (size_t)rows * p->block_size) : 1;
    uint64_t *posts;
    UPSW_TRY(upsw::scratch(p->ctx, tiles, &posts));
    UPSW_TRY(upsw_zero(p->ctx, posts, tiles * sizeof *posts));
    return upsw::launch(p->ctx, {tiles, p->block_size}, kernel, (const uint32_t *)p->in.data,
                        (uint32_t *)p->out.data, count, posts, more...);
}
