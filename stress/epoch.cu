// The clock only goes forward, and skips no sweep: the chain's words stay as launches could leave
// them.
#include "common/cli/program.h"
#include "epoch.h"

#include <upsweep/device/chain.cuh>

static upsw_array clock_of(upsw_context *ctx)
{
    upsw::tile_chain chain = {};
    must(ctx, upsw::make_chain<int>(ctx, 1, &chain));
    return upsw_view(chain.clock, 1, UPSW_U64);
}

static uint64_t read_clock(upsw_context *ctx)
{
    uint64_t tag = 0;
    must(ctx, upsw_copy(ctx, clock_of(ctx), UPSW_ARRAY(&tag, 1)));
    return tag;
}

bool wrap_is_next(upsw_context *ctx)
{
    return read_clock(ctx) >= upsw::sweep_period;
}

bool approach_sweep(upsw_context *ctx, unsigned launches)
{
    uint64_t now = read_clock(ctx);
    uint64_t tag =
        (now / upsw::sweep_period + 1) * upsw::sweep_period - launches * upsw::epoch_step;
    if (tag > now)
        must(ctx, upsw_copy(ctx, UPSW_ARRAY(&tag, 1), clock_of(ctx)));
    return now >= upsw::sweep_period;
}
