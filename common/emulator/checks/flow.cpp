// Finds barriers and warp operations that only some threads reach, and kernels that never end.
#include "checks.h"

#include <algorithm>
#include <set>

namespace emulator
{
uint64_t most_jumps = 1 << 30;

namespace
{
// A thread that spins must let the others run, since it may be waiting for one of them.
constexpr uint64_t jumps_in_turn = 256;
uint64_t jumps;

// Once the block has run too long, one thread is followed round its loop.
constexpr int jumps_followed = 1 << 12;
unsigned followed;
int jumps_seen;
std::set<const void *> places_seen;

bool has(unsigned warp::*state, unsigned thread)
{
    return warps[thread / 32].*state >> thread % 32 & 1;
}

// The compiler may have made two copies of one call.
bool wait_together(unsigned thread, unsigned other)
{
    const void *place = waits[thread].place, *other_place = waits[other].place;
    return has(&warp::at_barrier, thread) == has(&warp::at_barrier, other) &&
           (place == other_place || path_to(place) == path_to(other_place));
}

// Of two threads that wait in different calls, the one inside the `if` is likelier to be at fault.
bool is_deeper(unsigned thread, unsigned other)
{
    const call_path &one = path_to(waits[thread].place), &two = path_to(waits[other].place);
    auto [own, others] = std::mismatch(one.begin(), one.end(), two.begin(), two.end());
    return own != one.end() && others != two.end() && own->indent() > others->indent();
}

[[noreturn]] void report_divergence(unsigned thread, const std::string &what,
                                    const void *other_place = nullptr)
{
    report({"divergence", thread, path_to(waits[thread].place), what,
            has(&warp::at_barrier, thread)
                ? "Every thread of a block must reach the same barrier. Keep it out of any `if` or "
                  "loop that differs between threads, and let no thread return before it."
                : "Every lane in the mask must make the call, with that mask. Let all 32 call with "
                  "0xffffffff, and put the `if` round the use of the result.",
            other_place});
}

[[noreturn]] void report_apart(unsigned thread, unsigned other)
{
    if (has(&warp::alive, other) && is_deeper(other, thread))
        std::swap(thread, other);
    const std::string what = has(&warp::at_barrier, thread) ? "barrier" : "warp operation";
    if (!has(&warp::alive, other))
        report_divergence(thread, format("waits at this %s, but thread %u has ended without it",
                                         what.c_str(), other));
    report_divergence(thread,
                      format("waits at this %s, but thread %u waits at line %d", what.c_str(),
                             other, line_of(waits[other].place).number),
                      waits[other].place);
}

void check_partners(unsigned thread)
{
    const unsigned first = thread & ~31u, mask = waits[thread].mask;
    for (unsigned other = first; other < first + 32; other++) {
        if (!(mask >> other % 32 & 1) || !has(&warp::alive, other))
            continue;
        if (!wait_together(thread, other))
            report_apart(thread, other);
        if (waits[other].mask != mask)
            report_divergence(thread, format("gives the mask 0x%08x, but thread %u gives 0x%08x",
                                             mask, other, waits[other].mask));
    }
}

bool starts_loop(const std::string &text)
{
    const size_t start = text.find_first_not_of(" \t");
    const std::string word = text.substr(0, text.find_first_of(" ({", start));
    return start < word.size() && (word.substr(start) == "for" || word.substr(start) == "while" ||
                                   word.substr(start) == "do");
}

// The path to the loop that holds all the places seen: the calls that they share, and then the
// first line at which they part, or the `for` or `while` above it.
call_path path_to_loop()
{
    look_up({places_seen.begin(), places_seen.end()});
    call_path path = path_to(*places_seen.begin());
    for (const void *place : places_seen) {
        const call_path &other = path_to(place);
        auto [own, others] = std::mismatch(path.begin(), path.end(), other.begin(), other.end());
        if (own == path.end() || others == other.end()) {
            path.erase(own, path.end());
            continue;
        }
        own->number = std::min(own->number, others->number);
        path.erase(own + 1, path.end());
    }
    for (; !path.empty(); path.pop_back()) {
        size_t indent = SIZE_MAX;
        for (source_line line = path.back(); line.number > 0 && indent > 0; line.number--) {
            if (line.indent() < indent && starts_loop(line.text()))
                return path.back() = line, path;
            if (line.text().rfind('#', 0) != 0)
                indent = std::min(indent, line.indent());
        }
    }
    return path_to(*places_seen.begin());
}

void follow(const void *place)
{
    if (jumps_seen == 0 || !has(&warp::alive, followed) || jumps % most_jumps == 0) {
        followed = threadIdx.x;
        jumps_seen = 0;
        places_seen.clear();
    }
    if (threadIdx.x != followed)
        return;
    places_seen.insert(place);
    if (++jumps_seen < jumps_followed)
        return;
    report_held_fault();
    report({"endless", followed, path_to_loop(), "never leaves this loop",
            "Follow the loop's variables through one round. Each round must bring the end nearer, "
            "and an unsigned number is never less than 0."});
}
} // namespace

void begin_block_flow()
{
    jumps = jumps_seen = 0;
}

void check_jump(const void *place, bool may_pause)
{
    if (++jumps > most_jumps)
        follow(place);
    if (jumps % jumps_in_turn == 0 && may_pause)
        pause();
}

void check_exchange(unsigned thread)
{
    const waiting &own = waits[thread];
    if (!(own.mask >> thread % 32 & 1))
        report_divergence(thread, format("calls with the mask 0x%08x, which leaves out its own "
                                         "lane, %u",
                                         own.mask, thread % 32));
    check_partners(thread);
    const unsigned source = (thread & ~31u) + own.source;
    if (own.source < no_lane && !(own.mask >> own.source & 1))
        report_divergence(thread, format("reads lane %u, which its mask 0x%08x leaves out",
                                         own.source, own.mask));
    if (own.source < no_lane && !has(&warp::alive, source))
        report_divergence(thread, format("reads lane %u, but thread %u has ended without this call",
                                         own.source, source));
    if (own.orders_memory)
        note_warp_barrier(thread, own.mask);
}

// No thread can go on. So all have ended, or all must be at one barrier.
void check_barrier()
{
    unsigned waiter = blockDim.x;
    for (unsigned thread = blockDim.x; thread-- > 0;)
        if (has(&warp::at_barrier, thread))
            waiter = thread;
    for (unsigned thread = 0; thread < blockDim.x; thread++)
        if (has(&warp::exchanging, thread))
            check_partners(thread);
    for (unsigned thread = 0; waiter < blockDim.x && thread < blockDim.x; thread++)
        if (!has(&warp::alive, thread) || !wait_together(waiter, thread))
            report_apart(waiter, thread);
    report_held_fault();
    note_block_barrier();
    if (counting)
        count_requests();
}
} // namespace emulator
