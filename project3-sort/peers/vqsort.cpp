// Highway's vectorised quicksort, on one core, with the widest vectors that the CPU has.
#include "peers.h"

#ifdef UPSW_HIGHWAY
#include <hwy/contrib/sort/vqsort.h>

upsw_status sort_vqsort(const problem *p)
{
    static const hwy::Sorter sort;
    const upsw_array keys = input_in_output(p);
    if (keys.type == UPSW_U32)
        sort((uint32_t *)keys.data, keys.count, hwy::SortAscending());
    else if (keys.type == UPSW_F64)
        sort((double *)keys.data, keys.count, hwy::SortAscending());
    else
        return upsw_fail(p->ctx, UPSW_UNSUPPORTED, "vqsort is called here for u32 and f64");
    return UPSW_OK;
}
#else
upsw_status sort_vqsort(const problem *p)
{
    return upsw_fail(p->ctx, UPSW_UNSUPPORTED, "this build has no Highway");
}
#endif
