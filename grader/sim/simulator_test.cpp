// Whole programs in the simulator, against what a real card printed and counted for them.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "grader/sim/log_format.hpp"
#include "grader/sim/testing.hpp"
#include "grader/support/text.hpp"

namespace strand::sim::testing {
namespace {

using ::testing::HasSubstr;

const fs::path programs = source_directory() / "grader/sim/programs";
const fs::path samples = shared_directory() / "cuda";

/// The rows of a TSV file below its header.
std::vector<Strings> read_table(const fs::path& file) {
    const std::string text = read_file(file);
    std::vector<Strings> rows;
    for (const std::string_view line : split(text, '\n')) {
        const auto cells = split(line, '\t');
        rows.emplace_back(cells.begin(), cells.end());
    }
    rows.erase(rows.begin());
    return rows;
}

void expect_clean(const fs::path& source, const Strings& flags = {},
                  const Strings& variables = {}) {
    SCOPED_TRACE(source.string());
    const Program program({source}, flags);
    ASSERT_TRUE(program.build().succeeded()) << program.build().output;
    const Simulation run = program.simulate("", variables);
    EXPECT_EQ(run.status, 0);
    EXPECT_EQ(run.output, read_file(fs::path(source).replace_extension(".out")));
    EXPECT_EQ(run.results.first_fault(), nullptr) << render_findings(run.results.findings);
}

/// The six counters of a kernel, in the order of the columns of costs.tsv.
Strings counters_of(const Results& results, const std::string& name) {
    const auto kernel = std::ranges::find(results.kernels, name, &KernelCosts::name);
    Strings counters;
    if (kernel != results.kernels.end()) {
        const auto& [loads, stores, shared_loads, shared_stores] = kernel->costs;
        for (const std::uint64_t count : {loads.requests, loads.units, stores.requests,
                                          stores.units, shared_loads.units, shared_stores.units}) {
            counters.push_back(std::to_string(count));
        }
    }
    return counters;
}

using Faults = std::multiset<std::pair<int, std::string>>;

/// By scenario, the lines and kinds that comments of the form "// SCENARIO, ...: KIND" call for.
std::map<std::string, Faults> marked_faults(const fs::path& source) {
    std::map<std::string, Faults> faults;
    const std::string text = read_file(source);
    int number = 0;
    for (const std::string_view line : split(text, '\n')) {
        ++number;
        const std::size_t comment = line.find("  // ");
        const auto halves = split(line.substr(std::min(comment, line.size())), ':');
        if (halves.size() != 2) {
            continue;
        }
        for (const std::string_view scenario : split(halves[0].substr(5), ',')) {
            faults[std::string(trim(scenario))].emplace(
                number + (trim(line).starts_with("//") ? 1 : 0), trim(halves[1]));
        }
    }
    return faults;
}

/// `cures` has, for some scenarios, a phrase of the advice that must be given.
void expect_marked_faults(const fs::path& source, std::size_t scenario_count,
                          const std::map<std::string, std::string>& cures) {
    const Program program({source});
    ASSERT_TRUE(program.build().succeeded()) << program.build().output;
    const auto scenarios = marked_faults(source);
    EXPECT_EQ(scenarios.size(), scenario_count);
    for (const auto& [scenario, expected] : scenarios) {
        const Simulation run =
            program.simulate(scenario, {"STRAND_SIM_DEVICES=2", "STRAND_SIM_HANG_STEPS=4000000"});
        const auto& [first_line, first_kind] = *expected.begin();
        const bool is_harmless = first_kind == "note" || first_kind == "fine";
        Faults found;
        for (const Finding& finding : run.results.findings) {
            if (is_harmless || (!finding.is_note && finding.file == source)) {
                found.emplace(finding.line, finding.is_note ? "note" : finding.kind);
            }
        }
        if (run.results.findings.empty() && run.status == 0) {
            found.emplace(first_line, "fine");
        }
        const std::string text = render_findings(run.results.findings);
        EXPECT_EQ(found, expected) << scenario << ":\n" << text;
        EXPECT_THAT(text, ::testing::Not(HasSubstr("unknown line"))) << scenario;
        EXPECT_TRUE(first_kind != "hang" || run.status != 0) << scenario;
        if (scenario == "masked_tail") {
            EXPECT_EQ(run.results.cause_of_trials.value_or(SourceLine()).line, first_line);
        }
        if (cures.contains(scenario)) {
            EXPECT_THAT(text, HasSubstr(cures.at(scenario)));
        }
    }
}

TEST(Simulator, CorrectProgramsPrintWhatTheCardPrinted) {
    for (const char* name : {"language.cu", "warps.cu", "synchronisation.cu", "memory.cu"}) {
        // The rewriter must add no warning of its own.
        expect_clean(programs / name,
                     {"-Wall", "-Wextra", "-Wshadow", "-Wno-sign-compare", "-Werror"});
    }
}

TEST(Simulator, UncheckedProgramsPrintTheSameFromSeveralHostThreads) {
    for (const char* name : {"language.cu", "warps.cu", "synchronisation.cu", "memory.cu"}) {
        expect_clean(programs / name, {"--unchecked"}, {"STRAND_SIM_CORES=4"});
    }
    const Program cases({programs / "cases.cu", programs / "cases_kernel.cu"}, {"--unchecked"});
    EXPECT_EQ(cases.simulate("long_loops").output, "0\n");
    EXPECT_EQ(cases.simulate("host_threads").output, "6300 6300\n");
    EXPECT_EQ(cases.simulate("managed_and_cooperative").output, "40 0 19901\n");
}

TEST(Simulator, TellsHowFarAProgramHasGot) {
    const TemporaryDirectory folder;
    const fs::path gauge = folder.path() / "progress";
    EXPECT_EQ(describe_progress(gauge), "");
    const Whereabouts position{12, 4096, 200, {"add<int>"}};
    write_file(gauge, std::string(reinterpret_cast<const char*>(&position), sizeof position));
    EXPECT_EQ(describe_progress(gauge), "launch 12, `add<int>`, block 201 of 4,096");
}

TEST(Simulator, ErrorCodesAreTheCards) {
    const Program program({programs / "errors.cu"});
    ASSERT_TRUE(program.build().succeeded()) << program.build().output;
    for (const std::string name : {"wrong_calls", "null_pointer", "misaligned", "trap"}) {
        EXPECT_EQ(program.simulate(name).output, read_file(programs / ("errors." + name + ".out")));
    }
    const TemporaryDirectory folder;
    const fs::path gauge = folder.path() / "progress";
    const std::string output =
        program.simulate("failed_assertion", {"STRAND_SIM_PROGRESS=" + gauge.string()}).output;
    EXPECT_THAT(describe_progress(gauge),
                ::testing::StartsWith("on the host, after launch 1, `insist`"));
    EXPECT_THAT(output, HasSubstr(": void insist(int): block: [0,0,0], thread: [0,0,0] Assertion "
                                  "`value == 1` failed.\n"));
    EXPECT_THAT(output, ::testing::EndsWith(read_file(programs / "errors.failed_assertion.out")));
}

TEST(Simulator, FindsEachMistakeWithMemoryAtItsLine) {
    expect_marked_faults(programs / "memory_faults.cu", 31,
                         {{"before_the_start", "below 0"}, {"past_the_end", "against the length"}});
}

TEST(Simulator, FindsEachRaceBrokenBarrierAndHangAtItsLine) {
    expect_marked_faults(
        programs / "ordering_faults.cu", 29,
        {{"shared_bytes", "  If several threads update one value, use an atomic"}});
}

TEST(Simulator, TellsWhatIsHarmlessFromWhatOnlyLooksSo) {
    expect_marked_faults(programs / "suspects.cu", 46,
                         {{"falling_exchange", "does not cover the comparison"},
                          {"masked_tail", "no result changed"},
                          {"ignored_assertion", "fails the assertion `value > 0`"}});
}

TEST(Simulator, CountsWhatNsightComputeCounted) {
    // For these nvcc chooses other instructions than the source suggests, as
    // docs/students/simulator.md says.
    const std::set<std::string> known_to_differ = {"copy_wide",    "copy_shorts",
                                                   "copy_triple",  "members_in_place",
                                                   "braced_store", "one_member_of_copy"};
    const Results results = Program({programs / "costs.cu"}).simulate().results;
    const auto rows = read_table(programs / "costs.tsv");
    EXPECT_EQ(results.kernels.size(), rows.size());
    for (const Strings& row : rows) {
        const Strings counted = counters_of(results, row[0]);
        EXPECT_EQ(counted != Strings(row.begin() + 1, row.end()), known_to_differ.contains(row[0]))
            << row[0] << ": " << ::testing::PrintToString(counted);
    }
    EXPECT_THAT(render_costs(results, 20),
                HasSubstr("touches 32 sectors a request where 4 would do (not coalesced, 104 loads "
                          "in `row_per_thread`)"));
}

TEST(Simulator, RunsCasesDevicesAndHostThreadsInOneProcess) {
    const Program program({programs / "cases.cu", programs / "cases_kernel.cu"});
    ASSERT_TRUE(program.build().succeeded()) << program.build().output;

    const Simulation cases = program.simulate("counters");
    const auto lines = split(cases.output, '\n');
    ASSERT_EQ(lines.size(), 7) << cases.output;
    EXPECT_EQ(lines[1],
              "launches 2, threads 160, largest 128, read 440, written 440, up 400, down 400, peak "
              "420, devices 1, findings 1");
    EXPECT_EQ(lines[3], lines[1]);
    EXPECT_EQ(lines[4], "cudaErrorIllegalAddress");
    EXPECT_EQ(lines[5], "cudaSuccess");
    EXPECT_EQ(lines[6],
              "launches 0, threads 0, largest 0, read 0, written 0, up 0, down 0, peak 20, devices "
              "0, findings 0");
    ASSERT_EQ(cases.results.findings.size(), 2);
    EXPECT_EQ(cases.results.findings[0].kind, "leak");
    EXPECT_EQ(cases.results.findings[1].file, programs / "cases_kernel.cu");

    const std::pair<const char*, const char*> expected[] = {
        {"devices",
         "device 0: 11\ndevice 2: 11\ndevice 0: 12\npeer: 11, devices "
         "7\ncudaErrorMemoryAllocation\n"},
        {"managed_and_cooperative", "40 0 19901\n"},
        {"guarded_loop", "45\n"},
        {"host_threads", "6300 6300\n"}};
    for (const auto& [scenario, output] : expected) {
        const Simulation run =
            program.simulate(scenario, {"STRAND_SIM_DEVICES=3", "STRAND_SIM_MEMORY_MB=1"});
        EXPECT_EQ(run.output, output);
        EXPECT_EQ(render_findings(run.results.findings), "");
    }
    EXPECT_THAT(program.simulate("devices", {"STRAND_SIM_DEVICES=two"}).results.machine_failure,
                HasSubstr("STRAND_SIM_DEVICES"));
}

class Samples : public ::testing::Test {
    void SetUp() override {
        if (!fs::exists(samples)) {
            GTEST_SKIP() << "the sample programs are not in " << samples;
        }
    }
};

TEST_F(Samples, CleanOnesPrintWhatTheCardPrinted) {
    int count = 0;
    for (const auto& entry : fs::directory_iterator(samples / "clean")) {
        if (entry.path().extension() == ".cu") {
            expect_clean(entry.path());
            ++count;
        }
    }
    EXPECT_GT(count, 0);
}

TEST_F(Samples, FaultyOnesGetTheirKindAtOneOfTheirLines) {
    for (const Strings& row : read_table(samples / "faults.tsv")) {
        const Results results = Program({samples / row[0]}).simulate().results;
        ASSERT_EQ(results.findings.size(), 1) << row[0] << render_findings(results.findings);
        EXPECT_EQ(results.findings[0].kind, row[1]) << row[0];
        EXPECT_THAT(split(row[2], ','),
                    ::testing::Contains(std::to_string(results.findings[0].line)))
            << row[0];
    }
}

TEST_F(Samples, CostsAreThoseOfNsightCompute) {
    const Results results = Program({samples / "cost/patterns.cu"}).simulate().results;
    for (const Strings& row : read_table(samples / "costs.tsv")) {
        EXPECT_EQ(counters_of(results, row[1]), Strings(row.begin() + 2, row.end())) << row[1];
    }
}

}  // namespace
}  // namespace strand::sim::testing
