// The judge's readers, table, rules and shrinking.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>
#include <sstream>

#include "cases.hpp"
#include "datasets/test_files.hpp"
#include "explain.hpp"
#include "fresh_reads.hpp"
#include "grader/technologies/cuda/counters.hpp"
#include "seeds.hpp"
#include "serial.hpp"
#include "timed_answers.hpp"

namespace strand::aligner {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Optional;
using Values = std::map<std::string, std::string>;

const std::string genome_text =
    ">first record\nGATTACAGGCTTAACCGTAGCATGCCA\n"
    ">empty\n"
    ">second\nTTGACCGATAGGCATCAGTTCAGGACTTACGGATCCATGTAAC\n";

struct Imported {
    Input input;
    std::vector<std::string> warnings;
};

Imported import_texts(const std::vector<std::string>& texts, const Values& settings = {}) {
    const TemporaryDirectory folder;
    CaseSpec spec;
    spec.settings.values = settings;
    for (const std::string& text : texts) {
        spec.files.push_back(folder.path() / ("file" + std::to_string(spec.files.size())));
        write_file(spec.files.back(), text);
    }
    Imported imported;
    imported.input = import_files(spec, imported.warnings);
    return imported;
}

std::string table_of(const std::vector<std::string>& texts, const Values& settings = {}) {
    try {
        const Input input = import_texts(texts, settings).input;
        std::ostringstream table;
        write_table(input, serial::solve_originals(input), table);
        return table.str();
    } catch (const InputError& error) {
        return error.what();
    }
}

Input generated(const Values& settings) {
    CaseSpec spec;
    spec.settings.values = settings;
    Input input = generate_originals(spec);
    choose_layout(spec, input);
    trim_pool(input);
    return input;
}

TEST(Table, CountsEndsFromTheStartOfEachRecord) {
    EXPECT_EQ(table_of({genome_text,
                        ">forward\ngaccgataggcatcagttcaggaNt\n"
                        ">reverse\nTGGCATGCTACGGTTAAGCCTGT\n"
                        ">short\nGATTACA\n"},
                       {{"threshold", "0"}}),
              "name\tscore\tstrand\trecord\tend\tsecond_score\tsecond_strand\tsecond_record\t"
              "second_end\taligned\n"
              "forward\t-1\t+\tsecond\t27\t*\t*\t*\t*\tno\n"
              "reverse\t0\t-\tfirst\t27\t*\t*\t*\t*\tyes\n"
              "short\t*\t*\t*\t*\t*\t*\t*\t*\tno\n");
}

TEST(Table, KeepsAMateThatIsAllGapInItsAnchorsRecord) {
    EXPECT_THAT(table_of({genome_text, ">p/1\nTTGACCGATAGGCATCAGTTCA\n", ">p/2\nNNN\n"},
                         {{"threshold", "-2"}}),
                ::testing::EndsWith(
                    "p/1\t0\t+\tsecond\t22\t*\t*\t*\t*\tp/2\t-3\t-\tsecond\t0\t*\t*\t*\t*\tno\n"));
}

TEST(Import, NamesWhatIsWrong) {
    const std::string read = ">r\nACGT\n";
    EXPECT_THAT(table_of({genome_text}), HasSubstr("Give --input GENOME --input READS"));
    EXPECT_THAT(table_of({"", read}), HasSubstr("file0 has no bases"));
    EXPECT_THAT(table_of({genome_text, read + read, read}),
                ::testing::ContainsRegex("file1 has 2 reads but .*file2 has 1"));
    EXPECT_THAT(table_of({genome_text, ">long\n" + std::string(513, 'A')}),
                HasSubstr("file1:2: record 1 is longer than the limit of 512 bases"));
    EXPECT_THAT(table_of({genome_text, ">long\n" + std::string(512, 'A')}), HasSubstr("long\t*"));
    EXPECT_THAT(table_of({genome_text, read}, {{"scheme", "local"}}), HasSubstr("affine"));
    EXPECT_THAT(table_of({genome_text, read}, {{"threshold", "20"}}), HasSubstr("threshold"));
    EXPECT_THAT(table_of({genome_text, read}, {{"treshold", "-2"}}), HasSubstr("treshold"));
}

TEST(Import, WarnsOfMatesWithUnrelatedNames) {
    EXPECT_THAT(import_texts({genome_text, ">a/1\nA\n>b\nA\n", ">a/2\nA\n>b\nA\n"}).warnings,
                ElementsAre());
    EXPECT_THAT(import_texts({genome_text, ">a\nA\n>b\nA\n", ">a\nA\n>c\nA\n"}).warnings,
                ElementsAre(HasSubstr("pair 2 joins 'b' and 'c'")));
}

TEST(Shape, RefusesWhatTheTableCouldNotShow) {
    const Input input = generated({{"count", "3"}});
    Output output = serial::solve_originals(input);
    EXPECT_EQ(explain_shape(input, output), std::nullopt);
    output.results[1].second = {-1, 2001, 0};
    EXPECT_THAT(explain_shape(input, output), Optional(HasSubstr("read 1")));
    output.results.pop_back();
    EXPECT_THAT(explain_shape(input, output), Optional(HasSubstr("wrong size")));
}

TEST(Difference, NamesAMistakeAtEitherEndOfAWindow) {
    const Input input = generated({{"task", "mates"}, {"reads", "paired"}, {"count", "1"}});
    const Interval window = serial::window_of(input, input.hits.items[0], input.anchors[0]);
    Output expected = serial::solve_originals(input);
    expected.results[0].best = {-3, window.end};
    Output output = expected;
    output.results[0].best = {-4, window.end - 1};
    EXPECT_THAT(explain_difference(input, expected, output), Optional(HasSubstr("n + 1 sinks")));
    output.results[0].best = {0, window.begin};
    EXPECT_THAT(explain_difference(input, expected, output), Optional(HasSubstr("first column")));
}

TEST(Rules, AreJudgedFromTheCounters) {
    const Input input = generated({{"count", "100"}, {"pool", "10"}});
    const auto judged = [&](double launches, double largest, double fetched) {
        Counters counters;
        counters.add(cuda_counter::launches, launches);
        counters.add(cuda_counter::largest_launch, largest);
        counters.add(cuda_counter::bytes_to_host, fetched);
        return broken_rule(input, counters);
    };
    EXPECT_EQ(broken_rule(input, {.values = {}, .measurable = {cuda_counter::launches.name}}),
              std::nullopt);
    EXPECT_EQ(judged(30, 128, 80), std::nullopt);
    EXPECT_THAT(judged(0, 0, 0), Optional(HasSubstr("Rule 1")));
    EXPECT_THAT(judged(30, 128, 9000), Optional(HasSubstr("Rule 1")));
    EXPECT_THAT(judged(30, 1, 80), Optional(HasSubstr("Rule 2")));
    EXPECT_THAT(judged(2, 128, 4), Optional(HasSubstr("Rule 3")));
}

/// A timed case in small.
Input timed_input(Values settings, int repeat = 0) {
    settings.insert({{"count", "200"},
                     {"copies", "4"},
                     {"genome_bases", "200000"},
                     {"shortest", "150"},
                     {"longest", "150"},
                     {"substitutions", "0.01"},
                     {"gaps", "0.001"}});
    CaseSpec spec{.name = "", .settings = {settings}, .files = {}, .repeat = repeat};
    Input input = generate_originals(spec);
    choose_layout(spec, input);
    return input;
}

TEST(Layout, HasNewReadsWithinARepeatAndAcrossRepeats) {
    std::set<Bases> seen;
    for (const int repeat : {0, 1}) {
        Input input = timed_input({}, repeat);
        lay_out(input);
        ASSERT_EQ(input.reads.size(), 800);
        for (std::uint32_t read = 0; read < input.reads.size(); ++read) {
            seen.insert(input.string(2 * read));
        }
    }
    EXPECT_GE(seen.size(), 1590);  // Two reads without errors may start at one place.
}

TEST(Layout, HasTheHitsOfTheWholeSearchButForAFew) {
    Input input = timed_input(
        {{"reads", "paired"}, {"shortest_fragment", "250"}, {"longest_fragment", "450"}});
    lay_out(input);
    Input searched = input;
    find_hits(searched);
    const auto as_set = [](const Input& one) {
        std::set<std::array<std::uint32_t, 4>> hits;
        for (const Hit& hit : one.hits.items) {
            hits.insert({hit.string_id, hit.seed, hit.row, hit.location});
        }
        return hits;
    };
    EXPECT_TRUE(std::ranges::includes(as_set(searched), as_set(input)));
    EXPECT_GE(as_set(input).size(), searched.hits.items.size() * 98 / 100);
    EXPECT_GE(serial::solve_originals(input).count, 780);
}

TEST(Layout, ShowsOneWrongResultAfterARightAnswer) {
    for (const Values& settings : {Values{}, Values{{"task", "hits"}, {"hits_each", "2"}}}) {
        const Input input = timed_input(settings);
        Input whole = input;
        lay_out(whole);
        Output output = serial::solve_originals(whole);
        SpotCheck spot_check;
        EXPECT_EQ(explain_shape(input, output), std::nullopt);
        EXPECT_EQ(compare_fresh_reads(input, output, spot_check), std::nullopt);
        ++output.count;
        EXPECT_THAT(compare_fresh_reads(input, output, spot_check), Optional(HasSubstr("count")));
        --output.count;
        ++(output.results.empty() ? output.alignments[401] : output.results[401].best).sink;
        EXPECT_THAT(compare_fresh_reads(input, output, spot_check), Optional(HasSubstr("sink")));
    }
}

TEST(Shrink, EndsInOneHitOfOneBase) {
    for (const std::size_t preferred : {0, 1}) {
        Input input = generated({{"task", "hits"},
                                 {"count", "9"},
                                 {"hits_each", "3"},
                                 {"records", "4"},
                                 {"at_ends", "0.5"}});
        for (auto smaller = smaller_inputs(input); !smaller.empty();
             smaller = smaller_inputs(input)) {
            input = smaller[preferred % smaller.size()];
            EXPECT_EQ(explain_shape(input, serial::solve_originals(input)), std::nullopt);
        }
        EXPECT_THAT(describe_input(input), HasSubstr("1 read with 1 hit"));
        EXPECT_EQ(input.reads.items.size(), 1U);
        EXPECT_LE(input.genome.items.size(), std::size_t{band_width});
    }
}

}  // namespace
}  // namespace strand::aligner
