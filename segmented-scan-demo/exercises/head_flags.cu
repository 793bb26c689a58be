// Scan many segments at once, with head flags
//
// Write join_earlier, one pass of the naive scan. Each item of `from` stands for a stretch of the
// input: `has_head` is 1 if a segment starts in the stretch, and `sum` adds up its values from the
// last such head on, or all of them if there is none.
//
// Set to[i] to the stretch from[i - distance] followed by the stretch from[i]. Where there is no
// item so far back, copy from[i]. Try it without `join`, from pairs.cuh.
//
// Hint: If the later stretch has a head, nothing before it matters. If not, the sums add up, and
// the joined stretch has a head if the earlier one has.
#include "steps/1_naive.cu"

#include "common/exercises/exercise.h"

static void check_pass(trial &t)
{
    const size_t distance = 2;
    words from, to;
    for (uint32_t value : t.random()) {
        from.push_back(t.random_below(3) == 0);
        from.push_back(value);
    }
    for (size_t i = 0; i < t.count; i++) {
        const bool joins = i >= distance && !from[2 * i];
        to.push_back(from[2 * (joins ? i - distance : i)]);
        to.push_back(from[2 * i + 1] + (joins ? from[2 * (i - distance) + 1] : 0));
    }
    t.launch(t.thread_for_each(t.count), join_earlier, t.input<flagged>("from", from),
             t.output<flagged>("to", to), t.count, distance);
}

static void check_scan(trial &t)
{
    const words in = t.random();
    words heads(pieces_of(t.count, 4)), out = in;
    uint8_t *is_head = (uint8_t *)heads.data();
    for (size_t i = 0; i < t.count; i++) {
        is_head[i] = t.random_below(20) == 0;
        out[i] += i > 0 && !is_head[i] ? out[i - 1] : 0;
    }
    const upsw_array flags = upsw_view((void *)t.input("heads, 4 a word", heads), t.count, UPSW_U8);
    problem p = {t.ctx, upsw_view((void *)t.input("in", in), t.count, UPSW_U32),
                 upsw_view(t.output("out", out), t.count, UPSW_U32), flags};
    p.block_size = t.block_size;
    t.run([&] { return scan_naive(&p); });
}

int main(int, char **argv)
{
    return grade(
        argv, {{"join_earlier with a distance of 2, on items shown as (has_head sum)", check_pass},
               {"the whole scan", check_scan}});
}
