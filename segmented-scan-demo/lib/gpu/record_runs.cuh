// A thread's run in a scan of records: one column of a few neighbouring records, in registers.
// There is a kind of run for a scan and one for a recurrence.
#pragma once

#include "affine.cuh"
#include "lib/segmented_job.h"

namespace upsw
{

struct run_place {
    size_t record, column, width;
    int direction; // 1 or -1
    int count;     // of its records that exist; the others read as zeros
    uint32_t heads;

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
};

template <class In, class Out, class Op>
struct scan_of_column {
    using Value = value_for<Op>;
    static constexpr int rows = sizeof(Value) > 4 ? 8 : 16;
    const In *in;
    Out *out;
    Value initial;
    bool exclusive;
    Op op;

    struct run {
        In items[rows];
    };

    __device__ run load(run_place at) const
    {
        run own = {};
        at.for_items<rows>(in, at.width, 1, [&](int row, In item) { own.items[row] = item; });
        return own;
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
        at.for_items<rows>(out, at.width, 1, [&](int row, Out &result) {
            const Value before = at.heads >> row & 1 ? initial : running;
            running = op(before, Value(own.items[row]));
            result = Out(exclusive ? before : running);
        });
    }
};

template <class T>
struct recurrence_of_column {
    using Real = register_for<T>;
    using Value = affine<Real>;
    static constexpr int rows = sizeof(T) > 4 ? 8 : 16;
    const T *terms;
    T *out;
    recurrence_parts parts;
    upsw_offsets table;
    composition<Real> op;

    // A head's term takes in what comes before its segment, and so is its result.
    struct run {
        Real factors[rows], terms[rows];
    };

    __device__ static __attribute__((noinline)) Real start_for(const T *column, size_t width,
                                                               upsw_offsets table, size_t record)
    {
        const size_t next = upsw_first_segment_from(table, record + 1);
        return next > 0 ? Real(column[(next - 1) * width]) : 0;
    }

    __device__ run load(run_place at) const
    {
        T factors[rows] = {}, items[rows] = {};
        at.for_items<rows>((const T *)parts.factors, parts.per_record, parts.per_column,
                           [&](int row, T factor) { factors[row] = factor; });
        at.for_items<rows>(terms, at.width, 1, [&](int row, T term) { items[row] = term; });
        run own;
        for (int row = 0; row < rows; row++) {
            own.factors[row] = factors[row];
            own.terms[row] = items[row];
        }
#pragma unroll 1
        for (uint32_t heads = at.heads; heads; heads &= heads - 1) {
            const int head = __ffs(heads) - 1;
            const Real start = parts.starts
                                   ? start_for((const T *)parts.starts + at.column, at.width, table,
                                               at.record + head * at.direction)
                                   : 0;
#pragma unroll
            for (int row = 0; row < rows; row++)
                own.terms[row] =
                    row == head ? fma(own.factors[row], start, own.terms[row]) : own.terms[row];
        }
        return own;
    }

    __device__ Value reduce(const run &own, run_place at) const
    {
        Value map = op.identity();
#pragma unroll
        for (int row = 0; row < rows; row++) {
            map.append(own.factors[row], own.terms[row]);
            map.term = at.heads >> row & 1 ? own.terms[row] : map.term;
        }
        return map.normalised();
    }

    __device__ void scan(const run &own, run_place at, Value before) const
    {
        Real value = before.term;
        at.for_items<rows>(out, at.width, 1, [&](int row, T &result) {
            value =
                at.heads >> row & 1 ? own.terms[row] : fma(own.factors[row], value, own.terms[row]);
            result = T(value);
        });
    }
};

} // namespace upsw
