// The handout's drawings, worked out anew.
#include <algorithm>

#include "grader/apps/verify/handout_testing.hpp"
#include "serial.hpp"

namespace strand::aligner {
namespace {

using testing::spaced;

class Drawings : public ::testing::Test {
protected:
    Drawings() {
        input_.genome.push_back(encoded(genome_));
        input_.reads.push_back(encoded(string_));
    }

    static Bases encoded(std::string_view letters) {
        Bases bases(letters.size());
        std::ranges::transform(letters, bases.begin(),
                               [](char letter) { return std::string_view("ACGT").find(letter); });
        return bases;
    }

    Alignment aligned(Scheme scheme) {
        input_.options.scheme = scheme;
        return serial::score_hit(input_, {.location = diagonal});
    }

    static constexpr int diagonal = 2;
    const testing::Handout handout_{"hit-queues"};
    const std::string genome_ = "TTGATTACAGG";
    const std::string string_ = "GATACA";
    Input input_;
};

TEST_F(Drawings, ScoreOneAlignmentInBothSchemes) {
    const Costs affine = costs_of(Scheme::affine);
    EXPECT_TRUE(handout_.shows(
        "genome {} edit {} L {} string G A - T A C A affine {} {} + {}L {} ^ sink {}",
        spaced(genome_), costs_of(Scheme::edit).mismatch, aligned(Scheme::edit).score,
        affine.mismatch, affine.gap_open, affine.gap_extend, aligned(Scheme::affine).score,
        aligned(Scheme::affine).sink));
}

TEST_F(Drawings, FindTheBestScoreOfEachRead) {
    input_.task = Task::best_scores;
    input_.options.threshold = -2;
    input_.scored_reads = 3;
    input_.string_ids = {4, 1, 5, 0, 4};
    input_.scores = {-7, -3, -2, -30, -9};
    const Output output = serial::solve_originals(input_);
    EXPECT_EQ(output.best_scores[1], no_score);
    EXPECT_TRUE(
        handout_.shows("string id {} read 0 1 2 score {} best {} no_score {} threshold {}: {}",
                       spaced(input_.string_ids), spaced(input_.scores), output.best_scores[0],
                       output.best_scores[2], input_.options.threshold, output.count));
}

TEST_F(Drawings, FillABandOfThree) {
    std::string rows = "i =";
    for (std::size_t row = 0; row <= string_.size(); ++row) {
        rows += fmt::format(" {} {}", row, row == 0 ? ' ' : string_[row - 1]);
        for (const Alignment cell : serial::scores_by_sink(
                 input_.reads[0].first(row), input_.genome[0], serial::record_at(input_.genome, 0),
                 diagonal - 1, diagonal + 1, costs_of(Scheme::edit))) {
            rows += fmt::format(" {}", cell.score);
        }
    }
    const Alignment best = aligned(Scheme::edit);
    EXPECT_TRUE(handout_.shows("{} score {}, sink {}", rows, best.score, best.sink));
}

TEST_F(Drawings, FindASecondBestThatARunningOneMisses) {
    const std::vector<Alignment> arrivals = {{-3, 80}, {-2, 100}, {-1, 120}};
    EXPECT_TRUE(handout_.shows("sink 80 100 120 score -3 -2 -1"));
    EXPECT_FALSE(is_distinct(arrivals[0], arrivals[1]) || is_distinct(arrivals[1], arrivals[2]));
    const auto [best, second] = serial::best_two(arrivals);
    EXPECT_TRUE(handout_.shows("best is at {}, and {} is distinct", best.sink, second.sink));
}

}  // namespace
}  // namespace strand::aligner
