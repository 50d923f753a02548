// `strand run` against edit distances that were computed elsewhere.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "datasets/line_reader.hpp"
#include "grader/support/files.hpp"
#include "grader/support/process.hpp"
#include "grader/support/testing.hpp"

namespace strand {
namespace {

using Arguments = std::vector<std::string>;

/// The cells under `name` in a table with a header.
std::vector<std::string> column(std::string_view table, std::string_view name) {
    std::vector<std::string> cells;
    const std::vector<std::string_view> lines = split(table, '\n');
    const std::vector<std::string_view> header = split(lines.at(0), '\t');
    const std::size_t index = std::ranges::find(header, name) - header.begin();
    for (std::size_t line = 1; line < lines.size(); ++line) {
        cells.emplace_back(split(lines[line], '\t').at(index));
    }
    return cells;
}

class LambdaRun : public ::testing::Test {
protected:
    void SetUp() override {
        if (!fs::exists(data_ / "reads/lambda_sim_1.distance.txt")) {
            GTEST_SKIP() << "needs the simulated lambda reads in " << data_;
        }
    }

    [[nodiscard]] std::string table_of(const Arguments& reads, const Arguments& options) const {
        const fs::path output = folder_.path() / "table";
        Command command{{testing::strand_program(), "run", "hit-queues", "--output", output,
                         "--input", data_ / "genomes/lambda_virus.fa.gz"},
                        testing::source_directory()};
        for (const std::string& file : reads) {
            command.arguments.insert(command.arguments.end(), {"--input", file});
        }
        command.arguments.insert(command.arguments.end(), options.begin(), options.end());
        const Completed completed = run(command);
        EXPECT_TRUE(completed.succeeded()) << completed.output;
        return read_file(output);
    }

    [[nodiscard]] std::string reads(int mate) const {
        return data_ / "reads" / ("lambda_sim_" + std::to_string(mate) + ".fq.gz");
    }

    [[nodiscard]] std::string first_reads(int mate, int count) const {
        datasets::LineReader lines(reads(mate));
        std::string text;
        for (int line = 0; line < 4 * count; ++line) {
            text.append(lines.next_line().value_or("")).push_back('\n');
        }
        const fs::path path = folder_.path() / ("mate" + std::to_string(mate));
        write_file(path, text);
        return path;
    }

    [[nodiscard]] std::string distances() const {
        return read_file(data_ / "reads/lambda_sim_1.distance.txt");
    }

private:
    fs::path data_ = testing::shared_directory() / "data";
    TemporaryDirectory folder_;
};

TEST_F(LambdaRun, FindsTheExactDistanceOfNearlyEveryReadAndNeverLess) {
    const std::string table = table_of({reads(1)}, {"--serial"});
    const std::vector<std::string> scores = column(table, "score");
    const std::vector<std::string> exact = column("distance\n" + distances(), "distance");
    ASSERT_EQ(scores.size(), exact.size());
    int equal = 0;
    for (std::size_t read = 0; read < scores.size(); ++read) {
        if (scores[read] != "*") {
            EXPECT_GE(-std::stoi(scores[read]), std::stoi(exact[read])) << "read " << read;
            equal += -std::stoi(scores[read]) == std::stoi(exact[read]) ? 1 : 0;
        }
    }
    EXPECT_GE(equal, 9350);
    // 9,430 reads have a hit, and three of them overhang the genome by more than the band allows.
    EXPECT_EQ(std::ssize(scores) - std::ranges::count(scores, "*"), 9427);
    EXPECT_TRUE(table_of({reads(1)}, {"--reference", "tuned"}) == table);
}

TEST_F(LambdaRun, PlacesNearlyEveryPair) {
    const std::string table = table_of({reads(1), reads(2)}, {"--serial"});
    EXPECT_EQ(std::ranges::count(column(table, "placed"), "yes"), 9415);
    EXPECT_TRUE(table_of({reads(1), reads(2)}, {"--reference", "tuned"}) == table);
}

TEST_F(LambdaRun, GivesOneResultForAnyPoolAndShare) {
    const Arguments files{first_reads(1, 100), first_reads(2, 100)};
    const std::string table = table_of(files, {"--serial", "--set", "scheme=affine"});
    for (const char* setting : {"pool=13", "hits_per_read=1", "hits_per_read=64"}) {
        EXPECT_EQ(
            table_of(files, {"--reference", "tuned", "--set", "scheme=affine", "--set", setting}),
            table);
    }
}

}  // namespace
}  // namespace strand
