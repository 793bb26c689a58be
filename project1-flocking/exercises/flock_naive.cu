// Steer each boid by all the others
//
// Write steer_by_all, with a thread for each of the job.count boids; upsw::thread_index() gives its
// id. It reads the flock from job.boids, and writes its own boid's next state to job.next.
//
// Start from `sightings seen = {};`. Call meet<boundary>(seen, job.model, self.position, other) for
// every boid, your own included. Then advanced(&job.model, self, &seen) gives the next state.
//
// Hint: Copy your own boid into a variable first, and loop over all the ids. Other threads are
// still reading job.boids, which is why the result goes to another array.
#include "steps/1_naive.cu"

#include "flocks.h"

int main(int, char **argv)
{
    return grade(argv, {one_step<steer_by_all<UPSW_TELEPORT>, by_all_pairs>});
}
