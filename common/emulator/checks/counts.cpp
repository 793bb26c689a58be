// Counts global sectors and bank conflicts. A GPU serves a warp's access as one request. Here the
// lanes run one at a time, so the n-th visit of each lane to a place since the last barrier is
// taken to be part of the warp's n-th request there.
#include "checks.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

namespace emulator
{
namespace
{
constexpr size_t sector_bytes = 32, banks = 32;

struct tally {
    uint64_t global_requests, sectors, shared_requests, conflicts;

    void operator+=(const tally &more)
    {
        global_requests += more.global_requests;
        sectors += more.sectors;
        shared_requests += more.shared_requests;
        conflicts += more.conflicts;
    }
};

using request = std::array<uintptr_t, 32>; // each lane's address, or 0

struct open_requests {
    size_t bytes;
    std::array<size_t, 32> visits;
    std::vector<request> requests;
};

std::map<std::tuple<const void *, unsigned, space>, open_requests> open; // by place and warp
std::map<const void *, tally> tallies;

// The different values of address / unit, among some of a request's lanes.
std::set<uintptr_t> units_of(const uintptr_t *lanes, size_t count, size_t unit)
{
    std::set<uintptr_t> units;
    for (size_t lane = 0; lane < count; lane++)
        if (lanes[lane])
            units.insert(lanes[lane] / unit);
    return units;
}

// Lanes are served in groups that ask for 128 bytes at most. A group takes as many turns as its
// busiest bank has different words, and each turn after the first is a conflict.
uint64_t conflicts_of(const request &lanes, size_t bytes)
{
    const size_t unit = std::max(bytes, size_t(4)), group = 4 * banks / unit;
    uint64_t conflicts = 0;
    for (size_t first = 0; first < lanes.size(); first += group) {
        uint64_t turns[banks] = {}, most = 1;
        for (uintptr_t each : units_of(&lanes[first], group, unit))
            most = std::max(most, ++turns[each % group]);
        conflicts += most - 1;
    }
    return conflicts;
}

std::string ratio(uint64_t count, uint64_t requests)
{
    return requests ? format("%.1f", (double)count / requests) : "-";
}

void print_row(const std::string &name, const tally &row, const std::string &text)
{
    printf("%-30s %8llu %8llu %5s %9llu %9llu %5s%s\n", name.c_str(),
           (unsigned long long)row.global_requests, (unsigned long long)row.sectors,
           ratio(row.sectors, row.global_requests).c_str(), (unsigned long long)row.shared_requests,
           (unsigned long long)row.conflicts, ratio(row.conflicts, row.shared_requests).c_str(),
           text.c_str());
}
} // namespace

bool counting = getenv("UPSWEEP_COUNTS");

void start_counting()
{
    counting = true;
}

// A struct that is copied whole moves a word at a time, unless it fills a vector.
void count_access(const access &now, space where)
{
    const bool is_one_load = now.bytes <= 16 && (now.bytes & (now.bytes - 1)) == 0;
    const unsigned lane = threadIdx.x % 32;
    open_requests &own = open[{now.place, threadIdx.x / 32, where}];
    own.bytes = is_one_load ? now.bytes : 4;
    for (size_t offset = 0; offset < now.bytes; offset += own.bytes) {
        if (own.visits[lane] == own.requests.size())
            own.requests.emplace_back();
        own.requests[own.visits[lane]++][lane] = now.at + offset;
    }
}

void count_requests()
{
    // Not until now, so that it prints before the statics that it uses are destroyed.
    [[maybe_unused]] static const bool prints_at_exit =
        getenv("UPSWEEP_COUNTS") && atexit(print_counts) == 0;
    for (const auto &[key, own] : open) {
        tally &sum = tallies[std::get<0>(key)];
        for (const request &lanes : own.requests)
            sum += std::get<space>(key) == space::shared
                       ? tally{0, 0, 1, conflicts_of(lanes, own.bytes)}
                       : tally{1, units_of(lanes.data(), lanes.size(), sector_bytes).size(), 0, 0};
    }
    open.clear();
}

uint64_t bank_conflicts()
{
    tally sum = {};
    for (const auto &[place, own] : tallies)
        sum += own;
    return sum.conflicts;
}

void print_counts()
{
    std::vector<const void *> places;
    places.reserve(tallies.size());
    for (const auto &[place, own] : tallies)
        places.push_back(place);
    look_up(places);
    std::map<std::string, std::map<std::pair<std::string, int>, tally>> kernels;
    for (const auto &[place, own] : tallies)
        kernels[function_at(place).name()][{line_of(place).file, line_of(place).number}] += own;

    printf("%-30s %-23s  %s\n%-30s %8s %8s %5s %9s %9s %5s\n", "", "global memory", "shared memory",
           "kernel and line", "requests", "sectors", "each", "requests", "conflicts", "each");
    for (const auto &[kernel, lines] : kernels) {
        tally sum = {};
        for (const auto &[where, own] : lines)
            sum += own;
        print_row(kernel, sum, "");
        for (const auto &[where, own] : lines) {
            const source_line line = {where.first, where.second};
            const std::string name = line.name(), text = line.text();
            print_row("  " + name.substr(name.rfind('/') + 1), own,
                      "  " + text.substr(std::min(line.indent(), text.size()), 48));
        }
    }
}
} // namespace emulator
