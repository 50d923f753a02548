// The handout's drawing, worked out anew.
#include <array>

#include "grader/apps/verify/handout_testing.hpp"
#include "packing.hpp"
#include "serial.hpp"

namespace strand::itemsets {
namespace {

TEST(Drawings, PackTheBasketsAndCountSupports) {
    using Set = std::vector<item_t>;
    const std::array<std::string_view, 4> names = {"bread", "milk", "jam", "tea"};
    Input input;
    input.item_count = names.size();
    for (const Set& basket : {Set{0, 1}, Set{0, 2, 3}, Set{0, 1, 3}, Set{1, 3}, Set{0, 1, 2, 3}}) {
        input.transactions.push_back(basket);
    }
    for (const Set& pattern : {Set{0, 1}, Set{0, 2, 3}, Set{1, 2}, Set{}}) {
        input.patterns.push_back(pattern);
    }

    const testing::Handout handout("itemset-support");
    const PackedInput packed(input);
    const std::uint8_t pattern = packed.patterns.view().data[0];
    for (std::size_t row = 0; row < input.transactions.size(); ++row) {
        std::vector<std::string_view> items;
        for (const item_t item : input.transactions[row]) {
            items.push_back(names[item]);
        }
        const std::uint8_t byte = packed.transactions.view().data[row];
        const std::string line =
            fmt::format("t{} {} {} {:#04x} {:#04x}", row, fmt::join(items, ", "),
                        testing::spaced(fmt::format("{:04b}", byte)), byte, byte & pattern);
        EXPECT_TRUE(handout.shows("{}", line));
        EXPECT_EQ(bool(handout.shows("{} contains it", line)), (byte & pattern) == pattern) << line;
    }
    const std::vector<support_t> supports = count_supports(input.patterns, input.transactions);
    EXPECT_TRUE(handout.shows("{{bread, milk}} has support {}.", supports[0]));
    EXPECT_TRUE(handout.shows("should get {}, {} and {}.", supports[1], supports[2], supports[3]));
}

}  // namespace
}  // namespace strand::itemsets
