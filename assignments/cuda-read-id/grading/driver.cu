// Calls the function of api.hpp that a case names.
#include <algorithm>
#include <cub/device/device_scan.cuh>
#include <utility>
#include <vector>

#include "api.hpp"
#include "minimizers/grading/driving.hpp"
#include "minimizers/grading/serial.hpp"

namespace strand {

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

/// Enough for a solution that keeps a location, a flag and a k-mer for every base.
std::size_t bytes_to_reserve(const Reads& reads) {
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    check_cuda(cudaMemGetInfo(&free_bytes, &total_bytes));
    constexpr std::size_t per_base = sizeof(Location) + sizeof(std::uint32_t) + sizeof(kmer_t) + 1;
    constexpr std::size_t per_read = 4 * sizeof(offset_t);
    constexpr std::size_t for_scans = 16 << 20;
    return std::min(per_base * reads.values.size() + per_read * reads.size() + for_scans,
                    free_bytes / 10 * 9);
}

template <class T>
DeviceBuffer<T> on_device(const Array<T>& array) {
    return DeviceBuffer<T>(std::span<const T>(array));
}

DeviceReads copy_in(const Reads& reads) {
    return {on_device(reads.values), on_device(reads.offsets)};
}

MinimizerLists copy_out(ListsView view) {
    MinimizerLists lists;
    lists.values.resize(view.values.size);
    lists.offsets.resize(view.offsets.size);
    copy_to_host(lists.values, view.values);
    copy_to_host(lists.offsets, view.offsets);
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
    const DeviceReads reads = copy_in(input.reads);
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
    context.time_apart(
        "upload", [&] { reads = context.timed() ? copy_in(input.reads) : upload(input.reads); });
    ReservedWorkspace workspace(context.timed() ? bytes_to_reserve(input.reads) : 0);
    ListsView found;
    context.measure([&] { found = find_minimizers(reads.view(), input.parameters, workspace); });
    MinimizerLists lists;
    context.time_apart("download",
                       [&] { lists = context.timed() ? copy_out(found) : download(found); });
    return lists;
}

Output run_find(const Input& input, Context& context) {
    MinimizerLists lists = find_on_device(input, context);
    context.leave_device();
    return answer(input, std::move(lists));
}

}  // namespace

Output run_case(Input& input, Context& context) {
    const Tasks tasks = {{"upload", run_upload},
                         {"download", run_download},
                         {"locate", run_locate},
                         {"mark", run_mark},
                         {"find", run_find}};
    return run_task(tasks, input, context);
}

}  // namespace minimizers
}  // namespace strand
