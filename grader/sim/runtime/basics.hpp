/// \file
/// What every part of the runtime needs: addresses as numbers.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace strand::sim {

using Address = std::uintptr_t;

/// Logical time. It advances whenever threads, blocks or launches become ordered.
using Time = std::uint32_t;

inline Address address_of(const volatile void* pointer) {
    return reinterpret_cast<Address>(pointer);
}

inline unsigned char* bytes_at(Address address) {
    return reinterpret_cast<unsigned char*>(address);
}

/// The value of 1, 2, 4 or 8 bytes. Most are of four, which this spares a call of memcpy.
inline std::uint64_t load_bits(Address address, unsigned bytes) {
    if (bytes == 4) {
        return *reinterpret_cast<std::uint32_t*>(address);
    }
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes_at(address), bytes);
    return bits;
}

inline void store_bits(Address address, unsigned bytes, std::uint64_t bits) {
    if (bytes == 4) {
        *reinterpret_cast<std::uint32_t*>(address) = bits;
    } else {
        std::memcpy(bytes_at(address), &bits, bytes);
    }
}

/// Where the function that this stands in will return to. It identifies the caller's line.
#define STRAND_SIM_CALLER strand::sim::address_of(__builtin_return_address(0))

struct Span {
    Address begin = 0;
    std::size_t size = 0;

    [[nodiscard]] bool holds(Address address) const { return address - begin < size; }

    void extend(Address first, std::size_t bytes) {
        const Address end = size == 0 ? first + bytes : std::max(begin + size, first + bytes);
        begin = size == 0 ? first : std::min(begin, first);
        size = end - begin;
    }
};

/// Maps memory at just this place; only the pages in use will cost any. On failure sets `errno`.
inline bool map_at(Address place, std::size_t bytes, int flags = 0) {
    flags |= MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
    return ::mmap(bytes_at(place), bytes, PROT_READ | PROT_WRITE, flags, -1, 0) == bytes_at(place);
}

}  // namespace strand::sim
