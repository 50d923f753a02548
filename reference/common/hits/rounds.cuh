// Stage 4 and the placing of pairs for the rungs above `baseline`. How a round selects and
// reduces is left to a *strategy*, a class with
//
//     static void activate(const Round&);   queues the reads that have candidates; ends the others
//     static void select(const Round&);
//     static void reduce(const Round&);     also counts the aligned reads as they retire
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

#include "api.hpp"
#include "container_members.cuh"

namespace strand::aligner {

/// All that the kernels of one round work on.
struct Round {
    Candidates candidates;
    ActiveReadsView active;
    HitPoolView pool;
    ReadHitsIndexView index;
    HitQueuesView hits;
    DeviceSpan<BestTwo> results;
    // What is kept of every candidate until the final best is known. `mates` is only for pairs.
    DeviceSpan<Alignment> alignments;
    DeviceSpan<BestTwo> mates;
    std::uint32_t* aligned;  // Counts the retired reads whose best reaches `threshold`.
    int threshold;

    [[nodiscard]] __device__ bool has_candidates(std::uint32_t read) const {
        return candidates.starts[read] < candidates.starts[read + 1];
    }

    __device__ void bind(std::uint32_t slot, std::uint32_t candidate) const {
        const Candidate found = candidates.list[candidate];
        HitProxy{hits, slot}.bind(found, candidates.suffix_array[found.row]);
    }

    /// Keeps the scores in `slot` as those of `candidate`, and returns its alignment.
    [[nodiscard]] __device__ Alignment keep_scores(std::uint32_t slot,
                                                   std::uint32_t candidate) const {
        const HitProxy hit{hits, slot};
        const Alignment alignment = hit.alignment();
        if (mates.size > 0) {
            mates[candidate] = hit.mate_alignments();
        }
        alignments[candidate] = alignment;
        return alignment;
    }

    /// The best of the candidates `first`, `first + step`, ... below `end` that is not at `best`.
    [[nodiscard]] __device__ Alignment second_best(Alignment best, std::uint32_t first,
                                                   std::uint32_t end, std::uint32_t step) const {
        Alignment second;
        for (std::uint32_t candidate = first; candidate < end; candidate += step) {
            const Alignment other = alignments[candidate];
            second = is_distinct(other, best) && beats(other, second) ? other : second;
        }
        return second;
    }
};

__device__ inline Alignment better_of(Alignment a, Alignment b) {
    return beats(a, b) ? a : b;
}

/// Runs `action` for each number below `count`.
template <class Action>
__global__ void for_each_index(std::uint32_t count, Action action) {
    if (const std::uint32_t index = thread_index(); index < count) {
        action(index);
    }
}

/// Adds to `total` for how many of the block's threads `holds` is true, with one atomic.
__device__ inline void count_by_block(std::uint32_t* total, bool holds) {
    if (const int in_block = __syncthreads_count(holds); threadIdx.x == 0 && in_block > 0) {
        atomicAdd(total, in_block);
    }
}

template <class Action>
void for_each(std::uint32_t count, Action action) {
    launch(for_each_index<Action>, count, count, action);
}

/// A pair's best placement. With a `winner`, only those count that are placed and distinct from it.
__device__ inline Placement best_placement(const Round& round, std::uint32_t pair,
                                           const Placement* winner) {
    const DeviceSpan<const std::uint32_t> starts = round.candidates.starts.subspan(2 * pair, 3);
    Placement best;
    for (std::uint32_t candidate = starts[0]; candidate < starts[2]; ++candidate) {
        const BestTwo opposite = round.mates[candidate];
        const auto offer = [&](Alignment mate) {
            const Placement other =
                make_placement(candidate < starts[1] ? 0 : 1, round.alignments[candidate], mate);
            const bool counts = winner == nullptr ||
                                (is_placed(other, round.threshold) && is_distinct(other, *winner));
            best = counts && beats(other, best, round.threshold) ? other : best;
        };
        offer(opposite.best);
        offer(opposite.second);
    }
    return best;
}

/// Writes the results of pairs, and adds to `placed` how many are placed.
static __global__ void place_pairs(Round round, std::uint32_t* placed) {
    const std::uint32_t pair = thread_index();
    Placement best;
    if (pair < round.results.size / 2) {
        best = best_placement(round, pair, nullptr);
        const Placement second = best_placement(round, pair, &best);
        round.results[2 * pair] = {best.read, second.read};
        round.results[2 * pair + 1] = {best.mate, second.mate};
    }
    count_by_block(placed, is_placed(best, round.threshold));
}

template <class Strategy>
class RoundsAligner : public Aligner {
public:
    RoundsAligner(const Sizes& sizes, const Options& options)
        : options_(options),
          scorer_(make_scorer(sizes, options)),
          queues_(options.pool_capacity, options.paired),
          pool_(options.pool_capacity),
          index_(most_links(sizes.reads, options)),
          active_(sizes.reads),
          alignments_(sizes.candidates),
          mates_(options.paired ? sizes.candidates : 0) {}

    std::uint32_t align(const Sequences& sequences, const Candidates& candidates,
                        DeviceSpan<BestTwo> results) override {
        Round round{candidates,         active_.view(),    pool_.view(),       {},
                    queues_.view(),     results,           alignments_.span(), mates_.span(),
                    aligned_.address(), options_.threshold};
        Strategy::activate(round);
        scorer_->load(sequences);
        for (active_.flip(); active_.size() > 0; active_.flip()) {
            round.active = active_.view();
            round.index = index_.view(active_.size(), hits_per_read(active_.size(), options_));
            Strategy::select(round);
            score(hits_selected(round));
            Strategy::reduce(round);
            pool_.clear();
        }
        if (options_.paired) {
            launch(place_pairs, results.size / 2, round, placed_.address());
        }
        return (options_.paired ? placed_ : aligned_).read();
    }

private:
    /// With one hit per read the count is known, which spares a wait for the device.
    [[nodiscard]] std::uint32_t hits_selected(const Round& round) const {
        return round.index.hits_per_read == 1 ? std::min(active_.size(), options_.pool_capacity)
                                              : pool_.size();
    }

    void score(std::uint32_t count) {
        scorer_->score_hits(queues_.view(), count);
        if (options_.paired) {
            scorer_->score_mates(queues_.view(), count);
        }
    }

    Options options_;
    std::unique_ptr<Scorer> scorer_;
    HitQueues queues_;
    HitPool pool_;
    ReadHitsIndex index_;
    ActiveReads active_;
    DeviceBuffer<Alignment> alignments_;
    DeviceBuffer<BestTwo> mates_;
    DeviceCounter aligned_;
    DeviceCounter placed_;
};

/// The best that a read had before this round. Its result is unwritten until it has taken a hit.
__device__ inline Alignment best_so_far(const Round& round, ActiveRead entry) {
    return entry.next_candidate == round.candidates.starts[entry.read]
               ? Alignment{}
               : round.results[entry.read].best;
}

}  // namespace strand::aligner
