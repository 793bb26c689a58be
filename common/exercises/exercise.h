// What an exercise includes: a trial, with the two of its functions that need device headers.
#pragma once

#include "trial.h"

#include <upsweep/device/launch.cuh>

template <class Kernel, class... Arguments>
void trial::launch(upsw::grid shape, Kernel kernel, Arguments... arguments)
{
    run([&] { return upsw::launch(ctx, shape, kernel, arguments...); });
}

inline upsw::grid trial::thread_for_each(size_t items) const
{
    return upsw::thread_for_each(items, block_size);
}
