/* The order of the calls that measure a flock. */
#include "flock_measures.h"

#include <upsweep/segmented.h>

upsw_status upsw_flock_add_up(const upsw_flock *flock, const void *terms, size_t width,
                              double *sums)
{
    if (flock->count == 0)
        return UPSW_OK;
    return upsw_reduce_records(flock->ctx, upsw_by_rows(flock->member_size), width,
                               upsw_view(terms, flock->count * width, UPSW_F32),
                               UPSW_ARRAY(sums, flock->members * width), UPSW_SUM);
}

upsw_status upsw_flock_measure(upsw_flock *flock, upsw_array measures)
{
    UPSW_TRY(upsw_check_flock_array(flock, "measures", measures, UPSW_F64,
                                    UPSW_MEASURES * upsw_flock_members(flock)));
    if (flock->count > 0) {
        UPSW_TRY(upsw_flock_neighbours(flock, UPSW_ARRAY(flock->placed_ids, flock->count)));
        UPSW_TRY(UPSW_DISPATCH(upsw_flock_get_state, flock->ctx, flock,
                               (boid *)flock->sorted.positions));
        UPSW_TRY(upsw_flock_add_up(flock, flock->sorted.positions, UPSW_BOID_FLOATS, flock->sums));
        UPSW_TRY(UPSW_DISPATCH(upsw_flock_terms, flock->ctx, flock));
        UPSW_TRY(upsw_flock_add_up(flock, flock->terms, TERM_COUNT, flock->sums));
        UPSW_TRY(UPSW_DISPATCH(upsw_flock_means, flock->ctx, flock));
    }
    return upsw_copy(flock->ctx, UPSW_ARRAY(measures_of(flock), measures.count), measures);
}
