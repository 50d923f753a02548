/// @file
/// The protocol of CUB's device-wide calls: the first, with no storage, asks how much is needed,
/// and the second does the work.
#pragma once

#include <strand_sim/serial.hpp>

#include "../thread/thread_operators.cuh"

namespace cub::detail {

using strand::sim::Accumulator;
using strand::sim::at;
using strand::sim::Count;
using strand::sim::reader;
using strand::sim::value_at;
using strand::sim::ValueOf;

/// What `Output` holds, or `Otherwise` if it does not say.
template <class Output, class Otherwise>
using OutputOf =
    ::std::conditional_t<::std::is_void_v<ValueOf<Output>>, Otherwise, ValueOf<Output>>;

/// One call, with the arguments that all of them have.
struct DeviceCall {
    const char* name;
    void* storage;
    size_t& storage_bytes;
    Count count;
    cudaStream_t stream;
    strand::sim::LibraryCall library = {};

    /// Whether this call will do the work, for a problem that needs `bytes` of copies.
    [[nodiscard]] bool works(size_t bytes) const {
        return storage != nullptr && storage_bytes >= needed(bytes);
    }

    /// Runs `body` on the device, or answers the question. The stand-ins need no storage, but ask
    /// for about as much as CUB, and write its ends, so that a wrong buffer fails here too.
    cudaError_t run(auto body, size_t bytes = 0) const {
        if (storage == nullptr) {
            storage_bytes = needed(bytes);
            return cudaSuccess;
        }
        if (!works(bytes)) {
            return cudaErrorInvalidValue;
        }
        strand::sim::launch_serial(
            name, count, stream,
            [scratch = static_cast<char*>(storage), size = needed(bytes), body]() mutable {
                scratch[0] = 0;
                scratch[size - 1] = 0;
                body();
            },
            library);
        return cudaPeekAtLastError();
    }

private:
    /// Every algorithm keeps a few bytes for each tile.
    [[nodiscard]] size_t needed(size_t bytes) const {
        return 255 + (count < 0 ? 0 : count / 65536 * 256) + bytes;
    }
};

/// The ranges of items that a segmented call works on, one by one.
template <class Begins, class Ends>
struct Segments {
    Count count;
    Begins begins;
    Ends ends;

    /// Calls `visit(segment, first, last)` for each.
    void for_each(auto visit) const {
        for (Count i = 0; i < count; ++i) {
            const Count first = value_at(begins, i);
            visit(i, first, value_at(ends, i));
        }
    }
};

template <class Begins, class Ends>
Segments(Count, Begins, Ends) -> Segments<Begins, Ends>;

/// Any other call has one.
struct OneSegment {
    Count items;

    void for_each(auto visit) const { visit(0, 0, items); }
};

/// The storage for a second copy of some arrays.
template <class... Iterators>
size_t copy_bytes(Count count) {
    return count < 0 ? 0 : count * (sizeof(ValueOf<Iterators>) + ... + 0);
}

}  // namespace cub::detail
