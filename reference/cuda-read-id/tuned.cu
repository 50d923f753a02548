// One pass over tiles: every base is read once and every value written once, both coalesced.
//
// A block packs its tile into shared memory at two bits a base, where a k-mer is one funnel shift.
// It masks out the ends of reads, tests 32 positions a thread without dividing, learns from the
// blocks before it where its values go (Merrill and Garland's decoupled look-back), and lines the
// values up in shared memory so that a warp stores them side by side.
#include <cstddef>
#include <cstdint>

#include "../common/minimizer_cuda.cuh"
#include "../common/minimizer_divisibility.hpp"
#include "pipeline.cuh"

namespace strand {
namespace {

constexpr unsigned warp_size = 32;
constexpr unsigned all_lanes = 0xFFFF'FFFF;
constexpr unsigned warps = block_size / warp_size;
constexpr unsigned bases_per_word = 16;
constexpr unsigned strip_size = 32;  // Bases that a thread tests at a time: one mask.
constexpr unsigned rounds = 4;       // Strips for each thread.
constexpr unsigned strips_per_warp = rounds * warp_size;
constexpr unsigned strips_per_tile = warps * strips_per_warp;
constexpr unsigned tile_size = strips_per_tile * strip_size;
constexpr unsigned words_per_tile = tile_size / bases_per_word;

/// A block fetches the tile that is this far ahead: about a microsecond on an H100.
constexpr unsigned tiles_ahead = 48;

/// Blocks spend much of their time waiting, so as many run together as shared memory allows. This
/// holds the compiler to the registers that they then have.
#if __CUDA_ARCH__ == 900
constexpr unsigned blocks_per_multiprocessor = 7;
#else
constexpr unsigned blocks_per_multiprocessor = 4;
#endif

/// What a tile tells later ones: a count in the low half, and above it what the count covers.
/// One atomic word carries both, so no fence is needed.
using Progress = unsigned long long;
constexpr Progress not_ready = 0;
constexpr Progress this_tile = Progress{1} << 32;
constexpr Progress all_so_far = Progress{2} << 32;

/// Divisibility's test, done modulo 4^k. The product is kept at the top of a word, so the bases
/// before a k-mer overflow out of it, and need not be masked off first.
class KmerTest {
public:
    explicit KmerTest(Parameters parameters) {
        const Divisibility whole_words(parameters.modulus);
        const std::uint32_t spare_bits = 32 - 2 * parameters.k;
        const std::uint32_t limit = (UINT32_MAX >> spare_bits) / parameters.modulus;
        factor_ = whole_words.inverse << spare_bits;
        rotation_ = spare_bits + whole_words.twos;
        headroom_ = ~(whole_words.twos > 0 ? limit : limit << spare_bits);
    }

    /// Appends a bit to `misses`: 0 if the k-mer at the low end of `bases` is a minimizer.
    /// That bit is the carry of an addition, which takes one instruction less than a comparison.
    template <bool Even>
    [[nodiscard]] __device__ std::uint32_t append(std::uint32_t misses, std::uint32_t bases) const {
        const std::uint32_t product = bases * factor_;
        const std::uint32_t quotient =
            Even ? __funnelshift_r(product, product, rotation_) : product;
        return ((std::uint64_t{2 * misses} << 32 | quotient) + headroom_) >> 32;
    }

private:
    std::uint32_t factor_;
    std::uint32_t rotation_;
    std::uint32_t headroom_;  ///< What can be added to a multiple's quotient without a carry.
};

struct Job {
    ReadsView reads;
    std::uint32_t k;
    KmerTest test;
    DeviceSpan<std::uint32_t> first_ends;  ///< For each tile, its first entry of `reads.offsets`.
    DeviceSpan<Progress> progress;         ///< For each tile; the last entry hands out tiles.
    DeviceSpan<kmer_t> values;
    DeviceSpan<offset_t> offsets;
};

/// A block's shared memory.
struct Tile {
    std::uint32_t words[words_per_tile + 1];
    std::uint32_t masks[strips_per_tile];   ///< Bases that start a k-mer; later, a minimizer.
    std::uint16_t before[strips_per_tile];  ///< Minimizers in the same warp's earlier strips.
    std::uint16_t lined_up[warps][warp_size * strip_size];  ///< One round's minimizers' positions.
    std::uint32_t warp_starts[warps];  ///< Each warp's count; later, where its values go.
    std::uint32_t index;
};

/// As first_end_after(), but starts where `base` would lie if all reads were equally long, as those
/// of many sequencers are. Growing steps from there find a range to search.
__device__ std::uint32_t first_end_by_guess(ReadsView reads, offset_t base) {
    if (base >= reads.values.size) {
        return reads.offsets.size;
    }
    std::size_t low = base * reads.size() / reads.values.size;
    std::size_t high = low + 1;
    for (std::size_t step = 1; reads.offsets[low] > base; step *= 8) {
        high = low;
        low -= min(step, low);
    }
    for (std::size_t step = 1; reads.offsets[high] <= base; step *= 8) {
        low = high;
        high = min(high + step, reads.size());
    }
    return low + first_end_after(reads.offsets.subspan(low, high - low), base);
}

/// A tile owns the offsets that point into it. Tiles reach past the last base, so all are owned.
__global__ void prepare_tiles(Job job) {
    if (const std::size_t tile = thread_index(); tile < job.first_ends.size) {
        job.first_ends[tile] = tile == 0 ? 0 : first_end_by_guess(job.reads, tile * tile_size - 1);
        job.progress[tile] = not_ready;
    }
}

__device__ std::uint32_t pack(uint4 bytes) {
    constexpr std::uint32_t line_up = 0x40100401;  // Moves four bases into the top byte.
    const std::uint32_t first = __byte_perm(bytes.y * line_up, bytes.x * line_up, 0x73);
    const std::uint32_t second = __byte_perm(bytes.w * line_up, bytes.z * line_up, 0x73);
    return __byte_perm(second, first, 0x5410);
}

/// Packs the tile's bases, and allows a k-mer to start at each.
__device__ void load(Tile& tile, DeviceSpan<const base_t> bases) {
    if (bases.size >= tile_size + bases_per_word) {
        const auto* const vectors = reinterpret_cast<const uint4*>(bases.data);
        uint4 loaded[words_per_tile / block_size];  // All loads are under way before one is used.
#pragma unroll
        for (unsigned step = 0; step < words_per_tile / block_size; ++step) {
            loaded[step] = vectors[step * block_size + threadIdx.x];
        }
        if (threadIdx.x == 0) {
            tile.words[words_per_tile] = pack(vectors[words_per_tile]);
        }
#pragma unroll
        for (unsigned step = 0; step < words_per_tile / block_size; ++step) {
            tile.words[step * block_size + threadIdx.x] = pack(loaded[step]);
        }
    } else {
        for (unsigned word = threadIdx.x; word <= words_per_tile; word += block_size) {
            std::uint32_t packed = 0;
            for (unsigned base = word * bases_per_word; base < (word + 1) * bases_per_word;
                 ++base) {
                packed = 4 * packed + (base < bases.size ? bases[base] : 0);
            }
            tile.words[word] = packed;
        }
    }
    const auto size = static_cast<std::uint32_t>(bases.size);
    for (unsigned strip = threadIdx.x; strip < strips_per_tile; strip += block_size) {
        const std::uint32_t left = size - min(size, strip * strip_size);
        tile.masks[strip] = left >= strip_size ? ~0U : (1U << left) - 1;
    }
}

/// Asks for a tile's bases to be brought into the L2 cache, and does not wait for them.
__device__ void prefetch_tile(DeviceSpan<const base_t> bases, offset_t index) {
    const offset_t line = index * tile_size + threadIdx.x * offset_t{tile_size / block_size};
    if (line < bases.size) {
        asm volatile("prefetch.global.L2 [%0];" : : "l"(&bases[line]));
    }
}

/// No k-mer starts in the k - 1 bases before `end`, which may lie beyond the tile.
__device__ void forbid_before(Tile& tile, std::uint32_t end, std::uint32_t k) {
    const std::uint32_t length = min(end, k - 1);
    const std::uint32_t strip = (end - length) / strip_size;
    const std::uint64_t bits = std::uint64_t{(1U << length) - 1} << (end - length) % strip_size;
    if (strip < strips_per_tile) {
        atomicAnd(&tile.masks[strip], ~static_cast<std::uint32_t>(bits));
    }
    if (strip + 1 < strips_per_tile && bits >> strip_size != 0) {
        atomicAnd(&tile.masks[strip + 1], ~static_cast<std::uint32_t>(bits >> strip_size));
    }
}

/// The sum of `number` over this lane and the lower ones.
__device__ std::uint32_t sum_up_to_lane(std::uint32_t number, unsigned lane) {
#pragma unroll
    for (unsigned distance = 1; distance < warp_size; distance *= 2) {
        const std::uint32_t lower = __shfl_up_sync(all_lanes, number, distance);
        number += lane >= distance ? lower : 0;
    }
    return number;
}

/// Tests and counts this warp's strips.
template <bool Even>
__device__ void mark(Tile& tile, const Job& job, unsigned warp, unsigned lane) {
    std::uint32_t total = 0;
    for (unsigned round = 0; round < rounds; ++round) {
        const unsigned strip = warp * strips_per_warp + round * warp_size + lane;
        // Shifted so that the first word ends with the strip's first k-mer.
        const std::uint32_t* const packed = &tile.words[2 * strip];
        const unsigned spare_bits = 32 - 2 * job.k;
        const std::uint32_t words[] = {packed[0] >> spare_bits,
                                       __funnelshift_r(packed[1], packed[0], spare_bits),
                                       __funnelshift_r(packed[2], packed[1], spare_bits)};
        std::uint32_t misses = 0;
#pragma unroll
        for (unsigned step = 0; step < strip_size; ++step) {
            const unsigned word = step / bases_per_word;
            misses = job.test.append<Even>(misses,
                                           __funnelshift_l(words[word + 1], words[word], 2 * step));
        }
        const std::uint32_t mask = tile.masks[strip] & ~__brev(misses);
        const std::uint32_t through_mine = total + sum_up_to_lane(__popc(mask), lane);
        tile.masks[strip] = mask;
        tile.before[strip] = through_mine - __popc(mask);
        total = __shfl_sync(all_lanes, through_mine, warp_size - 1);
    }
    if (lane == 0) {
        tile.warp_starts[warp] = total;
    }
}

/// Publishes this tile's `count`, and returns the sum of all earlier tiles'. One warp calls it, and
/// looks at 32 tiles at a time until it meets one that knows its own sum.
__device__ std::uint32_t look_back(DeviceSpan<Progress> progress, int index, std::uint32_t count,
                                   unsigned lane) {
    if (lane == 0) {
        atomicExch(&progress[index], this_tile | count);
    }
    std::uint32_t sum = 0;
    unsigned complete = 0;
    for (int other = index - 1 - static_cast<int>(lane); complete == 0; other -= warp_size) {
        Progress seen = other < 0 ? all_so_far : not_ready;
        while (seen == not_ready) {
            seen = atomicOr(&progress[other], 0);
        }
        complete = __ballot_sync(all_lanes, seen >= all_so_far);
        const bool needed = (complete & ((1U << lane) - 1)) == 0;
        const std::uint32_t part = needed ? static_cast<std::uint32_t>(seen) : 0;
        sum += __shfl_sync(all_lanes, sum_up_to_lane(part, lane), warp_size - 1);
    }
    if (lane == 0) {
        atomicExch(&progress[index], all_so_far | (sum + count));
    }
    return sum;
}

/// Turns the warps' counts into their places in the result.
__device__ void place_warps(Tile& tile, const Job& job, unsigned lane) {
    const std::uint32_t count = lane < warps ? tile.warp_starts[lane] : 0;
    const std::uint32_t through_mine = sum_up_to_lane(count, lane);
    const std::uint32_t total = __shfl_sync(all_lanes, through_mine, warp_size - 1);
    const std::uint32_t start = look_back(job.progress, static_cast<int>(tile.index), total, lane);
    if (lane < warps) {
        tile.warp_starts[lane] = start + through_mine - count;
    }
}

__device__ void store_values(Tile& tile, const Job& job, unsigned warp, unsigned lane) {
    std::uint16_t* const lined_up = tile.lined_up[warp];
    const std::uint32_t start = tile.warp_starts[warp];
    std::uint32_t done = 0;
    for (unsigned round = 0; round < rounds; ++round) {
        const unsigned strip = warp * strips_per_warp + round * warp_size + lane;
        std::uint32_t rest = tile.masks[strip];
        const std::uint32_t through_mine = tile.before[strip] + __popc(rest) - done;
        // From the last to the first: finding the highest bit is one instruction, the lowest two.
        for (std::uint16_t* place = lined_up + through_mine; rest != 0;) {
            const unsigned bit = 31 - __clz(static_cast<int>(rest));
            rest ^= 1U << bit;
            *--place = strip * strip_size + bit;
        }
        const std::uint32_t count = __shfl_sync(all_lanes, through_mine, warp_size - 1);
        __syncwarp();
#pragma unroll 1  // This loop and those over reads are short, and registers are scarce.
        for (unsigned item = lane; item < count; item += warp_size) {
            const unsigned base = lined_up[item];
            const std::uint32_t* const words = &tile.words[base / bases_per_word];
            job.values[start + done + item] =
                __funnelshift_l(words[1], words[0], 2 * base) >> (32 - 2 * job.k);
        }
        __syncwarp();
        done += count;
    }
}

template <bool Even>
__global__ void __launch_bounds__(block_size, blocks_per_multiprocessor) scan_tiles(Job job) {
    __shared__ Tile tile;
    const unsigned warp = threadIdx.x / warp_size;
    const unsigned lane = threadIdx.x % warp_size;
    // Tiles are taken in the order in which blocks start, so none waits for a block yet to run.
    if (threadIdx.x == 0) {
        tile.index = atomicAdd(&job.progress[job.progress.size - 1], 1);
    }
    __syncthreads();
    const offset_t begin = offset_t{tile.index} * tile_size;
    const std::uint32_t first_end = job.first_ends[tile.index];
    const std::uint32_t last_end = job.first_ends[tile.index + 1];
    const DeviceSpan<const offset_t> ends = job.reads.offsets;
    prefetch_tile(job.reads.values, tile.index + tiles_ahead);
    load(tile, job.reads.values.subspan(begin, job.reads.values.size - begin));
    __syncthreads();

    // The first end beyond the tile counts too: the tile's last k-mers may reach it.
#pragma unroll 1
    for (std::uint32_t read = first_end + threadIdx.x; read <= last_end && read < ends.size;
         read += block_size) {
        forbid_before(tile, ends[read] - begin, job.k);
    }
    __syncthreads();
    mark<Even>(tile, job, warp, lane);
    __syncthreads();
    if (warp == 0) {
        place_warps(tile, job, lane);
    }
    __syncthreads();

#pragma unroll 1
    for (std::uint32_t read = first_end + threadIdx.x; read < last_end; read += block_size) {
        const std::uint32_t base = ends[read] - begin;
        const std::uint32_t strip = base / strip_size;
        job.offsets[read] = tile.warp_starts[strip / strips_per_warp] + tile.before[strip] +
                            __popc(tile.masks[strip] & ((1U << base % strip_size) - 1));
    }
    store_values(tile, job, warp, lane);
}

}  // namespace

ListsView find_minimizers(ReadsView reads, Parameters parameters, Workspace& workspace) {
    const auto tiles = static_cast<unsigned>(reads.values.size / tile_size + 1);
    const Job job = {
        .reads = reads,
        .k = parameters.k,
        .test = KmerTest(parameters),
        .first_ends = workspace.allocate<std::uint32_t>(tiles + 1),
        .progress = workspace.allocate<Progress>(tiles + 1),
        .values = workspace.allocate<kmer_t>(reads.values.size),  // The count is known only after.
        .offsets = workspace.allocate<offset_t>(reads.offsets.size),
    };
    prepare_tiles<<<blocks_for(tiles + 1), block_size>>>(job);
    check_launch();
    if (parameters.modulus % 2 == 0) {
        scan_tiles<true><<<tiles, block_size>>>(job);
    } else {
        scan_tiles<false><<<tiles, block_size>>>(job);
    }
    check_launch();
    return {job.values.subspan(0, fetch(job.offsets, reads.size())), job.offsets};
}

}  // namespace strand
