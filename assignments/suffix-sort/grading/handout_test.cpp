// The handout's drawings, worked out anew.
#include <algorithm>
#include <numeric>

#include "grader/apps/verify/handout_testing.hpp"
#include "serial.hpp"

namespace strand::suffix_sort {
namespace {

using testing::spaced;

class Drawings : public ::testing::Test {
protected:
    /// Each key as its two ranks.
    static std::string pairs(const std::vector<std::uint64_t>& keys) {
        std::string text;
        for (const std::uint64_t key : keys) {
            text += fmt::format("{},{} ", key >> 32, static_cast<std::uint32_t>(key));
        }
        return text;
    }

    const testing::Handout handout_{"suffix-sort"};
    const std::string word_ = "TACACA";
    const std::vector<std::uint8_t> text_{word_.begin(), word_.end()};
};

TEST_F(Drawings, SortTheSuffixes) {
    const auto suffixes = solve_serially(make_input(Task::fastest, text_)).suffixes;
    for (std::size_t row = 0; row < suffixes.size(); ++row) {
        EXPECT_TRUE(handout_.shows("{} {}", row, word_.substr(row)));
        EXPECT_TRUE(handout_.shows("{} {} {}", row, suffixes[row], word_.substr(suffixes[row])));
    }
    EXPECT_TRUE(handout_.shows("is `{}`.", spaced(suffixes)));
}

TEST_F(Drawings, DoubleThePrefix) {
    const auto keys = [&](std::uint32_t length) {
        return pairs(solve_serially(make_input(Task::keys, text_, length)).keys);
    };
    EXPECT_TRUE(handout_.shows(
        "text {} ranks by 1 letter {} keys, h = 1 {} ranks by 2 letters {} keys, h = 2 {} "
        "ranks by 4 letters {} ```",
        spaced(word_), spaced(ranks_by_prefix(text_, 1)), keys(1),
        spaced(ranks_by_prefix(text_, 2)), keys(2), spaced(ranks_by_prefix(text_, 4))));
}

TEST_F(Drawings, TurnSortedKeysIntoRanks) {
    const Input input = make_input(Task::ranks, text_, 1);
    const std::vector<std::uint32_t> ranks = solve_serially(input).ranks;
    std::vector<std::uint32_t> scanned(ranks.size());
    std::ranges::transform(input.suffixes, scanned.begin(), [&](auto at) { return ranks[at]; });
    std::vector<std::uint32_t> flags(ranks.size());
    std::adjacent_difference(scanned.begin(), scanned.end(), flags.begin());
    EXPECT_TRUE(
        handout_.shows("sorted keys {} their suffixes {} key is new {} inclusive scan {} ```",
                       pairs(input.keys), spaced(input.suffixes), spaced(flags), spaced(scanned)));
}

TEST_F(Drawings, RankTheSuffixesThatAreStillTied) {
    constexpr std::uint64_t high = std::uint64_t{1} << 32;
    const std::vector<std::uint64_t> keys = {2 * high + 1, 2 * high + 5, 2 * high + 5, 7 * high + 3,
                                             7 * high + 4};
    std::vector<std::size_t> first_of_rank;
    std::vector<std::size_t> first_of_key;
    std::vector<std::size_t> ranks;
    for (const std::uint64_t key : keys) {
        first_of_rank.push_back(std::ranges::lower_bound(keys, key - key % high) - keys.begin());
        first_of_key.push_back(std::ranges::lower_bound(keys, key) - keys.begin());
        ranks.push_back(key / high + first_of_key.back() - first_of_rank.back());
    }
    EXPECT_TRUE(handout_.shows(
        "sorted keys {} first with this old rank {} first with this key {} new rank {} =",
        pairs(keys), spaced(first_of_rank), spaced(first_of_key), spaced(ranks)));
}

}  // namespace
}  // namespace strand::suffix_sort
