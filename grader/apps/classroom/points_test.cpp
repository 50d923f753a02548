// Rubrics, the assistants' sheets and the bounds of their points.
#include "grader/apps/classroom/marking_sheets.hpp"
#include "grader/apps/classroom/test_grading.hpp"

namespace strand::classroom::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr const char* two_items = R"(assistants = ["north", "south"]
assignments.sum.rubric = [{ name = "plots", points = 4 }, { name = "Why so", points = 6 }]
)";

class Points : public GradeFixture {
protected:
    [[nodiscard]] Terms terms_of(const std::string& settings) const {
        write_file(work.path() / "course.toml", "format = 1\n" + settings);
        return read_course_settings(work.path() / "course.toml", {"sum"}, {}).terms["sum"];
    }

    /// What a file that is all about one student comes to, beside `automatic` of 100.
    [[nodiscard]] StaffPoints weighed(const std::string& settings, double automatic,
                                      const std::string& file) const {
        const Terms terms = terms_of(settings);
        write_files({{"points/ta.csv", file}}, out());
        return weigh_awards(read_awards(out() / "points", terms.rubric), terms, automatic, 100,
                            true);
    }
};

TEST_F(Points, OutOfBoundsTheyLeaveTheMarkOpenAndSayWhere) {
    const std::string twenty = "assignments.sum.writeup_points = 20\n";
    struct Attempt {
        std::string settings;
        double automatic;
        std::string rows;
        std::string flag;
        bool is_open;
    };
    for (const auto& [settings, automatic, rows, flag, is_open] : std::vector<Attempt>{
             {twenty, 10, "1,75,,Typo", "points/ta.csv:2 gives 75 points", true},
             {twenty, 100, "1,16,,One\n1,16,,Two", "132 of 120", true},
             {twenty, 100, "1,-750,,Typo", "gives -750 points", true},
             {twenty, 10, "1,,550,Typo", "sets the automatic mark to 550", true},
             {twenty, 10, "1,,-1,Typo", "sets the automatic mark to -1", true},
             {"", 100, "1,0.5,,Extra", "100.5 of 100", true},
             {"", 10, "1,75,,Typo", "gives +75 points", false},
             {twenty, 100, "1,-75,,Copied", "gives -75 points", false},
             {twenty, 50, "1,18,,Write-up\n1,5,,Appeal", "add up to 23 points", false}}) {
        const StaffPoints staff = weighed(settings, automatic, "id,points,mark,reason\n" + rows);
        EXPECT_EQ(staff.is_open, is_open) << rows;
        EXPECT_THAT(texts_of(staff.flags), ElementsAre(HasSubstr(flag))) << rows;
    }
    const StaffPoints bonus = weighed(twenty + "assignments.sum.bonus_points = 5", 100,
                                      "id,points,reason\n1,19.9,Good\n1,5.1,Fastest\n");
    EXPECT_THAT(bonus.flags, IsEmpty());
    EXPECT_DOUBLE_EQ(bonus.points, 25);
}

TEST_F(Points, EachItemHasItsOwnBoundsAndOneValue) {
    const std::string header = "id;why so (of 6);PLOTS\n";
    const StaffPoints whole = weighed(two_items, 50, header + "1;5,5;\n1;5,5;0\n");
    EXPECT_FALSE(whole.is_open);
    EXPECT_EQ(whole.points, 5.5);
    EXPECT_THAT(whole.notes, ElementsAre(HasSubstr("0 of 4 for plots"), HasSubstr("5.5 of 6")));
    for (const auto& [rows, flag] : std::map<std::string, std::string>{
             {"1;6;", "until the whole rubric"},
             {"1;1;4,5", "gives 4.5 for 'plots'"},
             {"1;-1;4", "gives -1 for 'Why so'"},
             {"1;6;4\n1;5;", "points/ta.csv:2 and points/ta.csv:3 give different"}}) {
        const StaffPoints staff = weighed(two_items, 50, header + rows);
        EXPECT_TRUE(staff.is_open) << rows;
        EXPECT_THAT(texts_of(staff.flags), ElementsAre(HasSubstr(flag)));
    }
    EXPECT_THROW(std::ignore = weighed(two_items, 50, "id,plots,style (of 2)\n"), InputError);
    EXPECT_THROW(std::ignore = weighed(two_items, 50, "id,plots,plots (of 4)\n"), InputError);
}

TEST_F(Points, ARubricThatCannotBeFilledInIsRefused) {
    for (const char* settings :
         {"assignments.sum.rubric = [{ name = 'a', points = 1 }, { name = 'A', points = 1 }]",
          "assignments.sum.rubric = [{ name = 'Reason', points = 1 }]",
          "assignments.sum = { writeup_points = 2, rubric = [{ name = 'a', points = 1 }] }",
          "assistants = ['../a']", "assistants = ['a', 'A']"}) {
        EXPECT_THROW(std::ignore = terms_of(settings), InputError) << settings;
    }
}

TEST_F(Points, AGroupHasOneRowWhichCountsForAll) {
    const Terms terms = terms_of(two_items);
    const GradingFolder folder(out());
    const FileLock lock = folder.claim("sum");
    Download download;
    for (const auto& [id, group] : Grades{{"1", "=A"}, {"2", ""}, {"3", "=A"}}) {
        HandIn& hand_in = download.hand_ins.emplace_back();
        hand_in.id = id;
        hand_in.group = group;
        hand_in.pieces.push_back({"solution.cpp", ""});
    }
    ClassList list(download, nullptr);
    write_marking_sheets(list, terms, folder);
    const std::string sheet = read_file(folder.points() / "north.csv");
    ASSERT_THAT(sheet, ::testing::EndsWith("reason\n'=A,\"1; 3\",,,\n"));
    write_file(folder.points() / "north.csv", sheet.substr(0, sheet.size() - 3) + "4,6,\n");
    give_awards(read_awards(folder.points(), terms.rubric), list);
    write_marking_sheets(list, terms, folder);
    EXPECT_EQ(read_file(out() / "unmarked.csv"),
              "id,name,sheet,unmarked\n2,,south.csv,\"plots; Why so\"\n");
}

TEST_F(Points, SheetsGoOutAndMarksCloseAsTheyComeBack) {
    const TestCourse course(two_items);
    for (const std::string id : {"ann", "bo", "cy"}) {
        write_files({{id + "/solution.cpp", right_solution()}}, in());
    }
    write_file(work.path() / "roster.csv", "id\nann\nbo\ncy\ndi\ned\n");
    const std::vector<std::string> options = {"--no-timing", "--roster",
                                              work.path() / "roster.csv"};
    EXPECT_THAT(grade(course, options),
                HasSubstr("Unmarked: 3 write-ups, 2 on points/north.csv (new), 1 on points/south"));
    const std::string header = "\xef\xbb\xbfid,name,plots (of 4),Why so (of 6),reason\n";
    EXPECT_EQ(read_file(out() / "points/north.csv"), header + "ann,ann,,,\ncy,cy,,,\n");

    const std::string north = header + "ann,,3.5,6,No units\ncy,,35,6,\n";
    write_files({{"north.csv", north}, {"south.csv", header + "bo,,4,,\n"}}, out() / "points");
    write_files({{"di/solution.cpp", right_solution()}}, in());
    grade(course, options);
    EXPECT_EQ(
        grades({"score", "max_score"}),
        (Grades{{"ann", "69.5 70"}, {"bo", " 70"}, {"cy", " 70"}, {"di", " 70"}, {"ed", "0 70"}}));
    EXPECT_EQ(read_file(out() / "points/north.csv"), north);
    EXPECT_EQ(
        read_file(out() / "unmarked.csv"),
        "id,name,sheet,unmarked\nbo,bo,south.csv,Why so\ndi,di,south.2.csv,\"plots; Why so\"\n");
    EXPECT_THAT(read_file(out() / "students/ann/report.html"),
                AllOf(HasSubstr("3.5 of 4 for plots"), HasSubstr("No units")));
    EXPECT_THAT(report_of("cy").notes, ::testing::Contains(HasSubstr("are being checked")));
}

}  // namespace
}  // namespace strand::classroom::testing
