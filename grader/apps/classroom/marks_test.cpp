// A mark that was returned moves only when the instructor asks, and the log then says why.
#include <fmt/format.h>

#include "grader/apps/classroom/late_bank.hpp"
#include "grader/apps/classroom/options.hpp"
#include "grader/apps/classroom/overview.hpp"
#include "grader/apps/classroom/retiming.hpp"
#include "grader/apps/classroom/test_grading.hpp"
#include "grader/support/resources.hpp"
#include "grader/support/testing.hpp"

namespace strand::classroom::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* late_terms = R"(time_zone = "UTC"
late = { percent_per_day = 10 }
assignments.sum = { due = 2027-02-01 12:00:00 }
)";

class MarksStay : public GradeFixture {
protected:
    MarksStay() {
        write_files({{"class/1/solution.cpp", right_solution()},
                     {"class/2/solution.cpp", wrong_solution()},
                     {"roster.csv",
                      "Student,ID,Section,Adding up (8)\nPoints Possible,,,60\n"
                      "Ann,1,A,\nBo,2,A,\nCy,3,A,\n"},
                     {"times.csv", "id,submitted\n1,2027-02-02 13:00\n2,2027-02-01 11:00\n"}},
                    work.path());
    }

    std::string grade_with_all(const TestCourse& course) {
        return grade(course, {"--no-timing", "--roster", work.path() / "roster.csv", "--times",
                              work.path() / "times.csv"});
    }

    static void edit(const fs::path& file, const std::string& from, const std::string& to) {
        std::string text = read_file(file);
        write_file(file, text.replace(text.find(from), from.size(), to));
    }

    static fs::path manifest(const TestCourse& course) {
        return course.root() / "assignments/sum/assignment.toml";
    }

    [[nodiscard]] std::string log() const { return read_file(out() / "changes.csv"); }
    [[nodiscard]] std::string uploads() const {
        return read_file(out() / "grades.csv") + read_file(out() / "gradebook.csv");
    }
};

TEST_F(MarksStay, TheFolderRemembersItsOptions) {
    const TestCourse course(late_terms);
    grade_with_all(course);
    const Grades first = {{"1", "48 60"}, {"2", "20 60"}, {"3", "0 60"}};
    EXPECT_EQ(grades({"score", "max_score"}), first);
    const std::string before = uploads() + log();

    fs::remove(work.path() / "roster.csv");
    edit(work.path() / "times.csv", "02-02 13:00", "02-01 13:00");
    EXPECT_THAT(grade(course, {}), AllOf(HasSubstr("As before: --roster"), HasSubstr("--no-timing"),
                                         HasSubstr("times.csv has changed since it was given")));
    EXPECT_EQ(uploads() + log(), before);

    // A file that cannot be used does not take the place of a good one.
    write_file(work.path() / "bad.csv", "id,submitted\n1,01/02/2027\n");
    grade(course, {"--times", work.path() / "bad.csv"}, 2);
    grade(course, {});
    EXPECT_EQ(uploads() + log(), before);

    EXPECT_THAT(grade(course, {"--times", work.path() / "times.csv"}),
                HasSubstr("1: 48 to 54. Off for lateness: 20 to 10 %."));
    EXPECT_THAT(grade(course, {"--forget", "times"}), HasSubstr("The lateness stands as it was."));
    EXPECT_EQ(grades({"score"}).at("1"), "54");

    EXPECT_THAT(grade(course, {"--practice"}), Not(HasSubstr("have moved")));
    EXPECT_THAT(grade(course, {"--forget", "practice"}),
                AllOf(HasSubstr("Checked now: 0 "), Not(HasSubstr("have moved"))));
    EXPECT_EQ(grades({"score"}).at("1"), "54");
}

TEST_F(MarksStay, UntilARegradeIsSeenAndAccepted) {
    const TestCourse course(late_terms);
    grade_with_all(course);
    const std::string before = uploads() + log();

    edit(manifest(course), "title = \"Few\"", "title = \"A few\", hints = [\"Add.\"]");
    EXPECT_THAT(grade(course, {}), AllOf(HasSubstr("Checked now: 0 "), Not(HasSubstr("regrade"))));

    edit(manifest(course), "count = 3", "count = 4");
    EXPECT_THAT(grade(course, {}),
                AllOf(HasSubstr("Checked now: 0 "),
                      HasSubstr("2 students stand from before a change to the cases")));
    EXPECT_THAT(grade(course, {"--only", "1"}), HasSubstr("Checked now: 1 "));
    EXPECT_EQ(read_grades(out() / "grades.csv", {"score"}).at("2"), "20");
    EXPECT_THAT(read_file(out() / "gradebook.csv"), HasSubstr("Bo,2,A,20\n"));

    const std::string why =
        "Regraded after a change to the cases. Stage few: 20 to 0, as three gets wrong-answer.";
    EXPECT_THAT(grade(course, {"--accept"}, 2),
                AllOf(HasSubstr("2: 20 to 0. " + why), HasSubstr("not yet seen")));
    EXPECT_THAT(grade(course, {"--regrade"}), AllOf(HasSubstr("Checked now: 0 "), HasSubstr(why)));
    EXPECT_EQ(grades({"score"}).at("2"), "20");
    EXPECT_TRUE(before.ends_with(log()));

    // What was seen is no longer what would happen.
    write_file(out() / "points/ta.csv", "id,points,mark,reason\n1,,50,By hand\n2,-1,,Sloppy\n");
    EXPECT_THAT(grade(course, {"--accept"}, 2), HasSubstr("2: 19 to 0."));
    grade(course, {"--accept"});
    EXPECT_EQ(grades({"score"}), (Grades{{"1", "40"}, {"2", "0"}, {"3", "0"}}));
    EXPECT_THAT(log(),
                AllOf(HasSubstr(",1,Ann,48,60,40,60,The staff set the automatic mark to 50."),
                      HasSubstr(",2,Bo,20,60,19,60,The staff's points: 0 to -1."),
                      HasSubstr(",2,Bo,19,60,0,60,\"" + why)));
    EXPECT_THAT(grade(course, {}), Not(HasSubstr("regrade")));
}

TEST_F(MarksStay, EveryoneHasOneMaximum) {
    const TestCourse course;
    grade(course);
    edit(manifest(course), "points = 20", "points = 30");
    write_files({{"3/solution.cpp", "#error\n"}}, in());
    EXPECT_THAT(grade(course, {}, 2), HasSubstr("out of 60: a check now would be out of 70"));
    const Grades waiting = {{"1", "60 60"}, {"2", "20 60"}, {"3", " 60"}};
    EXPECT_EQ(grades({"score", "max_score"}), waiting);
    grade(course, {"--only", "1"}, 2);
    grade(course, {"--regrade"});
    EXPECT_EQ(grades({"score", "max_score"}), waiting);
    grade(course, {"--accept"});
    EXPECT_EQ(grades({"score", "max_score"}),
              (Grades{{"1", "70 70"}, {"2", "30 70"}, {"3", "0 70"}}));
}

TEST_F(MarksStay, ThoughADownloadLacksAStudent) {
    const TestCourse course(late_terms);
    grade(course, {"--no-timing", "--times", work.path() / "times.csv"});
    fs::remove_all(in() / "1");
    write_file(in() / "2/solution.cpp", right_solution());
    for (int run = 0; run < 2; ++run) {
        EXPECT_THAT(
            grade(course, {}),
            AllOf(HasSubstr("1: Not in this download"),
                  HasSubstr("2: The solution has changed, and its time of submission has not")));
        EXPECT_EQ(grades({"score"}), (Grades{{"1", "48"}, {"2", "60"}}));
    }
    EXPECT_TRUE(fs::exists(out() / "students/1/submission/solution.cpp"));
    grade(course, {"--only", "1"});
    EXPECT_THAT(log(), HasSubstr(",1,1,48,60,0,60,"));

    write_file(work.path() / "roster.csv", "id\n2\n");
    write_file(work.path() / "times.csv", "id,submitted\n2,2027-02-01 11:30\n");
    EXPECT_THAT(grade(course, {"--roster", work.path() / "roster.csv", "--times",
                               work.path() / "times.csv"}),
                AllOf(HasSubstr("1: 0 to none."), Not(HasSubstr("time of submission has not"))));
}

TEST_F(MarksStay, ThoughARecordIsLostOrARunIsKilled) {
    const TestCourse course(late_terms);
    grade_with_all(course);
    const std::string first_rows = log();
    write_file(out() / "points/ta.csv", "id,points,reason\n2,-1,Sloppy\n");
    grade(course, {});
    const std::string before = uploads() + log();

    write_file(out() / "changes.csv", first_rows);  // As if killed before the log was written.
    grade(course, {});
    EXPECT_EQ(uploads() + log(), before);

    const fs::path ledger = out() / "work/marks.json";
    edit(ledger, "\"format\": 1", "\"format\": 2");
    EXPECT_THAT(grade(course, {}, 2), HasSubstr("Update Strand"));
    fs::resize_file(ledger, 100);
    EXPECT_THAT(grade(course, {}, 2), HasSubstr("marks.json is damaged"));
    fs::remove(ledger);
    EXPECT_THAT(grade(course, {}), HasSubstr("Checked now: 0 "));
    EXPECT_EQ(uploads() + log(), before);
}

TEST_F(MarksStay, ANoisySolutionIsTimedAgainAndARegradeKeepsItsTime) {
    if (usable_cores() < 2) {
        GTEST_SKIP() << "Speed is not measured on a single core.";
    }
    const TestCourse course;
    edit(manifest(course), "full_at = 500.0, zero_at = 1000.0", "full_at = 1e-3, zero_at = 1e6");
    edit(manifest(course), "count = 200000", "count = 1000");
    // Half of its runs take a thousand times as long, so no number of them narrows the interval.
    fs::remove_all(in());
    write_files({{"1/solution.cpp", "#include <unistd.h>\n" +
                                        right_solution("static int runs = 0; if (count == 1000 && "
                                                       "++runs % 2) usleep(5000);")}},
                in());
    EXPECT_THAT(grade(course, {}), AllOf(HasSubstr("1: noisy, so timed again"),
                                         ContainsRegex("1: The timing was noisy: [0-9.]+ marks")));
    const Report first = report_of("1");

    edit(manifest(course), "count = 3", "count = 4");
    EXPECT_THAT(grade(course, {"--accept"}), HasSubstr("Checked now: 1 "));
    EXPECT_EQ(report_of("1").score, first.score);
    EXPECT_EQ(report_of("1").timings.at(0).ratio, first.timings.at(0).ratio);
}

/// Never change these files: a later Strand must go on reading them.
TEST(Records, OfFormat1AreRead) {
    const GradingFolder folder(strand::testing::source_directory() /
                               "grader/apps/classroom/test_records/1");
    const RunOptions options(folder, {});
    EXPECT_THAT(std::tie(options->roster, options->bank_from, options->column, options->no_timing),
                FieldsAre(folder.work() / "roster.csv",
                          ElementsAre(folder.root().parent_path() / "lab1"), "Lab 2", true));
    const Ledger ledger(folder);
    const Entry& entry = ledger.entries().at(0);
    EXPECT_THAT(std::tie(entry.group, entry.status, entry.submitted, entry.score, entry.maximum),
                FieldsAre("team-1", Status::graded, 1801519140, 58.5, 70));
    EXPECT_THAT(std::tie(entry.lateness.percent, entry.lateness.days_spent), FieldsAre(10, 2));
    EXPECT_EQ(ledger.automatic_maximum(), 60);
    const StandingResult* const result = ledger.result("8cd1", "/team-1");
    ASSERT_NE(result, nullptr);
    EXPECT_EQ(result->key, entry.result_key);
    EXPECT_EQ(ledger.conditions_of(*result).at("Strand"), "0.2.0");
}

Timing timing_between(const char* name, double low, double ratio, double high) {
    Timing timing;
    timing.name = name;
    std::tie(timing.ratio_low, timing.ratio, timing.ratio_high) = std::tuple(low, ratio, high);
    timing.noisy = high / low > 1.3;
    timing.score = 1;
    timing.max_score = 20;
    return timing;
}

TEST(Retiming, KeepsTheTimingThatIsPreferred) {
    Assignment assignment;
    assignment.speed = {40, "", 1, 16};
    Report first;
    first.speed_band = {1, 16};
    Report second = first;
    first.timings = {timing_between("a", 1.9, 2, 2.1), timing_between("b", 1, 2, 4)};
    second.timings = {timing_between("a", 4, 8, 16), timing_between("b", 3.9, 4, 4.1)};
    EXPECT_DOUBLE_EQ(marks_in_doubt(first), 10);

    Report narrowest = second;
    keep_timings(assignment, first, is_narrower, narrowest);
    EXPECT_EQ(narrowest.timings[0].score, 15);
    EXPECT_EQ(narrowest.timings[1].ratio, 4);
    EXPECT_EQ(marks_in_doubt(narrowest), 0);

    keep_timings(assignment, first, overlaps, second);
    EXPECT_EQ(second.timings[0].ratio, 8);
    EXPECT_EQ(second.timings[1].score, 15);
}

TEST(Concerns, AreGroupedByKindWithTheGravestFirst) {
    const std::vector<Student> students = {{{"ann", ""}}, {{"bo", ""}}};
    Overview overview;
    Report report;
    report.flags = {{"Noisy.", FlagKind::noisy}, {"Noisy.", FlagKind::noisy}};
    overview.add(students[0], {}, report);
    report.flags.emplace_back("The clock.", FlagKind::unearned);
    overview.add(students[1], {}, report);
    const Standing* const ann = overview.standings.data();
    EXPECT_THAT(
        overview.concerns(),
        ElementsAre(FieldsAre(FlagKind::unearned, 1,
                              ElementsAre(FieldsAre("The clock.", ElementsAre(ann + 1)))),
                    FieldsAre(FlagKind::noisy, 2,
                              ElementsAre(FieldsAre("Noisy.", ElementsAre(ann, ann + 1))))));
}

TEST(LateDays, AreSpentOnlyWhereTheySaveMarks) {
    const LatePolicy policy = {10, 15min, 5};
    const auto cost = [&](std::chrono::seconds delay, const Balance& balance) {
        const Lateness lateness = weigh_lateness(delay, policy, balance);
        return fmt::format("{} days, {} %{}", lateness.days_spent, lateness.percent,
                           lateness.doubt);
    };
    EXPECT_EQ(cost(15min, {3, 3}), "0 days, 0 %");
    EXPECT_EQ(cost(16min, {3, 3}), "1 days, 0 %");
    EXPECT_EQ(cost(24h + 15min, {3, 3}), "1 days, 0 %");
    EXPECT_EQ(cost(49h, {3, 2}), "2 days, 10 %");
    EXPECT_EQ(cost(7 * 24h, {3, 3}), "3 days, 40 %");
    EXPECT_EQ(cost(9 * 24h, {3, 3}), "0 days, 100 %");
    EXPECT_EQ(cost(0h, {.doubt = "?"}), "0 days, 0 %");
    EXPECT_EQ(cost(1h, {.doubt = "?"}), "0 days, 0 %?");
}

TEST(LateDays, AreReadFromTheEarlierFoldersOrAreInDoubt) {
    const TemporaryDirectory term;
    CourseSettings settings;
    settings.bank = {5, {{"two", 4}}};
    settings.terms["one"].due = Moment(1h);
    settings.terms["two"].due = Moment(2h);
    // Moodle numbers its participants anew for each assignment.
    std::vector<Student> students = {{{"7", ""}}, {{"8", ""}}, {{"9", ""}}};
    students[0].identities = {"ann@example.edu"};
    students[1].identities = {"bo@example.edu"};
    const auto balance = [&](std::size_t student, const std::vector<std::string>& named = {}) {
        return LateBank(settings, "two", GradingFolder(term.path() / "two"), named, students)
            .balance_of(students[student]);
    };
    const auto grade_one = [&](const char* name, int days) {
        const GradingFolder folder(term.path() / name);
        std::ignore = folder.claim("one");
        write_file(folder.grades(), "");
        Ledger().record(
            {{.id = "8", .identities = {"ann@example.edu"}, .lateness = {.days_spent = days}}}, 60,
            "", folder);
    };
    EXPECT_THAT(balance(0).doubt, HasSubstr("Grade one first"));
    grade_one("one", 2);
    EXPECT_THAT(balance(0), FieldsAre(3, 3, ""));
    EXPECT_THAT(balance(1), FieldsAre(5, 4, ""));
    EXPECT_THAT(balance(2).doubt, HasSubstr("cannot be told"));
    grade_one("trial", 5);
    EXPECT_THAT(balance(0).doubt, HasSubstr("several grading folders: one, trial"));
    EXPECT_THAT(balance(0, {term.path() / "trial"}), FieldsAre(0, 0, ""));
    EXPECT_THROW(balance(0, {term.path()}), InputError);
}

}  // namespace
}  // namespace strand::classroom::testing
