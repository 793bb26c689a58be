// Split keys by one bit
//
// Write the two kernels of a pass. mark_zeros sets zeros[i] to 1 if bit number `bit` of keys[i] is
// 0, and otherwise to 0. It also sets zeros[count] to 0, so that the scan leaves the total there.
//
// split gets that exclusive scan as `zeros_before`. It moves the keys whose bit is 0 to the front
// of `to`, and the others behind them, both in their old order.
//
// Hint: A key whose bit is 0 goes to zeros_before[i]. Any other goes behind all zeros_before[count]
// zeros, and behind the ones before it. Of the i keys before it, those are all that are not zeros.
#include "steps/3_radix_bit.cu"

#include "common/exercises/exercise.h"

constexpr int tested_bit = 1;

static words zeros_of(words keys)
{
    for (uint32_t &key : keys)
        key = ~key >> tested_bit & 1;
    keys.push_back(0);
    return keys;
}

static void check_marks(trial &t)
{
    const words keys = t.random();
    t.launch(t.thread_for_each(t.count + 1), mark_zeros, t.input("keys", keys), t.count, tested_bit,
             t.output("zeros", zeros_of(keys)));
}

static void check_split(trial &t)
{
    const words from = t.random();
    words to;
    for (uint32_t wanted : {0, 1})
        for (uint32_t key : from)
            if ((key >> tested_bit & 1) == wanted)
                to.push_back(key);
    t.launch(t.thread_for_each(t.count + 1), split, t.input("from", from), t.count, tested_bit,
             t.input("zeros_before", exclusive_sums(zeros_of(from))), t.output("to", to));
}

int main(int, char **argv)
{
    return grade(argv, {{"mark_zeros, for bit 1", check_marks}, {"split, for bit 1", check_split}});
}
