// The checks that explain a kernel's faults, and what their parts share.
//
// With -fsanitize=thread, GCC calls a function before each access to memory, and with
// -fsanitize-coverage=trace-pc after each jump. hooks.cpp defines those functions, in place of the
// sanitizer's runtime. A `place` is the address to which such a call returns.
#pragma once

#include "common/emulator/block.h"

#include <emulator_checks.h>
#include <string>
#include <vector>

namespace emulator
{
// hooks.cpp. A block is being checked once it has entered a checked kernel.
extern __thread bool in_grid;
extern bool checking;
extern const void *latest_place;

// program.cpp: the running program's symbols and lines.
struct symbol {
    std::string mangled;
    uintptr_t begin, bytes;

    bool holds(const void *place) const { return (uintptr_t)place - begin < bytes; }
    std::string name() const;
};
const symbol &function_at(const void *place);
const std::vector<symbol> &shared_variables(); // the calling host thread's

struct source_line {
    std::string file;
    int number = 0;

    bool operator==(const source_line &other) const
    {
        return number == other.number && file == other.file;
    }
    std::string name() const { return file + ":" + std::to_string(number); }
    std::string text() const;
    size_t indent() const { return text().find_first_not_of(" \t"); }
};

// The calls that lead to a place, from the kernel's own line inwards.
using call_path = std::vector<source_line>;
void look_up(const std::vector<const void *> &places); // many at once, to save time
const call_path &path_to(const void *place);
const source_line &blamed_line(const call_path &path);
bool is_in_focus(const source_line &line);
inline const source_line &line_of(const void *place)
{
    return blamed_line(path_to(place));
}

// faults.cpp
struct fault {
    const char *kind;
    unsigned thread;
    call_path path;
    std::string what; // what the thread does
    const char *advice;
    const void *other_place = nullptr;
};
[[noreturn]] void report(const fault &found);
__attribute__((format(printf, 1, 2))) std::string format(const char *pattern, ...);

// memory.cpp
struct access {
    const void *place;
    uintptr_t at;
    size_t bytes;
    bool writes;
    bool atomic;
    bool is_volatile;
};
void begin_block_memory();
void check_access(const access &now);
void note_block_barrier();
void note_warp_barrier(unsigned thread, unsigned lanes);
void report_held_fault(); // a race or an unwritten read, if there has been one
void end_launch();

// arrays.cpp
enum class space { own, global, shared }; // `own` is a thread's stack, and constants
void find_shared_arrays();
void forget_allocations();
space space_of(const access &now); // reports an access that is outside every array
std::string item_name(const access &now);

// flow.cpp
void begin_block_flow();
void check_jump(const void *place, bool may_pause);
void check_exchange(unsigned thread);
void check_barrier();

// counts.cpp
extern bool counting;
void count_access(const access &now, space where);
void count_requests(); // of the accesses since the last barrier
} // namespace emulator
