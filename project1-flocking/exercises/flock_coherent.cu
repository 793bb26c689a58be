// Keep the boids of a cell side by side
//
// Write steer_coherent. It is steer_scattered with one change: job.boids has been gathered into the
// order of the cells, so job.boids[k] is the boid whose id is job.ids[k]. job.next is still in the
// order of the ids.
//
// When it passes, compare its requests and sectors with those of flock_scattered, on the line that
// calls meet.
//
// Hint: A place now indexes job.boids directly. job.ids is needed only once, to say where the
// result goes.
#include "steps/3_coherent.cu"

#include "flocks.h"

int main(int, char **argv)
{
    return grade(argv, {one_step<steer_coherent<search_27, UPSW_TELEPORT>, by_coherent_grid>});
}
