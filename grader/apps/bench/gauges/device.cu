// How fast the GPU copies its own memory, exchanges data with the host, and starts a kernel.
#include "grader/apps/bench/gauges/gauge.hpp"
#include "grader/harness/driver.hpp"
#include "grader/harness/streams.cuh"

namespace strand::gauges {
namespace {

__global__ void do_nothing() {}

double seconds_to_copy(void* target, const void* source, std::size_t bytes, cudaMemcpyKind kind) {
    return median_seconds([&] {
        check_cuda(cudaMemcpy(target, source, bytes, kind));
        check_cuda(cudaDeviceSynchronize());  // Some kinds of copy return early.
    });
}

/// Bytes read and written both count.
Reading copy_on_device(std::size_t bytes) {
    DeviceBuffer<char> source(bytes);
    DeviceBuffer<char> target(bytes);
    poison(source.span());
    return {"device copy",
            seconds_to_copy(target.data(), source.data(), bytes, cudaMemcpyDeviceToDevice),
            2.0 * bytes};
}

void add_round_trip(const std::string& memory, std::span<std::byte> host, Readings& readings) {
    const std::size_t bytes = host.size();
    DeviceBuffer<char> device(bytes);
    std::fill(host.begin(), host.end(), std::byte{1});
    const double up = seconds_to_copy(device.data(), host.data(), bytes, cudaMemcpyHostToDevice);
    std::fill(host.begin(), host.end(), std::byte{0});
    const double down = seconds_to_copy(host.data(), device.data(), bytes, cudaMemcpyDeviceToHost);
    if (std::find(host.begin(), host.end(), std::byte{0}) != host.end()) {
        fail(Fault::wrong_answer, "Not all bytes came back from the device.");
    }
    readings.push_back({"upload, " + memory, up, static_cast<double>(bytes)});
    readings.push_back({"download, " + memory, down, static_cast<double>(bytes)});
}

void launch_and_wait() {
    do_nothing<<<1, 1>>>();
    check_launch();
    check_cuda(cudaDeviceSynchronize());
}

Readings run_case(Order& order, Context& context) {
    // The device is so much faster that its copy must be larger, or the launch would show.
    constexpr std::size_t device_factor = 4;
    PinnedBuffer pinned(order.bytes);
    std::vector<std::byte> pageable(order.bytes);
    Readings readings;
    context.measure([&] {
        readings.push_back(copy_on_device(device_factor * order.bytes));
        add_round_trip("pinned", pinned.span(), readings);
        add_round_trip("pageable", pageable, readings);
        readings.push_back({"launch and wait", median_seconds(launch_and_wait), 1, "launch"});
    });
    return readings;
}

}  // namespace
}  // namespace strand::gauges

int main() {
    return strand::serve(strand::gauges::run_case);
}
