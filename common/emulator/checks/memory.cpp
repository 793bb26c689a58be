// Finds races, and reads of shared memory that nothing wrote. Each word remembers who last touched
// it and when, on a clock that ticks at every barrier. So a race is found from the barriers that
// lie between two accesses, and the order in which the threads happened to run does not matter.
#include "checks.h"

#include <array>
#include <optional>
#include <unordered_map>

namespace emulator
{
namespace
{
struct visit {
    const void *place;
    uint64_t time; // 0 if there was none
    unsigned block;
    uint16_t thread;
    uint8_t bytes; // a bit for each of the word's four
    bool writes : 1, atomic : 1;
};

// Two readers are enough: if a later writer is one of them, it races with the other.
struct word {
    visit write, reads[2];
    uint8_t written; // its bytes
};

constexpr size_t words_in_page = 64;
using shadow = std::unordered_map<uintptr_t, std::array<word, words_in_page>>;
shadow shared_words, global_words;

uint64_t now_time, last_barrier;
uint64_t last_met[most_threads][32]; // when a thread last met each lane in a __syncwarp

// These two are held until the next barrier, since they may have a deeper cause. An unwritten read
// may prove to be a race, and a race may come from a barrier that only some threads reach.
std::optional<fault> race, unwritten;

bool is_over(const visit &earlier)
{
    if (earlier.time == 0)
        return true;
    if (earlier.block != blockIdx.x)
        return false;
    return earlier.time < last_barrier || earlier.thread == threadIdx.x ||
           (earlier.thread / 32 == threadIdx.x / 32 &&
            earlier.time < last_met[threadIdx.x][earlier.thread % 32]);
}

void check_pair(const visit &earlier, const visit &own, const access &now, space where)
{
    if (!(earlier.bytes & own.bytes) || (earlier.atomic && own.atomic) || is_over(earlier) || race)
        return;
    const bool same_block = earlier.block == blockIdx.x;
    const char *advice =
        "Threads run in any order, even the lanes of a warp. Put a barrier between "
        "the two, or let each thread have its own word.";
    if (where == space::global)
        advice = "Threads run in any order, and no barrier joins blocks. Write to another array "
                 "than the one that is read, and each item from one thread, or with an atomic.";
    const std::string other = same_block ? "" : format("block %u, ", earlier.block);
    race = {"race",
            threadIdx.x,
            path_to(now.place),
            format("%s %s, and %sthread %u %s it at line %d, with no barrier between them",
                   own.writes ? "writes" : "reads", item_name(now).c_str(), other.c_str(),
                   earlier.thread, earlier.writes ? "writes" : "reads",
                   line_of(earlier.place).number),
            advice,
            earlier.place};
}

void remember_read(word &state, const visit &own)
{
    for (visit &slot : state.reads) {
        if (is_over(slot)) {
            slot = own;
            return;
        }
    }
    if (state.reads[0].thread / 32 != own.thread / 32) // no __syncwarp will excuse both of these
        state.reads[1] = own;
}

void check_word(const access &now, space where, uintptr_t index, uint8_t bytes)
{
    const bool shared = where == space::shared;
    word &state =
        (shared ? shared_words : global_words)[index / words_in_page][index % words_in_page];
    // Blocks may talk through volatile words, as the look-back does.
    const visit own = {now.place,
                       now_time,
                       blockIdx.x,
                       (uint16_t)threadIdx.x,
                       bytes,
                       now.writes,
                       now.atomic || (now.is_volatile && !shared)};
    check_pair(state.write, own, now, where);

    // The compiler does not report what memset and memcpy write, but that removes the poison.
    if (shared && (!now.writes || now.atomic) && (bytes & ~state.written) && !unwritten &&
        *(const uint8_t *)(4 * index + __builtin_ctz(bytes & ~state.written)) == poison)
        unwritten = {
            "unwritten", threadIdx.x, path_to(now.place),
            "reads " + item_name(now) + ", which nothing has written",
            "Shared memory does not start as zeros. A block must write each word before it "
            "reads it, even in a tile that the items do not fill."};
    if (!now.writes)
        return remember_read(state, own);
    for (const visit &read : state.reads)
        check_pair(read, own, now, where);
    state.write = own;
    state.written |= bytes;
}
} // namespace

void begin_block_memory()
{
    find_shared_arrays();
    shared_words.clear();
    note_block_barrier();
}

void check_access(const access &now)
{
    const space where = space_of(now);
    if (where == space::own)
        return;
    for (uintptr_t at = now.at, end = at + now.bytes; at < end; at = (at | 3) + 1) {
        const unsigned bytes = ((1u << min(end - at, size_t(4))) - 1) << at % 4;
        check_word(now, where, at / 4, bytes & 15);
    }
    if (counting)
        count_access(now, where);
}

void note_block_barrier()
{
    last_barrier = ++now_time;
}

void note_warp_barrier(unsigned thread, unsigned lanes)
{
    now_time++;
    for (unsigned lane = 0; lane < 32; lane++)
        if (lanes >> lane & 1)
            last_met[thread][lane] = now_time;
}

void report_held_fault()
{
    if (race || unwritten)
        report(race ? *race : *unwritten);
}

void end_launch()
{
    if (global_words.empty())
        return;
    global_words.clear();
    forget_allocations();
}
} // namespace emulator
