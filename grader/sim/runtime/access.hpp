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
void check_initialized(const Region& region, const Access& access);
void count_struct(AccessSite& site, const Region& region, const Access& access);

/// Counts one load or store of at most 16 bytes. `piece` tells apart the parts of a struct.
[[gnu::always_inline]] inline void count_access(AccessSite& site, Address address, unsigned bytes,
                                                bool is_shared, bool is_write,
                                                std::uint64_t piece = 0) {
    Tally& tally = site.tallies[(is_shared ? 2 : 0) + (is_write ? 1 : 0)];
    ++tally.accesses;
    if (!now.counts_costs) {
        return;
    }
    Thread& thread = *now.thread;
    const std::uint64_t key =
        (thread.path + (piece << 40)) * 0x9e3779b97f4a7c15 + address_of(&tally);
    // A lane mostly does what the one before it did.
    Request* request = runtime.costs.requests.get() + thread.next_request;
    if (thread.next_request >= runtime.costs.open_requests || request->key != key ||
        (request->lanes & thread.bit()) != 0) {
        request = find_request(key, tally, bytes, is_shared, is_write);
        if (request == nullptr) {
            return;
        }
    }
    request->lanes |= thread.bit();
    request->addresses[thread.lane()] = address;
    thread.next_request = request - runtime.costs.requests.get() + 1;
}

/// Whether a read of up to 16 bytes could be of memory that nobody wrote.
inline bool has_poison(const Region& region, const Access& access) {
    const unsigned char* data = bytes_at(access.address);
    return data[0] == region.poison || data[access.bytes - 1] == region.poison;
}

/// Marks written bytes, and looks for races, in each word of an access.
[[gnu::always_inline]] inline void update_shadow(Region& region, std::size_t offset,
                                                 const AccessSite& site, const Access& access) {
    const auto check_word = [&](std::size_t word, unsigned mask) __attribute__((always_inline)) {
        if (access.is_write && region.written != nullptr) {
            region.written[word] |= mask;
        }
        if (now.tracks_races) {
            track(region, word,
                  Record{runtime.timeline.time, now.thread->rank, site.number, mask,
                         access.is_write, access.strength, 0});
        }
    };
    if (!access.is_struct && access.bytes >= 4 && offset % 4 == 0) {
        for (std::size_t word = 0; word < access.bytes / 4; ++word) {
            check_word(offset / 4 + word, 0xf);
        }
    } else if (access.bytes + offset % 4 <= 4) {
        check_word(offset / 4, ((1U << access.bytes) - 1) << (offset % 4));
    } else {
        for_each_word(offset, access.bytes, check_word);
    }
}

/// Checks an access by the running thread to memory that is not its own.
[[gnu::always_inline]] inline void check_kernel_access(const Access& access) {
    constexpr std::uint64_t steps_per_access = 8;
    AccessSite& site = runtime.sites.at(access.caller);
    Region* region = site.region;
    std::size_t offset = access.address - site.begin;
    if (offset >= site.size || access.bytes > site.size - offset) [[unlikely]] {
        region = resolve(site, Access(access));
        if (region == nullptr) {
            return;
        }
        offset = access.address - region->begin;
    }
    if (!access.is_struct && access.address % std::min<std::size_t>(access.bytes, 8) != 0)
        [[unlikely]] {
        report_misaligned(*region, Access(access));
    }
    now.steps += steps_per_access;
    if (region->records == nullptr) {
        if (access.is_write) {
            report_read_only(*region);
        }
        return;
    }

    Thread& thread = *now.thread;
    const bool is_shared = region->space == Space::shared;
    const bool is_atomic = access.strength >= Strength::block_atomic;
    thread.trail += access.address;
    if (!access.is_write || access.also_reads) {
        runtime.counters.kernel_bytes_read += is_shared ? 0 : access.bytes;
        if (has_poison(*region, access)) [[unlikely]] {
            check_initialized(*region, Access(access));
        }
    }
    if (access.is_write) {
        settle_writes();
        runtime.counters.kernel_bytes_written += is_shared ? 0 : access.bytes;
        now.writes += is_atomic ? 0 : 1;
    } else {
        thread.recent_reads[thread.reads++ % thread.recent_reads.size()] = {access.address, &site};
    }
    update_shadow(*region, offset, site, access);
    if (access.is_struct) {
        count_struct(site, *region, Access(access));
    } else if (!is_atomic) {
        count_access(site, access.address, access.bytes, is_shared, access.is_write);
    }
}

void check_host_access_closely(const Access& access);

[[gnu::always_inline]] inline void check_host_access(const Access& access) {
    if (allocations.holds(access.address) ||
        runtime.memory.around_host_regions.holds(access.address) ||
        (!access.is_write && runtime.memory.around_holes.holds(access.address) &&
         *bytes_at(access.address) == poison_byte)) [[unlikely]] {
        check_host_access_closely(Access(access));
    }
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
