// `strand totals`, on folders with the files that the first release wrote.
#include <fmt/format.h>

#include "grader/apps/classroom/test_grading.hpp"
#include "grader/support/testing.hpp"

namespace strand::classroom::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using Arguments = std::vector<std::string>;

class TermTotals : public GradeFixture {
protected:
    TermTotals() {
        write_files({{"assignments/a/assignment.toml", ""},
                     {"assignments/b/assignment.toml", ""},
                     {"assignments/c/assignment.toml", ""},
                     {"skeletons/none", ""}},
                    work.path());
    }

    void folder(const std::string& name, const std::string& rows,
                const std::string& gradebook = "") const {
        FileSet files = {
            {"grading.toml", fmt::format("format = 1\nassignment = '{}'\nseed = '1'\n", name)},
            {"grades.csv", "id,name,score,max_score,status,weighted\n" + rows}};
        if (!gradebook.empty()) {
            files["gradebook.csv"] = gradebook;
        }
        fs::remove_all(work.path() / name);
        write_files(files, work.path() / name);
    }

    /// Returns what it printed.
    std::string totals(Arguments arguments, int status = 0) const {
        arguments.insert(arguments.begin(), {strand::testing::strand_program(), "totals"});
        if (std::ranges::count(arguments, "--out") == 0) {
            arguments.insert(arguments.end(), {"--out", "t.csv"});
        }
        const Completed result = run({arguments, work.path()});
        EXPECT_EQ(result.status, status) << result.output;
        return result.output;
    }

    [[nodiscard]] Grades column(std::string_view heading) const {
        return read_grades(work.path() / "t.csv", {heading});
    }

    [[nodiscard]] std::string file(const std::string& name) const {
        return read_file(work.path() / name);
    }
};

TEST_F(TermTotals, WeighsKeepsOpenAndFindsWhoIsBehind) {
    write_file(work.path() / "course.toml", R"(format = 1
assignments.a = { weight = 30, due = 2027-02-01 }
assignments.b = { weight = 20, due = 2027-03-01 }
assignments.c.weight = 50)");
    folder("a",
           "1,Ann,60,60,graded,\n2,'=Bo<b>,20,60,graded,\n3,Cy,,60,unclear,\n"
           "4,Di,60,60,graded,\n5,Ed,60,60,graded,\n6,Flo,60,60,graded,\n");
    folder("b",
           "1,Ann,90,120,graded,\n2,'=Bo<b>,40,120,graded,\n3,Cy,120,120,graded,\n"
           "4,Di,60,120,graded,\n6,Flo,132,120,graded,\n");
    EXPECT_THAT(totals({"b", "a"}),
                AllOf(HasSubstr("6 students, 2 assignments, out of 50: 2 totals open, 3 falling"),
                      HasSubstr("6: b has 132 of 120"), HasSubstr("c has the weight 50")));
    EXPECT_EQ(
        column("total"),
        (Grades{{"1", "45"}, {"2", "16.67"}, {"3", ""}, {"4", "40"}, {"5", "30"}, {"6", ""}}));
    EXPECT_EQ(column("sofar").at("3"), "20");
    EXPECT_EQ(column("behind"), (Grades{{"1", ""},
                                        {"2", "Has 33 % so far."},
                                        {"3", ""},
                                        {"4", "Fell from 100 % to 50 % in b."},
                                        {"5", "Handed nothing in for b."},
                                        {"6", ""}}));
    EXPECT_EQ(file("t-gradebook.csv"),
              "id,name,email,total\n1,Ann,,45\n2,'=Bo<b>,,16.67\n4,Di,,40\n5,Ed,,30\n");
    EXPECT_THAT(file("t.html"),
                AllOf(HasSubstr("href=\"b/students/4/report"), Not(HasSubstr("<b>"))));
}

TEST_F(TermTotals, WeightsComeFromTheOptionOrTheFolderOrAreTheMaxima) {
    folder("a", "1,,23,70,graded,4.11\n2,,1,70,graded,0.18\n");
    folder("b", "1,,50,100,graded,\n2,,100,100,graded,\n");
    EXPECT_THAT(totals({"a", "b"}, 2), HasSubstr("but not b"));
    EXPECT_THAT(totals({"a", "b", "--weight", "b=10"}), HasSubstr("a: 70 marks count 12.5\n"));
    EXPECT_EQ(column("total"), (Grades{{"1", "9.11"}, {"2", "10.18"}}));
    folder("a", "1,,23,70,graded,\n2,,1,70,graded,\n");
    EXPECT_THAT(totals({"a", "b"}), HasSubstr("simply added"));
    EXPECT_EQ(column("total"), (Grades{{"1", "73"}, {"2", "101"}}));
}

TEST_F(TermTotals, MoodlesChangingNumbersAreJoinedByAddressAndNeverByName) {
    const std::string heading = "Identifier,Full name,Email address,Status,Grade,Maximum Grade\n";
    const std::string a = "11,Ann,10,60,graded,\n12,Bo,20,60,graded,\n";
    folder("a", a, heading + "Participant 11,Ann,a@x,,,60\nParticipant 12,Bo,b@x,,,60\n");
    folder("b", "12,Ann,1,60,graded,\n13,Bo,2,60,graded,\n",
           heading + "Participant 12,Ann,A@x,,,60\nParticipant 13,Bo,b@x,,,60\n");
    totals({"a", "b"});
    EXPECT_EQ(column("total"), (Grades{{"11", "11"}, {"12", "22"}}));

    folder("a", a);
    folder("b", "21,Ann,1,60,graded,\n22,Bo,2,60,graded,\n");
    EXPECT_THAT(totals({"a", "b"}, 2), HasSubstr("its ids are of another kind"));
    folder("b", "11,Ann,1,60,graded,\n22,bo,2,60,graded,\n");
    EXPECT_THAT(totals({"a", "b"}), HasSubstr("12: This may be the same student as 22"));
    EXPECT_EQ(column("total"), (Grades{{"11", "11"}, {"12", ""}, {"22", ""}}));
}

TEST_F(TermTotals, FillsCanvassGradebookButNotForTheExcused) {
    const std::string canvas =
        "Student,ID,SIS Login ID,Section,a (7),Lab total (8)\n    Points Possible,,,,60,10\n"
        "Ann,1,ann,S,,\nBo,2,bo,S,EX,3\nCy,3,cy,S,,\n";
    write_file(work.path() / "canvas.csv", canvas);
    folder("a", "1,Ann,30,60,graded,\n2,Bo,0,60,missing,\n", canvas);
    folder("b", "ann,,40,40,graded,\nbo,,40,40,graded,\n");
    EXPECT_THAT(totals({"a", "b", "--roster", "canvas.csv"}), HasSubstr("2: Excused"));
    EXPECT_THAT(file("t-gradebook.csv"),
                ::testing::ContainsRegex("Ann,[^\n]*,7\r?\nBo,[^\n]*,3\r?\nCy,[^\n]*,0"));
}

TEST_F(TermTotals, ReadsWhatGradeWroteAndKeepsNamesWithSpacesApart) {
    write_files({{"Ann Lee/solution.cpp", right_solution()}, {"Bo/solution.cpp", right_solution()}},
                in());
    grade(TestCourse("assignments.sum.weight = 12"));
    folder("a", "ann,,5,10,graded,4\nbo,,10,10,graded,8\n");
    totals({"out", "a"});
    EXPECT_EQ(column("total"), (Grades{{"Ann Lee", "12"}, {"Bo", "20"}, {"ann", "4"}}));
}

TEST_F(TermTotals, BadRequestsWriteNothing) {
    folder("a", "1,,5,10,graded,\n");
    folder("b", "1,,,,graded,\n");
    folder("c", "1,,5,10,graded,\n1,,6,10,graded,\n");
    for (const auto& [arguments, complaint] : std::map<Arguments, std::string>{
             {{"a", "./a"}, "a second folder"},
             {{"b"}, "--practice"},
             {{"c"}, "grades.csv:3: this is no row"},
             {{"skeletons"}, "lacks grading.toml"},
             {{"a", "--weight", "b=1"}, "--weight b=1 must"},
             {{"a", "--weight", "a=-1"}, "--weight a=-1 must"},
             {{"a", "--out", "a/grades.csv"}, "lies in a grading folder"}}) {
        EXPECT_THAT(totals(arguments, 2), HasSubstr(complaint));
    }
    EXPECT_FALSE(fs::exists(work.path() / "t.csv"));
}

}  // namespace
}  // namespace strand::classroom::testing
