// `strand run` against suffix arrays that were computed elsewhere.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>

#include "datasets/test_files.hpp"
#include "grader/support/process.hpp"
#include "grader/support/sha256.hpp"
#include "grader/support/testing.hpp"

namespace strand {
namespace {

using ::testing::HasSubstr;

class SuffixSortRun : public ::testing::Test {
protected:
    Completed run_on(const fs::path& input, const std::vector<std::string>& options) const {
        Command command{{testing::strand_program(), "run", "suffix-sort", "--input", input,
                         "--output", output_file()},
                        testing::source_directory()};
        command.arguments.insert(command.arguments.end(), options.begin(), options.end());
        return run(command);
    }

    std::string output_of(const fs::path& input, const std::vector<std::string>& options) const {
        const Completed completed = run_on(input, options);
        EXPECT_TRUE(completed.succeeded()) << completed.output;
        return completed.succeeded() ? read_file(output_file()) : "";
    }

    fs::path output_file() const { return folder_.path() / "output"; }

private:
    TemporaryDirectory folder_;
};

/// The hash of a listing's positions as little-endian 32-bit numbers.
std::string hash_of_array(std::string_view listing) {
    std::string bytes;
    for (const std::string_view line : split(listing, '\n')) {
        const auto position = parse_number<std::uint32_t>(line).value_or(UINT32_MAX);
        for (int shift = 0; shift < 32; shift += 8) {
            bytes += static_cast<char>(position >> shift);
        }
    }
    return sha256(bytes);
}

fs::path sample(const char* name) {
    return testing::source_directory() / "datasets/samples" / name;
}

TEST_F(SuffixSortRun, TunedReproducesLambda) {
    EXPECT_EQ(hash_of_array(output_of(sample("lambda.fa.gz"), {"--reference", "tuned"})),
              "f6e025baa45da44f0af337e5e947f8a16cfb4b73db821a96a9eab1556c3d5d04");
}

TEST_F(SuffixSortRun, SerialReproducesEColi) {
    EXPECT_EQ(hash_of_array(output_of(sample("ecoli.fa.gz"), {"--serial"})),
              "84e190cd8f3ac9feeb77b570586c037c630cc75d148cfd91cc295deafa1a6793");
}

TEST_F(SuffixSortRun, ShowsTheSuffixesOfJoinedRecords) {
    const testing::InputFile genome(">one\ntac\n>two\nACA\n");
    for (const char* task : {"task=comparison", "task=doubling", "task=fastest"}) {
        EXPECT_EQ(output_of(genome.path(),
                            {"--reference", "tuned", "--set", task, "--set", "show=suffixes"}),
                  "5\tA\n3\tACA\n1\tACACA\n4\tCA\n2\tCACA\n0\tTACACA\n");
    }
}

TEST_F(SuffixSortRun, RefusesBadSettingsAndLeavesNoOutput) {
    for (const std::string key : {"show", "task", "colour"}) {
        const Completed completed =
            run_on(sample("lambda.fa.gz"), {"--serial", "--set", key + "=pairs"});
        EXPECT_EQ(completed.status, 2);
        EXPECT_THAT(completed.output, HasSubstr(key));
        EXPECT_FALSE(fs::exists(output_file()));
    }
}

}  // namespace
}  // namespace strand
