#include "datasets/sequences.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "datasets/block_buffer.hpp"
#include "datasets/clean_records.hpp"
#include "datasets/random.hpp"
#include "datasets/sequence_reader.hpp"
#include "datasets/test_files.hpp"
#include "grader/support/sha256.hpp"
#include "grader/support/testing.hpp"
#include "grader/support/text.hpp"

namespace strand::datasets {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::InputFile;
using ::testing::Not;
using ::testing::StartsWith;
using Strings = std::vector<std::string>;

SequenceFile parse(std::string_view contents, const ReadOptions& options = {}) {
    return read_sequences(InputFile(contents).path(), options);
}

std::string refusal_at(const fs::path& path, const ReadOptions& options = {}) {
    return testing::refusal(path, [&](const fs::path& file) { read_sequences(file, options); });
}

std::string refusal_of(std::string_view contents, const ReadOptions& options = {}) {
    return refusal_at(InputFile(contents).path(), options);
}

Strings texts_of(std::string_view contents, Alphabet alphabet = Alphabet::letters) {
    const Sequences sequences = parse(contents, {.alphabet = alphabet}).sequences;
    Strings texts;
    for (std::size_t index = 0; index < sequences.size(); ++index) {
        texts.emplace_back(sequences[index].begin(), sequences[index].end());
    }
    return texts;
}

TEST(Sequences, TellsTheFormatAndKeepsNames) {
    const SequenceFile fasta = parse("\n> one two\nAC\nG\n>\n>three\tx\nT", {.keep_names = true});
    EXPECT_EQ(fasta.format, Format::fasta);
    EXPECT_THAT(fasta.names, ElementsAre("one", "", "three"));
    EXPECT_THAT(fasta.sequences.letters, ElementsAre(0, 1, 2, 3));
    EXPECT_THAT(fasta.sequences.offsets, ElementsAre(0, 3, 3, 4));

    const SequenceFile fastq = parse("@a len=1\nC\n+a len=9\n@\n@b\n\n+", {.keep_names = true});
    EXPECT_EQ(fastq.format, Format::fastq);
    EXPECT_THAT(fastq.names, ElementsAre("a", "b"));
    EXPECT_THAT(fastq.sequences.offsets, ElementsAre(0, 1, 1));

    const SequenceFile plain = parse("AC\n\n GT \n", {.keep_names = true});
    EXPECT_EQ(plain.format, Format::plain);
    EXPECT_THAT(plain.names, ElementsAre("1", "2"));
    EXPECT_EQ(plain.k, std::nullopt);

    EXPECT_TRUE(parse(">a\nA\n").names.empty());
    EXPECT_THAT(parse(">a\u00A0b\n", {.keep_names = true}).names, ElementsAre("a"));
    EXPECT_THAT(parse("").warning.value_or(""), HasSubstr("input: the file holds no sequences"));
    EXPECT_TRUE(parse(" \r\n\n").sequences.empty());
}

TEST(Sequences, ReadsAndChecksK) {
    EXPECT_EQ(parse("\uFEFF\n 16 \r\nACGT").k, 16);
    EXPECT_EQ(parse("1").k, 1);
    for (const std::string k : {"0", "17", "-3", "99999999999"}) {
        EXPECT_EQ(refusal_of(k + "\nA\n"), "input:1: k is " + k + ", but it must be from 1 to 16");
    }
    const SequenceFile ignored = parse("31\nACGT\n", {.ignore_k = true});
    EXPECT_EQ(ignored.k, std::nullopt);
    EXPECT_EQ(ignored.sequences.size(), 1);
    EXPECT_THAT(refusal_of("4\n5\n"), StartsWith("input:2: the character '5'"));
}

TEST(Sequences, StoresEachAlphabet) {
    const SequenceFile dna = parse("aCgTuUnR");
    EXPECT_THAT(dna.sequences.letters, ElementsAre(0, 1, 2, 3, 3, 3, 0, 0));
    EXPECT_THAT(dna.warning.value_or(""), HasSubstr("input: 2 ambiguous bases"));
    EXPECT_EQ(parse("ACGU").warning, std::nullopt);

    const SequenceFile with_n = parse("TNRYSWKMBDHV", {.alphabet = Alphabet::dna_with_n});
    EXPECT_EQ(with_n.ambiguous_count, 11);
    EXPECT_EQ(std::ranges::count(with_n.sequences.letters, code_n), 11);
    EXPECT_EQ(with_n.warning, std::nullopt);

    EXPECT_THAT(texts_of(">a\nbanaNuz"), ElementsAre("BANANUZ"));
    EXPECT_THAT(texts_of(">a\nm-k.*", Alphabet::residues), ElementsAre("M-K.*"));
    EXPECT_THAT(refusal_of(">a\nM-K", {.alphabet = Alphabet::letters}), HasSubstr("gaps"));
    EXPECT_THAT(codes_to_characters({0, 1, 2, 3, 4}), ElementsAre('A', 'C', 'G', 'T', 'N'));
}

TEST(Sequences, ErrorsGiveTheLineAndTheCause) {
    const std::vector<std::pair<std::string, std::string>> files{
        {">a\nAC\n\n  AXG\n", "input:4: the character 'X' at column 4 is not a DNA base"},
        {">a\nAC GT\n", "input:2: a space at column 3"},
        {">a\nAC\x1b\n", "input:2: byte 0x1B at column 3"},
        {">a\nAC>b\nGT\n", "input:2: the character '>' at column 3"},
        {"@a\nAC\n+\nI\n@b\nG\n+\nI\n", "input:4: record 'a' has 2 bases but 1 quality values"},
        {"@a\nAC\n+\n\n@bb\nG\n+\nI\n", "input:3: record 'a' has 2 bases but 0 quality values"},
        {"@a\nAC\n+\n@II\n", "input:4: record 'a' has 2 bases but 3 quality values"},
        {"@a\nACG\n+\nI I\n", "input:4: a space at column 2 is not a quality value"},
        {"@a\nAC\n+b\nII\n", "input:3: the '+' line names 'b' in record 'a'"},
        {"@a\nAC\n@b\n", "input:3: expected the '+' line of record 'a'"},
        {"@\x1b\nAC\n", "input:2: the file ends before the '+' line of record '\\x1"},
        {"@a\nA\n+\nI\nI\n", "input:5: expected '@'"},
        {"@HD\tVN:1.6\n", "input:1: the file is SAM"},
        {">" + std::string(2 << 20, 'a'), "input:1: the header is longer than the limit"},
    };
    for (const auto& [contents, message] : files) {
        EXPECT_THAT(refusal_of(contents), StartsWith(message));
    }
}

TEST(Sequences, TellsAProteinFromATypingError) {
    EXPECT_THAT(refusal_of(">p\nMKVLAAGIVELLQP*\n"), HasSubstr("protein"));
    EXPECT_THAT(refusal_of(">d\nACGTEACGT\n"), AllOf(HasSubstr("'E'"), Not(HasSubstr("protein"))));
}

TEST(Sequences, StopsAtTheLineThatPassesALimit) {
    const std::string file = ">a\nACG\n>b\nAC\nGT\n";
    EXPECT_EQ(refusal_of(file, {.max_letters = 7, .max_records = 2, .max_length = 4}),
              "(accepted)");
    EXPECT_THAT(refusal_of(file, {.max_letters = 6}),
                StartsWith("input:5: the file holds more than the limit of 6 bases"));
    EXPECT_THAT(refusal_of(file, {.max_records = 1}),
                StartsWith("input:3: the file holds more than the limit of 1 record"));
    EXPECT_THAT(refusal_of(file, {.max_length = 3}),
                StartsWith("input:5: record 2 is longer than the limit of 3 bases"));
}

TEST(Sequences, ReadsLinesOfSeveralPieces) {
    const std::string bases(2 << 20, 'G');
    const std::string qualities(bases.size(), '@');
    EXPECT_TRUE(texts_of("@a\n" + bases + " \n+\n" + qualities + "\n@b\nC\n+\nI") ==
                Strings({bases, "C"}));
    EXPECT_THAT(refusal_of("A\n" + bases + "GX"),
                StartsWith("input:2: the character 'X' at column 2097154"));
    EXPECT_THAT(refusal_of(bases.substr(1) + " G"),
                StartsWith("input:1: a space at column 2097152"));
}

/// The choices that a program or an editor makes when it saves records.
struct Style {
    bool fastq = false;
    std::size_t width = 0;
    std::string line_end;

    std::string wrap(const std::string& text) const {
        std::string lines;
        for (std::size_t start = 0; start < text.size(); start += width) {
            lines += text.substr(start, width) + line_end;
        }
        return lines;
    }
};

std::string any_text(std::size_t length, std::string characters) {
    return *rc::gen::container<std::string>(length, rc::gen::elementOf(std::move(characters)));
}

RC_GTEST_PROP(Sequences, EveryWayOfSavingGivesTheSameReads,
              (bool fastq, bool marked, bool final_newline, bool compress)) {
    const Style style{fastq, *rc::gen::inRange<std::size_t>(1, 50),
                      *rc::gen::element<std::string>("\n", "\r\n", "\r", "\n\n", " \t\n")};
    Strings reads(*rc::gen::inRange<std::size_t>(1, 8));
    std::string text = marked ? "\uFEFF" : "";
    for (std::string& read : reads) {
        read = any_text(*rc::gen::inRange<std::size_t>(0, 60), "ACGTNacgtn");
        text += (style.fastq ? "@read" : ">read") + style.line_end + style.wrap(read);
        if (style.fastq) {
            text += "+" + style.line_end + style.wrap(any_text(read.size(), "@+>!~"));
        }
        std::ranges::transform(read, read.begin(), [](char base) { return std::toupper(base); });
    }
    if (!final_newline) {
        text.resize(text.size() - style.line_end.size());
    }
    RC_ASSERT(texts_of(compress ? testing::gzip(text) : text) == reads);
}

RC_GTEST_PROP(Sequences, ACutInsideAFastqRecordIsRefused, ()) {
    const std::string read = any_text(*rc::gen::inRange<std::size_t>(1, 30), "ACGT");
    const std::string record = "@r\n" + read + "\n+r\n" + any_text(read.size(), "@+I");
    const std::string cut = record.substr(0, *rc::gen::inRange<std::size_t>(1, record.size()));
    RC_ASSERT(refusal_of(record + "\n" + cut).ends_with("truncated"));
}

/// Records in the usual layout, with the qualities that are easiest to mistake for other lines.
std::string usual_file(Random& random, Format format, const std::string& line_end) {
    const auto draw = [&](std::size_t length, std::string_view characters) {
        std::string text(length, ' ');
        std::ranges::generate(text, [&] { return characters[random.below(characters.size())]; });
        return text;
    };
    std::string text;
    for (int record = 0; record < 60; ++record) {
        const std::string bases =
            draw(random.below(50), random.chance(0.2) ? "ACGTUNacgtr" : "ACGT");
        const std::string name = "r" + std::to_string(record) + " more";
        const Strings lines = format == Format::fastq
                                  ? Strings{"@" + name, bases, record % 2 == 0 ? "+" : "+" + name,
                                            draw(bases.size(), "@+>A")}
                              : format == Format::fasta ? Strings{">" + name, bases, bases}
                                                        : Strings{bases};
        for (const std::string& line : lines) {
            text += line + line_end;
        }
    }
    return text;
}

/// All that a reader gives, or its refusal.
std::string outcome_of(const fs::path& path, const ReadOptions& options) {
    try {
        const SequenceFile file = read_sequences(path, options);
        return ::testing::PrintToString(
                   std::tuple(file.ambiguous_count, file.warning,
                              fmt::format("{} {}", fmt::join(file.sequences.offsets, " "),
                                          fmt::join(file.names, " ")))) +
               std::string(file.sequences.letters.begin(), file.sequences.letters.end());
    } catch (const InputError& error) {
        return error.what();
    }
}

// The parser alone reads a file of one block.
TEST(Blocks, ChangeNeitherTheSequencesNorAnyError) {
    const Strings slips = {"", "\r", "\n", " ", "@", "+", ">", "X", "A", "\uFEFF", "\xff"};
    Random random(1);
    for (int round = 0; round < 600; ++round) {
        std::string text = usual_file(random, Format(round % 3), round % 4 == 0 ? "\r\n" : "\n");
        const std::size_t place = random.below(text.size());
        text.replace(round % 2 == 0 ? place : text.find('\n', place) + random.below(2),
                     random.below(2), slips[random.below(slips.size())]);
        const InputFile file(round % 7 == 0    ? testing::gzip(text)
                             : round % 29 == 0 ? testing::bgzip(text, 200)
                                               : text);
        const auto limit = [&](std::uint64_t most) {
            return random.chance(0.1) ? random.below(most) : 9999;
        };
        ReadOptions options = {.alphabet = Alphabet(random.below(4)),
                               .keep_names = true,
                               .max_letters = limit(1500),
                               .max_records = limit(60),
                               .max_length = limit(100)};
        const std::string whole = outcome_of(file.path(), options);
        options.block_bytes = 300 + random.below(500);
        ASSERT_EQ(outcome_of(file.path(), options), whole) << "in round " << round;
    }
}

TEST(Blocks, OfUsualFilesAreCleanButForTheirEnds) {
    Random random(2);
    for (const Format format : {Format::fasta, Format::fastq, Format::plain}) {
        for (const char* line_end : {"\n", "\r\n"}) {
            const std::string block = usual_file(random, format, line_end).substr(3);
            CleanRecords records;
            find_clean_records(block, format, {}, records);
            EXPECT_LT(records.begin + (block.size() - records.end), 250);
        }
    }
}

TEST(Blocks, OfBgzipShowDamageAndIgnoreAWrongSize) {
    Random random(3);
    const std::string text = usual_file(random, Format::fastq, "\n");
    const std::string packed = testing::bgzip(text, 200);
    const std::size_t member = packed.find("\x1f\x8b\x08\x04", packed.size() / 2);
    const auto with_flipped = [&](std::size_t place) {
        std::string changed = packed;
        changed[place] ^= 1;
        return changed;
    };
    const ReadOptions options = {.block_bytes = 1000};
    EXPECT_TRUE(parse(with_flipped(member + 16), options).sequences == parse(text).sequences);
    EXPECT_THAT(refusal_of(with_flipped(member - 4), options), HasSubstr("incorrect length check"));
    EXPECT_THAT(refusal_of(with_flipped(member - 8), options), HasSubstr("incorrect data check"));
    EXPECT_THAT(refusal_of(packed.substr(0, member + 30), options), HasSubstr("truncated"));
}

TEST(Stretches, MakePiecesOfWholeSequences) {
    const std::string giant(1 << 20, 'C');
    const InputFile file(">a\nAC\n>b\nG\n>c\n" + giant + "\n" + giant + "\n>d\n>e\nT\n>f\nACGTA\n");
    std::vector<std::vector<std::uint64_t>> offsets;
    Sequences piece;
    SequenceReader(file.path(), {}).read([&](const Stretch& stretch) {
        stretch.append_to(piece.letters, piece.offsets, 20, [&] {
            EXPECT_EQ(piece.letters.size(), piece.offsets.back());
            offsets.push_back(std::exchange(piece, {}).offsets);
        });
    });
    EXPECT_THAT(offsets, ElementsAre(ElementsAre(0, 2, 3, 3 + 2 * giant.size())));
    EXPECT_THAT(piece.offsets, ElementsAre(0, 0, 1, 6));
    EXPECT_THAT(piece.letters, ElementsAre(3, 0, 1, 2, 3, 0));
}

RC_GTEST_PROP(BlockBuffer, JoinsItsBlocksInOrder, (const std::vector<std::uint8_t>& requests)) {
    BlockBuffer<int, 16 * sizeof(int)> buffer;
    int count = 0;
    for (const std::uint8_t wanted : requests) {
        for (int& element : buffer.extend(wanted + 1)) {
            element = count++;
        }
    }
    std::vector<int> expected(count);
    std::iota(expected.begin(), expected.end(), 0);
    RC_ASSERT(buffer.size() == expected.size());
    const std::vector<int> joined = std::move(buffer).join();
    RC_ASSERT(joined == expected);
}

TEST(Samples, HoldWhatTheirReadmeSays) {
    const fs::path folder = testing::source_directory() / "datasets/samples";
    const SequenceFile illumina = read_sequences(folder / "illumina.fq.gz");
    EXPECT_EQ(illumina.sequences.size(), 4000);
    EXPECT_EQ(illumina.sequences.letters.size(), 600'000);
    EXPECT_EQ(illumina.ambiguous_count, 9);
    const Sequences nanopore = read_sequences(folder / "nanopore.fq.gz").sequences;
    EXPECT_EQ(nanopore.size(), 250);
    EXPECT_EQ(nanopore.letters.size(), 1'070'106);

    const auto hash_of = [&](const char* name) {
        const Letters text =
            read_sequences(folder / name, {.alphabet = Alphabet::letters}).sequences.letters;
        return sha256(std::string(text.begin(), text.end()));
    };
    EXPECT_EQ(hash_of("lambda.fa.gz"),
              "36432a40f602258d19ae7c8152ddbc30390b559f2859c01d7047c77b048c71b3");
    EXPECT_EQ(hash_of("ecoli.fa.gz"),
              "b1d61ce0fac63311a301966a65d052c8061b6747afc537f879192027f14308f1");
}

TEST(Specimens, GetTheirListedVerdicts) {
    const fs::path folder = testing::shared_directory() / "data/formats";
    if (!fs::exists(folder)) {
        GTEST_SKIP() << "the format specimens are not in " << folder;
    }
    const std::string table = read_file(folder / "EXPECTED.tsv");
    const std::vector<std::string_view> rows = split(table, '\n');
    ASSERT_GT(rows.size(), 1);
    for (const std::string_view row : std::span(rows).subspan(1)) {
        const std::vector<std::string_view> cells = split(row, '\t');
        const fs::path path = folder / cells.at(0);
        SCOPED_TRACE(path);
        const ReadOptions syntax_only{.alphabet = Alphabet::residues};
        if (cells.at(1) == "valid") {
            const Sequences sequences = read_sequences(path, syntax_only).sequences;
            EXPECT_EQ(std::to_string(sequences.size()), cells.at(2));
            EXPECT_EQ(std::to_string(sequences.letters.size()), cells.at(3));
        } else {
            EXPECT_THAT(refusal_at(path, syntax_only), ::testing::MatchesRegex("[^:]+:[0-9]+: .+"));
        }
    }
    for (const char* protein : {"aster.fasta", "f001.fasta", "fa01.fasta"}) {
        EXPECT_THAT(refusal_at(folder / "fasta/valid" / protein), HasSubstr("protein"));
    }
}

}  // namespace
}  // namespace strand::datasets
