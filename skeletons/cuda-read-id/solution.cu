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

__global__ void write_locations(ReadsView reads, DeviceSpan<Location> locations) {
    const std::size_t base = thread_index();
    // TODO 2: Find this base's read by binary search in `reads.offsets`; write its location.
    //   Some threads lie beyond the last base. Put the search in a __device__ function: the next
    //   kernel needs it too.
    STRAND_TODO(2);
}

__global__ void write_flags(ReadsView reads, Parameters parameters,
                            DeviceSpan<std::uint32_t> flags) {
    const std::size_t base = thread_index();
    // TODO 3: Write 1 if a whole k-mer starts at this base and is a minimizer, and 0 if not.
    //   kmer_at() and is_universal_minimizer() work in kernels.
    STRAND_TODO(3);
}

}  // namespace

DeviceReads upload(const Reads& reads) {
    DeviceReads device;
    // TODO 1: Allocate both buffers of `device`, and copy the reads into them.
    //   DeviceBuffer<T>(count) allocates. Call cudaMemcpy() and give its result to check_cuda(), or
    //   use copy_to_device() from device.cuh, which does both.
    STRAND_TODO(1);
    return device;
}

MinimizerLists download(ListsView lists) {
    MinimizerLists host;
    // TODO 1: Resize both arrays of `host`, and fill them: cudaMemcpy() or copy_to_host().
    STRAND_TODO(1);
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
    // TODO 4: Mark, scan the flags, then write the values and the offsets with new kernels.
    //   Take all device memory from `workspace.allocate<T>(count)`. exclusive_scan() is given.
    //   Return your two spans as `{values, offsets}`.
    STRAND_TODO(4);
}

// Optional, and never marked: this is right, but slow. See "From host to host" in the handout.
MinimizerLists find_from_host(const Reads& reads, Parameters parameters, Workspace& workspace,
                              std::span<std::byte> /*pinned*/) {
    const DeviceReads device = upload(reads);
    return download(find_minimizers(device.view(), parameters, workspace));
}

}  // namespace strand
