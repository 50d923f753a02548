/// \file
/// The parts of a running kernel: its blocks, warps and threads.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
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

struct AccessSite;

/// What a thread brought to the barrier or warp operation that it waits in.
struct Arrival {
    WarpOperation operation;
    Lanes mask;
    int operand;
    int width;
    std::uint64_t value;  ///< Replaced by the result.
    Address caller;
};

/// The times that decide which earlier accesses are ordered before a thread's next one.
struct ThreadClock {
    Time warp_synced;  ///< Its last `__syncwarp()`.
    Time warp_met;     ///< Its last warp operation of any sort.
    Time fenced;       ///< Its accesses before this are visible to its block, through a fence.
    Time acquired;     ///< Its last atomic or volatile read, or that of a thread it has met since.
};

struct RecentRead {
    Address address;
    AccessSite* site;
};

struct Thread {
    Fiber* fiber;  ///< Null until it starts.
    uint3 index;
    unsigned rank;
    ThreadClock clock;
    std::uint64_t path;   ///< Stands for the iteration that it is in, of every enclosing loop.
    std::uint64_t trail;  ///< The sum of the addresses that it has used since it last polled.
    unsigned iterations;
    unsigned next_request;  ///< A guess at the request that its next access belongs to.
    unsigned reads;
    unsigned polls;
    unsigned absent_sources;  ///< Steps of a shuffle tree that read a lane which had exited.
    Arrival arrival;
    std::array<RecentRead, 4> recent_reads;
    std::array<std::uint64_t, 8> recent_polls;

    [[nodiscard]] unsigned lane() const { return rank % 32; }
    [[nodiscard]] unsigned warp() const { return rank / 32; }
    [[nodiscard]] Lanes bit() const { return Lanes{1} << lane(); }
};

/// A live lane that is in none of the other sets waits at a barrier, or is running.
struct Warp {
    Lanes existing;
    Lanes live;
    Lanes ready;
    Lanes exchanging;  ///< In a warp operation.
    Lanes converging;  ///< In `__activemask()` or `printf`.
    Lanes spinning;
};

/// The barrier that some of a block's threads wait at.
struct Barrier {
    unsigned waiting = 0;
    unsigned yes = 0;
    const Thread* first = nullptr;
    Site site;
    bool is_grid_wide = false;
};

struct Block {
    std::uint64_t number = 0;
    uint3 index{};
    std::vector<Thread> threads;
    std::array<Warp, 32> warps{};
    Lanes ready_warps = 0;
    unsigned live = 0;
    Barrier barrier;
    BarrierVotes votes{};                ///< Of the last barrier.
    const Thread* ran_to_end = nullptr;  ///< One that exited, and not by a `return`.
    bool waits_for_grid = false;
    Time began = 0;
    Time resumed = 0;  ///< Since this time no other block has run.
    Time last_barrier = 0;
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
    cudaError_t error = cudaSuccess;
};

}  // namespace strand::sim
