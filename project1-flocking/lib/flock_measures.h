/* Measuring a flock, in C that both backends compile. The sums between these steps are totals of
 * records, so they repeat to the bit. */
#pragma once

#include "flock_job.h"

/* What one boid adds to its flock's sums. */
typedef struct {
    vector3 heading, turning;
    float speed, neighbours;
} boid_terms;

enum { TERM_COUNT = sizeof(boid_terms) / sizeof(float), MEMBER_SUMS = TERM_COUNT + UPSW_MEASURES };

/* The measures follow all the members' sums. */
FLOCK_INLINE double *measures_of(const upsw_flock *flock)
{
    return flock->sums + (size_t)flock->members * TERM_COUNT;
}

/* The state is in `sorted`, its sums in `sums`, and the counts of neighbours in `placed_ids`. */
FLOCK_INLINE void write_terms(const upsw_flock *flock, uint32_t id)
{
    const boid self = ((const boid *)flock->sorted.positions)[id];
    const double *sum = flock->sums + (size_t)member_of(flock, id) * UPSW_BOID_FLOATS;
    const vector3 total = {(float)sum[0], (float)sum[1], (float)sum[2]};
    const vector3 outward = minus(self.position, scaled(total, 1 / (float)flock->member_size));
    const vector3 heading = direction_of(self.velocity);
    const boid_terms terms = {heading, cross(direction_of(outward), heading),
                              sqrtf(dot(self.velocity, self.velocity)),
                              (float)flock->placed_ids[id]};
    ((boid_terms *)flock->terms)[id] = terms;
}

FLOCK_INLINE double length_of_three(const double *parts)
{
    return sqrt(parts[0] * parts[0] + parts[1] * parts[1] + parts[2] * parts[2]);
}

/* Now `sums` has those of the terms. */
FLOCK_INLINE void write_means(const upsw_flock *flock, uint32_t member)
{
    const double *sum = flock->sums + (size_t)member * TERM_COUNT, count = flock->member_size;
    double *measures = measures_of(flock) + (size_t)member * UPSW_MEASURES;
    measures[UPSW_POLARISATION] = length_of_three(sum) / count;
    measures[UPSW_ANGULAR_MOMENTUM] = length_of_three(sum + 3) / count;
    measures[UPSW_MEAN_SPEED] = sum[6] / count;
    measures[UPSW_MEAN_NEIGHBOURS] = sum[7] / count;
}
