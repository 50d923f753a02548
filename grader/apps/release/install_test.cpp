// An installed Strand, the course folders that it lays out, and the assignments that it starts.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <regex>

#include "grader/apps/release/test_course.hpp"
#include "grader/support/resources.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// Strand is staged under a strict umask, and then moved, as a packager would.
class Installed : public testing::CourseCopy {
protected:
    Installed() {
        expect(0, ".",
               "umask 077; make -C \"$BUILD/..\" --old-file=all install DESTDIR=\"$PWD/stage\" "
               "PREFIX=/opt/strand; "
               "mv stage/opt/strand prefix; mkdir elsewhere; chmod 755 .");
    }

    /// A shell line in which `strand` is the installed program.
    [[nodiscard]] std::string installed(const std::string& line) const {
        return fmt::format(
            "unset -f strand; export PATH='{0}/prefix/bin':$PATH STRAND_CACHE='{0}/cache'; {1}",
            at("").string(), line);
    }

    std::string use(int status, const fs::path& place, const std::string& line) const {
        return expect(status, place, installed(line));
    }
};

TEST_F(Installed, StandsAloneAndHandsOutWhatTheCheckoutDoes) {
    EXPECT_EQ(expect(1, "prefix", "grep -rlF \"$BUILD\" ."), "");
    EXPECT_EQ(expect(0, "prefix", "find . ! -perm -o=r -o -type d ! -perm -o=x -o -xtype l"), "");
    EXPECT_THAT(read_file(at("prefix/share/doc/strand/copyright")), HasSubstr("Wei Shen"));
    EXPECT_THAT(use(0, "elsewhere", "strand list"), HasSubstr("hit-queues"));

    const std::string release = "strand release pthread-kmers --no-timing --out ";
    expect(0, "course", release + "../from-checkout");
    use(0, "course", release + "../from-prefix");
    expect(0, ".", "diff -r -I '^released = ' from-checkout from-prefix");
    use(0, "course", "strand export gradescope pthread-kmers --out ../autograder.zip");
}

TEST_F(Installed, IsNeverWrittenTo) {
    for (const char* line :
         {"strand new lab", "strand skeleton", "strand handout", "strand submit mpi-csr",
          "strand watch mpi-csr", "strand init ../prefix/share/strand"}) {
        EXPECT_THAT(use(2, "elsewhere", line), HasSubstr("strand init DIR"));
    }
}

TEST_F(Installed, ReplacesAnEarlierInstallationAndNothingElse) {
    write("prefix/share/strand/reference/retired/tuned.cpp", "old");
    expect(0, ".", "cmake --install \"$BUILD\" --prefix \"$PWD/prefix\"");
    EXPECT_FALSE(fs::exists(at("prefix/share/strand/reference/retired")));

    write("home/share/strand/notes", "mine");
    EXPECT_THAT(expect(1, ".", "cmake --install \"$BUILD\" --prefix \"$PWD/home\""),
                HasSubstr("PREFIX"));
    EXPECT_EQ(read_file(at("home/share/strand/notes")), "mine");
}

TEST_F(Installed, InitAddsWhatIsMissingAndChangesNothing) {
    use(0, ".", "strand init mine pthread-kmers");
    write("mine/skeletons/pthread-kmers/solution.cpp", "mine");
    EXPECT_THAT(use(0, "mine", "strand list"), Not(HasSubstr("mpi-csr")));
    use(0, ".", "strand init mine");
    EXPECT_EQ(use(0, "mine", "rm -r build; make -s; build/strand list"),
              use(0, "elsewhere", "strand list"));
    EXPECT_EQ(read_file(at("mine/skeletons/pthread-kmers/solution.cpp")), "mine");

    write("used/notes", "mine");
    EXPECT_THAT(use(2, ".", "strand init used"), HasSubstr("is in use"));
    EXPECT_THAT(use(2, ".", "strand init new kmers"), HasSubstr("Use one of"));
    EXPECT_THAT(use(2, ".", "strand init new --from used"), HasSubstr("is not a course"));
    EXPECT_EQ(expect(0, ".", "test ! -e new; ls used"), "notes\n");
}

TEST_F(Installed, NewRefusesUnfitAndTakenNames) {
    write("course/skeletons/started/solution.cpp", "mine");
    const std::string before = expect(0, "course", "find . | sort");
    for (const char* name : {"''", "'my lab'", "../lab", "lab.2", "_lab", "läb", "$(seq -s- 30)"}) {
        EXPECT_THAT(use(2, "course", fmt::format("strand new {}", name)), HasSubstr("my-lab"));
    }
    for (const char* name : {"pthread-kmers", "minimizers", "common", "started"}) {
        EXPECT_THAT(use(2, "course", fmt::format("strand new {}", name)),
                    HasSubstr("Choose another name"));
    }
    EXPECT_THAT(use(2, "course", "strand new lab --uses opencl"), HasSubstr("mpi"));
    EXPECT_EQ(expect(0, "course", "find . | sort"), before);
}

TEST_F(Installed, AMistakeThatNoLongerFitsFailsOnlyItsOwnTest) {
    use(0, ".", "strand init mine --empty; cd mine; strand new lab");
    write("mine/assignments/lab/specimens/wrong/stale.toml",
          "verdict = 'crash'\n[[edit]]\nfind = 'rewritten since'\nreplace = ''\n");
    const std::string said = use(1, "mine", "strand verify lab --only current --only stale");
    EXPECT_THAT(said, HasSubstr("must occur exactly once in baseline.cpp"));
    EXPECT_THAT(said, HasSubstr("2 passed, 1 failed"));
}

/// With the built program, whose cache is warm. The walk-through below has an installed one.
class Scaffold : public testing::CourseCopy, public ::testing::WithParamInterface<const char*> {};

TEST_P(Scaffold, VerifiesAndReleasesAtOnce) {
    expect(0, ".",
           fmt::format("strand init mine --empty; cd mine; strand new lab --uses {}", GetParam()));
    EXPECT_EQ(expect(1, "mine", "grep -rE '@[A-Za-z.-]+@' assignments reference skeletons"), "");
    EXPECT_THAT(expect(0, "mine/assignments/lab", "make check ARGS=--quick"),
                HasSubstr(" 0 failed, 0 skipped"));
    expect(0, "mine", "strand release --no-timing --out ../bundle");
    EXPECT_EQ(expect(1, "bundle", "grep -rl count_quickly ."), "");

    write("mine/numbers.txt",
          "\xEF\xBB\xBF"
          "6\r\n\r\n 27 \r\n1\r\n4294967295");
    const std::string run = "strand run lab --reference tuned --input numbers.txt --output -";
    EXPECT_EQ(expect(0, "mine", run), "6 8\n27 111\n1 0\n4294967295 451\n");
    for (const char* bad : {"0", "-3", "1,000", "2.5", "4294967296"}) {
        write("mine/numbers.txt", fmt::format("6\n{}\n", bad));
        EXPECT_THAT(expect(2, "mine", run), HasSubstr("numbers.txt:2: "));
    }
}

INSTANTIATE_TEST_SUITE_P(Kinds, Scaffold, ::testing::Values("threads", "openmp", "mpi", "cuda"),
                         [](const auto& kind) { return kind.param; });

/// The file that a block's first line names in a comment, if it does.
std::optional<std::string> file_named_by(const std::string& block) {
    std::smatch found;
    const std::regex comment(R"(^(//|#|<!--) ((assignments|reference)/\S+))");
    return std::regex_search(block, found, comment) ? std::optional(found.str(2)) : std::nullopt;
}

TEST_F(Installed, TheWalkThroughEndsWithAGradedClass) {
    const std::string page = read_file(testing::source_directory() / "docs/authors/README.md");
    const fs::path course = "elsewhere/course";
    std::string printed;
    int outputs_shown = 0;
    for (std::size_t place = 0; (place = page.find("\n```", place)) != std::string::npos;) {
        const std::size_t label = page.find_first_not_of('`', place + 1);
        const std::size_t body = page.find('\n', label) + 1;
        const std::size_t end = page.find(page.substr(place, label - place) + "\n", body) + 1;
        const std::string block = page.substr(body, end - body);
        if (const auto file = file_named_by(block)) {
            write(course / *file, block.substr(block.find('\n') + 1));
        } else if (page.substr(label, 3) == "sh\n") {
            printed = use(0, fs::exists(at(course)) ? course : course.parent_path(), block);
        } else {
            EXPECT_THAT(printed, HasSubstr(block));
            ++outputs_shown;
        }
        ASSERT_FALSE(HasFailure()) << block;
        place = end;
    }
    EXPECT_EQ(outputs_shown, 1);
    const std::string lines = "find assignments -type f ! -name README.md -exec cat {} + | wc -l";
    EXPECT_LE(std::stoi(expect(0, course, lines)), 200);

    // As a student on a shared server gets it.
    use(0, course, "strand release --prebuilt --no-timing --out ../served");
    use(0, "elsewhere", "strand init student --from served; test ! -e student/reference");
    EXPECT_THAT(use(2, "elsewhere/student", "strand check heat --reference tuned"),
                HasSubstr("has no references"));
    const std::string report = use(0, "elsewhere/student/skeletons/heat",
                                   "cp ../../../class/right/solution.cpp .; make check");
    EXPECT_THAT(use(2, "elsewhere/student", "strand bench heat --rung baseline"),
                HasSubstr("has no references"));
    if (usable_cores() > 1) {
        EXPECT_THAT(report, HasSubstr("ratio"));
        EXPECT_THAT(report, Not(HasSubstr("estimate")));
    }
}

}  // namespace
}  // namespace strand
