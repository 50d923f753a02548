// The simulator's speed and memory: strand sim [--unchecked] grader/sim/benchmark.cu
#include <sys/resource.h>

#include <chrono>
#include <cstdio>
#include <ctime>

#include "programs/common.cuh"

constexpr int count = 1 << 22;
constexpr int threads = 256;
constexpr int tile = 16;
constexpr int side = 256;

template <class T>
__global__ void add(const T* a, const T* b, T* sum) {
    const int i = global_index();
    sum[i] = a[i] + b[i];
}

__global__ void reduce_by_barriers(const int* values, int* total) {
    __shared__ int parts[threads];
    parts[threadIdx.x] = values[global_index()];
    for (int half = threads / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) {
            parts[threadIdx.x] += parts[threadIdx.x + half];
        }
    }
    if (threadIdx.x == 0) {
        atomicAdd(total, parts[0]);
    }
}

__global__ void reduce_by_shuffles(const int* values, int* total) {
    int sum = values[global_index()];
    for (int distance = 16; distance > 0; distance /= 2) {
        sum += __shfl_down_sync(all_lanes, sum, distance);
    }
    if (threadIdx.x % 32 == 0) {
        atomicAdd(total, sum);
    }
}

__global__ void histogram(const int* values, int* bins) {
    atomicAdd(&bins[values[global_index()]], 1);
}

__global__ void windows(const char* letters, int* values) {
    int value = 0;
    for (int i = 0; i < 15; ++i) {
        value = value * 4 + letters[global_index() + i];
    }
    values[global_index()] = value;
}

__global__ void multiply(const int* a, const int* b, int* product) {
    __shared__ int left[tile][tile], right[tile][tile];
    const int row = blockIdx.y * tile + threadIdx.y;
    const int column = blockIdx.x * tile + threadIdx.x;
    int sum = 0;
    for (int first = 0; first < side; first += tile) {
        left[threadIdx.y][threadIdx.x] = a[row * side + first + threadIdx.x];
        right[threadIdx.y][threadIdx.x] = b[(first + threadIdx.y) * side + column];
        __syncthreads();
        for (int k = 0; k < tile; ++k) {
            sum += left[threadIdx.y][k] * right[k][threadIdx.x];
        }
        __syncthreads();
    }
    product[row * side + column] = sum;
}

template <class Launch>
void measure(const char* name, double thread_count, Launch launch) {
    const std::clock_t cpu_start = std::clock();
    const auto start = std::chrono::steady_clock::now();
    launch();
    check(cudaDeviceSynchronize());
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    const double cpu_seconds = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;
    std::printf("%-32s %6.1f ms %7.2f M threads/s %7.1f ms of CPU\n", name, 1e3 * time.count(),
                thread_count / time.count() / 1e6, 1e3 * cpu_seconds);
}

/// The peak for the whole process, so the leaner case must come first.
template <class T>
void measure_add(const char* name, int elements) {
    const Buffer<T> a(elements, Unwritten());
    const Buffer<T> b(elements, Unwritten());
    const Buffer<T> sum(elements, Unwritten());
    check(cudaMemset(a, 1, a.bytes()));
    check(cudaMemset(b, 2, b.bytes()));
    measure(name, elements, [&] { add<T><<<elements / threads, threads>>>(a, b, sum); });
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("%-32s %6.1f bytes of memory a device byte\n", "",
                1024.0 * usage.ru_maxrss / (3.0 * a.bytes()));
}

int main() {
    measure_add<float>("vector add, float", count);
    measure_add<char>("vector add, char", 2 * count);
    constexpr int fewer = count / 4;
    const Buffer<int> values(fewer, 7);
    const Buffer<int> out(fewer);
    const Buffer<char> letters(fewer + 16, 1, 4);
    measure("reduction, 8 barriers", fewer,
            [&] { reduce_by_barriers<<<fewer / threads, threads>>>(values, out); });
    measure("reduction, 5 shuffles", fewer,
            [&] { reduce_by_shuffles<<<fewer / threads, threads>>>(values, out); });
    measure("histogram, atomics", fewer,
            [&] { histogram<<<fewer / threads, threads>>>(values, out); });
    measure("15-letter windows", fewer,
            [&] { windows<<<fewer / threads, threads>>>(letters, out); });
    measure("tiled 256 x 256 product", side * side, [&] {
        multiply<<<dim3(side / tile, side / tile), dim3(tile, tile)>>>(values, values, out);
    });
}
