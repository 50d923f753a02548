/// @file
/// Stand-ins for CUB's device-wide reductions and histograms.
#pragma once

#include <algorithm>
#include <cuda/std/limits>

#include "device_call.cuh"

namespace cub::detail {

/// `Pick` is `ArgMin` or `ArgMax`. The key counts from `first`. As in CUB, an empty range gives
/// the key 1 and the value that any other would beat.
template <class Pick, class In>
KeyValuePair<Count, ValueOf<In>> find_extremum(In input, Count first, Count last) {
    using Limits = ::cuda::std::numeric_limits<ValueOf<In>>;
    using Pair = KeyValuePair<Count, ValueOf<In>>;
    if (last <= first) {
        return {1, ::std::is_same_v<Pick, ArgMin> ? Limits::max() : Limits::lowest()};
    }
    Pair best{0, value_at(input, first)};
    for (Count i = first + 1; i < last; ++i) {
        best = Pick{}(best, Pair{i - first, value_at(input, i)});
    }
    return best;
}

/// Stores it in whichever kind of pair `output` holds.
template <class Out, class Value>
void store_extremum(Out output, Count index, KeyValuePair<Count, Value> best) {
    at(output, index) = OutputOf<Out, KeyValuePair<int, Value>>(best.key, best.value);
}

struct DeviceReduce {
    template <class In, class Out, class Op, class Transform, class T>
    static cudaError_t TransformReduce(void* storage, size_t& bytes, In input, Out output,
                                       Count count, Op op, Transform transform, T initial,
                                       cudaStream_t stream = nullptr) {
        using Item = ::std::decay_t<::std::invoke_result_t<Transform&, ValueOf<In>>>;
        using Total = Accumulator<Op, T, Item*>;
        return DeviceCall{name, storage, bytes, count, stream}.run([=]() mutable {
            const auto item = [&](Count i) -> Item { return transform(value_at(input, i)); };
            at(output, 0) = strand::sim::reduce_items<Total>(0, count, initial, item, op);
        });
    }

    static cudaError_t Reduce(void* storage, size_t& bytes, auto input, auto output, Count count,
                              auto op, auto initial, cudaStream_t stream = nullptr) {
        return TransformReduce(storage, bytes, input, output, count, op, ::std::identity{}, initial,
                               stream);
    }

#define STRAND_SIM_REDUCTION(Op, ...)                                                        \
    template <class In, class Out>                                                           \
    static cudaError_t Op(void* storage, size_t& bytes, In input, Out output, Count count,   \
                          cudaStream_t stream = nullptr) {                                   \
        return Reduce(storage, bytes, input, output, count, cub::Op{}, __VA_ARGS__, stream); \
    }

// The result goes to one pair, or to a value and an index.
#define STRAND_SIM_EXTREMUM(Pick)                                                               \
    static cudaError_t Pick(void* storage, size_t& bytes, auto input, auto output, Count count, \
                            cudaStream_t stream = nullptr) {                                    \
        return DeviceCall{name, storage, bytes, count, stream}.run(                             \
            [=] { store_extremum(output, 0, find_extremum<cub::Pick>(input, 0, count)); });     \
    }                                                                                           \
    static cudaError_t Pick(void* storage, size_t& bytes, auto input, auto value, auto index,   \
                            Count count, cudaStream_t stream = nullptr) {                       \
        return DeviceCall{name, storage, bytes, count, stream}.run([=] {                        \
            const auto best = find_extremum<cub::Pick>(input, 0, count);                        \
            at(value, 0) = best.value;                                                          \
            at(index, 0) = best.key;                                                            \
        });                                                                                     \
    }

    // The last argument is the initial value.
    STRAND_SIM_REDUCTION(Sum, OutputOf<Out, ValueOf<In>>{})
    STRAND_SIM_REDUCTION(Min, ::cuda::std::numeric_limits<ValueOf<In>>::max())
    STRAND_SIM_REDUCTION(Max, ::cuda::std::numeric_limits<ValueOf<In>>::lowest())
    STRAND_SIM_EXTREMUM(ArgMin)
    STRAND_SIM_EXTREMUM(ArgMax)

#undef STRAND_SIM_EXTREMUM
#undef STRAND_SIM_REDUCTION

    template <class Keys, class KeysOut, class In, class Out, class RunsOut, class Op>
    static cudaError_t ReduceByKey(void* storage, size_t& bytes, Keys keys, KeysOut keys_out,
                                   In input, Out output, RunsOut runs, Op op, Count count,
                                   cudaStream_t stream = nullptr) {
        using Total = Accumulator<Op, ValueOf<In>, In>;
        return DeviceCall{name, storage, bytes, count, stream}.run([=]() mutable {
            Equality equal;
            at(runs, 0) =
                strand::sim::reduce_runs<Total>(keys, input, count, keys_out, output, equal, op);
        });
    }

private:
    static constexpr const char* name = "cub::DeviceReduce";
};

struct DeviceSegmentedReduce {
    template <class In, class Out, class Begins, class Ends, class Op, class T>
    static cudaError_t Reduce(void* storage, size_t& bytes, In input, Out output, Count segments,
                              Begins begins, Ends ends, Op op, T initial,
                              cudaStream_t stream = nullptr) {
        using Total = Accumulator<Op, T, In>;
        return DeviceCall{name, storage, bytes, segments, stream}.run([=]() mutable {
            Segments{segments, begins, ends}.for_each([&](Count segment, Count first, Count last) {
                at(output, segment) =
                    strand::sim::reduce_items<Total>(first, last, initial, reader(input), op);
            });
        });
    }

#define STRAND_SIM_REDUCTION(Op, ...)                                                         \
    template <class In, class Out>                                                            \
    static cudaError_t Op(void* storage, size_t& bytes, In input, Out output, Count segments, \
                          auto begins, auto ends, cudaStream_t stream = nullptr) {            \
        return Reduce(storage, bytes, input, output, segments, begins, ends, cub::Op{},       \
                      __VA_ARGS__, stream);                                                   \
    }

#define STRAND_SIM_EXTREMUM(Pick)                                                                  \
    static cudaError_t Pick(void* storage, size_t& bytes, auto input, auto output, Count segments, \
                            auto begins, auto ends, cudaStream_t stream = nullptr) {               \
        return DeviceCall{name, storage, bytes, segments, stream}.run([=] {                        \
            Segments{segments, begins, ends}.for_each([&](Count i, Count first, Count last) {      \
                store_extremum(output, i, find_extremum<cub::Pick>(input, first, last));           \
            });                                                                                    \
        });                                                                                        \
    }

    // The last argument is the initial value.
    STRAND_SIM_REDUCTION(Sum, OutputOf<Out, ValueOf<In>>{})
    STRAND_SIM_REDUCTION(Min, ::cuda::std::numeric_limits<ValueOf<In>>::max())
    STRAND_SIM_REDUCTION(Max, ::cuda::std::numeric_limits<ValueOf<In>>::lowest())
    STRAND_SIM_EXTREMUM(ArgMin)
    STRAND_SIM_EXTREMUM(ArgMax)

#undef STRAND_SIM_EXTREMUM
#undef STRAND_SIM_REDUCTION

private:
    static constexpr const char* name = "cub::DeviceSegmentedReduce";
};

/// For samples of one channel.
struct DeviceHistogram {
    template <class In, class Counter, class Level>
    static cudaError_t HistogramEven(void* storage, size_t& bytes, In samples, Counter* histogram,
                                     int levels, Level lower, Level upper, Count width, Count rows,
                                     size_t row_bytes, cudaStream_t stream = nullptr) {
        using Common = ::std::common_type_t<Level, ValueOf<In>>;
        const auto bin_of = [bins = levels - 1, low = Common(lower),
                             high = Common(upper)](Common sample) -> int {
            if (!(sample >= low && sample < high)) {
                return -1;
            }
            if constexpr (::std::is_floating_point_v<Common>) {
                return min(static_cast<int>((sample - low) * (bins / (high - low))), bins - 1);
            } else {
                return (__int128_t{sample} - low) * bins / (__int128_t{high} - low);
            }
        };
        return count({name, storage, bytes, width * rows, stream}, samples, width, rows, row_bytes,
                     histogram, levels - 1, bin_of);
    }

    template <class In, class Counter, class Level>
    static cudaError_t HistogramRange(void* storage, size_t& bytes, In samples, Counter* histogram,
                                      int levels, const Level* edges, Count width, Count rows,
                                      size_t row_bytes, cudaStream_t stream = nullptr) {
        const auto bin_of = [=](Level sample) {
            const int below = ::std::upper_bound(edges, edges + levels, sample) - edges;
            return below == levels ? -1 : below - 1;
        };
        return count({name, storage, bytes, width * rows, stream}, samples, width, rows, row_bytes,
                     histogram, levels - 1, bin_of);
    }

    template <class In, class Counter, class Level>
    static cudaError_t HistogramEven(void* storage, size_t& bytes, In samples, Counter* histogram,
                                     int levels, Level lower, Level upper, Count size,
                                     cudaStream_t stream = nullptr) {
        return HistogramEven(storage, bytes, samples, histogram, levels, lower, upper, size, 1, 0,
                             stream);
    }

    static cudaError_t HistogramRange(void* storage, size_t& bytes, auto samples, auto* histogram,
                                      int levels, const auto* edges, Count size,
                                      cudaStream_t stream = nullptr) {
        return HistogramRange(storage, bytes, samples, histogram, levels, edges, size, 1, 0,
                              stream);
    }

private:
    static constexpr const char* name = "cub::DeviceHistogram";

    /// `bin_of` gives -1 for a sample that is not counted.
    template <class In, class Counter, class BinOf>
    static cudaError_t count(DeviceCall call, In samples, Count width, Count rows, size_t row_bytes,
                             Counter* histogram, int bins, BinOf bin_of) {
        const Count stride = row_bytes / sizeof(ValueOf<In>);
        return call.run([=] {
            for (int bin = 0; bin < bins; ++bin) {
                histogram[bin] = 0;
            }
            for (Count row = 0; row < rows; ++row) {
                for (Count i = 0; i < width; ++i) {
                    if (const int bin = bin_of(value_at(samples, row * stride + i)); bin >= 0) {
                        ++histogram[bin];
                    }
                }
            }
        });
    }
};

}  // namespace cub::detail
