// Step 2: a uniform grid. The boids' ids are sorted by cell, and a boid searches only the cells
// around its own. The boids stay where they are, so each candidate is read through its id.
#include "4_searches.cuh"

#include <upsweep/scan.h>
#include <upsweep/sort.h>

__global__ static void label_boids(steering job, uint32_t *cells, uint32_t *ids, uint32_t *counts)
{
    // begin exercise flock_cells
    uint32_t id = upsw::thread_index();
    if (id >= job.count)
        return;
    uint32_t cell = cell_of(&job.grid, job.boids[id].position);
    cells[id] = cell;
    ids[id] = id;
    atomicAdd(&counts[cell], 1);
    // end exercise
}

// The sort is stable, so each cell is in the order of its ids, and every run adds in one order.
upsw_status sort_ids_by_cell(const problem *p, int radii, steering *job)
{
    const workspace *work = (const workspace *)p->details;
    uint32_t *ids = (uint32_t *)work->ids.data, *starts = (uint32_t *)work->starts.data;
    job->grid = ladder_grid(&work->model, work->count, radii);
    job->ids = ids;
    job->starts = starts;

    size_t cells = cell_count(&job->grid);
    UPSW_TRY(upsw_zero(p->ctx, starts, cells * sizeof *starts));
    UPSW_TRY(upsw::launch(p->ctx, upsw::thread_for_each(work->count, p->block_size), label_boids,
                          *job, (uint32_t *)work->cells.data, ids, starts));
    UPSW_TRY(upsw_sort_pairs(p->ctx, work->cells, work->ids, work->cells, work->ids, 0));
    return upsw_scan(p->ctx, UPSW_ARRAY(starts, cells), UPSW_ARRAY(starts, cells + 1), UPSW_SUM,
                     UPSW_EXCLUSIVE);
}

template <class Search, upsw_boundary boundary>
__global__ static void ANY_BLOCK_SIZE steer_scattered(steering job)
{
    // begin exercise flock_scattered
    uint32_t place = upsw::thread_index();
    if (place >= job.count)
        return;
    boid self = job.boids[job.ids[place]];
    sightings seen = {};
    for (int which = 0; which < Search::span_count(boundary); which++) {
        boid_span span = Search::span(job, self.position, which, boundary);
        for (uint32_t other = span.begin; other < span.end; other++)
            meet<boundary>(seen, job.model, self.position, job.boids[job.ids[other]]);
    }
    job.next[job.ids[place]] = advanced(&job.model, self, &seen);
    // end exercise
}

template <class Search>
static upsw_status run(const problem *p)
{
    steering job = steering_of(p);
    UPSW_TRY(sort_ids_by_cell(p, Search::radii, &job));
    return launch_steering(p, job, steer_scattered<Search, UPSW_TELEPORT>,
                           steer_scattered<Search, UPSW_PERIODIC>);
}

upsw_status flock_scattered(const problem *p)
{
    return run<search_27>(p);
}

upsw_status flock_scattered_8(const problem *p)
{
    return run<search_8>(p);
}

upsw_status flock_scattered_reach(const problem *p)
{
    return run<search_reach>(p);
}
