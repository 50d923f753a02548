// One term from release to totals, as docs/instructors/README.md tells it. Every expected mark was
// worked out from the rules in the manual, and not by Strand.
//
// test_term.tar.gz holds the class of lab1, and the folder that Strand 0.1.0 graded it into, with
// timing, but for its pages and copies. Like the frozen examples of the formats, it must never
// change.
#include <fmt/format.h>

#include "grader/apps/classroom/test_grading.hpp"
#include "grader/support/archive/archive.hpp"
#include "grader/support/testing.hpp"

namespace strand::classroom::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr int class_size = 30;

constexpr const char* term_settings = R"(format = 1
name = "Parallel Programming"
seed = "a term's secret"
time_zone = "Europe/Helsinki"

[late]
percent_per_day = 10
grace_minutes = 15
bank_days = 3

[assignments.lab1]
due = 2027-02-01 23:59:00
weight = 22
writeup_points = 10
late_days = 0

[assignments.lab2]
due = 2027-03-01 23:59:00
weight = 30

[assignments.lab3]
due = 2027-03-26 23:59:00
weight = 48
)";

constexpr const char* lab_marking = R"(
stage = [{ name = "few", title = "Few", points = 20 }, { name = "many", title = "Many", points = 40 }]
case = [{ name = "three", stage = "few", set = { count = 3 } },
        { name = "hundred", stage = "many", set = { count = 100 }, hidden = 1 }]
)";

constexpr const char* lab_baseline = R"(#include "api.hpp"
long sum(const int* numbers, int count) {
// BEGIN TODO 1: Add up a few numbers.
long total = 0;
// END TODO 1
// BEGIN TODO 2: Add up many.
while (count--) total += numbers[count];
return total;
// END TODO 2
}
)";

std::string id_of(int student) {
    return fmt::format("s{:02}", student);
}

/// `usual` for everyone but these.
Grades marks_of(const std::string& usual, Grades exceptions) {
    for (int student = 1; student <= class_size; ++student) {
        exceptions.try_emplace(id_of(student), usual);
    }
    return exceptions;
}

class WholeTerm : public ::testing::Test {
protected:
    WholeTerm() {
        lock_.lock();
        unpack_archive(
            strand::testing::source_directory() / "grader/apps/classroom/test_term.tar.gz",
            desk_.path(), {1U << 30, 10'000, 1U << 30});
        fs::remove_all(course_);
        for (const std::string lab : {"lab1", "lab2", "lab3"}) {
            const char* const marking = lab == "lab1" ? strand::testing::sum_marking : lab_marking;
            FileSet files = {{"assignments/" + lab + "/README.md",
                              "# Adding up\n<!-- BEGIN MARKS -->\n<!-- END MARKS -->\n"}};
            for (const auto& [path, contents] : strand::testing::sum_course("", marking)) {
                if (path.has_parent_path()) {
                    files[*path.begin() / lab / path.filename()] = contents;
                }
            }
            files["reference/" + lab + "/baseline.cpp"] = lab_baseline;
            write_files(files, course_);
        }
        write_file(course_ / "course.toml", term_settings);
    }

    [[nodiscard]] fs::path at(const fs::path& name) const { return desk_.path() / name; }

    /// Runs `strand LINE` as the instructor, and returns what it printed.
    std::string strand(const std::string& line, int status = 0) const {
        return strand_in(desk_.path(), course_, line, status);
    }

    std::string as_student(const std::string& line, int status = 0) const {
        return strand_in(at("student"), at("student"), line, status);
    }

    [[nodiscard]] Grades scores(const std::string& lab) const {
        return read_grades(at("marks") / lab / "grades.csv", {"score"});
    }

    void append(const fs::path& file, const std::string& text) const {
        write_file(course_ / file, read_file(course_ / file) + text);
    }

    /// All hand in at `usual`, but for these.
    void write_times(const std::string& lab, const std::string& usual, const Grades& others) const {
        std::string times = "id,submitted\n";
        for (const auto& [id, time] : marks_of(usual, others)) {
            times += fmt::format("{},{}\n", id, time);
        }
        write_file(at(lab + "-times.csv"), times);
    }

    void hand_out();
    void upgrade();
    void grade_groups();
    void fix_in_mid_term();
    void grade_late_work();
    void hear_appeals();

private:
    static std::string strand_in(const fs::path& place, const fs::path& course,
                                 const std::string& line, int status) {
        const Completed result =
            run({{"sh", "-c", "\"$0\" " + line, strand::testing::strand_program()},
                 place,
                 {"STRAND_COURSE=" + course.string(), "STRAND_SEED="}});
        EXPECT_EQ(result.status, status) << line << "\n" << result.output;
        return result.output;
    }

    /// It lies in the same place each time, so that its judges are built once.
    fs::path course_ = STRAND_BINARY_DIR "/term-test-course";
    FileLock lock_{course_.string() + ".lock"};
    TemporaryDirectory desk_;
};

void WholeTerm::hand_out() {
    strand("skeleton");
    strand("handout");
    strand("release lab2 --out student");
    write_file(at("student/skeletons/lab2/solution.cpp"), right_solution());
}

/// As 0.1.0 returned them. s23 and s24 have one slow solution, and s24 was timed again with --only.
/// s01 has 10 points for
/// the write-up. s02 has 5, and was a day late: (100 + 5) * 0.9.
const Grades lab1_marks = marks_of("100", {{"s01", "110"},
                                           {"s02", "94.5"},
                                           {"s23", "71.9"},
                                           {"s24", "72"},
                                           {"s25", "20"},
                                           {"s29", "0"},
                                           {"s30", "0"}});

void WholeTerm::upgrade() {
    ASSERT_EQ(scores("lab1"), lab1_marks);
    const fs::path report = at("marks/lab1/students/s23/report.json");
    const auto ratio = [&] {
        return report_from_json(read_file(report)).value_or(Report()).timings.at(0).ratio;
    };
    const double measured = ratio();
    // Its grades.csv may have been moved away.
    fs::copy(at("marks/lab1"), at("bare"), fs::copy_options::recursive);
    fs::remove(at("bare/grades.csv"));
    strand("grade lab1 lab1 --out bare --roster roster.csv");
    EXPECT_EQ(read_grades(at("bare/grades.csv"), {"score"}), lab1_marks);

    // Without the options, which that release did not remember, and then with them.
    for (const std::string options : {"", "--roster roster.csv --times lab1-times.csv"}) {
        EXPECT_THAT(strand("grade lab1 lab1 --out marks/lab1 " + options),
                    AllOf(HasSubstr("Checked now: 0 "), Not(HasSubstr("have moved")),
                          HasSubstr("stand from before a change to Strand")));
        EXPECT_EQ(scores("lab1"), lab1_marks);
        EXPECT_EQ(ratio(), measured);
    }
}

/// Ten groups of three, of which the first member hands in.
void WholeTerm::grade_groups() {
    std::string groups = "id,group\n";
    for (int student = 1; student <= class_size; ++student) {
        groups += fmt::format("{},team-{}\n", id_of(student), (student + 2) / 3);
        if (student % 3 == 1) {
            const char* const flaw = student == 7 ? "if (count > 500) return 0;" : "";
            write_files({{id_of(student) + "/solution.cpp", right_solution(flaw)}}, at("lab2"));
        }
    }
    write_file(at("teams.csv"), groups);
    const std::string late = "2027-03-03 09:00";
    write_times("lab2", "2027-03-01 20:00", {{"s01", late}, {"s02", late}, {"s03", late}});
    EXPECT_THAT(strand("grade lab2 lab2 --out marks/lab2 --roster roster.csv --groups teams.csv "
                       "--times lab2-times.csv"),
                HasSubstr("Checked now: 2 "));
    EXPECT_EQ(scores("lab2"), marks_of("60", {}));
    EXPECT_EQ(read_grades(at("marks/lab2/grades.csv"), {"late_days"}),
              marks_of("", {{"s01", "2"}, {"s02", "2"}, {"s03", "2"}}));
    EXPECT_THAT(read_file(at("marks/lab2/students/s03/report.html")),
                HasSubstr("costs 2 late days (1 left)"));
}

/// No case was long enough to find team-3's flaw.
void WholeTerm::fix_in_mid_term() {
    const fs::path manifest = course_ / "assignments/lab2/assignment.toml";
    std::string text = read_file(manifest);
    write_file(manifest,
               text.insert(text.rfind(']'),
                           R"(, { name = "thousand", stage = "many", set = { count = 1000 } })"));
    strand("handout");
    strand("release lab2 lab3 --out fixed.zip");
    EXPECT_THAT(as_student("update ../fixed.zip"), AllOf(HasSubstr("lab2"), HasSubstr("lab3")));
    EXPECT_EQ(read_file(at("student/assignments/lab2/assignment.toml")), read_file(manifest));
    EXPECT_EQ(read_file(at("student/skeletons/lab2/solution.cpp")), right_solution());

    EXPECT_THAT(strand("grade lab2 lab2 --out marks/lab2"),
                HasSubstr("30 students stand from before a change to the cases"));
    EXPECT_THAT(strand("grade lab2 lab2 --out marks/lab2 --regrade"),
                AllOf(HasSubstr("would move these marks (3)"),
                      HasSubstr("s08: 60 to 20. Regraded after a change to the cases. Stage many: "
                                "40 to 0, as thousand gets wrong-answer.")));
    EXPECT_EQ(scores("lab2"), marks_of("60", {}));
    strand("grade lab2 lab2 --out marks/lab2 --accept");
    EXPECT_EQ(scores("lab2"), marks_of("60", {{"s07", "20"}, {"s08", "20"}, {"s09", "20"}}));
}

/// The clocks go forward on 28 March.
void WholeTerm::grade_late_work() {
    for (int student = 1; student < class_size; ++student) {
        write_files({{id_of(student) + "/solution.cpp",
                      student == 25 ? wrong_solution() : right_solution()}},
                    at("lab3"));
    }
    fs::rename(at("lab3/s10/solution.cpp"), at("lab3/s10/final.cpp"));
    write_file(at("lab3/s10/final2.cpp"), wrong_solution());
    write_times("lab3", "2027-03-26 20:00",
                {{"s01", "2027-03-28 10:00"},    // 2 days, with 1 left: 10 %.
                 {"s02", "2027-03-27 00:10"},    // Within the grace.
                 {"s03", "2027-03-29 00:30"},    // 3 days on the calendar, though under 48 h: 20 %.
                 {"s04", "2027-03-29 12:00"},    // 3 days, with 3 left.
                 {"s05", "2027-03-30 11:00"}});  // 4 days, with 3 left: 10 %.
    strand("grade lab3 lab3 --out marks/lab3 --roster roster.csv --times lab3-times.csv");
    Grades marks = marks_of(
        "60",
        {{"s01", "54"}, {"s03", "48"}, {"s05", "54"}, {"s10", ""}, {"s25", "20"}, {"s30", "0"}});
    EXPECT_EQ(scores("lab3"), marks);

    append("course.toml", "extensions = { s05 = 2027-03-30 12:00:00 }\n");
    EXPECT_THAT(strand("grade lab3 lab3 --out marks/lab3"),
                HasSubstr("s05: 54 to 60. Off for lateness: 10 to 0 %. Late days spent: 3 to 0."));
    marks["s05"] = "60";
    EXPECT_EQ(scores("lab3"), marks);
}

void WholeTerm::hear_appeals() {
    write_files(
        {{"lab3/replacements/s10/solution.cpp", read_file(at("lab3/s10/final.cpp"))},
         {"lab1/points/appeals.csv", "id,mark,reason\ns29,50,Only a semicolon was missing\n"}},
        at("marks"));
    strand("grade lab3 lab3 --out marks/lab3");
    strand("grade lab1 lab1 --out marks/lab1");
    EXPECT_THAT(
        read_file(at("marks/lab3/changes.csv")),
        HasSubstr(",s10,Student 10,open,60,60,60,The files in replacements/ were graded.\n"));
    const std::string log = read_file(at("marks/lab1/changes.csv"));
    EXPECT_EQ(std::ranges::count(log, '\n'), 2);
    EXPECT_THAT(log,
                HasSubstr(",s29,Student 29,0,110,50,110,The staff set the automatic mark to 50."));
}

TEST_F(WholeTerm, FromReleaseToTotals) {
    hand_out();
    upgrade();
    grade_groups();
    fix_in_mid_term();
    grade_late_work();

    const auto totals = [&] {
        strand("totals marks/lab1 marks/lab2 marks/lab3 --out totals.csv");
        return read_grades(at("totals.csv"), {"total"});
    };
    // lab1 / 5 + lab2 / 2 + lab3 * 4 / 5.
    Grades expected = marks_of("98", {{"s01", "95.2"},
                                      {"s02", "96.9"},
                                      {"s03", "88.4"},
                                      {"s07", "78"},
                                      {"s08", "78"},
                                      {"s09", "78"},
                                      {"s10", ""},
                                      {"s23", "92.38"},
                                      {"s24", "92.4"},
                                      {"s25", "50"},
                                      {"s29", "78"},
                                      {"s30", "30"}});
    EXPECT_EQ(totals(), expected);
    hear_appeals();
    expected["s10"] = "98";
    expected["s29"] = "88";
    EXPECT_EQ(totals(), expected);
}

}  // namespace
}  // namespace strand::classroom::testing
