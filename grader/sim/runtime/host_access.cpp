// What host code may not do: use device memory, use memory that the device is still working on,
// and read what the device never wrote.

#include <algorithm>

#include "grader/sim/runtime/access.hpp"
#include "grader/sim/runtime/api.hpp"
#include "grader/sim/runtime/streams.hpp"

namespace strand::sim {
namespace {

/// Shorter holes are likely to be padding, and a match with the poison could be chance.
constexpr std::size_t shortest_hole = 4;
constexpr std::size_t most_holes_per_copy = 64;
constexpr std::size_t most_holes = 4096;

void check_holes(const Access& access) {
    auto& holes = runtime.memory.holes;
    const auto after = holes.upper_bound(access.address);
    if (access.is_write || access.is_struct || access.bytes > 8 || after == holes.begin()) {
        return;
    }
    const auto& [begin, hole] = *std::prev(after);
    if (access.address + access.bytes > hole.end) {
        return;
    }
    // The host may have reused the memory since, and then the poison is gone. Stay within the
    // aligned word, as the rest may have been unmapped.
    const Address word = access.address / 8 * 8;
    const unsigned char* first = bytes_at(std::max(word, begin));
    const unsigned char* last = bytes_at(std::min(word + 8, hole.end));
    if (last - first < std::ptrdiff_t{shortest_hole} ||
        std::count(first, last, poison_byte) != last - first) {
        return;
    }
    submit({Kind::uninitialized,
            text("the host reads its copy, made at {other}, of byte %zu of ",
                 hole.offset + (access.address - begin)) +
                hole.region + ", which nothing had written",
            "Check that the grid covers every element, as (n + threads - 1) / threads blocks do, "
            "and that each of them is written on every path.",
            stack_here(), hole.origin, hole.copy});
    holes.erase(std::prev(after));
}

[[noreturn]] void report_forbidden(const Region* region, const Access& access) {
    const std::string what = access.is_write ? "the host writes " : "the host reads ";
    Report report{Kind::wrong_memory, what + "device memory",
                  "Only kernels can use device memory. Copy it with cudaMemcpy(), or a variable "
                  "with cudaMemcpyToSymbol() and cudaMemcpyFromSymbol(). A Thrust call on plain "
                  "pointers needs the policy thrust::device as its first argument."};
    if (region != nullptr) {
        report.message = what + region->describe();
        if (region->freed) {
            report.message += ", which was freed at {other}";
            report.cure = "Free memory only after its last use.";
        } else if (!region->is_device_only()) {
            report.kind = Kind::out_of_bounds;
            report.message = what + region->describe_byte(access.address);
            report.cure = "Check the index, and that the size of the allocation is in bytes.";
        }
    }
    submit_and_exit(report_on(region, report));
}

/// For memory that both sides may use.
void check_shared_with_device(const Region& region, const Access& access) {
    if (runtime.streams.oldest_unfinished != 0 && access.strength == Strength::plain) {
        const RuntimeLock lock;
        check_against_unfinished_work(region, access.address, access.bytes, access.is_write,
                                      access.caller);
    }
    if (access.is_write) {
        region.mark_written(access.address, access.bytes);
    } else if (region.written != nullptr && !access.is_struct &&
               *bytes_at(access.address) == region.poison &&
               region.unwritten(access.address, access.bytes) == access.bytes) {
        const RuntimeLock lock;
        submit({Kind::uninitialized,
                "the host reads " + region.describe_byte(access.address) +
                    ", which nothing has written",
                "cudaMallocManaged() does not clear memory. Write each element before reading it.",
                stack_here(), region.origin});
    }
}

}  // namespace

void check_host_access_closely(const Access& access) {
    thread_local const Region* region = nullptr;
    thread_local std::uint64_t changes = 0;
    if (region == nullptr || changes != runtime.memory.changes ||
        !region->holds(access.address, access.bytes)) {
        const RuntimeLock lock;
        region = find_region(access.address);
        changes = runtime.memory.changes;
        const bool is_inside = region != nullptr && region->holds(access.address, access.bytes);
        if (is_inside ? region->freed || region->is_device_only()
                      : allocations.holds(access.address)) {
            report_forbidden(region, access);
        }
        region = is_inside ? region : nullptr;
    }
    if (region != nullptr) {
        check_shared_with_device(*region, access);
    }
    if (runtime.memory.around_holes.holds(access.address) &&
        *bytes_at(access.address) == poison_byte) {
        const RuntimeLock lock;
        check_holes(access);
    }
}

void watch_unwritten_copy(Address to, const Region& from, Address from_address, std::size_t bytes) {
    auto& holes = runtime.memory.holes;
    holes.erase(holes.lower_bound(to), holes.lower_bound(to + bytes));
    if (from.poison != poison_byte) {
        return;
    }
    if (holes.size() > most_holes) {
        forget_unwritten_copies();
    }
    std::size_t found = 0;
    from.for_each_hole(from_address, bytes, [&](std::size_t first, std::size_t last) {
        if (last - first >= shortest_hole && ++found <= most_holes_per_copy) {
            holes[to + first] = {to + last, from_address + first - from.begin, from.describe(),
                                 from.origin, stack_here()};
            runtime.memory.around_holes.extend(to + first, last - first);
        }
    });
}

void forget_unwritten_copies() {
    runtime.memory.holes.clear();
    runtime.memory.around_holes = {};
}

}  // namespace strand::sim
