// A flock for the exercises, with its grid and its next state worked out by plain loops.
#pragma once

#include "common/exercises/exercise.h"
#include "steps/steering.cuh"

extern "C" {
#include "app/reference_model.h"
}

template <>
inline constexpr shown shown_as<boid> = shown::as_floats;

constexpr size_t most_emulated_boids = 300, timed_boids = 1 << 16;

struct sample_flock {
    std::vector<boid> boids;
    steering job = {upsw_default_flock_model()};
    words cells, counts, starts, ids;

    // A boid has about ten neighbours. Positions are whole eighths, so rounding cannot decide who
    // is one; and none is so near a wall that it could pass it.
    explicit sample_flock(trial &t) : boids(t.count), ids(t.count)
    {
        const int side = 4 + (int)cbrt(40.0 * t.count);
        const float width = 5.25f, box = side + 1;
        auto place = [&] { return t.random_below(8 * side) / 8.0f - side / 2.0f; };
        auto speed = [&] { return t.random_below(9) / 8.0f - 0.5f; };
        const int rows = (int)ceilf(box / width);
        job.model.box = box;
        job.count = t.count;
        job.grid = {rows, rows, width, 1 / width, 1 / width, box / 2, width};

        counts.resize(cell_count(&job.grid) + 1);
        for (boid &each : boids) {
            each = {{place(), place(), place()}, {speed(), speed(), speed()}};
            cells.push_back(cell_of(&job.grid, each.position));
            counts[cells.back()]++;
        }
        words next_place = starts = exclusive_sums(counts);
        counts.pop_back();
        for (uint32_t id = 0; id < t.count; id++)
            ids[next_place[cells[id]]++] = id;
    }

    static words words_of(const std::vector<boid> &state)
    {
        words all(state.size() * UPSW_BOID_FLOATS);
        memcpy(all.data(), state.data(), state.size() * sizeof(boid));
        return all;
    }

    // Of a large flock, only a sample is checked.
    words next_state() const
    {
        const reference_model model = for_reference(&job.model, 0, 1);
        auto narrow = [](const double *v) {
            return vector3{(float)v[0], (float)v[1], (float)v[2]};
        };
        std::vector<boid> next(boids.size(), {{NAN, NAN, NAN}, {NAN, NAN, NAN}});
        for (size_t id = 0; id < boids.size();
             id += upsw::pieces_of(boids.size(), most_emulated_boids)) {
            const reference_boid moved =
                reference_step_boid(&model, &boids[0].position.x, boids.size(), id);
            next[id] = {narrow(moved.position), narrow(moved.velocity)};
        }
        return words_of(next);
    }
};

enum method { by_all_pairs, by_scattered_grid, by_coherent_grid };

template <steering_kernel Kernel, method How>
void check_steering(trial &t)
{
    sample_flock flock(t);
    std::vector<boid> given = flock.boids;
    for (size_t place = 0; How == by_coherent_grid && place < t.count; place++)
        given[place] = flock.boids[flock.ids[place]];
    flock.job.boids = t.input<boid>("job.boids", flock.words_of(given));
    flock.job.next = t.output<boid>("job.next", flock.next_state());
    if (How != by_all_pairs) {
        flock.job.ids = t.input("job.ids", flock.ids);
        flock.job.starts = t.input("job.starts", flock.starts);
    }
    t.launch(t.thread_for_each(t.count), Kernel, flock.job);
}

template <steering_kernel Kernel, method How>
constexpr check one_step = {"one step of boids shown as (position velocity)",
                            check_steering<Kernel, How>, most_emulated_boids, timed_boids};
