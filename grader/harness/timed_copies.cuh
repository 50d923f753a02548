/// \file
/// A driver's own copies, outside the marked interval.
///
///     DeviceBuffer<float> x(input.x.size());
///     DeviceBuffer<float> y(input.y.size());
///     upload_apart(context, {{x, input.x}, {y, input.y}});
#pragma once

#include <sched.h>

#include <initializer_list>

#include "grader/harness/courier.cuh"
#include "grader/harness/driver.hpp"
#include "grader/harness/driver_protocol.hpp"

namespace strand {
namespace harness {

/// The courier, if a copy is large enough to need it. It stays for later cases.
inline Courier* courier_for([[maybe_unused]] std::size_t bytes) {
#ifndef STRAND_SIMULATOR  // There it gains nothing, and memory that outlives a case is a leak.
    constexpr std::size_t fewest_bytes = 4 << 20;
    constexpr std::size_t pinned_bytes_each = 4 << 20;
    constexpr int most_threads = 12;  // Enough to fill PCIe 5.
    cpu_set_t cores;
    if (bytes >= fewest_bytes && ::sched_getaffinity(0, sizeof cores, &cores) == 0) {
        static Courier courier(std::min(CPU_COUNT(&cores), most_threads), pinned_bytes_each);
        return &courier;
    }
#endif
    return nullptr;
}

/// Returns the CPU time that the courier's threads took.
inline double copy_apart(Context& context, const std::string& name, std::span<const Parcel> parcels,
                         cudaMemcpyKind kind) {
    Courier* const courier = courier_for(bytes_in(parcels));
    double helpers_seconds = 0;
    context.time_apart(name, [&] {
        if (courier != nullptr) {
            helpers_seconds = courier->carry(parcels, kind);
            return;
        }
        for (const auto& [to, from, bytes] : parcels) {
            check_cuda(bytes > 0 ? cudaMemcpy(to, from, bytes, kind) : cudaSuccess);
        }
    });
    return helpers_seconds;
}

}  // namespace harness

/// Fills device buffers from host arrays, and reports the time as "upload". Call it before
/// Context::measure().
inline void upload_apart(Context& context, std::initializer_list<harness::Parcel> parcels) {
    const double seconds = harness::copy_apart(context, "upload", parcels, cudaMemcpyHostToDevice);
    if (context.timed()) {
        // Or those threads would be taken for a solution's that start before the clock.
        context.count(harness::early_seconds_counter, -seconds);
    }
}

/// Fills host arrays from device buffers, and reports the time as "download".
inline void download_apart(Context& context, std::initializer_list<harness::Parcel> parcels) {
    harness::copy_apart(context, "download", parcels, cudaMemcpyDeviceToHost);
}

}  // namespace strand
