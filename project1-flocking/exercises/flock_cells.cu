// Put each boid in a cell of the grid
//
// Write label_boids, with a thread for each of the job.count boids; upsw::thread_index() gives its
// id. cell_of(&job.grid, job.boids[id].position) gives a boid's cell. Store that in cells[id],
// store the id itself in ids[id], and add 1 to the cell's word of `counts`, which starts as zeros.
// A sort and a scan then make the grid from these.
//
// Hint: Several boids share a cell, and two threads that both do counts[cell]++ can lose a count.
// atomicAdd(&counts[cell], 1) cannot.
#include "steps/2_scattered.cu"

#include "flocks.h"

static void check_labels(trial &t)
{
    sample_flock flock(t);
    words ids(t.count);
    for (uint32_t id = 0; id < t.count; id++)
        ids[id] = id;
    flock.job.boids = t.input<boid>("job.boids", flock.words_of(flock.boids));
    t.launch(t.thread_for_each(t.count), label_boids, flock.job, t.output("cells", flock.cells),
             t.output("ids", ids), t.in_place("counts", words(flock.counts.size()), flock.counts));
}

int main(int, char **argv)
{
    return grade(argv, {{"label_boids", check_labels, SIZE_MAX, timed_boids}});
}
