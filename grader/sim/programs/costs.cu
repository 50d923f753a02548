// One pattern of access a kernel. costs.tsv has what Nsight Compute counted for them.
#include "common.cuh"

struct Point {
    float x, y, z;
};

struct Couple {
    int a, b;
};

struct Wide {
    double a, b;
};

struct Shorts {
    short a, b;
};

struct Triple {
    double a, b, c;
};

#define COPY_KERNEL(name, Element)                                \
    __global__ void name(const int* in, int* out) {               \
        reinterpret_cast<Element*>(out)[global_index()] =         \
            reinterpret_cast<const Element*>(in)[global_index()]; \
    }

COPY_KERNEL(copy_short, short)
COPY_KERNEL(copy_int2, int2)
COPY_KERNEL(copy_uchar4, uchar4)
COPY_KERNEL(copy_uchar3, uchar3)
COPY_KERNEL(copy_point, Point)
COPY_KERNEL(copy_couple, Couple)
COPY_KERNEL(copy_wide, Wide)
COPY_KERNEL(copy_shorts, Shorts)
COPY_KERNEL(copy_triple, Triple)

__global__ void sum_of_members(const int* in, int* out) {
    const int4 value = reinterpret_cast<const int4*>(in)[global_index()];
    out[global_index()] = value.x + value.y + value.z + value.w;
}

__global__ void members_in_place(const int* in, int* out) {
    const int2* pairs = reinterpret_cast<const int2*>(in);
    out[global_index()] = pairs[global_index()].x * pairs[global_index()].y;
}

__global__ void braced_store(const int* in, int* out) {
    const int value = in[global_index()];
    reinterpret_cast<int4*>(out)[global_index()] = {value, 1, 2, 3};
}

__global__ void one_member_of_copy(const int* in, int* out) {
    const Point point = reinterpret_cast<const Point*>(in)[global_index()];
    out[global_index()] = static_cast<int>(point.y);
}

__global__ void reversed(const int* in, int* out) {
    out[global_index()] = in[999 - global_index()];
}

__global__ void read_twice(const int* in, int* out) {
    out[global_index()] += in[global_index()] * in[global_index()];
}

__global__ void both_branches(const int* in, int* out) {
    if (threadIdx.x % 2 == 0) {
        out[global_index()] = in[global_index()];
    } else if (threadIdx.x % 3 == 0) {
        atomicAdd(&out[global_index()], 1);
    }
}

__global__ void grid_stride(const int* in, int* out, int count) {
    for (int i = global_index(); i < count; i += gridDim.x * blockDim.x) {
        out[i] = in[i];
    }
}

__global__ void row_per_thread(const int* in, int* out, int width) {
    int sum = 0;
    for (int column = 0; column < width; ++column) {
        sum += in[global_index() * width + column];
    }
    out[global_index()] = sum;
}

__global__ void some_iterations(const int* in, int* out, int count) {
    int sum = 0;
#pragma unroll 1
    for (int i = 0; i < count; ++i) {
        if ((threadIdx.x / 8 + i) % 4 == 0) {
            sum += in[i * 256 + global_index()];
        }
    }
    out[global_index()] = sum;
}

__global__ void uneven_inner_loop(const int* in, int* out, int count) {
    int sum = 0;
#pragma unroll 1
    for (int i = 0; i < count; ++i) {
#pragma unroll 1
        for (int j = 0; j < (threadIdx.x + i) % 5; ++j) {
            sum += in[(i * 5 + j) * 256 + global_index()];
        }
    }
    out[global_index()] = sum;
}

__constant__ int coefficients[32];
__device__ int table[256];

__global__ void variables(const int* /*in*/, int* out) {
    out[global_index()] = coefficients[threadIdx.x % 32] + table[threadIdx.x];
}

/// Thread t writes element t and reads element `source`.
#define SHARED_KERNEL(name, Element, source)                                     \
    __global__ void name(const int* in, int* out) {                              \
        __shared__ Element tile[1024];                                           \
        const int t = threadIdx.x;                                               \
        const Element value = reinterpret_cast<const Element*>(in)[t];           \
        for (int i = t; i < 1024; i += blockDim.x) {                             \
            tile[i] = value;                                                     \
        }                                                                        \
        __syncthreads();                                                         \
        reinterpret_cast<Element*>(out)[global_index()] = tile[(source) % 1024]; \
    }

SHARED_KERNEL(shared_stride_2, int, 2 * t)
SHARED_KERNEL(shared_stride_3, int, 3 * t)
SHARED_KERNEL(shared_broadcast, int, t / 32)
SHARED_KERNEL(shared_scattered, int, t* t * 7)
SHARED_KERNEL(shared_bytes, char, t)
SHARED_KERNEL(shared_bytes_stride_8, char, 8 * t)
SHARED_KERNEL(shared_8, double, t)
SHARED_KERNEL(shared_8_stride_2, double, 2 * t)
SHARED_KERNEL(shared_8_pairs, double, t / 2)
SHARED_KERNEL(shared_8_halves, double, t % 16)
SHARED_KERNEL(shared_8_broadcast, double, t / 32)
SHARED_KERNEL(shared_8_column, double, 16 * t)
SHARED_KERNEL(shared_16, int4, t)
SHARED_KERNEL(shared_16_stride_2, int4, 2 * t)
SHARED_KERNEL(shared_16_pairs, int4, t / 2)
SHARED_KERNEL(shared_16_quarters, int4, t % 8)
SHARED_KERNEL(shared_16_broadcast, int4, t / 32)

__global__ void shared_braces(const int* in, int* out) {
    __shared__ int4 tile[128];
    const int t = threadIdx.x;
    tile[t] = {in[t], 1, 2, t};
    __syncthreads();
    const int4& other = tile[127 - t];
    out[global_index()] = other.x + other.y * other.z + other.w;
}

__global__ void shared_neighbours(const int* in, int* out) {
    __shared__ int tile[256];
    const int t = threadIdx.x;
    tile[2 * t] = in[t];
    tile[2 * t + 1] = t;
    __syncthreads();
    out[global_index()] = tile[254 - 2 * t] * tile[255 - 2 * t];
}

__global__ void interleaved_reduction(const int* in, int* out) {
    __shared__ int parts[128];
    const int t = threadIdx.x;
    parts[t] = in[global_index()];
    __syncthreads();
    for (int step = 1; step < blockDim.x; step *= 2) {
        if (2 * step * t < blockDim.x) {
            parts[2 * step * t] += parts[2 * step * t + step];
        }
        __syncthreads();
    }
    if (t == 0) {
        out[blockIdx.x] = parts[0];
    }
}

int main() {
    const Buffer<int> in(1 << 14, 7);
    const Buffer<int> out(1 << 14);
    for (const auto kernel : {copy_short,
                              copy_int2,
                              copy_uchar4,
                              copy_uchar3,
                              copy_point,
                              copy_couple,
                              copy_wide,
                              copy_shorts,
                              copy_triple,
                              sum_of_members,
                              members_in_place,
                              braced_store,
                              one_member_of_copy,
                              reversed,
                              read_twice,
                              both_branches,
                              variables,
                              shared_stride_2,
                              shared_stride_3,
                              shared_broadcast,
                              shared_scattered,
                              shared_bytes,
                              shared_bytes_stride_8,
                              shared_8,
                              shared_8_stride_2,
                              shared_8_pairs,
                              shared_8_halves,
                              shared_8_broadcast,
                              shared_8_column,
                              shared_16,
                              shared_16_stride_2,
                              shared_16_pairs,
                              shared_16_quarters,
                              shared_16_broadcast,
                              shared_braces,
                              shared_neighbours,
                              interleaved_reduction}) {
        kernel<<<2, 128>>>(in, out);
    }
    grid_stride<<<2, 100>>>(in, out, 1111);
    row_per_thread<<<2, 128>>>(in, out, 13);
    some_iterations<<<2, 128>>>(in, out, 12);
    uneven_inner_loop<<<2, 128>>>(in, out, 6);
    check(cudaDeviceSynchronize());
}
