// Half precision, barriers, pipelines, large tiles, inline PTX and sorts by a decomposer.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#include <cub/device/device_radix_sort.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/std/tuple>

#include "digest.cuh"

namespace cg = cooperative_groups;

__device__ unsigned random_bits(unsigned salt) {
    return scramble((blockIdx.x * blockDim.x + threadIdx.x) * 16 + salt);
}

__device__ unsigned bits(half value) {
    return __half_as_ushort(value);
}
__device__ unsigned bits(half2 pair) {
    return bits(pair.x) << 16 | bits(pair.y);
}
__device__ unsigned bits(nv_bfloat16 value) {
    return __bfloat16_as_ushort(value);
}

__global__ void halves(Recorder record) {
    const half a = __ushort_as_half(random_bits(0));
    const half b = __ushort_as_half(random_bits(1));
    const half c = __ushort_as_half(random_bits(2));
    const float x =
        __uint_as_float((random_bits(3) & 0x87fff000) + 0x30000000 + (random_bits(4) & 0x10000001));
    const int n = static_cast<int>(random_bits(5)) >> threadIdx.x % 32;
    const half2 p(a, b);
    const half2 q = __halves2half2(c, a);
    RECORD(bits(__float2half(x)));
    RECORD(bits(__float2half_rz(x)));
    RECORD(bits(__float2half_rd(x)));
    RECORD(bits(__float2half_ru(x)));
    RECORD(bits(__double2half(x * 1.0000001)));
    RECORD(bits(__int2half_rn(n)));
    RECORD(bits(half(n)));
    RECORD(__hisnan(a) ? 0 : __float_as_uint(a));
    RECORD(__half2int_rn(a));
    RECORD(__half2int_rd(a));
    RECORD(__half2uint_rz(a));
    RECORD(__half2short_ru(a));
    RECORD(static_cast<int>(a));
    RECORD(bits(a + b));
    RECORD(bits(__hsub(a, b)));
    RECORD(bits(a * b));
    RECORD(bits(a / b));
    RECORD(bits(__hfma(a, b, c)));
    RECORD(bits(__hfma_relu(a, b, c)));
    RECORD(bits(__hadd_sat(a, b)));
    RECORD(bits(-a));
    RECORD(bits(__habs(a)));
    RECORD(bits(__hmax(a, b)));
    RECORD(bits(__hmin_nan(a, b)));
    RECORD(bits(hsqrt(a)));
    RECORD(bits(hfloor(a)));
    RECORD(bits(hrint(a)));
    RECORD((a < b) + 2 * (a != c) + 4 * __hgeu(a, b) + 8 * __hne(a, b) + 16 * __hisinf(a * b));
    RECORD(bits(p + q));
    RECORD(bits(__hfma2(p, q, p)));
    RECORD(bits(__hlt2(p, q)));
    RECORD(__hbgt2(p, q) + 2 * (p == p) + 4 * (p != q));
    RECORD(bits(__lowhigh2highlow(__floats2half2_rn(x, 1))));
    RECORD(bits(__shfl_xor_sync(0xffffffff, p, 1)));
    const nv_bfloat16 d = __ushort_as_bfloat16(random_bits(6));
    const nv_bfloat16 e = __float2bfloat16(x);
    RECORD(bits(e));
    RECORD(bits(d + e));
    RECORD(bits(d * e));
    RECORD(bits(__hfma(e, e, d)));
    __shared__ half sum;
    if (threadIdx.x == 0) {
        sum = 0.0F;
    }
    __syncthreads();
    atomicAdd(&sum, half(threadIdx.x % 4));
    __syncthreads();
    RECORD(bits(sum));
}

__global__ void large_tiles(Recorder record) {
    __shared__ cg::block_tile_memory<256> scratch;
    __shared__ int values[256];
    __shared__ int total;
    const cg::thread_block block = cg::this_thread_block(scratch);
    const auto tile = cg::tiled_partition<128>(block);
    const auto pair = cg::tiled_partition<64>(tile);
    const int mine = static_cast<int>(random_bits(0) % 100);
    RECORD(tile.thread_rank() + 1000 * tile.meta_group_rank() + 10000 * tile.meta_group_size());
    RECORD(pair.thread_rank() + 1000 * pair.meta_group_rank() + 10000 * pair.size());
    RECORD(cg::tiled_partition<8>(pair).meta_group_rank());
    RECORD(cg::reduce(tile, mine, cg::plus<int>()));
    RECORD(cg::reduce(pair, mine, cg::greater<int>()));
    RECORD(cg::inclusive_scan(tile, mine));
    RECORD(cg::exclusive_scan(pair, mine));
    RECORD(tile.shfl(mine, 77));
    RECORD((pair.any(mine == 7) != 0) + 2 * (pair.all(mine > 0) != 0));
    values[block.thread_rank()] = mine;
    if (block.thread_rank() == 0) {
        total = 0;
    }
    tile.sync();
    RECORD(values[block.thread_rank() ^ 127]);
    block.sync();
    cuda::atomic_ref<int, cuda::thread_scope_block> sum(total);
    cg::reduce_update_async(cg::tiled_partition<32>(block), sum, mine, cg::plus<int>());
    cg::reduce_update_async(pair, sum, 1, cg::plus<int>());
    block.sync();
    RECORD(total);
}

__device__ unsigned table[1024];

__global__ void fill_table() {
    table[threadIdx.x] = random_bits(0);
}

__global__ void barriers_and_pipelines(Recorder record) {
    using Barrier = cuda::barrier<cuda::thread_scope_block>;
    __shared__ Barrier barrier;
    __shared__ __align__(16) unsigned staged[2][256];
    const unsigned t = threadIdx.x;
    if (t == 0) {
        init(&barrier, blockDim.x);
    }
    __syncthreads();
    staged[0][t] = t * t;
    Barrier::arrival_token token = barrier.arrive();
    barrier.wait(static_cast<Barrier::arrival_token&&>(token));
    RECORD(staged[0][63 - t]);
    cuda::memcpy_async(cg::this_thread_block(), staged[1], table, sizeof staged[1], barrier);
    barrier.arrive_and_wait();
    RECORD(staged[1][255 - 3 * t]);
    barrier.arrive_and_wait();

    __pipeline_memcpy_async(&staged[0][4 * t], &table[4 * t], 16);
    __pipeline_commit();
    __pipeline_memcpy_async(&staged[1][2 * t], &table[512 + 2 * t], 8, 4);
    __pipeline_commit();
    __pipeline_wait_prior(1);
    RECORD(staged[0][4 * t + 3]);
    __pipeline_wait_prior(0);
    __syncthreads();
    RECORD(staged[1][127 - t]);
    if (t >= 32) {
        barrier.arrive_and_drop();
        return;
    }
    barrier.arrive_and_wait();
    staged[0][t] = t + 5;
    barrier.arrive_and_wait();
    RECORD(staged[0][31 - t]);
}

#ifndef __clang__  // The linter reads device code as the host's, which has other registers.
#define RECORD_PTX(code)                                                            \
    {                                                                               \
        unsigned result = 0;                                                        \
        asm volatile(code : "=r"(result) : "r"(a), "r"(b), "r"(c), "r"(n), "r"(m)); \
        record(code, result);                                                       \
    }

__global__ void inline_ptx(Recorder record) {
    const unsigned a = random_bits(0);
    const unsigned b = random_bits(1);
    const unsigned c = random_bits(2);
    const unsigned n = random_bits(3) % 40;
    const unsigned m = random_bits(4) % 40;
    RECORD_PTX("mov.u32 %0, %%laneid;")
    RECORD_PTX("mov.u32 %0, %%lanemask_lt;")
    RECORD_PTX("mov.u32 %0, %%lanemask_ge;")
    RECORD_PTX("mov.u32 %0, %%tid.x;")
    RECORD_PTX("lop3.b32 %0, %1, %2, %3, 0xF4;")
    RECORD_PTX("prmt.b32 %0, %1, %2, %3;")
    RECORD_PTX("bfe.u32 %0, %1, %4, %5;")
    RECORD_PTX("bfe.s32 %0, %1, %4, %5;")
    RECORD_PTX("bfi.b32 %0, %1, %2, %4, %5;")
    RECORD_PTX("shf.l.wrap.b32 %0, %1, %2, %4;")
    RECORD_PTX("shf.r.clamp.b32 %0, %1, %2, %4;")
    RECORD_PTX("shl.b32 %0, %1, %4;")
    RECORD_PTX("shr.s32 %0, %1, %4;")
    RECORD_PTX("popc.b32 %0, %1;")
    RECORD_PTX("clz.b32 %0, %4;")
    RECORD_PTX("brev.b32 %0, %1;")
    RECORD_PTX("bfind.u32 %0, %4;")
    RECORD_PTX("mul.hi.s32 %0, %1, %2;")
    RECORD_PTX("mad.lo.u32 %0, %1, %2, -3;")
    RECORD_PTX("min.s32 %0, %1, %2;")
    RECORD_PTX("sub.u32 %0, %1, %2;\n\txor.b32 %0, %0, 5;")
    unsigned long long wide = 1ULL * a << 20;
    asm("add.u64 %0, %0, %1;" : "+l"(wide) : "l"(1ULL * b << 30));
    RECORD(wide);
    unsigned loaded = 0;
    asm("ld.global.nc.u32 %0, [%1+4];" : "=r"(loaded) : "l"(table + threadIdx.x));
    asm volatile("prefetch.global.L2 [%0];" ::"l"(table));
    asm volatile("membar.gl;" ::: "memory");
    RECORD(loaded);
}
#endif

struct Key {
    short high;
    unsigned char unused;
    float low;
};

struct Parts {
    __host__ __device__ cuda::std::tuple<short&, float&> operator()(Key& key) const {
        return {key.high, key.low};
    }
};

__global__ void make_keys(Key* keys, int* places) {
    keys[threadIdx.x] = {static_cast<short>(random_bits(0) % 7 - 3), 0,
                         static_cast<float>(random_bits(1) % 9) - 4.5F};
    places[threadIdx.x] = threadIdx.x;
}

void sort_by_parts() {
    constexpr int count = 200;
    const Buffer<long long> keys(2 * count);
    const Buffer<int> places(count);
    const Buffer<int> sorted(count);
    const Buffer<char> storage(1 << 20);
    auto* const in = reinterpret_cast<Key*>(keys.get());
    size_t bytes = 1 << 20;
    make_keys<<<1, count>>>(in, places.get());
    check(cub::DeviceRadixSort::SortPairs(storage.get(), bytes, in, in + count, places.get(),
                                          sorted.get(), count, Parts{}));
    sorted.print("by parts");
    check(cub::DeviceRadixSort::SortPairsDescending(
        storage.get(), bytes, in, in + count, places.get(), sorted.get(), count, Parts{}, 28, 34));
    sorted.print("by some bits of parts");
}

int main() {
    run_and_show(halves, 4, 256);
    run_and_show(large_tiles, 2, 256);
    fill_table<<<1, 1024>>>();
    run_and_show(barriers_and_pipelines, 2, 64);
#ifndef __clang__
    run_and_show(inline_ptx, 2, 128);
#endif
    sort_by_parts();
}
