// Step 3: the boids themselves are gathered into cell order. A cell's candidates then lie side by
// side in memory, and reading one no longer waits for its id.
#include "4_searches.cuh"

#include <upsweep/select.h>

upsw_status sort_boids_by_cell(const problem *p, int radii, steering *job)
{
    const workspace *work = (const workspace *)p->details;
    UPSW_TRY(sort_ids_by_cell(p, radii, job));
    job->boids = (const boid *)work->sorted.data;
    return upsw_gather_records(p->ctx, sizeof(boid), p->in, work->ids, work->sorted);
}

template <class Search, upsw_boundary boundary>
__global__ static void ANY_BLOCK_SIZE steer_coherent(steering job)
{
    // begin exercise flock_coherent
    uint32_t place = upsw::thread_index();
    if (place >= job.count)
        return;
    boid self = job.boids[place];
    sightings seen = {};
    for (int which = 0; which < Search::span_count(boundary); which++) {
        boid_span span = Search::span(job, self.position, which, boundary);
        for (uint32_t other = span.begin; other < span.end; other++)
            meet<boundary>(seen, job.model, self.position, job.boids[other]);
    }
    job.next[job.ids[place]] = advanced(&job.model, self, &seen);
    // end exercise
}

template <class Search>
static upsw_status run(const problem *p)
{
    steering job = steering_of(p);
    UPSW_TRY(sort_boids_by_cell(p, Search::radii, &job));
    return launch_steering(p, job, steer_coherent<Search, UPSW_TELEPORT>,
                           steer_coherent<Search, UPSW_PERIODIC>);
}

upsw_status flock_coherent(const problem *p)
{
    return run<search_27>(p);
}

upsw_status flock_coherent_8(const problem *p)
{
    return run<search_8>(p);
}

upsw_status flock_coherent_reach(const problem *p)
{
    return run<search_reach>(p);
}
