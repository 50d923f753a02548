// Copies, as `strand grade` reports them.
#include <fmt/format.h>

#include "grader/apps/classroom/test_grading.hpp"

namespace strand::classroom::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

/// A right solution that is long enough to be somebody's own. Its variable is called `name`.
std::string long_solution(int style, const std::string& name = "total") {
    std::string body = "long " + name + " = 0; // </pre><script>\n";
    for (int size = 100 * style + 12; size > 100 * style; --size) {
        body += fmt::format("if (count == {0}) return numbers[{0} - 1] * {0}L;\n", size);
    }
    return solution_with(body + "while (count--) " + name + " += numbers[count];\nreturn " + name +
                         ";");
}

class Copies : public GradeFixture {};

TEST_F(Copies, AreFlaggedAndKeepTheirMarks) {
    const TestCourse course;
    write_files({{"ann/solution.cpp", long_solution(2)},
                 {"b&b/solution.cpp", long_solution(2, "mine")},
                 {"cat/solution.cpp", long_solution(3)},
                 {"dan/solution.cpp", long_solution(4)},
                 {"eve/solution.cpp", long_solution(4)},
                 {"few/solution.cpp", right_solution()},
                 {"too/solution.cpp", right_solution()}},
                in());
    const fs::path groups = work.path() / "groups.csv";
    write_file(groups, "id,group\ndan,pair\neve,pair\n");
    grade(course, {"--no-timing", "--groups", groups});
    const Grades marks = grades({"score"});
    for (const auto& [id, score] : marks) {
        EXPECT_EQ(score, "60") << id;
    }
    EXPECT_THAT(grades({"flags"}).at("ann"), HasSubstr("This resembles b&b."));
    EXPECT_THAT(grades({"flags"}).at("b&b"), HasSubstr("This resembles ann."));
    for (const char* id : {"cat", "dan", "eve", "few", "too"}) {
        EXPECT_THAT(grades({"flags"}).at(id), Not(HasSubstr("resembles"))) << id;
    }
    EXPECT_THAT(read_file(out() / "students/ann/report.html"), Not(HasSubstr("resembles")));
    EXPECT_THAT(read_file(out() / "class.html"), HasSubstr("\"similarity/matches/b%26b.html\""));
    for (const char* page : {"class.html", "similarity/matches/b&b.html"}) {
        EXPECT_THAT(read_file(out() / page), AllOf(HasSubstr("long total"), HasSubstr("long mine"),
                                                   Not(HasSubstr("<script"))));
    }

    // An earlier term may be a download or a grading folder, and is remembered.
    write_file(work.path() / "2025.zip", packed({{"old/solution.cpp", long_solution(3, "x")},
                                                 {"older/solution.cpp", long_solution(5)}}));
    write_files({{"grading.toml", "format = 1\nassignment = \"sum\"\n"},
                 {"students/7/submission/solution.cpp", long_solution(4)}},
                work.path() / "2026");
    grade(course, {"--earlier", work.path() / "2025.zip", "--earlier", work.path() / "2026/"});
    grade(course, {});
    EXPECT_THAT(grades({"flags"}).at("cat"), HasSubstr("This resembles 2025.zip/old."));
    EXPECT_THAT(grades({"flags"}).at("eve"), HasSubstr("This resembles 2026/7."));
    EXPECT_EQ(grades({"score"}), marks);

    grade(course, {"--forget", "earlier"});
    EXPECT_THAT(grades({"flags"}).at("cat"), Not(HasSubstr("resembles")));
    EXPECT_FALSE(fs::exists(out() / "similarity/matches/cat.html"));
}

TEST_F(Copies, AnEarlierTermThatIsNoneIsRefusedBeforeAnyCheck) {
    const TestCourse course;
    write_files({{"ann/solution.cpp", right_solution()}}, in());
    write_files({{"other/grading.toml", "format = 1\nassignment = \"product\"\n"},
                 {"essays/ann/essay.txt", "Words."}},
                work.path());
    for (const auto& [term, complaint] : {std::pair{"absent", "does not exist"},
                                          {"other", "is not sum"},
                                          {"essays", "holds no solution"},
                                          {"class", "this term's"},
                                          {"out", "this term's"}}) {
        EXPECT_THAT(grade(course, {"--earlier", work.path() / term}, 2), HasSubstr(complaint));
    }
    EXPECT_FALSE(fs::exists(out() / "grades.csv"));
}

}  // namespace
}  // namespace strand::classroom::testing
