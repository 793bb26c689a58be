// Solve a recurrence with a scan
//
// Write compose_earlier, one pass of the naive scan of maps. Each item of `from` is a map that
// takes y to factor * y + term.
//
// Set to[i] to the one map that does what from[i - distance] and then from[i] do. Where there is no
// item so far back, copy from[i].
//
// Hint: On paper, put the earlier map's result in place of the later map's y, and multiply out.
// What multiplies y is the new factor, and the rest is the new term.
#include "steps/3_recurrence.cu"

#include "common/exercises/exercise.h"

static void check_pass(trial &t)
{
    const size_t distance = 2;
    words from, to;
    for (uint32_t value : t.random()) {
        from.push_back(t.random_below(4));
        from.push_back(value);
    }
    for (size_t i = 0; i < t.count; i++) {
        auto apply = [&](uint32_t y) {
            if (i >= distance)
                y = from[2 * (i - distance)] * y + from[2 * (i - distance) + 1];
            return from[2 * i] * y + from[2 * i + 1];
        };
        to.push_back(apply(1) - apply(0));
        to.push_back(apply(0));
    }
    t.launch(t.thread_for_each(t.count), compose_earlier, t.input<linear_map>("from", from),
             t.output<linear_map>("to", to), t.count, distance);
}

int main(int, char **argv)
{
    return grade(argv, {{"compose_earlier with a distance of 2, on items shown as (factor term)",
                         check_pass}});
}
