// `strand run` against listings that were computed elsewhere, and against bad requests.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fmt/format.h>

#include "datasets/test_files.hpp"
#include "grader/support/process.hpp"
#include "grader/support/sha256.hpp"
#include "grader/support/testing.hpp"

namespace strand {
namespace {

using ::testing::HasSubstr;
using Options = std::vector<std::string>;

class ItemsetRun : public ::testing::Test {
protected:
    Completed run_on(const fs::path& input, std::string_view min_support, Options options) const {
        options.insert(options.begin(), {testing::strand_program(), "run", "itemset-support",
                                         "--input", input, "--output", output_file(), "--set",
                                         fmt::format("min_support={}", min_support)});
        return run({options, testing::source_directory()});
    }

    std::string listing(const fs::path& input, std::string_view min_support,
                        const Options& options) const {
        const Completed completed = run_on(input, min_support, options);
        EXPECT_TRUE(completed.succeeded()) << completed.output;
        return completed.succeeded() ? read_file(output_file()) : "";
    }

    void expect_refusal(const fs::path& input, std::string_view min_support,
                        const std::string& phrase) const {
        const Completed completed = run_on(input, min_support, {"--reference", "tuned"});
        EXPECT_EQ(completed.status, 2) << input << " at " << min_support;
        EXPECT_THAT(completed.output, HasSubstr(phrase));
        EXPECT_FALSE(fs::exists(output_file()));
    }

    fs::path output_file() const { return folder_.path() / "output"; }

private:
    TemporaryDirectory folder_;
};

class ItemsetRealFiles : public ItemsetRun {
protected:
    void SetUp() override {
        if (!fs::exists(data("chess.dat"))) {
            GTEST_SKIP() << "the public transaction files are not in " << data("");
        }
    }

    static fs::path data(const char* name) {
        return testing::shared_directory() / "data/itemsets" / name;
    }

    void expect_known_listings(const Options& options) const {
        struct Known {
            const char* file;
            const char* min_support;
            const char* hash;
        };
        for (const auto& [file, min_support, hash] : std::initializer_list<Known>{
                 {"chess.dat", "90%",
                  "feb8c4cde715e3282079c07734a41b187656146561d4ac3d303e9d8a3a0236ef"},
                 {"mushroom.dat", "2438",
                  "b160252f0061649517021f1359db84ddf3ba6e8fcf047561e0b0d045a59a5cda"},
                 {"retail.dat.gz", "882",
                  "4123804501147104ca73c0e6dfd76130f8d117abfed5cb66227fdc8151c950e2"},
                 {"foodmart.dat", "2",
                  "ed7e06b8278f7a835fe9606b30b361cca13444e8ad353bb0cd46ab004cb7b725"},
                 {"groceries.csv", "99",
                  "1fa3a716ee46de4dc3b2252bc28b80510152e2a0c68bceb348f49db142ca5eb7"},
             }) {
            EXPECT_EQ(sha256(listing(data(file), min_support, options)), hash) << file;
        }
    }
};

TEST_F(ItemsetRealFiles, SerialReproducesKnownListings) {
    expect_known_listings({"--serial"});
}

TEST_F(ItemsetRealFiles, TunedReproducesKnownListings) {
    expect_known_listings({"--reference", "tuned"});
}

TEST_F(ItemsetRealFiles, TunedReproducesKnownListingsOnThreeRanks) {
    expect_known_listings({"--reference", "tuned", "--workers", "3"});
}

TEST_F(ItemsetRealFiles, AResultPastTheLimitIsRefused) {
    for (const char* file : {"chess.dat", "mushroom.dat", "retail.dat.gz", "groceries.csv"}) {
        expect_refusal(data(file), "1", "limit of 10,000,000 frequent itemsets");
    }
    expect_refusal(data("mushroom.dat"), "1%", "min_support of 82 in 8,124 transactions");
}

TEST_F(ItemsetRun, ListsSparseUnsortedAndRepeatedNumbersByValue) {
    const testing::InputFile file("4000000000000 9 9 10\n10 9\n10 4000000000000\n");
    EXPECT_EQ(listing(file.path(), "2", {"--reference", "tuned"}),
              "9 (2)\n10 (3)\n4000000000000 (2)\n9 10 (2)\n10 4000000000000 (2)\n");
}

TEST_F(ItemsetRun, RefusesABadRequestAndLeavesNoOutput) {
    expect_refusal(testing::InputFile("1 2\n").path(), "0", "min_support=0 is not allowed");
    expect_refusal(testing::InputFile("a,b\nc;d\n").path(), "1", "input:2: the file has both");
}

}  // namespace
}  // namespace strand
