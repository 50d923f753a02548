/// @file
/// The threads that run a collective together, and the shared memory that they work in.
///
/// The stand-ins use their `TempStorage` as CUB does: they write it, wait at a barrier, read it,
/// and return without a second barrier. So reusing it too early is a race here as on a GPU, and
/// the simulator finds it as it finds any other.
#pragma once

#include <cuda_runtime.h>

#include "../thread/thread_operators.cuh"

namespace cub::detail {

using strand::sim::detail::lane_in_warp;
using strand::sim::detail::lane_range;

/// Some consecutive lanes of a warp, the calling thread among them.
struct Lanes {
    int first;
    int count;

    [[nodiscard]] int rank() const { return lane_in_warp() - first; }
    [[nodiscard]] unsigned mask() const { return lane_range(first, count); }

    /// The value of the member `source`, or the caller's own if there is no such member.
    template <class T>
    STRAND_SIM_INLINE T from(const T& value, int source) const {
        return strand::sim::detail::shuffle(
            mask(), value, first + (source >= 0 && source < count ? source : rank()));
    }

    template <class T, class Op>
    STRAND_SIM_INLINE T inclusive_scan(T value, Op& op) const {
        const int me = rank();
        for (int step = 1; step < count; step *= 2) {
            T earlier = from(value, me - step);
            if (me >= step) {
                value = op(earlier, value);
            }
        }
        return value;
    }

    /// Each member gets the reduction from itself up to, but without, the member `end`.
    template <class T, class Op>
    STRAND_SIM_INLINE T reduce(T value, Op& op, int end) const {
        const int me = rank();
        for (int step = 1; step < count; step *= 2) {
            T later = from(value, me + step);
            if (me + step < end && me + step < count) {
                value = op(value, later);
            }
        }
        return value;
    }
};

template <int X, int Y, int Z>
struct BlockTeam {
    static constexpr int size = X * Y * Z;
    static constexpr int warps = (size + 31) / 32;

    static int rank() { return strand::sim::thread_rank(); }
    STRAND_SIM_INLINE static void sync() { __syncthreads(); }

    /// The caller's warp. The last may be short.
    static Lanes warp() { return {0, rank() / 32 == size / 32 ? size % 32 : 32}; }
};

/// A logical warp. Unless its size is a power of two, a hardware warp holds only one.
template <int Size>
struct WarpTeam {
    static_assert(Size >= 1 && Size <= 32, "a logical warp has 1 to 32 threads");
    static constexpr int size = Size;

    static Lanes lanes() {
        return {PowerOfTwo<Size>::VALUE ? static_cast<int>(lane_in_warp()) / Size * Size : 0, Size};
    }
    static int rank() { return lanes().rank(); }
    STRAND_SIM_INLINE static void sync() { __syncwarp(lanes().mask()); }
};

/// An array for shared memory, whose items are not constructed.
template <class T, int Count>
struct Slots {
    alignas(T) unsigned char bytes[Count * sizeof(T)];

    T* data() { return reinterpret_cast<T*>(bytes); }
    T& operator[](int index) { return data()[index]; }
};

/// The constructors and the `TempStorage` of every collective. Each `Derived` has its own.
template <class Derived, class Storage>
class Collective {
public:
    struct TempStorage : Storage {};

    /// Works in shared memory of its own.
    STRAND_SIM_INLINE Collective() : storage(own_storage()) {}
    Collective(TempStorage& memory) : storage(memory) {}

protected:
    Storage& storage;

private:
    __device__ STRAND_SIM_INLINE static Storage& own_storage() {
        __shared__ TempStorage private_temp_storage;
        return private_temp_storage;
    }
};

/// A thread brings either one item or an array of them; these treat both as arrays.
template <class Items>
inline constexpr int item_count = ::std::is_array_v<Items> ? ::std::extent_v<Items> : 1;

template <class Items>
STRAND_SIM_INLINE auto& item(Items& items, int index) {
    if constexpr (::std::is_array_v<Items>) {
        return items[index];
    } else {
        return items;
    }
}

template <class T, class Items, class Op>
STRAND_SIM_INLINE T reduce_items(const Items& items, Op& op) {
    T total = item(items, 0);
    for (int i = 1; i < item_count<Items>; ++i) {
        T next = item(items, i);
        total = op(total, next);
    }
    return total;
}

}  // namespace cub::detail
