/* Neighbour lists: for each query, all the points that are strictly within a radius of it. */
#ifndef UPSWEEP_NEIGHBOURS_H
#define UPSWEEP_NEIGHBOURS_H

#include <upsweep/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Points and queries are f32, with 2 or 3 coordinates each, and there are at most 2^31 of either.
 */
typedef struct {
    size_t size; /* sizeof(upsw_neighbour_search), or less: fields beyond it are zeros */
    int dimensions;
    float radius; /* 0, or from 10^-18 to 10^18; at most half of any period */

    /* The period along each axis, or 0 where space is open and has no bounds. A point may lie any
     * number of periods away, and distances are to the nearest image. */
    float box[3];

    /* Or empty: the points themselves, each without itself. A query excludes nothing. */
    upsw_array queries;

    /* Offsets of separate clouds in a batch, as upsw_by_offsets takes them, or empty. A query finds
     * only points of the cloud with its own number. With queries, give both or neither. */
    upsw_array clouds, query_clouds;
} upsw_neighbour_search;

/* The list of query q is indices[offsets[q]] up to indices[offsets[q + 1]]. The order within a list
 * is the same on every run. Offsets have 32 or 64 bits, and one more item than there are queries;
 * indices have any integer type that can index the points. `displacements` is empty, or gets each
 * neighbour minus its query: `dimensions` f32 for each item of `indices`. The outputs lie apart
 * from the inputs and from each other.
 *
 * The call does not wait. The offsets are always written, so the last says how much room `indices`
 * needs. With no room, the call only counts. With too little, the lists that do not fit are left
 * out, and the next upsw_wait says so. It also names the first point or query that is not finite,
 * and reports a count that the offsets' type cannot hold. */
UPSW_API upsw_status upsw_find_neighbours(upsw_context *ctx, const upsw_neighbour_search *search,
                                          upsw_array points, upsw_array offsets, upsw_array indices,
                                          upsw_array displacements);

#ifdef __cplusplus
}
#endif

#endif
