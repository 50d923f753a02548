#include "grader/harness/spot_check.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace strand {
namespace {

using ::testing::ElementsAre;

/// The right answer is all zeros.
class SpotChecks : public ::testing::Test {
protected:
    bool passes(std::uint64_t input, const std::vector<std::uint64_t>& answer) {
        solved.clear();
        return !spot_.check(input, answer, 10, [&](std::span<const std::size_t> parts) {
            solved.insert(solved.end(), parts.begin(), parts.end());
            return std::ranges::any_of(parts, [&](std::size_t part) { return answer[part] != 0; })
                       ? std::optional<std::string>("wrong")
                       : std::nullopt;
        });
    }

    std::vector<std::uint64_t> right = std::vector<std::uint64_t>(100'000);
    std::vector<std::size_t> solved;

private:
    SpotCheck spot_;
};

TEST_F(SpotChecks, SampleANewInputUnforeseeablyButWithBothEnds) {
    EXPECT_TRUE(passes(1, right));
    const std::vector<std::size_t> first = solved;
    ASSERT_EQ(first.size(), 10);
    EXPECT_EQ(first.front(), 0);
    EXPECT_EQ(first.back(), 99'999);
    EXPECT_TRUE(passes(2, right));
    EXPECT_NE(solved, first);
    EXPECT_TRUE(passes(3, {}));
    EXPECT_FALSE(passes(4, {0, 1, 0}));
}

TEST_F(SpotChecks, FindOneWrongPartInASecondAnswerEveryTime) {
    std::vector<std::uint64_t> wrong = right;
    wrong[54'321] = 1;
    EXPECT_TRUE(passes(1, right));
    EXPECT_FALSE(passes(1, wrong));
    EXPECT_THAT(solved, ElementsAre(54'321));
    EXPECT_FALSE(passes(1, wrong));
    EXPECT_TRUE(passes(1, right));
    EXPECT_THAT(solved, ElementsAre());
}

TEST_F(SpotChecks, DoNotBlameASecondAnswerForWhatSlippedThroughInTheFirst) {
    std::vector<std::uint64_t> wrong = right;
    wrong[54'321] = 1;
    while (!passes(1, wrong)) {
    }
    EXPECT_TRUE(passes(1, right));
}

}  // namespace
}  // namespace strand
