// A strategy (see rounds.cuh) in which threads cooperate. Atomics on one counter take turns, so a
// block takes all its places in a queue with one. And when reads take many hits a round, each gets
// a team of up to 32 lanes, so that the late rounds do not wait on a few threads with hundreds of
// hits each.
//
// Every thread takes part in every shuffle and barrier, so none may return early.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "rounds.cuh"

namespace strand::aligner {

constexpr std::uint32_t warp_lanes = 32;
constexpr std::uint32_t warps_per_block = block_size / warp_lanes;
constexpr unsigned whole_warp = 0xFFFF'FFFF;

/// This thread's place among the neighbouring lanes that share a read.
struct Team {
    std::uint32_t lanes;     // A power of two.
    std::uint32_t rank;      // From 0 to lanes - 1.
    std::uint32_t position;  // Of the read in the active queue; may be past its end.

    __device__ explicit Team(std::uint32_t size)
        : lanes(size), rank(thread_index() & (size - 1)), position(thread_index() / size) {}

    /// Gives every lane the best of the team's alignments.
    [[nodiscard]] __device__ Alignment best_of(Alignment own) const {
        for (std::uint32_t distance = 1; distance < lanes; distance *= 2) {
            const int score = __shfl_xor_sync(whole_warp, own.score, distance);
            const std::uint32_t sink = __shfl_xor_sync(whole_warp, own.sink, distance);
            const std::uint32_t strand = __shfl_xor_sync(whole_warp, own.strand, distance);
            own = better_of(own, {score, sink, strand});
        }
        return own;
    }
};

/// Adds all teams' `wanted` to `counter`. Returns the first of this team's numbers, which are in a
/// row. All lanes of a team pass the same `wanted`. A kernel may call it once: no barrier follows
/// the last read of `of_warp`.
__device__ inline std::uint32_t take_by_block(std::uint32_t* counter, Team team,
                                              std::uint32_t wanted) {
    __shared__ std::uint32_t of_warp[warps_per_block];  // First how many it wants, then its first.
    const std::uint32_t lane = threadIdx.x % warp_lanes;
    const std::uint32_t warp = threadIdx.x / warp_lanes;
    std::uint32_t up_to_here = wanted;
    for (std::uint32_t distance = team.lanes; distance < warp_lanes; distance *= 2) {
        const std::uint32_t before = __shfl_up_sync(whole_warp, up_to_here, distance);
        up_to_here += lane >= distance ? before : 0;
    }
    if (lane == warp_lanes - 1) {
        of_warp[warp] = up_to_here;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        std::uint32_t total = 0;
        for (const std::uint32_t count : of_warp) {
            total += count;
        }
        std::uint32_t next = total > 0 ? atomicAdd(counter, total) : 0;
        for (std::uint32_t& entry : of_warp) {
            const std::uint32_t count = entry;
            entry = next;
            next += count;
        }
    }
    __syncthreads();
    return of_warp[warp] + up_to_here - wanted;
}

static __global__ void activate_by_blocks(Round round) {
    const Team alone(1);
    const std::uint32_t read = alone.position;
    const bool is_active = read < round.results.size && round.has_candidates(read);
    const std::uint32_t place = take_by_block(round.active.output_size, alone, is_active ? 1 : 0);
    if (is_active) {
        round.active.output[place] = {read, round.candidates.starts[read]};
    } else if (read < round.results.size) {
        round.results[read] = {};
    }
}

static __global__ void select_by_teams(Round round, std::uint32_t lanes) {
    const Team team(lanes);
    const bool has_read = team.position < round.active.input.size;
    ActiveRead entry{};
    std::uint32_t wanted = 0;
    if (has_read) {
        entry = round.active.input[team.position];
        wanted = min(round.candidates.starts[entry.read + 1] - entry.next_candidate,
                     round.index.hits_per_read);
    }
    // When the pool fills, a read gets what is left of its slots.
    const std::uint32_t first = take_by_block(round.pool.requests, team, wanted);
    const Interval slots = {min(first, round.pool.capacity),
                            min(first + wanted, round.pool.capacity)};

    const ReadHitsBinder binder{round.index, team.position};
    for (std::uint32_t j = team.rank; j < slots.end - slots.begin; j += lanes) {
        round.bind(slots.begin + j, entry.next_candidate + j);
        binder.link(j, slots.begin + j);
    }
    if (has_read && team.rank == 0) {
        binder.set_size(slots.end - slots.begin);
    }
}

static __global__ void reduce_by_teams(Round round, std::uint32_t lanes) {
    const Team team(lanes);
    const bool has_read = team.position < round.active.input.size;
    ActiveRead entry{};
    Interval own{};  // The read's candidates.
    Alignment best;
    if (has_read) {
        entry = round.active.input[team.position];
        own = {round.candidates.starts[entry.read], round.candidates.starts[entry.read + 1]};
        best = best_so_far(round, entry);
        const ReadHits slots{round.index, team.position};
        const std::uint32_t taken = slots.size();
        for (std::uint32_t j = team.rank; j < taken; j += lanes) {
            best = better_of(best, round.keep_scores(slots[j], entry.next_candidate + j));
        }
        entry.next_candidate += taken;
    }
    best = team.best_of(best);

    __syncwarp();  // From here on, lanes read the alignments that others kept.
    const bool retires = entry.next_candidate == own.end;
    const bool has_rivals = retires && own.end - own.begin > 1;
    const Alignment second = team.best_of(
        has_rivals ? round.second_best(best, own.begin + team.rank, own.end, lanes) : Alignment{});
    const std::uint32_t place =
        take_by_block(round.active.output_size, team, has_read && !retires ? 1 : 0);
    const bool speaks = has_read && team.rank == 0;
    if (speaks) {
        round.results[entry.read] = {best, second};
        if (!retires) {
            round.active.output[place] = entry;
        }
    }
    count_by_block(round.aligned, speaks && retires && best.score >= round.threshold);
}

struct TeamPerRead {
    static void activate(const Round& round) {
        launch(activate_by_blocks, round.results.size, round);
    }
    static void select(const Round& round) { launch_teams(select_by_teams, round); }
    static void reduce(const Round& round) { launch_teams(reduce_by_teams, round); }

    /// Most reads have fewer hits than they may take, so a team has at most half that many lanes.
    template <class Kernel>
    static void launch_teams(Kernel kernel, const Round& round) {
        const std::uint32_t lanes =
            std::bit_floor(std::clamp(round.index.hits_per_read / 2, 1U, warp_lanes));
        launch(kernel, round.active.input.size * lanes, round, lanes);
    }
};

}  // namespace strand::aligner
