/// @file
/// Stand-in for `cub::DeviceFor`. Every item gets a thread of its own.
#pragma once

#include "device_call.cuh"

namespace cub::detail {

struct DeviceFor {
    template <class Size, class Op>
    static cudaError_t Bulk(Size count, Op op, cudaStream_t stream = nullptr) {
        strand::sim::launch_each(
            "cub::DeviceFor", count > 0 ? count : 0,
            [op](size_t i) mutable { op(static_cast<Size>(i)); }, stream);
        return cudaPeekAtLastError();
    }

    static cudaError_t ForEachN(auto first, Count count, auto op, cudaStream_t stream = nullptr) {
        return Bulk(count, [=](Count i) mutable { op(at(first, i)); }, stream);
    }

    template <class In, class Op>
    static cudaError_t ForEach(In first, In last, Op op, cudaStream_t stream = nullptr) {
        return ForEachN(first, last - first, op, stream);
    }

// The forms that follow the protocol of the other calls, though they need no storage.
#define STRAND_SIM_WITH_STORAGE(call)                                          \
    static cudaError_t call(void* storage, size_t& bytes, auto... arguments) { \
        if (storage == nullptr) {                                              \
            bytes = 1;                                                         \
            return cudaSuccess;                                                \
        }                                                                      \
        return call(arguments...);                                             \
    }

    STRAND_SIM_WITH_STORAGE(Bulk)
    STRAND_SIM_WITH_STORAGE(ForEachN)
    STRAND_SIM_WITH_STORAGE(ForEach)

#undef STRAND_SIM_WITH_STORAGE
};

}  // namespace cub::detail
