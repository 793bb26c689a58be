// The block scan of the public device headers, in each of its two tunings.
#include "timed_scan.cuh"

#include <upsweep/device/block_scan.cuh>

template <upsw::tuning Goal>
struct library_scan {
    template <int Threads, int Items>
    __device__ static uint32_t exclusive_sum(uint32_t (&items)[Items])
    {
        return upsw::block_exclusive_scan<Threads, Goal>(items, upsw::sum<uint32_t>());
    }
};

upsw_status block_scan_library(const problem *p)
{
    return launch_timed_scan<library_scan<upsw::for_latency>>(p);
}

upsw_status block_scan_radix_2(const problem *p)
{
    return launch_timed_scan<library_scan<upsw::for_throughput>>(p);
}
