/// \file
/// The checks of one access to memory, by a kernel or by the host.
#pragma once

#include "grader/sim/runtime/costs.hpp"
#include "grader/sim/runtime/races.hpp"
#include "grader/sim/runtime/sites.hpp"

namespace strand::sim {

struct Access {
    Address address;
    std::size_t bytes;
    bool is_write;
    Strength strength;
    Address caller;
    /// A struct may have members or padding that nobody wrote, and needs no alignment to its size.
    bool is_struct = false;
    /// An atomic update is a write that also depends on the old value.
    bool also_reads = false;
};

/// Finds the region for an access that is not in the one that its site used last. Null if there is
/// nothing more to check. Reports a bad address, and ends the kernel if the access would do harm.
Region* resolve(AccessSite& site, const Access& access);

[[noreturn]] void report_misaligned(const Region& region, const Access& access);
[[noreturn]] void report_read_only(const Region& region);
void count_struct(AccessSite& site, const Region& region, const Access& access);

/// Counts one load or store of at most 16 bytes. `piece` tells apart the parts of a struct.
[[gnu::always_inline]] inline void count_access(AccessSite& site, Address address, unsigned bytes,
                                                bool is_shared, bool is_write,
                                                std::uint64_t piece = 0) {
    Tally& tally = site.tallies[channel_of(is_shared, is_write)];
    ++tally.accesses;
    if (!now.counts_costs) [[likely]] {  // In a launch that takes long.
        return;
    }
    const std::uint64_t path = now.thread->path + (piece << piece_shift);
    const unsigned lane = now.reader.rank % 32;
    Request*& expected = runtime.costs.expected[lane];
    Request& request = *expected;
    if (request.tally != &tally || request.path != path || (request.lanes >> lane & 1) != 0)
        [[unlikely]] {
        count_unexpected(tally, path, address, bytes, is_shared, is_write);
        return;
    }
    request.lanes |= Lanes{1} << lane;
    request.addresses[lane] = address;
    expected = &request + 1;
}

/// What every access to global or shared memory adds to the running totals.
[[gnu::always_inline]] inline void note_work(Address address) {
    now.steps += steps_per_access;
    now.trail += address;
}

/// Checks an access by the running thread to memory that is not its own. `hooks.cpp` has a quicker
/// way for the commonest.
void check_kernel_access(const Access& access);

/// Checks an access to the running thread's own memory.
void check_local_access(const Access& access);

/// Checks a read of bytes that may be unwritten or spoiled.
void check_initialized(Region& region, AccessSite& site, const Access& access);

void check_host_access_closely(const Access& access);

/// Whether an access by the host is near anything that concerns the device.
[[gnu::always_inline]] inline bool needs_closer_look(Address address, bool is_write) {
    return allocations.holds(address) || runtime.memory.around_host_regions.holds(address) ||
           (!is_write && runtime.memory.around_holes.holds(address) &&
            *bytes_at(address) == poison_byte);
}

/// Checks any access, by whichever side is running.
void check_access(const Access& access);

/// Call after copying device memory to the host. Copying bytes that nobody wrote is no fault, as
/// buffers are often larger than their contents; reading the copy is.
void watch_unwritten_copy(Address to, const Region& from, Address from_address, std::size_t bytes);
void forget_unwritten_copies();

/// Notes the arguments of runtime.launch that point into the program's own image.
void find_host_addresses_among_arguments();

}  // namespace strand::sim
