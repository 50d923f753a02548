/// \file
/// All memory that device code may use, each piece with the shadow that the checks keep for it.
///
/// Allocations lie far apart in one range of addresses and are not reused for a long time, so an
/// address alone tells a device pointer from a host pointer, and an overrun from a use after free.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "grader/sim/runtime/findings.hpp"

namespace strand::sim {

/// How much an access promises about other threads' accesses to the same place.
enum class Strength : std::uint32_t { plain, is_volatile, block_atomic, atomic };

/// One remembered access to some bytes of a four-byte word.
struct Record {
    Time time;
    std::uint32_t thread : 10;  ///< Its rank; the time gives the block.
    std::uint32_t site : 14;
    std::uint32_t bytes : 4;  ///< A bit for each byte of the word.
    std::uint32_t is_write : 1;
    Strength strength : 2;
    std::uint32_t has_next : 1;  ///< Whether the next plane has another record for this word.
};

/// A word has up to this many records, each in a plane of its own. Most words need one, and the
/// pages of the other planes are then never touched.
inline constexpr std::size_t record_planes = 4;

/// Fresh memory is filled with this. Bytes count as uninitialised only while they still hold it,
/// so a write that the checks cannot see, by the C library say, causes no false alarm.
inline constexpr unsigned char poison_byte = 0xa7;

/// The margin on both sides of an allocation that can be overrun without harm to the simulator.
inline constexpr std::size_t red_zone = 4096;

inline constexpr Span allocations{Address{0x20} << 40, Address{0x20} << 40};

constexpr std::size_t round_up(std::size_t number, std::size_t step) {
    return (number + step - 1) / step * step;
}

/// Who made a region, and so who may free it.
enum class Owner { runtime, variable, registration, device_heap };

/// Notes a store to some bytes of a word in its entry of `Region::written`.
inline void mark_stored(std::uint8_t& entry, unsigned mask) {
    entry = (entry | mask) & ~(mask << 4);
}

struct Region {
    Address begin = 0;
    std::size_t size = 0;
    Space space = Space::global;
    Owner owner = Owner::runtime;
    int device = 0;
    unsigned char poison = poison_byte;
    bool freed = false;
    bool in_launch = false;      ///< The running kernel has used it.
    bool has_read_hole = false;  ///< Bytes that nothing wrote, if it is shared.
    bool address_given = false;  ///< cudaGetSymbolAddress() was asked for this variable.
    bool is_kept = false;        ///< A static variable has held on to it past its test case.
    /// For each word, a bit per byte that is written, and above those one per byte that is spoiled:
    /// computed from an unwritten value. Null if all count as written.
    std::uint8_t* written = {};
    /// The reads of unwritten values that have spoiled any of its bytes.
    std::vector<Report> spoilers = {};
    Record* records = nullptr;     ///< Null if it is unchecked, or kernels cannot write it.
    std::size_t words = 0;         ///< The length of a plane.
    std::size_t margin = 0;        ///< The red zone that it really has.
    std::size_t mapped_bytes = 0;  ///< Red zones and shadow included.
    Address transfer_end = 0;      ///< Where the last copy or memset into it stopped.
    const char* name = nullptr;    ///< A variable's.
    std::uint64_t serial = 0;      ///< Its place in the order of creation.
    Stack origin = {};
    Stack release = {};
    std::vector<Record> own_shadow =
        {};  ///< The shadow of a region that the simulator did not map.

    [[nodiscard]] bool holds(Address address, std::size_t bytes) const {
        return address - begin <= size && bytes <= size - (address - begin);
    }
    [[nodiscard]] bool is_device_only() const {
        return space != Space::pinned && space != Space::managed;
    }

    /// Makes every byte uninitialised.
    void clear() const;
    /// Drops the records of all words.
    void forget_accesses() const;
    void mark_written(Address address, std::size_t bytes) const;
    [[nodiscard]] bool is_written(Address address) const;
    [[nodiscard]] bool is_spoiled(Address address) const {
        return !spoilers.empty() && (written[(address - begin) / 4] & spoiled_bit(address)) != 0;
    }
    void spoil(Address address) const { written[(address - begin) / 4] |= spoiled_bit(address); }
    [[nodiscard]] unsigned spoiled_bit(Address address) const {
        return 0x10U << (address - begin) % 4;
    }
    /// How many of these bytes nothing has written.
    [[nodiscard]] std::size_t unwritten(Address address, std::size_t bytes) const;
    /// Calls `visit(first, last)` for each run of such bytes, counted from `address`.
    void for_each_hole(Address address, std::size_t bytes, auto visit) const {
        // Only bytes that hold the poison can be unwritten, and they are rare in written memory.
        const unsigned char* data = bytes_at(address);
        for (std::size_t i = 0; written != nullptr && i < bytes; ++i) {
            const std::size_t first = i = std::find(data + i, data + bytes, poison) - data;
            while (i < bytes && !is_written(address + i)) {
                ++i;
            }
            if (i > first) {
                visit(first, i);
            }
        }
    }

    /// "`tile` (256 bytes of shared memory)", or its size and "{origin}".
    [[nodiscard]] std::string describe() const;
    /// "byte 8 of ", and the same.
    [[nodiscard]] std::string describe_byte(Address address) const {
        return text("byte %td of ", static_cast<std::ptrdiff_t>(address - begin)) + describe();
    }
};

/// The part of the program that cannot be written: literals, constant tables and virtual tables,
/// of which nvcc would put a copy on the device.
Region read_only_image();

/// Host bytes that are a copy of device bytes which nobody wrote.
struct Hole {
    Address end;
    std::size_t offset;  ///< In the device's region.
    std::string region;
    Stack origin;
    Stack copy;
};

struct Memory {
    std::map<Address, Region> regions;  ///< By where each begins.
    std::deque<Address> freed;          ///< The allocations that are remembered after their end.
    Address next_allocation = 0;
    /// Counts creations and releases, so that a cached region can be known to be current.
    std::uint64_t changes = 0;
    std::map<Address, Hole> holes;  ///< By where each begins.
    // The addresses at which an access by the host needs a closer look.
    Span around_holes;
    Span around_host_regions;  ///< Device variables and registered memory.
    /// The shared variables of an unchecked program, by their distance from `now`.
    std::vector<Span> own_shared;
    Region image = read_only_image();
};

/// Makes "{origin}" and "{other}" the places where `region`, if any, was allocated and freed.
inline Report report_on(const Region* region, Report report) {
    if (region != nullptr) {
        report.origin = region->origin;
        report.other = region->release;
    }
    return report;
}

/// Maps a new allocation. Null if the machine has no room.
Region* allocate_region(std::size_t bytes, Space space, int device);

/// Puts memory that exists already under the checks. If it is, returns its region as it is.
Region& adopt_region(Address begin, std::size_t bytes, Space space, Owner owner);

/// Ends a region's life. An allocation is remembered for a while, to explain a later use.
void release_region(Region& region);

/// The region that `address` is in or belongs to: in a red zone, or nearest among allocations.
Region* find_region(Address address);

/// All regions that have not been freed, the oldest first.
std::vector<Region*> live_regions();

/// Copies which bytes were written along with a copy of the bytes themselves.
void copy_written(const Region& to, Address to_address, const Region& from, Address from_address,
                  std::size_t bytes);

}  // namespace strand::sim
