// A thread's run in a recurrence of records, and in the walk back through one for its gradients.
#pragma once

#include "affine.cuh"
#include "record_runs.cuh"

namespace upsw
{

template <class T>
struct recurrence_columns {
    using Real = register_for<T>;
    using Value = affine<Real>;
    const T *in;
    T *out;
    recurrence_parts parts;
    upsw_offsets table;
    composition<Real> op;

    __device__ const T *factors() const { return (const T *)parts.factors; }

    size_t reserve(size_t, int, size_t) const { return 0; }

    // The threads whose columns share a sector each ask for some of a whole run's records. Wider
    // floats keep memory busy without it.
    template <int rows>
    __device__ void prefetch(run_place at) const
    {
        constexpr int sharers = 32 / sizeof(T);
#pragma unroll
        for (int first = 0; first < rows && sizeof(T) == 2; first += sharers) {
            const size_t record = at.record + (first + int(at.column % sharers)) * at.direction;
            prefetch_sector(in + record * at.width + at.column);
            prefetch_sector(factors() + record * parts.per_record + at.column * parts.per_column);
            if (parts.results)
                prefetch_sector((const T *)parts.results + record * at.width + at.column);
        }
    }

    template <int rows>
    __device__ static Value map_of(const Real (&factors)[rows], Real term)
    {
        return Value::from(term, [&](auto take) {
            for (Real factor : factors)
                take(factor);
        });
    }
};

template <class T>
struct recurrence_of_column : recurrence_columns<T> {
    using base = recurrence_columns<T>;
    using base::parts, typename base::Real, typename base::Value;
    static constexpr int rows = sizeof(T) > 4 ? 8 : 16, most_threads = 512;
    static constexpr bool single = false;

    // A head's term takes in what comes before its segment, and so is its result.
    struct run {
        Real factors[rows], terms[rows];
    };

    __device__ run load(run_place at) const
    {
        run own;
        at.with_known_count<rows>([&](run_place known) {
            known.read<single>(own.factors, this->factors(), parts.per_record, parts.per_column);
            known.read<single>(own.terms, this->in, at.width);
        });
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
                own.terms[row] =
                    row == head ? fma(own.factors[row], start, own.terms[row]) : own.terms[row];
        }
        return own;
    }

    __device__ static Real after(const run &own, run_place at, int row, Real value)
    {
        return at.heads >> row & 1 ? own.terms[row] : fma(own.factors[row], value, own.terms[row]);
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
        at.with_known_count<rows>(
            [&](run_place known) { known.write<single>(results, this->out); });
    }
};

// A term's gradient is its result's, plus what the next record passes back: that record's factor
// times its term's gradient. A factor's gradient is its term's times the result before it, which
// this walk meets next.
template <class T, bool Single>
struct gradients_of_column : recurrence_columns<T> {
    using base = recurrence_columns<T>;
    using base::parts, typename base::Real, typename base::Value;
    static constexpr int rows = Single ? 32 / sizeof(T) : sizeof(T) > 4 ? 8 : 16;
    static constexpr int most_threads = Single && sizeof(T) > 2 ? 1024 : 512; // as registers allow
    static constexpr bool single = Single;

    struct run {
        Real factors[rows], gradients[rows], results[rows], next_result;
    };

    __device__ run load(run_place at) const
    {
        const T *results = (const T *)parts.results;
        run own;
        at.with_known_count<rows>([&](run_place known) {
            known.read<single>(own.factors, this->factors(), at.width);
            known.read<single>(own.gradients, this->in, at.width);
            known.read<single>(own.results, results, at.width);
            const bool goes_on = known.count == rows && !(at.lasts >> (rows - 1));
            own.next_result =
                goes_on ? results[(at.record + rows * at.direction) * at.width + at.column] : T();
        });
        return own;
    }

    __device__ static Real of_term(const run &own, run_place at, int row, Real passed)
    {
        return (at.heads >> row & 1 ? 0 : passed) + own.gradients[row];
    }

    __device__ Value reduce(const run &own, run_place at) const
    {
        Real passed = 0;
#pragma unroll
        for (int row = 0; row < rows; row++)
            passed = own.factors[row] * of_term(own, at, row, passed);
        return base::map_of(own.factors, passed);
    }

    __device__ void scan(const run &own, run_place at, Value before) const
    {
        T of_terms[rows], of_factors[rows];
        Real passed = before.term;
#pragma unroll
        for (int row = 0; row < rows; row++) {
            const Real gradient = of_term(own, at, row, passed);
            const Real earlier = row + 1 < rows ? own.results[(row + 1) % rows] : own.next_result;
            of_terms[row] = T(gradient);
            of_factors[row] = T(gradient * (at.lasts >> row & 1 ? 0 : earlier));
            passed = own.factors[row] * gradient;
        }
        at.with_known_count<rows>([&](run_place known) {
            known.write<single>(of_terms, this->out);
            known.write<single>(of_factors, (T *)parts.of_factors);
        });
    }
};

} // namespace upsw
