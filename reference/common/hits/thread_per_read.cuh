// The strategy (see rounds.cuh) of `baseline`: one thread a read, and one atomic a hit.
#pragma once

#include <cstdint>

#include "rounds.cuh"

namespace strand::aligner {

struct ThreadPerRead {
    static void activate(const Round& round) {
        for_each(round.results.size, [=] __device__(std::uint32_t read) {
            if (round.has_candidates(read)) {
                round.active.keep({read, round.candidates.starts[read]});
            } else {
                round.results[read] = {};
            }
        });
    }

    static void select(const Round& round) {
        for_each(round.active.input.size, [=] __device__(std::uint32_t position) {
            const auto [read, next] = round.active.input[position];
            const std::uint32_t left = round.candidates.starts[read + 1] - next;
            const ReadHitsBinder binder{round.index, position};
            std::uint32_t taken = 0;
            while (taken < min(left, round.index.hits_per_read)) {
                const std::uint32_t slot = round.pool.allocate();
                if (slot == no_slot) {
                    break;
                }
                round.bind(slot, next + taken);
                binder.link(taken++, slot);
            }
            binder.set_size(taken);
        });
    }

    static void reduce(const Round& round) {
        for_each(round.active.input.size, [=] __device__(std::uint32_t position) {
            ActiveRead entry = round.active.input[position];
            BestTwo result{best_so_far(round, entry), {}};
            const ReadHits slots{round.index, position};
            for (std::uint32_t j = 0, taken = slots.size(); j < taken; ++j) {
                result.best =
                    better_of(result.best, round.keep_scores(slots[j], entry.next_candidate++));
            }
            const std::uint32_t end = round.candidates.starts[entry.read + 1];
            if (entry.next_candidate < end) {
                round.active.keep(entry);
            } else {
                result.second =
                    round.second_best(result.best, round.candidates.starts[entry.read], end, 1);
                if (result.best.score >= round.threshold) {
                    atomicAdd(round.aligned, 1U);
                }
            }
            round.results[entry.read] = result;
        });
    }
};

}  // namespace strand::aligner
