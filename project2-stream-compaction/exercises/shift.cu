// Move every item one place to the right
//
// Write shift_right. It turns `from` = 3 1 7 into `to` = 0 3 1: the first item becomes 0, and the
// last is dropped. Both arrays have `count` items, and there is a thread for each. thread_index()
// gives the index that you worked out in `map`.
//
// Hint: Let thread i write to[i], and ask where that value comes from. Thread 0 has no item before
// its own, so it must not read one.
#include "steps/1_naive.cu"

#include "common/exercises/exercise.h"

static void check_shift(trial &t)
{
    const words from = t.random();
    words to(t.count);
    for (size_t i = 1; i < t.count; i++)
        to[i] = from[i - 1];
    t.launch(t.thread_for_each(t.count), shift_right, t.input("from", from), t.output("to", to),
             t.count);
}

int main(int, char **argv)
{
    return grade(argv, {{"shift_right", check_shift}});
}
