#include "datasets/transactions.hpp"

#include <algorithm>
#include <functional>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "datasets/baskets.hpp"
#include "datasets/test_files.hpp"

namespace strand::datasets {
namespace {

using strand::testing::InputFile;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

TransactionFile read_text(std::string_view text, const TransactionOptions& options = {}) {
    return read_transactions(InputFile(text).path(), options);
}

/// The baskets of a file, as "[a+b][c]".
std::string baskets_of(std::string_view text, const TransactionOptions& options = {}) {
    const TransactionFile file = read_text(text, options);
    std::string shown;
    for (std::size_t index = 0; index < file.transactions.size(); ++index) {
        shown += '[';
        for (const std::uint32_t item : file.transactions[index]) {
            shown += file.names[item] + '+';
        }
        shown.back() = ']';
    }
    return shown;
}

std::string transactions_refusal(std::string_view text, const TransactionOptions& options = {}) {
    return strand::testing::refusal(InputFile(text).path(),
                                    [&](const auto& path) { read_transactions(path, options); });
}

TEST(Transactions, EveryWayToWriteNumbersGivesTheSameBaskets) {
    for (const std::string& text : std::initializer_list<std::string>{
             "2 10 99999999999999999999\n2\n2 10\n",
             "99999999999999999999 10 2 10 \r\n\r\n 2 2\r\n10\t002",
             "\xef\xbb\xbf# a comment, of sorts\n@ITEM=2=x\n2 10 99999999999999999999\n2\n10 2\n",
             "2,10,99999999999999999999\n2\n2,10\n",
             "2,10.0,99999999999999999999\n2.0,,\n2,10.00,\n",
             "2;10;99999999999999999999\n2;;\n10;2;\n",
             strand::testing::gzip("2 10 99999999999999999999\n2\n2 10\n"),
         }) {
        EXPECT_EQ(baskets_of(text), "[2+10+99999999999999999999][2][2+10]") << text;
    }
}

TEST(Transactions, EveryWayToSaveASpreadsheetGivesTheSameBaskets) {
    for (const std::string& text : std::initializer_list<std::string>{
             "whole milk,crème,tea\ntea\ncrème,whole milk\n",
             "\xef\xbb\xbfwhole milk;crème;tea\r\ntea;;\r\n;;\r\ncrème;whole milk;\r\n",
             "\"whole milk\",\"crème\",\"tea\"\n\"tea\",\"\",\"\"\n\"crème\",\"whole milk\",\"\"",
             " whole milk , \"crème\" ,tea\xc2\xa0\n\ntea,tea\ncrème,,\" whole milk \"\n",
             "whole milk\tcrème\ttea\rtea\t\t\rcrème\twhole milk\t\r",
             "whole milk|crème|tea\ntea\ncrème|whole milk\n",
             "# Exported, at last\nwhole\u00a0milk,crème,tea\ntea\ncrème,\"whole\tmilk\"\n",
             "```csv\nwhole milk,crème,tea\ntea\ncrème,whole milk\n```\n",
             "sep=;\nwhole milk;crème;tea\ntea\ncrème;whole milk\n",
             "\"whole\nmilk\",crème,tea\ntea\ncrème,\"whole\r\nmilk\"\n",
             "Item 1,Item 2,Item 3\nwhole milk,crème,tea\ntea,,\ncrème,whole milk,\n",
             "Sales,,\n,,\n0,1,2\nwhole milk,crème,tea\ntea,,\ncrème,whole milk,\n",
         }) {
        EXPECT_EQ(baskets_of(text), "[crème+tea+whole milk][tea][crème+whole milk]") << text;
    }
}

TEST(Transactions, NamesMayHoldSeparatorsAndQuotes) {
    EXPECT_EQ(baskets_of("\"a,b\",\"12\"\" pie\"\n12\" pie,c\n"), "[12\" pie+a,b][12\" pie+c]");
    EXPECT_EQ(baskets_of("milk 1,5%;tea;jam\ntea;;\n"), "[jam+milk 1,5%+tea][tea]");
    EXPECT_EQ(baskets_of("#1 combo,007\n7,007\n"), "[#1 combo+007][007+7]");
    EXPECT_EQ(baskets_of("tea\njam\n"), "[tea][jam]");
    EXPECT_EQ(baskets_of("\n \n"), "");
}

TEST(Transactions, AnAmbiguousFileIsRefusedUntilASettingDecides) {
    EXPECT_THAT(transactions_refusal("a,b\nc;d\n"),
                StartsWith("input:2: the file has both commas and semi"));
    EXPECT_EQ(baskets_of("a,b\nc;d\n", {.separator = ';'}), "[a,b][c+d]");
    EXPECT_THAT(transactions_refusal("tea\ntea jam\n"),
                StartsWith("input:2: 'tea jam' could be one item"));
    EXPECT_EQ(baskets_of("tea\ntea jam\n", {.separator = ' '}), "[tea][jam+tea]");
    EXPECT_THAT(transactions_refusal("\"tea,jam\"\n\"tea\"\n"), HasSubstr("hold a whole basket"));
    EXPECT_THAT(transactions_refusal("order_id,item\n1,tea\n1,jam\n"),
                HasSubstr("column 'order_id' holds"));
    EXPECT_THAT(transactions_refusal("Item(s),Item 1,Item 2\n1,tea,\n"),
                HasSubstr("column 'Item(s)' holds"));
    EXPECT_THAT(transactions_refusal("1,a\n1,b\n2,a\n2,c\n3,b\n3,c\n"),
                HasSubstr("number and one item"));
    EXPECT_EQ(baskets_of("date,fig\ntea\n", {.skip_lines = 0}), "[date+fig][tea]");
    EXPECT_THAT(transactions_refusal("tea,jam,ham\n1,0,1\n0,0,1\n"),
                HasSubstr("a column for each item"));
    EXPECT_THAT(transactions_refusal("My shop\n1 2\n2 3\n"),
                StartsWith("input:1: 'My' is not an item"));
    EXPECT_EQ(baskets_of("My shop\n1 2\n2 3\n", {.skip_lines = 1}), "[1+2][2+3]");
}

TEST(Transactions, MistakesAreRefusedWithTheirLine) {
    EXPECT_THAT(transactions_refusal("1 2\n\n3 -4\n5 6\n"),
                StartsWith("input:3: '-4' is not an item"));
    EXPECT_THAT(transactions_refusal("1 2\n3,4\n5 6\n"),
                StartsWith("input:2: '3,4' is not an item"));
    EXPECT_THAT(transactions_refusal("a,b\n\"c,d\ne,f\n"),
                StartsWith("input:2: a quote opens here"));
    EXPECT_THAT(transactions_refusal("a,b\n\"c,d\n\"e\",f\n"),
                StartsWith("input:2: a quote opens here"));
    EXPECT_THAT(transactions_refusal("a,\"b\"c\n"),
                StartsWith("input:1: 'c' follows the closing quote"));
    EXPECT_THAT(transactions_refusal("a,b\nc,d\x01\n"),
                StartsWith("input:2: 'd\\x01' holds a control"));
    EXPECT_THAT(transactions_refusal("a," + std::string(1001, 'b')),
                HasSubstr("limit of 1,000 bytes"));
    EXPECT_THAT(transactions_refusal("1 2\n3 4\n", {.max_transactions = 1}),
                HasSubstr("of 1 transaction"));
    EXPECT_THAT(transactions_refusal("1 2\n1 2\n", {.max_occurrences = 3}),
                HasSubstr("of 3 items"));
    EXPECT_THAT(transactions_refusal("1 2\n3\n", {.max_distinct_items = 2}),
                HasSubstr("2 different items"));
}

TEST(Transactions, DoubtsBecomeWarnings) {
    EXPECT_THAT(read_text("a,b\nb,c\n").warnings, IsEmpty());
    EXPECT_THAT(read_text("V1,V2\na,b\n").warnings, ElementsAre(HasSubstr(":1: skipped this")));
    EXPECT_THAT(read_text("Sales\n\na,b\nb,c\n").warnings, ElementsAre(HasSubstr("skip_lines=2")));
    EXPECT_THAT(read_text("a,Tea\na,tea\n").warnings, ElementsAre(HasSubstr("'Tea' and 'tea'")));
    for (const std::string other : {"the\u0301 vert", "thé vert.", "thé  vert", "\uff54hé vert"}) {
        EXPECT_THAT(read_text("a,thé vert\na," + other).warnings,
                    ElementsAre(HasSubstr("count as different items")));
    }
    EXPECT_THAT(read_text("a,pâte\na,pâté\n").warnings, IsEmpty());
    EXPECT_THAT(read_text("1,2\n2,3o\n").warnings, ElementsAre(HasSubstr("'3o' is not a whole")));
    EXPECT_THAT(read_text("a,b\na,4.01E+12\n").warnings, ElementsAre(HasSubstr("has rounded")));
    EXPECT_THAT(read_text("1,7,8\n2,7\n3,7\n4,8\n5,7\n6,8\n").warnings,
                ElementsAre(HasSubstr("the first column")));
    EXPECT_THAT(read_text("a,b\na,NA\n").warnings, ElementsAre(HasSubstr("'NA' counts as")));
}

TEST(Transactions, AGeneratedShopComesBackWholeBeyondTheSample) {
    constexpr std::size_t count = 12'000;
    Random for_text(1);
    Random for_baskets(1);
    const TransactionFile file = read_text(grocery_csv(for_text, count));
    const Transactions baskets = market_baskets(for_baskets, count, grocery_names().size(), 5);
    EXPECT_THAT(file.warnings, IsEmpty());
    EXPECT_EQ(file.transactions.offsets, baskets.offsets);
    const auto milk = std::ranges::find(file.names, grocery_names()[0]) - file.names.begin();
    EXPECT_EQ(std::ranges::count(file.transactions.items, milk),
              std::ranges::count(baskets.items, 0));
}

TEST(Baskets, HaveTheAskedShape) {
    Random random(2);
    EXPECT_NEAR(uniform_transactions(random, 1000, 128, 0.25).items.size(), 32'000, 800);

    const Transactions baskets = market_baskets(random, 2000, 5000, 10);
    EXPECT_NEAR(baskets.items.size(), 19'000, 1500);
    EXPECT_GT(std::ranges::count(baskets.items, 0), 20 * std::ranges::count(baskets.items, 4000));

    const Transactions patterns = uniform_patterns(random, 200, 6, 2, 5);
    const Transactions parts = patterns_from(random, baskets, 200, 2, 5);
    for (std::size_t index = 0; index < 200; ++index) {
        EXPECT_THAT(patterns[index].size(), ::testing::AnyOf(2, 3, 4, 5));
        EXPECT_LT(patterns[index].back(), 6U);
        bool occurs = false;
        for (std::size_t basket = 0; basket < baskets.size() && !occurs; ++basket) {
            occurs = std::ranges::includes(baskets[basket], parts[index]);
        }
        EXPECT_TRUE(occurs);
    }
}

}  // namespace
}  // namespace strand::datasets
