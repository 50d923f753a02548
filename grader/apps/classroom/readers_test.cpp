// The files that staff and platforms write: rosters, gradebooks, points, settings and downloads.
#include <gmock/gmock.h>

#include <functional>

#include "grader/apps/classroom/class_list.hpp"
#include "grader/apps/classroom/dispatch.hpp"
#include "grader/apps/classroom/file_names.hpp"
#include "grader/apps/classroom/task.hpp"
#include "grader/apps/classroom/test_class.hpp"
#include "grader/core/course/course.hpp"
#include "grader/core/report/json.hpp"
#include "grader/support/archive/archive.hpp"
#include "grader/support/slurm/job_array.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand::classroom::testing {
namespace {

using namespace std::chrono;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;

std::string refusal(const std::function<void()>& read) {
    try {
        read();
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

class Readers : public ::testing::Test {
protected:
    [[nodiscard]] fs::path file(const std::string& text) const {
        write_file(work.path() / "file.csv", text);
        return work.path() / "file.csv";
    }

    [[nodiscard]] std::string enrolled(const std::string& text) const {
        std::string list;
        const Roster roster(file(text));
        for (const Enrolment& student : roster.students()) {
            list += student.id + "=" + student.name + ";";
        }
        return list;
    }

    /// With 7.5 for the first student.
    [[nodiscard]] std::string filled(const std::string& text,
                                     const std::string& heading = "") const {
        const Roster roster(file(text));
        const std::optional<MarkColumn> column = roster.find_column(heading, {"sum"});
        return column ? roster.filled(*column, {{roster.students().at(0).row, 7.5}}) : "no column";
    }

    [[nodiscard]] Download download(const FileSet& files) const {
        const TemporaryDirectory folder(work.path());
        return read_download(file(raw_zip(files)), folder.path());
    }

    [[nodiscard]] Intake intake(const FileSet& files) const {
        const TemporaryDirectory folder(work.path());
        write_files(files, folder.path() / "in");
        HandIn hand_in;
        hand_in.pieces.push_back({folder.path() / "in", ""});
        return take_in(Course(TestCourse().root(), technologies()).assignment("sum"), hand_in,
                       folder.path());
    }

    TemporaryDirectory work;
};

TEST_F(Readers, RostersAsSpreadsheetsSaveThem) {
    for (const char* text : {"id,name\n007,Zoë Li\n", "\xef\xbb\xbfID;Name\r\n007;Zoë Li\r\n;\r\n",
                             "```csv\nid,name\n007,Zoë Li\n```\n",
                             "Class list\n\nFull name\tStudent ID\n Zoë Li \t007",
                             "sep=;\n\"id\";\"name\";\r\"007\";\"Zoë Li\";\r",
                             "Last name,First name,id\nLi,Zoë,007\nLast name,First name,id\n"}) {
        EXPECT_EQ(enrolled(text), "007=Zoë Li;") << text;
    }
    EXPECT_EQ(enrolled("id,name\n1,\"Li, \"\"Z\"\"\"\n"), "1=Li, \"Z\";");
    EXPECT_EQ(enrolled(std::string("\xff\xfei\0d\0\n\0\xeb\0", 10)), "ë=;");
    EXPECT_EQ(enrolled("Name,SID,Email\nA,7,a@x\nB,,b@x\n"), "7=A;b@x=B;");
    EXPECT_EQ(enrolled("id,name\n12.0,A\n1.05,B\n"), "12=A;1.05=B;");
    EXPECT_EQ(enrolled("Grade,Full name,Identifier\n,A,Participant 5\n"), "5=A;");
    EXPECT_EQ(enrolled("id,name,a,b,c,d,e,f\nstudent1,A,1,1,1,1,1,1\n"), "student1=A;");
    for (const auto& [text, phrase] :
         std::map<std::string, std::string>{{"1,Ann\n", "no header row"},
                                            {"id\n1\n\n1\n", ":4: the id '1' is also on line 2"},
                                            {"id,name\n1,Li, Z\n", ":2: this row has more cells"},
                                            {"id,name\n1,\"Li\n2,Bo\n", ":2: a quotation mark"},
                                            {"id\n../x\n", "cannot be a student's id"},
                                            {"id\nZoë\nZoë\n", "the id 'Zoë' is also"},
                                            {std::string("PK\3\4\0\0", 6), "CSV UTF-8"}}) {
        EXPECT_THAT(refusal([&] { static_cast<void>(enrolled(text)); }), HasSubstr(phrase));
    }
}

TEST_F(Readers, GradebooksGoBackWithOneColumnChanged) {
    const std::string canvas =
        "Student;ID;Section;Lab (1);Sum (2);Sum Final Score\r\n;;;;Manual Posting;\r\n"
        "    Points Possible;;;5,00;10,00;(read only)\r\n";
    const std::string top =
        "Student;ID;Section;Sum (2)\r\n;;;Manual Posting\r\n    Points Possible;;;10,00\r\n";
    EXPECT_EQ(filled(canvas + "M\xfcller, A;12;\"x\";3,00;;0\r\nB;13;x;1;2;3\r\n"),
              top + "M\xfcller, A;12;\"x\";7,5\r\nB;13;x;2\r\n");
    EXPECT_EQ(filled(canvas + "A;12;x"), top + "A;12;x;7,5\r\n");
    EXPECT_EQ(filled(canvas + "A;12;x;;EX;0"), top + "A;12;x;EX\r\n");
    EXPECT_EQ(filled("Student,ID,SIS User ID,SIS Login ID,Section,Notes,Lab (1),Sum (2)\n"
                     "A,12,s,a,x,mine,1,2\n",
                     "Lab"),
              "Student,ID,SIS User ID,SIS Login ID,Section,Lab (1)\nA,12,s,a,x,7.5\n");
    EXPECT_EQ(filled("Student,ID,Section,Lab (1)\nA,12,x,\n"), "no column");
    EXPECT_THAT(refusal([&] { static_cast<void>(filled(canvas + "A;12;x", "Lob")); }),
                HasSubstr("'Lab (1)', 'Sum (2)'"));

    EXPECT_THAT(refusal([&] {
                    static_cast<void>(filled("Identifier,Grade,Maximum Grade\nParticipant 5,,n/a"));
                }),
                HasSubstr("not a plain number"));

    const std::string moodle =
        "ID,\"Vollständiger Name\",Status,Bewertung,Bestwertung,\"Bewertung kann geändert werden\","
        "\"Zuletzt geändert (Abgabe)\",\"Zuletzt geändert (Bewertung)\"\nTeilnehmer/in41,Zoë "
        "Li,Ok,";
    const std::string rest = ",\"100,00\",Ja,\"Montag, 1. Februar 2027, 23:58\",-\n";
    EXPECT_EQ(enrolled(moodle + rest), "41=Zoë Li;");
    EXPECT_EQ(filled(moodle + rest), moodle + "\"7,5\"" + rest);
    const Roster roster(file(moodle + rest));
    EXPECT_THAT(refusal([&] { static_cast<void>(roster.submitted(roster.students()[0], "UTC")); }),
                HasSubstr(":2: 'Montag, 1. Februar"));
}

TEST_F(Readers, NumbersAreNeverGuessed) {
    EXPECT_EQ(parse_decimal("+7,25"), 7.25);
    EXPECT_EQ(parse_decimal("−2"), -2);
    for (const char* text : {"1,234", "7/10", "50%", "nan", "inf", "1.2,5", "+-2"}) {
        EXPECT_EQ(parse_decimal(text), std::nullopt) << text;
    }
    static_cast<void>(file("id,points,reason\nann,7,5,good\n"));
    EXPECT_THAT(refusal([&] { read_awards(work.path()); }), HasSubstr(":2: this row has more"));
    EXPECT_EQ(csv_text(" @SUM(A1)"), "' @SUM(A1)");
    EXPECT_EQ(csv_text("a;=1"), "\"a;=1\"");
}

TEST_F(Readers, TimesAreReadInOneWayOrNotAtAll) {
    const Moment moment = sys_days(2027y / February / 1) + 23h + 58min;
    for (const char* text :
         {"2027-02-01 23:58", "2027-02-01T23:58:00.250Z", "2027-02-02 01:58:00 +02:00",
          "2027-02-01 23:58:00 UTC", "Monday, 1 February 2027, 11:58 PM", "Feb 1, 2027 11:58pm"}) {
        EXPECT_EQ(parse_moment(text, "UTC", BareDate::start_of_day), moment) << text;
    }
    EXPECT_EQ(parse_moment("2027-02-01", "UTC", BareDate::end_of_day), moment + 119s);
    EXPECT_EQ(parse_moment("2027-02-02 01:58", "Etc/GMT-2", BareDate::end_of_day), moment);
    for (const char* text : {"01/02/2027", "01-02-27", "2027-02-30", "2027-02-01 23:58 EST", "",
                             "infinite-future", "1 Feb 27"}) {
        EXPECT_EQ(parse_moment(text, "UTC", BareDate::start_of_day), std::nullopt) << text;
    }
}

TEST_F(Readers, AZoneHoldsForOneTimeOnly) {
    const auto read = [](const char* text, const char* zone,
                         BareDate bare = BareDate::start_of_day) {
        return parse_moment(text, zone, bare);
    };
    const auto local = read("2027-07-01 12:00", "");
    EXPECT_EQ(read("2027-07-01 12:00", "Europe/Helsinki"), sys_days(2027y / July / 1) + 9h);
    EXPECT_EQ(read("2027-07-01 12:00", "Asia/Kathmandu"), sys_days(2027y / July / 1) + 6h + 15min);
    EXPECT_EQ(read("2027-07-01 12:00", ""), local);
    EXPECT_THAT(refusal([&] { read("2027-07-01", "Mars/Base"); }), HasSubstr("Set time_zone"));

    // On this day the clocks go back from 04:00 to 03:00.
    const Moment day = sys_days(2027y / October / 31);
    EXPECT_EQ(read("2027-10-31 03:30", "Europe/Helsinki"), day + 30min);
    EXPECT_EQ(read("2027-10-31 03:30", "Europe/Helsinki", BareDate::end_of_day), day + 90min);
    EXPECT_EQ(read("2027-10-31", "Europe/Helsinki", BareDate::end_of_day), day + 22h - 1s);
}

TEST(Jobs, FitTheCoresAndTheMemory) {
    constexpr std::size_t gib = std::size_t{1} << 30;
    EXPECT_EQ(jobs_that_fit(4, 512 * gib), 4);
    EXPECT_EQ(jobs_that_fit(64, 7 * gib), 3);
    EXPECT_EQ(jobs_that_fit(64, gib), 1);
}

TEST_F(Readers, CourseSettings) {
    const auto read = [&](const std::string& text) {
        return read_course_settings(file("format = 1\n" + text), {"sum"}, technologies());
    };
    const CourseSettings settings = read(R"(
late = { percent_per_day = 10, grace_minutes = 5, zero_after_days = 3 }
extensions = { ann = 1, bo = 1, "cy@example.edu" = 1 }
assignments.sum = { due = 2027-02-01T12:00:00Z, extensions = { bo = 2027-03-01T00:00:00Z, 7 = 3 } }
slurm = { partition = "p", gpus = "h100:1", exclusive = true, tasks_at_once = 4 })");
    const Roster roster(file("id,email\nann,\nbo,\n7,cy@example.edu\n"));
    ClassList list({}, &roster);
    list.add_extensions(settings.terms.at("sum"));
    EXPECT_EQ(list.find("ann")->extended_to, sys_days(2027y / February / 2) + 12h);
    // The assignment's own extension counts, under whichever of the student's names.
    EXPECT_EQ(list.find("bo")->extended_to, sys_days(2027y / March / 1));
    EXPECT_EQ(list.find("7")->extended_to, sys_days(2027y / February / 4) + 12h);
    for (const auto& [delay, percent] : std::map<seconds, double>{
             {5min, 0}, {301s, 10}, {24h, 10}, {24h + 1s, 20}, {72h, 30}, {73h, 100}}) {
        EXPECT_EQ(settings.late.value_or(LatePolicy()).percent_for(delay), percent);
    }
    EXPECT_THAT(slurm::sbatch_options(read_slurm_settings(settings.slurm), {{}, "/", 40}),
                IsSupersetOf({"--array=0-39%4", "--partition=p", "--gpus=h100:1", "--exclusive"}));
    for (const char* text : {"sede = 1", "assignments.sun.weight = 1", "time_zone = 'Mars/Base'",
                             "assignments.sum.due = 'soon'", "extensions.ann = 2027-02-01",
                             "slurm.cpus = 0", "assignments.sum.column = 1"}) {
        EXPECT_THAT(refusal([&] { read_slurm_settings(read(text).slurm); }),
                    HasSubstr("file.csv:2: `"))
            << text;
    }
}

TEST(FileNames, LoseWhatMarksACopy) {
    for (const auto& [name, original] : std::map<std::string, std::string>{
             {"a-2 (1)-0b9e3c1a-5f2d-4c7e-9a10-6d8f4e2b7c35.tar.gz", "a.tar.gz"},
             {"a-0b9e3c1a-5f2d-4c7e-9a10-123456789012", "a"},
             {"a-1b-2.x-3.cpp", "a-1b.x-3.cpp"},
             {"a (b).cpp", "a (b).cpp"},
             {"-1.cpp", "-1.cpp"}}) {
        EXPECT_EQ(without_copy_suffix(name), original);
    }
}

TEST_F(Readers, ABadEntryOfADownloadConcernsOneStudent) {
    const Download folders = download({{"class/ann/solution.cpp", ""},
                                       {"class/bo/solution.cpp", "-> ../ann/solution.cpp"},
                                       {"class/cy/../../../x.cpp", ""},
                                       {"class/di.tar.gz", ""}});
    std::vector<std::string> found;
    found.reserve(folders.hand_ins.size());
    for (const HandIn& one : folders.hand_ins) {
        found.push_back(one.id + ":" + (one.refusals.empty() ? "" : one.refusals[0].said()));
    }
    EXPECT_THAT(found, ElementsAre("ann:", "bo:class/bo/solution.cpp is a link or a device",
                                   "cy:class/cy/../../../x.cpp leaves its folder", "di:"));
    EXPECT_THAT(refusal([&] { read_download(file("text"), work.path() / "x"); }),
                HasSubstr("neither a folder nor an archive"));
}

TEST_F(Readers, FoldersMatchTheRosterByIdOrLogin) {
    const Roster roster(file("id,name,login\n7,Ann,a\n8,Bo,bo\n9,Cy,c\n"));
    ClassList list(download({{"007/s.cpp", ""}, {"BO/s.cpp", ""}, {"zed/s.cpp", ""}}), &roster);
    std::vector<std::string> found;
    found.reserve(list.students.size());
    for (const Student& student : list.students) {
        found.push_back(student.id() + "=" + student.name());
    }
    EXPECT_THAT(found, ElementsAre("9=Cy", "007=Ann", "BO=Bo", "zed=zed"));
    EXPECT_THAT(list.unknown, ElementsAre("zed"));
    EXPECT_EQ(list.find("8"), list.find("BO"));
}

TEST_F(Readers, TheSolutionIsFoundOrTheReasonGiven) {
    const auto taken = [&](const FileSet& files) {
        const Intake found = intake(files);
        return found.submission ? found.submission->label : found.problem;
    };
    EXPECT_EQ(taken({{"skeletons/other/solution.cpp", "1"}, {"skeletons/sum/solution.cpp", "2"}}),
              "skeletons/sum/solution.cpp");
    EXPECT_EQ(taken({{"a/solution.cpp", "1"}, {"b/Solution (1).cpp", "1"}}), "a/solution.cpp");
    EXPECT_EQ(taken({{"main.cpp", "1"}, {"mine.cpp.txt", right_solution()}}), "mine.cpp.txt");
    EXPECT_EQ(taken({{"upload", packed({{"solution.cpp", "1"}})}}), "upload/solution.cpp");
    EXPECT_THAT(taken({{"solution.cpp", "1"}, {"solution (1).cpp", "2"}}), HasSubstr("unclear"));
    EXPECT_THAT(taken({{"solution.cpp", std::string(1'500'000, ' ')}}),
                ::testing::StartsWith("solution.cpp is larger than"));

    const TemporaryDirectory big(work.path());
    write_file(big.path() / "zeros", "");
    fs::resize_file(big.path() / "zeros", std::uintmax_t{257} << 20);
    pack_archive(big.path(), work.path() / "big.zip");
    EXPECT_THAT(taken({{"big.zip", read_file(work.path() / "big.zip")}}), HasSubstr("256 MiB"));
}

TEST(Reports, ComeBackFromJsonWhole) {
    Report report;
    report.verdict = Verdict::race;
    report.score = 12.5;
    report.stages = {{"a", "A", 1, 2}};
    report.cases = {
        {"c", "a", Verdict::race, "message", "about", "printed", true, Example{"i", "m", "r"}}};
    report.timings.emplace_back().counters["n"] = {1, 2};
    report.timings[0].seconds_apart["upload"] = 0.25;
    report.timings[0].ratio = 1.5;
    report.benchmarks.emplace_back().peak_memory_bytes = 5;
    report.notes = {"note"};
    report.flags = {{"flag", FlagKind::noisy}};
    report.provenance = {"1", "2", "3", "4", "5", "6", "7"};
    const std::string text = to_json_text(report);
    EXPECT_EQ(to_json_text(report_from_json(text).value_or(Report())), text);
    EXPECT_FALSE(report_from_json(text.substr(0, text.size() / 2)));
    EXPECT_FALSE(report_from_json("{\"format\": 1}"));
}

}  // namespace
}  // namespace strand::classroom::testing
