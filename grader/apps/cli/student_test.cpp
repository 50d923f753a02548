// Watching, hints, single cases and the editor, typed as in a skeleton's folder.
#include <gmock/gmock.h>

#include "grader/apps/release/test_course.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Student : public testing::CourseCopy {
protected:
    Student() {
        fs::remove(at("course/course.toml"));
        fs::remove(at(folder_ / "strand"));
        write("course/Makefile", "all:\n\t@true\n");
        write("course/tools/assignment.mk",
              read_file(testing::source_directory() / "tools/assignment.mk"));
        fs::create_directory_symlink(fs::path(testing::strand_program()).parent_path(),
                                     at("course/build"));
    }

    /// make gives status 2 for any failure.
    std::string type(int status, const std::string& line) const {
        return expect(status, folder_, "unset MAKEFLAGS MAKELEVEL; " + line);
    }

    /// The rest of the line that `label` starts.
    static std::string after(const std::string& label, const std::string& output) {
        const std::size_t start = output.find(label) + label.size();
        return std::string(trim(output.substr(start, output.find('\n', start) - start)));
    }

    const fs::path folder_ = "course/skeletons/pthread-kmers";
};

TEST_F(Student, AFailureNamesCommandsThatWorkAsWritten) {
    write(folder_ / "solution.cpp",
          edited("shift + part.offsets[row + 1]", "shift * 0 + part.offsets[row + 1]"));
    const std::string report = type(2, "CASE=of-the-shell make check");
    const std::string alone = after("case alone:", report);
    EXPECT_THAT(alone, ::testing::StartsWith("make check CASE="));
    EXPECT_THAT(type(2, alone), AllOf(HasSubstr("wrong-answer in"), Not(HasSubstr("also failed")),
                                      HasSubstr("    ./strand check pthread-kmers --replay")));

    EXPECT_THAT(type(0, "make hint"),
                AllOf(HasSubstr("TODO 3"), HasSubstr("Hint 1 of"), Not(HasSubstr("Hint 2"))));
    EXPECT_THAT(type(0, after("For a hint:", report)), HasSubstr("Hint 2 of"));
    EXPECT_THAT(type(0, "./strand hint pthread-kmers 1"),
                AllOf(HasSubstr("TODO 1"), Not(HasSubstr("Hint 2"))));
    EXPECT_THAT(type(0, "for i in {1..9}; do make hint STAGE=1; done | tail -1"),
                HasSubstr("That is all"));
    EXPECT_THAT(type(2, "make hint STAGE=9"), HasSubstr("1 or split, 2 or range"));

    EXPECT_THAT(type(2, "./strand skeleton pthread-kmers; make check CASE=tiny"),
                HasSubstr("make hint STAGE=split"));

    write(folder_ / "solution.cpp", "broken");
    EXPECT_THAT(type(0, "make hint"), HasSubstr("compile-error, which no hint is about"));
}

TEST_F(Student, WatchFollowsEveryWayOfSavingAndEndsCleanly) {
    write(folder_ / "solution.cpp", "#error first\n");
    write(folder_ / "hangs.cpp",
          "#include <unistd.h>\n#include <fstream>\n"
          "const bool slow = (std::ofstream(\"started\"), sleep(600));\n" +
              baseline());
    const std::string log = type(0, R"sh(
        export TMPDIR=$PWD/temporary; mkdir temporary; touch log
        set -m; "$BUILD/strand" watch pthread-kmers --case tiny >log 2>&1 &
        trap 'kill $! 2>/dev/null || true' EXIT
        await() { until "$@"; do kill -0 $!; sleep 0.05; done; }
        idle_after() { sed -n "/$1/,\$p" log | grep -q Waiting; }
        has_started() { find temporary -name started 2>/dev/null | grep -q .; }

        await idle_after 'error first'
        echo '#include "mine.hpp"' >draft; mv draft solution.cpp
        await idle_after 'mine.hpp: No such file'
        echo '#error in-the-header' >mine.hpp
        await idle_after 'error in-the-header'
        rm solution.cpp
        await idle_after 'strand: .*solution.cpp'
        mv hangs.cpp solution.cpp
        await has_started
        echo '#error last' >draft; mv draft solution.cpp
        await idle_after 'error last'
        kill -INT $!; wait $! || echo status $?
        rmdir temporary; cat log)sh");
    EXPECT_THAT(log, AllOf(HasSubstr("status 130"), Not(HasSubstr("grader-error"))));
    EXPECT_THAT(type(2, "make watch CASE=absent"), HasSubstr("no case or stage"));
}

TEST_F(Student, ClangdReadsMpiCudaAndThrustAndFindsAMistake) {
    if (!find_program("clangd")) {
        GTEST_SKIP() << "clangd is not installed";
    }
    for (const fs::path part : {"assignments/itemset-support", "skeletons/itemset-support",
                                "assignments/suffix-sort", "skeletons/suffix-sort"}) {
        fs::copy(testing::source_directory() / part, at("course") / part,
                 fs::copy_options::recursive);
    }
    const fs::path folder = "course/skeletons/itemset-support";
    fs::remove(at(folder / "strand"));
    write(folder / "strand", "my own file");
    write(folder / "mine.cuh", "__global__ void kernel(int* out) { *out = threadIdx.w; }\n");
    expect(0, "course", "strand prepare");
    EXPECT_EQ(read_file(at(folder / "strand")), "my own file");
    const std::string clangd = "clangd --check-lines=1 --log=error --check=";
    expect(0, folder, clangd + "solution.cu");
    expect(0, "course/skeletons/suffix-sort", clangd + "solution.cu");
    EXPECT_THAT(shell(folder, clangd + "mine.cuh").output, HasSubstr("no member named 'w'"));
}

}  // namespace
}  // namespace strand
