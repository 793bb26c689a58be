// Finds the array that an access falls in, or else says which one it missed.
#include "checks.h"

#include <unordered_map>

extern char __executable_start[], _end[]; // from the linker; the fibers' stacks are in between

namespace emulator
{
namespace
{
struct array {
    std::string name;
    uintptr_t begin;
    size_t bytes, item_bytes; // the compiler does not say how large a shared array's items are
    space where;
};

constexpr size_t allocation_alignment = 256;

std::vector<array> arrays; // the named ones, and then the shared
size_t named_count;
std::unordered_map<uintptr_t, size_t> allocated; // how many bytes, of each aligned stretch

bool is_allocated(uintptr_t at)
{
    cudaPointerAttributes attributes;
    cudaPointerGetAttributes(&attributes, (const void *)at);
    return attributes.type != cudaMemoryTypeUnregistered;
}

bool is_in_allocation(const access &now)
{
    const uintptr_t last = now.at + now.bytes - 1, stretch = last & -allocation_alignment;
    auto [known, is_new] = allocated.try_emplace(stretch, allocation_alignment);
    while (is_new && known->second > 0 && !is_allocated(stretch + known->second - 1))
        known->second--;
    return last - stretch < known->second && (now.at >= stretch || is_allocated(now.at));
}

size_t item_size(const array &in, const access &now)
{
    return in.item_bytes ? in.item_bytes : now.bytes <= 16 ? now.bytes : 4;
}

// The item that an access reaches for. One that starts inside and runs over reaches for its last.
int64_t index_in(const array &in, const access &now)
{
    const int64_t offset = now.at - in.begin, size = item_size(in, now);
    if (offset < 0)
        return (offset - size + 1) / size;
    return (size_t)offset < in.bytes && offset + now.bytes > in.bytes ? in.bytes / size
                                                                      : offset / size;
}

// How many bytes lie between. An index of 32 bits that went below 0 counts as negative.
uint64_t distance_to(const array &in, const access &now)
{
    const int64_t index = index_in(in, now), size = item_size(in, now);
    const int64_t offset = (index >> 31 == 1 ? (int32_t)index : index) * size;
    return offset < 0 ? -(uint64_t)offset : offset < (int64_t)in.bytes ? 0 : offset - in.bytes + 1;
}

const array *nearest_array(const access &now)
{
    const array *nearest = nullptr;
    for (const array &each : arrays)
        if (distance_to(each, now) < (nearest ? distance_to(*nearest, now) : array_margin))
            nearest = &each;
    return nearest;
}

[[noreturn]] void report_outside(const access &now, const array *missed)
{
    report_held_fault();
    std::string what = now.writes ? "writes " : "reads ";
    const char *advice =
        "The last item of n is n - 1. Check each end of the index: the last block, "
        "for one, usually has more threads than items.";
    if (!missed) {
        what += "global memory outside every allocation";
    } else {
        const int64_t index = index_in(*missed, now);
        const size_t count = missed->bytes / item_size(*missed, now);
        what += format("%s[%lld], but %s has %zu item%s", missed->name.c_str(), (long long)index,
                       missed->name.c_str(), count, count == 1 ? "" : "s");
        if (index < 0 || index >> 31 == 1)
            advice = "The index went below 0. Compare before you subtract: an unsigned number is "
                     "never negative, and wraps round.";
        else if (missed->begin == (uintptr_t)dynamic_shared)
            advice =
                "This is the shared memory that the launch asked for, which it counts in bytes.";
        else if (missed->where == space::shared)
            advice =
                "A block has a shared array to itself, so its indices start again in each block.";
    }
    report({"out of bounds", threadIdx.x, path_to(now.place), what, advice});
}
} // namespace

void name_array(const char *name, const void *items, size_t count, size_t item_bytes)
{
    arrays.resize(named_count++);
    arrays.push_back({name, (uintptr_t)items, count * item_bytes, item_bytes, space::global});
}

void find_shared_arrays()
{
    arrays.resize(named_count);
    arrays.push_back({"shared", (uintptr_t)dynamic_shared, dynamic_shared_bytes, 0, space::shared});
    for (const symbol &each : shared_variables()) {
        arrays.push_back({each.name(), each.begin, each.bytes, 0, space::shared});
        memset((void *)each.begin, poison, each.bytes);
    }
}

void forget_allocations()
{
    allocated.clear();
}

space space_of(const access &now)
{
    if (now.at - (uintptr_t)__executable_start < size_t(_end - __executable_start))
        return space::own;
    for (const array &each : arrays)
        if (now.at - each.begin < each.bytes && now.at - each.begin + now.bytes <= each.bytes)
            return each.where;
    // A named array's margins are part of its allocation.
    if (!is_in_allocation(now) || (named_count && nearest_array(now)))
        report_outside(now, nearest_array(now));
    return space::global;
}

std::string item_name(const access &now)
{
    const array *in = nearest_array(now);
    if (!in || distance_to(*in, now) > 0)
        return "a word of global memory";
    if (!in->item_bytes && in->bytes == now.bytes)
        return in->name;
    return format("%s[%lld]", in->name.c_str(), (long long)index_in(*in, now));
}
} // namespace emulator
