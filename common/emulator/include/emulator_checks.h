// What a program can ask of the emulator's checks.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace emulator
{
// Nothing else may lie this near a named array, so a stray index is blamed on the right one.
constexpr size_t array_margin = 256 << 10;

// Lets faults speak of `name[i]`. Without a name, only the ends of allocations are known.
void name_array(const char *name, const void *items, size_t count, size_t item_bytes);

// Faults and counts go to the innermost line in this file. Without one, they go to the innermost
// line that is not in a header of the library or the system.
void focus_on(const char *file);

// A block that takes more jumps and branches than this is taken never to end.
extern uint64_t most_jumps;

// Makes a crash or a SIGPROF in a checked kernel name its line and thread.
void explain_crashes();

// Counting starts with the program if UPSWEEP_COUNTS is set, and its table is printed at the exit.
void start_counting();
void print_counts();
uint64_t bank_conflicts();
} // namespace emulator
