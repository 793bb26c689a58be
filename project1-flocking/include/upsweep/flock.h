/* Flocking: boids in a cube, each steered by its neighbours.
 *
 * A step adds three terms to each boid's velocity, all read from the old state. A neighbour is
 * another boid strictly nearer than the rule's radius, and a rule with none adds nothing.
 *
 *     cohesion      weight * (the neighbours' mean position - its own)
 *     separation   -weight * the sum of (a neighbour's position - its own)
 *     alignment     weight * the neighbours' mean velocity
 *
 * The speed is then limited, and the position moves by time_step * the new velocity.
 *
 * A state is six f32 for each boid, its position and then its velocity, in the boids' original
 * order. For a given build and backend, the bits of the next state depend on the model and the
 * state alone: not on the thread count, nor on how the flock came to that state. */
#ifndef UPSWEEP_FLOCK_H
#define UPSWEEP_FLOCK_H

#include <upsweep/core.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { UPSW_BOID_FLOATS = 6 };

typedef enum {
    UPSW_TELEPORT, /* a boid that passes a wall is put on the opposite one; none sees through */
    UPSW_PERIODIC  /* positions wrap, and distances use the nearest image */
} upsw_boundary;

typedef struct {
    float radius, weight;
} upsw_flock_rule;

/* Start from upsw_default_flock_model(). Weights lie between -1,000 and 1,000, the box between
 * 10^-9 and 10^9, and the other numbers between 0 and 10^9. */
typedef struct {
    size_t size; /* sizeof(upsw_flock_model), or less: fields beyond it take their defaults */
    upsw_flock_rule cohesion, separation, alignment;
    float max_speed, time_step;
    float box; /* the side of the cube, which is centred on the origin */
    upsw_boundary boundary;
} upsw_flock_model;

/* A flock belongs to a context: it uses its stream and allocator, and leaves its errors there. */
typedef struct upsw_flock upsw_flock;

/* Up to 2^31 boids at rest, placed uniformly; a seed gives the same places on both backends. It
 * takes under 200 bytes a boid plus 64 MiB, whatever the model. This call waits. */
UPSW_API upsw_status upsw_flock_create(upsw_context *ctx, upsw_flock **flock,
                                       const upsw_flock_model *model, size_t count, uint64_t seed);

/* Destroy each flock before its context. */
UPSW_API void upsw_flock_destroy(upsw_flock *flock);

/* The count of boids; 0 for NULL. */
UPSW_API size_t upsw_flock_count(const upsw_flock *flock);

/* The calls below never allocate. Each array may be in backend memory, and the call is then queued
 * and can be captured in a graph; or in host memory, and the call then waits. */

UPSW_API upsw_status upsw_flock_step(upsw_flock *flock, size_t steps);
UPSW_API upsw_status upsw_flock_get_state(upsw_flock *flock, upsw_array state);

/* Positions must lie in the box or on its walls, and velocities between -10^9 and 10^9. Otherwise
 * the flock stays as it was, and the error names the first bad boid. For a state in GPU memory,
 * that error comes from the next upsw_wait. */
UPSW_API upsw_status upsw_flock_set_state(upsw_flock *flock, upsw_array state);

/* A u32 for each boid: how many others are now nearer to it than the largest of the radii. */
UPSW_API upsw_status upsw_flock_neighbours(upsw_flock *flock, upsw_array counts);

static inline upsw_flock_model upsw_default_flock_model(void)
{
    upsw_flock_model model = {
        sizeof(upsw_flock_model), {5, 0.01f}, {3, 0.1f}, {5, 0.1f}, 1, 0.2f, 200, UPSW_TELEPORT};
    return model;
}

#ifdef __cplusplus
}
#endif

#endif
