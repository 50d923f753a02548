// Who handed in what, and when: each platform's download, as its source code lays it out.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "grader/apps/classroom/class_list.hpp"
#include "grader/apps/classroom/feedback.hpp"
#include "grader/apps/classroom/test_class.hpp"
#include "grader/core/course/course.hpp"
#include "grader/support/testing.hpp"
#include "grader/support/text.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand::classroom::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using Rows = std::map<std::string, std::string>;

const std::string late_policy = R"(time_zone = "UTC"
late = { percent_per_day = 10, zero_after_days = 5 }
assignments.sum.due = 2027-02-01T23:59:00
)";

const std::string clock_change = R"(time_zone = "America/New_York"
late = { percent_per_day = 10, zero_after_days = 5 }
assignments.sum = { due = 2026-10-31T20:00:00, extensions = { b = 1, c = 2026-10-28T12:00:00 } }
)";

const std::string in_time = "Monday, 1 February 2027, 10:00 AM";
const std::string six_days_late = "Sunday, 7 February 2027, 10:00 AM";
const std::string extension = " - Extension granted until: Monday, 8 February 2027, 11:59 PM";

struct Participant {
    int number = 0;
    std::string group = {};
    std::string status = "Submitted for grading";
    std::string time = in_time;
};

std::string worksheet(const std::vector<Participant>& participants) {
    const bool has_groups = !participants.at(0).group.empty();
    std::string text = fmt::format(
        "Identifier,Full name,Email address,Status,{}Grade,Maximum grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade)\n",
        has_groups ? "Group," : "");
    for (const auto& [number, group, status, time] : participants) {
        text += fmt::format(
            "Participant {0},Student {0},s{0}@example.edu,\"{1}\",{2},100.00,Yes,\"{3}\",-\n",
            number, status, has_groups ? group + "," : "", time);
    }
    return text;
}

/// An entry of Gradescope's metadata.
std::string submission(int number, const std::vector<std::string>& submitters,
                       const std::string& time = "2027-02-01 10:00:00.000000000 Z") {
    std::string text = fmt::format("submission_{}:\n  :submitters:\n", number);
    for (const std::string& id : submitters) {
        text += fmt::format(
            "  - :name: Student {0}\n    :sid: '{0}'\n    :email: s{0}@example.edu\n", id);
    }
    return text + "  :created_at: " + time + "\n";
}

std::string utf16(std::string_view ascii) {
    std::string bytes = "\xff\xfe";
    for (const char character : ascii) {
        bytes += {character, '\0'};
    }
    return bytes;
}

/// What `strand grade` is given.
struct Given {
    FileSet download;
    std::string roster = {};
    std::string settings = {};
    std::string form = {};
    std::string groups = {};
    std::string times = {};
};

class Downloads : public ::testing::Test {
protected:
    [[nodiscard]] fs::path saved(const std::string& name, const std::string& text) const {
        write_file(work.path() / name, text);
        return work.path() / name;
    }

    [[nodiscard]] std::optional<Roster> roster_of(const std::string& text) const {
        return text.empty() ? std::nullopt : std::optional<Roster>(saved("list.csv", text));
    }

    /// As `strand grade` makes it.
    ClassList list_of(const Given& given) {
        const std::optional<Roster> roster = roster_of(given.roster);
        const std::optional<Roster> groups = roster_of(given.groups);
        CourseSettings settings = read_course_settings(
            saved("course.toml", "format = 1\n" + given.settings), {"sum"}, technologies());
        fs::remove_all(work.path() / "download");
        ClassList list(
            read_download(saved("download.zip", raw_zip(given.download)), work.path() / "download",
                          given.form, roster ? &*roster : nullptr),
            roster ? &*roster : nullptr, groups ? &*groups : nullptr);
        list.add_extensions(settings.terms["sum"]);
        for (const std::optional<Roster>& times : {roster_of(given.times), roster}) {
            if (times && settings.late) {
                list.add_times(*times, settings.time_zone);
            }
        }
        list.measure_delays(settings.terms["sum"], settings);
        return list;
    }

    /// For each student, the last line of the solution or else the status, then the days late, and
    /// a question mark for a doubt. All that was said about them goes into `said`.
    Rows read(const Given& given) {
        const ClassList list = list_of(given);
        said = list.description;
        for (const std::string& warning : list.warnings) {
            said += "\n" + warning;
        }
        Rows rows;
        for (const Student& student : list.students) {
            const HandIn& hand_in = student.hand_in;
            const TemporaryDirectory scratch(work.path());
            const Intake intake = take_in(assignment, hand_in, scratch.path());
            std::string& row = rows[student.id()];
            row = intake.submission
                      ? split(intake.submission->files.at(intake.submission->main), '\n').back()
                      : name_of(intake.status);
            if (const int days = days_begun(hand_in.delay.value_or(std::chrono::seconds(0)))) {
                row += fmt::format(" +{}", days);
            }
            row += hand_in.doubts.empty() ? "" : "?";
            for (const auto& lines : {texts_of(intake.remarks), hand_in.doubts, {intake.problem}}) {
                for (const std::string& line : lines) {
                    said += line.empty() ? "" : fmt::format("\n{}: {}", student.id(), line);
                }
            }
        }
        return rows;
    }

    /// The row of a student who hands in these files.
    std::string handed_in(const FileSet& files) {
        FileSet download = {{"bo/solution.cpp", "B"}};
        for (const auto& [path, contents] : files) {
            download["ann" / path] = contents;
        }
        return read({download}).at("ann");
    }

    std::string refusal(const Given& given) {
        try {
            read(given);
        } catch (const InputError& error) {
            return error.what();
        }
        return "accepted";
    }

    TemporaryDirectory work;
    Assignment assignment = Course(TestCourse().root(), technologies()).assignment("sum");
    std::string said;
};

TEST_F(Downloads, MoodleGroupsAreKnownByTheirNames) {
    const FileSet teams = {{"Team A_12_assignsubmission_file/solution.cpp", "A"},
                           {"Ramp;D 2_13_assignsubmission_file_/solution.cpp", "B"},
                           {"Default group_assignsubmission_file_solution.cpp", "C"}};
    const std::string sheet = worksheet({{10, "Team A"},
                                         {11, "R&D_2"},
                                         {12, "R&D_2"},
                                         {13, "Team A"},
                                         {14, "Default group"},
                                         {15, "Team C", "No submission", "-"}});
    EXPECT_EQ(
        read({teams, sheet}),
        (Rows{{"10", "A"}, {"11", "B"}, {"12", "B"}, {"13", "A"}, {"14", "C"}, {"15", "missing"}}));
    EXPECT_THAT(said, HasSubstr("Read as a Moodle download, with the work of 3 groups."));

    // A group that was renamed between the two downloads.
    EXPECT_EQ(read({{{"Team A_12_assignsubmission_file/solution.cpp", "A"},
                     {"Team Z_11_assignsubmission_file/solution.cpp", "Z"}},
                    worksheet({{10, "Team A"}, {11, "Team B"}})}),
              (Rows{{"10", "A"}, {"11", "missing?"}, {"group-11", "Z"}}));

    const FileSet one = {{"Team A_12_assignsubmission_file/solution.cpp", "A"}};
    EXPECT_EQ(read({{{"Student 1_1_assignsubmission_file/a.cpp", "A"}},
                    worksheet({{1, "T"}, {2, "T", "No submission"}})}),
              (Rows{{"1", "A"}, {"2", "missing"}}));
    EXPECT_THAT(refusal({one, worksheet({{12}})}), HasSubstr("--form moodle."));
    EXPECT_EQ(read({one, worksheet({{12}}), "", "moodle"}), (Rows{{"12", "A"}}));
    EXPECT_EQ(read({one,
                    "ID,Name,Statut,Groupe,Note,Note maximale,Modifiable,Modifié (travail),Modifié "
                    "(note)\n"
                    "Participant10,Ann,Remis,Team A,,\"20,00\",Oui,-,-\n"
                    "Participant12,Bo,Aucun,Team B,,\"20,00\",Oui,-,-\n"}),
              (Rows{{"10", "A"}, {"12", "missing"}}));
}

TEST_F(Downloads, MoodleSaysWhoHasAnExtensionADraftOrNoFiles) {
    FileSet files;
    for (const int number : {21, 22, 23, 24}) {
        files[fmt::format("Student {0}_{0}_assignsubmission_file/solution.cpp", number)] = "A";
    }
    EXPECT_EQ(
        read({files,
              worksheet({{21, "", "Submitted for grading - Graded" + extension, six_days_late},
                         {22, "", "Draft (not submitted)"},
                         {23, "", "Submitted for grading - 5 days 10 hours late", six_days_late},
                         {24, "", "Submitted for grading - Extension granted until: 8.2.2027",
                          six_days_late},
                         {25},
                         {26, "", "No submission - Assignment is overdue by: 3 days", "-"}}),
              late_policy}),
        (Rows{{"21", "A"},
              {"22", "A"},
              {"23", "A +6"},
              {"24", "A +6?"},
              {"25", "missing?"},
              {"26", "missing"}}));
    EXPECT_THAT(said, HasSubstr("22: Draft"));

    // As a word processor leaves it.
    const std::string retyped =
        "Submitted \u2013 Extension granted until: 8\u00a0February 2027, 11:59\u202fPM";
    EXPECT_EQ(read({files, worksheet({{21, "", retyped, six_days_late}}), late_policy}).at("21"),
              "A");

    // One member's extension is the group's.
    EXPECT_EQ(read({{{"T_1_assignsubmission_file/solution.cpp", "A"}},
                    worksheet({{10, "T", "Submitted for grading", six_days_late},
                               {11, "T", "Submitted for grading" + extension, six_days_late}}),
                    late_policy}),
              (Rows{{"10", "A"}, {"11", "A"}}));

    EXPECT_EQ(
        read(
            {.download = {{"Ann_5_assignsubmission_file/solution.cpp", "A"}},
             .roster =
                 "ID,Name,Status,Bewertung,Bestwertung,Änderbar,Geändert (Abgabe),Geändert (Note)\n"
                 "Teilnehmer/in5,Ann,\"Abgegeben - Verlängert bis: Montag, 8. Februar 2027, "
                 "23:59\",,100,Ja,"
                 "\"Sonntag, 7. Februar 2027, 10:00\",-\n",
             .settings = late_policy,
             .times = "id,submitted\n5,2027-02-07 10:00\n"}),
        (Rows{{"5", "A +6?"}}));
}

TEST_F(Downloads, PrairieLearnInEachOfItsForms) {
    EXPECT_EQ(read({{{"Homework1/a_b@x.edu_1_sum_1_9_999_solution.cpp", "old"},
                     {"Homework1/a_b@x.edu_1_sum_1_10_1000_solution.cpp", "A"},
                     {"Homework1/a_b@x.edu_1_other_1_1_1001_solution.cpp", "other"},
                     {"Homework1/c@x.edu_1_lab_1_1_1_9002_2_try.cpp", "C"},
                     {"Homework1/d@x.edu_1_labs/sum_1_1_9003_solution.cpp", "D"},
                     {"Homework1/e@x.edu_655000111_sum_9004_solution.cpp", "E"},
                     {"Homework1/f@x.edu__sum_9005_solution.cpp", "F"}}}),
              (Rows{{"a_b@x.edu", "A"},
                    {"c@x.edu", "C"},
                    {"d@x.edu", "D"},
                    {"e@x.edu", "E"},
                    {"f@x.edu", "F"}}));
    EXPECT_THAT(
        said, AllOf(HasSubstr("Read as a PrairieLearn download"), HasSubstr("1 earlier attempt")));

    const std::string groups = "groupName,UID\nred,a@x.edu\nred,b@x.edu\nblue,c@x.edu\n";
    const Rows members = {{"a@x.edu", "R"}, {"b@x.edu", "R"}, {"c@x.edu", "missing"}};
    EXPECT_EQ(read({{{"Homework1/red_1_sum_1_1_9001_solution.cpp", "R"}}, groups}), members);
    EXPECT_EQ(
        read({{{"Homework1/red_sum_9001_solution.cpp", "R"}}, groups, "", "prairielearn-groups"}),
        members);
}

TEST_F(Downloads, GradescopeNamesTheSubmittersAndTheTime) {
    const std::string metadata =
        "---\n" + submission(701, {"1", "2"}, "&1 2027-02-02 16:00:00.5 -08:00") +
        "  :history:\n  - :submitters:\n    - :sid: '9'\n    :created_at: 2027-01-01 00:00:00 Z\n"
        "  :output: |+\n    text\n\n...\n"
        "submission_702:\n  :submitters:\n  - :name: Cy\n    :sid:\n    :email: S3@example.edu\n"
        "  :created_at: *1\n" +
        submission(703, {"4"});
    const FileSet files = {{"assignment_55_export/submission_metadata.yml", metadata},
                           {"assignment_55_export/submission_701/solution.cpp", "A"},
                           {"assignment_55_export/submission_702/solution.cpp", "B"},
                           {"assignment_55_export/submission_704/solution.cpp", "D"}};
    EXPECT_EQ(read({files, "id,email\n1,\n2,\n3,s3@example.edu\n4,\n5,\n",
                    late_policy + "extensions.3 = 1"}),
              (Rows{{"1", "A +2"},
                    {"2", "A +2"},
                    {"3", "B +1"},
                    {"4", "missing?"},
                    {"5", "missing"},
                    {"submission_704", "D?"}}));
    EXPECT_EQ(
        read({.download = files, .settings = late_policy, .times = "id,submitted\n2,2027-02-01\n"})
            .at("1"),
        "A");

    // Canvas's own number for one student is the registrar's for another.
    const ClassList list =
        list_of({{{"submission_metadata.yml", submission(1, {"7"})}, {"submission_1/a.cpp", "A"}},
                 "Student,ID,SIS User ID,Section\nAnn,7,8,A\nBo,9,7,A\n"});
    for (const Student& student : list.students) {
        EXPECT_EQ(student.handed_in(), student.name() == "Bo");
    }
    EXPECT_NE(list.students.at(0).id(), list.students.at(1).id());
    EXPECT_THAT(refusal({{{"submission_metadata.yml", "a: [\n"}, {"a/a.cpp", "A"}}}),
                HasSubstr("submission_metadata.yml:2: "));
}

TEST_F(Downloads, CanvasNamesWithNumbersInThem) {
    EXPECT_EQ(read({{{"all/van_der_berg_LATE_12_5001_2_final.cpp", "A"},
                     {"all/li_13_5003_solution-1.cpp", "B"},
                     {"all/li_13_5002_solution.cpp", "old"},
                     {"all/wu_14_5004_20271234_solution.cpp", "C"},
                     {"all/lab_1_15_5005_solution.cpp", "D"},
                     {"all/LATE_anon_a1B2c_5006_x.cpp", "E"},
                     {"all/lab_2_16_link.html", ""},
                     {"all/notes.txt", ""}}}),
              (Rows{{"12", "A"},
                    {"13", "B"},
                    {"14", "C"},
                    {"15", "D"},
                    {"16", "unclear"},
                    {"a1B2c", "E"}}));
    EXPECT_THAT(
        said, AllOf(HasSubstr("left out: notes.txt"), HasSubstr("13: solution.cpp was set aside")));

    const FileSet either = {{"lab_1_15_5005_solution.cpp", "D"}};
    EXPECT_THAT(refusal({either}), HasSubstr("--form canvas-groups"));
    EXPECT_EQ(read({either, "", "", "canvas-groups"}), (Rows{{"15", "D"}}));
    EXPECT_EQ(read({either, "", "", "canvas"}), (Rows{{"1", "D"}}));
    EXPECT_EQ(read({either, "id\n15\n"}), (Rows{{"15", "D"}}));
    EXPECT_EQ(read({{{"li_LATE_13_5003_a.cpp", "B"}}, "", late_policy}), (Rows{{"13", "B?"}}));
}

TEST_F(Downloads, CanvasRenamesWhatASolutionIncludes) {
    const ClassList list =
        list_of({{{"li_1_11_mine-1.cpp",
                   "#include \"part-1.cpp\"\n#include \"part-2.cpp\"\n#include \"my-1.hpp\"\n"},
                  {"li_1_12_part-1.cpp", "#include \"api.hpp\"\n"},
                  {"li_1_13_part-2.cpp", "#include \"api.hpp\"\n#include \"b.cpp\"\n"},
                  {"li_1_14_my-1-3.hpp", "3"},
                  {"li_1_15_b-1.cpp", "4"}}});
    const Intake intake = take_in(assignment, list.students.at(0).hand_in, work.path() / "scratch");
    EXPECT_EQ(intake.submission.value_or(Submission()).label, "mine-1.cpp") << intake.problem;
    EXPECT_EQ(intake.submission.value_or(Submission()).files.size(), 5U);
}

TEST_F(Downloads, CanvasGroupsComeFromASecondFile) {
    Given given = {{{"team1_101_5001_solution.cpp", "A"}},
                   "Student,ID,Section\n\"Li, Ann\",101,A\n\"Wu, Bo\",102,A\n\"Ng, Cy\",103,A\n"};
    EXPECT_EQ(read(given), (Rows{{"101", "A"}, {"102", "missing?"}, {"103", "missing?"}}));
    given.groups =
        "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
        "Ann,101,103,a,A,Team 1,5,\nBo,102,9002,b,A,Team 1,5,\nCy,103,9003,c,A,,,\n";
    EXPECT_EQ(read(given), (Rows{{"101", "A"}, {"102", "A"}, {"103", "missing"}}));
}

TEST_F(Downloads, RepositoriesAreAPrefixAndALoginOrAGroup) {
    const FileSet files = {{"lab-1-submissions/lab-1-login-a/solution.cpp", "A"},
                           {"lab-1-submissions/lab-1-A/solution.cpp", "B"},
                           {"lab-1-submissions/lab-1-the-reds/solution.cpp", "R"}};
    const Rows rows = {{"1", "A"}, {"2", "B"}, {"3", "R"}, {"4", "R"}};
    EXPECT_EQ(read({files, "id,login,team\n1,login-a,\n2,a,\n3,c,The Reds\n4,d,The Reds\n"}), rows);
    EXPECT_THAT(
        said, HasSubstr("GitHub Classroom repositories, with the work of 1 group and 2 students."));
    EXPECT_EQ(read({files,
                    "github_username,roster_identifier,student_repository_name,group_name\n"
                    "login-a,1,lab-1-login-a,\nrenamed,2,lab-1-a,\nc,3,lab-1-the-reds,the "
                    "reds\nd,4,lab-1-the-reds,the reds\n"}),
              rows);
    EXPECT_EQ(read({files, "id\n1\n"}).at("1"), "missing?");
    EXPECT_EQ(
        read({{{"lab-login-a/a.cpp", "A"}, {"lab-x/a.cpp", "X"}}, "id,login\n1,login-a\n2,a\n"})
            .at("2"),
        "missing?");
}

TEST_F(Downloads, ARostersGroupHasOneSolutionAndOneTime) {
    const std::string roster = "id,group\na,1\nb,1\nc,2\nd,2\ne,3\nf,3\ng,\n";
    EXPECT_EQ(read({{{"a/solution.cpp", "A"},
                     {"2/solution.cpp", "C"},
                     {"e/solution.cpp", "E"},
                     {"f/mine.cpp", "F"}},
                    roster}),
              (Rows{{"a", "A"},
                    {"b", "A"},
                    {"c", "C"},
                    {"d", "C"},
                    {"e", "unclear"},
                    {"f", "unclear"},
                    {"g", "missing"}}));

    Given all = {{{"a/a.cpp", "A"}, {"b/b.cpp", "A"}, {"c/a.cpp", "C"}, {"d/report.pdf", ""}},
                 roster};
    EXPECT_THAT(refusal(all), AllOf(HasSubstr("--form folders"), HasSubstr("--groups")));
    all.form = "folders";
    EXPECT_EQ(read(all).at("d"), "missing");
    all.groups = roster;
    all.settings = late_policy;
    all.times = "id,submitted\na,2027-02-01\nb,2027-02-03\nc,2027-02-02 12:00\n";
    const Rows rows = read(all);
    EXPECT_EQ(rows.at("a"), "A +2?");
    EXPECT_EQ(rows.at("d"), "C +1");

    EXPECT_THAT(refusal({{{"1/a.cpp", "A"}, {"3/a.cpp", "B"}}, "id,group\n1,3\n2,1\n3,2\n"}),
                HasSubstr("both a student and a group"));
}

TEST_F(Downloads, AGroupsFeedbackGoesUnderTheGroupsNumberAndHidesOwnPoints) {
    const ClassList list = list_of({{{"Team A_12_assignsubmission_file/solution.cpp", "A"}},
                                    worksheet({{10, "Team A"}, {13, "Team A"}, {14, "Team A"}})});
    const fs::path folder = work.path() / "feedback";
    fs::create_directory(folder);
    for (const Student& student : list.students) {
        Report report;
        report.notes = {student.id() == "13" ? "Did no work" : "Clear write-up"};
        EXPECT_TRUE(add_feedback(list.platform, student, report, "own page", folder));
        EXPECT_THAT(
            std::vector<fs::path>(fs::directory_iterator(folder), {}),
            ::testing::ElementsAre(folder / "student_12_assignsubmission_file_report.html"));
        const std::string page = read_file(*fs::directory_iterator(folder));
        EXPECT_THAT(page, Not(HasSubstr("Did no work")));
        EXPECT_EQ(page.find("Clear write-up") != std::string::npos, student.id() == "10");
    }
}

TEST_F(Downloads, TwoReadingsAreNeverChosenBetween) {
    const FileSet mixed = {{"ann_1_2_a.cpp", "A"}, {"bo/a.cpp", "B"}};
    EXPECT_THAT(refusal({mixed}), AllOf(HasSubstr("--form canvas"), HasSubstr("--form folders")));
    EXPECT_EQ(read({mixed, "", "", "folders"}), (Rows{{"ann_1_2_a", "A"}, {"bo", "B"}}));
    EXPECT_THAT(refusal({{{"ann_2027_2_a.cpp", "A"}, {"bo_2027_2_a.cpp", "B"}}}),
                HasSubstr("one number but two names"));
    EXPECT_EQ(read({{{"7/a.cpp", "A"}, {"ann/a.cpp", "B"}}, "id,login\n7,ann\n"}).at("7"), "A?");
    EXPECT_EQ(read({{{"M\xfcller/a.cpp", "A"}, {"M\xf6ller/a.cpp", "B"}}}).size(), 2U);
}

TEST_F(Downloads, DaysAreCalendarDays) {
    using namespace std::chrono;
    const auto delay = [](const char* due, const char* submitted) {
        const auto at = [](const char* text) {
            return parse_moment(text, "America/New_York", BareDate::start_of_day)
                .value_or(Moment());
        };
        return calendar_delay(at(due), at(submitted), "America/New_York");
    };
    // The clocks go back on 1 November 2026, and forward on 14 March 2027.
    EXPECT_EQ(delay("2026-10-31 20:00", "2026-11-01 20:00"), 24h);
    EXPECT_EQ(delay("2026-10-31 20:00", "2026-11-01 20:01"), 24h + 1min);
    EXPECT_EQ(delay("2027-03-13 20:00", "2027-03-14 20:00"), 23h);
    EXPECT_EQ(delay("2027-03-13 20:00", "2027-03-14 20:01"), 24h + 1min);
    EXPECT_EQ(delay("2027-03-14 01:59", "2027-03-14 03:00"), 1min);
    EXPECT_EQ(delay("2027-03-14 12:00", "2027-03-14 11:00"), -1h);
    EXPECT_EQ(days_begun(0s), 0);
    EXPECT_EQ(days_begun(24h), 1);
    EXPECT_EQ(days_begun(24h + 1s), 2);
}

TEST_F(Downloads, FilesAsPeopleSaveThem) {
    FileSet environment = {{"hw/solution.cpp", "A"}, {"hw/venv/bin/python", "-> /usr/bin/python3"}};
    EXPECT_EQ(handed_in({{"hw.zip", raw_zip(environment)}}), "A");
    EXPECT_THAT(said, AllOf(HasSubstr("Not used: hw.zip/hw/venv/."), Not(HasSubstr("link"))));
    EXPECT_EQ(handed_in({{"solution.cpp", utf16("A")}}), "A");
    EXPECT_EQ(handed_in({{"solution.cpp", std::string("\xfe\xff\0A", 4)}}), "A");
    EXPECT_EQ(handed_in({{"solution.txt", "#include \"api.hpp\"\nA"}}), "A");
    EXPECT_EQ(handed_in({{"solution.cpp", "#include \"util\\a.hpp\""}, {"Util/A.hpp", ""}}),
              "#include \"Util/A.hpp\"");
    EXPECT_EQ(handed_in({{"solution.cpp", "A"},
                         {"reads.fq.gz", "\x1f\x8b"},
                         {"api.hpp", ""},
                         {"plot.png", ""}}),
              "A");
    EXPECT_THAT(said, HasSubstr("ann: Not used: reads.fq.gz."));
    EXPECT_EQ(
        handed_in({{"skeletons/sum/solution.cpp", "#include \"omp.h\"\nA"}, {"grader/omp.h", ""}}),
        "A");
    EXPECT_EQ(handed_in({{"report.pdf", ""}}), "missing");
}

TEST_F(Downloads, WhatCannotBeReadLeavesTheMarkOpen) {
    const std::string cut = packed({{"solution.cpp", right_solution()}}, ".tar.gz").substr(0, 60);
    for (const auto& [files, cause] : std::vector<std::pair<FileSet, std::string>>{
             {{{"hw.tar.gz", cut}}, "hw.tar.gz is damaged"},
             {{{"hw.7z", ""}}, "hw.7z is damaged"},
             {{{"solution.cpp", "old"}, {"final.tgz", cut}}, "final.tgz is damaged"},
             {{{"solution.cpp", utf16("A") + "x"}}, "solution.cpp is UTF-16 text, but damaged"},
             {{{"solution.cpp", utf16("AB").substr(2)}}, "solution.cpp is not plain text"},
             {{{"solution.cpp", "{\\rtf1 A}"}}, "solution.cpp is not plain text"},
             {{{"solution.docx", "PK"}}, "Handed in: solution.docx"},
             {{{"hw.gz", "\x1f\x8b"}}, "Handed in: hw.gz"},
             {{{"solution.cpp", "#include \"util/a.hpp\""}, {"a.hpp", ""}}, "handed in as a.hpp"},
             {{{"solution.cpp", "#include \"a.hpp\""}, {"a.hpp", "-> ../a.hpp"}}, "is a link"}}) {
        EXPECT_THAT(handed_in(files), ::testing::AnyOf("refused", "unclear")) << cause;
        EXPECT_THAT(said, HasSubstr(cause));
    }
}

/// The same through `strand grade`, to the marks.
class Marked : public Downloads {
protected:
    Rows scores(const Given& given) {
        fs::remove_all(out());
        std::vector<std::string> arguments = {saved("download.zip", raw_zip(given.download)),
                                              "--no-timing", "--out", out()};
        if (!given.roster.empty()) {
            arguments.insert(arguments.end(), {"--roster", saved("roster.csv", given.roster)});
        }
        const TestCourse course(given.settings);
        const Completed result = run(course.grade(arguments));
        EXPECT_EQ(result.status, 0) << result.output;
        said = result.output;
        return read_grades(out() / "grades.csv", {"score"});
    }

    [[nodiscard]] fs::path out() const { return work.path() / "out"; }

    const std::string right = right_solution();
    const std::string wrong = "#error\n";
};

TEST_F(Marked, MoodleGroups) {
    EXPECT_EQ(scores({{{"Team A_12_assignsubmission_file/solution.cpp", right},
                       {"Team B_13_assignsubmission_file/solution.cpp", wrong}},
                      worksheet({{10, "Team A"}, {11, "Team B"}, {12, "Team B"}, {13, "Team A"}})}),
              (Rows{{"10", "60"}, {"11", "0"}, {"12", "0"}, {"13", "60"}}));
    EXPECT_THAT(read_file(out() / "gradebook.csv"),
                AllOf(HasSubstr("Team A,100,"), Not(HasSubstr("Team B,100,"))));
}

TEST_F(Marked, MoodleExtensionAndDraft) {
    EXPECT_EQ(scores({{{"Student 21_21_assignsubmission_file/solution.cpp", right},
                       {"Student 22_22_assignsubmission_file/solution.cpp", right}},
                      worksheet({{21, "", "Submitted for grading" + extension, six_days_late},
                                 {22, "", "Draft (not submitted)"}}),
                      late_policy}),
              (Rows{{"21", "60"}, {"22", "60"}}));
    EXPECT_THAT(read_grades(out() / "grades.csv", {"flags"}).at("22"), HasSubstr("Draft"));
}

TEST_F(Marked, PrairieLearn) {
    EXPECT_EQ(scores({{{"Homework1/s1@example.edu_1_sum_1_1_9001_solution.cpp", right},
                       {"Homework1/s2@example.edu_1_sum_1_2_9002_solution.cpp", right},
                       {"Homework1/s3@example.edu_1_sum_1_3_9003_solution.cpp", wrong}}}),
              (Rows{{"s1@example.edu", "60"}, {"s2@example.edu", "60"}, {"s3@example.edu", "0"}}));
}

TEST_F(Marked, Gradescope) {
    EXPECT_EQ(scores({{{"export/submission_metadata.yml",
                        submission(701, {"1001"}) + submission(702, {"1002"}) +
                            submission(703, {"1003"}, "2027-02-02 10:00:00.000000000 Z")},
                       {"export/submission_701/solution.cpp", right},
                       {"export/submission_702/solution.cpp", wrong},
                       {"export/submission_703/solution.cpp", right}},
                      "id\n1001\n1002\n1003\n",
                      late_policy}),
              (Rows{{"1001", "60"}, {"1002", "0"}, {"1003", "54"}}));
    EXPECT_THAT(said, HasSubstr("Read as a Gradescope export"));
}

TEST_F(Marked, CanvasNames) {
    EXPECT_EQ(scores({{{"again_102_5003_solution-1.cpp", "#include \"helper.cpp\"\n"},
                       {"again_102_5004_helper-1.cpp", right},
                       {"team_1_103_5005_solution.cpp", right}}}),
              (Rows{{"102", "60"}, {"103", "60"}}));
}

TEST_F(Marked, GitHubClassroom) {
    EXPECT_EQ(scores({{{"lab1-login-a/skeletons/sum/solution.cpp", right},
                       {"lab1-loginb/skeletons/sum/solution.cpp", right}},
                      "id,login\n1001,login-a\n1002,loginb\n"}),
              (Rows{{"1001", "60"}, {"1002", "60"}}));
}

TEST_F(Marked, AChangeOfClocks) {
    EXPECT_EQ(
        scores({{{"a/solution.cpp", right}, {"b/solution.cpp", right}, {"c/solution.cpp", right}},
                "id,submitted\na,2026-11-01 19:30\nb,2026-11-01 19:30\nc,2026-10-31 19:00\n",
                clock_change}),
        (Rows{{"a", "54"}, {"b", "60"}, {"c", "60"}}));
}

TEST_F(Marked, FilesAsSavedAndTheSameAtHome) {
    FileSet environment = {{"hw/solution.cpp", right}};
    for (int file = 0; file < 10'001; ++file) {
        environment[fmt::format(".venv/{}", file)];
    }
    const FileSet saved_on_windows = {{"solution.cpp", utf16("#include \"helpers.hpp\"\r\n")},
                                      {"Helpers.hpp", utf16(right)}};
    const std::string write_up = "writeup \x90\xbd\x94\\.md";
    EXPECT_EQ(
        scores({{{"windows.zip", raw_zip(saved_on_windows)},
                 {"cut-short.tar.gz", packed({{"solution.cpp", right}}, ".tar.gz").substr(0, 60)},
                 {"shift-jis.zip", raw_zip({{"solution.cpp", right}, {write_up, "Mine."}})},
                 {"venv.tgz", packed(environment, ".tar.gz")}}}),
        (Rows{{"windows", "60"}, {"cut-short", ""}, {"shift-jis", "60"}, {"venv", "60"}}));
    EXPECT_EQ(read_file(*fs::directory_iterator(out() / "students/shift-jis/documents")), "Mine.");

    write_files(saved_on_windows, work.path() / "home");
    const TestCourse course;
    Command check = course.grade({"--no-timing", "--solution", work.path() / "home/solution.cpp"});
    check.arguments[1] = "check";
    const Completed result = run(check);
    EXPECT_EQ(result.status, 0) << result.output;
}

TEST_F(Marked, NoEscapeReachesATerminalOrASheet) {
    const std::string escapes =
        "\x1b[2J\xc2\x9b"
        "2J";
    scores({{{"a" + escapes + "_1_11_b" + escapes + ".cpp", wrong},
             {"b_2_12_c" + escapes + ".zip", "cut"},
             {"c" + escapes + "_3_13_a.pdf", ""},
             {"stray" + escapes, ""}},
            "Student,ID,Section,sum (1)\nA" + escapes + ",1,S" + escapes + ",\nB,2,S,\n"});
    for (const std::string& text :
         {said, read_file(out() / "grades.csv"), read_file(out() / "gradebook.csv"),
          read_file(out() / "similarity/info.csv")}) {
        EXPECT_THAT(text, AllOf(Not(HasSubstr("\x1b")), Not(HasSubstr("\xc2\x9b"))));
    }
    EXPECT_THAT(said, HasSubstr("stray"));
}

}  // namespace
}  // namespace strand::classroom::testing
