// The host code of the judge and the driver: the two miners, the shortcuts, inputs and messages.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <set>

#include "apriori.hpp"
#include "datasets/baskets.hpp"
#include "explain.hpp"
#include "grader/support/errors.hpp"
#include "grader/support/files.hpp"
#include "grader/support/testing.hpp"
#include "inputs.hpp"
#include "packing.hpp"
#include "serial.hpp"
#include "shortcuts.hpp"

namespace strand::itemsets {
namespace {

using ::testing::HasSubstr;
using ::testing::Optional;
using Supports = std::vector<support_t>;

ItemLists lists_of(const std::vector<std::vector<item_t>>& sets) {
    ItemLists lists;
    for (const auto& set : sets) {
        lists.push_back(set);
    }
    return lists;
}

Input make(std::map<std::string, std::string> settings, std::uint64_t seed = 1) {
    return generate_input(
        {.name = "", .settings = {std::move(settings)}, .files = {}, .seed = seed});
}

/// Up to 40 transactions of up to 10 items, from nearly empty to nearly full.
Input any_small_shop() {
    return make({{"task", "mine"},
                 {"items", std::to_string(*rc::gen::inRange(1, 11))},
                 {"transactions", std::to_string(*rc::gen::inRange(0, 41))},
                 {"density", "0." + std::to_string(*rc::gen::inRange(1, 10))},
                 {"min_support", std::to_string(*rc::gen::inRange(1, 9))}},
                *rc::gen::arbitrary<std::uint64_t>());
}

Supports count_rows(HostRows patterns, HostRows transactions) {
    Supports supports(patterns.count);
    for (std::size_t pattern = 0; pattern < patterns.count; ++pattern) {
        for (std::size_t row = 0; row < transactions.count; ++row) {
            supports[pattern] += std::ranges::equal(
                patterns.slice(pattern, 1).bytes(), transactions.slice(row, 1).bytes(),
                [](std::uint8_t wanted, std::uint8_t held) { return (wanted & ~held) == 0; });
        }
    }
    return supports;
}

std::uint64_t count_sets(const std::vector<Level>& levels) {
    std::uint64_t count = 0;
    for (const Level& level : levels) {
        count += level.supports.size();
    }
    return count;
}

std::vector<Level> mine_serially(const Input& input) {
    return mine(input.transactions, input.min_support).value_or(std::vector<Level>());
}

TEST(Itemsets, TheExampleFileComesFromTheGenerator) {
    datasets::Random random(1);
    EXPECT_EQ(read_file(testing::source_directory() / "assignments/itemset-support/shop.csv"),
              datasets::grocery_csv(random, 2000));
}

TEST(Itemsets, TheSerialMinerAgreesWithTryingEverySet) {
    EXPECT_TRUE(rc::check([] {
        const Input input = any_small_shop();
        std::set<std::vector<item_t>> all;
        for (unsigned bits = 1; bits < 1U << input.item_count; ++bits) {
            std::vector<item_t> set;
            for (item_t item = 0; item < input.item_count; ++item) {
                set.insert(set.end(), bits >> item & 1, item);
            }
            all.insert(set);
        }
        std::vector<Level> levels;
        for (const auto& set : all) {
            const support_t support = count_supports(lists_of({set}), input.transactions)[0];
            if (support >= input.min_support) {
                levels.resize(std::max(levels.size(), set.size()));
                Level& level = levels[set.size() - 1];
                level.items.insert(level.items.end(), set.begin(), set.end());
                level.supports.push_back(support);
            }
        }
        RC_ASSERT(mine_serially(input) == levels);
    }));
}

TEST(Itemsets, AprioriAgreesWithTheSerialMinerInBatchesOfAnySize) {
    EXPECT_TRUE(rc::check([] {
        const Input input = any_small_shop();
        const BatchLimits batches{*rc::gen::inRange<std::size_t>(1, 50),
                                  *rc::gen::inRange<std::size_t>(2, 100)};
        const Output output = apriori(input.transactions, input.item_count, input.min_support,
                                      count_rows, {}, batches);
        RC_ASSERT(output.levels == mine_serially(input));
    }));
}

TEST(Itemsets, AprioriSparesTheCounterMostPairsOfASparseShop) {
    const Input input =
        make({{"items", "400"}, {"transactions", "900"}, {"basket", "3"}, {"min_support", "2"}});
    const std::vector<Level> expected = mine_serially(input);
    const std::size_t singles = expected.at(0).supports.size();
    std::size_t candidates = 0;
    const auto count = [&](HostRows patterns, HostRows transactions) {
        candidates += patterns.count;
        return count_rows(patterns, transactions);
    };
    EXPECT_EQ(apriori(input.transactions, input.item_count, 2, count).levels, expected);
    EXPECT_LT(candidates, singles * singles / 4);
}

TEST(Itemsets, LimitsAreExactAndNeverForeseenWrongly) {
    EXPECT_TRUE(rc::check([] {
        const Input input = any_small_shop();
        const std::uint64_t count = count_sets(mine_serially(input));
        RC_PRE(count > 0U);
        const auto refusal = [&](const MiningLimits& limits) {
            return apriori(input.transactions, input.item_count, input.min_support, count_rows,
                           limits)
                .refusal;
        };
        RC_ASSERT(refusal({.itemsets = count}) == Refusal::none);
        RC_ASSERT(foresee_refusal(input, {.itemsets = count}) == Refusal::none);
        RC_ASSERT(mine(input.transactions, input.min_support, count).has_value());
        RC_ASSERT(refusal({.itemsets = count - 1}) == Refusal::itemsets);
        RC_ASSERT(foresee_refusal(input, {.itemsets = count - 1}) == Refusal::itemsets);
        RC_ASSERT(!mine(input.transactions, input.min_support, count - 1).has_value());
        RC_ASSERT(refusal({.frequent_items = 0}) == Refusal::frequent_items);
        RC_ASSERT(foresee_refusal(input, {.frequent_items = 0}) == Refusal::frequent_items);
    }));
    const ItemLists five_items = lists_of({{0, 1, 2, 3, 4}});
    EXPECT_EQ(apriori(five_items, 5, 1, count_rows, {.candidates = 10}).refusal, Refusal::none);
    EXPECT_EQ(apriori(five_items, 5, 1, count_rows, {.candidates = 9}).refusal,
              Refusal::candidates);
}

TEST(Itemsets, RepeatsOfATimedCaseDifferButAreCountedRight) {
    CaseSpec spec;
    spec.settings = {
        {{"items", "19"}, {"transactions", "2500"}, {"patterns", "30"}, {"least", "0"}}};
    spec.timed = true;
    const Input first = generate_input(spec);
    spec.repeat = 1;
    const Input second = generate_input(spec);

    const Supports expected = count_supports(second.patterns, second.transactions);
    EXPECT_NE(expected, count_supports(first.patterns, first.transactions));
    EXPECT_EQ(count_quickly(second, 0, 2500), expected);
    for (const auto member : {&Input::patterns, &Input::transactions}) {
        const ItemLists& sets = second.*member;
        std::set<std::vector<item_t>> different;
        std::size_t kept = 0;
        for (std::size_t index = 0; index < sets.size(); ++index) {
            different.emplace(sets[index].begin(), sets[index].end());
            kept += std::ranges::equal(sets[index], (first.*member)[index]) ? 1 : 0;
        }
        EXPECT_EQ(different.size(), sets.size());
        EXPECT_LE(kept, 1);
    }

    const PackedInput packed(second);
    EXPECT_EQ(packed.in_input_order(count_rows(packed.patterns.view(), packed.transactions.view())),
              expected);
    EXPECT_FALSE(std::ranges::equal(packed.patterns.view().bytes(),
                                    PackedInput(first).patterns.view().bytes()));
}

TEST(Itemsets, MinSupportIsExact) {
    EXPECT_EQ(parse_min_support("2877", 10), 2877U);
    EXPECT_EQ(parse_min_support("7%", 100), 7U);
    EXPECT_EQ(parse_min_support("7%", 101), 8U);
    EXPECT_EQ(parse_min_support("90 %", 3196), 2877U);
    EXPECT_EQ(parse_min_support(".1%", 88'162), 89U);
    EXPECT_EQ(parse_min_support("0.000000000000001%", 50'000'000), 1U);
    EXPECT_EQ(parse_min_support("100.0%", 0), 1U);
    for (const char* bad : {"0", "0%", "0.0%", "-1", "0.05", "101%", "", "%", ".%", "1e3", "5,5%",
                            "1.2.3%", "99999999999999999999"}) {
        EXPECT_THROW(parse_min_support(bad, 100), InputError) << bad;
    }
}

TEST(Itemsets, AWrongAnswerNamesItsCause) {
    Input input =
        make({{"task", "counter"}, {"items", "50"}, {"transactions", "40"}, {"patterns", "60"}});
    const Supports right = count_supports(input.patterns, input.transactions);
    const auto explain = [&](const Supports& got) { return explain_supports(input, right, got); };
    EXPECT_EQ(explain(right), std::nullopt);
    EXPECT_THAT(explain(count_supports(input.patterns, input.transactions.slice(0, 32))),
                Optional(HasSubstr("only the first 32 of 40")));
    EXPECT_THAT(explain(count_supports(input.patterns, input.transactions.slice(32, 40))),
                Optional(HasSubstr("only the last 8 of 40")));
    Supports cut = right;
    std::fill(cut.begin() + 32, cut.end(), 0);
    EXPECT_THAT(explain(cut), Optional(::testing::StartsWith("Pattern 32, {")));
    EXPECT_THAT(explain(cut), Optional(HasSubstr("this or any later pattern")));

    const std::vector<Level> levels{{{1, 2}, {5, 6}}, {{1, 2}, {4}}};
    EXPECT_EQ(explain_levels(input, levels, levels), std::nullopt);
    EXPECT_THAT(explain_levels(input, levels, {levels[0]}),
                Optional(HasSubstr("{1, 2} has support 4, but")));
    EXPECT_THAT(explain_levels(input, {levels[0]}, levels),
                Optional(HasSubstr("{1, 2} has a support below")));
}

TEST(Itemsets, AMalformedOutputIsNeverIndexed) {
    const Input input = make({{"task", "mine"}, {"items", "5"}});
    const auto shape_of = [&](const Level& level) {
        return explain_shape(input, {.supports = {}, .levels = {level}});
    };
    EXPECT_EQ(shape_of({{4}, {1}}), std::nullopt);
    EXPECT_NE(shape_of({{5}, {1}}), std::nullopt);
    EXPECT_NE(shape_of({{4}, {1, 1}}), std::nullopt);
    EXPECT_NE(explain_shape(input, {.supports = {1}, .levels = {}}), std::nullopt);
    // A solution must not be able to pass a generated case off as a bad input.
    EXPECT_NE(explain_shape(input, {.supports = {}, .levels = {}, .refusal = Refusal::candidates}),
              std::nullopt);
}

}  // namespace
}  // namespace strand::itemsets
