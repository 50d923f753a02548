#include "grader/sim/results.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <map>

#include "grader/support/text.hpp"

namespace strand::sim {
namespace {

using ::testing::HasSubstr;

/// Answers as addr2line would for a made-up program, and counts how often it is asked.
Symbolizer symbolizer(int& calls) {
    return Symbolizer("program", [&calls](const Command& command) {
        const std::map<std::string, std::string> frames = {
            {"0x9", "f\n/usr/include/thrust/sort.h:5\n"},
            {"0x13",
             "f\n/tmp/strand-submission/../assignments/api.hpp:7\n"
             "k\n/tmp/strand-submission/solution.cu:31\n"},
            {"0x1d", "k\n/tmp/strand-submission/solution.cu:12\n"},
            {"0x27", "main\n/course/assignments/driver.cu:80\n"}};
        ++calls;
        Completed answer;
        for (const std::string& argument : command.arguments) {
            if (argument.starts_with("0x")) {
                answer.output +=
                    argument + '\n' + (frames.contains(argument) ? frames.at(argument) : "");
            }
        }
        return answer;
    });
}

TEST(SimulatorLog, NamesTheSubmissionsLineAndFoldsRepeats) {
    int calls = 0;
    const Results results = read_log(
        "note\trace\tharmless\t\t30\t\t\n"
        "fault\trace\tmade at {origin}, also {other}\tUse an atomic.\t10 40 20\t40\t30\n"
        "fault\trace\tthe same two lines\t\t30\t\t20\n"
        "fault\tleak\tof the driver\t\t10 40\t\t\n",
        symbolizer(calls));
    EXPECT_EQ(calls, 1);
    EXPECT_EQ(results.first_fault(), &results.findings.at(1));
    EXPECT_EQ(render_findings(results.findings),
              "/tmp/strand-submission/solution.cu:12: note: harmless\n"
              "/tmp/strand-submission/solution.cu:31: race: made at driver.cu:80, also line 12\n"
              "    Use an atomic.\n"
              "/course/assignments/driver.cu:80: leak: of the driver\n");
}

TEST(SimulatorLog, SumsCostsAndLooksUpLinesOnlyWhenAsked) {
    const std::string log =
        "kernel\tk\t1\ntraffic\tk\t30\t0\t10\t40\t40\ntraffic\tk\t20\t1\t10\t320\t40\ncopied\t5\t6"
        "\n";
    int calls = 0;
    EXPECT_EQ(read_log(log, symbolizer(calls)).kernels.size(), 1);
    EXPECT_EQ(calls, 0);
    const Results results = read_log(log + log, symbolizer(calls), LineDetail::include);
    EXPECT_EQ(render_costs(results),
              "Memory traffic in the simulator (counts, not times):\n"
              "                        load     load     store    store      shared       bank\n"
              "  kernel  launches  requests  sectors  requests  sectors  wavefronts  conflicts\n"
              "  k              2        20       80        20      640           0          0\n"
              "  Copied: 10 bytes to the device, 12 to the host\n"
              "  api.hpp:7 touches 32 sectors a request where 4 would do (not coalesced, 20 stores "
              "in `k`)\n");
}

TEST(SimulatorLog, SaysThatALibrarysSortIsNotFree) {
    Results results;
    results.kernels = {{"idle", 1, {}}};
    EXPECT_THAT(render_costs(results), ::testing::Not(HasSubstr("not counted")));
    results.kernels.push_back({"thrust::sort", 1, {}});
    EXPECT_THAT(render_costs(results), HasSubstr("not counted"));
}

TEST(SimulatorLog, ShortensOnlyAKernelsTemplateArguments) {
    EXPECT_EQ(kernel_row("thrust::sort", {})[0], "thrust::sort");
    EXPECT_EQ(kernel_row("a::fast<b::Scheme::edit, std::pair<const c::D, 2>>", {})[0],
              "a::fast<edit, pair<const D, 2>>");
    EXPECT_EQ(short_name("apply<{anonymous}::f(a::B<int>, C&)::<lambda(int)>, int>"), "apply in f");
    EXPECT_EQ(short_name("apply<2, g<int>() const::<lambda()>>"), "apply in g");
}

TEST(SimulatorLog, NotesCannotCrowdOutAFault) {
    std::string log;
    for (int i = 0; i < 5000; ++i) {
        log += "note\trace\tm\t\t" + std::to_string(i) + "\t\t\n";
    }
    int calls = 0;
    EXPECT_THAT(
        render_findings(read_log(log + "fault\thang\tm\t\t30\n", symbolizer(calls)).findings),
        HasSubstr("hang"));
}

TEST(SimulatorLog, AnyBytesGivePrintableText) {
    const std::vector<std::string> pieces = {"fault\trace\t",
                                             "note\t",
                                             "kernel\t",
                                             "traffic\tk\t",
                                             "copied\t",
                                             "failure\t",
                                             "\t",
                                             "\t",
                                             "\n",
                                             " ",
                                             "20",
                                             "3\t",
                                             "4\t",
                                             "-1",
                                             "99999999999999999999",
                                             "{other}",
                                             "\x1b[2J",
                                             "\xff",
                                             std::string(1, '\0')};
    EXPECT_TRUE(rc::check([&] {
        std::string log;
        for (const auto& piece :
             *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces))) {
            log += piece;
        }
        int calls = 0;
        const Results results = read_log(log, symbolizer(calls), LineDetail::include);
        const std::string text =
            render_findings(results.findings) + render_costs(results) + results.machine_failure;
        RC_ASSERT(text == printable(text));
    }));
}

}  // namespace
}  // namespace strand::sim
