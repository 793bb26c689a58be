// Cutting an array into tiles, one for each block, and moving them through shared memory in 16-byte
// vectors, whatever the array's alignment. No byte outside the array is touched.
#pragma once

#include <upsweep/device/launch.cuh>
#include <upsweep/device/ptx.cuh>
#include <upsweep/device/tuning.h>
#include <upsweep/device/warp.cuh>

namespace upsw
{

constexpr int vector_bytes = sizeof(uint4), line_bytes = 128;

template <class T>
__host__ __device__ int bytes_past(const T *address, int boundary)
{
    return (int)((uintptr_t)address % boundary);
}

// Tiles begin on the input's cache lines, so the first may begin before the array does.
struct tiling {
    static constexpr int threads = 256;
    int vectors; // for each thread; odd, so that threads' runs fall in different banks
    int tile_size;
    int lead; // places in the first tile before item 0
    size_t tile_count;
    size_t most_tiles; // whatever the alignment
    int prefetch;      // how many tiles ahead, or 0
    bool reversed;     // blocks, and their threads, take their parts from the array's end
};

inline tiling in_direction(tiling cut, bool reversed)
{
    cut.reversed = reversed;
    cut.prefetch *= reversed ? -1 : 1;
    return cut;
}

// Calls `loop` with `reversed` as a constant.
template <class Loop>
__device__ auto with_direction(bool reversed, Loop loop)
{
    return reversed ? loop(std::true_type()) : loop(std::false_type());
}

// The `i`th of `count` things, in a direction.
template <class Index>
__device__ Index directed(bool reversed, Index i, Index count)
{
    return reversed ? count - 1 - i : i;
}

// Which tile is this block's, which share of it this warp's, and which run this thread's.
__device__ inline unsigned own_tile(tiling cut)
{
    return directed(cut.reversed, blockIdx.x, gridDim.x);
}

__device__ inline int own_share(tiling cut)
{
    return directed(cut.reversed, warp_index(), tiling::threads / warp_size);
}

__device__ inline unsigned own_run(tiling cut)
{
    return directed<unsigned>(cut.reversed, threadIdx.x, tiling::threads);
}

// Cuts `count` places into tiles, for a kernel that keeps `per_vector` items in each vector, and
// needs `vector_room` bytes of shared memory for them.
template <class T>
tiling cut_into_tiles(const upsw_context *ctx, const T *in, size_t count, int per_vector,
                      size_t prefetch_bytes, size_t vector_room = vector_bytes)
{
    // A small array is spread thinly over the card, and a tiny one is quickest in a single block.
    const upsw_tuning tuned = upsw_tuning_of(ctx);
    const int threads = tiling::threads, line_items = line_bytes / sizeof(T);
    const size_t row = (size_t)threads * per_vector, places = count + line_items - 1;
    size_t wanted_tiles = places <= 3 * row ? 1 : threads;
    if (places > 3 * row * threads) // tiles that bring more than their items grow later
        wanted_tiles = threads * vector_room / vector_bytes;
    int vectors = 1;
    while (vectors < tuned.tile_vectors &&
           (vectors + 2) * threads * vector_room <= tuned.tile_bytes &&
           pieces_of(places, vectors * row) > wanted_tiles)
        vectors += 2;

    // Prefetching costs a little while the card fills, which only a long run earns back.
    const size_t size = vectors * row;
    int lead = bytes_past(in, line_bytes) / sizeof(T);
    int prefetch =
        count * sizeof(T) < tuned.prefetched_input_bytes ? 0 : prefetch_bytes / (size * sizeof(T));
    return {vectors, (int)size, lead, pieces_of(lead + count, size), pieces_of(places, size),
            prefetch};
}

// Place i of a tile holds the array's item first + i, for i from begin up to end.
struct tile_span {
    ptrdiff_t first;
    int begin, end;
};

// This block's tile, in an array of `count` items.
__device__ inline tile_span span_of(tiling cut, size_t count)
{
    const ptrdiff_t first = (ptrdiff_t)own_tile(cut) * cut.tile_size - cut.lead;
    const ptrdiff_t left = max((ptrdiff_t)count - first, (ptrdiff_t)0);
    return {first, own_tile(cut) == 0 ? cut.lead : 0, (int)min((ptrdiff_t)cut.tile_size, left)};
}

// A range of global memory as its aligned vectors, with fewer than 16 loose items at each end.
template <class T>
struct vector_split {
    int head, vectors, tail, count;

    __device__ vector_split(const T *start, int count) : count(count)
    {
        const int per_vector = vector_bytes / sizeof(T);
        head = min(count, (vector_bytes - bytes_past(start, vector_bytes)) % vector_bytes /
                              (int)sizeof(T));
        vectors = unsigned(count - head) / per_vector;
        tail = head + vectors * per_vector;
    }

    // Shares the loose items among a warp: gives a lane's item, or -1.
    __device__ int loose_item(int lane) const
    {
        int item = lane < head ? lane : tail + lane - head;
        return item < count ? item : -1;
    }
};

// Starts bringing a range's whole vectors into L2.
template <class T>
__device__ void prefetch_items(const T *start, int count)
{
    vector_split<T> split(start, count);
    if (split.vectors > 0)
        prefetch_vectors((const uint4 *)(start + split.head), split.vectors);
}

// Starts loading this block's tile, between begin_copies and finish_copies, and gives its place 0.
// `room` is aligned shared memory. The tile keeps its offset within a vector, so unless this is the
// array that the tiles were cut for, `room` needs one vector to spare. Tiles given to different
// `loader` warps set out at the same time.
template <class T>
__device__ T *load_tile(void *room, const T *array, size_t count, tiling cut, int loader = 0)
{
    tile_span span = span_of(cut, count);
    const T *from = array + span.first + span.begin;
    T *tile = (T *)((char *)room + bytes_past(array + span.first, vector_bytes));
    if (copies_in_bulk && warp_index() != loader)
        return tile;
    T *to = tile + span.begin;
    vector_split<T> split(from, span.end - span.begin);
    copy_vectors((uint4 *)(to + split.head), (const uint4 *)(from + split.head), split.vectors);
    if (int item = split.loose_item(lane_index()); item >= 0 && warp_index() == loader)
        to[item] = from[item];

    // A block that waits for its neighbours reads nothing. Fetching for a later block keeps memory
    // busy all the same, and lets that block find its tile in L2.
    const ptrdiff_t later = span.first + (ptrdiff_t)cut.prefetch * cut.tile_size;
    if (lane_index() == 0 && cut.prefetch && later >= 0 && size_t(later + cut.tile_size) <= count)
        prefetch_items(array + later, cut.tile_size);
    return tile;
}

// The 16 bytes that start `shift` bytes into `low` and go on into `high`.
__device__ inline uint4 straddle(uint4 low, uint4 high, int shift)
{
    unsigned words[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
    for (int i = 0; i < 6; i++) // registers cannot be indexed, so they are moved down instead
        words[i] = shift & 8 ? words[i + 2] : words[i];
    for (int i = 0; i < 5; i++)
        words[i] = shift & 4 ? words[i + 1] : words[i];
    for (int i = 0; i < 4; i++)
        words[i] = __funnelshift_r(words[i], words[i + 1], 8 * (shift & 3));
    return {words[0], words[1], words[2], words[3]};
}

// One warp writes `count` items that it has left in shared memory.
template <class T>
__device__ void store_items(T *to, const T *from, int count)
{
    __syncwarp();
    vector_split<T> split(to, count);
    if (int item = split.loose_item(lane_index()); item >= 0)
        to[item] = from[item];

    int shift = bytes_past(from + split.head, vector_bytes);
    const uint4 *source = (const uint4 *)((const char *)(from + split.head) - shift);
    uint4 *target = (uint4 *)(to + split.head);
    int first = lane_index() - bytes_past(target, line_bytes) / vector_bytes; // whole lines
#pragma unroll 1
    for (int i = first < 0 ? first + warp_size : first; i < split.vectors; i += warp_size)
        target[i] = shift ? straddle(source[i], source[i + 1], shift) : source[i];
}

// Each warp writes its own share of this block's tile to an array of `count` items.
template <class T>
__device__ void store_tile(T *array, size_t count, const T *tile, tiling cut)
{
    const tile_span span = span_of(cut, count);
    const int share = warp_size * cut.vectors * (vector_bytes / sizeof(T));
    const int begin = max(span.begin, own_share(cut) * share);
    const int end = min(span.end, (own_share(cut) + 1) * share);
    if (begin < end)
        store_items(array + (span.first + begin), tile + begin, end - begin);
}

} // namespace upsw
