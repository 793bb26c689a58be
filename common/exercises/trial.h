// What an exercise's checks are written with. A check makes the input and the answer for a trial's
// size, and launches the learner's kernel on them. The grader chooses the sizes.
#pragma once

#include "common/lib/problem.h"

#include <functional>
#include <vector>

namespace upsw
{
struct grid;
}

// Every array is made of 32-bit words. An item may take several.
using words = std::vector<uint32_t>;

enum class shown { as_integers, as_floats, as_one_integer };
template <class Item>
constexpr shown shown_as = shown::as_integers;
template <>
inline constexpr shown shown_as<uint64_t> = shown::as_one_integer;

words exclusive_sums(const words &items);
words without_zeros(const words &items);

class trial {
public:
    enum purpose { to_check, to_show_input, to_time };

    trial(upsw_context *ctx, size_t count, int block_size, purpose why = to_check)
        : ctx(ctx), count(count), block_size(block_size), why(why)
    {
    }
    trial(const trial &) = delete;
    ~trial();

    upsw_context *const ctx;
    const size_t count;
    const int block_size;
    bool failed = false;
    double microseconds = 0;

    // `count` items, the same on every run: single digits if they are few, and otherwise any bits.
    // About one in `zero_every` is 0.
    words random(unsigned zero_every = 8);
    uint32_t random_below(uint32_t limit);

    // These place an array on the device. Floats may be a little off, and a wanted NaN is not
    // checked.
    template <class Item = uint32_t>
    const Item *input(const char *name, const words &given)
    {
        return (const Item *)place({name, given, {}, sizeof(Item) / 4, shown_as<Item>});
    }
    template <class Item = uint32_t>
    Item *output(const char *name, const words &wanted)
    {
        return (Item *)place({name, {}, wanted, sizeof(Item) / 4, shown_as<Item>});
    }
    template <class Item = uint32_t>
    Item *in_place(const char *name, const words &given, const words &wanted)
    {
        return (Item *)place({name, given, wanted, sizeof(Item) / 4, shown_as<Item>});
    }

    // Each of these runs the learner's code, and compares every output.
    void run(const std::function<upsw_status()> &work);
    void run_step(upsw_status (*step)(const problem *), const words &in, const words &wanted,
                  uint64_t *kept = nullptr);
    template <class Kernel, class... Arguments>
    void launch(upsw::grid shape, Kernel kernel, Arguments... arguments);

    upsw::grid thread_for_each(size_t items) const;

    struct array {
        const char *name;
        words given, wanted;
        size_t item_words;
        shown how;
        upsw_array memory = {}, items = {};
    };

private:
    void *place(array added);

    const purpose why;
    std::vector<array> arrays;
    uint64_t random_state = 0;
};

struct check {
    const char *what; // follows "This was"
    void (*run)(trial &);
    size_t most_items = SIZE_MAX; // on the emulator
    size_t timed_items = 1 << 22;
    bool forbids_conflicts = false;
};

// An exercise's main. The last check is the one that is counted and timed.
int grade(char **argv, std::initializer_list<check> checks);
