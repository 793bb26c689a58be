// A thread's run in a recurrence of records, and in the walk back through one for its gradients.
#pragma once

#include "affine.cuh"
#include "record_runs.cuh"

namespace upsw
{

template <class T, bool Single>
struct recurrence_columns {
    using Real = register_for<T>;
    using Value = affine<Real>;
    static constexpr int rows = Single ? 32 / sizeof(T) : sizeof(T) > 4 ? 8 : 16;
    static constexpr int most_threads = Single && sizeof(T) > 2 ? 1024 : 512; // as registers allow
    static constexpr bool single = Single;
    const T *in;
    T *out;
    recurrence_parts parts;
    upsw_offsets table;
    composition<Real> op;

    __device__ const T *factors() const { return (const T *)parts.factors; }

    __device__ static Value map_of(const T (&factors)[rows], Real term)
    {
        return Value::from(term, [&](auto take) {
            for (T factor : factors)
                take(Real(factor));
        });
    }

    // A run of single items is one sector.
    __device__ void prefetch(run_place at) const
    {
        if (at.count == 0)
            return;
        prefetch_sector(in + at.record);
        prefetch_sector(factors() + at.record * parts.per_record);
        if (parts.results)
            prefetch_sector((const T *)parts.results + at.record);
    }
};

template <class T, bool single>
struct recurrence_of_column : recurrence_columns<T, single> {
    using base = recurrence_columns<T, single>;
    using base::parts, base::rows, typename base::Real, typename base::Value;

    // A head's term takes in what comes before its segment, and so is its result.
    struct run {
        T factors[rows];
        Real terms[rows];
    };

    __device__ run load(run_place at) const
    {
        run own;
        T terms[rows];
        at.read<single>(own.factors, this->factors(), parts.per_record, parts.per_column);
        at.read<single>(terms, this->in, at.width);
        for (int row = 0; row < rows; row++)
            own.terms[row] = terms[row];
#pragma unroll 1
        for (uint32_t heads = at.heads; heads; heads &= heads - 1) {
            const int head = __ffs(heads) - 1;
            const size_t next =
                parts.starts
                    ? upsw_first_segment_from(this->table, at.record + head * at.direction + 1)
                    : 0;
            const Real start =
                next > 0 ? Real(((const T *)parts.starts)[(next - 1) * at.width + at.column]) : 0;
#pragma unroll
            for (int row = 0; row < rows; row++)
                own.terms[row] = row == head ? fma(Real(own.factors[row]), start, own.terms[row])
                                             : own.terms[row];
        }
        return own;
    }

    __device__ static Real after(const run &own, run_place at, int row, Real value)
    {
        return at.heads >> row & 1 ? own.terms[row]
                                   : fma(Real(own.factors[row]), value, own.terms[row]);
    }

    __device__ Value reduce(const run &own, run_place at) const
    {
        Real term = own.terms[0];
#pragma unroll
        for (int row = 1; row < rows; row++)
            term = after(own, at, row, term);
        return base::map_of(own.factors, term);
    }

    __device__ void scan(const run &own, run_place at, Value before) const
    {
        T results[rows];
        Real value = before.term;
#pragma unroll
        for (int row = 0; row < rows; row++)
            results[row] = T(value = after(own, at, row, value));
        at.write<single>(results, this->out);
    }
};

// A term's gradient is its result's, plus what the next record passes back: that record's factor
// times its term's gradient. A factor's gradient is its term's times the result before it, which
// this walk meets next.
template <class T, bool single>
struct gradients_of_column : recurrence_columns<T, single> {
    using base = recurrence_columns<T, single>;
    using base::parts, base::rows, typename base::Real, typename base::Value;

    struct run {
        T factors[rows], gradients[rows], results[rows], next_result;
    };

    __device__ run load(run_place at) const
    {
        const T *results = (const T *)parts.results;
        run own;
        at.read<single>(own.factors, this->factors(), at.width);
        at.read<single>(own.gradients, this->in, at.width);
        at.read<single>(own.results, results, at.width);
        const bool goes_on = at.count == rows && !(at.lasts >> (rows - 1));
        own.next_result =
            goes_on ? results[(at.record + rows * at.direction) * at.width + at.column] : T();
        return own;
    }

    __device__ static Real of_term(const run &own, run_place at, int row, Real passed)
    {
        return (at.heads >> row & 1 ? 0 : passed) + Real(own.gradients[row]);
    }

    __device__ Value reduce(const run &own, run_place at) const
    {
        Real passed = 0;
#pragma unroll
        for (int row = 0; row < rows; row++)
            passed = Real(own.factors[row]) * of_term(own, at, row, passed);
        return base::map_of(own.factors, passed);
    }

    __device__ void scan(const run &own, run_place at, Value before) const
    {
        T of_terms[rows], of_factors[rows];
        Real passed = before.term;
#pragma unroll
        for (int row = 0; row < rows; row++) {
            const Real gradient = of_term(own, at, row, passed);
            const T earlier = row + 1 < rows ? own.results[(row + 1) % rows] : own.next_result;
            of_terms[row] = T(gradient);
            of_factors[row] = T(gradient * (at.lasts >> row & 1 ? 0 : Real(earlier)));
            passed = Real(own.factors[row]) * gradient;
        }
        at.write<single>(of_terms, this->out);
        at.write<single>(of_factors, (T *)parts.of_factors);
    }
};

} // namespace upsw
