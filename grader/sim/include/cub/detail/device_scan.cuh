/// @file
/// Stand-ins for CUB's device-wide scans, and for the differences that undo them.
#pragma once

#include "device_call.cuh"

namespace cub::detail {

struct DeviceScan {
    static cudaError_t ExclusiveScan(void* storage, size_t& bytes, auto input, auto output, auto op,
                                     auto initial, Count count, cudaStream_t stream = nullptr) {
        return scan_from<false>({name, storage, bytes, count, stream}, input, output, op, initial);
    }

    static cudaError_t InclusiveScanInit(void* storage, size_t& bytes, auto input, auto output,
                                         auto op, auto initial, Count count,
                                         cudaStream_t stream = nullptr) {
        return scan_from<true>({name, storage, bytes, count, stream}, input, output, op, initial);
    }

    template <class In, class Out, class Op>
    static cudaError_t InclusiveScan(void* storage, size_t& bytes, In input, Out output, Op op,
                                     Count count, cudaStream_t stream = nullptr) {
        using Total = Accumulator<Op, ValueOf<In>, In>;
        return DeviceCall{name, storage, bytes, count, stream}.run(
            [=]() mutable { strand::sim::scan_inclusive<Total>(input, output, 0, count, op); });
    }

    template <class In, class Out>
    static cudaError_t ExclusiveSum(void* storage, size_t& bytes, In input, Out output, Count count,
                                    cudaStream_t stream = nullptr) {
        return ExclusiveScan(storage, bytes, input, output, Sum{}, ValueOf<In>{}, count, stream);
    }

    static cudaError_t InclusiveSum(void* storage, size_t& bytes, auto input, auto output,
                                    Count count, cudaStream_t stream = nullptr) {
        return InclusiveScan(storage, bytes, input, output, Sum{}, count, stream);
    }

    // In place.

    static cudaError_t ExclusiveScan(void* storage, size_t& bytes, auto data, auto op, auto initial,
                                     Count count, cudaStream_t stream = nullptr) {
        return ExclusiveScan(storage, bytes, data, data, op, initial, count, stream);
    }

    static cudaError_t InclusiveScan(void* storage, size_t& bytes, auto data, auto op, Count count,
                                     cudaStream_t stream = nullptr) {
        return InclusiveScan(storage, bytes, data, data, op, count, stream);
    }

    static cudaError_t ExclusiveSum(void* storage, size_t& bytes, auto data, Count count,
                                    cudaStream_t stream = nullptr) {
        return ExclusiveSum(storage, bytes, data, data, count, stream);
    }

    static cudaError_t InclusiveSum(void* storage, size_t& bytes, auto data, Count count,
                                    cudaStream_t stream = nullptr) {
        return InclusiveSum(storage, bytes, data, data, count, stream);
    }

    // Starting afresh at each run of equal keys.

    template <class Keys, class In, class Out, class Op, class Initial, class Equal = Equality>
    static cudaError_t ExclusiveScanByKey(void* storage, size_t& bytes, Keys keys, In input,
                                          Out output, Op op, Initial initial, Count count,
                                          Equal equal = {}, cudaStream_t stream = nullptr) {
        using Total = Accumulator<Op, Initial, In>;
        return DeviceCall{name, storage, bytes, count, stream}.run([=]() mutable {
            strand::sim::for_each_run(keys, count, equal, [&](auto&, auto first, auto last) {
                strand::sim::scan_from<false, Total>(initial, input, output, first, last, op);
            });
        });
    }

    template <class Keys, class In, class Out, class Op, class Equal = Equality>
    static cudaError_t InclusiveScanByKey(void* storage, size_t& bytes, Keys keys, In input,
                                          Out output, Op op, Count count, Equal equal = {},
                                          cudaStream_t stream = nullptr) {
        using Total = Accumulator<Op, ValueOf<In>, In>;
        return DeviceCall{name, storage, bytes, count, stream}.run([=]() mutable {
            strand::sim::for_each_run(keys, count, equal, [&](auto&, auto first, auto last) {
                strand::sim::scan_inclusive<Total>(input, output, first, last, op);
            });
        });
    }

    template <class Keys, class In, class Out, class Equal = Equality>
    static cudaError_t ExclusiveSumByKey(void* storage, size_t& bytes, Keys keys, In input,
                                         Out output, Count count, Equal equal = {},
                                         cudaStream_t stream = nullptr) {
        return ExclusiveScanByKey(storage, bytes, keys, input, output, Sum{}, ValueOf<In>{}, count,
                                  equal, stream);
    }

    template <class Keys, class In, class Out, class Equal = Equality>
    static cudaError_t InclusiveSumByKey(void* storage, size_t& bytes, Keys keys, In input,
                                         Out output, Count count, Equal equal = {},
                                         cudaStream_t stream = nullptr) {
        return InclusiveScanByKey(storage, bytes, keys, input, output, Sum{}, count, equal, stream);
    }

private:
    static constexpr const char* name = "cub::DeviceScan";

    template <class T>
    static T resolve(T value) {
        return value;
    }

    template <class T, class Iterator>
    static T resolve(FutureValue<T, Iterator> future) {
        return future;
    }

    template <bool Inclusive, class In, class Out, class Op, class Initial>
    static cudaError_t scan_from(DeviceCall call, In input, Out output, Op op, Initial initial) {
        using Total = Accumulator<Op, decltype(resolve(initial)), In>;
        return call.run([=, count = call.count]() mutable {
            strand::sim::scan_from<Inclusive, Total>(resolve(initial), input, output, 0, count, op);
        });
    }
};

/// The item with no neighbour is copied.
struct DeviceAdjacentDifference {
#define STRAND_SIM_SUBTRACT(call, step)                                                            \
    template <class In, class Out, class Op = Difference>                                          \
    static cudaError_t call##Copy(void* storage, size_t& bytes, In input, Out output, Count count, \
                                  Op op = {}, cudaStream_t stream = nullptr) {                     \
        return subtract({name, storage, bytes, count, stream}, input, output, step, op);           \
    }                                                                                              \
    template <class Data, class Op = Difference>                                                   \
    static cudaError_t call(void* storage, size_t& bytes, Data data, Count count, Op op = {},      \
                            cudaStream_t stream = nullptr) {                                       \
        return call##Copy(storage, bytes, data, data, count, op, stream);                          \
    }

    STRAND_SIM_SUBTRACT(SubtractLeft, -1)
    STRAND_SIM_SUBTRACT(SubtractRight, 1)

#undef STRAND_SIM_SUBTRACT

private:
    static constexpr const char* name = "cub::DeviceAdjacentDifference";

    /// Walks towards the neighbour, so that it is read before it is overwritten.
    static cudaError_t subtract(DeviceCall call, auto input, auto output, int step, auto op) {
        return call.run([=, count = call.count]() mutable {
            if (count <= 0) {
                return;
            }
            const Count end = step > 0 ? count - 1 : 0;
            for (Count i = count - 1 - end; i != end; i += step) {
                at(output, i) = op(value_at(input, i), value_at(input, i + step));
            }
            at(output, end) = value_at(input, end);
        });
    }
};

}  // namespace cub::detail
