// Minimizer lists on a GPU: one thread a base finds its read and tests its k-mer, and a scan of the
// results tells each minimizer where it goes.
#include <cstddef>
#include <cstdint>
#include <span>

#include "api.hpp"
#include "host_to_host.hpp"

namespace strand {
namespace {

constexpr unsigned block_size = 256;

/// Enough blocks for one thread an item, and never none.
unsigned blocks_for(std::size_t items) {
    return items == 0 ? 1 : static_cast<unsigned>(divide_up(items, block_size));
}

/// This thread's number in the whole grid.
__device__ std::size_t thread_index() {
    return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

// BEGIN SOLUTION 2 3 4
/// Finds the last read that starts at or before `base`. Empty reads start where the next one does,
/// so the last is the one that holds the base.
__device__ Location locate(ReadsView reads, std::size_t base) {
    std::uint32_t low = 0;              // offsets[low] <= base
    std::uint32_t high = reads.size();  // base < offsets[high]
    while (high - low > 1) {
        const std::uint32_t middle = low + (high - low) / 2;
        if (reads.offsets[middle] <= base) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return {low, static_cast<std::uint32_t>(base - reads.offsets[low])};
}

// END SOLUTION
// BEGIN SOLUTION 4
/// `slots[base]` counts the minimizers before `base`, so it steps up just after each.
__global__ void write_values(ReadsView reads, std::uint32_t k,
                             DeviceSpan<const std::uint32_t> slots, DeviceSpan<kmer_t> values) {
    const std::size_t base = thread_index();
    if (base < reads.values.size && slots[base + 1] != slots[base]) {
        values[slots[base]] = kmer_at(&reads.values[base], k);
    }
}

/// A read's list starts after all the minimizers that come before its first base.
__global__ void write_offsets(ReadsView reads, DeviceSpan<const std::uint32_t> slots,
                              DeviceSpan<offset_t> offsets) {
    const std::size_t read = thread_index();
    if (read < offsets.size) {
        offsets[read] = slots[reads.offsets[read]];
    }
}

// END SOLUTION
__global__ void write_locations(ReadsView reads, DeviceSpan<Location> locations) {
    const std::size_t base = thread_index();
    // BEGIN TODO 2: Find this base's read by binary search in `reads.offsets`; write its location.
    //   Some threads lie beyond the last base. Put the search in a __device__ function: the next
    //   kernel needs it too.
    if (base < reads.values.size) {
        locations[base] = locate(reads, base);
    }
    // END TODO 2
}

__global__ void write_flags(ReadsView reads, Parameters parameters,
                            DeviceSpan<std::uint32_t> flags) {
    const std::size_t base = thread_index();
    // BEGIN TODO 3: Write 1 if a whole k-mer starts at this base and is a minimizer, and 0 if not.
    //   kmer_at() and is_universal_minimizer() work in kernels.
    if (base >= reads.values.size) {
        return;
    }
    const auto [read, position] = locate(reads, base);
    const offset_t length = reads.offsets[read + 1] - reads.offsets[read];
    flags[base] =
        position + parameters.k <= length &&
        is_universal_minimizer(kmer_at(&reads.values[base], parameters.k), parameters.modulus);
    // END TODO 3
}

}  // namespace

DeviceReads upload(const Reads& reads) {
    DeviceReads device;
    // BEGIN TODO 1: Allocate both buffers of `device`, and copy the reads into them.
    //   DeviceBuffer<T>(count) allocates. Call cudaMemcpy() and give its result to check_cuda(), or
    //   use copy_to_device() from device.cuh, which does both.
    device.values = DeviceBuffer<base_t>(reads.values.size());
    device.offsets = DeviceBuffer<offset_t>(reads.offsets.size());
    check_cuda(cudaMemcpy(device.values.data(), reads.values.data(),
                          reads.values.size() * sizeof(base_t), cudaMemcpyHostToDevice));
    check_cuda(cudaMemcpy(device.offsets.data(), reads.offsets.data(),
                          reads.offsets.size() * sizeof(offset_t), cudaMemcpyHostToDevice));
    // END TODO 1
    return device;
}

MinimizerLists download(ListsView lists) {
    MinimizerLists host;
    // BEGIN TODO 1: Resize both arrays of `host`, and fill them: cudaMemcpy() or copy_to_host().
    host.values.resize(lists.values.size);
    host.offsets.resize(lists.offsets.size);
    check_cuda(cudaMemcpy(host.values.data(), lists.values.data, lists.values.size * sizeof(kmer_t),
                          cudaMemcpyDeviceToHost));
    check_cuda(cudaMemcpy(host.offsets.data(), lists.offsets.data,
                          lists.offsets.size * sizeof(offset_t), cudaMemcpyDeviceToHost));
    // END TODO 1
    return host;
}

void locate_bases(ReadsView reads, DeviceSpan<Location> locations) {
    write_locations<<<blocks_for(reads.values.size), block_size>>>(reads, locations);
    check_launch();
}

void mark_minimizers(ReadsView reads, Parameters parameters, DeviceSpan<std::uint32_t> flags) {
    write_flags<<<blocks_for(reads.values.size), block_size>>>(reads, parameters, flags);
    check_launch();
}

ListsView find_minimizers(ReadsView reads, Parameters parameters, Workspace& workspace) {
    // BEGIN TODO 4: Mark, scan the flags, then write the values and the offsets with new kernels.
    //   Take all device memory from `workspace.allocate<T>(count)`. exclusive_scan() is given.
    //   Return your two spans as `{values, offsets}`.
    const std::size_t bases = reads.values.size;
    // The scan leaves the total in the one slot more.
    const auto slots = workspace.allocate<std::uint32_t>(bases + 1);
    fill_bytes(slots.subspan(bases, 1), 0);
    mark_minimizers(reads, parameters, slots.subspan(0, bases));
    exclusive_scan(slots, workspace);
    std::uint32_t total = 0;
    check_cuda(cudaMemcpy(&total, slots.data + bases, sizeof total, cudaMemcpyDeviceToHost));

    const auto values = workspace.allocate<kmer_t>(total);
    const auto offsets = workspace.allocate<offset_t>(reads.offsets.size);
    write_values<<<blocks_for(bases), block_size>>>(reads, parameters.k, slots, values);
    check_launch();
    write_offsets<<<blocks_for(offsets.size), block_size>>>(reads, slots, offsets);
    check_launch();
    return {values, offsets};
    // END TODO 4
}

// Optional, and never marked: this is right, but slow. See "From host to host" in the handout.
MinimizerLists find_from_host(const Reads& reads, Parameters parameters, Workspace& workspace,
                              std::span<std::byte> /*pinned*/) {
    const DeviceReads device = upload(reads);
    return download(find_minimizers(device.view(), parameters, workspace));
}

}  // namespace strand
