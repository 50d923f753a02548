#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>
#include <sstream>

#include "grader/support/errors.hpp"
#include "grader/support/files.hpp"
#include "minimizers/grading/inputs.hpp"
#include "minimizers/grading/judging.hpp"
#include "minimizers/grading/serial.hpp"

namespace strand::minimizers {
namespace {

using ::testing::HasSubstr;
using ::testing::Optional;
using ::testing::ThrowsMessage;
using Rows = std::vector<std::vector<kmer_t>>;

/// A user's files, with the given contents.
class Files {
public:
    Input import(const std::vector<std::string>& contents, const Settings& settings = {},
                 Pieces<Input>* pieces = nullptr) {
        CaseSpec spec;
        spec.settings = settings;
        for (const std::string& text : contents) {
            spec.files.push_back(folder_.path() / ("file" + std::to_string(spec.files.size())));
            write_file(spec.files.back(), text);
        }
        return import_input(spec, warnings, pieces);
    }

    std::vector<std::string> warnings;

private:
    TemporaryDirectory folder_;
};

/// The example of the handouts.
Input example() {
    return Files().import({"3\nGATTAC\nCG\nAAAAC\n"}, {{{"modulus", "5"}}});
}

Input generated(std::map<std::string, std::string> settings, int repeat = 0) {
    CaseSpec spec;
    spec.settings.values = std::move(settings);
    spec.seed = 1;
    spec.repeat = repeat;
    return generate_input(spec);
}

Finding assess(const Input& input, const MinimizerLists& lists) {
    Output output;
    output.lists = lists;
    const Finding shape = check_lists_shape(input, output);
    return shape ? shape : compare_lists(input, output);
}

TEST(Oracle, SolvesTheHandoutsExample) {
    const MinimizerLists lists = right_answer(example()).lists;
    EXPECT_EQ(lists.values, (Array<kmer_t>{35, 15, 60, 0, 0}));
    EXPECT_EQ(lists.offsets, (Array<offset_t>{0, 3, 3, 5}));
    EXPECT_EQ(to_csr(to_vectors(lists)), lists);
    std::ostringstream text;
    write_lists(lists, text);
    EXPECT_EQ(text.str(), "35 15 60 \n-1 \n0 0 \n");
}

TEST(Oracle, UsesAll32Bits) {
    const Input input = Files().import({"16\nTTTTTTTTTTTTTTTTA\n"}, {{{"modulus", "1"}}});
    std::ostringstream text;
    write_lists(right_answer(input).lists, text);
    EXPECT_EQ(text.str(), "4294967295 4294967292 \n");
}

TEST(Import, ReadsFilesInTurnAndWarnsOnce) {
    Files files;
    const Input input = files.import({">a\nacgu\n>b\nNN\n", "4\nTNT\n", "@c\nGG\n+\nII\n"});
    EXPECT_EQ(to_vectors(input.reads),
              (std::vector<std::vector<base_t>>{{0, 1, 2, 3}, {0, 0}, {3, 0, 3}, {2, 2}}));
    EXPECT_EQ(input.parameters.k, 4U);
    EXPECT_THAT(files.warnings, ::testing::ElementsAre(HasSubstr("3 letters")));
}

struct TinyPieces : Pieces<Input> {
    [[nodiscard]] std::size_t wanted_bytes() const override { return 15; }
    void add(Input piece, std::optional<double> /*share_read*/) override {
        all.push_back(std::move(piece));
    }
    std::vector<Input> all;
};

TEST(Import, CutsPiecesAcrossFilesWithTheKOfALaterOne) {
    Files files;
    TinyPieces pieces;
    const Input last = files.import({">a\nacgtacgt\n>b\nNN\n", "4\nTNT\nC\n"}, {}, &pieces);
    using Bases = std::vector<std::vector<base_t>>;
    ASSERT_EQ(pieces.all.size(), 2U);
    EXPECT_EQ(pieces.all[0].parameters.k, 4U);
    EXPECT_EQ(to_vectors(pieces.all[1].reads), (Bases{{0, 0}, {3, 0, 3}}));
    EXPECT_EQ(to_vectors(last.reads), (Bases{{1}}));
    EXPECT_THAT(files.warnings, ::testing::ElementsAre(HasSubstr("3 letters")));
}

TEST(Import, HoldsPiecesBackUntilALaterPipeHasGivenItsK) {
    using Bases = std::vector<std::vector<base_t>>;
    for (const auto& [first_line, k] : {std::pair{"4\n", 4U}, {"", 15U}}) {
        std::vector<Descriptor> pipes;
        CaseSpec spec;
        for (const std::string& text : {std::string(">a\nacgtacgt\n>b\nCCCCCCCC\n>c\nGG\n"),
                                        std::string("A\n"), first_line + std::string("TT\n")}) {
            std::array<int, 2> ends{};
            checked(::pipe(ends.data()), "make a pipe");
            write_all(Descriptor(ends[1]).get(), text.data(), text.size());
            spec.files.push_back(path_of(pipes.emplace_back(ends[0])));
        }
        TinyPieces pieces;
        std::vector<std::string> warnings;
        Input last = import_input(spec, warnings, &pieces);
        pieces.all.push_back(std::move(last));
        Bases reads;
        for (const Input& piece : pieces.all) {
            EXPECT_EQ(piece.parameters.k, k);
            std::ranges::copy(to_vectors(piece.reads), std::back_inserter(reads));
        }
        EXPECT_EQ(pieces.all.size(), 4U);
        EXPECT_EQ(reads,
                  (Bases{{0, 1, 2, 3, 0, 1, 2, 3}, {1, 1, 1, 1, 1, 1, 1, 1}, {2, 2}, {0}, {3, 3}}));
    }
}

TEST(Import, SettingOverridesTheFilesK) {
    EXPECT_EQ(Files().import({"4\nACGT\n", "99\nACGT\n"}, {{{"k", "2"}}}).parameters.k, 2U);
    EXPECT_EQ(Files().import({"ACGT\n"}).parameters.k, 15U);
}

TEST(Import, RefusesWhatItCannotUse) {
    const auto refused = [](const std::vector<std::string>& contents, const Settings& settings,
                            const char* phrase) {
        EXPECT_THAT([&] { Files().import(contents, settings); },
                    ThrowsMessage<InputError>(HasSubstr(phrase)));
    };
    refused({"4\nACGT\n", "5\nACGT\n"}, {}, "--set k=");
    refused({"ACGT\n"}, {{{"k", "17"}}}, "from 1 to 16");
    refused({"ACGT\n"}, {{{"modulus", "0"}}}, "from 1 to 4294967295");
    refused({"ACGT\n"}, {{{"modulo", "3"}}}, "no setting named");
}

TEST(Compare, NamesThePlaceAndTheCause) {
    const Input input = example();
    const auto complaint = [&](const Rows& rows) { return assess(input, to_csr(rows)); };
    EXPECT_EQ(complaint({{35, 15, 60}, {}, {0, 0}}), std::nullopt);
    EXPECT_THAT(complaint({{35, 16, 60}, {}, {0, 0}}),
                Optional(HasSubstr("Read 0 (6 bases), entry 1 of its list: expected 15 (ATT at "
                                   "position 1), but got 16. That is not a multiple")));
    EXPECT_THAT(complaint({{35, 15}, {60}, {0, 0}}), Optional(HasSubstr("in the offsets")));
    EXPECT_THAT(complaint({{60, 15, 35}, {}, {0, 0}}), Optional(HasSubstr("wrong order")));
    EXPECT_THAT(complaint({{35, 15, 60, 5}, {}, {0, 0}}), Optional(HasSubstr("past the end")));
    EXPECT_THAT(complaint({{35, 15, 575}, {}, {0, 0}}), Optional(HasSubstr("mask")));
    EXPECT_THAT(complaint({{35, 15, 60}, {}, {0, 0, 0}}), Optional(HasSubstr("expected the end")));
}

TEST(Compare, RefusesEveryBrokenShape) {
    for (const Array<offset_t>& offsets : std::vector<Array<offset_t>>{
             {}, {0, 3, 5}, {1, 3, 3, 5}, {0, 3, 2, 5}, {0, 3, 3, 6}, {0, UINT64_MAX, 3, 5}}) {
        EXPECT_THAT(assess(example(), {{35, 15, 60, 0, 0}, offsets}),
                    Optional(HasSubstr("offset")));
    }
}

TEST(Compare, SuspectsSpareRoomAndUnwrittenBytes) {
    EXPECT_THAT(assess(example(), {{35, 15, 60, 0, 0, 1}, {0, 3, 3, 5}}),
                Optional(HasSubstr("spare room")));
    EXPECT_EQ(compare_columns("counts", {2}, {UINT64_MAX}), "counts[0] is -1, but should be 2.");
    EXPECT_EQ(compare_columns("offsets", {2}, {0xa5a5a5a500000002}),
              "offsets[0] is 0xa5a5a5a500000002, but should be 2. Were all of its bytes written?");
}

TEST(Describe, GivesAllThatItTakesToWorkTheCaseByHand) {
    Input input = example();
    input.workers = 2;
    EXPECT_EQ(describe_input(input),
              "k = 3, modulus = 5, 2 workers, 3 reads, 13 bases\nread 0: GATTAC\nread 1: CG\nread "
              "2: AAAAC");
}

TEST(Split, IsJudgedByCoverAndByKmers) {
    const Input input = generated({{"reads", "10"}, {"longest", "24"}});
    const auto complaint = [&](const std::vector<Range>& ranges) {
        return check_split(input, ranges, "range");
    };
    EXPECT_EQ(complaint({{0, 4}, {4, 10}}), std::nullopt);
    EXPECT_THAT(complaint({{0, 3}, {3, 10}}),
                Optional(HasSubstr("range 1 holds 70 % of the k-mers")));
    EXPECT_THAT(complaint({{0, 4}, {5, 10}}), Optional(HasSubstr("should begin at 4")));
    EXPECT_THAT(complaint({{0, 5}, {5, 9}}),
                Optional(HasSubstr("leaves out 1 read: the last range ends at 9")));
    EXPECT_THAT(complaint({{0, 5}, {5, 4}}), Optional(HasSubstr("before it begins")));
    EXPECT_THAT(complaint({{0, 99}, {99, 10}}),
                Optional(HasSubstr("ends at 99, which is past the input's 10 reads")));
}

TEST(Layout, ChangesContentButNotWork) {
    const std::map<std::string, std::string> settings = {
        {"lengths", "skewed"}, {"bases", "3000"}, {"median", "40"}, {"repeat_to", "10000"}};
    const Input input = generated(settings);
    const Input next = generated(settings, 1);
    EXPECT_EQ(total_bases(input), 12000U);
    EXPECT_EQ(lay_out(input.reads, input.layout).values.size(), 12000U);
    EXPECT_EQ(next.reads.offsets, input.reads.offsets);
    EXPECT_THAT(compare_lists(next, right_answer(input)), Optional(HasSubstr("are wrong")));
}

TEST(Layout, HoldsNoStretchTwiceWithinARepeatOrAcrossRepeats) {
    constexpr std::size_t stretch = 30;
    std::set<std::string> seen;
    for (const int repeat : {0, 1}) {
        const Input input = generated({{"reads", "16"}, {"repeat_to", "30000"}}, repeat);
        const Reads reads = lay_out(input.reads, input.layout);
        EXPECT_EQ(reads.size(), total_reads(input));
        const std::string bases = spell(reads.values);
        for (std::size_t start = 0; start + stretch <= bases.size(); ++start) {
            ASSERT_TRUE(seen.insert(bases.substr(start, stretch)).second);
        }
        EXPECT_THAT(bases, HasSubstr(spell(lay_out_block(input.reads, input.layout, 5).values)));
    }
}

TEST(Layout, DigestsSeeValuesOrderAndRowsButNotPlace) {
    const auto of = [](const Rows& rows) { return digest(to_csr(rows), {0, rows.size()}); };
    const std::uint64_t right = of({{7, 0}, {14}});
    EXPECT_EQ(digest(to_csr(Rows{{1, 2}, {7, 0}, {14}}), {1, 3}), right);
    for (const Rows& wrong :
         std::vector<Rows>{{{0, 7}, {14}}, {{7}, {0, 14}}, {{7}, {14}}, {{7, 0}, {21}}}) {
        EXPECT_NE(of(wrong), right);
    }
}

TEST(Shrink, AlwaysComesToAnEnd) {
    Input input = generated({{"reads", "100"}, {"shortest", "0"}, {"longest", "300"}});
    for (auto smaller = smaller_inputs(input); !smaller.empty(); smaller = smaller_inputs(input)) {
        for (const Input& candidate : smaller) {
            ASSERT_LT(candidate.reads.size() + total_bases(candidate),
                      input.reads.size() + total_bases(input));
        }
        input = smaller.back();
    }
    EXPECT_EQ(input.reads.size(), 1U);
    EXPECT_LE(total_bases(input), input.parameters.k);
}

}  // namespace
}  // namespace strand::minimizers
