// The drawings of the three handouts, worked out anew.
#include <numeric>

#include "grader/apps/verify/handout_testing.hpp"
#include "minimizers/grading/serial.hpp"

namespace strand::minimizers {
namespace {

using testing::Handout;
using testing::spaced;

class Drawings : public ::testing::Test {
protected:
    static std::string letters(std::span<const base_t> bases) {
        std::string text;
        for (const base_t base : bases) {
            text += "ACGT"[base];
        }
        return spaced(text);
    }

    [[nodiscard]] MinimizerLists lists_of(Range range) const {
        return solve_serially(reads_, range, parameters_);
    }

    const Parameters parameters_ = {.k = 3, .modulus = 5};
    const Reads reads_ = to_csr<base_t>({{2, 0, 3, 3, 0, 1}, {1, 2}, {0, 0, 0, 0, 1}});
    const MinimizerLists lists_ = lists_of({0, 3});
};

TEST_F(Drawings, ShowEveryKmerAndBothCsrs) {
    const auto [k, modulus] = parameters_;
    for (const char* assignment : {"pthread-kmers", "mpi-csr", "cuda-read-id"}) {
        const Handout handout(assignment);
        EXPECT_TRUE(handout.shows("k = {} and modulus {}:", k, modulus));
        EXPECT_TRUE(handout.shows("read 0 {} read 1 {} read 2 {}", letters(reads_[0]),
                                  letters(reads_[1]), letters(reads_[2])));
        for (std::size_t read = 0; read < reads_.size(); ++read) {
            for (std::size_t start = 0; start + k <= reads_[read].size(); ++start) {
                const kmer_t kmer = kmer_at(&reads_[read][start], k);
                const std::string line =
                    fmt::format("{} = {}", letters(reads_[read].subspan(start, k)), kmer);
                EXPECT_TRUE(handout.shows("{}", line));
                EXPECT_EQ(bool(handout.shows("{} keep", line)),
                          is_universal_minimizer(kmer, modulus))
                    << assignment << ": " << line;
            }
        }
        EXPECT_TRUE(
            handout.shows("reads.values {} lists.values {} reads.offsets {} lists.offsets {} ```",
                          spaced(reads_.values), spaced(lists_.values), spaced(reads_.offsets),
                          spaced(lists_.offsets)));
    }
}

TEST_F(Drawings, ConcatenateTwoParts) {
    const MinimizerLists first = lists_of({0, 2});
    const MinimizerLists second = lists_of({2, 3});
    EXPECT_TRUE(Handout("pthread-kmers")
                    .shows("part 0 values {} offsets {} part 1 values {} offsets {} "
                           "together offsets {} ```",
                           spaced(first.values), spaced(first.offsets), spaced(second.values),
                           spaced(second.offsets), spaced(lists_.offsets)));
}

TEST_F(Drawings, ScatterAndGatherOnTwoRanks) {
    const Handout handout("mpi-csr");
    const Reads first = lay_out(reads_, {.blocks = {{0, 1}}, .order = {0}});
    const Reads second = lay_out(reads_, {.blocks = {{1, 3}}, .order = {0}});
    EXPECT_TRUE(handout.shows(
        "read_counts {0} {1} read_displacements 0 {0} base_counts {2} {3} base_displacements 0 {2}",
        first.size(), second.size(), first.values.size(), second.values.size()));
    EXPECT_TRUE(handout.shows("scatter values {} values {} offsets {} offsets {}, rebased to {}",
                              spaced(first.values), spaced(second.values), spaced(first.offsets),
                              spaced(std::span(reads_.offsets).subspan(first.size())),
                              spaced(second.offsets)));
    const MinimizerLists kept = lists_of({0, 1});
    const MinimizerLists sent = lists_of({1, 3});
    EXPECT_TRUE(handout.shows(
        "compute values {} offsets {} values {} offsets {} gather values {} offsets {}",
        spaced(kept.values), spaced(kept.offsets), spaced(sent.values), spaced(sent.offsets),
        spaced(lists_.values), spaced(lists_.offsets)));
}

TEST_F(Drawings, LocateFlagAndScanEachBase) {
    const auto [k, modulus] = parameters_;
    std::vector<std::size_t> read_of;
    std::vector<std::size_t> positions;
    std::vector<int> flags;
    for (std::size_t read = 0; read < reads_.size(); ++read) {
        for (std::size_t position = 0; position < reads_[read].size(); ++position) {
            read_of.push_back(read);
            positions.push_back(position);
            flags.push_back(position + k <= reads_[read].size() &&
                            is_universal_minimizer(kmer_at(&reads_[read][position], k), modulus));
        }
    }
    flags.push_back(0);
    std::vector<int> scanned(flags.size());
    std::exclusive_scan(flags.begin(), flags.end(), scanned.begin(), 0);

    const Handout handout("cuda-read-id");
    EXPECT_TRUE(handout.shows(
        "letter {} read task 2 {} position task 2 {} flag task 3 {} scanned task 4 {} ^",
        letters(reads_.values), spaced(read_of), spaced(positions), spaced(flags),
        spaced(scanned)));
    EXPECT_TRUE(handout.shows("at reads.offsets {} lists.offsets {} ```", spaced(reads_.offsets),
                              spaced(lists_.offsets)));
}

}  // namespace
}  // namespace strand::minimizers
