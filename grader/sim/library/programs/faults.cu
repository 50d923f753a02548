// Mistakes with CUDA's libraries. The argument chooses one, and a comment of the form
// "NAME is KIND" marks the line where the simulator must report it.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_pipeline.h>
#include <thrust/device_malloc.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/gather.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#include <cub/cub.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace cg = cooperative_groups;
using Vector = thrust::device_vector<int>;
constexpr int count = 256;

// clang-format off
__global__ void scan_twice(int* items) {
    using Scan = cub::BlockScan<int, count>;
    __shared__ Scan::TempStorage storage;
    int item = items[threadIdx.x];
    for (int round = 0; round < 2; ++round) {
        Scan(storage).InclusiveSum(item, item);  // scan-reuse is race
    }
    items[threadIdx.x] = item;
}

__global__ void reduce_twice(int* items) {
    using Reduce = cub::BlockReduce<int, count>;
    __shared__ Reduce::TempStorage storage;
    int item = items[threadIdx.x];
    for (int round = 0; round < 2; ++round) {
        item = Reduce(storage).Sum(item);  // reduce-reuse is race
    }
    items[threadIdx.x] = item;
}

__global__ void reduce_in_part(int* items) {
    if (threadIdx.x < 64) {
        items[threadIdx.x] = cub::BlockReduce<int, count>().Sum(1);  // part-of-block is barrier
    }
}

__global__ void load_whole_tile(int* items) {
    int own[2];
    cub::BlockLoad<int, count, 2>().Load(items, own);  // short-tile is out-of-bounds
    items[threadIdx.x] = own[0] + own[1];
}

__global__ void use_without_waiting(int* items) {
    __shared__ int tile[count];
    tile[threadIdx.x] = 0;
    __syncthreads();
    cg::memcpy_async(cg::this_thread_block(), tile, items, sizeof tile); printf("%.0d", tile[threadIdx.x]);  // no-wait is race
}

__global__ void use_before_it_arrives(int* items) {
    __shared__ int tile[count];
    __pipeline_memcpy_async(&tile[threadIdx.x], &items[threadIdx.x], sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(1);
    items[threadIdx.x] = tile[threadIdx.x];  // pending-copy is uninitialized
}

__global__ void arrive_without_waiting(int* items) {
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    if (threadIdx.x == 0) { init(&barrier, count); }
    __syncthreads();
    if (threadIdx.x == count - 1) { items[0] = 1; } (void)barrier.arrive(); if (threadIdx.x == 0) { items[1] = items[0]; }  // only-arrived is race
}

__global__ void sync_another_tile(int* items) {
    const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    items[threadIdx.x] = 1; tile.sync(); printf("%.0d", items[threadIdx.x ^ 64] / count);  // other-tile is race
}

__global__ void by_reference(const int& item, int* items) {
    items[0] = item;  // host-reference is wrong-memory
}

__global__ void mix_atomic_and_plain(int* items) {
    const cuda::atomic_ref<int> counter(items[0]);
    if (threadIdx.x == 40) { items[0] = 0; } else { ++counter; }  // plain-write is race
}

struct CountInto {
    int* bins;
    __device__ void operator()(int item) const { ++bins[item % 4]; }  // functor is race
};

struct ByText {
    const int* text;
    __device__ bool operator()(int a, int b) const { return text[a] < text[b]; }  // host-text is wrong-memory
};

struct PastTheEnd {
    const int* text;
    __device__ bool operator()(int a, int b) const { return text[a + 1] < text[b + 1]; }  // comparator is out-of-bounds
};

int main(int /*count*/, char** arguments) {
    Vector items(count);
    Vector other(count);
    std::vector<int> host(count);
    thrust::sequence(items.begin(), items.end());
    int* const raw = items.data().get();
    int* const spare = other.data().get();
    size_t bytes = 0;
    cub::DeviceRadixSort::SortKeys(nullptr, bytes, raw, spare, count);
    thrust::device_vector<char> storage(bytes);

    const std::map<std::string, std::function<void()>> mistakes = {
        {"scan-reuse", [&] { scan_twice<<<1, count>>>(raw); }},
        {"reduce-reuse", [&] { reduce_twice<<<1, count>>>(raw); }},
        {"part-of-block", [&] { reduce_in_part<<<1, count>>>(raw); }},
        {"short-tile", [&] { load_whole_tile<<<1, count>>>(raw); }},
        {"no-wait", [&] { use_without_waiting<<<1, count>>>(raw); }},
        {"pending-copy", [&] { use_before_it_arrives<<<1, count>>>(raw); host[0] = items[0]; }},
        {"only-arrived", [&] { arrive_without_waiting<<<1, count>>>(raw); }},
        {"other-tile", [&] { sync_another_tile<<<1, count>>>(raw); }},
        {"host-reference", [&] { by_reference<<<1, 1>>>(host[0], raw); }},
        {"plain-write", [&] { mix_atomic_and_plain<<<1, 64>>>(raw); }},
        {"functor", [&] { thrust::for_each(items.begin(), items.end(), CountInto{spare}); }},
        {"host-text", [&] { thrust::stable_sort(items.begin(), items.end(), ByText{host.data()}); }},
        {"comparator", [&] { thrust::stable_sort(items.begin(), items.end(), PastTheEnd{spare}); }},
        {"scatter", [&] { thrust::scatter(items.begin(), items.end(), other.begin(), Vector(1).begin()); }},  // scatter is race
        {"gather", [&] { thrust::gather(items.begin(), items.end(), Vector(count - 1).begin(), other.begin()); }},  // gather is out-of-bounds
        {"host-range", [&] { thrust::sort(thrust::device, host.data(), host.data() + count); }},  // host-range is wrong-memory
        {"no-policy", [&] { host[0] = thrust::reduce(raw, raw + count); }},  // no-policy is wrong-memory
        {"index", [&] { host[0] = items[count]; }},  // index is out-of-bounds
        {"short-output", [&] { thrust::inclusive_scan(items.begin(), items.end(), other.begin() + 1); }},  // short-output is out-of-bounds
        {"unwritten", [&] { const auto fresh = thrust::device_malloc<int>(9); host[0] = thrust::reduce(fresh, fresh + 9); }},  // unwritten is uninitialized
        {"never-freed", [&] { thrust::device_malloc<int>(9); }},  // never-freed is leak
        {"host-storage", [&] { cub::DeviceReduce::Sum(host.data(), bytes, raw, spare, count); }},  // host-storage is wrong-memory
        {"host-result", [&] { cub::DeviceReduce::Sum(storage.data().get(), bytes, raw, host.data(), count); }},  // host-result is wrong-memory
        {"sort-in-place", [&] { cub::DeviceRadixSort::SortKeys(storage.data().get(), bytes, raw, raw, count); }},  // sort-in-place is race
    };
    // clang-format on
    try {
        mistakes.at(arguments[1])();
    } catch (const thrust::system_error& error) {
        printf("%s\n", error.what());
    }
}
