// The checks that several of this project's exercises make.
#pragma once

#include "common/exercises/exercise.h"

template <upsw_status (*Scan)(const problem *)>
void check_scan(trial &t)
{
    const words in = t.random();
    t.run_step(Scan, in, exclusive_sums(in));
}

inline words flags_of(words items)
{
    for (uint32_t &item : items)
        item = item != 0;
    return items;
}
