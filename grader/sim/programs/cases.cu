// What only the simulator has: test cases with counters, and any number of devices. Its second
// half is cases_kernel.cu.
#include <cooperative_groups.h>

#include <strand_sim/control.hpp>
#include <thread>

#include "common.cuh"

void double_on_device(int* data, int count);

void print(const strand::sim::Counters& c) {
    std::printf(
        "launches %lu, threads %lu, largest %lu, read %lu, written %lu, up %lu, down %lu, "
        "peak %lu, devices %lu, findings %lu\n",
        c.kernel_launches, c.threads_launched, c.largest_launch_threads, c.kernel_bytes_read,
        c.kernel_bytes_written, c.bytes_to_device, c.bytes_to_host, c.peak_device_bytes,
        c.devices_used, c.findings);
}

void counters() {
    const Buffer<int> from_before(5);
    for (int round = 0; round < 2; ++round) {
        strand::sim::begin_case();
        const Buffer<int> data(100, 1);
        double_on_device(data, 100);
        double_on_device(data, 10);
        data.show("doubled");
        print(strand::sim::end_case());  // `data` is still live, and is a leak each time.
    }
    strand::sim::begin_case();
    double_on_device(nullptr, 1);
    std::printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    strand::sim::end_case();
    strand::sim::begin_case();
    std::printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    print(strand::sim::end_case());
}

__device__ int visits = 10;

__global__ void visit(int* out) {
    *out = ++visits;
}

void devices() {
    int count = 0;
    check(cudaGetDeviceCount(&count));
    for (const int device : {0, count - 1, 0}) {
        check(cudaSetDevice(device));
        const Buffer<int> out(1);
        visit<<<1, 1>>>(out);
        std::printf("device %d: %d\n", device, out.read()[0]);
    }
    const Buffer<int> on_first(1);
    check(cudaSetDevice(1));
    check(cudaDeviceEnablePeerAccess(0, 0));
    visit<<<1, 1>>>(on_first);
    std::printf("peer: %d, devices %lu\n", on_first.read()[0],
                strand::sim::counters().devices_used);
    void* too_much = nullptr;
    std::printf("%s\n", cudaGetErrorName(cudaMalloc(&too_much, 2 << 20)));
}

__managed__ int managed_total = 1;

__global__ void rotate_and_sum(int* data) {
    const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    const int next = data[(grid.thread_rank() + 1) % grid.size()];
    grid.sync();
    data[grid.thread_rank()] = next;
    atomicAdd(&managed_total, next);
}

void managed_and_cooperative() {
    int* data = nullptr;
    check(cudaMallocManaged(&data, 200 * sizeof(int)));
    for (int i = 0; i < 200; ++i) {
        data[i] = i;
    }
    void* arguments[] = {static_cast<void*>(&data)};
    check(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(rotate_and_sum), 5, 40, arguments));
    check(cudaDeviceSynchronize());
    std::printf("%d %d %d\n", data[39], data[199], managed_total);
    check(cudaFree(data));
}

/// A compiler that moved the load out of the loop would make every thread read `sum` too early.
__global__ void sum_by_first_thread(int* out, int count) {
    __shared__ int sum;
    if (threadIdx.x == 0) {
        sum = 0;
    }
    for (int i = 0; i < count; ++i) {
        if (threadIdx.x == 0) {
            sum += i;
        }
    }
    __syncthreads();
    out[threadIdx.x] = sum;
}

void guarded_loop() {
    const Buffer<int> out(64);
    sum_by_first_thread<<<1, 64>>>(out, 10);
    std::printf("%d\n", out.read()[63]);
}

/// An unchecked lane pauses in a long loop. The others must wait for it, unless it waits for them.
__global__ void meet_after_long_loops(int* strays, volatile int* flag, unsigned length) {
    unsigned hash = 0;
    for (unsigned i = 0; i < length * threadIdx.x; ++i) {
        hash = hash * 3 + i;
    }
    atomicAdd(strays, __activemask() != all_lanes || hash == length ? 1 : 0);
    while (threadIdx.x == 0 && *flag == 0) {
    }
    if (__activemask() != 0) {
        *flag = 1;
    }
}

void long_loops() {
    const Buffer<int> strays(1);
    meet_after_long_loops<<<2, 32>>>(strays, Buffer<int>(1), 5000);
    std::printf("%d\n", strays.read()[0]);
}

void host_threads() {
    int results[4] = {};
    std::vector<std::thread> threads;
    for (int& result : results) {
        threads.emplace_back([&result] {
            for (int round = 0; round < 50; ++round) {
                const Buffer<int> data(64, 1);
                double_on_device(data, 64);
                result += data.read()[63];
            }
        });
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
    std::printf("%d %d\n", results[0], results[3]);
}

int main(int count, char** arguments) {
    return run_scenario(count, arguments,
                        {SCENARIO(counters), SCENARIO(devices), SCENARIO(managed_and_cooperative),
                         SCENARIO(guarded_loop), SCENARIO(long_loops), SCENARIO(host_threads)});
}
