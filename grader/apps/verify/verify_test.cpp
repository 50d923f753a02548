// What `strand verify` tells an instructor who changes a course.
#include <gmock/gmock.h>

#include "grader/apps/release/test_course.hpp"
#include "grader/support/resources.hpp"

namespace strand {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Verify : public testing::CourseCopy {
protected:
    std::string verify(int status, const std::string& options) const {
        return expect(status, "course", "strand verify pthread-kmers " + options);
    }

    void edit_manifest(const std::string& script) const {
        expect(0, "course/assignments/pthread-kmers", "sed -i '" + script + "' assignment.toml");
    }
};

TEST_F(Verify, ReportsWhatReleaseWouldRefuse) {
    const auto both_say = [&](const char* phrase) {
        EXPECT_THAT(verify(1, "--only accept"), HasSubstr(phrase));
        EXPECT_THAT(expect(2, "course", "strand release --no-timing --out ../bundle"),
                    HasSubstr(phrase));
    };
    write("course/assignments/pthread-kmers/README.md", baseline());
    both_say("repeats reference/pthread-kmers/baseline.cpp");
    verify(0, "--only accept --allow-quote assignments/pthread-kmers/README.md");

    write("course/private.hpp", "");
    write("course/assignments/pthread-kmers/grading/judge.cpp",
          "#include \"../../../private.hpp\"\n");
    both_say("which students do not get");
}

TEST_F(Verify, ReportsATargetThatFailsOnlyWhenTimed) {
    if (usable_cores() == 1) {
        GTEST_SKIP() << "nothing is timed on a single core";
    }
    edit_manifest("s/^target = .*/target = \"baseline\"/");
    write("course/reference/pthread-kmers/baseline.cpp",
          edited("    // END TODO 1",
                 "    if (reads.offsets.back() > 10'000'000) __builtin_trap();\n"
                 "    // END TODO 1"));
    EXPECT_THAT(verify(1, "--only 'can time'"), HasSubstr("crash"));
}

TEST_F(Verify, ASlowRunChangesNoVerdict) {
    edit_manifest("$a [limits]\\nseconds = 0.5");
    const std::string slow =
        "case = 'split-even'\n[[edit]]\nfind = '// END TODO 1'\n"
        "replace = 'const timespec second{1, 0}; nanosleep(&second, nullptr);";
    write("course/assignments/pthread-kmers/specimens/wrong/slow.toml",
          "verdict = 'crash'\n" + slow + " __builtin_trap();'\n");
    write("course/assignments/pthread-kmers/specimens/right/slow.toml",
          "verdict = 'pass'\n" + slow + "'\n");
    const std::string said = verify(0, "--only /slow");
    EXPECT_THAT(said, HasSubstr("1 passed, 0 failed, 1 skipped"));
    EXPECT_THAT(said, HasSubstr("not within the time limit"));
}

TEST_F(Verify, OnlyQuickTakesAnExpectedFailureWithoutTheSanitizers) {
    write("course/assignments/pthread-kmers/specimens/wrong/masked.toml",
          "verdict = 'wrong-answer'\ncase = 'split-even'\n[[edit]]\nfind = '// END TODO 1'\n"
          "replace = 'volatile auto beyond = ranges.data()[parts].end; ranges.pop_back();'\n");
    EXPECT_THAT(verify(1, "--only masked"), HasSubstr("but it got memory-error"));
    verify(0, "--only masked --quick");
}

TEST_F(Verify, AStageIsDroppedWithOneLine) {
    edit_manifest("/^name = \"range\"/a given = true");
    expect(0, "course", "strand skeleton; strand handout");
    EXPECT_THAT(verify(0, "--only skeleton --only marks --only accept"),
                Not(HasSubstr("with 1 TODO done")));
    EXPECT_THAT(read_file(at("course/assignments/pthread-kmers/README.md")),
                HasSubstr("(given) | 0 |"));
    EXPECT_THAT(expect(1, "course", "strand check pthread-kmers --no-timing --json -"),
                HasSubstr("\"max_score\": 50"));
}

}  // namespace
}  // namespace strand
