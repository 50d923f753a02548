/// @file
/// Stand-in for `cub::DeviceReduce`.
#pragma once

#include "../detail/extremum.cuh"

namespace cub {

struct DeviceReduce {
    template <class In, class Out, class Op, class Transform, class T>
    static cudaError_t TransformReduce(void* storage, size_t& bytes, In input, Out output,
                                       detail::Count count, Op op, Transform transform, T initial,
                                       cudaStream_t stream = nullptr) {
        using Item = ::std::decay_t<::std::invoke_result_t<Transform&, detail::ValueOf<In>>>;
        using Total = detail::Accumulator<Op, T, Item*>;
        return detail::DeviceCall{name, storage, bytes, count, stream}.run([=]() mutable {
            const auto item = [&](detail::Count i) -> Item {
                return transform(detail::value_at(input, i));
            };
            detail::at(output, 0) = strand::sim::reduce_items<Total>(0, count, initial, item, op);
        });
    }

    template <class In, class Out, class Op, class T>
    static cudaError_t Reduce(void* storage, size_t& bytes, In input, Out output,
                              detail::Count count, Op op, T initial,
                              cudaStream_t stream = nullptr) {
        return TransformReduce(
            storage, bytes, input, output, count, op, [](auto item) { return item; }, initial,
            stream);
    }

#define STRAND_SIM_REDUCTION(Op, ...)                                                              \
    template <class In, class Out>                                                                 \
    static cudaError_t Op(void* storage, size_t& bytes, In input, Out output, detail::Count count, \
                          cudaStream_t stream = nullptr) {                                         \
        return Reduce(storage, bytes, input, output, count, cub::Op{}, __VA_ARGS__, stream);       \
    }

// The result goes to one pair, or to a value and an index.
#define STRAND_SIM_EXTREMUM(Pick)                                                                 \
    template <class In, class Out>                                                                \
    static cudaError_t Pick(void* storage, size_t& bytes, In input, Out output,                   \
                            detail::Count count, cudaStream_t stream = nullptr) {                 \
        return detail::DeviceCall{name, storage, bytes, count, stream}.run([=] {                  \
            detail::store_extremum(output, 0, detail::find_extremum<cub::Pick>(input, 0, count)); \
        });                                                                                       \
    }                                                                                             \
    template <class In, class ValueOut, class IndexOut>                                           \
    static cudaError_t Pick(void* storage, size_t& bytes, In input, ValueOut value,               \
                            IndexOut index, detail::Count count, cudaStream_t stream = nullptr) { \
        return detail::DeviceCall{name, storage, bytes, count, stream}.run([=] {                  \
            const auto best = detail::find_extremum<cub::Pick>(input, 0, count);                  \
            detail::at(value, 0) = best.value;                                                    \
            detail::at(index, 0) = best.key;                                                      \
        });                                                                                       \
    }

    // The last argument is the initial value.
    STRAND_SIM_REDUCTION(Sum, detail::OutputOf<Out, detail::ValueOf<In>>{})
    STRAND_SIM_REDUCTION(Min, ::std::numeric_limits<detail::ValueOf<In>>::max())
    STRAND_SIM_REDUCTION(Max, ::std::numeric_limits<detail::ValueOf<In>>::lowest())
    STRAND_SIM_EXTREMUM(ArgMin)
    STRAND_SIM_EXTREMUM(ArgMax)

#undef STRAND_SIM_EXTREMUM
#undef STRAND_SIM_REDUCTION

    template <class Keys, class KeysOut, class In, class Out, class RunsOut, class Op>
    static cudaError_t ReduceByKey(void* storage, size_t& bytes, Keys keys, KeysOut keys_out,
                                   In input, Out output, RunsOut runs, Op op, detail::Count count,
                                   cudaStream_t stream = nullptr) {
        using Total = detail::Accumulator<Op, detail::ValueOf<In>, In>;
        return detail::DeviceCall{name, storage, bytes, count, stream}.run([=]() mutable {
            Equality equal;
            detail::at(runs, 0) =
                strand::sim::reduce_runs<Total>(keys, input, count, keys_out, output, equal, op);
        });
    }

private:
    static constexpr const char* name = "cub::DeviceReduce";
};

}  // namespace cub
