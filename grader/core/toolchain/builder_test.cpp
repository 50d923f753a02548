#include "grader/core/toolchain/builder.hpp"

#include "grader/core/check/programs/sum_fixture.hpp"
#include "grader/core/toolchain/blame.hpp"

namespace strand::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

using Building = SumFixture;

TEST_F(Building, BlamesTheSolutionOnItsOwnLineAndKeepsWarnings) {
    const Program refused = build(solution_with("return total;"));
    EXPECT_EQ(refused.verdict, Verdict::compile_error);
    EXPECT_THAT(refused.log, HasSubstr("solution.cpp:3:8: error"));

    const Program warned = build(right_solution("int unused;"));
    EXPECT_EQ(warned.verdict, Verdict::pass);
    EXPECT_THAT(warned.log, HasSubstr("unused variable"));
}

TEST_F(Building, SaysWhatASolutionThatDoesNotLinkLacks) {
    const Program program = build("long sum(int*, int) { return 0; }");
    EXPECT_EQ(program.verdict, Verdict::compile_error);
    EXPECT_THAT(program.log, AllOf(HasSubstr("undefined reference"), HasSubstr("api.hpp")));
}

TEST_F(Building, IsNotMisledByASolutionThatSpeaksOfTrouble) {
    EXPECT_EQ(build("#error No space left on device\n").verdict, Verdict::compile_error);
}

TEST_F(Building, BlamesTheMachineForACompilerThatFailsOnAllCode) {
    for (const auto& [script, words] : std::map<std::string, std::string>{
             {"kill -KILL $$", "Killed"},
             {"exit 1", "gave no reason"},
             {"echo 'g++: error: unrecognized option -std=c++20'; exit 1", "known to be good"},
             {"echo 'solution.cpp:1:1: error: too old'; exit 1", "known to be good"}}) {
        use(sum_course());
        wrap(plan.builds[0].compiler, script);
        EXPECT_THAT([&] { build(right_solution()); },
                    ThrowsMessage<MachineError>(HasSubstr(words)));
    }
}

TEST_F(Building, BlamesTheMachineForALibraryThatItLacks) {
    plan.builds[0].libraries.emplace_back("-labsent");
    EXPECT_THAT([&] { build(right_solution()); },
                ThrowsMessage<MachineError>(HasSubstr("does not link here")));
}

TEST_F(Building, TriesAKilledToolOnceMore) {
    for (Arguments* tool : {&plan.builds[0].compiler, &plan.builds[0].linker}) {
        wrap(*tool, "if mkdir \"$TMPDIR/tried-$#\" 2>/dev/null; then kill -KILL $$; fi");
    }
    EXPECT_EQ(build(right_solution()).verdict, Verdict::pass);
}

TEST_F(Building, KeepsAReferenceOnlyIfItWasBuilt) {
    wrap(plan.builds[0].compiler, "cat /proc/sys/kernel/random/uuid");
    const auto twice = [&](const std::string& text) {
        Submission rung = submission(text);
        rung.is_reference = true;
        const Program first = workshop().builder().build(rung, plan.main());
        return first.log == workshop().builder().build(rung, plan.main()).log;
    };
    EXPECT_TRUE(twice(right_solution()));
    EXPECT_FALSE(twice("#error\n"));
}

TEST_F(Building, GivesTheToolsThePathsAndVariablesThatTheCourseNames) {
    const TemporaryDirectory module;
    write_file(module.path() / "module.hpp", "\n");
    make_readable(module.path());
    ASSERT_EQ(::setenv("CPLUS_INCLUDE_PATH", module.path().c_str(), 1), 0);
    const auto verdict_with = [&](const std::string& settings) {
        use(sum_course("[sandbox]\n" + settings));
        const Submission text = submission("#include <module.hpp>\n");
        return workshop().builder().compile(text, plan.main()).verdict;
    };
    const std::string paths = "paths = ['" + module.path().string() + "']\n";
    const std::string variables = "variables = ['CPLUS_INCLUDE_PATH']\n";
    EXPECT_EQ(verdict_with(paths + variables), Verdict::pass);
    EXPECT_EQ(verdict_with(paths), Verdict::compile_error);
    if (const Protection& protection = workshop().workspace().sandbox().protection();
        protection.bubblewrap || protection.landlock) {
        EXPECT_EQ(verdict_with(variables), Verdict::compile_error);
    }
    ASSERT_EQ(::unsetenv("CPLUS_INCLUDE_PATH"), 0);
}

TEST(Blame, FallsOnALineOnlyForAnOrdinaryErrorInTheSolution) {
    const FileSet files = {{"solution.cpp", ""}};
    EXPECT_TRUE(blames_a_line_of(files, "./solution.cpp:3:8: error: 'x' was not declared"));
    EXPECT_TRUE(blames_a_line_of(files, "solution.cpp(3): error: identifier is undefined"));
    for (const char* output : {"solution.cpp:9:1: fatal error: error writing to /tmp/cc.s",
                               "solution.cpp:9:1: internal compiler error: Segmentation fault",
                               "/usr/include/vector:9:1: error: expected ';'",
                               "g++: fatal error: Killed signal terminated program cc1plus", ""}) {
        EXPECT_FALSE(blames_a_line_of(files, output)) << output;
    }
}

}  // namespace
}  // namespace strand::testing
