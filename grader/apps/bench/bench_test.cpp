// No test here looks at how long anything took, only at what was measured and checked.
#include <gmock/gmock.h>

#include <array>
#include <cmath>

#include "grader/apps/bench/rows.hpp"
#include "grader/core/report/json.hpp"
#include "grader/support/files.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/process.hpp"
#include "grader/support/testing.hpp"
#include "grader/technologies/catalogue.hpp"
#include "grader/technologies/cuda/nvcc.hpp"

namespace strand {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::Key;
using ::testing::SizeIs;

class BenchCommand : public ::testing::Test {
protected:
    Report bench(const Arguments& arguments, int status = 0) {
        const Completed result =
            run({Arguments{testing::strand_program(), "bench", "--json", "report.json"} + arguments,
                 folder_.path(),
                 {"STRAND=" + testing::strand_program()}});
        EXPECT_EQ(result.status, status) << result.output;
        return report_from_json(read_file(folder_.path() / "report.json")).value_or(Report());
    }

    /// Only peers are timed under the simulator, so nothing else is built.
    Report bench_peers(Arguments arguments, const std::vector<std::string>& peers, int status) {
        for (const std::string& peer : peers) {
            arguments = arguments + Arguments{"--peer", peer};
        }
        return bench(arguments + Arguments{"--backend", "sim"}, status);
    }

    TemporaryDirectory folder_;
};

bool lacks_a_peer(const Report& report) {
    return std::ranges::any_of(report.notes, [](const std::string& note) {
        return note.find("is not installed") != std::string::npos;
    });
}

TEST(DeviceGauge, RunsInTheSimulator) {
    const Workshop workshop(
        load_assignment(testing::source_directory(), "cuda-read-id", technologies()), "sim");
    std::vector<std::pair<std::string, double>> amounts;
    for (const Limit& limit : read_gauge(workshop, {"device.cu", {"cuda"}}, {1000})) {
        amounts.emplace_back(limit.name, limit.amount);
    }
    using ::testing::Pair;
    EXPECT_THAT(amounts, ElementsAre(Pair("device copy", 8000), Pair("upload, pinned", 1000),
                                     Pair("download, pinned", 1000), Pair("upload, pageable", 1000),
                                     Pair("download, pageable", 1000), Pair("launch and wait", 1)));
}

TEST(DeviceGauge, BuildsWithNvcc) {
    if (!cuda::find_nvcc()) {
        GTEST_SKIP() << "nvcc is not installed.";
    }
    const Assignment assignment =
        load_assignment(testing::source_directory(), "cuda-read-id", technologies());
    const Workshop workshop(assignment, make_plan(assignment, "gpu", false));
    const Program program = workshop.builder().own_driver(
        runtime_directory() / "include/grader/apps/bench/gauges/device.cu", workshop.plan().main());
    EXPECT_EQ(program.verdict, Verdict::pass) << program.log;
}

TEST(Rows, TakeTurnsUntilAllAgreeOrHaveNoTimeLeft) {
    // The first agrees at once, the second never, the third is slow, and the fourth fails.
    std::array<Sampling, 4> rows;
    std::string turns;
    take_turns({rows.data(), &rows[1], &rows[2], &rows[3]}, [&](std::size_t row) {
        turns += std::to_string(row);
        const std::array<double, 4> spent = {0, 0.25 * Sampling::budget_seconds, 99, 0};
        rows.at(row).add(row == 1 ? static_cast<double>(turns.size()) : 1, spent.at(row));
        return row != 3;
    });
    EXPECT_EQ(turns,
              "0123"
              "10"
              "01"
              "10");
}

TEST(Tracks, CountOverlapOnceAndCloseOnlyGapsTooShortToDraw) {
    const Counters counters = {{{"lane.download", {600, 700, 1, 9, 8, 64, NAN, 1, 64, 5}},
                                {"lane.upload", {500, 800, 2, 0, 40, 4, 10, 20, 8, 41, 50, 16}},
                                {"lane.idle", {}},
                                {"other", {0, 1, 0}}}};
    using ::testing::FieldsAre;
    EXPECT_THAT(tracks_of(counters),
                ElementsAre(FieldsAre("upload", 349, 30, ElementsAre(0, 50, 500, 800)),
                            FieldsAre("download", 100, 1, ElementsAre(600, 700))));
}

TEST(OutsidePeer, IsNamedByItsLabelOrItsProgram) {
    EXPECT_EQ(outside_peer("mine: ./tool -x").name, "mine");
    EXPECT_THAT(outside_peer(" mine:  ./tool -x ").command, ElementsAre("sh", "-c", "./tool -x"));
    EXPECT_EQ(outside_peer("/opt/bin/tool --at a:b").name, "tool");
    EXPECT_THROW(outside_peer("mine:"), InputError);
    EXPECT_THROW(outside_peer(""), InputError);
}

TEST_F(BenchCommand, ChecksEveryAnswerOfAPeer) {
    const std::string solve =
        "\"$STRAND\" run cuda-read-id --serial --input \"$STRAND_INPUT\" --set k=$STRAND_SET_K "
        "--set modulus=$STRAND_SET_MODULUS --output lists 2>said && ! grep waiting said && ";
    const std::string copy = "cp lists \"$STRAND_OUTPUT\"";
    const Report report = bench_peers(
        {"cuda-read-id", "--only", "half-kept", "--set", "reads=16", "--set", "repeat_to=5000"},
        {"right: " + solve + copy + " && echo seconds=0.000001",
         "windows: sed 's/ $/\\r/' lists > \"$STRAND_OUTPUT\"",
         "wrong: sed '3s/^/1/' lists > \"$STRAND_OUTPUT\"",
         "short: sed '$d' lists > \"$STRAND_OUTPUT\"", "silent: true",
         "boastful: " + copy + " && echo seconds=1e9", "broken: echo sorry; exit 7"},
        1);

    ASSERT_THAT(report.benchmarks, SizeIs(2));
    EXPECT_TRUE(report.benchmarks[0].is_peer);
    EXPECT_EQ(report.benchmarks[0].seconds, 0.000001);
    EXPECT_THAT(report.benchmarks[0].seconds_apart, ElementsAre(Key("start-up and files")));
    EXPECT_EQ(report.benchmarks[1].solution, "windows");
    const auto says = [](const char* text) { return Field(&CaseResult::message, HasSubstr(text)); };
    EXPECT_THAT(report.cases,
                ElementsAre(says("Line 3, word 1"), says("got nothing"), says("left no answer"),
                            says("seconds=1e9"), says("sorry")));
    EXPECT_THAT(report.provenance.command, HasSubstr("--peer 'silent: true'"));
    EXPECT_THAT(report.limits, Contains(Field(&Limit::name, "host copy, one core")));
    EXPECT_THAT(report.limits, Contains(Field(&Limit::name, "serial, half-kept")));
}

TEST_F(BenchCommand, RunsThePackagedSuffixSorter) {
    const Report report =
        bench_peers({"suffix-sort", "--only", "ecoli", "--set", "length=3000"}, {"divsufsort"}, 0);
    if (lacks_a_peer(report)) {
        GTEST_SKIP() << "libdivsufsort is not installed.";
    }
    EXPECT_THAT(report.benchmarks, ElementsAre(Field(&Measurement::solution, "divsufsort")));
}

TEST_F(BenchCommand, RunsThePackagedAligners) {
    const Report report =
        bench_peers({"hit-queues", "--only", "affine-band", "--only", "edit-band", "--set",
                     "count=20", "--set", "read_n=0.02"},
                    {"parasail", "edlib",
                     "zeros: grep '>' \"$STRAND_INPUT_2\" | sed 's/.*/0/' > \"$STRAND_OUTPUT\""},
                    1);
    EXPECT_THAT(report.cases, ElementsAre(Field(&CaseResult::message, HasSubstr("in the band"))));
    if (lacks_a_peer(report)) {
        GTEST_SKIP() << "parasail or Edlib is not installed.";
    }
    EXPECT_THAT(report.benchmarks, SizeIs(3));
}

TEST_F(BenchCommand, MeasuresComputeAndTransferApart) {
    const Report report = bench({"mpi-csr", "--reference", "tuned", "--rung", "tuned", "--only",
                                 "scaling", "--workers", "3", "--set", "repeat_to=2000000"});
    ASSERT_THAT(report.benchmarks, SizeIs(1));
    EXPECT_THAT(report.benchmarks[0].bounds, ElementsAre(Key("compute"), Key("transfer")))
        << ::testing::PrintToString(report.notes);
}

}  // namespace
}  // namespace strand
