// Step 1: each boid looks at every other. The work grows with the square of the count.
#include "steering.cuh"

template <upsw_boundary boundary>
__global__ static void ANY_BLOCK_SIZE steer_by_all(steering job)
{
    // begin exercise flock_naive
    uint32_t id = upsw::thread_index();
    if (id >= job.count)
        return;
    boid self = job.boids[id];
    sightings seen = {};
    for (uint32_t other = 0; other < job.count; other++)
        meet<boundary>(seen, job.model, self.position, job.boids[other]);
    job.next[id] = advanced(&job.model, self, &seen);
    // end exercise
}

upsw_status flock_naive(const problem *p)
{
    return launch_steering(p, steering_of(p), steer_by_all<UPSW_TELEPORT>,
                           steer_by_all<UPSW_PERIODIC>);
}
