/* Flocking: boids in a cube or a square, each steered by its neighbours.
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
 * state, and where something is random on the seed and the count of steps: not on the thread count,
 * nor on how the flock came to that state. */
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

typedef enum {
    UPSW_ADD_VELOCITY,  /* alignment is weight * the neighbours' mean velocity */
    UPSW_MATCH_VELOCITY /* it is weight * (that mean - its own velocity) */
} upsw_steering;

/* In Vicsek's model a particle moves by its old velocity. It then flies at max_speed, along the sum
 * of its own velocity and those of its neighbours within the alignment radius, turned by the noise.
 * The other radii, the weights, the predator and min_speed are not used. */
typedef enum { UPSW_BOIDS, UPSW_VICSEK } upsw_flock_kind;

/* Start from upsw_default_flock_model(), or from one of the two models after it. Weights lie
 * between -1,000 and 1,000, the box between 10^-9 and 10^9, and the other numbers between 0 and
 * 10^9. */
typedef struct {
    size_t size; /* sizeof(upsw_flock_model), or less: fields beyond it take their defaults */
    upsw_flock_rule cohesion, separation, alignment;
    float max_speed, time_step;
    float box; /* the side of the cube, which is centred on the origin */
    upsw_boundary boundary;

    /* Zeros in all that follows are the defaults too: 3 dimensions, and a view of 360 degrees. */
    upsw_flock_kind kind;
    int dimensions; /* 3; or 2, where every z is 0 */
    upsw_steering steering;

    /* A boid sees only neighbours within half of so many degrees of its heading; at rest, all. */
    float field_of_view;

    /* A slower boid is brought up to this speed; one at rest takes a random heading. */
    float min_speed;

    /* Each new velocity is turned, uniformly at random, by up to half of so many radians: to either
     * side in a plane, and within a cone in space. */
    float noise;

    /* A boid within the radius of this point gains weight * (1 - distance / radius), away from it.
     */
    upsw_flock_rule predator;
    float predator_position[3];
} upsw_flock_model;

/* A flock belongs to a context: it uses its stream and allocator, and leaves its errors there. */
typedef struct upsw_flock upsw_flock;

/* Up to 2^31 boids, placed uniformly; a seed gives the same places on both backends. They are at
 * rest or, if the model has a least speed, fly at that in random directions. A flock takes under
 * 200 bytes a boid plus 64 MiB, whatever the model. This call waits. */
UPSW_API upsw_status upsw_flock_create(upsw_context *ctx, upsw_flock **flock,
                                       const upsw_flock_model *model, size_t count, uint64_t seed);

/* Flocks of `count` boids each that share a model and never meet: one for each of `seeds`, which
 * are u64 in host memory. Their boids follow one another in a state. Each flock takes the steps
 * that it would take alone, within rounding. */
UPSW_API upsw_status upsw_flock_create_many(upsw_context *ctx, upsw_flock **flock,
                                            const upsw_flock_model *model, size_t count,
                                            upsw_array seeds);

/* Destroy each flock before its context. */
UPSW_API void upsw_flock_destroy(upsw_flock *flock);

/* The count of all the boids, and that of the flocks that share them; 0 for NULL. */
UPSW_API size_t upsw_flock_count(const upsw_flock *flock);
UPSW_API size_t upsw_flock_members(const upsw_flock *flock);

/* Fills in as much of `*model` as its `size` says. */
UPSW_API upsw_status upsw_flock_get_model(const upsw_flock *flock, upsw_flock_model *model);

/* Changes the model for later steps. If the box, the boundary, the dimensions or the largest radius
 * changes, it allocates host memory and waits, and is refused unless the boids fit the new model.
 * Graphs that hold this flock's calls must then not be replayed; otherwise they keep the old model.
 */
UPSW_API upsw_status upsw_flock_set_model(upsw_flock *flock, const upsw_flock_model *model);

/* An f32 in host memory for each flock, in place of the model's noise; or none, to go back to that.
 * This call and the four after it wait. */
UPSW_API upsw_status upsw_flock_set_noises(upsw_flock *flock, upsw_array noises);

/* A seed for each flock, and the noise that it has, into host memory. Either may be empty. */
UPSW_API upsw_status upsw_flock_get_members(upsw_flock *flock, upsw_array seeds, upsw_array noises);

/* The steps that it has taken, those of replayed graphs included. */
UPSW_API upsw_status upsw_flock_get_steps(upsw_flock *flock, uint64_t *steps);

/* A checkpoint is upsw_flock_checkpoint_size u8 in host memory, with a format version, the model,
 * the seeds and noises, the count of steps and the state. A loaded flock goes on to the bit, on the
 * same build and backend. */
UPSW_API upsw_status upsw_flock_save(upsw_flock *flock, upsw_array checkpoint);
UPSW_API upsw_status upsw_flock_load(upsw_context *ctx, upsw_flock **flock, upsw_array checkpoint);
UPSW_API size_t upsw_flock_checkpoint_size(const upsw_flock *flock);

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

/* Polarisation is the length of the mean heading. Angular momentum is that of the mean cross
 * product of a boid's direction from its flock's mean position with its heading. Both go from 0
 * to 1. */
enum {
    UPSW_MEAN_SPEED,
    UPSW_POLARISATION,
    UPSW_ANGULAR_MOMENTUM,
    UPSW_MEAN_NEIGHBOURS,
    UPSW_MEASURES
};

/* UPSW_MEASURES f64 for each flock, in that order. */
UPSW_API upsw_status upsw_flock_measure(upsw_flock *flock, upsw_array measures);

static inline upsw_flock_model upsw_default_flock_model(void)
{
    upsw_flock_model model = {sizeof(upsw_flock_model),
                              {5, 0.01f},
                              {3, 0.1f},
                              {5, 0.1f},
                              1,
                              0.2f,
                              200,
                              UPSW_TELEPORT,
                              UPSW_BOIDS,
                              3,
                              UPSW_ADD_VELOCITY,
                              360,
                              0,
                              0,
                              {0, 0.5f},
                              {0, 0, 0}};
    return model;
}

/* Boids that are moving from the start, and gather into wheeling flocks. */
static inline upsw_flock_model upsw_bird_model(void)
{
    upsw_flock_model model = upsw_default_flock_model();
    const upsw_flock_rule cohesion = {12, 0.004f}, separation = {3, 0.02f}, alignment = {12, 0.06f};
    model.cohesion = cohesion;
    model.separation = separation;
    model.alignment = alignment;
    model.boundary = UPSW_PERIODIC;
    model.steering = UPSW_MATCH_VELOCITY;
    model.field_of_view = 270;
    model.min_speed = 0.7f;
    model.time_step = 0.6f;
    model.noise = 0.1f;
    return model;
}

/* Vicsek's model, in a periodic square that suits 400 particles. */
static inline upsw_flock_model upsw_vicsek_model(void)
{
    upsw_flock_model model = upsw_default_flock_model();
    model.kind = UPSW_VICSEK;
    model.dimensions = 2;
    model.boundary = UPSW_PERIODIC;
    model.box = 10;
    model.alignment.radius = 1;
    model.max_speed = 0.03f;
    model.time_step = 1;
    model.noise = 1;
    return model;
}

#ifdef __cplusplus
}
#endif

#endif
