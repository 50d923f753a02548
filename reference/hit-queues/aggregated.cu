// Aggregated rounds: a block takes its slots with one atomic, and a warp's lanes share the reads
// that have many hits.
#include "../common/hits/bit_parallel.cuh"
#include "../common/hits/gotoh.cuh"
#include "../common/hits/scorer.cuh"
#include "../common/hits/team_per_read.cuh"
#include "../common/hits/untimed_stages.cuh"
#include "api.hpp"

namespace strand::aligner {

std::unique_ptr<Scorer> make_scorer(const Sizes& sizes, const Options& options) {
    return make_packed_scorer<BitParallel, Gotoh<Scheme::affine>>(sizes, options);
}

std::unique_ptr<Aligner> make_aligner(const Sizes& sizes, const Options& options) {
    return std::make_unique<RoundsAligner<TeamPerRead>>(sizes, options);
}

}  // namespace strand::aligner
