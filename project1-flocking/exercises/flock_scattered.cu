// Search only the cells nearby
//
// Write steer_scattered. job.ids holds the boids' ids, sorted by cell, and thread k steers the boid
// whose id is job.ids[k]. job.boids and job.next are both in the order of the ids, as before.
//
// For each `which` below Search::span_count(boundary), Search::span(job, self.position, which,
// boundary) gives a boid_span: the places in job.ids, from `begin` up to `end`, of one nearby
// cell's boids. Meet only those.
//
// Hint: Keep places and ids apart. A span holds places, job.ids turns a place into an id, and only
// an id may index job.boids or job.next.
#include "steps/2_scattered.cu"

#include "flocks.h"

int main(int, char **argv)
{
    return grade(argv, {one_step<steer_scattered<search_27, UPSW_TELEPORT>, by_scattered_grid>});
}
