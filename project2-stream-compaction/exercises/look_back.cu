// Scan in one pass, by looking back
//
// Write look_back. All 32 lanes of a warp call it, and each must get the sum of all the tiles
// before tile blockIdx.x.
//
// wait_for_post(posts, tile) gives a tile's post, and (uint32_t)post is its sum. If post >=
// whole_prefix, that sum covers the tile and all before it. Otherwise it is the tile's own, and you
// must look further back.
//
// The grader shows a post as (sum status). The status is 1 for an own sum, 2 for a whole prefix,
// and 0 for a post that has not come yet. It holds back the last post until you are waiting for it.
//
// Hint: First let every lane walk back alone, a tile at a time. To read 32 posts at once, give lane
// k the tile k + 1 before this one. __ballot_sync says which lanes saw a whole prefix,
// upsw::lanes_before tells a lane whether a nearer one did, and upsw::warp_reduce adds up the rest.
#include "steps/look_back.cuh"

#include "steps/6_single_pass.cu"

#include "scans.h"

// The emulator ends each block before it starts the next, so in a real scan the nearest post is
// always a whole prefix. Here the posts are made beforehand, and the nearest comes late.
static __global__ void look_back_from_last(post *posts, uint64_t late, uint32_t *before)
{
    if (blockIdx.x < gridDim.x - 1)
        return;
    if (warp_index() == 0)
        before[lane_index()] = look_back(posts);
    if (threadIdx.x == warp_size) {
        __nanosleep(1000);
        posts[blockIdx.x - 1] = late;
    }
}

static void check_posts(trial &t)
{
    words posts; // a sum and then a status, for each tile
    uint32_t total = 0;
    for (uint32_t sum : t.random()) {
        const bool is_prefix = posts.size() % 200 == 2 || posts.size() % 200 == 8;
        total += sum;
        posts.push_back(is_prefix ? total : sum);
        posts.push_back((is_prefix ? whole_prefix : own_sum) >> 32);
    }
    const uint64_t late = uint64_t(posts.back()) << 32 | posts.end()[-2];
    words early = posts;
    early.end()[-2] = early.back() = 0;
    t.launch({t.count + 1, 2 * warp_size}, look_back_from_last,
             t.in_place<post>("posts", early, posts), late,
             t.output("before", words(warp_size, total)));
}

int main(int, char **argv)
{
    return grade(argv, {{"look_back, on posts shown as (sum status), of which the last comes late",
                         check_posts, 300},
                        {"the whole scan", check_scan<scan_single_pass>}});
}
