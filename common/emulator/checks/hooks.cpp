// The functions that the compiler calls from a checked file. They pass on what kernels do, and
// ignore the file's host code.
#include "checks.h"

namespace emulator
{
__thread bool in_grid;
bool checking;
const void *latest_place;

namespace
{
bool in_atomic;
symbol kernel, launcher; // the latest of each

// A fiber reaches its kernel through a lambda of cudaLaunchKernelEx, which is host code.
bool is_in_kernel(const void *place)
{
    if (!in_grid)
        return false;
    if (!kernel.holds(place) && !launcher.holds(place)) {
        const symbol &found = function_at(place);
        (strstr(found.mangled.c_str(), "cudaLaunchKernelEx") ? launcher : kernel) = found;
    }
    if (!kernel.holds(place))
        return false;
    if (!checking) {
        checking = true;
        begin_block_memory();
        begin_block_flow();
    }
    latest_place = place;
    return true;
}

void touch(const void *place, const void *at, size_t bytes, bool writes, bool is_volatile = false)
{
    if (is_in_kernel(place) && !in_atomic)
        check_access({place, (uintptr_t)at, bytes, writes, false, is_volatile});
}
} // namespace

atomic_access::atomic_access(const void *at, size_t bytes)
{
    if (!is_in_kernel(__builtin_return_address(0)))
        return;
    check_access({__builtin_return_address(0), (uintptr_t)at, bytes, true, true, false});
    in_atomic = true;
}

atomic_access::~atomic_access()
{
    in_atomic = false;
}
} // namespace emulator

using namespace emulator;

#define HOOK(name, ...)                                                                            \
    extern "C" void __tsan_##name(void *at)                                                        \
    {                                                                                              \
        touch(__builtin_return_address(0), at, __VA_ARGS__);                                       \
    }
#define HOOKS(bytes)                                                                               \
    HOOK(read##bytes, bytes, false)                                                                \
    HOOK(write##bytes, bytes, true)                                                                \
    HOOK(volatile_read##bytes, bytes, false, true)                                                 \
    HOOK(volatile_write##bytes, bytes, true, true)
HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)

extern "C" {
void __tsan_read_range(void *at, long bytes)
{
    touch(__builtin_return_address(0), at, bytes, false);
}

void __tsan_write_range(void *at, long bytes)
{
    touch(__builtin_return_address(0), at, bytes, true);
}

void __sanitizer_cov_trace_pc()
{
    if (is_in_kernel(__builtin_return_address(0)))
        check_jump(__builtin_return_address(0), !in_atomic);
}

void __tsan_init() {}
void __tsan_vptr_update(void *, void *) {}
}
