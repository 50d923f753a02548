// What a kernel's access seldom needs: finding its region, and saying what is wrong with it.

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "grader/sim/runtime/access.hpp"
#include "grader/sim/runtime/api.hpp"
#include "grader/sim/runtime/deferred.hpp"
#include "grader/sim/runtime/scheduler.hpp"
#include "grader/sim/runtime/shared_memory.hpp"
#include "grader/sim/runtime/trials.hpp"

namespace strand::sim {
namespace {

bool is_mapped(Address address) {
    const std::size_t page_bytes = ::getpagesize();
    return ::msync(bytes_at(address / page_bytes * page_bytes), 1, MS_ASYNC) == 0;
}

/// " reads 4 bytes", to follow the thread's name.
std::string describe(const Access& access) {
    return text(" %s %zu byte%s", access.is_write ? "writes" : "reads", access.bytes,
                access.bytes == 1 ? "" : "s");
}

void report_out_of_bounds(const Region& region, const Access& access) {
    const bool is_harmless =
        access.address >= region.begin - region.margin &&
        access.address + access.bytes <= region.begin + region.size + region.margin;
    if (is_harmless && !is_new_in_launch(Topic::bad_address, access.caller)) {
        return;
    }
    const std::string message = describe(access) + " at " + region.describe_byte(access.address);
    const char* cure =
        "Check the index against the length before using it, as in `if (i < n)`. If a counter "
        "gives the index, see that it was cleared. "
        "Allocate in bytes: the count times sizeof the element.";
    if (region.space == Space::shared && region.size == 0) {
        cure = "Give its size in bytes as the third value between the chevrons.";
    } else if (static_cast<std::ptrdiff_t>(access.address - region.begin) < 0) {
        cure = "The index is below 0. Check it before using it, in a signed type.";
    }
    if (!is_harmless) {
        abort_kernel(Kind::out_of_bounds, message, cure, &region);
    }
    submit(report_on_running(Kind::out_of_bounds, message, cure, &region));
}

[[noreturn]] void report_host_memory(const Access& access) {
    abort_kernel(Kind::wrong_memory, describe(access) + " of host memory",
                 "A kernel cannot use the host's pointers, variables or containers. Copy the data "
                 "into memory from cudaMalloc(), pass that pointer, and capture by value.");
}

[[noreturn]] void report_stray(const AccessSite& site, const Access& access) {
    if (access.address < runtime.memory.image.begin) {
        abort_kernel(Kind::wrong_memory, describe(access) + " through a null pointer",
                     "Check that cudaMalloc() has set this very pointer, and did not fail.");
    }
    if (site.region != nullptr && !site.region->freed && site.region != &runtime.memory.image &&
        (!is_mapped(access.address) || !allocations.holds(site.begin))) {
        report_out_of_bounds(*site.region, access);
    }
    if (is_mapped(access.address)) {
        report_host_memory(access);
    }
    abort_kernel(allocations.holds(access.address) || site.region != nullptr ? Kind::out_of_bounds
                                                                             : Kind::wrong_memory,
                 describe(access) + " far from any allocation",
                 "Look for an index that is negative, has overflowed or was never set, and for a "
                 "pointer that was never set.");
}

bool is_host_argument(Address address) {
    const auto& addresses = runtime.launch.host_addresses;
    return std::ranges::find(addresses, address) != addresses.end();
}

void check_reachable(const Region& region, const Access& access) {
    const Launch& launch = runtime.launch;
    if (region.freed) {
        abort_kernel(Kind::wrong_memory,
                     describe(access) + " of " + region.describe() + ", which was freed at {other}",
                     "Free memory only after its last use. Copying an object that frees in its "
                     "destructor, also into a kernel's argument, frees it early.",
                     &region);
    }
    if (region.owner == Owner::runtime && region.space == Space::global &&
        region.device != launch.device &&
        (device_numbered(launch.device).peers >> region.device & 1) == 0) {
        abort_kernel(Kind::wrong_memory,
                     describe(access) + " of " + region.describe() +
                         text(" on device %d, but runs on device %d", region.device, launch.device),
                     "Call cudaSetDevice() before allocating and before launching.", &region);
    }
    if (region.owner == Owner::variable && region.is_device_only() && !region.address_given &&
        is_host_argument(region.begin)) {
        abort_kernel(
            Kind::wrong_memory,
            describe(access) + " through the host's address for " + region.describe(),
            "On the host, the name of a device variable is not its device address. Use the "
            "name inside the kernel, or get the address from cudaGetSymbolAddress().");
    }
}

/// A trial must hear of every store that outlasts its block.
std::size_t quick_bytes(const Region& region, const Access& access) {
    const bool is_watched = is_in_trial() && region.space != Space::shared;
    return access.is_write && (region.records == nullptr || is_watched) ? 0 : access.bytes;
}

}  // namespace

Region* resolve(AccessSite& site, const Access& access) {
    Region* region = find_region(access.address);
    if (region == nullptr || !region->holds(access.address, 1)) {
        if (is_built_in_variable(access.address)) {
            return nullptr;
        }
        if (Region& image = runtime.memory.image; image.holds(access.address, access.bytes)) {
            if (is_host_argument(access.address)) {
                report_host_memory(access);
            }
            runtime.sites.remember_region(site, image, quick_bytes(image, access));
            return &image;
        }
    }
    region = region != nullptr ? region : dynamic_shared_around(access.address);
    if (region == nullptr) {
        report_stray(site, access);
    }
    check_reachable(*region, access);
    if (!region->holds(access.address, access.bytes)) {
        report_out_of_bounds(*region, access);
        return nullptr;
    }
    if (region->space == Space::shared && !region->in_launch) {
        use_shared_variable(*region);
    }
    runtime.sites.remember_region(site, *region, quick_bytes(*region, access));
    return region;
}

void report_misaligned(const Region& region, const Access& access) {
    const std::string what =
        describe(access) + " at " + region.describe_byte(access.address) + ", which is misaligned";
    abort_kernel(Kind::wrong_memory, what,
                 "A GPU needs each access to start at a multiple of its size. Pad rows and "
                 "offsets before casting to a wider type.",
                 &region, cudaErrorMisalignedAddress);
}

void report_read_only(const Region& region) {
    abort_kernel(Kind::wrong_memory, " writes to " + region.describe(),
                 "Kernels can only read constant memory. Make it a __device__ variable.");
}

void refuse_call_from_device() {
    if (mode == Mode::kernel) {
        abort_kernel(Kind::launch, " calls a lambda or an operator() that is for the host only",
                     "nvcc makes no device code of it. Write `[=] __device__(...)`, or put "
                     "`__host__ __device__` before the operator.",
                     nullptr, cudaErrorLaunchFailure);
    }
}

void count_struct(AccessSite& site, const Region& region, const Access& access) {
    // g++ does not pass on the alignment, which decides the width of nvcc's loads. It is below 8
    // for a struct of 8 or 16 bytes and below 4 for one of 4, or this would be a plain access.
    constexpr std::size_t most_pieces = 64;
    const std::size_t width = access.bytes % 4 == 0 && access.bytes > 4 ? 4 : 1;
    for (std::size_t piece = 0; piece < std::min(access.bytes / width, most_pieces); ++piece) {
        count_access(site, access.address + piece * width, width, region.space == Space::shared,
                     access.is_write, piece);
    }
}

void find_host_addresses_among_arguments() {
    Launch& launch = runtime.launch;
    const auto* arguments = static_cast<const unsigned char*>(launch.kernel.body);
    for (std::size_t at = 0; at + sizeof(Address) <= launch.kernel.body_bytes;
         at += sizeof(Address)) {
        Address value = 0;
        std::memcpy(&value, arguments + at, sizeof value);
        if (runtime.memory.image.holds(value, 1) ||
            runtime.memory.around_host_regions.holds(value)) {
            launch.host_addresses.push_back(value);
        }
    }
}

}  // namespace strand::sim
