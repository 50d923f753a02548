// Counting itemsets: see assignments/itemset-support/README.md for the tasks, and api.hpp for what
// each function must do.

#include <algorithm>

#include "api.hpp"

namespace strand::itemsets {

// ---- Stage 1: the kernel ----

/// Whether `transaction` holds every item of `pattern`.
__device__ bool contains(const std::uint8_t* transaction, const std::uint8_t* pattern,
                         std::size_t row_bytes) {
    // BEGIN TODO 1: Compare the two rows byte by byte.
    for (std::size_t byte = 0; byte < row_bytes; ++byte) {
        if ((transaction[byte] & pattern[byte]) != pattern[byte]) {
            return false;
        }
    }
    return true;
    // END TODO 1
}

__global__ void count_patterns(DeviceRows patterns, DeviceRows transactions,
                               DeviceSpan<support_t> supports) {
    // BEGIN TODO 1: Give each thread one pattern. Count the transactions that contain it, and
    //   add that number to the pattern's support.
    const std::size_t pattern = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (pattern >= patterns.count) {
        return;
    }
    support_t support = 0;
    for (std::size_t transaction = 0; transaction < transactions.count; ++transaction) {
        if (contains(transactions.row(transaction), patterns.row(pattern), patterns.row_bytes)) {
            ++support;
        }
    }
    supports[pattern] += support;
    // END TODO 1
}

// The first kernel needs no scratch. Come back to this when you make it faster.
std::size_t scratch_bytes(std::size_t /*patterns*/, std::size_t /*transactions*/,
                          std::size_t /*row_bytes*/) {
    return 0;
}

void add_supports(DeviceRows patterns, DeviceRows transactions, DeviceSpan<support_t> supports,
                  Scratch /*scratch*/) {
    // BEGIN TODO 1: Launch count_patterns with enough blocks of 128 threads, and check the launch.
    //   CUDA refuses a launch of no blocks.
    if (patterns.count == 0) {
        return;
    }
    constexpr unsigned block_size = 128;
    const std::size_t blocks = divide_up(patterns.count, block_size);
    count_patterns<<<blocks, block_size>>>(patterns, transactions, supports);
    check_launch();
    // END TODO 1
}

// ---- Stage 2: the counter ----

class Counter final : public SupportCounter {
public:
    Counter(std::size_t row_bytes, std::size_t chunk_rows)
        : row_bytes_(row_bytes), chunk_rows_(chunk_rows) {
        // BEGIN TODO 2: Allocate device memory for one chunk: `chunk_rows` rows of `row_bytes`.
        //   Declare a DeviceBuffer below, and assign a new one of that size to it.
        chunk_ = DeviceBuffer<std::uint8_t>(chunk_rows * row_bytes);
        // END TODO 2
    }

    void set_patterns(HostRows patterns) override {
        // BEGIN TODO 2: Copy the patterns to the device, and give each a support of 0 there.
        //   Allocate what scratch_bytes() asks for, so that a faster kernel will fit in.
        patterns_ = DeviceBuffer<std::uint8_t>(patterns.bytes());
        supports_ = DeviceBuffer<support_t>(patterns.count);
        fill_bytes(supports_.span(), 0);
        scratch_ = DeviceBuffer<std::byte>(scratch_bytes(patterns.count, chunk_rows_, row_bytes_));
        // END TODO 2
    }

    void add_transactions(HostRows chunk) override {
        // BEGIN TODO 2: Copy the chunk into the chunk's buffer, and count it.
        copy_to_device(chunk_buffer(), chunk.bytes());
        add_buffered(chunk.count);
        // END TODO 2
    }

    DeviceSpan<std::uint8_t> chunk_buffer() override {
        // BEGIN TODO 2: Return a view of the chunk's buffer.
        return chunk_.span();
        // END TODO 2
    }

    void add_buffered(std::size_t count) override {
        // BEGIN TODO 2: Call add_supports() on the first `count` rows of the buffer.
        //   A DeviceRows is made from a device pointer, a number of rows and their width.
        const DeviceRows patterns{patterns_.data(), supports_.size(), row_bytes_};
        const DeviceRows transactions{chunk_.data(), count, row_bytes_};
        add_supports(patterns, transactions, supports_.span(), scratch_.span());
        // END TODO 2
    }

    std::vector<support_t> supports() override {
        // BEGIN TODO 2: Copy the supports to the host.
        return supports_.to_host();
        // END TODO 2
    }

private:
    std::size_t row_bytes_;
    std::size_t chunk_rows_;
    // Device memory goes here: the chunk, the patterns, their supports and the scratch.
    // A DeviceBuffer frees itself: see grader/harness/device.cuh.
    // BEGIN SOLUTION 2
    DeviceBuffer<std::uint8_t> chunk_;
    DeviceBuffer<std::uint8_t> patterns_;
    DeviceBuffer<support_t> supports_;
    DeviceBuffer<std::byte> scratch_;
    // END SOLUTION
};

std::unique_ptr<SupportCounter> make_counter(std::size_t row_bytes, std::size_t chunk_rows) {
    return std::make_unique<Counter>(row_bytes, chunk_rows);
}

// ---- Stage 3: several ranks ----

std::vector<support_t> count_across_ranks(MPI_Comm ranks, HostRows patterns, HostRows transactions,
                                          std::size_t chunk_rows) {
    // BEGIN TODO 3: Choose this rank's device, then feed this rank's share of the transactions to
    //   a counter, and sum all ranks' supports on rank 0.
    int rank = 0;
    int rank_count = 0;
    MPI_Comm_rank(ranks, &rank);
    MPI_Comm_size(ranks, &rank_count);

    // Memory belongs to the device that is current when it is allocated, so this comes first.
    int device_count = 0;
    check_cuda(cudaGetDeviceCount(&device_count));
    check_cuda(cudaSetDevice(rank % device_count));
    const auto counter = make_counter(patterns.row_bytes, chunk_rows);
    counter->set_patterns(patterns);

    // Multiplying before dividing spreads the remainder over the ranks.
    const std::size_t begin = transactions.count * rank / rank_count;
    const std::size_t end = transactions.count * (rank + 1) / rank_count;
    for (std::size_t first = begin; first < end; first += chunk_rows) {
        counter->add_transactions(transactions.slice(first, std::min(chunk_rows, end - first)));
    }

    const std::vector<support_t> mine = counter->supports();
    std::vector<support_t> total(patterns.count);
    MPI_Reduce(mine.data(), total.data(), static_cast<int>(patterns.count), MPI_UNSIGNED_LONG_LONG,
               MPI_SUM, 0, ranks);
    return total;
    // END TODO 3
}

}  // namespace strand::itemsets
