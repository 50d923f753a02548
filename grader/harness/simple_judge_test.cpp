#include "grader/harness/simple_judge.hpp"

#include <gmock/gmock.h>

#include <sstream>

namespace strand {
namespace {

using Reals = std::vector<double>;

template <class Number>
std::string worst_of(const std::vector<Number>& expected, const std::vector<Number>& got,
                     Tolerance tolerance) {
    const auto place = [](std::size_t index) { return "cell " + std::to_string(index); };
    return compare_numbers<Number>(expected, got, tolerance, place).value_or("fine");
}

TEST(Tolerance, IsTheSumOfItsAbsoluteAndRelativeParts) {
    const Tolerance tolerance = {.absolute = 0.5, .relative = 0.125};
    EXPECT_EQ(worst_of<double>({0, -8}, {0.5, -9.5}, tolerance), "fine");
    EXPECT_NE(worst_of<double>({0, -8}, {0.51, -8}, tolerance), "fine");
    EXPECT_NE(worst_of<double>({0, -8}, {0, -9.51}, tolerance), "fine");
}

TEST(Tolerance, WordsTheMissThatIsLargestForWhatItIsAllowed) {
    EXPECT_EQ(worst_of<double>({1000, 1, 5}, {1200, 2, 5}, {.relative = 0.1}),
              "2 of 3 values are wrong. The worst is at cell 1. Expected 1, got 2. That is 1 off, "
              "and 0.1 is allowed.");
}

TEST(Tolerance, LetsNoNanOrInfinityStandForANumber) {
    const Tolerance wide = {.absolute = 1e300, .relative = 1};
    for (const double odd : {NAN, INFINITY}) {
        EXPECT_NE(worst_of<double>({1}, {odd}, wide), "fine");
        EXPECT_NE(worst_of<double>({odd}, {1}, wide), "fine");
        EXPECT_EQ(worst_of<double>({odd}, {odd}, {}), "fine");
    }
}

TEST(Tolerance, DoesNotApplyToWholeNumbers) {
    EXPECT_EQ(worst_of<std::uint64_t>({UINT64_MAX, 1}, {UINT64_MAX - 1, 9}, {.absolute = 10}),
              "2 of 2 values are wrong. The first is at cell 0. Expected 18446744073709551615, got "
              "18446744073709551614.");
}

struct Totals {
    int count = 0;
    Reals sums;
    static constexpr std::array field_names = {"count", "sums"};
    static auto fields(auto& self) { return std::tie(self.count, self.sums); }
};

struct RunningSums : SimpleJudge<Reals, Totals> {
    Reals generate(const CaseSpec& /*spec*/) override { return {1, 2, 3}; }
    Totals solve(const Reals& input) override {
        ++solves;
        Totals totals = {static_cast<int>(input.size()), input};
        std::partial_sum(input.begin(), input.end(), totals.sums.begin());
        return totals;
    }
    int solves = 0;
};

TEST(SimpleJudge, HoldsEachMemberToTheSerialSolution) {
    RunningSums judge;
    const Reals input = judge.generate({});
    EXPECT_EQ(judge.check_shape(input, {3, {1, 3}}), "sums: Expected 3 values, but got 2.");
    EXPECT_EQ(judge.check_shape(input, {4, {0, 0, 0}}), std::nullopt);
    EXPECT_EQ(judge.compare(input, {4, {1, 3, 6}}), "count: Expected 3, got 4.");
    EXPECT_EQ(judge.compare(input, {3, {1, 3, 6}}), std::nullopt);
    EXPECT_EQ(judge.solves, 1);
    EXPECT_NE(judge.compare({1, 2, 4}, {3, {1, 3, 6}}), std::nullopt);
}

TEST(SimpleJudge, ShowsInputsAndOutputs) {
    RunningSums judge;
    EXPECT_EQ(judge.describe({1, 2.5}), "1 2.5");
    EXPECT_THAT(judge.describe(Reals(2000)), ::testing::EndsWith("0 ... (2,000 values)"));
    EXPECT_EQ(judge.workload(Reals(2000)).amount, 2000);
    std::ostringstream out;
    judge.render({}, {2, {1, 3.5}}, {}, out);
    EXPECT_EQ(out.str(), "2\n1 3.5\n");
}

}  // namespace
}  // namespace strand
