// Places a trial's arrays, compares them with the answer, and shows where they differ.
#include "grader.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <string>

namespace
{
constexpr uint32_t never_written = 0xa5a5a5a5;
constexpr size_t most_items_of_one_digit = 65, words_in_row = 18;
constexpr float tolerance = 1e-3f;

float as_float(uint32_t word)
{
    float value;
    memcpy(&value, &word, sizeof value);
    return value;
}

bool matches(uint32_t got, uint32_t wanted, shown how)
{
    if (how != shown::as_floats)
        return got == wanted;
    return std::isnan(as_float(wanted)) ||
           (got != never_written && std::abs(as_float(got) - as_float(wanted)) <= tolerance);
}

std::string item_text(const trial::array &array, const words &all, size_t index)
{
    const uint32_t *item = &all[index * array.item_words];
    if (item[0] == never_written)
        return "?";
    if (array.how == shown::as_one_integer)
        return std::to_string(item[0] + (uint64_t(item[1]) << 32));
    std::string text;
    for (size_t i = 0; i < array.item_words; i++) {
        char real[32];
        snprintf(real, sizeof real, "%.3f", as_float(item[i]));
        text += (i ? " " : "") + (array.how == shown::as_floats ? real : std::to_string(item[i]));
    }
    return array.item_words > 1 ? "(" + text + ")" : text;
}

// Shows a line's worth of items, with the one at `index` among them.
void show_row(const char *label, const trial::array &array, const words &all, size_t index)
{
    const size_t count = all.size() / array.item_words, room = words_in_row / array.item_words;
    const size_t first = index < room ? 0 : index - room / 2, end = std::min(count, first + room);
    fprintf(stderr, "  %-12s%s", label,
            first ? (" from " + std::to_string(first) + ":").c_str() : "");
    for (size_t i = first; i < end; i++)
        fprintf(stderr, " %s", item_text(array, all, i).c_str());
    fprintf(stderr, "%s\n", end < count ? " ..." : "");
}

bool is_right(upsw_context *ctx, const trial::array &array)
{
    words got(array.wanted.size());
    if (!got.empty())
        require(ctx, upsw_copy(ctx, array.items, upsw_view(got.data(), got.size(), UPSW_U32)));
    for (size_t i = 0; i < got.size(); i++) {
        if (matches(got[i], array.wanted[i], array.how))
            continue;
        const size_t index = i / array.item_words;
        const std::string own = item_text(array, got, index);
        fprintf(stderr, "wrong answer: %s[%zu] %s, but should be %s\n", array.name, index,
                own == "?" ? "was never written" : ("is " + own).c_str(),
                item_text(array, array.wanted, index).c_str());
        show_row("yours", array, got, index);
        show_row("wanted", array, array.wanted, index);
        return false;
    }
    return true;
}
} // namespace

void require(upsw_context *ctx, upsw_status status)
{
    if (status == UPSW_OK)
        return;
    fprintf(stderr, "a call failed: %s\n", upsw_last_error(ctx));
    exit(EXIT_FAILURE);
}

words exclusive_sums(const words &items)
{
    words sums(items.size());
    std::exclusive_scan(items.begin(), items.end(), sums.begin(), 0u);
    return sums;
}

words without_zeros(const words &items)
{
    words kept = items;
    kept.erase(std::remove(kept.begin(), kept.end(), 0), kept.end());
    return kept;
}

trial::~trial()
{
    for (const array &each : arrays)
        upsw_free(ctx, each.memory);
}

uint32_t trial::random_below(uint32_t limit)
{
    random_state = random_state * 6364136223846793005 + 0x5851f42d4c957f2d;
    return (random_state >> 32) * limit >> 32;
}

words trial::random(unsigned zero_every)
{
    words items(count);
    for (uint32_t &item : items) {
        item = 1 + random_below(count <= most_items_of_one_digit ? 9 : UINT32_MAX);
        if (random_below(zero_every) == 0)
            item = 0;
    }
    return items;
}

void *trial::place(array added)
{
    words start = added.given.empty() ? words(added.wanted.size(), never_written) : added.given;
    added.items = make_room(ctx, added, start.size());
    require(ctx, upsw_copy(ctx, upsw_view(start.data(), start.size(), UPSW_U32), added.items));
    arrays.push_back(std::move(added));
    return arrays.back().items.data;
}

void trial::run(const std::function<upsw_status()> &work)
{
    if (why == to_show_input) {
        for (const array &each : arrays)
            if (!each.given.empty())
                show_row(each.name, each, each.given, 0);
        return;
    }
    require(ctx, work());
    require(ctx, upsw_wait(ctx));
    for (const array &each : arrays)
        failed = failed || !is_right(ctx, each);
    if (why == to_time)
        microseconds = time_of(ctx, work);
}

void trial::run_step(upsw_status (*step)(const problem *), const words &in, const words &wanted,
                     uint64_t *kept)
{
    problem p = {ctx, upsw_view((void *)input("in", in), in.size(), UPSW_U32),
                 upsw_view(output("out", wanted), wanted.size(), UPSW_U32)};
    p.kept = kept;
    p.block_size = block_size;
    run([&] { return step(&p); });
}

void show_input(upsw_context *ctx, const check &failed, trial_size size)
{
    fprintf(stderr,
            "\nThis was %s.\nThe smallest input found to fail has %zu item%s, in blocks of %d "
            "threads.\n",
            failed.what, size.count, size.count == 1 ? "" : "s", size.block_size);
    trial shown(ctx, size.count, size.block_size, trial::to_show_input);
    failed.run(shown);
}
