// Calls the function of api.hpp that a case names.
#include <algorithm>
#include <cub/device/device_scan.cuh>
#include <utility>
#include <vector>

#include "api.hpp"
#include "grader/harness/timed_copies.cuh"
#include "host_to_host.hpp"
#include "minimizers/grading/driving.hpp"
#include "minimizers/grading/serial.hpp"

namespace strand {

// NOLINTNEXTLINE(readability-redundant-declaration): a solution need not define it.
[[gnu::weak]] decltype(find_from_host) find_from_host;

void exclusive_scan(DeviceSpan<std::uint32_t> numbers, Workspace& workspace) {
    if (numbers.size == 0) {
        return;
    }
    const auto count = static_cast<std::uint32_t>(numbers.size);
    std::size_t bytes = 0;
    check_cuda(cub::DeviceScan::ExclusiveSum(nullptr, bytes, numbers.data, numbers.data, count));
    void* const scratch = workspace.allocate<char>(bytes).data;
    check_cuda(cub::DeviceScan::ExclusiveSum(scratch, bytes, numbers.data, numbers.data, count));
}

namespace minimizers {
namespace {

/// Keeps a solution from being right by luck. The simulator does better on untouched memory: it
/// names the line that reads it.
template <class T>
void spoil([[maybe_unused]] DeviceSpan<T> memory) {
#ifndef STRAND_SIMULATOR
    poison(memory);
#endif
}

/// Cuts pieces off a reserve. What does not fit gets an allocation of its own, whose ends the
/// simulator can check.
class ReservedWorkspace : public Workspace {
public:
    explicit ReservedWorkspace(std::size_t reserved_bytes) : reserve_(reserved_bytes) {
        spoil(reserve_.span());
    }

private:
    void* allocate_bytes(std::size_t size) override {
        constexpr std::size_t alignment = 256;
        const std::size_t rounded = divide_up(size, alignment) * alignment;
        if (size <= rounded && rounded <= reserve_.size() - used_) {
            return reserve_.data() + std::exchange(used_, used_ + rounded);
        }
        spoil(others_.emplace_back(size).span());
        check_cuda(cudaDeviceSynchronize());  // The solution may go on in another stream.
        return others_.back().data();
    }

    DeviceBuffer<char> reserve_;
    std::size_t used_ = 0;
    std::vector<DeviceBuffer<char>> others_;
};

/// Enough for a solution that keeps a location, a flag and a k-mer for every base, if the device
/// has that much besides `bytes_to_leave`.
std::size_t bytes_to_reserve(const Reads& reads, std::size_t bytes_to_leave = 0) {
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    check_cuda(cudaMemGetInfo(&free_bytes, &total_bytes));
    constexpr std::size_t per_base = sizeof(Location) + sizeof(std::uint32_t) + sizeof(kmer_t) + 1;
    constexpr std::size_t per_read = 4 * sizeof(offset_t);
    constexpr std::size_t for_scans = 16 << 20;
    return std::min(per_base * reads.values.size() + per_read * reads.size() + for_scans,
                    (free_bytes - std::min(free_bytes, bytes_to_leave)) / 10 * 9);
}

template <class T>
DeviceBuffer<T> on_device(const Array<T>& array) {
    return DeviceBuffer<T>(std::span<const T>(array));
}

DeviceReads copy_in(const Reads& reads, Context& context) {
    DeviceReads device = {DeviceBuffer<base_t>(reads.values.size()),
                          DeviceBuffer<offset_t>(reads.offsets.size())};
    upload_apart(context, {{device.values, reads.values}, {device.offsets, reads.offsets}});
    return device;
}

MinimizerLists copy_out(ListsView view, Context& context) {
    MinimizerLists lists = {Array<kmer_t>(view.values.size), Array<offset_t>(view.offsets.size)};
    download_apart(context, {{lists.values, std::span(view.values.data, view.values.size)},
                             {lists.offsets, std::span(view.offsets.data, view.offsets.size)}});
    return lists;
}

template <class T>
Column to_column(const DeviceBuffer<T>& buffer) {
    const std::vector<T> numbers = buffer.to_host();
    return {numbers.begin(), numbers.end()};
}

Output run_upload(const Input& input, Context& context) {
    DeviceReads reads;
    context.measure([&] { reads = upload(input.reads); });
    Output output;
    output.columns = {{"values", to_column(reads.values)}, {"offsets", to_column(reads.offsets)}};
    return output;
}

Output run_download(const Input& input, Context& context) {
    const MinimizerLists lists =
        solve_serially(input.reads, {0, input.reads.size()}, input.parameters);
    const DeviceBuffer<kmer_t> values = on_device(lists.values);
    const DeviceBuffer<offset_t> offsets = on_device(lists.offsets);
    return measure_lists(input, context, [&] { return download({values.span(), offsets.span()}); });
}

/// Runs a stage that writes a T for each base, without relying on the solution's copying.
template <class T, class Stage>
std::vector<T> for_each_base(const Input& input, Context& context, Stage stage) {
    const DeviceReads reads = copy_in(input.reads, context);
    DeviceBuffer<T> results(input.reads.values.size());
    poison(results.span());
    context.measure([&] { stage(reads.view(), results.span()); });
    return results.to_host();
}

Output run_locate(const Input& input, Context& context) {
    Output output;
    Column& reads = output.columns["read"];
    Column& positions = output.columns["position"];
    for (const Location location : for_each_base<Location>(input, context, locate_bases)) {
        reads.push_back(location.read);
        positions.push_back(location.position);
    }
    return output;
}

Output run_mark(const Input& input, Context& context) {
    const std::vector<std::uint32_t> flags = for_each_base<std::uint32_t>(
        input, context, [&](ReadsView reads, DeviceSpan<std::uint32_t> results) {
            mark_minimizers(reads, input.parameters, results);
        });
    Output output;
    output.columns["flags"].assign(flags.begin(), flags.end());
    return output;
}

MinimizerLists find_on_device(const Input& input, Context& context) {
    DeviceReads reads;
    // In timed cases the driver copies, or work could be moved out of the marked interval.
    if (context.timed()) {
        reads = copy_in(input.reads, context);
    } else {
        context.time_apart("upload", [&] { reads = upload(input.reads); });
    }
    ReservedWorkspace workspace(context.timed() ? bytes_to_reserve(input.reads) : 0);
    ListsView found;
    context.measure([&] { found = find_minimizers(reads.view(), input.parameters, workspace); });
    if (context.timed()) {
        return copy_out(found, context);
    }
    MinimizerLists lists;
    context.time_apart("download", [&] { lists = download(found); });
    return lists;
}

/// The optional part. A solution that lacks it runs its other functions in turn.
MinimizerLists find_host_to_host(const Input& input, Context& context) {
    const Reads& reads = input.reads;
    const std::size_t input_bytes = reads.values.size() + reads.offsets.size() * sizeof(offset_t);
    ReservedWorkspace workspace(context.timed() ? bytes_to_reserve(reads, input_bytes) : 0);
    PinnedBuffer pinned(find_from_host != nullptr ? pinned_bytes : 0);
    MinimizerLists lists;
    context.measure([&] {
        if (find_from_host != nullptr) {
            lists = find_from_host(reads, input.parameters, workspace, pinned.span());
        } else {
            const DeviceReads device = upload(reads);
            lists = download(find_minimizers(device.view(), input.parameters, workspace));
        }
    });
    return lists;
}

template <auto find>
Output run_whole_job(const Input& input, Context& context) {
    MinimizerLists lists = find(input, context);
    context.leave_device();
    return answer(input, std::move(lists));
}

}  // namespace

Output run_case(Input& input, Context& context) {
    const Tasks tasks = {{"upload", run_upload},
                         {"download", run_download},
                         {"locate", run_locate},
                         {"mark", run_mark},
                         {"find", run_whole_job<find_on_device>},
                         {"host-to-host", run_whole_job<find_host_to_host>}};
    return run_task(tasks, input, context);
}

}  // namespace minimizers
}  // namespace strand
