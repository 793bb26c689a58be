// A thread's run in a scan of records: one column of a few neighbouring records, in registers.
// This file has the run of a scan; recurrence_runs.cuh has two more kinds.
#pragma once

#include "common/lib/gpu/with_operator.cuh"
#include "lib/segmented_job.h"

#include <upsweep/device/scan.cuh>

namespace upsw
{

struct run_place {
    size_t record, column, width;
    int direction;         // from one of its records to the next
    int count;             // of its records that exist; the others read as zeros
    uint32_t heads, lasts; // a bit for each record that begins its segment, or ends it
    struct {
        int group, groups, records;
    } step; // of the whole block

    // As many of the step's records, dealt out in turn, so that a warp's lie together.
    template <int rows>
    __device__ run_place dealt() const
    {
        return {record - direction * step.group * (rows - 1), column, width,
                direction * step.groups,
                (max(step.records - step.group, 0) + step.groups - 1) / step.groups};
    }

    // Trades dealt items for those of this run, or back. Each run has a spare record in `stage`,
    // against bank conflicts.
    template <int rows, class T>
    __device__ void trade(T (&items)[rows], void *stage, bool to_run) const
    {
        auto slot = [&](int row, bool in_run) -> T & {
            const unsigned at = in_run ? step.group * rows + row : row * step.groups + step.group;
            return ((T *)stage)[(at + at / rows) * (unsigned)width + (unsigned)column];
        };
        __syncthreads();
        for (int row = 0; row < rows; row++)
            slot(row, !to_run) = items[row];
        __syncthreads();
        for (int row = 0; row < rows; row++)
            items[row] = slot(row, to_run);
    }

    // Calls visit(row, its item), in an array with these steps from one record and column to the
    // next.
    template <int rows, class T, class Visit>
    __device__ void for_items(T *array, size_t per_record, size_t per_column, Visit visit) const
    {
        T *item = array + record * per_record + column * per_column;
        const ptrdiff_t step = direction * (ptrdiff_t)per_record;
#pragma unroll
        for (int row = 0; row < rows; row++, item += step)
            if (row < count)
                visit(row, *item);
    }

    // Calls `move` with this place. That is compiled a second time for a whole run, which needs no
    // tests.
    template <int rows, class Move>
    __device__ void with_known_count(Move move) const
    {
        if (count < rows)
            return move(*this);
        move(run_place{record, column, width, direction, rows});
    }

    // A whole run of single items is moved in vectors, if it lies in them. Otherwise this is NULL.
    template <int rows, class T>
    __device__ T *in_vectors(T *array, size_t per_record) const
    {
        T *lowest = array + (direction < 0 ? record - (rows - 1) : record);
        return per_record == 1 && count == rows && bytes_past(lowest, vector_bytes) == 0 ? lowest
                                                                                         : nullptr;
    }

    template <bool single, int rows, class Real, class T>
    __device__ void read(Real (&items)[rows], const T *array, size_t per_record,
                         size_t per_column = 1) const
    {
        using vector = pack<T, T>;
        if (const T *lowest = single ? in_vectors<rows>(array, per_record) : nullptr) {
            vector vectors[rows / vector::size];
            for (int i = 0; i < rows / vector::size; i++)
                vectors[i] = ((const vector *)lowest)[i];
            auto at = [&](int row) {
                return vectors[row / vector::size].items[row % vector::size];
            };
            for (int row = 0; row < rows; row++)
                items[row] = direction < 0 ? at(rows - 1 - row) : at(row);
            return;
        }
        for (Real &item : items)
            item = 0;
        for_items<rows>(array, per_record, per_column, [&](int row, T item) { items[row] = item; });
    }

    template <bool single, int rows, class T>
    __device__ void write(const T (&items)[rows], T *array) const
    {
        using vector = pack<T, T>;
        T *lowest = single ? in_vectors<rows>(array, 1) : nullptr;
        if (!lowest)
            return for_items<rows>(array, width, 1, [&](int row, T &item) { item = items[row]; });
        for (int first = 0; first < rows; first += vector::size) {
            vector own;
            for (int k = 0; k < vector::size; k++)
                own.items[k] = direction < 0 ? items[rows - 1 - first - k] : items[first + k];
            *(vector *)(lowest + first) = own;
        }
    }
};

template <class In, class Out, class Op>
struct scan_of_column {
    using Value = value_for<Op>;
    static constexpr int rows = sizeof(Value) > 4 ? 8 : 16, most_threads = 1024;
    static constexpr bool single = false; // whether the width is 1
    const In *in;
    Out *out;
    Value initial;
    bool exclusive;
    Op op;
    int stage; // where it begins in shared memory; 0 for none

    struct run {
        In items[rows];
    };

    // Narrow records would move in parts of sectors, so they go by way of shared memory. Gives the
    // bytes that this takes, after those that are `taken`.
    size_t reserve(size_t width, int threads, size_t taken)
    {
        if (width == 0 || width * sizeof(Out) > vector_bytes || threads > 512)
            return 0;
        stage = (int)taken;
        return threads * (rows + 1) * sizeof(Out);
    }

    __device__ run load(run_place at) const
    {
        run own = {};
        (stage ? at.dealt<rows>() : at)
            .template for_items<rows>(in, at.width, 1,
                                      [&](int row, In item) { own.items[row] = item; });
        if (stage)
            at.trade(own.items, dynamic_shared<char>() + stage, true);
        return own;
    }

    template <int>
    __device__ void prefetch(run_place) const // for a scan it does not pay
    {
    }

    __device__ Value reduce(const run &own, run_place at) const
    {
        Value total = op.identity();
#pragma unroll
        for (int row = 0; row < rows; row++)
            total = op(at.heads >> row & 1 ? initial : total, Value(own.items[row]));
        return total;
    }

    __device__ void scan(const run &own, run_place at, Value running) const
    {
        Out results[rows];
#pragma unroll
        for (int row = 0; row < rows; row++) {
            const Value before = at.heads >> row & 1 ? initial : running;
            running = op(before, Value(own.items[row]));
            results[row] = Out(exclusive ? before : running);
        }
        if (stage)
            at.trade(results, dynamic_shared<char>() + stage, false);
        (stage ? at.dealt<rows>() : at).template write<single>(results, out);
    }
};

} // namespace upsw
