/// \file
/// The parts of a running kernel: its blocks, warps and threads.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <strand_sim/warp.hpp>
#include <string>
#include <vector>

#include "grader/sim/runtime/fibers.hpp"
#include "grader/sim/runtime/regions.hpp"

namespace strand::sim {

/// A bit for each lane of a warp, or each warp of a block.
using Lanes = std::uint32_t;

/// Calls `visit(i)` for each set bit, the lowest first.
void for_each_lane(Lanes lanes, auto visit) {
    for (; lanes != 0; lanes &= lanes - 1) {
        visit(static_cast<unsigned>(std::countr_zero(lanes)));
    }
}

inline std::uint64_t volume(dim3 extent) {
    return std::uint64_t{extent.x} * extent.y * extent.z;
}

/// The coordinates of a thread or a block, from its number.
inline uint3 place_in(dim3 extent, std::uint64_t number) {
    return dim3(number % extent.x, number / extent.x % extent.y, number / extent.x / extent.y);
}

/// What the lanes of a warp brought to the warp operations that they wait in. As arrays, so that
/// the CPU can go through several lanes at once.
struct Arrivals {
    std::array<WarpCall, 32> calls;
    std::array<std::uint64_t, 32> values;

    [[nodiscard]] Lanes mask(unsigned lane) const { return calls[lane].mask; }
    [[nodiscard]] WarpOperation operation(unsigned lane) const {
        return static_cast<WarpOperation>(calls[lane].details & 0xff);
    }
    [[nodiscard]] int operand(unsigned lane) const {
        return static_cast<int>(calls[lane].details >> 8 & 0xff);
    }
    /// Modulo 32.
    [[nodiscard]] int width(unsigned lane) const {
        return static_cast<int>(calls[lane].details >> 16);
    }
};

/// The times that decide which earlier accesses are ordered before a thread's next one. Those that
/// an earlier block has left here are too old to order anything.
struct ThreadClock {
    Time epoch;        ///< The later of the next two, where it has fenced for itself.
    Time warp_met;     ///< Its last warp operation of any sort.
    Time fenced;       ///< A fence covers its accesses before this.
    Time warp_synced;  ///< Its last `__syncwarp()`.
    Time fenced_for_device;
    Time signalled;  ///< Its last atomic or volatile write.
    Time released;  ///< A fence and then a signal have shown its accesses before this to its block.
    Time published;  ///< Its last signal in global memory.
    Time acquired;   ///< Its last atomic or volatile read, or that of a thread it has met since.
};

/// What a switch between threads needs lies in the first line of the cache.
struct alignas(64) Thread {
    Fiber fiber;  ///< Without a context until this thread, or one before it in its place, waits.
    uint3 index;
    Lanes bit;  ///< Of its lane.
    Address waits_at;
    unsigned rank;
    ThreadClock clock;
    unsigned iterations;
    unsigned polls;
    unsigned absent_sources;  ///< Steps of a shuffle tree that read a lane which had exited.
    std::uint64_t path;       ///< Stands for the iteration that it is in, of every enclosing loop.
    std::uint64_t trail;      ///< `Execution::trail` when it last polled.
    Address stale_look;       ///< Where it was last shown a value that had been replaced.
    std::array<std::uint64_t, 6> recent_polls;

    [[nodiscard]] unsigned lane() const { return rank % 32; }
    [[nodiscard]] unsigned warp() const { return rank / 32; }
};

/// A live lane that is in none of the other sets waits at a barrier, or is running.
struct alignas(64) Warp {
    Lanes existing;
    Lanes live;
    Lanes ready;
    Lanes exchanging;  ///< In a warp operation.
    Lanes converging;  ///< In `__activemask()` or `printf`.
    Lanes spinning;
    Thread* threads;
    Lanes paused;  ///< Those of the spinning ones that may only be in a long loop.
    unsigned pauses_awaited;
    alignas(64) Arrivals arrivals;
};

/// The barrier that some of a block's threads wait at.
struct Barrier {
    unsigned waiting = 0;
    unsigned yes = 0;
    const Thread* first = nullptr;
    Site site{nullptr, 0};  ///< Null while none waits.
    bool is_grid_wide = false;
};

/// What `__pipeline_memcpy_async()` has read, and has yet to write.
struct StagedCopy {
    Address to;
    std::size_t bytes;
    Address caller;
    std::size_t batch;
    std::array<unsigned char, 16> data{};
};

struct Pipeline {
    std::vector<StagedCopy> copies;
    std::size_t batches = 0;  ///< How many have been committed.
};

/// A block's stacks do not fit in the first cache, so they are fetched this far ahead.
inline constexpr unsigned threads_looked_ahead = 3;

struct Block {
    std::uint64_t launch = 0;  ///< The number of the one that its threads were laid out for.
    std::uint64_t number = 0;
    uint3 index{};
    std::span<Thread> threads;
    std::vector<Thread> padded_threads;  ///< Those, and `threads_looked_ahead` that never run.
    std::array<Warp, 32> warps{};
    Lanes ready_warps = 0;
    unsigned live = 0;
    Barrier barrier;
    BarrierVotes votes{};                ///< Of the last barrier.
    const Thread* ran_to_end = nullptr;  ///< One that exited, and not by a `return`.
    bool waits_for_grid = false;
    Time began = 0;
    Time resumed = 0;                  ///< Since this time no other block has run.
    Time last_barrier = 0;             ///< Or when it began.
    Time epoch = 0;                    ///< The later of those two.
    Time fenced_barrier = 0;           ///< The last one that a fence for the device has followed.
    bool has_news_for_device = false;  ///< A barrier or a signal, since it last published.
    std::vector<Pipeline> pipelines;   ///< By thread, once one of them has used its own.
    std::vector<unsigned char> saved_shared;  ///< While another block has the shared variables.

    [[nodiscard]] Thread& thread(unsigned warp, unsigned lane) { return threads[warp * 32 + lane]; }
};

/// The running kernel.
struct Launch {
    std::string name;
    LaunchShape shape;
    BoundKernel kernel{};
    Stack origin;
    int device = 0;
    std::size_t shared_limit = 0;
    std::vector<Region*> shared = {};          ///< The shared variables that it has used.
    std::vector<Address> host_addresses = {};  ///< Arguments that point into the program's image.
    std::uint64_t number = 0;                  ///< Among all of the program, from 1.
    // All processors change these two, through std::atomic_ref.
    cudaError_t error = cudaSuccess;
    alignas(64) std::uint64_t blocks_started = 0;
};

}  // namespace strand::sim
