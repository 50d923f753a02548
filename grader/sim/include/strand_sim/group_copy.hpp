/// @file
/// What the forms of `memcpy_async` share.
#pragma once

#include <cuda_runtime.h>

namespace cuda {

/// A size with the promise that it and both addresses are multiples of `Alignment`.
template <size_t Alignment>
struct aligned_size_t {
    static constexpr size_t align = Alignment;

    explicit constexpr aligned_size_t(size_t bytes) : value(bytes) {}
    constexpr operator size_t() const { return value; }

    size_t value;
};

}  // namespace cuda

namespace strand::sim {

/// The part of a copy that falls to member `rank` of a group of `members`.
template <class T>
STRAND_SIM_INLINE void copy_together(size_t rank, size_t members, T* to, const void* from,
                                     size_t bytes) {
    using Item = std::conditional_t<std::is_void_v<T>, char, std::remove_all_extents_t<T>>;
    // The last member goes first, so that no thread happens to copy the item that it will use.
    for (size_t i = members - 1 - rank; i < bytes / sizeof(Item); i += members) {
        reinterpret_cast<Item*>(to)[i] = static_cast<const Item*>(from)[i];
    }
    for (size_t i = bytes - bytes % sizeof(Item); rank == 0 && i < bytes; ++i) {
        reinterpret_cast<char*>(to)[i] = static_cast<const char*>(from)[i];
    }
}

}  // namespace strand::sim
