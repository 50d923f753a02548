#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "datasets/test_files.hpp"
#include "explain.hpp"
#include "grader/support/testing.hpp"
#include "grader/technologies/cuda/counters.hpp"
#include "serial.hpp"
#include "texts.hpp"

namespace strand::suffix_sort {
namespace {

using datasets::Letters;
using ::testing::HasSubstr;
using ::testing::Optional;
using Numbers = std::vector<std::uint32_t>;

Letters letters(std::string_view text) {
    return {text.begin(), text.end()};
}

Numbers by_definition(HostText text) {
    Numbers order(text.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](auto a, auto b) { return comes_before(text, a, b); });
    return order;
}

Letters made(std::map<std::string, std::string> settings, std::uint64_t seed) {
    return TextMaker().make(
        {.name = "", .settings = {std::move(settings)}, .files = {}, .seed = seed});
}

TEST(Serial, AgreesWithTheDefinitionAndWithDoubling) {
    for (std::uint64_t seed = 1; seed <= 40; ++seed) {
        for (const char* kind : {"random", "periodic", "gapped", "fibonacci"}) {
            const Letters text = made({{"text", kind},
                                       {"length", std::to_string(3 * seed)},
                                       {"period", std::to_string(1 + seed % 7)},
                                       {"gap", "20"}},
                                      seed);
            const Numbers suffixes = solve_serially(make_input(Task::fastest, text)).suffixes;
            ASSERT_EQ(suffixes, by_definition(text)) << kind << ' ' << seed;
            ASSERT_TRUE(is_suffix_array(text, suffixes));
            const std::uint32_t length = 1 + seed % 5;
            ASSERT_EQ(solve_serially(make_input(Task::ranks, text, length)).ranks,
                      ranks_by_prefix(text, 2 * length));
        }
    }
}

TEST(LinearCheck, AcceptsOnlyTheSuffixArrayOfAllPossibleArrays) {
    constexpr unsigned size = 4;
    constexpr unsigned values = size + 1;  // One is out of range.
    for (unsigned bits = 0; bits < 1U << size; ++bits) {
        Letters text;
        for (unsigned at = 0; at < size; ++at) {
            text.push_back((bits >> at & 1) != 0 ? 'Z' : 'A');
        }
        const Numbers right = by_definition(text);
        for (unsigned digits = 0; digits < values * values * values * values; ++digits) {
            Numbers array;
            for (unsigned rest = digits; array.size() < size; rest /= values) {
                array.push_back(rest % values);
            }
            ASSERT_EQ(is_suffix_array(text, array), array == right) << bits << ' ' << digits;
        }
    }
    EXPECT_TRUE(is_suffix_array({}, {}));
    EXPECT_FALSE(is_suffix_array(letters("AC"), Numbers{0}));
}

TEST(Explanations, NameTheFaultInASuffixArray) {
    const Input input = make_input(Task::fastest, letters("TACACA"));
    const auto explain = [&](Numbers suffixes) {
        const Output output{.suffixes = std::move(suffixes)};
        const auto shape = explain_shape(input, output);
        return shape ? shape : explain_difference(input, output);
    };
    EXPECT_EQ(explain({5, 3, 1, 4, 2, 0}), std::nullopt);
    EXPECT_THAT(explain({5, 3}), Optional(HasSubstr("2 entries instead of 6")));
    EXPECT_THAT(explain({6, 5, 3, 1, 4, 2}),
                Optional(HasSubstr("Row 0 of the suffix array holds 6")));
    EXPECT_THAT(explain({5, 3, 3, 4, 2, 0}), Optional(HasSubstr("in row 1 and again in row 2")));
    EXPECT_THAT(explain({5, 2, 4, 1, 3, 0}), Optional(HasSubstr("the inverse")));
    EXPECT_THAT(explain({5, 1, 3, 4, 2, 0}),
                Optional(HasSubstr("Suffix 3 is a prefix of suffix 1")));
    EXPECT_THAT(explain({5, 3, 1, 4, 0, 2}),
                Optional(HasSubstr("suffix 2 has C where suffix 0 has T")));
}

TEST(Explanations, NameEachWayToBreakAStrictWeakOrder) {
    const Input input = make_input(Task::pairs, letters("ACG"));
    const auto explain = [&](Letters answers) {
        return explain_difference(input, {.answers = std::move(answers)});
    };
    EXPECT_EQ(explain({0, 1, 1, 0, 0, 1, 0, 0, 0}), std::nullopt);
    EXPECT_THAT(explain({1, 1, 1, 0, 1, 1, 0, 0, 1}), Optional(HasSubstr("before itself")));
    EXPECT_THAT(explain({0, 1, 1, 1, 0, 1, 0, 0, 0}), Optional(HasSubstr("other way round")));
    const auto no_order = Optional(HasSubstr("not a strict weak order"));
    EXPECT_THAT(explain({0, 1, 0, 0, 0, 1, 1, 0, 0}), no_order) << "a circle";
    EXPECT_THAT(explain({0, 0, 1, 0, 0, 0, 0, 0, 0}), no_order) << "ties that do not chain";
    EXPECT_THAT(explain({0, 0, 1, 0, 0, 1, 0, 0, 0}), Optional(HasSubstr("calls them equal")));
}

TEST(Rules, ApplyOnlyWhereTheCountersShowThemBroken) {
    const Input input = make_input(Task::doubling, Letters(4096, 'A'));
    const auto explain = [&](double to_host, double threads, double read) {
        Counters counters;
        counters.add(cuda_counter::launches, 1);
        counters.add(cuda_counter::bytes_to_host, to_host);
        counters.add(cuda_counter::largest_launch, threads);
        counters.add(cuda_counter::bytes_read, read);
        return explain_broken_rule(input, counters);
    };
    constexpr double most_read = 100.0 * 4096 * 12 * 12;
    EXPECT_EQ(
        explain_broken_rule(input, {.values = {}, .measurable = {cuda_counter::launches.name}}),
        std::nullopt);
    EXPECT_EQ(explain(6144, 32, most_read), std::nullopt);
    EXPECT_THAT(explain(6145, 32, most_read), Optional(HasSubstr("Rule 1")));
    EXPECT_THAT(explain(6144, 1, most_read), Optional(HasSubstr("Rule 2")));
    EXPECT_THAT(explain(6144, 32, most_read + 1), Optional(HasSubstr("Rule 3")));
}

TEST(Texts, JoinRecordsAndFilesUpToTheLimit) {
    const testing::InputFile fasta("\xEF\xBB\xBF>one\r\nacg\r\nTN\r\n\r\n>empty\r\n>two\r\nryU");
    const testing::InputFile fastq(testing::gzip("@read\nGAT\n+\n@@@\n"));
    EXPECT_EQ(read_text({fasta.path(), fastq.path()}, 11), letters("ACGTNRYUGAT"));
    EXPECT_THROW(read_text({fasta.path(), fastq.path()}, 10), InputError);
    EXPECT_THROW(read_text({fasta.path()}, 7), InputError);
    const testing::InputFile gapped(">aligned\nAC-GT\n");
    EXPECT_THAT(testing::refusal(gapped.path(), [](const auto& path) { read_text({path}, 99); }),
                HasSubstr("input:2:"));
}

TEST(Texts, GiveEachTimedRepeatAnotherAnswer) {
    CaseSpec spec{.name = "",
                  .settings = {{{"text", "strains"}, {"length", "999"}, {"substitutions", "0.01"}}},
                  .files = {testing::source_directory() / "datasets/samples/lambda.fa.gz"},
                  .timed = true};
    TextMaker maker;
    const Letters first = maker.make(spec);
    EXPECT_EQ(maker.make(spec), first);
    spec.repeat = 1;
    const Letters second = maker.make(spec);
    EXPECT_EQ(second.size(), 999);
    EXPECT_FALSE(is_suffix_array(second, by_definition(first)));
}

TEST(Texts, KeepTheirRepeatsWhenScrambledButNotTheirPattern) {
    CaseSpec spec{.name = "",
                  .settings = {{{"text", "strains"},
                                {"length", "2000"},
                                {"copies", "2"},
                                {"scramble", "yes"}}},
                  .files = {testing::source_directory() / "datasets/samples/lambda.fa.gz"},
                  .timed = true};
    const Letters first = TextMaker().make(spec);
    EXPECT_EQ(shared_letters(first, 8, 1008), 992);
    spec.salt = 1;
    const Letters second = TextMaker().make(spec);
    // Were the bases only exchanged for each other, four pairs would occur.
    std::set<std::pair<int, int>> pairs;
    for (std::size_t place = 0; place < first.size(); ++place) {
        pairs.emplace(first[place], second[place]);
    }
    EXPECT_EQ(pairs.size(), 16);
}

}  // namespace
}  // namespace strand::suffix_sort
