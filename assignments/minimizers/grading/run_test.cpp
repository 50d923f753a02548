// `strand run` against answers that were made elsewhere. Each run takes another mix of rung, file
// and workers, so that few runs cover all of each.
#include <gmock/gmock.h>

#include <array>
#include <string>
#include <vector>

#include "grader/support/files.hpp"
#include "grader/support/process.hpp"
#include "grader/support/sha256.hpp"
#include "grader/support/testing.hpp"

namespace strand::minimizers {
namespace {

struct KnownAnswer {
    const char* file;
    int k;
    const char* sha256;
};

constexpr std::array<KnownAnswer, 8> known_answers = {{
    {"reads/illumina_150bp.fq.gz", 4,
     "0565a074178be809269edcbb752e164a6d8aeceaa835b232c087d8c6ce0114ba"},
    {"reads/illumina_150bp.fq.gz", 11,
     "b628f0c851353cc483c4322d8138f8a93d7f79e0b35cd539120a4810ce691d58"},
    {"reads/illumina_150bp.fq.gz", 16,
     "f758bde5dd57c0fe7822af86351151bf5c75c1beeb1df89544b777eb7a1f7916"},
    {"reads/nanopore_500.fq.gz", 8,
     "989a2a6022ebedada64ac5846410faba38b17e4117a990735b475a6cc899ecd0"},
    {"reads/nanopore_500.fq.gz", 15,
     "27dd4ca2ce162ee45ff86de6109840a8549c4da4ce10b75306ad530eaee2ffba"},
    {"reads/nanopore_500.fq.gz", 16,
     "0ae5f6818c6ebe13552b6f1be9165978e41fc8b3d4eb473b64c612a0d51bc6d1"},
    {"reads/lambda_sim_1.fq.gz", 12,
     "37f4b5661ca06df57fb439d07050ae2935ec21661259a1b72dfca6449c19eaf7"},
    {"reads/lambda_sim_1.fq.gz", 16,
     "61eec677069294e34c37d79128ee06c852edda606b2f4beb68d0f235ed09c738"},
}};

class KnownLists : public ::testing::Test {
protected:
    void SetUp() override {
        if (!fs::exists(data_)) {
            GTEST_SKIP() << "The known answers are in " << data_ << ", which is missing.";
        }
    }

    /// What `strand run` writes for `file`.
    std::string lists(const std::string& file, const std::vector<std::string>& arguments) {
        const fs::path output = scratch_.path() / "lists.txt";
        fs::remove(output);
        Command command = {.arguments = {testing::strand_program(), "run", "--input", data_ / file,
                                         "--output", output},
                           .directory = testing::source_directory()};
        if (++runs_ % 2 == 0) {
            command.variables = {"STRAND_PIECE_BYTES=100000"};
        }
        command.arguments.insert(command.arguments.begin() + 2, arguments.begin(), arguments.end());
        const Completed result = run(command);
        EXPECT_TRUE(result.succeeded()) << result.output;
        return result.succeeded() ? read_file(output) : "";
    }

    void expect_hash(const char* assignment, const char* rung, int workers, KnownAnswer answer) {
        EXPECT_EQ(sha256(lists(answer.file, {assignment, "--reference", rung, "--workers",
                                             std::to_string(workers), "--set",
                                             "k=" + std::to_string(answer.k)})),
                  answer.sha256)
            << assignment << ' ' << rung << " with " << workers << " workers on " << answer.file;
    }

    void expect_course_outputs(const std::vector<std::string>& arguments) {
        for (const std::string number : {"1", "2"}) {
            EXPECT_EQ(lists("minimizers/input_" + number + ".txt", arguments),
                      read_file(data_ / ("minimizers/s_output_" + number + ".txt")));
        }
    }

private:
    fs::path data_ = testing::shared_directory() / "data";
    TemporaryDirectory scratch_;
    int runs_ = 0;
};

constexpr std::array cpu_rungs = {"baseline", "rolling", "tuned"};
constexpr std::array worker_counts = {1, 2, 3, 7, 16};

TEST_F(KnownLists, Serially) {
    expect_course_outputs({"pthread-kmers", "--serial"});
}

TEST_F(KnownLists, WithThreads) {
    for (std::size_t turn = 0; turn < known_answers.size(); ++turn) {
        expect_hash("pthread-kmers", cpu_rungs[turn % 3], worker_counts[turn % 5],
                    known_answers[turn]);
    }
    expect_course_outputs({"pthread-kmers", "--reference", "tuned", "--workers", "16"});
}

TEST_F(KnownLists, WithMpi) {
    for (std::size_t turn = 0; turn < worker_counts.size(); ++turn) {
        expect_hash("mpi-csr", cpu_rungs[(turn + 1) % 3], worker_counts[turn],
                    known_answers[turn + 3]);
    }
    expect_course_outputs({"mpi-csr", "--reference", "baseline", "--workers", "7"});
}

TEST_F(KnownLists, WithCuda) {
    expect_hash("cuda-read-id", "baseline", 1, known_answers[6]);
    expect_hash("cuda-read-id", "strips", 1, known_answers[2]);
    expect_hash("cuda-read-id", "tuned", 1, known_answers[4]);
    expect_course_outputs({"cuda-read-id", "--reference", "tuned"});
}

class RunsInPieces : public ::testing::Test {
protected:
    /// Runs `script` in an empty folder. `strand_run` is the command, and `$reads` a sample.
    Completed shell(const std::string& script) {
        return run(
            {{"bash", "-c", R"(strand_run() { "$strand" run "$@"; }; )" + script},
             folder_.path(),
             {"strand=" + testing::strand_program(),
              "STRAND_COURSE=" + testing::source_directory().string(),
              "reads=" + (testing::source_directory() / "datasets/samples/illumina.fq.gz").string(),
              "STRAND_PIECE_BYTES=50000"}});
    }

private:
    TemporaryDirectory folder_;
};

TEST_F(RunsInPieces, WriteWhatOnePieceGives) {
    const Completed result = shell(R"(set -e
        STRAND_PIECE_BYTES=9999999 strand_run pthread-kmers --serial --input "$reads" --output whole
        touch kept && chmod 440 kept
        strand_run pthread-kmers --serial --input "$reads" --output kept && cmp kept whole
        strand_run mpi-csr --reference tuned --workers 3 --input "$reads" --output - | cmp - whole
        cat whole whole >twice
        gzip -dc "$reads" | strand_run pthread-kmers --reference tuned --input /dev/stdin \
            --input "$reads" --output - | cmp - twice
        eight() { cat "$1" "$1" "$1" "$1" "$1" "$1" "$1" "$1"; } # The driver reads it on threads.
        STRAND_PIECE_BYTES=9999999 strand_run pthread-kmers --reference tuned \
            --input <(eight "$reads") --output - | cmp - <(eight whole)
        stat -c %a kept)");
    EXPECT_TRUE(result.succeeded()) << result.output;
    EXPECT_THAT(result.output, ::testing::ContainsRegex("18 letters.*440\n$"));
}

TEST_F(RunsInPieces, LeaveNothingWhenTheyFailOrAreKilled) {
    const Completed result = shell(R"(mkdir out && echo earlier >out/lists
        { gzip -dc "$reads" "$reads"; echo oops; } >bad.fq
        tuned=(pthread-kmers --reference tuned)
        strand_run "${tuned[@]}" --input bad.fq --output out/lists; echo "status $?"
        strand_run "${tuned[@]}" --input bad.fq --output - 2>/dev/null | wc -c
        strand_run pthread-kmers --input "$reads" --output out/lists; echo "status $?"
        mkfifo slow
        "$strand" run "${tuned[@]}" --input slow --output out/lists &
        exec 3>slow
        gzip -dc "$reads" "$reads" "$reads" "$reads" >&3
        kill -9 $! && wait
        ls -A out; cat out/lists)");
    EXPECT_THAT(result.output,
                ::testing::ContainsRegex("bad.fq:32001: expected '@'.*status 2\n0\n.*"
                                         "not-implemented.*This was piece 1.*status 1\n"));
    EXPECT_THAT(result.output, ::testing::AllOf(::testing::EndsWith("lists\nearlier\n"),
                                                ::testing::Not(::testing::HasSubstr(".strand-"))));
}

}  // namespace
}  // namespace strand::minimizers
