// What the two graders share, and what each does in its own way.
#pragma once

#include "trial.h"

struct trial_size {
    size_t count;
    int block_size;
};

// They grow, and straddle warps, blocks and tiles. The last has three levels of tiles.
constexpr trial_size trial_sizes[] = {
    {1, 32},    {2, 32},    {3, 32},      {4, 32},      {5, 32},   {8, 32},   {17, 32},
    {32, 32},   {33, 32},   {64, 32},     {65, 32},     {129, 64}, {257, 32}, {300, 128},
    {512, 256}, {513, 256}, {1000, 1024}, {2049, 1024}, {4200, 32}};

constexpr int measured_block_size = 256;

// Ends the program if the library has failed.
void require(upsw_context *ctx, upsw_status status);

// Allocates `array.memory`, and gives the view of it that holds the items.
upsw_array make_room(upsw_context *ctx, trial::array &array, size_t word_count);

double time_of(upsw_context *ctx, const std::function<upsw_status()> &work);

void show_input(upsw_context *ctx, const check &failed, trial_size size);
